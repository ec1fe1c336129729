//! Voices: which of them sound, how each is steered, and how it reaches its bus.

mod add;
mod admit;
mod context;
mod emitter;
mod pool;
mod ranking;
mod review;
mod sound;
mod stage;
mod steer;
mod strip;

pub use context::Context;
pub use pool::Pool;
pub use stage::{CueTable, Stage};
