//! Outputs that change on a few frames, and are steady in the blocks between.

use crate::prelude::*;

/// The frames on which a trigger fires.
#[inline]
pub fn trigger_frames<'a>(trigger: Signal<'a>) -> impl Iterator<Item = usize> + 'a {
    std::iter::successors(trigger.next_trigger(0), move |frame| trigger.next_trigger(frame + 1))
}

/// The life of an input that stops a node's triggers while it is zero. One that the game has left
/// at zero is finished on release, or what waits for those triggers would never end.
#[inline]
pub fn gate_life(gate: &Signal, io: &Io) -> Life {
    let is_abandoned = gate.life == Life::Endless && io.released_from().is_some();
    if gate.is_zero() && (gate.is_settled || is_abandoned) { Life::Finished } else { gate.life }
}

/// One block of a trigger output.
#[derive(Clone, Debug, Default)]
pub struct Firings {
    block: Option<Block>,
    vectors: VectorSet,
}

impl Firings {
    /// Fires on a frame, unless `velocity` is zero. Of two on one frame the harder counts.
    #[inline]
    pub fn fire(&mut self, frame: usize, velocity: f32) {
        if velocity > 0.0 {
            let fired = &mut self.block.get_or_insert_default().frames_mut()[frame];
            *fired = fired.max(velocity);
            self.vectors.add_frame(frame);
        }
    }

    /// Writes an output channel. `later` is its life from the next block on.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn write(&self, io: &mut Io, channel: usize, later: Life) {
        match &self.block {
            Some(block) => *io.output(channel) = *block,
            None => io.set_steady(channel, 0.0),
        }
        io.set_curves(channel, self.vectors);
        io.limit_life(channel, if self.block.is_some() { later.or(Life::Ending) } else { later });
    }
}

/// When a clock's ticks in one block were due. A trigger fires on the first frame after that, which
/// is too coarse for hard sync.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Ticks {
    /// The clock's rate.
    pub per_second: f32,
    lateness: [u16; BLOCK],
}

impl Default for Ticks {
    fn default() -> Self {
        Self { per_second: 0.0, lateness: [0; BLOCK] }
    }
}

impl Ticks {
    /// Notes that the tick on `frame` was due this part of a frame earlier.
    pub fn set_lateness(&mut self, frame: usize, lateness: f64) {
        self.lateness[frame] = (lateness * f64::from(u16::MAX)) as u16;
    }

    /// The part of a frame by which the tick on `frame` is late.
    pub fn lateness(&self, frame: usize) -> f32 {
        f32::from(self.lateness[frame]) / f32::from(u16::MAX)
    }
}

/// One block of an output that holds its value between jumps.
#[derive(Clone, Debug)]
pub struct Stairs {
    value: f32,
    channel: usize,
    /// The frames that have been written, which are those before the last jump.
    written: usize,
    jumps: VectorSet,
}

impl Stairs {
    /// Goes on, on an output channel, from the value of the last block.
    #[inline]
    pub fn new(channel: usize, value: f32) -> Self {
        Self { value, channel, written: 0, jumps: VectorSet::NONE }
    }

    /// Takes a new value from `frame` on. Jumps come in order.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn jump(&mut self, frame: usize, value: f32, io: &mut Io) {
        if frame > 0 && value != self.value {
            io.output(self.channel).frames_mut()[self.written..frame].fill(self.value);
            self.written = frame;
            self.jumps.add_frame(frame);
        }
        self.value = value;
    }

    /// The latest value.
    #[inline]
    pub fn value(&self) -> f32 {
        self.value
    }

    /// Writes the rest of the block. `is_last` says that there will be no more jumps.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn finish(&self, io: &mut Io, is_last: bool) {
        if self.written > 0 {
            io.output(self.channel).frames_mut()[self.written..].fill(self.value);
            io.set_curves(self.channel, self.jumps);
        } else if is_last {
            io.set_settled(self.channel, self.value);
        } else {
            io.set_steady(self.channel, self.value);
        }
    }
}
