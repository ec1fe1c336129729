//! A module made ready to play at one sample rate, off the audio thread. Each pass is a file:
//!
//! 1. `clips` gets the audio files, and later renders the captures.
//! 2. `lower` builds a kernel for each node and channel, as `ops`. `clicks` tells it which triggers are heard,
//!    and `loops` joins the ends of each feedback loop.
//! 3. `schedule` lays the kernels out as steps, and gives them wires.

mod clicks;
mod clips;
mod loops;
mod lower;
mod ops;
mod planner;
mod schedule;

use std::ops::Range;
use std::sync::Arc;

use indexmap::IndexMap;
use patchcue_nodes::Clip;
use patchcue_nodes::host::{Blueprint, PortSource, StepLayout};

#[cfg(feature = "compiler")]
pub(crate) use clips::ClipStore;
pub use planner::Planner;

pub(crate) use crate::header::Header;
pub(crate) use crate::module::Draw;
use crate::{Module, Param, Rolloff, VoiceRules};

/// A patch that is ready to play: flat, immutable, and shared by all its voices.
pub struct Plan {
    module: Arc<Module>,
    rate: u32,
    pub(crate) header: Header,
    pub(crate) program: Program,
    files: Vec<String>,
    clips: Vec<Arc<Clip>>,
    tapped_clips: Vec<Option<Arc<Clip>>>,
    notifiers: Vec<(usize, Arc<str>)>,
    takes_input: bool,
}

/// The steps of a plan, and the tables that they index.
#[derive(Default)]
pub(crate) struct Program {
    /// The per-play ranges, which are the first of a voice's drawn values.
    pub draws: Vec<Draw>,
    /// Steps that run once for each play. Their outputs are the rest of the drawn values, in order.
    pub prelude: Vec<Step>,
    /// Steps that run for each block.
    pub steps: Vec<Step>,
    /// What each step, and last the output, reads from other steps or takes as audio.
    pub edges: Vec<Edge>,
    /// The edges of the output's one or two channels. Their sources are wires.
    pub output: Ports,
    /// The wires of each tap.
    pub taps: Vec<Option<[usize; 2]>>,
    /// The steps that write those, or send to a loop.
    pub tapped_steps: Vec<usize>,
    pub loops: Vec<Loop>,
    /// Each step's state key and index, sorted, for a live edit to match state by.
    pub steps_by_key: Vec<(u64, usize)>,
    /// The steps that choose one of their inputs.
    pub selectors: Vec<usize>,
    /// If there are any, how many of the first steps give their indices.
    pub selecting_steps: Option<usize>,
    pub wire_count: usize,
    /// Wires that were made ahead, for the next scratch to take.
    pub ready_wires: std::sync::Mutex<Vec<patchcue_nodes::host::Wire>>,
    /// Steps that nothing needs any more, or whose output cannot have changed, are passed over.
    pub skips_steps: bool,
    /// Some step has a long memory.
    pub has_long_memory: bool,
}

/// One channel of a feedback loop.
pub(crate) struct Loop {
    /// The wire that its `Feedback` reads.
    pub wire: usize,
    /// The wire of its send, unless that is bypassed.
    pub sent: Option<usize>,
    /// The step that writes that.
    pub sender: Option<usize>,
    /// The node of its `Feedback`.
    pub node: usize,
    /// What a live edit matches it by.
    pub key: u64,
}

/// The inputs of a step or of the output.
#[derive(Clone, Default)]
pub(crate) struct Ports {
    pub sources: Box<[PortSource]>,
    pub edges: Range<usize>,
}

/// One kernel, on one channel or a pair.
pub(crate) struct Step {
    pub blueprint: Arc<Blueprint>,
    /// That of the blueprint, where it can be found without a look at that.
    pub kernel: Arc<dyn Send + Sync>,
    /// The node of the module that it works for, unless that is the output or a tap.
    pub node: Option<usize>,
    pub ports: Ports,
    pub layout: StepLayout,
    /// It reaches the output through audio inputs alone, so a virtual voice has no use for its sound.
    pub is_audio_only: bool,
    /// It leads to a step with a long memory, so a virtual voice renders it between leaps.
    pub feeds_memory: bool,
    /// If it is pure and follows from parameters alone, the [`param_bit`] of each of those.
    pub followed_params: Option<u64>,
}

/// A parameter in a set. Those past the 63rd share a place.
pub(crate) fn param_bit(index: usize) -> u64 {
    1 << index.min(63)
}

/// A port that reads another step or takes audio.
#[derive(Clone, Copy)]
pub(crate) struct Edge {
    pub port: usize,
    pub is_audio: bool,
    /// The step that writes it, and the channel.
    pub writer: Option<(usize, usize)>,
}

impl Program {
    pub fn drawn_count(&self) -> usize {
        self.draws.len() + self.prelude.iter().map(|step| step.layout.wires.len()).sum::<usize>()
    }
}

impl Plan {
    /// What it was made from.
    pub fn module(&self) -> &Arc<Module> {
        &self.module
    }

    /// Its audio files, then its captures. With these, [`Planner::plan_with_clips`] makes the same
    /// plan elsewhere, and neither decodes nor renders.
    pub fn clips(&self) -> &[Arc<Clip>] {
        &self.clips
    }

    /// The sample rate that it was compiled for.
    pub fn rate(&self) -> u32 {
        self.rate
    }

    /// The parameters, by name. Events name one by its index here.
    pub fn params(&self) -> &IndexMap<String, Param> {
        &self.header.params
    }

    /// The names of the triggers. Events name one by its index here.
    pub fn triggers(&self) -> &[String] {
        &self.header.triggers
    }

    /// How many plays sound at once, and what happens to more.
    pub fn voices(&self) -> VoiceRules {
        self.header.voices
    }

    /// The bus that it plays on; the master if empty.
    pub fn bus(&self) -> &str {
        &self.header.bus
    }

    /// How it fades with distance.
    pub fn rolloff(&self) -> Rolloff {
        self.header.rolloff
    }

    /// Whether its output has two channels.
    pub fn is_stereo(&self) -> bool {
        self.program.output.sources.len() == 2
    }

    /// Whether it was planned [`with_input`](Planner::with_input), and has an `Input` node that reads that.
    pub fn takes_input(&self) -> bool {
        self.takes_input
    }

    /// For each `Notify` node, the [tap](crate::Voice::tap) that has its triggers, and its path.
    pub fn notifiers(&self) -> &[(usize, Arc<str>)] {
        &self.notifiers
    }

    /// The paths of its own file and of all that it names.
    pub fn files(&self) -> &[String] {
        &self.files
    }

    /// Whether a `Sampler` or a `Pick` in it has a choice to make.
    pub fn has_picks(&self) -> bool {
        self.program.steps.iter().any(|step| step.blueprint.picks)
    }

    /// How many kernels run for each block.
    pub fn step_count(&self) -> usize {
        self.program.steps.len()
    }

    /// For each step, the path of its node, such as `motor..hiss`. A sum has the path of the node
    /// that reads it, and the output's is empty.
    pub fn step_paths(&self) -> impl Iterator<Item = String> {
        self.program
            .steps
            .iter()
            .map(|step| step.node.map_or_else(String::new, |node| self.module.path(node)))
    }

    /// The memory that one voice takes.
    pub fn voice_bytes(&self) -> usize {
        crate::voice::bytes(&self.header, &self.program)
    }

    /// The memory that its clips take.
    pub fn clip_bytes(&self) -> usize {
        self.clips.iter().map(|clip| clip.bytes()).sum()
    }

    /// What its clips, the tables made from those and one voice count for against a limit on memory.
    pub fn bytes(&self) -> usize {
        let tables = self.program.steps.iter().map(|step| step.blueprint.table_floats * size_of::<f32>());
        let bytes = tables.fold(self.voice_bytes(), usize::saturating_add);
        crate::limits::nominal_bytes(bytes, self.rate()).saturating_add(self.clip_bytes())
    }

    /// The audio of a tapped `File` or `Capture`, or the first clip of a tapped `Morph`.
    pub fn tapped_clip(&self, tap: usize) -> Option<&Arc<Clip>> {
        self.tapped_clips.get(tap)?.as_ref()
    }

    /// Drops it a little on each poll, as [`Planner::plan_in_steps`] makes one.
    pub async fn free_in_steps(self) {
        crate::steps::free(self.program.steps).await;
        crate::steps::free(self.program.prelude).await;
        if let Some(module) = Arc::into_inner(self.module) {
            crate::steps::free(module.nodes).await;
        }
    }
}

impl std::fmt::Debug for Plan {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_struct("Plan")
            .field("files", &self.files)
            .field("steps", &self.step_count())
            .finish_non_exhaustive()
    }
}
