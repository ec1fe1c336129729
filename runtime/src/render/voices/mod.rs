//! Voices: which of them sound, how each is steered, and how it reaches its bus.

mod active;
mod add;
mod admit;
mod bend;
mod context;
mod counts;
mod downmix;
mod emitter;
mod fade;
mod motion;
mod place;
mod pool;
mod pools;
mod prefetch;
mod ranking;
mod review;
mod steer;
mod strip;

pub use active::{ActiveVoice, PlayState};
pub use context::Context;
pub use emitter::{Bearing, nearness};
pub use pool::{Pool, PoolLists};
pub use pools::{CueTable, Voices};
