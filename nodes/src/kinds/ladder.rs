//! Four one-pole lowpasses in a loop that saturates, as in Moog's filter.
//!
//! The stages are trapezoidal and the loop has no delay (Zavalishin, *The Art of VA Filter Design*), so a
//! faint signal gets `1 / ((1 + s)⁴ + 4 resonance)`, in tune at any cutoff. It runs at twice the rate,
//! where the harmonics of the saturation have room.

use std::f32::consts::{LOG2_10, PI};

use crate::prelude::*;

choices! {
    /// The filter's response.
    pub enum Mode { Lowpass, Bandpass, Highpass }
}

fields! {
    /// The signal to filter. It comes out 15 frames late.
    INPUT = Field::audio("input");
    /// `Lowpass` and `Highpass` fall by 24 dB an octave, and `Bandpass` by 12 on each side.
    MODE = Field::choice::<Mode>("mode");
    /// The cutoff, where it resonates. It is held under 0.44 of the sample rate.
    FREQUENCY = Field::hertz("frequency", 1000.0).range(10.0, 24_000.0).log_slider(20.0, 20_000.0);
    /// From 0 for none. Above 1, once any sound has entered, it whistles until the voice is released.
    RESONANCE = Field::signal("resonance", 0.3).range(0.0, 1.2).slider(0.0, 1.1);
    /// The gain into the filter, which rounds a signal off towards ±1. More is dirtier, and resonates less.
    DRIVE = Field::decibels("drive", 0.0).slider(-12.0, 24.0);
}

/// The `Ladder` kind.
pub static KIND: Kind = Kind::new::<Ladder>("Ladder", Category::Filter, FIELDS).unvarying().doc(
    "The steep, warm filter of an analogue synthesiser, which growls when driven and can whistle. It costs \
     many times as much as a `Biquad`.",
);

const STAGES: usize = 4;
/// The highest cutoff, in turns a frame.
const TOP: f32 = 0.44;

struct Ladder {
    /// How much of the loop's input, and of each stage, makes the output.
    mix: [f32; STAGES + 1],
    /// A lowpass loses bass to its resonance. This gives half of that back.
    makeup: f32,
    oversampler: &'static Oversampler,
}

#[derive(Clone, Copy, Default)]
struct State {
    stages: [f32; STAGES],
    past: [f32; LANES],
    fast_past: OversamplerState,
    tail: Tail,
}

/// A cubic that levels off at ±1.
#[inline(always)]
fn saturated(x: f32) -> f32 {
    let x = if x > 1.5 { 1.5 } else { x };
    let x = if x < -1.5 { -1.5 } else { x };
    x - (x * (4.0 / 27.0)) * (x * x)
}

/// The part of its input that a stage passes at once, for a cutoff in turns a frame.
#[inline(always)]
fn stage_gain<S: Simd>(turns: Vector<S>) -> Vector<S> {
    // Padé's tangent, with no fused multiply-add: a whistle must keep its pitch on every processor.
    let x = lesser(turns, TOP) * (0.5 * PI);
    let above = x * (-(x * x) + 15.0);
    above / (above + (x * x * -6.0 + 15.0))
}

impl Ladder {
    /// Filters the [`Columns`] of both samples of each frame. Each waits for the last, so no vectors help.
    #[inline(never)]
    fn filter(
        &self,
        stages: &mut [f32; STAGES],
        gains: &Block,
        feedback: &Block,
        fast: &mut [&mut Block; 2],
    ) {
        let mut s = *stages;
        for (frame, (&g, &k)) in gains.frames().iter().zip(feedback.frames()).enumerate() {
            let kept = 1.0 - g;
            let powers = [g, g * g, g * g * g, (g * g) * (g * g)];
            let solved = 1.0 / (1.0 + k * powers[3]);
            let weights = [powers[2], powers[1], g, 1.0].map(|power| power * (kept * k * solved));
            for block in &mut *fast {
                let sample = &mut block.frames_mut()[frame % LANES * LANES + frame / LANES % LANES];
                let returning =
                    (weights[0] * s[0] + weights[1] * s[1]) + (weights[2] * s[2] + weights[3] * s[3]);
                // The offset keeps the stages out of the subnormal range.
                let entering = saturated((*sample + 1e-12) * solved - returning);
                // What a stage would give if nothing entered.
                let mut free = 0.0;
                let mut sum = self.mix[0] * entering;
                for stage in 0..STAGES {
                    free = if stage == 0 { kept * s[0] } else { g * free + kept * s[stage] };
                    let driven = powers[stage] * entering;
                    s[stage] = (free + free - s[stage]) + (driven + driven);
                    sum += self.mix[stage + 1] * (free + driven);
                }
                *sample = sum;
            }
        }
        *stages = s;
    }
}

impl Kernel for Ladder {
    type State = State;
    const SPARE_BLOCKS: usize = 4;

    fn new(setup: &Setup) -> Result<Self, Problem> {
        let (mix, makeup) = match setup.choice(MODE) {
            Mode::Lowpass => ([0.0, 0.0, 0.0, 0.0, 1.0], 0.5),
            Mode::Bandpass => ([0.0, 0.0, 4.0, -8.0, 4.0], 0.0),
            Mode::Highpass => ([1.0, -4.0, 6.0, -4.0, 1.0], 0.0),
        };
        Ok(Self { mix, makeup, oversampler: Oversampler::shared() })
    }

    fn gain(&self, setup: &Setup, field: Field) -> f32 {
        let peak = 1.0 / (1.0 - setup.bounds(RESONANCE).usual_peak()).max(0.01);
        if field == INPUT { setup.most_gain(DRIVE) * peak } else { 0.0 }
    }

    fn recall(&self, _: &Setup) -> Recall {
        Recall::Brief
    }

    #[inline(always)]
    fn render<S: Simd>(&self, simd: S, state: &mut State, io: &mut Io) -> Life {
        let input = io.input(INPUT);
        if state.tail.is_asleep(input.is_zero()) {
            io.silence();
            return input.life;
        }
        let frequency = io.input(FREQUENCY);
        let resonance = io.input(RESONANCE);
        let drive = io.input(DRIVE);
        let later_gain = io.later_gain();
        let dt = io.dt() as f32;
        let seconds = io.block_seconds();
        let mut fast = io.spares::<2>();
        let [gains, feedback] = io.spares();
        let out = io.output(0);
        for i in 0..VECTORS {
            out.set(i, input.vector(simd, i) * exp2(drive.vector(simd, i) * (LOG2_10 / 20.0)));
            gains.set(i, stage_gain(frequency.vector(simd, i) * dt));
            feedback.set(i, resonance.vector(simd, i) * 4.0);
        }
        let past = std::mem::replace(&mut state.past, *out.vector(simd, VECTORS - 1));
        // Turning a block twice gives it back, so this makes columns of rows.
        self.oversampler.up(simd, &past, Columns(&mut *out).into_rows(simd), &mut fast);
        self.filter(&mut state.stages, gains, feedback, &mut fast);
        self.oversampler.down(simd, &mut state.fast_past, &fast, out);
        for i in 0..VECTORS {
            out.set(i, flushed(out.vector(simd, i) * feedback.vector(simd, i).mul_add(self.makeup, 1.0)));
        }

        if resonance.frame(BLOCK - 1) >= 1.0 {
            return Life::Endless;
        }
        // A ring passes through zero, so it has died only after half a quiet cycle.
        let longest_gap = 0.5 / frequency.frame(0);
        if input.is_zero() && state.tail.died_away(out.peak(simd) * later_gain, seconds, longest_gap) {
            *state = State::default();
        }
        Tail::life(input.life)
    }
}
