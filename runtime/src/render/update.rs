use std::sync::Arc;

use patchcue_graph::Voice;

use super::{CueTable, Feeds, Mixer, Pool};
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

/// One more voice for a patch whose voices go virtual, and so can outnumber its limit.
pub struct Spare {
    pub cue: usize,
    pub version: Arc<Version>,
    pub voice: Option<Voice>,
}
