//! Finds the regular beat of a texture, as of crickets or a clock.

use super::contour::Contour;
use super::series::{centred, deviation, likeness};
use super::spectra::{add_scaled, highest, smoothed};

/// The shortest and the longest beat, in steps.
const PERIODS: [usize; 2] = [20, 1200];
/// A contour beats if it is this much like itself one period on.
const LEAST_LIKENESS: f32 = 0.25;

/// The steps on which the beats of a centred series peak, if it has a beat.
pub fn beats(series: &[f32]) -> Option<Vec<usize>> {
    let likenesses = Vec::from_iter((0..PERIODS[1].min(series.len() / 3)).map(|lag| likeness(series, lag)));
    // A peak counts by how far it rises from the dip before it.
    let rise = |lag: usize| {
        0.5 * (likenesses[lag] - likenesses[..lag].iter().copied().fold(1.0, f32::min))
            + 0.5 * likenesses[lag].min(0.0)
    };
    let best = (PERIODS[0]..likenesses.len()).map(rise).fold(0.0, f32::max);
    let is_peak = |&lag: &usize| {
        rise(lag) > 0.7 * best
            && likenesses[lag] >= highest(&likenesses[lag * 4 / 5..likenesses.len().min(lag * 6 / 5)])
    };
    let period = (PERIODS[0]..likenesses.len()).find(is_peak).filter(|_| best > 0.6 * LEAST_LIKENESS)?;
    let peak_in = |steps: std::ops::Range<usize>| {
        (steps.end < series.len()).then(|| steps.max_by(|&a, &b| series[a].total_cmp(&series[b])))?
    };
    let beats = Vec::from_iter(std::iter::successors(peak_in(0..period), |beat| {
        peak_in(beat + period * 7 / 10..beat + period * 13 / 10)
    }));
    (beats.len() >= 4).then_some(beats)
}

/// The mean of a contour over the beats, from a little before their peaks, if it has much of a shape.
pub fn pulse(powers: &[f32], beats: &[usize], period: usize, lead: usize) -> Option<Contour> {
    let starts = Vec::from_iter(
        beats.iter().filter_map(|beat| beat.checked_sub(lead)).filter(|start| start + period <= powers.len()),
    );
    let mut levels = vec![0.0; period];
    for &start in &starts {
        add_scaled(
            &mut levels,
            &Vec::from_iter(powers[start..][..period].iter().map(|power| power.sqrt())),
            1.0 / starts.len() as f32,
        );
    }
    let whole = deviation(&centred(powers.iter().map(|power| power.sqrt())));
    if deviation(&centred(levels.iter().copied())).powi(2)
        < (0.5 * LEAST_LIKENESS + 1.0 / starts.len() as f32) * whole * whole
    {
        return None;
    }
    let floor = 0.003 * highest(&levels);
    let mut pulse =
        Contour::through(smoothed(&levels, 1).iter().map(|level| (level + floor).powi(2))).outline(0.5, 14);
    pulse.normalise();
    Some(pulse)
}
