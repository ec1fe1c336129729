//! Playing everything through the project's mixer, as that is edited.
//!
//! The mixer is compiled under its absolute path, so its `folders` match the names that tabs are played by.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use patchcue::{Audio, MixChange, Mixer, Project, Recording, Speakers};
use patchcue_graph::{Files, Overlay, Report};
use patchcue_tools::edit::mixer::MixerDocument;
use patchcue_tools::project::Index;

use super::Monitor;
use crate::files::paths;
use crate::host::SharedHost;
use crate::project::{OpenMixer, OpenProject};
use crate::tab::{Context, OpenFile, Tab, TabProblem};
use crate::worker::Worker;

/// A scene that ends puts the buses back a quarter of a second later. This is after that.
pub(super) const AFTER_A_SCENE: f64 = 0.3;

pub struct Mixing {
    builder: Worker<Result<Mixer, Report>>,
    built: Option<MixerVersion>,
    pub(super) installed: Option<Mixer>,
    /// The path and the text of the mixer as it is edited.
    pub(super) text: Option<(String, String)>,
    muted: HashMap<String, bool>,
    weights: HashMap<String, f32>,
    is_in_front: bool,
    was_in_scene: bool,
    /// Changes wait until this time on the audio clock.
    resumes_at: f64,
}

/// All that decides which mixer is heard.
struct MixerVersion {
    document: Arc<MixerDocument>,
    index: Arc<Index>,
    /// The effects, and their parts, that are being edited in tabs.
    parts: Vec<OpenFile>,
}

impl Mixing {
    pub fn new(ctx: &egui::Context, host: &SharedHost) -> Self {
        Self {
            builder: Worker::new(ctx, host),
            built: None,
            installed: None,
            text: None,
            muted: HashMap::new(),
            weights: HashMap::new(),
            is_in_front: false,
            was_in_scene: false,
            resumes_at: 0.0,
        }
    }

    pub fn is_busy(&self) -> bool {
        self.builder.is_busy()
    }

    fn install(&mut self, audio: &Audio, mixer: Option<Mixer>) {
        // It fails only for a mixer of another rate.
        let _ = audio.install_mixer(mixer.as_ref());
        self.installed = mixer;
    }

    /// Sends the mutes and the weights that have changed. One whose name the runtime lacks is tried again.
    fn send_trial(&mut self, audio: &Audio, mixer: Option<&OpenMixer>) {
        let time = Some(self.resumes_at).filter(|&time| time > audio.now());
        let silenced = mixer.map(OpenMixer::silenced).unwrap_or_default();
        for bus in audio.buses() {
            let is_muted = silenced.contains(&bus.name());
            if self.muted.get(bus.name()).copied().unwrap_or(false) != is_muted
                && audio.schedule(time, MixChange::BusMuted(bus.name(), is_muted)).is_ok()
            {
                self.muted.insert(bus.name().into(), is_muted);
            }
        }
        let snapshots = mixer.into_iter().flat_map(|mixer| mixer.file().snapshots.0.keys());
        for name in Vec::from_iter(snapshots.chain(self.weights.keys()).cloned()) {
            let weight = mixer.map_or(0.0, |mixer| mixer.weight(&name));
            if self.weights.get(&name).copied().unwrap_or(0.0) != weight
                && audio.schedule(time, MixChange::Blend(&name, weight)).is_ok()
            {
                self.weights.insert(name, weight);
            }
        }
    }
}

impl Monitor {
    /// Follows the project's mixer, or with none takes that away. Call it once a frame.
    pub fn mix_through(&mut self, project: Option<&mut OpenProject>, tabs: &[Tab]) {
        let mixing = &mut self.mixing;
        mixing.is_in_front = project.as_ref().is_some_and(|project| project.mixer.is_in_front);
        // A scene brings its own mixer, and leaves none.
        let is_in_scene = self.scene.is_playing() || self.scene.is_busy() || self.scene.is_looping();
        if std::mem::replace(&mut mixing.was_in_scene, is_in_scene) && !is_in_scene {
            mixing.install(&self.audio, mixing.installed.clone());
            mixing.resumes_at = self.audio.now() + AFTER_A_SCENE;
            mixing.muted.clear();
            mixing.weights.values_mut().for_each(|weight| *weight = f32::NAN);
        }
        let built = mixing.builder.take();
        let Some(project) = project.filter(|project| project.mixer.exists()) else {
            mixing.send_trial(&self.audio, None);
            if mixing.built.take().is_some() {
                mixing.install(&self.audio, None);
                mixing.text = None;
            }
            return;
        };
        match built {
            Some(Ok(mixer)) => {
                mixing.install(&self.audio, Some(mixer.clone()));
                project.mixer.compiled = Some(mixer);
                project.mixer.fault = None;
            }
            Some(Err(report)) => project.mixer.fault = report.diagnostics.first().map(wording),
            None => {}
        }
        mixing.send_trial(&self.audio, Some(&project.mixer));
        self.compile_mixer(project, tabs);
    }

    fn compile_mixer(&mut self, project: &OpenProject, tabs: &[Tab]) {
        let effects = project.mixer.compiled.iter().flat_map(|mixer| mixer.effects().values());
        let files = Vec::from_iter(effects.flat_map(|plan| plan.files()));
        let is_part = |tab: &&Tab| files.iter().any(|file| tab.path == Path::new(file)) && tab.is_edited();
        let file = |tab: &Tab| OpenFile { path: tab.path.clone(), document: tab.history.now().clone() };
        let parts = Vec::from_iter(tabs.iter().filter(is_part).map(file));
        let document = project.mixer.history.now();
        let is_built = |built: &MixerVersion| {
            Arc::ptr_eq(&built.document, document)
                && Arc::ptr_eq(&built.index, &project.index)
                && built.parts == parts
        };
        if self.mixing.built.as_ref().is_some_and(is_built) {
            return;
        }
        let context = Context { outer: None, parts: parts.clone() };
        self.mixing.built =
            Some(MixerVersion { document: document.clone(), index: project.index.clone(), parts });
        let path = paths::text(&project.mixer.path);
        let text = document.text().to_owned();
        self.mixing.text = Some((path.clone(), text.clone()));
        let audio = self.audio.clone();
        let host = self.host.clone();
        self.mixing.builder.start(move || {
            let files = context.over(Project::new(host), &audio.settings().registry);
            Mixer::load(audio.settings(), &Overlay::new(files, &path, text), &path)
        });
    }

    /// The peak of a bus's output.
    pub fn bus_level(&self, name: &str) -> f32 {
        self.audio.bus(name).map_or(0.0, |bus| bus.level())
    }

    pub fn is_anything_sounding(&self) -> bool {
        self.audio.stats().voices > 0 || self.previews.is_busy()
    }

    pub fn speakers(&self) -> Speakers {
        self.audio.speakers()
    }

    pub fn set_speakers(&self, speakers: Speakers) {
        self.audio.set_speakers(speakers);
    }

    /// The bus that the mixer gives the cue in this file.
    pub(super) fn bus_by_folder(&self, file: &Path) -> Option<String> {
        Some(self.mixing.installed.as_ref()?.bus_of(&paths::text(file))?.to_owned())
    }

    /// A preview stops all else, but not while the mixer is in front: a mix is of several sounds.
    pub(super) fn make_way_for_preview(&mut self) {
        if !self.mixing.is_in_front {
            self.stop();
        }
    }

    /// Streams an audio file, as a game does.
    pub fn preview_recording(&mut self, file: &Path) {
        self.make_way_for_preview();
        let audio = self.audio.clone();
        let host = self.host.clone();
        let name = paths::text(file);
        for earlier in audio.voices().iter().filter(|voice| voice.cue().name() == name) {
            earlier.stop();
        }
        let earliest = self.player.next_start();
        self.previews.start(move || {
            let recording = host.opener(&name).and_then(Recording::open);
            let recording = recording.map_err(|cause| patchcue_tools::Error::in_file(&*name, cause))?;
            let sound = audio.sound(audio.install_recording(&name, recording)?);
            if earliest > audio.now() { sound.at(earliest) } else { sound }.play()?;
            Ok(())
        });
    }
}

fn wording(fault: &patchcue_graph::Diagnostic) -> String {
    format!("{}: {}", fault.file.rsplit('/').next().unwrap_or_default(), TabProblem::wording(fault))
}
