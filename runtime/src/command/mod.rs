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

use crate::{Grid, Tempo};

/// A parameter's value.
pub type OwnedValue = NumberOrChoice<String>;

/// Gives every command its time, and the grid whose next line it then waits for.
macro_rules! commands {
    ($($name:ident { $($field:ident: $type:ty),* $(,)? }),* $(,)?) => {
        /// One call. `at` is its time on the audio clock, or none for now, and `id` names a play.
        ///
        /// The names and fields are those of a scene's events, which the manual lists. A binary format goes by
        /// their order, so add to the end.
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
        #[serde(deny_unknown_fields)]
        #[non_exhaustive]
        #[expect(missing_docs, reason = "the manual's table of events is their one description")]
        #[expect(clippy::large_enum_variant, reason = "a play is spelled as it is in a scene")]
        pub enum Command {
            $($name { at: Option<f64>, on: Option<Grid>, $($field: $type),* }),*
        }

        impl Command {
            /// Its time, or none for now.
            pub fn at(&self) -> Option<f64> {
                match self { $(Self::$name { at, .. })|* => *at }
            }

            /// Its time, to be changed.
            pub fn at_mut(&mut self) -> &mut Option<f64> {
                match self { $(Self::$name { at, .. })|* => at }
            }

            /// The grid whose next line it waits for.
            pub fn grid(&self) -> Option<Grid> {
                match self { $(Self::$name { on, .. })|* => *on }
            }
        }
    };
}

commands! {
    Play {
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
        facing: Option<Point>,
        occlusion: Option<f32>,
        sends: Option<Box<Named<f32>>>,
        input: Option<String>,
        from: Option<f64>,
        looping: Option<bool>,
        fade_in: Option<f32>,
        replaces: Option<String>,
        tempo: Option<Box<Tempo>>,
    },
    Set { id: String, param: String, value: OwnedValue, time: Option<f32> },
    Preset { id: String, patch: String, time: f32 },
    Trigger { id: String, trigger: String, velocity: Option<f32> },
    Gain { id: String, gain: f32, time: Option<f32> },
    Pan { id: String, pan: f32 },
    Pitch { id: String, pitch: f32 },
    Move { id: String, position: Point, jump: Option<bool> },
    Velocity { id: String, velocity: Point },
    Pause { id: String },
    Resume { id: String },
    Release { id: String },
    Stop { id: String },
    Global { param: String, value: OwnedValue },
    Listener { position: Point, right: Option<Point>, forward: Option<Point>, up: Option<Point>, jump: Option<bool> },
    ListenerVelocity { velocity: Point },
    BusSet { bus: String, param: String, value: OwnedValue },
    EndTails { bus: Option<String> },
    BusGain { bus: String, gain: f32 },
    MuteBus { bus: String },
    UnmuteBus { bus: String },
    PauseBus { bus: String },
    ResumeBus { bus: String },
    Snapshot { name: Option<String> },
    StopAll {},
    Face { id: String, direction: Point },
    Occlude { id: String, amount: f32 },
    Route { id: String, bus: String },
    Send { id: String, bus: String, gain: f32 },
    Seek { id: String, to: f64 },
    FadeOut { id: String, time: f32 },
    Blend { name: String, weight: f32 },
    Tempo { bpm: f64, beats: Option<u32>, offset: Option<f64>, bus: Option<String> },
}

impl Command {
    /// The play that it is or changes.
    pub fn id(&self) -> Option<&str> {
        match (self, self.request()) {
            (Self::Play { id, .. }, _) => id.as_deref(),
            (_, Request::Voice(id, _) | Request::Preset { id, .. }) => Some(id),
            _ => None,
        }
    }

    /// The buses that it names.
    pub fn buses(&self) -> Vec<&String> {
        use Command::*;
        match self {
            Play { bus, sends, .. } => {
                bus.iter().chain(sends.iter().flat_map(|sends| sends.0.keys())).collect()
            }
            EndTails { bus, .. } | Tempo { bus, .. } => bus.iter().collect(),
            BusGain { bus, .. }
            | BusSet { bus, .. }
            | MuteBus { bus, .. }
            | UnmuteBus { bus, .. }
            | PauseBus { bus, .. }
            | ResumeBus { bus, .. }
            | Route { bus, .. }
            | Send { bus, .. } => vec![bus],
            _ => Vec::new(),
        }
    }

    /// The patches and recordings that it names.
    pub(crate) fn cues(&self) -> impl Iterator<Item = &String> {
        let cues = match self {
            Self::Play { patch, input, .. } => [Some(patch), input.as_ref()],
            Self::Preset { patch, .. } => [Some(patch), None],
            _ => [None, None],
        };
        cues.into_iter().flatten()
    }

    pub(crate) fn cues_mut(&mut self) -> impl Iterator<Item = &mut String> {
        let cues = match self {
            Self::Play { patch, input, .. } => [Some(patch), input.as_mut()],
            Self::Preset { patch, .. } => [Some(patch), None],
            _ => [None, None],
        };
        cues.into_iter().flatten()
    }
}
