//! The game's side. Only loading and listing take a lock that another thread can wait for.

mod audio;
mod bus;
#[cfg(feature = "link")]
mod capture;
mod catalog;
pub(crate) mod change;
mod cue;
#[cfg(feature = "link")]
mod edits;
mod events;
mod globals;
mod handle;
#[cfg(feature = "watch")]
mod hot_reload;
#[cfg(feature = "link")]
mod journal;
mod loading;
mod mix;
mod mixer;
mod music;
mod placing;
mod play;
mod reclaimer;
#[cfg_attr(not(feature = "compiler"), path = "unrecorded.rs")]
mod record;
mod report;
#[cfg_attr(
    not(any(feature = "decode", feature = "device", feature = "link", feature = "watch")),
    path = "threadless.rs"
)]
mod rounds;
mod sender;
mod sound;
mod spares;
#[cfg(feature = "link")]
mod status;

pub use audio::Audio;
#[cfg(feature = "device")]
pub(crate) use audio::Shared;
pub use bus::Bus;
#[cfg(feature = "link")]
pub(crate) use capture::{Capturing, MixSettings};
#[cfg(feature = "compiler")]
pub(crate) use catalog::CueSource;
pub use change::{Change, MixChange, ParamValue};
pub use cue::{Cue, ToCue};
pub use events::Event;
pub use handle::Handle;
pub(crate) use loading::check_rate;
pub use mixer::Mixer;
#[cfg(feature = "link")]
pub(crate) use record::MAX_EVENTS;
pub use report::{Notice, Stats};
pub(crate) use rounds::Rounds;
pub use sound::Sound;
