//! How a virtual voice passes time. It leaps over many blocks at once with its sources silent, and
//! between leaps it renders a block for the nodes that have a long memory.

use patchcue_nodes::host::{Call, Pace, PortSource};
use patchcue_nodes::{BLOCK, Recall};

use super::{Action, Event, Runner, Scratch, Voice, held_ratio};
use crate::plan::{Program, Step};

/// The most blocks in one leap.
const LONGEST_LEAP: usize = 16;
/// Something sudden can land on the last frame of a block, so the next is rendered too.
const BLOCKS_FOR_AN_EVENT: u32 = 2;

/// The passes that a voice may take for each block in the long run, and how many more to begin with.
/// A voice that has used those up leaps further than its nodes ask, and keeps their level less exactly.
const PASSES_A_BLOCK: f32 = 0.2;
const SPARE_PASSES: f32 = 400.0;
/// It still stops for ticks and attacks until it has taken this many.
const MOST_PASSES: f32 = 500.0;

/// What a virtual voice does next.
#[derive(Clone, Copy, Default)]
pub(super) struct Stride {
    /// Blocks to leap over.
    leap: u32,
    /// Blocks to render after those, besides the one that is always rendered.
    render: u32,
}

impl Voice {
    /// Moves a virtual voice on by up to 16 `blocks`, for about the cost of one. Envelopes and clocks
    /// keep time, echoes and rings keep their level, and the voice still ends. `events` count frames as
    /// one block does.
    pub fn skip(&mut self, scratch: &mut Scratch, pitch_ratio: f32, blocks: usize, events: &[Event]) {
        let mut left = blocks.clamp(1, LONGEST_LEAP) as u32;
        if !self.plan.program.has_long_memory {
            self.run(scratch, pitch_ratio, Pace::Leap(left as u8), events);
            return;
        }
        if events.iter().any(|event| !matches!(event.action, Action::Set { .. })) {
            self.stride = Stride { leap: 0, render: BLOCKS_FOR_AN_EVENT - 1 };
        } else if !events.is_empty() {
            self.stride.leap = self.stride.leap.min(LONGEST_LEAP as u32);
        }
        while left > 0 && !self.is_finished {
            // Events are spread over all the blocks, so those cannot be taken apart.
            let leap = if events.is_empty() || left == 1 { self.stride.leap.min(left) } else { left };
            if leap > 0 {
                self.run(scratch, pitch_ratio, Pace::Leap(leap as u8), events);
                self.stride.leap = self.stride.leap.saturating_sub(leap);
            } else {
                self.run(scratch, pitch_ratio, Pace::Sample, events);
                self.stride = match self.stride.render {
                    0 => self.next_stride(scratch.frame_seconds * BLOCK as f64 * held_ratio(pitch_ratio)),
                    render => Stride { leap: 0, render: render - 1 },
                };
            }
            let blocks = leap.max(1);
            self.extra_passes =
                (self.extra_passes + 1.0 - PASSES_A_BLOCK * blocks as f32).clamp(0.0, MOST_PASSES + 2.0);
            left -= blocks;
        }
    }

    fn next_stride(&self, block_seconds: f64) -> Stride {
        let mut until_sample = f32::INFINITY;
        let mut until_event = f32::INFINITY;
        for index in self.needed.iter().map(|&step| step as usize).filter(|&step| self.runners[step].runs()) {
            let step = &self.plan.program.steps[index];
            let runner = &self.runners[index];
            match step.blueprint.recall {
                // A delay line that only steers must give its every frame.
                Recall::Long
                    if step.blueprint.memory > 0 && !step.is_audio_only && step.layout.later_gain == 0.0 =>
                {
                    return Stride::default();
                }
                Recall::Long | Recall::Level => until_sample = until_sample.min(runner.unit.calm_seconds()),
                Recall::None if step.feeds_memory => {
                    until_event = until_event.min(runner.unit.calm_seconds())
                }
                _ => {}
            }
        }
        // One pass for the leap, and one for the block after it.
        let thrifty = (2.0 / PASSES_A_BLOCK) * block_seconds as f32;
        if self.extra_passes > SPARE_PASSES {
            until_sample = until_sample.max(thrifty);
        }
        if self.extra_passes > MOST_PASSES {
            until_event = until_event.max(thrifty);
        }
        let blocks = |seconds: f32| (f64::from(seconds) / block_seconds) as u32;
        let is_event_next = until_event.is_finite() && blocks(until_event) <= blocks(until_sample);
        Stride {
            leap: blocks(until_sample.min(until_event)),
            render: if is_event_next { BLOCKS_FOR_AN_EVENT - 1 } else { 0 },
        }
    }
}

impl Runner {
    /// Prepares a step of a virtual voice. If it waits out this leap, it writes silence and gives true.
    #[inline]
    pub(super) fn waits(&mut self, program: &Program, step: &Step, call: &mut Call, is_fading: bool) -> bool {
        let is_leap = call.moment.pace != Pace::Sample;
        call.is_unheard = step.is_audio_only && (is_leap || !step.feeds_memory);
        if step.blueprint.recall != Recall::Brief || !step.is_audio_only || !step.feeds_memory {
            return false;
        }
        if !is_leap {
            let mut inputs =
                program.edges[step.ports.edges.clone()].iter().filter(|edge| edge.is_audio).peekable();
            // What has no more input must ring out on time.
            self.can_wait = inputs.peek().is_none()
                || inputs.any(|edge| match step.ports.sources[edge.port] {
                    PortSource::Wire(wire) => call.wires[wire as usize].steady() != Some(0.0),
                    _ => false,
                });
            return false;
        }
        if !self.can_wait || is_fading {
            return false;
        }
        for (channel, wire) in call.wires[step.layout.wires.clone()].iter_mut().enumerate() {
            wire.set_steady(0.0);
            wire.limit_life(self.lives.of(channel));
        }
        true
    }
}
