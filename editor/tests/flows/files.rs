use std::fs;

use egui::Key;

use crate::rig::{Rig, TONE};

#[test]
fn a_save_changes_one_line_and_keeps_line_endings() {
    let windows = TONE.replace('\n', "\r\n");
    let mut rig = Rig::new(&windows);
    rig.click("tone frequency");
    rig.send(egui::Event::Text("330".into()));
    rig.ctrl(Key::S);
    assert_eq!(rig.file("cue.ron"), windows.replace("1000", "330"));
}

#[test]
fn an_unfinished_patch_opens_and_saves_whole() {
    let broken = TONE.replace("Biquad(input: \"tone\"", "Later(input: \"gone\"");
    let mut rig = Rig::new(&broken);
    assert!(rig.shows("problem in soft"));
    rig.set("tone frequency", "330");
    rig.ctrl(Key::S);
    assert_eq!(rig.file("cue.ron"), broken.replace("1000", "330"));
}

#[test]
fn closing_asks_first() {
    let mut rig = Rig::new(TONE);
    rig.set("tone frequency", "330");
    rig.ctrl(Key::W);
    rig.key(Key::Escape);
    assert!(rig.shows("tab cue") && rig.file("cue.ron") == TONE);
    rig.ctrl(Key::W);
    rig.click("Save");
    assert!(!rig.shows("tab cue") && rig.file("cue.ron").contains("330"));
}

#[test]
fn a_file_that_changes_is_reloaded_or_asked_about() {
    let mut rig = Rig::new(TONE);
    fs::write(rig.path("cue.ron"), TONE.replace("1000", "300")).unwrap();
    rig.wait_for(|rig| rig.text().contains("300"));
    rig.set("tone frequency", "330");
    fs::write(rig.path("cue.ron"), TONE).unwrap();
    rig.wait_for(|rig| rig.shows("Keep mine"));
    rig.settle();
    rig.click("Keep mine");
    rig.ctrl(Key::S);
    assert_eq!(rig.file("cue.ron"), TONE);
    rig.click("Replace");
    assert!(rig.file("cue.ron").contains("330"));
}

#[test]
fn work_survives_two_crashes_in_a_row() {
    let mut rig = Rig::new(TONE);
    rig.set("tone frequency", "330");
    let mut rig = rig.crash().crash();
    rig.assert_has("330");
    assert_eq!(rig.file("cue.ron"), TONE);
    rig.ctrl(Key::S);
    assert!(rig.file("cue.ron").contains("330"));
}

#[test]
fn a_library_cue_is_saved_where_asked_with_its_subpatch() {
    let mut rig = Rig::new(TONE);
    rig.ctrl(Key::F);
    rig.enter("heal");
    rig.ctrl(Key::A);
    rig.ctrl(Key::G);
    rig.ctrl(Key::S);
    rig.wait_for(|rig| rig.shows("cue.ron"));
    rig.key(Key::Enter);
    assert!(rig.file("heal.ron").contains("Subpatch(path: \"heal_part.ron\""));
    let plan = patchcue_tools::load(rig.path("heal.ron"), &Default::default(), 48_000).unwrap();
    assert!(plan.files().iter().all(|file| !file.contains("library")));
}

#[test]
fn audio_is_exported_and_granulated() {
    let mut rig = Rig::new(TONE);
    rig.ctrl(Key::E);
    rig.key(Key::Enter);
    rig.wait_for(|rig| rig.shows("home"));
    rig.key(Key::Enter);
    assert!(rig.shows("Wrote"));

    rig.ctrl(Key::N);
    rig.drop_file(rig.path("cue.wav"));
    rig.click("Play it as grains");
    rig.assert_has("Grains(source: \"cue\")");
    rig.click("Play");
    assert!(rig.hear().1 > 0.1);
}

#[test]
fn a_damaged_file_makes_the_tab_unsaved_until_it_is_mended() {
    let mut rig = Rig::new(TONE);
    fs::write(rig.path("cue.ron"), "<<<<<<<").unwrap();
    rig.wait_for(|rig| rig.shows("Not reloaded"));
    rig.ctrl(Key::W);
    rig.click("Cancel");
    let first = TONE.lines().nth(4).unwrap();
    let second = TONE.lines().nth(5).unwrap();
    let reordered = TONE.replace(&format!("{first}\n{second}"), &format!("{second}\n{first}"));
    fs::write(rig.path("cue.ron"), &reordered).unwrap();
    rig.wait_for(|rig| rig.text() == reordered);
    rig.ctrl(Key::W);
    assert!(!rig.shows("tab cue"));
}

#[test]
fn a_save_that_fails_says_so_and_keeps_the_work() {
    let mut rig = Rig::new(TONE);
    let mut permissions = fs::metadata(rig.path("cue.ron")).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(rig.path("cue.ron"), permissions).unwrap();
    rig.set("tone frequency", "330");
    rig.ctrl(Key::S);
    assert!(rig.shows("read-only") && rig.file("cue.ron") == TONE);
    rig.crash().assert_has("330");
}
