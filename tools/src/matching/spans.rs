//! How far parameters and chance can take each input, so that a fit leaves them room to act.

use patchcue_graph::{Patch, Value};
use patchcue_nodes::{Field, Unit};

use crate::edit::{NodeInput, Slot};

/// The kinds whose output lies between two of their fields, and the defaults of those.
const RANGES: [(&str, [(&str, f32); 2]); 3] = [
    ("Map", [("to_min", 0.0), ("to_max", 1.0)]),
    ("Random", [("min", 0.0), ("max", 1.0)]),
    ("Wander", [("min", -1.0), ("max", 1.0)]),
];
/// How many such nodes are followed, one behind the other.
const DEPTH: usize = 3;
/// A fraction keeps at least this much of its span.
pub const LEAST_WIDTH: f32 = 0.5;

/// The two fields between which a node's output lies, and their values, if it is of such a kind.
pub fn ends(patch: &Patch, id: &str) -> Option<[(&'static str, Value); 2]> {
    let node = patch.nodes.get(id)?;
    let (_, ends) = RANGES.iter().find(|(kind, _)| *kind == node.kind)?;
    Some(ends.map(|(name, default)| (name, node.fields.get(name).cloned().unwrap_or(Value::Number(default)))))
}

/// The node that a wire comes from.
pub fn node_of(wire: &str) -> &str {
    wire.split_once('.').map_or(wire, |(node, _)| node)
}

pub fn is_fraction(field: &Field) -> bool {
    field.unit == Unit::None && (field.min, field.max) == (0.0, 1.0)
}

pub fn union(a: [f32; 2], b: [f32; 2]) -> [f32; 2] {
    [a[0].min(b[0]), a[1].max(b[1])]
}

/// The least and the most that a value can be. A wire of any other kind counts for nothing.
pub fn span(patch: &Patch, value: &Value, depth: usize) -> [f32; 2] {
    let between = |[a, b]: [[f32; 2]; 2]| union(a, b);
    match value {
        Value::Number(number) => [*number; 2],
        Value::Range { min, max } => [*min, *max],
        Value::List(terms) => terms
            .iter()
            .map(|term| span(patch, term, depth))
            .fold([0.0; 2], |a, b| [a[0] + b[0], a[1] + b[1]]),
        Value::Scaled(scaled) => between(scaled.ends.each_ref().map(|end| span(patch, end, depth))),
        Value::Text(text) => match text.strip_prefix('$') {
            Some(name) => patch.params.get(name).map_or([0.0; 2], |param| [param.min, param.max]),
            None => ends(patch, node_of(text))
                .filter(|_| depth > 0)
                .map_or([0.0; 2], |ends| between(ends.map(|(_, end)| span(patch, &end, depth - 1)))),
        },
        _ => [0.0; 2],
    }
}

/// What the span of one input has to keep to.
pub struct Room {
    slot: Slot,
    /// The range of its field, or as far past that as it was already.
    limits: [f32; 2],
    least_width: f32,
}

impl Room {
    /// Nothing for a plain number, which is simply clamped.
    pub fn of(patch: &Patch, input: &NodeInput) -> Option<Self> {
        let value = input.slot.get(patch).filter(|value| !matches!(value, Value::Number(_)))?;
        let [low, high] = span(patch, value, DEPTH);
        Some(Self {
            slot: input.slot.clone(),
            limits: [input.field.min.min(low), input.field.max.max(high)],
            least_width: if is_fraction(&input.field) { LEAST_WIDTH * (high - low) } else { 0.0 },
        })
    }

    pub fn is_kept_by(&self, patch: &Patch) -> bool {
        self.slot.get(patch).is_none_or(|value| {
            let [low, high] = span(patch, value, DEPTH);
            low >= self.limits[0] && high <= self.limits[1] && (high - low).abs() >= self.least_width
        })
    }
}
