//! Bursts of noise at random times.
//!
//! Independent bursts add in power. So their sum is one noise, times the root of a power that each
//! burst raises and that then decays. That costs the same at any density.

use std::f32::consts::{LN_10, LOG2_10};

use crate::prelude::*;

fields! {
    /// Particles a second. Once they overlap, more of them are no louder.
    DENSITY = Field::signal("density", 60.0).range(0.0, 48_000.0).log_slider(1.0, 20_000.0).unit(Unit::PerSecond);
    /// The time in which each falls by 60 dB.
    DECAY = Field::seconds("decay", 0.01).range(0.0001, 2.0).log_slider(0.0005, 0.3);
    /// How much softer than the loudest a particle may be. Most are soft, and a few stand out.
    SCATTER = Field::decibels("scatter", 18.0).range(0.0, 60.0);
    /// The level.
    GAIN = Field::level();
}

/// The `Particles` kind.
pub static KIND: Kind = Kind::new::<Particles>("Particles", Category::Source, FIELDS).doc(
    "Tiny bursts at random times, from single cracks to a dense wash: fire, gravel, rain or crumpled paper. \
     Their spectrum is flat, so shape it with an `Equaliser`.",
);

/// The inputs that decide what a stream sounds like; see the fields of the same names.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub struct Stream {
    pub density: f32,
    pub decay: f32,
    pub scatter: f32,
}

impl Stream {
    /// Its mean power against that of white `Noise`.
    pub fn power(&self) -> f32 {
        self.overlap() / (1.0 + self.overlap())
    }

    /// The time in which a particle's power falls by 1/e.
    fn time_constant(&self) -> f32 {
        self.decay / (2.0 * NEPERS_IN_60_DB)
    }

    /// How many of the loudest particles would have to sound at once to be as loud, on average.
    fn overlap(&self) -> f32 {
        // The mean of exp(-k √u), for u from 0 to 1.
        let k = (self.scatter * (LN_10 / 10.0)).max(0.03);
        let mean_power = 2.0 * (1.0 - libm::expf(-k) * (1.0 + k)) / (k * k);
        self.density * self.time_constant() * mean_power
    }
}

struct Particles {
    most_gain: f32,
}

#[derive(Clone, Copy, Default)]
struct State {
    blocks: u64,
    power: f32,
    overlap: Cached<Stream, f32>,
}

impl Kernel for Particles {
    type State = State;

    fn new(setup: &Setup) -> Result<Self, Problem> {
        Ok(Self { most_gain: setup.most_gain(GAIN) })
    }

    #[inline(always)]
    fn render<S: Simd>(&self, simd: S, state: &mut State, io: &mut Io) -> Life {
        let density = io.input(DENSITY);
        let gain = io.input(GAIN);
        let read = |field: Field| io.input(field).frame(BLOCK / 2);
        let stream = Stream { density: read(DENSITY), decay: read(DECAY), scatter: read(SCATTER) };
        let overlap = *state.overlap.get(stream, || stream.overlap());
        let dt = io.dt() as f32;
        let radians = dt / stream.time_constant();
        let random = io.random().fork(state.blocks);
        state.blocks += 1;

        let is_ringing = state.power.sqrt() * ring_gain(io, &gain, self.most_gain) > SILENCE;
        let births = gate_life(&density, io);
        if gain.is_zero() || (density.is_zero() && !is_ringing) {
            // Unheard, it tends to its mean.
            let mean = overlap / (1.0 + overlap);
            state.power = flush(mean + (state.power - mean) * libm::expf(-radians * BLOCK as f32));
            io.silence();
            return if is_ringing { Tail::life(births) } else { births }.and(gain.life);
        }

        let chance = (stream.density * dt).max(1e-12);
        let mut powers = PoleRun::new(simd, radians, state.power);
        // A particle has the same energy at every rate. A frame that is due several gets their sum.
        let loudest = -libm::expm1f(-radians) / radians * chance.max(1.0) / (1.0 + overlap);
        let per_hertz = 1.0 / (dt * REFERENCE_RATE);
        let mut indices = Bits::from_fn(simd, |lane| lane as u32);
        let out = io.output(0);
        for i in 0..VECTORS {
            let draws = random.noise(indices + BLOCK as u32).abs() * (1.0 / chance.min(1.0));
            let is_born = draws.simd_lt(1.0);
            // The offset keeps the power out of the subnormal range.
            let mut added = Vector::splat(simd, 1e-20);
            if is_born.any_true() {
                let levels = exp2(draws.sqrt() * (stream.scatter * (-LOG2_10 / 10.0)));
                added = is_born.select(levels * loudest, added);
            }
            let amplitudes = (powers.next(added) * per_hertz).sqrt();
            out.set(i, amplitudes * random.noise(indices) * gain.vector(simd, i));
            indices += LANES as u32;
        }
        state.power = flush(powers.last());
        Tail::life(births).and(gain.life)
    }
}
