//! The folder that a game will load a patch from. A patch must use nothing outside it.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};

use patchcue_nodes::Registry;

use super::{EditorHome, paths};
use crate::host::{PathKind, SharedHost};

/// A patch may be saved in a folder of any size, so only this much of it is searched.
const MAX_ENTRIES: usize = 20_000;
const MAX_DEPTH: usize = 4;

pub struct BankFolder {
    pub root: PathBuf,
    /// It has a mixer. Otherwise the game may load a folder further up.
    pub is_certain: bool,
}

impl BankFolder {
    /// The folder around `file` that has a mixer. Failing that it is the file's own folder, or the one
    /// above if the patches beside it take their parts from there.
    pub fn of(host: &SharedHost, file: &Path, registry: &Registry) -> Self {
        if let Some(root) = host.bank_around(file) {
            return Self { root, is_certain: true };
        }
        let folder = file.parent().unwrap_or(file);
        let above = folder.parent().unwrap_or(folder);
        let is_part_from_above = |named: &PathBuf| {
            paths::is_ron(named)
                && !named.starts_with(folder)
                && named.ancestors().take(3).any(|ancestor| ancestor == above)
                && host.real_path(named).is_some()
        };
        let reaches_above = |patch: PathBuf| {
            // Parsing every patch of a large folder would hold up each save.
            let bytes = super::read_bytes(host, &patch)
                .ok()
                .filter(|bytes| bytes.windows(2).any(|pair| pair == b".."));
            let document = bytes.and_then(|bytes| super::parse(&bytes, &patch).ok());
            document.is_some_and(|document| {
                paths::named_in(&document, &patch, registry).iter().any(is_part_from_above)
            })
        };
        let beside = host.list(folder).take(MAX_ENTRIES);
        let is_wider = beside.filter(|path| paths::is_ron(path)).any(reaches_above);
        Self { root: if is_wider { above } else { folder }.to_owned(), is_certain: false }
    }

    /// Whether a game could read the file. It follows no link that leads out.
    pub fn holds(&self, host: &SharedHost, file: &Path) -> bool {
        let leads_out = match (host.real_path(&host.find(file)), host.real_path(&self.root)) {
            (Some(real), Some(root)) => !real.starts_with(root),
            _ => false,
        };
        file.starts_with(&self.root) && !leads_out
    }

    /// Its files, the nearest to the root first.
    pub fn files(&self, host: &SharedHost, home: &EditorHome) -> Vec<PathBuf> {
        let is_hidden =
            |path: &Path| path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
        let mut files = Vec::new();
        let mut folders = VecDeque::from([(self.root.clone(), 1)]);
        let mut entries_left = MAX_ENTRIES;
        while let Some((folder, depth)) = folders.pop_front() {
            for path in
                host.list(&folder).filter(|path| !is_hidden(path) && !home.holds(path)).take(entries_left)
            {
                entries_left -= 1;
                match host.kind(&path) {
                    Some(PathKind::File(_)) => files.push(paths::absolute(&path)),
                    Some(PathKind::Folder) if depth < MAX_DEPTH => folders.push_back((path, depth + 1)),
                    _ => {}
                }
            }
        }
        files.sort_by_cached_key(|file| (file.components().count(), file.clone()));
        files
    }
}
