//! Follows the pitch of a voice.
//!
//! Each pitch is scored by how well a comb at its prime harmonics fits the spectrum (Camacho's SWIPE′),
//! and the best path through the scores is the contour.

use std::f32::consts::TAU;
use std::ops::Range;

use rayon::prelude::*;

use super::contour::{Contour, Knot};
use super::spectra::{RATE, Stft, hearing, highest, quantile, smoothed};
use super::view::STEP;
use crate::analysis::dot;

const HOP: usize = 256;
const LOWEST_HERTZ: f32 = 55.0;
const PER_OCTAVE: f32 = 48.0;
/// The width of each window, and the index of the first pitch that is too high for it.
const WINDOWS: [(usize, usize); 4] = [(4096, 56), (2048, 120), (1024, 230), (512, 345)];
const TOP_HERTZ: f32 = 12_000.0;
const HARMONICS: [f32; 9] = [1.0, 2.0, 3.0, 5.0, 7.0, 11.0, 13.0, 17.0, 19.0];
/// A pitch with a lower score is worse than none.
const LEAST_SCORE: f32 = 0.22;
/// The most pitches that a path moves by in a frame.
const FASTEST: usize = 6;
const MOVE_COST: f32 = 0.012;
/// What it costs a path to start or stop sounding.
const SWITCH_COST: f32 = 0.4;
/// A pitch that moves further from one frame to the next starts another note.
const LEAP_SEMITONES: f32 = 0.7;
/// A shorter pause does not end a phrase.
pub const PAUSE_SECONDS: f32 = 0.4;
const MOST_PHRASES: usize = 8;
const MOST_KNOTS: usize = 70;

/// For each frame, its pitch if it has one.
pub struct Track {
    hertz: Vec<Option<f32>>,
    /// The part of the sound's loudness that has a pitch.
    pub voiced_share: f32,
}

impl Track {
    pub fn of(samples: &[f32]) -> Self {
        let by_window: Vec<_> =
            (0..WINDOWS.len()).into_par_iter().map(|index| scores(samples, index)).collect();
        let powers = Vec::from_iter(samples.chunks(HOP).map(|chunk| dot(chunk, chunk)));
        let powers = smoothed(&powers, 2);
        let faint = 3e-4 * highest(&powers);
        let scores = Vec::from_iter(powers.iter().enumerate().map(|(frame, &power)| {
            let all = by_window.iter().flat_map(|scores| &scores[frame]);
            Vec::from_iter(all.map(|score| if power > faint { score - LEAST_SCORE } else { -1.0 }))
        }));
        let refined = |(scores, index): (&Vec<f32>, Option<usize>)| {
            let index = index?.clamp(1, scores.len() - 2);
            let [before, at, after] = [scores[index - 1], scores[index], scores[index + 1]];
            let offset = 0.5 * (after - before) / (2.0 * at - before - after).max(1e-6);
            Some(pitch_at(index as f32 + offset.clamp(-0.5, 0.5)))
        };
        let hertz = Vec::from_iter(scores.iter().zip(best_path(&scores)).map(refined));
        let levels = Vec::from_iter(powers.iter().map(|power| power.sqrt()));
        let voiced: f32 =
            levels.iter().zip(&hertz).filter(|(_, hertz)| hertz.is_some()).map(|(level, _)| level).sum();
        Self { voiced_share: voiced / levels.iter().sum::<f32>(), hertz }
    }

    /// By how many semitones the pitch moves within a note, on average. A ring's does not, though it may
    /// leap from one mode to another.
    pub fn glide(&self) -> f32 {
        let semitones = Vec::from_iter(
            self.hertz.iter().map(|hertz| hertz.map_or(f32::NAN, |hertz| 12.0 * hertz.log2())),
        );
        let notes = semitones.chunk_by(|a, b| (a - b).abs() < LEAP_SEMITONES).filter(|note| note.len() > 1);
        let moved: f32 =
            notes.map(|note| note.len() as f32 * (quantile(note, 0.9) - quantile(note, 0.1))).sum();
        moved / self.pitches().len().max(1) as f32
    }

    pub fn is_voiced(&self, sample: usize) -> bool {
        self.hertz.get((sample + HOP / 2) / HOP).is_some_and(Option::is_some)
    }

    /// Every pitch that it has, in order of time.
    pub fn pitches(&self) -> Vec<f32> {
        self.hertz.iter().flatten().copied().collect()
    }

    /// How many notes or syllables it has.
    pub fn notes(&self) -> usize {
        self.hertz.split(Option::is_none).filter(|run| run.len() * HOP > (0.04 * RATE) as usize).count()
    }

    /// The steps of its phrases, which the longest pauses part.
    pub fn phrases(&self) -> Vec<Range<usize>> {
        let voiced = Vec::from_iter((0..self.hertz.len()).filter(|&frame| self.hertz[frame].is_some()));
        let mut pauses = Vec::from_iter(voiced.windows(2).map(|pair| pair[1] - pair[0]));
        pauses.sort_by(|a, b| b.cmp(a));
        let longest_kept =
            pauses.get(MOST_PHRASES - 1).map_or(0, |pause| *pause).max((PAUSE_SECONDS * RATE) as usize / HOP);
        let phrases = voiced.chunk_by(|a, b| b - a <= longest_kept);
        phrases.map(|frames| frames[0] * HOP / STEP..(frames[frames.len() - 1] + 1) * HOP / STEP).collect()
    }

    /// Its pitches, joined across the gaps.
    pub fn contour(&self) -> Contour {
        let knot =
            |(frame, hertz): (usize, &Option<f32>)| Some(Knot { step: frame * HOP / STEP, value: (*hertz)? });
        Contour { knots: self.hertz.iter().enumerate().filter_map(knot).collect() }.outline(0.004, MOST_KNOTS)
    }
}

fn pitch_at(index: f32) -> f32 {
    LOWEST_HERTZ * (index / PER_OCTAVE).exp2()
}

/// For each frame, the scores from -1 to 1 of the pitches that suit one of the windows.
fn scores(samples: &[f32], window: usize) -> Vec<Vec<f32>> {
    let (width, end) = WINDOWS[window];
    let first = window.checked_sub(1).map_or(0, |before| WINDOWS[before].1);
    let stft = Stft::hann(width, HOP, 2 * width);
    let bin_hertz = stft.bin_hertz();
    // Each of the ear's bands counts alike.
    let weights = (0..(TOP_HERTZ / bin_hertz) as usize)
        .map(|bin| bin as f32 * bin_hertz)
        .map(|hertz| (hearing(hertz) / (hertz + 230.0)).sqrt());
    let weights = Vec::from_iter(weights);
    let combs = Vec::from_iter((first..end).map(|index| comb(pitch_at(index as f32) / bin_hertz, &weights)));
    let mut all = Vec::new();
    stft.each(samples, samples.len(), |_, powers| {
        let levels = &mut powers[..weights.len()];
        for (level, weight) in levels.iter_mut().zip(&weights) {
            *level = level.sqrt().sqrt() * weight;
        }
        let norm = dot(levels, levels).sqrt() + 1e-12;
        all.push(Vec::from_iter(combs.iter().map(|comb| dot(comb, levels) / norm)));
    });
    all
}

/// Peaks at the harmonics of a pitch that is given in bins, and valleys beside them.
fn comb(pitch: f32, weights: &[f32]) -> Vec<f32> {
    let tooth = |(bin, weight): (usize, &f32)| {
        let ratio = bin as f32 / pitch;
        let share = |harmonic: &f32| match (ratio - harmonic).abs() {
            ..0.25 => 1.0,
            ..0.75 => 0.5,
            _ => 0.0,
        };
        HARMONICS.iter().map(share).sum::<f32>() * (TAU * ratio).cos() * weight / ratio.max(0.25).sqrt()
    };
    let teeth = Vec::from_iter(weights.iter().take((20.0 * pitch) as usize).enumerate().map(tooth));
    let norm = teeth.iter().map(|tooth| tooth.max(0.0).powi(2)).sum::<f32>().sqrt();
    teeth.iter().map(|tooth| tooth / norm).collect()
}

/// The pitch's index, or none, in each frame of the path with the highest sum (Viterbi).
fn best_path(scores: &[Vec<f32>]) -> Vec<Option<usize>> {
    let silent = WINDOWS[WINDOWS.len() - 1].1;
    let best_of = |sums: &[f32]| (0..sums.len()).max_by(|&a, &b| sums[a].total_cmp(&sums[b])).unwrap_or(0);
    let mut sums = vec![0.0; silent + 1];
    let mut origins = Vec::new();
    for scores in scores {
        let loudest = best_of(&sums);
        let arrive = |index: usize| {
            let (near, gain) = match scores.get(index) {
                Some(&score) => (index.saturating_sub(FASTEST)..silent.min(index + FASTEST + 1), score),
                None => (silent..silent + 1, 0.0),
            };
            let mut best = (
                sums[loudest] - SWITCH_COST * if loudest == silent || index == silent { 1.0 } else { 2.0 },
                loudest,
            );
            for from in near {
                let sum = sums[from] - MOVE_COST * from.abs_diff(index) as f32;
                best = if sum > best.0 { (sum, from) } else { best };
            }
            (best.0 + gain, best.1 as u16)
        };
        let (next, from): (Vec<f32>, Vec<u16>) = (0..=silent).map(arrive).unzip();
        sums = next;
        origins.push(from);
    }
    let mut index = best_of(&sums);
    let mut path = vec![None; scores.len()];
    for (place, origins) in path.iter_mut().zip(&origins).rev() {
        *place = (index != silent).then_some(index);
        index = origins[index].into();
    }
    path
}
