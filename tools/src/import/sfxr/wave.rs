//! The oscillator and its pitch.

use std::f64::consts::{PI, TAU};

use patchcue::graph::Value;

use super::Slider::*;
use super::motion::{Arpeggio, Motion};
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

/// A clipped ramp that is this much steeper than a saw is nearly a clipped tangent.
const TANGENT_SLOPE: f64 = 1.9;

/// The multiple of the pitch and the gain of each copy of the wave that is mixed.
pub fn layers(settings: &Settings) -> Vec<(f64, f64)> {
    let own: &[(f64, f64)] = match settings.wave {
        Wave::Whistle => &[(1.0, 0.75), (20.0, 0.25)],
        Wave::Pink => &[(0.5, 0.2), (0.25, 0.2), (0.125, 0.2), (0.0625, 0.2), (0.031_25, 0.2)],
        Wave::Tangent => &[(1.0, TANGENT_SLOPE)],
        _ => &[(1.0, 1.0)],
    };
    let harmonics = (0..=(settings[Harmonics].min(1.0) * 10.0) as u8)
        .map(|index| (f64::from(index + 1), (1.0 - settings[HarmonicsFalloff]).powi(index.into())))
        .filter(|&(_, gain)| gain > 0.01);
    if settings.wave == Wave::BitNoise {
        // Every harmonic reads the same bit. Steps with its power reach √3 times as far.
        return vec![(1.0, harmonics.map(|(_, gain)| gain).sum::<f64>() * 3f64.sqrt())];
    }
    harmonics
        .flat_map(|(multiple, gain)| own.iter().map(move |own| (own.0 * multiple, own.1 * gain)))
        .collect()
}

/// Adds the wave. Each of its [`layers`] is between -1 and 1, times its gain.
pub fn add(graph: &mut Graph, settings: &Settings, motion: &Motion) -> Value {
    let restart = motion.repeat.map(|frames| node!(graph, "repeat", clock, rate: RATE / frames as f64));
    let mut voice = Voice { settings, motion, graph, restart };
    let first = (0.5 - settings[Duty] * 0.5).clamp(0.0, 0.5);
    let duties: Vec<_> = (0..motion.hertz.len())
        .map(|frame| (first - settings[DutySweep] * 5e-5 * frame as f64).clamp(0.0, 0.5))
        .collect();
    match settings.wave {
        Wave::Noise | Wave::Pink => voice.noise(NOISE_STEPS),
        Wave::BitNoise => voice.noise(1.0),
        Wave::Triangle => voice.tone("Triangle", 0.5.value()),
        Wave::Breaker => voice.stand_in("Triangle", "A triangle stands in for the breaker wave."),
        Wave::Tangent => voice.stand_in("Saw", "A clipped saw stands in for the tan wave."),
        Wave::Table => voice.stand_in("Saw", "A saw stands in for Bfxr's recorded wave."),
        Wave::Saw if settings.program == Program::Jsfxr => voice.leaning_saw(&duties),
        Wave::Saw => voice.tone("Saw", 0.5.value()),
        Wave::Sine | Wave::Whistle => voice.tone("Sine", 0.5.value()),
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
        let mut seconds = 0.0;
        let mut gained = 0.0;
        let each = hertz.iter().map(|hertz| {
            seconds += 1.0 / RATE;
            let turns = seconds * hertz;
            seconds = turns.fract() / hertz;
            gained = gained + turns.floor() - hertz / RATE;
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
        if let Some(arpeggio) = &self.motion.arpeggio {
            pitch = self.arpeggio(arpeggio, pitch);
        }
        let depth = self.settings[VibratoDepth];
        let speed = self.settings[VibratoSpeed];
        if depth <= 0.0 || speed == 0.0 {
            return pitch;
        }
        // The vibrato stretches the period, so it divides the pitch.
        let hertz = speed * speed * 0.01 * RATE / TAU;
        let vibrato = node!(self.graph, "vibrato", oscillator, frequency: hertz, gain: depth / 2.0);
        node!(self.graph, "bend", math, op: "Divide", a: pitch, b: sum([1.0.value(), vibrato]))
    }

    fn arpeggio(&mut self, arpeggio: &Arpeggio, pitch: Value) -> Value {
        let ratios: Vec<_> =
            (0..arpeggio.cycle.min(self.motion.length)).map(|at| arpeggio.ratio(at)).collect();
        if ratios.iter().all(|&ratio| ratio == 1.0) {
            return pitch;
        }
        let repeats = arpeggio.cycle < self.motion.length;
        let restart = repeats.then(|| node!(self.graph, "cycle", clock, rate: RATE / arpeggio.cycle as f64));
        let jumps = Contour::linear(&ratios, |_| 1e-3).source(self.graph, "jumps", restart.as_ref());
        node!(self.graph, "jump", gain, input: pitch, gain: jumps)
    }

    /// The sum of what `add` makes of each layer's id, frequency and gain.
    fn mix(&mut self, id: &str, pitch: Value, add: impl Fn(&mut Graph, &str, Value, f64) -> Value) -> Value {
        let layer = |(index, (multiple, gain)): (usize, (f64, f64))| {
            let id = if index == 0 { id.to_owned() } else { format!("{id}_{}", index + 1) };
            let frequency = match &pitch {
                _ if multiple == 1.0 => pitch.clone(),
                Value::Number(hertz) => (f64::from(*hertz) * multiple).value(),
                _ => node!(self.graph, &format!("{id}_pitch"), gain, input: pitch.clone(), gain: multiple),
            };
            add(self.graph, &id, frequency, gain)
        };
        sum(layers(self.settings).into_iter().enumerate().map(layer))
    }

    fn stand_in(&mut self, shape: &str, loss: &str) -> Value {
        self.graph.lose(loss);
        self.tone(shape, 0.5.value())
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
        self.mix("tone", pitch, |graph, id, frequency, gain| {
            let phase = phase.clone();
            let width = width.clone();
            node!(graph, id, oscillator, shape: shape, frequency: frequency, phase: phase, width: width, gain: gain)
        })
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
    fn noise(&mut self, steps: f64) -> Value {
        let rates = self.motion.hertz.iter().map(|hertz| (hertz * steps).min(INNER_RATE));
        let rate = self.pitch(rates.clone().map(|rate| rate.min(RATE)));
        let noise = self.mix(
            "noise",
            rate,
            |graph, id, rate, gain| node!(graph, id, wander, rate: rate, min: -gain, max: gain, smooth: 0.0),
        );
        let gain = self
            .source("thinning", &Contour::exponential(rates.map(|rate| (RATE / rate).min(1.0).sqrt()), 0.1));
        if gain == 1.0.value() { noise } else { node!(self.graph, "thin", gain, input: noise, gain: gain) }
    }
}
