use std::sync::Arc;

use patchcue_graph::Voice;

use super::{Key, KeyedValue, Pause, PlayLink};
use crate::render::{MixerGraph, NewVoice, Pool, Update};
use crate::stream::Stream;
use crate::{Grid, Pose, Tempo};

/// From a game thread to the audio thread.
pub enum Message {
    /// A call for a frame, or for now if that has passed. With a grid, it is for the first line from
    /// there on. It holds one of the queue's credits.
    Call(u64, Option<Grid>, Call),
    Update(Box<Update>),
    NewVoice(Box<NewVoice>),
}

pub enum Call {
    Play(Arc<PlayLink>),
    /// With its place in the play's own time, if it waits while the play's bus is paused.
    Voice(Arc<PlayLink>, Op, Option<u64>),
    Mix(MixOp),
}

/// A change to a voice.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Op {
    Set {
        key: Key,
        amount: KeyedValue,
        seconds: Option<f32>,
    },
    Trigger {
        key: Key,
        velocity: f32,
    },
    Gain {
        gain: f32,
        seconds: Option<f32>,
    },
    Pan(f32),
    Pitch(f32),
    Move([f32; 3]),
    Jump([f32; 3]),
    Velocity([f32; 3]),
    Face([f32; 3]),
    Occlude(f32),
    /// To the bus of this index.
    Route(usize),
    Send {
        bus: usize,
        gain: f32,
    },
    /// One that `waits` lets the old place play on until the new one is ready.
    Seek {
        seconds: f64,
        waits: bool,
    },
    /// At equal power over these seconds, and then it stops.
    FadeOut(f32),
    Pause(bool),
    Release,
    Stop,
    /// The listener, and the metres that it has just travelled: 0 if it has jumped.
    Listen(Pose, f32),
    ListenerVelocity([f32; 3]),
    /// Some bus has been paused or resumed.
    FollowBus,
    /// The mixer or the speakers have changed.
    FollowMixer {
        has_new_speakers: bool,
    },
}

/// A change to the mix.
#[derive(Clone, Copy, Debug)]
pub enum MixOp {
    Global(Key, KeyedValue),
    Listen {
        listener: Pose,
        jumps: bool,
    },
    ListenerVelocity([f32; 3]),
    BusGain(usize, f32),
    Mute(usize, bool),
    Pause(usize, bool),
    Snapshot(Key),
    Blend(Key, f32),
    /// Ends the glide of all that this snapshot sets.
    #[cfg_attr(not(feature = "compiler"), expect(dead_code, reason = "only a scene asks for it"))]
    Settle(Key),
    /// Starts the tempo clock, in the time of this bus.
    Tempo(usize, Tempo),
    EndTails(usize),
    StopAll,
}

/// From the audio thread, to be dropped in any call of the game's.
#[expect(dead_code, reason = "some of it is only there to be dropped")]
pub enum Garbage {
    Ended(Arc<PlayLink>),
    PlayLink(Arc<PlayLink>),
    NewVoice(Box<NewVoice>),
    /// For a recording, which must know how far a pause has put back what was scheduled.
    Resumed(Pause),
    Stream(Arc<Stream>),
    /// What has happened to a play, and on which frame.
    Tidings(Arc<PlayLink>, Tidings, u64),
    /// The number of a beat, the beats in a bar, and its frame.
    Beat(i64, u32, u64),
}

/// Something in a play that the game is told of.
#[derive(Clone, Copy)]
pub enum Tidings {
    /// Its index among those of the recording.
    Marker(usize),
    /// The index of a `Notify` node, and a velocity.
    Trigger(usize, f32),
    Starved,
}

/// From the audio thread, and perhaps the last owner of a whole bank: too slow to free within a play.
#[expect(dead_code, reason = "it is only there to be dropped")]
pub enum Retired {
    Update(Box<Update>),
    NewVoice(Box<NewVoice>),
    Pool(Box<Pool>),
    Mixer(Box<MixerGraph>),
    Voice(Box<Voice>),
}
