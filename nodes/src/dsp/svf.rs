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

/// The coefficients by which one frame moves the state.
#[derive(Clone, Copy)]
struct Tuning<V> {
    loss: V,
    band: V,
    low: V,
}

impl<V: Copy> Tuning<V> {
    #[inline(always)]
    fn with<W>(&self, other: &Self, combine: impl Fn(V, V) -> W) -> Tuning<W> {
        Tuning {
            loss: combine(self.loss, other.loss),
            band: combine(self.band, other.band),
            low: combine(self.low, other.low),
        }
    }

    /// Each coefficient plus so many of that in `other`.
    #[inline(always)]
    fn plus<S: Simd>(&self, times: f32, other: &Self) -> Self
    where
        V: SimdFloat<S, Element = f32>,
    {
        self.with(
            other,
            #[inline(always)]
            |own, other| own + other * times,
        )
    }

    /// `onto` plus what a frame adds to a state. `drive` is the input less the second state.
    #[inline(always)]
    fn step<S: Simd>(&self, onto: [V; 2], first_state: V, drive: V) -> [V; 2]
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
    fn new(shape: &SvfShape<S>) -> Self {
        let (above, below) = shape.tangent;
        let damped = shape.damping.mul_add(below, above);
        let scale = (above + above) / above.mul_add(damped, below * below);
        Self { loss: scale * damped, band: scale * below, low: scale * above }
    }

    #[inline(always)]
    fn part(&self, left: usize) -> Tuning<S::f32s> {
        Tuning { loss: part(&self.loss, left), band: part(&self.band, left), low: part(&self.low, left) }
    }

    #[inline(always)]
    fn d(&self) -> Matrix<S> {
        [[-self.loss, self.band], [-self.band, -self.low]]
    }

    /// How much of the input and of each state make the output. A tap is the mean of its
    /// integrator's state before and after the frame.
    #[inline(always)]
    fn heard(&self, [dry, band_mix, low_mix]: [Vector<S>; 3]) -> [Vector<S>; 3] {
        let (half_band, half_low) = (band_mix * 0.5, low_mix * 0.5);
        let driven = half_band.mul_add(self.band, half_low * self.low);
        let first = half_low.mul_add(self.band, (-half_band).mul_add(self.loss, band_mix));
        [dry + driven, first, low_mix - driven]
    }
}

/// Some frames as one map, `s' = s + d s + drive`.
#[derive(Clone, Copy)]
struct Span<S: Simd> {
    d: Matrix<S>,
    drive: Pair<S>,
    /// If all its frames have this damping, the second column of `d` gives the first.
    damping: Option<Vector<S>>,
}

impl<S: Simd> Span<S> {
    #[inline(always)]
    fn empty(simd: S) -> Self {
        let zero = [Vector::splat(simd, 0.0); 2];
        Self { d: [zero; 2], drive: zero, damping: None }
    }

    /// Adds a frame. Its output is the first value, plus the others times the span's first state.
    #[inline(always)]
    fn extend(&mut self, shape: &SvfShape<S>, x: Vector<S>) -> [Vector<S>; 3] {
        let tuning = Tuning::new(shape);
        let (heard, Self { d: [first, second], drive, .. }) = (tuning.heard(shape.mix), *self);
        let (upper, lower) = (first[0] + 1.0, second[1] + 1.0);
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
    fn after(&self, earlier: &Self) -> Self {
        let second = add_mapped(self.d[1], &self.d, earlier.d[1]);
        let first = match self.damping {
            Some(damping) => [damping.mul_add(second[0], second[1]), -second[0]],
            None => add_mapped(self.d[0], &self.d, earlier.d[0]),
        };
        Self { d: [first, second], drive: self.carry(earlier.drive), ..*self }
    }

    /// What the state `s` becomes.
    #[inline(always)]
    fn carry(&self, s: Pair<S>) -> Pair<S> {
        add_mapped(self.drive, &self.d, s)
    }

    /// Puts each lane's span after that of the lane `BY` earlier.
    #[inline(always)]
    fn after_lane<const BY: usize>(&self) -> Self {
        self.after(&Self {
            d: [earlier::<S, BY>(self.d[0]), earlier::<S, BY>(self.d[1])],
            drive: earlier::<S, BY>(self.drive),
            ..*self
        })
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

#[inline(always)]
fn earlier<S: Simd, const BY: usize>(pair: Pair<S>) -> Pair<S> {
    [shifted::<S, _, BY>(pair[0]), shifted::<S, _, BY>(pair[1])]
}

/// The lanes from `left` on that fill one of the processor's own vectors.
#[inline(always)]
fn part<S: Simd>(vector: &Vector<S>, left: usize) -> S::f32s {
    S::f32s::from_slice(vector.simd, &vector.as_slice()[left..][..S::f32s::LEN])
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
        let (mut span, mut steady) = (Span::empty(simd), Self::default());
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
            let ([direct, first, second], at) = (self.responses[frame], stride * STRIDE + frame);
            let mut y = signal.0.vector(s[0].simd, at - frame) * direct;
            for lag in 0..frame {
                y = signal.0.vector(y.simd, at - lag).mul_add(self.responses[lag][0], y);
            }
            signal.0.set(at, s[0].mul_add(first, s[1].mul_add(second, y)));
        }
    }

    /// `onto` plus what `s` becomes over one of the spans.
    #[inline(always)]
    fn add_mapped<S: Simd>(&self, span: usize, onto: Pair<S>, s: Pair<S>) -> Pair<S> {
        add_mapped(onto, &[splat(s[0].simd, self.spans[span][0]), splat(s[0].simd, self.spans[span][1])], s)
    }
}

/// Frames in half of a lane.
const HALF: usize = VECTORS / 2;

/// A tuning that runs straight through each lane.
struct Glide<S: Simd> {
    /// At the start of each half.
    starts: [Tuning<Vector<S>>; 2],
    slope: Tuning<Vector<S>>,
}

impl<S: Simd> Glide<S> {
    /// Takes the state of each half from its start to its end. With a mix, it also writes the output.
    /// It takes as many lanes at once as the processor does, so that all stays in registers.
    #[inline(always)]
    fn run(
        &self,
        mut states: [Pair<S>; 2],
        signal: &mut Columns<&mut Block>,
        mix: Option<[f32; 3]>,
    ) -> [Pair<S>; 2] {
        let (simd, width) = (self.slope.loss.simd, S::f32s::LEN);
        for left in (0..LANES).step_by(width) {
            let (slope, [first, second]) = (self.slope.part(left), &states);
            let mut halves = [
                (self.starts[0].part(left), [part(&first[0], left), part(&first[1], left)]),
                (self.starts[1].part(left), [part(&second[0], left), part(&second[1], left)]),
            ];
            for k in 0..HALF {
                for (half, (tuning, s)) in halves.iter_mut().enumerate() {
                    let frames = &mut signal.0.frames_mut()[(half * HALF + k) * LANES + left..][..width];
                    let x = S::f32s::from_slice(simd, frames);
                    let next = tuning.step(*s, s[0], x - s[1]);
                    if let Some([dry, band, low]) = mix {
                        (s[0] + next[0])
                            .mul_add(band * 0.5, (s[1] + next[1]).mul_add(low * 0.5, x * dry))
                            .store_slice(frames);
                    }
                    (*s, *tuning) = (next, tuning.plus(1.0, &slope));
                }
            }
            for (state, (_, end)) in states.iter_mut().zip(&halves) {
                end[0].store_slice(&mut state[0].as_mut_slice()[left..][..width]);
                end[1].store_slice(&mut state[1].as_mut_slice()[left..][..width]);
            }
        }
        states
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
        signal: &mut Columns<&mut Block>,
        mut shape_of: impl FnMut(usize) -> SvfShape<S>,
    ) {
        let (mut span, mut from_state) = (Span::empty(simd), [[Vector::splat(simd, 0.0); 2]; VECTORS]);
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

    /// As [`moving`](Self::moving), for a cutoff whose tuning runs straight from the first column to the last.
    ///
    /// Frames that differ only in cutoff commute, so the `D` of a few is that of the middle one, over
    /// and over. A lane goes as two halves, which do not wait for each other.
    #[inline(always)]
    pub fn gliding<S: Simd>(
        &mut self,
        simd: S,
        signal: &mut Columns<&mut Block>,
        [first, last]: [SvfShape<S>; 2],
    ) {
        let start = Tuning::new(&first);
        let slope = Tuning::new(&last).with(
            &start,
            #[inline(always)]
            |last, first| (last - first) * (1.0 / (VECTORS - 1) as f32),
        );
        let glide = Glide { starts: [start, start.plus(HALF as f32, &slope)], slope };
        let mut halves = [Span { damping: Some(first.damping), ..Span::empty(simd) }; 2];
        for (half, start) in halves.iter_mut().zip(&glide.starts) {
            half.d = start.plus((HALF - 1) as f32 / 2.0, &slope).d();
            for _ in 0..HALF.ilog2() {
                half.d = half.after(half).d;
            }
        }
        [halves[0].drive, halves[1].drive] = glide.run([halves[0].drive; 2], signal, None);
        let s = self.pass(halves[1].after(&halves[0]));
        glide.run([s, halves[0].carry(s)], signal, Some([first.mix[0][0], first.mix[1][0], first.mix[2][0]]));
    }

    /// Moves on by a block, given the span of each lane. Returns the state at the start of each.
    #[inline(always)]
    fn pass<S: Simd>(&mut self, lanes: Span<S>) -> Pair<S> {
        let lanes = Span { drive: lanes.carry(self.in_first_lane(lanes.drive[0].simd)), ..lanes };
        self.starts(lanes.after_lane::<1>().after_lane::<2>().after_lane::<4>().after_lane::<8>().drive)
    }

    /// Filters a block through a steady shape.
    #[inline(always)]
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

    /// Only the first lane knows its start before the scan.
    #[inline(always)]
    fn in_first_lane<S: Simd>(&self, simd: S) -> Pair<S> {
        let (state, zero) = (splat(simd, self.0), Vector::splat(simd, 0.0));
        [delayed(state[0], zero), delayed(state[1], zero)]
    }

    /// The state at the start of each lane, from that at its end. Keeps the last for the next block.
    #[inline(always)]
    fn starts<S: Simd>(&mut self, ends: Pair<S>) -> Pair<S> {
        let before = splat(ends[0].simd, self.0);
        self.0 = [flush(ends[0][LANES - 1]), flush(ends[1][LANES - 1])];
        [delayed(before[0], ends[0]), delayed(before[1], ends[1])]
    }
}
