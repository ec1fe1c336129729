//! News of files that change on disk.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, channel};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use notify::{RecommendedWatcher, RecursiveMode, Watcher};

use crate::files::paths::absolute;
use crate::host::FileWatcher;

/// How long a file is left to its writer, so that half of it is not read.
const SETTLE: Duration = Duration::from_millis(80);

pub struct FolderWatcher {
    watcher: Option<RecommendedWatcher>,
    /// Folders, because a save by renaming replaces the file that would be watched.
    folders: HashSet<PathBuf>,
    /// Where each file really is. It differs behind a link.
    real_paths: HashMap<PathBuf, PathBuf>,
    /// Those files and folders. A change to any other, such as a log, must not wake the window.
    wanted: Arc<Mutex<HashSet<PathBuf>>>,
    changes: Receiver<HashSet<PathBuf>>,
}

impl FolderWatcher {
    pub fn new(ctx: &egui::Context) -> Self {
        let (raw_sender, raw) = channel::<notify::Result<notify::Event>>();
        let (sender, changes) = channel();
        let ctx = ctx.clone();
        let wanted = Arc::<Mutex<HashSet<PathBuf>>>::default();
        let filter = wanted.clone();
        std::thread::spawn(move || {
            while let Ok(first) = raw.recv() {
                std::thread::sleep(SETTLE);
                let events = [first]
                    .into_iter()
                    .chain(raw.try_iter())
                    .flatten()
                    .filter(|event| !event.kind.is_access());
                let mut paths: HashSet<_> =
                    events.flat_map(|event| event.paths).map(|path| absolute(&path)).collect();
                let wanted = filter.lock().unwrap_or_else(PoisonError::into_inner);
                paths.retain(|path| wanted.contains(path));
                if !paths.is_empty() && sender.send(paths).is_ok() {
                    ctx.request_repaint();
                }
            }
        });
        Self {
            watcher: notify::recommended_watcher(raw_sender).ok(),
            folders: HashSet::new(),
            real_paths: HashMap::new(),
            wanted,
            changes,
        }
    }
}

impl FileWatcher for FolderWatcher {
    fn add(&mut self, file: &Path) {
        if self.real_paths.contains_key(file) {
            return;
        }
        let Some(watcher) = &mut self.watcher else { return };
        let real = patchcue::Disk::find(file).canonicalize().unwrap_or_else(|_| file.to_owned());
        let Some(folder) = real.parent() else { return };
        let both = [&real, folder].map(absolute);
        self.wanted.lock().unwrap_or_else(PoisonError::into_inner).extend(both);
        if self.folders.contains(folder) || watcher.watch(folder, RecursiveMode::NonRecursive).is_ok() {
            self.folders.insert(folder.to_owned());
            self.real_paths.insert(file.to_owned(), real);
        }
    }

    fn changed(&mut self) -> HashSet<PathBuf> {
        let paths: HashSet<_> = self.changes.try_iter().flatten().collect();
        if paths.is_empty() {
            return paths;
        }
        let is_named = |path: &Path| paths.contains(&absolute(path));
        // A watch dies with its folder, as when a checkout makes that anew.
        self.folders.retain(|folder| !is_named(folder));
        let changed = self.real_paths.extract_if(|_, real| real.ancestors().take(2).any(is_named));
        changed.map(|(file, _)| file).collect()
    }
}
