use super::tile::Tile;
use crate::prelude::*;

const _: () = assert!(VECTORS == LANES, "a block is square");

/// A block turned on its side: vector `k` holds frame `k` of each run of sixteen. A recurrence
/// then steps through all the runs at once, with no shuffle between its steps.
#[derive(Clone, Copy, Debug, Default)]
pub struct Columns<B = Block>(pub B);

impl Columns {
    /// The columns of a block.
    #[inline(always)]
    pub fn from_rows<S: Simd>(simd: S, rows: &Block) -> Self {
        let mut columns = Block::SILENT;
        Columns(&mut columns).read(simd, rows);
        Self(columns)
    }
}

impl<'a> Columns<&'a mut Block> {
    /// Takes the frames of a block.
    #[inline(always)]
    pub fn read<S: Simd>(&mut self, simd: S, rows: &Block) {
        transpose(simd, rows, None, self.0);
    }

    /// The columns of an input, in the block where the result is wanted. That saves clearing and copying one.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn within<S: Simd>(simd: S, signal: &Signal, block: &'a mut Block) -> Self {
        match signal.block {
            Some(rows) => transpose(simd, rows, signal.range(), block),
            None => *block = Block::filled(signal.value),
        }
        Self(block)
    }

    /// Puts the frames back in their order.
    #[inline(always)]
    pub fn into_rows<S: Simd>(self, simd: S) -> &'a mut Block {
        self.into_first_rows(simd, LANES)
    }

    /// As [`into_rows`](Self::into_rows), but the rows from `count` on may hold anything.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub(crate) fn into_first_rows<S: Simd>(self, simd: S, count: usize) -> &'a mut Block {
        let width = S::f32s::LEN;
        for top in (0..LANES).step_by(width).filter(|&top| top < count) {
            Tile::turned(simd, self.0, [top, top], None).store(self.0, [top, top]);
            for left in (top + width..LANES).step_by(width) {
                let below = Tile::turned(simd, self.0, [left, top], None);
                if left < count {
                    Tile::turned(simd, self.0, [top, left], None).store(self.0, [left, top]);
                }
                below.store(self.0, [top, left]);
            }
        }
        self.0
    }
}

#[cfg_attr(not(target_family = "wasm"), inline(always))]
fn transpose<S: Simd>(simd: S, from: &Block, range: Option<[f32; 2]>, to: &mut Block) {
    for top in (0..LANES).step_by(S::f32s::LEN) {
        for left in (0..LANES).step_by(S::f32s::LEN) {
            Tile::turned(simd, from, [top, left], range).store(to, [left, top]);
        }
    }
}
