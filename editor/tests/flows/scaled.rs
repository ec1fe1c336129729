use egui::{Key, vec2};
use patchcue::graph::Value;

use crate::rig::{Rig, TONE};

#[test]
fn a_value_is_scaled_edited_heard_and_made_plain_again() {
    let mut rig = Rig::new(TONE);
    rig.pick_from_menu("tone frequency", "Scale by a new parameter");
    rig.assert_has(r#"frequency: (by: "$amount", min: 500, max: 2000)"#);
    rig.set("tone frequency min", "100");
    rig.set("tone frequency max", "1.6k");
    rig.click("Hold");
    assert_eq!(rig.hear().0, 400);

    rig.click("tone frequency depth");
    rig.click("In a line");
    rig.assert_has(r#"(by: "$amount", min: 100, max: 1600, curve: Linear)"#);
    rig.set("tone frequency min", "100 to 300");
    rig.click("node tone");
    rig.click("Stop scaling frequency");
    rig.assert_has("frequency: (min: 850, max: 950)");
}

#[test]
fn a_wire_is_scaled_over_what_it_carries() {
    let wired =
        TONE.replace("frequency: 8000),", r#"frequency: [800, "sway"]), "sway": Oscillator(frequency: 2),"#);
    let mut rig = Rig::new(&wired);
    rig.pick_from_menu("soft frequency", "Scale by sway");
    rig.assert_has(r#"frequency: (by: "sway", min: 400, max: 1600, over: (min: -1, max: 1))"#);
    rig.click("node soft");
    rig.set("frequency over min", "0");
    rig.assert_has("over: (min: 0, max: 1)");
    rig.click("node sway");
    rig.key(Key::Delete);
    rig.assert_has("frequency: 800");
}

#[test]
fn a_handle_moves_both_ends() {
    let scaled = TONE
        .replace("frequency: 8000", r#"frequency: (by: "$size", min: 2000, max: 8000)"#)
        .replace("nodes:", r#"params: {"size": (default: 0.5, min: 0, max: 1)}, nodes:"#);
    let mut rig = Rig::new(&scaled);
    rig.click("node soft");
    rig.drag(rig.at("filter handle"), rig.at("filter handle") - vec2(60.0, 0.0));
    let Value::Scaled(moved) = &rig.patch().nodes["soft"].fields["frequency"] else {
        panic!("{}", rig.text())
    };
    assert!(
        matches!(moved.ends, [Value::Number(min), Value::Number(max)] if min < 600.0 && (max / min - 4.0).abs() < 0.02)
    );
}
