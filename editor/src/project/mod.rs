//! The folder that is open as a project: its files, its mixer, and the changes to it that can be undone.

mod mixer;
mod steps;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use patchcue_tools::check::Finding;
use patchcue_tools::project::{self, Entry, EntryKind, Index, MIXER_FILE};

pub use mixer::OpenMixer;
pub use steps::{Direction, ProjectStep, StepOwner};

use crate::host::SharedHost;

pub struct OpenProject {
    /// It is absolute.
    pub root: PathBuf,
    /// It is replaced when a file changes, and only then.
    pub index: Arc<Index>,
    /// How many looks at the folder have ended. One follows each change in it.
    pub scans: u64,
    /// The first look at the folder has not ended.
    pub is_opening: bool,
    pub mixer: OpenMixer,
    pub done: Vec<ProjectStep>,
    pub undone: Vec<ProjectStep>,
    /// Those of the last check, export or build, while they are shown.
    pub findings: Option<Findings>,
}

pub struct Findings {
    /// What was done, and how it ended.
    pub summary: String,
    pub list: Vec<Finding>,
}

impl OpenProject {
    pub fn new(ctx: &egui::Context, host: &SharedHost, root: &Path) -> Self {
        Self {
            root: root.into(),
            index: Arc::new(Index::empty(root)),
            scans: 0,
            is_opening: true,
            mixer: OpenMixer::open(ctx, host, project::locate(root, MIXER_FILE).into()),
            done: Vec::new(),
            undone: Vec::new(),
            findings: None,
        }
    }

    pub fn title(&self) -> String {
        self.root.file_name().unwrap_or(self.root.as_os_str()).to_string_lossy().into_owned()
    }

    /// What the project calls a file, if that is within it.
    pub fn path_of(&self, file: &Path) -> Option<String> {
        project::within(&self.root, file)
    }

    /// What a file is. A preset of an effect is an effect.
    pub fn kind_of(&self, entry: &Entry) -> EntryKind {
        Some(self.index.source_of(entry).kind).filter(|kind| *kind == EntryKind::Effect).unwrap_or(entry.kind)
    }

    /// The bus that a cue plays on, and whether its patch names that. Otherwise the mixer gives it by its folder.
    pub fn bus_of<'p>(&'p self, entry: &'p Entry) -> (&'p str, bool) {
        match self.index.source_of(entry).buses.first() {
            Some(bus) => (bus, true),
            None => (self.mixer.bus_by_folder(&self.root.join(&entry.path)), false),
        }
    }
}
