//! How a place in the world sounds: its level, dullness and pitch, and its share of each speaker or ear.

mod bearing;
mod ears;
mod emitter;
mod head;
mod head_table;
mod motion;
mod panner;
mod surround;

pub use bearing::{Bearing, Occlusion, distance_gain, distance_value, farness, lowpass_pole, nearness};
pub use ears::Ears;
pub use emitter::Emitter;
pub use motion::{Motion, Vec3};
pub use panner::Panner;
