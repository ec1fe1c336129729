//! The latest output, for a meter or an analyser.

use std::sync::OnceLock;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use patchcue_nodes::{BLOCK, Block};

use super::Gauge;

/// How many frames a reader gets.
const READ: usize = 8192;
/// Twice that, so that the writer stays clear of a reader.
const KEPT: usize = 2 * READ;

/// It holds nothing, and costs nothing, until it is first read.
#[derive(Default)]
pub struct OutputTap {
    ring: OnceLock<Box<[[Gauge; 2]]>>,
    /// The place of the next frame in the ring.
    next: AtomicUsize,
}

impl OutputTap {
    pub fn write(&self, left: &Block, right: &Block) {
        let Some(ring) = self.ring.get() else { return };
        let first = self.next.load(Relaxed);
        for (frame, (&left, &right)) in ring.iter().skip(first).zip(left.frames().iter().zip(right.frames()))
        {
            frame[0].set(left);
            frame[1].set(right);
        }
        self.next.store((first + BLOCK) % KEPT, Release);
    }

    /// Interleaved, the oldest first.
    pub fn read(&self) -> Vec<f32> {
        let ring = self.ring.get_or_init(|| (0..KEPT).map(|_| Default::default()).collect());
        let end = self.next.load(Acquire) + KEPT;
        (end - READ..end).flat_map(|frame| ring[frame % KEPT].each_ref().map(Gauge::get)).collect()
    }
}
