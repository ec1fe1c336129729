//! One decaying sine, and how it is fitted to a wave.

use std::f64::consts::TAU;

use realfft::num_complex::Complex64;

use super::spectra::RATE;
use crate::analysis::dot;

/// Samples that share one table of the wave.
const CHUNK: usize = 64;
/// Time constants, in samples.
const LIFE: std::ops::RangeInclusive<f64> = 24.0..=200_000.0;

/// `amplitude exp(-n / life) sin(2π turns n)`, for `n` samples after `start`.
#[derive(Clone, Copy, Debug)]
pub struct Sine {
    pub start: f64,
    pub turns: f64,
    pub life: f64,
    pub amplitude: f64,
}

/// What the wave has in common with a sine and with its cosine.
struct Overlap {
    /// The sum of the wave times the sine's complex form.
    product: Complex64,
    /// The sums of that form's squared size, and of its square.
    energy: f64,
    square: Complex64,
}

impl Sine {
    pub fn hertz(&self) -> f32 {
        self.turns as f32 * RATE
    }

    /// Whether it lasts long enough to have a clear pitch.
    pub fn rings(&self) -> bool {
        self.life * self.turns > 12.0 && self.life > 400.0
    }

    pub fn energy(&self) -> f64 {
        self.amplitude * self.amplitude * self.life / 4.0
    }

    fn after(&self, samples: f64) -> Complex64 {
        Complex64::from_polar((-samples / self.life).exp(), TAU * self.turns * samples)
    }

    /// Hands `visit` each chunk of its first `lives` time constants: the chunk's place, the complex form on
    /// its first sample, and the real and imaginary parts of what that is multiplied by on the others.
    fn each_chunk(
        &self,
        length: usize,
        lives: f64,
        mut visit: impl FnMut(std::ops::Range<usize>, Complex64, [&[f32]; 2]),
    ) {
        let step = self.after(1.0);
        let mut table = [[0.0; CHUNK]; 2];
        let mut leap = Complex64::ONE;
        let [cosines, sines] = &mut table;
        for (cosine, sine) in cosines.iter_mut().zip(sines) {
            *cosine = leap.re as f32;
            *sine = leap.im as f32;
            leap *= step;
        }
        let first = self.start.ceil();
        let end = length.min((first + lives * self.life) as usize);
        let mut form = self.after(first - self.start);
        for from in (first as usize..end).step_by(CHUNK) {
            visit(from..end.min(from + CHUNK), form, [&table[0], &table[1]]);
            form *= leap;
        }
    }

    pub fn add_to(&self, wave: &mut [f32], gain: f64) {
        self.each_chunk(wave.len(), 10.0, |places, form, [re, im]| {
            let form = form * self.amplitude * gain;
            for ((sample, re), im) in wave[places].iter_mut().zip(re).zip(im) {
                *sample += form.im as f32 * re + form.re as f32 * im;
            }
        });
    }

    fn overlap(&self, wave: &[f32]) -> Overlap {
        let mut product = Complex64::ZERO;
        self.each_chunk(wave.len(), 6.0, |places, form, [re, im]| {
            product +=
                form * Complex64::new(dot(&wave[places.clone()], re).into(), dot(&wave[places], im).into());
        });
        // These sums run on past the wave's end, so that no mode outlasts the recording by much.
        let energy = 0.5 * self.life;
        Overlap { product, energy, square: Complex64::new(2.0 / self.life, -2.0 * TAU * self.turns).inv() }
    }

    /// The weights of the cosine and of the sine that are nearest to the wave, and the energy that they explain.
    fn in_any_phase(&self, wave: &[f32]) -> ([f64; 2], f64) {
        let Overlap { product, energy, square } = self.overlap(wave);
        let [cos_cos, sin_sin, cos_sin] =
            [energy + square.re, energy - square.re, square.im].map(|sum| 0.5 * sum);
        let determinant = cos_cos * sin_sin - cos_sin * cos_sin + 1e-6 * energy * energy;
        let cos = (product.re * sin_sin - product.im * cos_sin) / determinant;
        let sin = (product.im * cos_cos - product.re * cos_sin) / determinant;
        ([cos, sin], cos * product.re + sin * product.im)
    }

    /// The amplitude that is nearest to the wave, and the energy that it explains.
    fn in_own_phase(&self, wave: &[f32]) -> (f64, f64) {
        let Overlap { product, energy, square } = self.overlap(wave);
        let amplitude = product.im.max(0.0) / (0.5 * (energy - square.re) + 1e-3 * energy);
        (amplitude, amplitude * product.im)
    }

    /// Moves its start, pitch and decay while that raises `score`, by steps that shrink from `step`.
    fn climb(mut self, mut step: f64, start_step: f64, rounds: usize, score: impl Fn(&Self) -> f64) -> Self {
        let mut best = score(&self);
        for _ in 0..rounds {
            for axis in 0..3 {
                for direction in [step, -step] {
                    for _ in 0..4 {
                        let mut moved = self;
                        match axis {
                            0 => {
                                moved.turns = (self.turns + direction / (16.0 * self.life))
                                    .clamp(25.0 / f64::from(RATE), 0.42)
                            }
                            1 => moved.start = (self.start + direction * start_step).max(0.0),
                            _ => {
                                moved.life =
                                    (self.life * (0.5 * direction).exp2()).clamp(*LIFE.start(), *LIFE.end())
                            }
                        }
                        let score = score(&moved);
                        if score <= best {
                            break;
                        }
                        (self, best) = (moved, score);
                    }
                }
            }
            step *= 0.45;
        }
        self
    }

    /// The nearby sine that explains the most of the wave.
    pub fn fitted(self, wave: &[f32], step: f64) -> Self {
        let mut sine = self.climb(step, self.life / 4.0, 5, |sine| sine.in_any_phase(wave).1);
        // A mode starts from rest, so its phase is set by moving its start within one cycle.
        let [cos, sin] = sine.in_any_phase(wave).0;
        sine.start -= cos.atan2(sin) / (TAU * sine.turns);
        if sine.start < -0.05 / sine.turns {
            sine.start += 1.0 / sine.turns;
        }
        sine.start = sine.start.max(0.0);
        let sine = sine.climb(0.4, 0.1 / sine.turns, 3, |sine| sine.in_own_phase(wave).1);
        Self { amplitude: sine.in_own_phase(wave).0, ..sine }
    }
}
