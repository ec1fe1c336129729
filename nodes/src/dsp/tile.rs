//! Transposing a square of a block.

use crate::prelude::*;

/// Lanes in 128 bits. Processors shuffle most cheaply within such groups, or move them whole.
const GROUP: usize = 4;

/// A square of the processor's own width, which takes the fewest shuffles. The later rows are unused.
pub struct Tile<S: Simd>([S::f32s; LANES]);

impl<S: Simd> Tile<S> {
    const WIDTH: usize = S::f32s::LEN;

    /// The square of a block with this corner, held to a range and transposed.
    #[inline(always)]
    pub fn turned(simd: S, from: &Block, [top, left]: [usize; 2], range: Option<[f32; 2]>) -> Self {
        let mut tile = Self([S::f32s::splat(simd, 0.0); LANES]);
        for (row, vector) in tile.0[..Self::WIDTH].iter_mut().enumerate() {
            *vector = S::f32s::from_slice(simd, &from.frames()[(top + row) * LANES + left..][..Self::WIDTH]);
            if let Some([min, max]) = range {
                *vector = lesser(S::f32s::splat(simd, max), greater(S::f32s::splat(simd, min), *vector));
            }
        }
        for rows in tile.0[..Self::WIDTH].as_chunks_mut().0 {
            *rows = Self::squares_turned(*rows);
        }
        if Self::WIDTH >= 2 * GROUP {
            tile = tile.deal_groups();
        }
        if Self::WIDTH >= 4 * GROUP {
            tile = tile.deal_groups();
        }
        tile
    }

    #[inline(always)]
    pub fn store(&self, to: &mut Block, [top, left]: [usize; 2]) {
        for (row, vector) in self.0[..Self::WIDTH].iter().enumerate() {
            vector.store_slice(&mut to.frames_mut()[(top + row) * LANES + left..][..Self::WIDTH]);
        }
    }

    /// Transposes each square of four by four in some rows.
    #[inline(always)]
    pub fn squares_turned(mut rows: [S::f32s; GROUP]) -> [S::f32s; GROUP] {
        for _ in 0..GROUP.ilog2() {
            let [a, b, c, d] = rows;
            (rows[0], rows[1]) = Shuffle::Riffle.of::<S>(a, c);
            (rows[2], rows[3]) = Shuffle::Riffle.of::<S>(b, d);
        }
        rows
    }

    /// Deals those squares out: the even ones to the top half, and the odd ones to the bottom.
    #[inline(always)]
    fn deal_groups(self) -> Self {
        let mut dealt = self.0;
        let half = Self::WIDTH / 2;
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
            let simd = a.token();
            let level = a.token().level();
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
