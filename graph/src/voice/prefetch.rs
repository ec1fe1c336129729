//! Asks for what a voice's next block will read. A host that has many voices does so for several at once,
//! first for their tables and then for what those point to, so that the waits for memory overlap.

use patchcue_nodes::host::{prefetch, prefetch_lines};

use super::{Hold, Runner, Voice};
use crate::plan::Step;

/// The most that is fetched of a table. What is longer is read in order, and the
/// processor follows that by itself.
const TABLE_BYTES: usize = 8192;
/// The lines that most kinds' state fits in.
const STATE_LINES: usize = 4;

impl Voice {
    /// Fetches its lists into the cache. The voices of a patch share a plan, so one of them is asked `with_plan`.
    pub fn prefetch_tables(&self, with_plan: bool) {
        prefetch(&self.runners[..], TABLE_BYTES);
        prefetch(&self.needed[..], TABLE_BYTES);
        prefetch(&self.drawn[..], TABLE_BYTES);
        prefetch(self.controls.params(), TABLE_BYTES);
        if with_plan {
            prefetch(&self.plan.program.steps[..], TABLE_BYTES);
            prefetch(&*self.plan.program.output.sources, TABLE_BYTES);
        }
    }

    /// Fetches the state of the steps that will run.
    pub fn prefetch_steps(&self, with_plan: bool) {
        for &index in self.needed.iter().take(TABLE_BYTES / size_of::<Step>()) {
            let Runner { unit, hold, .. } = &self.runners[index as usize];
            if matches!(hold, Hold::Finished | Hold::Settled) {
                continue;
            }
            prefetch_lines(&**unit, STATE_LINES);
            if with_plan {
                let step = &self.plan.program.steps[index as usize];
                prefetch_lines(&*step.ports.sources, 2);
                prefetch_lines(&*step.kernel, 1);
            }
        }
    }
}
