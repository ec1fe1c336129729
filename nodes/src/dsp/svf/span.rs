//! The map of one frame, and how maps compose.

use super::SvfShape;
use crate::prelude::*;

pub type Pair<S> = [Vector<S>; 2];
/// A 2 by 2 matrix, by columns.
pub type Matrix<S> = [Pair<S>; 2];

/// The coefficients by which one frame moves the state.
#[derive(Clone, Copy)]
pub struct Tuning<V> {
    pub loss: V,
    pub band: V,
    pub low: V,
}

impl<V: Copy> Tuning<V> {
    /// `onto` plus what a frame adds to a state. `drive` is the input less the second state.
    #[inline(always)]
    pub fn step<S: Simd>(&self, onto: [V; 2], first_state: V, drive: V) -> [V; 2]
    where
        V: SimdFloat<S, Element = f32>,
    {
        [
            self.band.mul_add(drive, (-self.loss).mul_add(first_state, onto[0])),
            self.low.mul_add(drive, self.band.mul_add(first_state, onto[1])),
        ]
    }
}

impl<S: Simd> Tuning<Vector<S>> {
    #[inline(always)]
    pub fn new(shape: &SvfShape<S>) -> Self {
        let (above, below) = shape.tangent;
        let damped = shape.damping.mul_add(below, above);
        let scale = (above + above) / above.mul_add(damped, below * below);
        Self { loss: scale * damped, band: scale * below, low: scale * above }
    }

    /// The `D` of one frame.
    #[inline(always)]
    pub fn d(&self) -> Matrix<S> {
        [[-self.loss, self.band], [-self.band, -self.low]]
    }

    /// How much of the input and of each state make the output. A tap is the mean of its
    /// integrator's state before and after the frame.
    #[inline(always)]
    pub fn heard(&self, [dry, band_mix, low_mix]: [Vector<S>; 3]) -> [Vector<S>; 3] {
        let half_band = band_mix * 0.5;
        let half_low = low_mix * 0.5;
        let driven = half_band.mul_add(self.band, half_low * self.low);
        let first = half_low.mul_add(self.band, (-half_band).mul_add(self.loss, band_mix));
        [dry + driven, first, low_mix - driven]
    }
}

/// Some frames as one map, `s' = s + d s + drive`.
#[derive(Clone, Copy)]
pub struct Span<S: Simd> {
    pub d: Matrix<S>,
    pub drive: Pair<S>,
    /// If all its frames have this damping, the second column of `d` gives the first.
    pub damping: Option<Vector<S>>,
}

impl<S: Simd> Span<S> {
    #[inline(always)]
    pub fn empty(simd: S) -> Self {
        let zero = [Vector::splat(simd, 0.0); 2];
        Self { d: [zero; 2], drive: zero, damping: None }
    }

    /// Adds a frame. Its output is the first value, plus the others times the span's first state.
    #[inline(always)]
    pub fn extend(&mut self, shape: &SvfShape<S>, x: Vector<S>) -> [Vector<S>; 3] {
        let tuning = Tuning::new(shape);
        let (heard, Self { d: [first, second], drive, .. }) = (tuning.heard(shape.mix), *self);
        let upper = first[0] + 1.0;
        let lower = second[1] + 1.0;
        self.d = [tuning.step(first, upper, -first[1]), tuning.step(second, second[0], -lower)];
        self.drive = tuning.step(drive, drive[0], x - drive[1]);
        [
            heard[1].mul_add(drive[0], heard[2].mul_add(drive[1], heard[0] * x)),
            heard[1].mul_add(upper, heard[2] * first[1]),
            heard[1].mul_add(second[0], heard[2] * lower),
        ]
    }

    /// Puts this span after another.
    #[inline(always)]
    pub fn after(&self, earlier: &Self) -> Self {
        let second = add_mapped(self.d[1], &self.d, earlier.d[1]);
        let first = match self.damping {
            Some(damping) => [damping.mul_add(second[0], second[1]), -second[0]],
            None => add_mapped(self.d[0], &self.d, earlier.d[0]),
        };
        Self { d: [first, second], drive: self.carry(earlier.drive), ..*self }
    }

    /// What the state `s` becomes.
    #[inline(always)]
    pub fn carry(&self, s: Pair<S>) -> Pair<S> {
        add_mapped(self.drive, &self.d, s)
    }

    /// Puts each lane's span after that of the lane `BY` earlier.
    #[inline(always)]
    pub fn after_lane<const BY: usize>(&self) -> Self {
        self.after(&Self {
            d: [earlier::<S, BY>(self.d[0]), earlier::<S, BY>(self.d[1])],
            drive: earlier::<S, BY>(self.drive),
            ..*self
        })
    }
}

/// `onto + (1 + d) s`, in two halves that do not wait for each other.
#[inline(always)]
pub fn add_mapped<S: Simd>(onto: Pair<S>, d: &Matrix<S>, s: Pair<S>) -> Pair<S> {
    [
        d[0][0].mul_add(s[0], onto[0]) + d[1][0].mul_add(s[1], s[0]),
        d[0][1].mul_add(s[0], onto[1]) + d[1][1].mul_add(s[1], s[1]),
    ]
}

#[inline(always)]
pub fn earlier<S: Simd, const BY: usize>(pair: Pair<S>) -> Pair<S> {
    [shifted::<S, _, BY>(pair[0]), shifted::<S, _, BY>(pair[1])]
}

#[inline(always)]
pub fn splat<S: Simd>(simd: S, pair: &[f32; 2]) -> Pair<S> {
    [Vector::splat(simd, pair[0]), Vector::splat(simd, pair[1])]
}
