//! Deciding afresh, now and then, which voices are heard and which run on as virtual ones.

use std::cmp::Reverse;

use super::pool::claim;
use super::ranking::Claim;
use super::{Context, Voices};
use crate::render::{FRAMES, push_within};

const INTERVAL: u64 = 8 * FRAMES;
/// A virtual voice must be this much louder than a heard one to take its place, so that two do not
/// keep changing places.
const HYSTERESIS: f32 = 1.25;

impl Voices {
    pub fn review(&mut self, context: &mut Context) {
        let is_needed = std::mem::take(&mut context.needs_review);
        if is_needed {
            self.settle_claims(context);
        }
        let is_in_order = || {
            self.counts.crowded_out == 0
                && self.counts.heard <= self.max_heard
                && self.table.active_pools().all(|(_, pool)| pool.counts.heard <= pool.rules.limit as usize)
        };
        if !(is_needed || context.now.is_multiple_of(INTERVAL)) || is_in_order() {
            return;
        }
        let mut claims = std::mem::take(&mut self.claims);
        for at in 0..self.table.active.len() {
            let cue = self.table.active[at];
            let Some(pool) = self.table.pool(cue) else { continue };
            let first = claims.len();
            let rules = pool.rules;
            for (slot, play) in pool.sounds.iter().map(|sound| &sound.play).enumerate() {
                if play.ending.is_none() && play.is_in_earshot {
                    let worth = play.reach() * if play.is_crowded_out { 1.0 } else { HYSTERESIS };
                    push_within(
                        &mut claims,
                        Claim { priority: rules.priority, cue: cue as u32, ..claim(play, worth, slot) },
                    );
                }
            }
            self.keep_strongest(&mut claims, first, rules.limit as usize);
        }
        self.keep_strongest(&mut claims, 0, self.max_heard);
        claims.drain(..).for_each(|claim| self.crowd_out(claim, false));
        self.claims = claims;
    }

    /// Of the claims from `first` on, keeps `count` and crowds out the rest.
    fn keep_strongest(&mut self, claims: &mut Vec<Claim>, first: usize, count: usize) {
        if claims.len() > first + count {
            claims[first..].select_nth_unstable_by_key(count, |&claim| Reverse(claim));
            claims.drain(first + count..).for_each(|claim| self.crowd_out(claim, true));
        }
    }

    fn crowd_out(&mut self, claim: Claim, is_crowded_out: bool) {
        self.change_pool(claim.cue as usize, |pool| {
            pool.change(claim.slot as usize, |sound| sound.play.crowd_out(is_crowded_out));
        });
    }
}
