//! Fewer bits and a lower sample rate.

use crate::prelude::*;

fields! {
    /// The signal to crush.
    INPUT = Field::audio("input");
    /// Bits for the range from -1 to 1; it need not be whole. What is under half a step is silent.
    BITS = Field::signal("bits", 6.0).range(1.0, 24.0).slider(2.0, 16.0);
    /// How often the signal is sampled and held. What lies above half of this folds back down.
    RATE = Field::hertz("rate", 8000.0).range(1.0, 192_000.0).log_slider(200.0, 48_000.0);
    /// From 0 for the input alone to 1 for the crushed sound alone.
    MIX = Field::fraction("mix", 1.0);
}

/// The `Crusher` kind.
pub static KIND: Kind = Kind::new::<Crusher>("Crusher", Category::Effect, FIELDS)
    .doc("Lowers the bit depth and the sample rate, for the grit of old consoles and bad radios.");

struct Crusher;

#[derive(Clone, Copy, Default)]
struct State {
    clock: Phase,
    last_input: f32,
    held: f32,
}

impl Kernel for Crusher {
    type State = State;

    fn new(_: &Setup) -> Result<Self, Problem> {
        Ok(Self)
    }

    #[inline(always)]
    fn render<S: Simd>(&self, simd: S, state: &mut State, io: &mut Io) -> Life {
        let input = io.input(INPUT);
        if input.is_zero() && state.held.abs().max(state.last_input.abs()) * io.later_gain() <= SILENCE {
            *state = State::default();
            io.silence();
            return input.life;
        }
        let (bits, rate, mix, dt) = (io.input(BITS), io.input(RATE), io.input(MIX), io.dt() as f32);
        let (zero, one) = (Vector::splat(simd, 0.0), Vector::splat(simd, 1.0));
        let (mut last_input, mut last_held) = (zero + state.last_input, zero + state.held);
        let (mut levels, mut step) = (one, one);
        let out = io.output(0);
        for i in 0..VECTORS {
            if i == 0 || bits.steady().is_none() {
                levels = exp2(bits.vector(simd, i) - 1.0);
                step = levels.recip();
            }
            let turns = (rate.vector(simd, i) * dt).min(1.0);
            let (is_every_frame, travel) = (turns.simd_gt(0.9999), phase_bits(turns));
            let phase = state.clock.moving(turns) + travel;
            let ticks = phase.simd_lt(travel) | is_every_frame;
            // The clock ticks between frames. Sampling there, and sharing that frame between the old
            // value and the new, keeps the device's own rate out of the sound.
            let since = (phase_half_turns(phase >> 1) / turns).min(1.0);
            let since = is_every_frame.select(zero, since);

            let x = input.vector(simd, i);
            let sample = ((x + (delayed(last_input, x) - x) * since) * levels).round_ties_even() * step;
            let held = MovingPole::new(ticks.select(zero, one))
                .run(last_held[LANES - 1], ticks.select(sample, zero));
            let before = delayed(last_held, held);
            out.set(i, (held - before).mul_add(since, before));
            (last_input, last_held) = (x, held);
        }
        (state.last_input, state.held) = (last_input[LANES - 1], last_held[LANES - 1]);
        mix_in_dry(simd, out, input, mix);
        Tail::life(input.life)
    }
}
