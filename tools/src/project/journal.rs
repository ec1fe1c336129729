//! Carrying out a change so that no crash leaves it half done.
//!
//! The whole change is written to a journal in the project before any file is touched, and the journal is
//! removed last. Each step is atomic, and is skipped if it has been made. So from any state in between, running
//! the steps again finishes the change, and running those of its reverse takes it back.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use patchcue::Bank;

use super::{Change, Move, Storage, locate, read_text_file, split};
use crate::edit::Outcome;

/// It is hidden, so no game loads it.
const JOURNAL: &str = ".patchcue-journal";
const SIGNATURE: &[u8] = b"Patchcue journal 1\n";

/// A change that was found half done, and has been finished.
pub struct Recovered {
    /// The change.
    pub change: Change,
    /// The files that something else has changed or removed since. They are left as they are.
    pub passed_over: Vec<String>,
}

impl Change {
    /// Makes all of it or, if that fails, none of it.
    pub fn carry_out(&self, storage: &dyn Storage, root: &Path) -> Outcome {
        let journal = PathBuf::from(locate(root, JOURNAL));
        if is_unfinished(storage, root) {
            return Err("An earlier change is unfinished. Open the project again, which finishes it.".into());
        }
        let bytes = postcard::to_extend(self, SIGNATURE.to_vec()).map_err(|error| error.to_string())?;
        storage
            .write(&journal, &bytes)
            .map_err(|error| format!("Cannot write in {}: {error}", root.display()))?;
        let outcome = self.run(storage, root).and_then(|passed_over| match passed_over.first() {
            Some(path) => Err(format!("Another program changed {path} meanwhile")),
            None => Ok(()),
        });
        self.close(storage, root, outcome)
    }

    /// Takes the change back if it has failed, and removes the journal.
    fn close<T>(&self, storage: &dyn Storage, root: &Path, outcome: Outcome<T>) -> Outcome<T> {
        if let Err(cause) = &outcome
            && let Err(second) = self.reversed().run(storage, root)
        {
            return Err(format!("{cause}. {second}. Open the project again, which finishes the change."));
        }
        // One that is left behind is of a change with no step left to make.
        let _ = storage.remove(locate(root, JOURNAL).as_ref());
        outcome.map_err(|cause| format!("{cause}. Nothing was changed."))
    }

    /// Makes each step that has not been made. Gives the files that are in neither state.
    fn run(&self, storage: &dyn Storage, root: &Path) -> Outcome<Vec<String>> {
        let mut passed_over = Vec::new();
        let mut listings = Listings::new(storage, root);
        for Move { from, to } in self.operation.moves() {
            match (listings.has(from), listings.has(to)) {
                (true, false) => storage
                    .rename(locate(root, from).as_ref(), locate(root, to).as_ref())
                    .map_err(|error| format!("Cannot move {from}: {error}"))?,
                (false, true) => {}
                _ => passed_over.push(from.clone()),
            }
        }
        for (path, [before, after]) in self.rewritten() {
            match read_text_file(storage, root, path) {
                Ok(now) if now == after => {}
                Ok(now) if now == before => storage
                    .write(locate(root, path).as_ref(), after)
                    .map_err(|error| format!("Cannot write {path}: {error}"))?,
                _ => passed_over.push(path.into()),
            }
        }
        for folder in &self.spare_folders {
            // It fails for one that has been put to use since, which is as it should be.
            let _ = storage.remove(locate(root, folder).as_ref());
        }
        Ok(passed_over)
    }

    /// If another file has since taken the path that one was to move to, its users must not be led to that.
    /// Once any has been rewritten, every move has been made.
    fn check_targets(&self, storage: &dyn Storage, root: &Path) -> Outcome {
        let mut listings = Listings::new(storage, root);
        let is_blocked = |step: &&Move| listings.has(&step.from) && listings.has(&step.to);
        let is_made = |(path, [_, after]): (&str, [&[u8]; 2])| {
            read_text_file(storage, root, path).is_ok_and(|now| now == after)
        };
        match self.operation.moves().iter().find(is_blocked) {
            Some(Move { from, to }) if !self.rewritten().any(is_made) => {
                Err(format!("A crash cut short the move of {from}, and {to} is another file by now"))
            }
            _ => Ok(()),
        }
    }

    /// A crash in the middle of a write leaves the hidden file that [`patchcue::save`] was filling.
    fn remove_drafts(&self, storage: &dyn Storage, root: &Path) {
        let is_draft = |name: &str| {
            name.strip_prefix(".patchcue-").is_some_and(|number| u64::from_str_radix(number, 16).is_ok())
        };
        for folder in HashSet::<&str>::from_iter(self.rewritten().map(|(path, _)| split(path).0)) {
            for (path, _) in storage.entries(locate(root, folder).as_ref()) {
                if path.file_name().and_then(|name| name.to_str()).is_some_and(is_draft) {
                    let _ = storage.remove(&path);
                }
            }
        }
    }

    /// A journal may have come with a folder from anywhere.
    fn stays_within(&self) -> bool {
        let places = self.rewrites.iter().map(|rewrite| &rewrite.place);
        let moves = self.operation.moves().iter().chain(self.inverse.moves()).chain(places);
        let paths = moves.flat_map(|step| [&step.from, &step.to]);
        let is_inside = |path: &String| !path.is_empty() && !path.contains('\\') && !Bank::is_outside(path);
        paths.chain(&self.new_folders).chain(&self.spare_folders).all(is_inside)
    }
}

/// Whether a crash has left a change for [`recover`] to finish.
pub fn is_unfinished(storage: &dyn Storage, root: &Path) -> bool {
    Listings::new(storage, root).has(JOURNAL)
}

/// Finishes the change that a crash has cut short, if there is one. One that cannot be finished is taken
/// back, and that is an error. Call it before anything else reads the project.
pub fn recover(storage: &dyn Storage, root: &Path) -> Outcome<Option<Recovered>> {
    if !is_unfinished(storage, root) {
        return Ok(None);
    }
    let journal = locate(root, JOURNAL);
    let bytes =
        storage.read(&journal, usize::MAX).map_err(|cause| format!("Cannot read {journal}: {cause}"))?;
    let change = bytes.strip_prefix(SIGNATURE).and_then(|bytes| postcard::from_bytes::<Change>(bytes).ok());
    let Some(change) = change.filter(Change::stays_within) else {
        return Err(format!(
            "{journal} is damaged, or is from another version. Check the project, and remove it."
        ));
    };
    change.remove_drafts(storage, root);
    let outcome = change.check_targets(storage, root).and_then(|()| change.run(storage, root));
    let passed_over = change.close(storage, root, outcome)?;
    Ok(Some(Recovered { change, passed_over }))
}

/// Says what exists by its exact name, which a system that ignores case would not.
struct Listings<'a> {
    storage: &'a dyn Storage,
    root: &'a Path,
    names: HashMap<String, HashSet<String>>,
}

impl<'a> Listings<'a> {
    fn new(storage: &'a dyn Storage, root: &'a Path) -> Self {
        Self { storage, root, names: HashMap::new() }
    }

    /// A folder is listed once, since no two moves of a change share a path.
    fn has(&mut self, path: &str) -> bool {
        let (folder, name) = split(path);
        let list = || {
            let entries = self.storage.entries(locate(self.root, folder).as_ref());
            entries
                .iter()
                .filter_map(|(path, _)| Some(path.file_name()?.to_string_lossy().into_owned()))
                .collect()
        };
        self.names.entry(folder.into()).or_insert_with(list).contains(name)
    }
}
