//! The frequency: slides, jumps and what multiplies them.

use patchcue::graph::Value;

use super::{Shape, Sound};
use crate::import::RATE;
use crate::import::contour::Contour;
use crate::import::graph::{Graph, Input, node, sum};

/// The gain at which a `Noise` node has the power per hertz of ZzFX's noise, whose variance is 1/2.
pub const NOISE_GAIN: f64 = 1.278;

pub fn add(graph: &mut Graph, sound: &Sound) -> Value {
    // The tangent repeats twice in a cycle.
    let scale = if sound.shape == Shape::Tangent { 2.0 } else { 1.0 };
    let repeat = sound.repeat.filter(|&seconds| seconds < sound.length());
    let at = |frame| {
        let time = f64::from(frame) / RATE;
        let jump = if repeat.is_none() && time >= sound.jump_time { sound.jump } else { 0.0 };
        scale * (sound.frequency + jump + (sound.slide + sound.slide_change * time / 2.0) * time)
    };
    let mut hertz: Vec<_> = (0..=(repeat.unwrap_or(sound.length()) * RATE) as u32).map(at).collect();
    if hertz.iter().any(|hertz| hertz.abs() > RATE / 2.0) {
        graph.lose("The pitch passes 22 kHz. It folds back as in the original, but its overtones do not.");
        hertz.iter_mut().for_each(|hertz| *hertz = (*hertz - (*hertz / RATE).round() * RATE).abs());
    }
    let restart = repeat.map(|seconds| node!(graph, "repeat", clock, rate: 1.0 / seconds));
    let slide =
        Contour::linear(&hertz, |hertz| 2.0 + hertz.abs() * 0.02).source(graph, "slide", restart.as_ref());

    let spread = (sound.frequency * sound.randomness * scale).abs();
    let mut parts = match slide {
        Value::Number(hertz) => vec![around(hertz.into(), spread)],
        slide => vec![slide, around(0.0, spread)],
    };
    if let Some(repeat) = repeat {
        parts.extend(stairs(graph, sound, repeat, sound.jump * scale));
    }
    let mut pitch = sum(parts);
    if sound.modulation != 0.0 {
        let swing = node!(graph, "modulation", oscillator, frequency: sound.modulation.abs(), phase: 0.25);
        pitch = node!(graph, "swing", gain, input: pitch, gain: swing);
    }
    if sound.noise != 0.0 {
        let jitter = node!(graph, "jitter", noise, gain: sound.noise.abs() * NOISE_GAIN);
        pitch = node!(graph, "roughen", gain, input: pitch, gain: sum([1.0.value(), jitter]));
    }
    pitch
}

fn around(middle: f64, spread: f64) -> Value {
    match [middle - spread, middle + spread].map(Input::value) {
        [Value::Number(min), Value::Number(max)] if min < max => Value::Range { min, max },
        _ => middle.value(),
    }
}

/// Each repeat arms the jump again, and the jumps add up.
fn stairs(graph: &mut Graph, sound: &Sound, repeat: f64, jump: f64) -> Option<Value> {
    if jump == 0.0 || sound.jump_time >= sound.length() {
        return None;
    }
    let first = (sound.jump_time * RATE).floor().max(1.0) / RATE;
    let interval = (first / repeat - 1e-9).ceil() * repeat;
    let height = |time: f64| jump * ((time - first) / interval + 0.5);
    let ramp =
        Contour::through([0.0, sound.length()].map(|time| (time, height(time)))).source(graph, "climb", None);
    Some(node!(graph, "jumps", math, op: "Round", a: ramp, b: jump))
}
