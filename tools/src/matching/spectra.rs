//! Power by band and frame.

use std::f32::consts::PI;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use realfft::num_complex::Complex32;
use realfft::{ComplexToReal, RealFftPlanner, RealToComplex};

use crate::analysis::dot;

/// Everything is analysed and rendered at this rate.
pub const RATE: f32 = crate::DEFAULT_RATE as f32;

/// For each band, its power in each frame.
pub type Grid = Vec<Vec<f32>>;

/// How much of the power at a frequency counts. The ear makes little of rumble and of the top octave.
pub fn hearing(hertz: f32) -> f32 {
    let low = (hertz / 110.0).powi(2);
    let high = (hertz / 11_000.0).powi(4);
    (low + 0.01) / (1.0 + low) / (1.0 + high)
}

/// A short-time Fourier transform.
pub struct Stft {
    fft: Arc<dyn RealToComplex<f32>>,
    inverse: OnceLock<Arc<dyn ComplexToReal<f32>>>,
    /// Its squares add up to 1, so white noise has its variance in every bin.
    window: Vec<f32>,
    /// How many samples of the window come before a frame's time.
    lead: usize,
    pub hop: usize,
}

impl Stft {
    pub fn new(mut window: Vec<f32>, lead: usize, hop: usize, size: usize) -> Self {
        let norm = dot(&window, &window).sqrt();
        window.iter_mut().for_each(|weight| *weight /= norm);
        Self {
            fft: RealFftPlanner::new().plan_fft_forward(size),
            inverse: OnceLock::new(),
            window,
            lead,
            hop,
        }
    }

    /// With a Hann window that is centred on each frame's time.
    pub fn hann(width: usize, hop: usize, size: usize) -> Self {
        let window = (0..width).map(|at| (PI * at as f32 / width as f32).sin().powi(2));
        Self::new(window.collect(), width / 2, hop, size)
    }

    pub fn bins(&self) -> usize {
        self.fft.len() / 2 + 1
    }

    pub fn bin_hertz(&self) -> f32 {
        RATE / self.fft.len() as f32
    }

    /// Hands `visit` the index and the bins' powers of each frame in `length` samples. There is silence around `samples`.
    pub fn each(&self, samples: &[f32], length: usize, mut visit: impl FnMut(usize, &mut [f32])) {
        self.each_of(samples, 0..length.div_ceil(self.hop), |frame, powers, _| visit(frame, powers));
    }

    /// As [`each`](Self::each), for some frames, and with their spectra.
    fn each_of(
        &self,
        samples: &[f32],
        frames: Range<usize>,
        mut visit: impl FnMut(usize, &mut [f32], &mut [Complex32]),
    ) {
        let mut input = self.fft.make_input_vec();
        let mut spectrum = self.fft.make_output_vec();
        let mut scratch = self.fft.make_scratch_vec();
        let mut powers = vec![0.0; spectrum.len()];
        for frame in frames {
            let (skipped, first) = self.place(frame);
            let heard = samples.get(first..).unwrap_or_default();
            input.fill(0.0);
            for ((input, weight), sample) in
                input[skipped..].iter_mut().zip(&self.window[skipped..]).zip(heard)
            {
                *input = weight * sample;
            }
            // It fails only for buffers of another length.
            _ = self.fft.process_with_scratch(&mut input, &mut spectrum, &mut scratch);
            for (power, bin) in powers.iter_mut().zip(&spectrum) {
                *power = bin.norm_sqr();
            }
            visit(frame, &mut powers, &mut spectrum);
        }
    }

    /// How much of a frame's window lies before the first sample, and the sample on which the rest starts.
    fn place(&self, frame: usize) -> (usize, usize) {
        (self.lead.saturating_sub(frame * self.hop), (frame * self.hop).saturating_sub(self.lead))
    }

    /// The frames that see any of these samples.
    pub fn frames_over(&self, samples: Range<usize>) -> Range<usize> {
        (samples.start + self.lead).saturating_sub(self.window.len()) / self.hop
            ..(samples.end + self.lead).div_ceil(self.hop)
    }
}

/// Weighted sums of the bins of an [`Stft`].
pub struct FilterBank {
    pub stft: Stft,
    /// For each band, its first bin and the weights from there on.
    pub bands: Vec<(usize, Vec<f32>)>,
}

impl FilterBank {
    /// `weight` takes a band's index and a frequency.
    pub fn new(stft: Stft, count: usize, weight: impl Fn(usize, f32) -> f32) -> Self {
        let band = |band: usize| {
            let all = Vec::from_iter((0..stft.bins()).map(|bin| weight(band, bin as f32 * stft.bin_hertz())));
            let first = all.iter().position(|&weight| weight > 0.0).unwrap_or(0);
            let last = all.iter().rposition(|&weight| weight > 0.0).unwrap_or(0);
            (first, all[first..=last].to_vec())
        };
        Self { bands: (0..count).map(band).collect(), stft }
    }

    /// Bands that meet edge to edge, so many to an octave, from `lowest` up.
    pub fn in_octaves(stft: Stft, lowest: f32, per_octave: f32, count: usize) -> Self {
        Self::new(stft, count, |band, hertz| {
            f32::from(((hertz / lowest).log2() * per_octave).floor() == band as f32)
        })
    }

    pub fn powers(&self, samples: &[f32], length: usize) -> Grid {
        let mut grid = vec![vec![0.0; length.div_ceil(self.stft.hop)]; self.bands.len()];
        self.each_of(samples, 0..length.div_ceil(self.stft.hop), |frame, powers| {
            for (row, power) in grid.iter_mut().zip(powers) {
                row[frame] = *power;
            }
        });
        grid
    }

    /// Hands `visit` the index and the bands' powers of each of these frames.
    pub fn each_of(&self, samples: &[f32], frames: Range<usize>, mut visit: impl FnMut(usize, &[f32])) {
        let mut powers = vec![0.0; self.bands.len()];
        self.stft.each_of(samples, frames, |frame, bins, _| {
            self.gather(bins, &mut powers);
            visit(frame, &powers);
        });
    }

    fn gather(&self, bins: &[f32], powers: &mut [f32]) {
        for (power, (first, weights)) in powers.iter_mut().zip(&self.bands) {
            *power = dot(&bins[*first..], weights);
        }
    }

    /// The slope of a loss along each sample. `to_slopes` turns a frame's powers into the loss's slopes along them.
    pub fn slopes(&self, samples: &[f32], frames: usize, to_slopes: impl Fn(usize, &mut [f32])) -> Vec<f32> {
        let stft = &self.stft;
        let inverse = stft.inverse.get_or_init(|| RealFftPlanner::new().plan_fft_inverse(stft.fft.len()));
        let mut output = inverse.make_output_vec();
        let mut scratch = inverse.make_scratch_vec();
        let mut bands = vec![0.0; self.bands.len()];
        let mut slopes = vec![0.0; samples.len()];
        stft.each_of(samples, 0..frames, |frame, bins, spectrum| {
            self.gather(bins, &mut bands);
            to_slopes(frame, &mut bands);
            bins.fill(0.0);
            for (slope, (first, weights)) in bands.iter().zip(&self.bands) {
                add_scaled(&mut bins[*first..], weights, *slope);
            }
            for (bin, slope) in spectrum.iter_mut().zip(&*bins) {
                *bin *= slope;
            }
            _ = inverse.process_with_scratch(spectrum, &mut output, &mut scratch);
            let (skipped, first) = stft.place(frame);
            let weighted = output.iter().zip(&stft.window).skip(skipped);
            for (slope, (value, weight)) in slopes[first.min(samples.len())..].iter_mut().zip(weighted) {
                *slope += value * weight;
            }
        });
        slopes
    }
}

pub fn highest(values: &[f32]) -> f32 {
    values.iter().copied().fold(0.0, f32::max)
}

pub fn mean(values: &[f32]) -> f32 {
    values.iter().sum::<f32>() / values.len().max(1) as f32
}

/// The mean of the values within `reach` places of each.
pub fn smoothed(values: &[f32], reach: usize) -> Vec<f32> {
    (0..values.len())
        .map(|at| mean(&values[at.saturating_sub(reach)..values.len().min(at + reach + 1)]))
        .collect()
}

/// The value that this part of the others lie below.
pub fn quantile(values: &[f32], part: f32) -> f32 {
    let mut sorted = values.to_vec();
    sorted.sort_by(f32::total_cmp);
    sorted.get((sorted.len().saturating_sub(1) as f32 * part) as usize).copied().unwrap_or(0.0)
}

pub fn power_decibels(power: f32) -> f32 {
    10.0 * power.max(1e-30).log10()
}

pub fn add_scaled(sums: &mut [f32], values: &[f32], gain: f32) {
    for (sum, value) in sums.iter_mut().zip(values) {
        *sum += value * gain;
    }
}
