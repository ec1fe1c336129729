use std::sync::Arc;

use patchcue_graph::Voice;

use super::{BusInputs, CueTable, MixerGraph, Pool, PoolLists};
use crate::link::CueVersion;

/// What one load changes. The renderer swaps each part for the one that it replaces, and sends it back.
#[derive(Default)]
pub struct Update {
    /// A larger table, if the cues have outgrown theirs.
    pub table: Option<CueTable>,
    /// A new pool for a cue by its index, or none to unload it.
    pub pools: Vec<(usize, Option<Box<Pool>>)>,
    /// Inputs for all buses, if there are new ones.
    pub bus_inputs: Option<BusInputs>,
    pub mixer: Option<Box<MixerGraph>>,
}

/// One more voice for a cue.
pub struct NewVoice {
    pub cue: usize,
    /// The voice, and the version that it is for. The pool of that version takes both.
    pub voice: Option<(Box<Voice>, Arc<CueVersion>)>,
    /// Larger lists, if the pool is about to outgrow its own.
    pub places: Option<PoolLists>,
}
