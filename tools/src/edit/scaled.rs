//! Making a value follow a parameter or a wire between two ends, and ending that.

use patchcue_graph::{Patch, Scaled, Scaling, Value};
use patchcue_nodes::kinds::map::Curve;
use patchcue_nodes::{Field, MAX_VALUE, Scale, Unit};

use super::travel::{self, SliderTravel};
use super::{NodeCatalog, NodeInput};

/// A new scaled input spans this ratio, or else this share of the field's slider.
const FIRST_RATIO: f32 = 4.0;
const FIRST_TRAVEL: f32 = 0.4;
/// A level spans only this ratio, so that no end is a shock.
const FIRST_LEVEL_RATIO: f32 = 2.0;
/// The octaves by which a whole drag changes the depth of one that moves by a ratio.
const DEPTH_OCTAVES: f32 = 10.0;

/// Whether a source that spans `low` to `high` gives values for this field as it is. One from 0 to 1
/// does not for a cutoff, which it would close.
pub fn speaks_units_of(field: &Field, [low, high]: [f32; 2]) -> bool {
    let is_within = low >= field.min.min(0.0) && high <= field.max;
    match field.unit {
        Unit::Hertz | Unit::PerSecond => is_within && low.abs().max(high) > 2.0,
        _ => is_within && high >= field.min,
    }
}

/// Makes the input's own value follow `by`, which is read `over` that range. If `by` is in its sum, it moves from there.
pub fn scale_by(
    patch: &mut Patch,
    catalog: &NodeCatalog,
    input: &NodeInput,
    by: &str,
    over: Option<[f32; 2]>,
) {
    let mut terms: Vec<Value> = input.terms(patch).into_iter().cloned().collect();
    let nominal = input.nominal(patch);
    terms.retain(|term| input.reference(term) != Some(by));
    let own = terms.iter().position(|term| input.reference(term).is_none());
    let new = match own {
        Some(index) => scaled(patch, &input.field, &terms.remove(index), by, over),
        None if terms.is_empty() => scaled(patch, &input.field, &Value::Number(nominal), by, over),
        // Beside a wire it is an offset, around zero.
        None => {
            let reach = match input.field.scale {
                Scale::Logarithmic => nominal.abs().max(input.field.slider.0),
                Scale::Linear => (input.field.slider.1 - input.field.slider.0) / 2.0,
            };
            scaled(patch, &Field::signal("", 0.0).slider(-reach, reach), &Value::Number(0.0), by, over)
        }
    };
    terms.insert(own.unwrap_or(0), new.into());
    input.set_terms(patch, &catalog.registry, terms);
}

/// How far its source's typical value lies from its `min` toward its `max`, from 0 to 1.
fn typical_part(patch: &Patch, scaled: &Scaled) -> f32 {
    let line = Scaling { over: scaled.source_range(&patch.params), ends: [0.0, 1.0], curve: Curve::Linear };
    line.at(scaled.typical_source(&patch.params))
}

/// `term` made to follow `by`. It is much as it was while `by` is at its typical value.
fn scaled(patch: &Patch, field: &Field, term: &Value, by: &str, over: Option<[f32; 2]>) -> Scaled {
    let mut scaled = Scaled { over, ..Scaled::new(by, term.clone(), term.clone()) };
    let value = term.typical(&patch.params, field.unit).unwrap_or(field.default);
    let part = typical_part(patch, &scaled);
    // The moves to its two ends, with this much room below and above the value. With no room
    // that way it runs the other way, and with none either way it starts from the value.
    let moves = |wanted: f32, below: f32, above: f32| {
        let reach = |before: f32, after: f32| wanted.min(before / part).min(after / (1.0 - part)).max(0.0);
        match [reach(below, above), reach(above, below)] {
            [rising, _] if rising > wanted / 20.0 => [-part * rising, (1.0 - part) * rising],
            [_, falling] if falling > wanted / 20.0 => [part * falling, (part - 1.0) * falling],
            _ => [-(wanted / 2.0).min(below), (wanted / 2.0).min(above)],
        }
    };
    let is_unbounded = field.unit == Unit::None && field.max == MAX_VALUE;
    let curve = if (field.scale == Scale::Logarithmic || is_unbounded) && value > 0.0 {
        let ratio = if field.unit == Unit::Gain { FIRST_LEVEL_RATIO } else { FIRST_RATIO };
        let octaves = moves(ratio.log2(), (value / field.min.max(0.0)).log2(), (field.max / value).log2());
        scaled.ends = octaves.map(|octaves| term.with_numbers(&|number| fit(field, number * octaves.exp2())));
        Curve::Exponential
    } else {
        let (low, high) = SliderTravel::new(field, value).ends();
        // A whole logarithmic slider is far too wide to take a share of.
        let span = if field.scale == Scale::Logarithmic { (low * high).abs().sqrt() } else { high - low };
        let shifts = moves(FIRST_TRAVEL * span, (value - low).max(0.0), high - value);
        scaled.ends = shifts.map(|shift| term.with_numbers(&|number| fit(field, number + shift)));
        Curve::Linear
    };
    scaled.curve = (scaled.curve_in(field.unit) != curve).then_some(curve);
    scaled
}

fn fit(field: &Field, number: f32) -> f32 {
    travel::fit(field, travel::round_at(number, number, 4))
}

/// A scaled input with its ends drawn apart by `amount` of a whole drag, or together and past each other
/// if that is below 0. Its typical value stays, for as long as the ends have room.
pub fn deepened(patch: &Patch, field: &Field, scaled: &Scaled, amount: f32) -> Scaled {
    let part = typical_part(patch, scaled);
    let curve = scaled.curve_in(field.unit);
    let scaling = scaled.scaling(&patch.params, field.unit);
    let size = scaling.ends[0].abs().max(scaling.ends[1].abs());
    let (low, high) = SliderTravel::new(field, size).ends();
    let span = if field.scale == Scale::Logarithmic && size > 0.0 { 4.0 * size } else { 2.0 * (high - low) };
    let mut deeper = scaled.clone();
    for (end, share) in deeper.ends.iter_mut().zip([-part * amount, (1.0 - part) * amount]) {
        *end = end.with_numbers(&|number| match curve {
            _ if share == 0.0 => number,
            Curve::Exponential => travel::fit(field, travel::round(number * (share * DEPTH_OCTAVES).exp2())),
            // A level or a time that was positive is not turned over.
            Curve::Linear if field.scale == Scale::Logarithmic && number >= 0.0 => {
                travel::fit(field, travel::round((number + share * span).max(0.0)))
            }
            Curve::Linear => travel::fit(field, travel::round_at(number + share * span, span / 2.0, 3)),
        });
    }
    deeper.curve = scaled.curve.or((deeper.curve_in(field.unit) != curve).then_some(curve));
    deeper
}

/// What a scaled input is while its source is at its typical value: one of its ends, a constant or a range.
pub fn unscaled(patch: &Patch, field: &Field, scaled: &Scaled) -> Value {
    let source = scaled.typical_source(&patch.params);
    if let Some(end) = scaled.source_range(&patch.params).iter().rposition(|&end| end == source) {
        return scaled.ends[end].clone();
    }
    let span = Value::from(scaled.clone()).typical_span(&patch.params, field.unit).unwrap_or_default();
    match span.map(|number| travel::round_at(number, number, 5)) {
        [min, max] if min == max => Value::Number(min),
        [min, max] => Value::Range { min, max },
    }
}
