//! Who gets a voice, and who gives one up.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use patchcue_graph::Policy;

use super::emitter::Bearing;
use super::pool::{Pool, claim};
use super::ranking::Claim;
use super::sound::Play;
use super::{Context, Stage};
use crate::link::{Cause, Ending, Ticket};

impl Stage {
    pub fn admit(&mut self, ticket: Arc<Ticket>, frame: u64, order: u64, context: &mut Context) {
        let (ticket, ending) = match self.make_room(&ticket, frame, context) {
            Ok(is_crowded_out) => match self.start(ticket, (frame, order), is_crowded_out, context) {
                Ok(()) => return,
                Err(ticket) => (ticket, Ending::Refused(Cause::Limit)),
            },
            Err(ending) => (ticket, ending),
        };
        context.board.refused.fetch_add(matches!(ending, Ending::Refused(_)).into(), Relaxed);
        context.outbox.end(ticket, ending, frame);
    }

    /// Gives whether the play must start unheard, or how it ends without starting.
    fn make_room(&mut self, ticket: &Ticket, frame: u64, context: &Context) -> Result<bool, Ending> {
        let (cue, start) = (ticket.cue.index, &ticket.start);
        if ticket.stopped_from() <= frame {
            return Err(Ending::Stopped);
        }
        if self.census.heard >= self.max_heard || self.census.playing >= self.max_playing {
            self.heed_stops(frame);
        }
        self.change_pool(cue, |pool| {
            (pool.is_at_limit() || !pool.has_voice()).then(|| pool.heed_stops(frame))
        });
        let pool = self.table.pool(cue).ok_or(Ending::Unloaded)?;
        let (rules, is_at_limit) = (pool.rules, pool.is_at_limit());
        let steals = is_at_limit && matches!(rules.policy, Policy::Oldest | Policy::Quietest);
        if rules.policy == Policy::Refuse && is_at_limit || !steals && !pool.has_voice() {
            return Err(Ending::Refused(Cause::Limit));
        }
        // A play for now has passed this on the game's thread.
        if start.frame.is_some() && !ticket.cue.claim_cooldown(frame, pool.version.cooldown_frames) {
            return Err(Ending::Refused(Cause::Cooldown));
        }
        let bearing = |position| Bearing::of(position, &context.listener, &pool.version.plan.rolloff());
        let reach = start.gain * start.position.map_or(Bearing::HERE, bearing).gain;

        let mut is_crowded_out = false;
        if is_at_limit && let Some(slot) = self.change_pool(cue, Pool::victim).flatten() {
            is_crowded_out =
                !steals && self.table.pool(cue).is_some_and(|pool| pool.sounds[slot].play.reach() > reach);
            if !is_crowded_out {
                self.displace(cue, slot, (frame, Cause::Limit), context);
            }
        }
        if reach > 0.0 && !is_crowded_out && self.census.heard >= self.max_heard {
            match self.victim().filter(|victim| victim.priority <= rules.priority) {
                Some(victim) => {
                    self.displace(victim.cue as usize, victim.slot as usize, (frame, Cause::Cap), context)
                }
                None if rules.policy == Policy::Virtual => is_crowded_out = true,
                None => return Err(Ending::Refused(Cause::Cap)),
            }
        }
        if self.census.playing >= self.max_playing {
            Err(Ending::Refused(Cause::Cap))
        } else {
            Ok(is_crowded_out)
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

    /// The quietest of the heard sounds with the lowest priority.
    fn victim(&mut self) -> Option<Claim> {
        let claims = self.table.active_pools().flat_map(|(cue, pool)| {
            let heard = (0..pool.sounds.len()).filter(|&slot| pool.sounds[slot].play.is_heard());
            heard.map(move |slot| claim_under_cap(pool, cue, slot))
        });
        let holds = |claim: &Claim| {
            let play = self.table.pool(claim.cue as usize).map(|pool| &pool.sounds[claim.slot as usize].play);
            play.is_some_and(|play| play.order == claim.order && play.is_heard())
        };
        self.victims.weakest(claims, holds)
    }

    /// Takes a sound's place. It goes virtual if its patch asks for that and there is room.
    fn displace(&mut self, cue: usize, slot: usize, (frame, cause): (u64, Cause), context: &Context) {
        let has_virtual_room = self.census.playing < self.max_playing;
        self.change_pool(cue, |pool| {
            if pool.rules.policy == Policy::Virtual && has_virtual_room {
                pool.change(slot, |sound| sound.play.crowd_out(true));
            } else {
                pool.change(slot, |sound| sound.leave(frame, Ending::Stolen(cause)));
                context.board.stolen.fetch_add(1, Relaxed);
            }
        });
    }

    fn start(
        &mut self,
        ticket: Arc<Ticket>,
        (frame, order): (u64, u64),
        is_crowded_out: bool,
        context: &mut Context,
    ) -> Result<(), Arc<Ticket>> {
        let cue = ticket.cue.index;
        let Some(pool) = &mut self.table.entries[cue].current else { return Err(ticket) };
        if ticket.start.frame.is_some() {
            ticket.count();
        }
        self.stops_from = self.stops_from.min(ticket.stopped_from());
        let play =
            Play { is_crowded_out, ..Play::new(frame, order, ticket.start.bus.unwrap_or(pool.version.bus)) };
        let before = pool.census;
        let slot = pool.start(ticket, play, context)?;
        self.census.replace(before, pool.census);
        self.victims.offer(|| claim_under_cap(pool, cue, slot));
        self.table.activate(cue);
        context.board.started.fetch_add(1, Relaxed);
        let peak = &context.board.peak_voices;
        peak.store(peak.load(Relaxed).max(self.census.playing), Relaxed);
        Ok(())
    }
}

fn claim_under_cap(pool: &Pool, cue: usize, slot: usize) -> Claim {
    let play = &pool.sounds[slot].play;
    Claim { priority: pool.rules.priority, cue: cue as u32, ..claim(play, play.loudness(), slot) }
}
