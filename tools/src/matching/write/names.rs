//! What a sound designer would call a layer.

use crate::edit::travel::round_at;
use crate::matching::sound::{Layer, Source};
use crate::matching::spectra::RATE;
use crate::matching::view::STEP;

/// Where the names of layers change, in hertz.
const EDGES: [f32; 5] = [180.0, 500.0, 1300.0, 3000.0, 6000.0];
/// A layer is a burst if its energy would fit in this many seconds at its loudest.
const BURST_SECONDS: f32 = 0.02;

/// A layer's id, and a few words on it.
pub fn describe(layer: &Layer, is_held: bool) -> (&'static str, String) {
    let seconds = layer.contour.values().iter().sum::<f32>() * STEP as f32 / RATE;
    let (names, what) = match layer.source {
        Source::Voice => (["chest", "chest", "throat", "mouth", "edge", "edge"], "the voice"),
        Source::Particles(stream) if stream.density < 100.0 => (["cracks"; 6], "rare loud particles"),
        Source::Particles(_) => (["rubble", "tumble", "rattle", "crunch", "crackle", "sizzle"], "particles"),
        Source::Noise if !is_held && seconds < BURST_SECONDS => {
            (["thud", "bump", "clack", "crack", "snap", "tick"], "bursts of noise")
        }
        Source::Noise => (["rumble", "body", "rush", "rasp", "hiss", "air"], "noise"),
    };
    let hertz = layer.middle_hertz();
    (
        names[EDGES.partition_point(|&edge| edge < hertz)],
        format!("{what} around {} Hz", round_at(hertz, hertz, 2)),
    )
}
