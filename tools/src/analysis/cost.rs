use std::collections::BTreeMap;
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
        let times = quickest_times(plan, play, |_| {
            |script: &mut Script| {
                let before = Instant::now();
                std::hint::black_box(script.render());
                vec![before.elapsed()]
            }
        });
        Self { load: times.iter().sum(), voice_bytes: plan.voice_bytes(), clip_bytes: plan.clip_bytes() }
    }
}

/// What one node of a patch takes.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct NodeCost {
    /// Such as `motor..hiss`, for the node `hiss` in the subpatch node `motor`. The output's sum has none.
    pub path: String,
    /// As [`Cost::load`]. The sums and scaled inputs that a node reads count as its own.
    pub load: f64,
}

impl NodeCost {
    /// Times each node that runs in the first seconds of a play, as [`Cost::measure`] times the voice.
    /// The dearest is first.
    pub fn measure(plan: &Arc<Plan>, play: &Play) -> Vec<Self> {
        let loads = quickest_times(plan, play, |script| {
            let times = script.voice.time_steps();
            move |script: &mut Script| {
                script.render();
                times.take()
            }
        });
        let mut by_path = BTreeMap::new();
        for (path, load) in plan.step_paths().zip(loads).filter(|(_, load)| *load > 0.0) {
            *by_path.entry(path).or_insert(0.0) += load;
        }
        let mut costs: Vec<_> = by_path.into_iter().map(|(path, load)| Self { path, load }).collect();
        costs.sort_by(|a, b| b.load.total_cmp(&a.load));
        costs
    }
}

/// The share of a core that each of some parts of a voice takes. `timer` prepares a round, and gives what
/// renders one block of it and times those parts.
fn quickest_times<Timer: FnMut(&mut Script) -> Vec<Duration>>(
    plan: &Arc<Plan>,
    play: &Play,
    timer: impl Fn(&mut Script) -> Timer,
) -> Vec<f64> {
    let started = Instant::now();
    // By block, and then by part.
    let mut quickest = Vec::<Vec<Duration>>::new();
    let mut seconds = 0.0;
    for _ in (0..ROUNDS).take_while(|&round| round == 0 || started.elapsed() < PATIENCE) {
        let mut script = Script::new(plan, play);
        let mut time_block = timer(&mut script);
        let mut block = 0;
        while script.is_going(TIMED_SECONDS) {
            let times = time_block(&mut script);
            match quickest.get_mut(block) {
                Some(best) => best.iter_mut().zip(times).for_each(|(best, time)| *best = time.min(*best)),
                None => quickest.push(times),
            }
            block += 1;
        }
        seconds = script.seconds();
    }
    let total = |part: usize| quickest.iter().map(|times| times[part]).sum::<Duration>();
    (0..quickest.first().map_or(0, Vec::len)).map(|part| total(part).as_secs_f64() / seconds).collect()
}
