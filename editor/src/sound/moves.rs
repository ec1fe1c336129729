//! Where a scene has put each parameter, as it plays.

use std::collections::HashMap;

use indexmap::IndexMap;
use patchcue::{Command, OwnedValue, Scene};
use patchcue_graph::{NumberOrChoice, Param};

struct Move {
    at: f64,
    /// The path of the patch, unless it sets a global.
    patch: Option<String>,
    param: String,
    value: OwnedValue,
    glide: f32,
}

/// The moves of a scene, in order.
pub struct Moves {
    all: Vec<Move>,
    reached: usize,
    /// For each patch and parameter, its latest move and the one before.
    latest: HashMap<(Option<String>, String), [usize; 2]>,
}

impl Moves {
    pub fn of(scene: &Scene) -> Self {
        let mut events = Vec::from_iter(scene.events());
        events.sort_by(|a, b| a.at().unwrap_or(0.0).total_cmp(&b.at().unwrap_or(0.0)));
        let mut patches = HashMap::new();
        let mut all = Vec::new();
        for event in events {
            let mut note = |patch: Option<String>, param: &String, value: &OwnedValue, glide| {
                all.push(Move {
                    at: event.at().unwrap_or(0.0),
                    patch,
                    param: param.clone(),
                    value: value.clone(),
                    glide,
                });
            };
            match event {
                Command::Play { patch, id, params, .. } => {
                    let patch = scene.locate(patch);
                    for (param, value) in params.iter().flat_map(|params| &params.0) {
                        note(Some(patch.clone()), param, value, 0.0);
                    }
                    patches.extend(id.as_ref().map(|id| (id, patch)));
                }
                Command::Set { id, param, value, time, .. } if patches.contains_key(id) => {
                    note(patches.get(id).cloned(), param, value, time.unwrap_or(0.0));
                }
                Command::Global { param, value, .. } => note(None, param, value, 0.0),
                _ => {}
            }
        }
        Self { all, reached: 0, latest: HashMap::new() }
    }

    /// The parameters of the patch at `path` that have been set by `seconds` into the scene. Time only goes on.
    pub fn params(
        &mut self,
        seconds: f64,
        path: &str,
        params: &IndexMap<String, Param>,
    ) -> HashMap<String, f32> {
        while let Some(next) = self.all.get(self.reached).filter(|next| next.at <= seconds) {
            let pair =
                self.latest.entry((next.patch.clone(), next.param.clone())).or_insert([self.reached; 2]);
            *pair = [self.reached, pair[0]];
            self.reached += 1;
        }
        let value = |(name, param): (&String, &Param)| {
            let pairs = [Some(path.to_owned()), None].map(|patch| self.latest.get(&(patch, name.clone())));
            let [last, before] = pairs.into_iter().flatten().max()?.map(|index| &self.all[index]);
            let number = |step: &Move| match &step.value {
                NumberOrChoice::Number(number) => Some(number.max(param.min).min(param.max)),
                NumberOrChoice::Choice(choice) => param.choice(choice),
            };
            let part =
                if last.glide > 0.0 { ((seconds - last.at) as f32 / last.glide).min(1.0) } else { 1.0 };
            let from = if std::ptr::eq(last, before) { param.default } else { number(before)? };
            Some((name.clone(), egui::lerp(from..=number(last)?, part)))
        };
        params.iter().filter_map(value).collect()
    }
}
