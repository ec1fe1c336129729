//! Elementary functions on vectors. The coefficients are minimax fits.

use std::f32::consts::{LN_2, LOG2_E, SQRT_2};

use fearless_simd::i32x16;

use crate::prelude::*;

/// `c[0] + c[1] x + c[2] x² ...` with fused multiply-adds, so for audio and not for control.
#[inline(always)]
pub fn polynomial<S: Simd, V: SimdFloat<S, Element = f32>, const N: usize>(x: V, c: &[f32; N]) -> V {
    // A long one goes as its even and its odd terms, which do not wait for each other.
    let (chains, power) = if N < 8 { (1, x) } else { (2, x * x) };
    let mut sums = [V::splat(x.token(), 0.0); 2];
    for k in (0..N).rev() {
        sums[k % chains] =
            if k + chains < N { sums[k % chains].mul_add(power, c[k]) } else { V::splat(x.token(), c[k]) };
    }
    if chains == 1 { sums[0] } else { sums[1].mul_add(x, sums[0]) }
}

#[inline(always)]
fn unfused_polynomial<S: Simd, const N: usize>(x: Vector<S>, c: &[f32; N]) -> Vector<S> {
    let mut sum = Vector::splat(x.simd, c[N - 1]);
    for k in (0..N - 1).rev() {
        sum = sum * x + c[k];
    }
    sum
}

/// The part `t` of the way from `y[1]` to `y[2]`, by Catmull-Rom: the chord, bent by the curvature at each end.
#[inline(always)]
pub fn cubic<S: Simd, V: SimdFloat<S, Element = f32>>(y: [V; 4], t: V) -> V {
    let chord = y[2] - y[1];
    let bend_here = chord - (y[1] - y[0]);
    let bend_next = (y[3] - y[2]) - chord;
    let bend = (bend_next - bend_here).mul_add(t, bend_here);
    bend.mul_add(t.mul_add(0.5, -0.5), chord).mul_add(t, y[1])
}

/// `2^x` within 3e-7, for `x` held to ±126. The same bits on every processor.
#[cfg_attr(not(target_family = "wasm"), inline(always))]
pub fn exp2<S: Simd>(x: Vector<S>) -> Vector<S> {
    // Adding 1.5 * 2^23 rounds to a whole number, and leaves that in the low bits.
    const ROUNDER: f32 = 12_582_912.0;
    const POWER: [f32; 6] = [1.0, LN_2, 0.240_222_42, 0.055_507_34, 0.009_671_512, 0.001_326_471];
    let x = lesser(greater(x, -126.0), 126.0);
    let rounded = x + ROUNDER;
    let whole_power = Vector::from_bits((rounded.to_bits() + 127) << 23);
    unfused_polynomial(x - (rounded - ROUNDER), &POWER) * whole_power
}

/// `2^x` in double precision, and exact for whole `x`.
#[cfg_attr(not(target_family = "wasm"), inline)]
#[cfg_attr(target_family = "wasm", inline(never))]
pub(crate) fn exp2_f64(x: f64) -> f64 {
    if cfg!(target_family = "wasm") {
        // Within a rounding error of libm's own, whose table is 3 kB to download.
        libm::scalbn(libm::exp((x - x.floor()).max(0.0) * std::f64::consts::LN_2), x.floor() as i32)
    } else {
        libm::exp2(x)
    }
}

/// `log2(x)` for `x` above zero; about -127 at zero. The same bits on every processor.
#[cfg_attr(not(target_family = "wasm"), inline(always))]
pub fn log2<S: Simd>(x: Vector<S>) -> Vector<S> {
    const ATANH: [f32; 5] = [1.0, 1.0 / 3.0, 1.0 / 5.0, 1.0 / 7.0, 1.0 / 9.0];
    // Splits x into a power of two and a factor between 1/sqrt(2) and sqrt(2).
    let bits: i32x16<S> = x.bitcast();
    let exponent = (bits - (SQRT_2 / 2.0).to_bits() as i32) >> 23;
    let factor: Vector<S> = (bits - (exponent << 23)).bitcast();
    let ratio = (factor - 1.0) / (factor + 1.0);
    exponent.to_float::<Vector<S>>() + unfused_polynomial(ratio * ratio, &ATANH) * ratio * (2.0 * LOG2_E)
}

/// `sin(πx)` within 3e-7, for `x` from -1 to 1.
#[inline(always)]
pub fn sin_half_turns<S: Simd>(x: Vector<S>) -> Vector<S> {
    const SINE: [f32; 5] = [1.570_801_9, 1.178_007_8, 0.336_242_08, 0.050_566_208, 0.005_973_289];
    let parabola = (-x).mul_add(x, 1.0);
    polynomial(parabola, &SINE) * (parabola * x)
}

/// `sin(2πx)` for any `x`.
#[cfg_attr(not(target_family = "wasm"), inline(always))]
pub fn sin_turns<S: Simd>(x: Vector<S>) -> Vector<S> {
    sin_half_turns(wrap_turns(x) * 2.0)
}

/// The same angle between -0.5 and 0.5.
#[inline(always)]
pub fn wrap_turns<S: Simd>(x: Vector<S>) -> Vector<S> {
    x - x.round_ties_even()
}

/// `tan(πx)` for `x` from 0 to 0.5, as a numerator and a denominator, so that the caller can fold
/// the division into one of its own.
#[cfg_attr(not(target_family = "wasm"), inline(always))]
pub fn tan_half_turns<S: Simd>(x: Vector<S>) -> (Vector<S>, Vector<S>) {
    // Past an eighth of a turn, tan is the reciprocal of its mirror image.
    let near = lesser(x, -x + 0.5);
    let square = near * near;
    let above = polynomial(square, &[std::f32::consts::PI, -2.970_145_7]) * near;
    let below = polynomial(square, &[1.0, -4.235_301, 0.946_163_3]);
    let is_mirrored = x.simd_gt(0.25);
    (is_mirrored.select(below, above), is_mirrored.select(above, below))
}

/// Constant-power gains for left and right: both 1 at `pan` 0, and √2 and 0 at -1.
#[cfg_attr(not(target_family = "wasm"), inline(always))]
pub fn pan_gains<S: Simd>(pan: Vector<S>) -> [Vector<S>; 2] {
    let turn = pan * 0.25;
    [sin_half_turns(-turn + 0.25) * SQRT_2, sin_half_turns(turn + 0.25) * SQRT_2]
}

/// The ends of a move by constant ratio, where a zero counts as [`SILENCE`] with the other end's
/// sign. The mask is set where such a move exists; elsewhere the move is a line.
#[cfg_attr(not(target_family = "wasm"), inline(always))]
pub fn exponential_ends<S: Simd>(
    from: Vector<S>,
    to: Vector<S>,
) -> (Vector<S>, Vector<S>, <Vector<S> as SimdBase<S>>::Mask) {
    let silence = Vector::splat(from.simd, SILENCE);
    let start = from.abs().simd_lt(f32::MIN_POSITIVE).select(silence.copysign(to), from);
    let end = to.abs().simd_lt(f32::MIN_POSITIVE).select(silence.copysign(from), to);
    (start, end, !(start.simd_lt(0.0) ^ end.simd_lt(0.0)) & from.simd_ne(to))
}

/// From this later gain on, an exponential cannot jump between [`SILENCE`] and zero unheard.
pub(crate) const LEAST_AMPLIFIED: f32 = 1.5;

/// What to take from a move between [`exponential_ends`], `part` of the way along, so that it meets
/// the `true_ends` without a jump.
#[inline(always)]
pub(crate) fn exponential_excess<S: Simd>(
    ends: [Vector<S>; 2],
    true_ends: [Vector<S>; 2],
    part: Vector<S>,
) -> Vector<S> {
    (ends[0] - true_ends[0]) * (-part + 1.0) + (ends[1] - true_ends[1]) * part
}

/// The product of two complex numbers, each as its real and its imaginary part.
#[inline(always)]
pub(crate) fn times<S: Simd>(a: [Vector<S>; 2], b: [Vector<S>; 2]) -> [Vector<S>; 2] {
    [a[0].mul_add(b[0], -(a[1] * b[1])), a[0].mul_add(b[1], a[1] * b[0])]
}

/// Zeroes feedback state long before it is subnormal, which is slow on many processors.
#[inline(always)]
pub fn flush(state: f32) -> f32 {
    if state.abs() < 1e-15 { 0.0 } else { state }
}
