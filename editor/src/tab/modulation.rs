//! Letting a parameter or a wire move a value, and showing all that one moves.

use std::collections::HashSet;

use egui::Color32;
use patchcue_graph::{Patch, Value, split_wire};
use patchcue_nodes::{Flow, Form, PortType};
use patchcue_tools::edit::{NodeCatalog, NodeInput, Outcome, scaled, switch, travel, wires};

use super::Tab;
use crate::theme;

/// How a source joins an input.
#[derive(Clone, Copy, PartialEq)]
pub enum Plug {
    /// It moves the value around where it is.
    Modulate,
    /// As it is if it gives values in the input's units, such as hertz. Otherwise it modulates.
    Fit,
    /// It takes the value's place.
    Replace,
    /// It is added to the value.
    Add,
}

/// A source that is pointed at, and all that it moves.
pub struct Pointed {
    pub source: String,
    pub color: Color32,
    /// It, and the controls that pass it on.
    carriers: HashSet<String>,
    /// The nodes that read any of those, in the patch's order.
    pub nodes: Vec<String>,
}

impl Pointed {
    pub fn moves(&self, patch: &Patch, input: &NodeInput) -> bool {
        input.references(patch).into_iter().any(|wire| self.carries(wire))
    }

    pub fn carries(&self, wire: &str) -> bool {
        self.carriers.contains(split_wire(wire).0)
    }
}

/// Whether it is a number that a source can move.
pub fn is_movable(input: &NodeInput) -> bool {
    input.field.form == Form::Signal && input.field.flow != Flow::Audio && !input.is_unknown
}

/// The lowest and highest value of a source, by its own settings where those tell, and else as `seen`.
fn span(patch: &Patch, catalog: &NodeCatalog, wire: &str, seen: Option<[f32; 2]>) -> [f32; 2] {
    if let Some(param) = wire.strip_prefix('$').and_then(|name| patch.params.get(name)) {
        return [param.min, param.max];
    }
    let Some(node) = patch.nodes.get(wire) else { return seen.unwrap_or([0.0, 1.0]) };
    let inputs = catalog.inputs(patch, wire);
    let span_of = |names: &[&str]| {
        let named = Vec::from_iter(inputs.iter().filter(|input| names.contains(&input.field.name)));
        let is_known = named.iter().all(|input| input.references(patch).is_empty());
        is_known
            .then(|| crate::plot::extremes(&Vec::from_iter(named.iter().map(|input| input.nominal(patch)))))
    };
    let written = match node.kind.as_str() {
        "Oscillator" | "Noise" => span_of(&["gain"]).map(|[gain, _]| [-gain.abs(), gain.abs()]),
        "Wander" | "Random" => span_of(&["min", "max"]),
        "Map" => span_of(&["to_min", "to_max"]),
        "Note" => span_of(&["tuning"]),
        "Envelope" if !node.fields.contains_key("input") => span_of(&["start", "to"]),
        _ => None,
    };
    written.or(seen).unwrap_or([0.0, 1.0])
}

/// Joins a source to an input, which has the travel of its control.
pub fn plug(
    patch: &mut Patch,
    catalog: &NodeCatalog,
    wire: &str,
    input: &NodeInput,
    how: Plug,
    seen: Option<[f32; 2]>,
) -> Outcome {
    let is_param = wire.starts_with('$');
    let graph = catalog.resolve(patch);
    if !is_param {
        wires::check(&graph, wire, input)?;
    }
    let [low, high] = span(patch, catalog, wire, seen);
    let is_by_name = switch::is_index(patch, &input.slot) || !input.choices().is_empty();
    let modulates = is_movable(input)
        && !is_by_name
        && graph.wire(wire).is_some_and(|wire| wire.carries == PortType::Signal)
        && (how == Plug::Modulate || how == Plug::Fit && !scaled::speaks_units_of(&input.field, [low, high]));
    let is_scaled_by_it = |term: &&Value| matches!(term, Value::Scaled(scaled) if scaled.by == wire);
    if modulates && !input.terms(patch).iter().any(is_scaled_by_it) {
        let over = [low, high].map(|end| travel::round_at(end, high - low, 3) + 0.0);
        let over = (!is_param && over != [0.0, 1.0] && low < high).then_some(over);
        scaled::scale_by(patch, catalog, input, wire, over);
    } else if !modulates && is_param {
        let from_node = |term: &&Value| input.reference(term).is_some_and(|wire| !wire.starts_with('$'));
        let kept = input.terms(patch).into_iter().filter(|term| from_node(term) && !is_by_name).cloned();
        let terms = kept.chain([Value::Text(wire.into())]).collect();
        input.set_terms(patch, &catalog.registry, terms);
    } else if !modulates {
        wires::connect(patch, catalog, wire, input, how == Plug::Add)?;
    }
    Ok(())
}

impl Tab {
    /// What a wire was seen to carry.
    pub fn seen(&self, wire: &str) -> Option<[f32; 2]> {
        let span = self.pictures.traces.get(split_wire(wire).0)?.span();
        Some([span.min, span.max])
    }

    /// The input with the travel that its control has. It keeps its unit, by which the compiler picks a curve.
    pub fn as_dragged(&self, input: &NodeInput) -> NodeInput {
        NodeInput { field: self.face(input).unit(input.field.unit), ..input.clone() }
    }

    pub fn plug(&mut self, wire: &str, input: &NodeInput, how: Plug) {
        let input = self.as_dragged(input);
        let seen = self.seen(wire);
        let label = if how == Plug::Modulate { "Modulate" } else { "Connect" };
        self.arrange(label, |patch, catalog| plug(patch, catalog, wire, &input, how, seen));
    }

    pub fn source_color(&self, wire: &str) -> Color32 {
        match wire.strip_prefix('$') {
            _ if self.resolved.wire(wire).is_none() => theme::ERROR,
            Some(name) => self.patch.params.get_index_of(name).map_or(theme::TRIGGER, theme::param),
            None => theme::CONTROL.lerp_to_gamma(theme::TEXT, 0.45),
        }
    }

    pub fn point_at(&mut self, source: Option<String>) {
        if source.as_ref() == self.pointed.as_ref().map(|pointed| &pointed.source) {
            return;
        }
        self.pointed = source.map(|source| self.moved_by(source));
        self.repaint();
    }

    pub(super) fn moved_by(&self, source: String) -> Pointed {
        let sites = self.resolved.sites();
        let mut carriers = HashSet::from([split_wire(&source).0.to_owned()]);
        loop {
            let readers = sites.iter().filter(|site| {
                let mut read = site.inlets.iter().flat_map(|inlet| inlet.sites()).map(|read| &sites[read]);
                site.within.is_none()
                    && read.any(|read| read.within.is_none() && carriers.contains(&read.name))
            });
            let nodes = Vec::from_iter(readers.map(|site| site.name.clone()));
            let known = carriers.len();
            carriers.extend(nodes.iter().filter(|id| self.diagram.units.is_control(id)).cloned());
            if carriers.len() == known {
                return Pointed { color: self.source_color(&source), source, carriers, nodes };
            }
        }
    }
}
