//! Band-limited periodic waves.

mod motion;
mod restart;
mod sync;

use motion::Motion;
use sync::{SLOWEST_SYNC, SPILL};

use crate::dsp::wave::{Edges, Ideal};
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

/// The turns a frame under which a sine is as good as a line in each vector.
const SLOW_SINE: f32 = 9e-5;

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
    settled: Option<SettledSine>,
}

/// A sine whose inputs have all settled, at one time step.
#[derive(Clone, Copy)]
struct SettledSine {
    dt: f64,
    step: u64,
    gain: f32,
    curves: VectorSet,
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
            let turns = f64::from(frequency) * exp2_f64(octaves) * dt;
            (Phase::step(turns), turns as f32)
        }))
    }
}

/// Writes a wave that has edges: ideal all over, and then smoothed in the vectors that one reaches.
#[inline(always)]
fn with_edges<S: Simd>(
    simd: S,
    motion: &Motion,
    ideal: Option<impl Fn(Bits<S>) -> Ideal<S>>,
    smoothed: impl Fn(usize, Bits<S>, Vector<S>) -> Vector<S>,
    out: &mut Block,
) {
    let mut near = VectorSet::ALL;
    if let Some(ideal) = ideal.filter(|_| !motion.has_jumps) {
        near = Edges::up_to(motion.top_speed).near(ideal(motion.middles(simd)).from_edge);
        if near != VectorSet::ALL {
            for i in 0..VECTORS {
                out.set(i, ideal(motion.phases(simd, i)).wave);
            }
        }
    }
    for i in near {
        out.set(i, smoothed(i, motion.phases(simd, i), motion.turns(simd, i)));
    }
}

impl Oscillator {
    #[inline(always)]
    fn wave<S: Simd>(&self, simd: S, motion: &Motion, width: Signal, gain: Signal, out: &mut Block) {
        let edges = Edges::up_to(motion.top_speed);
        match self.shape {
            Shape::Sine => {
                for i in 0..VECTORS {
                    out.set(i, sin_half_turns(phase_half_turns(motion.phases(simd, i))));
                }
            }
            Shape::Saw => with_edges(
                simd,
                motion,
                Some(
                    #[inline(always)]
                    |phase| Ideal::saw(phase),
                ),
                #[inline(always)]
                |_, phase, turns| edges.saw(phase, turns),
                out,
            ),
            Shape::Triangle => with_edges(
                simd,
                motion,
                Some(
                    #[inline(always)]
                    |phase| Ideal::triangle(phase),
                ),
                #[inline(always)]
                |_, phase, turns| edges.triangle(phase, turns),
                out,
            ),
            Shape::Square => {
                let are_apart = width.steady().is_some_and(|width| edges.are_apart(width));
                with_edges(
                    simd,
                    motion,
                    are_apart.then_some(
                        #[inline(always)]
                        |phase| Ideal::pulse(phase, Vector::splat(simd, width.value)),
                    ),
                    #[inline(always)]
                    |i, phase, turns| edges.pulse(phase, turns, width.vector(simd, i), are_apart),
                    out,
                );
            }
        }
        if motion.top_speed > FADE_FROM {
            for i in 0..VECTORS {
                let presence = (-motion.turns(simd, i).abs() + 0.5) * (1.0 / (0.5 - FADE_FROM));
                out.set(i, out.vector(simd, i) * lesser(greater(presence, 0.0), 1.0));
            }
        }
        gain.scale(simd, out);
    }
}

impl Kernel for Oscillator {
    type State = State;
    const SPARE_BLOCKS: usize = 3;

    fn new(setup: &Setup) -> Result<Self, Problem> {
        Ok(Self { shape: setup.choice(SHAPE) })
    }

    fn bounds(&self, setup: &Setup) -> Bounds {
        // Band-limited edges overshoot, and so does the easing after a restart.
        Bounds::new(-3.0, 3.0).times(setup.bounds(GAIN))
    }

    fn recall(&self, setup: &Setup) -> Recall {
        Recall::of_wave(setup.bounds(FREQUENCY))
    }

    fn adopt(&self, state: &mut State) {
        state.settled = None;
    }

    #[inline(always)]
    fn render<S: Simd>(&self, simd: S, state: &mut State, io: &mut Io) -> Life {
        // Reading the inputs costs as much as such a sine does.
        if let Some(sine) = state.settled.filter(|sine| sine.dt == io.dt() && io.is_heard()) {
            let start = state.phase.skip(sine.step).shifted(state.last_offset);
            start.steady_sine(simd, sine.step, sine.gain, io.output(0));
            io.set_curves(0, sine.curves);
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
        let is_smooth = state.declick.life() == Life::Finished && state.spill.is_none() && restart.is_none();
        let is_plain_sine = self.shape == Shape::Sine && is_smooth && gain.steady().is_some();
        let curves_at =
            |speed: f32| if is_plain_sine && speed < SLOW_SINE { VectorSet::NONE } else { VectorSet::ALL };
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
                let curves = curves_at(turns.abs());
                io.set_curves(0, curves);
                state.settled = (are_settled && is_smooth).then_some(SettledSine {
                    dt,
                    step,
                    gain: gain.frame(0),
                    curves,
                });
                return gain.life;
            }
            state.phase = start;
        }

        let mut motion = Motion::new(io.spares());
        match steady {
            Some(speed) => motion.run_steady(simd, &mut state.phase, speed),
            None => motion.run(simd, &mut state.phase, [frequency, detune], dt as f32),
        }
        if !offset.is_zero() {
            motion.offset(simd, offset, last_offset);
        }
        let mut patches = None;
        if let Some(ticks) = io.ticks(TRIGGER).filter(|ticks| ticks.per_second >= SLOWEST_SYNC) {
            patches = Some(self.sync(simd, state, io, &mut motion, ticks, restart.take()));
        }
        // One pass for each stretch between other restarts; nearly always there is one.
        let width = io.input(WIDTH);
        let [earlier] = io.spares();
        let out = io.output(0);
        let mut last_restart = None;
        loop {
            if gain.is_zero() {
                *out = Block::SILENT;
            } else {
                self.wave(simd, &motion, width, gain, out);
            }
            let start = last_restart.unwrap_or(0);
            if last_restart.is_some() {
                state.declick.jump(earlier.frames()[start] - out.frames()[start]);
                out.frames_mut()[..start].copy_from_slice(&earlier.frames()[..start]);
            }
            if patches.is_none() {
                state.declick.apply(&mut out.frames_mut()[start..restart.unwrap_or(BLOCK)], dt);
            }
            let Some(frame) = restart else { break };
            let wanted = phase_bits(Vector::splat(simd, offset.frame(frame)))[0];
            let rewound = motion.phase(frame).wrapping_sub(wanted);
            for i in 0..VECTORS {
                motion.rewind(i, Bits::splat(simd, rewound));
            }
            state.phase.rewind(rewound);
            *earlier = *out;
            last_restart = Some(frame);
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
        } else if frequency.is_slow() && detune.is_slow() && offset.is_slow() && patches.is_none() {
            io.set_curves(0, curves_at(motion.top_speed));
        }
        gain.life
    }
}
