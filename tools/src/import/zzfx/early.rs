//! The ZzFX of 2019: one cosine under a triangle, with nine numbers.
//!
//! Its phase in turns is `t · (frequency + slide · t) · cos(2π · modulation · t + phase)`. Noise makes
//! the two clocks in that, the first `t` and the last, run unevenly.

use std::f64::consts::{PI, TAU};

use patchcue::graph::Value;

use super::pitch::{NOISE_GAIN, around};
use super::read::{MAX_SECONDS, numbers};
use crate::import::contour::Contour;
use crate::import::graph::{Graph, Input, node, sum};
use crate::import::{ImportError, Imported};

const PARAMETERS: [(&str, f64); 9] = [
    ("volume", 1.0),
    ("randomness", 0.0),
    ("frequency", 220.0),
    ("length", 1.0),
    ("attack", 0.1),
    ("slide", 0.0),
    ("noise", 0.0),
    ("modulation", 0.0),
    ("phase", 0.0),
];
/// That year's master volume.
const MASTER: f64 = 0.5;
/// The level takes at least this long to fall, where the original would click.
const EDGE_SECONDS: f64 = 0.001;

pub struct ZzfxCall {
    name: Option<String>,
    volume: f64,
    randomness: f64,
    frequency: f64,
    length: f64,
    /// A part of the length.
    attack: f64,
    /// Hertz a second.
    slide: f64,
    noise: f64,
    modulation: f64,
    /// Radians.
    phase: f64,
}

pub fn read(items: &[&str], name: Option<String>) -> Result<ZzfxCall, ImportError> {
    let [volume, randomness, frequency, length, attack, slide, noise, modulation, phase] =
        numbers(items, PARAMETERS, &[])?;
    Ok(ZzfxCall {
        name,
        volume: volume * MASTER,
        randomness,
        frequency,
        length: length.clamp(EDGE_SECONDS, MAX_SECONDS),
        attack: attack.max(0.0),
        slide: slide * 500.0,
        noise,
        modulation,
        phase: phase * PI,
    })
}

pub fn build(sound: &ZzfxCall) -> Imported {
    let graph = &mut Graph::default();
    let tone = if sound.modulation == 0.0 { plain(graph, sound) } else { modulated(graph, sound) };
    let top = sound.length * sound.attack.min(1.0);
    let peak = sound.volume / sound.attack.max(1.0);
    let end = sound.length.max(top + EDGE_SECONDS);
    let output = Contour::through([(0.0, 0.0), (top, peak), (end, 0.0)]).scale(graph, "level", tone);
    std::mem::take(graph).finish(super::about(sound.name.as_deref()), output)
}

/// `scale` times the sum of this play's frequency and a rise of `slide` hertz a second.
fn pitch(graph: &mut Graph, sound: &ZzfxCall, slide: f64, scale: f64) -> Value {
    let start = sound.frequency * scale;
    let rise = Contour::through([(0.0, 0.0), (sound.length, slide * sound.length * scale)]);
    sum([around(start, (start * sound.randomness).abs()), rise.source(graph, "slide", None)])
}

/// A frequency as an uneven clock changes it. Each step is off by up to `noise`, evenly spread.
fn jitter(graph: &mut Graph, sound: &ZzfxCall, id: &str, hertz: f64) -> Value {
    let gain = (sound.noise * hertz).abs() * NOISE_GAIN * (2.0f64 / 3.0).sqrt();
    if gain == 0.0 { 0.0.value() } else { node!(graph, id, noise, gain: gain) }
}

fn middle_hertz(sound: &ZzfxCall) -> f64 {
    sound.frequency + sound.slide * sound.length / 2.0
}

fn plain(graph: &mut Graph, sound: &ZzfxCall) -> Value {
    let scale = sound.phase.cos();
    // The slide multiplies all the time gone by, so the pitch moves twice as fast.
    let pitch = pitch(graph, sound, 2.0 * sound.slide, scale);
    let frequency = sum([pitch, jitter(graph, sound, "jitter", middle_hertz(sound) * scale)]);
    node!(graph, "tone", oscillator, frequency: frequency, phase: 0.25)
}

fn modulated(graph: &mut Graph, sound: &ZzfxCall) -> Value {
    let pitch = pitch(graph, sound, sound.slide, 1.0);
    let turns = Contour::through([(0.0, 0.0), (sound.length, sound.length)]).scale(graph, "turns", pitch);
    let rate = sum([sound.modulation.value(), jitter(graph, sound, "waver", sound.modulation)]);
    let start = (sound.phase / TAU + 0.25).rem_euclid(1.0);
    let swing = node!(graph, "modulation", oscillator, frequency: rate, phase: start, gain: turns);
    // The swing leaves the jitter half its power.
    let frequency = jitter(graph, sound, "jitter", middle_hertz(sound) * 0.5f64.sqrt());
    node!(graph, "tone", oscillator, frequency: frequency, phase: sum([0.25.value(), swing]))
}
