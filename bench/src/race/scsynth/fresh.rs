//! The five fresh sounds as synths. Envelopes and LFOs run at control rate.

use std::f32::consts::{FRAC_1_SQRT_2, FRAC_PI_2};

use super::parts::Segment::{Decay, Line};
use super::parts::Synth;
use super::synthdef::{Wire, wires};

fn beat(g: &Synth, slowest: f32, fastest: f32) -> Wire {
    g.kr("Impulse", wires![g.between(slowest, fastest), 0.0])
}

/// One cycle of the force on the bridge goes into a Karplus-Strong loop.
pub fn harp(g: &Synth) -> Wire {
    let pitch = g.between(260.0, 350.0);
    let force = g.add(g.ar("LFPulse", wires![pitch, 0.0, 0.18]), -0.18);
    let force = g.ar("OnePole", wires![force, 0.64]);
    let period = g.div(1.0.into(), pitch);
    let string = g.ar("Pluck", wires![force, beat(g, 1.5, 2.5), period, period, 1.0, 0.52]);
    g.mono(g.mul_add(g.echo(string, 0.19, 0.4, 3000.0), 0.35 / 0.65, string), g.level(0.49 * 0.65))
}

pub fn bass(g: &Synth) -> Wire {
    let pitch = g.between(70.0, 130.0);
    let waves = g.mul_add(g.ar("Pulse", wires![g.mul(pitch, 0.505), 0.5]), 0.5, g.ar("Saw", &[pitch]));
    // These waves are half as tall as Patchcue's.
    let note = g.mul(waves, g.hit(beat(g, 3.0, 5.0), 2.0 * 8.0, 0.01, 0.12));
    g.mono(g.ar("BLowPass", wires![g.soft(note), 1800.0, 1.0 / 1.5]), g.level(0.3))
}

pub fn pad(g: &Synth) -> Wire {
    let saw = |(low, high)| g.ar("Saw", &[g.between(low, high)]);
    let chord = g.ar("Sum3", &[(190.0, 260.0), (290.0, 390.0), (480.0, 650.0)].map(saw));
    let tremolo = g.mul_add(g.kr("SinOsc", wires![g.between(4.0, 6.0), 0.0]), 0.06, 0.15);
    let dry = g.mul(g.ar("LPF", wires![chord, 1500.0]), tremolo);
    let side = |first: f32, second: f32, phase: f32| {
        let swing = g.kr("SinOsc", wires![0.7, phase]);
        let copy = |seconds, depth: f32| g.ar("DelayL", wires![dry, 0.025, g.mul_add(swing, depth, seconds)]);
        g.mul_add(g.add(copy(first, 0.002), copy(second, -0.002)), FRAC_1_SQRT_2, dry)
    };
    g.stereo([side(0.0113, 0.0197, 0.0), side(0.0139, 0.0229, FRAC_PI_2)], g.level(1.0))
}

pub fn snare(g: &Synth) -> Wire {
    let beat = beat(g, 4.0, 7.0);
    let bright = g.ar("HPF", wires![g.ar("WhiteNoise", &[]), 1800.0]);
    let rattle = g.mul(bright, g.hit(beat, 0.4, 0.002, 0.06));
    let bend = g.envelope(beat, 1.0, &[Line { to: 120.0, seconds: 0.0 }, Decay { to: 0.0, tau: 0.02 }]);
    let tone = g.ar("SinOsc", wires![g.add(bend, g.between(200.0, 280.0)), 0.0]);
    g.mono(g.mul_add(tone, g.hit(beat, 0.4, 0.002, 0.04), rattle), g.level(1.0))
}

pub fn siren(g: &Synth) -> Wire {
    let hertz = g.mul_add(g.kr("SinOsc", wires![g.between(1.0, 3.0), 0.0]), 300.0, g.between(800.0, 1000.0));
    let thin = g.ar("HPF", wires![g.ar("Pulse", wires![hertz, 0.5]), 500.0]);
    g.mono(g.ar("BPeakEQ", wires![thin, 2500.0, 0.5, 9.0]), g.level(2.0 * 0.2))
}
