//! A node's descriptor, spelled out as one flat list of the values that it takes.

use std::collections::HashMap;

use indexmap::IndexMap;
use patchcue_graph::{Document, Files, Node, Param, Patch, Resolved, Value, path_beside};
use patchcue_nodes::{Field, Form, Kind, Output, Registry, Role};

use super::{NodeInput, OUTPUT, Slot};

/// What describes the nodes of one patch.
#[derive(Clone, Default)]
pub struct NodeCatalog {
    /// The kinds that its nodes may have.
    pub registry: Registry,
    /// What each subpatch takes, by its path as written.
    interfaces: HashMap<String, Interface>,
}

#[derive(Clone)]
struct Interface {
    params: IndexMap<String, Param>,
    triggers: Vec<String>,
}

impl NodeCatalog {
    /// A catalog of these kinds, which has read no subpatch.
    pub fn new(registry: Registry) -> Self {
        Self { registry, interfaces: HashMap::new() }
    }

    /// Learns the parameters and triggers of each subpatch of `patch` that it has not read yet.
    /// `path` is the file of `patch`.
    pub fn read_subpatches(&mut self, patch: &Patch, path: &str, files: &dyn Files) {
        for node in patch.nodes.values() {
            let Some(written) = self.subpatch_of(node) else { continue };
            self.interfaces.entry(written.into()).or_insert_with(|| {
                let graph = Resolved::load(&self.registry, files, &path_beside(path, written));
                let subpatch = graph.root();
                Interface { params: subpatch.params().clone(), triggers: subpatch.patch().triggers.clone() }
            });
        }
    }

    /// The graph of `patch` alone. No wire or cycle depends on what is inside a subpatch, so no file is read.
    pub fn resolve(&self, patch: &Patch) -> Resolved {
        let no_files: HashMap<String, String> = HashMap::new();
        Resolved::new(&self.registry, &no_files, &Document::Patch(Box::new(patch.clone())), "")
    }

    /// The kind of the node `id`, if both exist.
    pub fn kind(&self, patch: &Patch, id: &str) -> Option<&'static Kind> {
        self.registry.get(&patch.nodes.get(id)?.kind)
    }

    /// The outputs of the node `id`. One of an unknown kind has a single signal.
    pub fn outputs(&self, patch: &Patch, id: &str) -> &'static [Output] {
        let unknown: &[Output] = const { &[Output::signal("out")] };
        if id == OUTPUT { &[] } else { self.kind(patch, id).map_or(unknown, |kind| kind.outputs) }
    }

    /// The inputs of every node, and the output.
    pub fn all_inputs(&self, patch: &Patch) -> Vec<NodeInput> {
        patch.nodes.keys().flat_map(|id| self.inputs(patch, id)).chain([NodeInput::output()]).collect()
    }

    /// The inputs of the node `id`. A list of wires ends in one entry that is not written yet.
    pub fn inputs(&self, patch: &Patch, id: &str) -> Vec<NodeInput> {
        let Some(node) = patch.nodes.get(id) else {
            return Vec::from_iter((id == OUTPUT).then(NodeInput::output));
        };
        let fields = self.kind(patch, id).map_or(&[][..], |kind| kind.fields);
        let weights = super::recordings::weight_count(patch, id);
        let mut inputs = Vec::new();
        for field in fields {
            let slot = Slot::new(id, field.name);
            let entries = match node.fields.get(field.name) {
                Some(Value::List(entries)) => entries.as_slice(),
                other => other.map_or(&[][..], std::slice::from_ref),
            };
            match field.form {
                Form::Signals if field.name == "weights" && weights.is_some() => {
                    inputs.extend((0..weights.unwrap_or(0)).map(|index| NodeInput {
                        is_required: true,
                        ..NodeInput::new(
                            slot.index(index),
                            format!("weight {}", index + 1),
                            field.form(Form::Signal),
                        )
                    }))
                }
                Form::Signals | Form::Clips => inputs.extend((0..=entries.len()).map(|index| {
                    let form = if field.form == Form::Clips { Form::Clip } else { Form::Signal };
                    let label = format!("{} {}", field.name.trim_end_matches('s'), index + 1);
                    let is_required = form == Form::Signal && index + 1 < entries.len();
                    NodeInput { is_required, ..NodeInput::new(slot.index(index), label, field.form(form)) }
                })),
                Form::Items(kinds) => inputs.extend(entries.iter().enumerate().flat_map(|(index, entry)| {
                    let described = kinds
                        .iter()
                        .find(|known| matches!(entry, Value::Item { kind, .. } if kind == known.name));
                    let item = slot.index(index);
                    described.into_iter().flat_map(|kind| kind.fields).map(move |part| {
                        let label =
                            format!("{} {} {}", field.name.trim_end_matches('s'), index + 1, part.name);
                        NodeInput { is_required: true, ..NodeInput::new(item.key(part.name), label, *part) }
                    })
                })),
                Form::Params => inputs.extend(self.bindings(node, &slot)),
                _ => inputs.push(NodeInput::new(slot, field.name, *field)),
            }
        }
        let unknown = node.fields.keys().filter(|name| fields.iter().all(|field| field.name != *name));
        inputs.extend(unknown.map(|name| unknown_input(Slot::new(id, name), name)));
        inputs
    }

    fn bindings(&self, node: &Node, slot: &Slot) -> Vec<NodeInput> {
        let mut inputs = Vec::new();
        if let Some(interface) = self.path_of(node).and_then(|path| self.interfaces.get(path)) {
            inputs.extend(interface.params.iter().map(|(name, param)| NodeInput {
                param: Some(param.clone()),
                ..NodeInput::new(slot.key(name), name, super::params::describe(param))
            }));
            inputs.extend(
                interface
                    .triggers
                    .iter()
                    .map(|name| NodeInput::new(slot.key(name), name, Field::trigger(""))),
            );
        }
        if let Some(Value::Map(written)) = node.fields.get(&slot.field) {
            let unknown: Vec<_> =
                written.keys().filter(|name| inputs.iter().all(|i| i.label != **name)).collect();
            inputs.extend(unknown.into_iter().map(|name| unknown_input(slot.key(name), name)));
        }
        inputs
    }

    /// The file that a node plays, if it is a subpatch.
    pub fn subpatch_of<'n>(&self, node: &'n Node) -> Option<&'n str> {
        let is_subpatch = matches!(self.registry.get(&node.kind)?.role, Role::Subpatch);
        self.path_of(node).filter(|_| is_subpatch)
    }

    /// The file that a node names.
    pub fn path_of<'n>(&self, node: &'n Node) -> Option<&'n str> {
        let field = self.registry.get(&node.kind)?.fields.iter().find(|field| field.form == Form::Path)?;
        let Value::Text(path) = node.fields.get(field.name)? else { return None };
        Some(path)
    }
}

fn unknown_input(slot: Slot, name: &str) -> NodeInput {
    NodeInput { is_unknown: true, ..NodeInput::new(slot, name, Field::signal("", 0.0)) }
}
