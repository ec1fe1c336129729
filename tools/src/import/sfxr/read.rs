//! The three ways in which settings are saved.

use serde_json::{Map, Value};

use super::Slider::{self, *};
use super::{Program, SLIDERS, Settings, Wave};
use crate::import::{ImportError, RATE, invalid};

/// Sliders travel from -1 to 1, but mutation takes them a little further.
const FURTHEST: f64 = 2.0;
/// A byte for the wave, and a float for each slider but the volume.
const BASE58_BYTES: usize = 1 + 4 * (SLIDERS.len() - 1);
/// The volume of jsfxr's generators, and of its own converter from base-58 text to WAV.
const SHARED_VOLUME: f64 = 0.25;
/// A longer word can only be meant as base-58 text.
const LONGEST_NAME: usize = 48;
/// Keys that jsfxr writes and that do not affect the sound.
const IDLE_KEYS: [&str; 5] = ["oldParams", "p_vib_delay", "ctime", "mtime", "preset"];

impl Settings {
    fn new(program: Program, wave: f64) -> Result<Self, ImportError> {
        let waves = [Wave::Square, Wave::Saw, Wave::Sine, Wave::Noise];
        let Some((_, wave)) = (0..).zip(waves).find(|&(number, _)| f64::from(number) == wave) else {
            return invalid(format!(
                "`wave_type` is {wave}, but the waves are 0 (square), 1 (saw), 2 (sine) and 3 (noise)"
            ));
        };
        Ok(Self {
            program,
            wave,
            sliders: SLIDERS.map(|slider| slider.1),
            sample_rate: RATE,
            losses: Vec::new(),
        })
    }

    fn set(&mut self, index: usize, value: f64) -> Result<(), ImportError> {
        if !(-FURTHEST..=FURTHEST).contains(&value) {
            return invalid(format!("`{}` is {value:?}, far outside its slider's -1 to 1", SLIDERS[index].0));
        }
        self.sliders[index] = value;
        Ok(())
    }
}

/// One field of a settings file.
enum Stored {
    /// A slider, and the first version that has it.
    Since(u8, Slider),
    /// Bytes that sfxr saves and never uses.
    Unused(usize),
}

#[rustfmt::skip]
const LAYOUT: &[Stored] = {
    use Stored::{Since, Unused};
    &[
        Since(102, Volume),
        Since(100, Frequency), Since(100, FrequencyLimit), Since(100, Slide), Since(101, SlideChange),
        Since(100, Duty), Since(100, DutySweep),
        Since(100, VibratoDepth), Since(100, VibratoSpeed), Unused(4),
        Since(100, Attack), Since(100, Sustain), Since(100, Decay), Since(100, Punch), Unused(1),
        Since(100, Resonance), Since(100, Lowpass), Since(100, LowpassSweep),
        Since(100, Highpass), Since(100, HighpassSweep),
        Since(100, FlangerOffset), Since(100, FlangerSweep), Since(100, RepeatSpeed),
        Since(101, JumpSpeed), Since(101, JumpAmount),
    ]
};

/// Reads an sfxr settings file, if that is what it is.
pub fn read_binary(bytes: &[u8]) -> Result<Option<Settings>, ImportError> {
    let &[version @ 100..=102, 0, 0, 0, ref rest @ ..] = bytes else { return Ok(None) };
    let cut_short = || ImportError::Invalid(format!("this sfxr file is cut short, at {} bytes", bytes.len()));
    let (wave, mut rest) = rest.split_first_chunk().ok_or_else(cut_short)?;
    let mut settings = Settings::new(Program::Sfxr, i32::from_le_bytes(*wave).into())?;
    for stored in LAYOUT {
        match *stored {
            Stored::Unused(size) => rest = rest.get(size..).ok_or_else(cut_short)?,
            Stored::Since(first, slider) if first <= version => {
                let float;
                (float, rest) = rest.split_first_chunk().ok_or_else(cut_short)?;
                settings.set(slider as usize, f32::from_le_bytes(*float).into())?;
            }
            Stored::Since(..) => {}
        }
    }
    if !rest.is_empty() {
        settings.losses.push(format!("The {} bytes after the settings are ignored.", rest.len()));
    }
    Ok(Some(settings))
}

/// Reads jsfxr's JSON, base-58 text or link, with any code around it, if the text holds one.
pub fn read_text(text: &str) -> Result<Option<Settings>, ImportError> {
    if let Some(start) = text.find('{').filter(|_| text.contains("wave_type") || text.contains("p_base_freq"))
    {
        return read_json(text, start).map(Some);
    }
    let words = text.split(|c: char| !c.is_ascii_alphanumeric());
    match words.filter(|word| word.len() > LONGEST_NAME).collect::<Vec<_>>()[..] {
        [word] => read_base58(word).map(Some),
        [] if text.contains("sfxr.me") => {
            invalid("this jsfxr link has no sound after its `#`, or is cut short")
        }
        [] => Ok(None),
        _ => invalid("this holds several jsfxr sounds, or one broken across lines: give one, on one line"),
    }
}

fn read_base58(word: &str) -> Result<Settings, ImportError> {
    let mut bytes = [0; BASE58_BYTES];
    match bs58::decode(word).onto(&mut bytes) {
        Ok(BASE58_BYTES) => {}
        Ok(_) => return invalid("this jsfxr base-58 text is cut short"),
        Err(bs58::decode::Error::InvalidCharacter { character, .. }) => {
            return invalid(format!("this is not jsfxr's base-58 text, which never holds `{character}`"));
        }
        Err(_) => return invalid("this is too long to be jsfxr's base-58 text"),
    }
    let mut settings = Settings::new(Program::Jsfxr, bytes[0].into())?;
    for (index, float) in bytes[1..].as_chunks().0.iter().enumerate() {
        settings.set(index, f32::from_le_bytes(*float).into())?;
    }
    settings.set(Volume as usize, SHARED_VOLUME)?;
    settings
        .losses
        .push(format!("Base-58 text holds no volume. It is {SHARED_VOLUME}, as jsfxr's generators set it."));
    Ok(settings)
}

fn read_json(text: &str, start: usize) -> Result<Settings, ImportError> {
    // Blank lines in place of the code before it keep the line numbers of errors right.
    let json = "\n".repeat(text[..start].matches('\n').count()) + &text[start..];
    let mut objects = serde_json::Deserializer::from_str(&json).into_iter::<Map<String, Value>>();
    let object =
        objects.next().transpose().or_else(|error| invalid(format!("this is not valid JSON: {error}")))?;
    let mut object = object.unwrap_or_default();
    if json[objects.byte_offset()..].contains('{')
        || object.values().any(|value| value.is_object() || value.is_array())
    {
        return invalid(
            "this holds several sounds, or one inside other JSON: give the object of one jsfxr sound",
        );
    }
    // jsfxr's own sliders save some numbers as text.
    let mut take = |key: &str, default: f64| match object.remove(key) {
        None => Ok(default),
        Some(value) => match value.as_f64().or_else(|| value.as_str()?.trim().parse().ok()) {
            Some(number) => Ok(number),
            None => invalid(format!("`{key}` is {value}, which is not a number")),
        },
    };
    let mut settings = Settings::new(Program::Jsfxr, take("wave_type", 0.0)?)?;
    for (index, (key, default)) in SLIDERS.into_iter().enumerate() {
        settings.set(index, take(key, default)?)?;
    }
    settings.sample_rate = take("sample_rate", RATE)?;
    if !(1000.0..=384_000.0).contains(&settings.sample_rate) {
        return invalid(format!("`sample_rate` is {}, outside 1,000 to 384,000", settings.sample_rate));
    }
    if take("sample_size", 16.0)? == 8.0 {
        settings
            .losses
            .push("The 8-bit rounding of jsfxr's WAV files is left out; a Crusher adds it.".into());
    }
    for key in object.keys().filter(|key| !IDLE_KEYS.contains(&key.as_str())) {
        settings.losses.push(format!("The unknown setting {key:?} is ignored."));
    }
    Ok(settings)
}
