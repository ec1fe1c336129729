//! Work off the interface thread.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{Receiver, Sender, channel};

use crate::host::{SharedHost, Task};
use crate::notice;

/// A queue for jobs of which only the latest matters: one that is still waiting gives way to the next.
pub struct Worker<T> {
    ctx: egui::Context,
    queue: Box<dyn Fn(Task) + Send>,
    /// Each result comes with its job's number. A job that panicked has none.
    sender: Sender<(u64, Option<T>)>,
    results: Receiver<(u64, Option<T>)>,
    /// The number of the latest job that was started, and of the latest whose result has come.
    started: Arc<AtomicU64>,
    finished: u64,
}

impl<T: Send + 'static> Worker<T> {
    pub fn new(ctx: &egui::Context, host: &SharedHost) -> Self {
        let (sender, results) = channel();
        Self {
            ctx: ctx.clone(),
            queue: host.task_queue(),
            sender,
            results,
            started: Arc::default(),
            finished: 0,
        }
    }

    pub fn start(&mut self, job: impl FnOnce() -> T + Send + 'static) {
        let number = self.started.fetch_add(1, Ordering::Relaxed) + 1;
        let latest = self.started.clone();
        let sender = self.sender.clone();
        let ctx = self.ctx.clone();
        (self.queue)(Box::new(move || {
            if latest.load(Ordering::Relaxed) != number {
                return;
            }
            // A game's own node kind may panic, and that must not end every later job.
            let result = catch_unwind(AssertUnwindSafe(job));
            if result.is_err() {
                notice::refuse(&ctx, "Work on this patch failed; the terminal has the details.");
            }
            if sender.send((number, result.ok())).is_ok() {
                ctx.request_repaint();
            }
        }));
    }

    /// The latest result that has not been taken.
    pub fn take(&mut self) -> Option<T> {
        let (number, result) = self.results.try_iter().last()?;
        self.finished = number;
        result
    }

    /// Blocks until every job is done, and drops their results.
    pub fn wait(&mut self) {
        while self.is_busy()
            && let Ok((number, _)) = self.results.recv()
        {
            self.finished = number;
        }
    }

    pub fn is_busy(&self) -> bool {
        self.finished < self.started.load(Ordering::Relaxed)
    }
}
