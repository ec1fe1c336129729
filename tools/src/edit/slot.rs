use patchcue_graph::{Patch, Value};
use patchcue_nodes::Registry;

/// Stands for the patch's output where a node's id is expected. No node can have this id.
pub const OUTPUT: &str = "$output";

/// The address of a value in a patch, whether or not it is written.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Slot {
    /// The node's id, or [`OUTPUT`].
    pub node: String,
    /// The name of one of its fields.
    pub field: String,
    /// The way further in, to a list's entry or a segment's number.
    pub steps: Vec<SlotStep>,
}

/// One step into a value.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum SlotStep {
    /// To an entry of a list.
    Index(usize),
    /// To a field of a record, or a parameter that a subpatch is given.
    Key(String),
    /// To an end of a scaled input.
    End {
        /// The scaled input's place among the terms of a sum.
        term: usize,
        /// 0 for its `min`, and 1 for its `max`.
        end: usize,
    },
}

impl Slot {
    /// A whole field of a node.
    pub fn new(node: &str, field: &str) -> Self {
        Self { node: node.into(), field: field.into(), steps: Vec::new() }
    }

    /// The patch's output.
    pub fn output() -> Self {
        Self::new(OUTPUT, "output")
    }

    /// An entry of the list that is here.
    pub fn index(&self, index: usize) -> Self {
        self.then(SlotStep::Index(index))
    }

    /// A field of the record that is here.
    pub fn key(&self, key: &str) -> Self {
        self.then(SlotStep::Key(key.into()))
    }

    /// An end of the scaled input that is a term of the sum here.
    pub fn end(&self, term: usize, end: usize) -> Self {
        self.then(SlotStep::End { term, end })
    }

    fn then(&self, step: SlotStep) -> Self {
        let mut slot = self.clone();
        slot.steps.push(step);
        slot
    }

    /// What is written here, if anything is.
    pub fn get<'p>(&self, patch: &'p Patch) -> Option<&'p Value> {
        let root = if self.node == OUTPUT {
            &patch.output
        } else {
            patch.nodes.get(&self.node)?.fields.get(&self.field)?
        };
        self.steps.iter().try_fold(root, |value, step| match (value, step) {
            (Value::List(items), SlotStep::Index(index)) => items.get(*index),
            (Value::Item { fields, .. } | Value::Map(fields), SlotStep::Key(key)) => fields.get(key),
            (_, &SlotStep::End { term, end }) => match value.terms().get(term)? {
                Value::Scaled(scaled) => scaled.ends.get(end),
                _ => None,
            },
            _ => None,
        })
    }

    /// Writes the value, or with `None` removes it. A field at its default is not kept, and a new
    /// one goes where its kind lists it.
    pub fn set(&self, patch: &mut Patch, registry: &Registry, value: Option<Value>) {
        if self.node == OUTPUT {
            patch.output =
                replaced(Some(std::mem::take(&mut patch.output)), &self.steps, value).unwrap_or_default();
            return;
        }
        let Some(node) = patch.nodes.get_mut(&self.node) else { return };
        let kind = registry.get(&node.kind);
        let describe = |name: &str| kind.and_then(|kind| kind.field(name));
        let value = replaced(node.fields.get(&self.field).cloned(), &self.steps, value)
            .filter(|value| !describe(&self.field).is_some_and(|field| value.is_default_of(field)));
        match (value, node.fields.get_mut(&self.field)) {
            (Some(value), Some(old)) => *old = value,
            (Some(value), None) => {
                let rank = |name: &str| describe(name).map_or(usize::MAX, |field| field.index);
                let place = node.fields.keys().position(|name| rank(name) > rank(&self.field));
                node.fields.shift_insert(place.unwrap_or(node.fields.len()), self.field.clone(), value);
            }
            (None, _) => drop(node.fields.shift_remove(&self.field)),
        }
    }
}

/// `old` with `new` at the end of `steps`.
fn replaced(old: Option<Value>, steps: &[SlotStep], new: Option<Value>) -> Option<Value> {
    let Some((step, rest)) = steps.split_first() else { return new };
    match step {
        SlotStep::Index(index) => {
            let mut items = match old {
                Some(Value::List(items)) => items,
                other => other.into_iter().collect(),
            };
            let old = (*index < items.len()).then(|| items.remove(*index));
            if let Some(item) = replaced(old, rest, new) {
                items.insert(items.len().min(*index), item);
            }
            Some(Value::List(items))
        }
        SlotStep::Key(key) => {
            let keyed = old.filter(|old| matches!(old, Value::Item { .. } | Value::Map(_)));
            let mut keyed = keyed.unwrap_or_else(|| Value::Map(Default::default()));
            if let Value::Item { fields, .. } | Value::Map(fields) = &mut keyed {
                match replaced(fields.get(key).cloned(), rest, new) {
                    Some(value) => fields.insert(key.clone(), value),
                    None => fields.shift_remove(key),
                };
            }
            Some(keyed)
        }
        &SlotStep::End { term, end } => {
            let mut terms: Vec<Value> = old?.terms().into_iter().cloned().collect();
            if let Some(Value::Scaled(scaled)) = terms.get_mut(term)
                && let Some(value) = replaced(Some(scaled.ends[end].clone()), rest, new)
            {
                scaled.ends[end] = value;
            }
            Some(Value::sum(terms))
        }
    }
}
