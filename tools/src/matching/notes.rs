//! Tells music from other sounds, by how many of its steady pitches are notes of the usual scale.

use std::collections::BTreeMap;
use std::f32::consts::TAU;

use super::spectra::{Stft, highest, mean, quantile};

const WIDTH: usize = 4096;
const LOWEST_HERTZ: f32 = 150.0;
const HIGHEST_HERTZ: f32 = 3000.0;
/// How many peaks of each frame count.
const PEAKS: usize = 3;
/// A peak has this many times the median power of the bins within reach, and this part of the loudest peak's.
const PROMINENCE: f32 = 20.0;
const REACH: usize = 8;
const FAINT: f32 = 1e-3;
/// A steady pitch moves less than this from one frame to the next.
const STEADY_SEMITONES: f32 = 0.2;
/// Pitches that fall by chance score 0, with a deviation of 0.7. It takes five notes to pass this.
const LEAST_SCORE: f32 = 2.1;

struct Peak {
    /// From 440 Hz.
    semitones: f32,
    power: f32,
}

/// Whether too many of its pitches are in tune for that to be chance.
pub fn is_music(samples: &[f32]) -> bool {
    let stft = Stft::hann(WIDTH, WIDTH / 2, WIDTH);
    let mut frames = Vec::new();
    stft.each(samples, samples.len(), |_, powers| frames.push(peaks(powers, stft.bin_hertz())));
    let faint = FAINT * highest(&Vec::from_iter(frames.iter().flatten().map(|peak| peak.power)));

    // For each note, how well it is in tune in each frame: 1 on it, and -1 half way to the next.
    let mut notes = BTreeMap::<i32, Vec<f32>>::new();
    for pair in frames.windows(2) {
        let is_steady = |peak: &Peak| {
            pair[0].iter().any(|before| (before.semitones - peak.semitones).abs() < STEADY_SEMITONES)
        };
        for peak in pair[1].iter().filter(|peak| peak.power > faint && is_steady(peak)) {
            notes.entry(peak.semitones.round() as i32).or_default().push((TAU * peak.semitones).cos());
        }
    }
    let in_tune: f32 = notes.values().map(|frames| mean(frames)).sum();
    in_tune > LEAST_SCORE * (notes.len() as f32).sqrt()
}

/// Those of a frame's strongest peaks that stand out.
fn peaks(powers: &[f32], bin_hertz: f32) -> Vec<Peak> {
    let range = (LOWEST_HERTZ / bin_hertz) as usize..(HIGHEST_HERTZ / bin_hertz) as usize;
    let mut bins = Vec::from_iter(range.filter(|&bin| powers[bin] > powers[bin - 1].max(powers[bin + 1])));
    bins.sort_by(|&a, &b| powers[b].total_cmp(&powers[a]));
    bins.truncate(PEAKS);
    bins.retain(|&bin| powers[bin] > PROMINENCE * quantile(&powers[bin - REACH..=bin + REACH], 0.5));
    let peak = |bin: usize| {
        // The top of a parabola through the three levels.
        let [before, at, after] = [bin - 1, bin, bin + 1].map(|bin| powers[bin].ln());
        let hertz = bin_hertz * (bin as f32 + 0.5 * (after - before) / (2.0 * at - before - after));
        Peak { semitones: 12.0 * (hertz / 440.0).log2(), power: powers[bin] }
    };
    bins.into_iter().map(peak).collect()
}
