//! Band-limited periodic waves.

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
    /// Starts the cycle again, without a click.
    TRIGGER = Field::trigger("trigger");
}

/// The `Oscillator` kind.
pub static KIND: Kind = Kind::new::<Oscillator>("Oscillator", Category::Source, FIELDS)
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
    steady: Cached<(f32, f32, f64), (u64, f32)>,
}

/// Where the wave is on each frame of a block, and how fast it moves.
struct Motion<S: Simd> {
    phases: [Bits<S>; VECTORS],
    turns: [Vector<S>; VECTORS],
}

impl State {
    #[inline(always)]
    fn advance<S: Simd>(&mut self, simd: S, io: &Io) -> Motion<S> {
        let (frequency, detune, dt) = (io.input(FREQUENCY), io.input(DETUNE), io.dt());
        if let (Some(frequency), Some(detune)) = (frequency.steady(), detune.steady()) {
            let &(step, turns) = self.steady.get((frequency, detune, dt), || {
                let octaves = (f64::from(detune) / 1200.0).min(f64::from(MAX_OCTAVES));
                let turns = f64::from(frequency) * libm::exp2(octaves) * dt;
                (Phase::step(turns), turns as f32)
            });
            return Motion {
                phases: self.phase.steady(simd, step),
                turns: [Vector::splat(simd, turns); VECTORS],
            };
        }
        let mut scale = Vector::splat(simd, dt as f32);
        let mut motion = Motion { phases: [Bits::splat(simd, 0); VECTORS], turns: [scale; VECTORS] };
        for i in 0..VECTORS {
            if !detune.is_zero() && (i == 0 || detune.steady().is_none()) {
                scale = exp2((detune.vector(simd, i) * (1.0 / 1200.0)).min(MAX_OCTAVES)) * dt as f32;
            }
            motion.turns[i] = frequency.vector(simd, i) * scale;
            motion.phases[i] = self.phase.moving(motion.turns[i]);
        }
        motion
    }
}

impl Oscillator {
    /// The wave at unit level, `rewound` from the phases of `motion`.
    #[inline(always)]
    fn wave<S: Simd>(&self, simd: S, motion: &Motion<S>, rewound: u32, last_offset: f32, io: &Io) -> Block {
        let (offset, width) = (io.input(PHASE), io.input(WIDTH));
        let mut before = Vector::splat(simd, last_offset);
        let mut wave = Block::SILENT;
        for i in 0..VECTORS {
            let (mut phase, mut turns) = (motion.phases[i] - rewound, motion.turns[i]);
            let presence = turns.abs().mul_add(-1.0 / (0.5 - FADE_FROM), 0.5 / (0.5 - FADE_FROM));
            if !offset.is_zero() {
                // A moving offset changes the speed, and so the width of the edges.
                let offset = offset.vector(simd, i);
                phase += phase_bits(offset);
                turns += wrap_turns(offset - delayed(before, offset));
                before = offset;
            }
            let value = match self.shape {
                Shape::Sine => sin_half_turns(phase_half_turns(phase)),
                Shape::Square => Edges::new(turns.abs()).pulse(phase, width.vector(simd, i)),
                Shape::Saw => Edges::new(turns.abs()).saw(phase),
                Shape::Triangle => Edges::new(turns.abs()).triangle(phase),
            };
            wave.set(i, value * presence.max(0.0).min(1.0));
        }
        wave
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

    #[inline(always)]
    fn render<S: Simd>(&self, simd: S, state: &mut State, io: &mut Io) -> Life {
        let (gain, trigger, offset) = (io.input(GAIN), io.input(TRIGGER), io.input(PHASE));
        if io.is_first_block() {
            state.last_offset = offset.frame(0);
        }
        let motion = state.advance(simd, io);

        // One pass for each stretch between restarts; nearly always there is one.
        let mut wave = Block::SILENT;
        let (mut start, mut rewound) = (0, 0);
        let mut restart = trigger.next_trigger(usize::from(io.is_first_block()));
        let mut before_restart = None;
        loop {
            let end = restart.unwrap_or(BLOCK);
            if !gain.is_zero() {
                let stretch = self.wave(simd, &motion, rewound, state.last_offset, io);
                match before_restart {
                    None => wave = stretch,
                    Some(before) => {
                        state.declick.jump(before - stretch.frames()[start]);
                        wave.frames_mut()[start..].copy_from_slice(&stretch.frames()[start..]);
                    }
                }
                state.declick.apply(&mut wave.frames_mut()[start..end], io.dt());
            }
            let Some(frame) = restart else { break };
            before_restart = Some(wave.frames()[frame]);
            (start, rewound) = (frame, motion.phases[frame / LANES][frame % LANES]);
            restart = trigger.next_trigger(frame + 1);
        }
        state.phase.rewind(rewound);
        state.last_offset = offset.frame(BLOCK - 1);

        if gain.is_zero() {
            state.declick = Declick::default();
            io.silence();
        } else {
            let out = io.output(0);
            for i in 0..VECTORS {
                out.set(i, wave.vector(simd, i) * gain.vector(simd, i));
            }
        }
        gain.life
    }
}
