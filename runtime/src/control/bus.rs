use std::fmt;
use std::sync::Arc;

use crate::link::{BusControl, When};
use crate::{Audio, Error, MixChange, ParamValue, Tempo};

/// The game's controls of one bus. They come on top of the mixer's, and outlast its reloads.
#[derive(Clone)]
pub struct Bus {
    pub(super) audio: Audio,
    pub(super) control: Arc<BusControl>,
}

impl Bus {
    /// Its name.
    pub fn name(&self) -> &str {
        &self.control.name
    }

    /// Changes its linear gain over 20 ms, as a player's volume control does.
    pub fn set_gain(&self, gain: f32) {
        self.change(MixChange::BusGain(self.name(), gain));
    }

    /// Silences it, or brings it back, over 20 ms. Its voices go on.
    pub fn set_muted(&self, is_muted: bool) {
        self.change(MixChange::BusMuted(self.name(), is_muted));
    }

    /// Pauses or resumes the voices on it and on the buses below it, and those that start there.
    /// Their fades and all that is scheduled for them wait too.
    pub fn set_paused(&self, is_paused: bool) {
        self.change(MixChange::BusPaused(self.name(), is_paused));
    }

    /// Moves a parameter of its effect, and of no other. This wins over a global of that name, and
    /// counts among the 256 names that those can have.
    pub fn set<'v>(&self, param: &str, value: impl Into<ParamValue<'v>>) -> Result<(), Error> {
        self.audio.change_mix(When::Now, MixChange::BusParam(self.name(), param, value.into()))
    }

    /// Silences what rings in its effect and in those of the buses below it, as for a change of level.
    /// They fade out over about 20 ms, and start afresh. It can find the queue full.
    pub fn end_tails(&self) -> Result<(), Error> {
        self.audio.change_mix(When::Now, MixChange::EndTails(self.name()))
    }

    /// As [`Audio::set_tempo`], with a clock that stands still while this bus is paused.
    pub fn set_tempo(&self, tempo: Tempo) -> Result<(), Error> {
        self.audio.change_mix(When::Now, MixChange::Tempo(self.name(), tempo))
    }

    /// The peak level of its output. It rises at once, and falls with a time constant of 50 ms.
    pub fn level(&self) -> f32 {
        self.control.level.get()
    }

    fn change(&self, change: MixChange) {
        // No bus is ever taken away, and this is not queued, so nothing can be wrong.
        _ = self.audio.change_mix(When::Now, change);
    }
}

impl fmt::Debug for Bus {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_tuple("Bus").field(&self.name()).finish()
    }
}
