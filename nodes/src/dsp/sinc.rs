use std::f64::consts::TAU;
use std::ops::Range;
use std::sync::LazyLock;

use crate::prelude::*;

const TAPS: usize = 3 * LANES;
/// Places between two samples for which the taps are stored.
const PHASES: usize = 64;
/// Filters for each octave of speed. A faster read needs a lower cutoff.
const BANDS: usize = 8;
/// The most samples that a read moves by in a frame; beyond it, a slower copy of the clip serves.
const MAX_STEP: f64 = 2.0;
/// From the cutoff to where a Blackman window of this length is 74 dB down, in turns a sample.
const TRANSITION: f64 = 0.057;
/// The samples that one block can touch.
const SPAN: usize = BLOCK * MAX_STEP as usize + TAPS + 2;

#[derive(Clone, Copy)]
#[repr(align(64))]
struct Taps([[f32; LANES]; TAPS / LANES]);

/// One copy of one channel of a clip.
#[derive(Clone, Copy)]
pub struct Reel<'a> {
    pub samples: &'a [f32],
    /// Beyond its ends it goes round again, and is not silent.
    pub wraps: bool,
    /// Its last sample comes first.
    pub is_reversed: bool,
    /// Its rate over the clip's.
    pub scale: f64,
}

/// Reads a clip at any speed through a windowed sinc. It is dearer than splines, and needs no
/// copies of its own.
pub struct Sinc {
    bands: Vec<[Taps; PHASES + 1]>,
}

impl Sinc {
    /// The one table that all voices share. The first call builds it.
    pub fn shared() -> &'static Self {
        static SHARED: LazyLock<Sinc> = LazyLock::new(|| {
            let band = |band: usize| {
                let step = exp2_f64(band as f64 / BANDS as f64);
                let cutoff = (0.5 + TRANSITION) / step - TRANSITION;
                std::array::from_fn(|phase| taps(cutoff, phase as f64 / PHASES as f64))
            };
            Sinc { bands: (0..=BANDS).map(band).collect() }
        });
        &SHARED
    }

    /// The samples before a place that a read there touches. It touches one more than this after it.
    pub const REACH: usize = TAPS / 2 - 1;

    /// Writes a block whose first frame is at `position` in `samples`, and which moves by up to 2 samples a frame.
    pub fn resample(&self, level: crate::Level, samples: &[f32], position: f64, step: f64, out: &mut Block) {
        let reel = Reel { samples, wraps: false, is_reversed: false, scale: 1.0 };
        let travel = Travel { step, distances: None };
        fearless_simd::dispatch!(level, simd => self.read(simd, reel, position, travel, 0..VECTORS, out));
    }

    /// Writes `vectors` of a block whose first frame is at `position` in the reel.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub(crate) fn read<S: Simd>(
        &self,
        simd: S,
        reel @ Reel { samples, scale, .. }: Reel,
        position: f64,
        travel: Travel,
        vectors: Range<usize>,
        out: &mut Block,
    ) {
        let step = (travel.step * scale).min(MAX_STEP);
        let whole = libm::floor(position);
        let mut edge;
        let first = whole as i64 - (TAPS / 2 - 1) as i64;
        let in_place = usize::try_from(first).ok().filter(|_| !reel.is_reversed);
        let near = match in_place.and_then(|first| samples.get(first..)?.first_chunk()) {
            Some(near) => near,
            None => {
                edge = [0.0; SPAN];
                fill_across_ends(&mut edge, reel, first);
                &edge
            }
        };
        if step == 1.0 && position == whole && scale == 1.0 && travel.distances.is_none() {
            out.frames_mut().copy_from_slice(&near[TAPS / 2 - 1..][..BLOCK]);
            return;
        }

        let band = &self.bands[(libm::ceilf(libm::log2f(step as f32) * BANDS as f32) as usize).min(BANDS)];
        let fixed = |samples: f64| (samples * (PHASES as f64 * 4_294_967_296.0)) as i64 as u64;
        let start = fixed(position - whole);
        let stride = fixed(step);
        for i in vectors {
            let mut products = [Vector::splat(simd, 0.0); LANES];
            for (lane, sum) in products.iter_mut().enumerate() {
                let frame = i * LANES + lane;
                let place = start
                    + travel
                        .distances
                        .map_or(stride * frame as u64, |distances| fixed(distances[frame] * scale));
                let phases = (place >> 32) as usize;
                let blend = place as u32 as f32 / 4_294_967_296.0;
                let (before, after) = (&band[phases % PHASES].0, &band[phases % PHASES + 1].0);
                let near = &near[(phases / PHASES).min(SPAN - TAPS)..][..TAPS];
                for (part, samples) in near.as_chunks().0.iter().enumerate() {
                    let before = Vector::load_array_ref(simd, &before[part]);
                    let taps = (Vector::load_array_ref(simd, &after[part]) - before).mul_add(blend, before);
                    *sum = taps.mul_add(Vector::load_array_ref(simd, samples), *sum);
                }
            }
            out.set(i, sum_of_each(products));
        }
    }
}

/// The taps for a read that lies `fraction` past sample `TAPS / 2 - 1`.
fn taps(cutoff: f64, fraction: f64) -> Taps {
    let tap = |tap: usize| {
        let x = tap as f64 - (TAPS / 2 - 1) as f64 - fraction;
        let cosine = libm::cos(TAU * x / TAPS as f64);
        (ideal_lowpass(cutoff, x) * (0.34 + 0.5 * cosine + 0.16 * cosine * cosine)) as f32
    };
    Taps(std::array::from_fn(|part| std::array::from_fn(|lane| tap(part * LANES + lane))))
}

fn fill_across_ends(near: &mut [f32], Reel { samples, wraps, is_reversed, .. }: Reel, first: i64) {
    let mut index = if wraps { first.rem_euclid(samples.len() as i64) } else { first };
    for sample in near {
        let place = if is_reversed { samples.len() as i64 - 1 - index } else { index };
        *sample = usize::try_from(place).ok().and_then(|place| samples.get(place)).copied().unwrap_or(0.0);
        index = if wraps && index + 1 == samples.len() as i64 { 0 } else { index + 1 };
    }
}
