//! A voice that is virtual or paused.

use patchcue_graph::{Action, Scratch};

use super::source::Source;
use super::{ActiveVoice, Context};
use crate::link::{Ending, State};

/// How many blocks a virtual voice lets pass before it catches up.
pub const SKIP_BLOCKS: u16 = 16;
/// While the budget leaves no time for that, it falls further behind. Past this, its own time runs slow.
const MOST_BLOCKS_BEHIND: u16 = 384;

impl ActiveVoice {
    pub(super) fn pass_unheard(&mut self, scratch: &mut Scratch, context: &mut Context) -> Option<Ending> {
        let play = &mut self.play;
        play.strip.fall_silent();
        if play.is_in_earshot && play.strip.is_out_of_earshot(play.position) && play.reach() == 0.0 {
            play.is_in_earshot = false;
            self.count();
        }
        let mut has_run = false;
        if self.play.is_held() && self.play.held_from <= self.play.position {
            self.enter(State::Paused);
            self.hold_fades();
            self.stand_still(context);
            self.with_reader(|reader, _| reader.stand_still());
            self.wait_out_overrun();
        } else {
            self.enter(State::Virtual);
            if self.play.source != Source::Patch {
                self.read_input(false, scratch, context);
            }
            if !matches!(self.play.source, Source::Recording { .. }) {
                has_run = self.keep_time(scratch, context);
            }
        }
        self.conclude(0.0, has_run, context)
    }

    /// Gives whether its patch has run.
    fn keep_time(&mut self, scratch: &mut Scratch, context: &mut Context) -> bool {
        let play = &mut self.play;
        let is_due = !context.events.is_empty() || play.notifies || play.blocks_behind + 1 >= SKIP_BLOCKS;
        // One that has been given a place again uses that to catch up.
        let is_returning = play.is_heard() && play.blocks_behind >= SKIP_BLOCKS;
        if is_returning {
            play.wake_at = 0;
        }
        if !is_due || !context.budget.take_pass(is_returning) {
            play.blocks_behind = (play.blocks_behind + 1).min(MOST_BLOCKS_BEHIND);
            self.stand_still(context);
            return false;
        }
        if play.notifies && play.blocks_behind == 0 {
            // A leap would lose its triggers.
            self.voice.render(scratch, play.ratio, &context.events);
            self.notify(scratch, context);
        } else if context.events.is_empty() {
            play.blocks_behind += 1;
            self.catch_up(scratch);
        } else {
            self.catch_up(scratch);
            self.voice.skip(scratch, self.play.ratio, 1, &context.events);
        }
        true
    }

    /// With no time passing, a parameter jumps or its glide waits, triggers are lost and a release waits.
    pub(super) fn stand_still(&mut self, context: &Context) {
        for event in &context.events {
            match event.action {
                Action::Set { param, value, seconds } => self.voice.set(param, value, seconds.unwrap_or(0.0)),
                Action::Release => (self.play.is_released, self.play.wake_at) = (false, 0),
                Action::Trigger { .. } => {}
            }
        }
    }

    /// Takes one leap.
    pub(super) fn catch_up(&mut self, scratch: &mut Scratch) {
        let blocks = self.play.blocks_behind.min(SKIP_BLOCKS);
        self.play.blocks_behind -= blocks;
        if blocks > 0 {
            self.voice.skip(scratch, self.play.ratio, blocks.into(), &[]);
        }
    }
}
