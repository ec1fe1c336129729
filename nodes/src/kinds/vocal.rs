//! A train of pulses that is never quite regular, as from vocal folds or a creaking hinge.
//!
//! The harmonics fall by a constant ratio `a`, so their sum has a closed form (Moorer, 1976):
//! `Σ aᵏ⁻¹ sin kθ = (sin θ - aⁿ (sin (n + 1)θ - a sin nθ)) / (1 - 2a cos θ + a²)`, for `k` from 1 to `n`.

use std::f32::consts::LOG2_E;

use crate::prelude::*;

fields! {
    /// The pitch. Below about 40 Hz the pulses are heard singly, as a creak or a growl.
    FREQUENCY = Field::hertz("frequency", 220.0).log_slider(20.0, 4000.0);
    /// How rich it is: the harmonics fall by 8.7 dB over each so many. Near 0 it is a sine.
    HARMONICS = Field::signal("harmonics", 8.0).range(0.1, 200.0).log_slider(0.3, 60.0);
    /// How much the pitch wavers from one cycle to the next: at 1, by about two semitones.
    JITTER = Field::fraction("jitter", 0.2);
    /// How much the cycles differ in level. Every other one is weaker, which adds the octave below.
    ROUGHNESS = Field::fraction("roughness", 0.1);
    /// How much of it is noise, which comes in puffs with the cycles. At 1 it is a whisper.
    BREATH = Field::fraction("breath", 0.1);
    /// The level.
    GAIN = Field::level();
}

/// The `Vocal` kind.
pub static KIND: Kind = Kind::new::<Vocal>("Vocal", Category::Source, FIELDS).doc(
    "The raw sound of a voice: a cry, a bark, a growl or a creak. Give it a mouth with a `Formant` or an \
     `Equaliser`.",
);

/// Its root mean square, whatever its settings.
pub const LEVEL: f32 = 0.2;
/// The highest harmonic, in turns a frame.
const TOP: f32 = 0.48;
/// The deviation of the pitch at a `jitter` of 1. It goes as the square of that.
pub const MOST_JITTER: f32 = 0.12;

struct Vocal;

#[derive(Clone, Copy, Default)]
struct State {
    cycle: u32,
    /// How far it is through that cycle.
    part: f32,
    /// How far this cycle is off pitch. Its deviation is 1.
    drift: f32,
    blocks: u64,
}

/// The harmonics up to [`TOP`], with a root mean square of 1, at `angle` turns from a pulse.
#[inline(always)]
fn pulses<S: Simd>(angle: Vector<S>, turns: Vector<S>, harmonics: Vector<S>) -> Vector<S> {
    let octaves = Vector::splat(angle.simd, -LOG2_E) / harmonics;
    let a = exp2(octaves);
    // The harmonic after the last fades in as there is room for it, so that a glide does not click.
    let room = greater(turns.recip() * TOP - 1.0, 0.0);
    let count = room.floor();
    let rest = exp2(greater(octaves * count, -60.0));
    let next = sin_turns(angle * (count + 1.0));
    let above = sin_half_turns(angle + angle) - rest * (next - a * sin_turns(angle * count));
    let half = sin_half_turns(angle);
    let gap = -a + 1.0;
    let below = gap * gap + a * half * half * 4.0;
    (above / below + rest * next * (room - count)) * (gap * (a + 1.0) * 2.0).sqrt()
}

impl Kernel for Vocal {
    type State = State;

    fn new(_: &Setup) -> Result<Self, Problem> {
        Ok(Self)
    }

    #[inline(always)]
    fn render<S: Simd>(&self, simd: S, state: &mut State, io: &mut Io) -> Life {
        let gain = io.input(GAIN);
        if gain.is_zero() {
            io.silence();
            return gain.life;
        }
        let frequency = io.input(FREQUENCY);
        let harmonics = io.input(HARMONICS);
        let jitter = io.input(JITTER).frame(0);
        let roughness = io.input(ROUGHNESS);
        let breath = io.input(BREATH);
        let dt = io.dt() as f32;
        let random = io.random();
        state.blocks += 1;
        let hiss = random.fork(state.blocks << 32);
        // Makes up for the power of uniform values and of the puffs, and keeps the power per hertz.
        let hiss_level = 2.27 / (dt * REFERENCE_RATE).sqrt();
        let out = io.output(0);
        for i in 0..VECTORS {
            let detuning = 1.0 + MOST_JITTER * jitter * jitter * state.drift;
            let turns = lesser(frequency.vector(simd, i) * (dt * detuning), 0.5);
            let places = running_sum(turns) + state.part;
            let whole = places.floor();
            let angle = places - whole - 0.5;
            let cycles = whole.to_int::<Bits<S>>() + state.cycle;

            // A cycle's level changes half a turn from the pulse, where every harmonic is zero.
            let rough = roughness.vector(simd, i);
            let alternation = (cycles & 1).to_float::<Vector<S>>() - 0.5;
            let shimmer = (alternation + random.noise(cycles)) * rough + 1.0;
            let airy = breath.vector(simd, i);
            let voiced = ((-(airy * airy) + 1.0) / (rough * rough * (7.0 / 12.0) + 1.0)).sqrt();
            let tone = pulses(angle, turns, harmonics.vector(simd, i)) * shimmer * voiced;
            let puff = (-angle.abs() + 1.0) * airy * hiss_level;
            let air = hiss.noise(Bits::from_fn(simd, |lane| (i * LANES + lane) as u32)) * puff;
            out.set(i, (tone + air) * gain.vector(simd, i) * LEVEL);

            state.part = places[LANES - 1] - whole[LANES - 1];
            if cycles[LANES - 1] != state.cycle {
                state.cycle = cycles[LANES - 1];
                state.drift = 0.6 * state.drift + 1.386 * random.bipolar(state.cycle.into());
            }
        }
        gain.life
    }
}
