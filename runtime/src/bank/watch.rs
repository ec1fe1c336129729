use std::path::Path;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, PoisonError, mpsc};
use std::time::{Duration, Instant};

use notify::{RecommendedWatcher, RecursiveMode, Watcher as _};

/// A save is several events, and is over once there has been none for this long.
const QUIET: Duration = Duration::from_millis(50);
/// A file that never stops changing, such as a log, must not hold up the others.
const LONGEST_WAIT: Duration = Duration::from_millis(250);

/// The watch ends when this is dropped.
pub type Watcher = Arc<Mutex<RecommendedWatcher>>;

/// Calls `changed`, on a thread of its own, after anything below `root` has changed.
pub fn watch(root: &Path, changed: impl Fn() + Send + 'static) -> notify::Result<Watcher> {
    // With links not followed, a root that is one has to be resolved here.
    let root = root.canonicalize()?;
    let ((sender, changes), is_replaced) = (mpsc::sync_channel(1), Arc::new(AtomicBool::new(false)));
    let watched = root.clone();
    let replaced = is_replaced.clone();
    let notice = move |event: notify::Result<notify::Event>| {
        // Reloading reads files, which is an event too.
        if !event.as_ref().is_ok_and(|event| event.kind.is_access()) {
            replaced.fetch_or(event.is_ok_and(|event| event.paths.contains(&watched)), Relaxed);
            _ = sender.try_send(());
        }
    };
    let mut watcher = RecommendedWatcher::new(notice, notify::Config::default().with_follow_symlinks(false))?;
    watcher.watch(&root, RecursiveMode::Recursive)?;
    let watcher = Arc::new(Mutex::new(watcher));
    let weak = Arc::downgrade(&watcher);
    let fails_to_watch = move |watcher: Watcher| {
        watcher.lock().unwrap_or_else(PoisonError::into_inner).watch(&root, RecursiveMode::Recursive).is_err()
    };
    std::thread::Builder::new().name("patchcue reload".into()).spawn(move || {
        while changes.recv().is_ok() {
            let first = Instant::now();
            while first.elapsed() < LONGEST_WAIT && changes.recv_timeout(QUIET).is_ok() {}
            // A watch dies with its folder, as when a build script or a checkout makes that anew.
            if is_replaced.swap(false, Relaxed) {
                while weak.upgrade().is_some_and(&fails_to_watch) {
                    std::thread::sleep(LONGEST_WAIT);
                }
            }
            changed();
        }
    })?;
    Ok(watcher)
}
