//! Convolution with no delay, at about the same cost in every block.
//!
//! A response is cut into parts, and each part's spectrum multiplies that of an earlier piece of the input
//! (overlap-save). The first parts are a block long, so they answer at once. The rest are four blocks long, which
//! takes a quarter of the arithmetic, and their work is spread over four blocks.

use super::fft::{LONG_FFT, SHORT_FFT, to_frames, to_spectrum};
use crate::prelude::*;

/// Where the long parts begin: the time that it takes to gather a piece of input and to work on it.
const EARLY_FRAMES: usize = LONG_FFT - 2 * BLOCK;
/// What a stage keeps besides the input's spectra, each of a transform's size: the input, the sum of
/// products, the output, and room to work in.
const BUFFERS: usize = 4;

/// One channel of a response.
pub struct Convolver {
    stages: [Stage; 2],
}

/// The parts of one length.
struct Stage {
    /// The frames of a transform: twice those of a part.
    size: usize,
    parts: usize,
    /// Their spectra are one run of this table.
    table: ClipTable,
    run: usize,
}

/// Where a [`Convolver`] has got to. The default is silence, whatever its memory holds.
#[derive(Clone, Copy, Default)]
pub struct ConvolverState([Cursor; 2]);

#[derive(Clone, Copy, Default)]
struct Cursor {
    /// Its buffers have been cleared.
    is_open: bool,
    /// The blocks that it has of the next piece of input.
    gathered: usize,
    /// The place of the latest piece's spectrum, and how many are held.
    latest: usize,
    held: usize,
    /// For how many pieces the input has been silent. The spectra of all but the oldest of those are zero.
    silent: usize,
    has_sound: bool,
}

impl Convolver {
    /// The blocks that [`skip`](Self::skip) stands for.
    pub const SKIPPED_BLOCKS: usize = LONG_FFT / 2 / BLOCK;
    /// The runs of a table that one channel of a response takes.
    pub const RUNS: usize = 2;

    pub fn spectra(response: &[f32]) -> [Vec<f32>; Self::RUNS] {
        let (early, late) = response.split_at(EARLY_FRAMES.min(response.len()));
        [Stage::spectra(SHORT_FFT, early), Stage::spectra(LONG_FFT, late)]
    }

    /// One whose [`spectra`](Self::spectra) are in `table`, from `first_run` on.
    pub fn new(table: &ClipTable, first_run: usize) -> Self {
        let stage = |size: usize, run: usize| Stage {
            size,
            parts: table[run].len() / size,
            table: table.clone(),
            run,
        };
        Self { stages: [stage(SHORT_FFT, first_run), stage(LONG_FFT, first_run + 1)] }
    }

    /// The floats that each voice needs. It holds fewer than that itself.
    pub fn memory(&self) -> usize {
        self.stages.iter().map(Stage::memory).sum()
    }

    /// Writes the next block, given one of input unless that is silent.
    #[inline(always)]
    pub fn render<S: Simd>(
        &self,
        simd: S,
        state: &mut ConvolverState,
        memory: &mut [f32],
        input: Option<&Block>,
        out: &mut Block,
    ) {
        *out = Block::SILENT;
        let (early, late) = memory.split_at_mut(self.stages[0].memory());
        for ((stage, cursor), memory) in self.stages.iter().zip(&mut state.0).zip([early, late]) {
            if stage.parts > 0 {
                stage.add(simd, cursor, memory, input, out);
            }
        }
    }

    /// Lets the tail move on by a few blocks of silence, with little arithmetic. What was about to come out
    /// stays, times `gain`.
    pub fn skip(&self, ConvolverState([_, late]): &mut ConvolverState, memory: &mut [f32], gain: f32) {
        let stage = &self.stages[1];
        let (early, memory) = memory.split_at_mut(self.stages[0].memory());
        let (buffers, history) = memory.split_at_mut(stage.memory().min(BUFFERS * stage.size));
        if late.is_open {
            let (before, rest) = buffers.split_at_mut(stage.size / 2);
            let spare = &mut rest[(BUFFERS - 1) * stage.size - stage.size / 2..];
            spare[..stage.size / 2].copy_from_slice(before);
            spare[stage.size / 2..].fill(0.0);
            before.fill(0.0);
            stage.take_piece(late, false, spare, history);
        }
        for floats in [early, buffers] {
            for float in floats {
                *float = flush(*float * gain);
            }
        }
    }
}

impl Stage {
    fn spectra(size: usize, response: &[f32]) -> Vec<f32> {
        let mut spectra = vec![0.0; response.len().div_ceil(size / 2) * size];
        let mut frames = vec![0.0; size];
        for (part, spectrum) in response.chunks(size / 2).zip(spectra.chunks_exact_mut(size)) {
            frames.fill(0.0);
            for (frame, tap) in frames.iter_mut().zip(part) {
                *frame = tap / size as f32;
            }
            to_spectrum(&mut frames, spectrum);
        }
        spectra
    }

    fn memory(&self) -> usize {
        if self.parts == 0 { 0 } else { (self.parts + BUFFERS) * self.size }
    }

    /// Keeps the spectrum of a piece of input in place of the oldest. `frames` holds the piece before it too.
    fn take_piece(&self, cursor: &mut Cursor, has_sound: bool, frames: &mut [f32], history: &mut [f32]) {
        cursor.silent = if has_sound { 0 } else { cursor.silent + 1 };
        cursor.latest = (cursor.latest + self.parts - 1) % self.parts;
        cursor.held = (cursor.held + 1).min(self.parts);
        let spectrum = &mut history[cursor.latest * self.size..][..self.size];
        if cursor.silent > 1 { spectrum.fill(0.0) } else { to_spectrum(frames, spectrum) }
    }

    #[inline(always)]
    fn add<S: Simd>(
        &self,
        simd: S,
        cursor: &mut Cursor,
        memory: &mut [f32],
        input: Option<&Block>,
        out: &mut Block,
    ) {
        let size = self.size;
        let blocks = size / 2 / BLOCK;
        let (buffers, history) = memory.split_at_mut(BUFFERS * size);
        if !std::mem::replace(&mut cursor.is_open, true) {
            buffers.fill(0.0);
        }
        let (frames, buffers) = buffers.split_at_mut(size);
        let (sum, buffers) = buffers.split_at_mut(size);
        let (ready, spare) = buffers.split_at_mut(size);

        let piece = &mut frames[size / 2..];
        piece[cursor.gathered * BLOCK..][..BLOCK].copy_from_slice(input.unwrap_or(&Block::SILENT).frames());
        cursor.has_sound |= input.is_some();
        cursor.gathered = (cursor.gathered + 1) % blocks;
        let turn = cursor.gathered;
        if turn == 0 {
            let has_sound = std::mem::take(&mut cursor.has_sound);
            spare.copy_from_slice(frames);
            self.take_piece(cursor, has_sound, spare, history);
            frames.copy_within(size / 2.., 0);
            sum.fill(0.0);
        }

        let held = cursor.held.min(self.parts);
        let newest = cursor.silent.saturating_sub(1).min(held);
        let share = |turn: usize| newest + (held - newest) * turn / blocks;
        let spectra = &self.table[self.run];
        for age in share(turn)..share(turn + 1) {
            let piece = &history[(cursor.latest + age) % self.parts * size..][..size];
            add_product(simd, piece, &spectra[age * size..][..size], sum);
        }
        if turn == blocks - 1 {
            ready.copy_from_slice(sum);
            if newest < held {
                to_frames(ready, spare);
            }
        }
        let due = &ready[size / 2 + (turn + 1) % blocks * BLOCK..][..BLOCK];
        for (i, frames) in due.as_chunks().0.iter().enumerate() {
            out.set(i, out.vector(simd, i) + Vector::load_array_ref(simd, frames));
        }
    }
}

/// Adds the product of two spectra.
#[inline(always)]
fn add_product<S: Simd>(simd: S, a: &[f32], b: &[f32], sum: &mut [f32]) {
    let half = sum.len() / 2;
    // These two places hold real bins of their own.
    let ends = [0, half].map(|place| sum[place] + a[place] * b[place]);
    let [a, b] =
        [a, b].map(|spectrum| spectrum[..half].as_chunks().0.iter().zip(spectrum[half..].as_chunks().0));
    let (real, imaginary) = sum.split_at_mut(half);
    let sums = real.as_chunks_mut().0.iter_mut().zip(imaginary.as_chunks_mut().0);
    for ((a, b), (real, imaginary)) in a.zip(b).zip(sums) {
        let a = [Vector::load_array_ref(simd, a.0), Vector::load_array_ref(simd, a.1)];
        let b = [Vector::load_array_ref(simd, b.0), Vector::load_array_ref(simd, b.1)];
        a[0].mul_add(b[0], (-a[1]).mul_add(b[1], Vector::load_array_ref(simd, real))).store_array(real);
        a[0].mul_add(b[1], a[1].mul_add(b[0], Vector::load_array_ref(simd, imaginary)))
            .store_array(imaginary);
    }
    sum[0] = ends[0];
    sum[half] = ends[1];
}
