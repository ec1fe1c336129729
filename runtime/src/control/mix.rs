//! The calls that reach all voices, or a bus.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use super::change;
use crate::bank::MASTER;
use crate::link::{BusControl, Call, Key, MixOp};
use crate::{Audio, Error, Handle, Listener, MixChange, ParamValue};

/// Plays are taken to be heard from a listener that is due within this many seconds.
const SOON: f64 = 0.3;

impl Audio {
    /// Sets a parameter of every voice and bus effect that has one of this name, now and from now on.
    /// A play can still be given a value of its own. There can be 256 names.
    ///
    /// A name or choice that is nearly one of a loaded patch gives an error. The value is kept all the same.
    pub fn set_global<'v>(&self, param: &str, value: impl Into<ParamValue<'v>>) -> Result<(), Error> {
        self.change_mix(None, MixChange::Global(param, value.into()))
    }

    /// Moves the listener.
    pub fn set_listener(&self, listener: Listener) {
        _ = self.change_mix(None, MixChange::Listener(listener));
    }

    /// Puts the listener somewhere else with no Doppler shift, as for a camera cut.
    pub fn jump_listener(&self, listener: Listener) {
        _ = self.change_mix(None, MixChange::ListenerJump(listener));
    }

    /// Gives the listener's metres a second along each axis. From now on Doppler shifts follow that,
    /// and not its moves.
    pub fn set_listener_velocity(&self, velocity: impl Into<[f32; 3]>) {
        _ = self.change_mix(None, MixChange::ListenerVelocity(velocity.into()));
    }

    /// Glides to one of the mixer's snapshots, or with `None` back to the mixer's own values.
    pub fn set_snapshot<'n>(&self, name: impl Into<Option<&'n str>>) -> Result<(), Error> {
        self.change_mix(None, MixChange::Snapshot(name.into()))
    }

    /// Stops every voice, and cancels the plays that are scheduled.
    pub fn stop_all(&self) {
        self.voices().iter().for_each(Handle::stop);
    }

    /// Silences what rings in the effects of all buses. See [`Bus::end_tails`].
    pub fn end_tails(&self) -> Result<(), Error> {
        self.change_mix(None, MixChange::EndTails(MASTER))
    }

    /// A bus that the mixer or a patch names, or `"master"`.
    pub fn bus(&self, name: &str) -> Result<Bus, Error> {
        Ok(Bus { audio: self.clone(), control: self.bus_control(name)? })
    }

    /// Every bus, the master first.
    pub fn buses(&self) -> Vec<Bus> {
        let bus = |control: &Arc<BusControl>| Bus { audio: self.clone(), control: control.clone() };
        self.0.names.load().buses.values().map(bus).collect()
    }

    /// Changes the mix at a time on the [audio clock](Self::now), or at once if that has passed.
    /// With no time, it is the same as calling the change's own method.
    pub fn schedule(&self, time: impl Into<Option<f64>>, change: MixChange) -> Result<(), Error> {
        self.change_mix(time.into().map(|time| self.frame(time)), change)
    }

    pub(super) fn bus_control(&self, name: &str) -> Result<Arc<BusControl>, Error> {
        let buses = &self.0.names.load().buses;
        buses.get(name).cloned().ok_or_else(|| Error::unknown("bus", name, buses.keys()))
    }

    /// What `change` asks of the renderer: nothing if a number is NaN.
    fn mix_op(&self, change: MixChange) -> Result<Option<MixOp>, Error> {
        let bus = |name| self.bus_control(name).map(|control| control.index);
        Ok(match change {
            MixChange::Global(name, value) => self.global_op(Key::of(name), name, value)?,
            MixChange::BusParam(bus, name, value) => self.bus_param_op(bus, name, value)?,
            MixChange::Listener(listener) | MixChange::ListenerJump(listener) => {
                let jumps = matches!(change, MixChange::ListenerJump(_));
                change::listener(listener).map(|listener| MixOp::Listen { listener, jumps })
            }
            MixChange::ListenerVelocity(velocity) => change::position(velocity).map(MixOp::ListenerVelocity),
            MixChange::EndTails(name) => Some(MixOp::EndTails(bus(name)?)),
            MixChange::BusGain(name, gain) => {
                bus(name).map(|bus| change::gain(gain).map(|gain| MixOp::BusGain(bus, gain)))?
            }
            MixChange::BusMuted(name, is_muted) => Some(MixOp::Mute(bus(name)?, is_muted)),
            MixChange::BusPaused(name, is_paused) => Some(MixOp::Pause(bus(name)?, is_paused)),
            MixChange::Snapshot(None) => Some(MixOp::Snapshot(Key::NONE)),
            MixChange::Snapshot(Some(name)) => {
                let snapshots = &self.0.names.load().mixer.snapshots;
                let snapshot =
                    snapshots.get(name).ok_or_else(|| Error::unknown("snapshot", name, snapshots.keys()))?;
                Some(MixOp::Snapshot(snapshot.key))
            }
            MixChange::StopAll => Some(MixOp::StopAll),
        })
    }

    /// The error that `change` would give for its names.
    pub(crate) fn check_mix(&self, change: MixChange) -> Result<(), Error> {
        self.mix_op(change)?;
        self.check_global(change)
    }

    pub(crate) fn change_mix(&self, frame: Option<u64>, change: MixChange) -> Result<(), Error> {
        if let (None, MixChange::StopAll) = (frame, change) {
            self.stop_all();
            return Ok(());
        }
        let Some(op) = self.mix_op(change)? else { return Ok(()) };
        if let MixOp::Listen { listener, .. } = op
            && frame.is_none_or(|frame| frame < self.clock() + self.frame(SOON))
        {
            self.0.controls.expected_listener.post(listener.position);
        }
        if frame.is_some() || !self.post_to_mailbox(op) {
            self.0.sender.reserve(1)?.spend(frame, Call::Mix(op));
        }
        self.record_mix(frame, change);
        self.check_global(change)
    }

    /// Leaves `op` in a mailbox, if it has one.
    fn post_to_mailbox(&self, op: MixOp) -> bool {
        let controls = &self.0.controls;
        let to_bus = |bus: usize, post: &dyn Fn(&BusControl)| {
            post(&self.0.names.load().buses[bus]);
            controls.has_bus_news.raise();
        };
        match op {
            MixOp::Global(key, amount) => controls.globals.post(key, amount),
            MixOp::Listen { listener, jumps } => {
                if jumps {
                    controls.has_listener_jumped.raise();
                }
                controls.post_listener(listener);
            }
            MixOp::ListenerVelocity(velocity) => controls.listener_velocity.post(velocity),
            MixOp::BusGain(bus, gain) => to_bus(bus, &|bus| bus.gain.post([gain])),
            MixOp::Mute(bus, is_muted) => to_bus(bus, &|bus| bus.muted.post_switch(is_muted)),
            MixOp::Pause(bus, is_paused) => to_bus(bus, &|bus| bus.paused.post_switch(is_paused)),
            MixOp::Snapshot(key) => {
                controls.snapshot.store(key.0, Relaxed);
                controls.has_snapshot.raise();
            }
            MixOp::StopAll | MixOp::EndTails(_) => return false,
        }
        true
    }
}

/// The game's controls of one bus. They come on top of the mixer's, and outlast its reloads.
#[derive(Clone)]
pub struct Bus {
    audio: Audio,
    control: Arc<BusControl>,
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
        self.audio.change_mix(None, MixChange::BusParam(self.name(), param, value.into()))
    }

    /// Silences what rings in its effect and in those of the buses below it, as for a change of level.
    /// They fade out over about 20 ms, and start afresh. It can find the queue full.
    pub fn end_tails(&self) -> Result<(), Error> {
        self.audio.change_mix(None, MixChange::EndTails(self.name()))
    }

    /// The peak level of its output. It rises at once, and falls with a time constant of 50 ms.
    pub fn level(&self) -> f32 {
        self.control.level.get()
    }

    fn change(&self, change: MixChange) {
        // No bus is ever taken away, and this is not queued, so nothing can be wrong.
        _ = self.audio.change_mix(None, change);
    }
}

impl fmt::Debug for Bus {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_tuple("Bus").field(&self.name()).finish()
    }
}
