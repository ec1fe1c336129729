use fearless_simd::i32x16;

use crate::host::Upcoming;
use crate::prelude::*;

/// Frames that interpolation reads besides the one it starts from.
const REACH: usize = 3;

/// The zeros before a line's first frame. Any delay that reaches further back reads these.
const LEAD_IN: usize = BLOCK + LANES;

/// Where a [`DelayLine`] has got to. The default is an empty line, whatever its memory holds.
#[derive(Clone, Copy, Debug, Default)]
pub struct Head {
    /// Where the latest block is.
    place: usize,
    /// How many frames have been written, with that block, up to the length of the memory.
    filled: usize,
}

impl Head {
    /// How many frames of the line are not known to be silent.
    pub(crate) fn filled(self) -> usize {
        self.filled
    }
}

/// A ring of past frames in a voice's memory, opened for one block.
///
/// The ring's first block is repeated after its end, so that no read has to wrap.
pub struct DelayLine<'a> {
    samples: &'a mut [f32],
    /// Where this block's first frame goes.
    head: usize,
    /// The longest delay that is read: [`longest`](Self::longest), or one that ends in the lead-in.
    reach: usize,
}

impl<'a> DelayLine<'a> {
    /// The floats that a delay of `frames` needs.
    pub const fn memory(frames: usize) -> usize {
        (frames + BLOCK + REACH).next_multiple_of(BLOCK) + BLOCK
    }

    /// Rounds a length up to two or three times a power of two. Memory sized from this rarely
    /// changes with a live edit, and so what is in it carries over.
    pub fn stable(frames: usize) -> usize {
        frames.next_multiple_of((frames.next_power_of_two() / 4).max(1))
    }

    /// Opens the next block. `samples` has a length from [`memory`](Self::memory), and `head` is
    /// kept from block to block.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn advance(samples: &'a mut [f32], head: &mut Head) -> Self {
        if head.filled == 0 {
            head.place = Self::begin(samples);
        } else {
            head.place = if head.place + 2 * BLOCK < samples.len() { head.place + BLOCK } else { 0 };
        }
        head.filled = (head.filled + BLOCK).min(samples.len());
        let reach = (head.filled + REACH + 1).min(samples.len() - 2 * BLOCK - REACH);
        Self { samples, head: head.place, reach }
    }

    /// Clears the lead-in, and gives the place of the first block.
    #[cold]
    fn begin(samples: &mut [f32]) -> usize {
        const FIRST: usize = LEAD_IN.next_multiple_of(BLOCK);
        if samples.len() < FIRST + 2 * BLOCK {
            samples.fill(0.0);
            return 0;
        }
        samples[FIRST - LEAD_IN..FIRST].fill(0.0);
        FIRST
    }

    /// Changes the blocks that hold the last `frames`, from the oldest on.
    #[inline(always)]
    pub(crate) fn rework(
        samples: &mut [f32],
        head: Head,
        frames: usize,
        mut change: impl FnMut(&mut [f32; BLOCK]),
    ) {
        let ring = samples.len() - BLOCK;
        for blocks in (0..(frames + REACH).min(head.filled).min(ring).div_ceil(BLOCK)).rev() {
            change(Self::past_block(samples, head, blocks));
        }
        samples.copy_within(..BLOCK, ring);
    }

    /// The block that was written `blocks` before the latest, which must be one that is still held.
    #[inline(always)]
    pub(crate) fn past_block(samples: &mut [f32], head: Head, blocks: usize) -> &mut [f32; BLOCK] {
        let ring = samples.len() - BLOCK;
        let place = (head.place + ring - blocks * BLOCK % ring) % ring;
        &mut samples[place..][..BLOCK].as_chunks_mut().0[0]
    }

    /// The longest delay, in frames.
    #[inline(always)]
    pub fn longest(&self) -> usize {
        self.samples.len() - 2 * BLOCK - REACH
    }

    /// Writes vector `index` of the block. It may be written again.
    #[inline(always)]
    pub fn write<S: Simd>(&mut self, index: usize, vector: Vector<S>) {
        vector.store_slice(&mut self.samples[self.head + index * LANES..][..LANES]);
        if self.head == 0 {
            let repeat = self.samples.len() - BLOCK;
            vector.store_slice(&mut self.samples[repeat + index * LANES..][..LANES]);
        }
    }

    /// Writes the whole block.
    #[inline(always)]
    pub fn write_block(&mut self, block: &Block) {
        self.open().copy_from_slice(block.frames());
        self.close();
    }

    /// The block, to be written in place and then [closed](Self::close).
    #[inline(always)]
    pub fn open(&mut self) -> &mut [f32; BLOCK] {
        &mut self.samples[self.head..][..BLOCK].as_chunks_mut().0[0]
    }

    /// Makes what was written in place safe to read.
    #[inline(always)]
    pub fn close(&mut self) {
        if self.head == 0 {
            self.samples.copy_within(..BLOCK, self.samples.len() - BLOCK);
        }
    }

    /// A block's worth of frames, from `delay` before this block's first.
    #[inline(always)]
    pub fn block(&self, delay: usize) -> &[f32; BLOCK] {
        &self.samples[self.place(0, delay.min(self.reach))..][..BLOCK].as_chunks().0[0]
    }

    /// Where that block lies.
    #[inline(always)]
    pub(crate) fn upcoming(&self, delay: usize) -> Upcoming {
        Upcoming::new(self.samples.get(self.place(0, delay.min(self.reach))..).unwrap_or_default())
    }

    /// Both [`block`](Self::block), for a delay of a block or more, and [`open`](Self::open).
    #[inline(always)]
    pub(crate) fn block_and_open(&mut self, delay: usize) -> (&[f32; BLOCK], &mut [f32; BLOCK]) {
        let place = self.place(0, delay.max(BLOCK).min(self.reach));
        let (before, rest) = self.samples.split_at_mut(self.head);
        let (open, after) = rest.split_at_mut(BLOCK);
        let past = if place < self.head { &before[place..] } else { &after[place - self.head - BLOCK..] };
        (&past[..BLOCK].as_chunks().0[0], &mut open.as_chunks_mut().0[0])
    }

    /// The block that was written.
    #[inline(always)]
    pub(crate) fn into_block(self) -> &'a [f32; BLOCK] {
        &self.samples[self.head..][..BLOCK].as_chunks().0[0]
    }

    /// Replaces a block of delays with what [`read`](Self::read) gives for them.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn read_block<S: Simd>(&self, simd: S, block: &mut Block) {
        let (mut least, mut most) = (block.vector(simd, 0), block.vector(simd, 0));
        for i in 1..VECTORS {
            (least, most) = (least.min(block.vector(simd, i)), most.max(block.vector(simd, i)));
        }
        // A delay that is steady or slow stays between the same two frames, which need finding once.
        let whole = least.reduce_min() as usize;
        if whole >= self.reach && self.reach < self.longest() {
            *block = Block::SILENT;
            return;
        }
        let whole = whole.clamp(1, self.reach - 1);
        let is_between = least.simd_ge(whole as f32) & most.simd_lt((whole + 1) as f32);
        let oldest = self.place(0, whole + 2);
        match self.samples.get(oldest..oldest + BLOCK + REACH).filter(|_| is_between.all_true()) {
            Some(near) => {
                for i in 0..VECTORS {
                    let t = block.vector(simd, i) - whole as f32;
                    block.set(i, cubic(neighbours(simd, &near[i * LANES..]), t));
                }
            }
            None => {
                for i in 0..VECTORS {
                    block.set(i, self.read(i, block.vector(simd, i)));
                }
            }
        }
    }

    /// Vector `index` of the block, each frame delayed by its own number of frames, from 1 to
    /// [`longest`](Self::longest). The interpolation is cubic and boosts no frequency. A delay
    /// of `d` reads frames as late as `floor(d) - 1` ago, so feedback needs at least 2.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn read<S: Simd>(&self, index: usize, delay: Vector<S>) -> Vector<S> {
        let simd = delay.simd;
        let delay = delay.max(1.0).min(self.reach as f32);
        let whole: i32x16<S> = delay.to_int();
        let t = delay - whole.to_float::<Vector<S>>();

        // Lanes with the same whole delay share their loads, and there are seldom over two such sets.
        let mut y = self.neighbours_at(simd, index, whole[0]);
        let mut unread = !whole.simd_eq(whole[0]).to_bitmask() as u16;
        while unread != 0 {
            let frames = whole[unread.trailing_zeros() as usize % LANES];
            let sharing = whole.simd_eq(frames);
            for (y, near) in y.iter_mut().zip(self.neighbours_at(simd, index, frames)) {
                *y = sharing.select(near, *y);
            }
            unread &= !sharing.to_bitmask() as u16;
        }
        cubic(y, t)
    }

    /// The [`neighbours`] of vector `index`, delayed by whole `frames`.
    #[inline(always)]
    fn neighbours_at<S: Simd>(&self, simd: S, index: usize, frames: i32) -> [Vector<S>; REACH + 1] {
        neighbours(simd, &self.samples[self.place(index * LANES, (frames as usize).min(self.reach) + 2)..])
    }

    #[inline(always)]
    fn place(&self, frame: usize, delay: usize) -> usize {
        let (place, is_wrapped) = (self.head + frame).overflowing_sub(delay);
        if is_wrapped { place.wrapping_add(self.samples.len() - BLOCK) } else { place }
    }
}

/// The four vectors that interpolation reads, latest first, given the frames from the oldest on.
#[inline(always)]
fn neighbours<S: Simd>(simd: S, frames: &[f32]) -> [Vector<S>; REACH + 1] {
    let (frames, mut y) = (&frames[..LANES + REACH], [Vector::splat(simd, 0.0); REACH + 1]);
    for (tap, y) in y.iter_mut().enumerate() {
        *y = Vector::from_slice(simd, &frames[REACH - tap..][..LANES]);
    }
    y
}
