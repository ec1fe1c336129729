//! Splits a sound into layers, and makes each simple enough to write and to edit.
//!
//! It starts as a non-negative factorisation, with a value for every step and point. Knots are then pruned,
//! and each spectrum becomes a few bands, for as long as that costs little.

use patchcue_nodes::kinds::equaliser::MAX_BANDS;
use rayon::prelude::*;

use super::contour::Contour;
use super::cost::{BAND, awake_share};
use super::curve::{Curve, Goal};
use super::mixture::{Axis, Mixture};
use super::sound::{Layer, Source};
use super::spectra::{highest, mean, quantile};
use super::view::{POINTS, audibility};
use crate::{Error, Progress};

/// What a knot and a band must be worth, and what closing a knot and dropping layers may cost, in the mixture's unit.
const KNOT_WORTH: f32 = 1e-3;
const BAND_WORTH: f32 = 4e-3;
const CLOSING_COST: f32 = 2e-4;
const IDLE_COST: f32 = 5e-3;
const MERGING_COST: f32 = 0.035;

/// Layers of steady noise, each in its own part of the spectrum, that together are about as loud as the sound.
pub fn first_guess(mixture: &Mixture, count: usize) -> Vec<Layer> {
    let view = &mixture.views[2];
    let white = view.bands_of(&[1.0; POINTS]);
    let means = Vec::from_iter(mixture.wanted(2).iter().map(|row| mean(row)));
    let of_point = |point: usize, values: &[f32]| {
        view.mixing.iter().zip(values).map(|(row, value)| row[point] * value).sum::<f32>() + 1e-30
    };
    let powers = Vec::from_iter((0..POINTS).map(|point| of_point(point, &means) / of_point(point, &white)));
    // Where each point lies, from 0 to 1, along an axis that gives the loud parts more room.
    let room = Vec::from_iter((0..POINTS).map(|point| (powers[point] * audibility(point)).powf(0.15)));
    let place = |point: usize| room[..point].iter().sum::<f32>() / room.iter().sum::<f32>();
    let layer = |index: usize| {
        let bump =
            |point: usize| (-1.5 * (place(point) * count as f32 - index as f32 - 0.5).powi(2)).exp() + 0.02;
        let spectrum = (0..POINTS).map(|point| powers[point] * bump(point)).collect();
        Layer::new(Source::Noise, Contour::through(vec![1.0; mixture.steps]), spectrum)
    };
    (0..count).map(layer).collect()
}

/// Moves the contours toward the recording, and returns the loss before that.
fn follow_in_time(mixture: &Mixture, layers: &mut [Layer]) -> f32 {
    let (loss, pulls) = mixture.pulls(layers, Axis::Time);
    for (layer, pull) in layers.iter_mut().zip(&pulls) {
        layer.contour.follow(pull);
        layer.contour.limit(layer.slopes());
        layer.normalise();
    }
    loss
}

/// As [`follow_in_time`], for the spectra. They then no longer are those of the curves.
fn follow_in_pitch(mixture: &Mixture, layers: &mut [Layer]) -> f32 {
    let (loss, pulls) = mixture.pulls(layers, Axis::Pitch);
    for (layer, pull) in layers.iter_mut().zip(&pulls) {
        for ((power, wanted), heard) in layer.spectrum.iter_mut().zip(&pull.wanted).zip(&pull.heard) {
            *power *= (wanted / heard).clamp(0.1, 10.0);
        }
        let least = (1e-9 * highest(&layer.spectrum)).max(1e-18);
        layer.spectrum.iter_mut().for_each(|power| *power = power.max(least));
    }
    loss
}

/// Moves contours and spectra in turn, and returns the loss.
pub fn settle(
    mixture: &Mixture,
    layers: &mut [Layer],
    rounds: usize,
    progress: &Progress,
) -> Result<f32, Error> {
    let mut loss = 0.0;
    for _ in 0..rounds {
        progress.advance(0.0)?;
        follow_in_time(mixture, layers);
        loss = follow_in_pitch(mixture, layers);
    }
    Ok(loss)
}

/// Prunes knots until there are at most `most`, and each is worth having.
pub fn prune(mixture: &Mixture, layers: &mut [Layer], most: usize, progress: &Progress) -> Result<(), Error> {
    loop {
        let (loss, pulls) = mixture.pulls(layers, Axis::Time);
        let worths =
            Vec::from_iter(layers.iter().zip(&pulls).map(|(layer, pull)| layer.contour.worths(pull)));
        let all = Vec::from_iter(worths.concat().into_iter().filter(|worth| worth.is_finite()));
        let least_worth = KNOT_WORTH * mixture.unit(loss);
        let excess =
            all.len().saturating_sub(most).max(all.iter().filter(|&&worth| worth < least_worth).count());
        if excess == 0 {
            return Ok(());
        }
        // Near the end each removal matters more, so fewer are made at once.
        let at_once = if all.len() > 3 * most { 0.7 } else { 0.25 };
        let limit = quantile(&all, (excess as f32 / all.len() as f32).min(at_once));
        for ((layer, worths), pull) in layers.iter_mut().zip(&worths).zip(&pulls) {
            layer.contour.prune(worths, limit);
            layer.contour.nudge(pull);
        }
        follow_in_time(mixture, layers);
        settle(mixture, layers, 2, progress)?;
    }
}

/// Adds knots where they are missed and prunes again, so that they move to where they matter.
pub fn exchange(
    mixture: &Mixture,
    layers: &mut [Layer],
    most: usize,
    rounds: usize,
    progress: &Progress,
) -> Result<(), Error> {
    for _ in 0..rounds {
        let (loss, pulls) = mixture.pulls(layers, Axis::Time);
        for (layer, pull) in layers.iter_mut().zip(&pulls) {
            layer.contour.grow(pull, KNOT_WORTH * mixture.unit(loss));
        }
        settle(mixture, layers, 3, progress)?;
        prune(mixture, layers, most, progress)?;
    }
    Ok(())
}

/// Drops each layer that the others can stand in for.
pub fn merge(mixture: &Mixture, layers: &mut Vec<Layer>, progress: &Progress) -> Result<(), Error> {
    let whole = settle(mixture, layers, 2, progress)?;
    while !layers.is_empty() {
        let without = |index: usize| {
            let mut rest = layers.clone();
            rest.remove(index);
            Ok((settle(mixture, &mut rest, 6, progress)?, rest))
        };
        let trials = (0..layers.len()).into_par_iter().map(without).collect::<Result<Vec<_>, Error>>()?;
        match trials.into_iter().min_by(|a, b| a.0.total_cmp(&b.0)) {
            Some((loss, rest)) if loss < whole + MERGING_COST * mixture.unit(whole) => *layers = rest,
            _ => break,
        }
    }
    Ok(())
}

/// Drops each layer that would not be missed. One may have had a use that its curve cannot keep.
pub fn drop_idle(mixture: &Mixture, layers: &mut Vec<Layer>) {
    let whole = mixture.pulls(layers, Axis::Pitch).0;
    for index in (0..layers.len()).rev() {
        let layer = layers.remove(index);
        if mixture.pulls(layers, Axis::Pitch).0 > whole + IDLE_COST * mixture.unit(whole) {
            layers.insert(index, layer);
        }
    }
}

/// Lets each layer be silent where it is not heard.
pub fn close(mixture: &Mixture, layers: &mut [Layer]) {
    for index in 0..layers.len() {
        let (loss, pulls) = mixture.pulls(layers, Axis::Time);
        layers[index].contour.close(&pulls[index], CLOSING_COST * mixture.unit(loss));
    }
}

/// Gives the layers curves in place of their spectra. Each band goes where it helps most, until the
/// bands cost `budget` to render.
pub fn draw_curves(
    mixture: &Mixture,
    layers: &mut [Layer],
    mut budget: f32,
    progress: &Progress,
) -> Result<(), Error> {
    let (loss, pulls) = mixture.pulls(layers, Axis::Pitch);
    let loss = mixture.unit(loss);
    let series = |pull| {
        let goal = Goal::new(pull);
        let curves = std::iter::successors(Some(Curve::flat(&goal)), |curve| {
            (!progress.is_cancelled()).then(|| curve.grown(&goal))
        });
        Vec::from_iter(curves.take(MAX_BANDS + 1).map(|curve| (goal.loss(&curve), curve)))
    };
    let series: Vec<_> = pulls.par_iter().map(series).collect();
    progress.advance(0.0)?;
    let costs = Vec::from_iter(layers.iter().map(|layer| BAND * awake_share(layer)));
    let mut counts = vec![0; layers.len()];
    loop {
        // One band may help only along with the next.
        let gain = |index: usize| {
            let losses = &series[index][counts[index]..];
            (1..losses.len().min(4))
                .map(|added| (losses[0].0 - losses[added].0) / added as f32)
                .fold(0.0, f32::max)
        };
        let worthwhile =
            (0..layers.len()).filter(|&index| gain(index) > BAND_WORTH * loss && costs[index] <= budget);
        let Some(best) = worthwhile.max_by(|&a, &b| (gain(a) / costs[a]).total_cmp(&(gain(b) / costs[b])))
        else {
            break;
        };
        counts[best] += 1;
        budget -= costs[best];
    }
    for ((layer, series), count) in layers.iter_mut().zip(&series).zip(counts) {
        layer.set_curve(series[count].1.clone());
    }
    Ok(())
}

/// Moves the knots and the bands that the layers have toward the recording.
pub fn polish(
    mixture: &Mixture,
    layers: &mut [Layer],
    rounds: usize,
    progress: &Progress,
) -> Result<(), Error> {
    for _ in 0..rounds {
        progress.advance(0.0)?;
        follow_in_pitch(mixture, layers);
        follow_in_pitch(mixture, layers);
        refit_curves(mixture, layers);
        follow_in_time(mixture, layers);
        for (layer, pull) in mixture.pulls(layers, Axis::Time).1.iter().enumerate() {
            layers[layer].contour.nudge(pull);
        }
        follow_in_time(mixture, layers);
    }
    Ok(())
}

/// Moves each layer's bands toward its spectrum.
pub fn refit_curves(mixture: &Mixture, layers: &mut [Layer]) {
    let pulls = mixture.pulls(layers, Axis::Pitch).1;
    layers
        .par_iter_mut()
        .zip(&pulls)
        .for_each(|(layer, pull)| layer.set_curve(layer.curve.clone().fitted(&Goal::new(pull), 4)));
}
