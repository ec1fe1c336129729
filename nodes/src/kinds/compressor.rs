//! A feed-forward peak compressor.

use std::f32::consts::LOG2_10;

use crate::prelude::*;

fields! {
    /// The signal to compress. Both channels get the same gain, so the image stays put.
    INPUT = Field::audio("input").stereo();
    /// If wired, the level of this turns the input down, in place of the input's own.
    SIDECHAIN = Field::signal("sidechain", 0.0).stereo().peaks();
    /// The peak level where compression sets in, over a knee 6 dB wide.
    THRESHOLD = Field::decibels("threshold", -18.0).range(-80.0, 48.0).slider(-48.0, 0.0);
    /// How many decibels over the threshold go in for each that comes out.
    RATIO = Field::signal("ratio", 4.0).range(1.0, 1000.0).log_slider(1.0, 20.0);
    /// The time constant of turning down. A longer one lets more of a hit through.
    ATTACK = Field::seconds("attack", 0.005).range(0.0, 1.0).log_slider(0.0001, 0.2);
    /// The time constant of recovering.
    RELEASE = Field::seconds("release", 0.1).range(0.0, 10.0).log_slider(0.01, 2.0);
    /// A gain after the compression.
    MAKEUP = Field::decibels("makeup", 0.0).slider(0.0, 24.0);
}

/// The `Compressor` kind.
pub static KIND: Kind = Kind::new::<Compressor>("Compressor", Category::Effect, FIELDS)
    .unvarying()
    .doc("Turns loud passages down, to fatten a sound or to duck it under another.");

/// Levels are worked out in doublings of amplitude.
const PER_DECIBEL: f32 = LOG2_10 / 20.0;
const KNEE: f32 = 6.0 * PER_DECIBEL;

struct Compressor {
    inputs: [Port; 2],
    keys: [Port; 2],
}

/// The reduction in gain.
#[derive(Clone, Copy, Default)]
struct State {
    /// It rises at once and falls by the release.
    held: f32,
    /// That, slowed by the attack.
    smoothed: f32,
    key: Key,
    release: Cached<(f32, f64), Lag>,
}

impl Kernel for Compressor {
    type State = State;

    fn new(setup: &Setup) -> Result<Self, Problem> {
        let is_keyed = setup.sides(SIDECHAIN).iter().any(|&side| setup.bounds(side) != Bounds::ZERO);
        Ok(Self { inputs: setup.sides(INPUT), keys: setup.sides(if is_keyed { SIDECHAIN } else { INPUT }) })
    }

    fn is_stereo(&self) -> bool {
        self.inputs[0] != self.inputs[1]
    }

    fn gain(&self, setup: &Setup, field: Field) -> f32 {
        if field == INPUT { setup.most_gain(MAKEUP) } else { 0.0 }
    }

    fn recall(&self, _: &Setup) -> Recall {
        Recall::Long
    }

    fn calm_seconds(&self, state: &State) -> f32 {
        state.key.calm_seconds()
    }

    #[inline(always)]
    fn render<S: Simd>(&self, simd: S, state: &mut State, io: &mut Io) -> Life {
        let inputs = [io.input(self.inputs[0]), io.input(self.inputs[1])];
        let keys = [io.input(self.keys[0]), io.input(self.keys[1])];
        let keys = state.key.read(simd, io, keys, io.input(RELEASE).frame(0));
        let is_zero = inputs[0].is_zero() && inputs[1].is_zero();
        let life = inputs[0].life.or(inputs[1].life);
        if is_zero && keys[0].is_zero() && keys[1].is_zero() && state.held.max(state.smoothed) < SILENCE {
            io.silence();
            return life;
        }
        let threshold = io.input(THRESHOLD);
        let ratio = io.input(RATIO);
        let makeup = io.input(MAKEUP);
        let times = [io.input(ATTACK).frame(0), io.input(RELEASE).frame(0)];
        let dt = io.dt();
        let release = state.release.get((times[1], dt), || Lag::new(times[1], dt));
        let mut attack = PoleRun::new(simd, dt as f32 / times[0].max(1e-7), state.smoothed);

        let mut gains = Block::SILENT;
        let mut slope = Vector::splat(simd, 0.0);
        for i in 0..VECTORS {
            if i == 0 || ratio.steady().is_none() {
                slope = -ratio.vector(simd, i).recip() + 1.0;
            }
            let level = keys[0].vector(simd, i).abs().max(keys[1].vector(simd, i).abs());
            let over = log2(level) - threshold.vector(simd, i) * PER_DECIBEL;
            let into_knee = (over + KNEE / 2.0).max(0.0).min(KNEE);
            let held = release.peaks(state.held, (into_knee * into_knee * (0.5 / KNEE)).max(over) * slope);
            state.held = held[LANES - 1];
            let reduction = attack.next(held * (1.0 - attack.pole()));
            gains.set(i, exp2(makeup.vector(simd, i) * PER_DECIBEL - reduction));
        }
        state.held = flush(state.held);
        state.smoothed = flush(attack.last());

        for (side, input) in inputs.iter().enumerate().take(1 + usize::from(self.is_stereo())) {
            let out = io.output(side);
            for i in 0..VECTORS {
                out.set(i, input.vector(simd, i) * gains.vector(simd, i));
            }
        }
        if is_zero {
            io.silence();
        }
        life
    }
}
