//! One order of undo for the project's changes and the edits of the document in front.
//!
//! A change to the project notes how many steps each open document had. It is the next to be undone once the
//! document in front is back there.

use std::collections::HashMap;
use std::sync::Arc;

use patchcue_graph::Document;
use patchcue_tools::edit::mixer::MixerDocument;
use patchcue_tools::project::Change;

use super::OpenProject;
use crate::tab::Tab;

#[derive(Clone, Copy, PartialEq)]
pub enum Direction {
    Undo,
    Redo,
}

#[derive(Clone, Copy, PartialEq)]
pub enum StepOwner {
    Project,
    Mixer,
    Tab,
}

/// A change that has been carried out, which may itself be the undoing of another.
pub struct ProjectStep {
    pub label: String,
    pub change: Arc<Change>,
    /// The depth of each history at the time, by the tab's id. The mixer has none.
    pub depths: HashMap<Option<u64>, usize>,
    /// What it made of the documents in each tab, and of the mixer: before and after.
    pub documents: HashMap<u64, [[Arc<Document>; 2]; 2]>,
    pub mixers: [[Arc<MixerDocument>; 2]; 2],
}

impl OpenProject {
    /// The steps that going in this direction takes back, the next one last.
    pub fn steps_mut(&mut self, direction: Direction) -> &mut Vec<ProjectStep> {
        if direction == Direction::Undo { &mut self.done } else { &mut self.undone }
    }

    /// How many steps the document in front has now, and how many it had at `step`.
    fn depths(&self, tab: &Tab, step: &ProjectStep) -> [usize; 2] {
        let (key, now) = match self.mixer.is_in_front {
            true => (None, self.mixer.history.depth()),
            false => (Some(tab.id), tab.history.depth()),
        };
        [now, step.depths.get(&key).copied().unwrap_or(0)]
    }

    /// Whose step is the next to be undone or redone, and its label.
    pub fn next_step<'p>(&'p self, tab: &'p Tab, direction: Direction) -> Option<(StepOwner, &'p str)> {
        let mixer = &self.mixer.history;
        let own = match (self.mixer.is_in_front, direction) {
            (true, Direction::Undo) => mixer.undo_label().map(|label| (StepOwner::Mixer, label)),
            (true, Direction::Redo) => mixer.redo_label().map(|label| (StepOwner::Mixer, label)),
            (false, Direction::Undo) => tab.history.undo_label().map(|label| (StepOwner::Tab, label)),
            (false, Direction::Redo) => tab.history.redo_label().map(|label| (StepOwner::Tab, label)),
        };
        let steps = if direction == Direction::Undo { &self.done } else { &self.undone };
        let is_due = |step: &&ProjectStep| {
            let [now, then] = self.depths(tab, step);
            own.is_none() || if direction == Direction::Undo { now <= then } else { now >= then }
        };
        steps.last().filter(is_due).map(|step| (StepOwner::Project, &*step.label)).or(own)
    }

    /// A new edit ends what could be redone, as it does within a document.
    pub fn drop_outdated_steps(&mut self, tab: &Tab) {
        let depths = self.undone.last().map(|step| self.depths(tab, step));
        if depths.is_some_and(|[now, then]| now > then) {
            self.undone.clear();
        }
    }
}
