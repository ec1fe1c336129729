use patchcue_graph::{Diagnostic, Files, Place, Report};
use patchcue_nodes::BLOCK;

use super::Scene;
use super::player::{SceneAssets, ScenePlayer, schedule};
use crate::control::CueSource;
use crate::file_part::Part;
use crate::{Audio, Command, Renderer, Sample, Settings, Stats};

/// Renders a [`Scene`] offline, through the calls and the renderer that a game uses.
pub struct Replay {
    player: ScenePlayer,
    renderer: Renderer,
    frames: u64,
    done: u64,
}

impl Replay {
    /// Loads the scene's patches and mixer from `files`, which is [`Disk`](crate::Disk) for a scene
    /// that was opened or recorded, and checks its events.
    pub fn new(scene: &Scene, files: &dyn Files, mut settings: Settings) -> Result<Self, Report> {
        settings.check().map_err(|error| Diagnostic::new(&scene.file, Place::File, error.to_string()))?;
        let assets = SceneAssets::load(scene, files, &settings)?;
        let schedule = schedule(scene, settings.rate);
        let on_grid = scene.written.events.iter().filter(|event| event.grid().is_some()).count();
        settings.queue = settings.queue.max(busiest(scene, &assets, &schedule) + on_grid);
        if settings.queue > Settings::MAX_QUEUE {
            let message = format!("it has more than the limit of {} calls at once", Settings::MAX_QUEUE);
            return Err(Diagnostic::new(&scene.file, Place::File, message).into());
        }
        settings.max_voices = scene.written.max_voices.unwrap_or(settings.max_voices);
        let (audio, renderer) = Audio::new(settings).map_err(|error| scene.fault(Part::MaxVoices, error))?;
        let frames = audio.frame(scene.length());
        Ok(Self { player: ScenePlayer::new(audio, scene, assets, schedule)?, renderer, frames, done: 0 })
    }

    /// The scene's length.
    pub fn frames(&self) -> u64 {
        self.frames
    }

    /// Writes the next frames as [`Renderer::fill`] does, and gives how many: fewer at the end.
    pub fn read<T: Sample>(&mut self, out: &mut [T], channels: usize) -> usize {
        let frames =
            (out.len().checked_div(channels).unwrap_or(0) as u64).min(self.frames - self.done) as usize;
        let player = &mut self.player;
        let end = self.frames;
        self.renderer.fill_after(&mut out[..frames * channels], channels, |horizon| {
            player.advance(horizon.min(end));
            player.audio().read_ahead();
        });
        self.done += frames as u64;
        frames
    }

    /// The counts so far. At the end, `voices` are those that are left.
    pub fn stats(&self) -> Stats {
        self.player.audio().stats()
    }

    /// What the scene is played on, for its notices and meters.
    pub fn audio(&self) -> &Audio {
        self.player.audio()
    }
}

/// The most calls that are made before any one block.
fn busiest(scene: &Scene, assets: &SceneAssets, schedule: &[(u64, usize)]) -> usize {
    let calls = |&(_, index): &(u64, usize)| match &scene.written.events[index] {
        Command::Preset { patch, .. } => match &assets.cues[patch].1 {
            CueSource::Patch(plan) => plan.params().len(),
            CueSource::Recording(_) => 1,
        },
        _ => 1,
    };
    let span = |frame: u64| frame / (2 * BLOCK as u64);
    schedule
        .chunk_by(|a, b| span(a.0) == span(b.0))
        .map(|events| events.iter().map(calls).sum())
        .max()
        .unwrap_or(0)
}
