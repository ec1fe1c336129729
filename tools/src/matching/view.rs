//! A sound at three resolutions, as the fit sees it: sharp in time, sharp in pitch, and between.
//!
//! A layer is a power for each *step* of time, times a power for each *point* of pitch. A view says how
//! those spread into its frames and bands.

use std::f32::consts::PI;

use super::spectra::{FilterBank, RATE, Stft, hearing};
use crate::analysis::dot;

/// Samples in a step.
pub const STEP: usize = 64;
pub const POINTS: usize = 72;
/// Points are spaced as the ear's bands are: evenly below about this frequency, and by ratios above.
const BEND_HERTZ: f32 = 150.0;
const LOWEST: f32 = 20.0 + BEND_HERTZ;
const HIGHEST: f32 = 21_000.0 + BEND_HERTZ;
/// The variance of the `Noise` kind.
const NOISE_POWER: f32 = 1.0 / 3.0;

pub fn hertz_at(point: f32) -> f32 {
    LOWEST * (HIGHEST / LOWEST).powf(point / (POINTS - 1) as f32) - BEND_HERTZ
}

/// How much of white noise is heard at a point, against the other points.
pub fn audibility(point: usize) -> f32 {
    let hertz = hertz_at(point as f32);
    hearing(hertz) * (hertz + BEND_HERTZ)
}

/// How much an error at a point matters. Near the top of hearing, bands would go to copy a codec's cutoff.
fn care(point: f32) -> f32 {
    1.0 / (1.0 + (hertz_at(point) / 14_000.0).powi(8))
}

fn point_at(hertz: f32) -> f32 {
    (((hertz + BEND_HERTZ) / LOWEST).ln() / (HIGHEST / LOWEST).ln()).clamp(0.0, 1.0) * (POINTS - 1) as f32
}

pub struct View {
    pub bank: FilterBank,
    /// For each band, its power in white `Noise` that has a power of 1 at just one point.
    pub mixing: Vec<Vec<f32>>,
    /// How much a cell of each band counts: the points and steps that it stands for.
    pub weights: Vec<f32>,
    /// How much the steps around a frame's time count in it.
    kernel: Vec<f32>,
}

impl View {
    /// From the shortest window to the longest.
    pub fn all() -> [Self; 3] {
        [Self::new(128, 64, 7.0), Self::new(512, 128, 3.0), Self::new(2048, 512, 1.0)]
    }

    /// Bands are `spacing` points apart, where the window resolves that.
    fn new(width: usize, hop: usize, spacing: f32) -> Self {
        let stft = Stft::hann(width, hop, width);
        let bin_hertz = stft.bin_hertz();
        let next = |&centre: &f32| {
            let next = (centre + spacing).max(point_at(hertz_at(centre) + 1.2 * bin_hertz));
            (next < (POINTS - 1) as f32).then_some(next)
        };
        let centres = Vec::from_iter(std::iter::successors(Some(0.0), next));
        let below = |band: usize| centres[band] - centres[band.saturating_sub(1)];
        let above = |band: usize| centres.get(band + 1).map_or(spacing, |next| next - centres[band]);
        let weights = Vec::from_iter((0..centres.len()).map(|band| 0.5 * (below(band) + above(band))));
        // Each band gives its power for each point, so that the views agree.
        let bank = FilterBank::new(stft, centres.len(), |band, hertz| {
            let offset = point_at(hertz) - centres[band];
            let reach = if offset < 0.0 { below(band) } else { above(band) };
            let share = if hertz == 0.0 { 1.0 } else { 2.0 } * bin_hertz / RATE;
            (1.0 - offset.abs() / reach).max(0.0) * share * hearing(hertz_at(centres[band])) / weights[band]
        });
        let mixing = bank.bands.iter().map(|(first, weights)| mixing(*first, weights, bin_hertz)).collect();

        let reach = width / STEP / 2;
        let kernel = Vec::from_iter(
            (0..=2 * reach)
                .map(|at| (PI * at as f32 / (2 * reach) as f32).sin().powi(4) + 0.1 * f32::from(reach == 1)),
        );
        let sum: f32 = kernel.iter().sum();
        Self {
            bank,
            mixing,
            weights: weights
                .iter()
                .zip(&centres)
                .map(|(weight, &at)| weight * (hop / STEP) as f32 * care(at))
                .collect(),
            kernel: kernel.iter().map(|weight| weight / sum).collect(),
        }
    }

    pub fn hop(&self) -> usize {
        self.bank.stft.hop
    }

    /// The first step that counts in a frame, and the weights from there on.
    fn around(&self, frame: usize) -> (usize, &[f32]) {
        let centre = frame * self.hop() / STEP;
        let reach = self.kernel.len() / 2;
        (centre.saturating_sub(reach), &self.kernel[reach.saturating_sub(centre)..])
    }

    /// A power for each frame, from one for each step.
    pub fn frames_of(&self, steps: &[f32]) -> Vec<f32> {
        let frame = |frame: usize| {
            let (first, kernel) = self.around(frame);
            let mut sum = 0.0;
            for (power, weight) in steps[first..].iter().zip(kernel) {
                sum += power * weight;
            }
            sum
        };
        (0..(steps.len() * STEP).div_ceil(self.hop())).map(frame).collect()
    }

    /// Adds each frame's value to the steps that count in it.
    pub fn add_to_steps(&self, frames: &[f32], steps: &mut [f32]) {
        for (frame, value) in frames.iter().enumerate() {
            let (first, kernel) = self.around(frame);
            for (step, weight) in steps[first..].iter_mut().zip(kernel) {
                *step += value * weight;
            }
        }
    }

    /// A power for each band, from one for each point.
    pub fn bands_of(&self, points: &[f32]) -> Vec<f32> {
        self.mixing.iter().map(|row| dot(row, points)).collect()
    }
}

/// What each point adds to a band that has these weights on its bins.
fn mixing(first: usize, weights: &[f32], bin_hertz: f32) -> Vec<f32> {
    // The main lobe of a Hann window is near enough a normal curve, with this deviation in bins.
    const LOBE: f32 = 0.58;
    let lobe = Vec::from_iter(
        (-16..=16).map(|at| at as f32 / 10.0).map(|at| (at, (-0.5 * (at / LOBE).powi(2)).exp())),
    );
    let area: f32 = lobe.iter().map(|(_, height)| height).sum();
    let mut row = vec![0.0; POINTS];
    for (bin, weight) in (first..).zip(weights) {
        for (offset, height) in &lobe {
            let point = point_at((bin as f32 + offset).abs() * bin_hertz).min(POINTS as f32 - 1.001);
            let power = NOISE_POWER * weight * height / area;
            row[point as usize] += power * (1.0 - point.fract());
            row[point as usize + 1] += power * point.fract();
        }
    }
    row
}
