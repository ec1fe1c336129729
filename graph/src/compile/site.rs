//! The things in a patch that wires run between.

use std::sync::Arc;

use patchcue_nodes::Kind;

use super::{Inlet, Instance};
use crate::module::Body;
use crate::{Node, Place};

/// A node, parameter, trigger or output, in one use of its file.
pub struct Site {
    /// The file that it is written in.
    pub file: Arc<str>,
    /// Where it is in that file.
    pub place: Place,
    /// What a wire calls it, such as `hiss` or `$speed`. An output's name is empty.
    pub name: String,
    /// The site of the subpatch node that it is in.
    pub within: Option<usize>,
    /// The kind of a node, bypassed or not, if the registry has it.
    pub kind: Option<&'static Kind>,
    /// All that is wired to it.
    pub inlets: Vec<Inlet>,
    pub(super) instance: Arc<Instance>,
    /// For a subpatch node, the use of its patch.
    pub(super) inner: Option<Arc<Instance>>,
    pub(super) seed_key: u64,
    pub(super) body: Body,
}

impl Site {
    /// The node as it is written, if it is one.
    pub fn node(&self) -> Option<&Node> {
        self.instance.patch().nodes.get(self.place.node()?)
    }

    /// Its kind, unless it is bypassed.
    pub fn active_kind(&self) -> Option<&'static Kind> {
        self.kind.filter(|_| self.node().is_some_and(|node| !node.bypass))
    }

    /// The use of a patch that it is part of.
    pub fn instance(&self) -> &Instance {
        &self.instance
    }

    /// What a subpatch node plays, unless it is bypassed or its file is at fault.
    pub fn subpatch(&self) -> Option<&Instance> {
        self.inner.as_deref()
    }
}
