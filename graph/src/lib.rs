//! Patchcue's patch document, its compiler, and the voice that runs what it compiles.
//!
//! Text becomes a [`Document`]. A [`Compiler`] follows its names to a [`Resolved`] graph, and makes
//! that a [`Module`], which is plain data. A [`Planner`] makes a module a [`Plan`] for one sample
//! rate, and each play of the plan is a [`Voice`]. This crate opens no file: it asks [`Files`].
//!
//! All before the module is the `compiler` feature.

#[cfg(feature = "compiler")]
mod compile;
mod diagnostic;
mod file_format;
mod files;
mod glide;
mod header;
pub mod limits;
mod module;
pub mod packed;
#[cfg(feature = "compiler")]
mod patch;
mod pick_history;
mod plan;
mod steps;
#[cfg(feature = "compiler")]
mod text;
mod voice;

#[cfg(feature = "compiler")]
pub use compile::{Addend, Compiler, Entry, Inlet, Instance, Resolved, Site, Wire, split_wire};
pub use diagnostic::*;
pub use file_format::{AUDIO_EXTENSIONS, FileFormat};
pub use files::{Files, Opener, Overlay, ReadSeek, opener_of_bytes, path_beside};
pub use glide::Glide;
pub use header::{Cone, Falloff, Misfit, NumberOrChoice, Param, Policy, Rolloff, VoiceRules};
pub use module::Module;
#[cfg(feature = "compiler")]
pub use patch::*;
pub use pick_history::PickHistory;
pub use plan::{Plan, Planner};
#[cfg(feature = "compiler")]
pub use text::{FORMAT_VERSION, MAX_FILE_BYTES, RonFile, SourceMap, decode_long_text, decode_text};
pub use voice::{Action, Event, Scratch, StepTimes, Voice};
