//! Carries the sound of each feedback loop from one block to the next.

use patchcue_nodes::Life;
use patchcue_nodes::host::Wire;

use super::Voice;
use crate::plan::Loop;

impl Voice {
    /// Whether sound is on its way round a feedback loop, so that a silent output may yet sound with no input.
    pub fn is_feeding_back(&self) -> bool {
        self.sent.0.iter().any(|wire| wire.block().is_some())
    }
}

/// What was sent in the last block, for each of a plan's loops.
pub(super) struct Sent(Box<[Wire]>);

impl Sent {
    pub fn new(loops: &[Loop]) -> Self {
        Self(vec![Wire::default(); loops.len()].into())
    }

    pub fn reset(&mut self) {
        for wire in &mut self.0 {
            wire.set_steady(0.0);
        }
    }

    pub fn adopt(&mut self, loops: &[Loop], old: &Self, old_loops: &[Loop]) {
        for (wire, new) in self.0.iter_mut().zip(loops) {
            let found = old_loops.iter().position(|old| old.key == new.key).map(|index| &old.0[index]);
            // The edit may feed a loop that had finished.
            if let Some(old) = found.filter(|old| old.life() != Life::Finished) {
                wire.clone_from(old);
            }
        }
    }

    /// Puts it where the `Feedback` nodes read it.
    #[inline]
    pub fn deliver(&self, loops: &[Loop], wires: &mut [Wire]) {
        for (sent, channel) in self.0.iter().zip(loops) {
            wires[channel.wire].clone_from(sent);
        }
    }

    /// Takes this block's sound from the sends.
    #[inline]
    pub fn collect(&mut self, loops: &[Loop], wires: &[Wire]) {
        let sent = |channel: &Loop| channel.sent.map(|wire| &wires[wire]);
        // If each loop only waits for the others, none will sound again.
        let can_sound = loops.iter().filter_map(sent).any(|wire| wire.life() > Life::Dormant);
        for (kept, channel) in self.0.iter_mut().zip(loops) {
            match sent(channel).filter(|_| can_sound) {
                Some(wire) => kept.clone_from(wire),
                None => kept.set_settled(0.0),
            }
        }
    }
}
