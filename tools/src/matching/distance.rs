//! How far a take is from a recording.

use super::spectra::{FilterBank, Grid, Stft, highest, power_decibels};

/// What is further under the recording's loudest cell does not count.
const DEPTH_DECIBELS: f32 = 40.0;
const WIDTH: usize = 2048;

/// Measures the mean difference in decibels between band levels, in frames of 43 ms, from 100 Hz to 12.8 kHz.
pub struct Ruler {
    bank: FilterBank,
    /// A texture has no timing to keep, so each band's levels are compared in order of size.
    is_held: bool,
}

impl Ruler {
    pub fn new(bands_per_octave: usize, is_held: bool) -> Self {
        let stft = Stft::hann(WIDTH, WIDTH / 2, 4 * WIDTH);
        Self {
            bank: FilterBank::in_octaves(stft, 100.0, bands_per_octave as f32, 7 * bands_per_octave),
            is_held,
        }
    }

    pub fn distance(&self, recording: &[f32], take: &[f32]) -> f32 {
        let length = if self.is_held { recording.len() } else { recording.len().max(take.len()) };
        let [wanted, heard] = [recording, take].map(|samples| {
            let mut grid = self.bank.powers(samples, length);
            if self.is_held {
                sort_rows(&mut grid);
            }
            grid.concat()
        });
        let floor = power_decibels(highest(&wanted)) - DEPTH_DECIBELS;
        let mut sum = 0.0;
        let mut count = 0_u32;
        for (&wanted, &heard) in wanted.iter().zip(&heard) {
            let [wanted, heard] = [wanted, heard].map(|power| power_decibels(power).max(floor));
            sum += (wanted - heard).abs();
            count += u32::from(wanted.max(heard) > floor);
        }
        sum / count.max(1) as f32
    }
}

pub fn sort_rows(grid: &mut Grid) {
    for row in grid {
        row.sort_by(f32::total_cmp);
    }
}
