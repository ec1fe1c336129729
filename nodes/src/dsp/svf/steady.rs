//! A filter whose shape does not move, so that its maps are worked out once.
//!
//! Within a lane it runs in direct form, which takes the fewest operations. That form is too coarse for low
//! cutoffs in the long run, but each lane starts afresh from the exact state.

use super::span::{Matrix, Pair, Span, Tuning, add_mapped, earlier, splat};
use crate::prelude::*;

/// All that does not depend on the input, for a shape that does not move.
#[derive(Clone, Copy, Debug, Default)]
pub struct SteadySvf {
    /// For each state: what an input of 1 on each frame of a lane leaves in it at the end.
    drives: [[f32; VECTORS]; 2],
    /// `D` for 1, 2, 4 and 8 lanes.
    spans: [[[f32; 2]; 2]; 4],
    direct: DirectForm,
}

/// `y = dry x + u₀` and `u' = [u₁, 0] + feedback u₀ + input x`.
#[derive(Clone, Copy, Debug, Default)]
struct DirectForm {
    dry: f32,
    input: [f32; 2],
    feedback: [f32; 2],
    /// For each `u`, how much of each state makes it.
    basis: [[f32; 2]; 2],
}

impl DirectForm {
    #[inline(always)]
    fn new(Tuning { loss, band, low }: Tuning<f32>, [dry, first, second]: [f32; 3]) -> Self {
        let basis =
            [[first, second], [first * (low - 1.0) + second * band, second * (loss - 1.0) - first * band]];
        let trace = 2.0 - (loss + low);
        let determinant = 1.0 + (loss * low + band * band - (loss + low));
        Self {
            dry,
            input: basis.map(|row| row[0] * band + row[1] * low),
            feedback: [trace, -determinant],
            basis,
        }
    }

    /// Replaces the input with the output, given the state at the start of each lane.
    #[inline(always)]
    fn run<S: Simd>(&self, signal: &mut Columns<&mut Block>, s: Pair<S>) {
        let Self { dry, input, feedback, basis } = self;
        let mut u =
            [s[0].mul_add(basis[0][0], s[1] * basis[0][1]), s[0].mul_add(basis[1][0], s[1] * basis[1][1])];
        for k in 0..VECTORS {
            let x = signal.0.vector(s[0].simd, k);
            signal.0.set(k, x.mul_add(*dry, u[0]));
            u = [
                u[0].mul_add(feedback[0], x.mul_add(input[0], u[1])),
                u[0].mul_add(feedback[1], x * input[1]),
            ];
        }
    }
}

impl SteadySvf {
    /// Prepares a shape that is the same in every lane.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn new<S: Simd>(shape: &SvfShape<S>) -> Self {
        let simd = shape.damping.simd;
        let tuning = Tuning::new(shape);
        let mut span = Span { d: tuning.d(), ..Span::empty(simd) };
        // The input of frame `k` rings for `15 - k` frames, which are taken a bit of that at a time.
        let mut drives = [tuning.band, tuning.low];
        for bit in 0..VECTORS.ilog2() {
            let rings = (Bits::from_fn(simd, |frame| frame as u32) & 1 << bit).simd_eq(0);
            let later = span.carry(drives);
            drives = [rings.select(later[0], drives[0]), rings.select(later[1], drives[1])];
            span = span.after(&span);
        }
        let mut spans = [[[0.0; 2]; 2]; 4];
        for kept in &mut spans {
            *kept = [[span.d[0][0][0], span.d[0][1][0]], [span.d[1][0][0], span.d[1][1][0]]];
            span = span.after(&span);
        }
        let [dry, first, second] = tuning.heard(shape.mix);
        let tuning = Tuning { loss: tuning.loss[0], band: tuning.band[0], low: tuning.low[0] };
        let direct = DirectForm::new(tuning, [dry[0], first[0], second[0]]);
        Self { drives: [*drives[0], *drives[1]], spans, direct }
    }

    /// The state that each lane's input leaves, from rest.
    #[inline(always)]
    fn drive<S: Simd>(&self, simd: S, signal: &Columns<&mut Block>) -> Pair<S> {
        // As many sums as fill eight registers, which is enough that none waits for itself.
        let mut sums = [[Vector::splat(simd, 0.0); 2]; 4];
        let sums = &mut sums[..S::f32s::LEN / 4];
        for first in (0..VECTORS).step_by(sums.len()) {
            for (k, sum) in (first..).zip(&mut *sums) {
                let x = signal.0.vector(simd, k);
                *sum = [x.mul_add(self.drives[0][k], sum[0]), x.mul_add(self.drives[1][k], sum[1])];
            }
        }
        let mut total = sums[0];
        for sum in &sums[1..] {
            total = [total[0] + sum[0], total[1] + sum[1]];
        }
        total
    }

    #[inline(always)]
    fn span<S: Simd>(&self, simd: S, index: usize) -> Matrix<S> {
        [splat(simd, &self.spans[index][0]), splat(simd, &self.spans[index][1])]
    }
}

impl Svf {
    /// Filters a block through a steady shape.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn steady<S: Simd>(&mut self, simd: S, signal: &mut Columns<&mut Block>, shape: &SteadySvf) {
        let mut ends = add_mapped(shape.drive(simd, signal), &shape.span(simd, 0), self.in_first_lane(simd));
        ends = add_mapped(ends, &shape.span(simd, 0), earlier::<S, 1>(ends));
        ends = add_mapped(ends, &shape.span(simd, 1), earlier::<S, 2>(ends));
        ends = add_mapped(ends, &shape.span(simd, 2), earlier::<S, 4>(ends));
        ends = add_mapped(ends, &shape.span(simd, 3), earlier::<S, 8>(ends));
        shape.direct.run(signal, self.starts(ends));
    }
}
