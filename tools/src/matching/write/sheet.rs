//! Lays nodes out in rows, each in a titled frame.

use patchcue_graph::{Frame, Node, Patch, Value};
use patchcue_nodes::Kind;

use crate::edit::unique;

const COLUMN_WIDTH: f32 = 220.0;
/// From a frame's corner to its first node.
const MARGIN: [f32; 2] = [18.0, 40.0];
/// A node is about this tall in the editor, and so much taller for each field.
const HEAD_HEIGHT: f32 = 62.0;
const FIELD_HEIGHT: f32 = 22.0;
const GAP: f32 = 26.0;

/// Adds a node to the row of a [`Sheet`] and gives the wire from it: `node!(sheet, "id", gain, input: value)`.
macro_rules! node {
    ($sheet:expr, $id:expr, $kind:ident $(, $field:ident: $value:expr)* $(,)?) => {{
        let fields = vec![$((stringify!($field), $value)),*];
        $sheet.add(&$id, &patchcue_nodes::kinds::$kind::KIND, fields)
    }};
}
pub(super) use node;

#[derive(Default)]
pub struct Sheet {
    pub patch: Patch,
    /// The nodes that have no place yet.
    row: Vec<String>,
}

impl Sheet {
    /// Fields that are at their defaults are left out.
    pub fn add(&mut self, id: &str, kind: &Kind, mut fields: Vec<(&str, Value)>) -> Value {
        fields.retain(|(name, value)| !kind.field(name).is_some_and(|field| value.is_default_of(field)));
        let fields = fields.into_iter().map(|(name, value)| (name.into(), value)).collect();
        let id = self.free_name(id);
        self.patch.nodes.insert(id.clone(), Node { kind: kind.name.into(), fields, ..Node::default() });
        self.row.push(id.clone());
        Value::Text(id)
    }

    pub fn free_name(&self, wanted: &str) -> String {
        unique(wanted, |name| self.patch.nodes.contains_key(name))
    }

    /// Puts the nodes since the last frame side by side in a new one. Its right edge is at that of
    /// `column`, and it goes below the frames that are there already.
    pub fn frame(&mut self, title: &str, column: usize) {
        let right = column as f32 * COLUMN_WIDTH;
        let left = right - self.row.len() as f32 * COLUMN_WIDTH;
        let above = self
            .patch
            .frames
            .iter()
            .filter(|frame| frame.at[0] < right && left < frame.at[0] + frame.size[0]);
        let top = above.map(|frame| frame.at[1] + frame.size[1] + GAP).fold(0.0, f32::max);
        let fields = self.row.iter().map(|id| self.patch.nodes[id].fields.len()).max().unwrap_or(0);
        let height = MARGIN[1] + HEAD_HEIGHT + FIELD_HEIGHT * fields as f32 + MARGIN[0];
        self.patch.nodes[&self.row[0]].comments.add(title);
        for (index, id) in self.row.drain(..).enumerate() {
            self.patch.layout.insert(id, [left + MARGIN[0] + index as f32 * COLUMN_WIDTH, top + MARGIN[1]]);
        }
        self.patch.frames.push(Frame {
            text: title.into(),
            at: [left, top],
            size: [right - left - 20.0, height],
            color: None,
        });
    }
}
