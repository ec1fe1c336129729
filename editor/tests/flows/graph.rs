use egui::{Event, Key, vec2};
use egui_kittest::kittest::Queryable;

use crate::rig::{Rig, TONE, amplitude};

#[test]
fn a_cue_is_built_from_nothing() {
    let mut rig = Rig::new("Patch(version: 1, nodes: {}, output: [])");
    rig.enter("saw");
    rig.drag(rig.at("from oscillator out"), rig.empty_spot());
    assert!(rig.shows("Biquad") && rig.harness.query_all_by_label("File").count() == 1);
    rig.enter("env");
    rig.drag(rig.at("from envelope out"), rig.at("to Output input"));
    rig.assert_has("Oscillator(shape: Saw)");
    rig.assert_has("Envelope(input: \"oscillator\", segments: [Line(");
    rig.assert_has("output: \"envelope\"");
}

#[test]
fn a_cycle_is_refused_with_the_reason() {
    let mut rig = Rig::new(TONE);
    rig.drag(rig.at("from soft out"), rig.at("to tone frequency"));
    assert!(rig.shows("cycle: tone > soft > tone"));
    assert_eq!(rig.text(), TONE);
}

#[test]
fn a_node_goes_into_a_wire_and_deleting_it_heals_the_wire() {
    let mut rig = Rig::new(TONE);
    rig.send(Event::PointerMoved(rig.empty_spot()));
    rig.enter("pan");
    rig.drag(rig.at("node pan"), rig.at("from tone out").lerp(rig.at("to soft input"), 0.5));
    rig.assert_has("Pan(input: \"tone\")");
    rig.assert_has("Biquad(input: \"pan\"");
    rig.key(Key::Delete);
    rig.assert_has("Biquad(input: \"tone\"");
}

#[test]
fn a_wire_is_pulled_off_and_dropped_on_a_hidden_input() {
    let mut rig = Rig::new(TONE);
    rig.drag(rig.at("to soft input"), rig.at("node soft"));
    rig.enter("boost");
    rig.assert_has("Biquad(frequency: 8000, boost: \"tone\")");
}

#[test]
fn a_move_is_one_step_and_changes_the_layout_alone() {
    let mut rig = Rig::new(TONE);
    rig.drag(rig.at("node tone"), rig.at("node tone") + vec2(-20.0, 150.0));
    assert!(rig.text().starts_with(TONE.trim_end_matches(")\n")) && rig.patch().layout["tone"][1] > 100.0);
    rig.ctrl(Key::Z);
    assert_eq!(rig.text(), TONE);
}

#[test]
fn a_renamed_node_is_copied_to_another_tab_with_its_comment() {
    let mut rig = Rig::new(TONE);
    rig.click("node tone");
    rig.key(Key::F2);
    rig.enter("hum");
    rig.assert_has("Biquad(input: \"hum\"");
    rig.drag(rig.at("node hum") + vec2(-20.0, 160.0), rig.at("node soft"));
    rig.harness.event(Event::Copy);
    rig.harness.step();
    let egui::OutputCommand::CopyText(copied) = rig.harness.output().platform_output.commands[0].clone()
    else {
        panic!()
    };
    rig.ctrl(Key::N);
    rig.send(Event::Paste(copied));
    rig.assert_has("// The source.");
    rig.assert_has("Biquad(input: \"hum\"");
}

#[test]
fn a_pasted_zzfx_call_becomes_a_patch() {
    let mut rig = Rig::new(TONE);
    rig.send(Event::Paste("zzfx(...[,,925,.04,,.3]); // Pickup".into()));
    assert!(rig.shows("tab pasted"));
    rig.assert_has("Pickup");
}

#[test]
fn every_kind_can_be_added_and_inspected() {
    let mut rig = Rig::new(TONE);
    for kind in patchcue::Registry::default().iter() {
        rig.enter(kind.name);
        assert_eq!(rig.patch().nodes[2].kind, kind.name);
        assert!(rig.shows(&kind.name.to_uppercase()));
        rig.ctrl(Key::Z);
    }
}

#[test]
fn a_kind_is_found_by_what_designers_call_it() {
    let mut rig = Rig::new(TONE);
    for (typed, kind) in
        [("low", "Biquad"), ("lpf", "Biquad"), ("adsr", "Envelope"), ("shift", "FrequencyShifter")]
    {
        rig.enter(typed);
        assert_eq!(rig.patch().nodes[2].kind, kind);
        rig.ctrl(Key::Z);
    }
}

#[test]
fn a_touchpad_pans_and_a_wheel_zooms_when_both_come_as_notches() {
    let mut rig = Rig::new(TONE);
    rig.send(egui::Event::PointerMoved(rig.empty_spot()));
    let scroll = |rig: &mut Rig, notches: &[f32]| {
        for &notches in notches {
            rig.harness.event(egui::Event::MouseWheel {
                unit: egui::MouseWheelUnit::Line,
                delta: egui::vec2(0.0, notches),
                phase: egui::TouchPhase::Move,
                modifiers: egui::Modifiers::NONE,
            });
        }
        rig.settle();
        (rig.at("node tone").y, rig.at("node soft").x - rig.at("node tone").x)
    };
    let (top, spacing) = scroll(&mut rig, &[]);
    // Windows counts 120 to a notch, and a stroke can hit a whole one by chance.
    let (panned_top, panned_spacing) = scroll(&mut rig, &[7.0 / 120.0, 1.0, 53.0 / 120.0]);
    assert!((panned_top - top - 60.0).abs() < 1.0 && (panned_spacing - spacing).abs() < 0.5);
    let (_, zoomed_spacing) = scroll(&mut rig, &[0.125, 0.875]);
    assert!((zoomed_spacing / spacing - 1.15).abs() < 0.01);
}

#[test]
fn either_end_of_a_loop_comes_with_the_other_and_echoes() {
    for typed in ["feedback", "feedbacksend"] {
        let mut rig = Rig::new(
            r#"Patch(version: 1, output: "blip", nodes: {"tone": Oscillator(frequency: 1000, gain: 0.5),
            "blip": Envelope(input: "tone", segments: [Line(to: 1, time: 0.01), Line(to: 0, time: 0.1)])})"#,
        );
        rig.double_click(rig.at("from blip out").lerp(rig.at("to Output input"), 0.5));
        rig.step(|rig| rig.enter(typed));
        let send = if typed == "feedback" { "node send" } else { "node feedbacksend" };
        assert!(rig.rect(send).left() > rig.rect("node blip").right() + 20.0, "there is room for the wire");
        rig.click("Play");
        let [first, echo] = [rig.listen(), rig.listen()].map(|samples| amplitude(&samples, 1000.0));
        assert!((echo / first - 0.5).abs() < 0.02, "{first} {echo} {}", rig.text());
    }
}

#[test]
fn a_trigger_that_is_dropped_on_a_title_is_offered_the_trigger_first_and_a_notify_is_not_idle() {
    let mut rig = Rig::new(
        r#"Patch(version: 1, output: "bell", nodes: {"bell": Modal(), "drop": Bounce(), "told": Notify(trigger: "drop")})"#,
    );
    assert!(!rig.draws("unheard"));
    rig.drag_onto("from drop out", "node bell");
    rig.step(|rig| rig.key(Key::Enter));
    rig.assert_has(r#"Modal(trigger: "drop")"#);
}
