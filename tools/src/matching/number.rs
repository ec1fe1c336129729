//! One number of a patch, or several that have to move as one, such as the ends of a `Map`.

use patchcue_graph::{Patch, Value};
use patchcue_nodes::{Field, Registry, Unit};

use super::spans::{self, LEAST_WIDTH, is_fraction, node_of};
use crate::edit::NodeInput;
use crate::edit::travel::round_at;

/// What an octave adds to the ends of a fraction, whose span a ratio would change.
const FRACTION_STEP: f32 = 0.25;
const NO_STOPS: [f32; 2] = [f32::NEG_INFINITY, f32::INFINITY];

pub struct Number {
    pub input: NodeInput,
    /// The other end, if `input` is the first end of a node's range.
    other_end: Option<NodeInput>,
    /// What an octave adds, if it does not move by ratios.
    step: Option<f32>,
    /// How many octaves it moves down and up before its leading end stops, and only the other goes on.
    stops: [f32; 2],
}

impl Number {
    /// The number that `input` leads, if it can move. `free` has the inputs that may, and `all` every one.
    pub fn of(patch: &Patch, input: &NodeInput, free: &[&NodeInput], all: &[NodeInput]) -> Option<Self> {
        let Some(ends) = spans::ends(patch, &input.slot.node)
            .filter(|ends| ends.iter().any(|(name, _)| *name == input.slot.field))
        else {
            let step = match input.slot.get(patch) {
                Some(Value::Scaled(scaled)) if scaled.curve.is_none() => {
                    step_of_ends(&input.field, scaled.ends.each_ref())
                }
                _ => step_of(&input.field),
            };
            return Some(Self { input: input.clone(), other_end: None, step, stops: NO_STOPS });
        };
        let id = &input.slot.node;
        let values = ends.each_ref().map(|(_, value)| value);
        let has_wired_end =
            values.iter().flat_map(|end| end.terms()).any(|term| matches!(term, Value::Text(_)));
        if input.slot.field != ends[0].0 || has_wired_end {
            return None;
        }
        let other_end = free.iter().find(|other| other.slot.node == *id && other.slot.field == ends[1].0)?;

        let count_in = |wires: Vec<&str>| wires.into_iter().filter(|wire| node_of(wire) == id).count();
        let readers = Vec::from_iter(all.iter().filter(|reader| count_in(reader.references(patch)) > 0));
        // A `Map` or a scaled input expects the range as it is, and has ends of its own to move.
        let rescales = |reader: &&NodeInput| {
            let added = reader.terms(patch).into_iter().filter_map(|term| reader.reference(term)).collect();
            count_in(added) < count_in(reader.references(patch))
                || reader.field.name == "input" && spans::ends(patch, &reader.slot.node).is_some()
        };
        if readers.iter().any(rescales) {
            return None;
        }
        let is_curved = patch.nodes[id].fields.get("curve") == Some(&Value::Name("Exponential".into()));
        let step =
            readers.first().filter(|_| !is_curved).and_then(|reader| step_of_ends(&reader.field, values));
        Some(Self { input: input.clone(), other_end: Some((*other_end).clone()), step, stops: NO_STOPS })
    }

    /// Takes how far it can move down and up as a whole, and gives how far it can move at all. The range of a
    /// fraction goes further by growing narrower, or a patch's damping could never be much above its own.
    pub fn reach_from(&mut self, patch: &Patch, whole: [f32; 2]) -> [f32; 2] {
        if self.step != Some(FRACTION_STEP) {
            return whole;
        }
        self.stops = whole;
        let [low, high] = self.span(patch);
        let further = 0.95 * (1.0 - LEAST_WIDTH) * (high - low) / FRACTION_STEP;
        [whole[0] - further, whole[1] + further]
    }

    fn span(&self, patch: &Patch) -> [f32; 2] {
        let spans = self.inputs().map(|input| spans::span(patch, &Value::sum(written(patch, input)), 0));
        spans.reduce(spans::union).unwrap_or_default()
    }

    /// Whether it is one plain number, which only its own field limits.
    pub fn is_plain(&self, patch: &Patch) -> bool {
        self.other_end.is_none() && matches!(self.input.terms(patch)[..], [] | [Value::Number(_)])
    }

    /// Whether moving it changes the patch. A zero that moves by ratios stays zero, so an envelope still closes.
    pub fn can_move(&self, patch: &Patch) -> bool {
        if self.is_plain(patch) && self.input.slot.get(patch).is_none() {
            return self.input.field.default != 0.0 || self.input.field.unit == Unit::Decibels;
        }
        let moves =
            |input| [-1.0, 1.0].iter().any(|&by| self.terms(patch, input, by) != written(patch, input));
        self.inputs().any(moves)
    }

    /// Writes into `moved` what it is in `patch`, moved by so many octaves.
    pub fn write(&self, patch: &Patch, octaves: f32, moved: &mut Patch, registry: &Registry) {
        for input in self.inputs() {
            input.set_terms(moved, registry, self.terms(patch, input, octaves));
        }
    }

    fn inputs(&self) -> impl Iterator<Item = &NodeInput> {
        std::iter::once(&self.input).chain(&self.other_end)
    }

    fn terms(&self, patch: &Patch, input: &NodeInput, octaves: f32) -> Vec<Value> {
        let field = &input.field;
        let [low, high] = self.span(patch);
        let moved = |number: f32| {
            let is_leading = (2.0 * number - low - high) * octaves > 0.0;
            let octaves = if is_leading { octaves.clamp(self.stops[0], self.stops[1]) } else { octaves };
            let scaled = number * octaves.exp2();
            let moved = match self.step {
                Some(step) => round_at(number + step * octaves, 1.0, 3),
                None => round_at(scaled, scaled, if field.unit == Unit::Hertz { 4 } else { 3 }),
            };
            // To clamp one end of a span would narrow it.
            if self.is_plain(patch) {
                moved.clamp(field.min.min(number), field.max.max(number))
            } else {
                moved
            }
        };
        let mut terms = written(patch, input);
        // A sum moves by an amount if one term does, and by a ratio if all do.
        let count = if self.step.is_some() { 1 } else { terms.len() };
        for term in terms.iter_mut().filter(|term| !matches!(term, Value::Text(_))).take(count) {
            *term = term.with_numbers(&moved);
        }
        terms
    }
}

/// The terms of an input, or its default.
fn written(patch: &Patch, input: &NodeInput) -> Vec<Value> {
    let terms = Vec::from_iter(input.terms(patch).into_iter().cloned());
    if terms.is_empty() { vec![Value::Number(input.field.default)] } else { terms }
}

fn step_of(field: &Field) -> Option<f32> {
    match field.unit {
        Unit::Decibels => Some(6.0),
        Unit::Semitones => Some(12.0),
        Unit::Cents => Some(100.0),
        _ => None,
    }
}

/// The step of two ends that `field` reads. A fraction that starts from nothing still does.
fn step_of_ends(field: &Field, ends: [&Value; 2]) -> Option<f32> {
    step_of(field).or((is_fraction(field) && !ends.contains(&&Value::Number(0.0))).then_some(FRACTION_STEP))
}
