//! Finds the cues and the mixer among a bank's files.

use std::collections::{BTreeMap, HashMap, HashSet};

use patchcue_graph::{Diagnostic, Document, Files, Place, RonFile, decode_long_text, path_beside};

use super::contents::Contents;
use super::loader::Loader;
use super::{Bank, MIXER_FILE, Origin, disk};
use crate::project::spelling::{composed, folded, without_audio_extension, without_ron};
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
        let mut references = HashSet::new();
        for path in &paths {
            let Some(stem) = without_ron(path) else { continue };
            let bytes = self.read(path, MAX_SCENE_BYTES).unwrap_or_default();
            let text = decode_long_text(&bytes, path).unwrap_or_default();
            let kind = RonFile { file: path, text: &text }.kind();
            references.extend(reference_of(&text, path));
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
        if cfg!(feature = "decode") {
            let played = paths.iter().filter(|path| !references.contains(&folded(path)));
            contents.recordings = name_recordings(played, &contents.cues);
        }
        contents.faults = contents.faults.into_iter().map(|fault| self.name_file(fault)).collect();

        // A game may give a list of no files on purpose.
        let is_meant_to_be_empty = paths.is_empty() && self.root().is_none();
        let has_sound = !contents.cues.is_empty() || !contents.recordings.is_empty();
        if !has_sound && contents.mixer.is_none() && !is_meant_to_be_empty {
            let place = if self.root().is_some() { "folder" } else { "bank" };
            let message = format!("there is no patch (`.ron`) in this {place}");
            contents.faults.push(Diagnostic::new(self.name(), Place::File, message));
        }
        Ok(contents)
    }
}

/// The recording that a patch is only compared with, which is no part of the game.
fn reference_of(text: &str, path: &str) -> Option<String> {
    match text.contains("reference").then(|| Document::parse(text, path))? {
        Ok(Document::Patch(patch)) => Some(folded(&path_beside(path, &patch.reference))),
        _ => None,
    }
}

/// An audio file keeps its extension in its name where a patch or another audio file would share that.
fn name_recordings<'a>(
    paths: impl Iterator<Item = &'a String>,
    patches: &BTreeMap<String, String>,
) -> BTreeMap<String, String> {
    let mut by_stem = HashMap::<_, Vec<_>>::new();
    for path in paths {
        if let Some(stem) = without_audio_extension(path) {
            by_stem.entry(composed(stem)).or_default().push(path);
        }
    }
    let mut recordings = BTreeMap::new();
    for (stem, paths) in by_stem {
        let is_shared = paths.len() > 1 || patches.contains_key(&stem);
        let name = |path: &str| if is_shared { composed(path) } else { stem.clone() };
        recordings.extend(paths.into_iter().map(|path| (name(path), path.clone())));
    }
    recordings
}
