//! The game's side. Only loading and listing take a lock that another thread can wait for.

mod audio;
mod catalog;
pub(crate) mod change;
mod cue;
mod globals;
mod handle;
#[cfg(feature = "watch")]
mod hot_reload;
mod loading;
mod mix;
mod mixer;
mod reclaimer;
#[cfg_attr(not(feature = "compiler"), path = "unrecorded.rs")]
mod record;
mod report;
mod sender;
mod sound;
mod spares;

pub use audio::Audio;
#[cfg(feature = "device")]
pub(crate) use audio::Shared;
pub use change::{Change, MixChange, ParamValue};
pub use cue::{Cue, ToCue};
pub use handle::Handle;
pub(crate) use loading::check_rate;
pub use mix::Bus;
pub use mixer::Mixer;
pub use report::{Notice, Stats};
pub use sound::Sound;
