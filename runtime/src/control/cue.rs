use std::fmt;
use std::sync::Arc;

use patchcue_graph::Plan;

use crate::link::{CueSlot, CueVersion};
use crate::project::spelling::{composed, without_audio_extension};
use crate::{Audio, Error, Recording};

/// A cue that has been looked up, so that playing it needs no search. It follows reloads.
#[derive(Clone)]
pub struct Cue {
    pub(super) slot: Arc<CueSlot>,
    pub(super) owner: u64,
}

impl Cue {
    /// Its path in its bank, without its extension.
    pub fn name(&self) -> &str {
        &self.slot.name
    }

    /// What it plays now, with its parameters and triggers; nothing once it is unloaded.
    pub fn plan(&self) -> Option<Arc<Plan>> {
        self.slot.version.load().as_ref().map(|version| version.plan.clone())
    }

    /// The recording that it is, with its length, loop and markers; nothing for a patch.
    pub fn recording(&self) -> Option<Arc<Recording>> {
        self.slot.version.load().as_ref()?.recording.clone()
    }

    pub(crate) fn version(&self) -> Result<Arc<CueVersion>, Error> {
        self.slot.version.load_full().ok_or_else(|| Error::unknown("cue", self.name(), []))
    }
}

impl fmt::Debug for Cue {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_tuple("Cue").field(&self.name()).finish()
    }
}

/// A cue's name, or a [`Cue`].
pub trait ToCue {
    /// The cue that it is in `audio`.
    fn to_cue(&self, audio: &Audio) -> Result<Cue, Error>;
}

impl ToCue for str {
    fn to_cue(&self, audio: &Audio) -> Result<Cue, Error> {
        audio.cue(self)
    }
}

impl ToCue for String {
    fn to_cue(&self, audio: &Audio) -> Result<Cue, Error> {
        audio.cue(self)
    }
}

impl ToCue for Cue {
    fn to_cue(&self, audio: &Audio) -> Result<Cue, Error> {
        if self.owner == audio.0.id { Ok(self.clone()) } else { audio.cue(self.name()) }
    }
}

impl<T: ToCue + ?Sized> ToCue for &T {
    fn to_cue(&self, audio: &Audio) -> Result<Cue, Error> {
        (**self).to_cue(audio)
    }
}

impl Audio {
    /// Looks a cue up by its name.
    pub fn cue(&self, name: &str) -> Result<Cue, Error> {
        let names = self.0.names.load();
        match names.cues.get(name).filter(|slot| slot.version.load().is_some()) {
            Some(slot) => Ok(Cue { slot: slot.clone(), owner: self.0.id }),
            None => {
                let loaded = names.cues.iter().filter(|(_, slot)| slot.version.load().is_some());
                // A name that comes from the list of a folder may have its accents stored apart.
                match composed(name) {
                    typed if typed != name => self.cue(&typed),
                    _ => {
                        let by_stem = without_audio_extension(name).and_then(|stem| self.cue(stem).ok());
                        let unknown = || Error::unknown("cue", name, loaded.map(|(name, _)| name));
                        by_stem.filter(|cue| cue.recording().is_some()).ok_or_else(unknown)
                    }
                }
            }
        }
    }

    /// The cues that are loaded, by name.
    pub fn cues(&self) -> Vec<Cue> {
        let mut cues: Vec<Cue> = self
            .0
            .names
            .load()
            .cues
            .values()
            .map(|slot| Cue { slot: slot.clone(), owner: self.0.id })
            .collect();
        cues.retain(|cue| cue.slot.version.load().is_some());
        cues.sort_unstable_by(|a, b| a.name().cmp(b.name()));
        cues
    }
}
