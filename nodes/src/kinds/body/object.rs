//! Draws an object's modes from their statistics.
//!
//! The modes that stand out are spaced as a beam's are, evenly in the root of their frequency, and each is
//! moved at random. The rest overlap, so they are heard as noise: sixteen broad bands, each with its own decay.

use std::f32::consts::{LN_2, LOG2_10, LOG2_E};

use crate::prelude::*;

/// The root of the summed squares of the modes' amplitudes.
pub const LEVEL: f32 = 0.2;
/// The most modes that stand out.
pub const MOST_MODES: usize = 64;
/// The bands of noise come first, and then the modes.
pub const BANKS: usize = 1 + MOST_MODES / LANES;
/// A band's decay in nepers a second, over the hertz to the next. The bands then sum flat within 1.2 dB.
const OVERLAP: f32 = 2.0;
/// Bands that overlap by `x` with opposite signs keep `x / sinh x` of their power. This makes up for it.
const OVERLAP_GAIN: f32 = 1.813;
/// The humps in an octave, of each wave that makes up the ripple. They never fall into step.
const RIPPLES: [f32; 3] = [0.43, 0.79, 1.27];

/// The inputs that decide what an object sounds like; see the fields of the same names. Its size is worked in.
#[derive(Clone, Copy, PartialEq)]
pub struct Object {
    pub lowest: f32,
    pub highest: f32,
    pub peak: f32,
    pub rolloff: f32,
    pub ripple: f32,
    pub decay: f32,
    pub damping: f32,
    pub linger: f32,
    pub modes: usize,
    pub shape: u32,
}

/// Sixteen modes, or the sixteen bands.
#[derive(Clone, Copy, Default)]
pub struct Bank {
    pub tuning: Tuning,
    /// Of a mode, after a full strike. Of a band, what noise is scaled by to be as loud.
    pub amplitudes: [f32; LANES],
    /// How many octaves each is above the peak; 0 if it is not.
    pub treble: [f32; LANES],
}

/// An object, tuned to a time step.
#[derive(Clone, Copy, Default)]
pub struct Spectrum {
    pub banks: [Bank; BANKS],
    /// The part of its power that each band keeps over half a vector of frames.
    pub kept: [f32; LANES],
}

impl Object {
    /// How many of the [`BANKS`] it uses.
    pub fn banks(&self) -> usize {
        1 + self.modes.div_ceil(LANES)
    }

    #[inline(always)]
    pub fn spectrum<S: Simd>(&self, simd: S, dt: f32) -> Spectrum {
        let highest = self.highest.max(1.5 * self.lowest);
        let peak = self.peak.max(self.lowest).min(highest);
        let band_octaves = libm::log2f(highest / self.lowest) / LANES as f32;
        let root_step = (highest.sqrt() - self.lowest.sqrt()) / self.modes as f32;
        let random = Random::new(self.shape.into());
        let zero = Vector::splat(simd, 0.0);
        let mut spectrum = Spectrum::default();
        // Of the bands, and of the modes.
        let mut total_powers = [0.0; 2];
        for (index, bank) in spectrum.banks.iter_mut().enumerate().take(self.banks()) {
            let is_noise = index == 0;
            let lanes = Bits::from_fn(simd, |lane| lane as u32);
            let mut draws = [zero; 3];
            let hertz;
            // The octaves that each stands for, but for a common factor.
            let mut widths = zero + 1.0;
            if is_noise {
                hertz = exp2((lane_numbers(simd) + 0.5) * band_octaves) * self.lowest;
            } else {
                for (label, draw) in draws.iter_mut().enumerate() {
                    *draw = random.noise(lanes + ((3 * index + label) * LANES) as u32);
                }
                let numbers = lane_numbers(simd) + ((index - 1) * LANES) as f32;
                let roots = (numbers + draws[0] * lesser(numbers, 0.45)) * root_step + self.lowest.sqrt();
                hertz = roots * roots;
                widths = numbers.simd_lt(self.modes as f32).select(widths / roots, zero);
            }
            let [_, loudness, life] = draws;

            let octaves = log2(hertz * (1.0 / peak));
            let treble = greater(octaves, 0.0);
            let mut level = (octaves - treble) * 2.0 - treble * (self.rolloff * (LOG2_10 / 10.0));
            for (wave, humps) in (0..).zip(RIPPLES) {
                level += sin_turns(octaves * humps + random.unit(wave)) * (2.0 * self.ripple);
            }
            let powers = exp2(greater(level + loudness.abs() * 5.0, -60.0)) * widths;
            total_powers[usize::from(!is_noise)] += powers.reduce_sum();
            let mut nepers = exp2(treble * self.damping + life * 0.6) * (NEPERS_IN_60_DB * dt / self.decay);
            let amplitudes;
            if is_noise {
                let exponents = nepers * (-LOG2_E * LANES as f32 / self.linger);
                spectrum.kept = *exp2(greater(exponents, -20.0));
                nepers = lesser(hertz * (OVERLAP * LN_2 * band_octaves * dt), MOST_NEPERS);
                // Noise with a power of 1/3 comes out of a resonator with 1 / (12 nepers), and a sine has 1/2.
                let signs = (lanes & 1).to_float::<Vector<S>>() * 2.0 - 1.0;
                amplitudes = (powers * nepers * (6.0 * OVERLAP_GAIN)).sqrt() * signs;
            } else {
                amplitudes = powers.sqrt().copysign(loudness);
            }
            let tuning = Tuning::new(hertz * dt, nepers);
            *bank = Bank { tuning, amplitudes: *amplitudes, treble: *treble };
        }
        for (index, bank) in spectrum.banks.iter_mut().enumerate().take(self.banks()) {
            let scale = LEVEL / total_powers[index.min(1)].sqrt();
            bank.amplitudes = *(Vector::load_array_ref(simd, &bank.amplitudes) * scale);
        }
        spectrum
    }
}
