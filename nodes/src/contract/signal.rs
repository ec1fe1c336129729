use fearless_simd::prelude::*;

use super::{Block, Field, Flow, LANES, Life, MAX_VALUE, VECTORS, Vector, VectorSet};
use crate::dsp::{Columns, greater, lesser};

/// Names one signal that a node reads. A [`Field`] converts to its port; those in lists and right
/// channels come from the [`Setup`](crate::Setup).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Port {
    pub(crate) index: usize,
    pub(crate) min: f32,
    pub(crate) max: f32,
    pub(crate) is_level: bool,
}

impl Port {
    /// The port at `index` among a step's sources, with the range of `field`. Audio that states no range is
    /// not clamped as it is read: the planner does that, only where it could grow without bound.
    #[inline(always)]
    pub const fn new(index: usize, field: &Field) -> Self {
        let is_level = matches!(field.flow, Flow::Level);
        if matches!(field.flow, Flow::Audio) && field.min == -MAX_VALUE && field.max == MAX_VALUE {
            return Self { index, min: f32::NEG_INFINITY, max: f32::INFINITY, is_level };
        }
        Self { index, min: field.min, max: field.max, is_level }
    }
}

impl From<Field> for Port {
    #[inline(always)]
    fn from(field: Field) -> Self {
        Self::new(field.index, &field)
    }
}

/// One input for one block, clamped to its field's range: a steady value or one for each frame.
#[derive(Clone, Copy, Debug)]
pub struct Signal<'a> {
    pub(crate) block: Option<&'a Block>,
    /// The vectors in which it may be other than a straight line. Of a trigger, those in which it may fire.
    pub(crate) curves: VectorSet,
    pub(crate) value: f32,
    pub(crate) min: f32,
    pub(crate) max: f32,
    pub(crate) rest: Option<f32>,
    /// Whether it can still sound.
    pub life: Life,
    /// It is steady and will never change.
    pub is_settled: bool,
}

impl<'a> Signal<'a> {
    /// A steady signal that no port gave.
    #[inline(always)]
    pub(crate) fn of_value(value: f32, is_settled: bool) -> Self {
        Self {
            block: None,
            curves: VectorSet::NONE,
            value,
            min: f32::NEG_INFINITY,
            max: f32::INFINITY,
            rest: None,
            life: Life::Endless,
            is_settled,
        }
    }

    /// The value, if it is the same on every frame.
    #[inline(always)]
    pub fn steady(&self) -> Option<f32> {
        if self.block.is_none() { Some(self.value) } else { None }
    }

    /// Whether it is steady at zero. For a trigger: it does not fire in this block.
    #[inline(always)]
    pub fn is_zero(&self) -> bool {
        self.steady() == Some(0.0)
    }

    /// The value at which it will come to rest by itself, if it is on its way to one.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    #[cfg_attr(target_family = "wasm", inline(never))]
    pub fn rest(&self) -> Option<f32> {
        let is_ending = matches!(self.life, Life::Dormant | Life::Ending);
        if is_ending { Some(0.0) } else { self.rest }.map(|rest| self.held(rest))
    }

    /// The life of a function of some signals, which is zero once they have come to rest.
    #[inline(always)]
    pub(crate) fn life_at_rest(inputs: &[Self]) -> Life {
        let is_there =
            |input: &Self| input.life == Life::Dormant || input.rest().is_none() && input.block.is_none();
        if inputs.iter().all(is_there) { Life::Dormant } else { Life::Ending }
    }

    /// Vector `index` of the block.
    #[inline(always)]
    pub fn vector<S: Simd>(&self, simd: S, index: usize) -> Vector<S> {
        match self.block {
            None => Vector::splat(simd, self.value),
            Some(block) => self.held_vector(block.vector(simd, index)),
        }
    }

    /// Frame `lane` of each vector.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    #[cfg_attr(target_family = "wasm", inline(never))]
    pub(crate) fn column<S: Simd>(&self, simd: S, lane: usize) -> Vector<S> {
        match self.block {
            None => Vector::splat(simd, self.value),
            Some(block) => self.held_vector(block.column(simd, lane)),
        }
    }

    /// Whether every vector of it is a straight line.
    #[inline(always)]
    pub(crate) fn is_slow(&self) -> bool {
        self.curves == VectorSet::NONE
    }

    /// Every frame, written out.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn to_block<S: Simd>(&self, simd: S) -> Block {
        let mut block = Block::SILENT;
        for i in 0..VECTORS {
            block.set(i, self.vector(simd, i));
        }
        block
    }

    /// The frames of audio that states no range. `spare` holds them if it is steady.
    #[inline(always)]
    pub(crate) fn frames_in<'b>(&'b self, spare: &'b mut Option<Block>) -> &'b Block {
        self.block.unwrap_or_else(|| spare.insert(Block::filled(self.value)))
    }

    /// The same signal, whose vectors are now those of its [`Columns`]. `spare` holds them if it moves.
    #[inline(always)]
    pub fn by_columns<S: Simd>(self, simd: S, spare: &'a mut Block) -> Self {
        let Some(rows) = self.block else { return self };
        Columns(&mut *spare).read(simd, rows);
        Self { block: Some(spare), curves: VectorSet::ALL, ..self }
    }

    /// Multiplies a block by this signal.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn scale<S: Simd>(&self, simd: S, block: &mut Block) {
        if self.steady() != Some(1.0) {
            for i in 0..VECTORS {
                block.set(i, block.vector(simd, i) * self.vector(simd, i));
            }
        }
    }

    /// The value on one frame, which is below [`BLOCK`](crate::BLOCK).
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    #[cfg_attr(target_family = "wasm", inline(never))]
    pub fn frame(&self, frame: usize) -> f32 {
        match self.block {
            None => self.value,
            Some(block) => self.held(block.frames()[frame]),
        }
    }

    /// The largest magnitude in the block.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn peak<S: Simd>(&self, simd: S) -> f32 {
        match self.block {
            None => self.value.abs(),
            Some(block) => block.peak(simd).min(self.max.max(-self.min)),
        }
    }

    /// The mean square of the block.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub(crate) fn power<S: Simd>(&self, simd: S) -> f32 {
        match self.block {
            None => self.value * self.value,
            Some(block) => block.power(simd),
        }
    }

    /// One value in place of the block's own, with the same life.
    #[inline(always)]
    pub(crate) fn replaced(self, value: f32) -> Self {
        Self { block: None, curves: VectorSet::NONE, value, ..self }
    }

    /// The sum of the first `frames` values.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn sum(&self, frames: usize) -> f64 {
        let Some(block) = self.block else { return f64::from(self.value) * frames as f64 };
        let (vectors, rest) = block.frames()[..frames].as_chunks::<LANES>();
        let sum_of = |frames: &[f32]| frames.iter().map(|&value| f64::from(self.held(value))).sum::<f64>();
        let mut sum = sum_of(rest);
        for (index, vector) in vectors.iter().enumerate() {
            sum += match self.curves.has(index) {
                true => sum_of(vector),
                false => sum_of(&[vector[0], vector[LANES - 1]]) * (LANES / 2) as f64,
            };
        }
        sum
    }

    /// The first frame from `from` on where this trigger fires. Its velocity is the value there. It is
    /// only for a field that takes a trigger.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn next_trigger(&self, from: usize) -> Option<usize> {
        let vectors = self.block?.frames().as_chunks::<LANES>().0;
        for index in self.curves.from(from / LANES) {
            let lanes = vectors[index].iter().enumerate();
            let firing = lanes.fold(0u32, |bits, (lane, &value)| bits | u32::from(value > 0.0) << lane);
            let first = from.saturating_sub(index * LANES);
            if firing >> first != 0 {
                return Some(index * LANES + first + (firing >> first).trailing_zeros() as usize);
            }
        }
        None
    }

    /// The range that it is clamped to, if there is one. On the web, where that is not known as a kernel is
    /// compiled, asking would double its loops.
    #[inline(always)]
    pub(crate) fn range(&self) -> Option<[f32; 2]> {
        (cfg!(target_family = "wasm") || self.max < f32::INFINITY).then_some([self.min, self.max])
    }

    #[inline(always)]
    fn held_vector<S: Simd>(&self, frames: Vector<S>) -> Vector<S> {
        let Some([min, max]) = self.range() else { return frames };
        // In this order a NaN passes, and the voice that made it is caught and silenced.
        lesser(Vector::splat(frames.simd, max), greater(Vector::splat(frames.simd, min), frames))
    }

    #[inline(always)]
    fn held(&self, value: f32) -> f32 {
        let value = if value < self.min { self.min } else { value };
        if value > self.max { self.max } else { value }
    }
}
