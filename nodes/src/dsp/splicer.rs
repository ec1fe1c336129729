//! A read head that goes through a delay line faster or slower than that is written.
//!
//! Before it runs out of line it fades over to another place, about a window away, where the wave looks most
//! alike. So a tone stays in phase.

use crate::prelude::*;

/// A head reads this far ahead of its place.
const LEAST_DELAY: usize = Sinc::REACH + 2;
/// How many frames are compared to tell whether two places look alike.
const COMPARED: usize = 96;

/// Lengths are in frames.
#[derive(Clone, Copy, Default)]
pub struct Splicer {
    /// The shortest jump.
    window: usize,
    /// How much further a jump may go. It is also the time that a fade takes, and a whole number of blocks.
    reach: usize,
    /// How far behind the input the head is, and the one that it is fading from.
    delays: [f64; 2],
    /// What is left of that fade, and how unlike its sides are, from 0 to 1.
    fading: usize,
    unlikeness: f32,
}

impl Splicer {
    /// A head that starts at `speed`, and never goes over `top_speed`, which is at most 2.
    pub fn new(window: f32, speed: f32, top_speed: f32) -> Self {
        let reach = ((window * 0.5) as usize).max(1).next_multiple_of(BLOCK);
        let mut splicer = Self { window: (window as usize).max(reach), reach, ..Self::default() };
        // Far enough back that an attack is over before the first jump.
        splicer.delays[0] = (splicer.nearest(top_speed) + ((speed - 1.0) * window) as usize) as f64;
        splicer
    }

    /// The longest delay that a splicer with this window reads, at any speed.
    pub fn longest_delay(window: f32) -> usize {
        let splicer = Self::new(window, 1.0, 2.0);
        splicer.nearest(2.0) + splicer.window + 2 * splicer.reach + 4 * BLOCK
    }

    /// A head any nearer to the input might overtake it before a fade was over.
    fn nearest(&self, top_speed: f32) -> usize {
        LEAST_DELAY + ((top_speed - 1.0) * (self.reach + BLOCK) as f32) as usize
    }

    /// How long ago the oldest frame that it is reading was written.
    pub fn lateness(&self) -> f32 {
        self.delays[0].max(if self.fading > 0 { self.delays[1] } else { 0.0 }) as f32 + LEAST_DELAY as f32
    }

    /// Jumps if it must. All channels jump together, so that the image stays put.
    #[inline(always)]
    pub fn steer<S: Simd>(
        &mut self,
        simd: S,
        lines: &[Option<DelayLine>],
        top_speed: f32,
        spare: &mut Block,
    ) {
        let here = self.delays[0] as usize;
        let nearest = self.nearest(top_speed);
        let first = match here.checked_sub(self.window + self.reach) {
            _ if self.fading > 0 => return,
            _ if here < nearest => here + self.window,
            Some(first) if first >= nearest => first,
            _ => return,
        };
        let mut least_error = f32::INFINITY;
        let mut best = first;
        for last in (first + BLOCK - 1..first + self.reach).step_by(BLOCK) {
            let power = self.compare(simd, lines, last, spare);
            for (n, &error) in spare.frames().iter().enumerate() {
                if error < least_error {
                    least_error = error;
                    best = last - n;
                }
            }
            self.unlikeness = (least_error / (2.0 * power)).min(1.0);
        }
        self.delays = [self.delays[0] - here as f64 + best as f64, self.delays[0]];
        self.fading = self.reach;
    }

    /// Writes to frame `n` how far the past at a delay of `last - n` is from the head's. Gives the power of the head's.
    #[inline(always)]
    fn compare<S: Simd>(&self, simd: S, lines: &[Option<DelayLine>], last: usize, errors: &mut Block) -> f32 {
        *errors = Block::SILENT;
        let mut power = 1e-20;
        for line in lines.iter().flatten() {
            for step in 0..COMPARED {
                // Uneven steps, so that no pitch can hide between them.
                let age = step * (step + COMPARED) * self.reach / (2 * COMPARED * COMPARED);
                let wanted = line.block(self.delays[0] as usize + age)[0];
                power += wanted * wanted;
                for (i, frames) in line.block(last + age).as_chunks().0.iter().enumerate() {
                    let error = Vector::load_array_ref(simd, frames) - wanted;
                    // Unfused, so that every processor makes the same choice.
                    errors.set(i, errors.vector(simd, i) + error * error);
                }
            }
        }
        power
    }

    /// Writes a block of one channel.
    #[inline(always)]
    pub fn read<S: Simd>(&self, simd: S, line: &DelayLine, travel: Travel, out: &mut Block, old: &mut Block) {
        let heads = [&mut *out, &mut *old].into_iter().zip(self.delays);
        for (block, delay) in heads.take(1 + usize::from(self.fading > 0)) {
            let blocks_back = (delay as usize + LEAST_DELAY).div_ceil(BLOCK);
            let mut near = [[0.0; BLOCK]; 4];
            for (frames, blocks) in near.iter_mut().zip((0..blocks_back + 1).rev()) {
                *frames = *line.block(blocks * BLOCK);
            }
            let reel = Reel { samples: near.as_flattened(), wraps: false, is_reversed: false, scale: 1.0 };
            Sinc::shared().read(simd, reel, (blocks_back * BLOCK) as f64 - delay, travel, 0..VECTORS, block);
        }
        if self.fading == 0 {
            return;
        }
        let parts = [self.fading, self.fading - BLOCK].map(|left| left as f32 / self.reach as f32);
        for i in 0..VECTORS {
            let part = across_block(simd, parts, i);
            let share = part * part * (part * -2.0 + 3.0);
            let blend = (old.vector(simd, i) - out.vector(simd, i)).mul_add(share, out.vector(simd, i));
            // Sides that are unlike add up to less power.
            let power = share * (share - 1.0) * (2.0 * self.unlikeness) + 1.0;
            out.set(i, blend / power.sqrt());
        }
    }

    /// Ends a block, in which the head has moved by `distance`.
    pub fn advance(&mut self, distance: f64) {
        self.fading = self.fading.saturating_sub(BLOCK);
        self.delays = self.delays.map(|delay| (delay + BLOCK as f64 - distance).max(0.0));
    }
}
