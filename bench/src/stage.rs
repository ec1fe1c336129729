//! The public runtime, pulled as a device would pull it.

use std::collections::HashMap;
use std::sync::Arc;

use patchcue::graph::{Compiler, Plan};
use patchcue::{Audio, Level, Registry, Renderer, Settings};

use crate::{Result, timing};

pub const RATE: u32 = 48_000;
/// The frames that a device asks for at a time: about 10 ms.
pub const CALLBACK: usize = 512;

pub struct Stage {
    pub audio: Audio,
    renderer: Renderer,
}

impl Stage {
    pub fn new(level: Level) -> Result<Self> {
        let settings =
            Settings { rate: RATE, seed: Some(1), hot_reload: false, level, ..Settings::default() };
        let (audio, renderer) = Audio::new(settings)?;
        Ok(Self { audio, renderer })
    }

    /// Renders stereo frames, and gives the time that it took.
    pub fn fill(&mut self, out: &mut [f32]) -> f64 {
        timing::seconds(|| out.chunks_mut(2 * CALLBACK).for_each(|part| self.renderer.fill(part, 2)))
    }

    /// As [`fill`](Self::fill), keeping nothing.
    pub fn run(&mut self, callbacks: usize) -> f64 {
        let mut out = [0.0f32; 2 * CALLBACK];
        timing::seconds(|| (0..callbacks).for_each(|_| self.renderer.fill(&mut out, 2)))
    }

    /// Starts voices across the stereo field. Each is a cue of its own, so that no patch's limit applies.
    pub fn play_copies(&self, plan: &Arc<Plan>, voices: usize) -> Result<()> {
        for voice in 0..voices {
            let cue = self.audio.install(&voice.to_string(), plan.clone())?;
            self.audio.sound(cue).gain(quiet_gain(voices)).pan(pan(voice, voices)).play()?;
        }
        Ok(())
    }
}

/// A gain at which so many voices leave the limiter idle.
pub fn quiet_gain(voices: usize) -> f32 {
    0.5 / (voices as f32).sqrt()
}

pub fn pan(voice: usize, voices: usize) -> f32 {
    (2 * voice + 1) as f32 / voices as f32 - 1.0
}

/// Nanoseconds for each voice and frame.
pub fn cost(seconds: f64, voices: usize, frames: usize) -> f64 {
    seconds * 1e9 / (voices * frames) as f64
}

/// Compiles the text of a patch. What `taps` names runs whether it is heard or not.
pub fn compile(text: &str, taps: &[String]) -> Result<Arc<Plan>> {
    let files = HashMap::from([("patch.ron".to_owned(), text.to_owned())]);
    Ok(Compiler::new(&Registry::default(), &files, RATE).with_taps(taps).load("patch.ron")?.into())
}
