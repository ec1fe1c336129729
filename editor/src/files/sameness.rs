//! Whether two files make the same sound.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use patchcue_graph::{Document, Files, Patch};
use patchcue_nodes::Registry;

use super::paths;
use crate::host::SharedHost;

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

/// Whether one could stand in for the other, with all the files that they name, wherever those are.
pub fn sound_alike(host: &SharedHost, a: &Path, b: &Path, registry: &Registry) -> bool {
    let mut seen = HashSet::new();
    let mut pairs: Vec<(PathBuf, PathBuf)> = vec![(a.into(), b.into())];
    while let Some((a, b)) = pairs.pop() {
        if !seen.insert((a.clone(), b.clone())) {
            continue;
        }
        let (Ok((first, _)), Ok((second, _))) = (super::read(host, &a), super::read(host, &b)) else {
            if have_same_bytes(host, &a, &b) {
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

fn have_same_bytes(host: &SharedHost, a: &Path, b: &Path) -> bool {
    let read = |path| host.read(&paths::text(path), usize::MAX);
    // Their sizes tell most files apart, with nothing read.
    host.kind_behind(a) == host.kind_behind(b) && read(a).is_ok_and(|bytes| read(b) == Ok(bytes))
}
