//! The handles in the pictures of nodes.

use egui::{Key, Modifiers, vec2};
use patchcue::graph::Value;

use crate::rig::{Rig, amplitude};

fn showing(node: &str) -> Rig {
    let mut rig = Rig::new(&format!(r#"Patch(version: 1, nodes: {{"it": {node}}}, output: "it")"#));
    rig.click("node it");
    rig
}

#[track_caller]
fn number(rig: &Rig, field: &str) -> f32 {
    let Value::Number(number) = rig.patch().nodes["it"].fields[field] else { panic!("{}", rig.text()) };
    number
}

/// The numbers of each record in a list.
fn records(rig: &Rig, field: &str) -> Vec<Vec<f32>> {
    let numbers = |record: &Value| {
        let Value::Item { fields, .. } = record else { panic!("{record:?}") };
        fields
            .values()
            .map(|value| if let Value::Number(number) = value { *number } else { f32::NAN })
            .collect()
    };
    rig.patch().nodes["it"].fields[field].terms().into_iter().map(numbers).collect()
}

#[test]
fn modes_are_tuned_levelled_damped_added_and_removed() {
    let mut rig = showing(
        "Modes(modes: [Mode(frequency: 440.5, decay: 0.5, level: -18), Mode(frequency: 1762, decay: 0.1, level: -30)])",
    );
    rig.drag_by("mode 1", vec2(3.0, 20.0));
    rig.drag_by("mode 1 ring", vec2(3.0, 12.0));
    assert!(matches!(records(&rig, "modes")[0][..], [440.5, 0.8..5.0, -40.0..-25.0]), "{}", rig.text());
    // The axis spans four octaves.
    let octave = (rig.at("mode 2").x - rig.at("mode 1").x) / 2.0;
    rig.drag_by("mode 2", vec2(-octave, 3.0));
    assert!(matches!(records(&rig, "modes")[1][..], [870.0..890.0, 0.1, -30.0]), "{}", rig.text());

    rig.double_click(rig.at("picture") - vec2(0.0, 30.0));
    assert!(matches!(records(&rig, "modes")[2][0], 610.0..640.0), "{}", rig.text());
    rig.right_click("mode 1");
    assert_eq!(records(&rig, "modes").len(), 2);
    assert!(!rig.text().contains("440.5"));
}

#[test]
fn an_equaliser_s_bands_are_dragged_narrowed_and_added() {
    let mut rig = showing("Equaliser(bands: [Peak(frequency: 4000, q: 1, boost: 0)], size: 2)");
    let before = rig.text();
    rig.drag_by("band 1", vec2(0.0, -30.0));
    assert!(matches!(records(&rig, "bands")[0][..], [3950.0..4050.0, 1.0, 8.0..12.0]), "{}", rig.text());
    rig.ctrl(Key::Z);
    assert_eq!(rig.text(), before);
    rig.drag_with(Modifiers::ALT, rig.at("band 1"), rig.at("band 1") - vec2(0.0, 48.0));
    assert!(matches!(records(&rig, "bands")[0][..], [4000.0, 3.9..4.1, 0.0]), "{}", rig.text());
    // The middle of the picture is 632 Hz.
    rig.double_click(rig.at("picture") + vec2(0.0, 30.0));
    assert!(matches!(records(&rig, "bands")[1][..], [1250.0..1280.0, _, -12.0..-8.0]), "{}", rig.text());
}

#[test]
fn particles_are_made_denser_more_alike_and_longer() {
    let mut rig = showing("Particles()");
    rig.drag_by("density and scatter", vec2(60.0, -15.0));
    rig.drag_by("decay of a particle", vec2(50.0, 0.0));
    assert!(
        number(&rig, "density") > 400.0 && number(&rig, "scatter") < 12.0 && number(&rig, "decay") > 0.03
    );
}

#[test]
fn each_quality_of_a_voice_has_a_handle() {
    let mut rig = showing("Vocal()");
    for (handle, drag, field, expected) in [
        ("pitch", vec2(27.0, 0.0), "frequency", 420.0..460.0),
        ("reach of the harmonics", vec2(-27.0, 0.0), "harmonics", 3.0..4.5),
        ("jitter of the pitch", vec2(23.0, 0.0), "jitter", 0.65..0.75),
        ("roughness below", vec2(0.0, -15.0), "roughness", 0.25..0.4),
        ("level of the breath", vec2(0.0, 60.0), "breath", 0.0..0.001),
    ] {
        rig.drag_by(handle, drag);
        assert!(expected.contains(&number(&rig, field)), "{}", rig.text());
    }
}

#[test]
fn the_newer_kinds_have_handles() {
    // A decade is 90 points wide.
    let decade = vec2(90.0, 0.0);
    for (node, handle, drag, field, expected) in [
        ("Body()", "peak", decade, "peak", 5400.0..6600.0),
        ("Body(size: 2)", "lowest mode", decade / 3.0, "lowest", 235.0..285.0),
        ("Body()", "highest mode and rolloff", vec2(0.0, 26.0), "rolloff", 7.0..9.0),
        ("Water()", "largest bubbles", decade, "radius", 0.63..0.77),
        ("Water()", "smallest bubbles", -decade, "range", 6.0..10.0),
        ("Friction()", "squeal", decade, "resonance", 9000.0..11_000.0),
        ("Friction()", "rate of the slips", decade, "rate", 1080.0..1320.0),
        ("Ladder()", "filter handle", -decade, "frequency", 90.0..110.0),
        ("Ladder()", "filter handle", vec2(0.0, -30.0), "resonance", 0.75..0.95),
        ("Bounce()", "second contact", vec2(0.0, -21.0), "elasticity", 0.77..0.83),
        ("Bounce()", "second contact", vec2(-46.0, 0.0), "time", 0.09..0.11),
    ] {
        let mut rig = showing(node);
        rig.step(|rig| rig.drag_by(handle, drag));
        assert!(expected.contains(&number(&rig, field)), "{handle}: {}", rig.text());
    }
}

#[test]
fn a_stroke_draws_harmonics() {
    let mut rig = showing("Harmonics(levels: [0.25], frequency: 200)");
    let area = rig.rect("harmonics").shrink(9.0);
    let bar = |number: f32, down: f32| area.min + vec2(area.width() * (number - 0.5) / 16.0, down);
    // The height of 93 points spans 48 dB.
    rig.step(|rig| rig.drag(bar(3.0, 31.0), bar(9.0, 62.0)));
    rig.click("Hold");
    rig.listen();
    let samples = rig.listen();
    let level = |number: f64| (20.0 * amplitude(&samples, 200.0 * number).log10()).max(-60.0);
    for (number, expected) in
        [(1.0, -12.0), (2.0, -60.0), (3.0, -16.0), (6.0, -24.0), (9.0, -32.0), (10.0, -60.0)]
    {
        assert!((level(number) - expected).abs() < 2.5, "{number}: {}", rig.text());
    }
}

#[test]
fn a_filter_s_picture_shows_where_a_parameter_has_taken_it() {
    let frequency = r#"frequency: (by: "$open", min: 300, max: 3000)"#;
    for node in [
        format!("Biquad({frequency}, q: 4)"),
        format!("Ladder({frequency}, resonance: 0.8)"),
        format!("Equaliser(bands: [Peak({frequency}, q: 2, boost: 9)])"),
    ] {
        let mut rig = Rig::new(&format!(
            r#"Patch(version: 1, params: {{"open": (default: 0, min: 0, max: 1)}}, nodes: {{"it": {node}}}, output: "it")"#
        ));
        rig.click("node it");
        let white_peak = |rig: &Rig| {
            rig.harness.output().shapes.iter().find_map(|clipped| {
                let egui::Shape::Path(line) = &clipped.shape else { return None };
                let is_white = line.stroke.color == egui::epaint::ColorMode::Solid(egui::Color32::WHITE);
                line.points.iter().min_by(|a, b| a.y.total_cmp(&b.y)).filter(|_| is_white).copied()
            })
        };
        assert_eq!(white_peak(&rig), None);
        rig.set("game open", "1");
        let handle = rig.at(if node.contains("bands") { "band 1" } else { "filter handle" });
        // A decade is 90 points wide.
        assert!((white_peak(&rig).unwrap().x - handle.x - 90.0).abs() < 4.0, "{node}");
    }
}
