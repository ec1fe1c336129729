//! A voice that times each of its steps, for tools. It renders as any other does.

use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use patchcue_nodes::host::{Call, Lives, Unit};

use super::Voice;

/// The time that each step of a voice has taken, in the order of [`Plan::step_paths`](crate::Plan::step_paths).
#[derive(Clone)]
pub struct StepTimes(Arc<[AtomicU64]>);

impl StepTimes {
    /// The times since they were last taken.
    pub fn take(&self) -> Vec<Duration> {
        self.0.iter().map(|nanos| Duration::from_nanos(nanos.swap(0, Relaxed))).collect()
    }
}

struct Timed {
    unit: Box<dyn Unit>,
    times: StepTimes,
    step: usize,
}

impl Voice {
    /// Has it time its steps from now on. That reads the clock, so it is not for an audio thread.
    pub fn time_steps(&mut self) -> StepTimes {
        let times = StepTimes(self.runners.iter().map(|_| AtomicU64::new(0)).collect());
        let timed = std::mem::take(&mut self.runners).into_iter().enumerate().map(|(step, mut runner)| {
            runner.unit = Box::new(Timed { unit: runner.unit, times: times.clone(), step });
            runner
        });
        self.runners = timed.collect();
        times
    }
}

impl Unit for Timed {
    fn render(&mut self, call: &mut Call) -> Lives {
        // Reading the clock takes as long as a small kernel, so that is measured too and taken off.
        let before = Instant::now();
        let began = Instant::now();
        let lives = self.unit.render(call);
        let taken = began.elapsed().saturating_sub(began - before);
        self.times.0[self.step].fetch_add(taken.as_nanos() as u64, Relaxed);
        lives
    }

    fn awaits_release(&self) -> bool {
        self.unit.awaits_release()
    }

    fn calm_seconds(&self) -> f32 {
        self.unit.calm_seconds()
    }

    fn adopt(&mut self, old: &mut dyn Unit) -> bool {
        self.unit.adopt(old)
    }
}
