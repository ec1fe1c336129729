//! Gathering the neighbouring samples that interpolation needs.

use super::tile::Tile;
use crate::prelude::*;

/// The samples that [`four_from_each`] is given to choose among. A power of two, so an index needs no check.
pub const NEAR: usize = 64;
/// The bits of a place that are a part of a sample: as many as a float has.
pub const FRACTION_BITS: u32 = 23;

/// For each lane of the processor's own vector, the four samples from its place on. The first lane's place
/// is `start`, which is under one sample, and each next one's is `stride` further, which is under three.
#[inline(always)]
pub fn four_from_each<S: Simd>(simd: S, near: &[f32; NEAR + 3], start: u32, stride: u32) -> [S::f32s; 4] {
    #[cfg(target_arch = "x86_64")]
    if let (16, Some(avx512)) = (S::f32s::LEN, simd.level().as_avx512()) {
        let mut taps = [S::f32s::splat(simd, 0.0); 4];
        for (tap, samples) in taps.iter_mut().zip(by_shuffles(avx512, near, start, stride)) {
            *tap = S::f32s::from_slice(simd, &samples);
        }
        return taps;
    }
    four_from(
        simd,
        #[inline(always)]
        |lane| {
            &near[((start + stride * lane as u32) >> FRACTION_BITS) as usize % NEAR..][..4].as_chunks().0[0]
        },
    )
}

/// The first to the fourth of the samples that `of_lane` gives, for each lane of the processor's own vector.
#[inline(always)]
pub fn four_from<'a, S: Simd>(simd: S, of_lane: impl Fn(usize) -> &'a [f32; 4]) -> [S::f32s; 4] {
    // Row `r` holds the samples of lanes `r`, `r + 4` and so on, so that turning each square sorts them by tap.
    let mut rows = [S::f32s::splat(simd, 0.0); 4];
    for (row, vector) in rows.iter_mut().enumerate() {
        for (group, samples) in vector.as_mut_slice().chunks_exact_mut(4).enumerate() {
            samples.copy_from_slice(of_lane(4 * group + row));
        }
    }
    Tile::<S>::squares_turned(rows)
}

// AVX-512 picks sixteen samples out of 32 in one instruction, and out of 48 in two.
#[cfg(target_arch = "x86_64")]
fearless_simd::kernel!(
    #[inline(always)]
    fn by_shuffles(avx512: Avx512, near: &[f32], start: u32, stride: u32) -> [[f32; 16]; 4] {
        use std::arch::x86_64::{
            _mm512_mask_permutexvar_ps, _mm512_permutex2var_ps, _mm512_set1_epi32, _mm512_test_epi32_mask,
        };
        let indices = (Bits::from_fn(avx512, |lane| lane as u32) * stride + start) >> FRACTION_BITS;
        let mut taps = [[0.0; 16]; 4];
        for (tap, samples) in taps.iter_mut().enumerate() {
            let near = &near[tap & 2..];
            let low = Vector::from_slice(avx512, &near[..16]).into();
            let high = Vector::from_slice(avx512, &near[16..32]).into();
            let indices = (indices + (tap as u32 & 1)).into();
            let mut picked = _mm512_permutex2var_ps(low, indices, high);
            if stride > 2 << FRACTION_BITS {
                let further = Vector::from_slice(avx512, &near[32..48]).into();
                let is_further = _mm512_test_epi32_mask(indices, _mm512_set1_epi32(32));
                picked = _mm512_mask_permutexvar_ps(picked, is_further, indices, further);
            }
            *samples = *Vector::simd_from(avx512, picked);
        }
        taps
    }
);
