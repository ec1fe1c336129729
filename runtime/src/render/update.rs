use std::sync::Arc;

use patchcue_graph::Voice;

use super::{CueTable, Feeds, Mixer, Places, Pool};
use crate::link::Version;

/// What one load changes. The renderer swaps each part for the one that it replaces, and sends it back.
#[derive(Default)]
pub struct Update {
    /// A larger table, if the cues have outgrown theirs.
    pub table: Option<CueTable>,
    /// A new pool for a cue by its index, or none to unload it.
    pub pools: Vec<(usize, Option<Box<Pool>>)>,
    /// Feeds for all buses, if there are new ones.
    pub feeds: Option<Feeds>,
    pub mixer: Option<Box<Mixer>>,
}

/// One more voice for a cue.
pub struct Spare {
    pub cue: usize,
    /// The voice, and the version that it is for. The pool of that version takes both.
    pub voice: Option<(Box<Voice>, Arc<Version>)>,
    /// Larger lists, if the pool is about to outgrow its own.
    pub places: Option<Places>,
}
