//! What a game tells of itself.

use serde::{Deserialize, Serialize};

use crate::{OwnedValue, Unheard};

/// One look at a game's sound.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Status {
    /// Its audio clock.
    pub time: f64,
    /// As in [`Stats`](crate::Stats).
    pub load: f32,
    /// As in [`Stats`](crate::Stats).
    pub underruns: u64,
    /// As in [`Stats`](crate::Stats).
    pub limiter_gain: f32,
    /// How many plays have not ended. The newest 8,192 are listed.
    pub voices: usize,
    /// Those that have any such play.
    pub cues: Vec<CueStatus>,
    /// The master comes first.
    pub buses: Vec<BusStatus>,
    /// Those since the last look, up to 4,096.
    pub losses: Vec<Loss>,
    /// How many more there were.
    pub unlisted_losses: u64,
    /// The cues, and perhaps `mixer.ron`, for which the game plays the client's version.
    pub edited: Vec<String>,
    /// It changes whenever the game's [`Listing`] may have.
    pub loads: u64,
}

/// A cue that is playing.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct CueStatus {
    /// The name that the game plays it by.
    pub name: String,
    /// The names of its first 32 parameters.
    pub params: Vec<String>,
    /// The share of a core that one heard voice takes in the game, once that has been measured.
    pub cost: Option<f32>,
    /// Oldest first.
    pub voices: Vec<VoiceStatus>,
}

/// One play.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct VoiceStatus {
    /// Its [`id`](crate::Handle::id).
    pub id: u64,
    /// The place of its bus in [`Status::buses`].
    pub bus: usize,
    /// Its [`level`](crate::Handle::level).
    pub level: f32,
    /// Why it is not heard, unless it is.
    pub unheard: Option<Unheard>,
    /// Where each of its cue's parameters is, or is gliding to.
    pub params: Vec<OwnedValue>,
    /// In metres, if it is in the world.
    pub position: Option<[f32; 3]>,
    /// Its metres from the listener.
    pub distance: Option<f32>,
}

/// A bus's meter.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct BusStatus {
    /// Its name.
    pub name: String,
    /// Its [`level`](crate::Bus::level).
    pub level: f32,
    /// It, or a bus on its way to the output, is muted or has no gain.
    pub is_silenced: bool,
}

/// A play that was stolen, refused or not heard.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Loss {
    /// The name of its cue.
    pub cue: String,
    /// What became of it. For a steal or a refusal this is [`Unheard::Ended`].
    pub reason: Unheard,
    /// On the game's audio clock.
    pub time: f64,
}

/// What a game has loaded, by name. It has nothing of what the files hold.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Listing {
    /// Its patches, presets and recordings.
    pub cues: Vec<LoadedFile>,
    /// Its mixer, if it has one.
    pub mixer: Option<LoadedFile>,
}

/// A cue or a mixer that a game has loaded.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct LoadedFile {
    /// The name that the game plays it by, or `mixer.ron`.
    pub name: String,
    /// Its bank's folder on the game's machine, or else the bank's name. It may be empty for what was installed.
    pub bank: String,
    /// Its path in the bank.
    pub file: String,
    /// Its path in a [`Capture`](super::Capture).
    pub path: String,
    /// The path in the bank of each file that it was compiled from. A recording has none.
    pub uses: Vec<String>,
}
