//! A thread that does one job over and over.

use std::sync::OnceLock;
use std::sync::mpsc::{self, RecvTimeoutError, SyncSender};
use std::thread::{Builder, JoinHandle};
use std::time::Duration;

#[derive(Default)]
pub struct Rounds {
    running: OnceLock<Option<Running>>,
}

struct Running {
    /// The thread ends when this is dropped.
    waker: Option<SyncSender<()>>,
    thread: Option<JoinHandle<()>>,
}

impl Rounds {
    /// Starts the thread, unless it runs. Its job gives how long to sleep, or nothing to sleep until it is woken.
    pub fn keep_running<Job>(&self, name: &str, job: impl FnOnce() -> Job)
    where
        Job: Fn() -> Option<Duration> + Send + 'static,
    {
        self.running.get_or_init(|| {
            let job = job();
            let (waker, woken) = mpsc::sync_channel(1);
            let run = move || {
                while woken.recv_timeout(job().unwrap_or(Duration::MAX))
                    != Err(RecvTimeoutError::Disconnected)
                {}
            };
            let thread = Builder::new().name(name.into()).spawn(run).ok()?;
            Some(Running { waker: Some(waker), thread: Some(thread) })
        });
    }

    pub fn wake(&self) {
        if let Some(Some(Running { waker: Some(waker), .. })) = self.running.get() {
            _ = waker.try_send(());
        }
    }

    pub fn is_running(&self) -> bool {
        matches!(self.running.get(), Some(Some(_)))
    }
}

/// It waits for the thread, since a host may go on to unload the library that holds its code.
impl Drop for Running {
    fn drop(&mut self) {
        self.waker = None;
        _ = self.thread.take().map(JoinHandle::join);
    }
}
