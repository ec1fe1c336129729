//! Work off the interface thread.

use std::sync::mpsc::{Receiver, Sender, channel};

type Job<T> = Box<dyn FnOnce() -> T + Send>;

/// A thread for jobs of which only the latest matters: one that is still waiting gives way to the next.
pub struct Worker<T> {
    jobs: Sender<(u64, Job<T>)>,
    results: Receiver<(u64, Option<T>)>,
    started: u64,
    finished: u64,
}

impl<T: Send + 'static> Worker<T> {
    pub fn new(ctx: &egui::Context) -> Self {
        let ((jobs, waiting), (done, results), ctx) = (channel::<(u64, Job<T>)>(), channel(), ctx.clone());
        std::thread::spawn(move || {
            while let Ok(first) = waiting.recv() {
                let (number, job) = waiting.try_iter().last().unwrap_or(first);
                // A game's own node kind may panic, and that must not end every later job.
                let result = std::panic::catch_unwind(std::panic::AssertUnwindSafe(job));
                if result.is_err() {
                    crate::notice::refuse(&ctx, "Work on this patch failed; the terminal has the details.");
                }
                if done.send((number, result.ok())).is_ok() {
                    ctx.request_repaint();
                }
            }
        });
        Self { jobs, results, started: 0, finished: 0 }
    }

    pub fn start(&mut self, job: impl FnOnce() -> T + Send + 'static) {
        self.started += u64::from(self.jobs.send((self.started + 1, Box::new(job))).is_ok());
    }

    /// The latest result that has not been taken.
    pub fn take(&mut self) -> Option<T> {
        let (number, result) = self.results.try_iter().last()?;
        self.finished = number;
        result
    }

    /// Blocks until every job is done, and drops their results.
    pub fn wait(&mut self) {
        while self.is_busy() {
            self.finished = self.results.recv().map_or(self.started, |(number, _)| number);
        }
    }

    pub fn is_busy(&self) -> bool {
        self.finished < self.started
    }
}
