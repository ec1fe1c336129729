//! Putting a document in a place where a game can load it, with all that it names.
//!
//! A file that would be outside the game's folder, such as a part from the library or a recording from
//! the desktop, is copied beside the document, unless the folder has it already. All is planned before
//! anything is written, and no copy replaces a file.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::mem::discriminant;
use std::path::{Path, PathBuf};

use patchcue_graph::{Document, Files};
use patchcue_nodes::Registry;
use patchcue_tools::edit::{Outcome, unique};
use patchcue_tools::files::{alike_but_for_paths, may_be_copy, sound_alike};

use super::bank::BankFolder;
use super::{EditorHome, paths};
use crate::host::SharedHost;

/// What to do where the folder has a file with the name of a library part, and another sound.
#[derive(Clone, Copy, PartialEq)]
pub enum Namesakes {
    Use,
    Ignore,
}

pub struct Relocation<'a> {
    host: &'a SharedHost,
    home: &'a EditorHome,
    registry: &'a Registry,
    from: &'a Path,
    target: &'a Path,
    choice: Namesakes,
    bank: BankFolder,
    bank_files: OnceCell<Vec<PathBuf>>,
    /// The file that stands in for each one that is outside.
    places: HashMap<PathBuf, PathBuf>,
    /// Each file to be copied, and its document unless it is audio.
    copies: Vec<(PathBuf, Option<Document>)>,
    /// The files that `choice` was about.
    pub namesakes: Vec<PathBuf>,
}

impl<'a> Relocation<'a> {
    /// For a document that goes from `from` to `target`, which may be the same.
    pub fn new(
        host: &'a SharedHost,
        home: &'a EditorHome,
        registry: &'a Registry,
        from: &'a Path,
        target: &'a Path,
        choice: Namesakes,
    ) -> Self {
        Self {
            host,
            home,
            registry,
            from,
            target,
            choice,
            bank: BankFolder::of(host, target, registry),
            bank_files: OnceCell::new(),
            places: HashMap::new(),
            copies: Vec::new(),
            namesakes: Vec::new(),
        }
    }

    /// Plans for all that the document names.
    pub fn plan(&mut self, document: &Document) {
        // With no mixer to mark the bank, the paths that a patch has are trusted while it stays in its own.
        let was_in = Some(self.from).filter(|from| !self.home.holds(from) && !self.bank.is_certain);
        let stays_put = was_in.is_some_and(|from| from.parent() == self.target.parent());
        let old_bank = was_in
            .map(|from| BankFolder::of(self.host, from, self.registry))
            .filter(|bank| self.target.starts_with(&bank.root));
        for file in paths::named_in(document, self.from, self.registry) {
            let is_own_part =
                paths::is_ron(&file) && old_bank.as_ref().is_some_and(|bank| bank.holds(self.host, &file));
            if self.home.holds(&file) || !(stays_put || is_own_part) {
                self.bring_in(&file);
            }
        }
    }

    /// Plans for a file that the user has just picked, and gives the one to name.
    pub fn plan_picked(&mut self, file: &Path) -> PathBuf {
        // A part from the folder next door is meant to be shared, as the library shares its own.
        let above = self.target.ancestors().nth(2);
        let is_next_door = file.ancestors().take(3).any(|folder| Some(folder) == above);
        if !(paths::is_ron(file) && is_next_door && !self.bank.is_certain) {
            self.bring_in(file);
        }
        self.place_of(file).to_owned()
    }

    /// Writes the copies, and gives how many there are.
    pub fn carry_out(&self) -> Outcome<usize> {
        for (file, document) in &self.copies {
            let copy = self.place_of(file);
            match document.clone() {
                Some(mut document) => {
                    self.apply(&mut document, file);
                    super::write(self.host, copy, document.to_text(self.registry).as_bytes())?;
                }
                None => {
                    let bytes = self.host.read(&paths::text(file), usize::MAX);
                    let bytes = bytes.map_err(|cause| format!("Cannot copy {}: {cause}", file.display()))?;
                    super::write(self.host, copy, &bytes)?;
                }
            }
        }
        Ok(self.copies.len())
    }

    /// Changes the paths of a document that was at `from` to those that it needs beside the target.
    pub fn apply(&self, document: &mut Document, from: &Path) {
        let moved = |written: &str| {
            let named = paths::beside(from, written);
            let is_still_right = from.parent() == self.target.parent() && !self.places.contains_key(&named);
            // A game follows no full path, even one that leads into its folder.
            let is_needlessly_full = Path::new(written).is_absolute() && self.bank.holds(self.host, &named);
            if is_still_right && !is_needlessly_full {
                written.to_owned()
            } else {
                paths::relative(self.target, self.place_of(&named))
            }
        };
        paths::change_in(document, self.registry, moved);
        // A reference is followed but never copied, since no game needs it.
        if let Document::Patch(patch) = document
            && !patch.reference.is_empty()
        {
            patch.reference = moved(&patch.reference);
        }
    }

    /// Where a file is copied to, if it is.
    pub fn copy_of(&self, file: &Path) -> Option<&PathBuf> {
        self.places.get(file).filter(|_| self.copies.iter().any(|(original, _)| original == file))
    }

    fn place_of<'b>(&'b self, file: &'b Path) -> &'b Path {
        self.places.get(file).map_or(file, PathBuf::as_path)
    }

    fn bring_in(&mut self, file: &Path) {
        let is_inside = self.bank.holds(self.host, file) && !self.home.holds(file);
        // A missing file stays missing: the patch shows that already.
        if is_inside
            || self.home.holds(self.target)
            || self.places.contains_key(file)
            || !self.host.is_file(file)
        {
            return;
        }
        if let Some(found) = self.find_in_bank(file) {
            self.places.insert(file.to_owned(), found);
            return;
        }
        // Noted before its own files are followed, in case they lead back to it.
        self.places.insert(file.to_owned(), self.free_place(file));
        let document = super::read(self.host, file).ok().map(|(document, _)| document);
        for named in document.iter().flat_map(|document| paths::named_in(document, file, self.registry)) {
            self.bring_in(&named);
        }
        self.copies.push((file.to_owned(), document));
    }

    /// The folder's own copy of a file, by that name or by the numbered one that an earlier save gave it.
    fn find_in_bank(&mut self, file: &Path) -> Option<PathBuf> {
        let stem = |path: &Path| path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
        let needs_target = |path: &Path| {
            super::made_from(self.host, path, None, self.registry)
                .iter()
                .any(|used| self.host.is_same_file(used, self.target))
        };
        let files = self.bank_files.get_or_init(|| self.bank.files(self.host, self.home));
        let candidates: Vec<_> =
            files.iter().filter(|own| may_be_copy(file, own) && !needs_target(own)).collect();
        if let Some(twin) = candidates.iter().find(|own| sound_alike(self.host, file, own, self.registry)) {
            return Some(twin.to_path_buf());
        }
        // The user may have changed a library part, or one of that part's own.
        let (original, _) = super::read(self.host, file).ok().filter(|_| self.home.is_library(file))?;
        let is_namesake = |own: &&PathBuf| {
            super::read(self.host, own).is_ok_and(|(document, _)| {
                stem(own) == stem(file) && discriminant(&document) == discriminant(&original)
                    || alike_but_for_paths(document, original.clone(), self.registry)
            })
        };
        let namesake = candidates.into_iter().find(is_namesake)?;
        self.namesakes.push(namesake.clone());
        (self.choice == Namesakes::Use).then(|| namesake.clone())
    }

    /// A name beside the target that is free on every system, whether or not that ignores case.
    fn free_place(&self, file: &Path) -> PathBuf {
        let beside = |name: &str| {
            self.target.with_file_name(name).with_added_extension(file.extension().unwrap_or_default())
        };
        let is_taken = |name: &str| {
            let place = beside(name);
            let mut planned = self.places.values().map(PathBuf::as_path).chain([self.target]);
            self.host.kind(&self.host.find(&place)).is_some()
                || planned.any(|other| self.host.is_same_file(other, &place))
        };
        beside(&unique(&file.file_stem().unwrap_or_default().to_string_lossy(), is_taken))
    }
}
