//! From a document to a resolved graph, and from that to a module. Each pass is a file:
//!
//! 1. `documents` reads files and applies presets.
//! 2. `expand` makes one list of sites, whose fields `fields` checks against their kinds.
//! 3. `order` builds the DAG, and finds its cycles and what is heard. `loops` pairs the ends of each feedback loop.
//! 4. `emit` writes what is heard as a module, with a `Map` for each scaled input.
//!
//! No pass gives up at a fault, so the editor has a graph for a patch that is half made. `inlets`
//! lists its wires as they are written, which only tools need.

mod checks;
mod documents;
mod emit;
mod expand;
mod fields;
mod inlets;
mod instance;
mod loops;
mod order;
mod resolved;
mod site;

use patchcue_nodes::Registry;

pub use inlets::{Addend, Entry, Inlet};
pub use instance::{Instance, Wire, split_wire};
pub use resolved::Resolved;
pub use site::Site;

use crate::plan::ClipStore;
use crate::{Diagnostic, Document, Files, Plan, Planner, Report};

/// Compiles patches for one sample rate.
#[derive(Clone, Copy)]
pub struct Compiler<'a> {
    planner: Planner<'a>,
    files: &'a dyn Files,
    taps: &'a [String],
}

/// Every fault found so far. A pass that cannot go on returns [`Stop`].
type Faults = Vec<Diagnostic>;

/// The reason is among the faults.
struct Stop;

impl<'a> Compiler<'a> {
    /// A compiler that knows the kinds of `registry`, and gets what patches name from `files`.
    pub fn new(registry: &'a Registry, files: &'a dyn Files, rate: u32) -> Self {
        Self { planner: Planner::new(registry, rate), files, taps: &[] }
    }

    /// See [`Planner::with_input`].
    pub fn with_input(self) -> Self {
        Self { planner: self.planner.with_input(), ..self }
    }

    /// Keeps these outputs, each written as a wire is, for [`Voice::tap`](crate::Voice::tap) to
    /// read by index. They run even if nothing else needs them. `motor..hiss` is the wire `hiss`
    /// within the subpatch node `motor`.
    pub fn with_taps(self, taps: &'a [String]) -> Self {
        Self { taps, ..self }
    }

    /// See [`Planner::unoptimised`].
    pub fn unoptimised(self) -> Self {
        Self { planner: self.planner.unoptimised(), ..self }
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
        let graph = expand::expand(self.planner.registry, self.files, self.taps, path, document);
        let mut faults = graph.faults.clone();
        if let Some(module) = emit::emit(&graph) {
            if faults.is_empty() {
                return self
                    .planner
                    .plan(module, self.files)
                    .map_err(|report| graph.report(report.diagnostics));
            }
            // So that one report also has the audio files that are missing.
            ClipStore::read_files(&module, &graph.kinds, self.files, &mut faults);
        }
        Err(graph.report(faults))
    }
}
