use patchcue::Registry;
use patchcue::graph::Document;
use patchcue::nodes::prelude::*;
use patchcue_tools::check::{Budget, Checker};
use patchcue_tools::{Error, Progress};

use super::{assert_finds, brief, check_files, patch};

const TONE: &str = r#""tone": Oscillator(gain: 0.5)"#;
const FADE: &str =
    r#""out": Envelope(input: "in", start: 1, segments: [Hold(time: 0.3), Line(to: 0, time: 0.2)])"#;

#[test]
fn clipping_is_found_at_the_gain_that_causes_it_and_at_a_parameters_end() {
    assert_finds(&["Clipping in"], "", &[TONE, r#""in": Gain(input: "tone", gain: 3)"#, FADE]);
    assert_finds(
        &["Clipping in"],
        "",
        &[r#""hot": Oscillator(gain: 1.2)"#, r#""in": Gain(input: "hot", gain: -6)"#, FADE],
    );
    let drive = r#"params: {"drive": (default: 1, min: 0.5, max: 2.2)},"#;
    assert_finds(&["Clipping in"], drive, &[TONE, r#""in": Gain(input: "tone", gain: "$drive")"#, FADE]);
    assert_finds(
        &[],
        "",
        &[r#""hot": Oscillator(gain: 9)"#, r#""in": Gain(input: "hot", gain: 0.11)"#, FADE],
    );
}

#[test]
fn an_offset_is_found_where_it_begins_and_rumble_is_none() {
    let pulse = r#""pulse": Oscillator(shape: Square, width: 0.2, gain: 0.4)"#;
    assert_finds(&["DcOffset pulse"], "", &[pulse, r#""in": Biquad(input: "pulse")"#, FADE]);
    assert_finds(&[], "", &[pulse, r#""in": DcBlocker(input: "pulse")"#, FADE]);
    assert_finds(&[], "", &[r#""in": Oscillator(frequency: 20, gain: 0.9)"#, FADE]);
}

#[test]
fn silence_is_found_where_the_sound_is_lost() {
    assert_finds(&["Silence in"], "", &[TONE, r#""in": Gain(input: "tone", gain: 0)"#, FADE]);
    let inverse = r#""inverse": Gain(input: "tone", gain: -1)"#;
    assert_finds(&["Silence in"], "", &[TONE, inverse, r#""in": Biquad(input: ["tone", "inverse"])"#, FADE]);
    let layer = r#""layer": Envelope(input: "tone")"#;
    assert_finds(&["Silence layer"], "", &[TONE, layer, r#""in": Gain(input: ["tone", "layer"])"#, FADE]);
    let struck = r#""out": Modal(trigger: "$hit", gain: 0.3)"#;
    assert_finds(&[], r#"triggers: ["hit"],"#, &[struck]);
}

#[test]
fn grains_that_cancel_are_silence() {
    // Each starts half a cycle after the last.
    let clip = [r#""tone": Oscillator(frequency: 450, gain: 0.2)"#, r#""clip": Capture(input: "tone")"#];
    let cloud =
        |scatter| format!(r#""out": Grains(source: "clip", size: 0.04, density: 100, scatter: {scatter})"#);
    assert_finds(&["Silence out"], "", &[clip[0], clip[1], &cloud(0.0)]);
    assert_finds(&[], "", &[clip[0], clip[1], &cloud(0.8)]);
}

#[test]
fn unused_nodes_and_dead_parameters_are_found() {
    let tone = r#""in": Oscillator(gain: 0.5)"#;
    assert_finds(&["Unused spare"], "", &[tone, r#""spare": Noise()"#, FADE]);
    assert_finds(
        &[],
        "",
        &[tone, r#""hiss": Noise()"#, r#""spare": Gain(input: "hiss", allow: [Unused])"#, FADE],
    );
    let params = r#"params: {"size": (default: 0, min: 0, max: 1)},"#;
    assert_finds(&["DeadParam -"], params, &[tone, FADE]);
    assert_finds(&["DeadParam -"], r#"triggers: ["hit"],"#, &[tone, FADE]);
    let tuned = r#""in": Oscillator(frequency: "pitch", gain: 0.5)"#;
    let pitch = |from| {
        format!(r#""pitch": Map(input: "$size", from_min: {from}, from_max: 9, to_min: 400, to_max: 401)"#)
    };
    assert_finds(&["DeadParam pitch"], params, &[&pitch(2), tuned, FADE]);
    assert_finds(&[], params, &[&pitch(0), tuned, FADE]);
}

#[test]
fn a_parameter_that_matters_only_with_another_is_alive() {
    let params = r#"params: {"depth": (default: 0, min: 0, max: 50), "rate": (default: 5, min: 1, max: 9)},"#;
    let vibrato = r#""vibrato": Oscillator(frequency: "$rate", gain: "$depth")"#;
    assert_finds(&[], params, &[vibrato, r#""in": Oscillator(detune: "vibrato", gain: 0.5)"#, FADE]);
}

#[test]
fn a_fault_in_a_subpatch_is_found_there_and_can_be_allowed_at_either_end() {
    let check = |outer: &str, inner: &str| {
        let cut = format!(
            r#""out": Envelope(input: "in", start: 1, segments: [Hold(time: 0.1), Step(to: 0)], {inner})"#
        );
        let user = format!(r#""out": Subpatch(path: "parts/gate.ron", input: "tone", {outer})"#);
        let files = [
            ("a.ron", patch("", &[TONE, &user])),
            ("parts/gate.ron", patch("", &[r#""in": Input()"#, &cut])),
        ];
        check_files(Checker::new(&Registry::default()), &files)
    };
    let found = check("", "");
    assert_eq!(brief(&found), ["Click out"]);
    let place = &found[0].diagnostic;
    let via = found[0].via.as_deref();
    assert_eq!((place.file.as_str(), place.line, via), ("parts/gate.ron", Some(3), Some("out")));
    assert_eq!(check("allow: [Click]", ""), []);
    assert_eq!(check("", "allow: [Click]"), []);
    let slip = check("", "allow: [Clik]");
    assert_eq!(brief(&slip), ["Click out", "Invalid out"]);
    assert_eq!(slip[1].diagnostic.help.as_deref(), Some("did you mean `Click`?"));
}

#[test]
fn budgets_are_held_at_the_node_that_breaks_them() {
    let registry = Registry::default();
    let check = |budget, nodes: &[&str]| {
        brief(&check_files(Checker::new(&registry).with_budget(budget), &[("a.ron", patch("", nodes))]))
    };
    let ping = r#""ping": Envelope(input: "tone", start: 1, segments: [Exp(to: 0, time: 0.2)])"#;
    let hall = [TONE, ping, r#""hall": Reverb(input: "ping", decay: 3)"#, r#""out": Gain(input: "hall")"#];
    let seconds = |seconds| Budget { seconds: Some(seconds), ..Budget::default() };
    assert_eq!(check(seconds(1.0), &hall), ["Length hall"]);
    assert_eq!(check(seconds(0.1), &hall), ["Length ping"]);
    assert!(check(seconds(9.0), &hall).is_empty());
    let held = [TONE, r#""out": Envelope(input: "tone", start: 1, release: [Line(to: 0, time: 0.5)])"#];
    assert!(check(seconds(0.6), &held).is_empty());
    assert_eq!(check(seconds(0.4), &held), ["Length out"]);

    // A sine of 1 kHz at half of full scale is -9 LUFS.
    let sine = [r#""out": Oscillator(frequency: 1000, gain: 0.5)"#];
    let loudness = |loudness| Budget { loudness: Some(loudness), ..Budget::default() };
    assert_eq!(check(loudness(-9.5), &sine), ["Loudness out"]);
    assert!(check(loudness(-8.5), &sine).is_empty());
    let load = |load| Budget { load: Some(load), ..Budget::default() };
    assert_eq!(check(load(0.0), &sine), ["Cost out"]);
    assert!(check(load(f64::INFINITY), &sine).is_empty());
}

/// A game's own kind, with a fault that none of the built-in ones has.
struct Broken;

impl Kernel for Broken {
    type State = ();

    fn new(_: &Setup) -> Result<Self, Problem> {
        Ok(Self)
    }

    fn render<S: Simd>(&self, _: S, (): &mut (), io: &mut Io) -> Life {
        *io.output(0) = Block::filled(f32::NAN);
        Life::Endless
    }
}

#[test]
fn output_that_is_not_finite_is_found_at_its_node() {
    static BROKEN: Kind = Kind::new::<Broken>("Broken", Category::Source, &[]);
    let mut registry = Registry::default();
    registry.add(&BROKEN);
    let text = patch("", &[TONE, r#""bad": Broken()"#, r#""in": Gain(input: ["tone", "bad"])"#, FADE]);
    assert_eq!(brief(&check_files(Checker::new(&registry), &[("a.ron", text)])), ["NotFinite bad"]);
}

#[test]
fn an_unsaved_document_is_checked_and_a_check_can_be_cancelled() {
    let registry = Registry::default();
    let progress = Progress::default();
    let check = |nodes: &[&str]| {
        let document = Document::parse(&patch("", nodes), "new.ron").unwrap();
        Checker::new(&registry).check_document(&document, "new.ron", &progress)
    };
    assert_eq!(brief(&check(&[r#""out": Oscillator(gain: 2)"#]).unwrap()), ["Clipping out"]);
    assert_eq!(progress.fraction(), 1.0);
    assert_eq!(brief(&check(&[FADE]).unwrap()), ["Invalid out"]);
    progress.cancel();
    assert!(matches!(check(&[TONE, FADE]), Err(Error::Cancelled)));
}
