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

/// The last frame, in every lane.
#[inline(always)]
pub fn last_lane<S: Simd>(vector: Vector<S>) -> Vector<S> {
    Vector::splat(vector.simd, vector[LANES - 1])
}

/// The signal one frame earlier, given the vector before it.
#[inline(always)]
pub fn delayed<S: Simd>(before: Vector<S>, vector: Vector<S>) -> Vector<S> {
    before.slide::<{ LANES - 1 }>(vector)
}

/// Each lane plus all lanes before it.
#[inline(always)]
pub fn running_sum<S: Simd, V: SimdBase<S>>(mut sum: V) -> V {
    let zero = V::Element::default();
    sum += sum.shift_elements_right::<1>(zero);
    sum += sum.shift_elements_right::<2>(zero);
    sum += sum.shift_elements_right::<4>(zero);
    sum + sum.shift_elements_right::<8>(zero)
}
