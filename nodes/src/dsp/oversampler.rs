use std::f64::consts::PI;

use crate::prelude::*;

/// Samples for each frame.
pub const OVERSAMPLING: usize = 4;
/// Frames that the filter spans.
const SPAN: usize = LANES;

/// A block at four times the rate: the first sample of every frame, then the second, and so on.
/// In columns, a filter's taps all fall on whole vectors.
pub type Oversampled = [Columns; OVERSAMPLING];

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

/// The columns of a block, after the same columns one run earlier. It replaces the `history`.
#[inline(always)]
fn with_history<S: Simd>(simd: S, history: &mut [f32; SPAN], columns: &Columns) -> [Vector<S>; 2 * SPAN] {
    let mut frames = [Vector::splat(simd, 0.0); 2 * SPAN];
    for (k, last) in history.iter_mut().enumerate() {
        let column = columns.0.vector(simd, k);
        (frames[k], frames[SPAN + k]) = (delayed(Vector::splat(simd, *last), column), column);
        *last = columns.0.frames()[k * LANES + LANES - 1];
    }
    frames
}

impl Oversampler {
    /// Raises the rate of a block.
    #[inline(always)]
    pub fn up<S: Simd>(&self, simd: S, state: &mut OversamplerState, block: &Columns) -> Oversampled {
        let frames = with_history(simd, &mut state.up, block);
        let mut fast = [Columns::default(); OVERSAMPLING];
        for (phase, Columns(out)) in fast.iter_mut().enumerate() {
            self.add_phase(&frames, phase, 1.0, out);
        }
        fast
    }

    /// Lowers the rate again.
    #[inline(always)]
    pub fn down<S: Simd>(&self, simd: S, state: &mut OversamplerState, fast: &Oversampled, out: &mut Block) {
        *out = Block::SILENT;
        for (phase, (block, history)) in fast.iter().zip(&mut state.down).enumerate() {
            let frames = with_history(simd, history, block);
            self.add_phase(&frames, OVERSAMPLING - 1 - phase, 1.0 / OVERSAMPLING as f32, out);
        }
        Columns(out).into_rows(simd);
    }

    /// Adds `frames`, filtered by every fourth tap from `phase` on, to the columns in `out`.
    #[inline(always)]
    fn add_phase<S: Simd>(&self, frames: &[Vector<S>; 2 * SPAN], phase: usize, gain: f32, out: &mut Block) {
        // As many sums as fill eight registers, which is enough that none waits for itself.
        let simd = frames[0].simd;
        let at_once = S::f32s::LEN / 2;
        for first in (0..VECTORS).step_by(at_once) {
            let mut sums = [Vector::splat(simd, 0.0); LANES / 2];
            for (age, taps) in self.taps.iter().enumerate() {
                for (sum, x) in sums.iter_mut().zip(&frames[SPAN + first - age..][..at_once]) {
                    *sum = x.mul_add(taps[phase], *sum);
                }
            }
            for (i, sum) in (first..).zip(&sums[..at_once]) {
                out.set(i, sum.mul_add(gain, out.vector(simd, i)));
            }
        }
    }
}
