//! A game's whole folder of sounds: what is in it, who uses whom, and changes to many files at once.
//!
//! An [`Index`] is one look at the folder. An [`Operation`], such as a rename, is [planned](Change::plan)
//! against it as a [`Change`], which holds the bytes of each file before and after. Carrying that out writes
//! it to a journal first, so that [`recover`] can finish what a crash has cut short.
//!
//! A file is named by its path from the project's root, with `/` between the parts.

mod change;
mod follow;
mod index;
mod journal;
mod refusals;
mod whole;

use std::io;
use std::path::{Path, PathBuf};

pub use change::{Change, Move, Operation};
pub use follow::Follower;
pub use index::{Entry, EntryKind, Index, MAX_FILES};
pub use journal::{Recovered, is_unfinished, recover};
use patchcue::MAX_SCENE_BYTES;
use patchcue_graph::{Files, path_beside};
pub use whole::{build, check, export, exported_paths};

use crate::files::paths;

/// The mixer's name, at the root.
pub const MIXER_FILE: &str = "mixer.ron";

/// Where a project's files are kept. Paths are absolute.
pub trait Storage: Files + Sync {
    /// The files and folders that are directly in a folder, each with whether it is a folder.
    fn entries(&self, folder: &Path) -> Vec<(PathBuf, bool)>;

    /// Replaces the file whole, or not at all.
    fn write(&self, path: &Path, bytes: &[u8]) -> io::Result<()>;

    /// Moves a file or a folder in one step. It makes the folder to move it into, if there is none.
    fn rename(&self, from: &Path, to: &Path) -> io::Result<()>;

    /// Removes a file, or a folder that is empty.
    fn remove(&self, path: &Path) -> io::Result<()>;

    /// Where `path` leads once its links are followed.
    fn real_path(&self, path: &Path) -> PathBuf {
        path.to_owned()
    }
}

/// The absolute path of a project's file, as the compiler takes it.
pub fn locate(root: &Path, path: &str) -> String {
    path_beside("", &format!("{}/{path}", paths::text(root).trim_end_matches('/')))
}

/// What the project at `root` calls `file`, if it is within it.
pub fn within(root: &Path, file: &Path) -> Option<String> {
    file.strip_prefix(root).ok().map(paths::text)
}

/// The folder that a path is in, which is empty at the root, and its last part.
pub fn split(path: &str) -> (&str, &str) {
    path.rsplit_once('/').unwrap_or(("", path))
}

/// A file's path without its extension.
pub fn stem(path: &str) -> &str {
    let (_, name) = split(path);
    name.rfind('.').map_or(path, |dot| &path[..path.len() - name.len() + dot])
}

/// The path of `name` in `folder`.
pub fn join(folder: &str, name: &str) -> String {
    if folder.is_empty() { name.into() } else { format!("{folder}/{name}") }
}

/// If `path` is `folder` or is below it, in any spelling: the rest of it, which is empty or starts with `/`.
pub fn rest_below<'p>(path: &'p str, folder: &str) -> Option<&'p str> {
    let end = path.match_indices('/').nth(folder.matches('/').count()).map_or(path.len(), |(at, _)| at);
    let (start, rest) = path.split_at(end);
    let is_same = match start.is_ascii() && folder.is_ascii() {
        true => start.eq_ignore_ascii_case(folder),
        false => patchcue::folded_path(start) == patchcue::folded_path(folder),
    };
    is_same.then_some(rest)
}

/// What comes between a reference's file and the seconds of a part of it.
const PART: &str = "#t=";

/// A reference's file, and the rest of what is written.
fn split_reference(reference: &str) -> (&str, &str) {
    reference.split_at(reference.rfind(PART).unwrap_or(reference.len()))
}

fn read_text_file(storage: &dyn Storage, root: &Path, path: &str) -> Result<Vec<u8>, String> {
    storage.read(&locate(root, path), MAX_SCENE_BYTES)
}
