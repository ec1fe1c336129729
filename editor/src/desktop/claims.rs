//! Each running editor has a folder for its unsaved work, and holds a lock in it. A folder whose lock
//! is free was left by a crash.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use crate::host::{ClaimedFolder, Claims};

const LOCK: &str = "lock";

struct LockedFolder {
    path: PathBuf,
    lock: File,
}

pub fn claim(root: &Path) -> io::Result<Claims> {
    fs::create_dir_all(root)?;
    let path = tempfile::tempdir_in(root)?.keep();
    let lock = File::create(path.join(LOCK))?;
    lock.lock()?;
    let folders = fs::read_dir(root).into_iter().flatten().flatten();
    let abandoned = folders.filter_map(|entry| take_over(entry.path())).collect();
    Ok(Claims { own: Box::new(LockedFolder { path, lock }), abandoned })
}

fn take_over(path: PathBuf) -> Option<Box<dyn ClaimedFolder>> {
    let lock = File::open(path.join(LOCK)).ok()?;
    lock.try_lock().ok()?;
    Some(Box::new(LockedFolder { path, lock }))
}

impl ClaimedFolder for LockedFolder {
    fn path(&self) -> &Path {
        &self.path
    }

    fn delete(self: Box<Self>) {
        // The work goes while the lock is held, or an editor that is starting could bring it back.
        let entries = fs::read_dir(&self.path).into_iter().flatten().flatten();
        for entry in entries.filter(|entry| entry.file_name() != LOCK) {
            let _ = fs::remove_file(entry.path());
        }
        drop(self.lock);
        let _ = fs::remove_dir_all(&self.path);
    }
}
