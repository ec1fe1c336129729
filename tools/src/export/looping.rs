//! Seamless loops of an exact length.
//!
//! A held sound is cut, and its end crossfaded into what came just before its start. A tone meets
//! itself there only after a whole number of cycles, so the play's pitch is nudged until it does.
//! A sound that ends by itself repeats instead, with its tail ringing on under the next round.

use std::f32::consts::{FRAC_PI_2, PI};
use std::ops::Range;

use super::Job;
use crate::analysis::dot;
use crate::play::{CHUNK, Sink};
use crate::recording::channels_of;
use crate::{Error, Play, Progress};

const MAX_FADE_SECONDS: f64 = 0.25;
/// Half a cycle of the lowest tone.
const MAX_NUDGE_SECONDS: f64 = 0.025;
/// About a semitone.
const MAX_NUDGE_SHARE: f64 = 0.06;
/// How much better a match must be for the largest nudge to be worth it, and for the smallest.
const NUDGE_PRICE: [f32; 2] = [0.15, 0.05];
/// A sound is a one-shot if, having had this long to end, it then stays silent for as long again.
const ONE_SHOT_SECONDS: f64 = 15.0;

pub struct Loop<'a> {
    job: &'a Job,
    /// Never released, and with the nudge.
    play: Play,
    frames: usize,
    /// The frames that the end fades into. The loop starts after them.
    lead_in: Range<usize>,
    /// The length of a one-shot.
    repeated_frames: Option<usize>,
}

impl<'a> Loop<'a> {
    pub fn find(job: &'a Job, seconds: f64, progress: &Progress) -> Result<Self, Error> {
        let rate = f64::from(job.plan.rate());
        let channels = channels_of(&job.plan);
        let frames_of = |seconds: f64| (seconds * rate).round() as usize;
        let start = frames_of(job.play.hold);
        let frames = frames_of(seconds);
        let lead_in = start..start + frames_of(MAX_FADE_SECONDS.min(seconds / 2.0));
        let reach = frames_of(MAX_NUDGE_SECONDS.min(seconds * MAX_NUDGE_SHARE));
        let ends = lead_in.start + frames - reach..lead_in.end + frames + reach;
        let play = Play { hold: f64::INFINITY, ..job.play.clone() };
        let mut found = Self { job, play, frames, lead_in, repeated_frames: None };

        let patience = frames_of(ONE_SHOT_SECONDS);
        let horizon = ends.end.max(patience) + patience;
        let mut head = Vec::new();
        let mut tail = Vec::new();
        let mut sounding = 0;
        found.render(horizon, progress, |at, part| {
            head.extend(found.within(&found.lead_in, at, part));
            tail.extend(found.within(&ends, at, part));
            sounding = part
                .iter()
                .rposition(|&sample| sample != 0.0)
                .map_or(sounding, |last| at + last / channels + 1);
            Ok(())
        })?;
        if sounding + patience <= horizon {
            found.repeated_frames = Some(sounding);
            return Ok(found);
        }
        let score = |lag: usize| {
            let distance = lag.abs_diff(reach) as f32 / reach as f32;
            let price = if lag == reach {
                0.0
            } else {
                NUDGE_PRICE[1] + (NUDGE_PRICE[0] - NUDGE_PRICE[1]) * distance
            };
            (correlation(&head, &tail[lag * channels..][..head.len()]) - price, lag)
        };
        let (_, lag) = (0..=2 * reach).map(score).max_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or((0.0, reach));
        let ratio = (frames + lag - reach) as f64 / frames as f64;
        found.play.pitch += 12.0 * ratio.log2() as f32;
        Ok(found)
    }

    pub fn note(&self) -> Option<String> {
        let cents = 100.0 * (self.play.pitch - self.job.play.pitch);
        (cents.abs() >= 1.0)
            .then(|| format!("its pitch is moved by {cents:+.1} cents, so that whole cycles fit the loop"))
    }

    pub fn stream(&self, progress: &Progress, sink: Sink) -> Result<(), Error> {
        match self.repeated_frames {
            Some(length) if length > self.frames => self.overlap(length, progress, sink),
            Some(_) => self.render(self.frames, progress, |_, part| sink(part)),
            None => self.crossfade(progress, sink),
        }
    }

    fn overlap(&self, length: usize, progress: &Progress, sink: Sink) -> Result<(), Error> {
        let channels = channels_of(&self.job.plan);
        let mut sum = vec![0.0; self.frames * channels];
        self.render(length, progress, |at, part| {
            let round = sum.len();
            part.iter().zip(at * channels..).for_each(|(sample, index)| sum[index % round] += sample);
            Ok(())
        })?;
        sink(&sum)
    }

    fn crossfade(&self, progress: &Progress, sink: Sink) -> Result<(), Error> {
        let ending = self.lead_in.start + self.frames..self.lead_in.end + self.frames;
        let mut head = Vec::new();
        let mut tail = Vec::new();
        self.render(ending.end, progress, |at, part| {
            head.extend(self.within(&self.lead_in, at, part));
            tail.extend(self.within(&ending, at, part));
            sink(self.within(&(self.lead_in.end..ending.start), at, part))
        })?;
        // The power of a·cos + b·sin is 1 + r·sin(2·angle). Dividing by it suits tones and noise alike.
        let likeness = correlation(&head, &tail).max(-0.9);
        let channels = channels_of(&self.job.plan);
        for (index, (old, new)) in tail.iter_mut().zip(&head).enumerate() {
            let place = ((index / channels) as f32 + 0.5) / ending.len() as f32;
            let (rising, falling) = (FRAC_PI_2 * (0.5 - 0.5 * (PI * place).cos())).sin_cos();
            *old = (*old * falling + new * rising) / (1.0 + 2.0 * likeness * rising * falling).sqrt();
        }
        sink(&tail)
    }

    /// Hands over exactly `frames`, in parts, each with the frame that it starts on.
    fn render(
        &self,
        frames: usize,
        progress: &Progress,
        mut sink: impl FnMut(usize, &[f32]) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let plan = &self.job.plan;
        let mut at = 0;
        let channels = channels_of(plan);
        self.play.stream(plan, frames as f64 / f64::from(plan.rate()), progress, |part| {
            at += part.len() / channels;
            sink(at - part.len() / channels, part)
        })?;
        let silence = vec![0.0; CHUNK * channels];
        (at..frames).step_by(CHUNK).try_for_each(|at| sink(at, &silence[..CHUNK.min(frames - at) * channels]))
    }

    /// What lies within `frames` of a part that starts on frame `at`.
    fn within<'p>(&self, frames: &Range<usize>, at: usize, part: &'p [f32]) -> &'p [f32] {
        let index = |frame: usize| (frame.saturating_sub(at) * channels_of(&self.job.plan)).min(part.len());
        &part[index(frames.start)..index(frames.end)]
    }
}

/// From -1 to 1, and 0 if either is silent.
fn correlation(a: &[f32], b: &[f32]) -> f32 {
    let scale = dot(a, a).sqrt() * dot(b, b).sqrt();
    if scale > 0.0 { dot(a, b) / scale } else { 0.0 }
}
