//! Settings from the lists, names and bytes of sfxr, jsfxr and as3sfxr.

use super::Slider::{self, *};
use super::find::Pair;
use super::{Program, SLIDERS, Settings};
use crate::import::{ImportError, RATE, invalid};

/// Sliders travel from -1 to 1, but mutation takes them a little further.
const FURTHEST: f64 = 2.0;
/// A byte for the wave, and a float for each slider but the volume.
const BASE58_BYTES: usize = 1 + 4 * Volume as usize;
/// The volume of jsfxr's generators, and of its own converter from base-58 text to WAV.
const SHARED_VOLUME: f64 = 0.25;
/// The sliders of as3sfxr's text and the older jsfxr's arrays, which follow the wave.
#[rustfmt::skip]
pub const AS3SFXR_ORDER: [Slider; 23] = [
    Attack, Sustain, Punch, Decay, Frequency, FrequencyLimit, Slide, SlideChange, VibratoDepth, VibratoSpeed,
    JumpAmount, JumpSpeed, Duty, DutySweep, RepeatSpeed, FlangerOffset, FlangerSweep,
    Lowpass, LowpassSweep, Resonance, Highpass, HighpassSweep, Volume,
];
/// Keys that jsfxr writes and that do not affect the sound.
const IDLE_KEYS: [&str; 5] = ["oldParams", "p_vib_delay", "ctime", "mtime", "preset"];

impl Settings {
    pub(super) fn new(program: Program, wave: f64) -> Result<Self, ImportError> {
        let waves = program.waves();
        let Some((_, &wave)) = (0..).zip(waves).find(|&(number, _)| f64::from(number) == wave) else {
            let last = waves.len() - 1;
            return invalid(format!("`wave_type` is {wave}, but {}'s waves are 0 to {last}", program.name()));
        };
        Ok(Self {
            program,
            wave,
            sliders: SLIDERS.map(|slider| slider.1),
            sample_rate: RATE,
            losses: Vec::new(),
        })
    }

    pub(super) fn from_sliders<'a>(
        program: Program,
        wave: f64,
        sliders: impl Iterator<Item = (Slider, &'a f64)>,
    ) -> Result<Self, ImportError> {
        let mut settings = Self::new(program, wave)?;
        for (slider, &value) in sliders {
            settings.set(slider, value)?;
        }
        Ok(settings)
    }

    /// Notes the settings that were not read.
    pub(super) fn ignore(&mut self, pairs: &[Pair]) {
        for (key, _) in pairs.iter().filter(|pair| !IDLE_KEYS.contains(&pair.0)) {
            self.losses.push(format!("The unknown setting {key:?} is ignored."));
        }
    }

    pub(super) fn set(&mut self, slider: Slider, value: f64) -> Result<(), ImportError> {
        self.set_at(slider as usize, value)
    }

    fn set_at(&mut self, index: usize, value: f64) -> Result<(), ImportError> {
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
                settings.set(slider, f32::from_le_bytes(*float).into())?;
            }
            Stored::Since(..) => {}
        }
    }
    if !rest.is_empty() {
        settings.losses.push(format!("The {} bytes after the settings are ignored.", rest.len()));
    }
    Ok(Some(settings))
}

/// The wave, and then the sliders of [`AS3SFXR_ORDER`].
pub fn read_list(numbers: &[f64]) -> Result<Settings, ImportError> {
    Settings::from_sliders(Program::As3sfxr, numbers[0], AS3SFXR_ORDER.into_iter().zip(&numbers[1..]))
}

pub fn read_base58(word: &str) -> Result<Settings, ImportError> {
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
        settings.set_at(index, f32::from_le_bytes(*float).into())?;
    }
    settings.set(Volume, SHARED_VOLUME)?;
    settings
        .losses
        .push(format!("Base-58 text holds no volume. It is {SHARED_VOLUME}, as jsfxr's generators set it."));
    Ok(settings)
}

/// Removes a setting, and gives its number.
pub fn take_named(pairs: &mut Vec<Pair>, key: &str) -> Result<Option<f64>, ImportError> {
    let Some((_, value)) = pairs.extract_if(.., |pair| pair.0 == key).last() else { return Ok(None) };
    value.parse().map(Some).or_else(|_| invalid(format!("`{key}` is {value}, which is not a number")))
}

pub fn read_json(mut pairs: Vec<Pair>) -> Result<Settings, ImportError> {
    let mut take = |key, default| take_named(&mut pairs, key).map(|value| value.unwrap_or(default));
    let mut settings = Settings::new(Program::Jsfxr, take("wave_type", 0.0)?)?;
    for (index, &(key, default)) in SLIDERS[..=Volume as usize].iter().enumerate() {
        settings.set_at(index, take(key, default)?)?;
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
    settings.ignore(&pairs);
    Ok(settings)
}
