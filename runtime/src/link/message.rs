use std::sync::Arc;

use patchcue_graph::Voice;

use super::{Key, KeyedValue, Pause, PlayLink};
use crate::render::{MixerGraph, NewVoice, Pool, Update};

/// Where sounds are heard from. Distances are in metres.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Listener {
    /// The middle of the head.
    pub position: [f32; 3],
    /// The direction of the right ear, of any length. It serves every convention of axes.
    pub right: [f32; 3],
}

impl Default for Listener {
    fn default() -> Self {
        Self { position: [0.0; 3], right: [1.0, 0.0, 0.0] }
    }
}

/// From a game thread to the audio thread.
pub enum Message {
    /// A call for a frame, or for now if that has passed. It holds one of the queue's credits.
    Call(u64, Call),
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
    Pause(bool),
    Release,
    Stop,
    /// The listener, and the metres that it has just travelled: 0 if it has jumped.
    Listen(Listener, f32),
    ListenerVelocity([f32; 3]),
    /// Some bus has been paused or resumed.
    FollowBus,
}

/// A change to the mix.
#[derive(Clone, Copy, Debug)]
pub enum MixOp {
    Global(Key, KeyedValue),
    Listen { listener: Listener, jumps: bool },
    ListenerVelocity([f32; 3]),
    BusGain(usize, f32),
    Mute(usize, bool),
    Pause(usize, bool),
    Snapshot(Key),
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
