//! Numbers as people read and type them.

use patchcue_nodes::{Field, Form, Unit};
use patchcue_tools::analysis::decibels;
use patchcue_tools::edit::travel::round_at;

const NOTES: [&str; 12] = ["C", "C#", "D", "D#", "E", "F", "F#", "G", "G#", "A", "A#", "B"];

pub fn format(value: f32, unit: Unit) -> String {
    let (value, symbol) = match unit {
        Unit::Hertz if value.abs() >= 10_000.0 => (value / 1000.0, "kHz"),
        Unit::Seconds if value != 0.0 && value.abs() < 1.0 => (value * 1000.0, "ms"),
        _ => (value, unit.symbol()),
    };
    format!("{} {symbol}", round_at(value, value, 5) + 0.0).trim_end().to_owned()
}

/// Whether it is a part of a whole, to be read in percent. A parameter's field has no name, and is
/// shown as the game gives it.
pub fn is_share(face: &Field) -> bool {
    face.unit == Unit::None
        && face.form != Form::Count
        && face.min >= -1.0
        && face.max <= 1.0
        && !face.name.is_empty()
}

/// A value of a field, to `digits` digits. A level is in decibels.
pub fn show(value: f32, face: &Field, digits: i32) -> String {
    match face.unit {
        Unit::Gain if value <= 0.0 => "-inf dB".into(),
        Unit::Gain => format!("{} dB", round_at(decibels(value), 10.0, 3) + 0.0),
        _ if is_share(face) => format!("{} %", round_at(value * 100.0, 10.0, digits.min(3)) + 0.0),
        unit => format(round_at(value, value, digits), unit),
    }
}

/// A constant or a range, as it can be typed again.
pub fn describe(ends: [f32; 2], face: &Field) -> String {
    join(ends.map(|end| show(end, face, 5)), " to ")
}

fn join([low, high]: [String; 2], word: &str) -> String {
    match (low.split_once(' '), high.split_once(' ')) {
        _ if low == high => high,
        (Some((number, a)), Some((_, b))) if a == b => format!("{number}{word}{high}"),
        _ => format!("{low}{word}{high}"),
    }
}

/// Shorter and shorter ways to write it, for a narrow place: rounded, and then without its unit.
pub fn abbreviations(ends: [f32; 2], face: &Field) -> [String; 3] {
    let rounded = match ends {
        [low, high] if low == -high && low != high => format!("±{}", show(high, face, 3)),
        _ => join(ends.map(|end| show(end, face, if end.abs() < 1000.0 { 3 } else { 4 })), "–"),
    };
    let tight = rounded.replace(' ', "");
    // Only a prefix must stay, since the number means another thing without it.
    let bare =
        if tight.ends_with("ms") { &tight } else { tight.trim_end_matches(face.unit.symbol()) }.to_owned();
    [rounded, tight, bare]
}

/// Reads a value of a field. A bare number is in the unit that is shown, but from above 0 to 1 it is
/// the level or the share itself, as a file has it. So is any number after an `x`.
pub fn read(text: &str, face: &Field) -> Result<f32, String> {
    let text = text.trim();
    if let Some(factor) = text.strip_prefix(['x', '×']) {
        return parse(factor, Unit::None);
    }
    if face.unit == Unit::Gain && text.starts_with("-inf") {
        return Ok(0.0);
    }
    let value = parse(text, face.unit)?;
    let is_bare = text.ends_with(|last: char| last.is_ascii_digit());
    match face.unit {
        Unit::Gain if is_bare && (value <= 0.0 || value > 1.0 || text.starts_with('+')) => {
            parse(&format!("{text}dB"), Unit::Gain)
        }
        _ if is_bare && is_share(face) && value.abs() > 1.0 => Ok(value / 100.0),
        _ => Ok(value),
    }
}

/// The same value in other terms: a pitch as a note, a level as a factor.
pub fn gloss(value: f32, unit: Unit) -> Option<String> {
    match unit {
        Unit::Hertz if value >= 16.0 => {
            let note = 69.0 + 12.0 * (value / 440.0).log2();
            let nearest = note.round() as usize;
            let cents = ((note - note.round()) * 100.0).round() + 0.0;
            Some(format!("{}{} {cents:+} cents", NOTES[nearest % 12], nearest / 12 - 1))
        }
        Unit::Gain => Some(format!("A factor of {}", round_at(value, value, 3))),
        _ => None,
    }
}

/// Reads `440`, `0,5`, `1.2k`, `120ms`, `-6dB`, `50%` or `C5` as a value in `unit`.
pub fn parse(text: &str, unit: Unit) -> Result<f32, String> {
    let typed = text.trim();
    let text: String = typed.to_lowercase().replace('−', "-").replace(',', ".").split_whitespace().collect();
    if let Some(hertz) = note(&text).filter(|_| matches!(unit, Unit::Hertz | Unit::None)) {
        return Ok(round_at(hertz, hertz, 5));
    }
    let digits = text.trim_end_matches(|c: char| c.is_alphabetic() || matches!(c, '%' | '/'));
    let number = digits.parse::<f64>().map_err(|_| format!("“{typed}” is not a number."))?;
    let whole = digits.trim_start_matches(['-', '+']).split_once('.');
    if typed.contains(',') && whole.is_some_and(|(whole, rest)| rest.len() == 3 && !matches!(whole, "" | "0"))
    {
        return Err(format!(
            "“{typed}” could be {number} or {}: leave the comma out, or use a point.",
            digits.replace('.', "")
        ));
    }
    let value = match (&text[digits.len()..], unit) {
        (suffix, _) if suffix.is_empty() || suffix == unit.symbol().to_lowercase() => number,
        ("k", _) | ("khz", Unit::Hertz | Unit::PerSecond | Unit::None) => number * 1000.0,
        ("hz", Unit::PerSecond | Unit::None) | ("s", Unit::None) => number,
        ("ms", Unit::Seconds | Unit::None) => number / 1000.0,
        ("%", Unit::Gain | Unit::Turns | Unit::None) | ("ct", Unit::Semitones) => number / 100.0,
        ("st", Unit::Cents) => number * 100.0,
        ("db", Unit::Gain | Unit::None) => {
            let gain = 10_f64.powf(number / 20.0) as f32;
            round_at(gain, gain, 4).into()
        }
        (suffix, _) => return Err(format!("“{suffix}” is not a unit of this value.")),
    } as f32;
    value.is_finite().then_some(value).ok_or_else(|| format!("“{typed}” is too large."))
}

fn note(text: &str) -> Option<f32> {
    let mut chars = text.chars();
    let letter = chars.next()?.to_ascii_uppercase().to_string();
    let semitone = NOTES.iter().position(|name| *name == letter)? as f32;
    let rest = chars.as_str();
    let (shift, octave) = match (rest.strip_prefix(['#', '♯']), rest.strip_prefix(['b', '♭'])) {
        (Some(octave), _) => (1.0, octave),
        (_, Some(octave)) => (-1.0, octave),
        _ => (0.0, rest),
    };
    let octave = octave.parse::<i8>().ok().filter(|octave| (-2..=10).contains(octave))?;
    Some(440.0 * ((semitone + shift - 9.0) / 12.0 + f32::from(octave) - 4.0).exp2())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn levels_and_shares_are_typed_as_they_are_shown() {
        let level = Field::gain("gain", 1.0);
        for (text, value) in
            [("-6", 0.5012), ("0", 1.0), ("6", 1.995), ("0.5", 0.5), ("x30", 30.0), ("-inf dB", 0.0)]
        {
            assert_eq!(read(text, &level), Ok(value), "{text}");
        }
        assert_eq!(describe([0.5, 1.0], &level), "-6 to 0 dB");
        let mix = Field::fraction("mix", 0.0);
        assert_eq!(
            [read("35", &mix), read("0.35", &mix), read(&describe([0.35; 2], &mix), &mix)],
            [Ok(0.35), Ok(0.35), Ok(0.35)]
        );
    }

    #[test]
    fn values_are_read_as_people_type_them() {
        for (text, unit, value) in [
            ("C5", Unit::Hertz, 523.25),
            ("bb3", Unit::Hertz, 233.08),
            ("120ms", Unit::Seconds, 0.12),
            ("30 m", Unit::Metres, 30.0),
            ("1.2k", Unit::Hertz, 1200.0),
            ("1,5 kHz", Unit::Hertz, 1500.0),
            ("-6dB", Unit::Gain, 0.5012),
            ("−6 dB", Unit::Decibels, -6.0),
            ("0,5", Unit::None, 0.5),
            ("0,125", Unit::None, 0.125),
            ("1e3", Unit::Hertz, 1000.0),
            ("25%", Unit::None, 0.25),
        ] {
            assert_eq!(parse(text, unit), Ok(value), "{text}");
            assert_eq!(parse(&format(value, unit), unit), Ok(value), "{text}");
        }
        for text in ["", "NaN", "inf", "1e99", "120ms", "1,200", "H5"] {
            assert!(parse(text, Unit::Hertz).is_err(), "{text}");
        }
    }
}
