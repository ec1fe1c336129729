//! Stands in for `record` where there is no compiler, and so no scene to record into.

use crate::link::{CueVersion, PlayLink, When};
use crate::{Audio, Change, MixChange};

#[derive(Default)]
pub struct Recorder {}

impl Audio {
    pub(super) fn record_play(&self, _: &PlayLink, _: &CueVersion) {}

    pub(super) fn record_change(&self, _: &PlayLink, _: When, _: Change) {}

    pub(super) fn record_mix(&self, _: When, _: MixChange) {}

    pub(super) fn record_unloads(&self) {}
}
