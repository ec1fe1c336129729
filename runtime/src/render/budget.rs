//! Keeping each block within its time.
//!
//! Each cue's voices are timed as they render. From that, the review foresees what the next block will
//! take, and makes voices virtual before it is rendered. Virtual voices keep time with what is left.

use patchcue_graph::{Plan, Scratch, Voice};

use super::timing::Timing;
use crate::{Budget, Settings};

/// The most of a block's time that heard voices may take. If all give way at once, they fade out beside as many
/// others, and under the default budget that must still fit.
const HEARD_SHARE: f32 = 0.72;
/// The most that the calls which start them may take.
const CALLS_SHARE: f32 = 0.25;
/// The voices have this share, however slow all else is.
const LEAST_SHARE: f32 = 0.25;
/// What a mean keeps from one block to the next.
const MEMORY: f32 = 0.85;
/// A reading far above its mean is a thread that was held up, and counts as this multiple and one tick of a coarse clock.
const MOST_RISE: f32 = 3.0;
const TICK_SECONDS: f32 = 1.1e-3;
/// Visiting this many voices takes far longer than reading the clock.
const CROWD: usize = 64;
/// What the overhead keeps of its last peak from one block to the next. A review of many voices makes such a peak.
const PEAK_MEMORY: f32 = 0.98;

fn believed(seconds: f64, expected: f32) -> f32 {
    (seconds as f32).min(MOST_RISE * expected + TICK_SECONDS).max(0.0)
}

/// What one cue's voices have lately taken.
pub struct Cost {
    seconds: f32,
    /// A pass is one block of a heard voice, or one leap of a virtual one.
    passes: f32,
    /// The seconds of a pass that no clock may undercut.
    least: f32,
    is_measured: bool,
}

impl Cost {
    const GUESS_FOR_A_STEP: f32 = 5e-7;
    const LEAST_FOR_A_STEP: f32 = 1e-8;
    /// So many plays at once of a cue that has never been timed are not left to a guess.
    const BURST: usize = 3;

    pub fn new(plan: &Plan) -> Self {
        let steps = plan.step_count() as f32 + 4.0;
        Self {
            seconds: steps * Self::GUESS_FOR_A_STEP,
            passes: 1.0,
            least: steps * Self::LEAST_FOR_A_STEP,
            is_measured: false,
        }
    }

    pub fn of_pass(&self) -> f32 {
        (self.seconds / self.passes).max(self.least)
    }

    fn add_reading(&mut self, seconds: f64, passes: usize) {
        let passes = passes as f32;
        self.seconds = self.seconds * MEMORY + believed(seconds, self.of_pass() * passes);
        self.passes = self.passes * MEMORY + passes;
        self.is_measured = true;
    }

    pub fn needs_trial(&self, sounds: usize) -> bool {
        !self.is_measured && sounds >= Self::BURST
    }

    /// Times a block of a voice that is about to be started.
    pub fn try_out(&mut self, voice: &mut Voice, scratch: &mut Scratch, budget: &CpuBudget) {
        voice.start(0);
        let began = (budget.clock)();
        voice.render(scratch, 1.0, &[]);
        self.seconds = believed((budget.clock)() - began, self.seconds).max(self.seconds);
        self.is_measured = true;
    }
}

pub struct CpuBudget {
    /// For a whole block. Infinite if there is no limit, and then the clock is never read.
    seconds: f32,
    clock: fn() -> f64,
    /// What a block lately takes apart from its voices.
    overhead: f32,
    /// What a voice takes in a block in which it has no pass. That tells only among many thousands.
    visit: Cost,
    /// What is left in this block for virtual voices.
    spare: f32,
    block_began: f64,
    in_voices: f64,
    // Of the cue that is being rendered.
    cue_began: f64,
    pass_seconds: f32,
    passes: usize,
    /// The same clock, which is read for an editor even if there is no limit.
    #[cfg(feature = "link")]
    stopwatch: fn() -> f64,
}

impl CpuBudget {
    pub fn unlimited() -> Self {
        Self {
            seconds: f32::INFINITY,
            clock: || 0.0,
            overhead: 0.0,
            visit: Cost { seconds: 0.0, passes: 1.0, least: 0.0, is_measured: false },
            spare: f32::INFINITY,
            block_began: 0.0,
            in_voices: 0.0,
            cue_began: 0.0,
            pass_seconds: 0.0,
            passes: 0,
            #[cfg(feature = "link")]
            stopwatch: || 0.0,
        }
    }

    pub fn new(settings: &Settings, timing: &Timing) -> Self {
        let unlimited = Self {
            #[cfg(feature = "link")]
            stopwatch: settings.clock,
            ..Self::unlimited()
        };
        // Its first reading may have to set it up, which the audio thread must not do.
        if cfg!(feature = "link") || matches!(settings.budget, Budget::Share(_)) {
            (settings.clock)();
        }
        let Budget::Share(share) = settings.budget else { return unlimited };
        Self { seconds: share * timing.block_seconds(), clock: settings.clock, ..unlimited }
    }

    #[inline(always)]
    pub fn is_limited(&self) -> bool {
        self.seconds.is_finite()
    }

    fn for_voices(&self) -> f32 {
        (self.seconds - self.overhead).max(LEAST_SHARE * self.seconds)
    }

    pub fn for_heard(&self) -> f32 {
        HEARD_SHARE * self.for_voices()
    }

    pub fn begin_block(&mut self) {
        self.block_began = (self.clock)();
        self.in_voices = 0.0;
    }

    /// Whether the calls that are left must wait for the next block.
    pub fn is_late_for_calls(&self) -> bool {
        ((self.clock)() - self.block_began) as f32 > CALLS_SHARE * self.seconds
    }

    /// Leaves the virtual voices what the heard ones will not take.
    pub fn plan_block(&mut self, heard_seconds: f32) {
        self.spare = self.for_voices() - heard_seconds;
        self.cue_began = (self.clock)();
    }

    #[inline(always)]
    pub fn begin_cue(&mut self, cost: &Cost) {
        self.passes = 0;
        if self.is_limited() {
            self.pass_seconds = cost.of_pass();
        }
    }

    #[inline(always)]
    pub fn count_pass(&mut self) {
        self.passes += 1;
    }

    /// Whether a virtual voice has time for a leap. One that `has_place` always has.
    pub fn take_pass(&mut self, has_place: bool) -> bool {
        let has_time = has_place || self.spare > 0.0;
        if has_time {
            self.passes += 1;
            self.spare -= if has_place { 0.0 } else { self.pass_seconds };
        }
        has_time
    }

    #[inline(always)]
    pub fn end_cue(&mut self, cost: &mut Cost, sounds: usize) {
        if !self.is_limited() {
            return;
        }
        let now = (self.clock)();
        let spent = now - std::mem::replace(&mut self.cue_began, now);
        if self.passes > 0 {
            let visits = self.visit.of_pass() * sounds.saturating_sub(self.passes) as f32;
            let in_passes = (spent - f64::from(visits)).max(0.0);
            self.in_voices += in_passes;
            cost.add_reading(in_passes, self.passes);
        } else if sounds >= CROWD {
            self.visit.add_reading(spent, sounds);
        }
    }

    pub fn end_block(&mut self) {
        let spent = believed((self.clock)() - self.block_began - self.in_voices, self.overhead);
        let memory = if spent > self.overhead { MEMORY } else { PEAK_MEMORY };
        self.overhead = spent + (self.overhead - spent) * memory;
    }
}

#[cfg(feature = "link")]
impl CpuBudget {
    pub fn stopwatch(&self) -> f64 {
        (self.stopwatch)()
    }

    /// Moves `mean` towards what a pass of the cue that `began` then has taken.
    pub fn show_cost(&self, began: f64, mean: &crate::link::Gauge) {
        if self.passes > 0 {
            let seconds = ((self.stopwatch() - began) / self.passes as f64) as f32;
            let before = if mean.get() > 0.0 { mean.get() } else { seconds };
            mean.set(before + (seconds.min(MOST_RISE * before) - before) * (1.0 - MEMORY));
        }
    }
}
