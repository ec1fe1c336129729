//! What is wrong with a file, and where.

/// A part of a document.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub enum Place {
    /// The file as a whole.
    #[default]
    File,
    /// A field of the patch or preset itself, such as `output` or `parent`.
    Top(String),
    /// A parameter, by name.
    Param(String),
    /// A node, by id.
    Node(String),
    /// A field of a node.
    Field {
        /// The node's id.
        node: String,
        /// The field's name.
        field: String,
    },
}

/// One fault in a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    /// The file's path, as its source names it.
    pub file: String,
    /// The part at fault.
    pub place: Place,
    /// What is wrong.
    pub message: String,
    /// A way out, such as the name that was meant.
    pub help: Option<String>,
}
