//! Dropping a parameter, an envelope or an LFO on a value.

use egui::{Key, Modifiers, vec2};
use patchcue::graph::Value;

use crate::rig::{Rig, TONE};

/// The tone, with a parameter, an envelope and an LFO that are not wired yet.
fn with_sources() -> Rig {
    let sources = r#"params: {"size": (default: 0.25, min: 0, max: 1)}, nodes: {
        "fall": Envelope(start: 1, segments: [Line(to: 0, time: 1)]), "sway": Oscillator(frequency: 2),"#;
    Rig::new(&TONE.replace("nodes: {", sources))
}

#[track_caller]
fn ends(rig: &Rig, node: &str, field: &str) -> [f32; 2] {
    let Value::Scaled(scaled) = &rig.patch().nodes[node].fields[field] else { panic!("{}", rig.text()) };
    scaled.ends.each_ref().map(|end| if let Value::Number(number) = end { *number } else { f32::NAN })
}

#[test]
fn a_dropped_parameter_leaves_the_sound_as_it_was_whatever_its_depth() {
    let mut rig = with_sources();
    rig.click("Hold");
    rig.step(|rig| rig.drag_onto("parameter size", "tone frequency"));
    assert_eq!(ends(&rig, "tone", "frequency"), [707.1, 2828.0]);
    assert!(matches!(rig.hear(), (1000, 0.49..0.51)));

    // A tenth of a drag is an octave.
    rig.step(|rig| rig.drag_by("tone frequency depth", vec2(40.0, 0.0)));
    let [min, max] = ends(&rig, "tone", "frequency");
    assert!((max / min - 8.0).abs() < 0.05, "{min} {max}");
    assert_eq!(rig.hear().0, 1000);
    rig.step(|rig| rig.drag_by("tone frequency depth", vec2(-200.0, 0.0)));
    assert!(matches!(ends(&rig, "tone", "frequency"), [1400.0..1430.0, 350.0..358.0]), "{}", rig.text());

    rig.set("game size", "0.75");
    assert!((rig.value("tone frequency") - 500.0).abs() < 5.0 && rig.hear().0 == 500);
    rig.step(|rig| rig.set("tone frequency", "600"));
    assert_eq!(rig.hear().0, 600);
}

#[test]
fn no_way_of_joining_a_source_to_a_cutoff_closes_it() {
    let gestures: [fn(&mut Rig); 5] = [
        |rig| rig.drag_onto("parameter size", "soft frequency"),
        |rig| rig.drag_onto("from fall out", "soft frequency"),
        |rig| rig.drag_onto("from fall out", "to soft frequency"),
        |rig| rig.drag_onto("to soft frequency", "from sway out"),
        |rig| {
            rig.drag_onto("parameter size", "node soft");
            rig.enter("freq");
        },
    ];
    let mut rig = with_sources();
    rig.click("Hold");
    for gesture in gestures {
        rig.step(gesture);
        let [min, max] = ends(&rig, "soft", "frequency");
        assert!(min < 8000.0 && max > 8000.0 && rig.hear().1 > 0.45, "{}", rig.text());
        rig.ctrl(Key::Z);
    }
    rig.right_click("soft frequency");
    assert!(rig.shows("Scale by $size") && !rig.shows("Use $size"));
    rig.key(Key::Escape);
    rig.step(|rig| rig.drag_with(Modifiers::COMMAND, rig.at("from fall out"), rig.at("to soft frequency")));
    rig.assert_has(r#"frequency: "fall""#);
}

#[test]
fn an_lfo_is_dropped_on_a_knob_of_the_inspector_and_the_value_moves_as_it_plays() {
    let mut rig = with_sources();
    rig.click("node soft");
    rig.step(|rig| rig.drag_onto("from sway out", "soft boost"));
    rig.assert_has(r#"boost: (by: "sway", min: -9.6, max: 9.6, over: (min: -1, max: 1))"#);
    rig.ctrl(Key::Z);
    rig.step(|rig| rig.drag_onto("from fall out", "tone frequency"));
    rig.click("Hold");
    rig.listen_along(2);
    // Half way down from 2,000 to 500 Hz, by ratio.
    assert!((950.0..1050.0).contains(&rig.value("tone frequency")), "{}", rig.value("tone frequency"));
    rig.listen_along(3);
    assert_eq!(rig.value("tone frequency"), 500.0);
}

#[test]
fn pointing_at_a_parameter_lights_all_that_it_drives() {
    let mut rig = with_sources();
    rig.drag_onto("parameter size", "sway frequency");
    rig.drag_onto("from sway out", "soft frequency");
    rig.drag(rig.at("Canvas") - vec2(0.0, 270.0), rig.at("Canvas") - vec2(0.0, 270.0));
    let is_lit = |rig: &Rig, label: &str| {
        rig.harness.output().shapes.iter().any(|clipped| {
            matches!(&clipped.shape, egui::Shape::Rect(shape) if shape.stroke.width > 1.0 && shape.rect.center().distance(rig.at(label)) < 1.0)
        })
    };
    assert!(!is_lit(&rig, "soft frequency"));
    rig.point_at(rig.at("parameter size"));
    assert!(rig.shows("size drives sway, soft"));
    assert!(
        is_lit(&rig, "sway frequency") && is_lit(&rig, "soft frequency") && !is_lit(&rig, "tone frequency")
    );
}

#[test]
fn a_parameter_is_added_and_named_in_the_game_panel() {
    let mut rig = Rig::new(TONE);
    rig.click("New parameter");
    rig.step(|rig| rig.enter("size"));
    rig.drag_onto("parameter size", "tone gain");
    rig.double_click(rig.at("parameter size"));
    rig.step(|rig| rig.enter("force"));
    rig.assert_has(r#"gain: (by: "$force", min: 0.3536, max: 0.7071, curve: Exponential)"#);
}

#[test]
fn a_switch_has_named_choices() {
    let mut rig = Rig::new(
        r#"Patch(version: 1, output: "it", nodes: {"low": Oscillator(frequency: 400, gain: 0.5),
        "high": Oscillator(frequency: 800, gain: 0.5), "top": Oscillator(frequency: 1600, gain: 0.5),
        "it": Switch(inputs: ["low", "high"])})"#,
    );
    rig.click("Hold");
    rig.click("node it");
    rig.step(|rig| rig.click("it index high"));
    assert_eq!(rig.hear().0, 800);
    rig.click("Let the game choose by name");
    rig.enter("gear");
    rig.click("name 1");
    rig.ctrl(Key::A);
    rig.step(|rig| rig.enter("first"));
    rig.step(|rig| rig.drag_onto("from top out", "to it input 3"));
    rig.assert_has(r#""gear": (default: "high", choices: ["first", "high", "top"])"#);
    assert!(rig.draws("first"));
    rig.click("game gear");
    rig.click("top");
    assert_eq!(rig.hear().0, 1600);
}

#[test]
fn a_parameter_that_is_dropped_on_a_title_is_offered_its_namesake_first() {
    let mut rig = Rig::new(
        r#"Patch(version: 1, params: {"size": (default: 0.5, min: 0, max: 1)}, nodes: {"door": Body()}, output: "door")"#,
    );
    rig.drag_onto("parameter size", "node door");
    rig.step(|rig| rig.key(egui::Key::Enter));
    rig.assert_has(r#"Body(size: (by: "$size", min: 0.5, max: 2"#);
}
