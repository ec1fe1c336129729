//! The one place where recordings are decoded: a thread of its own, where there can be one.

use std::collections::VecDeque;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crossbeam_queue::{ArrayQueue, SegQueue};

use super::feed::{Fed, Feed};
use super::pages::Page;
use super::{Recording, Stream, StreamStart};
use crate::control::Rounds;
use crate::{Notice, Settings};

/// The most that stays decoded after its play, so that a short sound starts at once the next time.
const KEPT_BYTES: usize = 8 << 20;

pub struct Feeder {
    shared: Arc<Shared>,
    thread: Rounds,
}

struct Shared {
    new_feeds: SegQueue<Feed>,
    work: Mutex<Work>,
    notices: Arc<ArrayQueue<Notice>>,
}

#[derive(Default)]
struct Work {
    feeds: Vec<Feed>,
    /// The oldest first.
    kept: VecDeque<Arc<Page>>,
    kept_bytes: usize,
}

impl Feeder {
    pub fn new(notices: Arc<ArrayQueue<Notice>>) -> Self {
        let shared = Arc::new(Shared { new_feeds: SegQueue::new(), work: Mutex::default(), notices });
        Self { shared, thread: Rounds::default() }
    }

    /// Begins to feed a play. It never waits, and reads no file.
    pub fn start(
        &self,
        recording: Arc<Recording>,
        names: (Arc<str>, String),
        start: StreamStart,
        settings: &Settings,
    ) -> Arc<Stream> {
        let mut feed = Feed::new(recording, names, start, settings);
        feed.send_shared_pages();
        let stream = feed.stream.clone();
        self.shared.new_feeds.push(feed);
        self.thread.keep_running("patchcue streams", || {
            let shared = self.shared.clone();
            // With no play to feed, it sleeps until it is woken.
            move || shared.serve().then_some(std::time::Duration::from_millis(10))
        });
        self.wake();
        stream
    }

    pub fn wake(&self) {
        self.thread.wake();
    }

    /// Decodes all that is wanted now, on this thread.
    pub fn serve(&self) {
        self.shared.serve();
    }

    /// The same, if no thread does that.
    pub fn tidy(&self) {
        if !self.thread.is_running() {
            self.serve();
        }
    }

    /// Frees what is kept of plays that are over, unless a slow file has the thread just now.
    pub fn forget(&self) {
        if let Ok(mut work) = self.shared.work.try_lock() {
            work.kept.clear();
            work.kept_bytes = 0;
        }
    }
}

impl Shared {
    fn work(&self) -> MutexGuard<'_, Work> {
        self.work.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Gives each play a page in turn until none needs more, and says whether there are any plays.
    fn serve(&self) -> bool {
        let mut work = self.work();
        loop {
            work.feeds.extend(std::iter::from_fn(|| self.new_feeds.pop()));
            work.feeds.retain(|feed| !feed.stream.is_over.load(Relaxed));
            let mut has_sent = false;
            // The newest first, as those have nothing in hand.
            for at in (0..work.feeds.len()).rev() {
                match work.feeds[at].send_next_page() {
                    Fed::Nothing => {}
                    Fed::Sent(shared) => {
                        has_sent = true;
                        work.keep(shared);
                    }
                    Fed::Failed(cause) => {
                        let cue = work.feeds[at].stream.name.clone();
                        self.notices.force_push(Notice::Unreadable { cue, cause });
                    }
                }
            }
            if !has_sent {
                return !work.feeds.is_empty();
            }
        }
    }
}

impl Work {
    fn keep(&mut self, page: Option<Arc<Page>>) {
        self.kept_bytes += page.as_deref().map_or(0, Page::bytes);
        self.kept.extend(page);
        while self.kept_bytes > KEPT_BYTES
            && let Some(oldest) = self.kept.pop_front()
        {
            self.kept_bytes -= oldest.bytes();
        }
    }
}
