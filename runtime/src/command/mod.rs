//! Every call of a game's as owned data, which can be saved or sent. A scene is a list of them, and
//! the web's page sends them to its worklet. A [`Dispatcher`] carries them out.

mod dispatcher;
mod named;
mod point;
mod request;

pub use dispatcher::Dispatcher;
pub use named::Named;
use patchcue_graph::NumberOrChoice;
pub use point::Point;
pub(crate) use request::Request;
use serde::{Deserialize, Serialize};

/// A parameter's value.
pub type OwnedValue = NumberOrChoice<String>;

/// One call. `at` is its time on the audio clock, or none for now, and `id` names a play.
///
/// The names and fields are those of a scene's events, which the manual lists. A binary format goes by
/// their order, so add to the end.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the manual's table of events is their one description")]
pub enum Command {
    Play {
        at: Option<f64>,
        patch: String,
        id: Option<String>,
        params: Option<Named<OwnedValue>>,
        gain: Option<f32>,
        pan: Option<f32>,
        pitch: Option<f32>,
        position: Option<Point>,
        velocity: Option<Point>,
        bus: Option<String>,
        seed: Option<u64>,
    },
    Set {
        at: Option<f64>,
        id: String,
        param: String,
        value: OwnedValue,
        time: Option<f32>,
    },
    Preset {
        at: Option<f64>,
        id: String,
        patch: String,
        time: f32,
    },
    Trigger {
        at: Option<f64>,
        id: String,
        trigger: String,
        velocity: Option<f32>,
    },
    Gain {
        at: Option<f64>,
        id: String,
        gain: f32,
        time: Option<f32>,
    },
    Pan {
        at: Option<f64>,
        id: String,
        pan: f32,
    },
    Pitch {
        at: Option<f64>,
        id: String,
        pitch: f32,
    },
    Move {
        at: Option<f64>,
        id: String,
        position: Point,
        jump: Option<bool>,
    },
    Velocity {
        at: Option<f64>,
        id: String,
        velocity: Point,
    },
    Pause {
        at: Option<f64>,
        id: String,
    },
    Resume {
        at: Option<f64>,
        id: String,
    },
    Release {
        at: Option<f64>,
        id: String,
    },
    Stop {
        at: Option<f64>,
        id: String,
    },
    Global {
        at: Option<f64>,
        param: String,
        value: OwnedValue,
    },
    Listener {
        at: Option<f64>,
        position: Point,
        right: Option<Point>,
        jump: Option<bool>,
    },
    ListenerVelocity {
        at: Option<f64>,
        velocity: Point,
    },
    BusSet {
        at: Option<f64>,
        bus: String,
        param: String,
        value: OwnedValue,
    },
    EndTails {
        at: Option<f64>,
        bus: Option<String>,
    },
    BusGain {
        at: Option<f64>,
        bus: String,
        gain: f32,
    },
    MuteBus {
        at: Option<f64>,
        bus: String,
    },
    UnmuteBus {
        at: Option<f64>,
        bus: String,
    },
    PauseBus {
        at: Option<f64>,
        bus: String,
    },
    ResumeBus {
        at: Option<f64>,
        bus: String,
    },
    Snapshot {
        at: Option<f64>,
        name: Option<String>,
    },
    StopAll {
        at: Option<f64>,
    },
}

/// A command's time, the id of the play that it is or changes, and the bus that it names.
macro_rules! head {
    ($command:expr) => {{
        use Command::*;
        match $command {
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

impl Command {
    /// Its time, or none for now.
    pub fn at(&self) -> Option<f64> {
        *head!(self).0
    }

    /// Its time, to be changed.
    pub fn at_mut(&mut self) -> &mut Option<f64> {
        head!(self).0
    }

    /// The play that it is or changes.
    pub fn id(&self) -> Option<&str> {
        head!(self).1.map(String::as_str)
    }

    pub(crate) fn bus(&self) -> Option<&String> {
        head!(self).2
    }

    pub(crate) fn patch(&self) -> Option<&String> {
        if let Self::Play { patch, .. } | Self::Preset { patch, .. } = self { Some(patch) } else { None }
    }

    pub(crate) fn patch_mut(&mut self) -> Option<&mut String> {
        if let Self::Play { patch, .. } | Self::Preset { patch, .. } = self { Some(patch) } else { None }
    }
}
