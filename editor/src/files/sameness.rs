//! Whether two files make the same sound.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use patchcue::Disk;
use patchcue_graph::{Document, Patch};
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
        layout: _,
        frames: _,
        comments: _,
    } = a;
    (params, triggers, nodes, output, voices, bus, rolloff)
        == (&b.params, &b.triggers, &b.nodes, &b.output, &b.voices, &b.bus, &b.rolloff)
}

/// Whether one could stand in for the other, with all the files that they name, wherever those are.
pub fn sound_alike(a: &Path, b: &Path, registry: &Registry) -> bool {
    let mut seen = HashSet::new();
    let mut pairs: Vec<(PathBuf, PathBuf)> = vec![(a.into(), b.into())];
    while let Some((a, b)) = pairs.pop() {
        if !seen.insert((a.clone(), b.clone())) {
            continue;
        }
        let (Ok((first, _)), Ok((second, _))) = (super::read(&a), super::read(&b)) else {
            if have_same_bytes(&Disk::find(a), &Disk::find(b)) {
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

fn have_same_bytes(a: &Path, b: &Path) -> bool {
    let length = |path: &Path| path.metadata().ok().filter(|about| about.is_file()).map(|about| about.len());
    length(a).is_some()
        && length(a) == length(b)
        && std::fs::read(a).is_ok_and(|bytes| std::fs::read(b).is_ok_and(|other| other == bytes))
}
