//! The editor's own folder: the unpacked library, the files of unsaved patches, and recent files.

use std::path::{Path, PathBuf};

use patchcue_graph::Document;

use super::paths;

const MAX_RECENT: usize = 12;

pub struct Home {
    pub root: PathBuf,
    pub library: Vec<LibraryCue>,
    pub recent: Vec<PathBuf>,
    /// Stands in where the user's folder cannot be written.
    stand_in: Option<tempfile::TempDir>,
}

pub struct LibraryCue {
    pub path: PathBuf,
    pub folder: String,
    pub name: String,
    pub about: String,
}

impl Home {
    pub fn open(chosen: Option<PathBuf>) -> std::io::Result<Self> {
        let usual = || Some(directories::ProjectDirs::from("", "", "Patchcue")?.data_local_dir().to_owned());
        match chosen.or_else(usual).map(|root| Self::at(&root)) {
            Some(Ok(home)) => Ok(home),
            _ => tempfile::tempdir().and_then(|dir| Ok(Self::at(dir.path())?.standing_in(dir))),
        }
    }

    fn standing_in(self, dir: tempfile::TempDir) -> Self {
        Self { stand_in: Some(dir), ..self }
    }

    /// Whether what is written here outlasts the editor.
    pub fn is_lasting(&self) -> bool {
        self.stand_in.is_none()
    }

    /// The library is unpacked so that its patches find each other as any files do.
    fn at(root: &Path) -> std::io::Result<Self> {
        let root = paths::absolute(root);
        let mut library = Vec::new();
        for (file, text) in patchcue_library::files() {
            let Some((folder, name)) = file.trim_end_matches(".ron").split_once('/') else { continue };
            let path = paths::absolute(&root.join("library").join(file));
            if !std::fs::read(&path).is_ok_and(|bytes| bytes == text.as_bytes()) {
                std::fs::create_dir_all(root.join("library").join(folder))?;
                std::fs::write(&path, text)?;
            }
            let about = match Document::parse(text, "") {
                Ok(Document::Patch(patch)) => patch.about,
                Ok(Document::Preset(preset)) => preset.about,
                Err(_) => continue,
            };
            library.push(LibraryCue { path, folder: folder.into(), name: name.into(), about });
        }
        library.sort_by(|a, b| (&a.folder, &a.name).cmp(&(&b.folder, &b.name)));
        std::fs::create_dir_all(root.join("unsaved"))?;
        let mut home = Self { root, library, recent: Vec::new(), stand_in: None };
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
        let list = std::fs::read(self.root.join("recent.json")).unwrap_or_default();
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
            let _ = patchcue::save(self.root.join("recent.json"), list);
        }
    }
}
