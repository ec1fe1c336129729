use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::state::Crowding;

/// A sound's claim to its place. The least is the first to go.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Claim {
    pub priority: i32,
    /// The bits of a level, which sort as the level does.
    pub loudness: u32,
    /// Of equals, the oldest goes first. This also tells whether the slot still holds the same sound.
    pub order: u64,
    pub cue: u32,
    pub slot: u32,
    /// What has its place now, so that a review need not visit a sound to leave it as it is.
    pub crowded_by: Option<Crowding>,
}

/// Finds one victim after another. It is built when a block first needs it, so that a block full of
/// plays does not search all voices for each.
pub struct Ranking {
    heap: BinaryHeap<Reverse<Claim>>,
    is_built: bool,
}

impl Ranking {
    pub fn new(capacity: usize) -> Self {
        Self { heap: BinaryHeap::with_capacity(capacity), is_built: false }
    }

    pub fn forget(&mut self) {
        self.is_built = false;
    }

    /// Adds a claim that has arisen since it was built.
    pub fn offer(&mut self, claim: impl FnOnce() -> Claim) {
        self.is_built &= self.heap.len() < self.heap.capacity();
        if self.is_built {
            self.heap.push(Reverse(claim()));
        }
    }

    /// The least of `claims` that still holds.
    pub fn weakest(
        &mut self,
        claims: impl Iterator<Item = Claim>,
        holds: impl Fn(&Claim) -> bool,
    ) -> Option<Claim> {
        if !std::mem::replace(&mut self.is_built, true) {
            self.heap.clear();
            self.heap.extend(claims.take(self.heap.capacity()).map(Reverse));
        }
        while !holds(&self.heap.peek()?.0) {
            self.heap.pop();
        }
        self.heap.peek().map(|claim| claim.0)
    }
}
