//! What a tab is heard through: the patch that it was opened from, or the cue that it plays over.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use indexmap::IndexMap;
use patchcue_graph::{AUDIO_EXTENSIONS, Document, Files, Overlay, Param, Patch, Value};
use patchcue_nodes::kinds::{sampler, subpatch};
use patchcue_nodes::{Registry, Role};
use patchcue_tools::edit::{NodeCatalog, Slot, nodes, recordings};

use super::Tab;
use crate::files::paths;

/// A subpatch node in another tab.
#[derive(Clone)]
pub struct Entrance {
    pub tab: u64,
    pub node: String,
}

/// The sound that an effect is tried on.
#[derive(Clone, PartialEq)]
pub struct PlayOver {
    /// A patch or an audio file.
    pub cue: PathBuf,
    /// The cue is heard too, as it is beside a send.
    pub is_send: bool,
}

/// A document as its tab has it, saved or not.
#[derive(Clone)]
pub struct OpenFile {
    pub path: PathBuf,
    pub document: Arc<Document>,
}

impl PartialEq for OpenFile {
    fn eq(&self, other: &Self) -> bool {
        self.path == other.path && Arc::ptr_eq(&self.document, &other.document)
    }
}

/// The patch that is played in a tab's place, and that has the tab's own within it.
#[derive(Clone, PartialEq)]
pub struct Outer {
    pub file: OpenFile,
    /// What comes before a node's id in its path there, such as `place..`.
    pub prefix: String,
    pub params: IndexMap<String, Param>,
    pub triggers: Vec<String>,
}

#[derive(Clone, Default, PartialEq)]
pub struct Context {
    pub outer: Option<Outer>,
    /// The subpatches that are being edited in other tabs.
    pub parts: Vec<OpenFile>,
}

impl Context {
    /// `files`, with those subpatches as they are now.
    pub fn over<F: Files>(&self, files: F, registry: &Registry) -> Overlay<F> {
        let texts = self.parts.iter().map(|part| (paths::text(&part.path), part.document.to_text(registry)));
        Overlay { files, texts: texts.collect() }
    }
}

impl Tab {
    pub fn set_context(&mut self, context: Context) {
        if context == self.context {
            return;
        }
        if context.outer.is_some() != self.context.outer.is_some() {
            self.audition.params.clear();
        }
        self.context = context;
        self.catalog = NodeCatalog::new(self.catalog.registry.clone());
        self.revision += 1;
        self.refresh();
    }

    pub fn set_play_over(&mut self, play_over: Option<PlayOver>) {
        if play_over != self.play_over {
            self.play_over = play_over;
            self.revision += 1;
            self.repaint();
        }
    }

    /// The name that it is played by. A subpatch has its patch's, so that a held sound goes on as it is opened.
    pub fn cue(&self) -> String {
        paths::text(self.context.outer.as_ref().map_or(&self.path, |outer| &outer.file.path))
    }

    /// The parameters of what is played.
    pub fn game_params(&self) -> &IndexMap<String, Param> {
        self.context.outer.as_ref().map_or(&self.patch.params, |outer| &outer.params)
    }

    pub fn game_triggers(&self) -> &[String] {
        self.context.outer.as_ref().map_or(&self.patch.triggers, |outer| &outer.triggers)
    }

    /// Whether it works on a sound that it is fed.
    pub fn is_effect(&self) -> bool {
        let kinds =
            self.resolved.sites().iter().filter(|site| site.within.is_none()).filter_map(|site| site.kind);
        kinds.into_iter().any(|kind| matches!(kind.role, Role::Input))
    }

    /// Its context, with a patch around it if it plays over a cue.
    pub fn heard_context(&self) -> Context {
        let over = self.play_over.as_ref().filter(|_| self.is_effect());
        let outer = self.context.outer.clone().or_else(|| Some(self.around(over?)));
        Context { outer, parts: self.context.parts.clone() }
    }

    /// A patch that feeds it a cue, and has its parameters and triggers.
    fn around(&self, over: &PlayOver) -> Outer {
        let catalog = &self.catalog;
        let params = self.patch.params.clone();
        let triggers = self.patch.triggers.clone();
        let mut patch = Patch { params: params.clone(), triggers: triggers.clone(), ..Patch::default() };
        let set = |patch: &mut Patch, id: &str, field, value| {
            Slot::new(id, field).set(patch, &catalog.registry, Some(value))
        };
        let add = |patch: &mut Patch, id: &str, path: &Path| {
            let id = nodes::add_named(patch, &subpatch::KIND, id, [0.0; 2]);
            set(patch, &id, "path", Value::Text(paths::text(path)));
            id
        };
        let effect = add(&mut patch, "effect", &self.path);
        let cue = match paths::has_extension(&over.cue, &AUDIO_EXTENSIONS) {
            true => recordings::add(&mut patch, catalog, &sampler::KIND, &[paths::text(&over.cue)], [0.0; 2])
                .unwrap_or_default(),
            false => add(&mut patch, "cue", &over.cue),
        };
        let passed_on =
            params.keys().chain(&triggers).map(|name| (name.clone(), Value::Text(format!("${name}"))));
        set(&mut patch, &effect, "params", Value::Map(passed_on.collect()));
        set(&mut patch, &effect, "input", Value::Text(cue.clone()));
        let prefix = format!("{effect}..");
        patch.output =
            Value::sum([effect].into_iter().chain(over.is_send.then_some(cue)).map(Value::Text).collect());
        let document = Arc::new(Document::Patch(Box::new(patch)));
        Outer {
            file: OpenFile { path: self.path.with_added_extension("over"), document },
            prefix,
            params,
            triggers,
        }
    }
}
