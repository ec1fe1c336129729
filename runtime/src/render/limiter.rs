use patchcue_nodes::prelude::*;

use super::meter::sane_peak;
use super::ramp::Line;
use super::timing::Timing;
use super::{FRAMES, Stereo};

const CEILING: f32 = 0.98;
const RELEASE_SECONDS: f32 = 0.06;

/// Holds a block back, so that its gain can fall before a peak.
pub struct Limiter<const PAIRS: usize> {
    held: [Stereo; PAIRS],
    control: LimiterGain,
    pub gain: f32,
    hold: u32,
    release: f32,
}

impl<const PAIRS: usize> Limiter<PAIRS> {
    pub fn new(timing: &Timing) -> Self {
        Self {
            held: [Stereo::default(); PAIRS],
            control: LimiterGain::default(),
            gain: 1.0,
            hold: timing.frames(LimiterGain::HOLD_SECONDS),
            release: timing.decay(RELEASE_SECONDS),
        }
    }

    /// Fades out the block that it holds.
    pub fn fade_out(&mut self) {
        for block in self.held.as_flattened_mut() {
            for (frame, left) in block.frames_mut().iter_mut().zip((0..BLOCK).rev()) {
                *frame *= left as f32 / BLOCK as f32;
            }
        }
    }

    /// Takes `block`, and leaves in its place the one before.
    #[inline(always)]
    pub fn run<S: Simd>(&mut self, simd: S, block: &mut [Stereo]) {
        let mut peak = Some(CEILING);
        for channel in block.as_flattened() {
            peak = peak.zip(sane_peak(simd, channel)).map(|(a, b)| a.max(b));
        }
        if peak.is_none() {
            block.fill(Stereo::default());
        }
        let allowed = peak.map_or(1.0, |peak| CEILING / peak);
        self.held[..block.len()].swap_with_slice(block);
        let mut line = Line::flat(self.gain);
        self.gain = self.control.next(allowed, self.hold, self.release);
        if self.gain < 1.0 || line.to < 1.0 {
            line.turn(0, self.gain, FRAMES as u32);
            for channel in block.as_flattened_mut() {
                for i in 0..VECTORS {
                    // Rounding can pass the bound when the gain falls by millions.
                    channel.set(i, (channel.vector(simd, i) * line.vector(simd, 0, i)).max(-1.0).min(1.0));
                }
            }
        }
    }
}
