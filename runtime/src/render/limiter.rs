use patchcue_nodes::prelude::*;

use super::meter::sane_peak;
use super::ramp::Line;
use super::timing::Timing;
use super::{FRAMES, Stereo};

const CEILING: f32 = 0.98;
const RELEASE_SECONDS: f32 = 0.06;

/// Holds a block back, so that its gain can fall before a peak.
pub struct Limiter {
    held: Stereo,
    control: LimiterGain,
    pub gain: f32,
    hold: u32,
    release: f32,
}

impl Limiter {
    pub fn new(timing: &Timing) -> Self {
        Self {
            held: Stereo::default(),
            control: LimiterGain::default(),
            gain: 1.0,
            hold: timing.frames(LimiterGain::HOLD_SECONDS),
            release: timing.decay(RELEASE_SECONDS),
        }
    }

    /// Takes `block`, and leaves in its place the one before.
    #[inline(always)]
    pub fn run<S: Simd>(&mut self, simd: S, block: &mut Stereo) {
        let allowed = match (sane_peak(simd, &block[0]), sane_peak(simd, &block[1])) {
            (Some(left), Some(right)) => CEILING / left.max(right).max(CEILING),
            _ => {
                *block = Stereo::default();
                1.0
            }
        };
        std::mem::swap(&mut self.held, block);
        let mut line = Line::flat(self.gain);
        self.gain = self.control.next(allowed, self.hold, self.release);
        if self.gain < 1.0 || line.to < 1.0 {
            line.turn(0, self.gain, FRAMES as u32);
            for channel in block {
                for i in 0..VECTORS {
                    // Rounding can pass the bound when the gain falls by millions.
                    channel.set(i, (channel.vector(simd, i) * line.vector(simd, 0, i)).max(-1.0).min(1.0));
                }
            }
        }
    }
}
