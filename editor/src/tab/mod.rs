//! One open document, and all that the editor knows about it.

mod actions;
mod problems;
mod rehearsal;

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use indexmap::IndexSet;
use patchcue::{Disk, Project};
use patchcue_graph::{Document, Patch, Place, Preset};
use patchcue_nodes::{Registry, Role};

pub use problems::{Problem, Problems};
pub use rehearsal::Rehearsal;

use crate::canvas::graph::Graph;
use crate::canvas::{View, tidy};
use crate::command::Command;
use crate::edit::{Catalog, History, Interface, Outcome, Slot, nodes};
use crate::files::{self, paths};
use crate::notice;
use crate::sound::Pictures;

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
    pub history: History,
    pub catalog: Catalog,
    /// The graph that is shown: the document's own, or for a preset its parent's.
    pub patch: Arc<Patch>,
    pub graph: Arc<Graph>,
    /// Changes whenever the sound may have.
    pub revision: u64,
    /// Every file that the sound was last made from.
    pub uses: Vec<PathBuf>,
    /// Keeps the clips of its audio files from one edit to the next.
    pub project: Arc<Project<Disk>>,
    /// The files that the document names itself.
    pub named: Vec<PathBuf>,
    pub view: View,
    pub selection: IndexSet<String>,
    /// Values that mutations leave alone.
    pub locks: HashSet<Slot>,
    pub shows_locks: bool,
    pub rehearsal: Rehearsal,
    pub problems: Problems,
    pub pictures: Pictures,
    /// The presets that follow it, by name.
    pub presets: Vec<(String, Preset)>,
    /// What its panels ask of the editor, which acts at the end of the frame.
    pub commands: Vec<Command>,
    ctx: egui::Context,
}

impl Tab {
    pub fn new(
        ctx: &egui::Context,
        registry: &Registry,
        path: PathBuf,
        document: Document,
        on_disk: Option<Vec<u8>>,
    ) -> Self {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        let saved = Arc::new(document);
        let mut tab = Self {
            id: NEXT_ID.fetch_add(1, Ordering::Relaxed),
            path,
            on_disk,
            is_only_copy: false,
            history: History::new(saved.clone()),
            saved,
            catalog: Catalog { registry: registry.clone(), ..Catalog::default() },
            patch: Arc::default(),
            graph: Arc::default(),
            revision: 0,
            uses: Vec::new(),
            project: Arc::default(),
            named: Vec::new(),
            view: View::default(),
            selection: IndexSet::new(),
            locks: HashSet::new(),
            shows_locks: false,
            rehearsal: Rehearsal::default(),
            problems: Problems::default(),
            pictures: Pictures::default(),
            presets: Vec::new(),
            commands: Vec::new(),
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

    pub fn edit(&mut self, label: &str, change: impl FnOnce(&mut Patch, &Catalog)) {
        self.try_edit(label, |patch, catalog| {
            change(patch, catalog);
            Ok(())
        });
    }

    /// Makes the change as one step of the history, or if it is refused none of it, and says why.
    pub fn try_edit<T>(
        &mut self,
        label: &str,
        change: impl FnOnce(&mut Patch, &Catalog) -> Outcome<T>,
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

    /// As [`Self::try_edit`], for a change that would shift nodes that are placed automatically: it
    /// writes their places down first.
    pub fn arrange<T>(
        &mut self,
        label: &str,
        change: impl FnOnce(&mut Patch, &Catalog) -> Outcome<T>,
    ) -> Option<T> {
        let graph = self.graph.clone();
        self.try_edit(label, |patch, catalog| {
            for (id, node) in &graph.nodes {
                patch.layout.entry(id.clone()).or_insert(node.rect.min.into());
            }
            change(patch, catalog)
        })
    }

    pub fn replace(&mut self, label: &str, document: Document) {
        if document != **self.history.now() {
            self.history.record(label, document);
            self.rehearsal.hears_saved = false;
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
            let follow = |slot: Slot| if slot.node == old { Slot { node: new.into(), ..slot } } else { slot };
            self.locks = self.locks.drain().map(follow).collect();
        }
    }

    pub fn toggle_lock(&mut self, slot: &Slot) {
        if !self.locks.remove(slot) {
            self.locks.insert(slot.clone());
        }
    }

    /// The file that a node plays, if it is a subpatch.
    pub fn subpatch_path(&self, id: &str) -> Option<PathBuf> {
        self.catalog.kind(&self.patch, id).filter(|kind| matches!(kind.role, Role::Subpatch))?;
        Some(paths::beside(&self.path, self.catalog.path_of(self.patch.nodes.get(id)?)?))
    }

    /// Reads the files that the document names again.
    pub fn reread_others(&mut self) {
        self.catalog.interfaces.clear();
        self.project = Arc::default();
        self.revision += 1;
        self.refresh();
    }

    /// Brings all that follows from the document up to date.
    pub fn refresh(&mut self) {
        let before =
            std::mem::replace(&mut self.patch, Arc::new(files::graph_of(self.history.now(), &self.path)));
        let patch = self.patch.clone();
        let named = paths::named_in(self.history.now(), &self.path, &self.catalog.registry);
        if named != self.named {
            self.named = named;
            self.project = Arc::default();
        }
        if !files::play_alike(&before, &patch) || self.preset().is_some() {
            self.revision += 1;
            self.problems.findings.clear();
        }
        for (id, node) in &patch.nodes {
            if let Some(written) =
                self.catalog.path_of(node).filter(|path| !self.catalog.interfaces.contains_key(*path))
                && let Some(path) = self.subpatch_path(id)
            {
                let inner = files::read(&path)
                    .map(|(document, _)| files::graph_of(&document, &path))
                    .unwrap_or_default();
                self.catalog
                    .interfaces
                    .insert(written.into(), Interface { params: inner.params, triggers: inner.triggers });
            }
        }
        let broken = self.presets.iter().filter_map(|(title, preset)| {
            let gone = preset.params.keys().find(|name| !patch.params.contains_key(*name))?;
            let text = format!("The preset “{title}” sets “{gone}”, and will not load without it");
            Some(Problem::at(&Place::File, text, false))
        });
        self.problems.presets = broken.collect();
        let mut graph = Graph::new(&patch, &self.catalog, self.view.kept_row.as_ref());
        tidy::place_the_rest(&mut graph, &patch.layout);
        self.selection.retain(|id| graph.nodes.contains_key(id));
        self.rehearsal.solo.take_if(|id| !patch.nodes.contains_key(id));
        self.rehearsal
            .params
            .retain(|name, _| patch.params.get(name).is_some_and(|now| before.params.get(name) == Some(now)));
        self.graph = Arc::new(graph);
        self.ctx.request_repaint();
    }
}
