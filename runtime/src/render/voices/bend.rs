//! A pitch that glides within a block.
//!
//! A voice renders each block at one speed, the mean of the glide. Reading that block a little behind,
//! most of all in its middle, then makes the speed rise in a line; reading ahead makes it fall. The
//! ends stay where they are, so blocks still join, and no kind of node needs to know.

use patchcue_nodes::prelude::*;

/// A smaller bend, left as a step, gives sidebands under -65 dB at 10 kHz.
pub const UNHEARD_BEND: f32 = 5e-5;
/// With more, the frames of one vector would not all lie among the same five.
const MOST_BEND: f32 = 0.25;
/// The frames on either side that interpolation reads.
const REACH: usize = 2;

/// Writes `block` as if its speed had changed by `bend`, as a share of the mean, from start to end.
#[inline(always)]
pub fn bend_block<S: Simd>(simd: S, block: &Block, bend: f32, out: &mut Block) {
    let mut padded = [0.0; BLOCK + 2 * REACH];
    padded[REACH..][..BLOCK].copy_from_slice(block.frames());
    // At the ends the offset is next to nothing, so a guess at what lies beyond them will do.
    for beyond in 0..REACH {
        let first = REACH - beyond;
        let last = BLOCK + REACH + beyond - 1;
        padded[first - 1] = 3.0 * (padded[first] - padded[first + 1]) + padded[first + 2];
        padded[last + 1] = 3.0 * (padded[last] - padded[last - 1]) + padded[last - 2];
    }
    let curve = bend.clamp(-MOST_BEND, MOST_BEND) / (2 * BLOCK) as f32;
    for i in 0..VECTORS {
        let frames = lane_numbers(simd) + (i * LANES) as f32;
        let offsets = frames * (frames - BLOCK as f32) * curve;
        let middle = offsets[LANES / 2];
        let whole = (middle + 0.5f32.copysign(middle)) as isize;
        let from = (i * LANES).saturating_add_signed(whole).min(BLOCK - LANES);
        let mut near = [offsets; 2 * REACH + 1];
        for (tap, near) in near.iter_mut().enumerate() {
            *near = Vector::from_slice(simd, &padded[from + tap..][..LANES]);
        }
        out.set(i, quartic(near, offsets - (from as f32 - (i * LANES) as f32)));
    }
}

/// The polynomial through five frames, `t` frames after the middle one.
#[inline(always)]
fn quartic<S: Simd>([a, b, c, d, e]: [Vector<S>; 5], t: Vector<S>) -> Vector<S> {
    let first = (d - b) * 0.5;
    let second = (d + b) * 0.5 - c;
    let third = (e - a) * (1.0 / 12.0) - first * (1.0 / 3.0);
    let fourth = ((e + a) * 0.5 - c) * (1.0 / 12.0) - second * (1.0 / 3.0);
    t.mul_add(t.mul_add(t.mul_add(t.mul_add(fourth, third), second - fourth), first - third), c)
}
