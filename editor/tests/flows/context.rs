//! A subpatch heard through its patch, and an effect heard over a cue.

use egui::{Key, Modifiers};

use egui_kittest::kittest::Queryable;

use crate::rig::{Rig, TONE};

const OUTER: &str = r#"Patch(version: 1, output: "place", params: {"far": (default: 0, min: 0, max: 1)}, nodes: {
    "tone": Oscillator(frequency: 1000, gain: 0.5),
    "place": Subpatch(path: "room.ron", input: "tone", params: {"share": (by: "$far", min: 1, max: 0.5)})})"#;
const ROOM: &str = r#"Patch(version: 1, output: "wall", params: {"share": (default: 0.1, min: 0, max: 1)}, nodes: {
    "feed": Input(), "air": Gain(input: "feed", gain: (by: "$share", min: 0, max: 1)), "wall": Gain(input: "air", gain: 0.8)})"#;

#[test]
fn a_subpatch_plays_through_its_patch_which_hears_its_unsaved_edits() {
    let mut rig = Rig::with(&[("cue.ron", OUTER.as_bytes()), ("room.ron", ROOM.as_bytes())]);
    rig.click("Hold");
    rig.double_click(rig.at("node place"));
    assert!(rig.shows("heard through cue") && matches!(rig.hear(), (1000, 0.39..0.41)));
    rig.step(|rig| rig.set("wall gain", "0.4"));
    assert!(matches!(rig.hear(), (1000, 0.19..0.21)));
    // The Game panel is the outer patch's, and the values within follow it.
    rig.set("game far", "1");
    assert!(matches!(rig.hear(), (1000, 0.09..0.11)));
    assert_eq!(rig.value("air gain"), 0.5);

    rig.click("Back to cue");
    assert!(rig.text().contains("Subpatch") && matches!(rig.hear(), (1000, 0.09..0.11)));
    rig.ctrl(Key::S);
    assert!(rig.shows("your edits to “room”") && rig.file("room.ron") == ROOM);
    rig.click("tab room");
    rig.harness.key_press_modifiers(Modifiers::ALT, Key::ArrowUp);
    rig.settle();
    assert!(rig.text().contains("Subpatch"));
    rig.point_at(rig.at("tab room"));
    rig.click("Close room");
    rig.click("Discard");
    assert!(matches!(rig.hear(), (1000, 0.19..0.21)));
}

#[test]
fn an_effect_plays_over_a_cue_of_the_library_or_of_the_user() {
    let mut rig =
        Rig::with(&[("cue.ron", ROOM.replace("0.1", "0.5").as_bytes()), ("mine.ron", TONE.as_bytes())]);
    rig.click("Play");
    assert!(rig.listen().iter().any(|&sample| sample > 0.01), "it is heard as it opens");
    rig.click("Cue to play over");
    rig.enter("heal");
    assert!(rig.draws("heal"));

    rig.click("Cue to play over");
    rig.click("A patch or a recording of yours…");
    rig.wait_for(|rig| rig.shows("mine.ron"));
    rig.settle();
    let file = rig.harness.get_by_label_contains("mine.ron").rect().center();
    rig.double_click(file);
    rig.click("Hold");
    assert!(matches!(rig.hear(), (1000, 0.19..0.21)));
    rig.click("as a send");
    rig.set("game share", "1");
    assert!(matches!(rig.hear(), (1000, 0.89..0.91)));
    assert!(!rig.text().contains("mine"));
}
