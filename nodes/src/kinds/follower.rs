//! The level of a sound, as a control.

use crate::prelude::*;

fields! {
    /// The sound to measure. Of two channels the louder counts.
    INPUT = Field::audio("input").stereo().peaks();
    /// The time in which it covers 63% of a rise.
    ATTACK = Field::seconds("attack", 0.005).range(0.0, 10.0).log_slider(0.0005, 0.5);
    /// The time in which it covers 63% of a fall.
    RELEASE = Field::seconds("release", 0.1).range(0.0, 10.0).log_slider(0.005, 3.0);
}

/// The `Follower` kind.
pub static KIND: Kind = Kind::new::<Follower>("Follower", Category::Control, FIELDS)
    .doc("Follows the peak level of a sound, so that it can open a filter or duck another layer.");

struct Follower {
    right: Port,
}

#[derive(Clone, Copy, Default)]
struct State {
    peak: f32,
    level: f64,
    key: Key,
    lags: Cached<(f32, f32, f64), [Lag; 2]>,
}

impl Kernel for Follower {
    type State = State;

    fn new(setup: &Setup) -> Result<Self, Problem> {
        Ok(Self { right: setup.right(INPUT).unwrap_or(INPUT.into()) })
    }

    fn bounds(&self, setup: &Setup) -> Bounds {
        let input = setup.bounds(INPUT).union(setup.bounds(self.right));
        Bounds::new(0.0, input.peak()).usually(input.usual_peak())
    }

    fn recall(&self, _: &Setup) -> Recall {
        Recall::Level
    }

    fn calm_seconds(&self, state: &State) -> f32 {
        state.key.calm_seconds()
    }

    #[inline(always)]
    fn render<S: Simd>(&self, simd: S, state: &mut State, io: &mut Io) -> Life {
        let [left, right] =
            state.key.read(simd, io, [io.input(INPUT), io.input(self.right)], io.input(RELEASE).frame(0));
        let base = flush(state.level as f32);
        let life = left.life.or(right.life);
        if left.is_zero() && right.is_zero() && base.max(state.peak) * io.later_gain() <= SILENCE {
            state.peak = 0.0;
            state.level = 0.0;
            io.silence();
            return life;
        }
        let key @ (attack, release, dt) = (io.input(ATTACK).frame(0), io.input(RELEASE).frame(0), io.dt());
        let [attack, release] = state.lags.get(key, || [Lag::new(attack, dt), Lag::new(release, dt)]);
        let out = io.output(0);
        let mut peak = state.peak;
        let mut moved = 0.0;
        // Holding peaks first and smoothing after makes a steady tone read as its amplitude.
        for i in 0..VECTORS {
            let peaks = release.peaks(peak, left.vector(simd, i).abs().max(right.vector(simd, i).abs()));
            let levels = attack.follow(moved, peaks - base);
            peak = peaks[LANES - 1];
            moved = levels[LANES - 1];
            out.set(i, (levels + base).max(0.0));
        }
        (state.peak, state.level) = (flush(peak), state.level + f64::from(moved));
        Tail::life(life)
    }
}
