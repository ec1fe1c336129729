use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use patchcue_graph::Plan;

use crate::Error;
use crate::play::Sink;
use crate::recording::channels_of;

const WHOLE: u64 = 1 << 52;

/// How far one piece of work has come, and a way to cancel it. Clones share both.
#[derive(Clone, Debug)]
pub struct Progress {
    done: Arc<AtomicU64>,
    is_cancelled: Arc<AtomicBool>,
    /// How much of the whole this handle stands for.
    share: f64,
}

impl Progress {
    /// Work that is cancelled when `flag` is set, as by a signal handler.
    pub fn cancelled_by(flag: Arc<AtomicBool>) -> Self {
        Self { done: Arc::default(), is_cancelled: flag, share: 1.0 }
    }

    /// From 0 to 1.
    pub fn fraction(&self) -> f32 {
        (self.done.load(Relaxed) as f32 / WHOLE as f32).min(1.0)
    }

    /// Makes the work stop soon, with [`Error::Cancelled`] and no file written.
    pub fn cancel(&self) {
        self.is_cancelled.store(true, Relaxed);
    }

    /// Whether it has been cancelled.
    pub fn is_cancelled(&self) -> bool {
        self.is_cancelled.load(Relaxed)
    }

    /// A handle for one of `count` equal parts of the work.
    pub fn part(&self, count: usize) -> Self {
        Self { share: self.share / count as f64, ..self.clone() }
    }

    /// A handle that can be cancelled, for work that is counted elsewhere.
    pub(crate) fn uncounted(&self) -> Self {
        Self { share: 0.0, ..self.clone() }
    }

    /// Counts this handle's work as `render` hands `sink` about `seconds` of the plan's frames.
    pub(crate) fn over(
        &self,
        seconds: f64,
        plan: &Plan,
        sink: Sink,
        render: impl FnOnce(Sink) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let samples = (seconds + 1.0) * f64::from(plan.rate()) * channels_of(plan) as f64;
        let mut left = 1_f64;
        render(&mut |part| {
            let share = left.min(part.len() as f64 / samples);
            left -= share;
            self.advance(share).and_then(|()| sink(part))
        })?;
        self.advance(left)
    }

    /// Counts a fraction of this handle's work as done, unless it is cancelled.
    pub(crate) fn advance(&self, fraction: f64) -> Result<(), Error> {
        self.done.fetch_add((fraction * self.share * WHOLE as f64).ceil() as u64, Relaxed);
        if self.is_cancelled() { Err(Error::Cancelled) } else { Ok(()) }
    }
}

impl Default for Progress {
    fn default() -> Self {
        Self::cancelled_by(Arc::default())
    }
}
