use std::f64::consts::PI;

use crate::prelude::*;

/// Samples for each frame.
pub const OVERSAMPLING: usize = 4;
/// Frames that the filter spans.
const SPAN: usize = LANES;

/// A block at four times the rate: the first sample of every frame, then the second, and so on.
pub type Oversampled = [Block; OVERSAMPLING];

/// The lowpass for going to four times the rate and back, which together take 15 frames. It is
/// flat to 0.36 of the rate, and 70 dB down from 0.64.
pub struct Oversampler {
    taps: [[f32; OVERSAMPLING]; SPAN],
}

/// The frames that an [`Oversampler`] needs from the block before.
#[derive(Clone, Copy, Debug, Default)]
pub struct OversamplerState {
    up: [f32; SPAN],
    down: [[f32; SPAN]; OVERSAMPLING],
}

impl Default for Oversampler {
    /// A sinc under a hyperbolic cosine window, which is close to Kaiser's.
    fn default() -> Self {
        let half = (SPAN * OVERSAMPLING) as f64 / 2.0;
        let tap = |frame: usize, phase: usize| {
            let x = (frame * OVERSAMPLING + phase) as f64 + 0.5 - half;
            libm::sin(PI * x / OVERSAMPLING as f64) / x * libm::cosh(6.8 * (1.0 - (x / half).powi(2)).sqrt())
        };
        let sum = |phase| (0..SPAN).map(|frame| tap(frame, phase)).sum::<f64>();
        let row = |frame| std::array::from_fn(|phase| (tap(frame, phase) / sum(phase)) as f32);
        Self { taps: std::array::from_fn(row) }
    }
}

/// A block with the frames before it, which it then replaces.
#[inline(always)]
fn with_history(history: &mut [f32; SPAN], block: &Block) -> [f32; SPAN + BLOCK] {
    let mut frames = [0.0; SPAN + BLOCK];
    frames[..SPAN].copy_from_slice(history);
    frames[SPAN..].copy_from_slice(block.frames());
    history.copy_from_slice(&block.frames()[BLOCK - SPAN..]);
    frames
}

impl Oversampler {
    /// Raises the rate of a block.
    #[inline(always)]
    pub fn up<S: Simd>(&self, simd: S, state: &mut OversamplerState, block: &Block, out: &mut Oversampled) {
        let frames = with_history(&mut state.up, block);
        for i in 0..VECTORS {
            let mut sums = [Vector::splat(simd, 0.0); OVERSAMPLING];
            for (age, taps) in self.taps.iter().enumerate() {
                let x = Vector::from_slice(simd, &frames[SPAN + i * LANES - age..][..LANES]);
                for (sum, &tap) in sums.iter_mut().zip(taps) {
                    *sum = x.mul_add(tap, *sum);
                }
            }
            for (out, sum) in out.iter_mut().zip(sums) {
                out.set(i, sum);
            }
        }
    }

    /// Lowers the rate again.
    #[inline(always)]
    pub fn down<S: Simd>(&self, simd: S, state: &mut OversamplerState, fast: &Oversampled, out: &mut Block) {
        const AT_ONCE: usize = 2;
        *out = Block::SILENT;
        for (phase, (block, history)) in fast.iter().zip(&mut state.down).enumerate() {
            let frames = with_history(history, block);
            for first in (0..VECTORS).step_by(AT_ONCE) {
                let mut sums = [Vector::splat(simd, 0.0); AT_ONCE];
                for (age, taps) in self.taps.iter().enumerate() {
                    let near = &frames[SPAN + first * LANES - age..][..AT_ONCE * LANES];
                    for (sum, near) in sums.iter_mut().zip(near.chunks_exact(LANES)) {
                        *sum = Vector::from_slice(simd, near).mul_add(taps[OVERSAMPLING - 1 - phase], *sum);
                    }
                }
                for (i, sum) in (first..).zip(sums) {
                    out.set(i, sum.mul_add(1.0 / OVERSAMPLING as f32, out.vector(simd, i)));
                }
            }
        }
    }
}
