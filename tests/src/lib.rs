//! What the tests share: a rig that plays patch text, and measurements of what comes out.

mod measure;
mod moving;
mod rig;
mod triggers;

pub use measure::*;
pub use rig::{Rig, Take, levels, patch};
pub use triggers::{fired_frames, firings};

#[global_allocator]
static ALLOCATOR: assert_no_alloc::AllocDisabler = assert_no_alloc::AllocDisabler;

/// Runs what belongs on the audio thread, and fails the test if it allocates or frees.
pub fn without_allocating<T>(work: impl FnOnce() -> T) -> T {
    let before = assert_no_alloc::violation_count();
    let result = assert_no_alloc::assert_no_alloc(work);
    assert_eq!(assert_no_alloc::violation_count(), before, "the audio thread allocated or freed");
    result
}
