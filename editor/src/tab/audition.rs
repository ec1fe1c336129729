use std::collections::HashMap;
use std::sync::Arc;

use patchcue_graph::{Document, Plan};
use patchcue_tools::{Play, Setting, Timed};

use super::{Lane, Trial};

/// When a picture, or a play that no key holds, is released, unless a sweep is longer.
pub const HOLD: f32 = 2.0;

/// How the patch is tried out. None of it is saved.
#[derive(Clone, Default, PartialEq)]
pub struct Audition {
    /// The parameters that have been moved off their defaults.
    pub params: HashMap<String, f32>,
    pub solo: Option<String>,
    /// The saved version is heard, not the edited one.
    pub hears_saved: bool,
    /// The reference is heard, not the patch.
    pub hears_reference: bool,
    /// The best so far of a match that is running. It is heard and drawn in place of the document.
    pub candidate: Option<Arc<Document>>,
    /// That of the last play, and of the pictures.
    pub seed: u64,
    pub trial: Trial,
    /// Each node is timed.
    pub shows_costs: bool,
}

impl Audition {
    /// The seconds until the release.
    pub fn hold(&self) -> f32 {
        self.trial.lanes.values().map(Lane::end).fold(HOLD, f32::max)
    }

    /// The value of a parameter at a time in a play, unless that is its default.
    pub fn value(&self, name: &str, seconds: f32) -> Option<f32> {
        self.trial.lanes.get(name).map(|lane| lane.at(seconds)).or(self.params.get(name).copied())
    }

    /// How a play starts.
    pub fn start(&self, plan: &Plan) -> Play {
        // Defaults are given too, or a global that a scene has set would stand in for them.
        let params = plan.params().iter().map(|(name, param)| {
            (name.clone(), Setting::Number(self.value(name, 0.0).unwrap_or(param.default)))
        });
        Play { seed: self.seed, params: params.collect(), hold: self.hold().into(), ..Play::default() }
    }

    /// A whole play, with its sweeps.
    pub fn play(&self, plan: &Plan) -> Play {
        let mut play = self.start(plan);
        let lanes =
            Vec::from_iter(self.trial.lanes.iter().filter(|(name, _)| plan.params().contains_key(*name)));
        // Many long lanes take longer steps, so that they fit in the runtime's queue.
        let step = Lane::STEP.max(self.hold() * lanes.len() as f32 / 2000.0);
        for (name, lane) in lanes {
            let times = (1..=(lane.end() / step).ceil() as usize).map(|count| count as f32 * step);
            play.events.extend(
                times.map(|time| (time.into(), Timed::Set(name.clone(), Setting::Number(lane.at(time))))),
            );
        }
        play
    }
}
