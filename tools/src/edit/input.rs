//! One value that a node takes, and what is written for it.

use patchcue_graph::{Param, Patch, Value};
use patchcue_nodes::{Field, Form, PortType, Registry};

use super::{Slot, SlotStep};

/// One value of a node: a field, a list's entry, a segment's number or a subpatch's parameter.
#[derive(Clone, Debug)]
pub struct NodeInput {
    /// Where it is written.
    pub slot: Slot,
    /// What it is called on its node, such as `segment 1 time`.
    pub label: String,
    /// Its form is never a list.
    pub field: Field,
    /// The subpatch's parameter that it sets, if it sets one.
    pub param: Option<Param>,
    /// Leaving it out is an error, or would move the entries after it.
    pub is_required: bool,
    /// No descriptor lists it.
    pub is_unknown: bool,
}

impl NodeInput {
    pub(super) fn new(slot: Slot, label: impl Into<String>, field: Field) -> Self {
        Self { slot, label: label.into(), field, param: None, is_required: false, is_unknown: false }
    }

    /// The patch's output, which takes wires as a node's input does.
    pub fn output() -> Self {
        Self::new(Slot::output(), "input", Field::audio("output").doc("What is heard."))
    }

    /// The names that it can be set to, if it sets a subpatch's parameter that has choices.
    pub fn choices(&self) -> &[String] {
        self.param.as_ref().map_or(&[], |param| &param.choices)
    }

    /// The value of one of those names.
    pub fn choice(&self, name: &str) -> Option<f32> {
        self.param.as_ref()?.choice(name)
    }

    /// The type of wire that it is made for.
    pub fn port(&self) -> Option<PortType> {
        match self.field.form {
            Form::Signal => Some(PortType::Signal),
            Form::Trigger => Some(PortType::Trigger),
            Form::Clip => Some(PortType::Clip),
            _ => None,
        }
    }

    /// Whether a wire of this type fits. A signal input takes triggers too.
    pub fn accepts(&self, wire: PortType) -> bool {
        self.port() == Some(wire) || (self.port(), wire) == (Some(PortType::Signal), PortType::Trigger)
    }

    /// Whether it is a whole entry of a list, such as one input of a `Switch`.
    pub fn is_list_entry(&self) -> bool {
        matches!(self.slot.steps.last(), Some(SlotStep::Index(_)))
    }

    /// The items of its sum.
    pub fn terms<'p>(&self, patch: &'p Patch) -> Vec<&'p Value> {
        fn flatten<'p>(value: &'p Value, terms: &mut Vec<&'p Value>) {
            match value {
                Value::List(items) => items.iter().for_each(|item| flatten(item, terms)),
                term => terms.push(term),
            }
        }
        let mut terms = Vec::new();
        if let Some(value) = self.slot.get(patch) {
            flatten(value, &mut terms);
        }
        terms
    }

    /// The wire or `$name` that one of its terms is, if it is one.
    pub fn reference<'p>(&self, term: &'p Value) -> Option<&'p str> {
        match term {
            Value::Text(text) if self.port().is_some() && self.choice(text).is_none() => Some(text),
            _ => None,
        }
    }

    /// The wires and `$names` that are written in it.
    pub fn references<'p>(&self, patch: &'p Patch) -> Vec<&'p str> {
        self.terms(patch).into_iter().filter_map(|term| self.reference(term)).collect()
    }

    /// Writes it as the sum of `terms`. With none, it goes back to its default.
    pub fn set_terms(&self, patch: &mut Patch, registry: &Registry, mut terms: Vec<Value>) {
        let value = match terms.len() {
            0 => self.is_required.then_some(Value::Number(self.field.default)),
            1 => terms.pop(),
            _ => Some(Value::List(terms)),
        };
        self.slot.set(patch, registry, value);
    }

    /// A typical value, for pictures: a range counts as its middle, and a parameter as its default.
    pub fn nominal(&self, patch: &Patch) -> f32 {
        self.unwired(patch).unwrap_or(self.field.default).clamp(self.field.min, self.field.max)
    }

    /// The typical sum of its terms that are not wires, if it has any.
    pub fn unwired(&self, patch: &Patch) -> Option<f32> {
        let parts = self.terms(patch).into_iter().filter_map(|term| match term {
            Value::Number(number) => Some(*number),
            Value::Range { min, max } => Some((min + max) / 2.0),
            Value::Text(text) => Some(patch.params.get(text.strip_prefix('$')?)?.default),
            _ => None,
        });
        parts.reduce(|a, b| a + b)
    }
}
