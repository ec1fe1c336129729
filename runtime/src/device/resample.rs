use std::ops::Range;

use patchcue_nodes::BLOCK;
use rubato::audioadapter_buffers::direct::InterleavedSlice;
use rubato::{Async, FixedAsync, Resampler as _, SincInterpolationParameters};

use crate::{Renderer, Speakers};

/// Plays a renderer on a device of another rate, so that the clock and all voices can go on.
pub struct Resampler {
    sinc: Async<f32>,
    /// Those of the device that can have sound.
    channels: usize,
    input: Vec<f32>,
    output: Vec<f32>,
    /// The frames of the output that have not been handed out.
    unread: Range<usize>,
}

impl Resampler {
    pub fn new(from: u32, to: u32, channels: usize) -> Result<Self, String> {
        let ratio = f64::from(to) / f64::from(from);
        let channels = channels.min(Speakers::Surround71.channels());
        let quality = SincInterpolationParameters::default().sinc_len(128);
        let sinc = Async::new_sinc(ratio, 1.0, &quality, BLOCK, channels, FixedAsync::Input)
            .map_err(|error| error.to_string())?;
        let output = vec![0.0; channels * sinc.output_frames_max()];
        Ok(Self { sinc, channels, input: vec![0.0; channels * BLOCK], output, unread: 0..0 })
    }

    pub fn fill(&mut self, renderer: &mut Renderer, out: &mut [f32], channels: usize) {
        out.fill(0.0);
        for out in out.chunks_exact_mut(channels) {
            if self.unread.is_empty() {
                self.unread = 0..self.convert(renderer).unwrap_or(0);
            }
            let Some(frame) = self.unread.next() else { return };
            out[..self.channels].copy_from_slice(&self.output[frame * self.channels..][..self.channels]);
        }
    }

    fn convert(&mut self, renderer: &mut Renderer) -> Option<usize> {
        renderer.fill(&mut self.input, self.channels);
        let frames = self.output.len() / self.channels;
        let input = InterleavedSlice::new(&self.input, self.channels, BLOCK).ok()?;
        let mut output = InterleavedSlice::new_mut(&mut self.output, self.channels, frames).ok()?;
        let (_, made) = self.sinc.process_into_buffer(&input, &mut output, None).ok()?;
        Some(made)
    }
}
