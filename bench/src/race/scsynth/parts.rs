//! What the synths share: a voice's controls, and small groups of units.

use std::f32::consts::{SQRT_2, TAU};
use std::ops::Deref;

use super::BLOCK;
use super::synthdef::{Graph, Rate, Wire, wires};
use crate::offline::RATE;
use Segment::{Decay, Exp, Line};

pub const METAL_RATIOS: [f32; 16] =
    [1.0, 1.006, 1.73, 2.328, 2.341, 3.91, 4.11, 6.3, 6.71, 7.34, 10.07, 11.4, 13.92, 15.97, 18.24, 21.19];
/// The time constants in which a level falls by 60 dB.
pub const TAUS_IN_60_DB: f32 = 6.908;
/// Brings `PinkNoise` to the level of Patchcue's.
pub const PINK: f32 = 1.59;

/// A part of an envelope.
#[derive(Clone, Copy)]
pub enum Segment {
    Line { to: f32, seconds: f32 },
    Exp { to: f32, seconds: f32 },
    Decay { to: f32, tau: f32 },
}

/// The graph of one voice.
pub struct Synth {
    graph: Graph,
    pan: Wire,
    gain: Wire,
    variation: Wire,
}

impl Deref for Synth {
    type Target = Graph;

    fn deref(&self) -> &Graph {
        &self.graph
    }
}

impl Synth {
    /// The file of a synth that plays the stereo pair that `build` gives.
    pub fn define(build: impl FnOnce(&Self) -> Wire) -> Vec<u8> {
        let (graph, [pan, gain, variation]) = Graph::new();
        let synth = Self { graph, pan, gain, variation };
        let mix = build(&synth);
        synth.unit("Out", Rate::Audio, wires![0.0, mix, mix.right()], 0);
        synth.graph.bytes()
    }

    pub fn between(&self, low: f32, high: f32) -> Wire {
        self.mul_add(self.variation, high - low, low)
    }

    /// From `low` to `high` by a constant ratio, as `part` goes from 0 to 1.
    pub fn scaled(&self, part: Wire, low: f32, high: f32) -> Wire {
        self.unit("LinExp", part.rate(), wires![part, 0.0, 1.0, low, high], 1)
    }

    /// The voice's gain times `scale`, for a panner.
    pub fn level(&self, scale: f32) -> Wire {
        self.mul(self.gain, scale * SQRT_2)
    }

    pub fn mono(&self, sound: Wire, level: Wire) -> Wire {
        self.unit("Pan2", Rate::Audio, &[sound, self.pan, level], 2)
    }

    pub fn stereo(&self, [left, right]: [Wire; 2], level: Wire) -> Wire {
        self.unit("Balance2", Rate::Audio, &[left, right, self.pan, level], 2)
    }

    /// At control rate, so that no segment is shorter than a block.
    pub fn envelope(&self, trigger: Wire, scale: impl Into<Wire>, segments: &[Segment]) -> Wire {
        let rest = segments.last().map_or(0.0, |&(Line { to, .. } | Exp { to, .. } | Decay { to, .. })| to);
        // No bias, time scale or end action. It waits at its last level, and has no release or loop.
        let mut inputs = wires![trigger, scale.into(), 0.0, 1.0, 0.0].to_vec();
        inputs.extend(wires![rest, segments.len() as f32, -99.0, -99.0]);
        for segment in segments {
            // A level, a time, the number of a shape, and its curvature.
            let numbers = match *segment {
                Line { to, seconds } => [to, seconds, 1.0, 0.0],
                Exp { to, seconds } => [to, seconds, 2.0, 0.0],
                Decay { to, tau } => [to, 9.0 * tau, 5.0, -9.0],
            };
            inputs.extend(numbers.map(Wire::from));
        }
        self.kr("EnvGen", &inputs)
    }

    /// An envelope that rises to `level` and dies away.
    pub fn hit(&self, trigger: Wire, level: impl Into<Wire>, attack: f32, tau: f32) -> Wire {
        self.envelope(trigger, level, &[Line { to: 1.0, seconds: attack }, Decay { to: 0.0, tau }])
    }

    /// Patchcue's curve, but not oversampled as it is there.
    pub fn soft(&self, input: Wire) -> Wire {
        self.div(input, self.sqrt(self.mul_add(input, input, 1.0)))
    }

    /// The echoes alone. No comb has a filter in its loop, so this one goes round a local bus, which
    /// takes a block.
    pub fn echo(&self, input: Wire, seconds: impl Into<Wire>, feedback: f32, cutoff: f32) -> Wire {
        let seconds = self.add(seconds.into(), -(BLOCK as f32) / RATE as f32);
        let echoes = self.ar("DelayN", &[self.ar("LocalIn", wires![0.0]), seconds, seconds]);
        let dull = self.ar("OnePole", wires![echoes, (-TAU * cutoff / RATE as f32).exp()]);
        self.unit("LocalOut", Rate::Audio, &[self.mul_add(dull, feedback, input)], 0);
        echoes
    }
}

/// The ratio, amplitude and ring time of each mode of a metal plate. `corner` is the square of the ratio
/// above which the mallet excites little.
pub fn plate_modes(seconds: f32, corner: f32) -> [[f32; 3]; 16] {
    let weight = |ratio: f32| 1.0 / (corner + ratio * ratio);
    let scale = 0.2 / METAL_RATIOS.iter().map(|&ratio| weight(ratio).powi(2)).sum::<f32>().sqrt();
    METAL_RATIOS.map(|ratio| [ratio, scale * weight(ratio), seconds / (1.0 + 0.12 * (ratio - 1.0))])
}
