use std::collections::HashMap;
use std::sync::Arc;

use patchcue_graph::{Compiler, Files, MAX_FILE_BYTES, Plan, Report};
use patchcue_nodes::dsp::Random;

use super::event::Request;
use super::{Event, Scene};
use crate::bank::{MIXER_FILE, MixerDesign};
use crate::link::When;
use crate::named::Part;
use crate::{Audio, Cue, Error, Handle, MixChange, Settings, Sound};

/// What a scene plays with.
pub struct Cast {
    /// Each file's path and plan, by the path as the scene writes it.
    pub plans: HashMap<String, (String, Arc<Plan>)>,
    mixer: Option<MixerDesign>,
}

impl Cast {
    pub fn load(scene: &Scene, files: &dyn Files, settings: &Settings) -> Result<Self, Report> {
        let files = &crate::Project::new(files);
        let compiler = Compiler::new(&settings.registry, files, settings.rate);
        let (mut plans, mut by_path) = (HashMap::new(), HashMap::new());
        for (index, event) in scene.written.events.iter().enumerate() {
            let Some(patch) = event.patch().filter(|patch| !plans.contains_key(*patch)) else { continue };
            // Two ways to write one path are one cue, with one limit.
            let path = scene.locate(patch);
            if !by_path.contains_key(&path) {
                let fault =
                    |cause| scene.fault(Part::Event(index), format!("cannot read {patch:?}: {cause}"));
                files.read(&path, MAX_FILE_BYTES).map_err(fault)?;
                by_path.insert(path.clone(), Arc::new(compiler.load(&path)?));
            }
            plans.insert(patch.clone(), (path.clone(), by_path[&path].clone()));
        }
        let mixer = match scene.written.mixer.as_deref() {
            Some("") => None,
            Some(path) => Some(scene.locate(path)),
            None => Some(scene.locate(MIXER_FILE)).filter(|path| files.read(path, MAX_FILE_BYTES).is_ok()),
        };
        let mixer = mixer.map(|path| MixerDesign::load(&settings.registry, files, settings.rate, &path));
        Ok(Self { plans, mixer: mixer.transpose()? })
    }
}

/// Makes a scene's calls, each shortly before its time.
pub struct Performance {
    pub audio: Audio,
    /// When the scene begins, on the audio clock.
    pub start: f64,
    scene: Scene,
    cues: HashMap<String, Cue>,
    /// The frame and index of each event, in the order in which they are made.
    schedule: Vec<(u64, usize)>,
    done: usize,
    /// The latest play of each id.
    handles: HashMap<String, Handle>,
}

/// On one frame the listener goes first, since a play asks whether it will be heard. Then come the plays,
/// and then the rest in the file's order.
pub fn schedule(scene: &Scene, rate: u32) -> Vec<(u64, usize)> {
    let events = &scene.written.events;
    let mut schedule: Vec<_> =
        events.iter().map(|event| (event.at() * f64::from(rate)).round() as u64).zip(0..).collect();
    let phase = |event: &Event| match event {
        Event::Listener { .. } => 0,
        Event::Play { .. } => 1,
        _ => 2,
    };
    schedule.sort_by_key(|&(frame, index): &(u64, usize)| (frame, phase(&events[index])));
    schedule
}

impl Performance {
    /// Checks every event, so that none can fail later for its names.
    pub fn new(audio: Audio, scene: &Scene, cast: Cast, schedule: Vec<(u64, usize)>) -> Result<Self, Report> {
        // With no mixer to say which buses there are, any name is one.
        let buses = scene
            .written
            .events
            .iter()
            .filter(|_| cast.mixer.is_none())
            .filter_map(Event::bus)
            .cloned()
            .collect();
        let mut plans: Vec<_> = cast.plans.values().cloned().collect();
        plans.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        plans.dedup_by(|a, b| a.0 == b.0);
        audio.install_all(plans, cast.mixer, buses);
        let cues = cast
            .plans
            .into_iter()
            .filter_map(|(patch, (path, _))| Some((patch, audio.cue(&path).ok()?)))
            .collect();
        let performance = Self {
            audio,
            start: 0.0,
            scene: scene.clone(),
            cues,
            schedule,
            done: 0,
            handles: HashMap::new(),
        };
        performance.check()?;
        Ok(performance)
    }

    fn check(&self) -> Result<(), Report> {
        let events = &self.scene.written.events;
        let play_of = |event: &'_ Event| match event {
            Event::Play { id: Some(id), patch, .. } => Some((id.clone(), self.cues[patch].plan()?)),
            _ => None,
        };
        // An event before an id's first play is checked against that play.
        let mut plans: HashMap<_, _> =
            self.schedule.iter().rev().filter_map(|&(_, index)| play_of(&events[index])).collect();
        let is_recorded = self.scene.is_recorded();
        for &(_, index) in &self.schedule {
            plans.extend(play_of(&events[index]));
            let checked = match events[index].request(|patch| &self.cues[patch]) {
                Request::Play => self.sound(index).map_or(Ok(()), Sound::check),
                Request::Mix(change) => self.check_mix(change, is_recorded),
                Request::Voice(id, change) => match plans.get(id) {
                    Some(plan) => change.op(plan).map(drop),
                    None => Err(Error::unknown("id", id, plans.keys())),
                },
            };
            checked.map_err(|error| self.scene.fault(Part::Event(index), error))?;
        }
        Ok(())
    }

    fn check_mix(&self, change: MixChange, is_recorded: bool) -> Result<(), Error> {
        self.audio.mix_op(change)?;
        let MixChange::Global(name, value) = change else { return Ok(()) };
        match self.audio.check_global(name, value) {
            // A game may well set a global for cues that it did not play while it was recording.
            Err(error) if is_recorded => {
                self.audio.note_unused(&error);
                Ok(())
            }
            checked => checked,
        }
    }

    fn sound(&self, index: usize) -> Option<Sound<'_>> {
        let Event::Play { at, patch, params, gain, pan, pitch, position, velocity, bus, seed, .. } =
            &self.scene.written.events[index]
        else {
            return None;
        };
        let mut sound = (self.audio.sound(&self.cues[patch]))
            .made_at(self.start + at, Random::new(0).fork(index as u64).bits())
            .gain(gain.unwrap_or(1.0))
            .pan(pan.unwrap_or(0.0))
            .pitch(pitch.unwrap_or(0.0));
        if let Some(position) = position {
            sound = sound.position(position.0);
        }
        if let Some(velocity) = velocity {
            sound = sound.velocity(velocity.0);
        }
        if let Some(seed) = seed {
            sound = sound.seed(*seed);
        }
        if let Some(bus) = bus {
            sound = sound.bus(bus);
        }
        Some(params.0.iter().fold(sound, |sound, (name, value)| sound.set(name, value)))
    }

    /// Makes the calls for the frames before `horizon`. The queue was sized for them, and a refusal
    /// is the renderer's to make and to count, so none fails.
    pub fn advance(&mut self, horizon: u64) {
        while let Some(&(_, index)) = self.schedule.get(self.done).filter(|&&(frame, _)| frame < horizon) {
            self.done += 1;
            let event = &self.scene.written.events[index];
            match event.request(|patch| &self.cues[patch]) {
                Request::Play => {
                    let handle = self.sound(index).and_then(|sound| sound.play().ok());
                    self.handles.extend(event.id().map(str::to_owned).zip(handle));
                }
                Request::Voice(id, change) => {
                    let when = When::AsOf(self.audio.frame(self.start + event.at()));
                    _ = self.handles.get(id).map(|handle| handle.change(when, change))
                }
                Request::Mix(change) => _ = self.audio.schedule(self.start + event.at(), change),
            }
        }
        self.audio.tidy();
    }
}
