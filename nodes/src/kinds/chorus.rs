//! Four copies of a sound, each drifting in pitch.

use std::f32::consts::FRAC_1_SQRT_2;

use crate::prelude::*;

fields! {
    /// The signal to thicken.
    INPUT = Field::audio("input").stereo();
    /// How often each copy drifts sharp and flat. Each play starts somewhere else in the cycle.
    RATE = Field::hertz("rate", 0.7).range(0.0, 100.0).log_slider(0.05, 10.0);
    /// How far each copy's delay swings either way. The detuning grows with this and with `rate`.
    DEPTH = Field::seconds("depth", 0.002).range(0.0, 0.01).slider(0.0, 0.01);
    /// From 0 for the input alone to 1 for the copies alone.
    MIX = Field::fraction("mix", 0.5);
}

/// The `Chorus` kind.
pub static KIND: Kind = Kind::new::<Chorus>("Chorus", Category::Effect, FIELDS)
    .doc("Makes one sound into several, slightly out of tune. The output is stereo, so it also widens a mono sound.");

/// The middle delay of each side's copies, in seconds.
const DELAYS: [[f32; 2]; 2] = [[0.0113, 0.0197], [0.0139, 0.0229]];
const LONGEST: f32 = DELAYS[1][1] + DEPTH.max;

struct Chorus {
    inputs: [Port; 2],
    line_memory: usize,
}

#[derive(Clone, Copy, Default)]
struct State {
    heads: [Head; 2],
    frame_rate: CatchUp,
    lfo: Lfo,
    tail: LineTail,
    feed: Feed,
}

impl Kernel for Chorus {
    type State = State;
    const NEEDS_ZEROED_MEMORY: bool = false;

    fn new(setup: &Setup) -> Result<Self, Problem> {
        Ok(Self { inputs: setup.sides(INPUT), line_memory: DelayLine::memory(setup.most_frames(LONGEST)) })
    }

    fn memory(&self) -> usize {
        2 * self.line_memory
    }

    fn is_stereo(&self) -> bool {
        true
    }

    fn recall(&self, _: &Setup) -> Recall {
        Recall::Long
    }

    fn calm_seconds(&self, state: &State) -> f32 {
        state.feed.calm_seconds()
    }

    #[inline(always)]
    fn render<S: Simd>(&self, simd: S, state: &mut State, io: &mut Io) -> Life {
        if io.is_first_block() {
            state.lfo.skip(io.random().unit(0).into());
        }
        let inputs = [io.input(self.inputs[0]), io.input(self.inputs[1])];
        let rate = io.input(RATE);
        let is_zero = inputs[0].is_zero() && inputs[1].is_zero();
        let life = inputs[0].life.or(inputs[1].life);
        let fading =
            state.feed.follow(simd, io, &inputs, Storage::Echo { lap_seconds: LONGEST, feedback: 0.0 });
        if fading == Some(1.0) {
            *state = State { lfo: state.lfo, feed: state.feed, ..State::default() };
        }
        if fading.is_some() || state.tail.is_asleep(is_zero) {
            state.lfo.skip(rate.sum(BLOCK) * io.dt());
            io.silence();
            return life;
        }
        let depth = io.input(DEPTH);
        let mix = io.input(MIX);
        let memory = io.memory();
        let frame_rate = state.frame_rate.next(1.0 / io.dt(), io.block_seconds(), DELAYS[0][1]);
        let mut phases = [Bits::splat(simd, 0); VECTORS];
        for (i, phases) in phases.iter_mut().enumerate() {
            *phases = state.lfo.next(rate.vector(simd, i), io.dt() as f32);
        }

        let mut peak: f32 = 0.0;
        for (side, memory) in memory.chunks_exact_mut(self.line_memory).enumerate().take(2) {
            let mut line = DelayLine::advance(memory, &mut state.heads[side]);
            let dry = inputs[side].to_block(simd);
            line.write_block(&dry);
            peak = peak.max(dry.peak(simd));
            let out = io.output(side);
            for (i, &phases) in phases.iter().enumerate() {
                // A side's copies swing against each other, a quarter of a turn from the other side's.
                let mut swing = Lfo::sine(phases, side as u32) * depth.vector(simd, i);
                let mut sum = Vector::splat(simd, 0.0);
                for delay in DELAYS[side] {
                    sum += line.read(i, (swing + delay) * across_block(simd, frame_rate, i));
                    swing = -swing;
                }
                out.set(i, sum * FRAC_1_SQRT_2);
            }
            mix_in_dry(simd, out, inputs[side], mix);
        }
        if state.tail.has_drained(peak * 2.0 * FRAC_1_SQRT_2 * io.later_gain(), LONGEST * frame_rate[1])
            && is_zero
        {
            *state = State { lfo: state.lfo, ..State::default() };
        }
        Tail::life(life)
    }
}
