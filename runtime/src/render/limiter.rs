use patchcue_nodes::prelude::*;

use super::meter::sane_peak;
use super::ramp::Line;
use super::timing::Timing;
use super::{FRAMES, Stereo};

const CEILING: f32 = 0.98;
/// Longer than half a cycle of the lowest bass, so that the gain does not follow the waveform.
const HOLD_SECONDS: f32 = 0.03;
const RELEASE_SECONDS: f32 = 0.06;
/// From this near, the gain returns to exactly 1.
const RECOVERED: f32 = 0.999;

/// Holds a block back, and moves its gain in a line to one that suits both it and the next. Both ends
/// of every line suit the block between them, so no frame passes the ceiling.
pub struct Limiter {
    held: Stereo,
    /// The highest gain that suits the held block.
    allowed: f32,
    pub gain: f32,
    hold: u32,
    hold_left: u32,
    release: f32,
}

impl Limiter {
    pub fn new(timing: &Timing) -> Self {
        Self {
            held: Stereo::default(),
            allowed: 1.0,
            gain: 1.0,
            hold: timing.frames(HOLD_SECONDS),
            hold_left: 0,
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
        let bound = std::mem::replace(&mut self.allowed, allowed).min(allowed);
        let mut line = Line::flat(self.gain);
        self.gain = self.next_gain(bound);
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

    fn next_gain(&mut self, bound: f32) -> f32 {
        if bound < 1.0 && bound * RECOVERED <= self.gain {
            self.hold_left = self.hold;
        }
        let recovering = match self.hold_left {
            0 if self.gain >= RECOVERED => 1.0,
            0 => 1.0 - (1.0 - self.gain) * self.release,
            _ => self.gain,
        };
        self.hold_left = self.hold_left.saturating_sub(BLOCK as u32);
        recovering.min(bound)
    }
}
