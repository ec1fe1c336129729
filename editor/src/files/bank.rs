//! The folder that a game will load a patch from. A patch must use nothing outside it.

use std::path::{Path, PathBuf};

use patchcue::Disk;
use patchcue_nodes::Registry;
use walkdir::WalkDir;

use super::{Home, paths};

/// A patch may be saved in a folder of any size, so only this much of it is searched.
const MAX_ENTRIES: usize = 20_000;
const MAX_DEPTH: usize = 4;

pub struct Bank {
    pub root: PathBuf,
    /// It has a mixer. Otherwise the game may load a folder further up.
    pub is_certain: bool,
}

impl Bank {
    /// The folder around `file` that has a mixer. Failing that it is the file's own folder, or the one
    /// above if the patches beside it take their parts from there.
    pub fn of(file: &Path, registry: &Registry) -> Self {
        if let Some(root) = patchcue_tools::bank_around(file) {
            return Self { root, is_certain: true };
        }
        let folder = file.parent().unwrap_or(file);
        let above = folder.parent().unwrap_or(folder);
        let is_part_from_above = |named: &PathBuf| {
            paths::is_ron(named)
                && !named.starts_with(folder)
                && named.ancestors().take(3).any(|ancestor| ancestor == above)
                && named.exists()
        };
        let reaches_above = |patch: PathBuf| {
            // Parsing every patch of a large folder would hold up each save.
            let bytes =
                super::read_bytes(&patch).ok().filter(|bytes| bytes.windows(2).any(|pair| pair == b".."));
            let document = bytes.and_then(|bytes| super::parse(&bytes, &patch).ok());
            document.is_some_and(|document| {
                paths::named_in(&document, &patch, registry).iter().any(is_part_from_above)
            })
        };
        let beside = folder.read_dir().into_iter().flatten().flatten().take(MAX_ENTRIES);
        let is_wider = beside.map(|entry| entry.path()).filter(|path| paths::is_ron(path)).any(reaches_above);
        Self { root: if is_wider { above } else { folder }.to_owned(), is_certain: false }
    }

    /// Whether a game could read the file. It follows no link that leads out.
    pub fn holds(&self, file: &Path) -> bool {
        let leads_out = match (Disk::find(file).canonicalize(), self.root.canonicalize()) {
            (Ok(real), Ok(root)) => !real.starts_with(root),
            _ => false,
        };
        file.starts_with(&self.root) && !leads_out
    }

    /// Its files, the nearest to the root first.
    pub fn files(&self, home: &Home) -> Vec<PathBuf> {
        let is_the_games = |entry: &walkdir::DirEntry| {
            !entry.file_name().as_encoded_bytes().starts_with(b".") && !home.holds(entry.path())
        };
        let walk = WalkDir::new(&self.root).min_depth(1).max_depth(MAX_DEPTH).into_iter();
        let entries = walk.filter_entry(is_the_games).flatten().take(MAX_ENTRIES);
        let mut files: Vec<_> = entries
            .filter(|entry| entry.file_type().is_file())
            .map(|entry| paths::absolute(entry.path()))
            .collect();
        files.sort_by_cached_key(|file| (file.components().count(), file.clone()));
        files
    }
}
