use crate::prelude::*;

const _: () = assert!(VECTORS == LANES, "a block is square");

/// A block turned on its side: vector `k` holds frame `k` of each run of sixteen. A recurrence
/// then steps through all the runs at once, with no shuffle between its steps.
#[derive(Clone, Copy, Debug, Default)]
pub struct Columns(pub Block);

impl Columns {
    /// The columns of an input.
    #[inline(always)]
    pub fn of<S: Simd>(simd: S, signal: &Signal) -> Self {
        let rows = signal.to_block(simd);
        if signal.steady().is_some() { Self(rows) } else { Self::from_rows(simd, &rows) }
    }

    /// The columns of a block.
    #[inline(always)]
    pub fn from_rows<S: Simd>(simd: S, rows: &Block) -> Self {
        let mut columns = Block::SILENT;
        transpose(simd, rows, &mut columns);
        Self(columns)
    }

    /// Writes the frames back in their order.
    #[inline(always)]
    pub fn write<S: Simd>(&self, simd: S, rows: &mut Block) {
        transpose(simd, &self.0, rows);
    }
}

/// Works in square tiles of the processor's own width, which take the fewest shuffles.
#[inline(always)]
fn transpose<S: Simd>(simd: S, from: &Block, to: &mut Block) {
    let width = S::f32s::LEN;
    for tile in 0..(LANES / width).pow(2) {
        let (top, left) = (tile / (LANES / width) * width, tile % (LANES / width) * width);
        let mut rows = [S::f32s::splat(simd, 0.0); LANES];
        for (row, vector) in rows[..width].iter_mut().enumerate() {
            *vector = S::f32s::from_slice(simd, &from.frames()[(top + row) * LANES + left..][..width]);
        }
        rows = riffle::<S>(riffle::<S>(rows));
        if width >= 8 {
            rows = riffle::<S>(rows);
        }
        if width >= 16 {
            rows = riffle::<S>(rows);
        }
        for (row, vector) in rows[..width].iter().enumerate() {
            vector.store_slice(&mut to.frames_mut()[(left + row) * LANES + top..][..width]);
        }
    }
}

/// Interleaves the top half of a tile with the bottom half.
#[inline(always)]
fn riffle<S: Simd>(rows: [S::f32s; LANES]) -> [S::f32s; LANES] {
    let (half, mut riffled) = (S::f32s::LEN / 2, rows);
    for row in 0..half {
        (riffled[2 * row], riffled[2 * row + 1]) = rows[row].interleave(rows[row + half]);
    }
    riffled
}
