//! What can be read and found.

use egui::{Event, Key, Modifiers, vec2};

use crate::rig::{Rig, TONE};

#[test]
fn a_new_node_shows_its_main_controls_in_words_and_units() {
    let mut rig = Rig::new(TONE);
    assert!(["-6 dB", "resonance", "Lowpass"].iter().all(|text| rig.draws(text)));
    rig.enter("map");
    assert!(rig.draws("input low") && !rig.drawn_texts().iter().any(|(text, ..)| text.contains("_min")));
    rig.ctrl(Key::Z);
    rig.enter("reverb");
    assert!(rig.draws("30 %"));
    // Upwards, as a knob is turned.
    rig.step(|rig| rig.drag_by("reverb mix", vec2(0.0, -80.0)));
    rig.assert_has("mix: 0.5");
}

#[test]
fn a_node_that_grows_pushes_its_neighbour_down() {
    let layout = r#"params: {"size": (default: 0.5, min: 0, max: 1)}, layout: {"tone": (0, 0), "soft": (0, 118)}, output:"#;
    let mut rig = Rig::new(&TONE.replace("output:", layout));
    let gap = |rig: &Rig| rig.at("node soft").y - rig.at("node tone").y;
    let before = gap(&rig);
    rig.step(|rig| rig.drag_onto("parameter size", "tone gain"));
    assert!(rig.rect("node soft").top() > rig.rect("tone gain depth").bottom());
    rig.ctrl(Key::Z);
    assert_eq!(gap(&rig), before);
}

#[test]
fn a_wire_that_goes_round_a_node_is_picked_there() {
    let text = TONE.replace("nodes: {", r#"nodes: {"between": Noise(),"#);
    let mut rig =
        Rig::new(&text.replace(
            "output:",
            r#"layout: {"tone": (0, 0), "between": (220, 0), "soft": (440, 0)}, output:"#,
        ));
    rig.step(|rig| {
        let above = rig.rect("node between").center_top() - vec2(0.0, 8.0);
        rig.drag(above, above);
        rig.key(Key::Delete);
    });
    rig.assert_has("Biquad(frequency: 8000)");
}

#[test]
fn names_can_be_read_from_afar_and_a_search_goes_to_a_node() {
    let mut rig = Rig::new(&TONE.replace("\"tone\"", "\"exhaust_pressure\""));
    rig.point_at(rig.at("Canvas"));
    rig.turn_wheel(Modifiers::NONE, -10.0);
    assert!(!rig.shows("node soft"));
    let whole = |(text, _, size): &(String, _, f32)| text == "exhaust pressure" && *size >= 9.0;
    assert!(rig.drawn_texts().iter().filter(|drawn| rig.rect("Canvas").contains_rect(drawn.1)).any(whole));

    rig.harness.key_press_modifiers(Modifiers::COMMAND | Modifiers::SHIFT, Key::F);
    rig.settle();
    rig.enter("biquad");
    assert!(rig.shows("filter handle") && (rig.at("node soft").x - rig.at("Canvas").x).abs() < 2.0);
}

#[test]
fn the_library_knows_that_a_pistol_is_a_gun() {
    for (typed, found) in [("gun", "weapon/pistol"), ("pistol", "weapon/gun"), ("car", "vehicle/engine")] {
        let mut rig = Rig::new(TONE);
        rig.ctrl(Key::F);
        rig.send(Event::Text(typed.into()));
        assert!(rig.shows(found) && !rig.shows("ambience/rain"), "{typed}");
    }
}

#[test]
fn mutations_run_from_high_to_low_and_from_short_to_long() {
    let mut rig = Rig::new(
        r#"Patch(version: 1, output: "ring", nodes: {"tone": Oscillator(frequency: 1000, gain: 0.5),
        "ring": Envelope(input: "tone", start: 1, segments: [Line(to: 0, time: 0.1)])})"#,
    );
    rig.ctrl(Key::M);
    let [[high, short], [low, long]] = [1, 10].map(|number| {
        rig.click(&format!("Mutation {number}"));
        let samples = [rig.listen(), rig.listen()].concat();
        let seconds = samples.iter().filter(|sample| **sample != 0.0).count() as f32 / 48_000.0;
        [samples.windows(2).filter(|pair| pair[0] <= 0.0 && pair[1] > 0.0).count() as f32 / seconds, seconds]
    });
    assert!(high > 1.6 * low && long > 2.0 * short, "{high} {low} {short} {long}");
}

#[test]
fn a_lock_is_saved_and_follows_its_node() {
    let mut rig = Rig::new(TONE);
    rig.step(|rig| rig.pick_from_menu("tone frequency", "Lock against mutations and fits"));
    rig.click("node tone");
    rig.key(Key::F2);
    rig.enter("hum");
    rig.ctrl(Key::S);
    assert!(rig.file("cue.ron").contains(r#"locked: ["frequency"]"#));
    let mut rig = rig.crash();
    rig.ctrl(Key::M);
    rig.click("Mutation 1");
    assert_eq!(rig.hear().0, 1000);
}

#[test]
fn the_view_follows_a_node_that_grows_out_of_it() {
    let mut rig = Rig::new(
        r#"Patch(version: 1, params: {"size": (default: 0.5, min: 0, max: 1)}, output: ["top", "low"],
        nodes: {"top": Body(), "low": Body()}, layout: {"top": (0, 0), "low": (0, 400)})"#,
    );
    for value in ["low peak", "low decay"] {
        rig.drag_onto("parameter size", value);
    }
    assert!(["node top", "low gain"].iter().all(|part| rig.rect("Canvas").contains_rect(rig.rect(part))));
}
