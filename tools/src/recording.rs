use std::sync::Arc;

use patchcue_graph::Plan;

use crate::{Error, Play, Progress};

/// Audio in memory.
#[derive(Clone, Debug, PartialEq)]
pub struct Recording {
    /// The frames, interleaved.
    pub samples: Vec<f32>,
    /// 1 or 2.
    pub channels: usize,
    /// Frames a second.
    pub rate: u32,
    /// The sound went on past its end.
    pub is_cut_short: bool,
}

impl Recording {
    /// Renders a play as a game would hear it, to its end or to `max_seconds`.
    pub fn render(
        plan: &Arc<Plan>,
        play: &Play,
        max_seconds: f64,
        progress: &Progress,
    ) -> Result<Self, Error> {
        let mut samples = Vec::new();
        let is_cut_short = play.stream(plan, max_seconds, progress, |part| {
            samples.extend_from_slice(part);
            Ok(())
        })?;
        progress.advance(1.0)?;
        Ok(Self { samples, channels: channels_of(plan), rate: plan.rate(), is_cut_short })
    }

    /// Its length in frames.
    pub fn frames(&self) -> usize {
        self.samples.len() / self.channels
    }

    /// Its length in seconds.
    pub fn seconds(&self) -> f64 {
        self.frames() as f64 / f64::from(self.rate)
    }

    /// The samples of one channel.
    pub fn channel(&self, index: usize) -> impl Iterator<Item = f32> {
        self.samples.iter().skip(index).step_by(self.channels).copied()
    }
}

pub(crate) fn channels_of(plan: &Plan) -> usize {
    1 + usize::from(plan.is_stereo())
}
