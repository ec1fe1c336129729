//! Deciding afresh, now and then, which voices are heard and which run on as virtual ones.

use std::cmp::Reverse;

use super::counts::VoiceCounts;
use super::pool::{Pool, claim};
use super::ranking::Claim;
use super::state::Crowding;
use super::{Context, Voices};
use crate::link::State;
use crate::render::{FRAMES, push_within};

const INTERVAL: u64 = 8 * FRAMES;
/// A virtual voice must be this much louder than a heard one to take its place, so that two do not
/// keep changing places.
const HYSTERESIS: f32 = 1.25;

/// What a voice's own peak keeps from one review to the next, so that a gap in its sound is not taken for its end.
const PEAK_DECAY: f32 = 0.9;
/// The share of the time for heard voices that a review hands out, so that the next block needs no other.
const FILL: f32 = 0.95;

impl Voices {
    pub fn review(&mut self, context: &mut Context) {
        let is_asked_for = std::mem::take(&mut context.needs_review);
        if is_asked_for {
            self.settle_claims(context);
        }
        let is_over_budget = self.cost(|counts| counts.heard, context) > context.budget.for_heard();
        self.rank(is_asked_for, is_over_budget, context);
        let sounding = self.cost(|counts| counts.heard + counts.fading, context);
        context.budget.plan_block(sounding);
    }

    /// The seconds that so many voices of each cue are likely to take in a block.
    fn cost(&self, count: fn(VoiceCounts) -> usize, context: &Context) -> f32 {
        match context.budget.is_limited() {
            true => self
                .table
                .active_pools()
                .map(|(_, pool)| count(pool.counts) as f32 * pool.cost.of_pass())
                .sum(),
            false => 0.0,
        }
    }

    fn rank(&mut self, is_asked_for: bool, is_over_budget: bool, context: &Context) {
        let is_in_order = || {
            self.counts.crowded_out == 0
                && self.counts.heard <= self.max_heard
                && self.table.active_pools().all(|(_, pool)| pool.counts.heard <= pool.rules.limit as usize)
        };
        if !is_over_budget && (!(is_asked_for || context.now.is_multiple_of(INTERVAL)) || is_in_order()) {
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
            self.keep_strongest(&mut claims, first, rules.limit as usize, Crowding::Limit);
        }
        self.keep_strongest(&mut claims, 0, self.max_heard, Crowding::Cap);
        self.keep_within_budget(&mut claims, context);
        claims.drain(..).for_each(|claim| self.crowd_out(claim, None));
        self.claims = claims;
    }

    /// Keeps the most audible claims that there is time for, and crowds out the rest.
    fn keep_within_budget(&mut self, claims: &mut Vec<Claim>, context: &Context) {
        let cost = |voices: &Self, claim: &Claim| {
            voices.table.pool(claim.cue as usize).map_or(0.0, |pool| pool.cost.of_pass())
        };
        let mut left = FILL * context.budget.for_heard();
        if claims.iter().map(|claim| cost(self, claim)).sum::<f32>() <= left {
            return;
        }
        self.change_active_pools(Pool::judge_peaks);
        for claim in claims.iter_mut() {
            let Some(play) = self.table.play(*claim) else { continue };
            let worth =
                f32::from_bits(claim.loudness) * play.own_peak * context.bus_inputs.audibility(play.bus);
            claim.loudness = worth.to_bits();
        }
        // No more than these can fit, so the rest need no order.
        let cheapest =
            self.table.active_pools().fold(f32::INFINITY, |least, (_, pool)| least.min(pool.cost.of_pass()));
        self.keep_strongest(claims, 0, (left / cheapest) as usize + 1, Crowding::Budget);
        claims.sort_unstable_by_key(|&claim| Reverse(claim));
        let fits = |claim: &&Claim| {
            left -= cost(self, claim);
            left >= 0.0
        };
        let kept = claims.iter().take_while(fits).count().max(1);
        claims.drain(kept..).for_each(|claim| self.crowd_out(claim, Some(Crowding::Budget)));
    }

    /// Of the claims from `first` on, keeps `count` and crowds out the rest.
    fn keep_strongest(&mut self, claims: &mut Vec<Claim>, first: usize, count: usize, reason: Crowding) {
        if claims.len() > first + count {
            claims[first..].select_nth_unstable_by_key(count, |&claim| Reverse(claim));
            claims.drain(first + count..).for_each(|claim| self.crowd_out(claim, Some(reason)));
        }
    }

    fn crowd_out(&mut self, claim: Claim, reason: Option<Crowding>) {
        if claim.crowded_by == reason {
            return;
        }
        self.change_pool(claim.cue as usize, |pool| {
            pool.change(claim.slot as usize, |sound| sound.play.crowd_out(reason));
        });
    }
}

impl Pool {
    /// Gives each sound a peak of its own. One that has not been heard is taken to be like those that have.
    fn judge_peaks(&mut self) {
        const LIKELY_PEAK: f32 = 0.25;
        // A sound that is quiet just now may be about to swell, and once virtual it could not show that.
        const LEAST_PEAK: f32 = 0.03;
        let mut loudest = 0.0f32;
        for play in self.sounds.iter_mut().map(|sound| &mut sound.play) {
            if play.state == State::Playing && play.is_heard() && play.reach() > 0.0 {
                play.own_peak = (play.level / play.reach()).max(play.own_peak * PEAK_DECAY).max(LEAST_PEAK);
            }
            loudest = loudest.max(play.own_peak);
        }
        for sound in self.sounds.iter_mut().filter(|sound| sound.play.own_peak == 0.0) {
            sound.play.own_peak = if loudest > LEAST_PEAK { loudest } else { LIKELY_PEAK };
        }
    }
}
