//! What a value measures, where that follows from the wires.
//!
//! An envelope's levels have no unit of their own, but wired to a cutoff they are hertz. An oscillator's
//! gain is a level if the oscillator is heard, and a plain depth if it only steers another node.

use std::collections::{HashMap, HashSet};

use patchcue_graph::{Patch, split_wire};
use patchcue_nodes::{Field, Flow, Form, Unit};

use super::NodeInput;

/// The top of a fader, which is about +12 dB. A higher gain is no level of a sound.
const MOST_LEVEL: f32 = 4.0;
/// The last step of a fader above silence.
const LEAST_LEVEL: f32 = 0.001;
/// How many nodes a unit is followed through.
const MOST_STEPS: usize = 4;

/// The units of one patch.
#[derive(Default)]
pub struct Units {
    /// For a node whose values come out as they are written, the field that it sets.
    targets: HashMap<String, Target>,
    /// The nodes that are read, but never as sound.
    controls: HashSet<String>,
}

struct Target {
    node: String,
    field: Field,
}

/// Whether a field's value is what its node gives out.
fn is_passed_on(field: &Field) -> bool {
    matches!(field.name, "to" | "start" | "to_min" | "to_max" | "min" | "max" | "y")
        && field.unit == Unit::None
}

impl Units {
    /// `inputs` must have all those of the patch that are wired.
    pub fn new<'i>(patch: &Patch, inputs: impl IntoIterator<Item = &'i NodeInput>) -> Self {
        let passes_on = |id: &str| {
            patch.nodes.get(id).is_some_and(|node| match node.kind.as_str() {
                "Envelope" => !node.fields.contains_key("input"),
                kind => matches!(kind, "Map" | "Curve" | "Random" | "Wander"),
            })
        };
        let mut targets = HashMap::new();
        let mut read = HashSet::new();
        let mut sounds_into: HashMap<&str, Vec<&str>> = HashMap::new();
        for input in inputs {
            for wire in input.references(patch) {
                let source = split_wire(wire).0;
                read.insert(source);
                if input.field.flow == Flow::Audio || input.field.form == Form::Clip {
                    sounds_into.entry(&input.slot.node).or_default().push(source);
                } else if passes_on(source)
                    && matches!(input.terms(patch)[..], [term] if input.reference(term).is_some())
                {
                    targets.insert(
                        source.to_owned(),
                        Target { node: input.slot.node.clone(), field: input.field },
                    );
                }
            }
        }
        let mut open = Vec::from_iter(sounds_into.keys().copied().filter(|node| !read.contains(node)));
        while let Some(node) = open.pop() {
            open.extend(sounds_into.get(node).into_iter().flatten().filter(|source| read.remove(**source)));
        }
        Self { targets, controls: read.into_iter().map(String::from).collect() }
    }

    /// Whether a node only steers others.
    pub fn is_control(&self, id: &str) -> bool {
        self.controls.contains(id)
    }

    /// The field as it should be shown and dragged while it has this `value`. Only a level of a sound
    /// keeps the unit of a gain.
    pub fn face(&self, input: &NodeInput, value: f32) -> Field {
        let mut face = input.field;
        if face.unit == Unit::Gain {
            let is_level = face.max > 1.0 && (0.0..=MOST_LEVEL).contains(&value);
            let is_heard = !self.is_control(&input.slot.node);
            return if is_level && is_heard {
                face.log_slider(LEAST_LEVEL, MOST_LEVEL)
            } else {
                face.unit(Unit::None)
            };
        }
        let mut node = &input.slot.node;
        let mut field = &input.field;
        for _ in 0..MOST_STEPS {
            let Some(target) = self.targets.get(node).filter(|_| is_passed_on(field)) else { break };
            node = &target.node;
            field = &target.field;
        }
        if !matches!(field.unit, Unit::None | Unit::Gain) {
            face.unit = field.unit;
            face.scale = field.scale;
            face.slider = field.slider;
        }
        face
    }
}
