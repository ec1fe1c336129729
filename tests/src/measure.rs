use std::f64::consts::TAU;

use realfft::RealFftPlanner;

/// An amplitude ratio in decibels.
pub fn db(ratio: f64) -> f64 {
    20.0 * ratio.max(1e-30).log10()
}

/// The root mean square.
pub fn rms(samples: &[f32]) -> f64 {
    (samples.iter().map(|&x| f64::from(x).powi(2)).sum::<f64>() / samples.len() as f64).sqrt()
}

/// The largest magnitude, or NaN if there is one.
pub fn peak(samples: &[f32]) -> f64 {
    samples.iter().map(|&x| f64::from(x.abs())).max_by(f64::total_cmp).unwrap_or(0.0)
}

/// The largest change from one frame to the next.
pub fn largest_step(samples: &[f32]) -> f64 {
    peak(&samples.windows(2).map(|pair| pair[1] - pair[0]).collect::<Vec<_>>())
}

/// The power of the difference against that of `expected`, in decibels.
pub fn error_db<T: Copy + Into<f64>>(actual: &[f32], expected: &[T]) -> f64 {
    assert_eq!(actual.len(), expected.len());
    let pairs = actual.iter().zip(expected).map(|(&actual, &expected)| (f64::from(actual), expected.into()));
    let (error, power) = pairs.fold((0.0, 0.0), |(error, power), (actual, expected): (f64, f64)| {
        (error + (actual - expected).powi(2), power + expected * expected)
    });
    assert!(error.is_finite(), "a sample is not finite");
    db((error / f64::max(power, 1e-20)).sqrt())
}

/// Fails unless `actual` is within `limit_db` of `expected`.
#[track_caller]
pub fn assert_close<T: Copy + Into<f64>>(actual: &[f32], expected: &[T], limit_db: f64, what: &str) {
    let error = error_db(actual, expected);
    assert!(error < limit_db, "{what}: the error is {error:.1} dB, over {limit_db} dB");
}

/// A function of time in seconds, sampled.
pub fn sampled(seconds: f64, rate: u32, mut function: impl FnMut(f64) -> f64) -> Vec<f64> {
    let rate = f64::from(rate);
    (0..(seconds * rate).round() as usize).map(|frame| function(frame as f64 / rate)).collect()
}

/// A Blackman-Harris window, whose leakage is 92 dB down.
fn windowed(samples: &[f32]) -> impl Iterator<Item = f64> {
    samples.iter().enumerate().map(|(n, &x)| {
        let turn = TAU * n as f64 / samples.len() as f64;
        let window =
            0.35875 - 0.48829 * turn.cos() + 0.14128 * (2.0 * turn).cos() - 0.01168 * (3.0 * turn).cos();
        f64::from(x) * window / (0.35875 * samples.len() as f64 / 2.0)
    })
}

/// The amplitude of the sine at `hertz`.
pub fn amplitude_at(samples: &[f32], rate: u32, hertz: f64) -> f64 {
    let step = TAU * hertz / f64::from(rate);
    let parts = windowed(samples)
        .enumerate()
        .map(|(n, x)| (x * (step * n as f64).cos(), x * (step * n as f64).sin()));
    let (real, imaginary) = parts.fold((0.0, 0.0), |sum, part| (sum.0 + part.0, sum.1 + part.1));
    f64::hypot(real, imaginary)
}

/// The amplitude of a sine in each bin. Bin `n` is at `n * rate / samples.len()` hertz.
pub fn spectrum(samples: &[f32]) -> Vec<f64> {
    let fft = RealFftPlanner::<f64>::new().plan_fft_forward(samples.len());
    let mut bins = fft.make_output_vec();
    fft.process(&mut windowed(samples).collect::<Vec<_>>(), &mut bins).expect("the lengths match");
    bins.iter().map(|bin| bin.norm()).collect()
}

/// The root mean square of what lies between two frequencies.
pub fn band_rms(samples: &[f32], rate: u32, low: f64, high: f64) -> f64 {
    const WINDOW_BANDWIDTH: f64 = 2.0044;
    let bin = |hertz: f64| (hertz * samples.len() as f64 / f64::from(rate)).round() as usize;
    let power: f64 =
        spectrum(samples)[bin(low)..bin(high)].iter().map(|amplitude| amplitude * amplitude).sum();
    (power / (2.0 * WINDOW_BANDWIDTH)).sqrt()
}

/// The frequency of the strongest sine, to a small part of a bin.
pub fn strongest_hertz(samples: &[f32], rate: u32) -> f64 {
    let bins = spectrum(samples);
    let top = (1..bins.len() - 1).max_by(|&a, &b| bins[a].total_cmp(&bins[b])).expect("there are bins");
    let [before, at, after] = [top - 1, top, top + 1].map(|bin| bins[bin].ln());
    (top as f64 + 0.5 * (before - after) / (before - 2.0 * at + after)) * f64::from(rate)
        / samples.len() as f64
}
