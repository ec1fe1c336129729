//! The public runtime, pulled as a device would pull it.

use std::collections::HashMap;
use std::sync::Arc;

use patchcue::graph::{Compiler, Plan};
use patchcue::{Audio, Cue, Level, Registry, Renderer, Settings};

use crate::{Result, timing};

pub const RATE: u32 = 48_000;
/// The frames that a device asks for at a time: about 10 ms.
pub const CALLBACK: usize = 512;
/// A held sound is measured for about two seconds.
const MOST_CALLBACKS: usize = 188;

pub struct OfflineRuntime {
    pub audio: Audio,
    renderer: Renderer,
}

impl OfflineRuntime {
    pub fn new(level: Level) -> Result<Self> {
        Self::with(Settings { level, ..Settings::default() })
    }

    pub fn with(settings: Settings) -> Result<Self> {
        let (audio, renderer) =
            Audio::new(Settings { rate: RATE, seed: Some(1), hot_reload: false, ..settings })?;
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

    /// Runs until the voices that were just started have ended. Gives the time that it took, and the
    /// callbacks for which each voice sounded, summed.
    pub fn run_out(&mut self, mut voices: usize) -> (f64, usize) {
        let mut seconds = 0.0;
        let mut sounded = 0;
        for _ in 0..MOST_CALLBACKS {
            seconds += self.run(1);
            sounded += voices;
            voices = self.audio.stats().voices;
            if voices == 0 {
                break;
            }
        }
        (seconds, sounded)
    }

    /// A cue for each of so many voices. A plan is installed under as many names as it takes to stay
    /// within its limit.
    pub fn cues(&self, name: &str, plan: &Arc<Plan>, voices: usize) -> Result<Vec<Cue>> {
        let rules = plan.voices();
        let each = if rules.cooldown > 0.0 { 1 } else { rules.limit as usize };
        let mut cues = Vec::new();
        while cues.len() < voices {
            let cue = self.audio.install(&format!("{name}/{}", cues.len()), plan.clone())?;
            cues.resize(voices.min(cues.len() + each), cue);
        }
        Ok(cues)
    }

    /// Starts voices across the stereo field.
    pub fn play(&self, plan: &Arc<Plan>, voices: usize) -> Result<()> {
        for (voice, cue) in self.cues("patch", plan, voices)?.iter().enumerate() {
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
