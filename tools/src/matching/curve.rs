//! Fits an equaliser's bands to a spectrum.

use std::sync::LazyLock;

use patchcue_nodes::kinds::biquad::Mode;
use patchcue_nodes::kinds::equaliser::Band;

use super::pull::{BETA, Pull, loudness};
use super::spectra::{RATE, add_scaled, highest, power_decibels};
use super::view::{POINTS, audibility, hertz_at};
use crate::analysis::dot;

/// The natural logarithm of a power, for each point.
type Shape = [f32; POINTS];

const NEPERS_PER_DECIBEL: f32 = std::f32::consts::LN_10 / 10.0;

static WARPED: LazyLock<Shape> =
    LazyLock::new(|| std::array::from_fn(|point| Band::warp(hertz_at(point as f32), RATE)));

/// Bands to try, all over the spectrum.
static TRIALS: LazyLock<Vec<(Band, Shape)>> = LazyLock::new(|| {
    let kinds = [
        (Mode::Peak, 0.7),
        (Mode::Peak, 2.0),
        (Mode::Peak, 6.0),
        (Mode::LowShelf, 0.8),
        (Mode::HighShelf, 0.8),
        (Mode::Highpass, 0.7),
        (Mode::Lowpass, 0.7),
    ];
    let at = |point: usize| {
        kinds.map(|(mode, q)| bounded(Band { mode, frequency: hertz_at(point as f32), q, boost: 10.0 }))
    };
    (0..POINTS - 1).flat_map(at).map(|band| (band, shape(&band))).collect()
});

#[derive(Clone, Debug, Default)]
pub struct Curve {
    pub bands: Vec<Band>,
    pub decibels: f32,
}

/// The spectrum that a curve should have.
pub struct Goal {
    /// The layer's power, and that of what masks it.
    powers: Shape,
    masks: Shape,
    weights: Shape,
}

pub fn has_boost(band: &Band) -> bool {
    !matches!(band.mode, Mode::Highpass | Mode::Lowpass)
}

fn shape(band: &Band) -> Shape {
    let response = band.response(RATE);
    WARPED.map(|warped| response(warped).ln())
}

/// Keeps a band from ringing for more than a few milliseconds, and from being narrower than the points.
fn bounded(band: Band) -> Band {
    let frequency = band.frequency.clamp(20.0, 20_000.0);
    let (most_q, most_boost) = if band.mode == Mode::Peak {
        ((frequency / 70.0 / 10_f32.powf(band.boost.abs().min(24.0) / 40.0)).clamp(1.2, 8.0), 24.0)
    } else {
        (2.0, 36.0)
    };
    Band { frequency, q: band.q.clamp(0.3, most_q), boost: band.boost.clamp(-most_boost, most_boost), ..band }
}

/// A band with its frequency, its q or its boost moved by so many nepers.
fn moved(mut band: Band, axis: usize, nepers: f32) -> Band {
    match axis {
        0 => band.frequency *= nepers.exp(),
        1 => band.q *= nepers.exp(),
        _ => band.boost += nepers / NEPERS_PER_DECIBEL,
    }
    band
}

impl Goal {
    /// The spectrum that a layer has now.
    pub fn new(pull: &Pull) -> Self {
        let weights: Shape = std::array::from_fn(|point| pull.heard[point] * pull.total(point));
        // No part of the spectrum is left free to run wild.
        let least = 1e-3 * highest(&weights);
        Self {
            powers: std::array::from_fn(|point| pull.values[point]),
            masks: std::array::from_fn(|point| {
                (pull.total(point) - pull.values[point]).max(1e-3 * pull.values[point])
            }),
            weights: weights.map(|weight| 0.5 * weight.max(least)),
        }
    }

    /// How far a shape is from the goal at each point, and the weights that make the sum of the squares its loss.
    fn errors(&self, shape: &Shape) -> (Shape, Shape) {
        let mut errors = [0.0; POINTS];
        let mut weights = [0.0; POINTS];
        for point in 0..POINTS {
            let (power, mask) = (self.powers[point], self.masks[point]);
            // As the loss does, this minds an excess more than a lack.
            let heard =
                (loudness((shape[point].min(40.0).exp() + mask) / (power + mask)).sqrt() - 1.0) * 2.0 / BETA;
            // Far under the mask, any level is as good as another.
            let error = power.max(0.03 * mask).ln() - shape[point];
            errors[point] = error;
            weights[point] = self.weights[point] * (heard * heard / (error * error + 1e-6)).min(30.0);
        }
        (errors, weights)
    }

    pub fn loss(&self, curve: &Curve) -> f32 {
        let (errors, weights) = self.errors(&curve.shape());
        (0..POINTS).map(|point| weights[point] * errors[point] * errors[point]).sum()
    }
}

impl Curve {
    /// The flat curve that is nearest to a goal.
    pub fn flat(goal: &Goal) -> Self {
        let level = dot(&goal.weights, &goal.powers) / goal.weights.iter().sum::<f32>();
        Self { bands: Vec::new(), decibels: level.ln() / NEPERS_PER_DECIBEL }.fitted(goal, 8)
    }

    fn shape(&self) -> Shape {
        let add = |sum: Shape, shape: Shape| std::array::from_fn(|point| sum[point] + shape[point]);
        self.bands.iter().map(shape).fold([self.decibels * NEPERS_PER_DECIBEL; POINTS], add)
    }

    pub fn spectrum(&self) -> Vec<f32> {
        self.shape().map(|nepers| nepers.clamp(-50.0, 30.0).exp()).to_vec()
    }

    /// How loud white noise is through it, but for a constant, when it is moved down to a `size`.
    pub fn decibels_at_size(&self, size: f32) -> f32 {
        let bands = self.bands.iter().map(|band| Band { frequency: band.frequency / size, ..*band });
        let spectrum = Self { bands: bands.collect(), decibels: 0.0 }.spectrum();
        power_decibels(spectrum.iter().enumerate().map(|(point, power)| power * audibility(point)).sum())
    }

    /// This curve with the band that helps most.
    pub fn grown(&self, goal: &Goal) -> Self {
        let (errors, weights) = goal.errors(&self.shape());
        let total = weights.iter().sum::<f32>() + 1e-30;
        let mean_error = dot(&weights, &errors) / total;
        let gain = |(band, shape): &(Band, Shape)| {
            let mean = dot(&weights, shape) / total;
            let weighted: Shape = std::array::from_fn(|point| weights[point] * (shape[point] - mean));
            let (common, own) = (dot(&weighted, &errors), dot(&weighted, shape) + 1e-6 * total);
            let scale = if has_boost(band) { (common / own).clamp(-2.4, 2.4) } else { 1.0 };
            let decibels = self.decibels + (mean_error - scale * mean) / NEPERS_PER_DECIBEL;
            (scale * (2.0 * common - scale * own), Band { boost: band.boost * scale, ..*band }, decibels)
        };
        let best = TRIALS.iter().map(gain).max_by(|a, b| a.0.total_cmp(&b.0));
        let Some((_, band, decibels)) = best else { return self.clone() };
        Self { bands: [&self.bands[..], &[band]].concat(), decibels }.fitted(goal, 10)
    }

    /// This curve with all its numbers moved toward the goal (Levenberg and Marquardt).
    pub fn fitted(mut self, goal: &Goal, rounds: usize) -> Self {
        const NUDGE: f32 = 0.01;
        let mut loss = goal.loss(&self);
        let mut damping = 0.01;
        for _ in 0..rounds {
            let (mut errors, weights) = goal.errors(&self.shape());
            let slopes_of = |band: &Band| {
                let here = shape(band);
                [0, 1, 2]
                    .map(|axis| shape(&moved(*band, axis, NUDGE)))
                    .map(|there| std::array::from_fn(|point| (there[point] - here[point]) / NUDGE))
            };
            let slopes: Vec<Shape> = self.bands.iter().flat_map(slopes_of).chain([[1.0; POINTS]]).collect();
            let weighted: Vec<Shape> = slopes
                .iter()
                .map(|slope| std::array::from_fn(|point| slope[point] * weights[point]))
                .collect();
            let sizes =
                Vec::from_iter(slopes.iter().zip(&weighted).map(|(slope, weighted)| dot(slope, weighted)));
            let ridge = 0.02 * weights.iter().sum::<f32>() + 1e-30;
            // Solves for the steps one at a time, over and over (Gauss and Seidel).
            let mut steps = vec![0.0; slopes.len()];
            for index in (0..slopes.len()).cycle().take(25 * slopes.len()) {
                let brake = damping * (sizes[index] + ridge);
                let change = (dot(&weighted[index], &errors) - brake * steps[index]) / (sizes[index] + brake);
                steps[index] += change;
                add_scaled(&mut errors, &slopes[index], -change);
            }
            let step = |(band, steps): (&Band, &[f32])| {
                bounded((0..3).fold(*band, |band, axis| moved(band, axis, steps[axis])))
            };
            let next = Self {
                bands: self.bands.iter().zip(steps.chunks(3)).map(step).collect(),
                decibels: self.decibels + steps[steps.len() - 1] / NEPERS_PER_DECIBEL,
            };
            let next_loss = goal.loss(&next);
            damping *= if next_loss < loss { 0.4 } else { 6.0 };
            if next_loss < loss {
                (self, loss) = (next, next_loss);
            }
        }
        self
    }
}
