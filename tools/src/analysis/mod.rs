//! Measures and pictures of a sound.

mod cost;
mod inspect;
mod levels;
mod picture;
mod spectrogram;
mod waveform;

pub use cost::{Cost, NodeCost};
pub use inspect::{Inspection, inspect};
pub use levels::Levels;
pub(crate) use levels::Meter;
pub use picture::picture;
pub use spectrogram::{Analyser, Spectrogram};
pub use waveform::waveform;

/// A linear level in decibels. Silence is minus infinity.
pub fn decibels(level: f32) -> f32 {
    20.0 * level.log10()
}

/// Decibels as a linear level.
pub fn from_decibels(decibels: f32) -> f32 {
    10_f32.powf(decibels / 20.0)
}

/// The sum of the products of two runs of samples, in lanes so that it vectorises.
pub(crate) fn dot(a: &[f32], b: &[f32]) -> f32 {
    let count = a.len().min(b.len());
    let (a, a_rest) = a[..count].as_chunks::<16>();
    let (b, b_rest) = b[..count].as_chunks::<16>();
    // Plain loops, since a build without link-time optimisation leaves closures and adapters as calls.
    let mut lanes = [0.0; 16];
    for chunk in 0..a.len() {
        for lane in 0..16 {
            lanes[lane] += a[chunk][lane] * b[chunk][lane];
        }
    }
    let mut sum = 0.0;
    for lane in 0..8 {
        sum += lanes[lane] + lanes[lane + 8];
    }
    for at in 0..a_rest.len() {
        sum += a_rest[at] * b_rest[at];
    }
    sum
}

/// The largest magnitude. It is not finite if any sample is not.
pub(crate) fn peak(samples: &[f32]) -> f32 {
    // Magnitudes order as their bits do, and whole numbers vectorise.
    f32::from_bits(samples.iter().fold(0, |peak, sample| peak.max(sample.abs().to_bits() as i32)) as u32)
}
