//! Moves the numbers of any patch toward a recording, by a pattern search on the real renderer.
//!
//! The search goes by shape alone, and the level is set last. Otherwise a patch that is too loud would be
//! made shorter or duller.

use patchcue_graph::{Document, Patch};
use rayon::prelude::*;

use super::distance::sort_rows;
use super::moves::{Move, Numbers};
use super::spectra::{RATE, highest};
use super::studio::Studio;
use super::target::Target;
use super::view::View;
use crate::Error;
use crate::analysis::dot;
use crate::check::{Checker, Fault};

/// About how many seconds of sound the search renders, and the fewest and most trials that it makes.
const RENDERED_SECONDS: f32 = 1200.0;
const TRIALS: [usize; 2] = [120, 1500];
/// The step of each pass, in octaves.
const STEPS: [f32; 9] = [0.8, 0.5, 0.3, 0.2, 0.12, 0.07, 0.04, 0.02, 0.01];
/// A move must take this part off the loss, so that numbers which hardly matter stay as they were.
const LEAST_GAIN: f32 = 0.004;
/// How often it steps back from new faults before it gives up.
const RETREATS: usize = 10;
/// What each of those leaves of the energy of a patch that clips: 1.5 dB less.
const QUIETER: f32 = 0.7;

#[derive(Clone, Copy)]
struct Score {
    /// From 0 if the shapes are the same, to 1.
    loss: f32,
    /// How much louder it should be, in octaves of amplitude.
    shortfall: f32,
}

const WORST: Score = Score { loss: 1.0, shortfall: 0.0 };

pub struct Search<'a> {
    numbers: Numbers<'a>,
    studio: Studio<'a>,
    views: [View; 3],
    is_held: bool,
    /// Samples of the recording, and of it with room for a longer tail.
    hold: usize,
    length: usize,
    wanted: Vec<f32>,
    energy: f32,
    offsets: Vec<f32>,
    score: Score,
    trials: usize,
}

impl<'a> Search<'a> {
    /// A patch starts at once. So it drops the lead from `target` if the patch fits better without it.
    pub fn new(
        numbers: Numbers<'a>,
        target: &mut Target,
        is_held: bool,
        studio: Studio<'a>,
    ) -> Result<Self, Error> {
        let hold = target.samples.len();
        let length = if is_held { hold } else { hold * 5 / 4 + (0.4 * RATE) as usize };
        let offsets = vec![0.0; numbers.count()];
        let mut search = Self {
            numbers,
            studio,
            views: View::all(),
            is_held,
            hold,
            length,
            wanted: Vec::new(),
            energy: 0.0,
            offsets,
            score: WORST,
            trials: 0,
        };
        let lead = if is_held { 0 } else { target.lead.saturating_sub(48) };
        let without_lead = search.aim_at(&target.samples[lead..])?;
        if search.aim_at(&target.samples)? > without_lead {
            target.samples.drain(..lead);
            target.start += lead as f64 / f64::from(RATE);
            search.aim_at(&target.samples)?;
        }
        Ok(search)
    }

    fn aim_at(&mut self, samples: &[f32]) -> Result<f32, Error> {
        self.wanted = self.picture(samples);
        self.energy = dot(samples, samples);
        self.score = self.judge(&self.offsets)?;
        Ok(self.score.loss)
    }

    /// The loudness of each cell of the views, scaled so that the squares add up to 1.
    fn picture(&self, samples: &[f32]) -> Vec<f32> {
        let mut cells = Vec::new();
        for view in &self.views[1..] {
            let mut grid = view.bank.powers(samples, self.length);
            if self.is_held {
                sort_rows(&mut grid);
            }
            for (row, weight) in grid.iter().zip(&view.weights) {
                cells.extend(row.iter().map(|power| power.sqrt().sqrt() * weight.sqrt()));
            }
        }
        let norm = dot(&cells, &cells).sqrt();
        if highest(&cells) > 0.0 {
            cells.iter_mut().for_each(|cell| *cell /= norm);
        }
        cells
    }

    fn judge(&self, offsets: &[f32]) -> Result<Score, Error> {
        let patch = self.numbers.at(offsets);
        if !self.numbers.has_room(&patch) {
            return Ok(WORST);
        }
        // Some numbers may be past what a node can do.
        let Ok(plan) = self.studio.compile(&patch) else { return Ok(WORST) };
        let samples = self.studio.render(&plan, &Studio::plain_play(&plan, 0, self.hold), self.length)?;
        let score = Score {
            loss: 1.0 - dot(&self.picture(&samples), &self.wanted).min(1.0),
            shortfall: 0.5 * (self.energy / dot(&samples, &samples)).log2(),
        };
        Ok(if (score.loss + score.shortfall).is_finite() { score } else { WORST })
    }

    /// Makes the move and amount that lower `cost` most, and returns that amount if there is one.
    fn try_moves(&mut self, options: &[(&Move, f32)], cost: fn(Score) -> f32) -> Result<Option<f32>, Error> {
        let judge = |&(one, amount): &(&Move, f32)| {
            let offsets = self.numbers.after(&self.offsets, one, amount);
            Ok((self.judge(&offsets)?, offsets, amount))
        };
        let judged = options.par_iter().map(judge).collect::<Result<Vec<_>, Error>>()?;
        self.trials += options.len();
        let best = judged.into_iter().min_by(|a, b| cost(a.0).total_cmp(&cost(b.0)));
        let Some((score, offsets, amount)) =
            best.filter(|best| cost(best.0) < (1.0 - LEAST_GAIN) * cost(self.score) - 1e-6)
        else {
            return Ok(None);
        };
        self.score = score;
        self.offsets = offsets;
        Ok(Some(amount))
    }

    /// Gives the patch, and whether it has a fault that it had not before. `show` is given the best after each pass.
    pub fn run(mut self, show: &dyn Fn(Patch) -> Result<(), Error>) -> Result<(Patch, bool), Error> {
        let moves = self.numbers.moves();
        let budget = ((RENDERED_SECONDS * RATE) as usize / self.length).clamp(TRIALS[0], TRIALS[1]);
        for (pass, &step) in STEPS.iter().enumerate() {
            // The first passes get more, since they also scan.
            let end = self.trials + budget.saturating_sub(self.trials) * 2 / (STEPS.len() - pass + 1);
            for (index, one) in moves.iter().enumerate() {
                if self.trials >= end {
                    break;
                }
                if one.is_pitch && (index == 0 && pass < 2 || pass == 1) {
                    let scan = Vec::from_iter(
                        (-12..=12)
                            .map(|at| (one, at as f32 * if pass == 0 { 1.0 / 6.0 } else { 1.0 / 16.0 })),
                    );
                    self.try_moves(&scan, |score| score.loss)?;
                }
                let mut amount = self.try_moves(&[(one, step), (one, -step)], |score| score.loss)?;
                while let Some(again) = amount {
                    amount = self.try_moves(&[(one, again), (one, 2.0 * again)], |score| score.loss)?;
                }
            }
            self.set_level(&moves)?;
            self.studio.progress.advance(1.0 / STEPS.len() as f64)?;
            show(self.numbers.at(&self.offsets))?;
        }
        let is_faulty = self.retreat(&moves)?;
        Ok((self.numbers.at(&self.offsets), is_faulty))
    }

    /// Steps back from the faults that the search has brought in, and returns whether any are left.
    /// The search hears one play, but `check` tries the ends of every parameter.
    fn retreat(&mut self, moves: &[Move]) -> Result<bool, Error> {
        let mut faults = self.faults(&self.offsets)?;
        let old = if faults.is_empty() { Vec::new() } else { self.faults(&[])? };
        for round in 0.. {
            faults.retain(|fault| !old.contains(fault));
            if faults.is_empty() || round == RETREATS {
                break;
            }
            let before = self.offsets.clone();
            for (number, offset) in self.offsets.iter_mut().enumerate() {
                let node = self.numbers.node(number);
                if faults.iter().any(|(fault, at)| *fault != Fault::Clipping && at.as_deref() == Some(node)) {
                    *offset = if offset.abs() > 0.5 { 0.5 * *offset } else { 0.0 };
                }
            }
            if faults.iter().any(|(fault, _)| *fault == Fault::Clipping) {
                self.energy *= QUIETER * (-2.0 * self.score.shortfall.max(0.0)).exp2();
            } else if self.offsets == before {
                // The cause is not in the node that shows it.
                self.offsets.iter_mut().for_each(|offset| *offset *= 0.7);
            }
            self.score = self.judge(&self.offsets)?;
            self.set_level(moves)?;
            faults = self.faults(&self.offsets)?;
        }
        Ok(!faults.is_empty())
    }

    /// What `check` finds, and at which node.
    fn faults(&self, offsets: &[f32]) -> Result<Vec<(Fault, Option<String>)>, Error> {
        let Studio { registry, files, path, progress } = self.studio;
        let document = Document::Patch(Box::new(self.numbers.at(offsets)));
        let path = if path.is_empty() { "fitted.ron" } else { path };
        let findings = Checker::new(registry).with_files(files).check_document(
            &document,
            path,
            &progress.uncounted(),
        )?;
        let faults = findings.into_iter().map(|finding| {
            (finding.kind, finding.via.or_else(|| finding.diagnostic.place.node().map(Into::into)))
        });
        Ok(faults.collect())
    }

    /// Makes it as loud as the recording, by the numbers that harm its shape least.
    fn set_level(&mut self, moves: &[Move]) -> Result<(), Error> {
        let trials = self.trials;
        while self.score.shortfall.abs() > 0.05 && self.trials < trials + 60 {
            // Those nearest to the output come last in a file.
            let levels = Vec::from_iter(moves.iter().filter(|one| one.is_level));
            let nearest = levels.iter().take(1).chain(levels.iter().skip(1).rev().take(19));
            let options = Vec::from_iter(nearest.map(|&one| (one, self.score.shortfall)));
            if self.try_moves(&options, |score| score.loss + 0.01 * score.shortfall.abs())?.is_none() {
                break;
            }
        }
        Ok(())
    }
}
