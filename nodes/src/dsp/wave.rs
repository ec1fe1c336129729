//! Band-limited saw, pulse and triangle waves, from fixed-point phase.
//!
//! Each is the ideal wave with its edges and corners replaced by smoothed ones, eight frames wide.

use crate::prelude::*;

/// Frames that an edge reaches to either side.
const REACH: f32 = 4.0;
const HALF_TURN: u32 = 1 << 31;

/// The smoothed edge is `t * EDGE(1 - t²)` for `t` from -1 to 1. At 48 kHz the fit is flat within
/// 0.3 dB to 10 kHz, and keeps what folds below 16 kHz 90 dB under a fundamental of 3,520 Hz.
const EDGE: [f32; 8] =
    [1.0, 0.484_210_55, 0.344_257_32, 0.440_754_86, -2.206_987_4, 7.245_109_6, -9.220_088, 7.507_864_5];

/// The edge's integral, a smoothed `|t|`, is `CORNER(1 - t²)`.
const CORNER: [f32; 9] = {
    let mut corner = [1.0; 9];
    let mut k = 1;
    while k < corner.len() {
        corner[k] = -EDGE[k - 1] / (2 * k) as f32;
        k += 1;
    }
    corner
};

/// How wide the edges of a wave are.
#[derive(Clone, Copy)]
pub struct Edges<S: Simd> {
    /// An edge's reach, in half turns.
    reach: Vector<S>,
    per_reach: Vector<S>,
    /// How many cycles to either side also reach this one.
    neighbours: u8,
}

impl<S: Simd> Edges<S> {
    /// The edges at `speed` turns a frame, which is not negative.
    #[inline(always)]
    pub fn new(speed: Vector<S>) -> Self {
        let reach = speed.max(1e-9).min(0.5) * (2.0 * REACH);
        let neighbours = u8::from(reach.simd_gt(1.0).any_true()) + u8::from(reach.simd_gt(3.0).any_true());
        Self { reach, per_reach: reach.recip(), neighbours }
    }

    /// A step from -1 to 1, at `distance` half turns past it.
    #[inline(always)]
    fn step(&self, distance: Vector<S>) -> Vector<S> {
        let t = (distance * self.per_reach).max(-1.0).min(1.0);
        t * polynomial((-t).mul_add(t, 1.0), &EDGE)
    }

    /// What smoothing adds to `|distance|`.
    #[inline(always)]
    fn rounding(&self, distance: Vector<S>) -> Vector<S> {
        let t = (distance * self.per_reach).abs().min(1.0);
        (polynomial((-t).mul_add(t, 1.0), &CORNER) - t) * self.reach
    }

    /// Rises from 0, and falls from 1 to -1 at half a turn.
    #[inline(always)]
    pub fn saw(&self, phase: Bits<S>) -> Vector<S> {
        let distance = phase_half_turns(phase + HALF_TURN);
        let mut wave = distance;
        for cycle in self.cycles() {
            wave -= self.step(distance + cycle);
        }
        wave
    }

    /// Is 1 for the first `width` of a turn, and -1 for the rest.
    #[inline(always)]
    pub fn pulse(&self, phase: Bits<S>, width: Vector<S>) -> Vector<S> {
        let from_middle = wrap_turns((phase_half_turns(phase) - width) * 0.5).abs() * 2.0;
        // Where no two edges overlap, only the nearest counts.
        if self.reach.simd_le(width.min(-width + 1.0)).all_true() {
            return self.step(width - from_middle);
        }
        let mut wave = Vector::splat(width.simd, -1.0);
        for cycle in self.cycles().chain([-2.0 * f32::from(self.neighbours + 1)]) {
            wave += self.step(from_middle + width + cycle) - self.step(from_middle - width + cycle);
        }
        wave
    }

    /// Rises from 0 to 1 at a quarter turn, and falls to -1 at three quarters.
    #[inline(always)]
    pub fn triangle(&self, phase: Bits<S>) -> Vector<S> {
        let from_crest = phase_half_turns(phase - HALF_TURN / 2).abs();
        let mut distance = from_crest;
        for cycle in self.cycles() {
            distance += self.rounding(from_crest + cycle) - self.rounding(from_crest - 1.0 + cycle);
        }
        distance.mul_add(-2.0, 1.0)
    }

    /// The offsets, in half turns, of the cycles that reach this one.
    #[inline(always)]
    fn cycles(&self) -> impl Iterator<Item = f32> {
        let neighbours = i16::from(self.neighbours);
        (-neighbours..neighbours + 1).map(|cycle| f32::from(2 * cycle))
    }
}
