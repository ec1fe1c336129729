//! The folder that a game will load a patch from. A patch must use nothing outside it.

use std::path::{Path, PathBuf};

use patchcue_nodes::Registry;
use patchcue_tools::files::{self, MAX_ENTRIES};

use super::{EditorHome, paths};
use crate::host::{PathKind, SharedHost};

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
        let entry = |path: PathBuf| match host.kind(&path).filter(|_| !home.holds(&path))? {
            PathKind::File(_) => Some((path, false)),
            PathKind::Folder => Some((path, true)),
            PathKind::Other => None,
        };
        files::below(&self.root, |folder| host.list(folder).filter_map(entry))
    }
}
