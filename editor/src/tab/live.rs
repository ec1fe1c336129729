//! Where each value is at this moment of a play.

use std::collections::HashMap;

use patchcue_graph::{Scaling, Value, split_wire};
use patchcue_nodes::{Field, Unit};
use patchcue_tools::edit::{NodeInput, SlotStep};

use super::Tab;

#[derive(Default)]
pub struct Live {
    /// Where the latest play is in the cue's picture, in seconds.
    pub playhead: Option<f32>,
    /// The parameters that a replay has set.
    pub replayed: HashMap<String, f32>,
}

impl Tab {
    /// A parameter of what is played, unless it is at its default.
    pub fn game_value(&self, name: &str) -> Option<f32> {
        let replayed = self.live.replayed.get(name).copied();
        replayed.or_else(|| self.audition.value(name, self.live.playhead.unwrap_or(0.0)))
    }

    /// A parameter, or what a wire carries in the picture: at the playhead, or else on average.
    pub fn source_now(&self, wire: &str) -> Option<f32> {
        let param = wire.strip_prefix('$').and_then(|name| Some((name, self.patch.params.get(name)?)));
        match param {
            Some((name, param)) if self.context.outer.is_none() => {
                self.game_value(name).or(Some(param.default))
            }
            _ => self
                .pictures
                .level(split_wire(wire).0, self.live.playhead)
                .or(param.map(|(_, param)| param.default)),
        }
    }

    /// A range counts as its middle.
    pub fn value_now(&self, value: &Value, unit: Unit) -> Option<f32> {
        match value {
            Value::Text(wire) => self.source_now(wire),
            Value::List(terms) => terms.iter().map(|term| self.value_now(term, unit)).sum(),
            Value::Scaled(scaled) => {
                let [min, max] = scaled.ends.each_ref().map(|end| self.value_now(end, unit));
                let scaling = Scaling { ends: [min?, max?], ..scaled.scaling(&self.patch.params, unit) };
                Some(
                    scaling
                        .at(self.source_now(&scaled.by).unwrap_or(scaled.typical_source(&self.patch.params))),
                )
            }
            other => other.typical(&self.patch.params, unit),
        }
    }

    /// How an input is shown. All the numbers of one input, in its sum or at its ends, are shown alike.
    pub fn face(&self, input: &NodeInput) -> Field {
        let mut odd_one_out = input.field.default;
        if input.field.unit == Unit::Gain {
            let mut whole = input.slot.clone();
            whole.steps.retain(|step| !matches!(step, SlotStep::End { .. }));
            let numbers =
                whole.get(&self.patch).into_iter().flat_map(Value::parts).flat_map(|part| match *part {
                    Value::Number(number) => [number; 2],
                    Value::Range { min, max } => [min, max],
                    _ => [0.0; 2],
                });
            let [low, high] = crate::plot::extremes(&Vec::from_iter(numbers.chain([0.0])));
            odd_one_out = if low < 0.0 { low } else { high };
        }
        self.diagram.units.face(input, odd_one_out)
    }
}
