//! One open document, and all that the editor knows about it.
//!
//! The document is the latest state of the history. After each change, `refresh` works out again what
//! follows from it: the resolved graph and the diagram. What takes longer, such as the plan and the
//! pictures, is made by `sound` when it sees a new `revision`.

mod actions;
mod audition;
mod context;
mod layers;
mod live;
mod matching;
pub mod modulation;
mod pictures;
mod placement;
mod problems;
mod reference;
mod refresh;
mod trial;

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use indexmap::IndexSet;
use patchcue::Project;
use patchcue_graph::{Document, Overlay, Patch, Preset, Resolved};
use patchcue_nodes::Registry;
use patchcue_tools::edit::layers::Layer;
use patchcue_tools::edit::{History, NodeCatalog, Outcome, Slot, nodes};

pub use audition::{Audition, HOLD};
pub use context::{Context, Entrance, OpenFile, Outer, PlayOver};
pub use live::Live;
pub use matching::RunningMatch;
pub use modulation::{Plug, Pointed};
pub use pictures::{Pictures, ReferencePicture, ReferencePlay, ScopePicture, Trace};
pub use placement::Placement;
pub use problems::{TabProblem, TabProblems};
pub use reference::Reference;
pub use trial::{Lane, Trial};

use crate::diagram::Diagram;
use crate::files::{PresetFile, paths};
use crate::host::SharedHost;
use crate::notice;

/// A selection that is not of nodes.
#[derive(Clone, PartialEq)]
pub enum Picked {
    Wire(String, Slot),
    Frame(usize),
}

/// What the project's mixer has for a tab.
pub struct Routing {
    pub buses: Vec<String>,
    /// The bus that it plays on unless it names one.
    pub by_folder: String,
}

pub struct Tab {
    pub id: u64,
    /// Where its file is. Without one of its own, where its relative paths start from.
    pub path: PathBuf,
    /// The bytes last read or written, if it has a file of its own to save to.
    pub on_disk: Option<Vec<u8>>,
    /// Its file is gone or damaged, so closing it would lose work even with no edits.
    pub is_only_copy: bool,
    /// The document as it was opened or last saved.
    pub saved: Arc<Document>,
    pub history: History<Trial>,
    pub catalog: NodeCatalog,
    /// The patch that is shown: the document's own, or for a preset its parent's.
    pub patch: Arc<Patch>,
    /// That patch as the compiler understands it.
    pub resolved: Resolved,
    pub diagram: Arc<Diagram>,
    /// Nodes or frames are being dragged, so nothing is pushed aside yet.
    pub is_moving: bool,
    pub layers: Vec<Layer>,
    /// The subpatch node that it was opened from.
    pub entrance: Option<Entrance>,
    /// What it is fed, if it is an effect and was opened alone.
    pub play_over: Option<PlayOver>,
    pub context: Context,
    pub live: Live,
    /// The parameter or wire that the pointer is on, or is dragging.
    pub pointed: Option<Pointed>,
    /// Changes whenever the sound may have.
    pub revision: u64,
    /// Every file that the sound was last made from.
    pub uses: Vec<PathBuf>,
    /// Keeps the clips of its audio files from one edit to the next.
    pub project: Arc<Project<SharedHost>>,
    /// The files that the document names itself.
    pub named: Vec<PathBuf>,
    pub selection: IndexSet<String>,
    pub picked: Option<Picked>,
    /// The last value that was changed on a node itself.
    pub kept_row: Option<Slot>,

    pub shows_locks: bool,
    /// The space page is in front.
    pub is_placed: bool,
    pub routing: Option<Routing>,
    pub audition: Audition,
    pub matching: Option<RunningMatch>,
    pub problems: TabProblems,
    pub pictures: Pictures,
    /// The presets that follow it, by name.
    pub presets: Vec<PresetFile>,
    pub host: SharedHost,
    ctx: egui::Context,
}

impl Tab {
    pub fn new(
        ctx: &egui::Context,
        host: &SharedHost,
        registry: &Registry,
        path: PathBuf,
        document: Document,
        on_disk: Option<Vec<u8>>,
    ) -> Self {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        let saved = Arc::new(document);
        let catalog = NodeCatalog::new(registry.clone());
        let mut tab = Self {
            id: NEXT_ID.fetch_add(1, Ordering::Relaxed),
            path,
            on_disk,
            is_only_copy: false,
            history: History::with_aside(saved.clone(), Trial::default()),
            saved,
            resolved: catalog.resolve(&Patch::default()),
            catalog,
            patch: Arc::default(),
            diagram: Arc::default(),
            is_moving: false,
            layers: Vec::new(),
            entrance: None,
            play_over: None,
            context: Context::default(),
            live: Live::default(),
            pointed: None,
            revision: 0,
            uses: Vec::new(),
            project: Arc::new(Project::new(host.clone())),
            named: Vec::new(),
            picked: None,
            kept_row: None,
            selection: IndexSet::new(),

            shows_locks: false,
            is_placed: false,
            routing: None,
            audition: Audition::default(),
            matching: None,
            problems: TabProblems::default(),
            pictures: Pictures::default(),
            presets: Vec::new(),
            host: host.clone(),
            ctx: ctx.clone(),
        };
        tab.refresh();
        tab
    }

    pub fn title(&self) -> String {
        self.path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
    }

    pub fn is_edited(&self) -> bool {
        self.is_only_copy
            || (!Arc::ptr_eq(&self.saved, self.history.now()) && self.saved != *self.history.now())
    }

    pub fn preset(&self) -> Option<&Preset> {
        let Document::Preset(preset) = &**self.history.now() else { return None };
        Some(preset)
    }

    pub fn edit(&mut self, label: &str, change: impl FnOnce(&mut Patch, &NodeCatalog)) {
        self.try_edit(label, |patch, catalog| {
            change(patch, catalog);
            Ok(())
        });
    }

    /// Makes the change as one step of the history, or if it is refused none of it, and says why.
    pub fn try_edit<T>(
        &mut self,
        label: &str,
        change: impl FnOnce(&mut Patch, &NodeCatalog) -> Outcome<T>,
    ) -> Option<T> {
        let outcome = match &**self.history.now() {
            Document::Preset(_) => {
                Err("A preset only sets parameters. Open its parent to change the nodes.".into())
            }
            Document::Patch(patch) => {
                let mut patch = patch.clone();
                change(&mut patch, &self.catalog).map(|result| (result, patch))
            }
        };
        let (result, patch) = outcome.map_err(|reason| self.refuse(reason)).ok()?;
        self.replace(label, Document::Patch(patch));
        Some(result)
    }

    /// As [`Self::try_edit`], for a change that would shift nodes that are placed automatically, or pushed aside: it
    /// writes their places down first.
    pub fn arrange<T>(
        &mut self,
        label: &str,
        change: impl FnOnce(&mut Patch, &NodeCatalog) -> Outcome<T>,
    ) -> Option<T> {
        let diagram = self.diagram.clone();
        self.try_edit(label, |patch, catalog| {
            diagram.write_down(patch);
            change(patch, catalog)
        })
    }

    pub fn replace(&mut self, label: &str, document: Document) {
        if document != **self.history.now() {
            self.history.record(label, document);
            self.audition.hears_saved = false;
            self.audition.hears_reference = false;
            self.refresh();
        }
    }

    pub fn refuse(&self, reason: String) {
        notice::refuse(&self.ctx, reason);
    }

    pub fn repaint(&self) {
        self.ctx.request_repaint();
    }

    pub fn rename(&mut self, old: &str, new: &str) {
        if self.try_edit("Rename", |patch, catalog| nodes::rename(patch, catalog, old, new)).is_some() {
            self.selection = [new.to_owned()].into();
        }
    }

    /// Selects these nodes, and nothing else.
    pub fn select(&mut self, ids: impl IntoIterator<Item = String>) {
        self.selection = ids.into_iter().collect();
        self.picked = None;
    }

    /// Moves the Game panel's parameters to where a preset of this document sets them.
    pub fn try_preset(&mut self, file: &PresetFile) {
        let registry = &self.catalog.registry;
        let files = Overlay::new(&self.host, &paths::text(&self.path), self.history.now().to_text(registry));
        let path = paths::text(&file.path);
        let resolved = Resolved::new(registry, &files, &Document::Preset(file.preset.clone()), &path);
        let set = resolved.root().params().iter().filter(|(name, _)| file.preset.params.contains_key(*name));
        self.audition.params = set.map(|(name, param)| (name.clone(), param.default)).collect();
        if let Some(fault) = resolved.faults().diagnostics.iter().find(|fault| fault.file == path) {
            self.refuse(format!("The preset “{}” will not load: {}", file.name, TabProblem::wording(fault)));
        }
    }

    /// The file that the shown patch is written in, where its relative paths start from.
    pub fn patch_file(&self) -> PathBuf {
        if self.preset().is_some() { self.resolved.root().file().into() } else { self.path.clone() }
    }

    /// The file that a node plays, if it is a subpatch.
    pub fn subpatch_path(&self, id: &str) -> Option<PathBuf> {
        let written = self.catalog.subpatch_of(self.patch.nodes.get(id)?)?;
        Some(paths::beside(&self.patch_file(), written))
    }
}
