//! What is wrong with a tab's patch, by node.

use egui::Color32;
use patchcue_graph::{Diagnostic, Place};
use patchcue_tools::edit::{OUTPUT, Slot};

use super::Tab;
use crate::theme;

#[derive(Clone)]
pub struct TabProblem {
    pub node: Option<String>,
    pub field: Option<String>,
    pub text: String,
    /// It keeps the patch from playing.
    pub is_error: bool,
    /// What its node's `allow` would name to let it pass.
    pub allowance: Option<String>,
}

#[derive(Default)]
pub struct TabProblems {
    /// The compiler's, for the patch as it is now.
    pub errors: Vec<TabProblem>,
    /// What a game that loads its folder would refuse.
    pub refusals: Vec<TabProblem>,
    /// Those of the last check. An edit to the sound drops them.
    pub findings: Vec<TabProblem>,
    /// The presets that set a parameter which has been renamed or removed.
    pub presets: Vec<TabProblem>,
}

impl TabProblem {
    /// A fault in the tab's own file.
    pub fn at(place: &Place, text: String, is_error: bool) -> Self {
        let (node, field, text) = match place {
            Place::Node(node) => (Some(node.clone()), None, text),
            Place::Field { node, field } => (Some(node.clone()), Some(field.clone()), text),
            Place::Top(field) if field == "output" => (Some(OUTPUT.into()), None, text),
            Place::Top(name) | Place::Param(name) => (None, None, format!("{name}: {text}")),
            Place::File => (None, None, text),
        };
        Self { node, field, text, is_error, allowance: None }
    }

    pub fn wording(diagnostic: &Diagnostic) -> String {
        match &diagnostic.help {
            Some(help) => format!("{}; {help}", diagnostic.message),
            None => diagnostic.message.clone(),
        }
    }

    pub fn color(&self) -> Color32 {
        if self.is_error { theme::ERROR } else { theme::WARNING }
    }
}

impl Tab {
    /// Whether an error keeps its edits from being heard. One in a node that is not wired in does not.
    pub fn is_held_back(&self) -> bool {
        let node = |error: &TabProblem| self.diagram.nodes.get(error.node.as_ref()?);
        self.problems.errors.iter().any(|error| node(error).is_none_or(|node| node.is_heard))
    }
}

impl TabProblems {
    pub fn all(&self) -> impl Iterator<Item = &TabProblem> {
        self.errors.iter().chain(&self.refusals).chain(&self.presets).chain(&self.findings)
    }

    pub fn of_node<'a>(&'a self, id: &'a str) -> impl Iterator<Item = &'a TabProblem> {
        self.all().filter(move |problem| problem.node.as_deref() == Some(id))
    }

    pub fn of_field<'a>(&'a self, slot: &'a Slot) -> impl Iterator<Item = &'a TabProblem> {
        self.of_node(&slot.node).filter(|problem| problem.field.as_ref() == Some(&slot.field))
    }
}
