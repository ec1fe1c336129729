use crate::prelude::*;

/// An exponential approach with a time constant. Unlike [`PoleRun`] it gives the same bits on every
/// processor, so what it smooths may steer a pitch.
#[derive(Clone, Copy, Debug, Default)]
pub struct Lag {
    /// The part of the way that one frame covers.
    gain: f32,
    /// The part that is left after 1 to 16 frames.
    left: [f32; LANES],
}

impl Lag {
    /// A lag with a time constant of `seconds`, which may be zero.
    #[inline(never)]
    pub fn new(seconds: f32, dt: f64) -> Self {
        let gain = if seconds > 0.0 { -libm::expm1(-dt / f64::from(seconds)) } else { 1.0 };
        let mut power = 1.0;
        let left = [(); LANES].map(|()| {
            power *= 1.0 - gain;
            flush(power as f32)
        });
        Self { gain: gain as f32, left }
    }

    /// One frame on from `last` towards `target`.
    #[inline(always)]
    pub fn step(&self, last: f32, target: f32) -> f32 {
        last * self.left[0] + target * self.gain
    }

    /// One vector on from `last`. Measure both from the level at the start of the block: a slow lag
    /// moves a large value by less than its last bit.
    #[inline(always)]
    pub fn follow<S: Simd>(&self, last: f32, targets: Vector<S>) -> Vector<S> {
        let mut y = targets * self.gain;
        y += shifted::<S, _, 1>(y) * self.left[0];
        y += shifted::<S, _, 2>(y) * self.left[1];
        y += shifted::<S, _, 4>(y) * self.left[3];
        y += shifted::<S, _, 8>(y) * self.left[7];
        y + Vector::load_array_ref(y.simd, &self.left) * last
    }

    /// One vector of a level that jumps up to each of the magnitudes `y`, and decays between them.
    #[inline(always)]
    pub fn peaks<S: Simd>(&self, last: f32, mut y: Vector<S>) -> Vector<S> {
        y = y.max(shifted::<S, _, 1>(y) * self.left[0]);
        y = y.max(shifted::<S, _, 2>(y) * self.left[1]);
        y = y.max(shifted::<S, _, 4>(y) * self.left[3]);
        y = y.max(shifted::<S, _, 8>(y) * self.left[7]);
        y.max(Vector::load_array_ref(y.simd, &self.left) * last)
    }
}
