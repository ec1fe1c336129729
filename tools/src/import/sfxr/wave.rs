//! The oscillator and its pitch.

use std::f64::consts::{PI, TAU};

use patchcue::graph::Value;

use super::Slider::*;
use super::motion::Motion;
use super::{INNER_RATE, Program, Settings, Wave};
use crate::import::RATE;
use crate::import::contour::Contour;
use crate::import::graph::{Graph, Input, node, sum};

/// A fitted pitch stays within this part of the original: 17 cents.
const PITCH_TOLERANCE: f64 = 0.01;
/// A pitch that falls by this part of itself in one cycle is near to stalling.
const STALLING: f64 = 0.4;
/// The noise takes this many values in a cycle.
const NOISE_STEPS: f64 = 32.0;
/// A saw that rises for more of its cycle than this is nearest to a triangle.
const TRIANGLE_FROM: f64 = 0.42;

struct Voice<'a> {
    settings: &'a Settings,
    motion: &'a Motion,
    graph: &'a mut Graph,
    restart: Option<Value>,
}

/// Adds the wave, between -1 and 1.
pub fn add(graph: &mut Graph, settings: &Settings, motion: &Motion) -> Value {
    let restart = motion.repeat.map(|frames| node!(graph, "repeat", clock, rate: RATE / frames as f64));
    let mut voice = Voice { settings, motion, graph, restart };
    let first = (0.5 - settings[Duty] * 0.5).clamp(0.0, 0.5);
    let duties: Vec<_> = (0..motion.hertz.len())
        .map(|frame| (first - settings[DutySweep] * 5e-5 * frame as f64).clamp(0.0, 0.5))
        .collect();
    match settings.wave {
        Wave::Noise => voice.noise(),
        Wave::Saw if settings.program == Program::Jsfxr => voice.leaning_saw(&duties),
        Wave::Saw => voice.tone("Saw", 0.5.value()),
        Wave::Sine => voice.tone("Sine", 0.5.value()),
        Wave::Square => {
            let width = voice.source("duty", &Contour::linear(&duties, |_| 0.005));
            voice.tone("Square", width)
        }
    }
}

/// The original counts frames up to the period, and a period that grows fast runs away from the count.
/// This is how many turns the wave has gained on its pitch by each frame, if it ever nears a stall.
fn drag(hertz: &[f64]) -> Option<Vec<f64>> {
    let stalls =
        |run: &[f64]| run.windows(2).all(|pair| (pair[0] / pair[1]).ln() * RATE > STALLING * pair[1]);
    // Two frames in a row tell a slide from a jump.
    hertz.windows(3).any(stalls).then(|| {
        let (mut seconds, mut gained) = (0.0, 0.0);
        let each = hertz.iter().map(|hertz| {
            seconds += 1.0 / RATE;
            let turns = seconds * hertz;
            (seconds, gained) = (turns.fract() / hertz, gained + turns.floor() - hertz / RATE);
            gained + turns.fract()
        });
        each.collect()
    })
}

impl Voice<'_> {
    fn source(&mut self, id: &str, contour: &Contour) -> Value {
        contour.source(self.graph, id, self.restart.as_ref())
    }

    fn pitch(&mut self, hertz: impl IntoIterator<Item = f64>) -> Value {
        let mut pitch = self.source("pitch", &Contour::exponential(hertz, PITCH_TOLERANCE));
        if let Some((frame, [before, after])) = self.motion.lasting_jump {
            let at = frame as f64 / RATE;
            pitch =
                Contour::through([(0.0, before), (at, before), (at, after)]).scale(self.graph, "jump", pitch);
        }
        let (depth, speed) = (self.settings[VibratoDepth], self.settings[VibratoSpeed]);
        if depth <= 0.0 || speed == 0.0 {
            return pitch;
        }
        // The vibrato stretches the period, so it divides the pitch.
        let hertz = speed * speed * 0.01 * RATE / TAU;
        let vibrato = node!(self.graph, "vibrato", oscillator, frequency: hertz, gain: depth / 2.0);
        node!(self.graph, "bend", math, op: "Divide", a: pitch, b: sum([1.0.value(), vibrato]))
    }

    fn tone(&mut self, shape: &str, width: Value) -> Value {
        let hertz = &self.motion.hertz;
        let jump = self.motion.lasting_jump.map_or(1.0, |jump| jump.1[0].max(jump.1[1]));
        if hertz.iter().any(|hertz| hertz * jump > RATE / 2.0) {
            self.graph.lose("The pitch passes 22 kHz, where the original aliases and the patch is silent.");
        }
        let pitch = self.pitch(hertz.iter().copied());
        let start = if shape == "Saw" { 0.5 } else { 0.0 };
        let phase = match drag(hertz).filter(|_| self.restart.is_none()) {
            Some(turns) => sum([start.value(), self.source("drag", &Contour::linear(&turns, |_| 0.04))]),
            None => start.value(),
        };
        node!(self.graph, "tone", oscillator, shape: shape, frequency: pitch, phase: phase, width: width)
    }

    /// jsfxr's saw rises for the duty's part of a cycle, so at one half it is a triangle.
    fn leaning_saw(&mut self, duties: &[f64]) -> Value {
        let mean = duties.iter().sum::<f64>() / duties.len() as f64;
        if duties.iter().any(|&duty| duty != if mean > TRIANGLE_FROM { 0.5 } else { 0.0 }) {
            self.graph.lose("The wave between a saw and a triangle is approximated.");
        }
        let tone = self.tone(if mean > TRIANGLE_FROM { "Triangle" } else { "Saw" }, 0.5.value());
        if !(0.001..=TRIANGLE_FROM).contains(&mean) {
            return tone;
        }
        // Harmonic k is sin(πkd) / (πkd (1 - d)) times a saw's. A one-pole lowpass with its corner at
        // this harmonic, and a gain, match the fundamental and the mean slope above it.
        let duties = duties.iter().map(|duty| duty.max(0.002));
        let corner = |duty: f64| (0.5 / (PI * duty).sin().powi(2) - 1.0).max(0.5).sqrt();
        let lags =
            duties.clone().zip(&self.motion.hertz).map(|(duty, hertz)| 1.0 / (TAU * corner(duty) * hertz));
        let gains = duties
            .map(|duty| (PI * duty).sin() / (PI * duty * (1.0 - duty)) * corner(duty).recip().hypot(1.0));
        let lag = self.source("edge", &Contour::exponential(lags, 0.2));
        let soft = node!(self.graph, "soften", slew, input: tone, rise: lag.clone(), fall: lag);
        let gain = self.source("edge_level", &Contour::exponential(gains, 0.1));
        node!(self.graph, "lean", gain, input: soft, gain: gain)
    }

    /// Steps that are shorter than a frame average out: the noise is then white, and quieter.
    fn noise(&mut self) -> Value {
        let rates = self.motion.hertz.iter().map(|hertz| (hertz * NOISE_STEPS).min(INNER_RATE));
        let rate = self.pitch(rates.clone().map(|rate| rate.min(RATE)));
        let noise = node!(self.graph, "noise", wander, rate: rate, smooth: 0.0);
        let gain = self
            .source("thinning", &Contour::exponential(rates.map(|rate| (RATE / rate).min(1.0).sqrt()), 0.1));
        if gain == 1.0.value() { noise } else { node!(self.graph, "thin", gain, input: noise, gain: gain) }
    }
}
