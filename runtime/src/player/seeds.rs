use std::hash::{BuildHasher, RandomState};
use std::sync::Arc;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicU64};

use patchcue_graph::{PickHistory, Plan};
use patchcue_nodes::dsp::Random;

/// The seeds of one player's plays. Each is drawn when it is first asked for, by either thread, so a
/// player that never starts takes no turn among the picks.
pub struct Seeds {
    picks: Arc<PickHistory>,
    /// Counts up from a random number.
    counter: AtomicU64,
    given: Slot,
    current: Slot,
}

impl Seeds {
    pub fn new(picks: Arc<PickHistory>) -> Self {
        let counter = RandomState::new().hash_one(()).into();
        Self { picks, counter, given: Slot::default(), current: Slot::default() }
    }

    /// Makes every later draw give `seed`, or with none, differ.
    pub fn give(&self, seed: Option<u64>) {
        self.given.set(seed);
    }

    /// The seed of this play.
    pub fn current(&self, plan: &Plan) -> u64 {
        let draw = || self.picks.next_seed(plan, Random::new(self.counter.fetch_add(1, Relaxed)).bits());
        let seed = self.current.get().or(self.given.get()).unwrap_or_else(draw);
        self.current.set(Some(seed));
        seed
    }

    /// Forgets the seed of this play.
    pub fn move_on(&self) {
        self.current.set(None);
    }
}

/// A seed or none, with no lock.
#[derive(Default)]
struct Slot {
    seed: AtomicU64,
    is_full: AtomicBool,
}

impl Slot {
    fn get(&self) -> Option<u64> {
        self.is_full.load(Acquire).then(|| self.seed.load(Relaxed))
    }

    fn set(&self, seed: Option<u64>) {
        if let Some(seed) = seed {
            self.seed.store(seed, Relaxed);
        }
        self.is_full.store(seed.is_some(), Release);
    }
}
