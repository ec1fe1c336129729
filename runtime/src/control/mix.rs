//! The calls that reach all voices, or a bus.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use super::change;
use crate::bank::MASTER;
use crate::link::{BusControl, Call, Key, KeyedValue, MAX_BLENDS, MixOp, When};
use crate::{Audio, Bus, Error, Handle, MixChange, ParamValue, Pose};

/// Plays are taken to be heard from a listener that is due within this many seconds.
const SOON: f64 = 0.3;

impl Audio {
    /// Sets a parameter of every voice and bus effect that has one of this name, now and from now on.
    /// A play can still be given a value of its own. There can be 256 names.
    ///
    /// A name or choice that is nearly one of a loaded patch gives an error. The value is kept all the same.
    pub fn set_global<'v>(&self, param: &str, value: impl Into<ParamValue<'v>>) -> Result<(), Error> {
        self.change_mix(When::Now, MixChange::Global(param, value.into()))
    }

    /// Moves the listener, given as a [`Pose`] or a [`Listener`](crate::Listener).
    pub fn set_listener(&self, listener: impl Into<Pose>) {
        _ = self.change_mix(When::Now, MixChange::Pose(listener.into()));
    }

    /// Puts the listener somewhere else with no Doppler shift, as for a camera cut.
    pub fn jump_listener(&self, listener: impl Into<Pose>) {
        _ = self.change_mix(When::Now, MixChange::PoseJump(listener.into()));
    }

    /// Gives the listener's metres a second along each axis. From now on Doppler shifts follow that,
    /// and not its moves.
    pub fn set_listener_velocity(&self, velocity: impl Into<[f32; 3]>) {
        _ = self.change_mix(When::Now, MixChange::ListenerVelocity(velocity.into()));
    }

    /// Lays one of the mixer's snapshots over any others, with a weight from 0 to 1. It can be called on
    /// every frame, and for 64 snapshots.
    pub fn blend(&self, snapshot: &str, weight: f32) -> Result<(), Error> {
        self.change_mix(When::Now, MixChange::Blend(snapshot, weight))
    }

    /// Glides to one of the mixer's snapshots in place of the last that was set, or with `None` takes that away.
    pub fn set_snapshot<'n>(&self, name: impl Into<Option<&'n str>>) -> Result<(), Error> {
        self.change_mix(When::Now, MixChange::Snapshot(name.into()))
    }

    /// Stops every voice, and cancels the plays that are scheduled.
    pub fn stop_all(&self) {
        self.voices().iter().for_each(Handle::stop);
    }

    /// Silences what rings in the effects of all buses. See [`Bus::end_tails`].
    pub fn end_tails(&self) -> Result<(), Error> {
        self.change_mix(When::Now, MixChange::EndTails(MASTER))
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
        self.change_mix(time.into().map_or(When::Now, |time| When::Scheduled(self.frame(time))), change)
    }

    pub(super) fn bus_control(&self, name: &str) -> Result<Arc<BusControl>, Error> {
        let buses = &self.0.names.load().buses;
        buses.get(name).cloned().ok_or_else(|| Error::unknown("bus", name, buses.keys()))
    }

    /// What `change` asks of the renderer: nothing if a number is NaN.
    fn mix_op(&self, change: MixChange) -> Result<Option<MixOp>, Error> {
        let bus = |name| self.bus_control(name).map(|control| control.index);
        let listen = |pose, jumps| change::pose(pose).map(|listener| MixOp::Listen { listener, jumps });
        Ok(match change {
            MixChange::Global(name, value) => self.global_op(Key::of(name), name, value)?,
            MixChange::BusParam(bus, name, value) => self.bus_param_op(bus, name, value)?,
            MixChange::Listener(listener) => listen(listener.into(), false),
            MixChange::ListenerJump(listener) => listen(listener.into(), true),
            MixChange::Pose(pose) => listen(pose, false),
            MixChange::PoseJump(pose) => listen(pose, true),
            MixChange::ListenerVelocity(velocity) => change::position(velocity).map(MixOp::ListenerVelocity),
            MixChange::EndTails(name) => Some(MixOp::EndTails(bus(name)?)),
            MixChange::BusGain(name, gain) => {
                bus(name).map(|bus| change::gain(gain).map(|gain| MixOp::BusGain(bus, gain)))?
            }
            MixChange::BusMuted(name, is_muted) => Some(MixOp::Mute(bus(name)?, is_muted)),
            MixChange::BusPaused(name, is_paused) => Some(MixOp::Pause(bus(name)?, is_paused)),
            MixChange::Snapshot(None) => Some(MixOp::Snapshot(Key::NONE)),
            MixChange::Snapshot(Some(name)) => Some(MixOp::Snapshot(self.snapshot_key(name)?)),
            MixChange::Blend(name, weight) => {
                let key = self.snapshot_key(name)?;
                let too_many = || {
                    Error::Invalid(format!("`{name}` is past the limit of {MAX_BLENDS} blended snapshots"))
                };
                self.0.controls.blends.claim(key).ok_or_else(too_many)?;
                change::share(weight).map(|weight| MixOp::Blend(key, weight))
            }
            MixChange::Tempo(name, tempo) => Some(MixOp::Tempo(bus(name)?, tempo.checked()?)),
            MixChange::StopAll => Some(MixOp::StopAll),
        })
    }

    fn snapshot_key(&self, name: &str) -> Result<Key, Error> {
        let snapshots = &self.0.names.load().mixer.snapshots;
        Ok(snapshots.get(name).ok_or_else(|| Error::unknown("snapshot", name, snapshots.keys()))?.key)
    }

    /// Has a snapshot that was called for by `frame` stand at once, as it does on an engine's first frame.
    #[cfg(feature = "compiler")]
    pub(crate) fn settle_snapshot(&self, name: &str, frame: u64) -> Result<(), Error> {
        let op = MixOp::Settle(self.snapshot_key(name)?);
        self.0.sender.reserve(1)?.spend(Some(frame), None, Call::Mix(op));
        Ok(())
    }

    /// The error that `change` would give for its names.
    pub(crate) fn check_mix(&self, change: MixChange) -> Result<(), Error> {
        self.mix_op(change)?;
        self.check_global(change)
    }

    pub(crate) fn change_mix(&self, when: When, change: MixChange) -> Result<(), Error> {
        let frame = when.frame();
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
            self.0.sender.reserve(1)?.spend(frame, when.grid(), Call::Mix(op));
        }
        self.record_mix(when, change);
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
            MixOp::Blend(key, weight) => controls.blends.post(key, KeyedValue::Number(weight)),
            MixOp::StopAll | MixOp::Settle(_) | MixOp::EndTails(_) | MixOp::Tempo(..) => return false,
        }
        true
    }
}
