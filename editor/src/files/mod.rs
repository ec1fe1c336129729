//! Reading and writing documents, through the host.

mod bank;
mod home;
pub mod recovery;
mod relocate;

use std::path::{Path, PathBuf};

use indexmap::IndexSet;
use patchcue_graph::{Document, Files, MAX_FILE_BYTES, Preset, decode_text};
use patchcue_nodes::Registry;
use patchcue_tools::edit::Outcome;

pub use home::{EditorHome, LibraryCue};
pub use patchcue_tools::files::{paths, play_alike};
pub use relocate::{Namesakes, Relocation};

use crate::host::SharedHost;

/// A preset, and where it is saved.
#[derive(Clone)]
pub struct PresetFile {
    pub name: String,
    pub path: PathBuf,
    pub preset: Preset,
}

pub fn read_bytes(host: &SharedHost, path: &Path) -> Outcome<Vec<u8>> {
    host.read(&paths::text(path), MAX_FILE_BYTES)
        .map_err(|cause| format!("Cannot read {}: {cause}", path.display()))
}

pub fn parse(bytes: &[u8], path: &Path) -> Outcome<Document> {
    let file = paths::text(path);
    decode_text(bytes, &file)
        .and_then(|text| Document::parse(&text, &file))
        .map_err(|report| report.to_string())
}

pub fn read(host: &SharedHost, path: &Path) -> Outcome<(Document, Vec<u8>)> {
    let bytes = read_bytes(host, path)?;
    Ok((parse(&bytes, path)?, bytes))
}

/// Replaces the file whole, or not at all.
pub fn write(host: &SharedHost, path: &Path, bytes: &[u8]) -> Outcome {
    host.write(path, bytes).map_err(|error| format!("Cannot write {}: {error}", path.display()))
}

/// The file at `path`, and all that it names in any number of steps. `document` stands in for what is saved there.
///
/// Unlike the compiler's list it has what bypassed nodes name, which a save must not replace either.
pub fn made_from(
    host: &SharedHost,
    path: &Path,
    mut document: Option<&Document>,
    registry: &Registry,
) -> IndexSet<PathBuf> {
    let mut files = IndexSet::from([path.to_owned()]);
    let mut done = 0;
    while let Some(file) = files.get_index(done).cloned() {
        let saved = || Some(read(host, &file).ok()?.0);
        if let Some(document) = document.take().cloned().or_else(saved) {
            files.extend(paths::named_in(&document, &file, registry));
        }
        done += 1;
    }
    files
}

/// The presets beside a patch, or in a folder beside it, that follow it.
pub fn presets_of(host: &SharedHost, patch: &Path) -> Vec<PresetFile> {
    /// A patch may be saved in a folder of any size.
    const MAX_ENTRIES: usize = 2000;
    let list = |folder: &Path| host.list(folder);
    let beside: Vec<_> = patch.parent().into_iter().flat_map(list).take(MAX_ENTRIES).collect();
    let below: Vec<_> = beside.iter().flat_map(|folder| list(folder)).take(MAX_ENTRIES).collect();
    let files = beside.iter().chain(&below).filter(|path| paths::is_ron(path));
    let follows = |path: &PathBuf| match read(host, path).ok()?.0 {
        Document::Preset(preset) if paths::beside(path, &preset.parent) == patch => Some(PresetFile {
            name: path.file_stem()?.to_string_lossy().into_owned(),
            path: path.clone(),
            preset,
        }),
        _ => None,
    };
    let mut presets: Vec<_> = files.filter_map(follows).collect();
    presets.sort_by(|a, b| a.name.cmp(&b.name));
    presets
}
