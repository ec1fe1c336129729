use patchcue_nodes::BLOCK;

use super::interleave::interleave;
use super::{Engine, PAIRS, Stereo};

/// A type of sample that a [`Renderer`] can write.
pub trait Sample: Copy {
    /// The sample for a value from -1 to 1.
    fn from_unit(value: f32) -> Self;
}

impl Sample for f32 {
    #[inline]
    fn from_unit(value: f32) -> Self {
        value
    }
}

impl Sample for i16 {
    #[inline]
    fn from_unit(value: f32) -> Self {
        let scaled = value * 32768.0;
        (scaled + 0.5f32.copysign(scaled)) as Self
    }
}

/// Turns the calls made on an [`Audio`](crate::Audio) into samples, for whoever pulls them. It has no
/// device, thread or clock, and never allocates, frees, locks or waits.
///
/// Frame `n` of its output is frame `n` of the audio clock: the limiter looks ahead, and delays nothing.
pub struct Renderer {
    engine: Box<Engine>,
    reader: Box<BlockReader<PAIRS>>,
}

impl Renderer {
    pub(crate) fn new(engine: Engine) -> Self {
        Self { engine: Box::new(engine), reader: Box::new(BlockReader::new()) }
    }

    /// Writes the next frames, interleaved. How they are split among calls never changes a sample.
    ///
    /// Channels are in WAV's order. With fewer than the [speakers](crate::Settings::speakers) have, those are
    /// mixed down. Any more, and samples short of a whole frame, get silence.
    pub fn fill<T: Sample>(&mut self, out: &mut [T], channels: usize) {
        self.fill_after(out, channels, |_| ());
    }

    /// Whether the latest block held nothing.
    #[cfg(feature = "device")]
    pub(crate) fn was_silent(&self) -> bool {
        self.reader.block[..self.reader.pairs]
            .iter()
            .flatten()
            .flat_map(|side| side.frames())
            .all(|&sample| sample == 0.0)
    }

    /// As [`fill`](Self::fill). Before each block, `prepare` can make the calls for frames before
    /// the one that it is given.
    pub(crate) fn fill_after<T: Sample>(
        &mut self,
        out: &mut [T],
        channels: usize,
        mut prepare: impl FnMut(u64),
    ) {
        self.reader.fill(out, channels, |block| {
            prepare(self.engine.horizon());
            self.engine.render(block)
        });
    }
}

/// Hands out whole blocks in pieces of any length.
pub struct BlockReader<const PAIRS: usize> {
    block: [Stereo; PAIRS],
    /// How many pairs of it are in use.
    pairs: usize,
    /// How many frames of the block have not been handed out.
    left: usize,
}

impl<const PAIRS: usize> BlockReader<PAIRS> {
    pub fn new() -> Self {
        Self { block: [Stereo::default(); PAIRS], pairs: 1, left: 0 }
    }

    /// Drops the rest of the block.
    pub fn discard(&mut self) {
        self.left = 0;
    }

    /// Writes the next frames, interleaved. `render` makes a block, and gives how many pairs of it are to be heard.
    pub fn fill<T: Sample>(
        &mut self,
        mut out: &mut [T],
        channels: usize,
        mut render: impl FnMut(&mut [Stereo; PAIRS]) -> usize,
    ) {
        while channels > 0 && out.len() >= channels {
            while self.left == 0 {
                self.pairs = render(&mut self.block);
                self.left = if self.pairs > 0 { BLOCK } else { 0 };
            }
            let frames = self.left.min(out.len() / channels);
            let (part, rest) = out.split_at_mut(frames * channels);
            interleave(&self.block[..self.pairs], BLOCK - self.left, part, channels);
            out = rest;
            self.left -= frames;
        }
        out.fill(T::from_unit(0.0));
    }
}

impl std::fmt::Debug for Renderer {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_struct("Renderer").finish_non_exhaustive()
    }
}
