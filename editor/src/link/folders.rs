//! Which folder on this machine each of the game's banks was made from.
//!
//! The game may run elsewhere, or load a built bank, or a copy beside its program. So its own path is
//! only one guess among those that the open files suggest, and a folder counts if it has the bank's files.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use indexmap::IndexSet;
use patchcue::Bank;
use patchcue::live::{Listing, LoadedFile};
use patchcue_graph::{AUDIO_EXTENSIONS, path_beside};

use crate::files::paths;
use crate::host::SharedHost;

/// So many of a bank's files are looked for in each folder, of which most must be there.
const SAMPLE: usize = 8;

#[derive(Default, PartialEq)]
pub struct Folders {
    /// By the game's name for the bank.
    pub banks: BTreeMap<String, Option<PathBuf>>,
    /// The file of each cue, and of the mixer, by the game's name for it.
    pub files: HashMap<String, PathBuf>,
}

impl Folders {
    /// `hints` are the files and folders that the user has opened, the likeliest first.
    pub fn find(host: &SharedHost, listing: &Listing, hints: &IndexSet<PathBuf>) -> Self {
        let loaded = || listing.cues.iter().chain(&listing.mixer);
        let mut by_bank = BTreeMap::<&str, Vec<&str>>::new();
        for file in loaded() {
            by_bank.entry(&file.bank).or_default().push(&file.file);
        }
        let mut folders = Self::default();
        // Languages and mods have the same files as each other, so no bank may take one's likelier folder.
        for guess in [Guess::Opened, Guess::Namesake, Guess::Any] {
            for (&bank, files) in &by_bank {
                if folders.banks.get(bank).is_some_and(Option::is_some) {
                    continue;
                }
                // What is installed with no bank's name may come from any bank's folder.
                let is_free = |folder: &PathBuf| {
                    let mut named = folders.banks.iter().filter(|(other, _)| !other.is_empty());
                    bank.is_empty() || named.all(|(_, taken)| taken.as_ref() != Some(folder))
                };
                let mut free = guesses(guess, bank, hints).into_iter().filter(is_free);
                let found = free.find(|folder| has_most(host, folder, files));
                folders.banks.insert(bank.to_owned(), found);
            }
        }
        for loaded in loaded() {
            let file = folders.folder_of(loaded).and_then(|folder| whole_path(host, folder, &loaded.file));
            folders.files.extend(file.map(|file| (loaded.name.clone(), file)));
        }
        folders
    }

    pub fn folder_of(&self, loaded: &LoadedFile) -> Option<&Path> {
        self.banks.get(&loaded.bank)?.as_deref()
    }
}

fn has_most(host: &SharedHost, folder: &Path, files: &[&str]) -> bool {
    let sample = files.iter().step_by(files.len().div_ceil(SAMPLE));
    let is_there = |file: &&&str| whole_path(host, folder, file).is_some_and(|path| host.is_file(&path));
    2 * sample.clone().filter(is_there).count() > sample.len()
}

/// As [`locate`]. A host that installs a recording gives its name, which lacks the extension.
fn whole_path(host: &SharedHost, folder: &Path, path: &str) -> Option<PathBuf> {
    let file = locate(folder, path)?;
    if paths::is_ron(&file) || paths::has_extension(&file, &AUDIO_EXTENSIONS) {
        return Some(file);
    }
    AUDIO_EXTENSIONS
        .iter()
        .map(|extension| file.with_added_extension(extension))
        .find(|file| host.is_file(file))
}

/// The file that a bank in `folder` has at `path`, unless that leads out of it.
pub fn locate(folder: &Path, path: &str) -> Option<PathBuf> {
    let path = path_beside("", path);
    (!Bank::is_outside(&path)).then(|| paths::text(&folder.join(path)).into())
}

#[derive(Clone, Copy)]
enum Guess {
    /// Where the game loaded it, if something there has been opened.
    Opened,
    /// A folder of its name, around what has been opened.
    Namesake,
    /// Any other around that, and lastly where the game loaded it, which may be a copy.
    Any,
}

fn guesses(guess: Guess, bank: &str, hints: &IndexSet<PathBuf>) -> IndexSet<PathBuf> {
    let mut own = PathBuf::from(bank);
    if paths::has_extension(&own, &[Bank::BUILT_EXTENSION]) {
        own.set_extension("");
    }
    let name = own.file_name().unwrap_or_default();
    let around = hints.iter().flat_map(|hint| hint.ancestors());
    match guess {
        Guess::Opened => {
            let is_opened = own.is_absolute() && hints.iter().any(|hint| hint.starts_with(&own));
            is_opened.then_some(own).into_iter().collect()
        }
        Guess::Namesake => {
            let near = around.flat_map(|folder| [folder.to_owned(), folder.join(name)]);
            near.filter(|folder| folder.ends_with(name)).collect()
        }
        Guess::Any => {
            // Looking at a path on another host would have the system call that host, on the game's word.
            let is_local = own.is_absolute() && !bank.replace('\\', "/").starts_with("//");
            around.map(Path::to_owned).chain(is_local.then_some(own)).collect()
        }
    }
}
