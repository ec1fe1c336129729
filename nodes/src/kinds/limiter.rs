//! A peak limiter that looks a block ahead, as the master's does.

use std::f32::consts::LOG2_10;

use crate::prelude::*;

fields! {
    /// The signal to limit. Both channels get the same gain, so the image stays put.
    INPUT = Field::audio("input").stereo();
    /// A gain before the limiting: more is louder and denser.
    DRIVE = Field::decibels("drive", 0.0).slider(0.0, 24.0);
    /// The level that no sample passes.
    CEILING = Field::decibels("ceiling", -1.0).slider(-24.0, 0.0);
    /// The time constant of recovering, which begins 0.03 s after a peak.
    RELEASE = Field::seconds("release", 0.06).range(0.001, 10.0).log_slider(0.01, 1.0);
}

/// The `Limiter` kind.
pub static KIND: Kind = Kind::new::<Limiter>("Limiter", Category::Effect, FIELDS).unvarying().doc(
    "Keeps a sound under a ceiling, by turning it down just before each peak. To see those coming, it makes \
     the sound 256 frames late.",
);

struct Limiter {
    inputs: [Port; 2],
}

#[derive(Clone, Copy, Default)]
struct State {
    held: [Block; 2],
    /// The peak of the held block, or its ceiling if that is lower.
    held_peak: f32,
    gain: LimiterGain,
}

#[inline(always)]
fn gain_of<S: Simd>(decibels: Vector<S>) -> Vector<S> {
    exp2(decibels * (LOG2_10 / 20.0))
}

impl Kernel for Limiter {
    type State = State;

    fn new(setup: &Setup) -> Result<Self, Problem> {
        Ok(Self { inputs: setup.sides(INPUT) })
    }

    fn is_stereo(&self) -> bool {
        self.inputs[0] != self.inputs[1]
    }

    fn gain(&self, setup: &Setup, field: Field) -> f32 {
        if field == INPUT { setup.most_gain(DRIVE) } else { 0.0 }
    }

    fn recall(&self, _: &Setup) -> Recall {
        Recall::Brief
    }

    #[inline(always)]
    fn render<S: Simd>(&self, simd: S, state: &mut State, io: &mut Io) -> Life {
        let inputs = [io.input(self.inputs[0]), io.input(self.inputs[1])];
        let life = inputs[0].life.or(inputs[1].life);
        let channels = 1 + usize::from(self.is_stereo());
        let is_asleep = state.held_peak == 0.0 && inputs[0].is_zero() && inputs[1].is_zero();
        let drive = io.input(DRIVE);
        let mut peak: f32 = 0.0;
        io.silence();
        for side in (0..channels).filter(|_| !is_asleep) {
            let held = &mut state.held[side];
            *io.output(side) = *held;
            let mut gain = gain_of(drive.vector(simd, 0));
            for i in 0..VECTORS {
                if drive.steady().is_none() {
                    gain = gain_of(drive.vector(simd, i));
                }
                held.set(i, inputs[side].vector(simd, i) * gain);
            }
            peak = peak.max(held.peak(simd));
        }

        let ceiling = gain_of(io.input(CEILING).column(simd, 0)).reduce_min();
        let hold = (LimiterGain::HOLD_SECONDS / io.dt() as f32) as u32;
        let release = libm::expf(-io.block_seconds() / io.input(RELEASE).frame(0));
        let gains = [state.gain.current(), state.gain.next(ceiling / peak.max(ceiling), hold, release)];
        let most = std::mem::replace(&mut state.held_peak, peak.min(ceiling));
        if is_asleep {
            return life;
        }
        for side in (0..channels).filter(|_| gains != [1.0; 2]) {
            let out = io.output(side);
            for i in 0..VECTORS {
                // Rounding can pass the ceiling when the gain falls far.
                let limited = out.vector(simd, i) * across_block(simd, gains, i);
                out.set(i, lesser(Vector::splat(simd, most), greater(Vector::splat(simd, -most), limited)));
            }
        }
        Tail::life(life)
    }
}
