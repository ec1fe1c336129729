//! News of files that change on disk.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use notify::{RecommendedWatcher, RecursiveMode, Watcher};

/// How long a file is left to its writer, so that half of it is not read.
const SETTLE: Duration = Duration::from_millis(80);

pub struct Watch {
    watcher: Option<RecommendedWatcher>,
    /// Folders, because a save by renaming replaces the file that would be watched.
    folders: HashSet<PathBuf>,
    changes: Receiver<HashSet<PathBuf>>,
}

impl Watch {
    pub fn new(ctx: &egui::Context) -> Self {
        let ((raw_sender, raw), (sender, changes), ctx) =
            (channel::<notify::Result<notify::Event>>(), channel(), ctx.clone());
        std::thread::spawn(move || {
            while let Ok(first) = raw.recv() {
                std::thread::sleep(SETTLE);
                let events = [first]
                    .into_iter()
                    .chain(raw.try_iter())
                    .flatten()
                    .filter(|event| !event.kind.is_access());
                let paths: HashSet<_> =
                    events.flat_map(|event| event.paths).map(|path| super::paths::absolute(&path)).collect();
                if !paths.is_empty() && sender.send(paths).is_ok() {
                    ctx.request_repaint();
                }
            }
        });
        Self { watcher: notify::recommended_watcher(raw_sender).ok(), folders: HashSet::new(), changes }
    }

    pub fn add(&mut self, file: &Path) {
        if let (Some(watcher), Some(folder)) = (&mut self.watcher, file.parent())
            && !self.folders.contains(folder)
            && watcher.watch(folder, RecursiveMode::NonRecursive).is_ok()
        {
            self.folders.insert(folder.to_owned());
        }
    }

    pub fn changed(&self) -> HashSet<PathBuf> {
        self.changes.try_iter().flatten().collect()
    }
}
