//! Lets a fitted patch find its subpatches and audio files from where it is written.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use patchcue::graph::Patch;
use patchcue::{Disk, Project, Registry};
use patchcue_tools::bank_around;
use patchcue_tools::files::{self, may_be_copy, paths, sound_alike};

/// Changes the paths of a patch that was read at `from` to those that it needs at `to`. They lead to the
/// bank's own copies where it has them. If it lacks some, the result says what to copy.
pub fn move_paths(patch: &mut Patch, registry: &Registry, from: &Path, to: &Path) -> Option<String> {
    let [from, to] = [from, to].map(paths::absolute);
    let marked_bank = bank_around(&to);
    // With no mixer to mark the bank, a patch that stays in its folder is trusted to be in one.
    let is_trusted = marked_bank.is_none() && from.parent() == to.parent();
    let bank = marked_bank.or_else(|| to.parent().map(Path::to_owned))?;
    let mut outside = BTreeSet::new();
    let mut own_files = None;
    paths::change_in_patch(patch, registry, |written| {
        let file = paths::beside(&from, written);
        if is_trusted || file.starts_with(&bank) {
            return paths::relative(&to, &file);
        }
        let is_copy = |own: &&PathBuf| {
            may_be_copy(&file, own)
                && !Disk::is_same_file(own, &to)
                && sound_alike(&Disk, &file, own, registry)
        };
        let copy = own_files.get_or_insert_with(|| files::below(&bank, entries)).iter().find(is_copy);
        if copy.is_none() {
            outside.extend(with_its_own(&file, registry));
        }
        paths::relative(&to, copy.unwrap_or(&file))
    });
    if !patch.reference.is_empty() {
        patch.reference = paths::relative(&to, &paths::beside(&from, &patch.reference));
    }
    (!outside.is_empty()).then(|| advice(&outside, &from, &to, &bank))
}

/// The files and folders in a folder, each with whether it is a folder. A game follows no link out of its bank.
fn entries(folder: &Path) -> impl Iterator<Item = (PathBuf, bool)> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().filter_map(|entry| {
        let kind = entry.file_type().ok().filter(|kind| kind.is_file() || kind.is_dir())?;
        Some((entry.path(), kind.is_dir()))
    })
}

/// A file, and all that it uses.
fn with_its_own(file: &Path, registry: &Registry) -> Vec<PathBuf> {
    if !paths::is_ron(file) {
        return vec![file.to_owned()];
    }
    let needs = Project::new(Disk).files_of_patch(registry, &paths::text(file));
    needs.texts.into_iter().chain(needs.audio_files).map(PathBuf::from).collect()
}

/// Gives each file a place in the bank. They keep their layout, since they may name each other.
fn advice(outside: &BTreeSet<PathBuf>, from: &Path, to: &Path, bank: &Path) -> String {
    let holds_all = |folder: &&Path| outside.iter().all(|file| file.starts_with(folder));
    let common = from.ancestors().skip(1).find(holds_all).unwrap_or(Path::new(""));
    let places_in = |folder: &Path| {
        let place = |file: &PathBuf| {
            file.strip_prefix(common).ok().or(file.file_name().map(Path::new)).map(|rest| folder.join(rest))
        };
        Vec::from_iter(outside.iter().filter_map(|file| Some((file, place(file)?))))
    };
    let mut places = places_in(bank);
    if places.iter().any(|(_, place)| place.exists()) {
        places = places_in(&to.with_extension(""));
    }
    let here = paths::absolute(Path::new("here"));
    let shown = |path: &Path| {
        Some(paths::relative(&here, path)).filter(|text| !text.is_empty()).unwrap_or(".".into())
    };
    let copies = places.iter().map(|(file, place)| format!("\n  {} to {}", shown(file), shown(place)));
    format!(
        "it uses files outside {}, which a game that loads that folder cannot read. Copy these, and match again with `--force`:{}",
        shown(bank),
        String::from_iter(copies)
    )
}
