use std::collections::BTreeSet;

use patchcue_graph::{Files, Report};

use super::Scene;
use super::player::{SceneAssets, ScenePlayer, schedule};
use crate::{Audio, Command, MixChange, Pose};

/// How far ahead calls are made, in seconds.
const LEAD: f64 = 0.25;

/// Plays a [`Scene`] as time passes, for a tool. Its cues are [installed](Audio::install) under their
/// paths, so installing one again changes it while it plays. Dropping it stops every voice, and
/// puts the mixer, the buses and the listener back to their defaults. [`Settings::queue`](crate::Settings::queue)
/// must hold a quarter of a second of its calls.
pub struct Playback {
    player: ScenePlayer,
    length: f64,
    has_started: bool,
    /// The snapshots that the scene blends.
    blended: BTreeSet<String>,
    /// The snapshots that it opens with, until it has started.
    opening: BTreeSet<String>,
}

impl Playback {
    /// Loads the scene's patches and mixer from `files` into `audio`, and checks its events.
    pub fn new(audio: &Audio, scene: &Scene, files: &dyn Files) -> Result<Self, Report> {
        let assets = SceneAssets::load(scene, files, audio.settings())?;
        let player = ScenePlayer::new(audio.clone(), scene, assets, schedule(scene, audio.settings().rate))?;
        let blended = scene.written.events.iter().filter_map(|event| match event {
            Command::Blend { name, .. } => Some(name.clone()),
            _ => None,
        });
        let at_start = |event: &&Command| event.at().unwrap_or_default() == 0.0 && event.grid().is_none();
        let opening = scene.written.events.iter().filter(at_start).filter_map(|event| match event {
            Command::Snapshot { name, .. } => name.clone(),
            Command::Blend { name, .. } => Some(name.clone()),
            _ => None,
        });
        Ok(Self {
            player,
            length: scene.length(),
            has_started: false,
            blended: blended.collect(),
            opening: opening.collect(),
        })
    }

    /// Makes the calls that are due soon, and gives whether the scene goes on. Call it at least five
    /// times a second. The first call starts the scene.
    pub fn advance(&mut self) -> bool {
        let now = self.player.audio().now();
        if !std::mem::replace(&mut self.has_started, true) {
            self.player.start = now;
        }
        let elapsed = now - self.player.start;
        self.player.advance(self.player.audio().frame((elapsed + LEAD).min(self.length)));
        let audio = self.player.audio();
        for name in std::mem::take(&mut self.opening) {
            _ = audio.settle_snapshot(&name, audio.frame(self.player.start));
        }
        elapsed < self.length
    }
}

impl Drop for Playback {
    fn drop(&mut self) {
        let audio = self.player.audio();
        audio.stop_all();
        // After any change that is still waiting for its time.
        let reset = |change| _ = audio.schedule(audio.now() + LEAD, change);
        reset(MixChange::Snapshot(None));
        reset(MixChange::Pose(Pose::default()));
        for name in &self.blended {
            reset(MixChange::Blend(name, 0.0));
        }
        let buses = audio.buses();
        for name in buses.iter().map(|bus| bus.name()) {
            reset(MixChange::BusGain(name, 1.0));
            reset(MixChange::BusMuted(name, false));
            reset(MixChange::BusPaused(name, false));
        }
        audio.install_all(Vec::new(), None, Vec::new());
    }
}
