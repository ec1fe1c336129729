use crate::prelude::*;

/// The recurrence `y[n] = pole[n] * y[n - 1] + x[n]`, with a pole for each frame of a vector.
#[derive(Clone, Copy)]
pub struct MovingPole<S: Simd> {
    /// The products of the last 1, 2, 4, 8 and 16 poles.
    spans: [Vector<S>; 5],
}

impl<S: Simd> MovingPole<S> {
    /// Each pole is 0, or from 0.01 to 1, so that their products are never subnormal.
    #[inline(always)]
    pub fn new(poles: Vector<S>) -> Self {
        let one = Vector::splat(poles.simd, 1.0);
        let two = poles * one.slide::<{ LANES - 1 }>(poles);
        let four = two * one.slide::<{ LANES - 2 }>(two);
        let eight = four * one.slide::<{ LANES - 4 }>(four);
        Self { spans: [poles, two, four, eight, flushed(eight * one.slide::<{ LANES - 8 }>(eight))] }
    }

    /// The next vector of `y`, given the frame before it.
    #[inline(always)]
    pub fn run(&self, last: f32, mut y: Vector<S>) -> Vector<S> {
        y = shifted::<S, _, 1>(y).mul_add(self.spans[0], y);
        y = shifted::<S, _, 2>(y).mul_add(self.spans[1], y);
        y = shifted::<S, _, 4>(y).mul_add(self.spans[2], y);
        y = shifted::<S, _, 8>(y).mul_add(self.spans[3], y);
        self.spans[4].mul_add(last, y)
    }
}
