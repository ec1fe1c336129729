use std::ops::Range;

use patchcue_nodes::BLOCK;
use rubato::audioadapter_buffers::direct::{InterleavedSlice, SequentialSlice};
use rubato::{Async, FixedAsync, Resampler as _, SincInterpolationParameters};

use crate::Renderer;
use crate::render::interleave;

/// Plays a renderer on a device of another rate, so that the clock and all voices can go on.
pub struct Resampler {
    sinc: Async<f32>,
    /// The left channel, then the right.
    output: Vec<f32>,
    unread: Range<usize>,
}

impl Resampler {
    pub fn new(from: u32, to: u32) -> Result<Self, String> {
        let ratio = f64::from(to) / f64::from(from);
        let quality = SincInterpolationParameters::default().sinc_len(128);
        let sinc = Async::new_sinc(ratio, 1.0, &quality, BLOCK, 2, FixedAsync::Input)
            .map_err(|error| error.to_string())?;
        Ok(Self { output: vec![0.0; 2 * sinc.output_frames_max()], sinc, unread: 0..0 })
    }

    pub fn fill(&mut self, renderer: &mut Renderer, mut out: &mut [f32], channels: usize) {
        while out.len() >= channels {
            if self.unread.is_empty() {
                let Some(frames) = self.convert(renderer) else { break };
                self.unread = 0..frames;
            }
            let (left, right) = self.output.split_at(self.output.len() / 2);
            let frames = self.unread.start..self.unread.end.min(self.unread.start + out.len() / channels);
            let (part, rest) = out.split_at_mut(frames.len() * channels);
            interleave(&left[frames.clone()], &right[frames.clone()], part, channels);
            out = rest;
            self.unread.start = frames.end;
        }
        out.fill(0.0);
    }

    fn convert(&mut self, renderer: &mut Renderer) -> Option<usize> {
        let mut input = [0.0; 2 * BLOCK];
        renderer.fill(&mut input, 2);
        let frames = self.output.len() / 2;
        let mut output = SequentialSlice::new_mut(&mut self.output, 2, frames).ok()?;
        let (_, made) = self
            .sinc
            .process_into_buffer(&InterleavedSlice::new(&input, 2, BLOCK).ok()?, &mut output, None)
            .ok()?;
        Some(made)
    }
}
