//! Tells when a file has been saved.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::files;

/// A file's time and size. It has none while it is missing, or in a pack.
#[derive(Clone, Copy, PartialEq)]
pub struct Stamp(Option<(SystemTime, u64)>);

impl Stamp {
    pub fn of(path: &Path) -> Self {
        Self(path.metadata().ok().and_then(|metadata| Some((metadata.modified().ok()?, metadata.len()))))
    }
}

/// A file that a patch was made from.
pub struct Source {
    /// The system's path, since Godot gives times only to the second.
    path: PathBuf,
    compiled: Stamp,
    seen: Stamp,
}

impl Source {
    pub fn new(path: &str) -> Self {
        let path = files::system_path(path);
        let stamp = Stamp::of(&path);
        Self { path, compiled: stamp, seen: stamp }
    }

    /// Whether it has changed, and then stayed the same between two polls, so that it is whole.
    pub fn poll(&mut self) -> bool {
        let earlier = std::mem::replace(&mut self.seen, Stamp::of(&self.path));
        let is_saved = self.seen.0.is_some() && self.seen == earlier && self.seen != self.compiled;
        if is_saved {
            self.compiled = self.seen;
        }
        is_saved
    }
}
