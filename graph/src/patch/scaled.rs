//! An input that a parameter or a wire moves between two ends.

use indexmap::IndexMap;
use patchcue_nodes::Unit;
use patchcue_nodes::kinds::map::Curve;

use crate::{Param, Value};

/// `(by: "$size", min: 800, max: 2400)`.
#[derive(Clone, Debug, PartialEq)]
pub struct Scaled {
    /// The wire or `$name` that moves it.
    pub by: String,
    /// Its `min` and `max`. Each is any input, and `min` may be the greater.
    pub ends: [Value; 2],
    /// The values of `by` that give the ends, if they are written.
    pub over: Option<[f32; 2]>,
    /// How it moves between the ends, if that is written.
    pub curve: Option<Curve>,
}

/// A scaled input in plain numbers, for tools that draw or measure one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scaling {
    /// The values of its source that give the ends.
    pub over: [f32; 2],
    /// A typical value of each end.
    pub ends: [f32; 2],
    /// How it moves between them.
    pub curve: Curve,
}

/// The parameters of the patch that a value is written in.
type Params = IndexMap<String, Param>;

impl Scaled {
    /// What a file calls the ends.
    pub const END_NAMES: [&str; 2] = ["min", "max"];

    /// One that leaves `over` and `curve` to their defaults.
    pub fn new(by: impl Into<String>, min: Value, max: Value) -> Self {
        Self { by: by.into(), ends: [min, max], over: None, curve: None }
    }

    /// The values of `by` that give the ends: those written, or a parameter's range, or 0 and 1.
    pub fn source_range(&self, params: &Params) -> [f32; 2] {
        let of_param = || param_of(&self.by, params).map(|param| [param.min, param.max]);
        self.over.or_else(of_param).unwrap_or([0.0, 1.0])
    }

    /// How it moves in a field of this unit.
    pub fn curve_in(&self, unit: Unit) -> Curve {
        let is_positive = |end: &Value| least(end).is_some_and(|least| least > 0.0);
        let has_ratio = matches!(unit, Unit::Hertz | Unit::Seconds) && self.ends.iter().all(is_positive);
        self.curve.unwrap_or(if has_ratio { Curve::Exponential } else { Curve::Linear })
    }

    /// Its numbers in a field of this unit.
    pub fn scaling(&self, params: &Params, unit: Unit) -> Scaling {
        let ends = self.ends.each_ref().map(|end| end.typical(params, unit).unwrap_or(0.0));
        Scaling { over: self.source_range(params), ends, curve: self.curve_in(unit) }
    }

    /// A typical value of `by`: a parameter's default, or the middle of a wire's range.
    pub fn typical_source(&self, params: &Params) -> f32 {
        let [low, high] = self.source_range(params);
        param_of(&self.by, params).map_or((low + high) / 2.0, |param| param.default)
    }
}

impl Scaling {
    /// Its value when its source is at `source`, as a `Map` works it out.
    pub fn at(&self, source: f32) -> f32 {
        let [low, high] = self.over;
        let part = if low == high { f32::from(source >= low) } else { (source - low) / (high - low) };
        let [from, to] = self.ends;
        // No ratio leads to zero, so an exponential starts from the level that counts as silence.
        let start = if from == 0.0 { patchcue_nodes::SILENCE.copysign(to) } else { from };
        let end = if to == 0.0 { patchcue_nodes::SILENCE.copysign(from) } else { to };
        if part <= 0.0 || from == to {
            from
        } else if part >= 1.0 {
            to
        } else if self.curve == Curve::Exponential && end / start > 0.0 {
            start * (end / start).powf(part)
        } else {
            from + (to - from) * part
        }
    }
}

impl From<Scaled> for Value {
    fn from(scaled: Scaled) -> Self {
        Self::Scaled(Box::new(scaled))
    }
}

impl Value {
    /// Its lowest and highest draw in a field of this unit, with each parameter at its default. Wires
    /// count for nothing, and a value that is only wires has no span.
    pub fn typical_span(&self, params: &Params, unit: Unit) -> Option<[f32; 2]> {
        match self {
            Self::Number(number) => Some([*number; 2]),
            Self::Range { min, max } => Some([*min, *max]),
            Self::Text(text) => Some([param_of(text, params)?.default; 2]),
            Self::List(items) => {
                let spans = items.iter().filter_map(|item| item.typical_span(params, unit));
                spans.reduce(|a, b| [a[0] + b[0], a[1] + b[1]])
            }
            Self::Scaled(scaled) => {
                let spans =
                    scaled.ends.each_ref().map(|end| end.typical_span(params, unit).unwrap_or([0.0; 2]));
                let over = scaled.source_range(params);
                let curve = scaled.curve_in(unit);
                let side = |side: usize| Scaling { over, ends: spans.map(|span| span[side]), curve };
                Some([0, 1].map(|index| side(index).at(scaled.typical_source(params))))
            }
            Self::Name(_) | Self::Item { .. } | Self::Map(_) => None,
        }
    }

    /// The middle of [`typical_span`](Self::typical_span).
    pub fn typical(&self, params: &Params, unit: Unit) -> Option<f32> {
        self.typical_span(params, unit).map(|[low, high]| (low + high) / 2.0)
    }
}

fn param_of<'p>(text: &str, params: &'p Params) -> Option<&'p Param> {
    params.get(text.strip_prefix('$')?)
}

/// The least that an end can be, if its own numbers tell.
fn least(end: &Value) -> Option<f32> {
    match end {
        Value::Number(least) | Value::Range { min: least, .. } => Some(*least),
        Value::List(items) => items.iter().map(least).sum(),
        Value::Scaled(scaled) => Some(least(&scaled.ends[0])?.min(least(&scaled.ends[1])?)),
        _ => None,
    }
}
