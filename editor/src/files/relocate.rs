//! Saving a document in another place, so that it still finds its files.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use patchcue_graph::Document;
use patchcue_nodes::Registry;

use super::{Home, paths};
use crate::edit::{Outcome, unique};

/// Files in the editor's own folder are no part of the user's game, so they are copied along.
pub struct Relocation<'a> {
    home: &'a Home,
    registry: &'a Registry,
    target: &'a Path,
    /// The place of each copy, by the file that it is of.
    pub copies: HashMap<PathBuf, PathBuf>,
}

impl<'a> Relocation<'a> {
    /// Makes the copies that `document`, now at `from`, needs at `target`.
    pub fn prepare(
        home: &'a Home,
        registry: &'a Registry,
        document: &Document,
        from: &Path,
        target: &'a Path,
    ) -> Outcome<Self> {
        let mut relocation = Self { home, registry, target, copies: HashMap::new() };
        relocation.copy_what_is_named(document, from)?;
        Ok(relocation)
    }

    pub fn apply(&self, document: &mut Document, from: &Path) {
        if from.parent() != self.target.parent() {
            paths::change_in(document, self.registry, |written| {
                let named = paths::beside(from, written);
                paths::relative(self.target, self.copies.get(&named).unwrap_or(&named))
            });
        }
    }

    fn copy_what_is_named(&mut self, document: &Document, from: &Path) -> Outcome {
        let mut named = Vec::new();
        paths::change_in(&mut document.clone(), self.registry, |written| {
            named.push(paths::beside(from, written));
            String::new()
        });
        for file in named {
            if !self.home.holds(&file) || self.copies.contains_key(&file) {
                continue;
            }
            // A missing file stays missing: the patch shows that already.
            let Ok((mut inner, _)) = super::read(&file) else { continue };
            // Noted before its own files are followed, in case they lead back to it.
            self.copies.insert(file.clone(), file.clone());
            self.copy_what_is_named(&inner, &file)?;
            self.apply(&mut inner, &file);
            let text = inner.to_text(self.registry);
            let beside = |name: &str| self.target.with_file_name(format!("{name}.ron"));
            let is_another = |path: PathBuf| {
                path == self.target
                    || (path.exists()
                        && !super::read_bytes(&path).is_ok_and(|bytes| bytes == text.as_bytes()))
            };
            let copy = beside(&unique(&file.file_stem().unwrap_or_default().to_string_lossy(), |name| {
                is_another(beside(name))
            }));
            super::write(&copy, text.as_bytes())?;
            self.copies.insert(file, copy);
        }
        Ok(())
    }
}
