//! What a match has found, in numbers. `write` makes a patch of it.

use patchcue_nodes::kinds::particles::Stream;

use super::contour::{Contour, Slopes};
use super::curve::Curve;
use super::sine::Sine;
use super::takes::Spread;
use super::texture::{Motion, Texture};
use super::tone::Tone;
use super::view::{POINTS, audibility, hertz_at};

#[derive(Clone, Default)]
pub struct Sound {
    /// How long the recording is.
    pub seconds: f32,
    pub modes: Vec<Sine>,
    pub layers: Vec<Layer>,
    pub voice: Voice,
    /// What moves the layers, if it is held.
    pub texture: Option<Texture>,
    pub spread: Spread,
    pub tone: Option<Tone>,
    /// Some plays would pass full scale.
    pub is_limited: bool,
}

/// A source, through an envelope and an equaliser.
#[derive(Clone)]
pub struct Layer {
    pub source: Source,
    /// Its power over time.
    pub contour: Contour,
    /// What its power is multiplied by at each point.
    pub spectrum: Vec<f32>,
    /// The equaliser that has that spectrum, once one is fitted.
    pub curve: Curve,
    /// What takes the contour's place in a held sound.
    pub motion: Motion,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Source {
    Noise,
    Particles(Stream),
    Voice,
}

/// The source of the layers that are a voice; see the fields of `Vocal`.
#[derive(Clone, Default)]
pub struct Voice {
    pub pitch: Contour,
    /// Its power, which is 1 around its phrases. It has no knots in a held sound.
    pub gate: Contour,
    pub harmonics: f32,
    pub jitter: f32,
    pub roughness: f32,
    pub breath: f32,
}

impl Layer {
    pub fn new(source: Source, contour: Contour, spectrum: Vec<f32>) -> Self {
        Self { source, contour, spectrum, curve: Curve::default(), motion: Motion::default() }
    }

    /// Where most of it is heard.
    pub fn middle_hertz(&self) -> f32 {
        let weights = Vec::from_iter((0..POINTS).map(|point| self.spectrum[point] * audibility(point)));
        let moment: f32 = weights.iter().enumerate().map(|(point, weight)| point as f32 * weight).sum();
        hertz_at(moment / weights.iter().sum::<f32>())
    }

    /// How fast its level may move. A real sound starts at once but takes some cycles to stop, and a
    /// tone clicks at a step that noise would hide.
    pub fn slopes(&self) -> Slopes {
        match self.source {
            Source::Voice => Slopes { rise: 3.0, fall: 1.5 },
            _ => Slopes { rise: f32::INFINITY, fall: (self.middle_hertz() / 250.0).clamp(1.5, 4.5) },
        }
    }

    pub fn set_curve(&mut self, curve: Curve) {
        self.spectrum = curve.spectrum();
        self.curve = curve;
    }

    /// Gives it one power throughout.
    pub fn flatten(&mut self, power: f32) {
        self.contour = Contour::flat(power, self.contour.values().len());
        self.normalise();
    }

    /// Makes its contour peak at 1, and keeps its sound.
    pub fn normalise(&mut self) {
        let top = self.contour.normalise();
        self.spectrum.iter_mut().for_each(|power| *power *= top);
        self.curve.decibels += super::spectra::power_decibels(top);
    }
}
