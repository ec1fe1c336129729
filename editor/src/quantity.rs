//! Numbers as people read, type and drag them.

use patchcue_nodes::{Field, Form, Scale, Unit};

const NOTES: [&str; 12] = ["C", "C#", "D", "D#", "E", "F", "F#", "G", "G#", "A", "A#", "B"];

/// A slider's travel, from position 0 to 1.
#[derive(Clone, Copy)]
pub struct Travel {
    low: f32,
    high: f32,
    is_log: bool,
    field: Field,
}

impl Travel {
    /// The field's own slider, widened if `value` lies outside it.
    pub fn new(field: &Field, value: f32) -> Self {
        let (mut low, mut high) = field.slider;
        let is_log = field.scale == Scale::Logarithmic && low > 0.0 && value >= 0.0;
        if value > high {
            (low, high) = (if is_log || low > -high { low } else { 0.0 }, value * 2.0);
        } else if value < low && !(is_log && value == 0.0) {
            low = if value > 0.0 { value / 2.0 } else { (value * 2.0).min(-high.abs()) };
        }
        Self { low: low.max(field.min), high: high.min(field.max), is_log, field: *field }
    }

    pub fn ends(&self) -> (f32, f32) {
        (self.low, self.high)
    }

    pub fn position(&self, value: f32) -> f32 {
        let position = match self.is_log {
            true => (value / self.low).ln() / (self.high / self.low).ln(),
            false => (value - self.low) / (self.high - self.low),
        };
        if position.is_nan() { 0.0 } else { position.clamp(0.0, 1.0) }
    }

    /// The value at a position, rounded to what a person would type.
    pub fn value(&self, position: f32) -> f32 {
        self.value_within(position, 3)
    }

    /// As [`Self::value`], to that many digits.
    pub fn value_within(&self, position: f32, digits: i32) -> f32 {
        let position = position.clamp(0.0, 1.0);
        let value = match self.is_log {
            true if position == 0.0 && self.field.unit == Unit::Seconds => 0.0,
            true => {
                let value = self.low * (self.high / self.low).powf(position);
                round_at(value, value, digits)
            }
            false => {
                round_at(self.low + (self.high - self.low) * position, (self.high - self.low) * 0.99, digits)
            }
        };
        fit(&self.field, value)
    }
}

/// The nearest value that the field allows.
pub fn fit(field: &Field, value: f32) -> f32 {
    // Adding zero makes -0 a plain 0.
    (if field.form == Form::Count { value.round() } else { value }).clamp(field.min, field.max) + 0.0
}

/// To three significant digits.
pub fn round(value: f32) -> f32 {
    round_at(value, value, 3)
}

fn round_at(value: f32, magnitude: f32, digits: i32) -> f32 {
    let scale = 10_f64.powf(f64::from(digits - 1) - f64::from(magnitude.abs()).log10().floor());
    if scale.is_finite() { ((f64::from(value) * scale).round() / scale) as f32 } else { value }
}

pub fn format(value: f32, unit: Unit) -> String {
    let (value, symbol) = match unit {
        Unit::Hertz if value.abs() >= 10_000.0 => (value / 1000.0, "kHz"),
        Unit::Seconds if value != 0.0 && value.abs() < 1.0 => (value * 1000.0, "ms"),
        _ => (value, unit.symbol()),
    };
    format!("{} {symbol}", round_at(value, value, 5) + 0.0).trim_end().to_owned()
}

/// The same value in other terms: a pitch as a note, a gain in decibels.
pub fn gloss(value: f32, unit: Unit) -> Option<String> {
    match unit {
        Unit::Hertz if value >= 16.0 => {
            let note = 69.0 + 12.0 * (value / 440.0).log2();
            let nearest = note.round() as usize;
            let cents = ((note - note.round()) * 100.0).round() + 0.0;
            Some(format!("{}{} {cents:+} cents", NOTES[nearest % 12], nearest / 12 - 1))
        }
        Unit::Gain if value > 0.0 => Some(format!("{:+.1} dB", 20.0 * value.log10())),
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

    #[test]
    fn travel_is_logarithmic_and_widens_to_hold_the_value() {
        let hertz = Travel::new(&Field::hertz("", 440.0), 440.0);
        assert_eq!(
            [0.0, 1.0 / 3.0, 2.0 / 3.0, 1.0].map(|at| hertz.value(at)),
            [20.0, 200.0, 2000.0, 20_000.0]
        );
        assert_eq!(Travel::new(&Field::signal("", 0.0), 660.0).ends(), (0.0, 1320.0));
    }
}
