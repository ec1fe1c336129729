use std::f32::consts::LOG2_E;

use crate::prelude::*;

/// The recurrence `y[n] = pole * y[n - 1] + x[n]` through one block.
///
/// It multiplies above and below by `(1 + p z⁻¹)(1 + p² z⁻²)(1 + p⁴ z⁻⁴)(1 + p⁸ z⁻⁸)`, which leaves
/// only `p¹⁶ z⁻¹⁶` to feed back. So a vector waits on the one before for a single multiply-add.
pub struct PoleRun<S: Simd> {
    /// The pole to the powers 1, 2, 4, 8 and 16.
    powers: [f32; 5],
    /// The last vector into each factor, and the last out.
    before: [Vector<S>; 5],
}

impl<S: Simd> PoleRun<S> {
    /// A pole of `exp(-radians)`, going on from the output `last`.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn new(simd: S, radians: f32, last: f32) -> Self {
        let exponents = Vector::from_fn(simd, |lane| (1 << lane) as f32) * (-radians * LOG2_E);
        let p = exp2(exponents.max(-50.0));
        Self::with_powers(simd, [p[0], p[1], p[2], p[3], p[4]], last)
    }

    /// Quicker to begin, but too coarse for a time constant of many thousands of frames.
    #[inline(always)]
    pub fn with_pole(simd: S, pole: f32, last: f32) -> Self {
        let mut powers = [pole; 5];
        for k in 1..powers.len() {
            // The floor keeps products with the powers clear of the subnormal range.
            let root = if powers[k - 1] > 3e-8 { powers[k - 1] } else { 3e-8 };
            powers[k] = root * root;
        }
        Self::with_powers(simd, powers, last)
    }

    #[inline(always)]
    fn with_powers(simd: S, powers: [f32; 5], last: f32) -> Self {
        // Whatever came before acts as one impulse would have, on the frame before the block.
        let impulse = Vector::from_fn(simd, |lane| if lane == LANES - 1 { last } else { 0.0 });
        Self { powers, before: [impulse; 5] }
    }

    /// The pole. Scale the input by one minus this for a gain of 1 at rest.
    #[inline(always)]
    pub fn pole(&self) -> f32 {
        self.powers[0]
    }

    /// The next vector of `y`.
    #[inline(always)]
    pub fn next(&mut self, x: Vector<S>) -> Vector<S> {
        let p = self.powers;
        let before = self.before;
        let a = before[0].slide::<{ LANES - 1 }>(x).mul_add(p[0], x);
        let b = before[1].slide::<{ LANES - 2 }>(a).mul_add(p[1], a);
        let c = before[2].slide::<{ LANES - 4 }>(b).mul_add(p[2], b);
        let y = before[4].mul_add(p[4], before[3].slide::<{ LANES - 8 }>(c).mul_add(p[3], c));
        self.before = [x, a, b, c, y];
        y
    }

    /// The latest frame of `y`.
    #[inline(always)]
    pub fn last(&self) -> f32 {
        // Seen through, the compiler carries this lane round the loop apart, and each vector waits for it.
        std::hint::black_box(*self.before[4])[LANES - 1]
    }
}
