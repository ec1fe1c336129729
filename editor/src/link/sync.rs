//! Keeps the game's cues and mixer as the editor has them.
//!
//! A cue is sent if it is made from any file that is open, or has been since the link was turned on. So
//! an edit that is saved and closed stays in a game that cannot see the save.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use patchcue::live::{Client, ClientError, EditFiles, Listing, LoadedFile};
use patchcue::{Mixer, Registry, Settings};
use patchcue_graph::{Compiler, Document, Files, Overlay, Plan};
use patchcue_nodes::Clip;
use patchcue_tools::project::MIXER_FILE;

use super::folders::{Folders, locate};
use crate::files::paths;
use crate::host::SharedHost;

#[derive(Clone, Default, PartialEq)]
pub struct OpenFiles {
    pub project: Option<PathBuf>,
    /// It moves when any file in the project may have changed.
    pub scans: u64,
    pub sources: IndexMap<PathBuf, Source>,
}

/// What an open file holds, saved or not.
#[derive(Clone)]
pub enum Source {
    /// Its `version` changes whenever its sound may have.
    Document {
        document: Arc<Document>,
        version: [u64; 3],
    },
    Text(String),
}

impl PartialEq for Source {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Document { version: a, .. }, Self::Document { version: b, .. }) => a == b,
            (Self::Text(a), Self::Text(b)) => a == b,
            _ => false,
        }
    }
}

/// A cue or the mixer, as the game names it and as this machine has it.
struct Item {
    folder: PathBuf,
    /// Its path in that.
    file: String,
    uses: HashSet<PathBuf>,
}

pub struct Sync {
    pub folders: Arc<Folders>,
    pub unsent: Arc<BTreeMap<String, String>>,
    settings: Settings,
    open: OpenFiles,
    /// The disk, under the open files.
    files: Overlay<SharedHost>,
    /// All that has been open.
    touched: IndexSet<PathBuf>,
    listing: Listing,
    items: HashMap<String, Item>,
    /// By the path in a capture. It also has what the game has unloaded since.
    located: HashMap<String, PathBuf>,
    /// The names of those that have to be compiled and sent.
    due: IndexSet<String>,
    /// What each was last compiled to. These keep their clips, which then need not be sent again.
    plans: HashMap<String, Vec<Arc<Plan>>>,
}

impl Sync {
    pub fn new(host: &SharedHost, registry: &Registry) -> Self {
        Self {
            folders: Arc::default(),
            unsent: Arc::default(),
            settings: Settings { registry: registry.clone(), ..Settings::default() },
            open: OpenFiles::default(),
            files: Overlay { files: host.clone(), texts: HashMap::new() },
            touched: IndexSet::new(),
            listing: Listing::default(),
            items: HashMap::new(),
            located: HashMap::new(),
            due: IndexSet::new(),
            plans: HashMap::new(),
        }
    }

    pub fn is_done(&self) -> bool {
        self.due.is_empty()
    }

    pub fn follow_editor(&mut self, open: OpenFiles) {
        let before = std::mem::replace(&mut self.open, open);
        let paths = before.sources.keys().chain(self.open.sources.keys());
        let changed: HashSet<_> =
            paths.filter(|path| before.sources.get(*path) != self.open.sources.get(*path)).cloned().collect();
        for path in &changed {
            let texts = &mut self.files.texts;
            match self.open.sources.get(path) {
                Some(Source::Document { document, .. }) => {
                    texts.insert(paths::text(path), document.to_text(&self.settings.registry))
                }
                Some(Source::Text(text)) => texts.insert(paths::text(path), text.clone()),
                None => texts.remove(&paths::text(path)),
            };
        }
        let known = self.touched.len();
        if let Some(project) = &self.open.project {
            self.touched.shift_insert(0, project.clone());
        }
        self.touched.extend(self.open.sources.keys().cloned());
        if self.touched.len() > known {
            self.find_items();
        }
        self.make_due(|file| changed.contains(file));
        if self.open.scans != before.scans {
            self.make_touched_due();
        }
    }

    /// The game has loaded something, or is newly connected. What it has may be older or newer than what was sent.
    pub fn follow_game(&mut self, listing: Listing) {
        self.listing = listing;
        self.unsent = Arc::default();
        self.find_items();
        self.make_touched_due();
    }

    /// Compiles and sends one that is due: the mixer, or else one that is playing, if any is.
    pub fn send_next(&mut self, client: &mut Client, playing: &HashSet<String>) -> Result<(), ClientError> {
        let first = self
            .due
            .get_index_of(MIXER_FILE)
            .or_else(|| self.due.iter().position(|name| playing.contains(name)));
        let Some(name) = self.due.shift_remove_index(first.unwrap_or(0)) else { return Ok(()) };
        match self.send(client, &name) {
            Ok(()) if self.unsent.contains_key(&name) => _ = Arc::make_mut(&mut self.unsent).remove(&name),
            Ok(()) => {}
            Err(ClientError::Refused(reason)) => _ = Arc::make_mut(&mut self.unsent).insert(name, reason),
            Err(error) => {
                self.due.insert(name);
                return Err(error);
            }
        }
        Ok(())
    }

    /// The file on this machine of each path that a capture may have, if it is there.
    pub fn captured_file(&self, path: &str) -> Option<String> {
        self.located.get(path).filter(|file| self.files.files.is_file(file)).map(|file| paths::text(file))
    }

    pub fn mixer_file(&self) -> Option<String> {
        let mixer = self.items.get(MIXER_FILE)?;
        Some(paths::text(&locate(&mixer.folder, &mixer.file)?))
    }

    fn send(&mut self, client: &mut Client, name: &str) -> Result<(), ClientError> {
        let is_open = |file: &PathBuf| self.open.sources.contains_key(file);
        let is_edit = |item: &&mut Item| {
            let file = locate(&item.folder, &item.file);
            file.is_some_and(|file| is_open(&file) || self.files.files.is_file(&file))
                && item.uses.iter().any(|file| self.touched.contains(file))
        };
        let Some(item) = self.items.get_mut(name).filter(is_edit) else { return self.revert(client, name) };
        let files = EditFiles(InFolder { files: &self.files, folder: &item.folder });
        let compiled = if name == MIXER_FILE {
            Mixer::load(&self.settings, &files, &item.file)
                .map(|mixer| (mixer.effects().values().cloned().collect(), client.edit_mixer(&mixer, &files)))
        } else {
            let compiler = Compiler::new(&self.settings.registry, &files, self.settings.rate).with_input();
            let plan = compiler.load(&item.file).map(Arc::new);
            plan.map(|plan| (vec![plan.clone()], client.edit_cue(name, &plan, &files)))
        };
        match compiled {
            Ok((plans, sent)) => {
                item.add_uses(&plans);
                self.plans.insert(name.to_owned(), plans);
                sent
            }
            Err(report) => {
                // Its last good sound is kept only while it is being worked on.
                if !item.uses.iter().any(is_open) {
                    self.revert(client, name)?;
                }
                Err(ClientError::Refused(report.to_string()))
            }
        }
    }

    fn revert(&mut self, client: &mut Client, name: &str) -> Result<(), ClientError> {
        self.plans.remove(name);
        client.revert(name)
    }

    fn make_touched_due(&mut self) {
        let touched = self.touched.clone();
        self.make_due(|file| touched.contains(file));
    }

    fn make_due(&mut self, has_changed: impl Fn(&PathBuf) -> bool) {
        let due = self.items.iter().filter(|(_, item)| item.uses.iter().any(&has_changed));
        self.due.extend(due.map(|(name, _)| name.clone()));
    }

    fn find_items(&mut self) {
        let folders = Folders::find(&self.files.files, &self.listing, &self.touched);
        let loaded = || self.listing.cues.iter().chain(&self.listing.mixer);
        self.located.extend(
            loaded().filter_map(|file| Some((file.path.clone(), folders.files.get(&file.name)?.clone()))),
        );
        let item = |loaded: &LoadedFile| {
            let item = Item::new(folders.folder_of(loaded)?, &loaded.file, &loaded.uses);
            paths::is_ron(loaded.file.as_ref()).then(|| (loaded.name.clone(), item))
        };
        self.items = loaded().filter_map(item).collect();
        // A game with no mixer gets the first that is open in one of its banks.
        let has_mixer =
            |folder: &&PathBuf| locate(folder, MIXER_FILE).is_some_and(|file| self.touched.contains(&file));
        if let Some(folder) =
            folders.banks.values().flatten().find(has_mixer).filter(|_| self.listing.mixer.is_none())
        {
            self.items.insert(MIXER_FILE.into(), Item::new(folder, MIXER_FILE, &[]));
        }
        for (name, item) in &mut self.items {
            item.add_uses(self.plans.get(name).map_or(&[], Vec::as_slice));
        }
        if folders.banks != self.folders.banks {
            self.due.extend(self.plans.keys().cloned());
            self.make_touched_due();
        }
        self.due.extend(self.plans.keys().filter(|name| !self.items.contains_key(*name)).cloned());
        self.folders = Arc::new(folders);
    }
}

impl Item {
    fn new(folder: &Path, file: &str, uses: &[String]) -> Self {
        let uses = uses.iter().map(String::as_str).chain([file]).filter_map(|path| locate(folder, path));
        Self { folder: folder.to_owned(), file: file.to_owned(), uses: uses.collect() }
    }

    fn add_uses(&mut self, plans: &[Arc<Plan>]) {
        let files = plans.iter().flat_map(|plan| plan.files());
        self.uses.extend(files.filter_map(|path| locate(&self.folder, path)));
    }
}

/// A bank's files by the paths that the game has for them. As there, nothing outside it can be read.
struct InFolder<'a> {
    files: &'a dyn Files,
    folder: &'a Path,
}

impl InFolder<'_> {
    fn locate(&self, path: &str) -> Result<String, String> {
        Ok(paths::text(&locate(self.folder, path).ok_or("it is outside the game's bank")?))
    }
}

impl Files for InFolder<'_> {
    fn read(&self, path: &str, max_bytes: usize) -> Result<Vec<u8>, String> {
        self.files.read(&self.locate(path)?, max_bytes)
    }

    fn read_clip(&self, path: &str, max_bytes: usize) -> Result<Arc<Clip>, String> {
        self.files.read_clip(&self.locate(path)?, max_bytes)
    }
}
