//! The files that a document names, and how to find a bank's own copies of them.

pub mod paths;
mod sameness;

use std::collections::VecDeque;
use std::path::{Path, PathBuf};

pub use sameness::{alike_but_for_paths, may_be_copy, play_alike, sound_alike};

/// A patch may be saved in a folder of any size, so only this much of it is searched.
pub const MAX_ENTRIES: usize = 20_000;
const MAX_DEPTH: usize = 4;

/// The files below `root` that are not hidden, the nearest first. `list` gives the files and folders
/// that are directly in a folder, each with whether it is a folder.
pub fn below<I>(root: &Path, list: impl Fn(&Path) -> I) -> Vec<PathBuf>
where
    I: Iterator<Item = (PathBuf, bool)>,
{
    let is_hidden =
        |path: &Path| path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
    let mut files = Vec::new();
    let mut folders = VecDeque::from([(root.to_owned(), 1)]);
    let mut entries_left = MAX_ENTRIES;
    while let Some((folder, depth)) = folders.pop_front() {
        for (path, is_folder) in list(&folder).filter(|(path, _)| !is_hidden(path)).take(entries_left) {
            entries_left -= 1;
            if !is_folder {
                files.push(paths::absolute(&path));
            } else if depth < MAX_DEPTH {
                folders.push_back((path, depth + 1));
            }
        }
    }
    files.sort_by_cached_key(|file| (file.components().count(), file.clone()));
    files
}

/// `text`, with the line endings of the file that it replaces.
pub fn with_line_endings_of(old: &[u8], text: &str) -> String {
    if old.contains(&b'\r') { text.replace('\n', "\r\n") } else { text.into() }
}
