//! The patch document: what a designer wrote, whether or not it can play yet.

mod comments;
mod value;

use indexmap::IndexMap;

pub use comments::Comments;
pub(crate) use comments::{Comment, Side};
pub use value::Value;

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
    pub voices: Voices,
    /// The bus that it plays on; the master if empty.
    pub bus: String,
    /// How it fades with distance.
    pub rolloff: Rolloff,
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
    /// What was typed by hand above, beside and inside it.
    pub comments: Comments,
}

/// A value that a game can set.
#[derive(Clone, Debug, PartialEq)]
pub struct Param {
    /// Its value until the game gives one. With choices, an index.
    pub default: f32,
    /// The lowest value. With choices, 0.
    pub min: f32,
    /// The highest value. With choices, the last index.
    pub max: f32,
    /// Seconds that a change takes. With choices, 0.
    pub smooth: f32,
    /// The names that it is set by, if it is a choice.
    pub choices: Vec<String>,
}

impl Default for Param {
    fn default() -> Self {
        Self { default: 0.0, min: 0.0, max: 1.0, smooth: 0.02, choices: Vec::new() }
    }
}

impl Param {
    /// What a value from the game becomes: clamped, whole for a choice, and nothing if it is NaN.
    pub fn accept(&self, value: f32) -> Option<f32> {
        let clamped = value.max(self.min).min(self.max);
        (!value.is_nan()).then(|| if self.choices.is_empty() { clamped } else { clamped.round() })
    }
}

/// How many plays of a patch sound at once, and what happens to more.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Voices {
    /// From 1 to [`Voices::MAX_LIMIT`].
    pub limit: u32,
    /// What a play past the limit does.
    pub policy: Policy,
    /// At the overall cap, a play takes the place only of a voice whose priority is no higher.
    pub priority: i32,
    /// Seconds after a play in which further plays are refused.
    pub cooldown: f32,
}

impl Voices {
    /// The highest limit.
    pub const MAX_LIMIT: u32 = 1024;
}

impl Default for Voices {
    fn default() -> Self {
        Self { limit: 32, policy: Policy::Oldest, priority: 0, cooldown: 0.0 }
    }
}

/// What a play past a patch's limit does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Policy {
    /// The oldest voice fades out.
    #[default]
    Oldest,
    /// The quietest voice fades out.
    Quietest,
    /// The new play is refused.
    Refuse,
    /// The quietest voices run on unheard, and come back when they are among the loudest.
    Virtual,
}

impl Policy {
    /// Every policy, with its name in a file.
    pub const NAMED: [(&'static str, Self); 4] = [
        ("Oldest", Self::Oldest),
        ("Quietest", Self::Quietest),
        ("Refuse", Self::Refuse),
        ("Virtual", Self::Virtual),
    ];

    /// Its name in a file.
    pub fn name(self) -> &'static str {
        Self::NAMED[self as usize].0
    }
}

/// How a patch fades with distance, in metres.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rolloff {
    /// Within this it has its full level; beyond, it falls 6 dB for each doubling.
    pub near: f32,
    /// From here on it is silent.
    pub far: f32,
    /// How much the air dulls it: 0 for none, 1 for real air.
    pub air: f32,
    /// How much motion shifts its pitch: 0 for none, 1 for the real shift.
    pub doppler: f32,
}

impl Default for Rolloff {
    fn default() -> Self {
        Self { near: 1.0, far: 100.0, air: 1.0, doppler: 1.0 }
    }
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
