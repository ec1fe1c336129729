use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fs, thread};

use bevy_app::{App, TaskPoolPlugin};
use bevy_asset::{AssetPlugin, AssetServer, Handle};
use bevy_ecs::prelude::*;
use bevy_transform::TransformPlugin;
use patchcue::{Audio, Ending, Error, Renderer, Settings};
use patchcue_bevy::{Patch, Patchcue, PatchcuePlugin, Voice, VoiceEnded};

pub struct Game {
    pub app: App,
    renderer: Renderer,
}

#[derive(Resource, Default)]
struct Endings(Vec<Result<Ending, Error>>);

pub fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").canonicalize().unwrap()
}

/// By renaming, as editors save.
pub fn save(path: PathBuf, text: &str) {
    fs::write(path.with_extension("new"), text).unwrap();
    fs::rename(path.with_extension("new"), path).unwrap();
}

/// A second of WAV, in mono 16-bit samples, all at half of full scale.
pub fn steady_wav() -> Vec<u8> {
    const BYTES: u32 = 96_000;
    let format = [16, 1 | 1 << 16, 48_000, 96_000, 2 | 16 << 16].map(u32::to_le_bytes).concat();
    let samples = [0, 0x40].repeat(BYTES as usize / 2);
    let sizes = [BYTES + 36, BYTES].map(u32::to_le_bytes);
    [b"RIFF".as_slice(), &sizes[0], b"WAVEfmt ", &format, b"data", &sizes[1], &samples].concat()
}

pub fn peak(samples: &[f32]) -> f32 {
    samples.iter().fold(0.0, |peak, sample| sample.abs().max(peak))
}

impl Game {
    pub fn new(assets: &Path) -> Self {
        let (audio, renderer) = Audio::new(Settings::default()).unwrap();
        let assets = AssetPlugin { file_path: assets.to_str().unwrap().into(), ..Default::default() };
        let mut app = App::new();
        app.add_plugins((TaskPoolPlugin::default(), assets, TransformPlugin, PatchcuePlugin::new(audio)))
            .init_resource::<Endings>()
            .add_observer(|ended: On<VoiceEnded>, mut all: ResMut<Endings>| all.0.push(ended.result.clone()));
        Self { app, renderer }
    }

    pub fn with_rig_sounds() -> Self {
        Self::new(&repository().join("bindings/rig/sounds"))
    }

    pub fn audio(&self) -> &Audio {
        self.app.world().resource::<Patchcue>()
    }

    pub fn load(&self, path: &'static str) -> Handle<Patch> {
        self.app.world().resource::<AssetServer>().load(path)
    }

    pub fn endings(&self) -> &[Result<Ending, Error>] {
        &self.app.world().resource::<Endings>().0
    }

    pub fn entity(&mut self, entity: Entity) -> EntityWorldMut<'_> {
        self.app.world_mut().entity_mut(entity)
    }

    pub fn exists(&self, entity: Entity) -> bool {
        self.app.world().get_entity(entity).is_ok()
    }

    pub fn voice(&self, entity: Entity) -> Option<patchcue::Handle> {
        self.app.world().get::<Voice>(entity).map(|voice| patchcue::Handle::clone(voice))
    }

    /// Runs frames until it is so.
    pub fn until(&mut self, mut holds: impl FnMut(&mut Self) -> bool) {
        for _ in 0..6000 {
            self.app.update();
            if holds(self) {
                return;
            }
            thread::sleep(Duration::from_millis(10));
        }
        panic!("it never came about");
    }

    /// Spawns it, and waits until it plays or has given up.
    pub fn play(&mut self, bundle: impl Bundle) -> Entity {
        let entity = self.app.world_mut().spawn(bundle).id();
        self.until(|game| game.voice(entity).is_some() || !game.exists(entity));
        entity
    }

    /// Pulls stereo frames, and then runs one of the game's.
    pub fn hear(&mut self, frames: usize) -> Vec<f32> {
        let mut samples = vec![0.0; 2 * frames];
        self.audio().read_ahead();
        self.renderer.fill(&mut samples, 2);
        self.app.update();
        samples
    }

    /// The peak level, once any fade is over.
    pub fn level(&mut self) -> f32 {
        self.hear(2400);
        peak(&self.hear(2400))
    }
}
