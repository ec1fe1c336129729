//! The chain after the oscillator: lowpass, highpass, flanger and level.

use std::f64::consts::TAU;

use patchcue::graph::Value;

use super::Slider::*;
use super::motion::{Motion, coefficients};
use super::{INNER_RATE, Program, Settings, Wave, wave};
use crate::import::contour::Contour;
use crate::import::graph::{Graph, node};
use crate::import::{Imported, RATE};

/// A fitted cutoff or resonance stays within this part of the original.
const FILTER_TOLERANCE: f64 = 0.05;
/// A biquad with so little resonance has one pole at its frequency times this, and one far above.
const ONE_POLE_Q: f64 = 0.1;
/// A highpass below this many hertz changes nothing that is heard.
const INAUDIBLE: f64 = 10.0;
/// The highest corner of a `DcBlocker`, which has one pole as the original does.
const DC_BLOCKER_TOP: f64 = 200.0;
/// The level takes at least this many seconds to jump, where the original would click.
const EDGE_SECONDS: f64 = 0.001;

pub fn build(settings: &Settings) -> Imported {
    let (graph, motion) = (&mut Graph::default(), Motion::new(settings));
    settings.losses.iter().for_each(|loss| graph.lose(loss));
    let mut sound = wave::add(graph, settings, &motion);
    sound = lowpass(graph, sound, settings, motion.length);
    sound = highpass(graph, sound, settings, motion.length);
    sound = flanger(graph, sound, settings, motion.length);
    if settings.sample_rate < RATE {
        sound = node!(graph, "bandwidth", biquad, input: sound, frequency: settings.sample_rate * 0.45);
        graph.lose(format!("A lowpass stands in for the sample rate of {} Hz.", settings.sample_rate));
    }
    let level = level(settings, &motion);
    if level.peak() > 1.0 {
        graph.lose(
            "The level passes full scale. The original clips there; here the master limiter turns it down.",
        );
    }
    let output = level.scale(graph, "level", sound);
    let program = if settings.program == Program::Sfxr { "sfxr" } else { "jsfxr" };
    std::mem::take(graph).finish(format!("Imported from {program}."), output)
}

/// A mass on a spring: the sweep changes its stiffness, and its damping stays.
fn lowpass(graph: &mut Graph, sound: Value, settings: &Settings, frames: usize) -> Value {
    if settings[Lowpass] == 1.0 {
        return sound;
    }
    let first = settings[Lowpass].powi(3) * 0.1;
    let damping = (5.0 / (1.0 + settings[Resonance].powi(2) * 20.0) * (0.01 + first)).clamp(1e-4, 0.8);
    let stiffnesses = coefficients(first, (1.0 + settings[LowpassSweep] * 1e-4).powi(8), 1e-12, frames);
    let shapes = stiffnesses.map(|stiffness| {
        let radians = (stiffness * (1.0 - damping) / (1.0 - damping / 2.0)).sqrt();
        let q = radians * (1.0 - damping / 2.0) / damping;
        // Below that resonance only the lower pole is heard, so it is kept in place.
        ((radians * (q / ONE_POLE_Q).min(1.0) * INNER_RATE / TAU).max(1.0), q.max(ONE_POLE_Q))
    });
    let cutoff = Contour::exponential(shapes.clone().map(|shape| shape.0), FILTER_TOLERANCE)
        .source(graph, "cutoff", None);
    let q =
        Contour::exponential(shapes.map(|shape| shape.1), FILTER_TOLERANCE).source(graph, "resonance", None);
    node!(graph, "lowpass", biquad, input: sound, frequency: cutoff, q: q)
}

fn highpass(graph: &mut Graph, sound: Value, settings: &Settings, frames: usize) -> Value {
    let leaks =
        coefficients(settings[Highpass].powi(2) * 0.1, 1.0 + settings[HighpassSweep] * 3e-4, 1e-5, frames);
    let corners = leaks.map(|leak| leak / (1.0 - leak) * INNER_RATE / TAU);
    if corners.clone().all(|hertz| hertz < INAUDIBLE) {
        return sound;
    }
    if corners.clone().all(|hertz| hertz <= DC_BLOCKER_TOP) {
        let contour = Contour::exponential(corners.map(|hertz| hertz.max(1.0)), FILTER_TOLERANCE);
        let frequency = contour.source(graph, "low_cut", None);
        return node!(graph, "highpass", dc_blocker, input: sound, frequency: frequency);
    }
    let contour = Contour::exponential(corners.map(|hertz| (hertz * ONE_POLE_Q).max(1.0)), FILTER_TOLERANCE);
    let frequency = contour.source(graph, "low_cut", None);
    node!(graph, "highpass", biquad, input: sound, mode: "Highpass", frequency: frequency, q: ONE_POLE_Q)
}

/// The sound plus a late copy. This gives half of that sum, which [`level`] makes up for.
fn flanger(graph: &mut Graph, sound: Value, settings: &Settings, frames: usize) -> Value {
    let signed_square = |slider| settings[slider] * settings[slider].abs();
    let (offset, sweep) = (signed_square(FlangerOffset) * 1020.0, signed_square(FlangerSweep));
    let delays: Vec<_> =
        (0..frames).map(|frame| (offset + sweep * frame as f64).abs().min(1023.0) / INNER_RATE).collect();
    if delays.iter().all(|&delay| delay < 2.0 / INNER_RATE) {
        return sound;
    }
    let time = Contour::linear(&delays, |_| 1.0 / INNER_RATE).source(graph, "offset", None);
    node!(graph, "flanger", delay, input: sound, time: time, feedback: 0.0, mix: 0.5)
}

fn level(settings: &Settings, motion: &Motion) -> Contour {
    let volume = match settings.program {
        // That of the WAV files that it exports.
        Program::Sfxr => 0.4 * settings[Volume],
        Program::Jsfxr => settings[Volume].exp_m1(),
    };
    // Its square is half as high as the other waves.
    let full = volume * if settings.wave == Wave::Square { 1.0 } else { 2.0 };
    let [attack, sustain, decay] = motion.stages.map(|frames| frames as f64 / RATE);
    let mut corners = vec![(0.0, 0.0), (attack, full)];
    if sustain > 0.0 {
        let rise = if attack > 0.0 && settings[Punch] != 0.0 { EDGE_SECONDS.min(sustain) } else { 0.0 };
        corners.extend([(attack + rise, full * (1.0 + 2.0 * settings[Punch])), (attack + sustain, full)]);
    }
    corners.push((attack + sustain + decay.max(EDGE_SECONDS), 0.0));
    let end = motion.length as f64 / RATE;
    if motion.length < motion.stages.iter().sum() {
        let next = corners.partition_point(|corner| corner.0 <= end).min(corners.len() - 1);
        let (from, to) = (corners[next - 1], corners[next]);
        corners.truncate(next);
        corners.extend([
            (end, from.1 + (to.1 - from.1) * (end - from.0) / (to.0 - from.0)),
            (end + EDGE_SECONDS, 0.0),
        ]);
    }
    Contour::through(corners)
}
