//! Length, peak and loudness, by ITU-R BS.1770.

use ebur128::{EbuR128, Mode};

use super::{decibels, peak};
use crate::{Error, Recording};

/// The window over which loudness is taken, in seconds.
const WINDOW: f64 = 0.4;

/// How long and how loud a sound is. The levels of silence are minus infinity.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Levels {
    /// Its length.
    pub seconds: f64,
    /// Its highest sample, in dBFS.
    pub peak: f32,
    /// Its highest point between samples too, in dBTP.
    pub true_peak: f32,
    /// Its integrated loudness in LUFS, as a file of its channels measures. A sound under 400 ms is
    /// taken with silence after it.
    pub loudness: f32,
}

impl Levels {
    /// Measures audio in memory. It fails if the rate or the channels are out of range.
    pub fn of(recording: &Recording) -> Result<Self, Error> {
        let mut meter = Meter::new(recording.channels, recording.rate, true)?;
        meter.add(&recording.samples)?;
        meter.finish()
    }
}

/// Measures audio as it streams by.
pub(crate) struct Meter {
    meter: EbuR128,
    samples: u64,
    peak: f32,
}

impl Meter {
    /// The true peak costs more than all the rest. Without it, the highest sample stands in.
    pub fn new(channels: usize, rate: u32, finds_true_peak: bool) -> Result<Self, Error> {
        let mode = if finds_true_peak { Mode::I | Mode::TRUE_PEAK } else { Mode::I };
        Ok(Self { meter: EbuR128::new(channels as u32, rate, mode).map_err(failed)?, samples: 0, peak: 0.0 })
    }

    pub fn add(&mut self, samples: &[f32]) -> Result<(), Error> {
        self.samples += samples.len() as u64;
        self.peak = self.peak.max(peak(samples));
        self.meter.add_frames_f32(samples).map_err(failed)
    }

    pub fn finish(mut self) -> Result<Levels, Error> {
        let channels = self.meter.channels();
        let rate = f64::from(self.meter.rate());
        let seconds = (self.samples / u64::from(channels)) as f64 / rate;
        // The extra millisecond covers the meter's rounding of its window.
        let missing = ((WINDOW + 0.001 - seconds) * rate) as usize;
        self.meter.add_frames_f32(&vec![0.0; missing * channels as usize]).map_err(failed)?;
        let true_peaks = (0..channels).flat_map(|channel| self.meter.true_peak(channel));
        Ok(Levels {
            seconds,
            peak: decibels(self.peak),
            true_peak: decibels(true_peaks.fold(self.peak, |most, peak| most.max(peak as f32))),
            loudness: self.meter.loudness_global().map_err(failed)? as f32,
        })
    }
}

fn failed(error: ebur128::Error) -> Error {
    Error::Call(format!("loudness cannot be measured: {error}"))
}
