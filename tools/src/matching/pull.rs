//! The loss, and which way it pulls a layer.
//!
//! The loss is the beta divergence between powers. It weighs a cell about as its loudness does, and is
//! least when noise has the right mean power, which a loss on decibels is not.

/// A cell's weight goes as its power to this.
pub const BETA: f32 = 0.125;

/// A power to the [`BETA`].
#[inline(always)]
pub fn loudness(power: f32) -> f32 {
    power.sqrt().sqrt().sqrt()
}

/// The loss of a cell that has `power` and should have `wanted`, but for a term in `wanted` alone.
#[inline(always)]
pub fn divergence(wanted: f32, power: f32) -> f32 {
    loudness(power) * (1.0 / BETA + wanted / power / (1.0 - BETA))
}

/// For each step or each point of one layer. The slope of the loss there is `heard - wanted`.
#[derive(Clone)]
pub struct Pull {
    pub wanted: Vec<f32>,
    pub heard: Vec<f32>,
    /// `heard`, over the power of all that sounds there in the layer's own units.
    pub exposure: Vec<f32>,
    /// The layer's power now.
    pub values: Vec<f32>,
}

impl Pull {
    pub fn new(values: Vec<f32>) -> Self {
        let none = vec![1e-30; values.len()];
        Self { wanted: none.clone(), heard: none.clone(), exposure: none, values }
    }

    pub fn sums(&mut self) -> [&mut Vec<f32>; 3] {
        [&mut self.wanted, &mut self.heard, &mut self.exposure]
    }

    /// The power of all that sounds at one place, in the layer's own units.
    pub fn total(&self, index: usize) -> f32 {
        (self.heard[index] / self.exposure[index]).max(self.values[index])
    }

    /// About how much the loss would rise if the layer had this power at one place.
    pub fn cost(&self, index: usize, value: f32) -> f32 {
        let total = self.total(index);
        let ratio = self.wanted[index] / self.heard[index];
        let changed = ((total - self.values[index] + value) / total).max(1e-4);
        self.heard[index] * total * (divergence(ratio, changed) - divergence(ratio, 1.0))
    }
}
