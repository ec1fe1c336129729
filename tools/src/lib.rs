//! Render, analyse, check, export, import and match Patchcue patches.
//!
//! Long work takes a [`Progress`], by which another thread can watch it and cancel it. Every file is
//! written whole or not at all.

pub mod analysis;
mod bank;
pub mod check;
pub mod edit;
mod error;
pub mod export;
pub mod files;
pub mod ids;
pub mod import;
pub mod matching;
mod play;
mod progress;
pub mod project;
mod recording;
mod save;
mod script;
mod sources;

pub use bank::{bank_around, refusals};
pub use error::Error;
pub use play::{Play, Setting, Timed};
pub use progress::Progress;
pub use recording::Recording;
pub use save::{refuse_input_as_output, save};
pub use sources::{Source, find_patches, is_effect, load, load_all};

/// The sample rate, where none is given.
pub const DEFAULT_RATE: u32 = 48_000;
/// The longest output, in seconds.
pub const MAX_SECONDS: f64 = 3600.0;
