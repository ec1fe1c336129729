//! From a document to a plan, off the audio thread. Each pass is a file:
//!
//! 1. `documents` reads files and applies presets, and `header` checks all but their nodes.
//! 2. `expand` makes one flat list of nodes, whose fields `fields` checks and resolves.
//! 3. `order` builds the DAG, rejects cycles and drops what is not heard.
//! 4. `lower` builds a kernel for each node and channel, and `clips` makes their clips.
//! 5. `schedule` lays the kernels out as steps, and gives them wires.

mod clips;
mod documents;
mod expand;
mod fields;
mod flat;
mod header;
mod lower;
mod ops;
mod order;
mod schedule;

use std::sync::Arc;

use patchcue_nodes::Registry;

use crate::limits::{MAX_MEMORY_BYTES, RATES};
use crate::plan::Header;
use crate::{Diagnostic, Document, Files, Place, Plan, Report};
use documents::{Documents, Loaded};

/// Compiles patches for one sample rate.
#[derive(Clone, Copy)]
pub struct Compiler<'a> {
    registry: &'a Registry,
    files: &'a dyn Files,
    rate: u32,
    taps: &'a [String],
    has_input: bool,
    optimises: bool,
}

/// Every fault found so far. A pass that cannot go on returns [`Stop`].
type Faults = Vec<Diagnostic>;

/// The reason is among the faults.
struct Stop;

impl<'a> Compiler<'a> {
    /// A compiler that knows the kinds of `registry`, and gets what patches name from `files`.
    pub fn new(registry: &'a Registry, files: &'a dyn Files, rate: u32) -> Self {
        Self { registry, files, rate, taps: &[], has_input: false, optimises: true }
    }

    /// Makes `Input` nodes read [`Scratch::input_mut`](crate::Scratch::input_mut), as in a bus effect.
    pub fn with_input(self) -> Self {
        Self { has_input: true, ..self }
    }

    /// Keeps these outputs, each written as a wire is, for [`Voice::tap`](crate::Voice::tap) to
    /// read by index. They run even if nothing else needs them. `motor..hiss` is the wire `hiss`
    /// within the subpatch node `motor`.
    pub fn with_taps(self, taps: &'a [String]) -> Self {
        Self { taps, ..self }
    }

    /// Runs every node on every block, each on wires of its own. The sound is the same.
    pub fn unoptimised(self) -> Self {
        Self { optimises: false, ..self }
    }

    /// Reads and compiles a patch or a preset.
    pub fn load(&self, path: &str) -> Result<Plan, Report> {
        self.run(path, None)
    }

    /// Compiles a document as if it were the file at `path`. Its own faults come without lines.
    pub fn compile(&self, document: &Document, path: &str) -> Result<Plan, Report> {
        self.run(path, Some(document))
    }

    fn run(&self, path: &str, document: Option<&Document>) -> Result<Plan, Report> {
        let (mut documents, mut faults) = (Documents::new(self.files), Faults::new());
        let root = documents.open_root(path, document, &mut faults);
        match root.and_then(|root| self.passes(path, &root, &mut documents, &mut faults)) {
            Ok(plan) => Ok(plan),
            Err(Stop) => Err(documents.report(faults)),
        }
    }

    fn passes(
        &self,
        path: &str,
        root: &Loaded,
        documents: &mut Documents,
        faults: &mut Faults,
    ) -> Result<Plan, Stop> {
        if !RATES.contains(&self.rate) {
            let message =
                format!("the sample rate is {} Hz, outside {} to {}", self.rate, RATES.start(), RATES.end());
            faults.push(Diagnostic::new(path, Place::File, message));
        }
        let flat = expand::expand(self, root, documents, faults)?;
        let order = order::order(&flat, faults);
        let patch = &root.patch;
        let header = Header {
            rate: self.rate,
            params: root.params.clone(),
            triggers: patch.triggers.clone(),
            voices: patch.voices,
            bus: patch.bus.clone(),
            rolloff: patch.rolloff,
        };
        let mut clips = clips::ClipStore::read_files(&flat, &order, self.files, faults);
        if !faults.is_empty() {
            return Err(Stop);
        }

        let lowered = lower::lower(self, &header, &flat, &order, &mut clips, faults)?;
        let mut files = documents.paths();
        files.extend(clips.paths());
        let plan = Plan {
            program: schedule::schedule(
                &lowered.ops,
                &header,
                &lowered.output,
                &lowered.taps,
                self.optimises,
            ),
            header,
            files,
            tapped_clips: lowered.tapped_clips,
            clip_bytes: clips.bytes(),
        };
        check_memory(&plan, &root.file, faults)?;
        Ok(plan)
    }
}

fn check_memory(plan: &Plan, file: &Arc<str>, faults: &mut Faults) -> Result<(), Stop> {
    let bytes = plan.bytes();
    if bytes <= MAX_MEMORY_BYTES {
        return Ok(());
    }
    let message = format!(
        "clips and the state of one voice need {} MiB; the limit is {} MiB",
        bytes.div_ceil(1 << 20),
        MAX_MEMORY_BYTES >> 20
    );
    let fault = Diagnostic::new(&**file, Place::File, message);
    faults.push(fault.help("shorten delays and clips"));
    Err(Stop)
}
