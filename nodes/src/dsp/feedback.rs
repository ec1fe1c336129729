//! What keeps a feedback loop dull, bounded and fast.

use std::f32::consts::TAU;

use crate::prelude::*;

/// The cutoff, in hertz, at which a loop's lowpass is fully open.
const OPEN: f32 = 24_000.0;

/// Zeroes each frame under -200 dB, so that even its product with a small gain is not subnormal.
#[inline(always)]
pub fn flushed<S: Simd>(x: Vector<S>) -> Vector<S> {
    x.abs().simd_lt(1e-10).select(Vector::splat(x.simd, 0.0), x)
}

/// What may go round a loop again, however the loop is modulated: nothing over +36 dB.
#[inline(always)]
pub fn limited<S: Simd>(x: Vector<S>) -> Vector<S> {
    lesser(greater(x, -64.0), 64.0)
}

/// The square of the time constant, in frames, of a lowpass that opens fully at 24 kHz.
#[inline(always)]
pub fn dullness<S: Simd>(cutoff: Vector<S>, dt: f32) -> Vector<S> {
    ((cutoff * cutoff).recip() - 1.0 / (OPEN * OPEN)).max(0.0) * (1.0 / (TAU * dt * TAU * dt))
}

/// The frames by which a one-pole lowpass of that [`dullness`] delays low frequencies. Its pole is
/// `lag / (lag + 1)`. Its power gain is `1 / (1 + dullness * (2 sin(ω / 2))²)`, which is the
/// analogue filter's at every sample rate, even for a cutoff past half of it.
#[inline(always)]
pub fn lowpass_lag<S: Simd>(dullness: Vector<S>) -> Vector<S> {
    (dullness + 0.25).sqrt() - 0.5
}

/// The pole of that lowpass.
#[inline(always)]
pub fn lowpass_pole<S: Simd>(dullness: Vector<S>) -> Vector<S> {
    let lag = lowpass_lag(dullness);
    lag / (lag + 1.0)
}
