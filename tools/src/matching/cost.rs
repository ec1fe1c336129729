//! What the parts of a sound cost to render, in hundredths of the first release's `ambience/rain`.
//!
//! A timing would make the patch depend on the machine. These numbers are a least-squares fit to what `inspect`
//! measures of matched patches, which strays from it by up to a tenth for a one-shot.

use super::sine::Sine;
use super::sound::{Layer, Source};
use super::spectra::RATE;

/// What modes and layers may cost together. The controls, the output and a limiter take 25 more, and the
/// movers of a held sound another 13. The rest is a margin.
const ONE_SHOT_BUDGET: f32 = 59.0;
const HELD_BUDGET: f32 = 52.0;

/// While it is awake: a band, a layer of noise without bands, and what particles add to that.
pub const BAND: f32 = 0.67;
const LAYER: f32 = 2.0;
const PARTICLES: f32 = 8.5;
const VOICE: f32 = 7.0;
/// A mode, and what it adds while it rings.
const MODE: f32 = 0.17;
const RINGING: f32 = 0.38;
/// The amplitude down to which a mode is taken to ring.
const FAINTEST: f64 = 1e-5;
/// A knot in each second, and all knots at most.
const KNOT: f32 = 0.022;
const ALL_KNOTS: f32 = 15.0;
/// A play outlasts its recording by about this many seconds.
const TAIL_SECONDS: f32 = 0.05;

/// The costs in a sound that follows a recording of so many seconds.
#[derive(Clone, Copy)]
pub struct Costs {
    pub seconds: f32,
    pub is_held: bool,
}

impl Costs {
    pub fn budget(self) -> f32 {
        if self.is_held { HELD_BUDGET } else { ONE_SHOT_BUDGET }
    }

    fn of_mode(self, sine: &Sine) -> f32 {
        let ringing = (sine.life * (sine.amplitude / FAINTEST).ln()) as f32 / RATE;
        MODE + RINGING * (ringing / (self.seconds + TAIL_SECONDS)).clamp(0.0, 1.0)
    }

    pub fn of_modes(self, modes: &[Sine]) -> f32 {
        modes.iter().map(|sine| self.of_mode(sine)).sum()
    }

    /// The first of the modes, for as long as they stay within `budget`.
    pub fn modes_within(self, modes: &[Sine], mut budget: f32) -> Vec<Sine> {
        let fits = |sine: &Sine| {
            budget -= self.of_mode(sine);
            budget >= 0.0
        };
        modes.iter().copied().take_while(fits).collect()
    }

    pub fn of_layers(self, layers: &[Layer]) -> f32 {
        self.of_layers_with(layers, |layer| layer.curve.bands.len())
    }

    /// What the layers would cost if each had so many `bands`.
    pub fn of_layers_with(self, layers: &[Layer], bands: impl Fn(&Layer) -> usize) -> f32 {
        let of_layer = |layer: &Layer| {
            let source = if matches!(layer.source, Source::Particles(_)) { PARTICLES } else { 0.0 };
            awake_share(layer) * (LAYER + source + BAND * bands(layer) as f32)
        };
        let voice = if has_voice(layers) { VOICE } else { 0.0 };
        let knots: usize = layers.iter().map(|layer| layer.contour.knots.len()).sum();
        let envelopes = if self.is_held { 0.0 } else { KNOT * knots as f32 / (self.seconds + TAIL_SECONDS) };
        layers.iter().map(of_layer).sum::<f32>() + voice + envelopes.min(ALL_KNOTS)
    }
}

pub fn has_voice(layers: &[Layer]) -> bool {
    layers.iter().any(|layer| layer.source == Source::Voice)
}

/// The part of the time for which a layer is taken to render.
pub fn awake_share(layer: &Layer) -> f32 {
    layer.contour.open_share().max(0.3)
}
