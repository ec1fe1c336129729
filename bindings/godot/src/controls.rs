//! The game's side of each playback. It is kept apart from the playback object, because to borrow
//! that takes a lock for which the audio thread would then wait.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use godot::prelude::*;
use patchcue::{Error, PlayerHandle};

use crate::output::Position;
use crate::parameters::{self, SEED};
use crate::patch::Patch;
use crate::{lock, slips};

/// Locked only to look one up, since the audio thread may ask for a position.
static ALL: Mutex<BTreeMap<InstanceId, Arc<Entry>>> = Mutex::new(BTreeMap::new());

struct Entry {
    patch: Arc<Patch>,
    position: Arc<Position>,
    controls: Mutex<Controls>,
}

pub struct Controls {
    pub handle: PlayerHandle,
    /// Every name that has been given a value.
    given: Vec<StringName>,
}

pub fn add(playback: InstanceId, patch: Arc<Patch>, handle: PlayerHandle, position: Arc<Position>) {
    let controls = Mutex::new(Controls { handle, given: Vec::new() });
    lock(&ALL).insert(playback, Arc::new(Entry { patch, position, controls }));
}

pub fn remove(playback: InstanceId) {
    let entry = lock(&ALL).remove(&playback);
    // Outside the lock, since it may be the last to hold its patch.
    drop(entry);
}

/// How many seconds into its patch a playback is.
pub fn position(playback: InstanceId) -> f64 {
    lock(&ALL).get(&playback).map_or(0.0, |entry| entry.position.get())
}

/// Makes a call on a playback's controls, and reports its error as Godot does.
pub fn with<T>(playback: InstanceId, call: impl FnOnce(&mut Controls) -> Result<T, Error>) -> Option<T> {
    let entry = lock(&ALL).get(&playback)?.clone();
    let result = call(&mut lock(&entry.controls));
    result.inspect_err(|error| godot_error!("{}: {error}", entry.patch.path())).ok()
}

/// Moves all that plays `patch` to its present plan.
pub fn cross_over(patch: &Patch) {
    let plays_it = |entry: &&Arc<Entry>| std::ptr::eq(&*entry.patch, patch);
    let entries: Vec<_> = lock(&ALL).values().filter(plays_it).cloned().collect();
    for entry in entries {
        // It fails only if the mix rate has changed, and then this play keeps the sound it has.
        _ = lock(&entry.controls).handle.reload(patch.plan());
    }
}

impl Controls {
    /// Moves a parameter over `seconds`, or with 0 over its `smooth` time. Null is its default.
    pub fn set(&mut self, name: StringName, value: &Variant, seconds: f32) -> Result<(), Error> {
        let param = name.to_string();
        match parameters::value(&param, value)? {
            Some(value) => self.handle.glide(&param, &value, seconds)?,
            None => self.handle.unset(&param, seconds)?,
        }
        self.note(name);
        Ok(())
    }

    /// Follows one of the player's `parameters/` properties.
    pub fn set_property(&mut self, name: StringName, value: &Variant) -> Result<(), Error> {
        // Each play is told of all of them, and most are null.
        if value.is_nil() && !self.given.contains(&name) {
            return Ok(());
        }
        let param = name.to_string();
        if param == SEED {
            self.handle.set_seed(parameters::seed(value)?);
            self.note(name);
            Ok(())
        } else if self.handle.plan().params().contains_key(&param) {
            self.set(name, value, 0.0)
        } else {
            // Not every other name is wrong: a player also passes on those of its earlier streams.
            slips::check(&param, self.handle.plan())
        }
    }

    fn note(&mut self, name: StringName) {
        if !self.given.contains(&name) {
            self.given.push(name);
        }
    }
}
