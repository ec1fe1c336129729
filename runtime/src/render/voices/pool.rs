use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use patchcue_graph::{Policy, Scratch, Voice, Voices};
use patchcue_nodes::prelude::*;

use super::Context;
use super::ranking::{Claim, Ranking};
use super::sound::{Play, Sound};
use crate::Level;
use crate::link::{Cause, Ending, Ticket, Version};
use crate::render::push_within;

/// How many sounds there are, apart from those on their way out.
#[derive(Clone, Copy, Default)]
pub struct Census {
    pub playing: usize,
    pub heard: usize,
    pub crowded_out: usize,
}

impl Census {
    #[inline(always)]
    pub fn of(play: &Play) -> Self {
        let is_playing = play.ending.is_none();
        let is_crowded_out = is_playing & play.is_crowded_out & play.is_in_earshot;
        Self { playing: is_playing.into(), heard: play.is_heard().into(), crowded_out: is_crowded_out.into() }
    }

    /// Takes away one part, and adds another.
    #[inline(always)]
    pub fn replace(&mut self, old: Self, new: Self) {
        self.playing = self.playing + new.playing - old.playing;
        self.heard = self.heard + new.heard - old.heard;
        self.crowded_out = self.crowded_out + new.crowded_out - old.crowded_out;
    }
}

/// The voices of one version of one cue.
pub struct Pool {
    pub(super) version: Arc<Version>,
    pub(super) rules: Voices,
    pub(super) sounds: Vec<Sound>,
    pub(super) census: Census,
    /// No sound's stop comes before a play on an earlier frame than this.
    pub(super) stops_from: u64,
    idle: Vec<Voice>,
    scratch: Scratch,
    victims: Ranking,
    fading: Ranking,
}

impl Pool {
    pub fn new(version: Arc<Version>, level: Level) -> Self {
        let mut idle = Vec::with_capacity(version.max_voices);
        idle.resize_with(version.voices.load(Relaxed), || Voice::new(version.plan.clone()));
        Self {
            rules: version.plan.voices(),
            sounds: Vec::with_capacity(version.max_voices),
            census: Census::default(),
            stops_from: 0,
            idle,
            scratch: Scratch::new(&version.plan, level),
            victims: Ranking::new(version.max_voices),
            fading: Ranking::new(version.max_voices),
            version,
        }
    }

    pub(super) fn add_spare(&mut self, voice: &mut Option<Voice>) {
        if self.idle.len() + self.sounds.len() < self.version.max_voices {
            self.idle.extend(voice.take());
        }
    }

    /// How many of its sounds count against its limit.
    pub(super) fn load(&self) -> usize {
        if self.rules.policy == Policy::Virtual { self.census.heard } else { self.census.playing }
    }

    pub(super) fn is_at_limit(&self) -> bool {
        self.load() >= self.rules.limit as usize
    }

    /// Whether a play can have a voice, if need be that of a sound on its way out.
    pub(super) fn has_voice(&self) -> bool {
        !self.idle.is_empty() || self.census.playing < self.sounds.len()
    }

    /// Changes one sound between blocks.
    pub(super) fn change(&mut self, slot: usize, change: impl FnOnce(&mut Sound)) {
        let sound = &mut self.sounds[slot];
        let before = Census::of(&sound.play);
        change(sound);
        self.census.replace(before, Census::of(&sound.play));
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
            let Sound { ticket: Some(ticket), play: Play { ending: None, .. }, .. } = &self.sounds[slot]
            else {
                continue;
            };
            match (ticket.stopped_from(), ticket.stop_frame()) {
                (from, stop) if from <= frame => {
                    self.change(slot, |sound| sound.leave(stop, Ending::Stopped))
                }
                (from, _) => self.stops_from = self.stops_from.min(from),
            }
        }
    }

    pub(super) fn stop_all(&mut self, frame: u64, ending: Ending) {
        (0..self.sounds.len()).for_each(|slot| self.change(slot, |sound| sound.leave(frame, ending)));
    }

    /// The sound that its policy gives up first.
    pub(super) fn victim(&mut self) -> Option<usize> {
        let policy = self.rules.policy;
        let counts =
            |play: &Play| if policy == Policy::Virtual { play.is_heard() } else { play.ending.is_none() };
        weakest(&mut self.victims, &self.sounds, counts, |play| worth(policy, play))
    }

    /// Starts a play in an idle voice, or else in that of the quietest sound on its way out.
    pub(super) fn start(
        &mut self,
        ticket: Arc<Ticket>,
        play: Play,
        context: &mut Context,
    ) -> Result<usize, Arc<Ticket>> {
        let (voice, slot) = match self.idle.pop() {
            Some(voice) => (voice, self.sounds.len()),
            None => {
                let is_fading = |play: &Play| play.ending.is_some();
                let Some(slot) = weakest(&mut self.fading, &self.sounds, is_fading, |play| play.level) else {
                    return Err(ticket);
                };
                let mut cut = self.sounds.swap_remove(slot);
                cut.end(cut.play.ending.unwrap_or(Ending::Stolen(Cause::Limit)), context);
                (cut.voice, slot)
            }
        };
        self.stops_from = self.stops_from.min(ticket.stopped_from());
        let sound = Sound::start(voice, ticket, play, &self.version, context);
        self.victims.offer(|| claim(&sound.play, worth(self.rules.policy, &sound.play), slot));
        self.insert(slot, sound);
        Ok(slot)
    }

    /// The reverse of `swap_remove`.
    fn insert(&mut self, slot: usize, sound: Sound) {
        self.census.replace(Census::default(), Census::of(&sound.play));
        sound.ticket.iter().for_each(|ticket| ticket.slot.store(slot, Relaxed));
        let last = self.sounds.len();
        self.sounds.push(sound);
        self.sounds.swap(slot, last);
    }

    /// Carries on the sounds of `old`, newest first and as far as the limit allows.
    pub(super) fn take_over(&mut self, old: &mut Self, context: &mut Context) {
        old.sounds.sort_unstable_by_key(|sound| std::cmp::Reverse(sound.play.order));
        for sound in &mut old.sounds {
            let has_room = self.rules.policy == Policy::Virtual || !self.is_at_limit();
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
    pub(super) fn render<S: Simd>(&mut self, simd: S, has_broadcast: bool, context: &mut Context) {
        let (mut slot, mut census) = (0, Census::default());
        let has_borrowed = self.scratch.trade_wires(&mut context.wires);
        if has_borrowed {
            self.scratch.input_mut().iter_mut().for_each(|wire| wire.set_steady(0.0));
        }
        while let Some(sound) = self.sounds.get_mut(slot) {
            match sound.render(simd, (&self.version, &mut self.scratch), has_broadcast, context) {
                Some(ending) => self.remove(slot, ending, context),
                None => {
                    census.replace(Census::default(), Census::of(&sound.play));
                    slot += 1;
                }
            }
        }
        if has_borrowed {
            self.scratch.trade_wires(&mut context.wires);
        }
        (self.census, self.stops_from) = (census, 0);
        self.victims.forget();
        self.fading.forget();
    }

    #[inline(never)]
    fn remove(&mut self, slot: usize, ending: Ending, context: &mut Context) {
        let mut sound = self.sounds.swap_remove(slot);
        sound.end(ending, context);
        push_within(&mut self.idle, sound.voice);
        if let Some(Sound { ticket: Some(moved), .. }) = self.sounds.get(slot) {
            moved.slot.store(slot, Relaxed);
        }
    }
}

fn worth(policy: Policy, play: &Play) -> f32 {
    match policy {
        Policy::Oldest | Policy::Refuse => 0.0,
        Policy::Quietest => play.loudness(),
        Policy::Virtual => play.reach(),
    }
}

pub(super) fn claim(play: &Play, loudness: f32, slot: usize) -> Claim {
    Claim { priority: 0, loudness: loudness.abs().to_bits(), order: play.order, cue: 0, slot: slot as u32 }
}

fn weakest(
    ranking: &mut Ranking,
    sounds: &[Sound],
    counts: impl Fn(&Play) -> bool,
    worth: impl Fn(&Play) -> f32,
) -> Option<usize> {
    let plays = sounds.iter().map(|sound| &sound.play).enumerate();
    let claims = plays.filter(|(_, play)| counts(play)).map(|(slot, play)| claim(play, worth(play), slot));
    let holds = |claim: &Claim| {
        let play = &sounds[claim.slot as usize].play;
        play.order == claim.order && counts(play)
    };
    ranking.weakest(claims, holds).map(|claim| claim.slot as usize)
}
