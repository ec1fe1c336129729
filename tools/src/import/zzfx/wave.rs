//! The six shapes.

use std::f64::consts::{FRAC_PI_2, TAU};

use patchcue::graph::Value;

use super::pitch::{self, NOISE_GAIN};
use super::{Shape, ZzfxCall};
use crate::import::RATE;
use crate::import::contour::Contour;
use crate::import::graph::{Graph, Input, node, sum};

/// A square that stops and starts more often than this gets an oscillator for it, not an envelope.
const MAX_STOPS: usize = 6;
/// If its phase stays within this many radians, the noise shape is a warble and not yet a hiss.
const WARBLE_RADIANS: f64 = 12.0;

impl ZzfxCall {
    /// Whether the wave is random values.
    pub(super) fn is_hiss(&self) -> bool {
        self.shape == Shape::Noise && self.frequency.abs() >= self.modulation.abs() * WARBLE_RADIANS
    }
}

/// Adds the wave, between -1 and 1.
pub fn add(graph: &mut Graph, sound: &ZzfxCall) -> Value {
    if sound.is_hiss() {
        return hiss(graph, sound);
    }
    let plain = pitch::plain(graph, sound);
    let mut tone = |shape: &str, phase: f64| {
        let pitch = pitch::modulated(graph, sound, plain.clone());
        node!(graph, "tone", oscillator, shape: shape, frequency: pitch, phase: phase)
    };
    let (mut wave, knee) = match sound.shape {
        Shape::Square => return square(graph, sound, plain),
        Shape::Noise => (warble(graph, sound, plain), None),
        Shape::Sine => (tone("Sine", 0.0), None),
        Shape::Triangle => (tone("Triangle", 0.25), None),
        // A saw's edge overshoots, which a power would magnify.
        Shape::Saw => (tone("Saw", 0.5), (sound.curve > 1.0).then_some(1.0)),
        // The clipped tangent is nearly a clipped ramp.
        Shape::Tangent => (tone("Saw", 0.0), Some(0.53)),
    };
    if let Some(knee) = knee {
        wave = node!(graph, "clip", map, input: wave, from_min: -knee, from_max: knee, to_min: -1.0);
    }
    if sound.curve == 1.0 { wave } else { node!(graph, "curve", math, op: "Power", a: wave, b: sound.curve) }
}

/// The original stays high while its phase is below zero, as a falling slide or modulation makes it.
fn square(graph: &mut Graph, sound: &ZzfxCall, plain: Value) -> Value {
    let pitch = pitch::modulated(graph, sound, plain.clone());
    let duty = sound.curve / 2.0;
    let widths: Vec<_> = sound.turns().map(|turns| if turns < 0.0 { 1.0 } else { duty }).collect();
    let width = if widths.windows(2).filter(|pair| pair[0] != pair[1]).count() > MAX_STOPS
        && sound.modulation != 0.0
    {
        let turns = pitch::swinging_phase(graph, sound, plain, 1.0);
        sum([duty.value(), node!(graph, "stall", math, op: "Greater", b: turns)])
    } else {
        Contour::linear(&widths, |_| 0.01).source(graph, "duty", None)
    };
    node!(graph, "tone", oscillator, shape: "Square", frequency: pitch, width: width)
}

/// The noise shape is the sine of the phase cubed. Modulation swings that phase to and fro.
fn warble(graph: &mut Graph, sound: &ZzfxCall, plain: Value) -> Value {
    if sound.noise != 0.0 {
        graph.lose("`noise` is left out of the modulated noise shape.");
    }
    let swing = pitch::swinging_phase(graph, sound, plain, (TAU * TAU).cbrt());
    let phase = node!(graph, "cube", math, op: "Power", a: swing, b: 3.0);
    node!(graph, "tone", oscillator, frequency: 0.0, phase: phase)
}

/// Unchecked, the cubed phase takes the pitch out of range within a few cycles.
fn hiss(graph: &mut Graph, sound: &ZzfxCall) -> Value {
    graph.lose("The noise shape becomes plain noise, without the chirp that it starts with.");
    let powers =
        (0..64).map(|step| ((f64::from(step) + 0.5) / 64.0 * FRAC_PI_2).sin().powf(2.0 * sound.curve));
    let power = powers.sum::<f64>() / 64.0;
    if sound.hold > 1.0 {
        let peak = (3.0 * power).sqrt();
        node!(graph, "noise", wander, rate: RATE / sound.hold, min: -peak, max: peak, smooth: 0.0)
    } else {
        node!(graph, "noise", noise, gain: NOISE_GAIN * (2.0 * power).sqrt())
    }
}
