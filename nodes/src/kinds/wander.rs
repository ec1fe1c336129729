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

struct Wander;

#[derive(Clone, Copy, Default)]
struct State {
    /// The index of the value that it is leaving.
    point: u32,
    /// How far it is through the interval.
    part: f64,
}

impl Kernel for Wander {
    type State = State;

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
        let random = io.random();
        let dt = io.dt() as f32;
        let out = io.output(0);
        let mut ends = [Vector::splat(simd, 0.0); 2];
        let mut travelled = state.part;
        // The interval that `ends` holds in every lane, or -1.
        let mut known = -1;
        let mut offsets = ends[0];
        let mut stride = 0.0;
        let mut sharpness = ends[0];
        let is_regular = rate.steady().is_some() && smooth.steady().is_some();
        for i in 0..VECTORS {
            if i == 0 || !is_regular {
                let sums = running_sum(rate.vector(simd, i) * dt);
                (offsets, stride) = (shifted::<S, _, 1>(sums), f64::from(sums[LANES - 1]));
                sharpness = Vector::splat(simd, 1.0) / smooth.vector(simd, i).max(1e-9);
            }
            let places = offsets + travelled as f32;
            travelled += stride;
            let intervals: i32x16<S> = places.to_int();
            if !intervals.simd_eq(known).all_true() {
                let points = intervals.bitcast::<Bits<S>>() + state.point;
                for (next, end) in (0..).zip(&mut ends) {
                    *end = random.noise(points + next) * 0.5 + 0.5;
                }
                known = if intervals[0] == intervals[LANES - 1] { intervals[0] } else { -1 };
            }
            let to_go = intervals.to_float::<Vector<S>>() + 1.0 - places;
            let left = (to_go * sharpness).min(1.0);
            let unit = ends[1] + (ends[0] - ends[1]) * (left * left * (left * -2.0 + 3.0));
            out.set(i, min.vector(simd, i) + (max.vector(simd, i) - min.vector(simd, i)) * unit);
        }
        let first = out.frames()[0];
        let whole = travelled as u32;
        *state = State { point: state.point.wrapping_add(whole), part: travelled - f64::from(whole) };

        let is_holding =
            smooth.steady().is_some_and(|smooth| rate.is_zero() || travelled < f64::from(0.999 - smooth));
        if is_holding && min.steady().is_some() && max.steady().is_some() {
            io.set_steady(0, first);
        }
        min.life.or(max.life)
    }
}
