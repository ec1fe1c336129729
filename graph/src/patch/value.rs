use indexmap::IndexMap;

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
