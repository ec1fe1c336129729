//! The job that every contestant does: many voices of one sound, panned and mixed to stereo.

use std::f32::consts::{FRAC_PI_4, SQRT_2};
use std::sync::Arc;

use patchcue::Level;
use patchcue::graph::Plan;
use patchcue::nodes::dsp::Random;

use super::races::VariedParam;
use crate::Result;
use crate::offline::{self, CALLBACK, OfflineRuntime, RATE};

/// Not measured: the voices come in.
pub const WARM_FRAMES: usize = 64 * CALLBACK;
pub const TIMED_FRAMES: usize = 188 * CALLBACK;
const STAGGER_FRAMES: usize = 37;

pub struct Job {
    pub name: &'static str,
    pub plan: Arc<Plan>,
    pub voices: usize,
    pub varied: Option<&'static VariedParam>,
}

/// When and how one voice starts.
pub struct VoiceStart {
    pub frame: usize,
    pub gain: f32,
    pub pan: f32,
    /// From 0 to 1: where it lies in the range of a varied parameter and, for a peer, in the ranges
    /// that the patch draws from.
    pub variation: f32,
}

/// What came of doing a job once.
pub struct Run {
    /// The timed frames, in stereo.
    pub samples: Vec<f32>,
    pub seconds: f64,
    /// What `seconds` holds besides the timed frames, measured apart.
    pub overhead: f64,
}

impl VoiceStart {
    /// For left and right, at constant power.
    pub fn gains(&self) -> [f32; 2] {
        let (right, left) = ((self.pan + 1.0) * FRAC_PI_4).sin_cos();
        [left, right].map(|side| side * SQRT_2 * self.gain)
    }
}

impl Job {
    pub fn starts(&self) -> impl Iterator<Item = VoiceStart> {
        let voices = self.voices;
        (0..voices).map(move |voice| VoiceStart {
            frame: voice * STAGGER_FRAMES,
            gain: offline::quiet_gain(voices),
            pan: offline::pan(voice, voices),
            variation: Random::new(0).unit(voice as u64),
        })
    }

    /// Does it with Patchcue.
    pub fn run(&self, level: Level, seed: u64) -> Result<Run> {
        let mut runtime = OfflineRuntime::new(level)?;
        let cues = runtime.cues(self.name, &self.plan, self.voices)?;
        for (voice, (cue, start)) in (0..).zip(cues.iter().zip(self.starts())) {
            let time = start.frame as f64 / f64::from(RATE);
            let mut sound = runtime.audio.sound(cue).seed(seed << 32 | voice).at(time);
            if let Some(param) = self.varied {
                sound = sound.set(param.name, param.low + (param.high - param.low) * start.variation);
            }
            sound.gain(start.gain).pan(start.pan).play()?;
        }
        runtime.run(WARM_FRAMES / CALLBACK);
        // Not zeros, which the system would only hand over while the clock runs.
        let mut samples = vec![1.0; 2 * TIMED_FRAMES];
        let (seconds, stats) = (runtime.fill(&mut samples), runtime.audio.stats());
        if stats.voices - stats.voices_virtual != self.voices {
            return Err(
                format!("some voices of `{}` were not rendered to the end: {stats:?}", self.name).into()
            );
        }
        Ok(Run { samples, seconds, overhead: 0.0 })
    }
}
