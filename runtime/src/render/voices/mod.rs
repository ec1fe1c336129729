//! Voices: which of them sound, how each is steered, and how it reaches its bus.

mod active;
mod add;
mod admit;
mod bend;
mod context;
mod counts;
mod downmix;
mod fade;
mod outlets;
mod pause;
mod place;
mod pool;
mod pools;
mod prefetch;
mod ranking;
#[cfg(feature = "link")]
mod reading;
mod review;
mod source;
mod state;
mod steer;
mod strip;
mod unheard;

pub use active::ActiveVoice;
pub use context::Context;
pub use pool::{Pool, PoolLists};
pub use pools::{CueTable, Voices};
pub use state::PlayState;
