//! Adding, removing and bending the segments of an envelope.

use indexmap::IndexMap;
use patchcue_graph::{Patch, Value};
use patchcue_nodes::SILENCE;
use patchcue_nodes::kinds::envelope::FULL_BEND;

use super::{NodeCatalog, Slot, locks, nodes, travel};

/// A slighter bend is written as a line.
const LEAST_BEND: f32 = 0.02;

/// One segment, in plain numbers.
#[derive(Clone, Copy)]
pub struct Shape<'a> {
    /// The name of its kind.
    pub kind: &'a str,
    /// The level before it.
    pub from: f32,
    /// The level after it.
    pub to: f32,
    /// Its `bend`, if its kind has one.
    pub bend: f32,
}

impl Shape<'_> {
    /// How long it lasts, for each second of its `time` or `tau`.
    pub fn length_per_second(&self) -> f32 {
        if self.kind == "Decay" { ((self.from - self.to).abs() / SILENCE).ln().max(1.0) } else { 1.0 }
    }

    /// The level at `part` of the way through it.
    pub fn level(&self, part: f32) -> f32 {
        let Self { from, to, .. } = *self;
        let or_least = |end: f32, other: f32| if end == 0.0 { SILENCE.copysign(other) } else { end };
        let nepers = self.bend * FULL_BEND;
        match self.kind {
            "Exp" if from * to >= 0.0 => {
                or_least(from, to) * (or_least(to, from) / or_least(from, to)).powf(part)
            }
            "Decay" => to + (from - to) * (-self.length_per_second() * part).exp(),
            "Bend" if nepers != 0.0 => from + (to - from) * (-nepers * part).exp_m1() / (-nepers).exp_m1(),
            _ => from + (to - from) * part,
        }
    }
}

fn times(value: &Value, factor: f32) -> Value {
    value.with_numbers(&|number| travel::round(number * factor))
}

fn record(patch: &Patch, segment: &Slot) -> Option<(String, IndexMap<String, Value>)> {
    let Value::Item { kind, fields } = segment.get(patch)? else { return None };
    Some((kind.clone(), fields.clone()))
}

/// Adds a line after the last segment of a list.
pub fn append(patch: &mut Patch, catalog: &NodeCatalog, list: &Slot, level: f32, seconds: f32) {
    let line = nodes::item("Line", [("to", level), ("time", travel::round(seconds))]);
    list.index(usize::MAX).set(patch, &catalog.registry, Some(line));
}

/// A new point within a segment.
#[derive(Clone, Copy)]
pub struct Point {
    /// How far through the segment it is, from 0 to 1.
    pub part: f32,
    /// The same in seconds, for a segment whose time is wired.
    pub seconds: f32,
    /// The level there.
    pub level: f32,
}

/// Puts a point into the segment at `index`, which has this `shape`. Unless its time is wired, the points
/// after it stay where they are.
pub fn split(
    patch: &mut Patch,
    catalog: &NodeCatalog,
    list: &Slot,
    index: usize,
    shape: Shape,
    Point { part, seconds, level }: Point,
) {
    let Some((mut kind, mut rest)) = record(patch, &list.index(index)) else { return };
    let Some(Value::List(mut segments)) = list.get(patch).cloned() else { return };
    if kind == "Hold" {
        kind = "Line".into();
        rest.shift_insert(0, "to".into(), Value::Number(shape.to));
    }
    let share =
        |time: &Value, factor: f32| match time.terms().iter().any(|term| matches!(term, Value::Text(_))) {
            true => Value::Number(travel::round(seconds)),
            false => times(time, factor),
        };
    let mut first = rest.clone();
    first.insert("to".into(), Value::Number(level));
    let mut first_kind = kind.clone();
    if let Some(tau) = first.shift_remove("tau") {
        first_kind = "Exp".into();
        first.insert("time".into(), share(&tau, part * shape.length_per_second()));
    } else if let Some(time) = rest.get_mut("time") {
        first.insert("time".into(), share(time, part));
        *time = times(time, 1.0 - part);
    }
    segments[index] = Value::Item { kind, fields: rest };
    segments.insert(index, Value::Item { kind: first_kind, fields: first });
    list.set(patch, &catalog.registry, Some(Value::List(segments)));
    locks::follow_list(patch, list, |old| Some(old + usize::from(old >= index)));
}

/// Removes the point that ends a segment. The next segment takes over its time, if both are plain numbers.
pub fn remove(patch: &mut Patch, catalog: &NodeCatalog, list: &Slot, index: usize) {
    let [own, next] = [index, index + 1].map(|index| list.index(index).key("time"));
    if let (Some(Value::Number(a)), Some(Value::Number(b))) = (own.get(patch), next.get(patch)) {
        next.set(patch, &catalog.registry, Some(Value::Number(travel::round_at(a + b, a + b, 4))));
    }
    list.index(index).set(patch, &catalog.registry, None);
    locks::follow_list(patch, list, |old| (old != index).then(|| old - usize::from(old > index)));
}

/// Bends a segment, which has this `shape`, so that it passes `level` half way through.
pub fn bend(patch: &mut Patch, catalog: &NodeCatalog, segment: &Slot, shape: Shape, level: f32) {
    let Some((_, mut fields)) = record(patch, segment).filter(|_| shape.from != shape.to) else { return };
    let share = ((level - shape.from) / (shape.to - shape.from)).clamp(1e-3, 1.0 - 1e-3);
    let bend = travel::round_at((2.0 * (share / (1.0 - share)).ln() / FULL_BEND).clamp(-1.0, 1.0), 1.0, 3);
    if let Some(tau) = fields.shift_remove("tau") {
        fields.insert("time".into(), times(&tau, shape.length_per_second()));
    }
    fields.shift_remove("bend");
    let is_straight = bend.abs() < LEAST_BEND;
    if !is_straight {
        fields.insert("bend".into(), Value::Number(bend));
    }
    let kind = if is_straight { "Line" } else { "Bend" }.into();
    segment.set(patch, &catalog.registry, Some(Value::Item { kind, fields }));
}
