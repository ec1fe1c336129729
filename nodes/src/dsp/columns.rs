use crate::prelude::*;

const _: () = assert!(VECTORS == LANES, "a block is square");

/// A block turned on its side: vector `k` holds frame `k` of each run of sixteen. A recurrence
/// then steps through all the runs at once, with no shuffle between its steps.
#[derive(Clone, Copy, Debug, Default)]
pub struct Columns<B = Block>(pub B);

impl Columns {
    /// The columns of an input.
    #[inline(always)]
    pub fn of<S: Simd>(simd: S, signal: &Signal) -> Self {
        let mut columns = Block::SILENT;
        Columns::within(simd, signal, &mut columns);
        Self(columns)
    }

    /// The columns of a block.
    #[inline(always)]
    pub fn from_rows<S: Simd>(simd: S, rows: &Block) -> Self {
        let mut columns = Self::default();
        columns.read(simd, rows);
        columns
    }

    /// Takes the frames of a block.
    #[inline(always)]
    pub fn read<S: Simd>(&mut self, simd: S, rows: &Block) {
        transpose(simd, rows, None, &mut self.0);
    }

    /// Writes the frames back in their order.
    #[inline(always)]
    pub fn write<S: Simd>(&self, simd: S, rows: &mut Block) {
        transpose(simd, &self.0, None, rows);
    }
}

impl<'a> Columns<&'a mut Block> {
    /// The columns of an input, in the block where the result is wanted. That saves clearing and copying one.
    #[inline(always)]
    pub fn within<S: Simd>(simd: S, signal: &Signal, block: &'a mut Block) -> Self {
        match signal.block {
            Some(rows) => transpose(simd, rows, Some([signal.min, signal.max]), block),
            None => *block = Block::filled(signal.value),
        }
        Self(block)
    }

    /// Puts the frames back in their order.
    #[inline(always)]
    pub fn into_rows<S: Simd>(self, simd: S) -> &'a mut Block {
        for top in (0..LANES).step_by(S::f32s::LEN) {
            Tile::turned(simd, self.0, [top, top], None).store(self.0, [top, top]);
            for left in (0..top).step_by(S::f32s::LEN) {
                let tiles = [
                    Tile::turned(simd, self.0, [top, left], None),
                    Tile::turned(simd, self.0, [left, top], None),
                ];
                tiles[0].store(self.0, [left, top]);
                tiles[1].store(self.0, [top, left]);
            }
        }
        self.0
    }
}

#[inline(always)]
fn transpose<S: Simd>(simd: S, from: &Block, range: Option<[f32; 2]>, to: &mut Block) {
    for top in (0..LANES).step_by(S::f32s::LEN) {
        for left in (0..LANES).step_by(S::f32s::LEN) {
            Tile::turned(simd, from, [top, left], range).store(to, [left, top]);
        }
    }
}

/// Lanes in 128 bits. Processors shuffle most cheaply within such groups, or move them whole.
const GROUP: usize = 4;

/// A square of the processor's own width, which takes the fewest shuffles. The later rows are unused.
struct Tile<S: Simd>([S::f32s; LANES]);

impl<S: Simd> Tile<S> {
    const WIDTH: usize = S::f32s::LEN;

    /// The square of a block with this corner, held to a range and transposed.
    #[inline(always)]
    fn turned(simd: S, from: &Block, [top, left]: [usize; 2], range: Option<[f32; 2]>) -> Self {
        let mut tile = Self([S::f32s::splat(simd, 0.0); LANES]);
        for (row, vector) in tile.0[..Self::WIDTH].iter_mut().enumerate() {
            *vector = S::f32s::from_slice(simd, &from.frames()[(top + row) * LANES + left..][..Self::WIDTH]);
            if let Some([min, max]) = range {
                *vector = lesser(S::f32s::splat(simd, max), greater(S::f32s::splat(simd, min), *vector));
            }
        }
        tile = tile.riffle_lanes().riffle_lanes();
        if Self::WIDTH >= 2 * GROUP {
            tile = tile.deal_groups();
        }
        if Self::WIDTH >= 4 * GROUP {
            tile = tile.deal_groups();
        }
        tile
    }

    #[inline(always)]
    fn store(&self, to: &mut Block, [top, left]: [usize; 2]) {
        for (row, vector) in self.0[..Self::WIDTH].iter().enumerate() {
            vector.store_slice(&mut to.frames_mut()[(top + row) * LANES + left..][..Self::WIDTH]);
        }
    }

    /// In each square of four by four, interleaves the top half with the bottom half.
    #[inline(always)]
    fn riffle_lanes(self) -> Self {
        let mut riffled = self.0;
        for row in (0..Self::WIDTH).step_by(GROUP) {
            let [a, b, c, d] = self.0.as_chunks().0[row / GROUP];
            (riffled[row], riffled[row + 1]) = Shuffle::Riffle.of::<S>(a, c);
            (riffled[row + 2], riffled[row + 3]) = Shuffle::Riffle.of::<S>(b, d);
        }
        Self(riffled)
    }

    /// Deals those squares out: the even ones to the top half, and the odd ones to the bottom.
    #[inline(always)]
    fn deal_groups(self) -> Self {
        let (mut dealt, half) = (self.0, Self::WIDTH / 2);
        for row in 0..half {
            let from = row + row / GROUP * GROUP;
            (dealt[row], dealt[row + half]) = Shuffle::Deal.of::<S>(self.0[from], self.0[from + GROUP]);
        }
        Self(dealt)
    }
}

/// What x86 does in one instruction, and the library has no name for.
#[derive(Clone, Copy)]
enum Shuffle {
    /// Interleaves the lanes of two vectors within each group.
    Riffle,
    /// The even groups of two vectors, and the odd ones.
    Deal,
}

impl Shuffle {
    #[inline(always)]
    fn of<S: Simd>(self, a: S::f32s, b: S::f32s) -> (S::f32s, S::f32s) {
        const { assert!(cfg!(any(target_arch = "x86", target_arch = "x86_64")) || S::f32s::LEN == GROUP) };
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        {
            let (simd, level) = (a.token(), a.token().level());
            if let (16, Some(avx512)) = (S::f32s::LEN, level.as_avx512()) {
                let [a, b] = x86::of_sixteen(avx512, self, a.as_slice(), b.as_slice());
                return (S::f32s::from_slice(simd, &a), S::f32s::from_slice(simd, &b));
            }
            if let (8, Some(avx2)) = (S::f32s::LEN, level.as_avx2()) {
                let [a, b] = x86::of_eight(avx2, self, a.as_slice(), b.as_slice());
                return (S::f32s::from_slice(simd, &a), S::f32s::from_slice(simd, &b));
            }
        }
        match self {
            Self::Riffle => a.interleave(b),
            Self::Deal => (a, b),
        }
    }
}

#[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
mod x86 {
    #[cfg(target_arch = "x86")]
    use std::arch::x86::*;
    #[cfg(target_arch = "x86_64")]
    use std::arch::x86_64::*;

    use fearless_simd::{f32x8, f32x16, kernel, prelude::*};

    use super::Shuffle;

    kernel!(
        #[inline(always)]
        pub(super) fn of_eight(avx2: Avx2, shuffle: Shuffle, a: &[f32], b: &[f32]) -> [[f32; 8]; 2] {
            let (a, b) = (f32x8::from_slice(avx2, a).into(), f32x8::from_slice(avx2, b).into());
            let [a, b] = match shuffle {
                Shuffle::Riffle => [_mm256_unpacklo_ps(a, b), _mm256_unpackhi_ps(a, b)],
                Shuffle::Deal => [_mm256_permute2f128_ps::<0x20>(a, b), _mm256_permute2f128_ps::<0x31>(a, b)],
            };
            [*f32x8::simd_from(avx2, a), *f32x8::simd_from(avx2, b)]
        }
    );

    kernel!(
        #[inline(always)]
        pub(super) fn of_sixteen(avx512: Avx512, shuffle: Shuffle, a: &[f32], b: &[f32]) -> [[f32; 16]; 2] {
            let (a, b) = (f32x16::from_slice(avx512, a).into(), f32x16::from_slice(avx512, b).into());
            let [a, b] = match shuffle {
                Shuffle::Riffle => [_mm512_unpacklo_ps(a, b), _mm512_unpackhi_ps(a, b)],
                Shuffle::Deal => [_mm512_shuffle_f32x4::<0x88>(a, b), _mm512_shuffle_f32x4::<0xDD>(a, b)],
            };
            [*f32x16::simd_from(avx512, a), *f32x16::simd_from(avx512, b)]
        }
    );
}
