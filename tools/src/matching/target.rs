//! The part of a recording that is to be matched, in mono and at one rate.

use std::ops::Range;

use patchcue_nodes::Clip;
use rubato::audioadapter_buffers::direct::InterleavedSlice;
use rubato::{Async, FixedAsync, Resampler, SincInterpolationParameters};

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
const LEAST_PEAK: f32 = 2.0 * patchcue_nodes::SILENCE;
/// A long recording is first searched for its sound in blocks of this length.
const BLOCK_SECONDS: f32 = 0.1;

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
        let mut frames =
            (part.start * rate) as usize..((part.end * rate).round() as usize).min(clip.frames());
        if part.end - part.start > MAX_RECORDING_SECONDS {
            frames = around_sound(clip, frames, is_held)?;
        }
        let samples = mono(clip, frames.clone());
        if !peak(&samples).is_finite() {
            return Err("it has samples that are not finite".into());
        }
        let samples =
            resampled(samples, clip.rate()).map_err(|cause| format!("cannot resample it: {cause}"))?;
        if peak(&samples) < LEAST_PEAK {
            let sounds =
                |samples: &[f32]| samples.iter().any(|sample| (sample - samples[0]).abs() > LEAST_PEAK);
            let sounds_elsewhere =
                part != (0.0..whole) && clip.channels().iter().any(|channel| sounds(channel.samples()));
            return Err(if sounds_elsewhere {
                format!("the part from {:.2} to {:.2} s is silent; choose another", part.start, part.end)
            } else {
                "it is silent".into()
            });
        }

        let (sound, floor) = extent(&samples, is_held);
        refuse_long(sound.len() as f64 / f64::from(RATE), 0.05)?;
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
        Ok(Self { samples, start: frames.start as f64 / rate + first as f64 / f64::from(RATE), lead, floor })
    }

    /// The seconds of the recording that it holds.
    pub fn part(&self) -> Range<f64> {
        self.start..self.start + self.samples.len() as f64 / f64::from(RATE)
    }
}

/// `slack` is how much too long the measure of `seconds` may be.
fn refuse_long(seconds: f64, slack: f64) -> Result<(), String> {
    if seconds > MAX_RECORDING_SECONDS + slack {
        return Err(format!(
            "its sound lasts {seconds:.1} s, and the limit is {MAX_RECORDING_SECONDS} s; choose a part of it"
        ));
    }
    Ok(())
}

/// Those of `frames` that hold the sound, with enough beside it to show a noise floor. It copies no samples.
fn around_sound(clip: &Clip, frames: Range<usize>, is_held: bool) -> Result<Range<usize>, String> {
    let block = ((BLOCK_SECONDS * clip.rate()) as usize).max(2);
    let mut powers = vec![0.0; frames.len().div_ceil(block)];
    for channel in clip.channels() {
        for (power, samples) in powers.iter_mut().zip(channel.samples()[frames.clone()].chunks(block)) {
            let offset = mean(samples);
            *power += samples.iter().map(|sample| (sample - offset).powi(2)).sum::<f32>();
        }
    }
    if !mean(&powers).is_finite() {
        return Err("it has samples that are not finite".into());
    }
    let loudest = highest(&powers);
    if loudest < LEAST_PEAK * LEAST_PEAK * block as f32 / 16.0 {
        // Its loudest block is enough to show that it is silent.
        let first = frames.start + above(&powers, loudest).start * block;
        return Ok(first..frames.end.min(first + block));
    }
    let floor = quantile(&powers, 0.15);
    let has_floor = !is_held && floor < LOUDEST_FLOOR * loudest;
    let sound = above(&powers, (FAINT * loudest).max(if has_floor { 2.0 * OVER_FLOOR * floor } else { 0.0 }));
    refuse_long((sound.len() * block) as f64 / f64::from(clip.rate()), 2.0 * f64::from(BLOCK_SECONDS))?;
    let margin = (sound.len() / 4).max(10);
    let frame = |index: usize| frames.end.min(frames.start + index * block);
    Ok(frame(sound.start.saturating_sub(margin))..frame(sound.end + margin))
}

/// From the first to the last power that is at least `least`.
fn above(powers: &[f32], least: f32) -> Range<usize> {
    let first = powers.iter().position(|&power| power >= least).unwrap_or(0);
    first..powers.iter().rposition(|&power| power >= least).map_or(powers.len(), |last| last + 1)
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

fn resampled(samples: Vec<f32>, rate: f32) -> Result<Vec<f32>, Box<dyn std::error::Error>> {
    if rate == RATE {
        return Ok(samples);
    }
    let quality = SincInterpolationParameters::default();
    let mut sinc = Async::new_sinc(f64::from(RATE / rate), 1.0, &quality, HOP, 1, FixedAsync::Input)?;
    Ok(sinc
        .process_all(&InterleavedSlice::new(&samples, 1, samples.len())?, samples.len(), None)?
        .take_data())
}

/// Where the sound is, and the longest stretch of noise floor beside it.
fn extent(samples: &[f32], is_held: bool) -> (Range<usize>, Range<usize>) {
    let bank = FilterBank::new(Stft::hann(2 * HOP, HOP, 2 * HOP), 1, |_, hertz| hearing(0.5 * hertz));
    let powers = bank.powers(samples, samples.len()).remove(0);
    let loudest = highest(&powers);
    let in_samples =
        |frames: Range<usize>| (frames.start * HOP).min(samples.len())..(frames.end * HOP).min(samples.len());
    let audible = above(&powers, FAINT * loudest);
    let with_margin = |frames: Range<usize>| in_samples(frames.start.saturating_sub(1)..frames.end);

    let floor = quantile(&smoothed(&powers, 8), 0.15);
    let clear = above(&powers, OVER_FLOOR * floor);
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
