//! Finds what is struck: each mode's onset, pitch, decay and level.
//!
//! It is a matching pursuit. The decaying sine that stands out most is fitted and subtracted, again and
//! again. Noise holds such sines too, but none of them stands out from the frequencies beside it.

use patchcue_nodes::kinds::modes::MAX_MODES;
use rayon::prelude::*;

use super::sine::Sine;
use super::spectra::{RATE, Stft, hearing};
use super::tune;
use crate::{Error, Progress};

/// The time constants that are searched, in samples.
const LIVES: [usize; 8] = [128, 256, 512, 1024, 2048, 4096, 8192, 24_576];
const ROUNDS: usize = 7;
const HIGHEST_HERTZ: f32 = 16_000.0;

#[derive(Clone, Copy)]
struct Candidate {
    sine: Sine,
    score: f32,
}

impl Candidate {
    fn overlaps(&self, other: &Self) -> bool {
        let [a, b] = [self.sine, other.sine];
        (a.turns - b.turns).abs() < 0.5 / a.life.min(b.life)
            && a.start < b.start + 2.0 * b.life
            && b.start < a.start + 2.0 * a.life
    }
}

/// The modes of `samples`, the plainest first. None starts at a sample for which `is_barred`.
pub fn find(
    samples: &[f32],
    is_barred: impl Fn(usize) -> bool + Sync,
    progress: &Progress,
) -> Result<Vec<Sine>, Error> {
    let lives = LIVES.iter().filter(|&&life| life <= samples.len());
    let transforms = Vec::from_iter(lives.map(|&life| (life, transform(life))));
    let total = heard_energy(samples);
    let mut rest = samples.to_vec();
    let mut modes: Vec<Sine> = Vec::new();
    let most = tune("modes", MAX_MODES as f32) as usize;
    for round in 0..ROUNDS {
        let search = |(life, stft): &(usize, Stft)| candidates(&rest, stft, *life, total, &is_barred);
        let mut found: Vec<Candidate> = transforms.par_iter().flat_map_iter(search).collect();
        found.sort_by(|a, b| b.score.total_cmp(&a.score));
        let least = found.first().map_or(0.0, |best| 0.45 * best.score);
        let mut taken: Vec<Candidate> = Vec::new();
        for candidate in found.iter().take_while(|candidate| candidate.score >= least) {
            if modes.len() < most && !taken.iter().any(|other| other.overlaps(candidate)) {
                let sine = candidate.sine.fitted(&rest, 1.0);
                sine.add_to(&mut rest, -1.0);
                modes.push(sine);
                taken.push(*candidate);
            }
        }
        // Each was fitted with the later ones still in the way.
        for sine in &mut modes {
            progress.advance(0.0)?;
            sine.add_to(&mut rest, 1.0);
            *sine = sine.fitted(&rest, 0.3);
            sine.add_to(&mut rest, -1.0);
        }
        let is_last = taken.is_empty() || modes.len() == most;
        progress.advance(if is_last { ROUNDS - round } else { 1 } as f64 / ROUNDS as f64)?;
        if is_last {
            break;
        }
    }
    modes.retain(|sine| {
        score(sine.energy() as f32 * hearing(sine.hertz()) / total, 1.0, sine.life as f32)
            > tune("least", 0.02)
    });
    Ok(modes)
}

/// The sum of some modes.
pub fn wave(modes: &[Sine], length: usize) -> Vec<f32> {
    let mut wave = vec![0.0; length];
    for sine in modes {
        sine.add_to(&mut wave, 1.0);
    }
    wave
}

/// The energy of `samples`, weighted as it is heard.
pub fn heard_energy(samples: &[f32]) -> f32 {
    let stft = Stft::hann(1024, 256, 1024);
    let weights = Vec::from_iter((0..stft.bins()).map(|bin| hearing(bin as f32 * stft.bin_hertz())));
    let mut sum = 0.0;
    stft.each(samples, samples.len(), |_, powers| sum += crate::analysis::dot(powers, &weights));
    sum * stft.hop as f32 / stft.bins() as f32
}

/// A transform whose window decays as a mode does.
fn transform(life: usize) -> Stft {
    let width = 4 * life;
    let window = (0..width)
        .map(|at| (-(at as f32) / life as f32).exp() * ((width - at) as f32 / life as f32).min(1.0));
    Stft::new(window.collect(), 0, life / 2, width)
}

/// How much a mode matters, given its part of the whole sound's energy and of that beside it. A faint
/// one that rings on is heard after the rest has gone.
fn score(of_whole: f32, of_neighbours: f32, life: f32) -> f32 {
    of_whole.powf(tune("pw", 0.4)) * of_neighbours * (life / 128.0).powf(tune("lw", 0.15))
}

/// The peaks of a transform that stand out.
fn candidates(
    wave: &[f32],
    stft: &Stft,
    life: usize,
    total: f32,
    is_barred: impl Fn(usize) -> bool,
) -> Vec<Candidate> {
    let bin_hertz = stft.bin_hertz();
    let least_share = if life < 1000 { tune("share", 0.45) } else { tune("share2", 0.27) };
    let least_score = tune("least", 0.02);
    let least_power = 0.5 * total * (least_score / score(1.0, 1.0, life as f32)).powf(2.5);
    let bins = ((30.0 / bin_hertz).ceil() as usize)..(HIGHEST_HERTZ / bin_hertz) as usize;
    let mut found = Vec::new();
    stft.each(wave, wave.len(), |frame, powers| {
        let start = frame * stft.hop;
        if is_barred(start) || is_barred(start + life) {
            return;
        }
        for bin in bins.clone() {
            let power = powers[bin];
            if power < least_power || power < powers[bin - 1] || power < powers[bin + 1] {
                continue;
            }
            let hertz = bin as f32 * bin_hertz;
            // About one of the ear's bands to each side, or for a long ring as far as other modes allow.
            let reach = (((40.0 + 0.11 * hertz) / bin_hertz) as usize).clamp(3, tune("reach", 24.0) as usize);
            let neighbours: f32 =
                powers[bin.saturating_sub(reach)..powers.len().min(bin + reach + 1)].iter().sum();
            let share = (2.0 * power / neighbours).min(1.0);
            if share > least_share {
                let score = score(2.0 * power * hearing(hertz) / total, share, life as f32);
                let sine = Sine {
                    start: start as f64,
                    turns: f64::from(hertz / RATE),
                    life: life as f64,
                    amplitude: 0.0,
                };
                found.extend((score > least_score).then_some(Candidate { sine, score }));
            }
        }
    });
    found
}
