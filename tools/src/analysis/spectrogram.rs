use std::f32::consts::PI;
use std::ops::RangeInclusive;
use std::sync::Arc;

use rayon::prelude::*;
use realfft::{RealFftPlanner, RealToComplex};

use crate::Recording;

/// A window is about this share of the sound, so that a tick stays sharp and a drone shows its partials.
const WINDOW_SHARE: f64 = 1.0 / 40.0;
const WINDOW_SECONDS: RangeInclusive<f64> = 0.005..=0.05;

/// Level by time and frequency, as a picture's pixels.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Spectrogram {
    /// Its equal spans of time.
    pub columns: usize,
    /// Its equal spans of octaves.
    pub rows: usize,
    /// Row by row from the highest frequency, in decibels. A full-scale sine reads 0.
    pub decibels: Vec<f32>,
}

impl Spectrogram {
    /// Each cell is the highest level within it, in any channel, so no click or partial falls between two.
    pub fn of(recording: &Recording, columns: usize, rows: usize, hertz: RangeInclusive<f32>) -> Self {
        let seconds =
            (recording.seconds() * WINDOW_SHARE).clamp(*WINDOW_SECONDS.start(), *WINDOW_SECONDS.end());
        let width = ((seconds * f64::from(recording.rate)) as usize).next_power_of_two().max(4);
        let analyser = Analyser::new(width, recording.rate, rows, hertz);
        let span = recording.frames() as f64 / columns as f64;
        let hops = (2.0 * span / width as f64).ceil().max(1.0) as usize;
        let column = |column: usize| {
            let centre = |hop| ((column as f64 + (hop as f64 + 0.5) / hops as f64) * span) as usize;
            analyser.levels(recording, (0..hops).map(centre))
        };
        let by_column: Vec<Vec<f32>> = (0..columns).into_par_iter().map(column).collect();
        let decibels = (0..rows).flat_map(|row| by_column.iter().map(move |column| column[row])).collect();
        Self { columns, rows, decibels }
    }
}

/// Measures a spectrum in equal spans of octaves.
pub struct Analyser {
    fft: Arc<dyn RealToComplex<f32>>,
    window: Vec<f32>,
    /// Those of the rows, in bins.
    edges: Vec<f32>,
}

impl Analyser {
    /// One whose window is `width` frames long.
    pub fn new(width: usize, rate: u32, rows: usize, hertz: RangeInclusive<f32>) -> Self {
        let weight = |at: usize| (PI * at as f32 / width as f32).sin().powi(2) * 4.0 / width as f32;
        let bin = |row: usize| {
            let frequency = hertz.end() * (hertz.start() / hertz.end()).powf(row as f32 / rows as f32);
            frequency / rate as f32 * (2 * width) as f32
        };
        Self {
            // Twice the window, for a smooth picture between the bins.
            fft: RealFftPlanner::new().plan_fft_forward(2 * width),
            window: (0..width).map(weight).collect(),
            edges: (0..=rows).map(bin).collect(),
        }
    }

    /// Each row's highest level in decibels, in any channel of the windows around these frames. The
    /// highest frequency is first.
    pub fn levels(&self, recording: &Recording, centres: impl IntoIterator<Item = usize>) -> Vec<f32> {
        let mut input = self.fft.make_input_vec();
        let mut spectrum = self.fft.make_output_vec();
        let mut scratch = self.fft.make_scratch_vec();
        let mut power = vec![0_f32; spectrum.len()];
        for centre in centres {
            for channel in 0..recording.channels {
                input.fill(0.0);
                for (at, (input, weight)) in input.iter_mut().zip(&self.window).enumerate() {
                    let frame = (centre + at).checked_sub(self.window.len() / 2);
                    let sample =
                        frame.and_then(|frame| recording.samples.get(frame * recording.channels + channel));
                    *input = sample.map_or(0.0, |sample| sample * weight);
                }
                // It fails only for buffers of another length.
                _ = self.fft.process_with_scratch(&mut input, &mut spectrum, &mut scratch);
                power.iter_mut().zip(&spectrum).for_each(|(most, bin)| *most = most.max(bin.norm_sqr()));
            }
        }
        self.edges.windows(2).map(|edges| 10.0 * highest(&power, edges[1], edges[0]).log10()).collect()
    }
}

/// The highest point between two places on the line through `values`, which is zero past its end.
fn highest(values: &[f32], from: f32, to: f32) -> f32 {
    let value = |index: usize| values.get(index).copied().unwrap_or(0.0);
    let between = |place: f32| {
        value(place as usize) * (1.0 - place.fract()) + value(place as usize + 1) * place.fract()
    };
    (from.ceil() as usize..=to as usize).map(value).fold(between(from).max(between(to)), f32::max)
}
