//! One bus's sum for headphones.
//!
//! Each ear's response is a weighted sum of five fixed filters. So a voice only adds itself, delayed and
//! weighted, to five sums for each ear, and the bus runs the filters once for all its voices.

use std::f32::consts::PI;

use fearless_simd::dispatch;
use patchcue_nodes::prelude::*;

use super::head::EarGains;
use super::head_table::DELAYS;
use crate::Level;

pub const BANDS: usize = 5;
/// The hertz, the damping and the mix of band and low taps of each band but the first, which is unfiltered.
const FILTERS: [(f32, f32, [f32; 2]); BANDS - 1] = [
    (600.0, 2.0, [1.0, 1.0]),
    (1600.0, 1.0, [1.0, 0.0]),
    (4000.0, 1.0 / 1.2, [1.0 / 1.2, 0.0]),
    (8500.0, 1.0 / 1.3, [1.0 / 1.3, 0.0]),
];
/// The most frames by which a delay moves in a block. With its taps, that spills into one more vector.
pub const MOST_DELAY_CHANGE: f32 = 8.0;
const SPILLED: usize = BLOCK + LANES;
/// How long the filters ring after their input has ended.
const RING_SECONDS: f32 = 0.005;

pub struct Ears {
    /// For each ear and band: this block, the next, and what is delayed past that.
    sums: [[Box<[f32]>; BANDS]; 2],
    filters: [[Svf; BANDS - 1]; 2],
    shapes: [SteadySvf; BANDS - 1],
    /// How many blocks may yet give something, and how many after a voice has added to it.
    blocks_left: u8,
    blocks: u8,
}

impl Ears {
    pub fn new(rate: u32, level: Level) -> Box<Self> {
        let rate = rate as f32;
        let length = BLOCK + SPILLED + (DELAYS[0] * 1e-3 * rate) as usize + 1;
        let shape = |(hertz, damping, [band, low]): (f32, f32, [f32; 2])| {
            let (sine, cosine) = libm::sincosf(PI * (hertz / rate).min(0.45));
            dispatch!(level, simd => {
                let [sine, cosine, damping, none, band, low] =
                    [sine, cosine, damping, 0.0, band, low].map(|value| Vector::splat(simd, value));
                SteadySvf::new(&SvfShape { tangent: (sine, cosine), damping, mix: [none, band, low] })
            })
        };
        Box::new(Self {
            sums: [(); 2].map(|()| [(); BANDS].map(|()| vec![0.0; length].into())),
            filters: Default::default(),
            shapes: FILTERS.map(shape),
            blocks_left: 0,
            blocks: (length + (RING_SECONDS * rate) as usize).div_ceil(BLOCK) as u8,
        })
    }

    /// Adds a block for one ear at `offset` in this block, and crosses it over from one set of gains to another.
    #[inline(always)]
    pub fn add<S: Simd>(
        &mut self,
        simd: S,
        ear: usize,
        offset: usize,
        block: &Block,
        [from, to]: [EarGains; 2],
    ) {
        self.blocks_left = self.blocks;
        let delays = [from[BANDS], to[BANDS]];
        let least = (delays[0].min(delays[1]) as usize).saturating_sub(1);
        let mut padded = [0.0; LANES + SPILLED];
        padded[LANES..][..BLOCK].copy_from_slice(block.frames());
        let old = Delay::new(delays[0] - least as f32);
        let new = Delay::new(delays[1] - least as f32);

        let [a, b, c, d, e] =
            self.sums[ear].each_mut().map(|sum| sum.get_mut(offset + least..)?.first_chunk_mut::<SPILLED>());
        let (Some(a), Some(b), Some(c), Some(d), Some(e)) = (a, b, c, d, e) else { return };
        let mut sums = [a, b, c, d, e];
        for i in 0..=VECTORS {
            let delayed = new.read(simd, &padded, i);
            let arriving = delayed * new.progress(simd, i);
            let leaving = match delays[0] == delays[1] {
                true => delayed - arriving,
                false => old.read(simd, &padded, i) * (-old.progress(simd, i) + 1.0),
            };
            for (band, sum) in sums.iter_mut().enumerate() {
                let sum = &mut sum.as_chunks_mut().0[i];
                arriving
                    .mul_add(to[band], leaving.mul_add(from[band], Vector::load_array_ref(simd, sum)))
                    .store_array(sum);
            }
        }
    }

    /// Adds this block to `out`, and moves on. Gives whether there is more to come.
    #[inline(always)]
    pub fn resolve<S: Simd>(&mut self, simd: S, out: [&mut [f32]; 2]) -> bool {
        if self.blocks_left == 0 {
            return false;
        }
        self.blocks_left -= 1;
        let mut rows = Block::SILENT;
        for ((sums, filters), out) in self.sums.iter_mut().zip(&mut self.filters).zip(out) {
            for (band, sum) in sums.iter_mut().enumerate() {
                rows.frames_mut().copy_from_slice(&sum[..BLOCK]);
                let kept = sum.len() - BLOCK;
                sum.copy_within(BLOCK.., 0);
                sum[kept..].fill(0.0);
                if let Some(filter) = band.checked_sub(1) {
                    let mut columns = Columns::from_rows(simd, &rows);
                    let mut signal = Columns(&mut columns.0);
                    filters[filter].steady(simd, &mut signal, &self.shapes[filter]);
                    rows = *signal.into_rows(simd);
                }
                for (out, sample) in out.iter_mut().zip(rows.frames()) {
                    *out += sample;
                }
            }
        }
        if self.blocks_left == 0 {
            self.filters = Default::default();
        }
        self.blocks_left > 0
    }
}

/// A delay of under a vector, as the cubic through four frames.
struct Delay {
    frames: f32,
    whole: usize,
    taps: [f32; 4],
}

impl Delay {
    #[inline(always)]
    fn new(frames: f32) -> Self {
        let whole = (frames as usize).saturating_sub(1).min(LANES - 4);
        let [a, b, c, d] = [0.0, 1.0, 2.0, 3.0].map(|tap| frames - whole as f32 - tap);
        Self { frames, whole, taps: [b * c * d / -6.0, a * c * d / 2.0, a * b * d / -2.0, a * b * c / 6.0] }
    }

    #[inline(always)]
    fn read<S: Simd>(&self, simd: S, padded: &[f32; LANES + SPILLED], index: usize) -> Vector<S> {
        let near = &padded[(index + 1) * LANES - self.whole - 3..][..LANES + 3];
        let mut sum = Vector::from_slice(simd, &near[3..]) * self.taps[0];
        for tap in 1..4 {
            sum = Vector::from_slice(simd, &near[3 - tap..][..LANES]).mul_add(self.taps[tap], sum);
        }
        sum
    }

    /// How far through its block the frames of that vector were.
    #[inline(always)]
    fn progress<S: Simd>(&self, simd: S, index: usize) -> Vector<S> {
        (lane_numbers(simd) + ((index * LANES + 1) as f32 - self.frames)) * (1.0 / BLOCK as f32)
    }
}
