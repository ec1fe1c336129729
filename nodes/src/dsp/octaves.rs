use std::f64::consts::PI;

use crate::prelude::*;

/// Copies of a clip, each at half the rate of the one before.
const LEVELS: usize = 7;
/// The most samples that a reader moves by in a frame. At this speed the four taps of every lane
/// lie within two loads, at every vector width.
const MAX_STEP: f64 = 1.33;
/// Samples of the looped clip kept before and after each copy, so that no block has to wrap.
const LEAD: usize = 1;
const TRAIL: usize = BLOCK * 4 / 3 + NEAR + 3;
/// The samples that one vector's taps can be among.
const NEAR: usize = 2 * LANES;
const FRACTION_BITS: u32 = 23;
/// The length of the filter that halves the rate.
const TAPS: usize = 48;

/// One channel of a clip, with low-passed copies so that it can be read fast with little aliasing.
#[derive(Debug)]
pub struct Octaves {
    frames: usize,
    levels: Vec<Vec<f32>>,
}

impl Octaves {
    pub(crate) fn new(samples: &[f32]) -> Self {
        let samples = if samples.is_empty() { &[0.0] } else { samples };
        let frames = samples.len();
        // Enough of the loop to either side that the last copy still has its margins.
        let mut lead = (LEAD + TAPS) << (LEVELS - 1);
        let total = lead + frames + ((TRAIL + TAPS) << (LEVELS - 1));
        let mut looped: Vec<f32> =
            samples.iter().cycle().skip(frames - lead % frames).take(total).copied().collect();
        let taps = half_band();
        let mut levels = Vec::new();
        for level in 0..LEVELS {
            levels.push(looped[lead - LEAD..lead + (frames >> level) + TRAIL].to_vec());
            looped = halve(&looped, &taps);
            lead /= 2;
        }
        Self { frames, levels }
    }

    pub(crate) fn levels(&self) -> impl Iterator<Item = &[f32]> {
        self.levels.iter().map(Vec::as_slice)
    }

    pub(crate) fn from_levels(levels: impl Iterator<Item = Vec<f32>>) -> Option<Self> {
        let levels: Vec<_> = levels.take(LEVELS).collect();
        let frames = levels.first()?.len().checked_sub(LEAD + TRAIL)?;
        let lengths = (0..LEVELS).map(|level| LEAD + (frames >> level) + TRAIL);
        (frames > 0 && levels.iter().map(Vec::len).eq(lengths)).then_some(Self { frames, levels })
    }

    pub(crate) const fn bytes_for(samples: usize) -> usize {
        samples.saturating_mul(2 * size_of::<f32>()).saturating_add(LEVELS * TRAIL * size_of::<f32>())
    }

    /// The channel as it was given.
    #[inline(always)]
    pub fn samples(&self) -> &[f32] {
        &self.levels[0][LEAD..LEAD + self.frames]
    }

    /// The fullest copy that is at least `ratio` times shorter, if there is one, and its scale.
    #[inline(always)]
    pub fn copy_for(&self, ratio: f64) -> (&[f32], f64) {
        let level = (0..LEVELS).find(|&level| f64::from(1 << level) >= ratio).unwrap_or(LEVELS - 1);
        (&self.levels[level][LEAD..][..self.frames.div_ceil(1 << level)], 1.0 / f64::from(1 << level))
    }

    /// Reads one block, round and round, from `position` at `step` samples a frame.
    #[inline(always)]
    pub fn reader(&self, position: f64, step: f64) -> OctaveReader<'_> {
        let frames = self.frames as f64;
        let mut position =
            if (0.0..frames).contains(&position) { position } else { position.rem_euclid(frames) };
        let (mut level, mut step) = (0, step);
        while step > MAX_STEP && level + 1 < LEVELS {
            (level, step, position) = (level + 1, step * 0.5, position * 0.5);
        }
        let whole = position as u32;
        let fixed_point = |samples: f64| (samples * f64::from(1 << FRACTION_BITS) + 0.5) as u32;
        OctaveReader {
            samples: self.levels[level][whole as usize..].first_chunk().unwrap_or(&[0.0; TRAIL]),
            start: fixed_point(position - f64::from(whole)),
            step: fixed_point(step.min(MAX_STEP)),
        }
    }
}

/// A Blackman-windowed sinc, centred on tap `TAPS / 2`.
fn half_band() -> [f32; TAPS] {
    let taps: [f64; TAPS] = std::array::from_fn(|tap| {
        let x = tap as f64 - (TAPS / 2) as f64;
        let turn = 2.0 * PI * x / TAPS as f64;
        let sinc = if x == 0.0 { 1.0 } else { libm::sin(0.46 * PI * x) / (0.46 * PI * x) };
        sinc * (0.42 + 0.5 * libm::cos(turn) + 0.08 * libm::cos(2.0 * turn))
    });
    let sum: f64 = taps.iter().sum();
    taps.map(|tap| (tap / sum) as f32)
}

/// Output `n` is centred on input `2n`. The first few have too little before them, and are zero.
fn halve(samples: &[f32], taps: &[f32; TAPS]) -> Vec<f32> {
    let filtered = samples.windows(TAPS).step_by(2).map(|window| {
        let mut sums = [0.0; 8];
        for (samples, taps) in window.chunks_exact(8).zip(taps.chunks_exact(8)) {
            for lane in 0..8 {
                sums[lane] += samples[lane] * taps[lane];
            }
        }
        sums.iter().sum()
    });
    std::iter::repeat_n(0.0, TAPS / 4).chain(filtered).collect()
}

/// Cubic interpolation over one block of a clip.
#[derive(Clone, Copy)]
pub struct OctaveReader<'a> {
    samples: &'a [f32; TRAIL],
    /// In samples, with as many bits of fraction as a float has.
    start: u32,
    step: u32,
}

impl OctaveReader<'_> {
    /// The frames from `frame` on. It takes the processor's own vector width, at which a shuffle
    /// does the work of a gather.
    #[inline(always)]
    pub fn read<S: Simd>(&self, simd: S, frame: usize) -> S::f32s {
        const FRACTION: u32 = (1 << FRACTION_BITS) - 1;
        let first = self.start.wrapping_add(self.step.wrapping_mul(frame as u32));
        let near = &self.samples[((first >> FRACTION_BITS) as usize).min(TRAIL - NEAR)..][..NEAR];
        let places = S::u32s::from_fn(simd, |lane| lane as u32) * self.step + (first & FRACTION);
        let t = S::f32s::from_bits((places & FRACTION) | 1f32.to_bits()) - 1.0;
        let mut y = [t; 4];
        for (tap, y) in y.iter_mut().enumerate() {
            *y = look_up(simd, near, places >> FRACTION_BITS, tap as u32);
        }
        cubic(y, t)
    }
}
