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

struct Crusher {
    /// The sample rate over the [`REFERENCE_RATE`].
    excess: f32,
}

#[inline(always)]
fn is_whole<S: Simd>(frames: Vector<S>) -> fearless_simd::mask32x16<S> {
    wrap_turns(frames).abs().simd_lt(frames * 1e-5)
}

impl Crusher {
    /// The input `since` frames ago, given its last three frames, the latest first.
    ///
    /// A straight line between two frames loses treble, and so a third of the power of white noise.
    /// At the reference rate that happens unless a tick takes a whole number of frames. Other rates
    /// keep or lose as much, so that the level is the same.
    #[inline(always)]
    fn sample<S: Simd>(&self, x: [Vector<S>; 3], since: Vector<S>, turns: Vector<S>) -> Vector<S> {
        let line = x[0] + (x[1] - x[0]) * since;
        if self.excess == 1.0 {
            return line;
        }
        let period = (turns * self.excess).recip().max(1.0);
        let curvature = x[0] - x[1] * 2.0 + x[2];
        if self.excess < 1.0 {
            // Ticks that all fall on frames would lose nothing.
            let dulled = is_whole(turns.recip()).select(x[0] + (x[1] - x[0]) * 0.2, line);
            return is_whole(period).select(line + curvature * since * (since - 1.0), dulled);
        }
        let blur = ((self.excess * self.excess - 1.0) / 12.0).min(1.0 / 3.0);
        is_whole(period).select(line, x[1] + (x[2] - x[1]) * since + curvature * blur)
    }
}

#[derive(Clone, Copy, Default)]
struct State {
    clock: Phase,
    last_input: f32,
    input_before: f32,
    held: f32,
}

impl Kernel for Crusher {
    type State = State;

    fn new(setup: &Setup) -> Result<Self, Problem> {
        Ok(Self { excess: setup.rate / REFERENCE_RATE })
    }

    #[inline(always)]
    fn render<S: Simd>(&self, simd: S, state: &mut State, io: &mut Io) -> Life {
        let input = io.input(INPUT);
        if input.is_zero() && state.held.abs().max(state.last_input.abs()) * io.later_gain() <= SILENCE {
            *state = State::default();
            io.silence();
            return input.life;
        }
        let bits = io.input(BITS);
        let rate = io.input(RATE);
        let mix = io.input(MIX);
        let dt = io.dt() as f32;
        let zero = Vector::splat(simd, 0.0);
        let one = Vector::splat(simd, 1.0);
        let mut last_input = zero + state.last_input;
        let mut last_held = zero + state.held;
        let mut inputs_before = zero + state.input_before;
        let mut levels = one;
        let mut step = one;
        let out = io.output(0);
        for i in 0..VECTORS {
            if i == 0 || bits.steady().is_none() {
                levels = exp2(bits.vector(simd, i) - 1.0);
                step = levels.recip();
            }
            let turns = (rate.vector(simd, i) * dt).min(1.0);
            let is_every_frame = turns.simd_gt(0.9999);
            let travel = phase_bits(turns);
            let phase = state.clock.moving(turns) + travel;
            let ticks = phase.simd_lt(travel) | is_every_frame;
            // The clock ticks between frames. Sampling there, and sharing that frame between the old
            // value and the new, keeps the device's own rate out of the sound.
            let since = (phase_half_turns(phase >> 1) / turns).min(1.0);
            let since = is_every_frame.select(zero, since);

            let x = input.vector(simd, i);
            let earlier = delayed(last_input, x);
            let recent = [x, earlier, delayed(inputs_before, earlier)];
            inputs_before = earlier;
            let sample = (self.sample(recent, since, turns) * levels).round_ties_even() * step;
            let held = MovingPole::new(ticks.select(zero, one))
                .run(last_held[LANES - 1], ticks.select(sample, zero));
            let before = delayed(last_held, held);
            out.set(i, (held - before).mul_add(since, before));
            last_input = x;
            last_held = held;
        }
        state.last_input = last_input[LANES - 1];
        state.held = last_held[LANES - 1];
        state.input_before = inputs_before[LANES - 1];
        mix_in_dry(simd, out, input, mix);
        Tail::life(input.life)
    }
}
