use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use patchcue_graph::Plan;
use rtrb::Producer;

use super::Shared;
use super::deck::{Deck, Inputs};
use crate::control::change;
use crate::link::{Key, Op};
use crate::{Cause, Change, Error, ParamValue};

/// The game's side of a [`Player`](super::Player). Its calls mean what those of a
/// [`Handle`](crate::Handle) do, and can also be made before the player starts.
pub struct PlayerHandle {
    shared: Arc<Shared>,
    /// Those of the newest deck.
    inputs: Arc<Inputs>,
    triggers: Producer<Op>,
}

impl PlayerHandle {
    pub(super) fn new(shared: Arc<Shared>, inputs: Arc<Inputs>, triggers: Producer<Op>) -> Self {
        Self { shared, inputs, triggers }
    }

    /// What it plays.
    pub fn plan(&self) -> &Arc<Plan> {
        &self.inputs.version.plan
    }

    /// Moves a parameter over its `smooth` time. Before a start, it holds from the first frame.
    pub fn set<'v>(&self, param: &str, value: impl Into<ParamValue<'v>>) -> Result<(), Error> {
        self.glide(param, value, 0.0)
    }

    /// Moves a parameter in a straight line over `seconds`.
    pub fn glide<'v>(
        &self,
        param: &str,
        value: impl Into<ParamValue<'v>>,
        seconds: f32,
    ) -> Result<(), Error> {
        let (index, value) = value.into().resolve(param, self.plan().params())?;
        if !value.is_nan() {
            self.inputs.values[index].set(value);
            self.inputs.post_value(Key::of(param), value, change::seconds(seconds), &self.shared.controls);
        }
        Ok(())
    }

    /// Sends a parameter back to the patch's default: over `seconds`, or with 0 over its `smooth` time.
    pub fn unset(&self, param: &str, seconds: f32) -> Result<(), Error> {
        let (index, _) = ParamValue::Number(0.0).resolve(param, self.plan().params())?;
        self.glide(param, self.plan().params()[index].default, seconds)?;
        self.inputs.values[index].set(f32::NAN);
        Ok(())
    }

    /// Fires one of the patch's triggers, with a velocity up to 1. At most 64 can wait for a block.
    pub fn trigger(&mut self, name: &str, velocity: f32) -> Result<(), Error> {
        let Some(trigger) = Change::Trigger(name, velocity).op(self.plan())? else { return Ok(()) };
        self.triggers.push(trigger).map_err(|_| Error::Refused(Cause::Queue))
    }

    /// Lets go: the patch's `release` segments run and its tails ring out.
    pub fn release(&self) {
        self.inputs.post(Op::Release, &self.shared.controls);
    }

    /// Gives the seed of every start to come. With none, each differs.
    pub fn set_seed(&self, seed: Option<u64>) {
        self.shared.seeds.give(seed);
        if !self.shared.has_started.load(Relaxed) {
            self.shared.seeds.move_on();
        }
    }

    /// The seed of the latest start, or before any, of the first.
    pub fn seed(&self) -> u64 {
        self.shared.seeds.current(self.plan())
    }

    /// Has the player cross over to a new version of its patch, which must be for the same rate.
    pub fn reload(&mut self, plan: Arc<Plan>) -> Result<(), Error> {
        crate::control::check_rate(&plan, self.plan().rate())?;
        let deck = Deck::new(plan);
        let old = std::mem::replace(&mut self.inputs, deck.inputs.clone());
        self.carry_over(&old);
        self.shared.incoming.store(Some(deck));
        // In this order, the player always has room to retire the deck that keeps it from the new one.
        self.shared.retired.store(None);
        Ok(())
    }

    /// Moves the parameters' values, and the calls that the player has not read, to the newest deck.
    fn carry_over(&self, old: &Inputs) {
        for op in old.link.collect() {
            self.inputs.post(op, &self.shared.controls);
        }
        if old.link.release_frame() == 0 {
            self.release();
        }
        for ((name, param), value) in old.version.plan.params().iter().zip(&old.values) {
            // By name, since a choice may have moved in its list. One that has gone is dropped.
            if !value.get().is_nan()
                && let Ok((index, value)) = param.written(value.get()).resolve(name, self.plan().params())
            {
                self.inputs.values[index].set(value);
            }
        }
    }
}

impl std::fmt::Debug for PlayerHandle {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_struct("PlayerHandle").finish_non_exhaustive()
    }
}
