use std::f64::consts::PI;

use crate::prelude::*;

/// Allpass sections in each of the two chains.
const SECTIONS: usize = 5;
/// The chains are a quarter of a turn apart from here to as far under half the rate.
const LOWEST_HERTZ: f64 = 25.0;

/// Two chains of allpasses `(c - z⁻²) / (1 - c z⁻²)`, whose outputs are the real and imaginary
/// part of a signal with no negative frequencies. They are an elliptic half-band filter, moved up
/// by a quarter of the rate.
pub struct Hilbert {
    /// For each section, `c` to the powers 1, 2, 4 and 8.
    powers: [[[f32; 4]; SECTIONS]; 2],
}

/// The last two frames into each section of a [`Hilbert`], and out of the last.
#[derive(Clone, Copy, Debug, Default)]
pub struct HilbertState([[[f32; 2]; SECTIONS + 1]; 2], f32);

fn arithmetic_geometric_mean(x: f64) -> f64 {
    (0..12).fold((1.0, x), |(a, b): (f64, f64), _| ((a + b) / 2.0, (a * b).sqrt())).0
}

/// The coefficient of section `index`, counting through both chains by turns.
fn coefficient(index: usize, lowest_turns: f64) -> f64 {
    let k = libm::tan(PI * (0.25 - lowest_turns)).powi(2);
    let log_nome = -PI * arithmetic_geometric_mean((1.0 - k * k).sqrt()) / arithmetic_geometric_mean(k);
    let angle = PI * (index + 1) as f64 / (4 * SECTIONS + 1) as f64;
    // The ratio of two theta series is the elliptic sine.
    let mut above = 0.0;
    let mut below = -1.0;
    for term in 0..12 {
        let m = f64::from(term);
        let weight = if term % 2 == 0 { 2.0 } else { -2.0 };
        above += weight * libm::exp(log_nome * (m + 0.5) * (m + 0.5)) * libm::sin((2.0 * m + 1.0) * angle);
        below += weight * libm::exp(log_nome * m * m) * libm::cos(2.0 * m * angle);
    }
    let square = (above / below).powi(2);
    let x = ((1.0 - square * k) * (1.0 - square / k)).sqrt() / (1.0 + square);
    (1.0 - x) / (1.0 + x)
}

#[inline(always)]
fn ending_in<S: Simd>(simd: S, frames: [f32; 2]) -> Vector<S> {
    let mut lanes = [0.0; LANES];
    lanes[LANES - 2..].copy_from_slice(&frames);
    lanes.simd_into(simd)
}

impl Hilbert {
    /// The chains for a sample rate.
    pub fn new(rate: f32) -> Self {
        let powers = |index| {
            let c = coefficient(index, LOWEST_HERTZ / f64::from(rate));
            [1, 2, 4, 8].map(|power| c.powi(power) as f32)
        };
        Self { powers: [0, 1].map(|chain| std::array::from_fn(|section| powers(2 * section + chain))) }
    }

    /// Turns two copies of a block into its real and imaginary part.
    #[inline(always)]
    pub fn run<S: Simd>(&self, simd: S, state: &mut HilbertState, parts: &mut [Block; 2]) {
        let late = parts[1].frames_mut();
        let last = late[BLOCK - 1];
        late.copy_within(..BLOCK - 1, 1);
        late[0] = std::mem::replace(&mut state.1, last);

        let end_of = |block: &Block| [flush(block.frames()[BLOCK - 2]), flush(block.frames()[BLOCK - 1])];
        for section in 0..SECTIONS {
            // The last vector into the section and into each of its factors, and the last out.
            let mut earlier = [[Vector::splat(simd, 0.0); 5]; 2];
            for ((earlier, ends), block) in earlier.iter_mut().zip(&mut state.0).zip(&*parts) {
                *earlier = [ending_in(simd, ends[section + 1]); 5];
                earlier[0] = ending_in(simd, std::mem::replace(&mut ends[section], end_of(block)));
            }
            // The chains take turns, so that one runs while the other waits.
            let powers = [self.powers[0][section], self.powers[1][section]];
            for i in 0..VECTORS {
                for chain in 0..2 {
                    // As in `PoleRun`, with every delay doubled.
                    let x = parts[chain].vector(simd, i);
                    let p = powers[chain];
                    let before = earlier[chain];
                    let a = x.mul_sub(p[0], before[0].slide::<{ LANES - 2 }>(x));
                    let b = before[1].slide::<{ LANES - 2 }>(a).mul_add(p[0], a);
                    let c = before[2].slide::<{ LANES - 4 }>(b).mul_add(p[1], b);
                    let y = before[4].mul_add(p[3], before[3].slide::<{ LANES - 8 }>(c).mul_add(p[2], c));
                    earlier[chain] = [x, a, b, c, y];
                    parts[chain].set(i, y);
                }
            }
        }
        for (ends, block) in state.0.iter_mut().zip(&*parts) {
            ends[SECTIONS] = end_of(block);
        }
    }
}
