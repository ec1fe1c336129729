//! Output that is off centre. Rumble and the first swing of a thump are off centre too, but only an
//! offset stays on one side, and does so whatever the seed.

use std::f32::consts::PI;

use patchcue_nodes::BLOCK;

use super::probes::tapped;
use super::subject::Subject;
use super::survey::{Survey, mean_and_power};
use super::trials::Trial;
use super::{Fault, Finding};
use crate::Error;
use crate::analysis::dot;
use crate::recording::channels_of;

/// A window is a quarter of the sound, within these seconds.
const WINDOW_SECONDS: [f32; 2] = [0.025, 0.08];
const MIN_WINDOWS: usize = 5;
/// The least offset is this share of the peak, within these bounds.
const LEAST_OF_PEAK: f32 = 0.07;
const LEAST: [f32; 2] = [0.001, 0.02];
/// A window leans if its offset is this share of its level.
const LEAST_SHARE: f32 = 0.05;
/// How many windows must lean one way for each that leans the other.
const MAJORITY: usize = 8;
/// Windows more than 40 dB under the loudest do not count.
const LOUD: f32 = 0.01;
const OTHER_SEEDS: u64 = 3;
const HEARD_SECONDS: f64 = 12.0;

pub fn find(subject: &Subject, survey: &Survey) -> Result<Option<Finding>, Error> {
    let trial = survey.trial;
    let channels = channels_of(&subject.plan);
    let least = (LEAST_OF_PEAK * survey.output.peak).clamp(LEAST[0], LEAST[1]);
    let Some(found) =
        of_channels(&survey.outline, channels, trial.rate).filter(|offset| offset.abs() >= least)
    else {
        return Ok(None);
    };
    let plan = subject.tapped(trial.rate)?;
    for seed in 1..=OTHER_SEEDS {
        let mut other = Trial::clone(trial);
        let mut outline = Vec::new();
        other.play.seed += seed;
        subject.listen(&plan, &other, trial.seconds, |_, channels| {
            outline.extend(channels.iter().map(mean_and_power))
        })?;
        if of_channels(&outline, channels, trial.rate).is_none_or(|offset| offset * found < 0.0) {
            return Ok(None);
        }
    }
    let mut outlines = vec![Vec::new(); subject.wiring.sites().len()];
    subject.listen(&plan, trial, HEARD_SECONDS, |script, _| {
        subject
            .probes
            .heard
            .iter()
            .for_each(|&(site, tap)| outlines[site].push(mean_and_power(&tapped(script, tap))));
    })?;
    let site = survey.trace_back(subject, |_, _, source, _| offset(&outlines[source], trial.rate).is_some());
    let message = format!("the output is off centre by {found:+.3}, which wastes headroom and thumps");
    Ok(subject.finding(Fault::DcOffset, site, message, "put a `DcBlocker` after it", Some(trial)))
}

fn of_channels(outline: &[[f32; 2]], channels: usize, rate: u32) -> Option<f32> {
    (0..channels).find_map(|channel| {
        offset(&Vec::from_iter(outline.iter().skip(channel).step_by(channels).copied()), rate)
    })
}

/// The largest offset of a signal that has one, from the mean and the power of its blocks.
fn offset(outline: &[[f32; 2]], rate: u32) -> Option<f32> {
    let [least, most] = WINDOW_SECONDS.map(|seconds| ((seconds * rate as f32) as usize).div_ceil(BLOCK));
    let width = (outline.len() / 4).clamp(least, most);
    let weights = Vec::from_iter(
        (0..width).map(|at| (PI * (at as f32 + 0.5) / width as f32).sin().powi(2) * 2.0 / width as f32),
    );
    let (means, powers): (Vec<f32>, Vec<f32>) = outline.iter().map(|&[mean, power]| (mean, power)).unzip();
    let windows = means.windows(width).zip(powers.windows(width)).step_by(width / 3);
    let mut windows =
        Vec::from_iter(windows.map(|(means, powers)| (dot(means, &weights), dot(powers, &weights).sqrt())));
    let loudest = windows.iter().fold(0_f32, |loudest, window| loudest.max(window.1));
    windows.retain(|&(_, level)| level > LOUD * loudest);
    let largest = windows.iter().map(|window| window.0).max_by(|a, b| a.abs().total_cmp(&b.abs()))?;
    let leaning =
        |side: f32| windows.iter().filter(|(mean, level)| mean * side > LEAST_SHARE * level).count();
    let [with, against] = [largest.signum(), -largest.signum()].map(leaning);
    (with >= MIN_WINDOWS.max(MAJORITY * against)).then_some(largest)
}
