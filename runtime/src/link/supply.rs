//! How many voices a cue has.
//!
//! The audio thread cannot allocate, so the thread that plays makes a voice whenever a play might
//! find none. The renderer gives back those that have long been idle. Memory thus follows the voices
//! that sound together, and not the limits that patches state.

use std::sync::Arc;
use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::atomic::{AtomicIsize, AtomicUsize};

use patchcue_graph::limits::nominal_bytes;
use patchcue_graph::{Plan, Policy};

use crate::Settings;

/// A cue keeps this much in idle voices, so that the plays of most never wait for memory.
const IDLE_BYTES: usize = 128 << 10;
/// Several threads' new voices can arrive out of order, so a pool has this many places to spare.
const SPARE_PLACES: usize = 4;

/// The plays of one cue, across its reloads.
#[derive(Default)]
pub struct Demand {
    /// Those that have not ended, waiting ones included.
    pub plays: AtomicUsize,
    /// Those of them that count against its limit.
    pub in_earshot: AtomicIsize,
    /// Those that run on unheard, and so need voices beyond its limit.
    pub unheard: AtomicIsize,
}

/// The voices of one version of a cue.
#[derive(Default)]
pub struct Supply {
    demand: Arc<Demand>,
    made: AtomicUsize,
    /// How many its heard plays can need, with those that are fading out.
    pub for_heard: usize,
    /// As that, but without end if louder plays send quieter ones virtual.
    allowance: usize,
    most: usize,
    /// How many stay, though they are idle.
    pub kept: usize,
    /// How many its pool has places for at first.
    first_places: usize,
    /// What each voice beyond those takes from `budget`, which all cues share.
    bytes_each: usize,
    budget: Arc<AtomicUsize>,
}

impl Supply {
    pub fn new(plan: &Plan, demand: Arc<Demand>, budget: Arc<AtomicUsize>, settings: &Settings) -> Self {
        let rules = plan.voices();
        let limit = (rules.limit as usize).min(settings.all_voices());
        // A steal is settled up to two blocks early, so a patch with few voices needs more that can fade.
        let for_heard = (2 * limit).max(limit + 3).min(2 * settings.all_voices());
        let most = settings.all_voices() + for_heard;
        Self {
            demand,
            made: 0.into(),
            for_heard,
            allowance: if rules.policy == Policy::Virtual { most } else { for_heard },
            most,
            kept: (IDLE_BYTES / plan.voice_bytes().max(1)).max(1),
            first_places: for_heard,
            bytes_each: nominal_bytes(plan.voice_bytes(), plan.rate()),
            budget,
        }
    }

    /// For one of very many cues, which then takes next to no memory until it plays.
    pub fn on_demand(mut self) -> Self {
        self.kept = 1;
        self.first_places = 1;
        self
    }

    fn needed(&self) -> usize {
        let unheard = self.demand.unheard.load(Relaxed).max(0).cast_unsigned();
        self.demand.plays.load(SeqCst).min(self.allowance + unheard).min(self.most)
    }

    /// Counts the voices that a new pool starts with, and gives how many.
    pub fn claim_first(&self) -> usize {
        let ready = if self.kept > 1 { self.kept.min(self.for_heard) } else { 0 };
        // One more than are playing, for a play that is made during the reload.
        let for_plays = match self.needed() {
            0 => 0,
            needed => needed + 1,
        };
        while self.claim_up_to(ready.max(for_plays).min(self.most)).is_some() {}
        self.made.load(Relaxed)
    }

    /// Counts one more voice, if the plays need it. Gives how many there then are.
    pub fn claim(&self) -> Option<usize> {
        self.claim_up_to(self.needed())
    }

    fn claim_up_to(&self, count: usize) -> Option<usize> {
        let made =
            self.made.fetch_update(SeqCst, SeqCst, |made| (made < count).then_some(made + 1)).ok()? + 1;
        let pay = |bytes: usize| bytes.checked_sub(self.bytes_each);
        if made > self.kept && self.budget.fetch_update(Relaxed, Relaxed, pay).is_err() {
            self.made.fetch_sub(1, SeqCst);
            return None;
        }
        Some(made)
    }

    /// Counts one voice fewer, unless a play counts on it.
    pub fn give_up(&self) -> bool {
        // In this order, either this sees a new play, or that play sees that it must make a voice.
        let left = self.made.fetch_sub(1, SeqCst) - 1;
        if left < self.needed().max(self.kept) {
            self.made.fetch_add(1, SeqCst);
            return false;
        }
        self.budget.fetch_add(self.bytes_each, Relaxed);
        true
    }

    /// Counts one voice fewer, for which its pool had no room. The next play makes another.
    pub fn lose(&self) {
        if self.made.fetch_sub(1, SeqCst) > self.kept {
            self.budget.fetch_add(self.bytes_each, Relaxed);
        }
    }

    /// The places that a pool of so many voices has.
    pub fn places_for(&self, voices: usize) -> usize {
        match voices <= self.first_places {
            true => self.first_places + SPARE_PLACES,
            false => voices.next_power_of_two() + SPARE_PLACES,
        }
    }
}

impl Drop for Supply {
    fn drop(&mut self) {
        let paid_for = self.made.get_mut().saturating_sub(self.kept);
        self.budget.fetch_add(paid_for * self.bytes_each, Relaxed);
    }
}
