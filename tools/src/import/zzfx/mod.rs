//! ZzFX, whose sounds are lists of numbers.

mod build;
mod pitch;
mod read;
mod wave;

pub use build::build;
pub use read::read;

/// One sound, in hertz, seconds and linear gain.
pub struct Sound {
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

impl Sound {
    /// Without the echo.
    fn length(&self) -> f64 {
        self.attack + self.decay + self.sustain + self.release
    }
}
