use std::f64::consts::PI;
use std::ops::Range;
use std::sync::OnceLock;

use crate::prelude::*;

/// Copies of a clip, each at half the rate of the one before.
pub(super) const LEVELS: usize = 7;
/// The length of the filter that halves the rate.
const TAPS: usize = 48;

/// One channel of a clip, with low-passed copies so that it can be read fast with little aliasing.
#[derive(Debug)]
pub struct Octaves {
    levels: Vec<Vec<f32>>,
    /// Only a clip that grains are cut from needs them.
    splines: OnceLock<Splines>,
}

impl Octaves {
    pub(crate) fn new(samples: &[f32]) -> Self {
        let samples = if samples.is_empty() { &[0.0] } else { samples };
        let levels = halvings(samples.len(), 0, |index| looped(samples, index));
        Self { levels: levels.collect(), splines: OnceLock::new() }
    }

    /// Its levels, then the copies that grains read, which are empty unless they have been made.
    pub(crate) fn parts(&self) -> impl Iterator<Item = &[f32]> {
        let splines = (0..LEVELS).map(|copy| self.splines().map_or(&[][..], |splines| splines.copy(copy)));
        self.levels.iter().map(Vec::as_slice).chain(splines)
    }

    pub(crate) fn from_parts(parts: &mut impl Iterator<Item = Vec<f32>>) -> Option<Self> {
        let levels: Vec<_> = parts.take(LEVELS).collect();
        let copies: Vec<_> = parts.take(LEVELS).collect();
        let frames = levels.first()?.len();
        let splines = match copies.len() == LEVELS && copies.iter().all(Vec::is_empty) {
            true => OnceLock::new(),
            false => Splines::from_copies(frames, copies)?.into(),
        };
        let lengths = (0..LEVELS).map(|level| frames.div_ceil(1 << level));
        (frames > 0 && levels.iter().map(Vec::len).eq(lengths)).then_some(Self { levels, splines })
    }

    pub(crate) const fn bytes_for(samples: usize) -> usize {
        samples.saturating_mul(2 * size_of::<f32>())
    }

    /// The channel as it was given.
    #[inline(always)]
    pub fn samples(&self) -> &[f32] {
        &self.levels[0]
    }

    /// The copy whose rate is halved `level` times.
    #[inline(always)]
    pub(crate) fn level(&self, level: usize) -> &[f32] {
        &self.levels[level]
    }

    /// Makes the copies that grains read, unless they are there.
    pub(crate) fn make_splines(&self) {
        self.splines.get_or_init(|| Splines::new(self.samples()));
    }

    #[inline(always)]
    pub(crate) fn splines(&self) -> Option<&Splines> {
        self.splines.get()
    }
}

/// The first level at which `step` samples a frame have become at most two, or else the last.
#[inline(always)]
pub(crate) fn level_for(step: f64) -> usize {
    (0..LEVELS).find(|&level| step <= f64::from(2 << level)).unwrap_or(LEVELS - 1)
}

/// One channel around the end of a loop, as it sounds: the clip up to there, then the loop again and again.
#[derive(Debug)]
pub(crate) struct Seam(Vec<Vec<f32>>);

impl Seam {
    /// The samples of each level to either side of the loop's end: more than a block can read.
    pub const REACH: usize = 3 * BLOCK;
    /// The samples of each level, to either side, that affect a read through all the filters.
    pub const BLUR: usize = TAPS;

    pub fn new(samples: &[f32], frames: Range<usize>) -> Self {
        let sample = |index: isize| match index {
            0.. => looped(&samples[frames.clone()], index),
            _ => frames.end.checked_add_signed(index).map_or(0.0, |index| samples[index]),
        };
        Self(halvings(0, Self::REACH, sample).collect())
    }

    pub fn levels(&self) -> impl Iterator<Item = &[f32]> {
        self.0.iter().map(Vec::as_slice)
    }

    pub fn from_levels(levels: &mut impl Iterator<Item = Vec<f32>>) -> Option<Self> {
        let levels: Vec<_> = levels.take(LEVELS).collect();
        levels.iter().map(Vec::len).eq([2 * Self::REACH; LEVELS]).then_some(Self(levels))
    }

    #[inline(always)]
    pub fn level(&self, level: usize) -> &[f32] {
        &self.0[level]
    }
}

/// A sample of a run that repeats for ever, both ways.
pub(crate) fn looped(samples: &[f32], index: isize) -> f32 {
    match samples.get(index as usize) {
        Some(&sample) => sample,
        None => samples[index.rem_euclid(samples.len() as isize) as usize],
    }
}

/// Each level of the first `frames` of an endless signal, with `margin` samples more at both ends.
pub(super) fn halvings(
    frames: usize,
    margin: usize,
    sample: impl Fn(isize) -> f32,
) -> impl Iterator<Item = Vec<f32>> {
    // Enough to either side that the last level still has its margins.
    let lead = (margin + TAPS) << (LEVELS - 1);
    let mut signal: Vec<f32> = (-(lead as isize)..(frames + lead) as isize).map(sample).collect();
    let taps = half_band();
    (0..LEVELS).map(move |level| {
        let copy = signal[(lead >> level) - margin..][..frames.div_ceil(1 << level) + 2 * margin].to_vec();
        signal = halve(&signal, &taps);
        copy
    })
}

/// `count` frames of an endless signal, from its sample 0 on and `step` samples apart. It allocates.
pub(crate) fn resampled(sample: &dyn Fn(isize) -> f32, step: f64, count: usize) -> Vec<f32> {
    const MARGIN: usize = Sinc::REACH + 2;
    let level = level_for(step);
    let copy = halvings((count as f64 * step) as usize, MARGIN, sample).nth(level).unwrap_or_default();
    let step = step / f64::from(1 << level);
    let mut frames = Vec::with_capacity(count + BLOCK);
    let mut block = Block::SILENT;
    while frames.len() < count {
        let position = MARGIN as f64 + frames.len() as f64 * step;
        Sinc::shared().resample(crate::Level::new(), &copy, position, step, &mut block);
        frames.extend_from_slice(block.frames());
    }
    frames.truncate(count);
    frames
}

/// A Blackman-windowed sinc, centred on tap `TAPS / 2`.
fn half_band() -> [f32; TAPS] {
    let taps: [f64; TAPS] = std::array::from_fn(|tap| {
        let x = tap as f64 - (TAPS / 2) as f64;
        let turn = 2.0 * PI * x / TAPS as f64;
        ideal_lowpass(0.23, x) * (0.42 + 0.5 * libm::cos(turn) + 0.08 * libm::cos(2.0 * turn))
    });
    let sum: f64 = taps.iter().sum();
    taps.map(|tap| (tap / sum) as f32)
}

/// Output `n` is centred on input `2n`. The first few have too little before them, and are zero.
fn halve(samples: &[f32], taps: &[f32; TAPS]) -> Vec<f32> {
    let filtered = samples.windows(TAPS).step_by(2).map(|window| dot(window, taps));
    std::iter::repeat_n(0.0, TAPS / 4).chain(filtered).collect()
}
