//! Between a command and the borrowed form of it that handles take, which needs no allocation.

use super::{Command, Point};
use crate::bank::MASTER;
use crate::{Change, Grid, MixChange, Pose, Tempo};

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
            Self::Face { id, direction, .. } => Voice(id, Change::Face(direction.0)),
            Self::Occlude { id, amount, .. } => Voice(id, Change::Occlude(*amount)),
            Self::Route { id, bus, .. } => Voice(id, Change::Bus(bus)),
            Self::Send { id, bus, gain, .. } => Voice(id, Change::Send(bus, *gain)),
            Self::Seek { id, to, .. } => Voice(id, Change::Seek(*to)),
            Self::FadeOut { id, time, .. } => Voice(id, Change::FadeOut(*time)),
            Self::Blend { name, weight, .. } => Mix(MixChange::Blend(name, *weight)),
            Self::Tempo { bpm, beats, offset, bus, .. } => {
                let tempo = Tempo { bpm: *bpm, beats: beats.unwrap_or(4), offset: offset.unwrap_or(0.0) };
                Mix(MixChange::Tempo(bus.as_deref().unwrap_or(MASTER), tempo))
            }
            Self::Listener { position, right, forward, up, jump, .. } => {
                let right = right.map_or(Pose::default().right, |right| right.0);
                let up = up.map_or(Pose::default().up, |up| up.0);
                // So that a listener which is turned by `right` alone still looks ahead.
                let forward = forward.map_or_else(|| cross(up, right), |forward| forward.0);
                let pose = Pose { position: position.0, right, forward, up };
                Mix(if *jump == Some(true) { MixChange::PoseJump(pose) } else { MixChange::Pose(pose) })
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

    pub(crate) fn of_change(at: Option<f64>, on: Option<Grid>, id: String, change: Change) -> Self {
        match change {
            Change::Set(param, value) => {
                Self::Set { at, on, id, param: param.into(), value: value.into(), time: None }
            }
            Change::Glide(param, value, time) => {
                Self::Set { at, on, id, param: param.into(), value: value.into(), time: Some(time) }
            }
            Change::Preset(cue, time) => Self::Preset {
                at,
                on,
                id,
                patch: cue.version().map(|version| version.path.clone()).unwrap_or_default(),
                time,
            },
            Change::Trigger(trigger, velocity) => {
                Self::Trigger { at, on, id, trigger: trigger.into(), velocity: Some(velocity) }
            }
            Change::Gain(gain) => Self::Gain { at, on, id, gain, time: None },
            Change::Fade(gain, time) => Self::Gain { at, on, id, gain, time: Some(time) },
            Change::Pan(pan) => Self::Pan { at, on, id, pan },
            Change::Pitch(pitch) => Self::Pitch { at, on, id, pitch },
            Change::Move(position) => Self::Move { at, on, id, position: Point(position), jump: None },
            Change::Jump(position) => Self::Move { at, on, id, position: Point(position), jump: Some(true) },
            Change::Velocity(velocity) => Self::Velocity { at, on, id, velocity: Point(velocity) },
            Change::Face(direction) => Self::Face { at, on, id, direction: Point(direction) },
            Change::Occlude(amount) => Self::Occlude { at, on, id, amount },
            Change::Bus(bus) => Self::Route { at, on, id, bus: bus.into() },
            Change::Send(bus, gain) => Self::Send { at, on, id, bus: bus.into(), gain },
            Change::Seek(to) => Self::Seek { at, on, id, to },
            Change::FadeOut(time) => Self::FadeOut { at, on, id, time },
            Change::Pause => Self::Pause { at, on, id },
            Change::Resume => Self::Resume { at, on, id },
            Change::Release => Self::Release { at, on, id },
            Change::Stop => Self::Stop { at, on, id },
        }
    }

    pub(crate) fn of_mix_change(at: Option<f64>, on: Option<Grid>, change: MixChange) -> Self {
        match change {
            MixChange::Global(param, value) => {
                Self::Global { at, on, param: param.into(), value: value.into() }
            }
            MixChange::Listener(listener) => Self::of_mix_change(at, on, MixChange::Pose(listener.into())),
            MixChange::ListenerJump(listener) => {
                Self::of_mix_change(at, on, MixChange::PoseJump(listener.into()))
            }
            MixChange::Pose(pose) | MixChange::PoseJump(pose) => Self::Listener {
                at,
                on,
                position: Point(pose.position),
                right: Some(Point(pose.right)),
                forward: Some(Point(pose.forward)),
                up: Some(Point(pose.up)),
                jump: matches!(change, MixChange::PoseJump(_)).then_some(true),
            },
            MixChange::Blend(name, weight) => Self::Blend { at, on, name: name.into(), weight },
            MixChange::Tempo(bus, Tempo { bpm, beats, offset }) => {
                Self::Tempo { at, on, bpm, beats: Some(beats), offset: Some(offset), bus: Some(bus.into()) }
            }
            MixChange::ListenerVelocity(velocity) => {
                Self::ListenerVelocity { at, on, velocity: Point(velocity) }
            }
            MixChange::BusParam(bus, param, value) => {
                Self::BusSet { at, on, bus: bus.into(), param: param.into(), value: value.into() }
            }
            MixChange::EndTails(bus) => Self::EndTails { at, on, bus: Some(bus.into()) },
            MixChange::BusGain(bus, gain) => Self::BusGain { at, on, bus: bus.into(), gain },
            MixChange::BusMuted(bus, true) => Self::MuteBus { at, on, bus: bus.into() },
            MixChange::BusMuted(bus, false) => Self::UnmuteBus { at, on, bus: bus.into() },
            MixChange::BusPaused(bus, true) => Self::PauseBus { at, on, bus: bus.into() },
            MixChange::BusPaused(bus, false) => Self::ResumeBus { at, on, bus: bus.into() },
            MixChange::Snapshot(name) => Self::Snapshot { at, on, name: name.map(str::to_owned) },
            MixChange::StopAll => Self::StopAll { at, on },
        }
    }
}

fn cross(a: [f32; 3], b: [f32; 3]) -> [f32; 3] {
    [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]
}
