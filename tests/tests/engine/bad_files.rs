//! What the compiler rejects, and how it says so.

use patchcue_tests::*;

fn report(text: &str) -> String {
    Rig::new(text).try_plan().expect_err(text).to_string()
}

#[test]
fn a_bad_node_is_named_with_its_line_and_what_was_meant() {
    for (node, parts) in [
        (r#"Oscilator()"#, &["unknown kind", "`Oscillator`"][..]),
        (r#"Oscillator(freqency: 3)"#, &["no field", "`frequency`"]),
        (r#"Oscillator(shape: Sqare)"#, &["`Square`"]),
        (r#"Oscillator(shape: "Square")"#, &["without quotes"]),
        (r#"Gain(input: "his")"#, &["no node `his`", "`hiss`"]),
        (r#"Gain(input: hiss)"#, &["in quotes"]),
        (r#"Gain(input: "hiss.left")"#, &["no output `left`"]),
        (r#"Gain(input: "$sped")"#, &["`speed`"]),
        (r#"Gain(input: "speed")"#, &["\"$speed\""]),
        (r#"Gain(input: [1, "bad"])"#, &["cycle", "bad -> bad"]),
        (r#"Gain(input: "clip")"#, &["is a clip", "takes a signal"]),
        (r#"Grains(source: "hiss")"#, &["is a signal", "takes a clip"]),
        (r#"Grains()"#, &["`source` is missing"]),
        (r#"Morph(sources: [])"#, &["one or more"]),
        (r#"Envelope(trigger: "hiss")"#, &["takes a trigger"]),
        (r#"Envelope(segments: [Lin(to: 1, time: 1)])"#, &["`Line`"]),
        (r#"Envelope(segments: [Line(to: 1)])"#, &["needs `time`"]),
        (r#"Envelope(segments: [Decay(to: 1, time: 1)])"#, &["no field `time`", "`tau`"]),
        (r#"Envelope(segments: [Hold(time: -1)])"#, &["0 to 3600"]),
        (r#"Biquad(q: 0)"#, &["0.05 to 200"]),
        (r#"Biquad(q: [150, 150])"#, &["300", "0.05 to 200"]),
        (r#"Biquad(q: (min: 1, max: 900))"#, &["900"]),
        (r#"Biquad(q: (min: 3, max: 2))"#, &["above its `max`"]),
        (r#"Biquad(q: (2, 3))"#, &["sum", "range"]),
        (r#"Biquad(q: NaN)"#, &["finite"]),
        (r#"Capture(length: "hiss")"#, &["cannot be wired"]),
        (r#"File(path: "gone.wav")"#, &["`gone.wav`: no such file"]),
        (r#"File(path: "sfx\new.wav")"#, &["control character"]),
    ] {
        let report = report(&format!(
            "Patch(version: 1, params: {{\"speed\": (default: 0, min: 0, max: 1)}}, output: \"hiss\", nodes: {{\n\
             \"hiss\": Noise(), \"clip\": Capture(),\n\"bad\": {node},\n}})"
        ));
        let told = report.lines().filter(|line| !line.contains(" | ")).collect::<String>();
        assert!(["main.ron:3", "bad"].iter().chain(parts).all(|part| told.contains(part)), "{report}");
        assert!(report.contains(node), "the source line is shown: {report}");
    }
}

#[test]
fn a_bad_header_is_named() {
    for (fields, part) in [
        (r#"nodes: {}, output: []"#, "nothing is wired"),
        (r#"nodes: {"c": Capture()}, output: "c""#, "is a clip"),
        (r#"nodes: {"a.b": Noise()}, output: 1"#, "cannot be an id"),
        (r#"nodes: {"$a": Noise()}, output: 1"#, "cannot be an id"),
        (r#"nodes: {}, output: 1, voices: (limit: 0)"#, "1 to 1024"),
        (r#"nodes: {}, output: 1, rolloff: (near: 5, far: 2)"#, "`far`"),
        (r#"nodes: {}, output: 1, params: {"p": (default: 5, min: 0, max: 1)}"#, "`default` is 5"),
        (
            r#"nodes: {}, output: 1, params: {"p": (default: 0, min: 0, max: 1)}, triggers: ["p"]"#,
            "already names",
        ),
    ] {
        let report = report(&format!("Patch(version: 1,\n{fields})"));
        assert!(report.contains("main.ron:2") && report.contains(part), "{report}");
    }
}

#[test]
fn every_fault_is_reported_at_once_and_a_cycle_in_the_order_of_its_wires() {
    let text = patch(
        r#""a": Gain(input: "out"), "b": Gain(input: "a", gian: 1), "out": Gain(input: "b"), "c": Nothing()"#,
    );
    assert_eq!(Rig::new(&text).try_plan().unwrap_err().diagnostics.len(), 3);
    assert!(report(&text).contains("a -> b -> out -> a"));
}

fn chain(count: usize) -> String {
    let links = (1..count - 1).map(|n| format!("\"{n}\": Gain(input: \"{}\"),\n", n - 1));
    patch(&format!(r#""0": Noise(), {} "out": Gain(input: "{}")"#, links.collect::<String>(), count - 2))
}

#[test]
fn a_patch_at_a_limit_plays_and_one_past_it_is_refused_by_name() {
    assert!(peak(&Rig::new(&chain(4096)).render(0.01)) > 0.5);
    assert!(report(&chain(4097)).contains("4096 nodes"));

    let sum = |count| patch(&format!(r#""out": Gain(input: [{}])"#, "1,".repeat(count)));
    assert_eq!(Rig::new(&sum(65_536)).render(0.01)[0], 65_536.0);
    assert!(report(&sum(65_537)).contains("65536 sum items"));

    let captures = r#""a": Capture(length: 31), "g": Grains(source: "a"), "b": Capture(input: "g", length: 30), "out": Grains(source: "b")"#;
    assert!(report(&patch(captures)).contains("60 seconds"));

    let echoes: String = (0..200).map(|n| format!(r#""{n}": Delay(input: 1, time: 10),"#)).collect();
    let ids: Vec<_> = (0..200).map(|n| n.to_string()).collect();
    let crowd = format!(r#"Patch(version: 1, nodes: {{{echoes}}}, output: {ids:?})"#);
    assert!(report(&crowd).contains("256 MiB"));
}
