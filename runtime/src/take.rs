use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use patchcue_graph::Plan;
use patchcue_nodes::BLOCK;

use crate::{Audio, Error, Handle, Renderer, Settings, Sound};

/// Renders one play offline, from its first frame to its last that is not zero, through the renderer
/// that a game uses.
///
/// ```
/// # use patchcue::{Change, Take, graph::Plan};
/// # fn render(plan: Plan) -> Result<Vec<f32>, patchcue::Error> {
/// let mut take = Take::new(plan, 60.0, |sound| sound.seed(7))?;
/// take.handle().schedule(2.0, Change::Release)?;
/// let samples = take.read_to_end();
/// # Ok(samples) }
/// ```
pub struct Take {
    handle: Handle,
    renderer: Renderer,
    channels: usize,
    rendered: u64,
    limit: u64,
    /// The next to hand out: `gap` frames of silence, then these frames of the block.
    gap: u64,
    ready: Range<usize>,
    block: [f32; 2 * BLOCK],
    /// Silent frames that count only if more sound follows.
    silence: u64,
}

impl Take {
    /// Plays `plan` as `prepare` says, for at most `max_seconds`. The seed is 0 unless it gives one.
    pub fn new(
        plan: impl Into<Arc<Plan>>,
        max_seconds: f64,
        prepare: impl FnOnce(Sound<'_>) -> Sound<'_>,
    ) -> Result<Self, Error> {
        let plan = plan.into();
        let channels = 1 + usize::from(plan.is_stereo());
        let settings = Settings { rate: plan.rate(), max_voices: 1, max_virtual: 0, ..Settings::default() };
        let (audio, renderer) = Audio::new(settings)?;
        let handle = prepare(audio.sound(audio.install("take", plan)?).seed(0)).play()?;
        let limit = audio.frame(max_seconds);
        Ok(Self {
            handle,
            renderer,
            channels,
            rendered: 0,
            limit,
            gap: 0,
            ready: 0..0,
            block: [0.0; _],
            silence: 0,
        })
    }

    /// The play, on which to schedule its release and any other change.
    pub fn handle(&self) -> &Handle {
        &self.handle
    }

    /// 1 or 2, as the patch is.
    pub fn channels(&self) -> usize {
        self.channels
    }

    /// Whether it has reached `max_seconds` with the voice still going.
    pub fn is_cut_short(&self) -> bool {
        self.rendered == self.limit && !self.has_ended_by(self.limit + 2 * BLOCK as u64)
    }

    /// Writes the next frames, interleaved, and gives how many: fewer at the end.
    pub fn read(&mut self, out: &mut [f32]) -> usize {
        let channels = self.channels;
        let mut frames = 0;
        loop {
            let (out, room) = (&mut out[frames * channels..], |out: &[f32]| out.len() / channels);
            let count = if self.gap > 0 {
                let count = self.gap.min(room(out) as u64) as usize;
                out[..count * channels].fill(0.0);
                self.gap -= count as u64;
                count
            } else if !self.ready.is_empty() {
                let count = self.ready.len().min(room(out));
                out[..count * channels]
                    .copy_from_slice(&self.block[self.ready.start * channels..][..count * channels]);
                self.ready.start += count;
                count
            } else if self.render() {
                continue;
            } else {
                0
            };
            if count == 0 {
                return frames;
            }
            frames += count;
        }
    }

    /// All the frames that are left, interleaved.
    pub fn read_to_end(&mut self) -> Vec<f32> {
        let (mut samples, mut part) = (Vec::new(), [0.0; 32 * BLOCK]);
        while let frames @ 1.. = self.read(&mut part) {
            samples.extend_from_slice(&part[..frames * self.channels]);
        }
        samples
    }

    fn has_ended_by(&self, frame: u64) -> bool {
        self.handle.has_ended() && self.handle.link.ended_at.load(Relaxed) <= frame
    }

    /// Renders a block, unless it is over.
    fn render(&mut self) -> bool {
        // A voice that is silenced eases out over one more block.
        if self.rendered == self.limit
            || self.rendered >= BLOCK as u64 && self.has_ended_by(self.rendered - BLOCK as u64)
        {
            return false;
        }
        let frames = (self.limit - self.rendered).min(BLOCK as u64) as usize;
        self.renderer.fill(&mut self.block[..frames * self.channels], self.channels);
        self.rendered += frames as u64;
        let last = self.block[..frames * self.channels].iter().rposition(|&sample| sample != 0.0);
        let kept = if self.is_cut_short() { frames } else { last.map_or(0, |last| last / self.channels + 1) };
        if kept > 0 {
            self.gap = std::mem::take(&mut self.silence);
            self.ready = 0..kept;
        }
        self.silence += (frames - kept) as u64;
        true
    }
}
