//! Procedural sound for games: load a folder of patches, play them, and steer them as they sound.
//!
//! ```no_run
//! # #[cfg(feature = "device")]
//! # fn main() -> Result<(), patchcue::Error> {
//! let audio = patchcue::Audio::start();
//! audio.load("sounds")?;
//! audio.play("pickup/heal")?;
//! let engine = audio.sound("engine").set("rpm", 900.0).gain(0.5).play()?;
//! engine.set("rpm", 4000.0)?;
//! # Ok(())
//! # }
//! # #[cfg(not(feature = "device"))]
//! # fn main() {}
//! ```
//!
//! [`Audio`] is the game's side, and works from any thread. [`Audio::start`] plays on the sound
//! device; [`Audio::new`] hands over the [`Renderer`] instead, for a host that pulls samples.
//! [`Take`] and [`Replay`] render offline, through the same renderer. A [`Player`] plays one patch, for
//! an engine that does its own mixing.

// What only text and scenes use is left to the linker. The full build finds what is truly dead.
#![cfg_attr(not(feature = "compiler"), allow(dead_code))]

mod bank;
mod command;
mod control;
#[cfg(feature = "device")]
mod device;
mod error;
#[cfg(feature = "compiler")]
mod file_part;
mod link;
#[cfg(feature = "link")]
pub mod live;
mod player;
mod project;
mod render;
mod save;
#[cfg(feature = "compiler")]
mod scene;
mod settings;
mod space;
mod stream;
mod take;
mod tempo;

#[cfg(feature = "compiler")]
pub use bank::mixer_file;
pub use bank::{Archive, Bank, Disk, MixerModule, Plans};
pub use command::{Command, Dispatcher, Named, OwnedValue, Point};
pub use control::{
    Audio, Bus, Change, Cue, Event, Handle, MixChange, Mixer, Notice, ParamValue, Sound, Stats, ToCue,
};
#[cfg(feature = "device")]
pub use device::{Device, Output};
pub use error::Error;
pub use link::{Cause, Ending, State, Unheard};
pub use patchcue_graph::{self as graph, Report};
pub use patchcue_nodes::{self as nodes, Level, Registry};
pub use player::{Player, PlayerHandle};
pub use project::spelling::folded as folded_path;
pub use project::{Needs, Project};
pub use render::{Renderer, Sample};
pub use save::{Draft, save};
#[cfg(feature = "compiler")]
pub use scene::{MAX_SCENE_BYTES, Playback, Replay, Scene};
pub use settings::{Budget, Settings};
pub use space::{Listener, Pose, Speakers};
pub use stream::{Decode, Marker, Recording, RecordingInfo, Sides};
pub use take::Take;
pub use tempo::{Grid, Tempo};
