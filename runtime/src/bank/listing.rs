//! Finds the cues and the mixer among a bank's text files.

use patchcue_graph::{Diagnostic, Files, Place, RonFile, decode_long_text};

use super::contents::Contents;
use super::loader::Loader;
use super::{Bank, MIXER_FILE, Origin, disk};
use crate::project::spelling::{composed, without_ron};
use crate::scene::MAX_SCENE_BYTES;

impl Bank {
    /// An error is the cause alone.
    pub(super) fn list_texts(&self) -> Result<Contents, String> {
        let (mut paths, faults) = match &self.origin {
            Origin::Folder(root) => disk::list(root)?,
            Origin::Built(_) => Default::default(),
            Origin::Reader { paths, .. } => (paths.values().flatten().cloned().collect(), Vec::new()),
        };
        paths.sort_unstable();
        paths.dedup();
        let mut contents = Contents { faults, loader: Loader::Text, ..Contents::default() };
        for path in &paths {
            let Some(stem) = without_ron(path) else { continue };
            let bytes = self.read(path, MAX_SCENE_BYTES).unwrap_or_default();
            let text = decode_long_text(&bytes, path).unwrap_or_default();
            let kind = RonFile { file: path, text: &text }.kind();
            let other = if path == MIXER_FILE || kind == "Mixer" && path.eq_ignore_ascii_case(MIXER_FILE) {
                contents.mixer.replace(path.clone())
            } else if kind != "Mixer" && kind != "Scene" {
                contents.cues.insert(composed(stem), path.clone())
            } else {
                None
            };
            if let Some(other) = other {
                let message = format!("it is left out, since `{path}` has the same name");
                contents
                    .faults
                    .push(Diagnostic::new(other, Place::File, message).help("rename or remove one"));
            }
        }
        contents.faults = contents.faults.into_iter().map(|fault| self.name_file(fault)).collect();

        // A game may give a list of no files on purpose.
        let is_meant_to_be_empty = paths.is_empty() && self.root().is_none();
        if contents.cues.is_empty() && contents.mixer.is_none() && !is_meant_to_be_empty {
            let place = if self.root().is_some() { "folder" } else { "bank" };
            let message = format!("there is no patch (`.ron`) in this {place}");
            contents.faults.push(Diagnostic::new(self.name(), Place::File, message));
        }
        Ok(contents)
    }
}
