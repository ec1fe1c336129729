use patchcue_nodes::BLOCK;

use super::{Engine, Stereo};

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
    reader: BlockReader,
}

impl Renderer {
    pub(crate) fn new(engine: Engine) -> Self {
        Self { engine: Box::new(engine), reader: BlockReader::default() }
    }

    /// Writes the next frames, interleaved. How they are split among calls never changes a sample.
    ///
    /// One channel gets the mean of left and right. Channels past the second, and samples short of a
    /// whole frame, get silence.
    pub fn fill<T: Sample>(&mut self, out: &mut [T], channels: usize) {
        self.fill_after(out, channels, |_| ());
    }

    /// Whether the latest block held nothing.
    #[cfg(feature = "device")]
    pub(crate) fn was_silent(&self) -> bool {
        self.reader.block.iter().flat_map(|side| side.frames()).all(|&sample| sample == 0.0)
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
#[derive(Default)]
pub struct BlockReader {
    block: Stereo,
    /// How many frames of the block have not been handed out.
    left: usize,
}

impl BlockReader {
    /// Drops the rest of the block.
    pub fn discard(&mut self) {
        self.left = 0;
    }

    /// Writes the next frames, interleaved. `render` makes a block, and gives whether that one is to be heard.
    pub fn fill<T: Sample>(
        &mut self,
        mut out: &mut [T],
        channels: usize,
        mut render: impl FnMut(&mut Stereo) -> bool,
    ) {
        while channels > 0 && out.len() >= channels {
            while self.left == 0 {
                if render(&mut self.block) {
                    self.left = BLOCK;
                }
            }
            let frames = self.left.min(out.len() / channels);
            let [left, right] =
                self.block.each_ref().map(|side| &side.frames()[BLOCK - self.left..][..frames]);
            let (part, rest) = out.split_at_mut(frames * channels);
            interleave(left, right, part, channels);
            out = rest;
            self.left -= frames;
        }
        out.fill(T::from_unit(0.0));
    }
}

pub fn interleave<T: Sample>(left: &[f32], right: &[f32], out: &mut [T], channels: usize) {
    let frames = left.iter().zip(right);
    match channels {
        1 => out.iter_mut().zip(frames).for_each(|(out, (l, r))| *out = T::from_unit((l + r) * 0.5)),
        2 => {
            let pairs = out.as_chunks_mut().0.iter_mut();
            pairs.zip(frames).for_each(|(out, (&l, &r))| *out = [T::from_unit(l), T::from_unit(r)]);
        }
        _ => {
            out.fill(T::from_unit(0.0));
            for (out, (&l, &r)) in out.chunks_exact_mut(channels).zip(frames) {
                out[0] = T::from_unit(l);
                out[1] = T::from_unit(r);
            }
        }
    }
}

impl std::fmt::Debug for Renderer {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_struct("Renderer").finish_non_exhaustive()
    }
}
