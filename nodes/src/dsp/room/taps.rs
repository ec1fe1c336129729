//! The delays and gains of a room, and reading its lines at those.

use std::f32::consts::LN_2;

use super::{CHANNELS, Frames, LOOP, TAPS};
use crate::prelude::*;

/// The delay of each tap in a room of scale 1, in milliseconds. The sign is the tap's polarity.
#[rustfmt::skip]
pub const MILLISECONDS: [f32; TAPS] = [
    0.31, -2.93, -11.27, 15.91, 23.53, 29.17, -41.39, 36.71,
    -7.79, 0.23, 10.61, 3.47, -1.69, -12.43, 5.21, 9.07,
    1.87, 3.71, -0.13, 2.39, 0.97, -3.13, -1.33, -0.59,
    53.69, -37.13, 88.21, 43.91, -71.47, 101.33, 61.07, -79.79,
];

#[derive(Clone, Copy, Default)]
pub struct Taps {
    pub delays: [f32; TAPS],
    pub gains: [f32; TAPS],
    /// Of the loop's lowpasses, in the upper half.
    pub poles: [f32; LANES],
    pub input_pole: f32,
}

impl Taps {
    #[inline(always)]
    pub fn new<S: Simd>(simd: S, shape: &RoomShape) -> Self {
        let mut taps = Self::default();
        let halvings_a_frame = Room::halvings(shape.dt, shape.decay);
        // The input is scaled so that noise comes out as loud as it went in.
        let mean_lap = (Room::MEAN_LAP * shape.stretch).max(BLOCK as f32);
        let level = (2.0 * LN_2 * halvings_a_frame * mean_lap).min(16.0).sqrt();
        for first in [0, LANES] {
            let tap = lane_numbers(simd) + first as f32;
            let is_first_bank = tap.simd_lt(CHANNELS as f32);
            let zero = Vector::splat(simd, 0.0);
            let signed = Vector::from_slice(simd, &MILLISECONDS[first..][..LANES]);
            // The loop is read before it is written, so no lap may be shorter than a block.
            let shortest = tap.simd_lt(LOOP as f32).select(zero + 1.0, signed.abs() + (BLOCK - 34) as f32);
            let frames = (signed.abs() * (shape.stretch * 0.001)).max(shortest);
            let delays = frames + is_first_bank.select(zero + shape.predelay, zero);
            let delays = if shape.is_moving { delays } else { delays.round_ties_even() };
            let halvings = frames * halvings_a_frame;
            let gains = exp2(-halvings.min(16.0)) * is_first_bank.select(zero + level, zero + 1.0);
            delays.store_slice(&mut taps.delays[first..][..LANES]);
            (gains.copysign(signed) * (1.0 / CHANNELS as f32).sqrt())
                .store_slice(&mut taps.gains[first..][..LANES]);
            taps.poles = *lowpass_pole(dullness(zero + shape.cutoff, shape.dt) * halvings * (2.0 * LN_2));
        }
        taps.input_pole = lowpass_pole(dullness(Vector::splat(simd, shape.cutoff), shape.dt))[0];
        taps
    }

    #[inline(always)]
    pub fn whole(&self, tap: usize) -> usize {
        self.delays[tap] as u32 as usize
    }

    /// A tap's frames and the gain that is yet to be applied: those at rest, unless its bank has moved.
    #[inline(always)]
    pub fn frames<'a>(
        &self,
        tap: usize,
        at_rest: &'a Frames,
        moved: Option<&'a [Block; CHANNELS]>,
    ) -> (&'a Frames, f32) {
        match moved {
            Some(blocks) => (blocks[tap % CHANNELS].array(), 1.0),
            None => (at_rest, self.gains[tap]),
        }
    }
}

/// For each channel, a block's worth of frames and a gain that is yet to be applied.
pub type Bank<'a> = [(&'a Frames, f32); CHANNELS];

pub struct Reader<'a> {
    pub taps: &'a Taps,
    /// Those of the block before, if any is moving.
    pub old: Option<&'a Taps>,
    pub spare: Option<[Block; CHANNELS]>,
}

impl Reader<'_> {
    /// The bank of taps from `first` on, whose two or eight `lines` take turns.
    #[inline(always)]
    pub fn bank<'b, S: Simd>(&'b mut self, simd: S, lines: &'b [DelayLine], first: usize) -> Bank<'b> {
        let (taps, mut bank): (_, Bank) = (self.taps, [(&[0.0; BLOCK], 1.0); CHANNELS]);
        let moved = self.moved(simd, lines, first);
        for (channel, out) in bank.iter_mut().enumerate() {
            let tap = first + channel;
            *out = taps.frames(tap, lines[tap & (lines.len() - 1)].block(taps.whole(tap)), moved);
        }
        bank
    }

    /// That bank, written out, if a delay or a gain moves across the block.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn moved<S: Simd>(
        &mut self,
        simd: S,
        lines: &[DelayLine],
        first: usize,
    ) -> Option<&[Block; CHANNELS]> {
        let (old, new) = (self.old?, self.taps);
        let blocks = self.spare.get_or_insert([Block::SILENT; CHANNELS]);
        for (tap, block) in (first..).zip(&mut *blocks) {
            let delay = [old.delays[tap], new.delays[tap]];
            let gain = [old.gains[tap], new.gains[tap]];
            for i in 0..VECTORS {
                block.set(i, across_block(simd, delay, i));
            }
            lines[tap & (lines.len() - 1)].read_block(simd, block);
            for i in 0..VECTORS {
                block.set(i, block.vector(simd, i) * across_block(simd, gain, i));
            }
        }
        Some(blocks)
    }
}
