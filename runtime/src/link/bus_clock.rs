use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

/// A bus's own time: the audio clock, less all the frames for which the bus has been paused. What is
/// scheduled on the bus goes by this time, so a pause keeps its spacing. Only the renderer writes it.
#[derive(Default)]
pub struct BusClock {
    /// [`PAUSED`] and the frame on which the pause began, or else the same as `lost`. As one word, it
    /// tells a game thread enough even in the middle of a resume.
    state: AtomicU64,
    /// The frames of the pauses that are over.
    lost: AtomicU64,
    /// The frame on which the first play of this pause was made, or `u64::MAX`.
    pub first_play: AtomicU64,
}

const PAUSED: u64 = 1 << 63;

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
    /// The frames that it has lost, and the frame on which any present pause began.
    fn read(&self) -> (u64, Option<u64>) {
        let lost = self.lost.load(Acquire);
        match self.state.load(Relaxed) {
            state if state & PAUSED != 0 => (lost, Some(state & !PAUSED)),
            lost => (lost, None),
        }
    }

    pub fn lost(&self) -> u64 {
        self.read().0
    }

    pub fn paused_from(&self) -> Option<u64> {
        self.read().1
    }

    /// Its time on a frame since the last pause ended.
    pub fn time_at(&self, frame: u64) -> u64 {
        let (lost, paused_from) = self.read();
        frame.min(paused_from.unwrap_or(frame)).saturating_sub(lost)
    }

    /// The frame on which it reaches `time`, unless it is paused short of that.
    pub fn frame_at(&self, time: u64) -> Option<u64> {
        let (lost, paused_from) = self.read();
        Some(time + lost).filter(|&frame| paused_from.is_none_or(|paused_from| frame < paused_from))
    }

    pub fn pause(&self, frame: u64) {
        self.state.store(PAUSED | frame, Relaxed);
        self.first_play.store(u64::MAX, Relaxed);
    }

    pub fn resume(&self, frame: u64) {
        let (lost, paused_from) = self.read();
        let lost = lost + frame.saturating_sub(paused_from.unwrap_or(frame));
        self.state.store(lost, Relaxed);
        self.lost.store(lost, Release);
    }
}
