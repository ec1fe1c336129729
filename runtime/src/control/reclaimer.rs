//! Freeing what the renderer has retired: unloaded cues, old mixers and idle voices.

use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use rtrb::Consumer;

use super::Rounds;
use crate::link::Retired;

pub struct Reclaimer {
    retired: Arc<Mutex<Consumer<Retired>>>,
    thread: Rounds,
}

impl Reclaimer {
    pub fn new(retired: Consumer<Retired>) -> Self {
        Self { retired: Arc::new(Mutex::new(retired)), thread: Default::default() }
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
        self.thread.keep_running("patchcue tidy", || {
            let retired = self.retired.clone();
            move || {
                sweep(retired.lock());
                Some(Duration::from_millis(100))
            }
        });
    }
}

fn sweep<E>(retired: Result<MutexGuard<Consumer<Retired>>, E>) {
    if let Ok(mut retired) = retired {
        while retired.pop().is_ok() {}
    }
}
