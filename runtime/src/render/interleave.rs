//! From blocks to the frames of a device, whatever its number of channels.

use std::f32::consts::FRAC_1_SQRT_2;

use super::{Sample, Stereo};

/// Fills `out` from frame `first` of the pairs on.
pub fn interleave<T: Sample>(pairs: &[Stereo], first: usize, out: &mut [T], channels: usize) {
    if let ([[left, right]], 2) = (pairs, channels) {
        let frames = left.frames()[first..].iter().zip(&right.frames()[first..]);
        for (out, (&left, &right)) in out.as_chunks_mut().0.iter_mut().zip(frames) {
            *out = [T::from_unit(left), T::from_unit(right)];
        }
        return;
    }
    for (frame, out) in (first..).zip(out.chunks_exact_mut(channels)) {
        let mut samples = [0.0; 8];
        for (sample, block) in samples.iter_mut().zip(pairs.as_flattened()) {
            *sample = block.frames()[frame];
        }
        let samples = mixed_down(samples, channels);
        for (channel, out) in out.iter_mut().enumerate() {
            *out = T::from_unit(samples.get(channel).map_or(0.0, |sample| sample.clamp(-1.0, 1.0)));
        }
    }
}

fn mixed_down(samples: [f32; 8], channels: usize) -> [f32; 8] {
    let [left, right, centre, low, back_left, back_right, side_left, side_right] = samples;
    let behind = [back_left + side_left, back_right + side_right];
    let stereo = [left + FRAC_1_SQRT_2 * (centre + behind[0]), right + FRAC_1_SQRT_2 * (centre + behind[1])];
    match channels {
        8.. => samples,
        6.. => [left, right, centre, low, behind[0], behind[1], 0.0, 0.0],
        2.. => [stereo[0], stereo[1], 0.0, 0.0, 0.0, 0.0, 0.0, 0.0],
        _ => [(stereo[0] + stereo[1]) * 0.5; 8],
    }
}
