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
        let (Ok((mut first, _)), Ok((mut second, _))) = (super::read(&a), super::read(&b)) else {
            if have_same_bytes(&Disk::find(a), &Disk::find(b)) {
                continue;
            }
            return false;
        };
        pairs.extend(
            paths::named_in(&first, &a, registry).into_iter().zip(paths::named_in(&second, &b, registry)),
        );
        paths::change_in(&mut first, registry, |_| String::new());
        paths::change_in(&mut second, registry, |_| String::new());
        let is_alike = match (&first, &second) {
            (Document::Patch(first), Document::Patch(second)) => play_alike(first, second),
            (Document::Preset(first), Document::Preset(second)) => first.params == second.params,
            _ => false,
        };
        if !is_alike {
            return false;
        }
    }
    true
}

fn have_same_bytes(a: &Path, b: &Path) -> bool {
    let length = |path: &Path| path.metadata().ok().filter(|about| about.is_file()).map(|about| about.len());
    length(a).is_some()
        && length(a) == length(b)
        && std::fs::read(a).is_ok_and(|bytes| std::fs::read(b).is_ok_and(|other| other == bytes))
}
