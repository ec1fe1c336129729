//! Who gets a voice, and who gives one up.
//!
//! Only sounds that are heard count against a patch's limit and the game's cap. A play that is out of
//! earshot, or that finds no place, starts as a virtual voice and takes nothing from any other.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use patchcue_graph::Policy;
use patchcue_nodes::dsp::libm;

use super::pool::{Pool, claim, yields};
use super::ranking::Claim;
use super::state::Crowding;
use super::{Context, PlayState, Voices};
use crate::link::{Cause, Ending, Op, PlayLink, Start};
use crate::render::space::{distance_gain, nearness};

impl Voices {
    /// Gives whether the play starts.
    pub fn admit(&mut self, link: Arc<PlayLink>, frame: u64, order: u64, context: &mut Context) -> bool {
        let (link, ending) = match self.make_room(&link, frame, context) {
            Ok(is_crowded_out) => match self.start(link, (frame, order), is_crowded_out, context) {
                Ok(()) => return true,
                Err(link) => (link, Ending::Refused(Cause::Limit)),
            },
            Err(ending) => (link, ending),
        };
        context.controls.refused.fetch_add(matches!(ending, Ending::Refused(_)).into(), Relaxed);
        context.outbox.end(link, ending, frame);
        false
    }

    /// Gives whether the play is crowded out, or how it ends without starting.
    fn make_room(&mut self, link: &PlayLink, frame: u64, context: &Context) -> Result<bool, Ending> {
        let cue = link.cue.index;
        let start = &link.start;
        if link.stopped_from() <= frame {
            return Err(Ending::Stopped);
        }
        if self.counts.heard >= self.max_heard || self.counts.playing >= self.max_playing {
            self.heed_stops(frame);
        }
        self.change_pool(cue, |pool| {
            (pool.is_at_limit() || !pool.has_voice()).then(|| pool.heed_stops(frame))
        });
        let pool = self.table.pool(cue).ok_or(Ending::Unloaded)?;
        let distance_gain =
            distance_gain(start.position, context.listener.position, &pool.version.plan.rolloff());
        let reach = start.gain * distance_gain;
        let nearness = nearness(start.gain, distance_gain);
        let is_in_earshot = reach > 0.0;
        let is_full = is_in_earshot && pool.rules.policy == Policy::Refuse && pool.is_at_limit();
        let makes_way =
            is_full.then(|| pool.far_further(nearness).ok_or(Ending::Refused(Cause::Limit))).transpose()?;
        if !start.has_passed_cooldown
            && !link.cue.pass_cooldown(frame, pool.version.cooldown_frames, nearness)
        {
            return Err(Ending::Refused(Cause::Cooldown));
        }
        if let Some(slot) = makes_way {
            self.change_pool(cue, |pool| {
                pool.change(slot, |sound| sound.play.crowd_out(Some(Crowding::Limit)))
            });
        }
        if is_in_earshot && self.take_place(cue, reach, frame, context)? {
            return self.free_a_voice(cue, reach, frame, context).map(|()| false);
        }
        if self.counts.playing >= self.max_playing {
            return Err(Ending::Refused(Cause::Cap));
        }
        match self.table.pool(cue).is_some_and(Pool::has_idle_voice) {
            true => Ok(is_in_earshot),
            false => Err(Ending::Refused(Cause::Limit)),
        }
    }

    /// Gives whether a play in earshot has a place among the heard, once others have made way.
    fn take_place(&mut self, cue: usize, reach: f32, frame: u64, context: &Context) -> Result<bool, Ending> {
        let pool = self.table.pool(cue).ok_or(Ending::Unloaded)?;
        let rules = pool.rules;
        if pool.is_at_limit() && rules.policy != Policy::Refuse {
            let Some(slot) = self.change_pool(cue, |pool| pool.victim(reach)).flatten() else {
                return Ok(false);
            };
            self.displace(cue, slot, (frame, Cause::Limit), context);
        }
        if self.counts.heard < self.max_heard {
            return Ok(true);
        }
        match self.weakest(true).filter(|victim| victim.priority <= rules.priority) {
            Some(victim)
                if victim.priority == rules.priority
                    && self.table.play(victim).is_some_and(|play| !yields(play, reach)) =>
            {
                Ok(false)
            }
            Some(victim) => {
                self.displace(victim.cue as usize, victim.slot as usize, (frame, Cause::Cap), context);
                Ok(true)
            }
            None if rules.policy == Policy::Virtual => Ok(false),
            None => Err(Ending::Refused(Cause::Cap)),
        }
    }

    /// Sees that a play which will be heard has a voice, though unheard ones or a lack of memory leave none.
    fn free_a_voice(&mut self, cue: usize, reach: f32, frame: u64, context: &Context) -> Result<(), Ending> {
        if self.counts.playing >= self.max_playing {
            let victim = self.weakest(false).ok_or(Ending::Refused(Cause::Cap))?;
            self.steal(victim.cue as usize, victim.slot as usize, (frame, Cause::Cap), context);
        }
        let victim = self.change_pool(cue, |pool| {
            let steals = matches!(pool.rules.policy, Policy::Oldest | Policy::Quietest);
            pool.borrower().or_else(|| (steals && !pool.has_voice()).then(|| pool.victim(reach))?)
        });
        if let Some(slot) = victim.flatten() {
            self.steal(cue, slot, (frame, Cause::Limit), context);
        }
        Ok(())
    }

    /// Lets each sound that has been faded in from nothing take a place, as a play at that gain would have.
    pub(super) fn settle_claims(&mut self, context: &Context) {
        for at in 0..self.table.active.len() {
            let cue = self.table.active[at];
            for slot in 0..self.table.pool(cue).map_or(0, |pool| pool.sounds.len()) {
                let loser = self.change_pool(cue, |pool| {
                    let has_claim = std::mem::take(&mut pool.sounds[slot].play.claims_place);
                    let play = &pool.sounds[slot].play;
                    let has_claim = has_claim && play.is_heard();
                    let reach = play.reach();
                    let order = play.order;
                    match pool.rules.policy {
                        _ if !has_claim || pool.counts.heard <= pool.rules.limit as usize => None,
                        Policy::Oldest | Policy::Quietest => match pool.victim(reach) {
                            Some(victim) if victim == slot => {
                                pool.victim_among(reach, |other| other.order != order)
                            }
                            victim => victim,
                        },
                        Policy::Refuse => Some(slot),
                        Policy::Virtual => None,
                    }
                });
                if let Some(loser) = loser.flatten() {
                    self.steal(cue, loser, (context.now, Cause::Limit), context);
                }
            }
        }
    }

    fn heed_stops(&mut self, frame: u64) {
        if self.stops_from <= frame {
            let mut stops_from = u64::MAX;
            self.change_active_pools(|pool| {
                pool.heed_stops(frame);
                stops_from = stops_from.min(pool.stops_from);
            });
            self.stops_from = stops_from;
        }
    }

    /// Of the heard sounds or else the unheard, the quietest with the lowest priority.
    fn weakest(&mut self, is_heard: bool) -> Option<Claim> {
        let counts = |play: &PlayState| play.ending.is_none() && play.is_heard() == is_heard;
        let claims = self.table.active_pools().flat_map(|(cue, pool)| {
            let slots = (0..pool.sounds.len()).filter(move |&slot| counts(&pool.sounds[slot].play));
            slots.map(move |slot| claim_under_cap(pool, cue, slot))
        });
        let holds = |claim: &Claim| {
            self.table.play(*claim).is_some_and(|play| play.order == claim.order && counts(play))
        };
        self.victims[usize::from(is_heard)].weakest(claims, holds)
    }

    /// Takes a sound's place. It goes virtual if its patch asks for that and there is room.
    fn displace(&mut self, cue: usize, slot: usize, when_and_why: (u64, Cause), context: &Context) {
        let goes_virtual = self.table.pool(cue).is_some_and(|pool| pool.rules.policy == Policy::Virtual);
        if goes_virtual && self.counts.playing < self.max_playing {
            let reason = if when_and_why.1 == Cause::Cap { Crowding::Cap } else { Crowding::Limit };
            self.change_pool(cue, |pool| pool.change(slot, |sound| sound.play.crowd_out(Some(reason))));
        } else {
            self.steal(cue, slot, when_and_why, context);
        }
    }

    fn steal(&mut self, cue: usize, slot: usize, (frame, cause): (u64, Cause), context: &Context) {
        self.change_pool(cue, |pool| pool.change(slot, |sound| sound.leave(frame, Ending::Stolen(cause))));
        context.controls.stolen.fetch_add(1, Relaxed);
    }

    fn start(
        &mut self,
        link: Arc<PlayLink>,
        (frame, order): (u64, u64),
        is_crowded_out: bool,
        context: &mut Context,
    ) -> Result<(), Arc<PlayLink>> {
        let cue = link.cue.index;
        let Some(pool) = &mut self.table.entries[cue].current else { return Err(link) };
        self.stops_from = self.stops_from.min(link.stopped_from());
        let play = PlayState {
            is_crowded_out,
            crowded_by: if pool.is_at_limit() { Crowding::Limit } else { Crowding::Cap },
            ..PlayState::new(frame, order, link.start.bus.unwrap_or(pool.version.bus.index))
        };
        let Start { tempo, replaces, fade_in, .. } = link.start;
        let seconds = link.stream.as_ref().map_or(0.0, |stream| stream.playhead());
        let ratio = libm::exp2f(link.start.pitch / 12.0);
        let before = pool.counts;
        let slot = pool.start(link, play, context)?;
        self.counts.replace(before, pool.counts);
        self.victims[usize::from(pool.sounds[slot].play.is_heard())]
            .offer(|| claim_under_cap(pool, cue, slot));
        self.table.activate(cue);
        if let Some(tempo) = tempo {
            context.tempo.start(tempo, order, seconds);
            context.tempo.begin_at(play.bus, frame, ratio, &context.bus_inputs);
        }
        if let Some((cue, serial)) = replaces {
            self.change_pool(cue, |pool| pool.wake(serial));
            context.pending.add(serial, frame, order, Op::FadeOut(fade_in.unwrap_or(0.0)), None);
        }
        context.controls.started.fetch_add(1, Relaxed);
        let peak = &context.controls.peak_voices;
        peak.store(peak.load(Relaxed).max(self.counts.playing), Relaxed);
        Ok(())
    }
}

fn claim_under_cap(pool: &Pool, cue: usize, slot: usize) -> Claim {
    let play = &pool.sounds[slot].play;
    Claim { priority: pool.rules.priority, cue: cue as u32, ..claim(play, play.loudness(), slot) }
}
