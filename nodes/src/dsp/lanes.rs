//! Moving values between the frames of a vector.

use fearless_simd::u32x16;

use crate::prelude::*;

/// A vector of integers, such as phases or hashes.
pub type Bits<S> = u32x16<S>;

/// 0, 1, 2 and so on.
#[inline(always)]
pub fn lane_numbers<S: Simd>(simd: S) -> Vector<S> {
    Vector::from_fn(simd, |lane| lane as f32)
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
