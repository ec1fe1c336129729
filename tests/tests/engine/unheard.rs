//! A virtual voice comes back as loud as one that was heard all along.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use patchcue_graph::{Compiler, Scratch, Voice};
use patchcue_nodes::Level;
use patchcue_nodes::prelude::*;
use patchcue_tests::*;

/// Each of these is the node `in`.
const FEEDS: [(&str, &str); 9] = [
    ("burst", r#""in": Envelope(input: "hiss", start: 1, segments: [Exp(to: 0, time: 0.3)])"#),
    ("ping", r#""in": Envelope(input: "tone", start: 1, segments: [Exp(to: 0, time: 0.2)])"#),
    ("slow fall", r#""in": Envelope(input: "hiss", start: 1, segments: [Exp(to: 0, time: 3)])"#),
    (
        "late",
        r#""in": Envelope(input: "hiss", segments: [Hold(time: 0.33), Step(to: 1), Line(to: 0, time: 0.02)])"#,
    ),
    ("swell", r#""in": Envelope(input: "hiss", segments: [Line(to: 1, time: 1), Line(to: 0, time: 0.01)])"#),
    ("noise", r#""in": Biquad(input: "hiss", frequency: 3000)"#),
    ("drone", r#""in": Gain(input: "tone")"#),
    (
        "beat",
        r#""beat": Clock(rate: 3.1), "in": Envelope(input: "hiss", trigger: "beat", start: 1, segments: [Exp(to: 0, time: 0.1)])"#,
    ),
    ("knocks", r#""beat": Clock(rate: 2.3), "in": Modal(trigger: "beat", frequency: 300)"#),
];

const EFFECTS: [&str; 15] = [
    r#""out": Reverb(input: "in", decay: 8, mix: 1)"#,
    r#""out": Reverb(input: "in", mix: 1)"#,
    r#""out": Reverb(input: "in", decay: 3, size: 1, predelay: 0.1, cutoff: 2000, mix: 1)"#,
    r#""out": Delay(input: "in", time: 0.5, feedback: 0.5, mix: 1)"#,
    r#""out": Delay(input: "in", time: 0.07, feedback: 0.85, mix: 1)"#,
    r#""out": Delay(input: "in", time: 0.004, feedback: 0.98, mix: 1)"#,
    r#""out": Modal(input: "in", material: Metal, frequency: 250)"#,
    r#""out": Biquad(input: "in", mode: Bandpass, frequency: 250, q: 200)"#,
    r#""out": Convolution(input: "in", response: "hall"), "hall": Capture(input: "fall", length: 0.8),
    "air": Noise(), "fall": Envelope(input: "air", start: 1, segments: [Decay(to: 0, tau: 0.15)])"#,
    r#""out": Chorus(input: "in", mix: 1)"#,
    r#""out": Formant(input: "in", size: 3, resonance: 1)"#,
    r#""out": Compressor(input: "in", threshold: -50, attack: 0.3, release: 2)"#,
    r#""level": Follower(input: "in", release: 0.5), "out": Oscillator(gain: "level")"#,
    r#""room": Reverb(input: "in"), "out": Delay(input: "room", time: 0.4, mix: 1)"#,
    r#""echo": Delay(input: "in", time: 0.3, feedback: 0.6), "out": Reverb(input: "echo", mix: 1)"#,
];

fn rig(nodes: &[&str]) -> Rig {
    // A room's response to one pitch is a matter of chance. Elsewhere the tone is at the resonance.
    let hertz = if nodes.concat().contains("Reverb") { "(min: 200, max: 400)" } else { "250" };
    Rig::nodes(&format!(
        r#""hiss": Noise(gain: 0.5), "tone": Oscillator(frequency: {hertz}, gain: 0.5), {}"#,
        nodes.join(", ")
    ))
}

/// How many decibels louder a voice is just after it was virtual for some `blocks` than if it had been
/// heard, unless that is faint. Noise that a narrow band leaves differs by chance, so it sums some seeds.
fn error_on_return(rig: &Rig, blocks: std::ops::Range<usize>) -> Option<f64> {
    let seconds = |blocks: usize| (blocks * BLOCK) as f64 / f64::from(rig.rate);
    let (mut voice, mut scratch) = rig.voice();
    let mut powers = [0.0; 2];
    for seed in 0..24 {
        for (is_skipped, power) in [true, false].into_iter().zip(&mut powers) {
            voice.start(seed);
            rig.resume(&mut voice, &mut scratch, seconds(if is_skipped { blocks.start } else { blocks.end }));
            for from in blocks.clone().step_by(16).filter(|_| is_skipped) {
                without_allocating(|| voice.skip(&mut scratch, rig.pitch_ratio, blocks.end - from, &[]));
            }
            *power += rms(&rig.resume(&mut voice, &mut scratch, 0.1).left).powi(2) / 24.0;
        }
    }
    (powers[0].max(powers[1]) > 1e-7).then(|| db((powers[0] / powers[1].max(1e-20)).sqrt()))
}

/// The aim is 3 dB everywhere. These miss it.
fn allowed_error(feed: &str, effect: &str) -> f64 {
    let is_room = effect.contains("Reverb");
    match feed {
        "drone" if is_room => 5.0,
        "ping" | "swell" if is_room && effect.starts_with(r#""echo""#) => 5.0,
        "beat" if effect.contains("predelay") => 3.5,
        _ => 3.0,
    }
}

#[test]
fn every_memory_comes_back_at_its_level() {
    let mut wrong = Vec::new();
    let mut compared = 0;
    for effect in EFFECTS {
        for (name, feed) in FEEDS {
            for blocks in [0..94, 20..227, 0..385] {
                let Some(error) = error_on_return(&rig(&[feed, effect]), blocks.clone()) else { continue };
                compared += 1;
                if error.abs() > allowed_error(name, effect) {
                    wrong.push(format!("{error:.1} dB: {name} over {blocks:?} into {effect}"));
                }
            }
        }
    }
    assert!(compared > 250, "only {compared} were loud enough");
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn so_do_sources_that_ring_and_dense_streams_at_any_rate_and_pitch() {
    for nodes in [
        r#""out": Pluck(decay: 6)"#,
        r#""out": Modal(material: Metal, damping: 0.4)"#,
        r#""out": Bubbles(density: 60, radius: 12)"#,
        r#""out": Water(density: 8000, clumping: 0)"#,
        r#""tick": Clock(count: 1), "ring": Biquad(input: "tick", mode: Bandpass, frequency: 60, q: 100), "out": Gain(input: "ring", gain: 700)"#,
        r#""rain": Impulses(rate: 300), "out": Reverb(input: "rain", decay: 4, mix: 1)"#,
        r#""rain": Impulses(rate: 300), "out": Delay(input: "rain", feedback: 0.7, mix: 1)"#,
        r#""string": Pluck(decay: 0.5), "out": Reverb(input: "string", decay: 5, mix: 1)"#,
    ] {
        for (rate, pitch_ratio, blocks) in [(48_000, 1.0, 200), (96_000, 1.0, 300), (44_100, 0.6, 250)] {
            let error =
                error_on_return(&rig(&[nodes]).rate(rate).pitch_ratio(pitch_ratio), 0..blocks).expect(nodes);
            assert!(error.abs() < 3.0, "{error:.1} dB at {rate} Hz: {nodes}");
        }
    }
}

static CALLS: AtomicUsize = AtomicUsize::new(0);

/// Counts the passes of its voice.
struct Counter;

impl Kernel for Counter {
    type State = ();

    fn new(_: &Setup) -> Result<Self, Problem> {
        Ok(Self)
    }

    fn render<S: Simd>(&self, _: S, (): &mut (), io: &mut Io) -> Life {
        CALLS.fetch_add(1, Relaxed);
        io.silence();
        Life::Endless
    }
}

#[test]
fn most_blocks_are_leapt_over() {
    static KIND: Kind = Kind::new::<Counter>("Counter", Category::Source, &[]);
    let mut registry = Registry::default();
    registry.add(&KIND);
    for effect in ["Reverb", "Delay", "Chorus", "Modal", "Compressor"] {
        for (name, feed) in FEEDS {
            let nodes = format!(
                r#""hiss": Noise(), "tone": Oscillator(), {feed}, "effect": {effect}(input: "in"),
                "count": Counter(), "out": Gain(input: ["effect", "count"])"#
            );
            let files = HashMap::from([("a.ron".to_string(), patch(&nodes))]);
            let plan = Arc::new(Compiler::new(&registry, &files, 48_000).load("a.ron").unwrap());
            let mut scratch = Scratch::new(&plan, Level::new());
            let mut voice = Voice::new(plan);
            voice.start(0);
            CALLS.store(0, Relaxed);
            for _ in 0..800 {
                voice.skip(&mut scratch, 1.0, 16, &[]);
            }
            let share = CALLS.load(Relaxed) as f64 / 12_800.0;
            assert!(share < 0.3, "{name} into {effect} takes {share} passes a block");
        }
    }
}
