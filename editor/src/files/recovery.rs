//! Unsaved edits, kept on disk in case the editor dies.
//!
//! Each running editor has a folder, and holds a lock in it. A folder whose lock is free was left by
//! a crash.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::edit::Outcome;

const DRAFTS: &str = "drafts.json";

#[derive(Serialize, Deserialize)]
pub struct Draft {
    pub path: PathBuf,
    pub text: String,
    /// The text that the edits started from.
    pub saved: String,
    pub has_file: bool,
}

pub struct Recovery {
    folder: PathBuf,
    lock: Option<File>,
}

impl Recovery {
    /// Also gives what crashed editors left, and takes charge of it.
    pub fn start(home: &Path) -> Outcome<(Self, Vec<Draft>)> {
        let root = home.join("recovery");
        let claim = || {
            fs::create_dir_all(&root)?;
            let folder = tempfile::tempdir_in(&root)?.keep();
            let lock = File::create(folder.join("lock"))?;
            lock.lock().map(|()| Self { folder, lock: Some(lock) })
        };
        let recovery = claim().map_err(|error| format!("{}: {error}", root.display()))?;
        let (mut drafts, mut crashed) = (Vec::new(), Vec::new());
        for folder in fs::read_dir(&root).into_iter().flatten().flatten().map(|entry| entry.path()) {
            let Some(lock) = File::open(folder.join("lock")).ok().filter(|lock| lock.try_lock().is_ok())
            else {
                continue;
            };
            // What cannot be read stays where it is.
            let left =
                fs::read(folder.join(DRAFTS)).map(|bytes| serde_json::from_slice::<Vec<Draft>>(&bytes));
            match left {
                Ok(Ok(left))
                    if left.iter().all(|draft| super::parse(draft.text.as_bytes(), &draft.path).is_ok()) =>
                {
                    drafts.extend(left)
                }
                Err(error) if error.kind() == std::io::ErrorKind::NotFound => {}
                _ => continue,
            }
            crashed.push(Self { folder, lock: Some(lock) });
        }
        // On a full disk they stay where they are, and still come back.
        if drafts.is_empty() || keep(&recovery.file(), &drafts).is_ok() {
            crashed.iter_mut().for_each(Self::discard);
        }
        Ok((recovery, drafts))
    }

    pub fn file(&self) -> PathBuf {
        self.folder.join(DRAFTS)
    }

    /// Only for when nothing is unsaved, or the user has given it up. A panic must not get here.
    pub fn discard(&mut self) {
        let _ = fs::remove_file(self.file());
        self.lock = None;
        let _ = fs::remove_dir_all(&self.folder);
    }
}

pub fn keep(file: &Path, drafts: &[Draft]) -> Outcome {
    super::write(file, &serde_json::to_vec(drafts).map_err(|error| error.to_string())?)
}
