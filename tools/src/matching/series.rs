//! Measures of a series of values about its mean.

use super::spectra::mean;
use crate::analysis::dot;

pub fn centred(values: impl Iterator<Item = f32>) -> Vec<f32> {
    let values = Vec::from_iter(values);
    let middle = mean(&values);
    values.iter().map(|value| value - middle).collect()
}

pub fn deviation(centred: &[f32]) -> f32 {
    (dot(centred, centred) / centred.len().max(1) as f32).sqrt()
}

/// How much a centred series is like itself after `lag` places, up to 1.
pub fn likeness(centred: &[f32], lag: usize) -> f32 {
    dot(centred, centred.get(lag..).unwrap_or_default()) / (dot(centred, centred) + 1e-20)
}
