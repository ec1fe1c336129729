use crate::BLOCK;

/// From this near, the gain returns to exactly 1.
const RECOVERED: f32 = 0.999;

/// The gain of a limiter that holds a block back. It moves in a line to one that suits both that block and
/// the next. Both ends of every line suit the block between them, so no frame passes the ceiling.
#[derive(Clone, Copy, Debug)]
pub struct LimiterGain {
    /// The highest gain that suits the held block.
    allowed: f32,
    gain: f32,
    hold_left: u32,
}

impl Default for LimiterGain {
    fn default() -> Self {
        Self { allowed: 1.0, gain: 1.0, hold_left: 0 }
    }
}

impl LimiterGain {
    /// Longer than half a cycle of the lowest bass, so that the gain does not follow the waveform.
    pub const HOLD_SECONDS: f32 = 0.03;

    /// The gain at the end of the held block, given the highest that suits the next. It waits for `hold` frames
    /// before it recovers, and then keeps the part `release` of its reduction over each block.
    #[inline]
    pub fn next(&mut self, allowed: f32, hold: u32, release: f32) -> f32 {
        let bound = std::mem::replace(&mut self.allowed, allowed).min(allowed);
        if bound < 1.0 && bound * RECOVERED <= self.gain {
            self.hold_left = hold;
        }
        let recovering = match self.hold_left {
            0 if self.gain >= RECOVERED => 1.0,
            0 => 1.0 - (1.0 - self.gain) * release,
            _ => self.gain,
        };
        self.hold_left = self.hold_left.saturating_sub(BLOCK as u32);
        self.gain = recovering.min(bound);
        self.gain
    }

    /// The gain that it last gave.
    #[inline]
    pub fn current(&self) -> f32 {
        self.gain
    }
}
