//! Stands in for `record` where there is no compiler, and so no scene to record into.

use crate::link::{Ticket, Version, When};
use crate::{Audio, Change, MixChange};

#[derive(Default)]
pub struct Recorder {}

impl Audio {
    pub(super) fn record_play(&self, _: &Ticket, _: &Version) {}

    pub(super) fn record_change(&self, _: &Ticket, _: When, _: Change) {}

    pub(super) fn record_mix(&self, _: Option<u64>, _: MixChange) {}

    pub(super) fn record_unloads(&self) {}
}
