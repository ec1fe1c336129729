//! What one input of a node reads.

use serde::{Deserialize, Serialize};

/// The terms of an input, with each sum after its items: `[440, ["a", "b"]]` is `440`, `a`, `b`,
/// `Sum(2)`, `Sum(2)`. It is a list and no tree, so that no module can make its reader recurse.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Input(Vec<Term>);

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Term {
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
    /// Adds up this many of the signals before it.
    Sum(usize),
    /// A scaled input, after the five signals of a `Map`. Only a resolved graph has one: a module has the `Map`.
    Scaled {
        is_exponential: bool,
    },
}

/// A per-play range.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Draw {
    pub min: f32,
    pub max: f32,
    pub key: u64,
}

impl Input {
    pub fn terms(&self) -> &[Term] {
        &self.0
    }

    /// The nodes that it reads.
    pub fn nodes(&self) -> impl Iterator<Item = usize> {
        self.0.iter().filter_map(|term| if let Term::Wire { node, .. } = term { Some(*node) } else { None })
    }

    /// The node that it reads, if it is one wire and no more.
    pub fn only_node(&self) -> Option<usize> {
        self.nodes().next().filter(|_| self.0.len() == 1)
    }
}

#[cfg(feature = "compiler")]
impl Input {
    pub fn silent() -> Self {
        Term::Constant(0.0).into()
    }

    pub fn sum(items: Vec<Self>) -> Self {
        let sum = Term::Sum(items.len());
        Self(items.into_iter().flat_map(|item| item.0).chain([sum]).collect())
    }

    /// `signals` are those of a `Map`, in the order of its fields.
    pub fn scaled(signals: [Self; 5], is_exponential: bool) -> Self {
        Self(
            signals
                .into_iter()
                .flat_map(|signal| signal.0)
                .chain([Term::Scaled { is_exponential }])
                .collect(),
        )
    }

    /// Replaces each scaled input, innermost first, by the wire that `add_map` gives for its signals and curve.
    pub fn lower_scaled(&mut self, mut add_map: impl FnMut(Vec<Self>, bool) -> Term) {
        if !self.0.iter().any(|term| matches!(term, Term::Scaled { .. })) {
            return;
        }
        let mut stack = Vec::new();
        for &term in &self.0 {
            let signal = match term {
                Term::Sum(count) => Self::sum(stack.split_off(stack.len() - count)),
                Term::Scaled { is_exponential } => {
                    add_map(stack.split_off(stack.len() - 5), is_exponential).into()
                }
                term => term.into(),
            };
            stack.push(signal);
        }
        *self = stack.remove(0);
    }

    /// Its value, if it is one number.
    pub fn constant(&self) -> Option<f32> {
        if let [Term::Constant(value)] = self.0[..] { Some(value) } else { None }
    }

    /// Makes its wires follow their nodes to the places that `places` gives for each.
    pub fn renumber(&mut self, places: &[usize]) {
        for term in &mut self.0 {
            if let Term::Wire { node, .. } = term {
                *node = places[*node];
            }
        }
    }
}

impl From<Term> for Input {
    fn from(term: Term) -> Self {
        Self(vec![term])
    }
}
