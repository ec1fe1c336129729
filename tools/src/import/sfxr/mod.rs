//! sfxr, and jsfxr, its port to JavaScript.

mod build;
mod motion;
mod read;
mod wave;

pub use build::build;
pub use read::{read_binary, read_text};

/// The synthesizer runs at eight times its output rate.
const INNER_RATE: f64 = super::RATE * 8.0;

/// The two programs play some settings differently.
#[derive(Clone, Copy, PartialEq)]
enum Program {
    Sfxr,
    Jsfxr,
}

#[derive(Clone, Copy, PartialEq)]
enum Wave {
    Square,
    Saw,
    Sine,
    Noise,
}

/// The sliders, in the order of jsfxr's base-58 text.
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
}

/// Each slider's name in JSON, and its default.
const SLIDERS: [(&str, f64); Slider::Volume as usize + 1] = [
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
