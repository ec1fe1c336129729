//! The scaled input, `(by: "$size", min: 800, max: 2400)`.

use patchcue_graph::Action;
use patchcue_tests::*;

/// A patch with the parameter `size`, which runs from 10 to 20.
fn sized(size: f32, nodes: &str, output: &str) -> Rig {
    let params = format!(r#"{{"size": (default: {size}, min: 10, max: 20)}}"#);
    Rig::new(&format!("Patch(version: 1, params: {params}, nodes: {{\n{nodes}\n}}, output: {output})"))
}

fn value_of(size: f32, input: &str) -> f32 {
    sized(size, r#""quarter": Math(a: 0.25, b: 0)"#, input).render(0.01)[0]
}

#[test]
fn it_runs_between_its_ends_as_its_source_runs_over_its_range() {
    for (size, input, expected) in [
        (10.0, r#"(by: "$size", min: 2, max: 6)"#, 2.0),
        (12.5, r#"(by: "$size", min: 2, max: 6)"#, 3.0),
        (20.0, r#"(by: "$size", min: 2, max: 6)"#, 6.0),
        (12.5, r#"(by: "$size", min: 6, max: 2)"#, 5.0),
        (15.0, r#"(by: "$size", min: 2, max: 8, curve: Exponential)"#, 4.0),
        (18.0, r#"(by: "$size", min: 2, max: 6, over: (min: 10, max: 15))"#, 6.0),
        (10.0, r#"(by: "quarter", min: 2, max: 6)"#, 3.0),
        (10.0, r#"(by: "quarter", min: 0, max: 8, over: (min: -1, max: 1))"#, 5.0),
        (15.0, r#"[1, (by: "$size", min: 2, max: 6), (by: "quarter", min: 0, max: -4)]"#, 4.0),
        (15.0, r#"(by: "$size", min: (by: "quarter", min: 0, max: 4), max: [2, "quarter"])"#, 1.625),
    ] {
        let value = value_of(size, input);
        assert!((value - expected).abs() < 1e-4, "{input} at {size} is {value}");
    }
}

#[test]
fn hertz_and_seconds_move_by_a_constant_ratio_between_positive_ends() {
    let cycles = |frequency: &str| {
        let wave =
            sized(15.0, &format!(r#""out": Oscillator(frequency: {frequency})"#), r#""out""#).render(1.0);
        wave.windows(2).filter(|pair| pair[0] > 0.0 && pair[1] <= 0.0).count()
    };
    assert_eq!(cycles(r#"(by: "$size", min: 100, max: 400)"#), 200);
    assert_eq!(cycles(r#"(by: "$size", min: 100, max: 400, curve: Linear)"#), 250);
    assert_eq!(cycles(r#"[100, (by: "$size", min: 0, max: 400)]"#), 300);

    let rise = r#""out": Envelope(segments: [Line(to: 1, time: (by: "$size", min: 0.1, max: 0.4))])"#;
    assert!((sized(15.0, rise, r#""out""#).render(0.2)[4800] - 0.5).abs() < 1e-3);
}

#[test]
fn it_is_a_map_and_moves_no_random_draw() {
    let rest = r#""hiss": Noise(gain: (min: 0.2, max: 0.9)), "out": Biquad(input: "hiss", q: (min: 1, max: 9), frequency:"#;
    let scaled = sized(12.0, &format!(r#"{rest} (by: "$size", min: 800, max: 2400))"#), r#""out""#);
    let map =
        r#"Map(input: "$size", from_min: 10, from_max: 20, to_min: 800, to_max: 2400, curve: Exponential)"#;
    let mapped = sized(12.0, &format!(r#"{rest} "map"), "map": {map}"#), r#""out""#);
    let [scaled, mapped] = [scaled, mapped]
        .map(|rig| rig.seed(3).at(0.05, Action::Set { param: 0, value: 19.0, seconds: None }));
    assert!(rms(&mapped.render(0.2)) > 0.01 && scaled.render(0.2) == mapped.render(0.2));
    assert_eq!(scaled.try_plan().unwrap().voice_bytes(), mapped.try_plan().unwrap().voice_bytes());
}

#[test]
fn ends_that_are_ranges_share_the_draw_of_a_plain_range() {
    for seed in 0..8 {
        let draw = |input: &str| sized(15.0, "", input).seed(seed).render(0.01)[0];
        let scaled = draw(r#"(by: "$size", min: (min: 0, max: 2), max: (min: 10, max: 16))"#);
        assert!((scaled - draw("(min: 5, max: 9)")).abs() < 1e-5);
    }
}

#[test]
fn in_a_subpatch_it_runs_over_the_range_of_that_patch_s_parameter() {
    let part = r#"Patch(version: 1, params: {"size": (default: 0, min: 0, max: 4)}, nodes: {}, output: (by: "$size", min: 0, max: 100))"#;
    let nodes = r#""out": Subpatch(path: "part.ron", params: {"size": (by: "$size", min: 1, max: 2)})"#;
    assert_eq!(sized(15.0, nodes, r#""out""#).file("part.ron", part).render(0.01)[0], 37.5);
}

#[test]
fn a_wrong_one_is_refused_by_its_cause() {
    for (fields, cause) in [
        (r#"q: (by: "$sise", min: 1, max: 2)"#, "did you mean `size`"),
        (r#"q: (by: "size", min: 1, max: 2)"#, "is written \"$size\""),
        (r#"q: (by: size, min: 1, max: 2)"#, "`by` must be text in quotes"),
        (r#"q: (min: 1, max: 2, curve: Linear)"#, "`by` is missing"),
        (r#"q: (by: "$size", min: 1)"#, "`max` is missing"),
        (r#"q: (by: "$size", min: 1, max: 2, curve: Exponentail)"#, "did you mean `Exponential`"),
        (r#"q: (by: "$size", min: 1, max: 2, over: (min: 0, max: 1e9))"#, "`over`"),
        (r#"q: (by: "out", min: 1, max: 2)"#, "cycle: out -> out"),
        (r#"frequency: (by: "$size", min: 100, max: 90000)"#, "90000"),
        (r#"mode: (by: "$size", min: 1, max: 2)"#, "`mode` takes one of"),
    ] {
        let rig = sized(15.0, &format!(r#""out": Biquad({fields})"#), r#""out""#);
        let report = rig.try_plan().expect_err(fields).to_string();
        assert!(report.starts_with("main.ron:2") && report.contains(cause), "{report}");
    }
}

#[test]
fn each_counts_toward_the_limit_of_nodes() {
    let sum = |count: usize| format!("[{}]", r#"(by: "$size", min: 0, max: 1),"#.repeat(count));
    assert_eq!(sized(15.0, "", &sum(4096)).render(0.01)[0], 2048.0);
    let report = sized(15.0, "", &sum(4097)).try_plan().err().unwrap().to_string();
    assert!(report.contains("limit of 4096 nodes and scaled inputs"), "{report}");
}
