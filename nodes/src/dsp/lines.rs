//! Slow signals, as one straight line for each vector of a block.
//!
//! Most controls, such as envelopes, LFOs and gliding parameters, hardly bend in sixteen frames. A wire
//! says in which of its vectors it [curves](Signal::curves). In the others a kernel need work only on the
//! first and the last frame, which for a whole block is two vectors in place of sixteen.

use crate::prelude::*;

/// How far a straight vector may be from its line, as a share of its value: -100 dB.
pub(crate) const STRAIGHTNESS: f32 = 1e-5;
/// From the first frame of a vector to its last.
const STEPS: f32 = (LANES - 1) as f32;

/// Lane `i` holds the ends of vector `i` of a block.
#[derive(Clone, Copy)]
pub(crate) struct Lines<S: Simd> {
    pub first: Vector<S>,
    pub last: Vector<S>,
}

impl<S: Simd> Lines<S> {
    #[inline(always)]
    pub fn of(simd: S, signal: &Signal) -> Self {
        Self { first: signal.column(simd, 0), last: signal.column(simd, LANES - 1) }
    }

    /// The rise of each from one frame to the next.
    #[inline(always)]
    pub fn slopes(&self) -> Vector<S> {
        (self.last - self.first) * (1.0 / STEPS)
    }

    /// How far the signal lies from each line in its middle, given its frame `LANES / 2` of each vector.
    #[inline(always)]
    pub fn sag(&self, middles: Vector<S>) -> Vector<S> {
        (middles - self.first) - self.slopes() * (LANES / 2) as f32
    }

    /// The vectors in which a signal with these ends cannot be taken for a line. Its slope where two
    /// vectors meet must be that of both, which rules out a sharp curve, a corner and a jump.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn curves(&self) -> VectorSet {
        let rise = self.last - self.first;
        let joint = (self.first - delayed(self.last, self.last)) * STEPS;
        // A parabola strays from its chord by a quarter of the difference in rise.
        let allowed = (self.first.abs() + self.last.abs()) * (2.0 * STRAIGHTNESS);
        let fits_later = (joint - rise).abs().simd_le(allowed).to_bitmask() as u16;
        let fits_earlier = (joint - delayed(rise, rise)).abs().simd_le(allowed).to_bitmask() as u16;
        // The first vector has no joint before it.
        VectorSet(!(fits_later | 1) | !fits_earlier >> 1)
    }

    /// The one value of all the ends, if they are equal.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn level(&self) -> Option<f32> {
        let level = self.first[0];
        (self.first.simd_eq(level) & self.last.simd_eq(level)).all_true().then_some(level)
    }

    /// The same lines, to be drawn a vector at a time.
    #[inline(always)]
    pub fn table(&self) -> LineTable {
        LineTable { first: *self.first, slopes: *self.slopes() }
    }

    /// Writes every frame.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn write(&self, out: &mut Block) {
        let table = self.table();
        let table = in_memory(&table);
        for i in 0..VECTORS {
            out.set(i, table.vector(self.first.simd, i));
        }
    }
}

/// The first frame of each line, and its rise from one frame to the next.
#[derive(Clone, Copy)]
pub(crate) struct LineTable {
    first: [f32; VECTORS],
    slopes: [f32; VECTORS],
}

impl LineTable {
    #[inline(always)]
    pub fn level(value: f32) -> Self {
        Self { first: [value; VECTORS], slopes: [0.0; VECTORS] }
    }

    #[inline(always)]
    pub fn vector<S: Simd>(&self, simd: S, index: usize) -> Vector<S> {
        lane_numbers(simd) * self.slopes[index] + self.first[index]
    }
}

impl Signal<'_> {
    /// Whether it keeps within `tolerance` of a line in each vector, even where it is said to curve.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    #[cfg_attr(target_family = "wasm", inline(never))]
    pub(crate) fn is_nearly_slow<S: Simd>(&self, simd: S, tolerance: f32) -> bool {
        let Some(block) = self.block.filter(|_| !self.is_slow()) else { return true };
        let lines = Lines::of(simd, self);
        // A sound fails here, before all its frames are looked at.
        if lines.sag(block.column(simd, LANES / 2)).abs().simd_gt(tolerance).any_true() {
            return false;
        }
        let table = lines.table();
        let table = in_memory(&table);
        let mut furthest = Vector::splat(simd, 0.0);
        for i in self.curves {
            furthest = greater(furthest, (table.vector(simd, i) - block.vector(simd, i)).abs());
        }
        furthest.simd_le(tolerance).all_true()
    }
}
