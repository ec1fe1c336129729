//! What the sliders do over time, in real units.

use super::Slider::*;
use super::{INNER_RATE, Program, Settings};

/// The pitch, and how the sound is divided in time. Times are in frames.
pub struct Motion {
    /// The pitch on each frame up to the first repeat.
    pub hertz: Vec<f64>,
    /// The time between repeats, if there is one before the end.
    pub repeat: Option<usize>,
    /// The time of a jump that outlasts the repeats, and what multiplies `hertz` before and after it.
    pub lasting_jump: Option<(usize, [f64; 2])>,
    /// The attack, sustain and decay.
    pub stages: [usize; 3],
    /// Shorter than the stages if the pitch falls to its limit.
    pub length: usize,
}

fn hertz(slider: f64) -> f64 {
    INNER_RATE * (slider * slider + 0.001) / 100.0
}

fn interval(speed: f64) -> usize {
    ((1.0 - speed).powi(2) * 20_000.0) as usize + 32
}

impl Motion {
    pub fn new(settings: &Settings) -> Self {
        let stages = [Attack, Sustain, Decay].map(|stage| (settings[stage].powi(2) * 100_000.0) as usize);
        let full_length = stages.iter().sum::<usize>().max(1);
        let repeat = Some(interval(settings[RepeatSpeed]))
            .filter(|&at| settings[RepeatSpeed] != 0.0 && at < full_length);

        let amount = settings[JumpAmount];
        let ratio = 1.0
            / if amount >= 0.0 {
                (1.0 - 0.9 * amount * amount).max(0.01)
            } else {
                1.0 + 10.0 * amount * amount
            };
        let jump =
            (amount != 0.0 && settings[JumpSpeed] != 1.0).then(|| (interval(settings[JumpSpeed]), ratio));
        let (mut hertz, stops) = sweep(settings, jump, repeat.unwrap_or(full_length));
        let mut length = if stops { hertz.len() } else { full_length };
        let mut lasting_jump = None;
        // sfxr times the jump from each repeat. jsfxr times it from the start, and every repeat after
        // that begins with it.
        if let (Program::Jsfxr, Some((at, ratio)), Some(repeat)) = (settings.program, jump, repeat) {
            let next_repeat = at.next_multiple_of(repeat);
            for (start, at) in [(at - at % repeat, at % repeat), (next_repeat, 0)] {
                let (pass, stops) = sweep(settings, Some((at, ratio)), repeat);
                length = if stops { length.min(start + pass.len()) } else { length };
            }
            // Limits act on `hertz` alone, so it describes the longer side of the jump.
            let is_early = at < length / 2;
            hertz = sweep(settings, is_early.then_some((0, ratio)), repeat).0;
            lasting_jump =
                (at < length).then_some((at, if is_early { [1.0 / ratio, 1.0] } else { [1.0, ratio] }));
        }
        Self { hertz, repeat: repeat.filter(|&at| at < length), lasting_jump, stages, length }
    }
}

/// The pitch on each of `frames`, and whether the sound stops sooner because it fell to its limit.
fn sweep(settings: &Settings, jump: Option<(usize, f64)>, frames: usize) -> (Vec<f64>, bool) {
    let (mut pitch, lowest) = (hertz(settings[Frequency]), hertz(settings[FrequencyLimit]));
    let (slide, change) = (settings[Slide].powi(3) * 1e-2, settings[SlideChange].powi(3) * 1e-6);
    let mut pitches = Vec::with_capacity(frames);
    for frame in 0..frames {
        pitch *= jump.filter(|jump| jump.0 == frame).map_or(1.0, |jump| jump.1);
        pitch /= (1.0 - slide - change * (frame + 1) as f64).max(0.01);
        let stops = pitch < lowest && settings[FrequencyLimit] > 0.0;
        pitch = pitch.clamp(lowest, f64::MAX);
        // A cycle lasts a whole number of inner frames, which is audible only in a held pitch.
        let period = INNER_RATE / pitch;
        let period = if slide == 0.0 && change == 0.0 { period.floor() } else { period };
        pitches.push(INNER_RATE / period.max(8.0));
        if stops {
            return (pitches, true);
        }
    }
    (pitches, false)
}

/// A filter's coefficient on each frame: multiplied by `ratio` each time, and held to its range.
pub fn coefficients(first: f64, ratio: f64, least: f64, frames: usize) -> impl Iterator<Item = f64> + Clone {
    std::iter::successors(Some(first), move |last| Some((last * ratio).clamp(least, 0.1)))
        .skip(1)
        .take(frames)
}
