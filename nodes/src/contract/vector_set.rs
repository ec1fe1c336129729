use super::{LANES, VECTORS};

/// Some of the vectors of a block. It iterates over their indices, from the first on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct VectorSet(pub(crate) u16);

const _: () = assert!(VECTORS == u16::BITS as usize);

impl VectorSet {
    /// No vector.
    pub const NONE: Self = Self(0);
    /// Every vector.
    pub const ALL: Self = Self(u16::MAX);

    /// Adds the vector that holds a frame.
    #[inline(always)]
    pub fn add_frame(&mut self, frame: usize) {
        self.0 |= 1 << (frame / LANES % VECTORS);
    }

    /// Whether it has vector `index`.
    #[inline(always)]
    pub fn has(self, index: usize) -> bool {
        self.0 >> index & 1 != 0
    }

    /// The vectors of both.
    #[inline(always)]
    pub fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    /// Those from vector `index` on.
    #[inline(always)]
    pub fn from(self, index: usize) -> Self {
        Self(self.0 & (u32::MAX << index.min(VECTORS)) as u16)
    }
}

impl IntoIterator for VectorSet {
    type Item = usize;
    type IntoIter = Indices;

    #[inline(always)]
    fn into_iter(self) -> Indices {
        Indices(self.0)
    }
}

/// The indices in a [`VectorSet`].
pub struct Indices(u16);

impl Iterator for Indices {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        let index = std::num::NonZero::new(self.0)?.trailing_zeros();
        self.0 &= self.0 - 1;
        Some(index as usize)
    }
}
