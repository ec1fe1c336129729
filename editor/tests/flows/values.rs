use egui::{Key, Modifiers, vec2};
use patchcue::graph::Value;

use crate::rig::{Rig, TONE};

fn frequency(rig: &Rig, node: &str) -> Value {
    rig.patch().nodes[node].fields["frequency"].clone()
}

#[test]
fn values_are_typed_with_units_and_bad_ones_refused() {
    let mut rig = Rig::new(TONE);
    rig.set("tone frequency", "C5");
    rig.set("tone gain", "-6dB");
    rig.set("soft frequency", "1 to 1.2k");
    rig.assert_has("Oscillator(frequency: 523.25, gain: 0.5012)");
    rig.assert_has("frequency: (min: 1000, max: 1200)");
    rig.set("tone frequency", "99k");
    assert!(rig.shows("spans -24 to 24 kHz"));
    rig.assert_has("523.25");
}

#[test]
fn a_drag_is_logarithmic_and_one_step() {
    let mut rig = Rig::new(TONE);
    let at = rig.at("soft frequency");
    // A third of the travel from 20 Hz to 20 kHz.
    rig.drag(at, at - vec2(400.0 / 3.0, 0.0));
    assert_eq!(frequency(&rig, "soft"), Value::Number(800.0));
    rig.ctrl(Key::Z);
    assert_eq!(rig.text(), TONE);
    rig.drag_with(Modifiers::ALT, at, at + vec2(30.0, 0.0));
    assert!(matches!(frequency(&rig, "soft"), Value::Range { min, max } if min < 8000.0 && max > 8000.0));
    rig.drag_with(Modifiers::COMMAND, at, at);
    rig.assert_has("Biquad(input: \"tone\")");
}

#[test]
fn the_filter_has_a_handle() {
    let mut rig = Rig::new(TONE);
    rig.click("node soft");
    rig.drag(rig.at("filter handle"), rig.at("filter handle") - vec2(60.0, 30.0));
    assert!(matches!(frequency(&rig, "soft"), Value::Number(hertz) if (1000.0..2500.0).contains(&hertz)));
    assert!(matches!(rig.patch().nodes["soft"].fields["q"], Value::Number(q) if q > 2.0));
}

#[test]
fn a_mutation_is_heard_and_kept_and_spares_a_lock() {
    let mut rig = Rig::new(TONE);
    rig.ctrl(Key::M);
    rig.click("node soft");
    rig.click("Lock frequency against mutation");
    rig.click("Mutation 3");
    let (heard, _) = rig.hear();
    rig.click("Keep mutation 3");
    assert!(
        matches!(frequency(&rig, "tone"), Value::Number(kept) if kept != 1000.0 && (kept - heard as f32).abs() < 16.0)
    );
    assert_eq!(frequency(&rig, "soft"), Value::Number(8000.0));
}

#[test]
fn renaming_a_parameter_warns_of_the_presets_that_set_it() {
    let mut rig = Rig::new(TONE);
    let preset = r#"Preset(version: 1, parent: "cue.ron", params: {"level": 0.2})"#;
    std::fs::write(rig.path("quiet.ron"), preset).unwrap();
    let with_level = TONE.replace("nodes:", r#"params: {"level": (default: 0.5, min: 0, max: 1)}, nodes:"#);
    std::fs::write(rig.path("cue.ron"), with_level).unwrap();
    rig.wait_for(|rig| rig.text().contains("level"));
    rig.settle();
    rig.set("name of level", "2");
    assert!(rig.shows("The preset “quiet” sets “level”"));
    rig.ctrl(Key::Z);
    assert!(!rig.shows("The preset “quiet”"));
}
