//! A scene's events as they are written, and the calls that they stand for.

use serde::de::{Error as _, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

use crate::bank::MASTER;
use crate::named::{Named, Written};
use crate::{Change, Cue, Listener, MixChange};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[rustfmt::skip]
pub enum Event {
    Play {
        at: f64,
        patch: String,
        #[serde(skip_serializing_if = "Option::is_none")] id: Option<String>,
        #[serde(default, skip_serializing_if = "Named::is_empty")] params: Named<Written>,
        #[serde(skip_serializing_if = "Option::is_none")] gain: Option<f32>,
        #[serde(skip_serializing_if = "Option::is_none")] pan: Option<f32>,
        #[serde(skip_serializing_if = "Option::is_none")] pitch: Option<f32>,
        #[serde(skip_serializing_if = "Option::is_none")] position: Option<Point>,
        #[serde(skip_serializing_if = "Option::is_none")] velocity: Option<Point>,
        #[serde(skip_serializing_if = "Option::is_none")] bus: Option<String>,
        #[serde(skip_serializing_if = "Option::is_none")] seed: Option<u64>,
    },
    Set {
        at: f64, id: String, param: String, value: Written,
        #[serde(skip_serializing_if = "Option::is_none")] time: Option<f32>,
    },
    Preset { at: f64, id: String, patch: String, time: f32 },
    Trigger { at: f64, id: String, trigger: String, velocity: Option<f32> },
    Gain { at: f64, id: String, gain: f32, #[serde(skip_serializing_if = "Option::is_none")] time: Option<f32> },
    Pan { at: f64, id: String, pan: f32 },
    Pitch { at: f64, id: String, pitch: f32 },
    Move { at: f64, id: String, position: Point, #[serde(default, skip_serializing_if = "std::ops::Not::not")] jump: bool },
    Velocity { at: f64, id: String, velocity: Point },
    Pause { at: f64, id: String },
    Resume { at: f64, id: String },
    Release { at: f64, id: String },
    Stop { at: f64, id: String },
    Global { at: f64, param: String, value: Written },
    Listener {
        at: f64, position: Point, right: Option<Point>,
        #[serde(default, skip_serializing_if = "std::ops::Not::not")] jump: bool,
    },
    ListenerVelocity { at: f64, velocity: Point },
    BusSet { at: f64, bus: String, param: String, value: Written },
    EndTails { at: f64, #[serde(skip_serializing_if = "Option::is_none")] bus: Option<String> },
    BusGain { at: f64, bus: String, gain: f32 },
    MuteBus { at: f64, bus: String },
    UnmuteBus { at: f64, bus: String },
    PauseBus { at: f64, bus: String },
    ResumeBus { at: f64, bus: String },
    Snapshot { at: f64, #[serde(skip_serializing_if = "Option::is_none")] name: Option<String> },
    StopAll { at: f64 },
}

/// What an event asks for.
pub enum Request<'a> {
    Play,
    Voice(&'a str, Change<'a>),
    Mix(MixChange<'a>),
}

/// An event's time, the id of the play that it is or changes, and the bus that it names.
macro_rules! head {
    ($event:expr) => {{
        use Event::*;
        match $event {
            Play { at, id, bus, .. } => (at, id.as_ref(), bus.as_ref()),
            Set { at, id, .. }
            | Preset { at, id, .. }
            | Trigger { at, id, .. }
            | Gain { at, id, .. }
            | Pan { at, id, .. }
            | Pitch { at, id, .. }
            | Move { at, id, .. }
            | Velocity { at, id, .. }
            | Pause { at, id }
            | Resume { at, id }
            | Release { at, id }
            | Stop { at, id } => (at, Some(&*id), None),
            BusGain { at, bus, .. }
            | BusSet { at, bus, .. }
            | MuteBus { at, bus }
            | UnmuteBus { at, bus }
            | PauseBus { at, bus }
            | ResumeBus { at, bus } => (at, None, Some(&*bus)),
            EndTails { at, bus } => (at, None, bus.as_ref()),
            Global { at, .. }
            | Listener { at, .. }
            | ListenerVelocity { at, .. }
            | Snapshot { at, .. }
            | StopAll { at } => (at, None, None),
        }
    }};
}

impl Event {
    pub fn at(&self) -> f64 {
        *head!(self).0
    }

    pub fn at_mut(&mut self) -> &mut f64 {
        head!(self).0
    }

    pub fn id(&self) -> Option<&str> {
        head!(self).1.map(String::as_str)
    }

    pub fn bus(&self) -> Option<&String> {
        head!(self).2
    }

    pub fn patch(&self) -> Option<&String> {
        if let Self::Play { patch, .. } | Self::Preset { patch, .. } = self { Some(patch) } else { None }
    }

    pub fn patch_mut(&mut self) -> Option<&mut String> {
        if let Self::Play { patch, .. } | Self::Preset { patch, .. } = self { Some(patch) } else { None }
    }

    /// `cue` gives what a path of the scene was loaded as.
    pub fn request<'a>(&'a self, cue: impl Fn(&str) -> &'a Cue) -> Request<'a> {
        use Request::{Mix, Voice};
        match self {
            Self::Play { .. } => Request::Play,
            Self::Set { id, param, value, time: None, .. } => Voice(id, Change::Set(param, value.into())),
            Self::Set { id, param, value, time: Some(time), .. } => {
                Voice(id, Change::Glide(param, value.into(), *time))
            }
            Self::Preset { id, patch, time, .. } => Voice(id, Change::Preset(cue(patch), *time)),
            Self::Trigger { id, trigger, velocity, .. } => {
                Voice(id, Change::Trigger(trigger, velocity.unwrap_or(1.0)))
            }
            Self::Gain { id, gain, time, .. } => {
                Voice(id, time.map_or(Change::Gain(*gain), |time| Change::Fade(*gain, time)))
            }
            Self::Pan { id, pan, .. } => Voice(id, Change::Pan(*pan)),
            Self::Pitch { id, pitch, .. } => Voice(id, Change::Pitch(*pitch)),
            Self::Move { id, position, jump: false, .. } => Voice(id, Change::Move(position.0)),
            Self::Move { id, position, jump: true, .. } => Voice(id, Change::Jump(position.0)),
            Self::Velocity { id, velocity, .. } => Voice(id, Change::Velocity(velocity.0)),
            Self::Pause { id, .. } => Voice(id, Change::Pause),
            Self::Resume { id, .. } => Voice(id, Change::Resume),
            Self::Release { id, .. } => Voice(id, Change::Release),
            Self::Stop { id, .. } => Voice(id, Change::Stop),
            Self::Global { param, value, .. } => Mix(MixChange::Global(param, value.into())),
            Self::Listener { position, right, jump, .. } => {
                let right = right.map_or(Listener::default().right, |right| right.0);
                let listener = Listener { position: position.0, right };
                Mix(if *jump { MixChange::ListenerJump(listener) } else { MixChange::Listener(listener) })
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

    pub fn of_change(at: f64, id: String, change: Change) -> Self {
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
            Change::Move(position) => Self::Move { at, id, position: Point(position), jump: false },
            Change::Jump(position) => Self::Move { at, id, position: Point(position), jump: true },
            Change::Velocity(velocity) => Self::Velocity { at, id, velocity: Point(velocity) },
            Change::Pause => Self::Pause { at, id },
            Change::Resume => Self::Resume { at, id },
            Change::Release => Self::Release { at, id },
            Change::Stop => Self::Stop { at, id },
        }
    }

    pub fn of_mix_change(at: f64, change: MixChange) -> Self {
        match change {
            MixChange::Global(param, value) => Self::Global { at, param: param.into(), value: value.into() },
            MixChange::Listener(Listener { position, right })
            | MixChange::ListenerJump(Listener { position, right }) => {
                let jump = matches!(change, MixChange::ListenerJump(_));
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

/// Three numbers, in round or square brackets.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(transparent)]
pub struct Point(pub [f32; 3]);

impl<'de> Deserialize<'de> for Point {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Self([0.0; 3]))
    }
}

impl<'de> Visitor<'de> for Point {
    type Value = Self;

    fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("three numbers, as in `(0, 0, 0)`")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Self, A::Error> {
        match [items.next_element()?, items.next_element()?, items.next_element()?] {
            [Some(x), Some(y), Some(z)] if items.next_element::<f32>()?.is_none() => Ok(Self([x, y, z])),
            _ => Err(A::Error::custom("a position or direction is three numbers, as in `(0, 0, 0)`")),
        }
    }
}
