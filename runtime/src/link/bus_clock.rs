use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

/// A bus's own time: the audio clock, less all the frames for which the bus has been paused. What is
/// scheduled on the bus goes by this time, so a pause keeps its spacing. Only the renderer writes it.
pub struct BusClock {
    /// The frames of the pauses that are over.
    lost: AtomicU64,
    /// The frame on which the present pause began, or [`RUNNING`].
    paused_from: AtomicU64,
}

const RUNNING: u64 = u64::MAX;

/// A pause that is over.
#[derive(Clone, Copy)]
pub struct Pause {
    pub bus: usize,
    /// The bus's time while it lasted.
    pub time: u64,
    /// How far that was behind the audio clock as it began.
    pub lost_before: u64,
}

impl BusClock {
    pub fn lost(&self) -> u64 {
        self.lost.load(Relaxed)
    }

    pub fn paused_from(&self) -> Option<u64> {
        Some(self.paused_from.load(Relaxed)).filter(|&frame| frame != RUNNING)
    }

    /// Its time on a frame since the last pause ended.
    pub fn time_at(&self, frame: u64) -> u64 {
        frame.min(self.paused_from.load(Relaxed)).saturating_sub(self.lost())
    }

    /// The frame on which it reaches `time`, unless it is paused short of that.
    pub fn frame_at(&self, time: u64) -> Option<u64> {
        Some(time + self.lost()).filter(|&frame| frame < self.paused_from.load(Relaxed))
    }

    pub fn pause(&self, frame: u64) {
        self.paused_from.store(frame, Relaxed);
    }

    pub fn resume(&self, frame: u64) {
        let paused_from = self.paused_from.swap(RUNNING, Relaxed);
        self.lost.fetch_add(frame.saturating_sub(paused_from), Relaxed);
    }
}

impl Default for BusClock {
    fn default() -> Self {
        Self { lost: 0.into(), paused_from: RUNNING.into() }
    }
}
