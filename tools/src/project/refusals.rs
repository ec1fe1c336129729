//! The moves that would lose a file, or break what names it.

use std::collections::{HashMap, HashSet};

use patchcue::{Bank, folded_path};

use super::{Index, MIXER_FILE, Move, Storage, rest_below, split, within};
use crate::edit::Outcome;

pub(super) fn check_moves(storage: &dyn Storage, index: &Index, moves: &[Move]) -> Outcome {
    let sources: HashSet<_> = moves.iter().map(|step| folded_path(&step.from)).collect();
    let folders: HashSet<_> = index.folders().iter().collect();
    let mut targets = HashSet::new();
    let mut listings = HashMap::new();
    // What has a path's name in any case, each with whether it is a folder.
    let mut namesakes = |path: &str| {
        let (folder, name) = split(path);
        let listing = listings.entry(folder.to_owned()).or_insert_with(|| list(storage, index, folder));
        listing.get(&folded_path(name)).cloned().unwrap_or_default()
    };
    for Move { from, to } in moves {
        if index.get(from).is_none() && !folders.contains(from) {
            return Err(format!("{from} is not there any more."));
        }
        if from == MIXER_FILE || to.eq_ignore_ascii_case(MIXER_FILE) {
            return Err(format!(
                "A game knows its mixer by the name {MIXER_FILE}, so that name cannot change hands."
            ));
        }
        check_spelling(to)?;
        let is_within_a_source =
            |path: &str| path.match_indices('/').any(|(end, _)| sources.contains(&folded_path(&path[..end])));
        if is_within_a_source(to) || is_within_a_source(from) {
            return Err(format!("{from} cannot be moved into a folder that moves, or along with one."));
        }
        // Patches name a file in any case, so there is no telling which of the two they mean.
        if let [one, other, ..] = &namesakes(from)[..] {
            let (one, other) = (&one.0, &other.0);
            return Err(format!("{one} and {other} differ only in case. Rename one with your file manager."));
        }
        for above in to.match_indices('/').map(|(end, _)| &to[..end]) {
            if namesakes(above).iter().any(|(_, is_folder)| !is_folder) {
                return Err(format!("{above} is a file or a link, and not a folder of the project."));
            }
        }
        // A file may take another case of its own name.
        let is_own_name = from != to && rest_below(to, from) == Some("");
        let is_taken = !is_own_name && !namesakes(to).is_empty();
        let (folder, _) = split(to);
        if is_taken || !targets.insert(folded_path(to)) {
            return Err(format!("{to} exists already."));
        }
        // A second spelling of a folder would be another folder on one system, and the same on the next.
        let respelt = |known: &&String| rest_below(folder, known).is_some() && !folder.starts_with(*known);
        if let Some(known) = index.folders().iter().find(respelt) {
            return Err(format!("The folder is spelt {known}."));
        }
    }
    if moves.is_empty() { Ok(()) } else { check_links(storage, index, moves) }
}

/// What is in a folder, by its folded name.
fn list(storage: &dyn Storage, index: &Index, folder: &str) -> HashMap<String, Vec<(String, bool)>> {
    let mut listing = HashMap::<_, Vec<_>>::new();
    for (path, is_folder) in storage.entries(&index.locate(folder)) {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        listing.entry(folded_path(&name)).or_default().push((name.into_owned(), is_folder));
    }
    listing
}

/// Holds a new path to what every system can store, and a game will load.
fn check_spelling(path: &str) -> Outcome {
    let is_forbidden = |letter: char| letter.is_control() || r#"\:*?"<>|"#.contains(letter);
    let is_bad = |part: &str| part.is_empty() || part.starts_with('.') || part.ends_with(['.', ' ']);
    match () {
        () if Bank::is_outside(path) => Err(format!("{path} is outside the project.")),
        () if path.contains(is_forbidden) => Err(r#"A name cannot hold any of \ : * ? " < > |"#.into()),
        () if path.split('/').any(is_bad) => {
            Err("A name cannot be empty, start with a dot, or end in a dot or a space.".into())
        }
        () => Ok(()),
    }
}

/// A link finds its file by a path that no patch holds, so nothing makes it follow.
fn check_links(storage: &dyn Storage, index: &Index, moves: &[Move]) -> Outcome {
    let root = storage.real_path(index.root());
    let move_of = |path: &str| moves.iter().find(|step| rest_below(path, &step.from).is_some());
    for link in index.entries().iter().map(|entry| &entry.path) {
        let target = within(&root, &storage.real_path(&index.locate(link)));
        if target.as_ref() == Some(link) {
            continue;
        }
        let leaves_its_folder = move_of(link).is_some_and(|step| split(&step.from).0 != split(&step.to).0);
        if leaves_its_folder || target.is_some_and(|target| move_of(&target).is_some()) {
            return Err(format!("{link} is a link, which this could break. Put a copy in its place first."));
        }
    }
    Ok(())
}
