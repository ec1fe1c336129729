//! Vector primitives that node kinds are composed of.
//!
//! A value that steers a pitch or a time must have the same bits on every processor, or phase
//! drifts apart. Code that makes such values uses `*` and `+`, never `mul_add`, and takes scalar
//! functions from [`libm`].

mod cached;
mod countdown;
mod declick;
mod events;
mod grain;
mod lag;
mod lanes;
mod math;
mod octaves;
mod one_pole;
mod phase;
mod ramp;
mod random;
mod resonators;
mod sinc;
mod svf;
pub mod wave;

pub use cached::Cached;
pub use countdown::{Countdown, frame_at};
pub use declick::Declick;
pub use events::{Firings, Stairs, gate_life, trigger_frames};
pub use grain::{Grain, Window};
pub use lag::Lag;
pub use lanes::{Bits, delayed, lane_numbers, last_lane, running_sum, shifted};
pub use libm;
pub use math::{
    exp2, exponential_ends, flush, log2, pan_gains, polynomial, sin_half_turns, sin_turns, tan_half_turns,
    wrap_turns,
};
pub use octaves::{OctaveReader, Octaves};
pub use one_pole::OnePole;
pub use phase::{Phase, phase_bits, phase_half_turns};
pub use ramp::{Ramp, RampFrames, Slope};
pub use random::Random;
pub use resonators::{NEPERS_IN_60_DB, Resonators, Tuning, has_rung_out};
pub use sinc::Sinc;
pub use svf::{SteadySvf, Svf, SvfShape};
