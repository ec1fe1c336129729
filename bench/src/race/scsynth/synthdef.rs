//! Writes a graph of unit generators in version 2 of the server's file format.

use std::cell::RefCell;

pub const NAME: &str = "voice";
const CONTROLS: usize = 3;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rate {
    Once,
    Control,
    Audio,
    Demand,
}

#[derive(Clone, Copy)]
pub enum Wire {
    Constant(f32),
    Output { unit: usize, index: usize, rate: Rate },
}

impl From<f32> for Wire {
    fn from(value: f32) -> Self {
        Self::Constant(value)
    }
}

/// A list of wires and numbers.
macro_rules! wires {
    ($($wire:expr),* $(,)?) => { &[$(Wire::from($wire)),*] };
}
pub(super) use wires;

impl Wire {
    /// The unit's second output.
    pub fn right(self) -> Self {
        match self {
            Self::Output { unit, rate, .. } => Self::Output { unit, index: 1, rate },
            constant => constant,
        }
    }

    pub fn rate(self) -> Rate {
        if let Self::Output { rate, .. } = self { rate } else { Rate::Once }
    }
}

struct Unit {
    class: &'static str,
    rate: Rate,
    inputs: Vec<Wire>,
    outputs: usize,
    operator: u16,
}

pub struct Graph(RefCell<Vec<Unit>>);

impl Graph {
    /// A graph, and the controls that a play sets.
    pub fn new() -> (Self, [Wire; CONTROLS]) {
        let graph = Self(RefCell::default());
        graph.unit("Control", Rate::Once, &[], CONTROLS);
        (graph, std::array::from_fn(|index| Wire::Output { unit: 0, index, rate: Rate::Once }))
    }

    pub fn unit(&self, class: &'static str, rate: Rate, inputs: &[Wire], outputs: usize) -> Wire {
        self.push(Unit { class, rate, inputs: inputs.to_vec(), outputs, operator: 0 })
    }

    fn push(&self, unit: Unit) -> Wire {
        let mut units = self.0.borrow_mut();
        let output = Wire::Output { unit: units.len(), index: 0, rate: unit.rate };
        units.push(unit);
        output
    }

    pub fn ar(&self, class: &'static str, inputs: &[Wire]) -> Wire {
        self.unit(class, Rate::Audio, inputs, 1)
    }

    pub fn kr(&self, class: &'static str, inputs: &[Wire]) -> Wire {
        self.unit(class, Rate::Control, inputs, 1)
    }

    /// One of the server's numbered operators, at the rate of its fastest input.
    fn operate(&self, class: &'static str, operator: u16, inputs: &[Wire]) -> Wire {
        let rate = inputs.iter().map(|input| input.rate()).fold(Rate::Once, Rate::max);
        self.push(Unit { class, rate, inputs: inputs.to_vec(), outputs: 1, operator })
    }

    pub fn add(&self, a: Wire, b: impl Into<Wire>) -> Wire {
        self.operate("BinaryOpUGen", 0, &[a, b.into()])
    }

    pub fn mul(&self, a: Wire, b: impl Into<Wire>) -> Wire {
        self.operate("BinaryOpUGen", 2, &[a, b.into()])
    }

    pub fn div(&self, a: Wire, b: Wire) -> Wire {
        self.operate("BinaryOpUGen", 4, &[a, b])
    }

    pub fn sqrt(&self, a: Wire) -> Wire {
        self.operate("UnaryOpUGen", 14, &[a])
    }

    /// At the rate of `a`, which is the fastest of them.
    pub fn mul_add(&self, a: Wire, b: impl Into<Wire>, c: impl Into<Wire>) -> Wire {
        self.unit("MulAdd", a.rate(), &[a, b.into(), c.into()], 1)
    }

    pub fn bytes(self) -> Vec<u8> {
        let int = |value: usize| (value as u32).to_be_bytes();
        let name = |name: &str| [&[name.len() as u8], name.as_bytes()].concat();
        let (units, mut constants, mut body) = (self.0.into_inner(), Vec::new(), Vec::new());
        for unit in &units {
            body.extend(name(unit.class));
            body.push(unit.rate as u8);
            body.extend([int(unit.inputs.len()), int(unit.outputs)].concat());
            body.extend(unit.operator.to_be_bytes());
            for &input in &unit.inputs {
                body.extend(match input {
                    Wire::Output { unit, index, .. } => [int(unit), int(index)].concat(),
                    Wire::Constant(value) => {
                        constants.push(value.to_be_bytes());
                        [(-1i32).to_be_bytes(), int(constants.len() - 1)].concat()
                    }
                });
            }
            body.extend(vec![unit.rate as u8; unit.outputs]);
        }
        let header = [&b"SCgf"[..], &int(2), &1u16.to_be_bytes(), &name(NAME)].concat();
        let constants = [&int(constants.len())[..], constants.as_flattened()].concat();
        // The controls start at zero and have no names, and there are no variants.
        let controls = [&int(CONTROLS)[..], &[0; 4 * CONTROLS], &int(0)].concat();
        [header, constants, controls, int(units.len()).to_vec(), body, vec![0; 2]].concat()
    }
}
