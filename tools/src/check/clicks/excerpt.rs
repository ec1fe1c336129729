//! A signal around one moment, and what happens to it there.

use std::ops::Range;
use std::sync::Arc;

use patchcue_graph::Plan;
use patchcue_nodes::BLOCK;

use crate::Error;
use crate::analysis::{dot, peak};
use crate::check::probes::tapped;
use crate::check::subject::Subject;
use crate::check::trials::Trial;

/// How far it reaches on each side, in milliseconds.
const REACH: f32 = 28.0;
/// The moment itself, with room for the latency of an effect.
const MOMENT: Range<f32> = -1.0..2.0;
/// How many times rougher than its surroundings a break is.
const PROMINENCE: f32 = 3.0;
const LEAST_ROUGHNESS: f32 = 2e-4;

pub struct Excerpt {
    samples: Vec<f32>,
    frames_per_millisecond: f32,
}

impl Excerpt {
    /// Plays a trial again, for an excerpt of each tap, or of the output, around a frame.
    pub fn take(
        subject: &Subject,
        plan: &Arc<Plan>,
        trial: &Trial,
        wanted: &[(Option<usize>, u64)],
    ) -> Result<Vec<Self>, Error> {
        let frames_per_millisecond = trial.rate as f32 / 1000.0;
        let reach = (REACH * frames_per_millisecond) as u64;
        let mut excerpts = Vec::from_iter(
            wanted.iter().map(|_| Self { samples: vec![0.0; 2 * reach as usize], frames_per_millisecond }),
        );
        let end = wanted.iter().map(|wanted| wanted.1 + reach).max().unwrap_or(0);
        subject.listen(plan, trial, end as f64 / f64::from(trial.rate), |script, channels| {
            // Counted from `reach` before the play, so that no excerpt starts before 0.
            let block = script.frame + reach - BLOCK as u64..script.frame + reach;
            for (&(tap, start), excerpt) in wanted.iter().zip(&mut excerpts) {
                let shared = block.start.max(start)..block.end.min(start + 2 * reach);
                let own = tap.filter(|_| !shared.is_empty()).map(|tap| [tapped(script, tap)]);
                let channels = own.as_ref().map_or(channels, |own| own);
                for frame in shared {
                    let sum: f32 =
                        channels.iter().map(|channel| channel.frames()[(frame - block.start) as usize]).sum();
                    excerpt.samples[(frame - start) as usize] = sum / channels.len() as f32;
                }
            }
        })?;
        Ok(excerpts)
    }

    /// What `other` lacks of it.
    pub fn without(&self, other: &Self) -> Self {
        Self { samples: self.samples.iter().zip(&other.samples).map(|(a, b)| a - b).collect(), ..*self }
    }

    /// Its level just before the moment, and just after.
    pub fn levels(&self) -> [f32; 2] {
        [-11.0..MOMENT.start, MOMENT.end..12.0].map(|span| self.level_in(span))
    }

    /// Its level at the moment, if it was a lasting tail that stops dead there. A short burst is not
    /// steady beforehand, and a fade is faint by then.
    pub fn cut_level(&self) -> Option<f32> {
        let earlier = self.level_in(-21.0..-11.0);
        let later = self.level_in(-11.0..MOMENT.start);
        let last = self.level_in(MOMENT.start..0.0);
        let was_steady = earlier < 3.0 * later && later < 2.0 * earlier;
        let is_gone = peak(self.span(MOMENT.end..REACH)) < super::CUT * last;
        (was_steady && is_gone).then_some(last)
    }

    fn level_in(&self, milliseconds: Range<f32>) -> f32 {
        let samples = self.span(milliseconds);
        (dot(samples, samples) / samples.len() as f32).sqrt()
    }

    /// Its level on the louder side.
    pub fn level(&self) -> f32 {
        let [before, after] = self.levels();
        before.max(after)
    }

    /// Whether the wave is far rougher at the moment than before and after. The edges of a saw or a
    /// square recur within reach, and noise is rough throughout.
    pub fn breaks(&self) -> bool {
        let roughness = |span| {
            let third_difference = |x: &[f32]| x[3] - 3.0 * x[2] + 3.0 * x[1] - x[0];
            peak(&Vec::from_iter(self.span(span).windows(4).map(third_difference)))
        };
        let around = roughness(-REACH..MOMENT.start).max(roughness(MOMENT.end..REACH));
        roughness(MOMENT) > LEAST_ROUGHNESS.max(PROMINENCE * around)
    }

    /// Whether it is a control that steps at the moment.
    pub fn steps(&self) -> bool {
        let swing = |span| {
            let samples = self.span(span);
            samples.iter().fold(0_f32, |swing, sample| swing.max((sample - samples[0]).abs()))
        };
        swing(-1.0..1.0) > 2.0 * swing(-3.0..-1.0).max(swing(1.0..3.0))
    }

    fn span(&self, milliseconds: Range<f32>) -> &[f32] {
        let index =
            |time: f32| (((time + REACH) * self.frames_per_millisecond) as usize).min(self.samples.len());
        &self.samples[index(milliseconds.start)..index(milliseconds.end)]
    }
}
