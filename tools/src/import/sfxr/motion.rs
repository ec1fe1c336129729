//! What the sliders do over time, in real units.

use super::Slider::*;
use super::{INNER_RATE, Program, Settings, Wave};
use crate::import::RATE;

/// The pitch, and how the sound is divided in time. Times are in frames.
pub struct Motion {
    /// The pitch on each frame up to the first repeat.
    pub hertz: Vec<f64>,
    /// The time between repeats, if there is one before the end.
    pub repeat: Option<usize>,
    /// The time of a jump that outlasts the repeats, and what multiplies `hertz` before and after it.
    pub lasting_jump: Option<(usize, [f64; 2])>,
    /// Bfxr's jumps, which multiply `hertz`.
    pub arpeggio: Option<Arpeggio>,
    /// The attack, sustain and decay.
    pub stages: [usize; 3],
    /// Shorter than the stages if the pitch falls to its limit.
    pub length: usize,
}

/// Two jumps, which are undone and made again in each cycle.
pub struct Arpeggio {
    pub cycle: usize,
    /// When in the cycle each comes, and its ratio.
    pub jumps: [(usize, f64); 2],
}

impl Arpeggio {
    fn new(settings: &Settings, length: usize, repeat: Option<usize>) -> Option<Self> {
        let repeat_speed = settings[JumpRepeat].clamp(0.0, 1.0);
        let share = (1.1 - repeat_speed) / 1.1;
        let cycle = match settings.program {
            Program::Bfxr => ((share * 20_000.0) as usize + 32).min(repeat.unwrap_or(usize::MAX)),
            Program::Bfxr2 => between(length, RATE / 50.0, repeat_speed) + 32,
            _ => return None,
        };
        let onset = |speed: f64| match settings.program {
            _ if speed == 1.0 => 0,
            Program::Bfxr => (interval(speed) as f64 * share) as usize,
            _ => (speed * cycle as f64) as usize + 32,
        };
        let jumps = [(JumpSpeed, JumpAmount), (SecondJumpSpeed, SecondJumpAmount)]
            .map(|(speed, amount)| (onset(settings[speed]), jump_ratio(settings[amount])));
        Some(Self { cycle, jumps })
    }

    pub fn ratio(&self, frame: usize) -> f64 {
        self.jumps.iter().filter(|jump| frame % self.cycle >= jump.0).map(|jump| jump.1).product()
    }
}

fn between(from: usize, to: f64, part: f64) -> usize {
    (from as f64 + (to - from as f64) * part) as usize
}

fn jump_ratio(amount: f64) -> f64 {
    1.0 / if amount >= 0.0 { (1.0 - 0.9 * amount * amount).max(0.01) } else { 1.0 + 10.0 * amount * amount }
}

/// The frames of the attack, sustain and decay.
fn stages(settings: &Settings) -> [usize; 3] {
    let frames = |slider: f64| (slider * slider * 100_000.0) as usize;
    let sliders = [Attack, Sustain, Decay].map(|stage| settings[stage]);
    if !settings.program.descends_from_as3sfxr() {
        return sliders.map(frames);
    }
    // It stretches what is very short.
    let sliders = [sliders[0].abs(), sliders[1].max(0.01), sliders[2].abs()];
    let stretch = (0.18 / sliders.iter().sum::<f64>()).max(1.0);
    let [attack, sustain, decay] = sliders.map(|slider| frames(slider * stretch));
    [attack, sustain, decay + 10]
}

/// The sliders of the first pitch and the lowest, as sfxr would have them.
fn pitch_sliders(settings: &Settings) -> [f64; 2] {
    let [start, limit] = [settings[Frequency], settings[FrequencyLimit]];
    match settings.program {
        Program::Bfxr2 if settings.wave == Wave::BitNoise => [start + 0.5, limit + 0.5],
        Program::Bfxr2 => [start, limit.max(0.0).powf(0.4) * start],
        _ => [start, limit],
    }
}

fn hertz(slider: f64) -> f64 {
    INNER_RATE * (slider * slider + 0.001) / 100.0
}

fn interval(speed: f64) -> usize {
    ((1.0 - speed).powi(2) * 20_000.0) as usize + 32
}

impl Motion {
    pub fn new(settings: &Settings) -> Self {
        let stages = stages(settings);
        let full_length = stages.iter().sum::<usize>().max(1);
        let repeat = match settings.program {
            Program::Bfxr2 => between(full_length, RATE / 10.0, settings[RepeatSpeed].clamp(0.0, 1.0)),
            _ => interval(settings[RepeatSpeed]),
        };
        let repeat = Some(repeat).filter(|&at| settings[RepeatSpeed] != 0.0 && at < full_length);

        let arpeggio = Arpeggio::new(settings, full_length, repeat);
        let has_jump = settings[JumpAmount] != 0.0 && settings[JumpSpeed] != 1.0;
        let jump = has_jump.then(|| (interval(settings[JumpSpeed]), jump_ratio(settings[JumpAmount])));
        let frames = repeat.unwrap_or(full_length);
        let (mut hertz, stops) = match &arpeggio {
            Some(arpeggio) => {
                let (jumped, stops) = sweep(settings, |frame| arpeggio.ratio(frame), frames);
                let plain = jumped.iter().enumerate().map(|(frame, hertz)| hertz / arpeggio.ratio(frame));
                (plain.collect(), stops)
            }
            None => sweep(settings, step(jump), frames),
        };
        let mut length = if stops { hertz.len() } else { full_length };
        let mut lasting_jump = None;
        // sfxr times the jump from each repeat. jsfxr times it from the start, and every repeat after
        // that begins with it.
        if let (Program::Jsfxr, Some((at, ratio)), Some(repeat)) = (settings.program, jump, repeat) {
            let next_repeat = at.next_multiple_of(repeat);
            for (start, at) in [(at - at % repeat, at % repeat), (next_repeat, 0)] {
                let (pass, stops) = sweep(settings, step(Some((at, ratio))), repeat);
                length = if stops { length.min(start + pass.len()) } else { length };
            }
            // Limits act on `hertz` alone, so it describes the longer side of the jump.
            let is_early = at < length / 2;
            hertz = sweep(settings, step(is_early.then_some((0, ratio))), repeat).0;
            lasting_jump =
                (at < length).then_some((at, if is_early { [1.0 / ratio, 1.0] } else { [1.0, ratio] }));
        }
        Self { hertz, repeat: repeat.filter(|&at| at < length), lasting_jump, arpeggio, stages, length }
    }
}

/// What one jump, on a frame and by a ratio, has made of the pitch by each frame.
fn step(jump: Option<(usize, f64)>) -> impl Fn(usize) -> f64 {
    move |frame| jump.filter(|jump| frame >= jump.0).map_or(1.0, |jump| jump.1)
}

/// The pitch on each of `frames`, and whether the sound stops sooner because it fell to its limit.
fn sweep(settings: &Settings, jumped: impl Fn(usize) -> f64, frames: usize) -> (Vec<f64>, bool) {
    let [mut pitch, lowest] = pitch_sliders(settings).map(hertz);
    let slide = settings[Slide].powi(3) * 1e-2;
    let change = settings[SlideChange].powi(3) * 1e-6;
    let mut pitches = Vec::with_capacity(frames);
    for frame in 0..frames {
        pitch *= jumped(frame) / frame.checked_sub(1).map_or(1.0, &jumped);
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
