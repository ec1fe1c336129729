//! Unsaved edits, kept on disk in case the editor dies.
//!
//! Each running editor claims a folder, and writes its edited tabs there as one file. It deletes the
//! folder as it closes, so a folder that nobody has claimed was left by a crash.

use std::path::{Path, PathBuf};

use patchcue_graph::Files;
use patchcue_tools::edit::Outcome;
use serde::{Deserialize, Serialize};

use super::paths;
use crate::host::{ClaimedFolder, Claims, SharedHost};

const DRAFTS: &str = "drafts.json";

#[derive(Serialize, Deserialize)]
pub struct UnsavedTab {
    pub path: PathBuf,
    pub text: String,
    /// The text that the edits started from.
    pub saved: String,
    pub has_file: bool,
}

pub struct Recovery {
    folder: Box<dyn ClaimedFolder>,
}

impl Recovery {
    /// Also gives what crashed editors left, and takes charge of it.
    pub fn start(host: &SharedHost, home: &Path) -> Outcome<(Self, Vec<UnsavedTab>)> {
        let root = home.join("recovery");
        let Claims { own, abandoned } =
            host.claim_folders(&root).map_err(|error| format!("{}: {error}", root.display()))?;
        let recovery = Self { folder: own };
        let mut drafts = Vec::new();
        let mut taken_over = Vec::new();
        for folder in abandoned {
            // What cannot be read stays where it is.
            if let Some(left) = read(host, &folder.path().join(DRAFTS)) {
                drafts.extend(left);
                taken_over.push(folder);
            }
        }
        // On a full disk they stay where they are, and still come back.
        if drafts.is_empty() || keep(host, &recovery.file(), &drafts).is_ok() {
            taken_over.into_iter().for_each(ClaimedFolder::delete);
        }
        Ok((recovery, drafts))
    }

    pub fn file(&self) -> PathBuf {
        self.folder.path().join(DRAFTS)
    }

    /// Only for when nothing is unsaved, or the user has given it up. A panic must not get here.
    pub fn discard(self) {
        self.folder.delete();
    }
}

fn read(host: &SharedHost, file: &Path) -> Option<Vec<UnsavedTab>> {
    if host.kind(file).is_none() {
        return Some(Vec::new());
    }
    let bytes = host.read(&paths::text(file), usize::MAX).ok()?;
    let drafts: Vec<UnsavedTab> = serde_json::from_slice(&bytes).ok()?;
    drafts.iter().all(|draft| super::parse(draft.text.as_bytes(), &draft.path).is_ok()).then_some(drafts)
}

pub fn keep(host: &SharedHost, file: &Path, drafts: &[UnsavedTab]) -> Outcome {
    super::write(host, file, &serde_json::to_vec(drafts).map_err(|error| error.to_string())?)
}
