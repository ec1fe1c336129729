//! The ways in which the numbers of any patch may be moved, alone and together.

use std::collections::HashSet;

use indexmap::IndexMap;
use patchcue_graph::{Patch, Value};
use patchcue_nodes::{Flow, Form, Unit};

use crate::edit::mutate::is_mutable;
use crate::edit::travel::round_at;
use crate::edit::{NodeCatalog, NodeInput, Slot};

/// These place a sound or say where a control is read. A recording in mono tells nothing of them.
const LEFT_ALONE: [&str; 9] =
    ["pan", "spread", "width", "phase", "from_min", "from_max", "x", "variation", "sensitivity"];

/// The numbers of a patch that are free to move.
pub struct Numbers<'a> {
    patch: &'a Patch,
    catalog: &'a NodeCatalog,
    inputs: Vec<NodeInput>,
}

/// Some numbers that move by the same amount, by their indices.
pub struct Move {
    pub numbers: Vec<usize>,
    /// It may be a pitch, whose best value can lie in a narrow dip far away.
    pub is_pitch: bool,
    /// It may be a level.
    pub is_level: bool,
}

impl<'a> Numbers<'a> {
    pub fn new(patch: &'a Patch, catalog: &'a NodeCatalog, locks: &HashSet<Slot>) -> Self {
        let is_locked = |slot: &Slot| {
            locks.iter().any(|lock| {
                lock.node == slot.node && lock.field == slot.field && slot.steps.starts_with(&lock.steps)
            })
        };
        let has_number = |input: &NodeInput| match input.slot.get(patch) {
            Some(value) => {
                value.with_numbers(&|number| moved(input, number, 1.0)) != *value
                    || value.with_numbers(&|number| moved(input, number, -1.0)) != *value
            }
            None => input.field.default != 0.0 || input.field.unit == Unit::Decibels,
        };
        let mut inputs = catalog.all_inputs(patch);
        inputs.retain(|input| {
            is_mutable(input)
                && matches!(input.field.form, Form::Signal | Form::Number)
                && !LEFT_ALONE.contains(&input.field.name)
                && !is_locked(&input.slot)
                && has_number(input)
        });
        Self { patch, catalog, inputs }
    }

    pub fn count(&self) -> usize {
        self.inputs.len()
    }

    /// The patch with each number moved by its offset, in octaves.
    pub fn at(&self, offsets: &[f32]) -> Patch {
        let mut patch = self.patch.clone();
        for (input, &offset) in self.inputs.iter().zip(offsets).filter(|(_, offset)| **offset != 0.0) {
            let mut terms = Vec::from_iter(input.terms(self.patch).into_iter().cloned());
            if terms.is_empty() {
                terms.push(Value::Number(input.field.default));
            }
            // A sum moves by an amount if one term does, and by a ratio if all do.
            let count = if step_of(input).is_some() { 1 } else { terms.len() };
            for term in terms.iter_mut().filter(|term| !matches!(term, Value::Text(_))).take(count) {
                *term = term.with_numbers(&|number| moved(input, number, offset));
            }
            input.set_terms(&mut patch, &self.catalog.registry, terms);
        }
        patch
    }

    /// The widest moves first: all pitches, times or levels, then a node's list or range, then each number.
    pub fn moves(&self) -> Vec<Move> {
        let mut groups = IndexMap::<String, Vec<usize>>::new();
        let mut group = |name: &dyn Fn(&NodeInput) -> Option<String>| {
            for (index, input) in self.inputs.iter().enumerate() {
                if let Some(name) = name(input) {
                    groups.entry(name).or_default().push(index);
                }
            }
        };
        group(&|input| {
            matches!(input.field.unit, Unit::Hertz | Unit::Seconds).then(|| format!("{:?}", input.field.unit))
        });
        group(&|input| (input.field.flow == Flow::Level).then(|| "levels".into()));
        group(&|input| {
            let name = match input.field.name {
                "to_min" | "to_max" | "min" | "max" | "start" | "to" => "ends",
                name if !input.slot.steps.is_empty() => name,
                _ => return None,
            };
            Some(format!("{}.{name}", input.slot.node))
        });
        group(&|input| input.slot.steps.is_empty().then(|| format!("{:?}", input.slot)));
        group(&|input| (!input.slot.steps.is_empty()).then(|| format!("{:?}", input.slot)));
        let mut seen = HashSet::new();
        let describe = |numbers: Vec<usize>| {
            let NodeInput { field, slot, .. } = &self.inputs[numbers[0]];
            let is_one_of_list = numbers.len() == 1 && !slot.steps.is_empty();
            Move {
                is_pitch: matches!(field.unit, Unit::Hertz | Unit::Semitones) || field.name == "to_min",
                is_level: (matches!(field.unit, Unit::Gain | Unit::Decibels)
                    && field.name != "boost"
                    && !is_one_of_list)
                    || (matches!(field.name, "start" | "to")
                        && field.unit == Unit::None
                        && (numbers.len() > 1 || !is_one_of_list)),
                numbers,
            }
        };
        groups.into_values().filter(|numbers| seen.insert(numbers.clone())).map(describe).collect()
    }
}

/// What an octave adds to a number that does not move by ratios.
fn step_of(input: &NodeInput) -> Option<f32> {
    match input.field.unit {
        Unit::Decibels => Some(6.0),
        Unit::Semitones => Some(12.0),
        Unit::Cents => Some(100.0),
        _ => None,
    }
}

/// A zero that moves by ratios stays zero, so an envelope still closes.
fn moved(input: &NodeInput, number: f32, octaves: f32) -> f32 {
    let moved = match step_of(input) {
        Some(step) => round_at(number + step * octaves, 1.0, 3),
        None => round_at(
            number * octaves.exp2(),
            number * octaves.exp2(),
            if input.field.unit == Unit::Hertz { 4 } else { 3 },
        ),
    };
    moved.clamp(input.field.min.min(number), input.field.max.max(number))
}
