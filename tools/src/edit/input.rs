//! One value that a node takes, and what is written for it.

use patchcue_graph::{Param, Patch, Scaled, Value};
use patchcue_nodes::{Field, Form, MAX_VALUE, PortType, Registry, Scale};

use super::{Slot, SlotStep, travel};

/// One value of a node: a field, a list's entry, a segment's number or a subpatch's parameter.
#[derive(Clone, Debug)]
pub struct NodeInput {
    /// Where it is written.
    pub slot: Slot,
    /// What it is called on its node, such as `segment 1 time`.
    pub label: String,
    /// Its form is never a list.
    pub field: Field,
    /// The subpatch's parameter that it sets, if it sets one.
    pub param: Option<Param>,
    /// Leaving it out is an error, or would move the entries after it.
    pub is_required: bool,
    /// No descriptor lists it.
    pub is_unknown: bool,
}

impl NodeInput {
    pub(super) fn new(slot: Slot, label: impl Into<String>, field: Field) -> Self {
        Self { slot, label: label.into(), field, param: None, is_required: false, is_unknown: false }
    }

    /// The patch's output, which takes wires as a node's input does.
    pub fn output() -> Self {
        Self::new(Slot::output(), "input", Field::audio("output").doc("What is heard."))
    }

    /// The names that it can be set to, if it sets a subpatch's parameter that has choices.
    pub fn choices(&self) -> &[String] {
        self.param.as_ref().map_or(&[], |param| &param.choices)
    }

    /// The value of one of those names.
    pub fn choice(&self, name: &str) -> Option<f32> {
        self.param.as_ref()?.choice(name)
    }

    /// The type of wire that it is made for.
    pub fn port(&self) -> Option<PortType> {
        match self.field.form {
            Form::Signal => Some(PortType::Signal),
            Form::Trigger => Some(PortType::Trigger),
            Form::Clip => Some(PortType::Clip),
            Form::Loop => Some(PortType::Loop),
            _ => None,
        }
    }

    /// Whether a wire of this type fits. A signal input takes triggers too.
    pub fn accepts(&self, wire: PortType) -> bool {
        self.port() == Some(wire) || (self.port(), wire) == (Some(PortType::Signal), PortType::Trigger)
    }

    /// Whether it is a whole entry of a list, such as one input of a `Switch`.
    pub fn is_list_entry(&self) -> bool {
        matches!(self.slot.steps.last(), Some(SlotStep::Index(_)))
    }

    /// Whether it is an end of a scaled input.
    pub fn is_end(&self) -> bool {
        matches!(self.slot.steps.last(), Some(SlotStep::End { .. }))
    }

    /// The items of its sum.
    pub fn terms<'p>(&self, patch: &'p Patch) -> Vec<&'p Value> {
        self.slot.get(patch).map_or_else(Vec::new, Value::terms)
    }

    /// The wire or `$name` that one of its terms is, if it is one.
    pub fn reference<'p>(&self, term: &'p Value) -> Option<&'p str> {
        match term {
            Value::Text(text) if self.is_reference(text) => Some(text),
            _ => None,
        }
    }

    /// Whether one of its terms is a wire, a `$name` or a scaled input.
    pub fn follows_source(&self, term: &Value) -> bool {
        term.sources().any(|text| self.is_reference(text))
    }

    fn is_reference(&self, text: &str) -> bool {
        self.port().is_some() && self.choice(text).is_none()
    }

    /// The wires and `$names` that are written in it, those of its scaled inputs too.
    pub fn references<'p>(&self, patch: &'p Patch) -> Vec<&'p str> {
        let sources = self.slot.get(patch).into_iter().flat_map(Value::sources);
        sources.filter(|text| self.is_reference(text)).collect()
    }

    /// Writes it as the sum of `terms`. With none, it goes back to its default.
    pub fn set_terms(&self, patch: &mut Patch, registry: &Registry, terms: Vec<Value>) {
        let value = match terms.len() {
            0 => self.is_required.then_some(Value::Number(self.field.default)),
            _ => Some(Value::sum(terms)),
        };
        if value.is_none() && self.field.form == Form::Clip {
            super::recordings::remove_weight(patch, &self.slot);
        }
        if let ([SlotStep::Index(index)], true) = (&self.slot.steps[..], self.is_required) {
            // The entries before it must be written too, or it would take their place.
            let list = Slot::new(&self.slot.node, &self.slot.field);
            for earlier in (0..*index).map(|earlier| list.index(earlier)) {
                if earlier.get(patch).is_none() {
                    earlier.set(patch, registry, Some(Value::Number(self.field.default)));
                }
            }
        }
        self.slot.set(patch, registry, value);
    }

    /// A typical value, for pictures: a range counts as its middle, and a parameter as its default.
    pub fn nominal(&self, patch: &Patch) -> f32 {
        self.unwired(patch).unwrap_or(self.field.default).clamp(self.field.min, self.field.max)
    }

    /// The typical sum of its terms that are not wires, if it has any.
    pub fn unwired(&self, patch: &Patch) -> Option<f32> {
        self.slot.get(patch)?.typical(&patch.params, self.field.unit)
    }

    /// What to write to move its typical value `to` this. Ranges and scaled inputs keep their
    /// proportions. Nothing if a wire or a parameter is added to it.
    pub fn moved_to(&self, patch: &Patch, to: f32) -> Option<Value> {
        let terms = self.terms(patch);
        if matches!(terms[..], [] | [Value::Number(_)]) {
            return Some(Value::Number(travel::fit(&self.field, to)));
        }
        let whole =
            self.slot.get(patch).filter(|_| terms.iter().all(|term| self.reference(term).is_none()))?;
        let [low, high] = whole.typical_span(&patch.params, self.field.unit)?;
        let from = (low + high) / 2.0;
        let fit = |number: f32| {
            let rounded = travel::round_at(number, number, 4);
            if terms.len() == 1 { travel::fit(&self.field, rounded) } else { rounded }
        };
        if low > 0.0 && to > 0.0 && self.field.min >= 0.0
            || self.field.scale == Scale::Logarithmic && from > 0.0
        {
            return Some(whole.with_numbers(&|number| fit(number * to / from)));
        }
        let mut moved: Vec<Value> = terms.iter().map(|&term| term.clone()).collect();
        moved[0] = moved[0].with_numbers(&|number| fit(number + to - from));
        Some(Value::sum(moved))
    }

    /// The `min` and the `max` of the scaled input that is one of its terms, as inputs of their own.
    pub fn ends(&self, patch: &Patch, term: usize) -> [Self; 2] {
        // As in a file, only a whole sum has to be in range.
        let (low, high) = self.field.slider;
        let mut field = self.field;
        if self.terms(patch).len() > 1 {
            field = field.range(-MAX_VALUE, MAX_VALUE);
            field.slider = (low, high);
        }
        [0, 1].map(|end| {
            let label = format!("{} {}", self.label, Scaled::END_NAMES[end]);
            Self { is_required: true, ..Self::new(self.slot.end(term, end), label, field) }
        })
    }
}
