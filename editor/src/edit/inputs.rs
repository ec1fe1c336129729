//! A node's descriptor, spelled out as one flat list of the values that it takes.

use std::collections::HashMap;

use indexmap::IndexMap;
use patchcue_graph::{Node, Param, Patch, Value};
use patchcue_nodes::{Field, Form, Kind, Output, PortType, Registry};

use super::{OUTPUT, Slot, Step};

/// What describes the nodes of one patch.
#[derive(Clone, Default)]
pub struct Catalog {
    pub registry: Registry,
    /// What each subpatch takes, by its path as written.
    pub interfaces: HashMap<String, Interface>,
}

#[derive(Clone, Default, PartialEq)]
pub struct Interface {
    pub params: IndexMap<String, Param>,
    pub triggers: Vec<String>,
}

/// One value of a node: a field, a list's entry, a segment's number or a subpatch's parameter.
#[derive(Clone, Debug)]
pub struct Input {
    pub slot: Slot,
    pub label: String,
    /// Its form is never a list.
    pub field: Field,
    /// The names that a subpatch's parameter takes.
    pub choices: Vec<String>,
    /// Leaving it out is an error, or would move the entries after it.
    pub is_required: bool,
    /// No descriptor lists it.
    pub is_unknown: bool,
}

impl Input {
    pub fn new(slot: Slot, label: impl Into<String>, field: Field) -> Self {
        Self { slot, label: label.into(), field, choices: Vec::new(), is_required: false, is_unknown: false }
    }

    pub fn output() -> Self {
        Self::new(Slot::output(), "input", Field::audio("output").doc("What is heard."))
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

    pub fn accepts(&self, wire: PortType) -> bool {
        self.port() == Some(wire) || (self.port(), wire) == (Some(PortType::Signal), PortType::Trigger)
    }

    pub fn is_list_entry(&self) -> bool {
        matches!(self.slot.steps.last(), Some(Step::Index(_)))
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
        self.slot.get(patch).into_iter().for_each(|value| flatten(value, &mut terms));
        terms
    }

    /// The wire or `$name` that one of its terms is, if it is one.
    pub fn reference<'p>(&self, term: &'p Value) -> Option<&'p str> {
        match term {
            Value::Text(text) if self.port().is_some() && !self.choices.contains(text) => Some(text),
            _ => None,
        }
    }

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

impl Catalog {
    pub fn kind(&self, patch: &Patch, id: &str) -> Option<&'static Kind> {
        self.registry.get(&patch.nodes.get(id)?.kind)
    }

    pub fn outputs(&self, patch: &Patch, id: &str) -> &'static [Output] {
        let unknown: &[Output] = const { &[Output::signal("out")] };
        if id == OUTPUT { &[] } else { self.kind(patch, id).map_or(unknown, |kind| kind.outputs) }
    }

    /// The inputs of every node, and the output.
    pub fn all_inputs(&self, patch: &Patch) -> Vec<Input> {
        patch.nodes.keys().flat_map(|id| self.inputs(patch, id)).chain([Input::output()]).collect()
    }

    /// A list of wires ends in one entry that is not written yet.
    pub fn inputs(&self, patch: &Patch, id: &str) -> Vec<Input> {
        let Some(node) = patch.nodes.get(id) else {
            return Vec::from_iter((id == OUTPUT).then(Input::output));
        };
        let fields = self.kind(patch, id).map_or(&[][..], |kind| kind.fields);
        let mut inputs = Vec::new();
        for field in fields {
            let slot = Slot::new(id, field.name);
            let entries = match node.fields.get(field.name) {
                Some(Value::List(entries)) => entries.as_slice(),
                other => other.map_or(&[][..], std::slice::from_ref),
            };
            match field.form {
                Form::Signals | Form::Clips => inputs.extend((0..=entries.len()).map(|index| {
                    let form = if field.form == Form::Clips { Form::Clip } else { Form::Signal };
                    let label = format!("{} {}", field.name.trim_end_matches('s'), index + 1);
                    let is_required = form == Form::Signal && index + 1 < entries.len();
                    Input { is_required, ..Input::new(slot.index(index), label, field.form(form)) }
                })),
                Form::Items(kinds) => inputs.extend(entries.iter().enumerate().flat_map(|(index, entry)| {
                    let described = kinds
                        .iter()
                        .find(|known| matches!(entry, Value::Item { kind, .. } if kind == known.name));
                    let item = slot.index(index);
                    described.into_iter().flat_map(|kind| kind.fields).map(move |part| {
                        let label =
                            format!("{} {} {}", field.name.trim_end_matches('s'), index + 1, part.name);
                        Input { is_required: true, ..Input::new(item.key(part.name), label, *part) }
                    })
                })),
                Form::Params => inputs.extend(self.bindings(node, &slot)),
                _ => inputs.push(Input::new(slot, field.name, *field)),
            }
        }
        let unknown = node.fields.keys().filter(|name| fields.iter().all(|field| field.name != *name));
        inputs.extend(unknown.map(|name| unknown_input(Slot::new(id, name), name)));
        inputs
    }

    fn bindings(&self, node: &Node, slot: &Slot) -> Vec<Input> {
        let mut inputs = Vec::new();
        if let Some(interface) = self.path_of(node).and_then(|path| self.interfaces.get(path)) {
            inputs.extend(interface.params.iter().map(|(name, param)| Input {
                choices: param.choices.clone(),
                ..Input::new(slot.key(name), name, super::params::describe(param))
            }));
            inputs.extend(
                interface.triggers.iter().map(|name| Input::new(slot.key(name), name, Field::trigger(""))),
            );
        }
        if let Some(Value::Map(written)) = node.fields.get(&slot.field) {
            let unknown: Vec<_> =
                written.keys().filter(|name| inputs.iter().all(|i| i.label != **name)).collect();
            inputs.extend(unknown.into_iter().map(|name| unknown_input(slot.key(name), name)));
        }
        inputs
    }

    /// The file that a node names.
    pub fn path_of<'n>(&self, node: &'n Node) -> Option<&'n str> {
        let field = self.registry.get(&node.kind)?.fields.iter().find(|field| field.form == Form::Path)?;
        let Value::Text(path) = node.fields.get(field.name)? else { return None };
        Some(path)
    }
}

fn unknown_input(slot: Slot, name: &str) -> Input {
    Input { is_unknown: true, ..Input::new(slot, name, Field::signal("", 0.0)) }
}
