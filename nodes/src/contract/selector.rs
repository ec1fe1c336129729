use std::ops::Range;

use super::Port;

/// How a kernel chooses one of a list of inputs.
#[derive(Clone, Debug)]
pub struct Selector {
    /// The port whose value, rounded, is the place in the list. If that has settled by the first block,
    /// the kernel must never read another input.
    index: Port,
    /// The ports of the list.
    inputs: Range<usize>,
}

impl Selector {
    /// A choice among `inputs`, unless there are none.
    pub fn new(index: impl Into<Port>, inputs: &[[Port; 2]]) -> Option<Self> {
        let inputs = inputs.first()?[0].index..inputs.last()?[0].index + 1;
        Some(Self { index: index.into(), inputs })
    }

    /// The number of the index's port.
    pub fn index(&self) -> usize {
        self.index.index
    }

    /// The place in the list that a value of the index chooses.
    #[inline(always)]
    pub fn place(&self, value: f32) -> usize {
        ((value.max(self.index.min).min(self.index.max) + 0.5) as usize).min(self.inputs.len() - 1)
    }

    /// Whether a port is among the inputs that this value of the index leaves out.
    pub fn leaves_out(&self, port: usize, value: f32) -> bool {
        self.inputs.contains(&port) && port != self.inputs.start + self.place(value)
    }
}
