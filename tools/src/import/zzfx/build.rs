//! The wave, and the chain after it.

use std::f64::consts::FRAC_PI_2;

use patchcue::graph::Value;

use super::pitch::{self, NOISE_GAIN};
use super::{Shape, Sound};
use crate::import::contour::Contour;
use crate::import::graph::{Graph, Input, node, sum};
use crate::import::{Imported, RATE};

const FILTER_Q: f64 = 2.0;
/// The shortest release, where the original would click.
const EDGE_SECONDS: f64 = 0.001;

pub fn build(sound: &Sound) -> Imported {
    let graph = &mut Graph::default();
    let mut signal = if sound.shape == Shape::Noise { noise(graph, sound) } else { tone(graph, sound) };
    if let Some(seconds) = sound.repeat.filter(|_| sound.tremolo != 0.0) {
        let lfo = node!(graph, "lfo", oscillator, frequency: 1.0 / seconds, gain: sound.tremolo);
        signal =
            node!(graph, "tremolo", gain, input: signal, gain: sum([(1.0 - sound.tremolo).value(), lfo]));
    }
    signal = crush_and_filter(graph, signal, sound);
    let output = level_and_echo(graph, signal, sound);
    let about = match &sound.name {
        Some(name) => format!("{name}, imported from ZzFX."),
        None => "Imported from ZzFX.".into(),
    };
    std::mem::take(graph).finish(about, output)
}

fn tone(graph: &mut Graph, sound: &Sound) -> Value {
    let pitch = pitch::add(graph, sound);
    let (shape, phase) = match sound.shape {
        Shape::Square => {
            return node!(graph, "tone", oscillator, shape: "Square", frequency: pitch, width: sound.curve / 2.0);
        }
        Shape::Triangle => ("Triangle", 0.25),
        Shape::Saw => ("Saw", 0.5),
        Shape::Tangent => ("Saw", 0.0),
        Shape::Sine | Shape::Noise => ("Sine", 0.0),
    };
    let mut tone = node!(graph, "tone", oscillator, shape: shape, frequency: pitch, phase: phase);
    // A saw's edge overshoots, which a power would magnify.
    if sound.shape == Shape::Tangent || (sound.shape == Shape::Saw && sound.curve > 1.0) {
        let knee = if sound.shape == Shape::Tangent { 0.53 } else { 1.0 };
        tone = node!(graph, "clip", map, input: tone, from_min: -knee, from_max: knee, to_min: -1.0);
    }
    if sound.curve == 1.0 { tone } else { node!(graph, "curve", math, op: "Power", a: tone, b: sound.curve) }
}

/// The original is a sine whose pitch soars out of range within a few cycles.
fn noise(graph: &mut Graph, sound: &Sound) -> Value {
    graph.lose("The noise shape becomes plain noise, without the chirp that it starts with.");
    let power =
        (0..64).map(|step| ((f64::from(step) + 0.5) / 64.0 * FRAC_PI_2).sin().powf(2.0 * sound.curve));
    let power = power.sum::<f64>() / 64.0;
    if sound.hold > 1.0 {
        let peak = (3.0 * power).sqrt();
        node!(graph, "noise", wander, rate: RATE / sound.hold, min: -peak, max: peak, smooth: 0.0)
    } else {
        node!(graph, "noise", noise, gain: NOISE_GAIN * (2.0 * power).sqrt())
    }
}

/// The original's filter runs only on the values that are held, so holding lowers its cutoff.
fn crush_and_filter(graph: &mut Graph, mut signal: Value, sound: &Sound) -> Value {
    let crush = |graph: &mut Graph, id, signal| match sound.hold > 1.0 {
        true => node!(graph, id, crusher, input: signal, bits: 24.0, rate: RATE / sound.hold),
        false => signal,
    };
    let is_held = sound.shape == Shape::Noise;
    if sound.filter.abs() >= RATE / 2.0 {
        graph.lose("The filter is set above 22 kHz, where the original is unstable. It is left out.");
    } else if sound.filter < 0.0 {
        signal = if is_held { signal } else { crush(graph, "alias", signal) };
        signal = node!(graph, "lowpass", biquad, input: signal, frequency: -sound.filter / sound.hold, q: FILTER_Q);
        return crush(graph, "crush", signal);
    } else if sound.filter > 0.0 {
        let cutoff = sound.filter / sound.hold;
        signal =
            node!(graph, "highpass", biquad, input: signal, mode: "Highpass", frequency: cutoff, q: FILTER_Q);
    }
    if is_held { signal } else { crush(graph, "crush", signal) }
}

/// The original halves the sound, adds echoes that each are half the last, and fades them out.
fn level_and_echo(graph: &mut Graph, signal: Value, sound: &Sound) -> Value {
    let peak = sound.volume * if sound.delay > 0.0 { 0.75 } else { 1.0 };
    let (held, sustain_start) = (peak * sound.sustain_level, sound.attack + sound.decay);
    let release_start = sustain_start + sound.sustain;
    let corners = [
        (0.0, 0.0),
        (sound.attack, peak),
        (sustain_start, held),
        (release_start, held),
        (release_start + sound.release.max(EDGE_SECONDS), 0.0),
    ];
    let dry = Contour::through(corners).scale(graph, "level", signal);
    if sound.delay == 0.0 {
        return dry;
    }
    if sound.filter != 0.0 {
        graph.lose("The echoes pass the filter once. In the original they pass it again on each repeat.");
    }
    let wet = node!(graph, "echo", delay, input: dry, time: sound.delay, feedback: 0.5, cutoff: 24_000.0, mix: 1.0 / 3.0);
    Contour::through([(0.0, 1.0), (sound.length(), 1.0), (sound.length() + sound.delay, 0.0)])
        .scale(graph, "fade", wet)
}
