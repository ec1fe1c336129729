//! Plays what is being matched, on the real renderer.

use std::sync::Arc;

use patchcue_graph::{Compiler, Document, Files, Patch, Plan};
use patchcue_nodes::Registry;
use rayon::prelude::*;

use super::sound::Sound;
use super::spectra::RATE;
use super::write;
use crate::script::Script;
use crate::{DEFAULT_RATE, Error, Play, Progress, Setting, Timed};

#[derive(Clone, Copy)]
pub struct Studio<'a> {
    pub registry: &'a Registry,
    pub files: &'a (dyn Files + Sync),
    /// The file that a patch's own paths start from.
    pub path: &'a str,
    pub progress: &'a Progress,
}

impl Studio<'_> {
    pub fn compile(&self, patch: &Patch) -> Result<Arc<Plan>, Error> {
        let document = Document::Patch(Box::new(patch.clone()));
        Ok(Arc::new(Compiler::new(self.registry, self.files, DEFAULT_RATE).compile(&document, self.path)?))
    }

    /// One play in mono, up to its end or to `length` samples.
    pub fn render(&self, plan: &Arc<Plan>, play: &Play, length: usize) -> Result<Vec<f32>, Error> {
        let mut script = Script::new(plan, play);
        let mut samples = Vec::new();
        while script.is_going(length as f64 / f64::from(RATE)) {
            self.progress.advance(0.0)?;
            let [left, right] = script.render().map(|wire| wire.to_block());
            samples
                .extend(left.frames().iter().zip(right.frames()).map(|(left, right)| 0.5 * (left + right)));
        }
        samples.truncate(length);
        Ok(samples)
    }

    /// A play with no variation, in which each trigger fires as it starts. It is released after `length` samples.
    pub fn plain_play(plan: &Plan, seed: u64, length: usize) -> Play {
        Play {
            seed,
            params: vec![(write::VARIATION.into(), Setting::Number(0.0))],
            hold: length as f64 / f64::from(RATE),
            events: plan.triggers().iter().map(|name| (0.0, Timed::Trigger(name.clone()))).collect(),
            ..Play::default()
        }
    }

    /// What `measure` makes of each of so many plain plays, on all cores.
    pub fn takes<T: Send>(
        &self,
        sound: &Sound,
        count: usize,
        length: usize,
        measure: impl Fn(&[f32]) -> T + Sync,
    ) -> Result<Vec<T>, Error> {
        let plan = self.compile(&write::patch(sound))?;
        // These seeds are not those by which the result is judged.
        let take = |seed: usize| {
            Ok(measure(&self.render(&plan, &Self::plain_play(&plan, 1000 + seed as u64, length), length)?))
        };
        (0..count).into_par_iter().map(take).collect()
    }
}
