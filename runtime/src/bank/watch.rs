use std::path::Path;
use std::sync::mpsc;
use std::time::{Duration, Instant};

use notify::{RecommendedWatcher, RecursiveMode, Watcher};

/// A save is several events, and is over once there has been none for this long.
const QUIET: Duration = Duration::from_millis(50);
/// A file that never stops changing, such as a log, must not hold up the others.
const LONGEST_WAIT: Duration = Duration::from_millis(250);

/// Calls `changed`, on a thread of its own, after anything below `root` has changed. That ends when
/// the watcher is dropped.
pub fn watch(root: &Path, changed: impl Fn() + Send + 'static) -> notify::Result<RecommendedWatcher> {
    let (sender, changes) = mpsc::sync_channel(1);
    let notice = move |event: notify::Result<notify::Event>| {
        // Reloading reads files, which is an event too.
        if !event.is_ok_and(|event| event.kind.is_access()) {
            _ = sender.try_send(());
        }
    };
    let mut watcher = RecommendedWatcher::new(notice, notify::Config::default().with_follow_symlinks(false))?;
    // With links not followed, a root that is one has to be resolved here.
    watcher.watch(&root.canonicalize()?, RecursiveMode::Recursive)?;
    std::thread::Builder::new().name("patchcue reload".into()).spawn(move || {
        while changes.recv().is_ok() {
            let first = Instant::now();
            while first.elapsed() < LONGEST_WAIT && changes.recv_timeout(QUIET).is_ok() {}
            changed();
        }
    })?;
    Ok(watcher)
}
