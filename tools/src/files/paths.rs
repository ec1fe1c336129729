//! The paths that documents hold.

use std::path::{Path, PathBuf};

use patchcue_graph::{Document, Patch, Value, path_beside};
use patchcue_nodes::{Form, Registry};

/// A path as the compiler takes it.
pub fn text(path: &Path) -> String {
    path_beside("", &path.to_string_lossy())
}

/// One spelling for each file, so that paths can be compared.
pub fn absolute(path: &Path) -> PathBuf {
    text(&std::path::absolute(path).unwrap_or_else(|_| path.into())).into()
}

/// The file that `file` means by `written`.
pub fn beside(file: &Path, written: &str) -> PathBuf {
    path_beside(&text(file), written).into()
}

/// What `file` writes to mean `target`.
pub fn relative(file: &Path, target: &Path) -> String {
    let same_root = file.components().next() == target.components().next();
    let relative =
        file.parent().filter(|_| same_root).and_then(|folder| pathdiff::diff_paths(target, folder));
    text(relative.as_deref().unwrap_or(target))
}

/// Whether it ends in one of these, in any case.
pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension()
        .is_some_and(|extension| extensions.iter().any(|known| extension.eq_ignore_ascii_case(known)))
}

/// Whether it is named as a patch, a preset or a mixer is.
pub fn is_ron(path: &Path) -> bool {
    has_extension(path, &["ron"])
}

/// Whether it is named as an audio file is.
pub fn is_audio(path: &Path) -> bool {
    has_extension(path, &patchcue_graph::AUDIO_EXTENSIONS)
}

/// The files that the document at `file` names.
pub fn named_in(document: &Document, file: &Path, registry: &Registry) -> Vec<PathBuf> {
    let mut named = Vec::new();
    change_in(&mut document.clone(), registry, |written| {
        named.push(beside(file, written));
        String::new()
    });
    named
}

/// Replaces each path that the nodes of a patch hold.
pub fn change_in_patch(patch: &mut Patch, registry: &Registry, mut change: impl FnMut(&str) -> String) {
    for node in patch.nodes.values_mut() {
        for field in registry
            .get(&node.kind)
            .iter()
            .flat_map(|kind| kind.fields)
            .filter(|field| field.form == Form::Path)
        {
            if let Some(Value::Text(path)) = node.fields.get_mut(field.name) {
                *path = change(path);
            }
        }
    }
}

/// Replaces each path that the nodes of a patch hold, or the parent of a preset.
pub fn change_in(document: &mut Document, registry: &Registry, mut change: impl FnMut(&str) -> String) {
    match document {
        Document::Patch(patch) => change_in_patch(patch, registry, change),
        Document::Preset(preset) => preset.parent = change(&preset.parent),
    }
}
