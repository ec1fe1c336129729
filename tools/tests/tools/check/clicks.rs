use patchcue::Registry;
use patchcue_nodes::prelude::*;
use patchcue_tools::check::Checker;

use super::{assert_finds, brief, check, check_files, patch};

/// Smooth, edged and rough, down to the lowest note of a piano.
const SOURCES: [&str; 9] = [
    r#""in": Oscillator(gain: 0.5)"#,
    r#""in": Oscillator(frequency: 50, gain: 0.5)"#,
    r#""in": Oscillator(frequency: 7000, gain: 0.5)"#,
    r#""in": Oscillator(shape: Saw, frequency: 27.5, gain: 0.5)"#,
    r#""in": Oscillator(shape: Saw, frequency: 220, gain: 0.5)"#,
    r#""in": Oscillator(shape: Square, frequency: 55, gain: 0.5)"#,
    r#""in": Oscillator(shape: Triangle, frequency: 880, gain: 0.5)"#,
    r#""in": Noise(gain: 0.5)"#,
    r#""in": Noise(color: Brown, gain: 0.3)"#,
];

fn shaped(envelope: &str) -> String {
    format!(r#""out": Envelope(input: "in", {envelope})"#)
}

#[test]
fn a_tail_cut_short_and_a_step_in_gain_are_clicks_on_every_source() {
    for envelope in [
        "start: 1, segments: [Exp(to: 0.3, time: 0.2), Step(to: 0)]",
        "start: 1, segments: [Exp(to: 0.03, time: 0.31), Line(to: 0, time: 0.0002)]",
        "start: 1, segments: [Hold(time: 0.5), Step(to: 0.4), Hold(time: 0.1), Line(to: 0, time: 0.1)]",
        "start: 0.4, segments: [Hold(time: 0.5), Step(to: 1), Hold(time: 0.1), Line(to: 0, time: 0.1)]",
        "start: 1, release: [Step(to: 0)]",
        "start: 1, segments: [Hold(time: 30), Step(to: 0)]",
    ] {
        SOURCES.iter().for_each(|source| assert_finds(&["Click out"], "", &[source, &shaped(envelope)]));
    }
}

#[test]
fn edges_noise_and_sharp_attacks_are_not_clicks() {
    for envelope in [
        "start: 1",
        "start: 1, segments: [Exp(to: 0, time: 0.2)]",
        "segments: [Hold(time: 0.103), Step(to: 1), Decay(to: 0, tau: 0.05)]",
        "segments: [Line(to: 1, time: 0.001), Hold(time: 0.2), Line(to: 0, time: 0.005)]",
        "start: 1, release: [Line(to: 0, time: 0.005)]",
        r#"segments: [Step(to: 1), Decay(to: 0, tau: 0.1)], trigger: "$hit""#,
    ] {
        let rest = if envelope.contains("$hit") { r#"triggers: ["hit"],"# } else { "" };
        SOURCES.iter().for_each(|source| assert_finds(&[], rest, &[source, &shaped(envelope)]));
    }
}

#[test]
fn a_parameter_clicks_only_if_it_jumps() {
    for source in SOURCES {
        let nodes = [source, r#""out": Gain(input: "in", gain: "$volume")"#];
        assert_finds(
            &["Click out"],
            r#"params: {"volume": (default: 1, min: 0, max: 1, smooth: 0)},"#,
            &nodes,
        );
        assert_finds(&[], r#"params: {"volume": (default: 1, min: 0, max: 1)},"#, &nodes);
    }
}

#[test]
fn a_step_is_traced_to_the_control_that_makes_it() {
    let gate = r#""gate": Envelope(start: 1, segments: [Hold(time: 0.2013), Step(to: 0)])"#;
    let scaled = r#""scaled": Map(input: "gate", to_max: 0.5)"#;
    for user in [
        r#""out": Gain(input: "in", gain: "scaled")"#,
        r#""out": Math(op: Multiply, a: "in", b: "scaled")"#,
        r#""out": Oscillator(frequency: [440, "in"], gain: "scaled")"#,
        r#""out": Oscillator(frequency: [440, "in"], phase: "scaled", gain: 0.5)"#,
        r#""out": Pan(input: "in", pan: "scaled")"#,
    ] {
        assert_finds(&["Click gate"], "", &[SOURCES[0], gate, scaled, user]);
    }
    let slewed = r#""scaled": Slew(input: "gate", rise: 0.005, fall: 0.005)"#;
    assert_finds(&[], "", &[SOURCES[0], gate, slewed, r#""out": Gain(input: "in", gain: "scaled")"#]);
}

#[test]
fn a_switch_clicks_only_without_its_fade() {
    let choice = r#"params: {"wave": (choices: ["low", "high"])},"#;
    let [low, high] = [r#""low": Oscillator(frequency: 210, gain: 0.5)"#, r#""high": Oscillator(gain: 0.5)"#];
    let switch = |fade| format!(r#""out": Switch(inputs: ["low", "high"], index: "$wave", fade: {fade})"#);
    assert_finds(&["Click out"], choice, &[low, high, &switch(0.0)]);
    assert_finds(&[], choice, &[low, high, &switch(0.02)]);
}

#[test]
fn steps_in_pitch_ring_modulation_and_steps_that_nobody_hears_are_not_clicks() {
    let notes = r#""notes": Envelope(start: 440, segments: [Hold(time: 0.1), Step(to: 660)])"#;
    assert_finds(&[], "", &[notes, r#""out": Oscillator(frequency: "notes", gain: 0.5)"#]);
    let square = r#""square": Oscillator(shape: Square, frequency: 90)"#;
    assert_finds(&[], "", &[SOURCES[0], square, r#""out": Gain(input: "in", gain: "square")"#]);
    let cut = r#""cut": Envelope(input: "in", start: 1, segments: [Hold(time: 0.3), Step(to: 0)])"#;
    let closed = r#""out": Envelope(input: ["cut", "in"], start: 0.5, segments: [Line(to: 0, time: 0.2)])"#;
    assert_finds(&[], "", &[SOURCES[0], cut, closed]);
}

#[test]
fn a_finding_has_its_line_time_remedy_and_command() {
    let nodes = [SOURCES[0], &shaped(r#"start: "$my level", release: [Step(to: 0)]"#)];
    let findings = check(r#"params: {"my level": (default: 0, min: 0, max: 1)},"#, &nodes);
    let [finding] = &findings[..] else { panic!("{findings:?}") };
    assert_eq!((finding.diagnostic.file.as_str(), finding.diagnostic.line), ("a.ron", Some(3)));
    assert!(finding.diagnostic.message.contains("short at 2.000 s, at -9 dBFS"), "{finding}");
    assert!(finding.diagnostic.help.as_ref().unwrap().contains("Line(to: 0"));
    assert_eq!(finding.reproduce.as_deref(), Some("patchcue render a.ron --set 'my level=1' -o finding.wav"));
}

/// A game's own kind: a faint tone that dies away, and that may or may not allow for later gain.
struct Ping<const ALLOWS: bool>;

impl<const ALLOWS: bool> Kernel for Ping<ALLOWS> {
    type State = (f32, Tail);

    fn new(_: &Setup) -> Result<Self, Problem> {
        Ok(Self)
    }

    fn render<S: Simd>(&self, simd: S, (age, tail): &mut (f32, Tail), io: &mut Io) -> Life {
        if tail.is_asleep(!io.is_first_block()) {
            return Life::Finished;
        }
        let dt = io.dt() as f32;
        let seconds = io.block_seconds();
        for frame in io.output(0).frames_mut() {
            *frame = 0.001 * (-*age * 10.0).exp() * (*age * 2000.0).sin();
            *age += dt;
        }
        let later_gain = if ALLOWS { io.later_gain() } else { 1.0 };
        tail.died_away(io.output(0).peak(simd) * later_gain, seconds, 0.0);
        Life::Ending
    }
}

#[test]
fn a_faint_tail_that_is_cut_is_a_click_if_later_gain_makes_it_heard() {
    static CUT: Kind = Kind::new::<Ping<false>>("Cut", Category::Source, &[]);
    static WHOLE: Kind = Kind::new::<Ping<true>>("Whole", Category::Source, &[]);
    let mut registry = Registry::default();
    registry.add(&CUT);
    registry.add(&WHOLE);
    let clicks = |ping: &str, rest: &str| {
        let files = [("a.ron", patch("", &[&format!(r#""ping": {ping}()"#), rest]))];
        brief(&check_files(Checker::new(&registry), &files))
    };
    for rest in [
        r#""out": Gain(input: "ping", gain: 700)"#,
        r#""out": Waveshaper(input: "ping", drive: 48)"#,
        r#""loud": Gain(input: "ping", gain: 300), "drone": Oscillator(frequency: 90, gain: 0.1), "out": Gain(input: ["loud", "drone"])"#,
    ] {
        assert_eq!(clicks("Cut", rest), ["Click ping"], "{rest}");
        assert_eq!(clicks("Whole", rest), [""; 0], "{rest}");
    }
    assert_eq!(clicks("Cut", r#""out": Gain(input: "ping", gain: 2)"#), [""; 0]);
}

#[test]
fn a_jump_in_a_scaled_input_is_as_large_as_its_ends_make_it() {
    let rest = r#"params: {"volume": (default: 1, min: 0, max: 1, smooth: 0)},"#;
    for (min, expected) in [(0.0, &["Click out"][..]), (0.99, &[])] {
        let out = format!(r#""out": Noise(gain: (by: "$volume", min: {}, max: 0.5))"#, min / 2.0);
        assert_finds(expected, rest, &[&out]);
    }
}
