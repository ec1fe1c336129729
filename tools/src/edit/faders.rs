//! The level of one wire in a sum.
//!
//! It is the gain of the wire's own node, if that has one and nothing else reads the node. Otherwise
//! the first move of the fader puts a `Gain` into the wire.

use patchcue_graph::{Entry, Node, Patch, Resolved, Value, split_wire};
use patchcue_nodes::kinds::gain;
use patchcue_nodes::{Field, Form, Kind, PortType, Unit};

use super::{NodeCatalog, NodeInput, Outcome, nodes, travel, wires};
use crate::analysis::{decibels, from_decibels};

/// How many wires read each node.
pub struct Readers<'g> {
    graph: &'g Resolved,
    counts: Vec<usize>,
}

impl<'g> Readers<'g> {
    /// Those of the outermost patch.
    pub fn new(graph: &'g Resolved) -> Self {
        let mut counts = vec![0; graph.sites().len()];
        let inlets = graph.sites().iter().flat_map(|site| &site.inlets);
        for site in inlets.filter(|inlet| inlet.entry != Entry::Across).flat_map(|inlet| inlet.sites()) {
            counts[site] += 1;
        }
        Self { graph, counts }
    }

    fn is_read_once(&self, id: &str) -> bool {
        self.graph.root().node_site(id).is_some_and(|site| self.counts[site] == 1)
    }
}

/// One wire of a sum, and what sets its level.
#[derive(Clone, Debug)]
pub struct Fader {
    /// The sum.
    pub input: NodeInput,
    /// The wire, as it is written there.
    pub wire: String,
    /// The node that it comes from, before any that only set its level or its start.
    pub source: String,
    /// The gain, or the level in decibels, if there is one yet.
    pub level: Option<NodeInput>,
    /// The `Delay` that it passes only to start later, if there is one.
    pub(super) wait: Option<String>,
}

fn is_wait(node: &Node) -> bool {
    let is = |field: &str, number: f32| node.fields.get(field) == Some(&Value::Number(number));
    node.kind == "Delay" && is("mix", 1.0) && is("feedback", 0.0)
}

impl Fader {
    /// One for each signal that is wired straight into `input`.
    pub fn all(patch: &Patch, catalog: &NodeCatalog, readers: &Readers, input: &NodeInput) -> Vec<Self> {
        let wired = input.terms(patch).into_iter().filter_map(|term| input.reference(term));
        let signals = wired.filter(|wire| wires::carries(readers.graph, wire) == Some(PortType::Signal));
        signals.map(|wire| Self::new(patch, catalog, readers, input, wire)).collect()
    }

    fn new(patch: &Patch, catalog: &NodeCatalog, readers: &Readers, input: &NodeInput, wire: &str) -> Self {
        let source = split_wire(wire).0.to_owned();
        let mut fader = Self { input: input.clone(), wire: wire.into(), source, level: None, wait: None };
        // A fader and a wait, in either order, and then the source itself.
        for _ in 0..3 {
            let id = fader.source.clone();
            let Some(node) = patch.nodes.get(&id).filter(|node| !node.bypass && readers.is_read_once(&id))
            else {
                break;
            };
            fader.level = fader.level.or_else(|| own_level(patch, catalog, &id));
            let Some(Value::Text(before)) = node.fields.get("input") else { break };
            let before = split_wire(before).0;
            if !patch.nodes.contains_key(before) {
                break;
            } else if is_wait(node) {
                fader.wait = Some(id);
            } else if node.kind != gain::KIND.name || !id.contains("_level") {
                break;
            }
            fader.source = before.into();
        }
        fader
    }

    /// Its linear gain, with each parameter at its default.
    pub fn gain(&self, patch: &Patch) -> f32 {
        match &self.level {
            Some(level) if level.field.unit == Unit::Decibels => from_decibels(level.nominal(patch)),
            Some(level) => level.nominal(patch),
            None => 1.0,
        }
    }

    /// Gives the id of the node that it had to add, if any.
    pub fn set_gain(&self, patch: &mut Patch, catalog: &NodeCatalog, gain: f32) -> Outcome<Option<String>> {
        let Some(level) = &self.level else {
            if gain == 1.0 {
                return Ok(None);
            }
            return self.insert(patch, catalog, &gain::KIND, "level", &[("gain", gain)]).map(Some);
        };
        let is_plain = matches!(level.terms(patch)[..], [] | [Value::Number(_)]);
        let value = match level.field.unit {
            Unit::Decibels => travel::round_at(decibels(gain).max(level.field.min), 10.0, 3),
            // A range or a scaled input would never come back from zero.
            _ if !is_plain => gain.max(0.001),
            _ => gain,
        };
        let by_ratio = NodeInput { field: level.field.log_slider(0.001, 1.0), ..level.clone() };
        let moved = if level.field.unit == Unit::Gain { &by_ratio } else { level }.moved_to(patch, value);
        level.slot.set(patch, &catalog.registry, moved);
        Ok(None)
    }

    /// Puts a new node into the wire, named after the source and `job`.
    pub(super) fn insert(
        &self,
        patch: &mut Patch,
        catalog: &NodeCatalog,
        kind: &Kind,
        job: &str,
        numbers: &[(&str, f32)],
    ) -> Outcome<String> {
        let at = patch.layout.get(split_wire(&self.wire).0).copied().unwrap_or_default();
        let id = nodes::add_named(patch, kind, &format!("{}_{job}", self.source), at);
        nodes::set_numbers(patch, catalog, &id, numbers);
        wires::insert(patch, catalog, &self.wire, &self.input, &id)?;
        Ok(id)
    }
}

/// The field that scales all of a node's output, unless a wire or a bare parameter sets it.
fn own_level(patch: &Patch, catalog: &NodeCatalog, id: &str) -> Option<NodeInput> {
    let is_level = |field: &&Field| {
        field.form == Form::Signal
            && matches!((field.name, field.unit), ("gain", Unit::Gain) | ("level", Unit::Decibels))
    };
    let field = catalog.kind(patch, id)?.fields.iter().find(is_level)?;
    let input = NodeInput::new(super::Slot::new(id, field.name), field.name, *field);
    let is_free = match input.terms(patch)[..] {
        [] => true,
        [Value::Number(number)] => *number >= 0.0 || field.unit == Unit::Decibels,
        [Value::Text(_)] => false,
        [_] => {
            input.references(patch).iter().all(|wire| wire.starts_with('$'))
                && (input.nominal(patch) > 0.0 || field.unit == Unit::Decibels)
        }
        _ => false,
    };
    is_free.then_some(input)
}
