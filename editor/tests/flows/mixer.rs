//! The mixer's strips. The tone in front peaks at 0.5, and plays on `sfx`, whose gain is 0.5.

use egui::{Key, Modifiers, vec2};

use crate::project::{MIXER, game, step_on_disk};
use crate::rig::{Rig, amplitude};

fn mixing() -> Rig {
    let mut rig = game();
    rig.click("tab Mixer");
    rig.click("Hold");
    rig
}

#[track_caller]
fn assert_hears(rig: &mut Rig, expected: f32) {
    rig.listen_along(3);
    let heard = amplitude(&rig.listen(), 1000.0);
    assert!((heard - expected).abs() <= 0.02 * expected + 1e-4, "{heard} is not {expected}");
}

fn pick(rig: &mut Rig, list: &str, entry: &str) {
    rig.step(|rig| {
        rig.click(list);
        rig.click(entry);
    });
}

#[test]
fn a_fader_is_heard_and_metered_and_a_save_changes_only_its_number() {
    let mut rig = mixing();
    assert_hears(&mut rig, 0.25);
    rig.step(|rig| rig.drag_by("sfx fader", vec2(0.0, 60.0)));
    let gain = rig.value("sfx fader");
    assert!(gain < 0.4);
    assert_hears(&mut rig, 0.5 * gain);
    assert!((rig.value("sfx meter") / (0.5 * gain) - 1.0).abs() < 0.05 && rig.value("music meter") == 0.0);
    rig.ctrl(Key::S);
    assert_eq!(rig.file("game/mixer.ron"), MIXER.replace("0.5", &gain.to_string()));

    rig.step(|rig| rig.double_click(rig.at("sfx fader")));
    rig.step(|rig| rig.set("master level", "-20dB"));
    assert_hears(&mut rig, 0.05);
}

#[test]
fn sends_effects_and_outputs_route_the_sound() {
    let mut rig = mixing();
    pick(&mut rig, "sfx add a send", "hall");
    rig.step(|rig| rig.set("sfx send to hall", "0dB"));
    assert_hears(&mut rig, 0.25 + 0.125);
    rig.click("bus hall");
    rig.step(|rig| rig.set("effect amount", "1"));
    assert_hears(&mut rig, 0.5);
    rig.click("hall output");
    assert!(rig.has("music") && !rig.has("sfx"), "a cycle is offered");
    rig.step(|rig| rig.click("music"));
    pick(&mut rig, "music effect", "parts/half");
    assert_hears(&mut rig, 0.25 + 0.125);

    rig.click("bus sfx");
    rig.step(|rig| rig.click("Remove the send to hall"));
    assert_hears(&mut rig, 0.25);
    pick(&mut rig, "sfx effect", "muffle, from the library");
    assert!(rig.path("game/muffle.ron").exists());
    pick(&mut rig, "sfx effect", "No effect");
    pick(&mut rig, "Send each placed voice to a bus, by its distance", "hall");
    rig.step(|rig| rig.set("send when far", "0dB"));
    rig.assert_has(r#"distance_send: (to: "hall", far: 1)"#);
}

#[test]
fn one_bus_ducks_another() {
    let mut rig = mixing();
    pick(&mut rig, "sfx ducking", "music");
    rig.step(|rig| rig.set("music down to", "0.1"));
    rig.click("music/tune.wav");
    rig.wait_for_sound();
    assert_hears(&mut rig, 0.025);
    rig.step(|rig| rig.click("Stop ducking under music"));
}

#[test]
fn a_snapshot_is_blended_by_its_weight_and_edited_with_the_faders() {
    let mut rig = mixing();
    rig.set("paused weight", "50%");
    assert_hears(&mut rig, 0.5 * 0.3);
    assert!((rig.value("sfx blended") - 0.3).abs() < 1e-6);
    rig.ctrl(Key::Z);
    assert_hears(&mut rig, 0.25);

    rig.click("Edit paused");
    rig.step(|rig| rig.set("sfx level", "0.2"));
    assert_eq!(rig.text(), MIXER.replace("gain: 0.1", "gain: 0.2"));
    assert_hears(&mut rig, 0.1);
    rig.step(|rig| rig.drag_with(Modifiers::COMMAND, rig.at("sfx fader"), rig.at("sfx fader")));
    rig.step(|rig| rig.set("paused time", "2"));
    rig.assert_has(r#""paused": (time: 2)"#);

    rig.click("Add a snapshot");
    rig.step(|rig| rig.enter("cave"));
    rig.step(|rig| rig.set("music level", "0.5"));
    rig.assert_has(r#""cave": (buses: {"music": (gain: 0.5)})"#);
    rig.step(|rig| rig.pick_from_menu("snapshot paused", "Remove"));
}

#[test]
fn mutes_and_solos_are_heard_and_undone_but_never_saved() {
    let mut rig = mixing();
    for switch in ["Mute sfx", "Solo music"] {
        rig.click(switch);
        assert_hears(&mut rig, 0.0);
        assert_eq!(rig.text(), MIXER);
        rig.ctrl(Key::Z);
        assert_hears(&mut rig, 0.25);
    }
}

#[test]
fn buses_are_added_routed_renamed_and_removed() {
    let mut rig = mixing();
    rig.click("Add a bus");
    rig.step(|rig| rig.enter("ui"));
    rig.step(|rig| rig.drag_onto("sfx/tone.ron", "ui strip"));
    rig.assert_has(r#""ui": (folders: ["sfx/tone"])"#);
    assert_hears(&mut rig, 0.5);
    rig.step(|rig| rig.click("Remove this bus"));
    assert_hears(&mut rig, 0.25);

    rig.click("tab tone");
    pick(&mut rig, "bus", "music");
    assert_hears(&mut rig, 0.5);
    rig.ctrl(Key::S);
    rig.key(Key::F6);
    rig.click("bus music");
    rig.key(Key::Delete);
    assert!(rig.shows("names this bus"));
    step_on_disk(&mut rig, |rig| {
        rig.key(Key::F2);
        rig.enter("score");
    });
    assert_eq!(rig.file("game/mixer.ron"), MIXER.replace("\"music\":", "\"score\":"));
    assert!(rig.file("game/sfx/tone.ron").contains("bus: \"score\""));
}

#[test]
fn an_unsaved_mixer_follows_a_rename_and_never_replaces_another_programs_work_unasked() {
    let mut rig = mixing();
    rig.set("sfx level", "0.25");
    step_on_disk(&mut rig, |rig| rig.drag_onto("parts/half.ron", "music/"));
    let moved = MIXER.replace("parts/half", "music/half");
    assert_eq!((rig.file("game/mixer.ron"), rig.text()), (moved.clone(), moved.replace("0.5", "0.25")));

    let theirs = moved.replace("0.5", "0.75").replace('\n', "\r\n");
    std::fs::write(rig.path("game/mixer.ron"), &theirs).unwrap();
    rig.wait_for(|rig| rig.shows("changed on disk"));
    rig.settle();
    rig.click("Keep mine");
    rig.ctrl(Key::S);
    rig.key(Key::Enter);
    assert_eq!(rig.file("game/mixer.ron"), theirs);

    std::fs::write(rig.path("game/mixer.ron"), theirs.replace("0.75", "0.8")).unwrap();
    rig.wait_for(|rig| rig.shows("changed on disk"));
    rig.settle();
    rig.step(|rig| rig.click("Reload"));
    rig.set("sfx level", "0.5");
    rig.ctrl(Key::S);
    assert_eq!(rig.file("game/mixer.ron"), moved.replace('\n', "\r\n"));
}

#[test]
fn the_mix_is_heard_again_after_a_scene() {
    let mut rig = game();
    let scene = r#"Scene(version: 1, length: 0.5, mixer: "", events: [Play(at: 0, patch: "sfx/tone.ron")])"#;
    std::fs::write(rig.path("game/walk.ron"), scene).unwrap();
    rig.wait_for(|rig| rig.shows("walk.ron"));
    rig.key(Key::F6);
    rig.set("paused weight", "100%");
    rig.double_click(rig.at("walk.ron"));
    assert!((rig.hear().1 - 0.5).abs() < 0.02);
    rig.listen_along(4);
    rig.click("Hold");
    assert_hears(&mut rig, 0.05);
}

#[test]
fn a_fader_that_is_moved_makes_no_click() {
    let mut rig = mixing();
    pick(&mut rig, "sfx effect", "parts/half");
    rig.listen();
    let mut samples = Vec::new();
    for step in 0..6 {
        rig.drag_by("sfx fader", vec2(0.0, if step % 2 == 0 { 150.0 } else { -150.0 }));
        samples.extend(rig.listen());
    }
    // A sine's second difference is its level times the square of its angle a frame.
    let smooth = 0.125 * (std::f32::consts::TAU / 48.0).powi(2);
    let roughest =
        samples.windows(3).map(|three| (three[0] - 2.0 * three[1] + three[2]).abs()).fold(0.0, f32::max);
    assert!(roughest > 0.8 * smooth && roughest < 1.2 * smooth, "{roughest} against {smooth}");
}

#[test]
fn an_effect_is_heard_on_its_bus_as_its_patch_is_edited() {
    let mut rig = mixing();
    pick(&mut rig, "sfx effect", "parts/half");
    rig.click("sfx effect");
    rig.click("Open its patch");
    rig.set("default of amount", "0.25");
    rig.click("tab tone");
    rig.click("Hold");
    assert_hears(&mut rig, 0.0625);
}

#[test]
fn a_project_with_no_mixer_gets_one_and_a_library_cue_is_saved_into_it() {
    let mut rig = Rig::opening(&[("game/notes.txt", b"")], &["game"]);
    rig.ctrl(Key::S);
    rig.key(Key::Enter);
    rig.wait_for(|rig| rig.has("heal.ron"));
    rig.key(Key::F6);
    rig.click("Add a bus");
    rig.enter("ui");
    rig.step(|rig| rig.drag_onto("heal.ron", "ui strip"));
    rig.ctrl(Key::S);
    let expected =
        "Mixer(\n    version: 1,\n    buses: {\n        \"ui\": (folders: [\"heal\"]),\n    },\n)\n";
    assert_eq!(rig.file("game/mixer.ron"), expected);
    rig.step(|rig| rig.click("Take heal off this bus"));
}
