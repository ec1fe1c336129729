//! A patch with its subpatches expanded and every name resolved.

use std::sync::Arc;

use patchcue_nodes::{Bounds, Kind};

use crate::plan::Draw;
use crate::{Diagnostic, Place};

pub(super) struct Flat {
    pub nodes: Vec<FlatNode>,
    pub output: Input,
    pub taps: Vec<Input>,
}

pub(super) struct FlatNode {
    pub file: Arc<str>,
    pub id: String,
    /// The hash of the ids, or `seed` texts, from the outermost patch to this node.
    pub seed_key: u64,
    pub body: Body,
}

pub(super) enum Body {
    /// A value for each field of the kind.
    Node(&'static Kind, Vec<Held>),
    /// Another name for a signal: a subpatch's output or parameter, or a bypassed node.
    Alias(Input, Bounds),
}

/// What a field holds.
pub(super) enum Held {
    Input(Input),
    Inputs(Vec<Input>),
    /// The index of each record's kind, and its inputs.
    Items(Vec<(usize, Vec<Input>)>),
    Number(f32),
    Path(String),
}

#[derive(Clone)]
pub(super) enum Input {
    Constant(f32),
    Draw(Draw),
    /// An index among the outermost patch's parameters, then its triggers.
    Control(usize),
    /// The audio that the outermost patch is fed.
    Feed,
    /// A trigger as the node starts.
    Start,
    Wire {
        node: usize,
        output: usize,
    },
    Sum(Vec<Input>),
}

impl Input {
    pub const SILENT: Self = Self::Constant(0.0);

    /// Calls `visit` with each node that it reads.
    pub fn each_node(&self, visit: &mut impl FnMut(usize)) {
        match self {
            Self::Wire { node, .. } => visit(*node),
            Self::Sum(items) => items.iter().for_each(|item| item.each_node(visit)),
            _ => {}
        }
    }
}

impl FlatNode {
    /// Calls `visit` with each node that it reads.
    pub fn each_node(&self, mut visit: impl FnMut(usize)) {
        let fields = match &self.body {
            Body::Alias(input, _) => return input.each_node(&mut visit),
            Body::Node(_, fields) => fields,
        };
        for held in fields {
            match held {
                Held::Input(input) => input.each_node(&mut visit),
                Held::Inputs(inputs) => inputs.iter().for_each(|input| input.each_node(&mut visit)),
                Held::Items(items) => {
                    items.iter().flat_map(|item| &item.1).for_each(|input| input.each_node(&mut visit))
                }
                Held::Number(_) | Held::Path(_) => {}
            }
        }
    }

    pub fn fault(&self, field: &str, message: String) -> Diagnostic {
        Diagnostic::new(&*self.file, Place::Field { node: self.id.clone(), field: field.into() }, message)
    }
}
