//! A patch runs on while a pause of its bus fades it out, and cannot go back as a recording does. So after the
//! pause it waits for as long as it overran, which keeps it in step with the bus's clock.

use patchcue_graph::Action;

use super::source::Source;
use super::{ActiveVoice, Context};
use crate::render::FRAMES;

/// How far a patch is ahead of its paused bus.
#[derive(Clone, Copy, PartialEq)]
pub enum Overrun {
    None,
    /// It still runs, and its bus was paused on this frame.
    Since(u64),
    /// It stands still, so many frames ahead.
    Frames(u64),
    /// Its bus has resumed, and catches up with it on this frame.
    Until(u64),
}

impl ActiveVoice {
    /// Pauses or resumes with its bus, on `frame`.
    pub(super) fn follow_bus_pause(&mut self, frame: u64, context: &Context) {
        let play = &mut self.play;
        let is_paused = context.bus_inputs.is_paused(play.bus, frame);
        let can_overrun = play.source == Source::Patch && play.has_begun && !play.is_held();
        play.overrun = match (play.overrun, is_paused) {
            (Overrun::None, true) if can_overrun => Overrun::Since(frame),
            (Overrun::Since(_), false) => Overrun::None,
            (Overrun::Frames(frames), false) => Overrun::Until(frame + frames),
            (Overrun::Until(until), true) => Overrun::Frames(until.saturating_sub(frame)),
            (overrun, _) => overrun,
        };
        play.is_bus_paused = is_paused || play.overrun != Overrun::None;
    }

    /// A paused voice would lose a trigger, so it waits no longer for one that has come.
    pub(super) fn resume_for_triggers(&mut self, context: &Context) {
        let has_trigger =
            || context.events.iter().any(|event| matches!(event.action, Action::Trigger { .. }));
        if matches!(self.play.overrun, Overrun::Until(_)) && has_trigger() {
            self.play.overrun = Overrun::None;
            self.play.is_bus_paused = false;
        }
    }

    /// Passes a block of pause. If its wait ends within the next block, that begins on the very frame.
    pub(super) fn wait_out_overrun(&mut self) {
        let play = &mut self.play;
        let next = play.position + FRAMES;
        match play.overrun {
            Overrun::Since(frame) => play.overrun = Overrun::Frames(play.position.saturating_sub(frame)),
            Overrun::Until(until) if until < next + FRAMES => {
                play.skipped = until.saturating_sub(next) as u16;
                play.position += u64::from(play.skipped);
                play.overrun = Overrun::None;
                play.is_bus_paused = false;
                play.wake_at = 0;
            }
            _ => {}
        }
    }
}
