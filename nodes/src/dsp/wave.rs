//! Band-limited saw, pulse and triangle waves, from fixed-point phase.
//!
//! Each is the ideal wave with its edges and corners replaced by smoothed ones, eight frames wide.

use crate::prelude::*;

/// Frames that an edge reaches to either side.
pub const REACH: f32 = 4.0;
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

/// The edges of a wave for one block. Its methods take the phase, and the turns that it moves by
/// in a frame.
#[derive(Clone, Copy)]
pub struct Edges {
    /// The furthest that an edge reaches, in turns.
    reach: f32,
    /// How many cycles to either side also reach this one.
    neighbours: i16,
}

/// An edge's reach, in half turns.
#[inline(always)]
fn reach<S: Simd>(turns: Vector<S>) -> Vector<S> {
    turns.abs().mul_add(2.0 * REACH, 1e-9)
}

/// A step from -1 to 1, at `t` times its reach past it.
#[inline(always)]
pub fn step<S: Simd>(t: Vector<S>) -> Vector<S> {
    let t = lesser(greater(t, -1.0), 1.0);
    t * polynomial((-t).mul_add(t, 1.0), &EDGE)
}

#[inline(always)]
fn sign<S: Simd>(x: Vector<S>) -> Vector<S> {
    Vector::splat(x.simd, 1.0).copysign(x)
}

/// What smoothing adds to `|t|`.
#[inline(always)]
pub fn rounding<S: Simd>(t: Vector<S>) -> Vector<S> {
    let t = lesser(t.abs(), 1.0);
    polynomial((-t).mul_add(t, 1.0), &CORNER) - t
}

#[inline(always)]
fn from_middle<S: Simd>(phase: Bits<S>, width: Vector<S>) -> Vector<S> {
    let apart = (phase_half_turns(phase) - width).abs();
    lesser(apart, -apart + 2.0)
}

#[inline(always)]
fn from_crest<S: Simd>(phase: Bits<S>) -> Vector<S> {
    phase_half_turns(phase - HALF_TURN / 2).abs()
}

/// A wave with sharp edges, which is right where none is near.
pub struct Ideal<S: Simd> {
    pub wave: Vector<S>,
    /// The half turns from the nearest edge, either way.
    pub from_edge: Vector<S>,
}

impl<S: Simd> Ideal<S> {
    #[inline(always)]
    pub fn saw(phase: Bits<S>) -> Self {
        Self { wave: phase_half_turns(phase), from_edge: phase_half_turns(phase + HALF_TURN) }
    }

    #[inline(always)]
    pub fn pulse(phase: Bits<S>, width: Vector<S>) -> Self {
        let from_edge = width - from_middle(phase, width);
        Self { wave: sign(from_edge), from_edge }
    }

    #[inline(always)]
    pub fn triangle(phase: Bits<S>) -> Self {
        let from_crest = from_crest(phase);
        Self { wave: from_crest.mul_add(-2.0, 1.0), from_edge: lesser(from_crest, -from_crest + 1.0) }
    }
}

impl Edges {
    /// The edges of a wave that moves by up to `top_speed` turns a frame.
    #[inline(always)]
    pub fn up_to(top_speed: f32) -> Self {
        let reach = top_speed * REACH;
        Self { reach, neighbours: i16::from(reach > 0.5) + i16::from(reach > 1.5) }
    }

    /// Whether the two edges of a pulse never overlap, so that only the nearest counts.
    #[inline(always)]
    pub fn are_apart(self, width: f32) -> bool {
        2.0 * self.reach < width.min(1.0 - width)
    }

    /// The vectors that an edge may reach, given how far the middle of each is from one, in half turns.
    #[inline(always)]
    pub fn near<S: Simd>(self, distances: Vector<S>) -> VectorSet {
        let furthest = 2.0 * self.reach * (1.0 + (LANES / 2) as f32 / REACH) + 1e-6;
        VectorSet(distances.abs().simd_le(furthest).to_bitmask() as u16)
    }

    /// Rises from 0, and falls from 1 to -1 at half a turn.
    #[inline(always)]
    pub fn saw<S: Simd>(self, phase: Bits<S>, turns: Vector<S>) -> Vector<S> {
        let distance = phase_half_turns(phase + HALF_TURN);
        let mut wave = distance;
        let per_reach = reach(turns).recip();
        for cycle in self.cycles(0) {
            wave -= step((distance + cycle) * per_reach);
        }
        wave
    }

    /// Is 1 for the first `width` of a turn, and -1 for the rest.
    #[inline(always)]
    pub fn pulse<S: Simd>(
        self,
        phase: Bits<S>,
        turns: Vector<S>,
        width: Vector<S>,
        are_apart: bool,
    ) -> Vector<S> {
        let from_middle = from_middle(phase, width);
        if are_apart {
            return step((width - from_middle) / reach(turns));
        }
        let mut wave = Vector::splat(width.simd, -1.0);
        let per_reach = reach(turns).recip();
        for cycle in self.cycles(1) {
            wave += step((from_middle + width + cycle) * per_reach)
                - step((from_middle - width + cycle) * per_reach);
        }
        wave
    }

    /// Rises from 0 to 1 at a quarter turn, and falls to -1 at three quarters.
    #[inline(always)]
    pub fn triangle<S: Simd>(self, phase: Bits<S>, turns: Vector<S>) -> Vector<S> {
        let from_crest = from_crest(phase);
        let mut rounded = Vector::splat(turns.simd, 0.0);
        let per_reach = reach(turns).recip();
        for cycle in self.cycles(0) {
            rounded +=
                rounding((from_crest + cycle) * per_reach) - rounding((from_crest - 1.0 + cycle) * per_reach);
        }
        rounded.mul_add(reach(turns), from_crest).mul_add(-2.0, 1.0)
    }

    /// The offsets, in half turns, of the cycles that reach this one and of `more` after them.
    #[inline(always)]
    fn cycles(self, more: i16) -> impl Iterator<Item = f32> {
        (-self.neighbours - more..self.neighbours + 1).map(|cycle| f32::from(2 * cycle))
    }
}
