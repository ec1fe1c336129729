//! Moving values between the frames of a vector.

use fearless_simd::u32x16;

use crate::prelude::*;

/// A vector of integers, such as phases or hashes.
pub type Bits<S> = u32x16<S>;

/// Does `work` in a function of its own, with the processor's vector instructions. A rare path that is kept
/// apart in this way leaves the registers to the usual one.
#[inline(never)]
pub(crate) fn apart<S: Simd, R>(simd: S, work: impl FnOnce() -> R) -> R {
    simd.vectorize(work)
}

/// 0, 1, 2 and so on.
#[inline(always)]
pub fn lane_numbers<S: Simd>(simd: S) -> Vector<S> {
    Vector::from_fn(simd, |lane| lane as f32)
}

/// Keeps values in memory, from where each reaches every lane of a vector without a shuffle. Given a copy, the
/// compiler would load them all before a loop's first store, and then spill them.
#[inline(always)]
pub(crate) fn in_memory<T>(values: &T) -> &T {
    std::hint::black_box(values)
}

/// `a.min(b)`, for inner loops. WebAssembly's own takes eight instructions on x86, to order NaN and
/// -0. Its `pmin` takes one, and gives `b` if either is NaN, as x86 does.
#[inline(always)]
pub fn lesser<S: Simd, V: SimdFloat<S, Element = f32>>(a: V, b: impl SimdInto<V, S>) -> V {
    #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
    return pseudo_extreme(b.simd_into(a.token()), a, false);
    #[cfg(not(all(target_arch = "wasm32", target_feature = "simd128")))]
    a.min(b)
}

/// As [`lesser`], for `a.max(b)`.
#[inline(always)]
pub fn greater<S: Simd, V: SimdFloat<S, Element = f32>>(a: V, b: impl SimdInto<V, S>) -> V {
    #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
    return pseudo_extreme(b.simd_into(a.token()), a, true);
    #[cfg(not(all(target_arch = "wasm32", target_feature = "simd128")))]
    a.max(b)
}

#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
#[inline(always)]
fn pseudo_extreme<S: Simd, V: SimdFloat<S, Element = f32>>(mut a: V, b: V, is_max: bool) -> V {
    use std::arch::wasm32::{f32x4_pmax, f32x4_pmin};

    use fearless_simd::f32x4;
    for start in (0..V::LEN).step_by(4) {
        let x = f32x4::from_slice(a.token(), &a.as_slice()[start..][..4]).into();
        let y = f32x4::from_slice(a.token(), &b.as_slice()[start..][..4]).into();
        let quarter = if is_max { f32x4_pmax(x, y) } else { f32x4_pmin(x, y) };
        f32x4::simd_from(a.token(), quarter).store_slice(&mut a.as_mut_slice()[start..][..4]);
    }
    a
}

/// The signal one frame earlier, given the vector before it.
#[inline(always)]
pub fn delayed<S: Simd>(before: Vector<S>, vector: Vector<S>) -> Vector<S> {
    before.slide::<{ LANES - 1 }>(vector)
}

/// Moves every lane 1, 2, 4 or 8 places later, with zeros before. It compiles many times faster
/// than the library's general shift.
#[inline(always)]
pub fn shifted<S: Simd, V: SimdBase<S>, const BY: usize>(vector: V) -> V {
    const { assert!(V::LEN == LANES && matches!(BY, 1 | 2 | 4 | 8)) };
    let zero = V::splat(vector.token(), V::Element::default());
    match BY {
        1 => zero.slide::<{ LANES - 1 }>(vector),
        2 => zero.slide::<{ LANES - 2 }>(vector),
        4 => zero.slide::<{ LANES - 4 }>(vector),
        _ => zero.slide::<{ LANES - 8 }>(vector),
    }
}

/// Each lane plus all lanes before it.
#[inline(always)]
pub fn running_sum<S: Simd, V: SimdBase<S>>(mut sum: V) -> V {
    sum += shifted::<S, V, 1>(sum);
    sum += shifted::<S, V, 2>(sum);
    sum += shifted::<S, V, 4>(sum);
    sum + shifted::<S, V, 8>(sum)
}

/// Lane `n` is the sum of the lanes of row `n`.
#[inline(always)]
pub(crate) fn sum_of_each<S: Simd>(mut rows: [Vector<S>; LANES]) -> Vector<S> {
    for half in [8, 4, 2, 1] {
        for row in 0..half {
            let (low, high) = rows[row].interleave(rows[row + half]);
            rows[row] = low + high;
        }
    }
    rows[0]
}
