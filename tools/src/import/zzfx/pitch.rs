//! The frequency: slides, jumps and what multiplies them.

use std::f64::consts::TAU;

use patchcue::graph::Value;

use super::{Shape, ZzfxCall};
use crate::import::RATE;
use crate::import::contour::Contour;
use crate::import::graph::{Graph, Input, node, sum};

/// The gain at which a `Noise` node has the power per hertz of ZzFX's noise, whose variance is 1/2.
pub const NOISE_GAIN: f64 = 1.278;

fn times(seconds: f64) -> impl Iterator<Item = f64> {
    (0..=(seconds * RATE) as u32).map(|frame| f64::from(frame) / RATE)
}

impl ZzfxCall {
    fn restart(&self) -> Option<f64> {
        self.repeat.filter(|&seconds| seconds < self.length())
    }

    fn slid(&self, time: f64) -> f64 {
        self.frequency + (self.slide + self.slide_change * time / 2.0) * time
    }

    /// The number of jumps so far is this, rounded. Each repeat arms the jump again, and they add up.
    fn jumps(&self, time: f64) -> f64 {
        let first = (self.jump_time * RATE).floor().max(0.0) / RATE;
        match self.restart() {
            Some(repeat) => (time - first) / ((first / repeat - 1e-9).ceil().max(1.0) * repeat) + 0.5,
            None => f64::from(time >= first),
        }
    }

    fn hertz(&self, time: f64) -> f64 {
        self.slid(time % self.restart().unwrap_or(f64::INFINITY)) + self.jump * self.jumps(time).round()
    }

    /// The phase on each frame, in turns, without noise.
    pub(super) fn turns(&self) -> impl Iterator<Item = f64> {
        times(self.length()).scan(0.0, |turns, time| {
            *turns += self.hertz(time) * (TAU * self.modulation * time).cos() / RATE;
            Some(*turns)
        })
    }
}

/// Adds the frequency before modulation and noise.
pub fn plain(graph: &mut Graph, sound: &ZzfxCall) -> Value {
    // The tangent repeats twice in a cycle.
    let scale = if sound.shape == Shape::Tangent { 2.0 } else { 1.0 };
    let repeat = sound.restart();
    let length = sound.length();
    let lone_jump = if repeat.is_none() { sound.jump } else { 0.0 };
    let at = |time| scale * (sound.slid(time) + lone_jump * sound.jumps(time));
    let mut hertz: Vec<_> = times(repeat.unwrap_or(length)).map(at).collect();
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
    if repeat.is_some() && sound.jump != 0.0 && sound.jump_time < length {
        let jump = sound.jump * scale;
        let ramp = Contour::through([0.0, length].map(|time| (time, jump * sound.jumps(time))));
        let ramp = ramp.source(graph, "climb", None);
        parts.push(node!(graph, "jumps", math, op: "Round", a: ramp, b: jump));
    }
    sum(parts)
}

/// Adds the phase of a modulated sound, in turns times `scale`. It swings about a centre that each
/// change of the plain `pitch` displaces.
pub fn swinging_phase(graph: &mut Graph, sound: &ZzfxCall, pitch: Value, scale: f64) -> Value {
    let radians = TAU * sound.modulation.abs();
    let centre =
        |(turns, time): (f64, f64)| scale * (turns - sound.hertz(time) * (radians * time).sin() / radians);
    let centres: Vec<_> = sound.turns().zip(times(sound.length())).map(centre).collect();
    let tolerance = scale * (0.02 + 0.1 * sound.frequency.abs() / radians);
    let is_centred = centres.iter().all(|centre| centre.abs() < tolerance);
    let centre = if is_centred {
        0.0.value()
    } else {
        Contour::linear(&centres, |_| tolerance).source(graph, "centre", None)
    };
    let sway = node!(graph, "sway", oscillator, frequency: sound.modulation.abs(), gain: scale / radians);
    sum([node!(graph, "turns", gain, input: pitch, gain: sway), centre])
}

/// Adds modulation and noise to the plain `pitch`.
pub fn modulated(graph: &mut Graph, sound: &ZzfxCall, mut pitch: Value) -> Value {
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

pub fn around(middle: f64, spread: f64) -> Value {
    match [middle - spread, middle + spread].map(Input::value) {
        [Value::Number(min), Value::Number(max)] if min < max => Value::Range { min, max },
        _ => middle.value(),
    }
}
