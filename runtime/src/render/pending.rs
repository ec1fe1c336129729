use std::num::NonZeroU64;

use super::push_within;
use crate::link::Op;

/// The serial of a change for all voices.
pub const EVERYONE: u64 = 0;

/// A change that is due in this block or the next.
#[derive(Clone, Copy)]
pub struct PendingChange {
    /// The play that it is for.
    pub serial: u64,
    pub frame: u64,
    /// Its place among all calls. A voice starts with what came before it already in force.
    pub order: u64,
    pub op: Op,
    /// For a global that was set at once, the number of its post.
    pub post: Option<NonZeroU64>,
    /// No voice has had the chance to read it yet.
    pub is_fresh: bool,
}

/// They stay until the blocks of all voices have passed them.
pub struct PendingChanges(Vec<PendingChange>);

impl PendingChanges {
    pub fn new(capacity: usize) -> Self {
        Self(Vec::with_capacity(capacity))
    }

    pub fn add(&mut self, serial: u64, frame: u64, order: u64, op: Op, post: Option<u64>) {
        push_within(
            &mut self.0,
            PendingChange { serial, frame, order, op, post: post.and_then(NonZeroU64::new), is_fresh: true },
        );
    }

    /// Makes them ready to be read.
    pub fn sort(&mut self) {
        self.0.sort_unstable_by_key(|change| change.serial);
    }

    pub fn of(&self, serial: u64) -> &[PendingChange] {
        let rest = &self.0[self.0.partition_point(|change| change.serial < serial)..];
        &rest[..rest.partition_point(|change| change.serial == serial)]
    }

    /// Drops those before `frame`.
    pub fn pass(&mut self, frame: u64) {
        self.0.retain_mut(|change| {
            change.is_fresh = false;
            change.frame >= frame
        });
    }
}
