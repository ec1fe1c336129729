//! Turns the contours of a recording into rules that go on for ever: a shared swell, a drift for each
//! layer, and a beat if there is one.

use super::beat::{beats, pulse};
use super::contour::Contour;
use super::cracks;
use super::grain::Probe;
use super::layers::refit_curves;
use super::mixture::Mixture;
use super::series::{centred, deviation, likeness};
use super::sound::{Layer, Sound};
use super::spectra::{Grid, RATE, add_scaled, highest, mean, power_decibels, smoothed};
use super::studio::Studio;
use super::view::{POINTS, STEP, audibility};
use crate::Error;
use crate::analysis::dot;

const STEPS_A_SECOND: f32 = RATE / STEP as f32;
/// What is quicker than this many steps is grain or a beat, and not a drift.
const BLOCK: usize = 48;
/// A `Wander` from -1 to 1 has a deviation of a half.
const REACH_PER_DEVIATION: f32 = 2.0;
const MOST_DECIBELS: f32 = 18.0;

#[derive(Clone)]
pub struct Texture {
    /// New values a second, of the swell that the layers share.
    pub swell_rate: f32,
    pub beat: Option<Beat>,
    /// The steps over which a level is taken for the swell and the drifts.
    block: usize,
}

/// See the fields of `Clock`.
#[derive(Clone, Copy)]
pub struct Beat {
    pub rate: f32,
    pub jitter: f32,
}

/// How one layer's level moves.
#[derive(Clone, Default)]
pub struct Motion {
    /// How far the swell takes it each way.
    pub swell_decibels: f32,
    /// How far it drifts each way by itself, and how many new values that takes in a second.
    pub drift_decibels: f32,
    pub drift_rate: f32,
    /// Its power over one beat, if it follows that.
    pub pulse: Option<Contour>,
}

/// The level of each block of powers, about their mean.
fn slow_levels(powers: &[f32], block: usize) -> Vec<f32> {
    // The mean of the roots, which one spike moves less.
    let roots = Vec::from_iter(powers.iter().map(|power| power.sqrt()));
    let means = Vec::from_iter(roots.chunks_exact(block).map(|roots| mean(roots).powi(2)));
    let floor = 1e-3 * highest(&means);
    centred(means.iter().map(|power| power_decibels(power + floor)))
}

/// The rate of the `Wander` that forgets its past as soon as these levels do.
fn wander_rate(levels: &[f32], block: usize) -> f32 {
    let half_life = (1..levels.len()).find(|&lag| likeness(levels, lag) < 0.5).unwrap_or(1);
    0.75 * STEPS_A_SECOND / (half_life * block) as f32
}

/// Gives each layer a motion in place of its contour, which becomes flat at its mean.
pub fn learn(sound: &mut Sound, steps: usize) {
    let mut contours =
        Vec::from_iter(sound.layers.iter().map(|layer| layer.contour.values()[..steps].to_vec()));
    let heard = |(layer, powers): (&Layer, &Vec<f32>)| {
        (mean(powers) * (0..POINTS).map(|point| layer.spectrum[point] * audibility(point)).sum::<f32>())
            .sqrt()
    };
    let weights = Vec::from_iter(sound.layers.iter().zip(&contours).map(heard));
    let blend = |series: &[Vec<f32>]| {
        let mut sum = vec![0.0; series[0].len()];
        series
            .iter()
            .zip(&weights)
            .for_each(|(series, weight)| add_scaled(&mut sum, series, weight / weights.iter().sum::<f32>()));
        sum
    };

    let quick = |powers: &Vec<f32>| {
        let usual = mean(powers).max(1e-20);
        centred(smoothed(powers, 2).iter().map(|power| (power / usual).sqrt()))
    };
    let beats = beats(&blend(&Vec::from_iter(contours.iter().map(quick))));
    let mut beat = None;
    let mut block = BLOCK;
    if let Some(beats) = beats {
        let gaps = Vec::from_iter(beats.windows(2).map(|pair| (pair[1] - pair[0]) as f32));
        let period = mean(&gaps);
        // Two uniform delays differ by this deviation.
        let jitter = deviation(&centred(gaps.iter().copied())) / period / 0.41;
        for (layer, powers) in sound.layers.iter_mut().zip(&contours) {
            layer.motion.pulse = pulse(powers, &beats, period as usize, (0.35 * period) as usize);
        }
        if sound.layers.iter().any(|layer| layer.motion.pulse.is_some()) {
            beat = Some(Beat { rate: STEPS_A_SECOND / period, jitter: (0.7 * jitter).min(1.0) });
            // Two beats, so that it matters little where an uneven one falls.
            block = period as usize * BLOCK.div_ceil(period as usize).max(2);
        }
    }

    let cracks = if beat.is_none() { cracks::take_out(&sound.layers, &mut contours) } else { None };
    let levels = Vec::from_iter(contours.iter().map(|powers| slow_levels(powers, block)));
    let swell = blend(&levels);
    for ((layer, mut levels), powers) in sound.layers.iter_mut().zip(levels).zip(&contours) {
        let slope = (dot(&levels, &swell) / (dot(&swell, &swell) + 1e-9)).max(0.0);
        add_scaled(&mut levels, &swell, -slope);
        layer.motion.swell_decibels = (REACH_PER_DEVIATION * slope * deviation(&swell)).min(MOST_DECIBELS);
        layer.motion.drift_decibels = (REACH_PER_DEVIATION * deviation(&levels)).min(MOST_DECIBELS);
        layer.motion.drift_rate = wander_rate(&levels, block);
        layer.flatten(mean(powers));
    }
    sound.layers.extend(cracks);
    sound.texture = Some(Texture { swell_rate: wander_rate(&swell, block), beat, block });
}

impl Motion {
    /// What it multiplies a layer's mean power by.
    pub fn power(&self) -> f32 {
        let of_wander = |decibels: f32| {
            // Near enough the mean of a level that is uniform, but for its rounded corners.
            let nepers = (0.87 * decibels * std::f32::consts::LN_10 / 10.0).max(1e-3);
            nepers.sinh() / nepers
        };
        of_wander(self.swell_decibels)
            * of_wander(self.drift_decibels)
            * self.pulse.as_ref().map_or(1.0, |pulse| mean(&pulse.values()))
    }
}

/// Renders the texture, and corrects how far each layer moves and the mean spectrum.
pub fn correct(
    sound: &mut Sound,
    mixture: &Mixture,
    recording: &[f32],
    studio: &Studio,
) -> Result<(), Error> {
    let takes = ((20.0 * RATE) as usize).div_ceil(recording.len()).min(12);
    let probes =
        Vec::from_iter((0..sound.layers.len()).map(|layer| Probe::new(mixture, 1, &sound.layers, layer)));
    let frames = recording.len() / mixture.views[1].hop();
    let block = sound.texture.as_ref().map_or(BLOCK, |texture| texture.block) * STEP / mixture.views[1].hop();
    let fine = &mixture.views[2];
    let measure = |samples: &[f32]| {
        let grids: Vec<Grid> = mixture.grids(samples);
        let depths = Vec::from_iter(
            probes.iter().map(|probe| deviation(&slow_levels(&probe.ratios(&grids)[..frames], block))),
        );
        (depths, Vec::from_iter(grids[2].iter().map(|row| mean(row))))
    };
    let (wanted_depths, wanted_powers) = measure(recording);
    let mut depths = vec![1e-3; probes.len()];
    let mut powers = vec![0.0; wanted_powers.len()];
    for take in studio.takes(sound, takes, recording.len(), measure)? {
        add_scaled(&mut depths, &take.0, 1.0 / takes as f32);
        add_scaled(&mut powers, &take.1, 1.0 / takes as f32);
    }
    let floor = 1e-6 * highest(&wanted_powers);
    let at_point = |point: usize, powers: &[f32]| {
        fine.mixing.iter().zip(powers).map(|(row, power)| row[point] * (power + floor)).sum::<f32>() + 1e-30
    };
    for ((layer, wanted), heard) in sound.layers.iter_mut().zip(wanted_depths).zip(depths) {
        let ratio = (wanted / heard).clamp(0.4, 1.3);
        layer.motion.swell_decibels = (layer.motion.swell_decibels * ratio).min(MOST_DECIBELS);
        layer.motion.drift_decibels = (layer.motion.drift_decibels * ratio).min(MOST_DECIBELS);
        for (point, power) in layer.spectrum.iter_mut().enumerate() {
            *power *= (at_point(point, &wanted_powers) / at_point(point, &powers)).clamp(0.1, 10.0);
        }
    }
    refit_curves(mixture, &mut sound.layers);
    Ok(())
}
