//! Filters with a finite response.

use std::f64::consts::{PI, TAU};

use crate::prelude::*;

/// The response of the ideal lowpass, `x` samples from its middle. `cutoff` is in turns a sample.
pub fn ideal_lowpass(cutoff: f64, x: f64) -> f64 {
    if x == 0.0 { 2.0 * cutoff } else { libm::sin(TAU * cutoff * x) / (PI * x) }
}

/// An `ideal` response under a window that is close to Kaiser's, with a gain of 1 at 0 Hz. Its
/// middle is tap `count / 2`. A greater `taper` rejects more, over a wider transition.
pub fn windowed_taps(count: usize, taper: f64, ideal: impl Fn(f64) -> f64) -> Vec<f32> {
    let half = (count / 2) as f64;
    let tap = |tap: usize| {
        let x = tap as f64 - half;
        ideal(x) * (libm::cosh(taper * (1.0 - (x / half).powi(2)).sqrt()) - 1.0)
    };
    let taps: Vec<f64> = (0..count).map(tap).collect();
    let sum: f64 = taps.iter().sum();
    taps.iter().map(|tap| (tap / sum) as f32).collect()
}

/// The sum of the products of two runs, whose length is a multiple of 8.
pub fn dot(samples: &[f32], taps: &[f32]) -> f32 {
    let mut sums = [0.0; 8];
    for (samples, taps) in samples.chunks_exact(8).zip(taps.chunks_exact(8)) {
        for lane in 0..8 {
            sums[lane] += samples[lane] * taps[lane];
        }
    }
    sums.iter().sum()
}

/// Adds `taps[k] * samples[n + k]` to each frame `n`.
#[cfg_attr(not(target_family = "wasm"), inline(always))]
pub fn add_filtered<S: Simd>(simd: S, samples: &[f32], taps: &[f32], out: &mut Block) {
    add_weighted(simd, samples.array_windows().zip(taps.iter().copied()), out);
}

/// Adds runs of frames, each times its weight.
#[inline(always)]
pub fn add_weighted<'a, S: Simd>(
    simd: S,
    runs: impl Iterator<Item = (&'a [f32; BLOCK], f32)> + Clone,
    out: &mut Block,
) {
    // As many sums as fill eight registers, which is enough that none waits for itself.
    let at_once = S::f32s::LEN / 2;
    for first in (0..VECTORS).step_by(at_once) {
        let mut sums = [Vector::splat(simd, 0.0); LANES / 2];
        for (i, sum) in sums[..at_once].iter_mut().enumerate() {
            *sum = out.vector(simd, first + i);
        }
        for (run, weight) in runs.clone() {
            // No `zip` here: a debug build does not inline it, and would keep the sums in memory.
            for (i, sum) in sums[..at_once].iter_mut().enumerate() {
                *sum = Vector::load_array_ref(simd, &run.as_chunks().0[first + i]).mul_add(weight, *sum);
            }
        }
        for (i, &sum) in sums[..at_once].iter().enumerate() {
            out.set(first + i, sum);
        }
    }
}
