//! Band-limited periodic waves.

mod restart;
mod sync;

use sync::{SLOWEST_SYNC, SPILL};

use crate::dsp::small_phase_bits;
use crate::dsp::wave::Edges;
use crate::prelude::*;

choices! {
    /// The wave.
    pub enum Shape { Sine, Square, Saw, Triangle }
}

fields! {
    /// The wave. Each starts at zero and rises.
    SHAPE = Field::choice::<Shape>("shape");
    /// Cycles a second. Below zero the wave runs backwards; above half the sample rate it is silent.
    FREQUENCY = Field::hertz("frequency", 440.0).range(-24_000.0, 24_000.0).log_slider(0.1, 20_000.0);
    /// Moves the pitch, 100 to a semitone.
    DETUNE = Field::signal("detune", 0.0).slider(-1200.0, 1200.0).unit(Unit::Cents);
    /// Added to the place in the cycle.
    PHASE = Field::signal("phase", 0.0).slider(0.0, 1.0).unit(Unit::Turns);
    /// The part of the cycle for which `Square` is high.
    WIDTH = Field::fraction("width", 0.5);
    /// The level.
    GAIN = Field::level();
    /// Starts the cycle again, without a click. Wired straight to a `Clock` at an audible rate, it is hard sync.
    TRIGGER = Field::trigger("trigger");
}

/// The `Oscillator` kind.
pub static KIND: Kind = Kind::new::<Oscillator>("Oscillator", Category::Source, FIELDS)
    .unvarying()
    .doc("A sine, square, saw or triangle wave without audible aliasing. It also serves as an LFO.");

/// The wave fades out between this many turns a frame and a half, so a sweep leaves without a click.
const FADE_FROM: f32 = 0.49;
/// Detuning further takes any frequency out of reach, and overflows.
const MAX_OCTAVES: f32 = 40.0;

struct Oscillator {
    shape: Shape,
}

#[derive(Clone, Copy, Default)]
struct State {
    phase: Phase,
    /// The `phase` input on the frame before.
    last_offset: f32,
    declick: Declick,
    spill: Option<[f32; SPILL]>,
    steady: Cached<(f32, f32, f64), (u64, f32)>,
    /// The time step, and the phase step and gain for it, of a sine whose inputs have all settled.
    settled: Option<(f64, u64, f32)>,
}

/// Where the wave is on each frame of a block, and how many turns it moves by.
struct Motion<S: Simd> {
    phases: [Bits<S>; VECTORS],
    turns: [Vector<S>; VECTORS],
    top_speed: f32,
}

impl State {
    /// Adds what the last block's restarts left over.
    #[inline(always)]
    fn add_spill(&mut self, out: &mut Block) {
        if let Some(spill) = self.spill.take() {
            for (frame, spilt) in out.frames_mut().iter_mut().zip(spill) {
                *frame += spilt;
            }
        }
    }

    fn forget_restarts(&mut self) {
        self.declick = Declick::default();
        self.spill = None;
    }

    /// The step, in fixed point and in turns, if the pitch is steady.
    #[inline(always)]
    fn steady_step(&mut self, frequency: Signal, detune: Signal, dt: f64) -> Option<(u64, f32)> {
        let frequency = frequency.steady()?;
        let detune = detune.steady()?;
        Some(*self.steady.get((frequency, detune, dt), || {
            let octaves = (f64::from(detune) / 1200.0).min(f64::from(MAX_OCTAVES));
            let turns = f64::from(frequency) * libm::exp2(octaves) * dt;
            (Phase::step(turns), turns as f32)
        }))
    }
}

impl<S: Simd> Motion<S> {
    #[inline(always)]
    fn new(
        simd: S,
        phase: &mut Phase,
        steady: Option<(u64, f32)>,
        [frequency, detune]: [Signal; 2],
        dt: f32,
    ) -> Self {
        let mut phases = [Bits::splat(simd, 0); VECTORS];
        let mut turns = [Vector::splat(simd, dt); VECTORS];
        if let Some((step, speed)) = steady {
            let start = phase.skip(step);
            for i in 0..VECTORS {
                phases[i] = start.steady(simd, step, i);
                turns[i] = Vector::splat(simd, speed);
            }
            return Self { phases, turns, top_speed: speed.abs() };
        }
        if !detune.is_zero() {
            let mut scale = turns[0];
            for (i, turns) in turns.iter_mut().enumerate() {
                if i == 0 || detune.steady().is_none() {
                    scale = exp2((detune.vector(simd, i) * (1.0 / 1200.0)).min(MAX_OCTAVES)) * dt;
                }
                *turns = scale;
            }
        }
        let mut top = Vector::splat(simd, 0.0);
        for (i, (turns, step)) in turns.iter_mut().zip(&mut phases).enumerate() {
            *turns *= frequency.vector(simd, i);
            *step = small_phase_bits(*turns);
            top = greater(top, turns.abs());
        }
        let top_speed = top.reduce_max();
        if top_speed > FADE_FROM {
            for (step, &turns) in phases.iter_mut().zip(&turns) {
                *step = phase_bits(turns);
            }
        }
        phase.travel(simd, &mut phases);
        Self { phases, turns, top_speed }
    }

    /// Adds the `phase` input. As it moves it changes the speed, and so the width of the edges.
    #[inline(always)]
    fn offset(&mut self, simd: S, offset: Signal, last_offset: f32) {
        let mut before = Vector::splat(simd, last_offset);
        let mut top = Vector::splat(simd, self.top_speed);
        for i in 0..VECTORS {
            let offset = offset.vector(simd, i);
            self.phases[i] += phase_bits(offset);
            self.turns[i] += wrap_turns(offset - delayed(before, offset));
            before = offset;
            top = top.max(self.turns[i].abs());
        }
        self.top_speed = top.reduce_max();
    }
}

impl Oscillator {
    #[inline(always)]
    fn wave<S: Simd>(&self, simd: S, motion: &Motion<S>, width: Signal, gain: Signal, out: &mut Block) {
        let edges = Edges::up_to(motion.top_speed);
        let frames = motion.phases.iter().zip(&motion.turns).enumerate();
        match self.shape {
            Shape::Sine => frames.for_each(
                #[inline(always)]
                |(i, (&phase, _))| out.set(i, sin_half_turns(phase_half_turns(phase))),
            ),
            Shape::Saw => frames.for_each(
                #[inline(always)]
                |(i, (&phase, &turns))| out.set(i, edges.saw(phase, turns)),
            ),
            Shape::Triangle => frames.for_each(
                #[inline(always)]
                |(i, (&phase, &turns))| out.set(i, edges.triangle(phase, turns)),
            ),
            Shape::Square => match width.steady().filter(|&width| edges.are_apart(width)) {
                Some(width) => frames.for_each(
                    #[inline(always)]
                    |(i, (&phase, &turns))| {
                        out.set(i, edges.pulse(phase, turns, width.simd_into(simd), true))
                    },
                ),
                None => frames.for_each(
                    #[inline(always)]
                    |(i, (&phase, &turns))| {
                        out.set(i, edges.pulse(phase, turns, width.vector(simd, i), false))
                    },
                ),
            },
        }
        if motion.top_speed > FADE_FROM {
            for (i, turns) in motion.turns.iter().enumerate() {
                let presence = (-turns.abs() + 0.5) * (1.0 / (0.5 - FADE_FROM));
                out.set(i, out.vector(simd, i) * presence.max(0.0).min(1.0));
            }
        }
        gain.scale(simd, out);
    }
}

impl Kernel for Oscillator {
    type State = State;

    fn new(setup: &Setup) -> Result<Self, Problem> {
        Ok(Self { shape: setup.choice(SHAPE) })
    }

    fn bounds(&self, setup: &Setup) -> Bounds {
        // Band-limited edges overshoot, and so does the easing after a restart.
        Bounds::new(-3.0, 3.0).times(setup.bounds(GAIN))
    }

    fn recall(&self, setup: &Setup) -> Recall {
        // Nobody can tell the phase of a tone, but a slow wave must keep time.
        if setup.bounds(FREQUENCY).usual_peak() > 20.0 { Recall::Brief } else { Recall::None }
    }

    fn adopt(&self, state: &mut State) {
        state.settled = None;
    }

    #[inline(always)]
    fn render<S: Simd>(&self, simd: S, state: &mut State, io: &mut Io) -> Life {
        // Reading the inputs costs as much as such a sine does.
        if let Some((_, step, gain)) = state.settled.filter(|settled| settled.0 == io.dt() && io.is_heard()) {
            state.phase.skip(step).shifted(state.last_offset).steady_sine(simd, step, gain, io.output(0));
            return Life::Endless;
        }
        let frequency = io.input(FREQUENCY);
        let detune = io.input(DETUNE);
        let dt = io.dt();
        let gain = io.input(GAIN);
        let trigger = io.input(TRIGGER);
        let offset = io.input(PHASE);
        let steady = state.steady_step(frequency, detune, dt);
        let mut restart = trigger.next_trigger(usize::from(io.is_first_block()));
        let last_offset = if io.is_first_block() { offset.frame(0) } else { state.last_offset };
        state.last_offset = offset.frame(BLOCK - 1);

        let are_settled = [frequency, detune, gain, trigger, offset].iter().all(|input| input.is_settled);
        if let (Some((step, turns)), Some(offset), None) = (steady, offset.steady(), restart) {
            let start = state.phase.skip(step);
            if gain.is_zero() {
                state.forget_restarts();
                io.silence();
                return gain.life;
            }
            if self.shape == Shape::Sine && turns.abs() <= FADE_FROM {
                let out = io.output(0);
                start.shifted(offset).steady_sine(simd, step, gain.steady().unwrap_or(1.0), out);
                if gain.steady().is_none() {
                    gain.scale(simd, out);
                }
                state.declick.apply(out.frames_mut(), dt);
                state.add_spill(out);
                state.settled = (are_settled && state.declick.life() == Life::Finished).then_some((
                    dt,
                    step,
                    gain.frame(0),
                ));
                return gain.life;
            }
            state.phase = start;
        }

        let mut motion = Motion::new(simd, &mut state.phase, steady, [frequency, detune], dt as f32);
        if !offset.is_zero() {
            motion.offset(simd, offset, last_offset);
        }
        let mut patches = None;
        if let Some(ticks) = io.ticks(TRIGGER).filter(|ticks| ticks.per_second >= SLOWEST_SYNC) {
            patches = Some(self.sync(simd, state, io, &mut motion, ticks, restart.take()));
        }
        // One pass for each stretch between other restarts; nearly always there is one.
        let width = io.input(WIDTH);
        let out = io.output(0);
        let mut earlier: Option<(Block, usize)> = None;
        loop {
            if gain.is_zero() {
                *out = Block::SILENT;
            } else {
                self.wave(simd, &motion, width, gain, out);
            }
            let mut start = 0;
            if let Some((earlier, frame)) = &earlier {
                start = *frame;
                state.declick.jump(earlier.frames()[start] - out.frames()[start]);
                out.frames_mut()[..start].copy_from_slice(&earlier.frames()[..start]);
            }
            if patches.is_none() {
                state.declick.apply(&mut out.frames_mut()[start..restart.unwrap_or(BLOCK)], dt);
            }
            let Some(frame) = restart else { break };
            let wanted = phase_bits(Vector::splat(simd, offset.frame(frame)))[0];
            let rewound = motion.phases[frame / LANES][frame % LANES].wrapping_sub(wanted);
            motion.phases.iter_mut().for_each(
                #[inline(always)]
                |phase| *phase -= rewound,
            );
            state.phase.rewind(rewound);
            earlier = Some((*out, frame));
            restart = trigger.next_trigger(frame + 1);
        }
        state.add_spill(out);
        if let Some(patches) = &patches {
            for (frame, patch) in out.frames_mut().iter_mut().zip(patches) {
                *frame += patch;
            }
            state.spill = patches[BLOCK..].first_chunk().copied();
        }
        if gain.is_zero() {
            state.forget_restarts();
            io.silence();
        }
        gain.life
    }
}
