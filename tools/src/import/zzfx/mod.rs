//! ZzFX, whose sounds are lists of numbers.

mod build;
mod early;
mod find;
mod pitch;
mod read;
mod wave;

pub use find::find;

/// The versions of ZzFX that play one call differently.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ZzfxVersion {
    /// Its nine numbers are volume, randomness, frequency, length, attack, slide, noise, modulation and phase.
    Of2019,
    /// Up to 1.3.0, in which every shape past 3 is noise.
    Of2020,
    /// From 1.3.2 on, in which every shape past 4 is a square.
    Current,
}

fn about(name: Option<&str>) -> String {
    name.map_or("Imported from ZzFX.".into(), |name| format!("{name}, imported from ZzFX."))
}

/// One sound, in hertz, seconds and linear gain.
pub struct ZzfxCall {
    /// From the comment beside it.
    name: Option<String>,
    volume: f64,
    /// The part of `frequency` by which each play may differ.
    randomness: f64,
    frequency: f64,
    attack: f64,
    decay: f64,
    sustain: f64,
    sustain_level: f64,
    release: f64,
    shape: Shape,
    /// The power that the wave is raised to, or for a square twice its width.
    curve: f64,
    /// Hertz a second.
    slide: f64,
    /// Hertz a second, each second.
    slide_change: f64,
    jump: f64,
    jump_time: f64,
    /// The time between restarts of the slide, and a cycle of the tremolo.
    repeat: Option<f64>,
    tremolo: f64,
    /// How much noise scales the frequency.
    noise: f64,
    /// The rate of a cosine that multiplies the frequency.
    modulation: f64,
    /// The frames for which each value is held.
    hold: f64,
    delay: f64,
    /// The cutoff if nothing is held: of a highpass, or below zero of a lowpass.
    filter: f64,
}

#[derive(Clone, Copy, PartialEq)]
enum Shape {
    Sine,
    Triangle,
    Saw,
    Tangent,
    Noise,
    Square,
}

impl ZzfxCall {
    /// Without the echo.
    fn length(&self) -> f64 {
        self.attack + self.decay + self.sustain + self.release
    }
}
