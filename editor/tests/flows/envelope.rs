//! The large editor of an envelope.

use egui::{Key, Modifiers, pos2, vec2};

use crate::rig::Rig;

/// A second from 1 to 0, over a tone, in the large editor.
fn ramp() -> Rig {
    let mut rig = Rig::new(
        r#"Patch(version: 1, output: "it", nodes: {"tone": Oscillator(frequency: 1000, gain: 0.5),
        "it": Envelope(input: "tone", start: 1, segments: [Line(to: 0, time: 1)], locked: ["segments.1.to"])})"#,
    );
    rig.double_click(rig.at("sound of it"));
    rig
}

/// The envelope's level this far into a play.
fn level_at(rig: &mut Rig, seconds: f32) -> f32 {
    rig.click("Play");
    let samples = Vec::from_iter((0..5).flat_map(|_| rig.listen()).skip_while(|&sample| sample == 0.0));
    2.0 * samples[(seconds * 48_000.0) as usize - 24..][..48].iter().copied().fold(0.0, f32::max)
}

#[test]
fn a_point_is_added_by_a_click_dragged_and_removed() {
    let mut rig = ramp();
    let before = rig.text();
    let [start, end] = ["large point 0", "large point 1"].map(|label| rig.at(label));
    let place = |seconds: f32, level: f32| {
        pos2(egui::lerp(start.x..=end.x, seconds), egui::lerp(end.y..=start.y, level))
    };
    assert!(rig.draws("500 ms"));
    rig.step(|rig| rig.drag(place(0.25, 0.2), place(0.25, 0.2)));
    rig.assert_has(r#"[Line(to: 0.2, time: 0.25), Line(to: 0, time: 0.75)], locked: ["segments.2.to"]"#);
    assert!((level_at(&mut rig, 0.25) - 0.2).abs() < 0.01);
    rig.step(|rig| rig.right_click("large point 1"));
    assert_eq!(rig.text(), before);
    rig.step(|rig| rig.drag(end, place(0.5, 0.4)));
    rig.assert_has("[Line(to: 0.4, time: 0.5)]");
    rig.step(|rig| rig.drag(place(1.1, 0.0), place(1.1, 0.0)));
    rig.assert_has("[Line(to: 0.4, time: 0.5), Line(to: 0, time: 0.05)]");
}

#[test]
fn a_segment_is_bent_through_where_its_handle_is_dragged() {
    let mut rig = ramp();
    let before = rig.text();
    let height = rig.at("large point 1").y - rig.at("large point 0").y;
    rig.step(|rig| rig.drag_by("large bend 1", vec2(0.0, 0.3 * height)));
    rig.assert_has("Bend(to: 0, time: 1, bend: 0.28)");
    assert!((level_at(&mut rig, 0.5) - 0.2).abs() < 0.01);
    rig.step(|rig| rig.drag_by("large bend 1", vec2(0.0, -0.3 * height)));
    assert_eq!(rig.text(), before);
}

#[test]
fn a_point_in_a_segment_with_a_wired_time_gets_a_time_of_its_own() {
    let mut rig = Rig::new(
        r#"Patch(version: 1, output: "it", params: {"length": (default: 1, min: 0, max: 2)},
        nodes: {"it": Envelope(start: 1, segments: [Line(to: 0, time: "$length")])})"#,
    );
    rig.ctrl(Key::Num3);
    let quarter = rig.at("large point 0").lerp(rig.at("large point 1"), 0.25);
    rig.step(|rig| rig.drag(quarter, quarter));
    rig.assert_has(r#"[Line(to: 0.75, time: 0.25), Line(to: 0, time: "$length")]"#);
}

#[test]
fn the_wheel_zooms_it_and_keys_turn_the_pages() {
    let mut rig = ramp();
    let length = |rig: &Rig| rig.at("large bend 1").x - rig.at("large point 0").x;
    let before = length(&rig);
    rig.point_at(rig.at("large point 0"));
    rig.turn_wheel(Modifiers::NONE, 2.0);
    assert!((length(&rig) / before - 1.15_f32.powi(4)).abs() < 0.02);
    rig.ctrl(Key::Num1);
    assert!(rig.shows("sound of it") && !rig.shows("large point"));
    rig.ctrl(Key::Num3);
    assert!(rig.shows("large point"));
}
