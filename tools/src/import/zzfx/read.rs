//! Calls and arrays, as they are pasted from the designer or from a game's source.

use super::{Shape, Sound};
use crate::import::{ImportError, RATE, invalid};

/// The name and default of each number, in order.
const PARAMETERS: [(&str, f64); 21] = [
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
const MAX_SECONDS: f64 = 10.0;
const MAX_NUMBER: f64 = 1e9;
/// ZzFX's master volume.
const MASTER: f64 = 0.3;

pub fn read(text: &str) -> Result<Sound, ImportError> {
    let (code, comments) = split_comments(text);
    let list = list(&code)?;
    let items: Vec<_> = list.trim_end().trim_end_matches(',').split(',').map(str::trim).collect();
    if items.len() > PARAMETERS.len() {
        return invalid(format!(
            "this list has {} numbers, but a ZzFX sound has at most {}",
            items.len(),
            PARAMETERS.len()
        ));
    }
    let mut numbers = PARAMETERS.map(|parameter| parameter.1);
    for ((number, (name, _)), item) in numbers.iter_mut().zip(PARAMETERS).zip(items) {
        let (least, most) = match name {
            _ if TIMES.contains(&name) => (0.0, MAX_SECONDS),
            "shapeCurve" => (0.0, MAX_NUMBER),
            _ => (-MAX_NUMBER, MAX_NUMBER),
        };
        match item.parse() {
            _ if matches!(item, "" | "undefined") => {}
            Ok(value) if (least..=most).contains(&value) => *number = value,
            Ok(_) => return invalid(format!("ZzFX's `{name}` is {item}, outside {least} to {most}")),
            Err(_) => {
                return invalid(format!(
                    "ZzFX's `{name}` is {item:?}: write a number, or nothing for the default"
                ));
            }
        }
    }
    Ok(sound(numbers, comments.into_iter().rfind(|comment| !comment.is_empty())))
}

/// The code with its comments blanked, and their text.
fn split_comments(mut text: &str) -> (String, Vec<&str>) {
    let (mut code, mut comments) = (String::new(), Vec::new());
    while let Some((before, after)) = text.split_once('/') {
        code += before;
        let closer = match after.chars().next() {
            Some('/') => "\n",
            Some('*') => "*/",
            _ => {
                code.push('/');
                text = after;
                continue;
            }
        };
        let comment;
        (comment, text) = after[1..].split_once(closer).unwrap_or((&after[1..], ""));
        comments.push(comment.trim_matches(|c: char| c.is_whitespace() || "*/`".contains(c)));
        code.push(' ');
    }
    (code + text, comments)
}

/// What is between the brackets of the one array, or of the one call of `zzfx`.
fn list(code: &str) -> Result<&str, ImportError> {
    let is_named = |code: &str| code.to_ascii_lowercase().contains("zzfx");
    let (opener, closer) = if code.contains('[') { ('[', ']') } else { ('(', ')') };
    let Some((before, rest)) = code.split_once(opener) else { return Err(ImportError::Unrecognised) };
    let is_list = rest.trim_start().starts_with(|c: char| c.is_ascii_digit() || ",.-u[".contains(c));
    if before.contains(',') || !(is_named(before) || opener == '[' && is_list) {
        return Err(ImportError::Unrecognised);
    }
    let Some((list, after)) = rest.split_once(closer) else {
        return invalid(format!("this ZzFX sound is cut short: its `{opener}` is never closed"));
    };
    if rest.contains('[') || is_named(after) || before.to_ascii_lowercase().matches("zzfx(").count() > 1 {
        return invalid("this holds several ZzFX sounds, or a song: import one sound at a time");
    }
    Ok(list)
}

fn sound(numbers: [f64; PARAMETERS.len()], name: Option<&str>) -> Sound {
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
    ] = numbers;
    let [jump, jump_time, repeat, noise, modulation, crush, delay, sustain_level, decay, tremolo, filter] =
        rest;
    Sound {
        name: name.map(|name| name.split_whitespace().collect::<Vec<_>>().join(" ")),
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
    }
}
