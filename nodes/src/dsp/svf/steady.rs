//! A filter whose shape does not move, so that its maps are worked out once.

use super::span::{Pair, Span, add_mapped, earlier, splat};
use crate::prelude::*;

/// Frames that a steady filter takes in one stride.
const STRIDE: usize = 4;

/// All that does not depend on the input, for a shape that does not move.
#[derive(Clone, Copy, Debug, Default)]
pub struct SteadySvf {
    /// For each frame of a stride: the output that follows an input, then each state, of 1.
    responses: [[f32; 3]; STRIDE],
    /// The state on each frame after an input of 1.
    drives: [[f32; 2]; STRIDE],
    /// `D` for 1 and 2 strides, and for 1, 2, 4 and 8 lanes.
    spans: [[[f32; 2]; 2]; 6],
}

impl SteadySvf {
    /// Prepares a shape that is the same in every lane.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn new<S: Simd>(shape: &SvfShape<S>) -> Self {
        let simd = shape.damping.simd;
        let mut span = Span::empty(simd);
        let mut steady = Self::default();
        for frame in 0..STRIDE {
            let [impulse, first, second] = span.extend(shape, Vector::splat(simd, f32::from(frame == 0)));
            steady.responses[frame] = [impulse[0], first[0], second[0]];
            steady.drives[frame] = [span.drive[0][0], span.drive[1][0]];
        }
        for kept in &mut steady.spans {
            *kept = [[span.d[0][0][0], span.d[0][1][0]], [span.d[1][0][0], span.d[1][1][0]]];
            span = span.after(&span);
        }
        steady
    }

    /// The state that a stride's input leaves, from rest.
    #[inline(always)]
    fn drive<S: Simd>(&self, simd: S, signal: &Columns<&mut Block>, stride: usize) -> Pair<S> {
        let last = stride * STRIDE + STRIDE - 1;
        let x = signal.0.vector(simd, last);
        let mut drive = [x * self.drives[0][0], x * self.drives[0][1]];
        for (lag, gains) in self.drives.iter().enumerate().skip(1) {
            let x = signal.0.vector(simd, last - lag);
            drive = [x.mul_add(gains[0], drive[0]), x.mul_add(gains[1], drive[1])];
        }
        drive
    }

    /// Replaces a stride's input with its output, given the state at its start.
    #[inline(always)]
    fn respond<S: Simd>(&self, signal: &mut Columns<&mut Block>, stride: usize, s: Pair<S>) {
        for frame in (0..STRIDE).rev() {
            let [direct, first, second] = &self.responses[frame];
            let at = stride * STRIDE + frame;
            let mut y = signal.0.vector(s[0].simd, at - frame) * *direct;
            for lag in 0..frame {
                y = signal.0.vector(y.simd, at - lag).mul_add(self.responses[lag][0], y);
            }
            signal.0.set(at, s[0].mul_add(*first, s[1].mul_add(*second, y)));
        }
    }

    /// `onto` plus what `s` becomes over one of the spans.
    #[inline(always)]
    fn add_mapped<S: Simd>(&self, span: usize, onto: Pair<S>, s: Pair<S>) -> Pair<S> {
        let [first, second] = &self.spans[span];
        add_mapped(onto, &[splat(s[0].simd, first), splat(s[0].simd, second)], s)
    }
}

impl Svf {
    /// Filters a block through a steady shape.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn steady<S: Simd>(&mut self, simd: S, signal: &mut Columns<&mut Block>, shape: &SteadySvf) {
        let drives = [
            shape.drive(simd, signal, 0),
            shape.drive(simd, signal, 1),
            shape.drive(simd, signal, 2),
            shape.drive(simd, signal, 3),
        ];
        // Strides are joined in pairs, which halves the wait.
        let start = shape.add_mapped(0, drives[0], self.in_first_lane(simd));
        let half = shape.add_mapped(0, drives[1], drives[0]);
        let mut ends = shape.add_mapped(
            1,
            shape.add_mapped(0, drives[3], drives[2]),
            shape.add_mapped(0, drives[1], start),
        );
        ends = shape.add_mapped(2, ends, earlier::<S, 1>(ends));
        ends = shape.add_mapped(3, ends, earlier::<S, 2>(ends));
        ends = shape.add_mapped(4, ends, earlier::<S, 4>(ends));
        ends = shape.add_mapped(5, ends, earlier::<S, 8>(ends));

        let first = self.starts(ends);
        let third = shape.add_mapped(1, half, first);
        shape.respond(signal, 0, first);
        shape.respond(signal, 1, shape.add_mapped(0, drives[0], first));
        shape.respond(signal, 2, third);
        shape.respond(signal, 3, shape.add_mapped(0, drives[2], third));
    }
}
