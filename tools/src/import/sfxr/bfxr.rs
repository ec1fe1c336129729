//! Bfxr's settings: as3sfxr's, with more waves, harmonics, a second jump, a crusher and a compressor.

use super::Slider::{self, *};
use super::find::Pair;
use super::read::take_named;
use super::{Program, Settings};
use crate::import::{ImportError, invalid};

/// The sliders of the first Bfxr's `.bfxrsound` files and copied text, which follow the wave.
#[rustfmt::skip]
pub const LIST_ORDER: [Slider; 31] = [
    Volume, Attack, Sustain, Punch, Decay, Compression, Frequency, FrequencyLimit, Slide, SlideChange,
    VibratoDepth, VibratoSpeed, Harmonics, HarmonicsFalloff,
    JumpRepeat, JumpAmount, JumpSpeed, SecondJumpAmount, SecondJumpSpeed, Duty, DutySweep, RepeatSpeed,
    FlangerOffset, FlangerSweep, Lowpass, LowpassSweep, Resonance, Highpass, HighpassSweep, Crush, CrushSweep,
];

/// Bfxr 2's names, in the order of its links, where `waveType` comes last.
const NAMES: [(&str, Slider); 31] = [
    ("attackTime", Attack),
    ("bitCrush", Crush),
    ("bitCrushSweep", CrushSweep),
    ("compressionAmount", Compression),
    ("decayTime", Decay),
    ("dutySweep", DutySweep),
    ("flangerOffset", FlangerOffset),
    ("flangerSweep", FlangerSweep),
    ("frequency_acceleration", SlideChange),
    ("frequency_slide", Slide),
    ("frequency_start", Frequency),
    ("hpFilterCutoff", Highpass),
    ("hpFilterCutoffSweep", HighpassSweep),
    ("lpFilterCutoff", Lowpass),
    ("lpFilterCutoffSweep", LowpassSweep),
    ("lpFilterResonance", Resonance),
    ("masterVolume", Volume),
    ("min_frequency_relative_to_starting_frequency", FrequencyLimit),
    ("overtoneFalloff", HarmonicsFalloff),
    ("overtones", Harmonics),
    ("pitch_jump_2_amount", SecondJumpAmount),
    ("pitch_jump_amount", JumpAmount),
    ("pitch_jump_onset2_percent", SecondJumpSpeed),
    ("pitch_jump_onset_percent", JumpSpeed),
    ("pitch_jump_repeat_speed", JumpRepeat),
    ("repeatSpeed", RepeatSpeed),
    ("squareDuty", Duty),
    ("sustainPunch", Punch),
    ("sustainTime", Sustain),
    ("vibratoDepth", VibratoDepth),
    ("vibratoSpeed", VibratoSpeed),
];

pub fn read_list(numbers: &[f64]) -> Result<Settings, ImportError> {
    // Its wave is a slider too, which mutation leaves between whole numbers.
    Settings::from_sliders(Program::Bfxr, numbers[0].trunc(), LIST_ORDER.into_iter().zip(&numbers[1..]))
}

/// The `params` of a `.bfxr` file.
pub fn read_named(mut pairs: Vec<Pair>) -> Result<Settings, ImportError> {
    let wave = take_named(&mut pairs, "waveType")?.unwrap_or(0.0);
    let mut settings = Settings::new(Program::Bfxr2, wave.trunc())?;
    for (name, slider) in NAMES {
        if let Some(value) = take_named(&mut pairs, name)? {
            settings.set(slider, value)?;
        }
    }
    settings.ignore(&pairs);
    Ok(settings)
}

/// The numbers of a link, with a `~` between each two.
pub fn read_link(values: &str) -> Result<Settings, ImportError> {
    let names = NAMES.into_iter().map(|(name, _)| name).chain(["waveType"]);
    let count = values.split('~').count();
    if count != NAMES.len() + 1 {
        return invalid(format!("this Bfxr link has {count} numbers, and needs {}", NAMES.len() + 1));
    }
    read_named(names.zip(values.split('~')).collect())
}
