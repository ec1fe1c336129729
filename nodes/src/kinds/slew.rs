//! Inertia for a control.

use crate::prelude::*;

fields! {
    /// The value to follow. The output starts at it.
    INPUT = Field::audio("input");
    /// The time in which it covers 63% of the way up.
    RISE = Field::seconds("rise", 0.1);
    /// The time in which it covers 63% of the way down.
    FALL = Field::seconds("fall", 0.1);
}

/// The `Slew` kind.
pub static KIND: Kind = Kind::new::<Slew>("Slew", Category::Control, FIELDS)
    .unvarying()
    .doc("Follows a value with a lag: a glide between notes, or an engine that revs up faster than down.");

/// A large value has arrived once it is this near, for its size.
const NEAR: f32 = 1e-6;

struct Slew;

#[derive(Clone, Copy, Default)]
struct State {
    level: f64,
    lags: Cached<(f32, f32, f64), [Lag; 2]>,
}

/// A vector in which the input crosses the output, so that each frame has its own direction.
#[inline(never)]
fn turn([rise, fall]: &[Lag; 2], mut last: f32, targets: [f32; LANES]) -> [f32; LANES] {
    targets.map(|target| {
        last = if target > last { rise } else { fall }.step(last, target);
        last
    })
}

impl Kernel for Slew {
    type State = State;

    fn new(_: &Setup) -> Result<Self, Problem> {
        Ok(Self)
    }

    fn bounds(&self, setup: &Setup) -> Bounds {
        setup.bounds(INPUT)
    }

    #[inline(always)]
    fn render<S: Simd>(&self, simd: S, state: &mut State, io: &mut Io) -> Life {
        let input = io.input(INPUT);
        if io.is_first_block() {
            state.level = f64::from(input.frame(0));
        }
        let base = state.level as f32;
        if let Some(target) = input.steady()
            && (target - base).abs() <= (SILENCE / io.later_gain()).max(target.abs() * NEAR)
        {
            state.level = f64::from(target);
            if input.is_settled {
                io.set_settled(0, target);
            } else {
                io.set_steady(0, target);
            }
            return input.life;
        }
        let rise = io.input(RISE).frame(0);
        let fall = io.input(FALL).frame(0);
        let dt = io.dt();
        let lags = state.lags.get((rise, fall, dt), || [Lag::new(rise, dt), Lag::new(fall, dt)]);
        let out = io.output(0);
        let mut moved = 0.0;
        for i in 0..VECTORS {
            let targets = input.vector(simd, i) - base;
            let (lag, sign) = if targets[0] > moved { (&lags[0], 1.0) } else { (&lags[1], -1.0) };
            let mut levels = lag.follow(moved, targets);
            let before = delayed(Vector::splat(simd, moved), levels);
            if rise != fall && ((targets - before) * sign).simd_lt(0.0).any_true() {
                levels = Vector::load_array(simd, turn(lags, moved, *targets));
            }
            moved = levels[LANES - 1];
            out.set(i, levels + base);
        }
        state.level += f64::from(moved);
        if flush(state.level as f32) == 0.0 {
            state.level = 0.0;
        }
        Tail::life(input.life)
    }
}
