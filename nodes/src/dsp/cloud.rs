//! The sum of one block's grains.
//!
//! A grain that is pitched up has treble past half the sample rate. Where that would fold back far enough to
//! be heard, the grain is added at twice the rate, and one filter then serves all such grains. They are
//! worked out a little to either side of the block, so the filter needs no memory and adds no delay.

use std::sync::LazyLock;

use super::splines::{MOST_FULL_STEP, MOST_READ};
use crate::prelude::*;

/// The frames that the filter reaches to either side.
const REACH: usize = (MOST_READ / 2 - BLOCK) / 2;
/// At the doubled rate, in turns a sample. At 48 kHz it is flat to 18 kHz, and 60 dB down at 24.
const CUTOFF: f64 = 0.218;

/// Nobody hears what folds back to above this, in hertz.
const TOP_OF_HEARING: f64 = 20_000.0;

/// The even and the odd taps of the filter that halves the rate.
pub struct Decimator([Vec<f32>; 2]);

impl Decimator {
    /// The one that all voices share. The first call builds it.
    pub fn shared() -> &'static Self {
        static SHARED: LazyLock<Decimator> = LazyLock::new(|| {
            let taps = windowed_taps(4 * REACH, 6.8, |x| ideal_lowpass(CUTOFF, x));
            Decimator([0, 1].map(|phase| taps[phase..].iter().step_by(2).copied().collect()))
        });
        &SHARED
    }
}

/// One channel's sum.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Sum<const N: usize>(pub [f32; N]);

impl<const N: usize> Default for Sum<N> {
    fn default() -> Self {
        Self([0.0; N])
    }
}

/// The sums of one or two channels. Each is cleared only when a grain needs it.
pub struct Cloud {
    channels: usize,
    /// The most of its clip's samples that a grain can move by in a frame, and be added at the plain rate.
    most_plain_step: f64,
    plain: Option<[Sum<BLOCK>; 2]>,
    doubled: Option<[Sum<MOST_READ>; 2]>,
}

impl Cloud {
    #[inline(always)]
    pub fn new(channels: usize, rate: f32) -> Self {
        // Rounding must not tip a grain at its own pitch over.
        let most_plain_step =
            (2.0 - 2.0 * TOP_OF_HEARING / f64::from(rate)).clamp(1.0 + 1e-9, MOST_FULL_STEP);
        Self { channels, most_plain_step, plain: None, doubled: None }
    }

    /// Adds this block's part of a grain.
    #[inline(always)]
    pub fn add<S: Simd>(&mut self, simd: S, grain: &Grain, clip: &Clip, window: Window, dt: f64) {
        if grain.speed * dt <= self.most_plain_step {
            let sums = self.plain.get_or_insert_default();
            grain.add_to(simd, clip, window, dt, &mut sums[..self.channels]);
        } else {
            let sums = self.doubled.get_or_insert_default();
            grain.later(-(REACH as f64) * dt).add_to(
                simd,
                clip,
                window,
                dt / 2.0,
                &mut sums[..self.channels],
            );
        }
    }

    /// Whether no grain was added.
    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.plain.is_none() && self.doubled.is_none()
    }

    /// Writes one channel.
    #[inline(always)]
    pub fn write<S: Simd>(&self, simd: S, decimator: &Decimator, channel: usize, out: &mut Block) {
        out.frames_mut().copy_from_slice(self.plain.as_ref().map_or(&[0.0; BLOCK], |sums| &sums[channel].0));
        let Some(sums) = &self.doubled else { return };
        for (phase, taps) in decimator.0.iter().enumerate() {
            let mut samples = [0.0; MOST_READ / 2];
            for (sample, pair) in samples.iter_mut().zip(sums[channel].0.as_chunks::<2>().0) {
                *sample = pair[phase];
            }
            add_filtered(simd, &samples, taps, out);
        }
    }
}
