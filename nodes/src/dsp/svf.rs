//! The trapezoidal state-variable filter, a block at a time.
//!
//! One frame is the affine map `s' = s + D s + B x` on the two integrator states, and affine maps
//! compose. Each lane of [`Columns`] works out the map of its own sixteen frames. A log-step scan
//! over the lanes then gives the state at the start of each, and with that every output is known.
//! `D` is kept apart from the identity because, at low cutoffs, it would round away beside 1.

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

type Pair<S> = [Vector<S>; 2];
/// A 2 by 2 matrix, by columns.
type Matrix<S> = [Pair<S>; 2];

/// The coefficients of one frame.
#[derive(Clone, Copy)]
struct Tuning<S: Simd> {
    loss: Vector<S>,
    band: Vector<S>,
    low: Vector<S>,
    mix: [Vector<S>; 3],
}

impl<S: Simd> Tuning<S> {
    #[inline(always)]
    fn new(shape: &SvfShape<S>) -> Self {
        let (above, below) = shape.tangent;
        let damped = shape.damping.mul_add(below, above);
        let scale = (above + above) / above.mul_add(damped, below * below);
        Self { loss: scale * damped, band: scale * below, low: scale * above, mix: shape.mix }
    }

    /// What a frame adds to the state `s`, and the output less the input's own share.
    #[inline(always)]
    fn step(&self, s: Pair<S>, x: Vector<S>) -> (Pair<S>, Vector<S>) {
        let drive = x - s[1];
        let change = [self.band.mul_sub(drive, self.loss * s[0]), self.low.mul_add(drive, self.band * s[0])];
        // A tap is the mean of its integrator's state before and after the frame.
        let taps = [change[0].mul_add(0.5, s[0]), change[1].mul_add(0.5, s[1])];
        (change, self.mix[1].mul_add(taps[0], self.mix[2] * taps[1]))
    }
}

/// Some frames as one map, `s' = s + d s + drive`.
#[derive(Clone, Copy)]
struct Span<S: Simd> {
    d: Matrix<S>,
    drive: Pair<S>,
}

impl<S: Simd> Span<S> {
    #[inline(always)]
    fn empty(simd: S) -> Self {
        let zero = [Vector::splat(simd, 0.0); 2];
        Self { d: [zero; 2], drive: zero }
    }

    /// Adds a frame. Its output is the first value, plus the others times the span's first state.
    #[inline(always)]
    fn extend(&mut self, tuning: &Tuning<S>, x: Vector<S>) -> [Vector<S>; 3] {
        let ([first, second], zero) = (self.d, Vector::splat(x.simd, 0.0));
        let (driven, from_input) = tuning.step(self.drive, x);
        let (first_change, from_first) = tuning.step([first[0] + 1.0, first[1]], zero);
        let (second_change, from_second) = tuning.step([second[0], second[1] + 1.0], zero);
        *self = Self {
            d: [sum(first, first_change), sum(second, second_change)],
            drive: sum(self.drive, driven),
        };
        [tuning.mix[0].mul_add(x, from_input), from_first, from_second]
    }

    /// Puts each lane's span after that of the lane `BY` earlier.
    #[inline(always)]
    fn join_earlier<const BY: usize>(&mut self) {
        self.drive = add_mapped(self.drive, &self.d, earlier::<S, BY>(self.drive));
        self.d = join(&self.d, &[earlier::<S, BY>(self.d[0]), earlier::<S, BY>(self.d[1])]);
    }
}

#[inline(always)]
fn sum<S: Simd>(a: Pair<S>, b: Pair<S>) -> Pair<S> {
    [a[0] + b[0], a[1] + b[1]]
}

/// `onto + (1 + d) s`.
#[inline(always)]
fn add_mapped<S: Simd>(onto: Pair<S>, d: &Matrix<S>, s: Pair<S>) -> Pair<S> {
    let change = [
        d[0][0].mul_add(s[0], d[1][0].mul_add(s[1], onto[0])),
        d[0][1].mul_add(s[0], d[1][1].mul_add(s[1], onto[1])),
    ];
    sum(s, change)
}

/// The `D` of one span after another.
#[inline(always)]
fn join<S: Simd>(later: &Matrix<S>, earlier: &Matrix<S>) -> Matrix<S> {
    [add_mapped(later[0], later, earlier[0]), add_mapped(later[1], later, earlier[1])]
}

#[inline(always)]
fn earlier<S: Simd, const BY: usize>(pair: Pair<S>) -> Pair<S> {
    [shifted::<S, _, BY>(pair[0]), shifted::<S, _, BY>(pair[1])]
}

#[inline(always)]
fn splat<S: Simd>(simd: S, pair: [f32; 2]) -> Pair<S> {
    [Vector::splat(simd, pair[0]), Vector::splat(simd, pair[1])]
}

/// Frames that a steady filter takes in one stride.
const STRIDE: usize = 4;

/// All that does not depend on the input, for a shape that does not move.
#[derive(Clone, Copy, Debug, Default)]
pub struct SteadySvf {
    /// For each frame of a stride: the output that follows an input, then each state, of 1.
    responses: [[f32; 3]; STRIDE],
    /// The state on each frame after an input of 1.
    drives: [[f32; 2]; STRIDE],
    /// `D` for one stride, and for 1, 2, 4 and 8 lanes.
    spans: [[[f32; 2]; 2]; 5],
}

impl SteadySvf {
    /// Prepares a shape that is the same in every lane.
    #[inline(always)]
    pub fn new<S: Simd>(shape: &SvfShape<S>) -> Self {
        let simd = shape.damping.simd;
        let (tuning, mut span, mut steady) = (Tuning::new(shape), Span::empty(simd), Self::default());
        for frame in 0..STRIDE {
            let [impulse, first, second] = span.extend(&tuning, Vector::splat(simd, f32::from(frame == 0)));
            steady.responses[frame] = [impulse[0], first[0], second[0]];
            steady.drives[frame] = [span.drive[0][0], span.drive[1][0]];
        }
        let mut d = span.d;
        // Eight frames are passed on the way to a lane's sixteen, and written over.
        for index in [0, 1, 1, 2, 3, 4] {
            steady.spans[index] = [[d[0][0][0], d[0][1][0]], [d[1][0][0], d[1][1][0]]];
            d = join(&d, &d);
        }
        steady
    }

    /// `onto` plus what `s` becomes over one of the spans.
    #[inline(always)]
    fn add_mapped<S: Simd>(&self, span: usize, onto: Pair<S>, s: Pair<S>) -> Pair<S> {
        add_mapped(onto, &[splat(s[0].simd, self.spans[span][0]), splat(s[0].simd, self.spans[span][1])], s)
    }
}

/// The state of a filter. It stays bounded however its shape moves.
#[derive(Clone, Copy, Debug, Default)]
pub struct Svf([f32; 2]);

impl Svf {
    /// Filters a block through a shape that may differ on every frame; `shape_of` gives it for a column.
    #[inline(always)]
    pub fn moving<S: Simd>(
        &mut self,
        simd: S,
        signal: &mut Columns,
        mut shape_of: impl FnMut(usize) -> SvfShape<S>,
    ) {
        let zero = Vector::splat(simd, 0.0);
        // Short loops keep the division's latency out of the recurrence.
        let mut tunings = [Tuning { loss: zero, band: zero, low: zero, mix: [zero; 3] }; VECTORS];
        for (k, tuning) in tunings.iter_mut().enumerate() {
            *tuning = Tuning::new(&shape_of(k));
        }
        let (mut span, mut outputs) = (Span::empty(simd), [[zero; 3]; VECTORS]);
        for k in 0..VECTORS {
            outputs[k] = span.extend(&tunings[k], signal.0.vector(simd, k));
        }
        span.join_earlier::<1>();
        span.join_earlier::<2>();
        span.join_earlier::<4>();
        span.join_earlier::<8>();
        let s = self.starts(add_mapped(span.drive, &span.d, splat(simd, self.0)));
        for (k, [driven, first, second]) in outputs.iter().enumerate() {
            signal.0.set(k, first.mul_add(s[0], second.mul_add(s[1], *driven)));
        }
    }

    /// Filters a block through a steady shape.
    #[inline(always)]
    pub fn steady<S: Simd>(&mut self, simd: S, signal: &mut Columns, shape: &SteadySvf) {
        let zero = Vector::splat(simd, 0.0);
        let mut drives = [[zero; 2]; VECTORS / STRIDE];
        for (stride, drive) in drives.iter_mut().enumerate() {
            for (frame, gains) in shape.drives.iter().rev().enumerate() {
                let x = signal.0.vector(simd, stride * STRIDE + frame);
                *drive = [x.mul_add(gains[0], drive[0]), x.mul_add(gains[1], drive[1])];
            }
        }
        // Only the first lane knows its start yet.
        let state = splat(simd, self.0);
        let mut ends = [delayed(state[0], zero), delayed(state[1], zero)];
        for drive in drives {
            ends = shape.add_mapped(0, drive, ends);
        }
        ends = shape.add_mapped(1, ends, earlier::<S, 1>(ends));
        ends = shape.add_mapped(2, ends, earlier::<S, 2>(ends));
        ends = shape.add_mapped(3, ends, earlier::<S, 4>(ends));
        ends = shape.add_mapped(4, ends, earlier::<S, 8>(ends));

        let mut s = self.starts(ends);
        for (stride, drive) in drives.into_iter().enumerate() {
            for frame in (0..STRIDE).rev() {
                let mut y = zero;
                for lag in 0..frame + 1 {
                    y = signal
                        .0
                        .vector(simd, stride * STRIDE + frame - lag)
                        .mul_add(shape.responses[lag][0], y);
                }
                let [_, first, second] = shape.responses[frame];
                signal.0.set(stride * STRIDE + frame, s[0].mul_add(first, s[1].mul_add(second, y)));
            }
            s = shape.add_mapped(0, drive, s);
        }
    }

    /// The state at the start of each lane, from that at its end. Keeps the last for the next block.
    #[inline(always)]
    fn starts<S: Simd>(&mut self, ends: Pair<S>) -> Pair<S> {
        let before = splat(ends[0].simd, self.0);
        self.0 = [flush(ends[0][LANES - 1]), flush(ends[1][LANES - 1])];
        [delayed(before[0], ends[0]), delayed(before[1], ends[1])]
    }
}
