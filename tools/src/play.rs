//! What a game does to one voice, said beforehand.

use std::sync::Arc;

use patchcue::{Change, Ending, Handle, Sound, State, Take};
use patchcue_graph::Plan;

use crate::{Error, MAX_SECONDS, Progress};

/// How many frames are handled at a time.
pub(crate) const CHUNK: usize = 8192;

/// What takes interleaved frames, a part at a time.
pub(crate) type Sink<'a> = &'a mut dyn FnMut(&[f32]) -> Result<(), Error>;

/// One play of a patch, from its start to its release.
#[derive(Clone, Debug, PartialEq)]
pub struct Play {
    /// The same seed gives the same sound.
    pub seed: u64,
    /// Parameters that are given with the play.
    pub params: Vec<(String, Setting)>,
    /// In semitones.
    pub pitch: f32,
    /// When it is released, in seconds. It may be infinite.
    pub hold: f64,
    /// What happens while it plays, each with its time in seconds.
    pub events: Vec<(f64, Timed)>,
}

/// The value of a parameter.
pub type Setting = patchcue_graph::NumberOrChoice<String>;

/// What happens to a voice as it plays.
#[derive(Clone, Debug, PartialEq)]
pub enum Timed {
    /// A trigger fires, at full velocity.
    Trigger(String),
    /// A parameter moves, over its `smooth` time.
    Set(String, Setting),
}

impl Default for Play {
    fn default() -> Self {
        Self { seed: 0, params: Vec::new(), pitch: 0.0, hold: 2.0, events: Vec::new() }
    }
}

impl Play {
    /// Gives `sound` the seed, the pitch and the parameters.
    pub fn prepare<'a>(&self, sound: Sound<'a>) -> Sound<'a> {
        let sound = sound.seed(self.seed).pitch(self.pitch);
        self.params.iter().fold(sound, |sound, (name, setting)| sound.set(name, setting))
    }

    /// Schedules the events and the release of a voice that starts at `start` on the audio clock.
    pub fn schedule(&self, handle: &Handle, start: f64) -> Result<(), Error> {
        for (seconds, event) in &self.events {
            let change = match event {
                Timed::Trigger(name) => Change::Trigger(name, 1.0),
                Timed::Set(name, setting) => Change::Set(name, setting.into()),
            };
            handle.schedule(start + seconds, change)?;
        }
        Ok(handle.schedule(start + self.hold, Change::Release)?)
    }

    /// Starts it offline, for at most `max_seconds`.
    pub fn take(&self, plan: &Arc<Plan>, max_seconds: f64) -> Result<Take, Error> {
        let take = Take::new(plan.clone(), max_seconds, |sound| self.prepare(sound))?;
        self.schedule(take.handle(), 0.0)?;
        Ok(take)
    }

    /// Hands `sink` the interleaved frames, a part at a time. Tells whether `max_seconds` cut them short.
    pub(crate) fn stream(
        &self,
        plan: &Arc<Plan>,
        max_seconds: f64,
        progress: &Progress,
        mut sink: impl FnMut(&[f32]) -> Result<(), Error>,
    ) -> Result<bool, Error> {
        let mut take = self.take(plan, max_seconds)?;
        let mut part = vec![0.0; CHUNK * take.channels()];
        while let frames @ 1.. = take.read(&mut part) {
            progress.advance(0.0)?;
            sink(&part[..frames * take.channels()])?;
        }
        if take.handle().state() == State::Ended(Ending::NotFinite) {
            return Err(Error::in_plan(plan, "its output is not finite; `patchcue check` finds the node"));
        }
        Ok(take.is_cut_short())
    }

    /// Streams it to its end, which must come within the limit.
    pub(crate) fn stream_whole(
        &self,
        plan: &Arc<Plan>,
        progress: &Progress,
        sink: Sink,
    ) -> Result<(), Error> {
        if self.stream(plan, MAX_SECONDS, progress, sink)? { Err(Error::too_long(plan)) } else { Ok(()) }
    }
}
