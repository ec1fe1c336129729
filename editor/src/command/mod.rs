//! What the canvas and the panels ask for. They only read a tab, and hand back [`Commands`].
//!
//! A change to the front tab is made as soon as the panel that asked for it has been drawn, so that
//! the next panel shows it. An [`EditorCommand`] may open or close tabs, so it waits for the frame's end.

mod named;
mod project;

use patchcue::mixer_file::MixerFile;
use patchcue_graph::{Patch, Value};
use patchcue_tools::edit::{NodeCatalog, NodeInput, Outcome, Slot, locks, params, wires};

pub use named::EditorCommand;
pub use project::ProjectCommand;

use crate::project::OpenMixer;
use crate::tab::{Plug, Tab, Trial};

/// It may give a command to follow it.
type TabChange = Box<dyn FnOnce(&mut Tab) -> Option<EditorCommand> + Send>;

type MixerChange = Box<dyn FnOnce(&mut OpenMixer) + Send>;

#[derive(Default)]
pub struct Commands {
    mixer_changes: Vec<MixerChange>,
    changes: Vec<TabChange>,
    waiting: Vec<EditorCommand>,
}

impl Commands {
    pub fn push(&mut self, command: EditorCommand) {
        self.waiting.push(command);
    }

    pub fn change(&mut self, change: impl FnOnce(&mut Tab) + Send + 'static) {
        self.change_then(|tab| {
            change(tab);
            None
        });
    }

    pub fn change_then(&mut self, change: impl FnOnce(&mut Tab) -> Option<EditorCommand> + Send + 'static) {
        self.changes.push(Box::new(change));
    }

    /// See [`Tab::edit`].
    pub fn edit(&mut self, label: &str, change: impl FnOnce(&mut Patch, &NodeCatalog) + Send + 'static) {
        let label = label.to_owned();
        self.change(move |tab| tab.edit(&label, change));
    }

    /// See [`Tab::arrange`].
    pub fn arrange(
        &mut self,
        label: &'static str,
        change: impl FnOnce(&mut Patch, &NodeCatalog) -> Outcome + Send + 'static,
    ) {
        self.change(move |tab| _ = tab.arrange(label, change));
    }

    pub fn set(&mut self, label: &str, slot: Slot, value: Value) {
        self.edit(label, move |patch, catalog| slot.set(patch, &catalog.registry, Some(value)));
    }

    pub fn set_terms(&mut self, label: &str, input: &NodeInput, terms: Vec<Value>) {
        let input = input.clone();
        self.edit(label, move |patch, catalog| input.set_terms(patch, &catalog.registry, terms));
    }

    pub fn disconnect(&mut self, wire: &str, input: &NodeInput) {
        let wire = wire.to_owned();
        let input = input.clone();
        self.edit("Disconnect", move |patch, catalog| wires::disconnect(patch, catalog, &wire, &input));
    }

    /// Hands an input to the game.
    pub fn expose(&mut self, input: &NodeInput) {
        let input = input.clone();
        self.edit("Add a parameter", move |patch, catalog| _ = params::expose(patch, catalog, &input));
    }

    pub fn rename_node(&mut self, old: &str, typed: &str) {
        let old = old.to_owned();
        let new = typed.trim().to_owned();
        self.change(move |tab| tab.rename(&old, &new));
    }

    pub fn rename_param(&mut self, old: &str, typed: &str) {
        let old = old.to_owned();
        let new = typed.trim().trim_start_matches('$').to_owned();
        self.project(ProjectCommand::RenameParam { old, new });
    }

    pub fn toggle_lock(&mut self, input: &NodeInput) {
        let slot = input.slot.clone();
        self.edit("Lock a value", move |patch, _| locks::toggle(patch, &slot));
    }

    /// See [`Tab::plug`].
    pub fn plug(&mut self, wire: &str, input: &NodeInput, how: Plug) {
        let wire = wire.to_owned();
        let input = input.clone();
        self.change(move |tab| tab.plug(&wire, &input, how));
    }

    /// See [`Tab::change_trial`].
    pub fn change_trial(&mut self, label: &'static str, change: impl FnOnce(&mut Trial) + Send + 'static) {
        self.change(move |tab| tab.change_trial(label, change));
    }

    /// Selects these nodes, and nothing else.
    pub fn select(&mut self, ids: impl IntoIterator<Item = String>) {
        let ids = Vec::from_iter(ids);
        self.change(|tab| tab.select(ids));
    }

    /// It goes ahead of the keys of this frame, so that a save includes what was being typed.
    pub fn project(&mut self, command: ProjectCommand) {
        let is_the_projects = |waiting: &&EditorCommand| matches!(waiting, EditorCommand::Project(_));
        let place = self.waiting.iter().take_while(is_the_projects).count();
        self.waiting.insert(place, EditorCommand::Project(command));
    }

    pub fn change_mixer(&mut self, change: impl FnOnce(&mut OpenMixer) + Send + 'static) {
        self.mixer_changes.push(Box::new(change));
    }

    /// See [`OpenMixer::edit`].
    pub fn edit_mixer(
        &mut self,
        label: &'static str,
        change: impl FnOnce(&mut MixerFile) -> Outcome + Send + 'static,
    ) {
        self.change_mixer(move |mixer| _ = mixer.edit(label, change));
    }

    pub fn apply_mixer_changes(&mut self, mixer: &mut OpenMixer) {
        self.mixer_changes.drain(..).for_each(|change| change(mixer));
    }

    /// Makes the changes that have been asked for, in order.
    pub fn apply_changes(&mut self, tab: &mut Tab) {
        self.waiting.extend(self.changes.drain(..).filter_map(|change| change(tab)));
    }

    pub fn take_waiting(&mut self) -> Vec<EditorCommand> {
        std::mem::take(&mut self.waiting)
    }
}
