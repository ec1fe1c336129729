//! Single cycles of a clip, each in many copies with fewer and fewer harmonics.

use super::fft::{LONG_FFT, to_frames, to_spectrum};
use super::look_up::four_from;
use super::splines::{spline, spline_gain};
use crate::prelude::*;

/// The harmonics in each copy: half an octave fewer each time.
const HARMONICS: [u16; 17] = [511, 362, 255, 181, 127, 90, 63, 45, 31, 22, 15, 11, 7, 5, 3, 2, 1];
/// The samples that a spline reads besides its own. Each copy has these more, so that no read wraps.
const REACH: usize = 3;

/// The waves of one clip.
pub struct Waves {
    count: usize,
    /// Each copy, of all the waves in turn.
    copies: ClipTable,
}

/// The samples of a copy, as a power of two. It uses only the lower half of its band, where a spline is clean.
#[inline(always)]
fn size_bits(copy: usize) -> u32 {
    (HARMONICS[copy].ilog2() + 3).max(6)
}

impl Waves {
    /// Cuts a clip into `count` cycles. Stereo is mixed to mono.
    pub fn new(clip: &Clip, count: usize) -> Self {
        Self { count, copies: clip.table(format!("{count} waves"), &|| Self::copies(clip, count)) }
    }

    fn copies(clip: &Clip, count: usize) -> Vec<Vec<f32>> {
        let cycle = clip.frames() as f64 / count as f64;
        let sample = |index: isize| {
            let channels = clip.channels();
            channels.iter().map(|channel| looped(channel.samples(), index)).sum::<f32>()
                / channels.len() as f32
        };
        let mut cycles = resampled(&sample, cycle / LONG_FFT as f64, count * LONG_FFT);
        // What makes up for the spline, by each part of a turn that a harmonic can move in a sample.
        let boosts = Vec::from_iter((0..LONG_FFT / 4).map(|part| {
            (1.0 / (spline_gain(part.max(1) as f64 / LONG_FFT as f64) * LONG_FFT as f64)) as f32
        }));
        let mut copies = vec![Vec::new(); HARMONICS.len()];
        let mut spectrum = vec![0.0; LONG_FFT];
        let mut wave = vec![0.0; LONG_FFT];
        for frames in cycles.chunks_exact_mut(LONG_FFT) {
            to_spectrum(frames, &mut spectrum);
            for (index, copy) in copies.iter_mut().enumerate() {
                let size = 1 << size_bits(index);
                let stride = LONG_FFT / size;
                wave.fill(0.0);
                for harmonic in 1..1 + usize::from(HARMONICS[index]).min((cycle / 2.0) as usize) {
                    for place in [harmonic, LONG_FFT / 2 + harmonic] {
                        wave[place] = spectrum[place] * boosts[harmonic * stride];
                    }
                }
                to_frames(&mut wave, frames);
                // It begins a sample early.
                copy.extend((0..size + REACH).map(|sample| wave[(sample + size - 1) % size * stride]));
            }
        }
        copies
    }

    pub fn floats(&self) -> usize {
        self.copies.iter().map(Vec::len).sum()
    }

    /// The brightest copy that has no harmonic over `top` turns a frame, when it is played at `turns` a frame.
    pub fn copy_for(turns: f32, top: f32) -> Option<usize> {
        HARMONICS.iter().position(|&harmonics| f32::from(harmonics) * turns <= top)
    }

    /// Writes a copy at the bits of `phases`. A position runs from 0 for the first wave to 1 for the last.
    #[inline(always)]
    pub fn read<S: Simd>(&self, simd: S, copy: usize, phases: &Block, positions: &Block, out: &mut Block) {
        let bits = size_bits(copy);
        let length = (1 << bits) + REACH as u32;
        let samples = &self.copies[copy];
        let runs =
            phases.frames().chunks_exact(S::f32s::LEN).zip(positions.frames().chunks_exact(S::f32s::LEN));
        for ((phases, positions), out) in runs.zip(out.frames_mut().chunks_exact_mut(S::f32s::LEN)) {
            let phases = S::f32s::from_slice(simd, phases).to_bits();
            let t = S::f32s::from_bits(((phases << bits) >> 9) | 1f32.to_bits()) - 1.0;
            let place = S::f32s::from_slice(simd, positions) * (self.count - 1) as f32;
            let wave = lesser(place.floor(), self.count.saturating_sub(2) as f32);
            let mut starts = wave.to_int::<S::u32s>() * length + (phases >> (32 - bits));
            let mut sum = S::f32s::splat(simd, 0.0);
            for share in [wave - place + 1.0, place - wave].into_iter().take(self.count) {
                let near = |lane: usize| samples.get(starts[lane] as usize..)?.first_chunk();
                let y = four_from(
                    simd,
                    #[inline(always)]
                    |lane| near(lane).unwrap_or(&[0.0; 4]),
                );
                sum = spline(y, t).mul_add(share, sum);
                starts += length;
            }
            sum.store_slice(out);
        }
    }
}
