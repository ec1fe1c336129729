//! The plays that a patch is put through.

use patchcue_graph::{Param, Plan};

use super::subject::Subject;
use crate::script::Script;
use crate::{DEFAULT_RATE, Error, Play, Setting, Timed};

/// The first is the usual one.
pub const RATES: [u32; 3] = [DEFAULT_RATE, 22_050, 96_000];
/// How much is heard of the plain play and of the others, in seconds.
const HEARD_SECONDS: [f64; 2] = [120.0, 12.0];
/// A hold that lets slow segments run.
const LONG_HOLD: f64 = 8.0;
/// Past this many parameters or choices, the rest share plays or go without.
const MAX_VARIED: usize = 32;
/// A parameter whose `smooth` is under this is made to jump this often.
const SMOOTH: f32 = 0.002;
const JUMPS: usize = 24;

#[derive(Clone, PartialEq)]
pub struct Trial {
    pub play: Play,
    pub rate: u32,
    pub seconds: f64,
}

/// The plain play comes first, so that a finding is reproduced as simply as it can be.
pub fn all(subject: &Subject) -> Result<Vec<Trial>, Error> {
    let plan = &subject.plan;
    let plain = Trial {
        play: Play { events: firings(plan), ..Play::default() },
        rate: RATES[0],
        seconds: HEARD_SECONDS[1],
    };
    let vary = |change: &dyn Fn(&mut Play)| {
        let mut trial = plain.clone();
        change(&mut trial.play);
        trial
    };
    // Changes must land while a short sound is still loud, and not on a round number, where a test
    // tone would be at zero.
    let length = Script::new(plan, &plain.play).rough_length(1.8, subject.progress)?;
    let early = ((length * 120.0).round() / 1000.0).clamp(0.011, 0.113)
        + plain.play.events.first().map_or(0.0, |event| event.0);

    let mut trials = vec![Trial { seconds: HEARD_SECONDS[0], ..plain.clone() }];
    trials.push(vary(&|play| (play.seed, play.hold) = (1, LONG_HOLD)));
    trials.push(vary(&|play| (play.seed, play.hold) = (2, early)));
    trials.push(vary(&|play| (play.seed, play.hold) = (3, 0.617)));
    for (name, param) in plan.params().iter().take(MAX_VARIED) {
        let values = values(param).into_iter().filter(|value| *value != param.written(param.default));
        trials.extend(values.map(|value| vary(&|play| play.params = vec![(name.clone(), value.clone())])));
    }
    for (name, param) in plan.params().iter().take(MAX_VARIED) {
        // One that jumps is tried all along the sound, since it may steer a layer that comes late.
        let (count, interval) =
            if param.smooth < SMOOTH { (JUMPS, (length / JUMPS as f64).max(0.037)) } else { (2, 0.053) };
        let moved = |index: usize| {
            let value = param.written(if index.is_multiple_of(2) { param.min } else { param.max });
            (((early + index as f64 * interval) * 1e4).round() / 1e4, Timed::Set(name.clone(), value))
        };
        trials.push(vary(&|play| {
            play.params = vec![(name.clone(), param.written(param.max))];
            play.hold = if count == JUMPS { 1.9 } else { 1.0 };
            play.events.extend((0..count).map(moved));
        }));
    }
    for (seed, ends) in (4..).zip(corners(plan)).filter(|_| plan.params().len() > 1) {
        trials.push(vary(&|play| (play.seed, play.params) = (seed, ends.clone())));
    }
    trials.extend(RATES[1..].iter().map(|&rate| Trial { rate, ..vary(&|play| play.hold = 1.0) }));
    for Trial { play, .. } in &mut trials {
        play.events.retain(|event| event.0 < play.hold);
    }
    Ok(trials)
}

/// Each trigger in turn, twice, so that the second finds the first still sounding.
fn firings(plan: &Plan) -> Vec<(f64, Timed)> {
    let count = plan.triggers().len();
    let times =
        |index: usize| [10, 137].map(|milliseconds| (milliseconds + 800 * index / count) as f64 / 1000.0);
    let each = plan.triggers().iter().enumerate();
    each.flat_map(|(index, name)| times(index).map(|at| (at, Timed::Trigger(name.clone())))).collect()
}

/// A parameter's choices, or the ends of its range.
pub fn values(param: &Param) -> Vec<Setting> {
    match param.choices.is_empty() {
        true => vec![Setting::Number(param.min), Setting::Number(param.max)],
        false => param.choices.iter().take(MAX_VARIED).cloned().map(Setting::Choice).collect(),
    }
}

/// All parameters at their lowest, and all at their highest.
pub fn corners(plan: &Plan) -> [Vec<(String, Setting)>; 2] {
    let end = |param: &Param, is_high| param.written(if is_high { param.max } else { param.min });
    [false, true].map(|is_high| {
        plan.params().iter().map(|(name, param)| (name.clone(), end(param, is_high))).collect()
    })
}

impl Trial {
    /// The `render` command for it. There is none if a name holds a zero character.
    pub fn command(&self, path: &str) -> Option<String> {
        let play = &self.play;
        let usual = Play::default();
        let path = if path.starts_with('-') { format!("./{path}") } else { path.into() };
        let mut words = vec!["patchcue render".into(), shlex::try_quote(&path).ok()?.into_owned()];
        let mut flags = Vec::new();
        flags.extend((play.seed != usual.seed).then(|| ("seed", play.seed.to_string())));
        flags.extend(play.params.iter().map(|(name, value)| ("set", format!("{name}={value}"))));
        flags.extend(play.events.iter().map(|(at, event)| match event {
            Timed::Trigger(name) => ("trigger", format!("{name}@{at}")),
            Timed::Set(name, value) => ("change", format!("{name}={value}@{at}")),
        }));
        flags.extend((play.hold != usual.hold).then(|| ("hold", play.hold.to_string())));
        flags.extend((self.rate != DEFAULT_RATE).then(|| ("rate", self.rate.to_string())));
        for (flag, value) in flags {
            let joint = if value.starts_with('-') { '=' } else { ' ' };
            words.push(format!("--{flag}{joint}{}", shlex::try_quote(&value).ok()?));
        }
        Some(words.join(" ") + " -o finding.wav")
    }
}
