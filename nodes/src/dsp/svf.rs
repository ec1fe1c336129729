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
    /// How much of the input and of each state make the output.
    heard: [Vector<S>; 3],
}

impl<S: Simd> Tuning<S> {
    #[inline(always)]
    fn new(shape: &SvfShape<S>) -> Self {
        let ((above, below), [dry, band_mix, low_mix]) = (shape.tangent, shape.mix);
        let damped = shape.damping.mul_add(below, above);
        let scale = (above + above) / above.mul_add(damped, below * below);
        let (loss, band, low) = (scale * damped, scale * below, scale * above);
        // A tap is the mean of its integrator's state before and after the frame.
        let (half_band, half_low) = (band_mix * 0.5, low_mix * 0.5);
        let driven = half_band.mul_add(band, half_low * low);
        let first = half_low.mul_add(band, (-half_band).mul_add(loss, band_mix));
        Self { loss, band, low, heard: [dry + driven, first, low_mix - driven] }
    }

    /// Each coefficient combined with that of `other`.
    #[inline(always)]
    fn with(&self, other: &Self, combine: impl Fn(Vector<S>, Vector<S>) -> Vector<S>) -> Self {
        let ([a, b, c], [x, y, z]) = (self.heard, other.heard);
        Self {
            loss: combine(self.loss, other.loss),
            band: combine(self.band, other.band),
            low: combine(self.low, other.low),
            heard: [combine(a, x), combine(b, y), combine(c, z)],
        }
    }

    /// `onto` plus what a frame adds to the state `s`, and the output less the input's own share.
    /// `drive` is the input less the second state.
    #[inline(always)]
    fn step(&self, onto: Pair<S>, s: Pair<S>, drive: Vector<S>) -> (Pair<S>, Vector<S>) {
        let first = self.band.mul_add(drive, (-self.loss).mul_add(s[0], onto[0]));
        let second = self.low.mul_add(drive, self.band.mul_add(s[0], onto[1]));
        ([first, second], self.heard[1].mul_add(s[0], self.heard[2] * s[1]))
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
        let ([first, second], lower) = (self.d, self.d[1][1] + 1.0);
        let (drive, from_input) = tuning.step(self.drive, self.drive, x - self.drive[1]);
        let (first, from_first) = tuning.step(first, [first[0] + 1.0, first[1]], -first[1]);
        let (second, from_second) = tuning.step(second, [second[0], lower], -lower);
        *self = Self { d: [first, second], drive };
        [tuning.heard[0].mul_add(x, from_input), from_first, from_second]
    }

    /// Puts each lane's span after that of the lane `BY` earlier.
    #[inline(always)]
    fn join_earlier<const BY: usize>(&mut self) {
        self.drive = add_mapped(self.drive, &self.d, earlier::<S, BY>(self.drive));
        self.d = join(&self.d, &[earlier::<S, BY>(self.d[0]), earlier::<S, BY>(self.d[1])]);
    }
}

/// `onto + (1 + d) s`, in two halves that do not wait for each other.
#[inline(always)]
fn add_mapped<S: Simd>(onto: Pair<S>, d: &Matrix<S>, s: Pair<S>) -> Pair<S> {
    [
        d[0][0].mul_add(s[0], onto[0]) + d[1][0].mul_add(s[1], s[0]),
        d[0][1].mul_add(s[0], onto[1]) + d[1][1].mul_add(s[1], s[1]),
    ]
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
    /// `D` for 1 and 2 strides, and for 1, 2, 4 and 8 lanes.
    spans: [[[f32; 2]; 2]; 6],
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
        for span in &mut steady.spans {
            *span = [[d[0][0][0], d[0][1][0]], [d[1][0][0], d[1][1][0]]];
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
        self.retuned(
            simd,
            signal,
            #[inline(always)]
            |k| Tuning::new(&shape_of(k)),
        );
    }

    /// As [`moving`](Self::moving), for a tuning that runs straight from the first column to the last.
    #[inline(always)]
    pub fn gliding<S: Simd>(&mut self, simd: S, signal: &mut Columns, [first, last]: [SvfShape<S>; 2]) {
        let mut now = Tuning::new(&first);
        let slope = Tuning::new(&last).with(
            &now,
            #[inline(always)]
            |last, first| (last - first) * (1.0 / (VECTORS - 1) as f32),
        );
        self.retuned(
            simd,
            signal,
            #[inline(always)]
            |_| {
                let next = now.with(
                    &slope,
                    #[inline(always)]
                    |now, slope| now + slope,
                );
                std::mem::replace(&mut now, next)
            },
        );
    }

    #[inline(always)]
    fn retuned<S: Simd>(
        &mut self,
        simd: S,
        signal: &mut Columns,
        mut tuning_of: impl FnMut(usize) -> Tuning<S>,
    ) {
        let (mut span, mut from_state) = (Span::empty(simd), [[Vector::splat(simd, 0.0); 2]; VECTORS]);
        for (k, from_state) in from_state.iter_mut().enumerate() {
            let [driven, first, second] = span.extend(&tuning_of(k), signal.0.vector(simd, k));
            signal.0.set(k, driven);
            *from_state = [first, second];
        }
        span.join_earlier::<1>();
        span.join_earlier::<2>();
        span.join_earlier::<4>();
        span.join_earlier::<8>();
        let s = self.starts(add_mapped(span.drive, &span.d, splat(simd, self.0)));
        for (k, [first, second]) in from_state.iter().enumerate() {
            signal.0.set(k, first.mul_add(s[0], second.mul_add(s[1], signal.0.vector(simd, k))));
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
        // Only the first lane knows its start yet. Strides are joined in pairs, which halves the wait.
        let state = splat(simd, self.0);
        let start = shape.add_mapped(0, drives[0], [delayed(state[0], zero), delayed(state[1], zero)]);
        let half = shape.add_mapped(0, drives[1], drives[0]);
        let mut ends = shape.add_mapped(1, shape.add_mapped(0, drives[3], drives[2]), shape.add_mapped(0, drives[1], start));
        ends = shape.add_mapped(2, ends, earlier::<S, 1>(ends));
        ends = shape.add_mapped(3, ends, earlier::<S, 2>(ends));
        ends = shape.add_mapped(4, ends, earlier::<S, 4>(ends));
        ends = shape.add_mapped(5, ends, earlier::<S, 8>(ends));

        let first = self.starts(ends);
        let third = shape.add_mapped(1, half, first);
        let states = [first, shape.add_mapped(0, drives[0], first), third, shape.add_mapped(0, drives[2], third)];
        for (stride, s) in states.into_iter().enumerate() {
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
