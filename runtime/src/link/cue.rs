use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use arc_swap::ArcSwapOption;
use patchcue_graph::{Param, PickHistory, Plan};
use patchcue_nodes::dsp::Random;

use super::{BusControl, Demand, Gauge, Supply};
use crate::Recording;

/// A play gives way to one that is this many times as loud, by distance, whatever their patch's rules: 12 dB.
pub const FAR_NEARER: f32 = 4.0;

/// The hash of a name. Unlike an index, it means the same in every version of a patch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Key(pub u64);

impl Key {
    /// No name has this key.
    pub const NONE: Self = Self(0);

    pub fn of(name: &str) -> Self {
        Self(Random::default().fork_named(name).bits().max(1))
    }

    /// The key of this parameter on one bus's effect alone.
    pub fn on_bus(self, bus: usize) -> Self {
        Self(Random::new(self.0).fork(bus as u64).bits().max(1))
    }
}

/// A parameter's value. A choice's index differs between patches, so a global keeps its name.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum KeyedValue {
    Number(f32),
    Choice(u32),
}

impl KeyedValue {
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
    pub version: ArcSwapOption<CueVersion>,
    pub demand: Arc<Demand>,
    pub picks: PickHistory,
    /// The frame on which its cooldown ends.
    ready_at: AtomicU64,
    /// The nearness of the play that started that.
    cooldown_nearness: Gauge,
    /// Under `Refuse`, that of the furthest play that has a place.
    pub furthest: Gauge,
}

impl CueSlot {
    pub fn new(name: Arc<str>, index: usize) -> Self {
        Self {
            name,
            index,
            version: None.into(),
            demand: Arc::default(),
            picks: PickHistory::default(),
            ready_at: 0.into(),
            cooldown_nearness: Gauge::default(),
            furthest: Gauge::default(),
        }
    }

    /// Whether the last cooldown is over on `frame`, or came from far further off. If so, a play that is
    /// heard starts the next.
    pub fn pass_cooldown(&self, frame: u64, frames: u64, nearness: f32) -> bool {
        if frames == 0 {
            return true;
        }
        let ready_at = self.ready_at.load(Relaxed);
        let passes = frame >= ready_at || nearness > FAR_NEARER * self.cooldown_nearness.get();
        if !passes || nearness == 0.0 {
            return passes;
        }
        self.cooldown_nearness.set(nearness);
        self.ready_at.compare_exchange(ready_at, frame + frames, Relaxed, Relaxed).is_ok()
    }
}

/// A plan, with its names as keys.
pub struct CueVersion {
    /// For a recording it is silent, and gives only the rules.
    pub plan: Arc<Plan>,
    pub recording: Option<Arc<Recording>>,
    /// The file that a recorded scene names for it.
    pub path: String,
    pub bus: Arc<BusControl>,
    pub cooldown_frames: u64,
    /// The key and index of each parameter, by key.
    pub params: Vec<(Key, usize)>,
    pub triggers: Vec<(Key, usize)>,
    pub supply: Supply,
    /// The seconds that a block of one voice takes, while an editor watches. 0 until that is known.
    #[cfg(feature = "link")]
    pub pass_seconds: Gauge,
}

impl CueVersion {
    /// A version that is only looked up in, and has no voices yet.
    pub fn new(plan: Arc<Plan>) -> Self {
        Self {
            params: keyed(plan.params().keys()),
            triggers: keyed(plan.triggers().iter()),
            plan,
            recording: None,
            path: String::new(),
            bus: Arc::default(),
            cooldown_frames: 0,
            supply: Supply::default(),
            #[cfg(feature = "link")]
            pass_seconds: Gauge::default(),
        }
    }

    pub fn param(&self, key: Key) -> Option<usize> {
        find(&self.params, key)
    }

    pub fn trigger(&self, key: Key) -> Option<usize> {
        find(&self.triggers, key)
    }

    /// The index of a parameter and the number that `amount` is for it.
    pub fn setting(&self, key: Key, amount: KeyedValue) -> Option<(usize, f32)> {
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
