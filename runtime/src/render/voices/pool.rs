use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use patchcue_graph::{Policy, Scratch, Voice, VoiceRules};
use patchcue_nodes::prelude::*;

use super::counts::VoiceCounts;
use super::prefetch;
use super::ranking::{Claim, Ranking};
use super::{ActiveVoice, Context, PlayState};
use crate::Level;
use crate::link::{Cause, CueVersion, Ending, FAR_NEARER, PlayLink, Retired};
use crate::render::budget::Cost;
use crate::render::{NewVoice, push_within};

/// Voices that no play has needed for this long are given back.
const IDLE_SECONDS: f32 = 4.0;

/// The lists of a pool, with room for some number of voices.
#[expect(clippy::vec_box, reason = "a voice is sent from thread to thread, and list to list")]
pub struct PoolLists {
    sounds: Vec<ActiveVoice>,
    idle: Vec<Box<Voice>>,
    victims: Ranking,
    fading: Ranking,
}

impl PoolLists {
    pub fn new(voices: usize) -> Self {
        Self {
            sounds: Vec::with_capacity(voices),
            idle: Vec::with_capacity(voices),
            victims: Ranking::new(voices),
            fading: Ranking::new(voices),
        }
    }
}

/// The voices of one version of one cue.
#[expect(clippy::vec_box, reason = "as for `PoolLists`")]
pub struct Pool {
    pub(super) version: Arc<CueVersion>,
    pub(super) rules: VoiceRules,
    pub(super) sounds: Vec<ActiveVoice>,
    pub(super) counts: VoiceCounts,
    /// No sound's stop comes before a play on an earlier frame than this.
    pub(super) stops_from: u64,
    pub(super) cost: Cost,
    idle: Vec<Box<Voice>>,
    /// The fewest that have been idle, and since which frame.
    fewest_idle: usize,
    idle_since: u64,
    scratch: Scratch,
    victims: Ranking,
    fading: Ranking,
}

impl Pool {
    pub fn new(version: Arc<CueVersion>, level: Level) -> Self {
        let voices = version.supply.claim_first();
        let PoolLists { sounds, mut idle, victims, fading } =
            PoolLists::new(version.supply.places_for(voices));
        idle.resize_with(voices, || Box::new(Voice::new(version.plan.clone())));
        Self {
            rules: version.plan.voices(),
            sounds,
            counts: VoiceCounts::default(),
            stops_from: 0,
            cost: Cost::new(&version.plan),
            idle,
            fewest_idle: 0,
            idle_since: 0,
            scratch: Scratch::new(&version.plan, level),
            victims,
            fading,
            version,
        }
    }

    /// Takes the voice if it is of this version, and leaves in `spare` what is to be dropped.
    pub(super) fn add_spare(&mut self, spare: &mut NewVoice) {
        if !spare.voice.as_ref().is_some_and(|(_, version)| Arc::ptr_eq(version, &self.version)) {
            return;
        }
        if let Some(larger) =
            spare.places.as_mut().filter(|places| places.idle.capacity() > self.idle.capacity())
        {
            larger.sounds.append(&mut self.sounds);
            larger.idle.append(&mut self.idle);
            std::mem::swap(&mut self.sounds, &mut larger.sounds);
            std::mem::swap(&mut self.idle, &mut larger.idle);
            std::mem::swap(&mut self.victims, &mut larger.victims);
            std::mem::swap(&mut self.fading, &mut larger.fading);
        }
        if self.idle.len() + self.sounds.len() < self.idle.capacity() {
            self.idle.extend(spare.voice.take().map(|(voice, _)| voice));
        } else {
            self.version.supply.lose();
        }
    }

    /// Whether it has more idle voices than it keeps for good.
    pub(super) fn has_surplus(&self) -> bool {
        self.idle.len() > self.version.supply.kept
    }

    /// Now and then, gives back the voices that have been idle all the while.
    fn trim(&mut self, context: &mut Context) {
        self.fewest_idle = self.fewest_idle.min(self.idle.len());
        if context.timing.seconds(self.idle_since, context.now) < IDLE_SECONDS {
            return;
        }
        // If nobody has freed the last lot, these are of more use here.
        let unneeded = if context.may_trim { self.fewest_idle } else { 0 };
        for _ in 0..unneeded {
            if !(self.has_surplus() && context.outbox.can_retire() && self.version.supply.give_up()) {
                break;
            }
            context.outbox.try_retire(&mut self.idle.pop(), Retired::Voice);
        }
        self.fewest_idle = self.idle.len();
        self.idle_since = context.now;
    }

    pub(super) fn is_at_limit(&self) -> bool {
        self.counts.heard >= self.rules.limit as usize
    }

    pub(super) fn has_idle_voice(&self) -> bool {
        !self.idle.is_empty()
    }

    /// An unheard sound that has a voice which the heard ones are owed.
    pub(super) fn borrower(&self) -> Option<usize> {
        let unheard = self.counts.playing - self.counts.heard;
        let is_short = self.idle.is_empty() && self.sounds.len() - unheard < self.version.supply.for_heard;
        (is_short && unheard > 0).then(|| self.least(PlayState::is_unheard, PlayState::reach))?
    }

    /// Whether a play can have a voice, if need be that of a sound on its way out.
    pub(super) fn has_voice(&self) -> bool {
        !self.idle.is_empty() || self.counts.playing < self.sounds.len()
    }

    /// Changes one sound between blocks.
    pub(super) fn change(&mut self, slot: usize, change: impl FnOnce(&mut ActiveVoice)) {
        let sound = &mut self.sounds[slot];
        let before = VoiceCounts::of(&sound.play);
        change(sound);
        self.counts.replace(before, VoiceCounts::of(&sound.play));
        if before.playing > 0 && sound.play.ending.is_some() {
            self.fading.offer(|| claim(&sound.play, sound.play.level, slot));
        }
    }

    /// Frees the places of sounds that the game stops before `frame`.
    pub(super) fn heed_stops(&mut self, frame: u64) {
        if self.stops_from > frame {
            return;
        }
        self.stops_from = u64::MAX;
        for slot in 0..self.sounds.len() {
            let ActiveVoice { link: Some(link), play: PlayState { ending: None, .. }, .. } =
                &self.sounds[slot]
            else {
                continue;
            };
            match (link.stopped_from(), link.stop_frame()) {
                (from, stop) if from <= frame => {
                    self.change(slot, |sound| sound.leave(stop, Ending::Stopped))
                }
                (from, _) => self.stops_from = self.stops_from.min(from),
            }
        }
    }

    /// Has the sound of a play look for a change.
    pub(super) fn wake(&mut self, serial: u64) {
        let is_that =
            |sound: &&mut ActiveVoice| sound.link.as_ref().is_some_and(|link| link.serial == serial);
        if let Some(sound) = self.sounds.iter_mut().find(is_that) {
            sound.play.wake_at = 0;
        }
    }

    pub(super) fn stop_all(&mut self, frame: u64, ending: Ending) {
        (0..self.sounds.len()).for_each(|slot| self.change(slot, |sound| sound.leave(frame, ending)));
    }

    /// The sound that its policy gives up for a play with this `reach`, unless all have a better claim.
    pub(super) fn victim(&mut self, reach: f32) -> Option<usize> {
        let policy = self.rules.policy;
        let first =
            weakest(&mut self.victims, &self.sounds, PlayState::is_heard, |play| worth(policy, play))?;
        match policy {
            Policy::Virtual => Some(first).filter(|&slot| self.sounds[slot].play.reach() <= reach),
            _ if yields(&self.sounds[first].play, reach) => Some(first),
            _ => self.victim_among(reach, |_| true),
        }
    }

    /// The heard sound that is furthest off, if a play with this `nearness` is far nearer.
    pub(super) fn far_further(&self, nearness: f32) -> Option<usize> {
        self.least(|play| play.is_heard() && FAR_NEARER * play.nearness() < nearness, PlayState::nearness)
    }

    /// Tells the game's threads how near a play must be for a full pool not to refuse it.
    fn publish_furthest(&self) {
        let mut heard = self.sounds.iter().filter(|sound| sound.play.is_heard()).peekable();
        if let Some(link) = heard.peek().and_then(|sound| sound.link.as_ref()) {
            link.cue.furthest.set(heard.map(|sound| sound.play.nearness()).fold(1.0, f32::min));
        }
    }

    /// As [`victim`](Self::victim) under a policy that steals, by a search of all sounds.
    pub(super) fn victim_among(&self, reach: f32, may_go: impl Fn(&PlayState) -> bool) -> Option<usize> {
        let counts = |play: &PlayState| play.is_heard() && yields(play, reach) && may_go(play);
        self.least(counts, |play| worth(self.rules.policy, play))
    }

    fn least(&self, counts: impl Fn(&PlayState) -> bool, worth: impl Fn(&PlayState) -> f32) -> Option<usize> {
        claims(&self.sounds, &counts, worth).min().map(|claim| claim.slot as usize)
    }

    /// Starts a play in an idle voice, or else in that of the quietest sound on its way out.
    pub(super) fn start(
        &mut self,
        link: Arc<PlayLink>,
        play: PlayState,
        context: &mut Context,
    ) -> Result<usize, Arc<PlayLink>> {
        let (mut voice, slot) = match self.idle.pop() {
            Some(voice) => (voice, self.sounds.len()),
            None => {
                let is_fading = |play: &PlayState| play.ending.is_some();
                let Some(slot) = weakest(&mut self.fading, &self.sounds, is_fading, |play| play.level) else {
                    return Err(link);
                };
                let mut cut = self.sounds.swap_remove(slot);
                cut.end(cut.play.ending.unwrap_or(Ending::Stolen(Cause::Limit)), context);
                (cut.voice, slot)
            }
        };
        self.stops_from = self.stops_from.min(link.stopped_from());
        if context.budget.is_limited() && self.cost.needs_trial(self.sounds.len()) {
            self.cost.try_out(&mut voice, &mut self.scratch, &context.budget);
        }
        voice.start(link.start.seed);
        let sound = ActiveVoice::start(voice, link, play, &self.version, context);
        self.victims.offer(|| claim(&sound.play, worth(self.rules.policy, &sound.play), slot));
        sound.count();
        self.insert(slot, sound);
        Ok(slot)
    }

    /// The reverse of `swap_remove`.
    fn insert(&mut self, slot: usize, sound: ActiveVoice) {
        self.counts.replace(VoiceCounts::default(), VoiceCounts::of(&sound.play));
        if let Some(link) = &sound.link {
            link.slot.store(slot, Relaxed);
        }
        let last = self.sounds.len();
        self.sounds.push(sound);
        self.sounds.swap(slot, last);
    }

    /// Carries on the sounds of `old`, newest first and as far as the limit allows.
    pub(super) fn take_over(&mut self, old: &mut Self, context: &mut Context) {
        old.sounds.sort_unstable_by_key(|sound| std::cmp::Reverse(sound.play.order));
        for sound in &mut old.sounds {
            let has_room =
                self.rules.policy == Policy::Virtual || !self.is_at_limit() || !sound.play.is_heard();
            match self.idle.pop_if(|_| has_room && sound.play.ending.is_none()) {
                Some(voice) => {
                    let heir = sound.cross_over(voice, [&old.version, &self.version], context);
                    self.insert(self.sounds.len(), heir);
                }
                None => sound.leave(context.now, Ending::Stolen(Cause::Limit)),
            }
        }
    }

    /// Mixes a block of every sound, and frees the voices of those that end.
    #[inline(always)]
    pub(super) fn render<S: Simd>(
        &mut self,
        simd: S,
        has_broadcast: bool,
        fetches_ahead: bool,
        context: &mut Context,
    ) {
        let mut slot = 0;
        let mut counts = VoiceCounts::default();
        let fetches_ahead = fetches_ahead && prefetch::is_mostly_heard(self);
        context.budget.begin_cue(&self.cost);
        #[cfg(feature = "link")]
        let watched_from = context
            .controls
            .is_watched
            .load(std::sync::atomic::Ordering::Relaxed)
            .then(|| context.budget.stopwatch());
        let has_borrowed = self.scratch.trade_wires(&mut context.wires);
        if has_borrowed {
            self.scratch.input_mut().iter_mut().for_each(|wire| wire.set_steady(0.0));
        }
        while slot < self.sounds.len() {
            if fetches_ahead {
                prefetch::later_sounds(&self.sounds[slot..]);
            }
            let sound = &mut self.sounds[slot];
            match sound.render(simd, (&self.version, &mut self.scratch), has_broadcast, context) {
                Some(ending) => self.remove(slot, ending, context),
                None => {
                    counts.replace(VoiceCounts::default(), VoiceCounts::of(&sound.play));
                    slot += 1;
                }
            }
        }
        if has_borrowed {
            self.scratch.trade_wires(&mut context.wires);
        }
        #[cfg(feature = "link")]
        if let Some(began) = watched_from {
            context.budget.show_cost(began, &self.version.pass_seconds);
        }
        context.budget.end_cue(&mut self.cost, self.sounds.len());
        self.counts = counts;
        self.stops_from = 0;
        self.victims.forget();
        self.fading.forget();
        self.trim(context);
        if self.rules.policy == Policy::Refuse {
            self.publish_furthest();
        }
    }

    #[inline(never)]
    fn remove(&mut self, slot: usize, ending: Ending, context: &mut Context) {
        let mut sound = self.sounds.swap_remove(slot);
        sound.end(ending, context);
        push_within(&mut self.idle, sound.voice);
        if let Some(ActiveVoice { link: Some(moved), .. }) = self.sounds.get(slot) {
            moved.slot.store(slot, Relaxed);
        }
    }
}

/// Whether a sound makes way for a play with this `reach`. A far nearer one does not, for as long as
/// it is louder than that play can be.
pub(super) fn yields(play: &PlayState, reach: f32) -> bool {
    play.reach() <= FAR_NEARER * reach || play.loudness() <= reach
}

fn worth(policy: Policy, play: &PlayState) -> f32 {
    match policy {
        Policy::Oldest | Policy::Refuse => 0.0,
        Policy::Quietest => play.loudness(),
        Policy::Virtual => play.reach(),
    }
}

pub(super) fn claim(play: &PlayState, loudness: f32, slot: usize) -> Claim {
    Claim {
        priority: 0,
        loudness: loudness.abs().to_bits(),
        order: play.order,
        cue: 0,
        slot: slot as u32,
        crowded_by: play.crowding(),
    }
}

fn claims(
    sounds: &[ActiveVoice],
    counts: impl Fn(&PlayState) -> bool,
    worth: impl Fn(&PlayState) -> f32,
) -> impl Iterator<Item = Claim> {
    let plays = sounds.iter().map(|sound| &sound.play).enumerate();
    plays.filter(move |(_, play)| counts(play)).map(move |(slot, play)| claim(play, worth(play), slot))
}

fn weakest(
    ranking: &mut Ranking,
    sounds: &[ActiveVoice],
    counts: impl Fn(&PlayState) -> bool,
    worth: impl Fn(&PlayState) -> f32,
) -> Option<usize> {
    let holds = |claim: &Claim| {
        let play = &sounds[claim.slot as usize].play;
        play.order == claim.order && counts(play)
    };
    ranking.weakest(claims(sounds, &counts, worth), holds).map(|claim| claim.slot as usize)
}
