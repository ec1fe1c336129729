//! The editor's own folder: the library, the files of unsaved patches, and recent files.

use std::path::{Path, PathBuf};

use patchcue_graph::Document;

use super::paths;
use crate::host::{HomeFolder, SharedHost};

const MAX_RECENT: usize = 12;

pub struct EditorHome {
    pub root: PathBuf,
    pub library: Vec<LibraryCue>,
    pub recent: Vec<PathBuf>,
    /// What is written here outlasts the editor.
    pub is_lasting: bool,
    host: SharedHost,
}

pub struct LibraryCue {
    pub path: PathBuf,
    pub folder: String,
    pub name: String,
    pub about: String,
    /// All that a search looks at, after its name.
    pub keywords: String,
}

impl EditorHome {
    pub fn open(host: &SharedHost, chosen: Option<&Path>) -> std::io::Result<Self> {
        let HomeFolder { root, is_lasting } = host.home(chosen)?;
        let mut library = Vec::new();
        for (file, text) in patchcue_library::files() {
            // The mixer is in no folder, and is not a cue.
            let Some((folder, name)) = file.trim_end_matches(".ron").split_once('/') else { continue };
            let path = paths::absolute(&root.join("library").join(file));
            let about = match Document::parse(text, "") {
                Ok(Document::Patch(patch)) => patch.about,
                Ok(Document::Preset(preset)) => preset.about,
                Err(_) => continue,
            };
            let keywords =
                format!("{folder} {about} {}", crate::search::kindred(&format!("{folder}/{name}")));
            library.push(LibraryCue { path, folder: folder.into(), name: name.into(), about, keywords });
        }
        library.sort_by(|a, b| (&a.folder, &a.name).cmp(&(&b.folder, &b.name)));
        let mut home = Self { root, library, recent: Vec::new(), is_lasting, host: host.clone() };
        home.read_recent();
        Ok(home)
    }

    pub fn holds(&self, path: &Path) -> bool {
        ["library", "unsaved"].iter().any(|folder| path.starts_with(self.root.join(folder)))
    }

    pub fn is_library(&self, path: &Path) -> bool {
        self.library.iter().any(|cue| cue.path.as_os_str().eq_ignore_ascii_case(path))
    }

    pub fn first_cue(&self) -> PathBuf {
        paths::absolute(&self.root.join("library/pickup/heal.ron"))
    }

    pub fn unsaved(&self, name: &str) -> PathBuf {
        paths::absolute(&self.root.join(format!("unsaved/{name}.ron")))
    }

    fn read_recent(&mut self) {
        let list = super::read_bytes(&self.host, &self.root.join("recent.json")).unwrap_or_default();
        self.recent = serde_json::from_slice(&list).unwrap_or_default();
    }

    pub fn note_recent(&mut self, path: &Path) {
        // Another window may have added to it.
        self.read_recent();
        self.recent.retain(|known| known != path);
        self.recent.insert(0, path.to_owned());
        self.recent.truncate(MAX_RECENT);
        if let Ok(list) = serde_json::to_vec(&self.recent) {
            // The list is a convenience: losing it is not worth a message.
            let _ = self.host.write(&self.root.join("recent.json"), &list);
        }
    }
}
