use crate::prelude::*;

/// The recurrence `y[n] = pole * y[n - 1] + x[n]`, a vector at a time.
#[derive(Clone, Copy)]
pub struct OnePole<S: Simd> {
    /// The pole to the powers 1 to 16.
    powers: Vector<S>,
}

impl<S: Simd> OnePole<S> {
    /// A pole of `exp(-radians)`: a corner at `radians` a frame, or a time constant of its inverse.
    #[inline(always)]
    pub fn new(simd: S, radians: f32) -> Self {
        let exponents = (lane_numbers(simd) + 1.0) * (-radians * std::f32::consts::LOG2_E);
        // The floor keeps products with the powers clear of the subnormal range.
        Self { powers: exp2(exponents.max(-50.0)) }
    }

    /// The pole. Scale the input by one minus this for a gain of 1 at rest.
    #[inline(always)]
    pub fn pole(&self) -> f32 {
        self.powers[0]
    }

    /// The next vector of `y`. `last` carries its final frame from call to call; [`flush`] it after
    /// each block.
    #[inline(always)]
    pub fn run(&self, last: &mut f32, mut y: Vector<S>) -> Vector<S> {
        y = shifted::<S, _, 1>(y).mul_add(self.powers[0], y);
        y = shifted::<S, _, 2>(y).mul_add(self.powers[1], y);
        y = shifted::<S, _, 4>(y).mul_add(self.powers[3], y);
        y = shifted::<S, _, 8>(y).mul_add(self.powers[7], y);
        // Carried apart from the output, so that the next vector need not wait for a shuffle.
        let before = std::mem::replace(last, self.powers[LANES - 1] * *last + y[LANES - 1]);
        self.powers.mul_add(before, y)
    }
}
