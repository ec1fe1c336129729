//! sfxr, and the programs that grew from it.

mod bfxr;
mod build;
mod find;
mod motion;
mod read;
mod wave;

pub use build::build;
pub use find::find;
pub use read::read_binary;

/// The synthesizer runs at eight times its output rate.
const INNER_RATE: f64 = super::RATE * 8.0;

/// The programs play some settings differently.
#[derive(Clone, Copy, PartialEq)]
enum Program {
    Sfxr,
    /// The jsfxr of sfxr.me.
    Jsfxr,
    /// The port to Flash, and the older jsfxr that was made from it.
    As3sfxr,
    Bfxr,
    Bfxr2,
}

impl Program {
    fn name(self) -> &'static str {
        match self {
            Self::Sfxr => "sfxr",
            Self::Jsfxr => "jsfxr",
            Self::As3sfxr => "as3sfxr",
            Self::Bfxr | Self::Bfxr2 => "Bfxr",
        }
    }

    fn is_bfxr(self) -> bool {
        matches!(self, Self::Bfxr | Self::Bfxr2)
    }

    fn descends_from_as3sfxr(self) -> bool {
        self == Self::As3sfxr || self.is_bfxr()
    }

    /// In the order of their numbers.
    fn waves(self) -> &'static [Wave] {
        use Wave::*;
        match self {
            Self::Bfxr => &[Square, Saw, Sine, Noise, Triangle, Pink, Tangent, Whistle, Breaker],
            Self::Bfxr2 => &[
                Square, Saw, Sine, Noise, Triangle, Table, Tangent, Whistle, Breaker, BitNoise, Table, Table,
            ],
            _ => &[Square, Saw, Sine, Noise],
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Wave {
    Square,
    Saw,
    Sine,
    Noise,
    Triangle,
    Pink,
    Tangent,
    /// A sine with its twentieth harmonic.
    Whistle,
    /// A bent triangle.
    Breaker,
    /// One random bit for each cycle.
    BitNoise,
    /// A recorded cycle.
    Table,
}

/// The sliders, in the order of jsfxr's base-58 text, and then those that only Bfxr has.
#[derive(Clone, Copy, PartialEq)]
enum Slider {
    Attack,
    Sustain,
    Punch,
    Decay,
    Frequency,
    FrequencyLimit,
    Slide,
    SlideChange,
    VibratoDepth,
    VibratoSpeed,
    JumpAmount,
    JumpSpeed,
    Duty,
    DutySweep,
    RepeatSpeed,
    FlangerOffset,
    FlangerSweep,
    Lowpass,
    LowpassSweep,
    Resonance,
    Highpass,
    HighpassSweep,
    Volume,
    Compression,
    Harmonics,
    HarmonicsFalloff,
    JumpRepeat,
    SecondJumpAmount,
    SecondJumpSpeed,
    Crush,
    CrushSweep,
}

/// Each slider's name in jsfxr's JSON or in Bfxr, and its default.
const SLIDERS: [(&str, f64); Slider::CrushSweep as usize + 1] = [
    ("p_env_attack", 0.0),
    ("p_env_sustain", 0.3),
    ("p_env_punch", 0.0),
    ("p_env_decay", 0.4),
    ("p_base_freq", 0.3),
    ("p_freq_limit", 0.0),
    ("p_freq_ramp", 0.0),
    ("p_freq_dramp", 0.0),
    ("p_vib_strength", 0.0),
    ("p_vib_speed", 0.0),
    ("p_arp_mod", 0.0),
    ("p_arp_speed", 0.0),
    ("p_duty", 0.0),
    ("p_duty_ramp", 0.0),
    ("p_repeat_speed", 0.0),
    ("p_pha_offset", 0.0),
    ("p_pha_ramp", 0.0),
    ("p_lpf_freq", 1.0),
    ("p_lpf_ramp", 0.0),
    ("p_lpf_resonance", 0.0),
    ("p_hpf_freq", 0.0),
    ("p_hpf_ramp", 0.0),
    ("sound_vol", 0.5),
    ("compressionAmount", 0.0),
    ("overtones", 0.0),
    ("overtoneFalloff", 0.0),
    ("changeRepeat", 0.0),
    ("changeAmount2", 0.0),
    ("changeSpeed2", 0.0),
    ("bitCrush", 0.0),
    ("bitCrushSweep", 0.0),
];

/// One sound, as it was saved.
pub struct Settings {
    program: Program,
    wave: Wave,
    sliders: [f64; SLIDERS.len()],
    sample_rate: f64,
    /// What reading had to leave out.
    losses: Vec<String>,
}

impl std::ops::Index<Slider> for Settings {
    type Output = f64;

    fn index(&self, slider: Slider) -> &f64 {
        &self.sliders[slider as usize]
    }
}
