//! The waveform and the spectrogram of any part of a sound.

use std::sync::Arc;

use egui::{Color32, ColorImage, Rangef};
use patchcue_tools::Recording;
use patchcue_tools::analysis::{Spectrogram, waveform};

use crate::plot::Outline;
use crate::tab::Trace;
use crate::theme;

/// The span of a whole spectrogram, from 30 Hz to 20 kHz, as base 2 logarithms.
pub const OCTAVES: Rangef = Rangef { min: 4.906_89, max: 14.287_712 };
/// How far below its loudest cell a spectrogram reaches, in decibels.
const DEPTH: f32 = 72.0;

/// A part of a sound, measured.
pub struct Part {
    sound: Arc<Recording>,
    channels: Vec<Outline>,
    levels: Spectrogram,
    seconds: Rangef,
    octaves: Rangef,
}

impl Part {
    pub fn whole(sound: Recording) -> Self {
        let seconds = Rangef::new(0.0, sound.seconds() as f32);
        Self::new(Arc::new(sound), seconds, OCTAVES, [600, 160])
    }

    /// It has a little more than those seconds, since a spectrum is wrong at a cut.
    pub fn new(sound: Arc<Recording>, seconds: Rangef, octaves: Rangef, [columns, rows]: [usize; 2]) -> Self {
        let wider = seconds.expand((seconds.span() * 0.05).clamp(0.003, 0.05));
        let [first, end] =
            [wider.min, wider.max].map(|time| ((time * sound.rate as f32) as usize).min(sound.frames()));
        let samples = sound.samples[first * sound.channels..end * sound.channels].to_vec();
        let part = Recording { samples, channels: sound.channels, rate: sound.rate, is_cut_short: false };
        Self {
            channels: (0..part.channels)
                .map(|channel| Outline(waveform(&part, channel, 2 * columns)))
                .collect(),
            levels: Spectrogram::of(&part, columns, rows, octaves.min.exp2()..=octaves.max.exp2()),
            seconds: Rangef::new(first as f32 / sound.rate as f32, end as f32 / sound.rate as f32),
            octaves,
            sound,
        }
    }

    /// `floor` is the level that is drawn as silence.
    pub fn draw(self, ctx: &egui::Context, floor: f32) -> Trace {
        let Self { sound, channels, levels, seconds, octaves } = self;
        let shades = levels.decibels.iter().map(|level| shade((level - floor) / DEPTH));
        let image = ColorImage::new([levels.columns, levels.rows], shades.collect());
        let spectrogram = ctx.load_texture("spectrogram", image, egui::TextureOptions::LINEAR);
        Trace { channels, spectrogram, levels, seconds, octaves, floor, sound }
    }
}

/// A floor for parts that are to be compared.
pub fn floor<'p>(parts: impl IntoIterator<Item = &'p Part>) -> f32 {
    parts.into_iter().flat_map(|part| &part.levels.decibels).copied().fold(-120.0, f32::max) - DEPTH
}

/// From 0 for silence to 1 for the loudest.
fn shade(level: f32) -> Color32 {
    const STOPS: [Color32; 6] = [
        theme::WELL,
        Color32::from_rgb(22, 28, 58),
        Color32::from_rgb(32, 62, 108),
        Color32::from_rgb(34, 122, 140),
        theme::ACCENT,
        Color32::from_rgb(255, 246, 200),
    ];
    let place = level.clamp(0.0, 0.9999) * (STOPS.len() - 1) as f32;
    STOPS[place as usize].lerp_to_gamma(STOPS[place as usize + 1], place.fract())
}
