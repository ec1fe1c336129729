//! Making a value follow a parameter or a wire between two ends, and ending that.

use patchcue_graph::{Patch, Scaled, Scaling, Value};
use patchcue_nodes::kinds::map::Curve;
use patchcue_nodes::{Field, Scale};

use super::travel::{self, SliderTravel};
use super::{NodeCatalog, NodeInput};

/// A new scaled input spans this ratio, or else this share of the field's slider.
const FIRST_RATIO: f32 = 4.0;
const FIRST_TRAVEL: f32 = 0.4;

/// Makes the input's own value follow `by`, which is read `over` that range. If `by` is in its sum, it moves from there.
pub fn scale_by(
    patch: &mut Patch,
    catalog: &NodeCatalog,
    input: &NodeInput,
    by: &str,
    over: Option<[f32; 2]>,
) {
    let mut terms: Vec<Value> = input.terms(patch).into_iter().cloned().collect();
    let unwired = Value::Number(input.nominal(patch));
    terms.retain(|term| input.reference(term) != Some(by));
    let own = terms.iter().position(|term| input.reference(term).is_none());
    let term = match own {
        Some(index) => terms.remove(index),
        None if terms.is_empty() => unwired,
        None => Value::Number(0.0),
    };
    terms.insert(own.unwrap_or(0), scaled(patch, &input.field, &term, by, over).into());
    input.set_terms(patch, &catalog.registry, terms);
}

/// `term` made to follow `by`. It is much as it was while `by` is at its typical value.
fn scaled(patch: &Patch, field: &Field, term: &Value, by: &str, over: Option<[f32; 2]>) -> Scaled {
    let mut scaled = Scaled { over, ..Scaled::new(by, term.clone(), term.clone()) };
    let value = term.typical(&patch.params, field.unit).unwrap_or(field.default);
    let unit_line =
        Scaling { over: scaled.source_range(&patch.params), ends: [0.0, 1.0], curve: Curve::Linear };
    let part = unit_line.at(scaled.typical_source(&patch.params));
    // How far it can reach in all, with `part` of that below the value and the rest above.
    let reach =
        |wanted: f32, below: f32, above: f32| wanted.min(below / part).min(above / (1.0 - part)).max(0.0);
    let fit = |number: f32| travel::fit(field, travel::round_at(number, number, 4));
    if field.scale == Scale::Logarithmic && value > 0.0 {
        let octaves =
            reach(FIRST_RATIO.log2(), (value / field.min.max(0.0)).log2(), (field.max / value).log2());
        scaled.ends = [-part, 1.0 - part]
            .map(|side| term.with_numbers(&|number| fit(number * (side * octaves).exp2())));
        scaled.curve = (scaled.curve_in(field.unit) == Curve::Linear).then_some(Curve::Exponential);
    } else {
        let (low, high) = SliderTravel::new(field, value).ends();
        let span = reach(FIRST_TRAVEL * (high - low), value - low, high - value);
        scaled.ends = [-part, 1.0 - part].map(|side| term.with_numbers(&|number| fit(number + side * span)));
        scaled.curve = (scaled.curve_in(field.unit) == Curve::Exponential).then_some(Curve::Linear);
    }
    scaled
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
