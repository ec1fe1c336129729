//! Copies of a clip that four taps can read cleanly.
//!
//! A cloud has too many grains to read each through a long filter. So the long filter runs once, at
//! load: each copy uses only the lower half of its band, where a cubic spline leaves its images
//! 60 dB down, and its treble is raised by as much as the spline will dull it.

use std::f64::consts::{PI, TAU};
use std::sync::LazyLock;

use super::look_up::{FRACTION_BITS, NEAR, four_from_each};
use super::octaves::{LEVELS, halvings, looped};
use crate::prelude::*;

/// The most samples that one reader gives.
pub const MOST_READ: usize = 2 * (BLOCK + 2 * LANES);
/// The most of a clip's samples that a reader can move by and still read the copy with all the treble.
pub const MOST_FULL_STEP: f64 = 1.2;
/// The most samples of a copy that a reader moves by.
const MAX_STRIDE: f64 = 2.0 * MOST_FULL_STEP;
/// Samples of the looped clip kept after each copy, so that no block has to wrap.
const TRAIL: usize = (MOST_READ as f64 * MAX_STRIDE) as usize + NEAR + 4;
const TAPS: usize = 96;
/// In turns a sample of the copy.
const CUTOFF: f64 = 0.232;
/// How much of its second derivative is added to the B-spline (Blu's O-MOMS). This much leaves the
/// strongest image weakest.
const CURVATURE: f32 = 1.0 / 30.0;

/// One channel of a clip: at twice its rate, at its own, at half, and so on. Each copy begins a
/// sample early.
#[derive(Debug)]
pub struct Splines {
    frames: usize,
    copies: Vec<Vec<f32>>,
}

impl Splines {
    pub fn new(samples: &[f32]) -> Self {
        static FILTER: LazyLock<Vec<f32>> = LazyLock::new(|| windowed_taps(TAPS, 7.0, emphasised_lowpass));
        // `signal` has `margin` samples before the clip's first.
        let filtered = |signal: &[f32], margin: usize| -> Vec<f32> {
            signal[margin - 1 - TAPS / 2..].windows(TAPS).map(|window| dot(window, &FILTER)).collect()
        };
        let margin = TRAIL + TAPS;
        let stuffed = |index: isize| if index % 2 == 0 { 2.0 * looped(samples, index / 2) } else { 0.0 };
        let doubled: Vec<f32> =
            (-(margin as isize)..(2 * samples.len() + margin) as isize).map(stuffed).collect();
        let slower = halvings(samples.len(), margin, |index| looped(samples, index));
        let signals = std::iter::once(doubled).chain(slower).take(LEVELS);
        Self { frames: samples.len(), copies: signals.map(|signal| filtered(&signal, margin)).collect() }
    }

    pub fn copy(&self, index: usize) -> &[f32] {
        &self.copies[index]
    }

    /// Those of a clip of so many frames that have these copies, if any could.
    pub fn from_copies(frames: usize, copies: Vec<Vec<f32>>) -> Option<Self> {
        let lengths = (0..LEVELS).map(|copy| (2 * frames).div_ceil(1 << copy) + TRAIL + TAPS / 2 + 2);
        copies.iter().map(Vec::len).eq(lengths).then_some(Self { frames, copies })
    }

    /// Reads round and round from `position`, moving by `step` of the clip's samples each time.
    #[inline(always)]
    pub fn reader(&self, position: f64, step: f64) -> SplineReader<'_> {
        let frames = self.frames as f64;
        let position = if (0.0..frames).contains(&position) { position } else { position.rem_euclid(frames) };
        let copy = if step <= MOST_FULL_STEP { 0 } else { level_for(2.0 * step) };
        let scale = 2.0 / f64::from(1 << copy);
        let whole = (position * scale) as usize;
        let fixed_point = |samples: f64| (samples * f64::from(1 << FRACTION_BITS) + 0.5) as u32;
        SplineReader {
            samples: self.copies[copy][whole..].first_chunk().unwrap_or(&[0.0; TRAIL]),
            start: fixed_point(position * scale - whole as f64),
            stride: fixed_point((step * scale).min(MAX_STRIDE)),
        }
    }
}

/// The response, `x` samples from its middle, of a lowpass whose gain is the inverse of the spline's.
fn emphasised_lowpass(x: f64) -> f64 {
    const BANDS: usize = 512;
    let band = |band: usize| {
        let turns = (band as f64 + 0.5) * CUTOFF / BANDS as f64;
        libm::cos(TAU * turns * x) / spline_gain(turns)
    };
    (0..BANDS).map(band).sum()
}

/// Interpolation over one block of a clip.
#[derive(Clone, Copy)]
pub struct SplineReader<'a> {
    samples: &'a [f32; TRAIL],
    /// In samples, with as many bits of fraction as a float has.
    start: u32,
    stride: u32,
}

impl SplineReader<'_> {
    /// The values from number `index` on, for one of the processor's own vectors.
    #[inline(always)]
    pub fn read<S: Simd>(&self, simd: S, index: usize) -> S::f32s {
        const FRACTION: u32 = (1 << FRACTION_BITS) - 1;
        let first = u64::from(self.start) + u64::from(self.stride) * index as u64;
        let near = &self.samples[((first >> FRACTION_BITS) as usize).min(TRAIL - NEAR - 3)..];
        let start = first as u32 & FRACTION;
        let places = S::u32s::from_fn(simd, |lane| lane as u32) * self.stride + start;
        let t = S::f32s::from_bits((places & FRACTION) | 1f32.to_bits()) - 1.0;
        let y = four_from_each(simd, near.first_chunk().unwrap_or(&[0.0; _]), start, self.stride);
        spline(y, t)
    }
}

/// The part `t` of the way from `y[1]` to `y[2]`.
#[inline(always)]
pub(super) fn spline<S: Simd, V: SimdFloat<S, Element = f32>>(y: [V; 4], t: V) -> V {
    let second = y[1].mul_add(-2.0, y[0] + y[2]);
    let third = (y[1] - y[2]).mul_add(3.0, y[3] - y[0]);
    let slope = third.mul_add(2.0 * CURVATURE, y[2] - y[0]);
    let rise = (third * (1.0 / 3.0)).mul_add(t, second).mul_add(t, slope);
    rise.mul_add(t * 0.5, second.mul_add(1.0 / 6.0 + CURVATURE, y[1]))
}

/// The gain of that at a frequency above zero, in turns a sample.
pub(super) fn spline_gain(turns: f64) -> f64 {
    (libm::sin(PI * turns) / (PI * turns)).powi(4) * (1.0 - f64::from(CURVATURE) * (TAU * turns).powi(2))
}
