//! One use of a patch, and what a wire's text means in it.

use std::sync::Arc;

use indexmap::IndexMap;
use patchcue_nodes::{Kind, PortType, Registry};

use super::documents::Loaded;
use crate::{Param, Patch};

/// One use of a patch: the outermost one, or that of a subpatch node. Its sites are in one run: the
/// output, the parameters, the triggers, and the nodes in the file's order.
pub struct Instance {
    pub(super) loaded: Arc<Loaded>,
    /// Its place among the graph's instances.
    pub(super) index: usize,
    /// The site of its subpatch node.
    pub(super) within: Option<usize>,
    pub(super) output_site: usize,
}

/// A wire or a `$name`, with its type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Wire {
    /// The node, parameter or trigger that it comes from.
    pub site: usize,
    /// Its place among that node's outputs.
    pub output: usize,
    /// What it carries.
    pub carries: PortType,
}

/// Why a text is no wire.
pub(super) enum Missing<'a> {
    Control(&'a str),
    Node(&'a str),
    Kind,
    Output { id: &'a str, name: &'a str, kind: &'static Kind },
}

/// The id that a wire starts with, and the output if it names one.
pub fn split_wire(text: &str) -> (&str, Option<&str>) {
    text.split_once('.').map_or((text, None), |(id, output)| (id, Some(output)))
}

impl Instance {
    /// The file of the patch. If a preset was named, this is the patch that it follows.
    pub fn file(&self) -> &str {
        &self.loaded.file
    }

    /// The patch as that file has it.
    pub fn patch(&self) -> &Arc<Patch> {
        &self.loaded.patch
    }

    /// Its parameters, with the defaults that presets give. A value that is at fault is left out.
    pub fn params(&self) -> &IndexMap<String, Param> {
        &self.loaded.header.params
    }

    /// The site of its output.
    pub fn output_site(&self) -> usize {
        self.output_site
    }

    /// The site of the node with this id.
    pub fn node_site(&self, id: &str) -> Option<usize> {
        Some(self.first_node_site() + self.loaded.patch.nodes.get_index_of(id)?)
    }

    pub(super) fn control_site(&self, index: usize) -> usize {
        self.output_site + 1 + index
    }

    pub(super) fn first_node_site(&self) -> usize {
        self.control_site(self.loaded.controls.len())
    }

    /// As [`Self::wire`], but a node of an unknown kind gives a signal. A tool that lacks a game's own
    /// kinds can then still follow its wires.
    pub(super) fn written_wire(&self, registry: &Registry, text: &str) -> Option<Wire> {
        match self.wire(registry, text) {
            Err(Missing::Kind) => {
                Some(Wire { site: self.node_site(split_wire(text).0)?, output: 0, carries: PortType::Signal })
            }
            found => found.ok(),
        }
    }

    pub(super) fn wire<'a>(&self, registry: &Registry, text: &'a str) -> Result<Wire, Missing<'a>> {
        if let Some(name) = text.strip_prefix('$') {
            let index = self.loaded.controls.get_index_of(name).ok_or(Missing::Control(name))?;
            let carries = if index < self.params().len() { PortType::Signal } else { PortType::Trigger };
            return Ok(Wire { site: self.control_site(index), output: 0, carries });
        }
        let (id, name) = split_wire(text);
        let (index, _, node) = self.loaded.patch.nodes.get_full(id).ok_or(Missing::Node(id))?;
        let kind = registry.get(&node.kind).ok_or(Missing::Kind)?;
        let output = kind.outputs.iter().position(|known| name.is_none_or(|name| known.name == name));
        let output = output.ok_or(Missing::Output { id, name: name.unwrap_or_default(), kind })?;
        Ok(Wire { site: self.first_node_site() + index, output, carries: kind.outputs[output].carries })
    }
}
