use super::{Field, Flow, Kernel};
use crate::host::{self, Build};

/// The description of a node kind.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Kind {
    /// Its name in a patch file.
    pub name: &'static str,
    /// What it does. The first sentence stands alone as a summary.
    pub doc: &'static str,
    /// Where the editor lists it.
    pub category: Category,
    /// Its inputs and settings.
    pub fields: &'static [Field],
    /// Its outputs. A wire that names only the node takes the first.
    pub outputs: &'static [Output],
    /// What the compiler makes of it.
    pub role: Role,
    /// Its output depends on nothing but its inputs on the same frame, so with fixed inputs it
    /// runs once for each play.
    pub is_pure: bool,
    /// Its kernel draws no random values, so a node of it can be renamed without a `seed`.
    pub is_unvarying: bool,
}

/// Where the editor lists a kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[allow(missing_docs)]
pub enum Category {
    Source,
    Filter,
    Effect,
    Control,
    Time,
    Clip,
    Routing,
}

/// What the compiler makes of a kind.
#[derive(Clone, Copy, Debug)]
pub enum Role {
    /// A step of the plan.
    Kernel(Build),
    /// A clip decoded from a file.
    File,
    /// A clip rendered at load.
    Capture,
    /// A choice among clips.
    Morph,
    /// The nodes of another patch.
    Subpatch,
    /// The audio that a patch is fed.
    Input,
}

/// One output of a kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Output {
    /// What follows the dot in a wire.
    pub name: &'static str,
    /// What it carries.
    pub carries: PortType,
}

/// What a wire carries.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PortType {
    /// Audio or control values, mono or stereo.
    Signal,
    /// Events. As a signal it is zero, but for a velocity on the frames where it fires.
    Trigger,
    /// A finite piece of audio.
    Clip,
    /// Nothing: it pairs the two ends of a feedback loop.
    Loop,
}

impl Output {
    /// A signal output.
    pub const fn signal(name: &'static str) -> Self {
        Self { name, carries: PortType::Signal }
    }

    /// A trigger output.
    pub const fn trigger(name: &'static str) -> Self {
        Self { name, carries: PortType::Trigger }
    }
}

impl Kind {
    /// A kind that `K` renders, with one signal output.
    pub const fn new<K: Kernel>(name: &'static str, category: Category, fields: &'static [Field]) -> Self {
        Self::with_role(name, category, fields, Role::Kernel(host::build::<K>))
    }

    pub(crate) const fn with_role(
        name: &'static str,
        category: Category,
        fields: &'static [Field],
        role: Role,
    ) -> Self {
        let outputs: &[Output] = match role {
            Role::File | Role::Capture | Role::Morph => &[Output { name: "out", carries: PortType::Clip }],
            _ => const { &[Output::signal("out")] },
        };
        Self { name, doc: "", category, fields, outputs, role, is_pure: false, is_unvarying: false }
    }

    /// Sets the description.
    pub const fn doc(self, doc: &'static str) -> Self {
        Self { doc: super::kept(doc), ..self }
    }

    /// Sets the outputs.
    pub const fn outputs(self, outputs: &'static [Output]) -> Self {
        Self { outputs, ..self }
    }

    /// Marks it as [pure](Self::is_pure).
    pub const fn pure(self) -> Self {
        Self { is_pure: true, ..self }
    }

    /// Marks it as [unvarying](Self::is_unvarying).
    pub const fn unvarying(self) -> Self {
        Self { is_unvarying: true, ..self }
    }

    /// The field of that name.
    pub fn field(&self, name: &str) -> Option<&'static Field> {
        self.fields.iter().find(|field| field.name == name)
    }

    /// The input that remains when a node is bypassed.
    pub fn through(&self) -> Option<&'static Field> {
        self.fields.iter().find(|field| field.flow == Flow::Audio)
    }
}
