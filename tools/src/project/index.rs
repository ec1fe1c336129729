//! What is in a project, and who uses whom.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use indexmap::IndexSet;
use patchcue::{Registry, Scene, folded_path};
use patchcue_graph::{Document, Report, RonFile, decode_long_text};
use patchcue_nodes::Role;

use super::follow::snapshots_in;
use super::{MIXER_FILE, Storage, locate, read_text_file, split_reference, stem, within};
use crate::edit::Outcome;
use crate::edit::mixer::MixerDocument;
use crate::files::paths;

/// The most files and folders that a project's folder may have, of any kind.
pub const MAX_FILES: usize = 100_000;

/// What a file is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum EntryKind {
    /// A graph of nodes.
    Patch,
    /// A patch that works on a sound that it is fed.
    Effect,
    /// Other defaults for a patch.
    Preset,
    /// An audio file.
    Recording,
    /// A mixer.
    Mixer,
    /// A scene.
    Scene,
    /// A `.ron` file that cannot be read.
    #[default]
    Damaged,
}

/// One file of a project.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Entry {
    /// From the root.
    pub path: String,
    /// What it is.
    pub kind: EntryKind,
    /// What it sounds like, or why it cannot be read.
    pub about: String,
    /// The buses that it names: a patch's own, or those of a scene's events.
    pub buses: Vec<String>,
    /// The snapshots that a scene names.
    pub snapshots: IndexSet<String>,
    /// How many plays of a patch sound at once.
    pub limit: Option<u32>,
    /// The files that it names itself, whether or not they exist. One outside the project has its absolute path.
    pub uses: Vec<String>,
    digest: u64,
}

/// The files of a project, at one time.
#[derive(Default, PartialEq)]
pub struct Index {
    root: PathBuf,
    entries: Vec<Arc<Entry>>,
    folders: Vec<String>,
    /// By folded path.
    places: HashMap<String, usize>,
    users: HashMap<String, Vec<usize>>,
}

impl Index {
    /// That of a folder that has not been looked at yet.
    pub fn empty(root: &Path) -> Self {
        Self { root: root.into(), ..Self::default() }
    }

    /// Looks at the folder again. It parses only the files that have changed, and leaves out what is hidden.
    pub fn rescan(&self, storage: &dyn Storage, registry: &Registry) -> Outcome<Self> {
        let mut index = Self::empty(&self.root);
        let files = index.list(storage)?;
        // On one thread, since a check or a match can hold the shared pool for minutes.
        index.entries = files.into_iter().map(|path| self.look_at(storage, registry, path)).collect();
        for (place, entry) in index.entries.iter().enumerate() {
            index.places.insert(folded_path(&entry.path), place);
            for used in &entry.uses {
                index.users.entry(folded_path(used)).or_default().push(place);
            }
        }
        Ok(index)
    }

    /// Notes the folders, and gives the files that matter, in order.
    fn list(&mut self, storage: &dyn Storage) -> Outcome<Vec<String>> {
        let mut files = Vec::new();
        let mut open = vec![self.root.clone()];
        let mut count = 0;
        while let Some(folder) = open.pop() {
            for (path, is_folder) in storage.entries(&folder) {
                count += 1;
                if count > MAX_FILES {
                    let root = self.root.display();
                    return Err(format!(
                        "{root} has more than {MAX_FILES} files. Open the folder of the sounds."
                    ));
                }
                let is_hidden =
                    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
                let Some(name) = within(&self.root, &path).filter(|_| !is_hidden) else { continue };
                if is_folder {
                    self.folders.push(name);
                    open.push(path);
                } else if paths::is_ron(&path) || paths::is_audio(&path) {
                    files.push(name);
                }
            }
        }
        let order = |path: &String| (path.to_lowercase().replace('/', "\0"), path.clone());
        self.folders.sort_by_cached_key(order);
        files.sort_by_cached_key(order);
        Ok(files)
    }

    fn look_at(&self, storage: &dyn Storage, registry: &Registry, path: String) -> Arc<Entry> {
        if !paths::is_ron(path.as_ref()) {
            return Arc::new(Entry { path, kind: EntryKind::Recording, ..Entry::default() });
        }
        let bytes = match read_text_file(storage, &self.root, &path) {
            Ok(bytes) => bytes,
            Err(about) => return Arc::new(Entry { path, about, ..Entry::default() }),
        };
        let mut hasher = DefaultHasher::new();
        (&path, &bytes).hash(&mut hasher);
        let digest = hasher.finish();
        if let Some(known) = self.get(&path).filter(|known| known.digest == digest) {
            return known.clone();
        }
        let entry = self.describe(registry, &path, &bytes).unwrap_or_else(|report| {
            let about = report.diagnostics.into_iter().next().map(|fault| fault.message).unwrap_or_default();
            Entry { about, ..Entry::default() }
        });
        Arc::new(Entry { path, digest, ..entry })
    }

    fn describe(&self, registry: &Registry, path: &str, bytes: &[u8]) -> Result<Entry, Report> {
        let text = decode_long_text(bytes, path)?;
        let mut entry = Entry::default();
        let mut written = IndexSet::new();
        match (RonFile { file: path, text: &text }).kind() {
            "Mixer" => {
                entry.kind = EntryKind::Mixer;
                let mixer = MixerDocument::parse(bytes, path)?;
                written.extend(mixer.file().buses.0.values().filter_map(|bus| bus.effect.clone()));
            }
            "Scene" => {
                entry.kind = EntryKind::Scene;
                let mut scene = Scene::parse(&text, path)?;
                written.extend(scene.patches_mut().map(std::mem::take));
                written.extend(scene.mixer_mut().take());
                let buses =
                    IndexSet::<&String>::from_iter(scene.events().iter().flat_map(|event| event.buses()));
                entry.buses = buses.into_iter().cloned().collect();
                entry.snapshots = snapshots_in(&mut scene).map(std::mem::take).collect();
            }
            _ => match Document::parse(&text, path)? {
                Document::Preset(preset) => {
                    entry.kind = EntryKind::Preset;
                    entry.about = preset.about;
                    written.insert(preset.parent);
                }
                Document::Patch(mut patch) => {
                    let mut kinds = patch.nodes.values().filter_map(|node| registry.get(&node.kind));
                    let is_effect = kinds.any(|kind| matches!(kind.role, Role::Input));
                    entry.kind = if is_effect { EntryKind::Effect } else { EntryKind::Patch };
                    paths::change_in_patch(&mut patch, registry, |path| {
                        written.insert(path.to_owned());
                        String::new()
                    });
                    written.insert(split_reference(&patch.reference).0.to_owned());
                    entry.limit = Some(patch.voices.limit);
                    entry.about = patch.about;
                    entry.buses.extend(Some(patch.bus).filter(|bus| !bus.is_empty()));
                }
            },
        }
        let own = PathBuf::from(locate(&self.root, path));
        let named =
            written.iter().filter(|written| !written.is_empty()).map(|written| paths::beside(&own, written));
        let uses = IndexSet::<String>::from_iter(
            named.map(|file| within(&self.root, &file).unwrap_or_else(|| paths::text(&file))),
        );
        entry.uses = uses.into_iter().collect();
        Ok(entry)
    }

    /// The project's folder.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// The absolute path of one of its files.
    pub fn locate(&self, path: &str) -> PathBuf {
        locate(&self.root, path).into()
    }

    /// Every file, in the order of their paths.
    pub fn entries(&self) -> &[Arc<Entry>] {
        &self.entries
    }

    /// Every folder below the root, each before those within it.
    pub fn folders(&self) -> &[String] {
        &self.folders
    }

    /// The file at `path`, in any spelling.
    pub fn get(&self, path: &str) -> Option<&Arc<Entry>> {
        self.places.get(&folded_path(path)).map(|&place| &self.entries[place])
    }

    /// The files that name `path` themselves.
    pub fn users(&self, path: &str) -> impl Iterator<Item = &Arc<Entry>> + use<'_> {
        self.users.get(&folded_path(path)).into_iter().flatten().map(|&place| &self.entries[place])
    }

    /// `path`, and the presets that follow it in any number of steps. They all have its parameters.
    pub fn with_presets(&self, path: &str) -> Vec<String> {
        let mut family = IndexSet::from([path.to_owned()]);
        let mut done = 0;
        while let Some(parent) = family.get_index(done) {
            let presets = self.users(parent).filter(|user| user.kind == EntryKind::Preset);
            family.extend(presets.map(|preset| preset.path.clone()));
            done += 1;
        }
        family.into_iter().collect()
    }

    /// The file itself, or for a preset the patch that it follows in the end.
    pub fn source_of<'i>(&'i self, entry: &'i Entry) -> &'i Entry {
        /// Presets that follow each other in a ring must not hold this up.
        const MAX_STEPS: usize = 32;
        let parent = |entry: &&'i Entry| {
            let parent = entry.uses.first().filter(|_| entry.kind == EntryKind::Preset)?;
            self.get(parent).map(|parent| &**parent)
        };
        std::iter::successors(Some(entry), parent).take(MAX_STEPS).last().unwrap_or(entry)
    }
}

impl Entry {
    /// What a game calls it: its path without its extension.
    pub fn name(&self) -> &str {
        stem(&self.path)
    }

    /// Whether a game would compile it as a cue.
    pub fn is_compiled(&self) -> bool {
        let is_other = matches!(self.kind, EntryKind::Recording | EntryKind::Mixer | EntryKind::Scene);
        !is_other && self.path != MIXER_FILE
    }
}
