//! Voices: which of them sound, how each is steered, and how it reaches its bus.

mod add;
mod admit;
mod bend;
mod context;
mod downmix;
mod emitter;
mod fade;
mod motion;
mod place;
mod pool;
mod ranking;
mod review;
mod sound;
mod stage;
mod steer;
mod strip;

pub use context::Context;
pub use emitter::Bearing;
pub use pool::{Places, Pool};
pub use stage::{CueTable, Stage};
