use fearless_simd::{f32x16, prelude::*};

use crate::dsp::greater;

/// Frames that every kernel renders at a time.
pub const BLOCK: usize = 256;
/// Frames in a [`Vector`].
pub const LANES: usize = 16;
/// Vectors in a [`Block`].
pub const VECTORS: usize = BLOCK / LANES;

/// Consecutive frames of one signal. The width is the same on every processor, and narrower ones
/// use several registers, so a kernel does the same sums in the same order everywhere.
pub type Vector<S> = f32x16<S>;

/// One channel of one block.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(align(64))]
pub struct Block([[f32; LANES]; VECTORS]);

impl Block {
    /// A block of zeros.
    pub const SILENT: Self = Self::filled(0.0);

    /// A block with one value on every frame.
    #[cfg_attr(target_family = "wasm", inline(never))]
    pub const fn filled(value: f32) -> Self {
        Self([[value; LANES]; VECTORS])
    }

    /// The frames, in order.
    #[inline(always)]
    pub const fn frames(&self) -> &[f32] {
        self.0.as_flattened()
    }

    /// The frames, in order.
    #[inline(always)]
    pub const fn frames_mut(&mut self) -> &mut [f32] {
        self.0.as_flattened_mut()
    }

    /// The frames, as an array.
    #[inline(always)]
    pub fn array(&self) -> &[f32; BLOCK] {
        &self.frames().as_chunks().0[0]
    }

    /// The frames, as an array.
    #[inline(always)]
    pub fn array_mut(&mut self) -> &mut [f32; BLOCK] {
        &mut self.frames_mut().as_chunks_mut().0[0]
    }

    /// Loads vector `index`, which is below [`VECTORS`].
    #[inline(always)]
    pub fn vector<S: Simd>(&self, simd: S, index: usize) -> Vector<S> {
        Vector::load_array_ref(simd, &self.0[index])
    }

    /// Stores vector `index`, which is below [`VECTORS`].
    #[inline(always)]
    pub fn set<S: Simd>(&mut self, index: usize, vector: Vector<S>) {
        vector.store_array(&mut self.0[index]);
    }

    /// Frame `lane` of each vector.
    #[inline(always)]
    pub(crate) fn column<S: Simd>(&self, simd: S, lane: usize) -> Vector<S> {
        Vector::from_fn(simd, |index| self.0[index][lane])
    }

    /// The largest magnitude.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn peak<S: Simd>(&self, simd: S) -> f32 {
        let mut peak = self.vector(simd, 0).abs();
        for i in 1..VECTORS {
            peak = greater(peak, self.vector(simd, i).abs());
        }
        peak.reduce_max()
    }

    /// The mean square.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub(crate) fn power<S: Simd>(&self, simd: S) -> f32 {
        let mut sums = [Vector::splat(simd, 0.0); 2];
        for i in 0..VECTORS {
            // The offset keeps the square of a faint frame out of the subnormal range.
            let frames = self.vector(simd, i) + 1e-15;
            sums[i % 2] += frames * frames;
        }
        (sums[0] + sums[1]).reduce_sum() / BLOCK as f32
    }
}

impl Default for Block {
    fn default() -> Self {
        Self::SILENT
    }
}
