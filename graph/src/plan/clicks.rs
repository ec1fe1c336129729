//! Finds where a trigger is used as sound.
//!
//! A trigger lasts a frame, so as sound it would be weaker at a higher rate, and needs a `Click`.
//! Where only its velocity is read, as by a `SampleHold` after some arithmetic, it must stay as it is.

use patchcue_nodes::{Field, Form, Kind, PortType};

use crate::Module;
use crate::module::{Body, Held, Input, Term};

pub(super) struct TriggerUse<'a> {
    module: &'a Module,
    kinds: &'a [&'static Kind],
    /// For each node, whether every frame of its output counts.
    is_heard: Vec<bool>,
    /// For each node, whether it is another name for a trigger.
    is_alias_of_trigger: Vec<bool>,
}

impl<'a> TriggerUse<'a> {
    pub fn new(module: &'a Module, kinds: &'a [&'static Kind]) -> Self {
        let flags = vec![false; module.nodes.len()];
        let mut this = Self { module, kinds, is_heard: flags.clone(), is_alias_of_trigger: flags };
        for (index, node) in module.nodes.iter().enumerate() {
            if let Body::Alias { input, .. } = &node.body {
                let mut items = input.terms().iter().filter(|term| !matches!(term, Term::Sum(_)));
                this.is_alias_of_trigger[index] =
                    items.clone().next().is_some() && items.all(|&term| this.is_trigger(term));
            }
        }
        this.hear(&module.output);
        for (index, node) in module.nodes.iter().enumerate().rev() {
            match &node.body {
                Body::Alias { input, .. } if this.is_heard[index] => this.hear(input),
                Body::Alias { .. } => {}
                Body::Node { kind, fields } => {
                    for (field, held) in kinds[*kind].fields.iter().zip(fields) {
                        match held {
                            _ if !this.hears(index, field) => {}
                            Held::Input(input) => this.hear(input),
                            Held::Inputs(inputs) => inputs.iter().for_each(|input| this.hear(input)),
                            _ => {}
                        }
                    }
                }
            }
        }
        this
    }

    fn hear(&mut self, input: &Input) {
        input.nodes().for_each(|node| self.is_heard[node] = true);
    }

    /// Whether a field of a node takes a trigger as sound.
    pub fn hears(&self, node: usize, field: &Field) -> bool {
        let Body::Node { kind, .. } = self.module.nodes[node].body else { return false };
        let takes_sound =
            matches!(field.form, Form::Signal | Form::Signals) && !field.read_once && !field.reads_peaks;
        takes_sound && (self.is_heard[node] || !self.kinds[kind].is_pure)
    }

    /// Whether an alias takes a trigger as sound. One that passes triggers alone leaves that to its readers.
    pub fn alias_hears(&self, node: usize) -> bool {
        self.is_heard[node] && !self.is_alias_of_trigger[node]
    }

    pub fn is_trigger(&self, term: Term) -> bool {
        match term {
            Term::Start => true,
            Term::Control(index) => index >= self.module.params().len(),
            Term::Wire { node, output } => match self.module.nodes[node].body {
                Body::Alias { .. } => self.is_alias_of_trigger[node],
                Body::Node { kind, .. } => self.kinds[kind]
                    .outputs
                    .get(output)
                    .is_some_and(|output| output.carries == PortType::Trigger),
            },
            _ => false,
        }
    }
}
