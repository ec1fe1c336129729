//! Single-sideband modulation.

use crate::prelude::*;

fields! {
    /// The signal to shift.
    INPUT = Field::audio("input");
    /// What is added to every frequency. What it takes below 0, or past half the sample rate, folds back.
    SHIFT = Field::hertz("shift", 100.0).range(-24_000.0, 24_000.0).slider(-1000.0, 1000.0);
    /// From 0 for the input alone to 1 for the shifted sound alone. At 0.5, a shift of a hertz or so
    /// is a phaser that rises or falls for ever.
    MIX = Field::fraction("mix", 1.0);
}

/// The `FrequencyShifter` kind.
pub static KIND: Kind = Kind::new::<FrequencyShifter>("FrequencyShifter", Category::Effect, FIELDS).doc(
    "Moves every frequency by the same number of hertz. Harmonics no longer line up, so the sound turns \
     metallic or alien.",
);

struct FrequencyShifter {
    hilbert: Hilbert,
}

#[derive(Clone, Copy, Default)]
struct State {
    allpasses: HilbertState,
    carrier: Lfo,
    tail: Tail,
}

impl Kernel for FrequencyShifter {
    type State = State;

    fn new(setup: &Setup) -> Result<Self, Problem> {
        Ok(Self { hilbert: Hilbert::new(setup.rate) })
    }

    fn recall(&self, _: &Setup) -> Recall {
        Recall::Brief
    }

    #[inline(always)]
    fn render<S: Simd>(&self, simd: S, state: &mut State, io: &mut Io) -> Life {
        let input = io.input(INPUT);
        let shift = io.input(SHIFT);
        if state.tail.is_asleep(input.is_zero()) {
            state.carrier.skip(shift.sum(BLOCK) * io.dt());
            io.silence();
            return input.life;
        }
        let later_gain = io.later_gain();
        let mix = io.input(MIX);
        let dt = io.dt() as f32;
        let seconds = io.block_seconds();
        let mut parts = [input.to_block(simd); 2];
        self.hilbert.run(simd, &mut state.allpasses, &mut parts);
        let out = io.output(0);
        for i in 0..VECTORS {
            let phases = state.carrier.next(shift.vector(simd, i), dt);
            let real = parts[0].vector(simd, i);
            let imaginary = parts[1].vector(simd, i);
            out.set(i, real.mul_sub(Lfo::sine(phases, 1), imaginary * Lfo::sine(phases, 0)));
        }
        mix_in_dry(simd, out, input, mix);
        if input.is_zero() && state.tail.died_away(out.peak(simd) * later_gain, seconds, 0.025) {
            state.allpasses = HilbertState::default();
        }
        Tail::life(input.life)
    }
}
