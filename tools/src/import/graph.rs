//! Writes nodes with short numbers and a layout, leaving defaults out.

use patchcue::graph::{Node, Patch, Value};
use patchcue::nodes::{Kind, MAX_VALUE};

use super::Imported;

const COLUMN_WIDTH: f32 = 260.0;
const ROW_HEIGHT: f32 = 260.0;

/// Adds a node to a [`Graph`] and gives the wire from it: `node!(graph, "id", gain, input: 1.0)`.
macro_rules! node {
    ($graph:expr, $id:expr, $kind:ident $(, $field:ident: $value:expr)* $(,)?) => {{
        let fields = vec![$((stringify!($field), $crate::import::graph::Input::value($value))),*];
        $graph.add($id, &patchcue::nodes::kinds::$kind::KIND, fields)
    }};
}
pub(super) use node;

/// What can be written for a field. A `&str` is the name of a choice.
pub trait Input {
    fn value(self) -> Value;
}

impl Input for f64 {
    /// Four significant digits are within a cent, and easy to read.
    fn value(self) -> Value {
        let rounded: f32 = format!("{self:.3e}").parse().unwrap_or(0.0);
        Value::Number(if rounded.abs() > 1e-9 { rounded.clamp(-MAX_VALUE, MAX_VALUE) } else { 0.0 })
    }
}

impl Input for &str {
    fn value(self) -> Value {
        Value::Name(self.into())
    }
}

impl Input for Value {
    fn value(self) -> Value {
        self
    }
}

/// The sum of some inputs, without those that are zero.
pub fn sum(items: impl IntoIterator<Item = Value>) -> Value {
    let mut items: Vec<_> = items.into_iter().filter(|item| *item != Value::Number(0.0)).collect();
    if items.len() > 1 { Value::List(items) } else { items.pop().unwrap_or(Value::Number(0.0)) }
}

#[derive(Default)]
pub struct Graph {
    patch: Patch,
    losses: Vec<String>,
}

impl Graph {
    pub fn add(&mut self, id: &str, kind: &Kind, fields: Vec<(&str, Value)>) -> Value {
        let mut node = Node { kind: kind.name.into(), ..Node::default() };
        for (name, mut value) in fields {
            let field = kind.field(name);
            if let Some(field) = field {
                match &mut value {
                    Value::Number(number) => *number = number.clamp(field.min, field.max),
                    Value::Range { min, max } => {
                        (*min, *max) = (min.clamp(field.min, field.max), max.clamp(field.min, field.max));
                    }
                    _ => {}
                }
            }
            if !field.is_some_and(|field| value.is_default_of(field)) {
                node.fields.insert(name.into(), value);
            }
        }
        self.patch.nodes.insert(id.into(), node);
        Value::Text(id.into())
    }

    /// Notes something that the patch does not reproduce.
    pub fn lose(&mut self, loss: impl Into<String>) {
        self.losses.push(loss.into());
    }

    pub fn finish(mut self, about: String, output: Value) -> Imported {
        self.patch.about = about;
        self.patch.output = output;
        self.lay_out();
        Imported { patch: self.patch, losses: self.losses }
    }

    /// Drops what nothing reads, and puts each node one column left of its nearest reader.
    fn lay_out(&mut self) {
        let patch = &mut self.patch;
        let mut placed: Vec<(&String, usize)> = Vec::new();
        for id in patch.nodes.keys().rev() {
            let readers = placed
                .iter()
                .filter(|(reader, _)| patch.nodes[*reader].fields.values().any(|value| reads(value, id)));
            let depth = readers.map(|(_, depth)| depth + 1).max().or(reads(&patch.output, id).then_some(0));
            placed.extend(depth.map(|depth| (id, depth)));
        }
        let deepest = placed.iter().map(|(_, depth)| *depth).max().unwrap_or(0);
        for (index, &(id, depth)) in placed.iter().enumerate().rev() {
            let row = placed[..index].iter().filter(|(_, other)| *other == depth).count();
            patch
                .layout
                .insert(id.clone(), [(deepest - depth) as f32 * COLUMN_WIDTH, row as f32 * ROW_HEIGHT]);
        }
        patch.nodes.retain(|id, _| patch.layout.contains_key(id));
    }
}

fn reads(value: &Value, id: &str) -> bool {
    match value {
        Value::Text(wire) => wire == id,
        Value::List(items) => items.iter().any(|item| reads(item, id)),
        _ => false,
    }
}
