use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};

use arc_swap::ArcSwapOption;
use patchcue_graph::{Param, Plan};
use patchcue_nodes::dsp::Random;

/// The hash of a name. Unlike an index, it means the same in every version of a patch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Key(pub u64);

impl Key {
    /// No name has this key.
    pub const NONE: Self = Self(0);

    pub fn of(name: &str) -> Self {
        Self(Random::default().fork_named(name).bits().max(1))
    }
}

/// A parameter's value. A choice's index differs between patches, so a global keeps its name.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Amount {
    Number(f32),
    Choice(u32),
}

impl Amount {
    pub fn choice(name: &str) -> Self {
        Self::Choice((Key::of(name).0 >> 32) as u32)
    }

    /// The number that it is for `param`, if it is one.
    pub fn for_param(self, param: &Param) -> Option<f32> {
        match self {
            Self::Number(number) => Some(number),
            choice => param.choices.iter().position(|name| Self::choice(name) == choice).map(|i| i as f32),
        }
    }
}

/// A cue's name, and what outlasts its reloads.
pub struct CueSlot {
    pub name: Arc<str>,
    /// Its place in the renderer.
    pub index: usize,
    /// What game threads check their calls against. The audio thread never reads it.
    pub version: ArcSwapOption<Version>,
    /// Plays that count against its limit.
    pub playing: AtomicUsize,
    /// Plays that have not come back from the renderer.
    pub outstanding: AtomicUsize,
    ready_at: AtomicU64,
}

impl CueSlot {
    pub fn new(name: Arc<str>, index: usize) -> Self {
        let (version, playing, outstanding, ready_at) = Default::default();
        Self { name, index, version, playing, outstanding, ready_at }
    }

    /// Starts a cooldown on `frame`, unless the last one is still running.
    pub fn claim_cooldown(&self, frame: u64, frames: u64) -> bool {
        let ready_at = self.ready_at.load(Relaxed);
        frames == 0
            || frame >= ready_at
                && self.ready_at.compare_exchange(ready_at, frame + frames, Relaxed, Relaxed).is_ok()
    }
}

/// A plan, with its names as keys.
pub struct Version {
    pub plan: Arc<Plan>,
    /// The file that a recorded scene names for it.
    pub path: String,
    pub bus: usize,
    pub cooldown_frames: u64,
    /// The key and index of each parameter, by key.
    pub params: Vec<(Key, usize)>,
    pub triggers: Vec<(Key, usize)>,
    /// How many voices have been made for it.
    pub voices: AtomicUsize,
    /// How many there may be.
    pub max_voices: usize,
}

impl Version {
    /// A version that is only looked up in, and has no voices yet.
    pub fn new(plan: Arc<Plan>) -> Self {
        Self {
            params: keyed(plan.params().keys()),
            triggers: keyed(plan.triggers().iter()),
            plan,
            path: String::new(),
            bus: 0,
            cooldown_frames: 0,
            voices: AtomicUsize::new(0),
            max_voices: 0,
        }
    }

    pub fn param(&self, key: Key) -> Option<usize> {
        find(&self.params, key)
    }

    pub fn trigger(&self, key: Key) -> Option<usize> {
        find(&self.triggers, key)
    }

    /// The index of a parameter and the number that `amount` is for it.
    pub fn setting(&self, key: Key, amount: Amount) -> Option<(usize, f32)> {
        let param = self.param(key)?;
        Some((param, amount.for_param(&self.plan.params()[param])?))
    }
}

fn keyed<'a>(names: impl Iterator<Item = &'a String>) -> Vec<(Key, usize)> {
    let mut keys: Vec<_> = names.map(|name| Key::of(name)).zip(0..).collect();
    keys.sort_unstable();
    keys
}

fn find(keys: &[(Key, usize)], key: Key) -> Option<usize> {
    keys.binary_search_by_key(&key, |&(key, _)| key).ok().map(|at| keys[at].1)
}
