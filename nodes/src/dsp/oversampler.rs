//! Takes a block to two or four times its rate and back, or only through the filter which that amounts to.
//!
//! All three have the same response, so a kernel can choose among them block by block. They are flat to
//! 0.36 of the rate and 70 dB down from 0.64, and take 15 frames and an eighth. The faster signal is held as
//! one block of [`Columns`] for each sample of a frame, where a filter's taps all fall on whole vectors.

use std::f64::consts::PI;
use std::sync::LazyLock;

use crate::prelude::*;

/// The most samples for each frame.
pub const OVERSAMPLING: usize = 4;
/// Frames that the filter spans, each way.
const SPAN: usize = LANES;
/// The frames of input before a block on which its output depends.
pub const PAST_FRAMES: usize = 2 * SPAN;
/// Taps under this are left off the ends of the filter that does not oversample.
const FAINTEST_TAP: f32 = 1e-4;

type Taps = [f32; SPAN];

/// The filters of one sample of each frame, with the latest frame's tap first.
#[derive(Clone, Copy)]
struct Branch {
    up: Taps,
    down: Taps,
}

pub struct Oversampler {
    /// The caller takes the mean of each sample and the one before.
    fourfold: [Branch; 4],
    /// These give that mean themselves.
    twofold: [Branch; 2],
    /// The way up and down as one filter, with the earliest frame's tap first.
    plain: Vec<f32>,
    /// How many of the past frames come before that.
    plain_start: usize,
}

/// For each sample of a frame, its values on the last frames of the block before.
pub type OversamplerState = [[f32; SPAN]; OVERSAMPLING];

/// Every fourth tap of a sinc under a hyperbolic cosine window, which is close to Kaiser's.
fn taps(phase: usize) -> Taps {
    let half = (SPAN * OVERSAMPLING) as f64 / 2.0;
    let tap = |frame: usize| {
        let x = (frame * OVERSAMPLING + phase) as f64 + 0.5 - half;
        libm::sin(PI * x / OVERSAMPLING as f64) / x * libm::cosh(6.8 * (1.0 - (x / half).powi(2)).sqrt())
    };
    let sum: f64 = (0..SPAN).map(tap).sum();
    std::array::from_fn(|frame| (tap(frame) / sum) as f32)
}

impl Oversampler {
    /// The one that all voices share. The first call builds it.
    pub fn shared() -> &'static Self {
        static SHARED: LazyLock<Oversampler> = LazyLock::new(Oversampler::new);
        &SHARED
    }

    fn new() -> Self {
        let fourfold =
            [0, 1, 2, 3].map(|phase| Branch { up: taps(phase), down: taps(3 - phase).map(|tap| tap / 4.0) });
        let twofold = [1, 3].map(|phase| Branch {
            up: std::array::from_fn(|age| 0.5 * (fourfold[phase - 1].up[age] + fourfold[phase].up[age])),
            down: fourfold[phase].down.map(|tap| 2.0 * tap),
        });
        let mut plain = [0.0f32; PAST_FRAMES + 1];
        for branch in &twofold {
            for (up_age, up) in branch.up.iter().enumerate() {
                for (down_age, down) in branch.down.iter().enumerate() {
                    plain[PAST_FRAMES - up_age - down_age] += up * down;
                }
            }
        }
        let is_heard = |tap: &f32| tap.abs() > FAINTEST_TAP;
        let plain_start = plain.iter().position(is_heard).unwrap_or(0);
        let plain = plain[plain_start..=plain.iter().rposition(is_heard).unwrap_or(PAST_FRAMES)].to_vec();
        let gain: f32 = plain.iter().sum();
        Self { fourfold, twofold, plain: plain.iter().map(|tap| tap / gain).collect(), plain_start }
    }

    #[inline(always)]
    fn branches(&self, samples: usize) -> &[Branch] {
        if samples == OVERSAMPLING { &self.fourfold } else { &self.twofold }
    }

    /// Writes what going up and down would make of a block, given with the frames before it.
    #[inline(always)]
    pub fn filter<S: Simd>(&self, simd: S, frames: &[f32; PAST_FRAMES + BLOCK], out: &mut Block) {
        *out = Block::SILENT;
        add_filtered(simd, &frames[self.plain_start..], &self.plain, out);
    }

    /// Raises the rate of a block's `columns`, to as many samples for each frame as `fast` has blocks.
    #[inline(always)]
    pub fn up<S: Simd>(&self, simd: S, past: &[f32; SPAN], columns: &Block, fast: &mut [&mut Block]) {
        let frames = History::new(simd, past, columns);
        let branches = self.branches(fast.len());
        let (earlier, later) = fast.split_at_mut(fast.len() / 2);
        for (branch, (out, mirrored)) in branches.iter().zip(earlier.iter_mut().zip(later.iter_mut().rev())) {
            frames.filter_both_ways(simd, &branch.up, [out, mirrored]);
        }
    }

    /// Lowers the rate again, and puts the frames back in their order.
    #[inline(always)]
    pub fn down<S: Simd>(&self, simd: S, state: &mut OversamplerState, fast: &[&mut Block], out: &mut Block) {
        *out = Block::SILENT;
        for ((branch, columns), past) in self.branches(fast.len()).iter().zip(fast).zip(state) {
            History::new(simd, past, columns).add_filtered(simd, &branch.down, out);
            *past = *columns.column(simd, LANES - 1);
        }
        Columns(out).into_rows(simd);
    }
}

/// The columns of a block, after the same columns one run earlier.
#[repr(align(64))]
struct History([[f32; LANES]; 2 * SPAN]);

impl History {
    #[inline(always)]
    fn new<S: Simd>(simd: S, past: &[f32; SPAN], columns: &Block) -> Self {
        let mut frames = [[0.0; LANES]; 2 * SPAN];
        for (k, &last) in past.iter().enumerate() {
            let column = columns.vector(simd, k);
            frames[k] = *delayed(Vector::splat(simd, last), column);
            frames[SPAN + k] = *column;
        }
        Self(frames)
    }

    /// Writes itself through some taps, and through the same in reverse. The two are the sum and the difference
    /// of what the even and the odd part of the taps give, which takes half the products.
    #[inline(always)]
    fn filter_both_ways<S: Simd>(&self, simd: S, taps: &Taps, [forward, reverse]: [&mut Block; 2]) {
        let mut parts = [[0.0; SPAN / 2]; 2];
        for (age, (tap, mirrored)) in taps[..SPAN / 2].iter().zip(taps.iter().rev()).enumerate() {
            parts[0][age] = 0.5 * (tap + mirrored);
            parts[1][age] = 0.5 * (tap - mirrored);
        }
        let [even_taps, odd_taps] = in_memory(&parts);
        // As many sums as fill eight registers.
        let at_once = S::f32s::LEN / 4;
        for first in (0..VECTORS / at_once).map(|group| group * at_once) {
            let mut sums = [[Vector::splat(simd, 0.0); 2]; LANES / 4];
            for age in 0..SPAN / 2 {
                let newer = &self.0[SPAN + first - age..][..at_once];
                let older = &self.0[1 + first + age..][..at_once];
                for ([even, odd], (newer, older)) in sums.iter_mut().zip(newer.iter().zip(older)) {
                    let newer = Vector::load_array_ref(simd, newer);
                    let older = Vector::load_array_ref(simd, older);
                    *even = (newer + older).mul_add(even_taps[age], *even);
                    *odd = (newer - older).mul_add(odd_taps[age], *odd);
                }
            }
            for (i, &[even, odd]) in (first..).zip(&sums[..at_once]) {
                forward.set(i, even + odd);
                reverse.set(i, even - odd);
            }
        }
    }

    /// Adds itself, filtered, to the columns in `out`.
    #[inline(always)]
    fn add_filtered<S: Simd>(&self, simd: S, taps: &Taps, out: &mut Block) {
        let aged = |age: usize| &self.0[SPAN - age..][..VECTORS].as_flattened().as_chunks().0[0];
        add_weighted(simd, (0..SPAN).map(|age| (aged(age), taps[age])), out);
    }
}
