//! Holds a module to what text could have said, since it may come from a mod or a network.
//!
//! The passes that follow index and recurse without a second look, and kernels trust their settings.

use patchcue_nodes::{Bounds, Field, Form, Kind, MAX_VALUE, PortType, Registry, Role};

use super::{Body, Held, Input, KindStamp, Module, Term};
use crate::limits::{MAX_DEPTH, MAX_ITEMS, MAX_NODES};
use crate::{Report, packed, steps};

/// An error is what is wrong.
type Checked<T = ()> = Result<T, &'static str>;

fn require(holds: bool, otherwise: &'static str) -> Checked {
    if holds { Ok(()) } else { Err(otherwise) }
}

impl Module {
    /// Gives the kinds that it names, if all in it is sound.
    pub(crate) async fn check(&self, registry: &Registry) -> Result<Vec<&'static Kind>, Report> {
        let unusable = |cause: String| Report::from(packed::unusable(self.file(), cause));
        let damaged = |cause| unusable(format!("the module is damaged: {cause}"));
        self.check_names().map_err(damaged)?;

        let mut faults = Vec::new();
        self.header.check(self.file(), &mut faults);
        if let Some(fault) = faults.into_iter().next() {
            return Err(unusable(format!("the module is damaged: {}", fault.message)));
        }
        let find = |stamp: &KindStamp| match registry.get(&stamp.name) {
            Some(kind) if KindStamp::of(kind) == *stamp => Ok(kind),
            Some(_) => Err(unusable(format!("the kind `{}` has changed since it was built", stamp.name))),
            None => Err(unusable(format!("unknown kind `{}`", stamp.name))),
        };
        let kinds: Vec<_> = self.kinds.iter().map(find).collect::<Result<_, _>>()?;
        let mut checker =
            Checker { module: self, kinds: &kinds, gives: Vec::new(), item_count: self.header.input_wire() };
        checker.graph().await.map_err(damaged)?;
        Ok(kinds)
    }

    /// Checks the sizes of its tables, and that every node has a path.
    fn check_names(&self) -> Checked {
        let node_count = self.nodes.iter().filter(|node| matches!(node.body, Body::Node { .. })).count();
        let is_small = node_count.max(self.kinds.len()) <= MAX_NODES
            && self.nodes.len() <= MAX_NODES + MAX_ITEMS
            && self.header.input_wire() <= MAX_ITEMS;
        require(is_small, "it is over the limit of nodes or parameters")?;

        let mut depths = Vec::new();
        for instance in &self.instances {
            let depth = match &instance.within {
                Some((outer, _)) => depths.get(*outer).ok_or("a subpatch is in no patch")? + 1,
                None => 0,
            };
            require(depth <= MAX_DEPTH, "its subpatches are too deep")?;
            require(instance.file < self.files.len(), "a patch has no file")?;
            depths.push(depth);
        }
        require(self.nodes.iter().all(|node| node.instance < depths.len()), "a node is in no patch")
    }
}

/// What can be wired from a node.
#[derive(Clone, Copy)]
enum Gives {
    Outputs(&'static Kind),
    /// An alias is the same on all outputs. As a clip it is silent, as a bypassed clip is.
    Alias {
        is_trigger: bool,
    },
}

struct Checker<'a> {
    module: &'a Module,
    kinds: &'a [&'static Kind],
    /// For each node so far. A wire can name only these, so there is no cycle.
    gives: Vec<Gives>,
    item_count: usize,
}

impl Checker<'_> {
    async fn graph(&mut self) -> Checked {
        for (index, node) in self.module.nodes.iter().enumerate() {
            steps::step_every(4, index).await;
            let gives = self.body(&node.body)?;
            self.gives.push(gives);
        }
        self.signal(&Field::audio("output"), &self.module.output).map(drop)
    }

    fn body(&mut self, body: &Body) -> Checked<Gives> {
        let any = Field::audio("");
        match *body {
            Body::Alias { ref input, min, max } => {
                require(is_range(&any, min, max), "a parameter's range is wrong")?;
                let is_unclamped = Bounds::new(min, max) == Bounds::ANY;
                Ok(Gives::Alias { is_trigger: self.signal(&any, input)? && is_unclamped })
            }
            Body::Node { kind, ref fields } => {
                let kind = *self.kinds.get(kind).ok_or("a node has no kind")?;
                require(!matches!(kind.role, Role::Subpatch | Role::Input), "a subpatch is not expanded")?;
                require(fields.len() == kind.fields.len(), "a node has the wrong number of fields")?;
                for (field, held) in kind.fields.iter().zip(fields) {
                    self.held(field, held)?;
                }
                Ok(Gives::Outputs(kind))
            }
        }
    }

    fn held(&mut self, field: &Field, held: &Held) -> Checked {
        let is_allowed = |number: f32| number == field.default || (field.min..=field.max).contains(&number);
        match (field.form, held) {
            (Form::Signal | Form::Trigger, Held::Input(input)) => self.port(field, input),
            (Form::Signals, Held::Inputs(inputs)) => {
                self.count(inputs.len())?;
                inputs.iter().try_for_each(|input| self.port(field, input))
            }
            (Form::Clip, Held::Inputs(wires)) if wires.len() == 1 => self.clip(&wires[0]),
            (Form::Loop, Held::Inputs(wires)) if wires.len() == 1 => self.port(field, &wires[0]),
            (Form::Clips, Held::Inputs(wires)) if !wires.is_empty() => {
                self.count(wires.len())?;
                wires.iter().try_for_each(|wire| self.clip(wire))
            }
            (Form::Items(kinds), Held::Items(items)) => {
                self.count(items.len())?;
                for (kind, inputs) in items {
                    let fields = kinds.get(*kind).ok_or("a record has no kind")?.fields;
                    require(inputs.len() == fields.len(), "a record has the wrong number of fields")?;
                    fields.iter().zip(inputs).try_for_each(|(field, input)| self.port(field, input))?;
                }
                Ok(())
            }
            (Form::Choice(names), &Held::Number(index)) => require(
                index.fract() == 0.0 && (0.0..names.len() as f32).contains(&index),
                "a choice is unknown",
            ),
            (Form::Number, &Held::Number(number)) => require(is_allowed(number), "a number is out of range"),
            (Form::Count, &Held::Number(count)) => {
                require(is_allowed(count) && count.fract() == 0.0, "a count is out of range")
            }
            (Form::Params, Held::Number(_)) | (Form::Path, Held::Path(_)) => Ok(()),
            _ => Err("a field holds the wrong sort of value"),
        }
    }

    fn port(&mut self, field: &Field, input: &Input) -> Checked {
        let is_trigger = self.signal(field, input)?;
        require(is_trigger || field.form != Form::Trigger, "a signal is wired to a trigger")
    }

    fn clip(&self, wire: &Input) -> Checked {
        let is_clip = match wire.only_node().and_then(|node| self.gives.get(node)) {
            Some(Gives::Outputs(kind)) => kind.outputs.iter().any(|output| output.carries == PortType::Clip),
            Some(Gives::Alias { .. }) => true,
            None => false,
        };
        require(is_clip, "a wire is from no clip")
    }

    /// Gives whether it can also be a trigger.
    fn signal(&mut self, field: &Field, input: &Input) -> Checked<bool> {
        let header = &self.module.header;
        let mut is_trigger = true;
        // How many signals no sum has yet taken.
        let mut open = 0_usize;
        for &term in input.terms() {
            is_trigger &= match term {
                Term::Constant(value) => {
                    require(is_range(field, value, value), "a number is out of range")?;
                    value == 0.0
                }
                Term::Draw(draw) => {
                    require(is_range(field, draw.min, draw.max), "a per-play range is wrong")?;
                    false
                }
                Term::Control(index) => {
                    require(index < header.input_wire(), "a wire is from no parameter")?;
                    index >= header.params.len()
                }
                Term::Feed => false,
                Term::Start => true,
                Term::Scaled { .. } => return Err("a scaled input is not expanded"),
                Term::Wire { node, output } => {
                    match *self.gives.get(node).ok_or("a wire is from no earlier node")? {
                        Gives::Alias { is_trigger } => is_trigger,
                        Gives::Outputs(kind) => {
                            kind.outputs.get(output).ok_or("a wire is from no output")?.carries
                                == PortType::Trigger
                        }
                    }
                }
                Term::Sum(count) => {
                    open = open.checked_sub(count).ok_or("a sum lacks items")?;
                    self.count(count)?;
                    true
                }
            };
            open += 1;
        }
        require(open == 1, "an input is not one signal")?;
        Ok(is_trigger)
    }

    fn count(&mut self, items: usize) -> Checked {
        self.item_count += items;
        require(self.item_count <= MAX_ITEMS, "it is over the limit of sum items, segments and parameters")
    }
}

/// Text too can pass a field's own range, by way of a sum or a subpatch. The port then clamps.
fn is_range(field: &Field, min: f32, max: f32) -> bool {
    field.min.min(-MAX_VALUE) <= min && min <= max && max <= field.max.max(MAX_VALUE)
}
