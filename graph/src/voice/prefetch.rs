//! Asks for what a voice's next block will read. A host that has many voices fetches the tables of each while
//! an earlier one renders, and the voice itself fetches the state of each step while an earlier one runs.

use patchcue_nodes::host::{prefetch, prefetch_lines};

use super::{Runner, Voice};
use crate::Plan;
use crate::plan::Step;

/// The most that is fetched of a table. What is longer is read in order, and the processor follows that by itself.
const TABLE_BYTES: usize = 8192;
/// The lines that most kinds' state fits in.
const STATE_LINES: usize = 5;
/// So many steps take about as long as a wait for memory.
pub(super) const STEPS_AHEAD: usize = 3;

impl Plan {
    /// Fetches its lists into the cache.
    pub fn prefetch_tables(&self) {
        prefetch(&self.program.steps[..], TABLE_BYTES);
        prefetch(&*self.program.output.sources, TABLE_BYTES);
    }
}

impl Voice {
    /// Fetches its lists into the cache.
    pub fn prefetch_tables(&self) {
        prefetch(&self.runners[..], TABLE_BYTES);
        prefetch(&self.needed[..], TABLE_BYTES);
        prefetch(&self.drawn[..], TABLE_BYTES);
        prefetch(self.controls.params(), TABLE_BYTES);
    }

    /// Fetches what all voices of its plan share of the steps that it runs.
    pub fn prefetch_kernels(&self) {
        for &index in self.needed.iter().take(TABLE_BYTES / size_of::<Step>()) {
            let step = &self.plan.program.steps[index as usize];
            prefetch_lines(&*step.ports.sources, 2);
            prefetch_lines(&*step.kernel, 1);
        }
    }

    /// Fetches the state of the steps that have too few before them to do so.
    pub fn prefetch_first_steps(&self) {
        for &index in self.needed.iter().take(STEPS_AHEAD) {
            self.runners[index as usize].prefetch();
        }
    }
}

impl Runner {
    #[inline(always)]
    pub(super) fn prefetch(&self) {
        prefetch_lines(&*self.unit, STATE_LINES);
    }
}
