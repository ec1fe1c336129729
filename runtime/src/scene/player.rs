use std::collections::HashMap;
use std::sync::Arc;

use patchcue_graph::{Compiler, Files, MAX_FILE_BYTES, Report};
use patchcue_nodes::dsp::Random;

use super::Scene;
use crate::bank::{MIXER_FILE, MixerDesign, open_recording};
use crate::control::CueSource;
use crate::file_part::Part;
use crate::link::When;
use crate::project::spelling::without_audio_extension;
use crate::{Audio, Command, Dispatcher, Error, Settings};

/// What a scene plays with.
pub struct SceneAssets {
    /// Each file's path and what it holds, by the path as the scene writes it.
    pub cues: HashMap<String, (String, CueSource)>,
    mixer: Option<MixerDesign>,
}

impl SceneAssets {
    pub fn load(scene: &Scene, files: &dyn Files, settings: &Settings) -> Result<Self, Report> {
        let files = &crate::Project::new(files);
        let compiler = Compiler::new(&settings.registry, files, settings.rate).with_input();
        let mut cues = HashMap::new();
        let mut by_path = HashMap::new();
        let events = scene.written.events.iter().enumerate();
        for (index, written) in events.flat_map(|(index, event)| event.cues().map(move |cue| (index, cue))) {
            if cues.contains_key(written) {
                continue;
            }
            // Two ways to write one path are one cue, with one limit.
            let path = scene.locate(written);
            if !by_path.contains_key(&path) {
                let fault =
                    |cause| scene.fault(Part::Event(index), format!("cannot read {written:?}: {cause}"));
                let source = if without_audio_extension(&path).is_some() {
                    CueSource::Recording(Arc::new(open_recording(files, &path).map_err(fault)?))
                } else {
                    files.read(&path, MAX_FILE_BYTES).map_err(fault)?;
                    CueSource::Patch(Arc::new(compiler.load(&path)?))
                };
                by_path.insert(path.clone(), source);
            }
            cues.insert(written.clone(), (path.clone(), by_path[&path].clone()));
        }
        let mixer = match scene.written.mixer.as_deref() {
            Some("") => None,
            Some(path) => Some(scene.locate(path)),
            None => Some(scene.locate(MIXER_FILE)).filter(|path| files.read(path, MAX_FILE_BYTES).is_ok()),
        };
        let mixer = mixer.map(|path| MixerDesign::load(&settings.registry, files, settings.rate, &path));
        Ok(Self { cues, mixer: mixer.transpose()? })
    }
}

/// Makes a scene's calls, each shortly before its time.
pub struct ScenePlayer {
    dispatcher: Dispatcher,
    /// When the scene begins, on the audio clock.
    pub start: f64,
    scene: Scene,
    /// The frame and index of each event, in the order in which they are made.
    schedule: Vec<(u64, usize)>,
    done: usize,
}

/// On one frame the listener goes first, since a play asks whether it will be heard. Then come the plays,
/// and then the rest in the file's order.
pub fn schedule(scene: &Scene, rate: u32) -> Vec<(u64, usize)> {
    let events = &scene.written.events;
    let mut schedule: Vec<_> = events
        .iter()
        .map(|event| (event.at().unwrap_or_default() * f64::from(rate)).round() as u64)
        .zip(0..)
        .collect();
    let phase = |event: &Command| match event {
        Command::Listener { .. } => 0,
        Command::Play { .. } | Command::StopAll { .. } => 1,
        _ => 2,
    };
    schedule.sort_by_key(|&(frame, index): &(u64, usize)| (frame, phase(&events[index])));
    schedule
}

impl ScenePlayer {
    /// Checks every event, so that none can fail later for its names.
    pub fn new(
        audio: Audio,
        scene: &Scene,
        assets: SceneAssets,
        schedule: Vec<(u64, usize)>,
    ) -> Result<Self, Report> {
        // With no mixer to say which buses there are, any name is one.
        let buses = scene
            .written
            .events
            .iter()
            .filter(|_| assets.mixer.is_none())
            .flat_map(Command::buses)
            .cloned()
            .collect();
        let mut cues: Vec<_> = assets.cues.values().cloned().collect();
        cues.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        cues.dedup_by(|a, b| a.0 == b.0);
        audio.install_all(cues, assets.mixer, buses);
        let mut dispatcher = Dispatcher::new(audio.clone());
        let cue = |(patch, (path, _)): (String, (String, _))| Some((patch, audio.cue(&path).ok()?));
        dispatcher.aliases = assets.cues.into_iter().filter_map(cue).collect();
        let player = Self { dispatcher, start: 0.0, scene: scene.clone(), schedule, done: 0 };
        player.check()?;
        Ok(player)
    }

    pub fn audio(&self) -> &Audio {
        self.dispatcher.audio()
    }

    fn check(&self) -> Result<(), Report> {
        let events = &self.scene.written.events;
        let play_of = |index: usize| match &events[index] {
            Command::Play { id: Some(id), patch, input, .. } => Some((id, (patch.as_str(), input.is_some()))),
            _ => None,
        };
        // An event before an id's first play is checked against that play.
        let mut patches: HashMap<_, _> =
            self.schedule.iter().rev().filter_map(|&(_, index)| play_of(index)).collect();
        let is_recorded = self.scene.is_recorded();
        for &(_, index) in &self.schedule {
            patches.extend(play_of(index));
            let event = &events[index];
            let patch_of = |id: &str| {
                patches
                    .get(&id.to_owned())
                    .copied()
                    .ok_or_else(|| Error::unknown("id", id, patches.keys().copied()))
            };
            let check = || {
                let playing = event.id().map(patch_of).transpose()?;
                match (event, playing) {
                    (Command::Play { replaces: Some(old), .. }, _) => _ = patch_of(old)?,
                    (Command::Seek { .. }, Some((patch, false)))
                        if without_audio_extension(patch).is_none() =>
                    {
                        return Err(Error::Invalid(format!("`{patch}` plays no recording to seek in")));
                    }
                    _ => {}
                }
                self.dispatcher.check(event, playing.map(|(patch, _)| patch))
            };
            match check() {
                Ok(()) => {}
                // A game may well set a global for cues that it did not play while it was recording.
                Err(error) if is_recorded && matches!(event, Command::Global { .. }) => {
                    self.audio().note_unused(&error);
                }
                Err(error) => return Err(self.scene.fault(Part::Event(index), error)),
            }
        }
        Ok(())
    }

    /// Makes the calls for the frames before `horizon`. The queue was sized for them, and a refusal
    /// is the renderer's to make and to count, so none fails.
    pub fn advance(&mut self, horizon: u64) {
        while let Some(&(_, index)) = self.schedule.get(self.done).filter(|&&(frame, _)| frame < horizon) {
            self.done += 1;
            let event = &self.scene.written.events[index];
            let frame = self.audio().frame(self.start + event.at().unwrap_or_default());
            let when = event.grid().map_or(When::AsOf(frame), |grid| When::OnGrid(frame, grid));
            let seed = Random::new(0).fork(index as u64).bits();
            _ = self.dispatcher.run_as(event, when, Some(seed));
        }
        self.audio().tidy();
    }
}
