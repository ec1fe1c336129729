//! The calls that say how a play reaches the listener: past what, on which buses, and out of which speakers.

use super::change;
use crate::link::{MAX_SENDS, When};
use crate::{Audio, Change, Error, Handle, Sound, Speakers};

impl Audio {
    /// Changes what the sound is heard on, with a gap of a few blocks.
    pub fn set_speakers(&self, speakers: Speakers) {
        let mut catalog = self.catalog();
        catalog.speakers = Some(speakers);
        catalog.publish([], &self.0);
    }

    /// What the sound is heard on.
    pub fn speakers(&self) -> Speakers {
        self.0.names.load().speakers
    }
}

impl Sound<'_> {
    /// The direction that it faces. Away from that it is quieter and duller, by its patch's `cone`.
    pub fn facing(self, direction: impl Into<[f32; 3]>) -> Self {
        self.with(|pending| pending.start.facing = change::direction(direction.into()))
    }

    /// From 0 for a clear path to 1 for a thick wall.
    pub fn occlusion(self, amount: f32) -> Self {
        self.with(|pending| pending.start.occlusion = change::share(amount).unwrap_or(0.0))
    }

    /// Also sends it to this bus, at a linear gain. It can have four sends.
    pub fn send(self, bus: &str, gain: f32) -> Self {
        let audio = self.audio;
        self.try_with(|pending| {
            let bus = audio.bus_control(bus)?.index as u16;
            let free = pending.start.sends.iter_mut().find(|&&mut (to, gain)| to == bus || gain == 0.0);
            let too_many = || Error::Invalid(format!("a play has up to {MAX_SENDS} sends"));
            *free.ok_or_else(too_many)? = (bus, change::gain(gain).unwrap_or(0.0));
            Ok(())
        })
    }
}

impl Handle {
    /// Turns it to face a direction. One of no length takes its cone away.
    pub fn set_facing(&self, direction: impl Into<[f32; 3]>) {
        self.change_now(Change::Face(direction.into()));
    }

    /// Makes it quieter and duller over 0.1 s: from 0 for a clear path to 1 for a thick wall.
    pub fn set_occlusion(&self, amount: f32) {
        self.change_now(Change::Occlude(amount));
    }

    /// Crosses it over to another bus.
    pub fn set_bus(&self, bus: &str) -> Result<(), Error> {
        self.change(When::Now, Change::Bus(bus))
    }

    /// Also sends it to this bus, or with a gain of 0 no longer does. A fifth send takes the place of the quietest.
    pub fn set_send(&self, bus: &str, gain: f32) -> Result<(), Error> {
        self.change(When::Now, Change::Send(bus, gain))
    }
}
