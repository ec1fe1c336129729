//! Seeds for the plays that are given none.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use patchcue_nodes::dsp::Seed;

use crate::Plan;

/// No run of seeds holds this one.
const NO_PLAY: u64 = u64::MAX;

/// Chooses the seeds of one cue's plays, so that no `Sampler` or `Pick` begins as it did in the
/// plays just before. The seed alone still gives the sound. It can outlive a reload of the patch.
#[derive(Debug)]
pub struct PickHistory {
    last_seed: AtomicU64,
}

impl Default for PickHistory {
    fn default() -> Self {
        Self { last_seed: AtomicU64::new(NO_PLAY) }
    }
}

impl PickHistory {
    /// The seed for the next play of `plan`, which is `candidate` if the plan picks nothing. Any
    /// thread may call it: it neither locks nor allocates.
    pub fn next_seed(&self, plan: &Plan, candidate: u64) -> u64 {
        if !plan.has_picks() {
            return candidate;
        }
        let next = |last| if last == NO_PLAY { Seed(candidate).after(0).0 } else { Seed(last).after(1).0 };
        let (Ok(last) | Err(last)) = self.last_seed.fetch_update(Relaxed, Relaxed, |last| Some(next(last)));
        next(last)
    }
}
