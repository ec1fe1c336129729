//! The job that every contestant does: many voices of one sound, panned and mixed to stereo.

use std::f32::consts::{FRAC_PI_4, SQRT_2};
use std::sync::Arc;

use patchcue::Level;
use patchcue::graph::Plan;
use patchcue::nodes::dsp::Random;

use crate::Result;
use crate::offline::{self, CALLBACK, OfflineRuntime, RATE};

/// Not measured: the voices come in.
pub const WARM_FRAMES: usize = 64 * CALLBACK;
pub const TIMED_FRAMES: usize = 188 * CALLBACK;
const STAGGER_FRAMES: usize = 37;

pub struct Job {
    pub name: &'static str,
    pub plan: Arc<Plan>,
}

/// When and how one voice starts.
pub struct VoiceStart {
    pub frame: usize,
    pub gain: f32,
    pub pan: f32,
    /// From 0 to 1: where a peer's voice lies in the ranges that the patch draws from.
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
    pub fn voices(&self) -> usize {
        self.plan.voices().limit as usize
    }

    pub fn starts(&self) -> impl Iterator<Item = VoiceStart> {
        let voices = self.voices();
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
        let cue = runtime.audio.install(self.name, self.plan.clone())?;
        for (voice, start) in (0..).zip(self.starts()) {
            let time = start.frame as f64 / f64::from(RATE);
            runtime
                .audio
                .sound(&cue)
                .seed(seed << 32 | voice)
                .at(time)
                .gain(start.gain)
                .pan(start.pan)
                .play()?;
        }
        runtime.run(WARM_FRAMES / CALLBACK);
        // Not zeros, which the system would only hand over while the clock runs.
        let mut samples = vec![1.0; 2 * TIMED_FRAMES];
        let (seconds, stats) = (runtime.fill(&mut samples), runtime.audio.stats());
        if stats.voices - stats.voices_virtual != self.voices() {
            return Err(
                format!("some voices of `{}` were not rendered to the end: {stats:?}", self.name).into()
            );
        }
        Ok(Run { samples, seconds, overhead: 0.0 })
    }
}
