//! Whether two files make the same sound.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use patchcue_graph::{Document, Files, MAX_FILE_BYTES, Patch, decode_text};
use patchcue_nodes::Registry;

use super::paths;

/// Whether they differ at most in what only the editor shows.
pub fn play_alike(a: &Patch, b: &Patch) -> bool {
    // Every field is named, so that a new one cannot be forgotten here.
    let Patch {
        params,
        triggers,
        nodes,
        output,
        voices,
        bus,
        rolloff,
        about: _,
        reference: _,
        layout: _,
        frames: _,
        comments: _,
    } = a;
    (params, triggers, nodes, output, voices, bus, rolloff)
        == (&b.params, &b.triggers, &b.nodes, &b.output, &b.voices, &b.bus, &b.rolloff)
}

/// Whether `own` has the name of `file`, or the numbered one that an earlier save gave a copy of it.
pub fn may_be_copy(file: &Path, own: &Path) -> bool {
    let family = |path: &Path| {
        let stem = path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
        stem.trim_end_matches(|c: char| c.is_ascii_digit()).to_owned()
    };
    family(own) == family(file)
}

/// Whether one could stand in for the other, with all the files that they name, wherever those are.
pub fn sound_alike(files: &dyn Files, a: &Path, b: &Path, registry: &Registry) -> bool {
    let mut seen = HashSet::new();
    let mut pairs: Vec<(PathBuf, PathBuf)> = vec![(a.into(), b.into())];
    while let Some((a, b)) = pairs.pop() {
        if !seen.insert((a.clone(), b.clone())) {
            continue;
        }
        let (Some(first), Some(second)) = (document(files, &a), document(files, &b)) else {
            if have_same_bytes(files, &a, &b) {
                continue;
            }
            return false;
        };
        pairs.extend(
            paths::named_in(&first, &a, registry).into_iter().zip(paths::named_in(&second, &b, registry)),
        );
        if !alike_but_for_paths(first, second, registry) {
            return false;
        }
    }
    true
}

/// Whether they would sound alike if they named the same files.
pub fn alike_but_for_paths(mut a: Document, mut b: Document, registry: &Registry) -> bool {
    paths::change_in(&mut a, registry, |_| String::new());
    paths::change_in(&mut b, registry, |_| String::new());
    match (&a, &b) {
        (Document::Patch(a), Document::Patch(b)) => play_alike(a, b),
        (Document::Preset(a), Document::Preset(b)) => a.params == b.params,
        _ => false,
    }
}

fn document(files: &dyn Files, path: &Path) -> Option<Document> {
    let path = paths::text(path);
    let bytes = files.read(&path, MAX_FILE_BYTES).ok()?;
    Document::parse(&decode_text(&bytes, &path).ok()?, &path).ok()
}

fn have_same_bytes(files: &dyn Files, a: &Path, b: &Path) -> bool {
    let read = |path, max_bytes| files.read(&paths::text(path), max_bytes);
    read(a, usize::MAX).is_ok_and(|bytes| read(b, bytes.len()) == Ok(bytes))
}
