//! The trapezoidal state-variable filter, a block at a time.
//!
//! One frame is the affine map `s' = s + D s + B x` on the two integrator states, and affine maps
//! compose. Each lane of [`Columns`] works out the map of its own sixteen frames. A log-step scan
//! over the lanes then gives the state at the start of each, and with that every output is known.
//! `D` is kept apart from the identity because, at low cutoffs, it would round away beside 1.

mod glide;
mod span;
mod steady;

use span::{Pair, Span, splat};
pub use steady::SteadySvf;

use crate::prelude::*;

/// The tuning of a filter and the mix of its taps, for each lane.
#[derive(Clone, Copy)]
pub struct SvfShape<S: Simd> {
    /// `tan(π cutoff / rate)`, as from [`tan_half_turns`].
    pub tangent: (Vector<S>, Vector<S>),
    /// `1 / q`.
    pub damping: Vector<S>,
    /// How much of the input, the band tap and the low tap make the output.
    pub mix: [Vector<S>; 3],
}

/// The state of a filter. It stays bounded however its shape moves.
#[derive(Clone, Copy, Debug, Default)]
pub struct Svf([f32; 2]);

impl Svf {
    /// Lets it ring for so many time constants of its power, unheard. Returns the amplitude that is left.
    pub(crate) fn fade(&mut self, nepers: f32) -> f32 {
        let gain = libm::expf(-0.5 * nepers);
        self.0 = self.0.map(|state| flush(state * gain));
        self.0[0].abs() + self.0[1].abs()
    }

    /// Filters a block through a shape that may differ on every frame; `shape_of` gives it for a column.
    #[inline(always)]
    pub fn moving<S: Simd>(
        &mut self,
        simd: S,
        signal: &mut Columns<&mut Block>,
        mut shape_of: impl FnMut(usize) -> SvfShape<S>,
    ) {
        let mut span = Span::empty(simd);
        let mut from_state = [[Vector::splat(simd, 0.0); 2]; VECTORS];
        for (k, from_state) in from_state.iter_mut().enumerate() {
            let [driven, first, second] = span.extend(&shape_of(k), signal.0.vector(simd, k));
            signal.0.set(k, driven);
            *from_state = [first, second];
        }
        let s = self.pass(span);
        for (k, [first, second]) in from_state.iter().enumerate() {
            signal.0.set(k, first.mul_add(s[0], second.mul_add(s[1], signal.0.vector(simd, k))));
        }
    }

    /// Moves on by a block, given the span of each lane. Returns the state at the start of each.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn pass<S: Simd>(&mut self, lanes: Span<S>) -> Pair<S> {
        let lanes = Span { drive: lanes.carry(self.in_first_lane(lanes.drive[0].simd)), ..lanes };
        self.starts(lanes.after_lane::<1>().after_lane::<2>().after_lane::<4>().after_lane::<8>().drive)
    }

    /// Only the first lane knows its start before the scan.
    #[inline(always)]
    fn in_first_lane<S: Simd>(&self, simd: S) -> Pair<S> {
        let state = splat(simd, &self.0);
        let zero = Vector::splat(simd, 0.0);
        [delayed(state[0], zero), delayed(state[1], zero)]
    }

    /// The state at the start of each lane, from that at its end. Keeps the last for the next block.
    #[inline(always)]
    fn starts<S: Simd>(&mut self, ends: Pair<S>) -> Pair<S> {
        let before = splat(ends[0].simd, &self.0);
        self.0 = [flush(ends[0][LANES - 1]), flush(ends[1][LANES - 1])];
        [delayed(before[0], ends[0]), delayed(before[1], ends[1])]
    }
}
