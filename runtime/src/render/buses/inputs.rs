use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use patchcue_nodes::prelude::*;

use crate::bank::DistanceSend;
use crate::link::{BusClock, BusControl, Pause};
use crate::render::Stereo;
use crate::render::ramp::Fader;
use crate::render::space::Ears;
use crate::render::timing::Timing;
use crate::{Level, Speakers};

#[derive(Clone)]
#[repr(align(64))]
struct Frames([[f32; 2 * BLOCK]; 2]);

/// The part of a bus that outlasts reloads of the mixer: its voices' sum and the game's controls.
pub struct BusInput {
    /// This block and the next, for each pair of speakers.
    pairs: Box<[Frames]>,
    /// On headphones, the sum of its placed voices.
    ears: Option<Box<Ears>>,
    /// How many blocks may hold something.
    blocks_left: u8,
    pub control: Arc<BusControl>,
    /// The game's gain, or zero while muted.
    pub fader: Fader,
    /// The most by which gains make it louder on the way to the output. A tail must ring that much lower.
    pub onward_gain: f32,
    /// As the mixer has it: the bus that it feeds, its whole gain now, and what its placed voices send.
    pub parent: Option<usize>,
    pub level: f32,
    pub distance_send: Option<DistanceSend>,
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
    pub fn block(&self, pair: usize, side: usize) -> Option<&[f32]> {
        Some(&self.pairs.get(pair).filter(|_| self.blocks_left > 0)?.0[side][..BLOCK])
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
    pub speakers: Speakers,
}

impl BusInputs {
    pub fn new<'a>(
        controls: impl ExactSizeIterator<Item = &'a Arc<BusControl>>,
        speakers: Speakers,
        (rate, level): (u32, Level),
    ) -> Self {
        let input = |control: &Arc<BusControl>| BusInput {
            pairs: vec![Frames([[0.0; 2 * BLOCK]; 2]); speakers.pairs()].into(),
            ears: (speakers == Speakers::Headphones).then(|| Ears::new(rate, level)),
            parent: None,
            level: 1.0,
            distance_send: None,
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
        Self { active: Vec::with_capacity(controls.len()), all: controls.map(input).collect(), speakers }
    }

    /// Moves into `larger`, and leaves there what is to be dropped.
    pub fn grow(&mut self, larger: &mut Self) {
        larger.all[..self.all.len()].swap_with_slice(&mut self.all);
        if larger.speakers != self.speakers {
            for (new, old) in larger.all.iter_mut().zip(&mut self.all) {
                std::mem::swap(&mut new.pairs, &mut old.pairs);
                std::mem::swap(&mut new.ears, &mut old.ears);
            }
        }
        larger.active.extend_from_slice(&self.active);
        std::mem::swap(self, larger);
    }

    #[inline(always)]
    fn activate(&mut self, bus: usize) -> &mut BusInput {
        let input = &mut self.all[bus];
        if std::mem::replace(&mut input.blocks_left, 2) == 0 {
            self.active.push(bus);
        }
        input
    }

    /// A block's worth of a bus to add to, from `offset` in this block.
    #[inline(always)]
    pub fn window(&mut self, bus: usize, pair: usize, offset: usize) -> [&mut [f32; BLOCK]; 2] {
        let [left, right] = &mut self.activate(bus).pairs[pair].0;
        [
            &mut left[offset..][..BLOCK].as_chunks_mut().0[0],
            &mut right[offset..][..BLOCK].as_chunks_mut().0[0],
        ]
    }

    /// Adds a block to one channel of a bus, at a gain that runs in a line between two.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn add<S: Simd>(
        &mut self,
        simd: S,
        block: &Block,
        [bus, pair, side, offset]: [usize; 4],
        [from, to]: [f32; 2],
    ) {
        if from == 0.0 && to == 0.0 {
            return;
        }
        let slope = (to - from) / BLOCK as f32;
        let first = (lane_numbers(simd) + 1.0) * slope + from;
        for (i, sum) in self.window(bus, pair, offset)[side].as_chunks_mut().0.iter_mut().enumerate() {
            let gain = first + (i * LANES) as f32 * slope;
            block.vector(simd, i).mul_add(gain, Vector::load_array_ref(simd, sum)).store_array(sum);
        }
    }

    /// What a bus's placed voices add to, on headphones.
    #[inline(always)]
    pub fn ears(&mut self, bus: usize) -> Option<&mut Ears> {
        self.activate(bus).ears.as_deref_mut()
    }

    /// Adds what each bus's ears hear to its block.
    #[inline(always)]
    pub(super) fn resolve_ears<S: Simd>(&mut self, simd: S) {
        for &bus in &self.active {
            let BusInput { ears: Some(ears), pairs, blocks_left, .. } = &mut self.all[bus] else { return };
            if ears.resolve(simd, pairs[0].0.each_mut().map(|frames| &mut frames[..BLOCK])) {
                *blocks_left = 2;
            }
        }
    }

    /// Gives one bus's block as it is, and moves on. It stands in for a mixer.
    #[inline(always)]
    pub fn take_block(&mut self, bus: usize, out: &mut Stereo) {
        for (out, frames) in out.iter_mut().zip(&self.all[bus].pairs[0].0) {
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
            for frames in input.pairs.iter_mut().flat_map(|pair| &mut pair.0) {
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

    /// As that, but 0 once it has been muted.
    pub fn audibility(&self, bus: usize) -> f32 {
        if self.all[bus].control.is_silenced.load(Relaxed) { 0.0 } else { self.onward_gain(bus) }
    }

    pub fn clock(&self, bus: usize) -> &BusClock {
        &self.all[bus].control.clock
    }

    pub fn distance_send(&self, bus: usize) -> Option<DistanceSend> {
        self.all[bus].distance_send
    }

    /// The gain of the buses that a sound on `bus` passes, and one that is sent to `other` does not. A voice's
    /// send follows that, so that the player's volume reaches its reverb too.
    pub fn gain_short_of(&self, bus: usize, other: usize) -> f32 {
        let way_out = |bus: usize| std::iter::successors(Some(bus), |&bus: &usize| self.all[bus].parent);
        let own = way_out(bus).take_while(|&own| way_out(other).all(|shared| shared != own));
        own.fold(1.0, |gain, bus| (gain * self.all[bus].level).min(1e6))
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
