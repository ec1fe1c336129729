//! The editor reads a preset as the compiler does.

use crate::rig::Rig;

const PARENT: &str = r#"Patch(version: 1, output: "tone", params: {"pitch": (default: 1000, min: 500, max: 2000)},
    nodes: {"tone": Oscillator(frequency: "$pitch", gain: 0.5)})"#;

fn preset(parent: &str, pitch: u32) -> Vec<u8> {
    format!(r#"Preset(version: 1, parent: "{parent}", params: {{"pitch": {pitch}}})"#).into_bytes()
}

#[test]
fn a_value_that_the_compiler_refuses_is_not_clamped() {
    let mut rig = Rig::with(&[("cue.ron", &preset("parent.ron", 3000)), ("parent.ron", PARENT.as_bytes())]);
    assert!(rig.shows("outside the parameter's range"));
    assert_eq!(rig.value("preset pitch"), 1000.0);
    rig.set("preset pitch", "2k");
    rig.click("Hold");
    assert_eq!(rig.hear().0, 2000);
}

#[test]
fn the_game_panel_tries_a_preset_and_says_why_one_will_not_load() {
    let mut rig = Rig::with(&[
        ("cue.ron", PARENT.as_bytes()),
        ("low.ron", &preset("cue.ron", 600)),
        ("over.ron", &preset("cue.ron", 3000)),
    ]);
    rig.click("Hold");
    rig.click("Presets");
    rig.click("low");
    assert_eq!(rig.hear().0, 600);
    rig.click("Presets");
    rig.click("over");
    assert!(rig.shows("The preset “over” will not load"));
    assert_eq!(rig.hear().0, 1000);
}

#[test]
fn a_subpatch_of_a_preset_is_found_beside_the_parent() {
    let outer = r#"Patch(version: 1, output: "part", nodes: {"part": Subpatch(path: "inner.ron")})"#;
    let mut rig = Rig::with(&[
        ("cue.ron", br#"Preset(version: 1, parent: "parts/outer.ron", params: {})"#),
        ("parts/outer.ron", outer.as_bytes()),
        ("parts/inner.ron", PARENT.as_bytes()),
    ]);
    let pos = rig.at("node part");
    rig.harness.event(egui::Event::PointerMoved(pos));
    for pressed in [true, false, true, false] {
        let button = egui::PointerButton::Primary;
        rig.harness.event(egui::Event::PointerButton { pos, button, pressed, modifiers: Default::default() });
    }
    rig.settle();
    assert!(rig.shows("tab inner"));
}
