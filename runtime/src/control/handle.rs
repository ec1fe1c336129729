use std::fmt;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use super::change;
use crate::link::{Call, KeyedValue, Op, PlayLink, When};
use crate::{Audio, Change, Cue, Ending, Error, ParamValue, State, ToCue, Unheard};

/// One play. Dropping it leaves the voice playing, and a call on a voice that has ended does nothing.
///
/// Triggers, seeks, changes of bus or send, and calls for a later time can find the queue full. Any number of
/// other calls take no room: the latest of each kind wins.
#[derive(Clone)]
pub struct Handle {
    pub(super) audio: Audio,
    pub(crate) link: Arc<PlayLink>,
}

impl Handle {
    /// Moves a parameter to a number or a choice, over the parameter's `smooth` time.
    pub fn set<'v>(&self, param: &str, value: impl Into<ParamValue<'v>>) -> Result<(), Error> {
        self.change(When::Now, Change::Set(param, value.into()))
    }

    /// Moves a parameter in a straight line over `seconds`.
    pub fn glide<'v>(
        &self,
        param: &str,
        value: impl Into<ParamValue<'v>>,
        seconds: f32,
    ) -> Result<(), Error> {
        self.change(When::Now, Change::Glide(param, value.into(), seconds))
    }

    /// Glides to another preset of the same patch. A parameter in which the two agree is left as
    /// the game has set it.
    pub fn glide_to(&self, preset: impl ToCue, seconds: f32) -> Result<(), Error> {
        self.change(When::Now, Change::Preset(&preset.to_cue(&self.audio)?, seconds))
    }

    /// Fires one of the patch's triggers, with a velocity up to 1.
    pub fn trigger(&self, name: &str, velocity: f32) -> Result<(), Error> {
        self.change(When::Now, Change::Trigger(name, velocity))
    }

    /// Changes its linear gain over 20 ms.
    pub fn set_gain(&self, gain: f32) {
        self.change_now(Change::Gain(gain));
    }

    /// Changes its linear gain over `seconds`. At 0 it runs on unheard.
    pub fn fade(&self, gain: f32, seconds: f32) {
        self.change_now(Change::Fade(gain, seconds));
    }

    /// Pans it over 20 ms. With a position, this adds to the pan of that.
    pub fn set_pan(&self, pan: f32) {
        self.change_now(Change::Pan(pan));
    }

    /// Changes its pitch, in semitones, over 20 ms. Unless a scene is being recorded, this neither
    /// allocates nor frees, so a host that is told the pitch on its audio thread can call it there.
    pub fn set_pitch(&self, semitones: f32) {
        if let Some(held) = change::pitch(semitones) {
            self.post(When::Now, Op::Pitch(held));
            self.audio.record_change(&self.link, When::Now, Change::Pitch(semitones));
        }
    }

    /// Moves it in the world. Doppler shift follows from moves that come one after another.
    pub fn set_position(&self, position: impl Into<[f32; 3]>) {
        self.change_now(Change::Move(position.into()));
    }

    /// Puts it somewhere else with no Doppler shift, as for a respawn.
    pub fn jump_to(&self, position: impl Into<[f32; 3]>) {
        self.change_now(Change::Jump(position.into()));
    }

    /// Gives its metres a second along each axis. From now on its Doppler shift follows that, and not its moves.
    pub fn set_velocity(&self, velocity: impl Into<[f32; 3]>) {
        self.change_now(Change::Velocity(velocity.into()));
    }

    /// Fades it out in 10 ms and holds its time.
    pub fn pause(&self) {
        self.change_now(Change::Pause);
    }

    /// Fades it back in, where it was.
    pub fn resume(&self) {
        self.change_now(Change::Resume);
    }

    /// Lets go of it: its `release` segments run and its tails ring out.
    pub fn release(&self) {
        self.change_now(Change::Release);
    }

    /// Fades it out in 10 ms and ends it. One that has not started never will.
    pub fn stop(&self) {
        self.change_now(Change::Stop);
    }

    /// Makes a change at a time on the [audio clock](Audio::now), or at once if that has passed.
    /// If its bus is paused meanwhile, the change comes that much later.
    /// A stop or a release never fails; of several, the earliest counts.
    /// With no time, it is the same as calling the change's own method.
    pub fn schedule(&self, time: impl Into<Option<f64>>, change: Change) -> Result<(), Error> {
        self.change(time.into().map_or(When::Now, |time| When::Scheduled(self.audio.frame(time))), change)
    }

    /// Where it is in its life.
    pub fn state(&self) -> State {
        match self.link.state() {
            State::Ended(ending) => State::Ended(ending),
            _ if self.audio.0.controls.is_closed.load(Relaxed) => State::Ended(Ending::Unloaded),
            state => state,
        }
    }

    /// Whether it is over, for any reason.
    pub fn has_ended(&self) -> bool {
        matches!(self.state(), State::Ended(_))
    }

    /// Why it is not heard, unless it is.
    pub fn why_unheard(&self) -> Option<Unheard> {
        // A load that is under way may have moved it to a bus that is not listed yet.
        let is_muted = || {
            let names = self.audio.0.names.load();
            let bus = names.buses.get_index(self.link.bus.load(Relaxed));
            bus.is_some_and(|(_, bus)| bus.is_silenced.load(Relaxed))
        };
        let is_starved = || self.link.stream.as_ref().is_some_and(|stream| stream.is_starved());
        match (self.state(), self.link.reason()) {
            (State::Ended(ending), _) => Some(Unheard::Ended(ending)),
            (State::Waiting, _) => Some(Unheard::Waiting),
            (State::Paused, _) => Some(Unheard::Paused),
            (_, None | Some(Unheard::Budget)) if is_muted() => Some(Unheard::MutedBus),
            (_, None) if is_starved() => Some(Unheard::Starved),
            (_, reason) => reason,
        }
    }

    /// Its number among all plays, by which [events](Audio::events) name it.
    pub fn id(&self) -> u64 {
        self.link.serial
    }

    /// Its peak level on the way to its bus. It rises at once, and falls with a time constant of 50 ms.
    pub fn level(&self) -> f32 {
        self.link.level.get()
    }

    /// What it plays.
    pub fn cue(&self) -> Cue {
        Cue { slot: self.link.cue.clone(), owner: self.audio.0.id }
    }

    /// The seed with which the same sound can be played again.
    pub fn seed(&self) -> u64 {
        self.link.start.seed
    }

    pub(super) fn change_now(&self, change: Change) {
        // It names nothing and is not queued, so nothing can be wrong.
        _ = self.change(When::Now, change);
    }

    pub(crate) fn change(&self, when: When, change: Change) -> Result<(), Error> {
        let has_nothing_to_fade = when == When::Now && self.link.waits_to_start();
        let change =
            if has_nothing_to_fade && matches!(change, Change::FadeOut(_)) { Change::Stop } else { change };
        let version = self.link.cue.version.load();
        let op = match (&*version, change) {
            (Some(version), _) => self.audio.voice_op(change, &version.plan)?,
            // Its cue is unloaded, and may be loaded again before this play is due.
            (None, Change::Stop) => Some(Op::Stop),
            (None, Change::Release) => Some(Op::Release),
            (None, _) => return Ok(()),
        };
        let op = op.map(|op| self.prepare(op, when)).transpose()?;
        match (op, change) {
            (Some(op), _) if self.post(when, op) => {}
            _ if self.link.has_ended() => {}
            (Some(op), _) => {
                self.audio.0.sender.reserve(1)?.spend(self.due(when), when.grid(), self.call(when, op))
            }
            (None, Change::Preset(preset, seconds)) => self.head_for(preset, seconds, when)?,
            (None, _) => return Ok(()),
        }
        self.audio.record_change(&self.link, when, change);
        Ok(())
    }

    /// Makes ready what the renderer will need for `op`.
    fn prepare(&self, op: Op, when: When) -> Result<Op, Error> {
        match op {
            Op::Route(bus) => self.link.timeline.expect_bus(&self.audio.0.names.load().buses[bus]),
            Op::Seek { seconds, .. } => {
                let no_recording =
                    || Error::Invalid(format!("`{}` plays no recording to seek in", self.link.cue.name));
                self.link.stream.as_ref().ok_or_else(no_recording)?.expect_seek(seconds, when == When::Now);
                self.audio.0.feeder.wake();
                return Ok(Op::Seek { seconds, waits: when == When::Now });
            }
            _ => {}
        }
        Ok(op)
    }

    fn head_for(&self, preset: &Cue, seconds: f32, when: When) -> Result<(), Error> {
        let preset = preset.version()?;
        let defaults = preset.params.iter().map(|&(key, index)| (key, preset.plan.params()[index].default));
        let cells = defaults.filter_map(|(key, value)| Some((self.link.param(key)?, value)));
        let differing: Vec<_> = cells.filter(|(cell, value)| cell.preset.get() != *value).collect();
        let mut credits = self.audio.0.sender.reserve(if when != When::Now { differing.len() } else { 0 })?;
        for (cell, value) in differing {
            cell.preset.set(value);
            let op = Op::Set {
                key: cell.key,
                amount: KeyedValue::Number(value),
                seconds: change::seconds(seconds),
            };
            if !self.post(when, op) {
                credits.spend(self.due(when), when.grid(), self.call(when, op));
            }
        }
        Ok(())
    }

    fn post(&self, when: When, op: Op) -> bool {
        self.link.post(when, self.audio.clock(), op, &self.audio.0.controls.globals)
    }

    /// Nothing reaches a voice before its first frame.
    fn due(&self, when: When) -> Option<u64> {
        Some(when.frame().unwrap_or(0).max(self.link.timeline.start))
    }

    fn call(&self, when: When, op: Op) -> Call {
        let time = self.link.own_time(when, self.audio.clock());
        Call::Voice(self.link.clone(), op, time.map(|time| time.max(self.link.timeline.start)))
    }
}

impl fmt::Debug for Handle {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Handle").field("cue", &self.link.cue.name).field("state", &self.state()).finish()
    }
}
