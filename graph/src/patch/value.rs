use indexmap::IndexMap;

use super::Scaled;

/// What is written for one field. What it means depends on the field's [`Form`](patchcue_nodes::Form).
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    /// `440`.
    Number(f32),
    /// `"sweep"`, `"split.left"`, `"$speed"`, or a path.
    Text(String),
    /// `(min: -6, max: 6)`.
    Range {
        /// The lowest draw.
        min: f32,
        /// The highest draw.
        max: f32,
    },
    /// `(by: "$size", min: 800, max: 2400)`.
    Scaled(Box<Scaled>),
    /// `[440, "vibrato"]`: a sum, or the entries of a field that takes a list.
    List(Vec<Value>),
    /// `Bandpass`.
    Name(String),
    /// `Line(to: 1, time: 0.1)`.
    Item {
        /// The name before the brackets.
        kind: String,
        /// What is between them.
        fields: IndexMap<String, Value>,
    },
    /// `{"rpm": 900}`.
    Map(IndexMap<String, Value>),
}

impl Default for Value {
    fn default() -> Self {
        Self::List(Vec::new())
    }
}

impl Value {
    /// As an input: itself, then all that is within its sums and scaled inputs, in the order written.
    pub fn parts(&self) -> impl Iterator<Item = &Self> {
        let mut open = vec![self];
        std::iter::from_fn(move || {
            let part = open.pop()?;
            match part {
                Self::List(items) => open.extend(items.iter().rev()),
                Self::Scaled(scaled) => open.extend(scaled.ends.iter().rev()),
                _ => {}
            }
            Some(part)
        })
    }

    /// As an input: the wires and `$names` that it reads.
    pub fn sources(&self) -> impl Iterator<Item = &str> {
        self.parts().filter_map(|part| match part {
            Self::Text(text) => Some(text.as_str()),
            Self::Scaled(scaled) => Some(scaled.by.as_str()),
            _ => None,
        })
    }

    /// As an input: the items of its sum, or itself if it is no sum.
    pub fn terms(&self) -> Vec<&Self> {
        match self {
            Self::List(items) => items.iter().flat_map(Self::terms).collect(),
            term => vec![term],
        }
    }

    /// The input that is the sum of `terms`.
    pub fn sum(mut terms: Vec<Self>) -> Self {
        if terms.len() == 1 { terms.remove(0) } else { Self::List(terms) }
    }

    /// As an input: a copy with `change` applied to each constant and to the ends of each range.
    pub fn with_numbers(&self, change: &impl Fn(f32) -> f32) -> Self {
        match self {
            Self::Number(number) => Self::Number(change(*number)),
            Self::Range { min, max } => {
                let [a, b] = [*min, *max].map(change);
                Self::Range { min: a.min(b), max: a.max(b) }
            }
            Self::List(items) => Self::List(items.iter().map(|item| item.with_numbers(change)).collect()),
            Self::Scaled(scaled) => {
                let ends = scaled.ends.each_ref().map(|end| end.with_numbers(change));
                Scaled { by: scaled.by.clone(), ends, ..**scaled }.into()
            }
            other => other.clone(),
        }
    }
}
