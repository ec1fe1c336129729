use std::sync::Arc;
use std::time::{Duration, Instant};

use patchcue_graph::Plan;

use crate::Play;
use crate::script::Script;

/// How much of a play is timed, in seconds.
const TIMED_SECONDS: f64 = 4.0;
const ROUNDS: usize = 5;
/// A patch that has taken this long gets no further round.
const PATIENCE: Duration = Duration::from_millis(250);

/// What one voice of a patch takes.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Cost {
    /// The share of one core of this machine, on average while it plays: 0.01 is 1%.
    pub load: f64,
    /// The memory of each voice.
    pub voice_bytes: usize,
    /// The memory of the clips, which all voices share.
    pub clip_bytes: usize,
}

impl Cost {
    /// Times the first seconds of a play. Each block counts at its quickest of a few rounds, so other
    /// work on the machine hardly shows.
    pub fn measure(plan: &Arc<Plan>, play: &Play) -> Self {
        let started = Instant::now();
        let mut quickest = Vec::<Duration>::new();
        let mut seconds = 0.0;
        for _ in (0..ROUNDS).take_while(|&round| round == 0 || started.elapsed() < PATIENCE) {
            let mut script = Script::new(plan, play);
            let mut index = 0;
            while script.is_going(TIMED_SECONDS) {
                let before = Instant::now();
                std::hint::black_box(script.render());
                let took = before.elapsed();
                match quickest.get_mut(index) {
                    Some(best) => *best = took.min(*best),
                    None => quickest.push(took),
                }
                index += 1;
            }
            seconds = script.seconds();
        }
        let load = quickest.iter().sum::<Duration>().as_secs_f64() / seconds;
        Self { load, voice_bytes: plan.voice_bytes(), clip_bytes: plan.clip_bytes() }
    }
}
