//! What the project's panels can ask for, beside the commands that have a name.

use std::path::PathBuf;

use patchcue_tools::project::Operation;

/// A path in text is one from the project's root.
#[derive(Clone, Debug, PartialEq)]
pub enum ProjectCommand {
    /// Changes the project's files.
    Change(Operation),
    /// Asks for a new name for this file or folder, or for a folder to move several into.
    AskToMove(Vec<String>),
    /// Plays a cue or a recording without opening it.
    Preview(String),
    /// Opens a file as what it is, with this node selected.
    Open(PathBuf, Option<String>),
    /// Renames a parameter of the front tab, in all that uses that too.
    RenameParam {
        old: String,
        new: String,
    },
    /// Renames a bus, in all that names it too.
    RenameBus {
        old: String,
        new: String,
    },
    /// Renames a snapshot, in the scenes that name it too.
    RenameSnapshot {
        old: String,
        new: String,
    },
    RemoveBus(String),
    /// Gives a bus this effect, which is copied in if it is from elsewhere.
    UseEffect {
        bus: String,
        file: PathBuf,
    },
    CloseFindings,
}
