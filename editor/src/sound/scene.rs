//! Recording a scene, and playing one with the patches as they are in their tabs.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use indexmap::IndexMap;
use patchcue::{Audio, Playback, Scene};
use patchcue_graph::{Overlay, Param};
use patchcue_tools::edit::Outcome;

use super::mixing::AFTER_A_SCENE;
use super::moves::Moves;
use crate::files::{self, EditorHome, paths};
use crate::host::SharedHost;
use crate::notice;
use crate::tab::Tab;
use crate::worker::Worker;

pub struct SceneRecorder {
    ctx: egui::Context,
    host: SharedHost,
    audio: Audio,
    scene: Option<Scene>,
    is_recording: bool,
    loader: Worker<Outcome<(Playback, Moves)>>,
    is_wanted: bool,
    playback: Option<(Playback, Moves)>,
    /// When it began, on the audio clock.
    started: Option<f64>,
    is_looping: bool,
    /// A round of the loop has ended, and the next has to be loaded.
    wants_round: bool,
    /// The earliest time for that, on the audio clock.
    next_round_at: f64,
}

impl SceneRecorder {
    pub fn new(ctx: &egui::Context, host: &SharedHost, audio: Audio) -> Self {
        Self {
            ctx: ctx.clone(),
            host: host.clone(),
            audio,
            scene: None,
            is_recording: false,
            loader: Worker::new(ctx, host),
            is_wanted: false,
            playback: None,
            started: None,
            is_looping: false,
            wants_round: false,
            next_round_at: 0.0,
        }
    }

    pub fn is_busy(&self) -> bool {
        self.loader.is_busy()
    }

    pub fn is_loaded(&self) -> bool {
        self.scene.is_some()
    }

    pub fn is_playing(&self) -> bool {
        self.playback.is_some()
    }

    pub fn is_recording(&self) -> bool {
        self.is_recording
    }

    pub fn is_looping(&self) -> bool {
        self.is_looping
    }

    /// Each round is loaded afresh, so it has the edits of every file.
    pub fn toggle_loop(&mut self) {
        if self.is_looping {
            return self.stop();
        }
        self.wants_round = !self.is_playing();
        self.is_looping = self.is_loaded();
    }

    /// Whether it is time to [`play`](Self::play) the loop again.
    pub fn take_next_round(&mut self) -> bool {
        std::mem::take(&mut self.wants_round)
    }

    pub fn replace(&mut self, scene: Scene) {
        self.stop();
        self.scene = Some(scene);
    }

    pub fn toggle_recording(&mut self) {
        self.is_recording ^= true;
        if self.is_recording {
            self.stop();
            self.audio.start_recording();
        } else {
            self.scene = Some(self.audio.finish_recording());
        }
    }

    pub fn open(&mut self, path: &Path) -> Outcome {
        let scene = self.host.open_scene(&paths::absolute(path)).map_err(|report| report.to_string())?;
        notice::tell(
            &self.ctx,
            format!("The scene is {:.1} s long. Replay plays it with your edits.", scene.length()),
        );
        self.scene = Some(scene);
        Ok(())
    }

    /// Keeps up with a patch that has been saved under another name.
    pub fn follow(&mut self, from: &Path, to: &Path) {
        if let Some(scene) = &mut self.scene {
            scene.replace_patch(&paths::text(from), &paths::text(to));
        }
    }

    /// Keeps up with any files that have moved.
    pub fn follow_all(&mut self, place_of: impl Fn(&Path) -> PathBuf) {
        for file in BTreeSet::from_iter(self.scene.iter().flat_map(Scene::patches).map(PathBuf::from)) {
            let to = place_of(&file);
            if to != file {
                self.follow(&file, &to);
            }
        }
    }

    pub fn save(&self, path: &Path, home: &EditorHome) -> Outcome {
        let scene = self.scene.as_ref().ok_or("Record a scene first.")?;
        if scene.patches().any(|patch| home.holds(patch.as_ref())) {
            return Err("A scene names the files of its patches. Save those first.".into());
        }
        let mut used = scene.patches().flat_map(|patch| {
            files::made_from(&self.host, patch.as_ref(), None, &self.audio.settings().registry)
        });
        if used.any(|file| self.host.is_same_file(&file, path)) {
            return Err(format!("The scene plays {}, so it cannot take that file's place.", path.display()));
        }
        self.host.save_scene(scene, path).map_err(|error| format!("Cannot write {}: {error}", path.display()))
    }

    /// Starts it, or stops it if it is playing. `mixer` is the path and the text of one that is being edited.
    pub fn play(&mut self, tabs: &[Tab], mixer: Option<(String, String)>) {
        if self.is_recording {
            self.toggle_recording();
        }
        let Some(scene) = self.scene.clone() else {
            return notice::refuse(&self.ctx, "Record or open a scene first.");
        };
        if self.is_playing() {
            return self.stop();
        }
        let texts =
            tabs.iter().map(|tab| (paths::text(&tab.path), tab.history.now().to_text(&tab.catalog.registry)));
        let files = Overlay { files: self.host.clone(), texts: texts.chain(mixer).collect() };
        let audio = self.audio.clone();
        self.is_wanted = true;
        self.started = None;
        self.loader.start(move || {
            let playback = Playback::new(&audio, &scene, &files).map_err(|report| report.to_string())?;
            Ok((playback, Moves::of(&scene)))
        });
    }

    pub fn stop(&mut self) {
        self.is_wanted = false;
        self.is_looping = false;
        self.wants_round = false;
        self.end_round();
    }

    fn end_round(&mut self) {
        if self.playback.take().is_some() {
            self.next_round_at = self.audio.now() + AFTER_A_SCENE;
        }
    }

    /// Gives whether it needs another frame soon. A scene does not start before `earliest`.
    pub fn update(&mut self, earliest: f64) -> bool {
        match self.loader.take().filter(|_| self.is_wanted) {
            Some(Ok(playback)) => self.playback = Some(playback),
            Some(Err(reason)) => {
                self.is_looping = false;
                notice::refuse(&self.ctx, reason.lines().next().unwrap_or_default());
            }
            None => {}
        }
        if let Some((playback, _)) = &mut self.playback
            && self.audio.now() >= earliest.max(self.next_round_at)
        {
            self.started.get_or_insert(self.audio.now());
            if !playback.advance() {
                self.end_round();
                self.wants_round = self.is_looping;
            }
        }
        self.is_playing() || self.is_looping
    }

    /// Where the scene that is playing has put the parameters of the patch at `path`.
    pub fn params(&mut self, path: &str, params: &IndexMap<String, Param>) -> HashMap<String, f32> {
        let Some(((_, moves), started)) = self.playback.as_mut().zip(self.started) else {
            return HashMap::new();
        };
        moves.params(self.audio.now() - started, path, params)
    }
}
