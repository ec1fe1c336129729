//! A value that moves from one random point to the next.

use fearless_simd::i32x16;

use crate::prelude::*;

fields! {
    /// New values a second.
    RATE = Field::signal("rate", 2.0).range(0.0, 96_000.0).log_slider(0.05, 200.0).unit(Unit::PerSecond);
    /// One end of the range.
    MIN = Field::signal("min", -1.0);
    /// The other end.
    MAX = Field::signal("max", 1.0);
    /// The part of each interval spent gliding to the next value. At 0 it jumps.
    SMOOTH = Field::fraction("smooth", 1.0);
}

/// The `Wander` kind.
pub static KIND: Kind = Kind::new::<Wander>("Wander", Category::Control, FIELDS).doc(
    "Moves at random, smoothly or in steps: gusts, flutter and drift. At thousands of steps a second it is \
     the pitched noise of old consoles.",
);

/// With more intervals than this in a frame, hardly a vector is straight.
const FASTEST_STRAIGHT: f32 = 0.0006;

struct Wander;

#[derive(Clone, Copy, Default)]
struct State {
    /// The index of the value that it is leaving.
    point: u32,
    /// How far it is through the interval.
    part: f64,
    /// The random values of the play, and the three points from the one that it is leaving.
    near: Cached<u32, (Random, [f32; 3])>,
}

/// The intervals that each frame of a block lies past the point which the block began by leaving.
enum Places<'a> {
    Even { first: f32, step: f32 },
    Uneven(&'a Block),
}

impl Places<'_> {
    #[inline(always)]
    fn vector<S: Simd>(&self, simd: S, index: usize) -> Vector<S> {
        match *self {
            Self::Even { first, step } => (lane_numbers(simd) + (index * LANES) as f32) * step + first,
            Self::Uneven(block) => block.vector(simd, index),
        }
    }

    /// Frame `lane` of each vector.
    #[inline(always)]
    fn column<S: Simd>(&self, simd: S, lane: usize) -> Vector<S> {
        match *self {
            Self::Even { first, step } => (lane_numbers(simd) * LANES as f32 + lane as f32) * step + first,
            Self::Uneven(block) => block.column(simd, lane),
        }
    }
}

impl State {
    /// Moves on by a block. Returns its places, and that of the next block's first frame.
    #[inline(always)]
    fn travel<'a, S: Simd>(
        &mut self,
        simd: S,
        rate: Signal,
        dt: f32,
        spare: &'a mut Block,
    ) -> (Places<'a>, f64) {
        let mut travelled = self.part;
        let places = if let Some(rate) = rate.steady() {
            travelled += f64::from(rate * dt) * BLOCK as f64;
            Places::Even { first: self.part as f32, step: rate * dt }
        } else {
            for i in 0..VECTORS {
                let sums = running_sum(rate.vector(simd, i) * dt);
                spare.set(i, shifted::<S, _, 1>(sums) + travelled as f32);
                travelled += f64::from(sums[LANES - 1]);
            }
            Places::Uneven(spare)
        };
        let whole = travelled as u32;
        self.point = self.point.wrapping_add(whole);
        self.part = travelled - f64::from(whole);
        (places, travelled)
    }
}

/// The glide through the random points from `first_point` on.
struct Path {
    random: Random,
    first_point: u32,
    /// The first three points, if the block goes no further.
    near: Option<[f32; 3]>,
}

/// The points of these indices, from 0 to 1.
#[cfg_attr(not(target_family = "wasm"), inline(always))]
#[cfg_attr(target_family = "wasm", inline(never))]
fn points<S: Simd>(random: Random, indices: Bits<S>) -> Vector<S> {
    random.noise(indices) * 0.5 + 0.5
}

impl Path {
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn at<S: Simd>(&self, places: Vector<S>, sharpness: Vector<S>, [min, max]: [Vector<S>; 2]) -> Vector<S> {
        let simd = places.simd;
        let [from, to, arrival] = match self.near {
            Some([first, second, third]) => {
                let is_first = places.simd_lt(1.0);
                let second = Vector::splat(simd, second);
                [
                    is_first.select(Vector::splat(simd, first), second),
                    is_first.select(second, Vector::splat(simd, third)),
                    is_first.select(Vector::splat(simd, 1.0), Vector::splat(simd, 2.0)),
                ]
            }
            None => {
                let intervals: i32x16<S> = places.to_int();
                let indices = intervals.bitcast::<Bits<S>>() + self.first_point;
                let arrival = intervals.to_float::<Vector<S>>() + 1.0;
                [points(self.random, indices), points(self.random, indices + 1), arrival]
            }
        };
        let to_go = arrival - places;
        let left = lesser(to_go * sharpness, 1.0);
        min + (max - min) * (to + (from - to) * (left * left * (left * -2.0 + 3.0)))
    }
}

/// How many times faster than the interval a glide is.
#[inline(always)]
fn sharpness<S: Simd>(smooth: Vector<S>) -> Vector<S> {
    Vector::splat(smooth.simd, 1.0) / greater(smooth, 1e-9)
}

impl Kernel for Wander {
    type State = State;
    const SPARE_BLOCKS: usize = 1;

    fn new(_: &Setup) -> Result<Self, Problem> {
        Ok(Self)
    }

    fn bounds(&self, setup: &Setup) -> Bounds {
        setup.bounds(MIN).union(setup.bounds(MAX))
    }

    #[inline(always)]
    fn render<S: Simd>(&self, simd: S, state: &mut State, io: &mut Io) -> Life {
        let rate = io.input(RATE);
        let min = io.input(MIN);
        let max = io.input(MAX);
        let smooth = io.input(SMOOTH);
        let dt = io.dt() as f32;
        let first_point = state.point;
        let [spare] = io.spares();
        let (places, travelled) = state.travel(simd, rate, dt, spare);
        let &(random, near) = state.near.get(
            first_point,
            #[inline(always)]
            || {
                let random = io.random();
                let near = points(random, Bits::from_fn(simd, |lane| lane as u32) + first_point);
                (random, [near[0], near[1], near[2]])
            },
        );
        // Short of 2, for the rounding of a place.
        let path = Path { random, first_point, near: (travelled < 1.99).then_some(near) };
        let out = io.output(0);

        let mut curves =
            [rate, min, max, smooth].iter().fold(VectorSet::NONE, |all, input| all.union(input.curves));
        if rate.frame(0) * dt > FASTEST_STRAIGHT {
            curves = VectorSet::ALL;
        }
        if curves != VectorSet::ALL {
            let mut ends = [Vector::splat(simd, 0.0); 2];
            for (end, lane) in ends.iter_mut().zip([0, LANES - 1]) {
                let range = [min.column(simd, lane), max.column(simd, lane)];
                *end = path.at(places.column(simd, lane), sharpness(smooth.column(simd, lane)), range);
            }
            let lines = Lines { first: ends[0], last: ends[1] };
            curves = curves.union(lines.curves());
            if curves != VectorSet::ALL {
                lines.write(out);
            }
        }
        if let (Some(smooth), Some(min), Some(max)) = (smooth.steady(), min.steady(), max.steady()) {
            let sharpness = sharpness(Vector::splat(simd, smooth));
            let range = [Vector::splat(simd, min), Vector::splat(simd, max)];
            for i in curves {
                out.set(i, path.at(places.vector(simd, i), sharpness, range));
            }
        } else {
            for i in curves {
                let range = [min.vector(simd, i), max.vector(simd, i)];
                out.set(i, path.at(places.vector(simd, i), sharpness(smooth.vector(simd, i)), range));
            }
        }
        let first = out.frames()[0];
        io.set_curves(0, curves);

        let is_holding =
            smooth.steady().is_some_and(|smooth| rate.is_zero() || travelled < f64::from(0.999 - smooth));
        if is_holding && min.steady().is_some() && max.steady().is_some() {
            io.set_steady(0, first);
        }
        min.life.or(max.life)
    }
}
