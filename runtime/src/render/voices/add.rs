//! Adding a voice's frames to those of its bus.

use patchcue_nodes::prelude::*;

#[inline(always)]
pub fn add<S: Simd>(sum: &mut [f32; LANES], x: Vector<S>, gain: Vector<S>) {
    x.mul_add(gain, Vector::load_array_ref(x.simd, sum)).store_array(sum);
}

/// A voice starts on any frame, and a store across two cache lines costs more than such a load. So all
/// but the ends go by the vectors of the bus, and not by those of the voice. The ends overlap those, so
/// they are read first and written last: a load that follows an overlapping store stalls.
#[cfg_attr(not(target_family = "wasm"), inline(always))]
pub fn add_scaled<S: Simd>(
    simd: S,
    [left, right]: [&mut [f32; BLOCK]; 2],
    blocks: [&Block; 2],
    gains: [f32; 2],
) {
    let head = left.as_ptr().align_offset(size_of::<[f32; LANES]>()) % LANES;
    let ends = [
        sums(simd, [left, right], blocks, gains, 0),
        sums(simd, [left, right], blocks, gains, BLOCK - LANES),
    ];
    for i in 0..VECTORS - 1 {
        let from = head + i * LANES;
        let sums = sums(simd, [left, right], blocks, gains, from);
        store([left, right], sums, from);
    }
    store([left, right], ends[0], 0);
    store([left, right], ends[1], BLOCK - LANES);
}

#[inline(always)]
fn sums<S: Simd>(
    simd: S,
    input: [&[f32; BLOCK]; 2],
    blocks: [&Block; 2],
    gains: [f32; 2],
    from: usize,
) -> [Vector<S>; 2] {
    [
        at(simd, blocks[0].frames(), from).mul_add(gains[0], at(simd, input[0], from)),
        at(simd, blocks[1].frames(), from).mul_add(gains[1], at(simd, input[1], from)),
    ]
}

#[inline(always)]
fn at<S: Simd>(simd: S, frames: &[f32], from: usize) -> Vector<S> {
    Vector::from_slice(simd, &frames[from..][..LANES])
}

#[inline(always)]
fn store<S: Simd>(input: [&mut [f32; BLOCK]; 2], sums: [Vector<S>; 2], from: usize) {
    sums[0].store_slice(&mut input[0][from..][..LANES]);
    sums[1].store_slice(&mut input[1][from..][..LANES]);
}
