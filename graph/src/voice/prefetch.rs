//! Asks for what a voice's next block will read. A host that has many voices does so for several at once,
//! first for their tables and then for what those point to, so that the waits for memory overlap.

use patchcue_nodes::host::prefetch;

use super::{Hold, Runner, Voice};
use crate::plan::Step;

/// The most that is fetched of a table, and of one step's part. What is longer is read in order, and the
/// processor follows that by itself.
const TABLE_BYTES: usize = 8192;
const STEP_BYTES: usize = 768;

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
            prefetch(&**unit, STEP_BYTES);
            if with_plan {
                let step = &self.plan.program.steps[index as usize];
                prefetch(&*step.ports.sources, STEP_BYTES);
                prefetch(&*step.kernel, 1);
            }
        }
    }
}
