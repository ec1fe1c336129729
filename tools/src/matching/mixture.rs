//! The power that layers are expected to have in each cell, against that of the recording.

use rayon::prelude::*;

use super::backdrop::{Backdrop, Frames};
use super::pull::{BETA, Pull, divergence, loudness};
use super::sound::{Layer, Source};
use super::spectra::{Grid, add_scaled, highest, mean, smoothed};
use super::target::Target;
use super::view::{POINTS, STEP, View};
use crate::analysis::dot;

/// Silence after the recording, in which the layers must have ended.
const PADDING: usize = 8 * STEP;
/// A cell that is 65 dB under the loudest counts as silent.
const FAINT: f32 = 3e-7;

#[derive(Clone, Copy, PartialEq)]
pub enum Axis {
    Time,
    Pitch,
}

/// What one view sees.
#[derive(Clone)]
struct Sight {
    wanted: Grid,
    /// What counts as silence, and the recording's noise floor, for each band.
    floor: Vec<f32>,
    /// What sounds besides the layers: the floor and the modes.
    fixed: Grid,
    /// The power of the voice's source over that of white noise.
    comb: Grid,
    /// What the real renderer made, over what was expected of it.
    correction: Option<Grid>,
    /// The loss of a perfect fit.
    least_loss: f64,
    loudness: f64,
}

#[derive(Clone)]
pub struct Mixture<'a> {
    pub views: &'a [View; 3],
    pub steps: usize,
    /// How many times more than usual a knot or a band must be worth.
    pub thrift: f32,
    sights: Vec<Sight>,
}

/// One layer in one view.
struct Spread<'a> {
    frames: Vec<f32>,
    bands: Vec<f32>,
    comb: Option<&'a Grid>,
}

impl<'a> Mixture<'a> {
    pub fn new(views: &'a [View; 3], target: &Target) -> Self {
        let steps = (target.samples.len() + PADDING).div_ceil(STEP);
        let grids: Vec<Grid> =
            views.par_iter().map(|view| view.bank.powers(&target.samples, steps * STEP)).collect();
        let silence = FAINT * highest(&grids[2].concat());
        let sight = |(view, mut wanted): (&View, Grid)| {
            let noise = view.bank.powers(&target.floor, target.floor.len());
            let floor = Vec::from_iter(noise.iter().map(|row| silence + mean(row)));
            wanted.iter_mut().flatten().for_each(|power| *power += silence);
            let fixed = wanted.iter().zip(&floor).map(|(row, &floor)| vec![floor; row.len()]).collect();
            let least_loss = least_loss(&wanted, view);
            let cells: f32 = view.weights.iter().sum::<f32>() * wanted[0].len() as f32;
            let loudness = (least_loss - f64::from(cells * divergence(silence, silence)))
                / f64::from(divergence(1.0, 1.0));
            Sight { wanted, floor, fixed, comb: Grid::new(), correction: None, least_loss, loudness }
        };
        Self { views, steps, thrift: 1.0, sights: views.iter().zip(grids).map(sight).collect() }
    }

    /// A wave in each view, for as long as the recording.
    pub fn grids(&self, samples: &[f32]) -> Vec<Grid> {
        self.views.iter().map(|view| view.bank.powers(samples, self.steps * STEP)).collect()
    }

    /// What the worth of a knot or a band is measured against: the loss, unless the fit is so poor that
    /// little would seem worth having.
    pub fn unit(&self, loss: f32) -> f32 {
        self.thrift * loss.clamp(0.02 * self.loudness(), 0.3 * self.loudness())
    }

    /// The sum of the loudness of the recording's cells, to which losses are in proportion.
    pub fn loudness(&self) -> f32 {
        self.sights.iter().map(|sight| sight.loudness).sum::<f64>() as f32
    }

    /// The loss of these layers, if `take` were the recording.
    pub fn loss_of_take(&self, layers: &[Layer], take: &[f32]) -> f32 {
        let mut mixture = self.clone();
        for ((sight, grid), view) in mixture.sights.iter_mut().zip(self.grids(take)).zip(self.views) {
            sight.wanted = with_floor(grid, &sight.floor);
            sight.least_loss = least_loss(&sight.wanted, view);
        }
        mixture.pulls(layers, Axis::Pitch).0
    }

    pub fn wanted(&self, view: usize) -> &Grid {
        &self.sights[view].wanted
    }

    pub fn set_modes(&mut self, wave: &[f32]) {
        for (grid, sight) in self.grids(wave).into_iter().zip(&mut self.sights) {
            sight.fixed = with_floor(grid, &sight.floor);
        }
    }

    /// All that modes are heard against, in a recording of so many samples.
    pub fn backdrop(&self, layers: &[Layer], length: usize) -> Backdrop<'a> {
        let mut bare = self.clone();
        bare.set_modes(&[]);
        let frames = |(index, view)| Frames::new(view, self.wanted(index), &bare.expected(index, layers));
        Backdrop { views: self.views.iter().enumerate().map(frames).collect(), length }
    }

    pub fn set_voice(&mut self, wave: &[f32]) {
        for ((grid, sight), view) in self.grids(wave).iter().zip(&mut self.sights).zip(self.views) {
            let white = view.bands_of(&[1.0; POINTS]);
            // Its single pulses do not fall where the recording's do.
            let row = |(row, white): (&Vec<f32>, f32)| {
                smoothed(row, 384 / view.hop()).iter().map(|power| power / white).collect()
            };
            sight.comb = grid.iter().zip(white).map(row).collect();
        }
    }

    /// From now on, expects of these layers what they were `heard` to make.
    pub fn correct(&mut self, layers: &[Layer], heard: Vec<Grid>) {
        for (index, heard) in heard.into_iter().enumerate() {
            self.sights[index].correction = None;
            let mut ratios = with_floor(heard, &self.sights[index].floor);
            for (ratio, expected) in
                ratios.iter_mut().flatten().zip(self.expected(index, layers).iter().flatten())
            {
                *ratio = (*ratio / expected).clamp(0.1, 10.0);
            }
            self.sights[index].correction = Some(ratios);
        }
    }

    fn spreads(&self, index: usize, layers: &[Layer], contours: &[Vec<f32>]) -> Vec<Spread<'_>> {
        let view = &self.views[index];
        let spread = |(layer, contour): (&Layer, &Vec<f32>)| Spread {
            frames: view.frames_of(contour),
            bands: view.bands_of(&layer.spectrum),
            comb: matches!(layer.source, Source::Voice).then_some(&self.sights[index].comb),
        };
        layers.iter().zip(contours).map(spread).collect()
    }

    /// The power of the layers and of what is fixed, in one view.
    pub fn expected(&self, index: usize, layers: &[Layer]) -> Grid {
        let spreads = self.spreads(index, layers, &contours(layers));
        (0..self.views[index].weights.len()).map(|band| self.sights[index].sum(&spreads, band)).collect()
    }

    /// The part of each cell's power that one of the layers makes.
    pub fn shares(&self, index: usize, layers: &[Layer], layer: usize) -> Grid {
        let mut others = layers.to_vec();
        others.remove(layer);
        let mut shares = self.expected(index, &others);
        for (share, all) in shares.iter_mut().flatten().zip(self.expected(index, layers).iter().flatten()) {
            *share = (1.0 - *share / all).max(0.0);
        }
        shares
    }

    /// The loss, and its pull on each layer along one axis.
    pub fn pulls(&self, layers: &[Layer], axis: Axis) -> (f32, Vec<Pull>) {
        let contours = contours(layers);
        let start = |(layer, contour): (&Layer, &Vec<f32>)| {
            Pull::new(if axis == Axis::Time { contour } else { &layer.spectrum }.clone())
        };
        let mut pulls = Vec::from_iter(layers.iter().zip(&contours).map(start));
        let mut loss = 0.0;
        for (index, (sight, view)) in self.sights.iter().zip(self.views).enumerate() {
            loss += sight.pull(view, &self.spreads(index, layers, &contours), axis, &mut pulls);
        }
        (loss as f32, pulls)
    }
}

impl Sight {
    fn sum(&self, spreads: &[Spread], band: usize) -> Vec<f32> {
        let mut powers = self.fixed[band].clone();
        for spread in spreads {
            let gain = spread.bands[band];
            let cells = powers.iter_mut().zip(&spread.frames);
            match spread.comb {
                None => cells.for_each(|(power, frame)| *power += gain * frame),
                Some(comb) => {
                    cells.zip(&comb[band]).for_each(|((power, frame), tooth)| *power += gain * frame * tooth)
                }
            }
        }
        powers
    }

    /// Adds this view's part to the pulls, and returns its loss.
    fn pull(&self, view: &View, spreads: &[Spread], axis: Axis, pulls: &mut [Pull]) -> f64 {
        let frames = self.wanted[0].len();
        let mut by_frame = vec![[vec![0.0; frames], vec![0.0; frames], vec![0.0; frames]]; spreads.len()];
        let mut loss = -self.least_loss;
        for (band, &weight) in view.weights.iter().enumerate() {
            let powers = self.sum(spreads, band);
            let real = match &self.correction {
                Some(correction) => &product(&powers, &correction[band]),
                None => &powers,
            };
            let heard = Vec::from_iter(
                real.iter().zip(&powers).map(|(&real, power)| weight * loudness(real) / power),
            );
            let wanted = Vec::from_iter(
                heard
                    .iter()
                    .zip(real)
                    .zip(&self.wanted[band])
                    .map(|((heard, real), wanted)| heard * wanted / real),
            );
            loss += f64::from(dot(&heard, &powers)) / f64::from(BETA)
                + f64::from(dot(&wanted, &powers)) / f64::from(1.0 - BETA);
            for ((spread, pull), by_frame) in spreads.iter().zip(pulls.iter_mut()).zip(&mut by_frame) {
                let gain = spread.bands[band];
                let combed =
                    spread.comb.map(|comb| [product(&wanted, &comb[band]), product(&heard, &comb[band])]);
                let [wanted, heard] =
                    combed.as_ref().map_or([&wanted, &heard], |[wanted, heard]| [wanted, heard]);
                let mut exposure =
                    Vec::from_iter(heard.iter().zip(&powers).map(|(heard, power)| heard * (gain / power)));
                if let Some(comb) = spread.comb {
                    exposure = product(&exposure, &comb[band]);
                }
                if axis == Axis::Time {
                    for (sums, cells) in by_frame.iter_mut().zip([wanted, heard, &exposure]) {
                        add_scaled(sums, cells, gain);
                    }
                } else {
                    let exposure = product(&exposure, &spread.frames);
                    let mixing = &view.mixing[band];
                    add_scaled(&mut pull.wanted, mixing, dot(wanted, &spread.frames));
                    add_scaled(&mut pull.heard, mixing, dot(heard, &spread.frames));
                    let share = dot(&exposure, &spread.frames);
                    for ((sum, mixing), value) in pull.exposure.iter_mut().zip(mixing).zip(&pull.values) {
                        *sum += mixing * share / value;
                    }
                }
            }
        }
        for (pull, by_frame) in pulls.iter_mut().zip(&by_frame).filter(|_| axis == Axis::Time) {
            for (steps, frames) in pull.sums().into_iter().zip(by_frame) {
                view.add_to_steps(frames, steps);
            }
        }
        loss
    }
}

fn least_loss(wanted: &Grid, view: &View) -> f64 {
    let of_row = |row: &Vec<f32>| row.iter().map(|&power| f64::from(divergence(power, power))).sum::<f64>();
    wanted.iter().zip(&view.weights).map(|(row, &weight)| f64::from(weight) * of_row(row)).sum()
}

fn contours(layers: &[Layer]) -> Vec<Vec<f32>> {
    layers.iter().map(|layer| layer.contour.values()).collect()
}

fn with_floor(mut grid: Grid, floor: &[f32]) -> Grid {
    for (row, floor) in grid.iter_mut().zip(floor) {
        row.iter_mut().for_each(|power| *power += floor);
    }
    grid
}

fn product(a: &[f32], b: &[f32]) -> Vec<f32> {
    a.iter().zip(b).map(|(a, b)| a * b).collect()
}
