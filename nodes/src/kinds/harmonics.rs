//! An oscillator whose harmonics are listed by hand.
//!
//! With `z = exp(iθ)`, the wave is the imaginary part of `z (a₁ + z (a₂ + ...))`, so it takes one sine and
//! one cosine, however many harmonics it has.

use crate::prelude::*;

fields! {
    /// The level of each of up to 64 harmonics, from the first up. Wire or scale them to move between waves.
    LEVELS = Field::signal("levels", 0.0).unit(Unit::Gain).form(Form::Signals);
    /// The pitch of the first.
    FREQUENCY = Field::hertz("frequency", 220.0).range(-24_000.0, 24_000.0).log_slider(20.0, 5000.0);
    /// The level.
    GAIN = Field::level();
}

/// The `Harmonics` kind.
pub static KIND: Kind = Kind::new::<Harmonics>("Harmonics", Category::Source, FIELDS).unvarying().doc(
    "An oscillator made of sines at whole multiples of its pitch, as with an organ's drawbars. Each fades out \
     before it would alias.",
);

const MOST_HARMONICS: usize = 64;
/// A harmonic fades out between this many turns a frame and a half.
const FADE_FROM: f32 = 0.45;

struct Harmonics {
    levels: Vec<Port>,
}

#[derive(Clone, Copy, Default)]
struct State {
    phase: Phase,
    /// The most turns a frame in the last block.
    speed: Option<f32>,
}

impl Kernel for Harmonics {
    type State = State;
    const SPARE_BLOCKS: usize = 3;

    fn new(setup: &Setup) -> Result<Self, Problem> {
        let levels = Vec::from_iter(setup.signals(LEVELS).iter().map(|&[port, _]| port));
        if levels.len() > MOST_HARMONICS {
            return Err(Problem::new(LEVELS, "it is over the limit of 64 harmonics"));
        }
        Ok(Self { levels })
    }

    fn gain(&self, setup: &Setup, field: Field) -> f32 {
        match field {
            GAIN => self.levels.iter().map(|&level| setup.bounds(level).usual_peak()).sum(),
            LEVELS => setup.most_gain(GAIN),
            _ => 0.0,
        }
    }

    fn recall(&self, setup: &Setup) -> Recall {
        Recall::of_wave(setup.bounds(FREQUENCY))
    }

    #[inline(always)]
    fn render<S: Simd>(&self, simd: S, state: &mut State, io: &mut Io) -> Life {
        let gain = io.input(GAIN);
        let [sines, cosines, real] = io.spares();
        let speed = state.phase.follow(simd, io.input(FREQUENCY), io.dt() as f32, sines);
        let speeds = [state.speed.replace(speed).unwrap_or(speed), speed];
        if gain.is_zero() {
            io.silence();
            return gain.life;
        }
        for i in 0..VECTORS {
            let phases = sines.vector(simd, i).bitcast();
            sines.set(i, Lfo::sine(phases, 0));
            cosines.set(i, Lfo::sine(phases, 1));
        }
        *real = Block::SILENT;
        *io.output(0) = Block::SILENT;
        let mut life = Life::Finished;
        for (index, &level) in self.levels.iter().enumerate().rev() {
            let level = io.input(level);
            life = life.or(level.life);
            let presence =
                speeds.map(|speed| ((0.5 - speed * (index + 1) as f32) / (0.5 - FADE_FROM)).clamp(0.0, 1.0));
            if presence == [0.0; 2] {
                continue;
            }
            let imaginary = io.output(0);
            for i in 0..VECTORS {
                let x = level.vector(simd, i).mul_add(across_block(simd, presence, i), real.vector(simd, i));
                let y = imaginary.vector(simd, i);
                real.set(i, x.mul_sub(cosines.vector(simd, i), y * sines.vector(simd, i)));
                imaginary.set(i, x.mul_add(sines.vector(simd, i), y * cosines.vector(simd, i)));
            }
        }
        gain.scale(simd, io.output(0));
        life.and(gain.life)
    }
}
