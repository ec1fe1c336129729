use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize};

use crossbeam_utils::atomic::AtomicCell;

use super::Recording;
use super::reader::Reader;

/// How many places that a play's seeks were scheduled to have their pages kept ready.
pub(super) const TARGETS: usize = 16;
pub(super) const NO_TARGET: u64 = u64::MAX;

/// How a play of a recording begins.
#[derive(Clone, Copy, Debug, Default)]
pub struct StreamStart {
    pub seconds: f64,
    pub is_looping: bool,
    /// It may start late, if its first page is. One that has a time to keep starts on that, unheard.
    pub waits: bool,
}

/// One play of a recording, as all threads see it.
pub struct Stream {
    pub recording: Arc<Recording>,
    /// The recording's name and the file that a scene finds it in.
    pub name: Arc<str>,
    pub path: String,
    pub start: StreamStart,
    /// The frame of the recording that is heard next.
    pub(super) playhead: AtomicU64,
    /// The frame that is read next. That is still the old place while a seek or a pause fades it out.
    pub(super) fading_head: AtomicU64,
    pub(super) is_looping: AtomicBool,
    /// It is too far off or crowded out, so no page is wanted.
    pub(super) is_dormant: AtomicBool,
    /// A page could not be read.
    pub(super) has_failed: AtomicBool,
    /// It lacks a page that it needs now.
    pub(super) is_starved: AtomicBool,
    pub(super) is_over: AtomicBool,
    /// Where the latest seek for now goes, and where the scheduled ones do.
    pub(super) next_target: AtomicU64,
    pub(super) targets: [AtomicU64; TARGETS],
    pub(super) seeks: AtomicUsize,
    /// A pointer, so this cell takes no lock. Only the audio thread takes it, until the play is over.
    pub(super) reader: AtomicCell<Option<Box<Reader>>>,
}

impl Stream {
    /// Seconds into the recording.
    pub fn playhead(&self) -> f64 {
        self.recording.info().seconds(self.playhead.load(Relaxed))
    }

    pub fn is_starved(&self) -> bool {
        self.is_starved.load(Relaxed)
    }

    /// Has the pages at a time made ready.
    pub fn expect_seek(&self, seconds: f64, is_for_now: bool) {
        let info = self.recording.info();
        let frame = super::playhead::landing(info, info.frame(seconds), self.is_looping.load(Relaxed));
        if is_for_now {
            self.next_target.store(frame, Relaxed);
        } else if self.targets.iter().all(|target| target.load(Relaxed) != frame) {
            self.targets[self.seeks.fetch_add(1, Relaxed) % TARGETS].store(frame, Relaxed);
        }
    }

    pub fn set_dormant(&self, is_dormant: bool) {
        self.is_dormant.store(is_dormant, Relaxed);
    }

    pub fn end(&self) {
        self.is_over.store(true, Relaxed);
    }

    /// For the audio thread.
    pub fn with_reader<T>(&self, work: impl FnOnce(&mut Reader, &Self) -> T) -> Option<T> {
        let mut reader = self.reader.take()?;
        let result = work(&mut reader, self);
        self.reader.store(Some(reader));
        Some(result)
    }
}
