use patchcue_graph::Action;
use patchcue_tests::*;

fn rig(fields: &str, output: &str) -> Rig {
    Rig::steered(&format!(
        r#""clock": Clock(rate: 100, velocity: 0.5), "steps": Sequence(trigger: "clock", {fields}),
           "out": Gain(input: "{output}")"#
    ))
}

#[track_caller]
fn assert_steps(rig: &Rig, values: &[f32]) {
    let expected: Vec<_> = values.iter().flat_map(|&value| [value; 480]).collect();
    assert!(rig.render(values.len() as f64 / 100.0) == expected);
}

#[test]
fn it_loops_and_the_shorter_list_repeats() {
    let fields = "values: [3, 5, 7], velocities: [1, 0.5]";
    assert_steps(&rig(fields, "steps"), &[3.0, 5.0, 7.0, 3.0, 5.0]);
    let fired = firings(&rig(fields, "steps.trigger").render(0.04));
    assert_eq!(fired, [(0, 0.5), (480, 0.25), (960, 0.5), (1440, 0.5)]);
}

#[test]
fn a_rest_neither_fires_nor_moves_the_value() {
    let fields = "values: [3, 5, 7], velocities: [1, 0, 1]";
    assert_steps(&rig(fields, "steps"), &[3.0, 3.0, 7.0]);
    assert_eq!(fired_frames(&rig(fields, "steps.trigger").render(0.03)), [0, 960]);
}

#[test]
fn a_value_is_read_as_its_step_begins() {
    assert_steps(&rig(r#"values: ["$x", 1]"#, "steps").set(0.005, 9.0), &[0.0, 1.0, 9.0]);
}

#[test]
fn once_ends_a_voice_whose_clock_is_endless() {
    assert_steps(&rig("values: [3, 5], mode: Once", "steps"), &[3.0, 5.0, 5.0, 5.0]);
    let jingle = Rig::nodes(
        r#""clock": Clock(rate: 10), "tune": Sequence(trigger: "clock", values: [300, 400, 500], mode: Once),
           "tone": Oscillator(frequency: "tune"),
           "out": Envelope(input: "tone", trigger: "tune.trigger", start: 1, segments: [Line(to: 0, time: 0.08)])"#,
    );
    jingle.assert_ends_at(0.28);
    jingle.at(0.05, Action::Release).assert_ends_at(0.28);
}

#[test]
fn a_reset_comes_before_a_step_on_its_frame() {
    let rig = rig(r#"values: [1, 2, 3], mode: Once, reset: "$hit""#, "steps").hit(0.02, 1.0).hit(0.065, 1.0);
    assert_steps(&rig, &[1.0, 2.0, 1.0, 2.0, 3.0, 3.0, 3.0, 1.0]);
}
