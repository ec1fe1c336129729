//! A signal is over when it cannot be heard at the output, whatever amplifies it on the way.

use std::f64::consts::PI;

use patchcue_graph::Action;
use patchcue_nodes::SILENCE;
use patchcue_tests::*;

const SOURCES: &str = r#""tone": Oscillator(frequency: 200), "hiss": Noise(),
    "burst": Envelope(input: ["hiss", "tone"], start: 0.5, segments: [Hold(time: 0.03), Line(to: 0, time: 0.002)]),
    "fall": Envelope(start: 1, segments: [Exp(to: 0, time: 0.2)]),
    "line": Envelope(start: 1, segments: [Line(to: 0, time: 0.5)])"#;

/// Each of these dies away smoothly, as the node `tail`.
const TAILS: [&str; 27] = [
    r#"Envelope(input: "tone", start: 1, segments: [Exp(to: 0, time: 0.2)])"#,
    r#"Envelope(input: "tone", start: 1, segments: [Exp(to: 0.0001, time: 0.2)])"#,
    r#"Envelope(input: "tone", start: 1, segments: [Decay(to: 0, tau: 0.02)])"#,
    r#"Envelope(input: "tone", start: 1, segments: [Exp(to: 0, time: 0.2), Hold(time: 0.01)])"#,
    r#"Envelope(input: "tone", start: 1, release: [Decay(to: 0, tau: 0.02)])"#,
    r#"Oscillator(gain: "fall")"#,
    r#"Gain(input: "tone", gain: "fall")"#,
    r#"Math(op: Multiply, a: "fall", b: "hiss")"#,
    r#"Map(input: "line", curve: Exponential)"#,
    r#"Curve(input: "line", curve: Exponential, points: [Point(x: 0, y: 0), Point(x: 1, y: 1)])"#,
    r#"Biquad(input: "burst", mode: Bandpass, frequency: 200, q: 20)"#,
    r#"Delay(input: "burst", time: 0.02, feedback: 0.7)"#,
    r#"Flanger(input: "burst", time: 0.01, feedback: 0.9)"#,
    r#"Reverb(input: "burst", decay: 0.3)"#,
    r#"Phaser(input: "burst", frequency: 40, feedback: 0.9, depth: 0)"#,
    r#"FrequencyShifter(input: "burst")"#,
    r#"Formant(input: "burst", size: 4, resonance: 1)"#,
    r#"DcBlocker(input: "burst")"#,
    r#"Waveshaper(input: "burst", curve: Tube)"#,
    r#"Follower(input: "burst", release: 0.03)"#,
    r#"Slew(input: "line", fall: 0.03)"#,
    "Modal(material: Wood)",
    "Modes(modes: [Mode(frequency: 300, decay: 0.2, level: -6)])",
    r#"Equaliser(input: "burst", bands: [Peak(frequency: 200, q: 5, boost: 12)], level: -12)"#,
    "Pluck(decay: 0.3)",
    "Bubbles(density: 0, radius: 10)",
    r#"Water(density: (by: "line", min: 0, max: 3000))"#,
];

/// Each of these makes `tail` about a thousand times louder, or at least a hundred.
const AMPLIFIERS: [&str; 11] = [
    r#""out": Gain(input: "tail", gain: 1000)"#,
    r#""out": Gain(input: 1000, gain: "tail")"#,
    r#""out": Gain(input: "tail", gain: "$boost")"#,
    r#""half": Decibels(input: "tail", level: 30), "out": Decibels(input: "half", level: 30)"#,
    r#""out": Math(op: Divide, a: "tail", b: 0.001)"#,
    r#""out": Map(input: "tail", from_min: -0.001, from_max: 0.001, to_min: -1, to_max: 1)"#,
    r#""out": Envelope(input: "tail", start: 1000)"#,
    r#""out": Waveshaper(input: "tail", drive: 48)"#,
    r#""out": Compressor(input: "tail", makeup: 48, release: 0.01)"#,
    r#""out": Biquad(input: "tail", mode: LowShelf, frequency: 8000, boost: 48)"#,
    r#""loud": Gain(input: "tail", gain: 1000), "out": Pan(input: ["loud", "tail"])"#,
];

fn rig(tail: &str, rest: &str) -> Rig {
    let text = format!(
        r#"Patch(version: 1, params: {{"boost": (default: 1, min: 0, max: 1000)}}, output: "out",
            nodes: {{{SOURCES}, "tail": {tail}, {rest}}})"#
    );
    let boost = Action::Set { param: 0, value: 1000.0, seconds: None };
    Rig::new(&text).at(0.05, boost).at(0.1, Action::Release)
}

/// The level of the last frames that are not zero.
fn last_level(take: &Take, rate: u32) -> f64 {
    let end = take.left.iter().rposition(|&x| x != 0.0).expect("it sounds") + 1;
    peak(&take.left[end - (rate as usize / 24_000).max(1)..end])
}

#[test]
fn no_tail_is_cut_where_later_gain_makes_it_heard() {
    let mut cut = Vec::new();
    for tail in TAILS {
        // A straight line ends on a step of its own, which is as large as its slope.
        let allowed = if tail.contains("Exponential") { 4.0 } else { 2.0 } * f64::from(SILENCE);
        for (index, amplifier) in AMPLIFIERS.iter().enumerate() {
            let rate = [48_000, 22_050, 192_000][index % 3];
            let take = rig(tail, amplifier).rate(rate).take(4.0);
            let level = last_level(&take, rate);
            if level > allowed || take.ended.is_none() {
                cut.push(format!("{tail} into {amplifier}: {:.0} dB at {:?} s", db(level), take.ended));
            }
        }
    }
    assert!(cut.is_empty(), "{}", cut.join("\n"));
}

#[test]
fn nor_where_the_host_does() {
    for tail in TAILS {
        let rig = rig(tail, r#""out": Gain(input: "tail")"#);
        let (mut voice, mut scratch) = rig.voice();
        voice.set_host_gain(1000.0);
        let level = 1000.0 * last_level(&rig.resume(&mut voice, &mut scratch, 3.0), 48_000);
        assert!(level < 2.0 * f64::from(SILENCE), "{tail} stops at {:.0} dB", db(level));
    }
}

#[test]
fn an_amplified_ring_lasts_until_theory_puts_it_at_silence() {
    let rig = Rig::nodes(
        r#""tick": Clock(count: 1), "ring": Biquad(input: "tick", mode: Bandpass, frequency: 60, q: 20),
        "out": Gain(input: "ring", gain: 700)"#,
    );
    for rate in [8000, 48_000, 192_000] {
        let take = rig.clone().rate(rate).take(2.0);
        // It falls by 1/e in q / (π f) seconds.
        let expected = (peak(&take.left) / f64::from(SILENCE)).ln() * 20.0 / (PI * 60.0);
        let ended = take.ended.unwrap();
        assert!(
            (expected - 0.02..expected + 0.08).contains(&ended),
            "{ended} s for {expected} s at {rate} Hz"
        );
    }
}

#[test]
fn an_amplified_decay_keeps_its_curve_past_its_arrival() {
    let rig = Rig::nodes(
        r#""fall": Envelope(start: 1, segments: [Decay(to: 0, tau: 0.05)]), "out": Gain(input: "fall", gain: 1000)"#,
    );
    let expected = sampled(0.75, 48_000, |t| 1000.0 * (-t / 0.05).exp());
    assert_close(&rig.render(0.75)[20_000..], &expected[20_000..], -80.0, "decay");
}

#[test]
fn a_resonance_counts_as_gain() {
    let rig = Rig::nodes(
        r#""tone": Oscillator(frequency: 2000), "out": Biquad(input: "fall", frequency: 2000, q: 200),
        "fall": Envelope(input: "tone", start: 1, segments: [Decay(to: 0, tau: 0.2)])"#,
    );
    let out = rig.render(2.6);
    let fall = db(rms(&out[115_200..120_000]) / rms(&out[67_200..72_000]));
    assert!((fall - db(f64::exp(-1.0 / 0.2))).abs() < 0.5, "{fall} dB in a second");
}

#[test]
fn what_only_steers_or_is_turned_down_again_lasts_no_longer() {
    for out in [
        r#""wide": Gain(input: "fall", gain: 5000), "sweep": Oscillator(frequency: "wide"), "out": Gain(input: "sweep", gain: "fall")"#,
        r#""loud": Oscillator(gain: "fall"), "louder": Gain(input: "loud", gain: 100), "out": Gain(input: "louder", gain: 0.01)"#,
        r#""dull": Biquad(input: "hiss"), "out": Gain(input: "dull", gain: "fall")"#,
    ] {
        let ended = Rig::nodes(&format!("{SOURCES}, {out}")).take(1.0).ended.unwrap();
        assert!(ended < 0.21, "{out} ends at {ended}");
    }
}

#[test]
fn no_chain_of_amplifiers_overflows() {
    let stages = [
        "Gain(input: @, gain: 900)",
        "Gain(input: @, gain: @)",
        "Gain(input: @, gain: \"huge\")",
        "Decibels(input: @, level: 48)",
        "Envelope(input: @, start: 1000000)",
        "Biquad(input: @, mode: LowShelf, frequency: 8000, boost: 48)",
        "Gain(input: [@, @, @, @, @, @])",
    ];
    for stage in stages {
        let chain = (1..=80).map(|n| format!("\"{n}\": {},", stage.replace('@', &format!("\"{}\"", n - 1))));
        let rig = Rig::nodes(&format!(
            r#""0": Oscillator(gain: 2), "huge": Math(op: Divide, a: 1000000, b: "0"), {} "out": Gain(input: "80")"#,
            chain.collect::<String>()
        ));
        let samples = rig.render(0.02);
        assert!(samples.iter().all(|sample| sample.abs() <= 1e6) && peak(&samples) > 1e5, "{stage}");
    }
}
