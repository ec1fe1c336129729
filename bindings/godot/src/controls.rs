//! The game's side of each playback. It is kept apart from the playback object, because to borrow
//! that takes a lock for which the audio thread would then wait.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use godot::prelude::*;
use patchcue::graph::Plan;
use patchcue::{Audio, Error, Handle, Settings};

use crate::lock;
use crate::output::{Output, Position};
use crate::parameters::Value;
use crate::patch::Patch;

/// How many triggers can wait for the next mix.
const QUEUE: usize = 64;

/// Locked only to look one up, so that a stream which starts on the audio thread waits for no other.
static ALL: Mutex<BTreeMap<InstanceId, Arc<Mutex<Controls>>>> = Mutex::new(BTreeMap::new());

pub struct Controls {
    patch: Arc<Patch>,
    pub seed: Option<u64>,
    pub position: Arc<Position>,
    /// What a play starts with.
    values: BTreeMap<String, Value>,
    play: Option<(Audio, Handle)>,
    /// A 2D or 3D player starts a physics frame after `play()`, and calls may come before that.
    unstarted: Option<Output>,
}

pub fn add(playback: InstanceId, patch: Arc<Patch>) {
    let (seed, position, values, play, unstarted) = Default::default();
    lock(&ALL).insert(playback, Arc::new(Controls { patch, seed, position, values, play, unstarted }.into()));
}

pub fn remove(playback: InstanceId) {
    lock(&ALL).remove(&playback);
}

/// Makes a call on a playback's controls, and reports its error as Godot does.
pub fn with<T>(playback: InstanceId, call: impl FnOnce(&mut Controls) -> Result<T, Error>) -> Option<T> {
    let result = {
        let controls = lock(&ALL).get(&playback)?.clone();
        let mut controls = lock(&controls);
        call(&mut controls).map_err(|error| format!("{}: {error}", controls.patch.path()))
    };
    result.inspect_err(|message| godot_error!("{message}")).ok()
}

/// Moves all that plays `patch` to its present plan.
pub fn cross_over(patch: &Patch) {
    let all: Vec<_> = lock(&ALL).values().cloned().collect();
    for controls in
        all.iter().map(|controls| lock(controls)).filter(|controls| std::ptr::eq(&*controls.patch, patch))
    {
        if let Some((audio, _)) = &controls.play {
            // It fails only if the mix rate has changed, and then this play keeps the sound it has.
            _ = audio.install(patch.path(), patch.plan());
        }
    }
}

impl Controls {
    pub fn plan(&self) -> Arc<Plan> {
        self.patch.plan()
    }

    /// The voice, which is made now if the playback has not started.
    pub fn voice(&mut self) -> Result<Handle, Error> {
        self.play.as_ref().map(|(_, voice)| Ok(voice.clone())).unwrap_or_else(|| self.prepare())
    }

    /// The audio thread's side of a play that has not been heard yet.
    pub fn start(&mut self) -> Result<Option<Output>, Error> {
        if self.unstarted.is_none() {
            self.prepare()?;
        }
        Ok(self.unstarted.take())
    }

    pub fn set(&mut self, name: &str, value: Value, seconds: Option<f32>) -> Result<(), Error> {
        let plan = self.plan();
        let resolved = value.resolve(name, &plan);
        match (seconds, &self.play) {
            (Some(seconds), _) => self.voice()?.glide(name, resolved, seconds)?,
            (None, Some((_, voice))) => voice.set(name, resolved)?,
            // Kept, a bad one would stop the play from starting.
            (None, None) => resolved.check(name, &plan)?,
        }
        self.values.insert(name.to_owned(), value);
        Ok(())
    }

    fn prepare(&mut self) -> Result<Handle, Error> {
        let plan = self.patch.plan_to_play()?;
        let settings = Settings {
            rate: plan.rate(),
            max_voices: 1,
            max_virtual: 0,
            queue: QUEUE,
            ..Settings::default()
        };
        let (audio, renderer) = Audio::new(settings)?;
        let mut sound = audio.sound(audio.install(self.patch.path(), plan.clone())?);
        // Taken for the while, so that a bad one is reported once and a restart can go without it.
        let values = std::mem::take(&mut self.values);
        for (name, value) in &values {
            sound = sound.set(name, value.resolve(name, &plan));
        }
        let voice = self.seed.into_iter().fold(sound, |sound, seed| sound.seed(seed)).play()?;
        self.values = values;
        self.unstarted = Some(Output::new(renderer, voice.clone(), plan.rate(), self.position.clone()));
        self.play = Some((audio, voice.clone()));
        Ok(voice)
    }
}
