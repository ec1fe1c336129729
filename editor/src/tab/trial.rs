//! Sweeps, mutes and solos: ways to try a patch that undo covers, but that are never saved.

use indexmap::IndexMap;

use super::{Placement, Tab};

/// A parameter's value over the seconds of a play, as points in order. It has at least one.
#[derive(Clone, PartialEq)]
pub struct Lane(pub Vec<[f32; 2]>);

#[derive(Clone, Default, PartialEq)]
pub struct Trial {
    /// By parameter.
    pub lanes: IndexMap<String, Lane>,
    /// Layers, each by its source.
    pub muted: Vec<String>,
    pub soloed: Vec<String>,
    /// Only the history holds it, since no picture depends on it.
    pub placement: Placement,
}

impl Lane {
    pub const MOST_SECONDS: f32 = 10.0;
    /// The seconds from one setting of the parameter to the next. It glides over them, as in a game.
    pub const STEP: f32 = 0.02;

    pub fn end(&self) -> f32 {
        self.0.last().map_or(0.0, |[seconds, _]| *seconds)
    }

    pub fn at(&self, seconds: f32) -> f32 {
        let next = self.0.partition_point(|[time, _]| *time <= seconds);
        let [start, from] = self.0[next.saturating_sub(1)];
        match self.0.get(next) {
            Some(&[end, to]) if next > 0 => from + (to - from) * (seconds - start) / (end - start),
            _ => from,
        }
    }
}

impl Trial {
    pub fn silences_layers(&self) -> bool {
        !self.muted.is_empty() || !self.soloed.is_empty()
    }

    pub fn is_heard(&self, source: &String) -> bool {
        !self.muted.contains(source) && (self.soloed.is_empty() || self.soloed.contains(source))
    }
}

impl Tab {
    /// How long a new sweep of a held sound is.
    const SWEEP_SECONDS: f32 = 4.0;

    pub fn change_trial(&mut self, label: &str, change: impl FnOnce(&mut Trial)) {
        let mut trial = self.audition.trial.clone();
        change(&mut trial);
        if trial != self.audition.trial {
            self.history.record_aside(label, Trial { placement: self.history.aside().placement, ..trial });
            self.follow_trial();
            self.repaint();
        }
    }

    /// Takes the history's trial, less what names a layer or a parameter that is gone.
    pub(super) fn follow_trial(&mut self) {
        let mut trial = Trial { placement: Placement::default(), ..self.history.aside().clone() };
        let is_layer = |source: &String| self.layers.iter().any(|layer| layer.fader.source == *source);
        trial.muted.retain(is_layer);
        trial.soloed.retain(is_layer);
        trial.lanes.retain(|name, _| self.game_params().contains_key(name));
        self.audition.trial = trial;
    }

    /// Gives a parameter a lane that runs over all its range, or takes its lane away.
    pub fn toggle_sweep(&mut self, name: &str) {
        let Some(param) = self.game_params().get(name) else { return };
        let one_shot = self.pictures.scope.as_ref().filter(|scope| !scope.is_held && scope.peak.is_some());
        let seconds = one_shot.map_or(Self::SWEEP_SECONDS, |scope| scope.seconds.min(Lane::MOST_SECONDS));
        let lane = Lane(vec![[0.0, param.min], [seconds, param.max]]);
        self.change_trial("Sweep a parameter", |trial| {
            if trial.lanes.shift_remove(name).is_none() {
                trial.lanes.insert(name.into(), lane);
            }
        });
    }
}
