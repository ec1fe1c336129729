use crate::dsp::{STRAIGHTNESS, Ticks};
use crate::{Block, LANES, Life, MAX_VALUE, Port, Signal, VectorSet};

/// One channel between steps, for one block.
#[derive(Clone, Debug, Default)]
pub struct Wire {
    block: Block,
    value: f32,
    /// See [`Signal::curves`].
    curves: VectorSet,
    is_moving: bool,
    is_settled: bool,
    life: Life,
    comes_to_rest: bool,
    rest: f32,
    has_ticks: bool,
    ticks: Ticks,
}

impl Wire {
    /// Its block, of which the caller writes every frame.
    #[inline(always)]
    pub fn moving(&mut self) -> &mut Block {
        self.is_moving = true;
        self.curves = VectorSet::ALL;
        self.is_settled = false;
        self.life = Life::Endless;
        self.comes_to_rest = false;
        self.has_ticks = false;
        &mut self.block
    }

    #[inline(always)]
    pub(crate) fn as_spare(&mut self) -> &mut Block {
        &mut self.block
    }

    /// Says that its block curves in these vectors alone, and is a straight line in each of the rest.
    #[inline(always)]
    pub fn set_curves(&mut self, curves: VectorSet) {
        self.curves = curves;
    }

    /// Finds the vectors that hold a corner or a jump, in a block that is made of a few lines. Some are `known`.
    pub fn find_corners(&mut self, known: VectorSet) {
        self.curves = known;
        for (index, frames) in self.block.frames().as_chunks::<LANES>().0.iter().enumerate() {
            let [first, third_of_the_way, last] = [frames[0], frames[LANES / 3], frames[LANES - 1]];
            let error = third_of_the_way - (2.0 * first + last) / 3.0;
            if error.abs() > 0.1 * STRAIGHTNESS * (first.abs() + last.abs()) {
                self.curves.add_frame(index * LANES);
            }
        }
    }

    #[inline(always)]
    pub(crate) fn set_ticks(&mut self, ticks: &Ticks) {
        self.ticks = *ticks;
        self.has_ticks = true;
    }

    /// Gives it one value for this block.
    #[inline(always)]
    pub fn set_steady(&mut self, value: f32) {
        self.value = value;
        self.is_moving = false;
        self.curves = VectorSet::NONE;
        self.is_settled = false;
        self.life = Life::Endless;
        self.comes_to_rest = false;
    }

    /// Gives it a value that will never change.
    #[inline(always)]
    pub fn set_settled(&mut self, value: f32) {
        self.value = value;
        self.is_moving = false;
        self.curves = VectorSet::NONE;
        self.is_settled = true;
        self.life = life_of(value);
        self.comes_to_rest = false;
    }

    /// Says that it is on its way to a value at which it will stay.
    #[inline(always)]
    pub fn set_rest(&mut self, rest: f32) {
        self.comes_to_rest = true;
        self.rest = rest;
    }

    /// Shortens its life.
    #[inline(always)]
    pub fn limit_life(&mut self, life: Life) {
        match life {
            Life::Finished => self.set_settled(0.0),
            _ => self.life = self.life.and(life),
        }
    }

    /// Whether it can still sound.
    #[inline(always)]
    pub fn life(&self) -> Life {
        self.life
    }

    /// Its frames, unless it is steady.
    #[inline(always)]
    pub fn block(&self) -> Option<&Block> {
        self.is_moving.then_some(&self.block)
    }

    /// Its value, if it is steady.
    #[inline(always)]
    pub fn steady(&self) -> Option<f32> {
        (!self.is_moving).then_some(self.value)
    }

    /// Its value, if that will never change.
    #[inline(always)]
    pub fn settled(&self) -> Option<f32> {
        self.is_settled.then_some(self.value)
    }

    /// Its frames, written out if it is steady.
    pub fn to_block(&self) -> Block {
        self.block().copied().unwrap_or(Block::filled(self.value))
    }
}

#[inline(always)]
fn life_of(settled: f32) -> Life {
    if settled == 0.0 { Life::Finished } else { Life::Endless }
}

/// Where a port's signal comes from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PortSource {
    /// The same for every play. If the flag is set, it is a trigger on the node's first frame, and
    /// then that value. A fourth variant would cost every port an indirect jump.
    Constant(f32, bool),
    /// The index of a value that is fixed when the voice starts.
    Drawn(u32),
    /// The index of a wire.
    Wire(u32),
}

impl PortSource {
    /// A trigger on the node's first frame.
    pub const START: Self = Self::Constant(0.0, true);
}

/// All that one step can read.
#[derive(Clone, Copy)]
pub struct Inputs<'a> {
    /// A source for each port.
    pub sources: &'a [PortSource],
    /// The voice's drawn values.
    pub drawn: &'a [f32],
    /// The wires before the step's outputs.
    pub before: &'a [Wire],
    /// The wires after them.
    pub after: &'a [Wire],
    /// The index of the first of those.
    pub after_index: usize,
    /// The hash of the node's id, or of its `seed` text.
    pub seed_key: u64,
    /// The node has not rendered before.
    pub is_first_block: bool,
    /// Nobody will hear what the node renders.
    pub is_unheard: bool,
}

static START: Block = {
    let mut block = Block::SILENT;
    block.frames_mut()[0] = 1.0;
    block
};

impl<'a> Inputs<'a> {
    #[inline(always)]
    fn wire(&self, index: u32) -> &'a Wire {
        let index = index as usize;
        self.before.get(index).unwrap_or_else(|| &self.after[index - self.after_index])
    }

    #[inline(always)]
    pub(crate) fn ticks(&self, port: Port) -> Option<&'a Ticks> {
        let PortSource::Wire(index) = self.sources[port.index] else { return None };
        let wire = self.wire(index);
        (wire.is_moving && wire.has_ticks).then_some(&wire.ticks)
    }

    /// Takes a [`Port`] in parts, which on the web is less code at each of hundreds of calls.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub(crate) fn signal(&self, port: usize, min: f32, max: f32, is_level: bool) -> Signal<'a> {
        let settled = |value: f32| Signal {
            block: None,
            curves: VectorSet::NONE,
            value,
            min,
            max,
            life: life_of(value),
            is_settled: true,
            rest: None,
        };
        let signal = match self.sources[port] {
            PortSource::Constant(_, true) if self.is_first_block => Signal {
                block: Some(&START),
                curves: VectorSet(1),
                life: Life::Ending,
                is_settled: false,
                ..settled(0.0)
            },
            PortSource::Constant(value, _) => settled(value),
            PortSource::Drawn(index) => settled(self.drawn[index as usize]),
            PortSource::Wire(index) => {
                let wire = self.wire(index);
                Signal {
                    block: wire.block(),
                    curves: wire.curves,
                    life: wire.life,
                    is_settled: wire.is_settled,
                    rest: wire.comes_to_rest.then_some(wire.rest),
                    ..settled(wire.value)
                }
            }
        };
        if is_level && self.is_unheard {
            return Signal { is_settled: false, ..signal.replaced(0.0) };
        }
        let value = if signal.value < min { min } else { signal.value };
        Signal { value: if value > max { max } else { value }, ..signal }
    }

    /// Writes out the source of one port, frame by frame.
    pub fn copy(&self, index: usize, block: &mut Block) {
        let signal = self.signal(index, -MAX_VALUE, MAX_VALUE, false);
        *block = signal.block.copied().unwrap_or(Block::filled(signal.value));
    }
}
