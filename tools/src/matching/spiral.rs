//! A complex exponential, of which modes are made.

use std::ops::Range;

use realfft::num_complex::Complex64;

use crate::analysis::dot;

/// Samples that share one table of the wave.
const CHUNK: usize = 64;

/// `exp(rate n)`, for `n` samples after `start`.
#[derive(Clone, Copy)]
pub struct Spiral {
    pub start: f64,
    pub rate: Complex64,
}

impl Spiral {
    /// Hands `visit` each chunk of its first `lives` time constants: the chunk's place, the value on
    /// its first sample, and the real and imaginary parts of what that is multiplied by on the others.
    fn each_chunk(
        &self,
        length: usize,
        lives: f64,
        mut visit: impl FnMut(Range<usize>, Complex64, [&[f32]; 2]),
    ) {
        let step = self.rate.exp();
        let mut cosines = [0.0; CHUNK];
        let mut sines = [0.0; CHUNK];
        cosines[0] = 1.0;
        // Each pass doubles what the table holds.
        let mut leap = step;
        for known in (0..CHUNK.ilog2()).map(|pass| 1 << pass) {
            for at in 0..known {
                cosines[known + at] = cosines[at] * leap.re as f32 - sines[at] * leap.im as f32;
                sines[known + at] = cosines[at] * leap.im as f32 + sines[at] * leap.re as f32;
            }
            leap *= leap;
        }
        let first = self.start.ceil();
        let end = length.min((first - lives / self.rate.re) as usize);
        let mut value = (self.rate * (first - self.start)).exp();
        for from in (first as usize..end).step_by(CHUNK) {
            visit(from..end.min(from + CHUNK), value, [&cosines, &sines]);
            value *= leap;
        }
    }

    /// Adds its imaginary part.
    pub fn add_to(&self, wave: &mut [f32], amplitude: f64) {
        self.each_chunk(wave.len(), 10.0, |places, value, [re, im]| {
            let value = value * amplitude;
            for ((sample, re), im) in wave[places].iter_mut().zip(re).zip(im) {
                *sample += value.im as f32 * re + value.re as f32 * im;
            }
        });
    }

    /// The sum of its first `lives` time constants times each wave. The waves are equally long.
    pub fn products<const N: usize>(&self, waves: [&[f32]; N], lives: f64) -> [Complex64; N] {
        let mut sums = [Complex64::ZERO; N];
        self.each_chunk(waves[0].len(), lives, |places, value, [re, im]| {
            for (sum, wave) in sums.iter_mut().zip(waves) {
                let chunk = &wave[places.clone()];
                *sum += value * Complex64::new(dot(chunk, re).into(), dot(chunk, im).into());
            }
        });
        sums
    }
}
