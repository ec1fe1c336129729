//! The chain after the wave: tremolo, level, crusher, filter and echo.

use patchcue::graph::Value;

use super::{ZzfxCall, wave};
use crate::import::contour::Contour;
use crate::import::graph::{Graph, Input, node, sum};
use crate::import::{Imported, RATE};

const FILTER_Q: f64 = 2.0;
/// With more echoes than this in the sound's length, the filter's resonance builds up.
const RINGING_ECHOES: f64 = 4.0;
/// The shortest release, where the original would click.
const EDGE_SECONDS: f64 = 0.001;

pub fn build(sound: &ZzfxCall) -> Imported {
    let graph = &mut Graph::default();
    let mut signal = wave::add(graph, sound);
    if let Some(seconds) = sound.repeat.filter(|_| sound.tremolo != 0.0) {
        let lfo = node!(graph, "lfo", oscillator, frequency: 1.0 / seconds, gain: sound.tremolo);
        signal =
            node!(graph, "tremolo", gain, input: signal, gain: sum([(1.0 - sound.tremolo).value(), lfo]));
    }
    signal = level(sound).scale(graph, "level", signal);
    signal = crush_and_filter(graph, signal, sound);
    let output = echo(graph, signal, sound);
    std::mem::take(graph).finish(super::about(sound.name.as_deref()), output)
}

/// The original's filter runs only on the values that are held, so holding lowers its cutoff.
fn crush_and_filter(graph: &mut Graph, mut signal: Value, sound: &ZzfxCall) -> Value {
    let crush = |graph: &mut Graph, id, signal| match sound.hold > 1.0 {
        true => node!(graph, id, crusher, input: signal, bits: 24.0, rate: RATE / sound.hold),
        false => signal,
    };
    let is_held = sound.is_hiss();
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

fn level(sound: &ZzfxCall) -> Contour {
    // With echoes the original is at half level, of which the mix of [`echo`] keeps two thirds.
    let peak = sound.volume * if sound.delay > 0.0 { 0.75 } else { 1.0 };
    let held = peak * sound.sustain_level;
    let sustain_start = sound.attack + sound.decay;
    let release_start = sustain_start + sound.sustain;
    Contour::through([
        (0.0, 0.0),
        (sound.attack, peak),
        (sustain_start, held),
        (release_start, held),
        (release_start + sound.release.max(EDGE_SECONDS), 0.0),
    ])
}

/// Each echo is half the last, and they fade out over one more delay.
fn echo(graph: &mut Graph, dry: Value, sound: &ZzfxCall) -> Value {
    if sound.delay == 0.0 {
        return dry;
    }
    let mut wet = node!(graph, "echo", delay, input: dry.clone(), time: sound.delay, feedback: 0.5, cutoff: 24_000.0, mix: 1.0 / 3.0);
    if sound.filter != 0.0 {
        graph.lose("The original filters each echo again, which is approximated.");
    }
    // The filter is in the original's loop, where its resonance of 2 makes up for the halving.
    if sound.filter != 0.0 && sound.length() > RINGING_ECHOES * sound.delay {
        let hertz = sound.filter.abs() / sound.hold;
        let band = node!(graph, "resonance", biquad, input: dry, mode: "Bandpass", frequency: hertz, q: 8.0);
        let time = (sound.delay - 0.25 / hertz * sound.filter.signum()).max(0.0);
        wet = sum([
            wet,
            node!(graph, "ring", delay, input: band, time: time, feedback: 0.92, cutoff: 24_000.0, mix: 1.0),
        ]);
    }
    Contour::through([(0.0, 1.0), (sound.length(), 1.0), (sound.length() + sound.delay, 0.0)])
        .scale(graph, "fade", wet)
}
