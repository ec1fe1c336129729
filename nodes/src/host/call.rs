use std::ops::Range;

use fearless_simd::Level;

use super::{Inputs, PortSource, Wire};
use crate::Io;
use crate::dsp::{Random, Seed};

/// How a voice goes through one block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pace {
    /// It is heard.
    Heard,
    /// It is virtual, and renders only what leads to a node with a long memory.
    Sample,
    /// It is virtual, and its frames are so long that the block stands for this many.
    Leap(u8),
}

/// What all steps of a voice share in one block.
#[derive(Clone, Copy, Debug)]
pub struct Moment {
    /// Seconds from one frame to the next.
    pub dt: f64,
    /// The frame from which the voice is released.
    pub released_from: Option<usize>,
    /// The play's seed.
    pub seed: Seed,
    /// Its random values.
    pub random: Random,
    /// How much louder the host may make the voice; at least 1.
    pub host_gain: f32,
    /// Whether the voice is heard.
    pub pace: Pace,
}

/// What is a step's own in every voice.
#[derive(Clone, Debug)]
pub struct StepLayout {
    /// The wires that it writes.
    pub wires: Range<usize>,
    /// The most that later steps amplify it on its way to the output; 0 if it only steers them.
    pub later_gain: f32,
    /// The hash of the node's id, or of its `seed` text.
    pub seed_key: u64,
}

impl StepLayout {
    /// That of no step.
    pub const NONE: Self = Self { wires: 0..0, later_gain: 0.0, seed_key: 0 };
}

/// A call on one step. A voice makes one for a block, and changes only the last four fields from
/// step to step. The kernel then takes from it no more than it uses.
pub struct Call<'a> {
    /// The instructions to use.
    pub level: Level,
    /// All of the plan's wires.
    pub wires: &'a mut [Wire],
    /// Wires that nothing reads, for the kernel to work in.
    pub spares: &'a mut [Wire],
    /// The voice's drawn values.
    pub drawn: &'a [f32],
    /// The voice's time.
    pub moment: Moment,
    /// The step's part of those.
    pub layout: &'a StepLayout,
    /// A source for each of its ports.
    pub sources: &'a [PortSource],
    /// The node has not rendered before.
    pub is_first_block: bool,
    /// Nobody will hear what the node renders.
    pub is_unheard: bool,
}

impl Call<'_> {
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub(super) fn io<'s>(&'s mut self, memory: &'s mut [f32]) -> Io<'s> {
        let layout = self.layout;
        let (rest, after) = self.wires.split_at_mut(layout.wires.end);
        let (before, outputs) = rest.split_at_mut(layout.wires.start);
        let inputs = Inputs {
            sources: self.sources,
            drawn: self.drawn,
            before,
            after,
            after_index: layout.wires.end,
            seed_key: layout.seed_key,
            is_first_block: self.is_first_block,
            is_unheard: self.is_unheard,
        };
        Io::new(inputs, outputs, self.spares, memory, &self.moment, layout)
    }
}
