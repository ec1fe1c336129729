//! Between a command and the borrowed form of it that handles take, which needs no allocation.

use super::{Command, Point};
use crate::bank::MASTER;
use crate::{Change, Listener, MixChange};

/// What a command asks for.
pub enum Request<'a> {
    Play,
    Voice(&'a str, Change<'a>),
    /// A change to a voice that names a cue, which has yet to be looked up.
    Preset {
        id: &'a str,
        patch: &'a str,
        seconds: f32,
    },
    Mix(MixChange<'a>),
}

impl Command {
    pub(crate) fn request(&self) -> Request<'_> {
        use Request::{Mix, Voice};
        match self {
            Self::Play { .. } => Request::Play,
            Self::Set { id, param, value, time: None, .. } => Voice(id, Change::Set(param, value.into())),
            Self::Set { id, param, value, time: Some(time), .. } => {
                Voice(id, Change::Glide(param, value.into(), *time))
            }
            Self::Preset { id, patch, time, .. } => Request::Preset { id, patch, seconds: *time },
            Self::Trigger { id, trigger, velocity, .. } => {
                Voice(id, Change::Trigger(trigger, velocity.unwrap_or(1.0)))
            }
            Self::Gain { id, gain, time, .. } => {
                Voice(id, time.map_or(Change::Gain(*gain), |time| Change::Fade(*gain, time)))
            }
            Self::Pan { id, pan, .. } => Voice(id, Change::Pan(*pan)),
            Self::Pitch { id, pitch, .. } => Voice(id, Change::Pitch(*pitch)),
            Self::Move { id, position, jump: Some(true), .. } => Voice(id, Change::Jump(position.0)),
            Self::Move { id, position, .. } => Voice(id, Change::Move(position.0)),
            Self::Velocity { id, velocity, .. } => Voice(id, Change::Velocity(velocity.0)),
            Self::Pause { id, .. } => Voice(id, Change::Pause),
            Self::Resume { id, .. } => Voice(id, Change::Resume),
            Self::Release { id, .. } => Voice(id, Change::Release),
            Self::Stop { id, .. } => Voice(id, Change::Stop),
            Self::Global { param, value, .. } => Mix(MixChange::Global(param, value.into())),
            Self::Listener { position, right, jump, .. } => {
                let right = right.map_or(Listener::default().right, |right| right.0);
                let listener = Listener { position: position.0, right };
                Mix(if *jump == Some(true) {
                    MixChange::ListenerJump(listener)
                } else {
                    MixChange::Listener(listener)
                })
            }
            Self::ListenerVelocity { velocity, .. } => Mix(MixChange::ListenerVelocity(velocity.0)),
            Self::BusSet { bus, param, value, .. } => Mix(MixChange::BusParam(bus, param, value.into())),
            Self::EndTails { bus, .. } => Mix(MixChange::EndTails(bus.as_deref().unwrap_or(MASTER))),
            Self::BusGain { bus, gain, .. } => Mix(MixChange::BusGain(bus, *gain)),
            Self::MuteBus { bus, .. } => Mix(MixChange::BusMuted(bus, true)),
            Self::UnmuteBus { bus, .. } => Mix(MixChange::BusMuted(bus, false)),
            Self::PauseBus { bus, .. } => Mix(MixChange::BusPaused(bus, true)),
            Self::ResumeBus { bus, .. } => Mix(MixChange::BusPaused(bus, false)),
            Self::Snapshot { name, .. } => Mix(MixChange::Snapshot(name.as_deref())),
            Self::StopAll { .. } => Mix(MixChange::StopAll),
        }
    }

    pub(crate) fn of_change(at: Option<f64>, id: String, change: Change) -> Self {
        match change {
            Change::Set(param, value) => {
                Self::Set { at, id, param: param.into(), value: value.into(), time: None }
            }
            Change::Glide(param, value, time) => {
                Self::Set { at, id, param: param.into(), value: value.into(), time: Some(time) }
            }
            Change::Preset(cue, time) => Self::Preset {
                at,
                id,
                patch: cue.version().map(|version| version.path.clone()).unwrap_or_default(),
                time,
            },
            Change::Trigger(trigger, velocity) => {
                Self::Trigger { at, id, trigger: trigger.into(), velocity: Some(velocity) }
            }
            Change::Gain(gain) => Self::Gain { at, id, gain, time: None },
            Change::Fade(gain, time) => Self::Gain { at, id, gain, time: Some(time) },
            Change::Pan(pan) => Self::Pan { at, id, pan },
            Change::Pitch(pitch) => Self::Pitch { at, id, pitch },
            Change::Move(position) => Self::Move { at, id, position: Point(position), jump: None },
            Change::Jump(position) => Self::Move { at, id, position: Point(position), jump: Some(true) },
            Change::Velocity(velocity) => Self::Velocity { at, id, velocity: Point(velocity) },
            Change::Pause => Self::Pause { at, id },
            Change::Resume => Self::Resume { at, id },
            Change::Release => Self::Release { at, id },
            Change::Stop => Self::Stop { at, id },
        }
    }

    pub(crate) fn of_mix_change(at: Option<f64>, change: MixChange) -> Self {
        match change {
            MixChange::Global(param, value) => Self::Global { at, param: param.into(), value: value.into() },
            MixChange::Listener(Listener { position, right })
            | MixChange::ListenerJump(Listener { position, right }) => {
                let jump = matches!(change, MixChange::ListenerJump(_)).then_some(true);
                Self::Listener { at, position: Point(position), right: Some(Point(right)), jump }
            }
            MixChange::ListenerVelocity(velocity) => Self::ListenerVelocity { at, velocity: Point(velocity) },
            MixChange::BusParam(bus, param, value) => {
                Self::BusSet { at, bus: bus.into(), param: param.into(), value: value.into() }
            }
            MixChange::EndTails(bus) => Self::EndTails { at, bus: Some(bus.into()) },
            MixChange::BusGain(bus, gain) => Self::BusGain { at, bus: bus.into(), gain },
            MixChange::BusMuted(bus, true) => Self::MuteBus { at, bus: bus.into() },
            MixChange::BusMuted(bus, false) => Self::UnmuteBus { at, bus: bus.into() },
            MixChange::BusPaused(bus, true) => Self::PauseBus { at, bus: bus.into() },
            MixChange::BusPaused(bus, false) => Self::ResumeBus { at, bus: bus.into() },
            MixChange::Snapshot(name) => Self::Snapshot { at, name: name.map(str::to_owned) },
            MixChange::StopAll => Self::StopAll { at },
        }
    }
}
