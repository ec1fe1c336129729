use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use patchcue_nodes::prelude::*;

use super::counts::VoiceCounts;
use super::pool::Pool;
use super::ranking::{Claim, Ranking};
use super::{Context, PlayState, prefetch};
use crate::Settings;
use crate::link::{Ending, PlayLink, Retired};
use crate::render::pending::EVERYONE;
use crate::render::{NewVoice, Update};

/// The versions of one cue.
#[derive(Default)]
pub(super) struct Entry {
    pub current: Option<Box<Pool>>,
    /// The one before, while its sounds fade out.
    outgoing: Option<Box<Pool>>,
    /// What replaces the current one once there is no outgoing one: a pool, or nothing.
    incoming: Option<Option<Box<Pool>>>,
    is_active: bool,
}

/// Every cue by its index. Only the active ones, which have something to do, cost any time.
#[derive(Default)]
pub struct CueTable {
    pub(super) entries: Vec<Entry>,
    pub(super) active: Vec<usize>,
}

impl CueTable {
    pub fn new(cues: usize) -> Self {
        Self {
            entries: std::iter::repeat_with(Entry::default).take(cues).collect(),
            active: Vec::with_capacity(cues),
        }
    }

    pub(super) fn activate(&mut self, cue: usize) {
        if !std::mem::replace(&mut self.entries[cue].is_active, true) {
            self.active.push(cue);
        }
    }

    pub(super) fn pool(&self, cue: usize) -> Option<&Pool> {
        self.entries.get(cue)?.current.as_deref()
    }

    pub(super) fn play(&self, claim: Claim) -> Option<&PlayState> {
        Some(&self.pool(claim.cue as usize)?.sounds.get(claim.slot as usize)?.play)
    }

    pub(super) fn active_pools(&self) -> impl Iterator<Item = (usize, &Pool)> {
        self.active.iter().filter_map(|&cue| Some((cue, self.pool(cue)?)))
    }
}

/// All voices.
pub struct Voices {
    pub(super) table: CueTable,
    pub(super) counts: VoiceCounts,
    pub(super) max_heard: usize,
    pub(super) max_playing: usize,
    /// As [`Pool::stops_from`], for all pools.
    pub(super) stops_from: u64,
    /// Among the unheard sounds, and among the heard.
    pub(super) victims: [Ranking; 2],
    /// Room for a review.
    pub(super) claims: Vec<Claim>,
    has_new_versions: bool,
}

impl Voices {
    pub fn new(settings: &Settings) -> Self {
        Self {
            table: CueTable::default(),
            counts: VoiceCounts::default(),
            max_heard: settings.max_voices,
            max_playing: settings.all_voices(),
            stops_from: 0,
            victims: [(); 2].map(|()| Ranking::new(2 * settings.all_voices())),
            claims: Vec::with_capacity(settings.all_voices()),
            has_new_versions: false,
        }
    }

    pub fn is_empty(&self) -> bool {
        let Self { table: CueTable { entries, active }, .. } = self;
        let mut pools =
            active.iter().flat_map(|&cue| [&entries[cue].current, &entries[cue].outgoing]).flatten();
        pools.all(|pool| pool.sounds.is_empty())
    }

    pub fn install(&mut self, update: &mut Update, now: u64) {
        if let Some(table) = &mut update.table {
            table.entries[..self.table.entries.len()].swap_with_slice(&mut self.table.entries);
            table.active.extend_from_slice(&self.table.active);
            std::mem::swap(table, &mut self.table);
        }
        for (cue, pool) in &mut update.pools {
            if pool.is_none() {
                self.change_pool(*cue, |pool| pool.stop_all(now, Ending::Unloaded));
            }
            let Entry { current, incoming, .. } = &mut self.table.entries[*cue];
            match incoming {
                Some(waiting) => std::mem::swap(waiting, pool),
                None if current.as_ref().is_none_or(|pool| pool.sounds.is_empty()) => {
                    std::mem::swap(current, pool)
                }
                None => (*incoming, self.has_new_versions) = (Some(pool.take()), true),
            }
        }
    }

    /// Starts the crossfades to new versions. One at a time for each cue, so that the levels sum to 1.
    pub fn swap_versions(&mut self, context: &mut Context) {
        if !std::mem::take(&mut self.has_new_versions) {
            return;
        }
        for &cue in &self.table.active {
            let Entry { current, outgoing, incoming, .. } = &mut self.table.entries[cue];
            if let Some(new) = incoming.take_if(|_| outgoing.is_none()) {
                *outgoing = std::mem::replace(current, new);
                if let Some(old) = outgoing {
                    let before = old.counts;
                    match current {
                        Some(new) => new.take_over(old, context),
                        // Plays may have started since it was unloaded.
                        None => old.stop_all(context.now, Ending::Unloaded),
                    }
                    self.counts.replace(before, current.as_ref().map_or(old.counts, |new| new.counts));
                }
            }
            self.has_new_versions |= incoming.is_some();
        }
    }

    pub fn add_spare(&mut self, spare: &mut NewVoice) {
        let Some(Entry { current, incoming, .. }) = self.table.entries.get_mut(spare.cue) else { return };
        for pool in current.iter_mut().chain(incoming.iter_mut().flatten()) {
            pool.add_spare(spare);
        }
        // Its play may never start, and only an active cue gives voices back.
        self.table.activate(spare.cue);
    }

    /// Changes a cue's pool between blocks.
    pub(super) fn change_pool<T>(&mut self, cue: usize, change: impl FnOnce(&mut Pool) -> T) -> Option<T> {
        let pool = self.table.entries.get_mut(cue)?.current.as_mut()?;
        let before = pool.counts;
        let result = change(pool);
        self.counts.replace(before, pool.counts);
        Some(result)
    }

    pub(super) fn change_active_pools(&mut self, mut change: impl FnMut(&mut Pool)) {
        for at in 0..self.table.active.len() {
            self.change_pool(self.table.active[at], &mut change);
        }
    }

    pub fn stop_all(&mut self, frame: u64) {
        self.change_active_pools(|pool| pool.stop_all(frame, Ending::Stopped));
    }

    /// Has the link's sound look for a change. False if it has no sound.
    pub fn expect_change(&mut self, link: &Arc<PlayLink>) -> bool {
        let wake = |pool: &mut Pool| {
            let sound = pool.sounds.get_mut(link.slot.load(Relaxed))?;
            sound.link.as_ref().is_some_and(|own| Arc::ptr_eq(own, link)).then(|| sound.play.wake_at = 0)
        };
        self.change_pool(link.cue.index, wake).flatten().is_some()
    }

    #[inline(always)]
    pub fn render<S: Simd>(&mut self, simd: S, context: &mut Context) {
        context.may_trim = context.outbox.is_tidy();
        let has_broadcast = !context.pending.of(EVERYONE).is_empty();
        let mut at = 0;
        let mut sounds = 0;
        let mut counts = VoiceCounts::default();
        let fetches_ahead = prefetch::is_worthwhile(self.table.active.len());
        while let Some(&cue) = self.table.active.get(at) {
            if fetches_ahead {
                let CueTable { entries, active } = &self.table;
                prefetch::later_pools(|places| entries[*active.get(at + places)?].current.as_deref());
            }
            let Entry { current, outgoing, incoming, is_active } = &mut self.table.entries[cue];
            let before = sounds;
            for pool in [&mut *current, &mut *outgoing].into_iter().flatten() {
                pool.render(simd, has_broadcast, fetches_ahead, context);
                counts.replace(VoiceCounts::default(), pool.counts);
                sounds += pool.sounds.len();
            }
            if outgoing.as_ref().is_some_and(|pool| pool.sounds.is_empty()) {
                context.outbox.try_retire(outgoing, Retired::Pool);
            }
            let has_surplus = current.as_ref().is_some_and(|pool| pool.has_surplus());
            *is_active = sounds > before || has_surplus || outgoing.is_some() || incoming.is_some();
            if *is_active {
                at += 1;
            } else {
                self.table.active.swap_remove(at);
            }
        }
        self.counts = counts;
        self.stops_from = 0;
        self.victims.iter_mut().for_each(Ranking::forget);
        context.controls.voices.store(sounds, Relaxed);
        context.controls.unheard.store(counts.playing - counts.heard, Relaxed);
    }
}
