use std::ops::{Deref, DerefMut};

use crate::{Block, LANES};

/// The floats of one kernel in one voice. They start on a cache line, so that no vector is written across two.
pub struct Memory {
    floats: Vec<f32>,
    start: usize,
}

impl Memory {
    #[inline(never)]
    pub fn new(length: usize) -> Self {
        // Written to, or the system would hand over its pages only when the audio thread first does.
        let mut floats = vec![std::hint::black_box(-0.0); length + LANES];
        let start = floats.as_ptr().align_offset(align_of::<Block>()).min(LANES);
        floats.truncate(start + length);
        Self { floats, start }
    }
}

impl Deref for Memory {
    type Target = [f32];

    #[inline]
    fn deref(&self) -> &[f32] {
        &self.floats[self.start..]
    }
}

impl DerefMut for Memory {
    #[inline]
    fn deref_mut(&mut self) -> &mut [f32] {
        &mut self.floats[self.start..]
    }
}
