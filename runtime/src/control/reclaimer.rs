//! Freeing what the renderer has retired: unloaded cues, old mixers and idle voices.

use std::sync::{Arc, Mutex, MutexGuard};

use rtrb::Consumer;

use crate::link::Retired;

pub struct Reclaimer {
    retired: Arc<Mutex<Consumer<Retired>>>,
    #[cfg(any(feature = "device", feature = "watch"))]
    thread: std::sync::OnceLock<Option<rounds::Rounds>>,
}

impl Reclaimer {
    pub fn new(retired: Consumer<Retired>) -> Self {
        Self {
            retired: Arc::new(Mutex::new(retired)),
            #[cfg(any(feature = "device", feature = "watch"))]
            thread: Default::default(),
        }
    }

    /// Frees what has come back.
    pub fn sweep(&self) {
        sweep(self.retired.lock());
    }

    /// The same, unless another thread is doing so.
    pub fn try_sweep(&self) {
        sweep(self.retired.try_lock());
    }

    /// Sweeps now, and from now on by itself in a build that starts threads.
    pub fn keep_sweeping(&self) {
        self.sweep();
        #[cfg(any(feature = "device", feature = "watch"))]
        self.thread.get_or_init(|| {
            let retired = self.retired.clone();
            rounds::Rounds::start(move || sweep(retired.lock()))
        });
    }
}

fn sweep<E>(retired: Result<MutexGuard<Consumer<Retired>>, E>) {
    if let Ok(mut retired) = retired {
        while retired.pop().is_ok() {}
    }
}

#[cfg(any(feature = "device", feature = "watch"))]
mod rounds {
    use std::sync::mpsc::{self, RecvTimeoutError, SyncSender};
    use std::thread::{Builder, JoinHandle};
    use std::time::Duration;

    const INTERVAL: Duration = Duration::from_millis(100);

    /// A thread that does a job over and over, until this is dropped.
    pub struct Rounds {
        stop: SyncSender<()>,
        thread: Option<JoinHandle<()>>,
    }

    impl Rounds {
        pub fn start(job: impl Fn() + Send + 'static) -> Option<Self> {
            let (stop, stopped) = mpsc::sync_channel(1);
            let run = move || {
                while stopped.recv_timeout(INTERVAL) == Err(RecvTimeoutError::Timeout) {
                    job();
                }
            };
            let thread = Builder::new().name("patchcue tidy".into()).spawn(run).ok()?;
            Some(Self { stop, thread: Some(thread) })
        }
    }

    /// It waits for the thread, since a host may go on to unload the library that holds its code.
    impl Drop for Rounds {
        fn drop(&mut self) {
            _ = self.stop.send(());
            _ = self.thread.take().map(JoinHandle::join);
        }
    }
}
