//! Patches within patches, and presets.

use patchcue_graph::Action;
use patchcue_tests::*;

const TONE: &str = r#"Patch(version: 1, triggers: ["hit"], output: "tone",
    params: {"pitch": (default: 200, min: 100, max: 400), "size": (default: "small", choices: ["none", "small", "large"])},
    nodes: {"tone": Oscillator(frequency: "$pitch", gain: "$size", trigger: "$hit")})"#;

fn with_tone(nodes: &str) -> Rig {
    Rig::nodes(nodes).file("parts/tone.ron", TONE)
}

#[test]
fn a_subpatch_sounds_and_costs_as_its_nodes_do() {
    let sweep = r#""sweep": Envelope(segments: [Line(to: 1, time: 0.1)]), "pitch": Map(input: "sweep", to_min: 100, to_max: 300)"#;
    let nested = with_tone(&format!(
        r#"{sweep}, "out": Subpatch(path: "parts\\tone.ron", params: {{"pitch": "pitch", "size": "large"}})"#
    ));
    let plain = Rig::nodes(&format!(r#"{sweep}, "out": Oscillator(frequency: "pitch", gain: 2)"#));
    assert_eq!(nested.render(0.2), plain.render(0.2));
    assert_eq!(nested.try_plan().unwrap().step_count(), plain.try_plan().unwrap().step_count());
    assert_eq!(nested.try_plan().unwrap().files(), ["main.ron", "parts/tone.ron"]);
}

#[test]
fn a_wire_is_clamped_to_the_parameter_and_a_trigger_passes() {
    let text = |out: &str| {
        format!(
            r#"Patch(version: 1, triggers: ["go"], output: "out", nodes: {{"high": Moving(input: 9000), "out": {out}}})"#
        )
    };
    let nested = Rig::new(&text(r#"Subpatch(path: "tone.ron", params: {"pitch": "high", "hit": "$go"})"#))
        .file("tone.ron", TONE);
    let plain = Rig::new(&text(r#"Oscillator(frequency: 400, trigger: "$go")"#));
    let [nested, plain] =
        [nested, plain].map(|rig| rig.at(0.0107, Action::Trigger { trigger: 0, velocity: 1.0 }).render(0.05));
    assert_close(&nested, &plain, -90.0, "clamped");
}

#[test]
fn instances_never_correlate_unless_their_seed_is_empty() {
    let hiss = patch(r#""out": Noise()"#);
    let pair = Rig::nodes(
        r#""a": Subpatch(path: "n.ron"), "b": Subpatch(path: "n.ron"), "out": Gain(input: ["a", "b"])"#,
    );
    assert!((rms(&pair.file("n.ron", &hiss).render(1.0)) - f64::sqrt(2.0 / 3.0)).abs() < 0.01);
    let collapsed = Rig::nodes(r#""out": Subpatch(path: "n.ron", seed: "")"#).file("n.ron", &hiss);
    assert_eq!(collapsed.render(0.1), Rig::new(&hiss).render(0.1));
}

#[test]
fn input_nodes_read_what_the_subpatch_is_fed_and_bypass_passes_it() {
    let double = patch(r#""in": Input(), "out": Gain(input: ["in", "in"])"#);
    for (bypass, expected) in [(false, 6.0), (true, 3.0)] {
        let rig = Rig::nodes(&format!(r#""out": Subpatch(path: "d.ron", input: [1, 2], bypass: {bypass})"#));
        assert_eq!(rig.file("d.ron", &double).render(0.01)[0], expected);
    }
    assert_eq!(Rig::new(&double).feed(&[1.0], &[4.0]).take(0.01).right[0], 8.0);
    assert_eq!(Rig::new(&double).take(0.01).ended, Some(0.0));
}

#[test]
fn a_preset_changes_the_defaults_of_its_parent() {
    let low = r#"Preset(version: 1, parent: "tone.ron", params: {"pitch": 100, "size": "none"})"#;
    let loud = r#"Preset(version: 1, parent: "parts/low.ron", params: {"size": "large"})"#;
    let expected = Rig::nodes(r#""out": Oscillator(frequency: 100, gain: 2)"#).render(0.1);
    for rig in [Rig::new(loud), Rig::nodes(r#""out": Subpatch(path: "loud.ron")"#)] {
        assert_eq!(
            rig.file("parts/tone.ron", TONE).file("parts/low.ron", low).file("loud.ron", loud).render(0.1),
            expected
        );
    }
}

#[test]
fn faults_name_their_cause_and_the_file_that_has_them() {
    let uses = |path: &str| patch(&format!(r#""out": Subpatch(path: "{path}")"#));
    let given = |params: &str| {
        with_tone(&format!(r#""out": Subpatch(path: "parts/tone.ron", params: {{{params}}})"#))
    };
    for (rig, parts) in [
        (
            Rig::new(&uses("b.ron")).file("b.ron", &uses("./main.ron")),
            ["b.ron:1", "main.ron -> b.ron -> main.ron"],
        ),
        (Rig::new(&uses("gone.ron")), ["main.ron:1", "`gone.ron`: no such file"]),
        (Rig::new(&uses("b.ron")).file("b.ron", &patch("\n\"out\": Noize()")), ["b.ron:2", "`Noise`"]),
        (Rig::new(r#"Preset(version: 1, parent: "main.ron")"#), ["main.ron:1", "follows itself"]),
        (
            Rig::new(r#"Preset(version: 1, parent: "t.ron", params: {"pich": 1})"#).file("t.ron", TONE),
            ["main.ron:1", "`pitch`"],
        ),
        (given(r#""pich": 100"#), ["no such parameter", "`pitch`"]),
        (given(r#""pitch": 500"#), ["500", "100 to 400"]),
        (given(r#""size": "larg""#), ["`larg`", "`large`"]),
        (given(r#""pitch": "out""#), ["cycle", "out -> out"]),
    ] {
        let report = rig.try_plan().unwrap_err().to_string();
        assert!(parts.iter().all(|part| report.contains(part)), "{report}");
    }
}

#[test]
fn subpatches_that_double_or_nest_too_deep_are_refused() {
    let nest = |levels: usize, uses: &str| {
        let level = |depth: usize| patch(&uses.replace("NEXT", &format!("{}.ron", depth + 1)));
        let rig = (1..levels)
            .fold(Rig::new(&level(0)), |rig, depth| rig.file(&format!("{depth}.ron"), &level(depth)));
        rig.file(&format!("{levels}.ron"), &patch(r#""out": Noise()"#))
            .try_plan()
            .map_err(|report| report.to_string())
    };
    assert!(nest(16, r#""out": Subpatch(path: "NEXT")"#).is_ok());
    assert!(nest(17, r#""out": Subpatch(path: "NEXT")"#).unwrap_err().contains("16 deep"));
    let fourfold = r#""a": Subpatch(path: "NEXT"), "b": Subpatch(path: "NEXT"), "c": Subpatch(path: "NEXT"), "out": Subpatch(path: "NEXT")"#;
    assert!(nest(16, fourfold).unwrap_err().contains("4096 nodes"));
}

#[test]
fn a_wire_that_ends_stays_clamped_to_the_parameter() {
    let part = r#"Patch(version: 1, params: {"rpm": (default: 900, min: 600, max: 7000)}, nodes: {}, output: "$rpm")"#;
    let nodes = r#""fall": Envelope(start: 3000, segments: [Line(to: 0, time: 0.1)]), "out": Subpatch(path: "part.ron", params: {"rpm": "fall"})"#;
    assert_eq!(Rig::nodes(nodes).file("part.ron", part).render(0.2).last(), Some(&600.0));
}
