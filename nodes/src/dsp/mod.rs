//! Vector primitives that node kinds are composed of.
//!
//! A value that steers a pitch or a time must have the same bits on every processor, or phase
//! drifts apart. Code that makes such values uses `*` and `+`, never `mul_add`, and takes scalar
//! functions from [`libm`].

mod bend;
mod cached;
mod catch_up;
mod cloud;
mod columns;
mod comb;
mod convolver;
mod countdown;
mod dc_filter;
mod declick;
mod delay_line;
mod events;
mod exciter;
mod feed;
mod feedback;
mod fft;
mod fir;
mod grain;
mod hilbert;
mod key;
mod lag;
mod lanes;
mod lfo;
mod limiter_gain;
mod line_tail;
mod lines;
mod look_up;
mod math;
mod mix;
mod moving_pole;
mod octaves;
mod oversampler;
mod per_clip;
mod phase;
mod playhead;
mod pole_run;
mod ramp;
mod random;
mod remainder;
mod resonators;
mod room;
mod seam;
mod seed;
mod sinc;
mod splicer;
mod splines;
mod svf;
mod tile;
pub(crate) mod wave;
mod waves;

pub(crate) use bend::Bend;
pub use cached::Cached;
pub(crate) use catch_up::{CatchUp, across_block};
pub(crate) use cloud::{Cloud, Decimator};
pub use columns::Columns;
pub(crate) use comb::{Comb, CombInputs};
pub(crate) use convolver::{Convolver, ConvolverState};
pub(crate) use countdown::{Countdown, frame_at};
pub(crate) use dc_filter::DcFilter;
pub use declick::Declick;
pub use delay_line::{DelayLine, Head};
pub(crate) use events::Ticks;
pub use events::{Firings, Stairs, gate_life, trigger_frames};
pub(crate) use exciter::Exciter;
pub(crate) use feed::{Feed, Storage};
pub use feedback::{dullness, flushed, limited, lowpass_lag, lowpass_pole};
pub(crate) use fir::{add_filtered, add_weighted, dot, ideal_lowpass, windowed_taps};
pub(crate) use grain::{Grain, Window};
pub(crate) use hilbert::{Hilbert, HilbertState};
pub(crate) use key::Key;
pub(crate) use lag::Lag;
pub use lanes::{Bits, delayed, greater, lane_numbers, lesser, running_sum, shifted};
pub(crate) use lanes::{apart, in_memory, sum_of_each};
pub(crate) use lfo::Lfo;
pub use libm;
pub use limiter_gain::LimiterGain;
pub(crate) use line_tail::LineTail;
pub(crate) use lines::{LineTable, Lines, STRAIGHTNESS};
pub(crate) use math::{LEAST_AMPLIFIED, exp2_f64, exponential_excess, times};
pub use math::{
    cubic, exp2, exponential_ends, flush, log2, pan_gains, polynomial, sin_half_turns, sin_turns,
    tan_half_turns, wrap_turns,
};
pub use mix::{mix_in_dry, most_mix};
pub use moving_pole::MovingPole;
pub use octaves::Octaves;
pub(crate) use octaves::{Seam, level_for, looped, resampled};
pub(crate) use oversampler::{OVERSAMPLING, Oversampler, OversamplerState, PAST_FRAMES};
pub(crate) use per_clip::PerClip;
pub(crate) use phase::small_phase_bits;
pub use phase::{Phase, phase_bits, phase_half_turns};
pub(crate) use playhead::{Fade, Playhead, Repeat, Travel};
pub use pole_run::{OnePole, PoleRun};
pub use ramp::{Levels, Ramp, Slope};
pub use random::Random;
pub(crate) use remainder::Remainder;
pub(crate) use resonators::{NEPERS_IN_60_DB, Resonators, Tuning, pole, presence, ring_gain};
pub(crate) use room::{Room, RoomShape, RoomState};
pub(crate) use seam::is_seamless_tone;
pub use seed::Seed;
pub(crate) use sinc::Reel;
pub use sinc::Sinc;
pub(crate) use splicer::Splicer;
pub(crate) use splines::Splines;
pub use svf::{SteadySvf, Svf, SvfShape};
pub(crate) use waves::Waves;

/// Builds the tables that all voices share. Otherwise the first kernel that needs one builds it.
pub fn build_tables() {
    Sinc::shared();
    Oversampler::shared();
    Decimator::shared();
}
