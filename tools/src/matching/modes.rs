//! Finds what is struck: each mode's onset, pitch, decay and level.
//!
//! It is a matching pursuit. The decaying sine that stands out most is fitted and subtracted, again and
//! again. Noise holds such sines too, but none of them stands out from the frequencies beside it.

use patchcue_nodes::kinds::modes::MAX_MODES;
use rayon::prelude::*;

use super::sine::Sine;
use super::spectra::{RATE, Stft, hearing, quantile};
use crate::{Error, Progress};

/// The time constants that are searched, in samples.
const LIVES: [usize; 9] = [64, 128, 256, 512, 1024, 2048, 4096, 8192, 24_576];
/// A sine with fewer cycles in its time constant, or a shorter one in samples, has no clear pitch.
const THUMP_CYCLES: f32 = 3.0;
const CLICK_LIFE: usize = 256;
/// Any other must have this many times the median power of the frequencies around it.
const PROMINENCE: f32 = 10.0;
/// The [`score`] of the faintest mode, and of one that no noise holds by chance.
const LEAST_SCORE: f32 = 0.015;
const PLAIN_SCORE: f32 = 0.28;
/// All that are found fit in the two banks of a patch, so a draft can be played at any stage: later ones only
/// drop modes. Those that die at once leave room for rings.
const MOST_FOUND: usize = 2 * MAX_MODES;
const MOST_THUMPS: usize = 100;
/// Time constants of an attack, in samples: that of most real things, and none to speak of.
pub const USUAL_SWELL: f64 = 20.0;
pub const ABRUPT_SWELL: f64 = 0.25;
const ROUNDS: usize = 9;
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
    swell: f64,
    is_barred: impl Fn(usize) -> bool + Sync,
    progress: &Progress,
) -> Result<Vec<Sine>, Error> {
    let lives = LIVES.iter().filter(|&&life| life <= samples.len());
    let transforms = Vec::from_iter(lives.map(|&life| (life, transform(life))));
    let total = heard_energy(samples);
    let mut rest = samples.to_vec();
    let mut modes: Vec<Sine> = Vec::new();

    for round in 0..ROUNDS {
        let search = |(life, stft): &(usize, Stft)| candidates(&rest, stft, *life, total, &is_barred);
        let mut found: Vec<Candidate> = transforms.par_iter().flat_map_iter(search).collect();
        found.sort_by(|a, b| b.score.total_cmp(&a.score));
        if thumps(&modes) >= MOST_THUMPS {
            found.retain(|candidate| candidate.sine.rings());
        }
        let least = found.first().map_or(0.0, |best| 0.45 * best.score);
        let mut taken: Vec<Candidate> = Vec::new();
        for candidate in found.iter().take_while(|candidate| candidate.score >= least) {
            let has_room =
                modes.len() < MOST_FOUND && (candidate.sine.rings() || thumps(&modes) < MOST_THUMPS);
            if has_room && !taken.iter().any(|other| other.overlaps(candidate)) {
                let sine = Sine { swell, ..candidate.sine }.fitted(&rest, 1.0);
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
        let is_last = taken.is_empty() || modes.len() == MOST_FOUND;
        progress.advance(if is_last { ROUNDS - round } else { 1 } as f64 / ROUNDS as f64)?;
        if is_last {
            break;
        }
    }
    modes.retain(|sine| score_of(sine, total) > LEAST_SCORE);
    Ok(modes)
}

/// Those of the modes that no noise would hold by chance.
pub fn plainest(modes: &[Sine], samples: &[f32]) -> Vec<Sine> {
    let total = heard_energy(samples);
    modes.iter().filter(|sine| is_plain(sine, total)).copied().collect()
}

fn is_plain(sine: &Sine, total: f32) -> bool {
    score_of(sine, total) > PLAIN_SCORE
}

fn score_of(sine: &Sine, total: f32) -> f32 {
    score(sine.energy() as f32 * hearing(sine.hertz()) / total, 1.0, sine.life as f32)
}

fn thumps(modes: &[Sine]) -> usize {
    modes.iter().filter(|sine| !sine.rings()).count()
}

/// The sum of some modes.
pub fn wave(modes: &[Sine], length: usize) -> Vec<f32> {
    let mut wave = vec![0.0; length];
    for sine in modes {
        sine.add_to(&mut wave, 1.0);
    }
    wave
}

/// The part of the heard energy of `samples` that some modes leave unexplained.
pub fn share_left(modes: &[Sine], samples: &[f32]) -> f32 {
    let mut rest = samples.to_vec();
    for sine in modes {
        sine.add_to(&mut rest, -1.0);
    }
    heard_energy(&rest) / heard_energy(samples)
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
    of_whole.powf(0.4) * of_neighbours * (life / 128.0).powf(0.15)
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
    let least_share = if life < 1000 { 0.45 } else { 0.27 };

    let least_power = 0.5 * total * (LEAST_SCORE / score(1.0, 1.0, life as f32)).powf(2.5);
    let bins = ((30.0 / bin_hertz).ceil() as usize)..(HIGHEST_HERTZ / bin_hertz) as usize;
    let mut found = Vec::new();
    stft.each(wave, wave.len(), |frame, powers| {
        let start = frame * stft.hop;
        if (start..=start + 2 * life).step_by(256).any(&is_barred) {
            return;
        }
        for bin in bins.clone() {
            let power = powers[bin];
            if power < least_power || power < powers[bin - 1] || power < powers[bin + 1] {
                continue;
            }
            let hertz = bin as f32 * bin_hertz;
            // About one of the ear's bands to each side, and for a long ring enough bins to rule out chance.
            let reach = (((40.0 + 0.11 * hertz) / bin_hertz) as usize).max(life / 256).clamp(3, 40);
            let around = bin.saturating_sub(reach)..powers.len().min(bin + reach + 1);
            let neighbours: f32 = powers[around.clone()].iter().sum();
            let share = (2.0 * power / neighbours).min(1.0);
            // A sine of many cycles is heard as a tone, so it must be more than a chance peak in a noise.
            let is_thump = hertz * life as f32 / RATE < THUMP_CYCLES || life <= CLICK_LIFE;
            let far = bin.saturating_sub(reach.max(10))..powers.len().min(bin + reach.max(10) + 1);
            let is_clear = || power > PROMINENCE * quantile(&powers[far.clone()], 0.5);
            if share > least_share && (is_thump || is_clear()) {
                let score = score(2.0 * power * hearing(hertz) / total, share, life as f32);
                let sine = Sine {
                    start: start as f64,
                    turns: f64::from(hertz / RATE),
                    life: life as f64,
                    swell: USUAL_SWELL,
                    amplitude: 0.0,
                };
                found.extend((score > LEAST_SCORE).then_some(Candidate { sine, score }));
            }
        }
    });
    found
}
