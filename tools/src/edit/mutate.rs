//! Random neighbours of a patch.

use std::collections::{HashMap, HashSet};

use patchcue_graph::{Patch, Value};
use patchcue_nodes::dsp::Random;
use patchcue_nodes::{Field, Flow, Form, Scale, Unit};

use super::travel::{SliderTravel, round};
use super::{NodeCatalog, NodeInput, Slot, Units};

/// The octaves by which a whole drift moves pitches and times, at an `amount` of 1.
const DRIFT_OCTAVES: f32 = 2.5;

/// Where a mutation goes as a whole. Moves at random mostly cancel, and leave every mutation much the same.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Drift {
    /// From -1 for lower to 1 for higher.
    pub pitch: f32,
    /// From -1 for shorter to 1 for longer.
    pub length: f32,
}

/// `patch` with its numbers moved by up to `amount`, from 0 to 1, but for those locked. Equal values
/// of one field move together, so that a stereo pair stays a pair.
pub fn mutate(patch: &Patch, catalog: &NodeCatalog, locks: &HashSet<Slot>, amount: f32, seed: u64) -> Patch {
    mutate_toward(patch, catalog, locks, amount, seed, Drift::default())
}

/// As [`mutate`], with all its pitches and all its times moved one way too.
pub fn mutate_toward(
    patch: &Patch,
    catalog: &NodeCatalog,
    locks: &HashSet<Slot>,
    amount: f32,
    seed: u64,
    drift: Drift,
) -> Patch {
    let inputs = catalog.all_inputs(patch);
    let units = Units::new(patch, &inputs);
    let mut mutant = patch.clone();
    let random = Random::new(seed);
    let mut first_alike = HashMap::new();
    for (index, input) in inputs.iter().enumerate() {
        if locks.contains(&input.slot) || !is_mutable(input) {
            continue;
        }
        let likeness = format!("{} {:?}", input.field.name, input.terms(patch));
        let random = random.fork(*first_alike.entry(likeness).or_insert(index) as u64);
        let shift = amount * random.bipolar(0);
        let field = if input.field.unit == Unit::Gain { input.field } else { units.face(input, 0.0) };
        let octaves =
            amount * DRIFT_OCTAVES * if field.unit == Unit::Seconds { drift.length } else { drift.pitch };
        let mut written = input.terms(patch);
        let default = Value::Number(input.field.default);
        if written.is_empty() && has_character(input) {
            written.push(&default);
        }
        let terms = written.into_iter().map(|term| match input.field.form {
            Form::Choice(names) if random.unit(1) < amount * amount => {
                Value::Name(names[(random.unit(2) * names.len() as f32) as usize].into())
            }
            _ => term.with_numbers(&|number| moved(&field, number, shift, octaves)),
        });
        let terms: Vec<_> = terms.collect();
        if !terms.is_empty() {
            input.set_terms(&mut mutant, &catalog.registry, terms);
        }
    }
    mutant
}

/// Whether its default is a choice of sound, such as a pitch, and not a neutral 0 or 1.
fn has_character(input: &NodeInput) -> bool {
    input.field.form == Form::Signal
        && ![0.0, 1.0].contains(&input.field.default.abs())
        && input.slot.steps.is_empty()
}

/// Whether a mutation may change it.
pub fn is_mutable(input: &NodeInput) -> bool {
    matches!(input.field.form, Form::Signal | Form::Number | Form::Choice(_))
        && input.field.flow != Flow::Audio
        && input.choices().is_empty()
        && !input.is_unknown
}

/// Zero stays zero, so that an envelope still closes. A level moves less than a pitch or a time,
/// and never past full scale, so that no mutation is a shock.
fn moved(field: &Field, value: f32, shift: f32, drift_octaves: f32) -> f32 {
    let is_level =
        matches!(field.unit, Unit::Gain | Unit::None) && field.scale == Scale::Linear && value.abs() <= 1.0;
    let moved = match field.unit {
        _ if value == 0.0 || shift == 0.0 => return value,
        Unit::Hertz | Unit::Seconds => value * (shift + drift_octaves).exp2(),
        // A smaller bubble is a higher one.
        Unit::Millimetres => value * (shift - drift_octaves).exp2(),
        Unit::Decibels | Unit::Semitones | Unit::Turns => {
            let travel = SliderTravel::new(field, value);
            travel.value(travel.position(value) + shift / 4.0)
        }
        _ if is_level => (value * (shift / 2.0).exp2()).clamp(-1.0, 1.0),
        Unit::Gain => value * (shift / 2.0).exp2(),
        _ => value * (shift * 2.0).exp2(),
    };
    // A term of a sum may lie outside the field's range.
    round(moved).clamp(field.min.min(value), field.max.max(value))
}
