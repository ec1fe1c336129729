//! A list of numbers as a sound.

use super::{Shape, ZzfxCall, ZzfxVersion};
use crate::import::source::item;
use crate::import::{ImportError, RATE, invalid};

/// The name and default of each number, in order.
pub const PARAMETERS: [(&str, f64); 21] = [
    ("volume", 1.0),
    ("randomness", 0.05),
    ("frequency", 220.0),
    ("attack", 0.0),
    ("sustain", 0.0),
    ("release", 0.1),
    ("shape", 0.0),
    ("shapeCurve", 1.0),
    ("slide", 0.0),
    ("deltaSlide", 0.0),
    ("pitchJump", 0.0),
    ("pitchJumpTime", 0.0),
    ("repeatTime", 0.0),
    ("noise", 0.0),
    ("modulation", 0.0),
    ("bitCrush", 0.0),
    ("delay", 0.0),
    ("sustainVolume", 1.0),
    ("decay", 0.0),
    ("tremolo", 0.0),
    ("filter", 0.0),
];
const TIMES: [&str; 5] = ["attack", "decay", "sustain", "release", "delay"];
pub const MAX_SECONDS: f64 = 10.0;
const MAX_NUMBER: f64 = 1e9;
/// ZzFX's master volume.
const MASTER: f64 = 0.3;

/// The value of each parameter. Those named in `times` are seconds.
pub fn numbers<const N: usize>(
    items: &[&str],
    parameters: [(&str, f64); N],
    times: &[&str],
) -> Result<[f64; N], ImportError> {
    if items.len() > N {
        return invalid(format!("this list has {} numbers, but a ZzFX sound has at most {N}", items.len()));
    }
    let mut numbers = parameters.map(|parameter| parameter.1);
    for ((number, (name, _)), text) in numbers.iter_mut().zip(parameters).zip(items) {
        let (least, most) = match name {
            _ if times.contains(&name) => (0.0, MAX_SECONDS),
            "shapeCurve" => (0.0, MAX_NUMBER),
            _ => (-MAX_NUMBER, MAX_NUMBER),
        };
        match item(text) {
            Ok(None) => {}
            Ok(Some(value)) if (least..=most).contains(&value) => *number = value,
            Ok(_) => return invalid(format!("ZzFX's `{name}` is {text}, outside {least} to {most}")),
            Err(_) => {
                return invalid(format!(
                    "ZzFX's `{name}` is {text:?}: write a number, or nothing for the default"
                ));
            }
        }
    }
    Ok(numbers)
}

pub fn read(items: &[&str], version: ZzfxVersion, name: Option<String>) -> Result<ZzfxCall, ImportError> {
    let [
        volume,
        randomness,
        frequency,
        attack,
        sustain,
        release,
        shape,
        curve,
        slide,
        slide_change,
        rest @ ..,
    ] = numbers(items, PARAMETERS, &TIMES)?;
    let [jump, jump_time, repeat, noise, modulation, crush, delay, sustain_level, decay, tremolo, filter] =
        rest;
    Ok(ZzfxCall {
        name,
        volume: volume * MASTER,
        randomness,
        frequency,
        attack: if attack > 0.0 { attack } else { 9.0 / RATE },
        decay,
        sustain,
        sustain_level,
        release,
        shape: match shape {
            0.0 => Shape::Sine,
            ..=1.0 => Shape::Triangle,
            ..=2.0 => Shape::Saw,
            ..=3.0 => Shape::Tangent,
            ..=4.0 => Shape::Noise,
            _ if version == ZzfxVersion::Of2020 => Shape::Noise,
            _ => Shape::Square,
        },
        curve,
        slide: slide * 500.0,
        slide_change: slide_change * 500.0,
        jump,
        jump_time,
        repeat: Some((repeat * RATE).trunc().abs() / RATE).filter(|&seconds| seconds > 0.0),
        tremolo,
        noise,
        modulation,
        hold: (crush * 100.0).trunc().abs().max(1.0),
        delay,
        filter: filter * 2.0,
    })
}
