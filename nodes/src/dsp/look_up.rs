use crate::prelude::*;

/// `table[index + offset]` for each lane of the processor's own vector, from the first two vectors of `table`.
#[inline(always)]
pub fn look_up<S: Simd>(simd: S, table: &[f32], indices: S::u32s, offset: u32) -> S::f32s {
    let lanes = S::f32s::LEN;
    let (low, high) =
        (S::f32s::from_slice(simd, &table[..lanes]), S::f32s::from_slice(simd, &table[lanes..2 * lanes]));
    #[cfg(target_arch = "x86_64")]
    if let (8, Some(avx2)) = (lanes, simd.level().as_avx2()) {
        return S::f32s::from_slice(
            simd,
            &by_eight_words(avx2, low.as_slice(), high.as_slice(), (indices + offset).as_slice()),
        );
    }
    #[cfg(target_arch = "x86_64")]
    if let (16, Some(avx512)) = (lanes, simd.level().as_avx512()) {
        return S::f32s::from_slice(
            simd,
            &by_sixteen_words(avx512, low.as_slice(), high.as_slice(), (indices + offset).as_slice()),
        );
    }
    low.concat_swizzle_dyn(high, (indices * 0x0404_0404 + (0x0302_0100 + offset * 0x0404_0404)).to_bytes())
}

// AVX2 moves whole words across a vector in one instruction, and bytes in five.
#[cfg(target_arch = "x86_64")]
fearless_simd::kernel!(
    #[inline(always)]
    fn by_eight_words(avx2: Avx2, low: &[f32], high: &[f32], indices: &[u32]) -> [f32; 8] {
        use std::arch::x86_64::*;

        use fearless_simd::{f32x8, u32x8};

        let indices: __m256i = u32x8::from_slice(avx2, indices).into();
        let low = _mm256_permutevar8x32_ps(f32x8::from_slice(avx2, low).into(), indices);
        let high = _mm256_permutevar8x32_ps(f32x8::from_slice(avx2, high).into(), indices);
        *f32x8::simd_from(
            avx2,
            _mm256_blendv_ps(low, high, _mm256_castsi256_ps(_mm256_slli_epi32::<28>(indices))),
        )
    }
);

// AVX-512 takes one for either, but words need no multiply to index.
#[cfg(target_arch = "x86_64")]
fearless_simd::kernel!(
    #[inline(always)]
    fn by_sixteen_words(avx512: Avx512, low: &[f32], high: &[f32], indices: &[u32]) -> [f32; 16] {
        let (low, high) = (Vector::from_slice(avx512, low).into(), Vector::from_slice(avx512, high).into());
        let indices = Bits::from_slice(avx512, indices).into();
        *Vector::simd_from(avx512, std::arch::x86_64::_mm512_permutex2var_ps(low, indices, high))
    }
);
