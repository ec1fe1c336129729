//! One mode: a sine that swells quickly and then decays, and how it is fitted to a wave.

use std::f64::consts::TAU;
use std::ops::{Range, RangeInclusive};

use realfft::num_complex::Complex64;

use super::spectra::RATE;
use super::spiral::Spiral;

/// Time constants, in samples.
const LIFE: RangeInclusive<f64> = 24.0..=200_000.0;
const SWELL: RangeInclusive<f64> = 0.25..=96.0;
const TURNS: RangeInclusive<f64> = 25.0 / RATE as f64..=0.42;
/// After so many time constants, a mode no longer matters to a fit.
const LIVES: f64 = 7.0;

/// `amplitude (1 - exp(-n / swell)) exp(-n / life) sin(2π turns n)`, for `n` samples after `start`.
#[derive(Clone, Copy, Debug)]
pub struct Sine {
    pub start: f64,
    pub turns: f64,
    pub life: f64,
    pub swell: f64,
    pub amplitude: f64,
}

/// A number for each way in which a mode can change, in units that change its wave about equally.
#[derive(Clone, Copy, Default)]
pub struct Change {
    /// In nepers.
    pub level: f64,
    pub life: f64,
    pub swell: f64,
    /// In radians, by moving its start.
    pub phase: f64,
    /// In radians over its life.
    pub pitch: f64,
}

/// What the wave has in common with a sine and with its cosine.
struct Overlap {
    /// The sum of the wave times the sine's complex form.
    product: Complex64,
    /// The sums of that form's squared size, and of its square.
    energy: f64,
    square: Complex64,
}

fn within(value: f64, range: RangeInclusive<f64>) -> f64 {
    value.clamp(*range.start(), *range.end())
}

impl Sine {
    pub fn hertz(&self) -> f32 {
        self.turns as f32 * RATE
    }

    /// Whether it lasts long enough to have a clear pitch.
    pub fn rings(&self) -> bool {
        self.ringing() > 1.0
    }

    /// How many times longer it lasts than a clear pitch needs.
    pub fn ringing(&self) -> f64 {
        (self.life * self.turns / 12.0).min(self.life / 400.0)
    }

    pub fn energy(&self) -> f64 {
        0.5 * self.amplitude * self.amplitude * self.sum_of_squares(0.0).re
    }

    /// The samples in which it matters.
    pub fn span(&self) -> Range<usize> {
        self.start as usize..(self.start + LIVES * self.life) as usize
    }

    /// It is the first of these, less the second.
    fn spirals(&self) -> [Spiral; 2] {
        [0.0, 1.0 / self.swell].map(|faster| Spiral {
            start: self.start,
            rate: Complex64::new(-1.0 / self.life - faster, TAU * self.turns),
        })
    }

    /// The sum of the square of its envelope, turned by so many radians a sample. It runs on past any wave's end.
    fn sum_of_squares(&self, radians: f64) -> Complex64 {
        let term = |swells: f64| Complex64::new(2.0 / self.life + swells / self.swell, -radians).inv();
        term(0.0) - 2.0 * term(1.0) + term(2.0)
    }

    pub fn add_to(&self, wave: &mut [f32], gain: f64) {
        let [slow, quick] = self.spirals();
        slow.add_to(wave, gain * self.amplitude);
        quick.add_to(wave, -gain * self.amplitude);
    }

    fn overlap(&self, wave: &[f32]) -> Overlap {
        let [slow, quick] = self.spirals().map(|spiral| spiral.products([wave], LIVES)[0]);
        Overlap {
            product: slow - quick,
            energy: self.sum_of_squares(0.0).re,
            square: self.sum_of_squares(2.0 * TAU * self.turns),
        }
    }

    /// The slope of a loss along each change, from its slope along each sample, and from that times the sample's index.
    pub fn slopes(&self, by_sample: &[f32], timed: &[f32]) -> Change {
        let [slow, quick] = self.spirals().map(|spiral| {
            let [plain, timed] = spiral.products([by_sample, timed], LIVES).map(|sum| sum * self.amplitude);
            [plain, timed - plain * self.start, plain * spiral.rate]
        });
        let [plain, aged, moving] = [0, 1, 2].map(|sum| slow[sum] - quick[sum]);
        Change {
            level: plain.im,
            life: aged.im / self.life,
            swell: -quick[1].im / self.swell,
            phase: moving.im / (TAU * self.turns),
            pitch: aged.re / self.life,
        }
    }

    pub fn changed(&self, by: Change) -> Self {
        Self {
            start: (self.start - by.phase / (TAU * self.turns)).max(0.0),
            turns: within(self.turns + by.pitch / (TAU * self.life), TURNS),
            life: within(self.life * by.life.exp(), LIFE),
            swell: within(self.swell * by.swell.exp(), SWELL),
            amplitude: self.amplitude * by.level.exp(),
        }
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
                        let none = Change::default();
                        let moved = self.changed(match axis {
                            0 => Change { pitch: 0.4 * direction, ..none },
                            1 => Change { phase: -direction * start_step * TAU * self.turns, ..none },
                            _ => Change { life: 0.35 * direction, ..none },
                        });
                        let score = score(&moved);
                        if score <= best {
                            break;
                        }
                        self = moved;
                        best = score;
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
