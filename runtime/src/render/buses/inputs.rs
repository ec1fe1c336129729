use std::sync::Arc;

use patchcue_nodes::BLOCK;

use crate::link::{BusControl, Pause};
use crate::render::Stereo;
use crate::render::ramp::Fader;
use crate::render::timing::Timing;

#[repr(align(64))]
struct Frames([[f32; 2 * BLOCK]; 2]);

/// The part of a bus that outlasts reloads of the mixer: its voices' sum and the game's controls.
pub struct BusInput {
    /// This block and the next.
    frames: Frames,
    /// How many blocks may hold something.
    blocks_left: u8,
    pub control: Arc<BusControl>,
    /// The game's gain, or zero while muted.
    pub fader: Fader,
    /// The most by which gains make it louder on the way to the output. A tail must ring that much lower.
    pub onward_gain: f32,
    gain: f32,
    is_muted: bool,
    pub is_paused: bool,
    /// It or a bus above it is paused.
    pub is_held: bool,
    /// The frame from which that is so. Calls are carried out ahead of the voices.
    held_from: u64,
}

impl BusInput {
    #[inline(always)]
    pub fn block(&self, side: usize) -> Option<&[f32]> {
        (self.blocks_left > 0).then(|| &self.frames.0[side][..BLOCK])
    }

    /// Holds its voices and its clock from `frame`, or lets them go. Gives the pause that this ends.
    pub fn hold(&mut self, is_held: bool, frame: u64) -> Option<Pause> {
        if std::mem::replace(&mut self.is_held, is_held) == is_held {
            return None;
        }
        self.held_from = frame;
        let clock = &self.control.clock;
        if is_held {
            clock.pause(frame);
            return None;
        }
        let pause = Pause { bus: self.control.index, time: clock.time_at(frame), lost_before: clock.lost() };
        clock.resume(frame);
        Some(pause)
    }
}

/// Every bus by its index. The master is 0, and no bus is ever taken away.
pub struct BusInputs {
    pub(super) all: Vec<BusInput>,
    /// Those that may hold something.
    pub(super) active: Vec<usize>,
}

impl BusInputs {
    pub fn new<'a>(controls: impl ExactSizeIterator<Item = &'a Arc<BusControl>>) -> Self {
        let input = |control: &Arc<BusControl>| BusInput {
            frames: Frames([[0.0; 2 * BLOCK]; 2]),
            blocks_left: 0,
            control: control.clone(),
            fader: Fader::flat(1.0),
            onward_gain: 1.0,
            gain: 1.0,
            is_muted: false,
            is_paused: false,
            is_held: false,
            held_from: 0,
        };
        Self { active: Vec::with_capacity(controls.len()), all: controls.map(input).collect() }
    }

    /// Moves into `larger`, and leaves there what is to be dropped.
    pub fn grow(&mut self, larger: &mut Self) {
        larger.all[..self.all.len()].swap_with_slice(&mut self.all);
        larger.active.extend_from_slice(&self.active);
        std::mem::swap(self, larger);
    }

    /// A block's worth of a bus to add to, from `offset` in this block.
    #[inline(always)]
    pub fn window(&mut self, bus: usize, offset: usize) -> [&mut [f32; BLOCK]; 2] {
        let input = &mut self.all[bus];
        if std::mem::replace(&mut input.blocks_left, 2) == 0 {
            self.active.push(bus);
        }
        let [left, right] = &mut input.frames.0;
        [
            &mut left[offset..][..BLOCK].as_chunks_mut().0[0],
            &mut right[offset..][..BLOCK].as_chunks_mut().0[0],
        ]
    }

    /// Adds a line from `last` to zero, in place of the step that a voice leaves when it is cut.
    pub fn ease_out(&mut self, bus: usize, offset: usize, last: [f32; 2]) {
        for (frames, last) in self.window(bus, offset.min(BLOCK)).into_iter().zip(last) {
            for (frame, left) in frames.iter_mut().zip((0..BLOCK).rev()) {
                *frame += last * (left as f32 / BLOCK as f32);
            }
        }
    }

    /// Gives one bus's block as it is, and moves on. It stands in for a mixer.
    #[inline(always)]
    pub fn take_block(&mut self, bus: usize, out: &mut Stereo) {
        for (out, frames) in out.iter_mut().zip(&self.all[bus].frames.0) {
            out.frames_mut().copy_from_slice(&frames[..BLOCK]);
        }
        self.advance();
    }

    /// Drops all that has been added.
    pub fn clear(&mut self) {
        while !self.active.is_empty() {
            self.advance();
        }
    }

    /// Moves on by a block.
    #[inline(always)]
    pub(super) fn advance(&mut self) {
        self.active.retain(|&bus| {
            let input = &mut self.all[bus];
            for frames in &mut input.frames.0 {
                frames.copy_within(BLOCK.., 0);
                frames[BLOCK..].fill(0.0);
            }
            input.blocks_left -= 1;
            input.blocks_left > 0
        });
    }

    #[inline(always)]
    pub fn onward_gain(&self, bus: usize) -> f32 {
        self.all[bus].onward_gain
    }

    pub fn is_paused(&self, bus: usize, frame: u64) -> bool {
        self.all[bus].is_held ^ (frame < self.all[bus].held_from)
    }

    pub fn pause(&mut self, bus: usize, is_paused: bool) {
        self.all[bus].is_paused = is_paused;
    }

    /// Changes a bus's gain, whether it is muted, or both, on a frame of the block from `now`.
    pub(super) fn set_level(
        &mut self,
        bus: usize,
        (gain, is_muted): (Option<f32>, Option<bool>),
        [now, frame]: [u64; 2],
        timing: &Timing,
    ) {
        let input = &mut self.all[bus];
        (input.gain, input.is_muted) = (gain.unwrap_or(input.gain), is_muted.unwrap_or(input.is_muted));
        // Before the first frame nothing has been heard, so a game's saved volume holds from the start.
        let frames = if frame == 0 { 0 } else { timing.glide };
        input.fader.turn(now, frame, if input.is_muted { 0.0 } else { input.gain }, frames);
    }

    /// Takes what the game has posted. Gives whether that pauses or resumes a bus.
    pub fn read_controls(&mut self, now: u64, timing: &Timing) -> bool {
        let mut has_pause = false;
        for bus in 0..self.all.len() {
            let control = &self.all[bus].control;
            let level = (control.gain.take().map(|[gain]| gain), control.muted.take_switch());
            if let Some(is_paused) = control.paused.take_switch() {
                self.pause(bus, is_paused);
                has_pause = true;
            }
            if level != (None, None) {
                self.set_level(bus, level, [now; 2], timing);
            }
        }
        has_pause
    }
}
