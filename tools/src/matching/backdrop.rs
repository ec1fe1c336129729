//! The loss as a function of the modes' wave, while the layers stay as they are.

use std::ops::Range;

use rayon::prelude::*;

use super::pull::{divergence, loudness};
use super::spectra::{Grid, add_scaled};
use super::view::View;

/// What one view sees, frame by frame.
pub struct Frames<'a> {
    view: &'a View,
    wanted: Vec<Vec<f32>>,
    /// The power of all but the modes.
    others: Vec<Vec<f32>>,
}

impl<'a> Frames<'a> {
    pub fn new(view: &'a View, wanted: &Grid, others: &Grid) -> Self {
        let by_frame = |grid: &Grid| {
            (0..grid[0].len()).map(|frame| grid.iter().map(|row| row[frame]).collect()).collect()
        };
        Self { view, wanted: by_frame(wanted), others: by_frame(others) }
    }

    /// The weight of each band of a frame, the power that is wanted there, and that of all but the modes.
    fn cells(&self, frame: usize) -> impl Iterator<Item = ((&f32, &f32), &f32)> {
        self.view.weights.iter().zip(&self.wanted[frame]).zip(&self.others[frame])
    }

    fn loss(&self, wave: &[f32], samples: Range<usize>) -> f64 {
        let frames = self.view.bank.stft.frames_over(samples);
        let mut loss = 0.0;
        self.view.bank.each_of(wave, frames.start..frames.end.min(self.wanted.len()), |frame, powers| {
            for (power, ((weight, wanted), others)) in powers.iter().zip(self.cells(frame)) {
                loss += f64::from(weight * divergence(*wanted, power + others));
            }
        });
        loss
    }

    fn slopes(&self, wave: &[f32]) -> Vec<f32> {
        self.view.bank.slopes(wave, self.wanted.len(), |frame, powers| {
            for (power, ((weight, wanted), others)) in powers.iter_mut().zip(self.cells(frame)) {
                let total = *power + others;
                *power = weight * loudness(total) / total * (1.0 - wanted / total);
            }
        })
    }
}

pub struct Backdrop<'a> {
    pub views: Vec<Frames<'a>>,
    /// The samples of the recording.
    pub length: usize,
}

impl Backdrop<'_> {
    /// The part of the loss that these samples have a say in, but for a constant.
    pub fn loss(&self, wave: &[f32], samples: Range<usize>) -> f64 {
        self.views.iter().map(|view| view.loss(wave, samples.clone())).sum()
    }

    /// The slope of the loss along each sample.
    pub fn slopes(&self, wave: &[f32]) -> Vec<f32> {
        let mut sums = vec![0.0; wave.len()];
        for slopes in self.views.par_iter().map(|view| view.slopes(wave)).collect::<Vec<_>>() {
            add_scaled(&mut sums, &slopes, 1.0);
        }
        sums
    }
}
