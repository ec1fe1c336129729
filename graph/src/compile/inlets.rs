//! The wires of a resolved graph as they are written, whether or not they fit where they go.

use std::sync::Arc;

use patchcue_nodes::{Field, Flow, Form, PortType, Registry, Role, Unit};

use super::{Instance, Resolved, Site, Wire, loops};
use crate::{Scaling, Value};

/// One input of a site: a constant plus wires.
#[derive(Clone, Debug, PartialEq)]
pub struct Inlet {
    /// The field of the site's kind that it is in. One that the kind lacks is a signal with no name.
    pub field: Field,
    /// Which part of that field it is.
    pub entry: Entry,
    /// The sum of its numbers. A per-play range counts as its middle.
    pub constant: f32,
    /// What is added to the constant.
    pub addends: Arc<[Addend]>,
    /// All its wires and `$names`, in scaled inputs too, apart from those that name nothing.
    pub wires: Arc<[Wire]>,
}

/// A wire or a `$name` in a sum.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Addend {
    /// Where it comes from.
    pub wire: Wire,
    /// What is added in its place, if it is the `by` of a scaled input.
    pub scaling: Option<Scaling>,
}

/// The part of a field that an inlet is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Entry {
    /// All of it.
    Whole,
    /// An entry of a list of signals or clips.
    Index(usize),
    /// A field of the record at an index, such as the `time` of a segment.
    Record(usize, String),
    /// A parameter or trigger that a subpatch is given.
    Param(String),
    /// What crosses the edge of a subpatch: into one of its parameters, triggers or `Input` nodes,
    /// or out of it to its node. It is written in the patch on the other side. Also what a
    /// `Feedback` gets from its send.
    Across,
}

impl Inlet {
    /// The sites that its wires come from.
    pub fn sites(&self) -> impl Iterator<Item = usize> {
        self.wires.iter().map(|wire| wire.site)
    }
}

pub(super) fn with_inlets(mut graph: Resolved) -> Resolved {
    for site in &mut graph.sites {
        site.inlets = Lister { registry: &graph.registry, instance: &site.instance }.inlets(site);
    }
    for instance in &graph.instances {
        let Some(outer) = instance.within else { continue };
        let mut crossings = Vec::new();
        for inlet in &graph.sites[outer].inlets {
            if let Entry::Param(name) = &inlet.entry
                && let Some(index) = instance.loaded.controls.get_index_of(name)
            {
                let field = inlet.field.form(Form::Signal);
                crossings.push((instance.control_site(index), Inlet { field, ..inlet.clone() }));
            } else if inlet.field.flow == Flow::Audio {
                let nodes =
                    instance.first_node_site()..instance.first_node_site() + instance.patch().nodes.len();
                let is_input = |site: &usize| {
                    graph.sites[*site].active_kind().is_some_and(|kind| matches!(kind.role, Role::Input))
                };
                crossings.extend(nodes.filter(is_input).map(|site| (site, inlet.clone())));
            }
        }
        crossings.push((outer, graph.sites[instance.output_site].inlets[0].clone()));
        for (site, inlet) in crossings {
            graph.sites[site].inlets.push(Inlet { entry: Entry::Across, ..inlet });
        }
    }
    for pair in loops::pairs(&graph) {
        let wire = Wire { site: pair.send, output: 0, carries: PortType::Loop };
        graph.sites[pair.feedback].inlets.push(Inlet {
            field: Field::new("", Form::Loop),
            entry: Entry::Across,
            constant: 0.0,
            addends: [].into(),
            wires: [wire].into(),
        });
    }
    graph
}

struct Lister<'a> {
    registry: &'a Registry,
    instance: &'a Instance,
}

impl Lister<'_> {
    /// One for each input that is written, and for each signal that is left at its default.
    fn inlets(&self, site: &Site) -> Vec<Inlet> {
        let Some(node) = site.node() else {
            let is_output = site.name.is_empty();
            let output = || self.inlet(Field::audio("output"), Entry::Whole, &self.instance.patch().output);
            return Vec::from_iter(is_output.then(output));
        };
        let mut inlets = Vec::new();
        let fields = site.kind.map_or(&[][..], |kind| kind.fields);
        for &field in fields {
            let mut add = |entry, value: &Value| inlets.push(self.inlet(field, entry, value));
            match (field.form, node.fields.get(field.name)) {
                (Form::Signal, None) => add(Entry::Whole, &Value::Number(field.default)),
                (Form::Signal | Form::Trigger | Form::Clip | Form::Loop, Some(value)) => {
                    add(Entry::Whole, value)
                }
                (Form::Signals | Form::Clips, Some(Value::List(items))) => {
                    for (index, item) in items.iter().enumerate() {
                        add(Entry::Index(index), item);
                    }
                }
                (Form::Items(_), Some(Value::List(items))) => {
                    for (index, item) in items.iter().enumerate() {
                        let Value::Item { fields, .. } = item else { continue };
                        for (name, value) in fields {
                            add(Entry::Record(index, name.clone()), value);
                        }
                    }
                }
                (Form::Params, Some(Value::Map(params))) => {
                    for (name, value) in params {
                        add(Entry::Param(name.clone()), value);
                    }
                }
                _ => {}
            }
        }
        let unknown = node.fields.iter().filter(|(name, _)| fields.iter().all(|field| field.name != *name));
        inlets.extend(unknown.map(|(_, value)| self.inlet(Field::signal("", 0.0), Entry::Whole, value)));
        inlets
    }

    fn inlet(&self, field: Field, entry: Entry, value: &Value) -> Inlet {
        let wire = |text: &str| self.instance.written_wire(self.registry, text);
        let mut constant = 0.0;
        let mut addends = Vec::new();
        for term in value.terms() {
            match term {
                Value::Number(number) => constant += number,
                Value::Range { min, max } => constant += (min + max) / 2.0,
                Value::Text(text) => addends.extend(wire(text).map(|wire| Addend { wire, scaling: None })),
                Value::Scaled(scaled) => {
                    let scaling = Some(scaled.scaling(self.instance.params(), unit_of(&field, &entry)));
                    addends.extend(wire(&scaled.by).map(|wire| Addend { wire, scaling }));
                }
                Value::List(_) | Value::Name(_) | Value::Item { .. } | Value::Map(_) => {}
            }
        }
        Inlet {
            field,
            entry,
            constant,
            addends: addends.into(),
            wires: value.sources().filter_map(wire).collect(),
        }
    }
}

/// A field of a record has a unit of its own.
fn unit_of(field: &Field, entry: &Entry) -> Unit {
    let (Form::Items(kinds), Entry::Record(_, name)) = (field.form, entry) else { return field.unit };
    kinds
        .iter()
        .flat_map(|kind| kind.fields)
        .find(|part| part.name == name)
        .map_or(Unit::None, |part| part.unit)
}
