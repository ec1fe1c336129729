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
        let find = |(bank, files): (&str, Vec<&str>)| {
            let sample = Vec::from_iter(files.iter().step_by(files.len().div_ceil(SAMPLE)));
            let has_most = |folder: &PathBuf| {
                let is_there =
                    |file: &&&&str| whole_path(host, folder, file).is_some_and(|path| host.is_file(&path));
                2 * sample.iter().filter(is_there).count() > sample.len()
            };
            (bank.to_owned(), guesses(bank, hints).into_iter().find(has_most))
        };
        let mut folders = Self { banks: by_bank.into_iter().map(find).collect(), files: HashMap::new() };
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

fn guesses(bank: &str, hints: &IndexSet<PathBuf>) -> IndexSet<PathBuf> {
    let mut own = PathBuf::from(bank);
    if paths::has_extension(&own, &[Bank::BUILT_EXTENSION]) {
        own.set_extension("");
    }
    let name = own.file_name().unwrap_or_default();
    let mut guesses = IndexSet::new();
    if own.is_absolute() && hints.iter().any(|hint| hint.starts_with(&own)) {
        guesses.insert(own.clone());
    }
    for folder in hints.iter().flat_map(|hint| hint.ancestors()) {
        guesses.extend([folder.to_owned(), folder.join(name)]);
    }
    // Looking at a path on another host would have the system call that host, on the game's word.
    if own.is_absolute() && !bank.replace('\\', "/").starts_with("//") {
        guesses.insert(own.clone());
    }
    guesses
}
