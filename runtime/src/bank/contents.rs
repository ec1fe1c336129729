//! Which of a bank's files are its cues, and which is its mixer.

use std::collections::BTreeMap;

use patchcue_graph::{Diagnostic, Files, Place, decode_long_text};

use super::{Bank, Origin, disk};
use crate::named::kind_of;
use crate::project::spelling::{composed, without_ron};
use crate::scene::MAX_SCENE_BYTES;

pub const MIXER_FILE: &str = "mixer.ron";

#[derive(Default)]
pub struct Contents {
    /// The path of each, by its name.
    pub cues: BTreeMap<String, String>,
    pub mixer: Option<String>,
    /// Why something that was meant to be here is not.
    pub faults: Vec<Diagnostic>,
}

impl Bank {
    /// An error is the cause alone.
    pub(super) fn contents(&self) -> Result<Contents, String> {
        let (mut paths, faults) = match &self.origin {
            Origin::Folder(root) => disk::list(root)?,
            Origin::Reader { paths, .. } => (paths.values().flatten().cloned().collect(), Vec::new()),
        };
        paths.sort_unstable();
        paths.dedup();
        let mut contents = Contents { faults, ..Contents::default() };
        for path in &paths {
            let Some(stem) = without_ron(path) else { continue };
            let bytes = self.read(path, MAX_SCENE_BYTES).unwrap_or_default();
            let text = decode_long_text(&bytes, path).unwrap_or_default();
            let kind = kind_of(&text).0;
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

    /// Names the fault's file as the user would find it.
    pub(super) fn name_file(&self, mut fault: Diagnostic) -> Diagnostic {
        if !self.name.is_empty() {
            fault.file = format!("{}/{}", self.name.trim_end_matches(['/', '\\']), fault.file);
        }
        fault
    }
}
