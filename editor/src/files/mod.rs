//! Reading and writing documents.

mod bank;
mod home;
pub mod paths;
pub mod recovery;
mod relocate;
mod sameness;
mod watch;

use std::path::{Path, PathBuf};

use indexmap::IndexSet;
use patchcue_graph::{Document, Files, MAX_FILE_BYTES, Param, Patch, Value, decode_text};
use patchcue_nodes::Registry;

pub use home::{Home, LibraryCue};
pub use relocate::{Namesakes, Relocation};
pub use sameness::play_alike;
pub use watch::Watch;

use crate::edit::Outcome;

/// Presets that follow each other more deeply than this do not compile.
const MAX_PARENTS: usize = 16;

pub fn read_bytes(path: &Path) -> Outcome<Vec<u8>> {
    patchcue::Disk
        .read(&paths::text(path), MAX_FILE_BYTES)
        .map_err(|cause| format!("Cannot read {}: {cause}", path.display()))
}

pub fn parse(bytes: &[u8], path: &Path) -> Outcome<Document> {
    let file = paths::text(path);
    decode_text(bytes, &file)
        .and_then(|text| Document::parse(&text, &file))
        .map_err(|report| report.to_string())
}

pub fn read(path: &Path) -> Outcome<(Document, Vec<u8>)> {
    let bytes = read_bytes(path)?;
    Ok((parse(&bytes, path)?, bytes))
}

/// Replaces the file whole, or not at all.
pub fn write(path: &Path, bytes: &[u8]) -> Outcome {
    let made = path.parent().map_or(Ok(()), std::fs::create_dir_all);
    made.and_then(|()| patchcue_tools::save(path, bytes))
        .map_err(|error| format!("Cannot write {}: {error}", path.display()))
}

/// The file at `path`, and all that it names in any number of steps. `document` stands in for what is saved there.
pub fn made_from(path: &Path, mut document: Option<&Document>, registry: &Registry) -> IndexSet<PathBuf> {
    let mut files = IndexSet::from([path.to_owned()]);
    let mut done = 0;
    while let Some(file) = files.get_index(done).cloned() {
        let saved = || Some(read(&file).ok()?.0);
        if let Some(document) = document.take().cloned().or_else(saved) {
            files.extend(paths::named_in(&document, &file, registry));
        }
        done += 1;
    }
    files
}

/// A patch, or a preset's patch with the preset's defaults. It is empty if that cannot be read.
pub fn graph_of(document: &Document, path: &Path) -> Patch {
    let (mut document, mut path, mut presets) = (document.clone(), path.to_owned(), Vec::new());
    let mut patch = loop {
        let preset = match document {
            Document::Patch(patch) => break *patch,
            Document::Preset(preset) => preset,
        };
        path = paths::beside(&path, &preset.parent);
        presets.push(preset);
        match read(&path) {
            Ok((parent, _)) if presets.len() <= MAX_PARENTS => document = parent,
            _ => return Patch::default(),
        }
    };
    for (name, value) in presets.iter().rev().flat_map(|preset| &preset.params) {
        if let Some(param) = patch.params.get_mut(name) {
            param.default = setting(param, value).unwrap_or(param.default);
        }
    }
    patch
}

/// The value that a preset gives a parameter.
pub fn setting(param: &Param, value: &Value) -> Option<f32> {
    match value {
        Value::Number(number) => param.accept(*number),
        Value::Text(name) => param.choice(name),
        _ => None,
    }
}

/// The presets beside a patch, or in a folder beside it, that follow it.
pub fn presets_of(patch: &Path) -> Vec<(String, patchcue_graph::Preset)> {
    /// A patch may be saved in a folder of any size.
    const MAX_ENTRIES: usize = 2000;
    let list =
        |folder: &Path| std::fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let beside: Vec<_> = patch.parent().into_iter().flat_map(list).take(MAX_ENTRIES).collect();
    let below: Vec<_> = beside.iter().flat_map(|folder| list(folder)).take(MAX_ENTRIES).collect();
    let files = beside.iter().chain(&below).filter(|path| paths::is_ron(path));
    let follows = |path: &PathBuf| match read(path).ok()?.0 {
        Document::Preset(preset) if paths::beside(path, &preset.parent) == patch => {
            Some((path.file_stem()?.to_string_lossy().into_owned(), preset))
        }
        _ => None,
    };
    let mut presets: Vec<_> = files.filter_map(follows).collect();
    presets.sort_by(|a, b| a.0.cmp(&b.0));
    presets
}
