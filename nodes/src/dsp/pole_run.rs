use std::f32::consts::LOG2_E;

use fearless_simd::f32x8;

use crate::prelude::*;

const LAST: usize = LANES / 2 - 1;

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
        let y = before[3].mul_add(p[3], before[2].slide::<4>(b).mul_add(p[2], b));
        self.before = [x, a, b, y];
        y
    }

    /// The latest frame of `y`.
    #[inline(always)]
    pub fn last(&self) -> f32 {
        // Seen through, the compiler carries this lane round the loop apart, and each vector waits for it.
        std::hint::black_box(*self.before[3])[LAST]
    }
}
