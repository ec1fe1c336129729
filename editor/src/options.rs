//! How the editor starts, and why it may not.

use std::path::PathBuf;

/// How the editor starts.
#[derive(Default)]
pub struct Options {
    /// The node kinds that patches may use.
    pub registry: patchcue::Registry,
    /// Files to open, each in a tab. A patch that does not exist yet is made by the first save. A folder
    /// opens as the project. With none, the last project opens again, or else a cue of the library.
    pub open: Vec<PathBuf>,
    /// Where the editor keeps recent files and unsaved work, in place of the user's data folder.
    pub home: Option<PathBuf>,
}

/// Why the editor did not start.
#[derive(thiserror::Error)]
#[error("{0}")]
pub struct Error(pub(crate) String);

/// As `Display`, because this is what `?` in `main` prints.
impl std::fmt::Debug for Error {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(&self.0)
    }
}
