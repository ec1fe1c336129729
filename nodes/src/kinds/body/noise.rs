//! The modes that overlap, and so are heard as noise: a few broad bands, each with its own decay.
//!
//! Such modes have no phase to keep. So each band is only a power, which what drives the object raises. A
//! broad resonator sounds it, and gets one random kick for each vector of frames. That is as white as noise on
//! every frame, and takes far less work.

use std::f32::consts::{LN_2, LOG2_E, TAU};

use super::object::{LEVEL, Object};
use crate::prelude::*;

const BANDS: usize = 8;
/// A resonator's decay in nepers a second, over the hertz to the next. They then sum flat within 1.2 dB.
const OVERLAP: f32 = 2.0;
/// Resonators that overlap by `x` with opposite signs keep `x / sinh x` of their power. This makes up for it.
const OVERLAP_GAIN: f32 = 1.813;
/// Rubbing counts for less above this, so that what only a high sample rate can hold adds nothing.
const CORNER_HERTZ: f32 = 3000.0;
/// Keeps a power out of the subnormal range.
const FLOOR: f32 = 1e-20;

/// An object's bands, tuned to a time step, with a lane for each.
#[derive(Clone, Copy, Default)]
pub struct Bands {
    /// The largest kick after a full strike.
    kicks: [f32; LANES],
    /// The part of its power that each keeps over half a vector.
    kept: [f32; LANES],
    treble: [f32; LANES],
    /// The resonators' poles for a whole vector.
    leap: [[f32; LANES]; 2],
    /// Each resonator's cosine and sine, over the frames of one vector.
    waves: [[[f32; LANES]; 2]; BANDS],
}

impl Bands {
    #[inline(always)]
    pub fn new<S: Simd>(simd: S, object: &Object, dt: f32) -> Self {
        let lanes = lane_numbers(simd);
        let octaves = libm::log2f(object.highest / object.lowest) / BANDS as f32;
        let hertz = exp2((lesser(lanes, BANDS as f32) + 0.5) * octaves) * object.lowest;
        let response = object.response(hertz, octaves);
        let powers = lanes.simd_lt(BANDS as f32).select(response.powers, Vector::splat(simd, 0.0));
        let turns = hertz * dt;
        let nepers = lesser(turns * (OVERLAP * LN_2 * octaves), 1.0);
        // Kicks from -1 to 1 come out of a resonator with a power of 1 / (12 nepers LANES), and a sine has 1/2.
        let scale = LEVEL * LEVEL / powers.reduce_sum() * 6.0 * LANES as f32 * OVERLAP_GAIN;
        let signs = Vector::from_fn(simd, |lane| if lane % 2 == 0 { -1.0 } else { 1.0 });
        let mut waves = [[[0.0; LANES]; 2]; BANDS];
        for (band, wave) in waves.iter_mut().enumerate() {
            *wave = pole(lanes * turns[band], lanes * nepers[band]);
        }
        let fading = response.losses * (-LOG2_E * LANES as f32 * dt / object.linger);
        Self {
            kicks: *((powers * nepers * scale).sqrt() * signs * presence(turns)),
            kept: *exp2(greater(fading, -20.0)),
            treble: *response.treble,
            leap: pole(turns * LANES as f32, nepers * LANES as f32),
            waves,
        }
    }
}

/// What the bands hold.
#[derive(Clone, Copy, Default)]
pub struct Wash {
    /// Against those of a full strike.
    powers: [f32; LANES],
    resonators: [[f32; LANES]; 2],
    /// What each vector of this block adds to the powers.
    energies: [f32; VECTORS],
    /// The state of the lowpass through which it measures rubbing.
    dull_input: f32,
}

impl Wash {
    /// Takes up a block of `strikes`, and of `input` times `coupling`.
    #[inline(always)]
    pub fn take_up<S: Simd>(&mut self, simd: S, strikes: &Block, input: &Signal, coupling: f32, dt: f32) {
        let mut lowpass = PoleRun::new(simd, TAU * CORNER_HERTZ * dt, self.dull_input);
        // White noise keeps its power.
        let scale = 1.0 - lowpass.pole() * lowpass.pole();
        for (i, energy) in self.energies.iter_mut().enumerate() {
            let mut squares = strikes.vector(simd, i) * strikes.vector(simd, i);
            if !input.is_zero() {
                let dull = lowpass.next(input.vector(simd, i) * coupling + FLOOR.sqrt());
                squares += dull * dull * scale;
            }
            *energy = squares.reduce_sum();
        }
        self.dull_input = if input.is_zero() { 0.0 } else { lowpass.last() };
    }

    /// Writes a block, and returns about the level that is left. Each vector gets a kick from a lane of `draws`.
    /// What it has taken up loses `dullness` doublings of amplitude for each octave above the peak.
    #[inline(always)]
    pub fn run<S: Simd>(
        &mut self,
        bands: &Bands,
        draws: Vector<S>,
        gain: f32,
        dullness: f32,
        out: &mut Block,
    ) -> f32 {
        let simd = draws.simd;
        let [leap_re, leap_im] = &bands.leap;
        let leap = [Vector::load_array_ref(simd, leap_re), Vector::load_array_ref(simd, leap_im)];
        let kicks = Vector::load_array_ref(simd, &bands.kicks) * gain;
        let kept = Vector::load_array_ref(simd, &bands.kept);
        let taken = exp2(Vector::load_array_ref(simd, &bands.treble) * (-2.0 * dullness));
        let mut powers = Vector::load_array_ref(simd, &self.powers) + FLOOR;
        let mut z =
            [Vector::load_array(simd, self.resonators[0]), Vector::load_array(simd, self.resonators[1])];
        let mut starts = [[[0.0; LANES]; 2]; VECTORS];
        for ((start, &draw), energy) in starts.iter_mut().zip(draws.as_array()).zip(&mut self.energies) {
            powers *= kept;
            z[0] += powers.sqrt() * kicks * draw;
            *start = [*z[0], *z[1]];
            z = times(z, leap);
            powers = powers * kept + (taken * std::mem::take(energy) + FLOOR);
        }
        for (i, [re, im]) in starts.iter().enumerate() {
            let mut sums = [Vector::splat(simd, 0.0); 2];
            for (band, [cosines, sines]) in bands.waves.iter().enumerate() {
                sums[0] = Vector::load_array_ref(simd, sines).mul_add(re[band], sums[0]);
                sums[1] = Vector::load_array_ref(simd, cosines).mul_add(im[band], sums[1]);
            }
            out.set(i, sums[0] + sums[1]);
        }
        self.powers = *powers;
        self.resonators = [*flushed(z[0]), *flushed(z[1])];
        // The lowest band lasts longest.
        powers[0].sqrt() * LEVEL * gain + (z[0].abs() + z[1].abs()).reduce_max()
    }
}
