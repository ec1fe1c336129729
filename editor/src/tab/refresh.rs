//! Working out again what follows from a tab's document.

use std::sync::Arc;

use patchcue::Project;
use patchcue_graph::{Document, Patch, Place, Resolved};
use patchcue_tools::edit::{NodeCatalog, layers};

use super::{Tab, TabProblem};
use crate::diagram::{Diagram, tidy};
use crate::files::{self, paths};

impl Tab {
    /// Reads the files that the document names again.
    pub fn reread_others(&mut self) {
        self.catalog = NodeCatalog::new(self.catalog.registry.clone());
        self.project = Arc::new(Project::new(self.host.clone()));
        self.revision += 1;
        self.refresh();
    }

    /// Brings all that follows from the document up to date.
    pub fn refresh(&mut self) {
        let before = self.patch.clone();
        let is_new_sound = self.resolve();
        if is_new_sound {
            self.revision += 1;
            self.problems.findings.clear();
        }
        let patch = self.patch.clone();
        let named = paths::named_in(self.history.now(), &self.path, &self.catalog.registry);
        if patch.reference != before.reference {
            self.pictures.reference = None;
            self.audition.hears_reference = false;
            self.revision += 1;
        }
        if named != self.named || patch.reference != before.reference {
            self.named = named;
            self.project = Arc::new(Project::new(self.host.clone()));
        }
        let patch_file = paths::text(&self.patch_file());
        let files = self.context.over(&self.host, &self.catalog.registry);
        self.catalog.read_subpatches(&patch, &patch_file, &files);
        if is_new_sound || patch.frames != before.frames {
            self.layers = layers::find(&patch, &self.catalog, &self.resolved);
            self.layers.sort_by_cached_key(|layer| patch.nodes.get_index_of(&layer.fader.source));
        }
        self.follow_trial();
        let broken = self.presets.iter().filter_map(|file| {
            let gone = file.preset.params.keys().find(|name| !patch.params.contains_key(*name))?;
            let text = format!("The preset “{}” sets “{gone}”, and will not load without it", file.name);
            Some(TabProblem::at(&Place::File, text, false))
        });
        self.problems.presets = broken.collect();
        let mut diagram = Diagram::new(&patch, &self.resolved, &self.catalog, self.kept_row.as_ref());
        tidy::place_the_rest(&mut diagram, &patch.layout);
        if !self.is_moving {
            diagram.settle();
        }
        diagram.route(&self.diagram);
        self.selection.retain(|id| diagram.nodes.contains_key(id));
        self.audition.solo.take_if(|id| !patch.nodes.contains_key(id));
        if self.context.outer.is_none() {
            let is_unchanged = |name: &String| {
                patch.params.get(name).is_some_and(|now| before.params.get(name) == Some(now))
            };
            self.audition.params.retain(|name, _| is_unchanged(name));
        }
        self.diagram = Arc::new(diagram);
        self.pointed = self.pointed.take().map(|pointed| self.moved_by(pointed.source));
        self.ctx.request_repaint();
    }

    /// Updates `patch` and `resolved`, and gives whether the sound may have changed.
    fn resolve(&mut self) -> bool {
        match &**self.history.now() {
            Document::Patch(patch) => {
                // Moving a node is an edit on every frame, and changes no wire.
                let is_new_sound = !files::play_alike(&self.patch, patch);
                if is_new_sound {
                    self.resolved = self.catalog.resolve(patch);
                    self.patch = self.resolved.root().patch().clone();
                } else {
                    self.patch = Arc::new(Patch::clone(patch));
                }
                is_new_sound
            }
            preset => {
                self.resolved =
                    Resolved::new(&self.catalog.registry, &self.host, preset, &paths::text(&self.path));
                let parent = self.resolved.root();
                self.patch =
                    Arc::new(Patch { params: parent.params().clone(), ..Patch::clone(parent.patch()) });
                true
            }
        }
    }
}
