//! Numbers as a person would type them, and the lists that hold them.

use patchcue_graph::{Scaled, Value};
use patchcue_nodes::SILENCE;
use patchcue_nodes::kinds::equaliser::Band;

use crate::analysis::decibels;
use crate::edit::travel::round_at;
use crate::matching::contour::{CLOSED, Contour, Knot};
use crate::matching::curve::has_boost;
use crate::matching::sine::Sine;
use crate::matching::spectra::RATE;
use crate::matching::view::STEP;

/// From this amplitude down, an envelope closes along a line.
const FAINT: f32 = 0.003;

/// To so many significant digits.
pub fn digits(value: f32, count: i32) -> Value {
    Value::Number(round_at(value, value, count))
}

/// To so many places after the point.
pub fn places(value: f32, count: i32) -> Value {
    Value::Number(round_at(value, 1.0, count + 1) + 0.0)
}

pub fn range([min, max]: [f32; 2]) -> Value {
    Value::Range { min: round_at(min, min, 3), max: round_at(max, max, 3) }
}

pub fn by(source: &str, min: Value, max: Value) -> Value {
    Scaled::new(source, min, max).into()
}

pub fn item(kind: &str, fields: impl IntoIterator<Item = (&'static str, Value)>) -> Value {
    Value::Item {
        kind: kind.into(),
        fields: fields.into_iter().map(|(name, value)| (name.into(), value)).collect(),
    }
}

pub fn band(band: &Band, boost: Value) -> Value {
    let fields = [("frequency", digits(band.frequency, 3)), ("q", digits(band.q, 2))];
    item(&format!("{:?}", band.mode), fields.into_iter().chain(has_boost(band).then_some(("boost", boost))))
}

pub fn mode(sine: &Sine) -> Value {
    let delay = sine.start as f32 / RATE;
    // A small part of a cycle is not worth writing.
    let is_late = sine.start * sine.turns > 0.03;
    let fields = [
        ("frequency", places(sine.hertz(), i32::from(sine.hertz() < 1000.0))),
        ("decay", digits(sine.life as f32 * 1000_f32.ln() / RATE, 3)),
        ("level", places(decibels(sine.amplitude as f32).clamp(-120.0, 24.0), 1)),
    ];
    item(
        if is_late { "Late" } else { "Mode" },
        fields.into_iter().chain(is_late.then(|| ("delay", places(delay, 5)))),
    )
}

/// The amplitude that has this power.
pub fn amplitude(power: f32) -> Value {
    if power > 4.0 * CLOSED { digits(power.sqrt(), 2) } else { Value::Number(0.0) }
}

/// The `start` and the `segments` of an envelope that follows a contour, with each value as `written`.
pub fn segments(contour: &Contour, written: impl Fn(f32) -> Value) -> (Value, Vec<Value>) {
    // Times are rounded before they are subtracted, so that errors do not add up.
    let seconds = |step: usize| round_at((step * STEP) as f32 / RATE, 1.0, 5);
    let mut knots =
        Vec::from_iter(contour.knots.iter().map(|&Knot { step, value }| (seconds(step), written(value))));
    if let Some((1e-9.., first)) = knots.first().cloned() {
        knots.insert(0, (0.0, first));
    }
    let mut segments = Vec::new();
    let mut held = 0.0;
    for pair in knots.windows(2) {
        let time = pair[1].0 - pair[0].0;
        if pair[0].1 == pair[1].1 {
            held += time;
            continue;
        }
        if held > 0.0 {
            segments.push(item("Hold", [("time", places(std::mem::take(&mut held), 4))]));
        }
        // An `Exp` to 0 falls on under the silence at its own pace, and a slow one keeps the voice alive.
        let is_faint = matches!(pair[0].1, Value::Number(from) if from < FAINT);
        let kind = if is_faint && pair[1].1 == Value::Number(0.0) { "Line" } else { "Exp" };
        segments.push(item(kind, [("to", pair[1].1.clone()), ("time", places(time, 4))]));
    }
    if held > 0.0 && knots.last().is_some_and(|last| last.1 != Value::Number(0.0)) {
        segments.push(item("Hold", [("time", places(held, 4))]));
    }
    (knots.first().map_or(Value::Number(0.0), |first| first.1.clone()), segments)
}

/// Ends an envelope on a short line to 0, unless it ends on a line already.
pub fn close(segments: &mut Vec<Value>) {
    if let Some(Value::Item { kind, fields }) = segments.last_mut() {
        if kind == "Line" {
            return;
        }
        if let Some(to) = fields.get_mut("to").filter(|to| **to == Value::Number(0.0)) {
            *to = Value::Number(SILENCE);
        }
    }
    segments.push(item("Line", [("to", Value::Number(0.0)), ("time", Value::Number(0.01))]));
}
