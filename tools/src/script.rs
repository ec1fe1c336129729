//! A play on a bare voice, for what the mix does not show: its nodes, its cost and its likely length.

use std::sync::Arc;

use patchcue_graph::{Action, Event, Plan, Scratch, Voice};
use patchcue_nodes::host::Wire;
use patchcue_nodes::{BLOCK, Level};

use crate::{Error, MAX_SECONDS, Play, Progress, Setting, Timed};

/// The most blocks that a voice skips at once.
const STRIDE: usize = 16;

pub(crate) struct Script {
    pub voice: Voice,
    pub scratch: Scratch,
    /// How many frames have gone by.
    pub frame: u64,
    pitch_ratio: f32,
    /// The next is last.
    waiting: Vec<(u64, Action)>,
    due: Vec<Event>,
}

impl Script {
    /// What `plan` has no name for is left out.
    pub fn new(plan: &Arc<Plan>, play: &Play) -> Self {
        let resolve = |name: &String, setting: &Setting| setting.resolve(name, plan.params()).ok();
        let action = |event: &Timed| match event {
            Timed::Set(name, setting) => {
                resolve(name, setting).map(|(param, value)| Action::Set { param, value, seconds: None })
            }
            Timed::Trigger(name) => plan
                .triggers()
                .iter()
                .position(|known| known == name)
                .map(|trigger| Action::Trigger { trigger, velocity: 1.0 }),
        };
        let actions = play.events.iter().filter_map(|(seconds, event)| Some((*seconds, action(event)?)));
        let mut waiting: Vec<_> = actions
            .chain([(play.hold, Action::Release)])
            .map(|(seconds, action)| ((seconds * f64::from(plan.rate())).round() as u64, action))
            .collect();
        waiting.sort_by_key(|&(frame, _)| frame);
        waiting.reverse();

        let mut voice = Voice::new(plan.clone());
        voice.start(play.seed);
        for (param, value) in play.params.iter().filter_map(|(name, setting)| resolve(name, setting)) {
            voice.set_at_once(param, value);
        }
        let scratch = Scratch::new(plan, Level::new());
        let pitch_ratio = (play.pitch / 12.0).exp2();
        Self { voice, scratch, frame: 0, pitch_ratio, waiting, due: Vec::new() }
    }

    /// The left and right of the next block.
    pub fn render(&mut self) -> [&Wire; 2] {
        self.take_due(1);
        self.voice.render(&mut self.scratch, self.pitch_ratio, &self.due)
    }

    /// Whether it has not ended, and has lasted less than `seconds`.
    pub fn is_going(&self, seconds: f64) -> bool {
        !self.voice.is_finished() && self.seconds() < seconds
    }

    pub fn seconds(&self) -> f64 {
        self.frame as f64 / f64::from(self.voice.plan().rate())
    }

    /// Runs unheard until it ends or passes `max_seconds`, and gives that time. Tails do not ring
    /// meanwhile, so the sound may be longer.
    pub fn rough_length(mut self, max_seconds: f64, progress: &Progress) -> Result<f64, Error> {
        while self.is_going(max_seconds) {
            self.take_due(STRIDE);
            self.voice.skip(&mut self.scratch, self.pitch_ratio, STRIDE, &self.due);
            progress.advance(0.0)?;
        }
        Ok(self.seconds())
    }

    /// The seconds that it lasts at least, or at once the error for a play that is past the limit.
    pub fn least_length(self, progress: &Progress) -> Result<f64, Error> {
        let plan = self.voice.plan().clone();
        let overshoot = 2.0 * (STRIDE * BLOCK) as f64 / f64::from(plan.rate());
        let seconds = self.rough_length(MAX_SECONDS + 2.0 * overshoot, progress)? - overshoot;
        if seconds > MAX_SECONDS { Err(Error::too_long(&plan)) } else { Ok(seconds.max(0.0)) }
    }

    fn take_due(&mut self, blocks: usize) {
        let end = self.frame + (blocks * BLOCK) as u64;
        self.due.clear();
        while let Some((frame, action)) = self.waiting.pop_if(|(frame, _)| *frame < end) {
            self.due.push(Event { frame: (frame - self.frame) as usize / blocks, action });
        }
        self.frame = end;
    }
}
