//! The part of a recording that is to be matched, in mono and at one rate.

use std::ops::Range;

use patchcue_nodes::Clip;
use realfft::RealFftPlanner;
use realfft::num_complex::Complex;

use super::MAX_RECORDING_SECONDS;
use super::spectra::{FilterBank, RATE, Stft, hearing, highest, mean, quantile, smoothed};
use crate::analysis::{dot, peak};

const HOP: usize = 256;
/// A sound starts and ends where it is this far under its loudest: 60 dB.
const FAINT: f32 = 1e-6;
/// A shorter silence at the start is kept, since it may time the sound to an animation.
const KEPT_LEAD_SECONDS: f32 = 0.1;
/// A noise floor is steady for at least this long, and 20 dB or more under the sound.
const FLOOR_SECONDS: f32 = 0.3;
const LOUDEST_FLOOR: f32 = 0.01;
/// The sound stands out from its floor where it has this many times the power.
const OVER_FLOOR: f32 = 2.5;
const LEAST_HELD_SECONDS: f32 = 0.5;

#[derive(Clone)]
pub struct Target {
    pub samples: Vec<f32>,
    /// Seconds into the recording of the first sample.
    pub start: f64,
    /// Samples before the sound begins.
    pub lead: usize,
    /// The noise that was heard around the sound, if there was any.
    pub floor: Vec<f32>,
}

impl Target {
    /// The error says what is wrong with the recording.
    pub fn new(clip: &Clip, part: Option<&Range<f64>>, is_held: bool) -> Result<Self, String> {
        let rate = f64::from(clip.rate());
        let whole = clip.frames() as f64 / rate;
        let part = part.map_or(0.0..whole, |part| part.start.max(0.0)..part.end.min(whole));
        if part.is_empty() {
            return Err(format!("it lasts {whole:.2} s, so there is nothing in that part of it"));
        }
        if part.end - part.start > MAX_RECORDING_SECONDS + 0.01 {
            let seconds = part.end - part.start;
            return Err(format!(
                "it lasts {seconds:.1} s, and the limit is {MAX_RECORDING_SECONDS} s; choose a part of it"
            ));
        }
        let frames = (part.start * rate) as usize..((part.end * rate).round() as usize).min(clip.frames());
        let samples = mono(clip, frames);
        if !peak(&samples).is_finite() {
            return Err("it has samples that are not finite".into());
        }
        let samples = resampled(&samples, clip.rate());
        if peak(&samples) < 2.0 * patchcue_nodes::SILENCE {
            return Err("it is silent".into());
        }

        let (sound, floor) = extent(&samples, is_held);
        if is_held && (sound.len() as f32) < LEAST_HELD_SECONDS * RATE {
            return Err(format!(
                "a held texture needs at least {LEAST_HELD_SECONDS} s of sound to learn from"
            ));
        }
        let keeps_lead = !is_held && sound.start as f32 <= KEPT_LEAD_SECONDS * RATE;
        let first = if keeps_lead { 0 } else { sound.start };
        let floor = samples[floor].to_vec();
        let samples = samples[first..sound.end].to_vec();
        let loud = 0.05 * peak(&samples);
        let lead = samples.iter().position(|sample| sample.abs() > loud).unwrap_or(0);
        Ok(Self { samples, start: part.start + first as f64 / f64::from(RATE), lead, floor })
    }

    /// The seconds of the recording that it holds.
    pub fn part(&self) -> Range<f64> {
        self.start..self.start + self.samples.len() as f64 / f64::from(RATE)
    }
}

/// The mean of the channels, less any offset. If they cancel, it is the louder one.
fn mono(clip: &Clip, frames: Range<usize>) -> Vec<f32> {
    let channels = Vec::from_iter(clip.channels().iter().map(|channel| &channel.samples()[frames.clone()]));
    let [left, right] = [channels[0], channels[channels.len() - 1]];
    let louder = if dot(left, left) < dot(right, right) { right } else { left };
    let middle = Vec::from_iter(left.iter().zip(right).map(|(left, right)| 0.5 * (left + right)));
    let samples = if dot(&middle, &middle) < 0.1 * dot(louder, louder) { louder } else { &middle };
    // The median, since one thump would move the mean.
    let offset = quantile(samples, 0.5);
    let is_offset = (mean(samples) - offset).abs() < 0.2 * offset.abs();
    samples.iter().map(|sample| sample - if is_offset { offset } else { 0.0 }).collect()
}

/// At [`RATE`], by cutting or padding the spectrum of whole seconds.
fn resampled(samples: &[f32], rate: f32) -> Vec<f32> {
    if rate == RATE {
        return samples.to_vec();
    }
    let seconds = (samples.len() as f32 / rate + 0.1).ceil() as usize;
    let mut planner = RealFftPlanner::<f32>::new();
    let forward = planner.plan_fft_forward(seconds * (rate as usize).max(1));
    let inverse = planner.plan_fft_inverse(seconds * RATE as usize);
    let mut input = Vec::from_iter(samples.iter().map(|sample| sample / forward.len() as f32));
    input.resize(forward.len(), 0.0);
    let mut spectrum = forward.make_output_vec();
    let mut output = inverse.make_output_vec();
    // These fail only for buffers of another length.
    _ = forward.process(&mut input, &mut spectrum);
    spectrum.truncate(inverse.len() / 2);
    spectrum.resize(inverse.len() / 2 + 1, Complex::ZERO);
    _ = inverse.process(&mut spectrum, &mut output);
    output.truncate((samples.len() as f64 * f64::from(RATE / rate)).ceil() as usize);
    output
}

/// Where the sound is, and the longest stretch of noise floor beside it.
fn extent(samples: &[f32], is_held: bool) -> (Range<usize>, Range<usize>) {
    let bank = FilterBank::new(Stft::hann(2 * HOP, HOP, 2 * HOP), 1, |_, hertz| hearing(0.5 * hertz));
    let powers = bank.powers(samples, samples.len()).remove(0);
    let loudest = highest(&powers);
    let above = |least: f32| {
        let first = powers.iter().position(|&power| power >= least).unwrap_or(0);
        first..powers.iter().rposition(|&power| power >= least).map_or(powers.len(), |last| last + 1)
    };
    let in_samples =
        |frames: Range<usize>| (frames.start * HOP).min(samples.len())..(frames.end * HOP).min(samples.len());
    let audible = above(FAINT * loudest);
    let with_margin = |frames: Range<usize>| in_samples(frames.start.saturating_sub(1)..frames.end);

    let floor = quantile(&smoothed(&powers, 8), 0.15);
    let clear = above(OVER_FLOOR * floor);
    let sides = [0..clear.start.saturating_sub(2), (clear.end + 1).min(powers.len())..powers.len()];
    let longest = sides.into_iter().max_by_key(|side| side.len()).unwrap_or_default();
    let (early, late) = powers[longest.clone()].split_at(longest.len() / 2);
    let is_steady = (0.6..1.6).contains(&(mean(early) / mean(late)));
    let is_floor = (longest.len() * HOP) as f32 >= FLOOR_SECONDS * RATE
        && is_steady
        && (0.1 * FAINT..LOUDEST_FLOOR).contains(&(floor / loudest));
    if is_floor && !is_held {
        (with_margin(clear.start.max(audible.start)..clear.end.min(audible.end)), in_samples(longest))
    } else {
        (with_margin(audible), 0..0)
    }
}
