//! A document as it is to be heard, with all that a job needs to compile it.

use std::path::PathBuf;
use std::sync::Arc;

use indexmap::IndexSet;
use patchcue::Project;
use patchcue_graph::{Compiler, Document, Patch, Place, Plan, Report, Resolved, Value, path_beside};
use patchcue_nodes::{PortType, Registry, SILENCE, Unit, kinds};
use patchcue_tools::edit::{NodeCatalog, layers, nodes, wires};
use patchcue_tools::{Play, Recording, Timed};

use crate::files::{self, paths};
use crate::host::SharedHost;
use crate::plot::Outline;
use crate::tab::{Audition, Context, Tab, TabProblem};

#[derive(Clone)]
pub struct Snapshot {
    pub document: Arc<Document>,
    pub path: PathBuf,
    pub host: SharedHost,
    pub project: Arc<Project<SharedHost>>,
    pub registry: Registry,
    pub audition: Audition,
    pub context: Context,
}

impl Snapshot {
    /// The document as it is edited, whatever is being listened to.
    pub fn edited(tab: &Tab) -> Self {
        let mut document = tab.history.now().clone();
        let registry = tab.catalog.registry.clone();
        // A patch that is being begun is silent, not at fault, so that its nodes have pictures.
        if tab.patch.output == Value::default()
            && let Document::Patch(patch) = Arc::make_mut(&mut document)
        {
            patch.output = Value::Number(0.0);
        }
        Self {
            document,
            path: tab.path.clone(),
            host: tab.host.clone(),
            project: tab.project.clone(),
            registry,
            audition: tab.audition.clone(),
            context: tab.heard_context(),
        }
    }

    /// The same, heard through no other patch.
    pub fn alone(mut self) -> Self {
        self.context.outer = None;
        self
    }

    /// The same, less some nodes.
    pub fn without(mut self, ids: &IndexSet<String>) -> Self {
        if let Document::Patch(patch) = Arc::make_mut(&mut self.document) {
            nodes::delete(patch, &NodeCatalog::new(self.registry.clone()), ids, false);
        }
        self
    }

    /// What comes before a node's id in the plan.
    pub fn prefix(&self) -> &str {
        self.context.outer.as_ref().map_or("", |outer| &outer.prefix)
    }

    /// What is heard in its place, if anything is.
    pub fn heard_instead(tab: &Tab) -> Option<Self> {
        match tab.pictures.reference().filter(|_| tab.audition.hears_reference) {
            Some(reference) => Some(reference.play.snapshot(&Self::edited(tab))),
            None => Self::substitute(tab),
        }
    }

    /// What is drawn in its place, if that is the best of a match so far, the saved version, one node or some layers.
    pub fn substitute(tab: &Tab) -> Option<Self> {
        let Audition { candidate, hears_saved, solo, trial, .. } = &tab.audition;
        if let Some(document) = candidate.clone().or(hears_saved.then(|| tab.saved.clone())) {
            return Some(Self { document, ..Self::edited(tab) });
        }
        if solo.is_none() && !trial.silences_layers() {
            return None;
        }
        let mut patch = Patch::clone(&tab.patch);
        match solo {
            Some(id) => patch.output = Value::Text(audible(&mut patch, tab, id)),
            None => layers::audition(&mut patch, &tab.catalog, &tab.layers, &trial.muted, &trial.soloed),
        }
        let document = Arc::new(Document::Patch(Box::new(patch)));
        Some(Self { document, path: tab.patch_file(), ..Self::edited(tab) })
    }

    /// `taps` are of its own document, whatever that is heard through.
    pub fn compile(&self, rate: u32, taps: &[String]) -> Result<Plan, Report> {
        let mut files = self.context.over(&*self.project, &self.registry);
        let (document, path) = match &self.context.outer {
            Some(outer) => {
                files.texts.insert(paths::text(&self.path), self.document.to_text(&self.registry));
                (&outer.file.document, &outer.file.path)
            }
            None => (&self.document, &self.path),
        };
        let taps = Vec::from_iter(taps.iter().map(|tap| format!("{}{tap}", self.prefix())));
        Compiler::new(&self.registry, &files, rate).with_taps(&taps).compile(document, &paths::text(path))
    }

    /// As it is auditioned. If that is silent, with every trigger fired at the start.
    pub fn play(&self, plan: &Arc<Plan>) -> Play {
        let mut play = self.audition.play(plan);
        let is_silent = |start: Recording| start.samples.iter().all(|sample| sample.abs() <= SILENCE);
        let fires =
            !plan.triggers().is_empty() && super::pictures::record(plan, &play, 1.0).is_some_and(is_silent);
        let events = plan.triggers().iter().filter(|_| fires).map(|name| (0.0, Timed::Trigger(name.clone())));
        play.events.splice(..0, events);
        play
    }

    /// The files whose change could mend what is in `report`.
    pub fn named_files(&self, report: &Report) -> Vec<PathBuf> {
        let mut named: IndexSet<_> =
            report.diagnostics.iter().map(|fault| PathBuf::from(&fault.file)).collect();
        named.extend(files::made_from(&self.host, &self.path, Some(&self.document), &self.registry));
        named.into_iter().collect()
    }

    /// A fault in another file shows on the node that names that file.
    pub fn problems(&self, report: &Report) -> Vec<TabProblem> {
        let catalog = NodeCatalog::new(self.registry.clone());
        let own = paths::text(&self.path);
        let resolved = Resolved::new(&self.registry, &self.host, &self.document, &own);
        let root = resolved.root();
        let naming = |file: &str| {
            let names =
                |node| catalog.path_of(node).is_some_and(|path| path_beside(root.file(), path) == file);
            root.patch().nodes.iter().find(|(_, node)| names(node)).map(|(id, _)| id.clone())
        };
        let problems = report.diagnostics.iter().take(200).map(|fault| match fault.file == own {
            true => TabProblem::at(&fault.place, TabProblem::wording(fault), true),
            false => {
                let text = format!(
                    "{}:{}: {}",
                    fault.file.rsplit('/').next().unwrap_or_default(),
                    fault.line.unwrap_or(1),
                    TabProblem::wording(fault)
                );
                TabProblem::at(&naming(&fault.file).map_or(Place::File, Place::Node), text, true)
            }
        });
        problems.collect()
    }
}

/// A wire that makes a node heard. A clip needs a node to play it, and a control, which may swing by
/// thousands, is turned down.
fn audible(patch: &mut Patch, tab: &Tab, id: &str) -> String {
    let catalog = &tab.catalog;
    let reach = tab.pictures.nodes.get(id).map_or(0.0, Outline::peak);
    let (kind, carries) = match wires::carries(&tab.resolved, id) {
        Some(PortType::Clip) => (&kinds::sampler::KIND, PortType::Clip),
        Some(carries) if reach > 2.0 => (&kinds::gain::KIND, carries),
        _ => return id.to_owned(),
    };
    let added = nodes::add(patch, kind, [0.0; 2]);
    for input in catalog.inputs(patch, &added) {
        if input.field.unit == Unit::Gain && reach > 2.0 {
            input.slot.set(patch, &catalog.registry, Some(Value::Number(0.25 / reach)));
        }
    }
    if let Some(input) = wires::main_input(patch, catalog, &added, carries) {
        input.slot.set(patch, &catalog.registry, Some(Value::Text(id.into())));
    }
    added
}
