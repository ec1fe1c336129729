//! The chain after the oscillator: lowpass, highpass, flanger and level, and Bfxr's effects.

use std::f64::consts::TAU;

use patchcue::graph::Value;

use super::Slider::*;
use super::motion::{Motion, coefficients};
use super::{INNER_RATE, Program, Settings, Wave, wave};
use crate::import::contour::Contour;
use crate::import::graph::{Graph, Input, node, sum};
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
    let graph = &mut Graph::default();
    let motion = Motion::new(settings);
    settings.losses.iter().for_each(|loss| graph.lose(loss));
    let mut sound = wave::add(graph, settings, &motion);
    // Bfxr's triangles lie wholly below zero, which matters only to its compressor.
    let is_offset = matches!(settings.wave, Wave::Triangle | Wave::Breaker) && settings[Compression] > 0.0;
    if is_offset {
        sound = sum([sound, (-layers_gain(settings)).value()]);
    }
    sound = lowpass(graph, sound, settings, motion.length);
    sound = highpass(graph, sound, settings, motion.length);
    sound = flanger(graph, sound, settings, motion.length);
    if settings.program.is_bfxr() {
        sound = clip(graph, sound, settings);
        sound = crush(graph, sound, settings, motion.length);
    }
    let sweeps = [LowpassSweep, HighpassSweep, FlangerSweep, CrushSweep];
    let has_sweep = sweeps.into_iter().any(|sweep| settings[sweep] != 0.0);
    if settings.program == Program::Bfxr2 && motion.repeat.is_some() && has_sweep {
        graph.lose(
            "The sweeps of the filters, the flanger and the crusher do not start again with each repeat.",
        );
    }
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
    let mut output = level.scale(graph, "level", sound);
    if settings[Compression] > 0.0 {
        output = node!(graph, "compress", math, op: "Power", a: output, b: 1.0 / (1.0 + 4.0 * settings[Compression]));
    }
    if is_offset {
        output = node!(graph, "centre", dc_blocker, input: output);
    }
    std::mem::take(graph).finish(format!("Imported from {}.", settings.program.name()), output)
}

fn layers_gain(settings: &Settings) -> f64 {
    wave::layers(settings).iter().map(|layer| layer.1).sum()
}

/// How much higher the original's signal is than ours, up to the level.
fn height(settings: &Settings) -> f64 {
    let is_half = matches!(settings.wave, Wave::Square | Wave::Triangle | Wave::Breaker | Wave::BitNoise);
    // The flanger adds a copy of the sound. Only as3sfxr leaves it out when it has no delay.
    let has_flanger = settings[FlangerOffset] != 0.0 || settings[FlangerSweep] != 0.0;
    let copies = if has_flanger || !settings.program.descends_from_as3sfxr() { 2.0 } else { 1.0 };
    if is_half { copies / 2.0 } else { copies }
}

/// Bfxr clips before its envelope.
fn clip(graph: &mut Graph, sound: Value, settings: &Settings) -> Value {
    let top = 1.0 / height(settings);
    if layers_gain(settings) <= top && settings[Resonance] == 0.0 {
        return sound;
    }
    node!(graph, "clip", map, input: sound, from_min: -top, from_max: top, to_min: -top, to_max: top)
}

/// It holds a value until a count, which gains a part of 1 on each frame, has passed 1.
fn crush(graph: &mut Graph, sound: Value, settings: &Settings, frames: usize) -> Value {
    let sweep = |part: f64| match settings.program {
        Program::Bfxr => 1.5e-5,
        _ => (1.0 + (50.0 * part - 1.0) * part.sqrt()) / frames as f64,
    };
    let next = |part: &f64| Some((part - settings[CrushSweep] * sweep(*part)).clamp(1e-5, 1.0));
    let first = (1.0 - settings[Crush].cbrt()).clamp(1e-5, 1.0);
    let rates =
        std::iter::successors(Some(first), next).take(frames).map(|part| RATE / (part.recip().floor() + 1.0));
    if rates.clone().all(|rate| rate >= RATE / 2.0) {
        return sound;
    }
    let rate = Contour::exponential(rates, 0.1).source(graph, "crush_rate", None);
    node!(graph, "crush", crusher, input: sound, bits: 24.0, rate: rate)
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
    let offset = signed_square(FlangerOffset) * 1020.0;
    let sweep = match settings.program.descends_from_as3sfxr() {
        true => settings[FlangerSweep].powi(3) * 0.2,
        false => signed_square(FlangerSweep),
    };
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
        _ => settings[Volume].powi(2),
    };
    let full = volume * height(settings);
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
