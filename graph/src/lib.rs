//! Patchcue's patch document, its compiler, and the voice that runs what it compiles.
//!
//! Text becomes a [`Document`], a [`Compiler`] makes that a [`Plan`], and each play of the plan is
//! a [`Voice`]. This crate opens no file: it asks [`Files`] for bytes.

mod compile;
mod diagnostic;
mod files;
mod glide;
pub mod limits;
mod patch;
mod pick_history;
mod plan;
mod text;
mod voice;

pub use compile::Compiler;
pub use diagnostic::*;
pub use files::{Files, path_beside};
pub use glide::Glide;
pub use patch::*;
pub use pick_history::PickHistory;
pub use plan::Plan;
pub use text::{FORMAT_VERSION, MAX_FILE_BYTES, SourceMap, decode_long_text, decode_text, from_ron};
pub use voice::{Action, Event, Scratch, Voice};
