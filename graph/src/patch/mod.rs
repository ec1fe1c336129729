//! The patch document: what a designer wrote, whether or not it can play yet.

mod comments;
mod scaled;
mod value;

use indexmap::IndexMap;

pub use comments::Comments;
pub(crate) use comments::{Comment, Side};
pub use scaled::{Scaled, Scaling};
pub use value::Value;

use crate::{Param, Rolloff, VoiceRules};

/// A patch as it is written. It may hold dangling wires, unknown kinds and values out of range:
/// only compiling rejects those.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Patch {
    /// What it sounds like, in a sentence.
    pub about: String,
    /// The values that a game can set, by name.
    pub params: IndexMap<String, Param>,
    /// The names of the triggers that a game can fire. An input takes one as `"$name"`.
    pub triggers: Vec<String>,
    /// The nodes by id, in the file's order.
    pub nodes: IndexMap<String, Node>,
    /// What is heard. An unfinished patch has an empty sum here.
    pub output: Value,
    /// How many plays sound at once, and what happens to more.
    pub voices: VoiceRules,
    /// The bus that it plays on; the master if empty.
    pub bus: String,
    /// How it fades with distance.
    pub rolloff: Rolloff,
    /// A recording that the editor compares it with, relative to this file; none if empty. Playing never reads it.
    pub reference: String,
    /// Where the editor draws each node.
    pub layout: IndexMap<String, [f32; 2]>,
    /// The editor's comment frames.
    pub frames: Vec<Frame>,
    /// What was typed by hand outside the nodes.
    pub comments: Comments,
}

/// One node of a patch.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Node {
    /// The name of its kind.
    pub kind: String,
    /// The inputs and settings that are written, by name.
    pub fields: IndexMap<String, Value>,
    /// Stands in for the id in random draws. On a subpatch, an empty text leaves the draws of its
    /// nodes as they would be in the patch around it.
    pub seed: Option<String>,
    /// Passes its audio input on untouched, or is silent if it has none.
    pub bypass: bool,
    /// The kinds of finding that `patchcue check` lets pass here.
    pub allow: Vec<String>,
    /// The inputs that mutations and fits leave alone, such as `q` or `segments.1.time`.
    pub locked: Vec<String>,
    /// What was typed by hand above, beside and inside it.
    pub comments: Comments,
}

/// A titled rectangle behind nodes in the editor.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Frame {
    /// Its title.
    pub text: String,
    /// Its top left corner.
    pub at: [f32; 2],
    /// Its width and height.
    pub size: [f32; 2],
    /// Left out, the editor picks one.
    pub color: Option<FrameColor>,
}

patchcue_nodes::choices! {
    /// The colour of a [`Frame`].
    pub enum FrameColor { Amber, Teal, Violet, Green, Pink, Blue, Orange, Grey }
}

/// A file that names a parent and changes the defaults of its parameters.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Preset {
    /// What it sounds like, in a sentence.
    pub about: String,
    /// The patch or preset that it follows, relative to this file.
    pub parent: String,
    /// A number, or for a choice the text of its name, by parameter.
    pub params: IndexMap<String, Value>,
    /// What was typed by hand.
    pub comments: Comments,
}

/// A file that can be played.
#[derive(Clone, Debug, PartialEq)]
pub enum Document {
    /// A graph of nodes.
    Patch(Box<Patch>),
    /// Another file, with other defaults.
    Preset(Preset),
}
