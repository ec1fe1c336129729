use std::f32::consts::LOG2_E;

use fearless_simd::f32x8;

use crate::host::Upcoming;
use crate::prelude::*;

/// The frames that it takes at once.
const STRIDE: usize = LANES / 2;
const LAST: usize = STRIDE - 1;

/// The recurrence `y[n] = pole * y[n - 1] + x[n]` through one block.
///
/// It multiplies above and below by `(1 + p z⁻¹)(1 + p² z⁻²)(1 + p⁴ z⁻⁴)`, which leaves only `p⁸ z⁻⁸` to
/// feed back. So eight frames wait on those before for a single multiply-add, and all fits in a few registers.
pub struct PoleRun<S: Simd> {
    /// The pole to the powers 1, 2, 4 and 8.
    powers: [f32; 4],
    /// The last frames into each factor, and the last out.
    before: [f32x8<S>; 4],
}

impl<S: Simd> PoleRun<S> {
    /// A pole of `exp(-radians)`, going on from the output `last`.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn new(simd: S, radians: f32, last: f32) -> Self {
        let exponents = Vector::from_fn(simd, |lane| (1 << lane) as f32) * (-radians * LOG2_E);
        let p = exp2(exponents.max(-50.0));
        Self::with_powers(simd, [p[0], p[1], p[2], p[3]], last)
    }

    /// Quicker to begin, but too coarse for a time constant of many thousands of frames.
    #[inline(always)]
    pub fn with_pole(simd: S, pole: f32, last: f32) -> Self {
        let mut powers = [pole; 4];
        for k in 1..powers.len() {
            // The floor keeps products with the powers clear of the subnormal range.
            let root = if powers[k - 1] > 3e-8 { powers[k - 1] } else { 3e-8 };
            powers[k] = root * root;
        }
        Self::with_powers(simd, powers, last)
    }

    #[inline(always)]
    fn with_powers(simd: S, powers: [f32; 4], last: f32) -> Self {
        // Whatever came before acts as one impulse would have, on the frame before the block.
        let impulse = f32x8::from_fn(simd, |lane| if lane == LAST { last } else { 0.0 });
        Self { powers, before: [impulse; 4] }
    }

    /// The pole. Scale the input by one minus this for a gain of 1 at rest.
    #[inline(always)]
    pub fn pole(&self) -> f32 {
        self.powers[0]
    }

    /// The next vector of `y`.
    #[inline(always)]
    pub fn next(&mut self, x: Vector<S>) -> Vector<S> {
        let (first, second) = x.split();
        let first = self.next_half(first);
        first.combine(self.next_half(second))
    }

    #[inline(always)]
    fn next_half(&mut self, x: f32x8<S>) -> f32x8<S> {
        let p = self.powers;
        let before = self.before;
        let a = before[0].slide::<7>(x).mul_add(p[0], x);
        let b = before[1].slide::<6>(a).mul_add(p[1], a);
        self.before[..2].copy_from_slice(&[x, a]);
        self.after_two_factors(b)
    }

    #[inline(always)]
    fn after_two_factors(&mut self, b: f32x8<S>) -> f32x8<S> {
        let p = self.powers;
        let y = self.before[3].mul_add(p[3], self.before[2].slide::<4>(b).mul_add(p[2], b));
        self.before[2..].copy_from_slice(&[b, y]);
        y
    }

    /// The latest frame of `y`.
    #[inline(always)]
    pub fn last(&self) -> f32 {
        // Seen through, the compiler carries this lane round the loop apart, and each vector waits for it.
        std::hint::black_box(*self.before[3])[LAST]
    }
}

/// A one-pole lowpass, for a block that is all there beforehand.
#[derive(Clone, Copy, Debug)]
pub struct OnePole {
    /// From 0, which passes all, to under 1.
    pub pole: f32,
    /// Its gain at 0 Hz.
    pub gain: f32,
}

impl OnePole {
    /// Added to every frame, it keeps the filter and what follows out of the subnormal range.
    const OFFSET: f32 = 1e-15;

    /// Filters a block, going on from the output `last`. Its silence is not quite zero.
    #[inline(always)]
    pub fn run<S: Simd>(self, simd: S, last: &mut f32, input: &[f32; BLOCK], out: &mut [f32; BLOCK]) {
        self.run_fetching(simd, last, input, out, &[]);
    }

    /// As [`run`](Self::run), and meanwhile fetches other blocks into the cache.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    #[cfg_attr(target_family = "wasm", inline(never))]
    pub(crate) fn run_fetching<S: Simd>(
        self,
        simd: S,
        last: &mut f32,
        input: &[f32; BLOCK],
        out: &mut [f32; BLOCK],
        upcoming: &[[Upcoming; 2]],
    ) {
        let scale = self.gain * (1.0 - self.pole);
        let mut run = PoleRun::with_pole(simd, self.pole, *last);
        let first = f32x8::from_slice(simd, &input[..STRIDE]).mul_add(scale, Self::OFFSET);
        run.next_half(first).store_slice(&mut out[..STRIDE]);

        // From here on the first two factors read their past from the block, which takes no shuffles.
        let mut taps = [scale; 4];
        for age in 1..taps.len() {
            taps[age] = flush(taps[age - 1] * self.pole);
        }
        for start in (1..BLOCK / STRIDE).map(|part| part * STRIDE) {
            // A vector is two strides, and each fetches one block of every pair.
            for pair in upcoming {
                pair[start / STRIDE % 2].fetch(start / LANES);
            }
            let mut sum = f32x8::splat(simd, Self::OFFSET);
            for (age, &tap) in taps.iter().enumerate() {
                sum = f32x8::from_slice(simd, &input[start - age..][..STRIDE]).mul_add(tap, sum);
            }
            run.after_two_factors(sum).store_slice(&mut out[start..][..STRIDE]);
        }
        *last = out[BLOCK - 1];
    }
}
