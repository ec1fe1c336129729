//! What the editor saves, a game can load.

use std::fs;
use std::sync::Arc;

use egui::{Event, Key};
use patchcue::graph::Files;
use patchcue::{Bank, Disk, Settings};

use crate::rig::{Rig, TONE};

const MIXER: &[u8] = br#"Mixer(version: 1, buses: {"sfx": ()})"#;

/// A second of 8-bit audio at a steady level.
fn recording(level: u8) -> Vec<u8> {
    let header =
        b"RIFF\x64\x1f\0\0WAVEfmt \x10\0\0\0\x01\0\x01\0\x40\x1f\0\0\x40\x1f\0\0\x01\0\x08\0data\x40\x1f\0\0";
    [&header[..], &[level; 8000]].concat()
}

fn player_of(path: &str) -> String {
    format!(
        r#"Patch(version: 1, output: "out",
            nodes: {{"clip": File(path: {path:?}), "out": Sampler(sources: ["clip"], gain: 0.9)}})"#
    )
}

fn library_text(name: &str) -> &'static str {
    patchcue_library::files().find(|(file, _)| *file == name).unwrap().1
}

impl Rig {
    fn open_from_library(&mut self, name: &str) {
        self.ctrl(Key::F);
        for _ in 0..12 {
            self.harness.key_press(Key::Backspace);
        }
        self.enter(name);
        assert!(self.shows(&format!("tab {name}")));
    }

    pub fn save_as(&mut self, name: &str) {
        self.harness.key_press_modifiers(egui::Modifiers::COMMAND | egui::Modifiers::SHIFT, Key::S);
        self.wait_for(|rig| rig.shows("cue.ron"));
        self.settle();
        self.ctrl(Key::A);
        self.enter(name);
    }

    pub fn list(&self) -> Vec<String> {
        let entries = fs::read_dir(self.folder.path()).unwrap().flatten();
        let mut names = Vec::from_iter(entries.map(|entry| entry.file_name().into_string().unwrap()));
        names.retain(|name| name != "home" && name != "cue.ron");
        names.sort();
        names
    }

    #[track_caller]
    fn assert_loads(&self) {
        let faults = Bank::folder(self.folder.path()).faults(&Settings::default()).diagnostics;
        let own = Vec::from_iter(faults.iter().filter(|fault| !fault.file.contains("/home/library/")));
        assert!(own.is_empty(), "{own:?}");
    }
}

#[test]
fn a_recording_from_outside_is_copied_in_once_and_replaces_nothing() {
    let desktop = tempfile::tempdir().unwrap();
    let take = desktop.path().join("take.wav");
    fs::write(&take, recording(200)).unwrap();
    let mut rig = Rig::with(&[("cue.ron", TONE.as_bytes()), ("Take.wav", &recording(10))]);
    rig.drop_file(take.clone());
    rig.click("Play it as grains");
    rig.assert_has("File(path: \"take2.wav\")");
    rig.ctrl(Key::S);

    rig.ctrl(Key::N);
    rig.send(Event::Paste(take.to_string_lossy().into()));
    rig.click("Play it as grains");
    rig.save_as("new.ron");
    assert!(rig.file("new.ron").contains("File(path: \"take2.wav\")"));
    assert_eq!(rig.list(), ["Take.wav", "new.ron", "take2.wav"]);
    assert!(fs::read(rig.path("Take.wav")).unwrap() == recording(10));
    rig.assert_loads();
}

#[test]
fn what_a_game_would_refuse_is_shown_and_a_save_brings_the_file_in() {
    let desktop = tempfile::tempdir().unwrap();
    let take = desktop.path().join("take.wav");
    fs::write(&take, recording(201)).unwrap();
    let cue = player_of(&take.to_string_lossy()).replace("version: 1,", "version: 1, bus: \"sxf\",");
    let mut rig = Rig::with(&[("cue.ron", cue.as_bytes()), ("mixer.ron", MIXER)]);
    assert!(rig.shows("outside the bank") && rig.shows("problem in clip"));
    rig.ctrl(Key::S);
    rig.assert_has("File(path: \"take.wav\")");
    rig.wait_for(|rig| rig.shows("no bus `sxf`"));
    fs::write(rig.path("mixer.ron"), "Mixer(version: 1, buses: {\"sxf\": ()})").unwrap();
    rig.wait_for(|rig| !rig.shows("no bus"));
    rig.assert_loads();
}

#[test]
fn a_copied_parent_never_shares_its_presets_name_in_any_case() {
    let mut rig = Rig::new(TONE);
    rig.open_from_library("pistol");
    rig.save_as("Gun.ron");
    assert_eq!(rig.list(), ["Gun.ron", "gun2.ron", "outdoors.ron"]);
    rig.assert_loads();

    let parent = rig.file("gun2.ron");
    rig.save_as("GUN2.ron");
    assert!(rig.shows("is made from") || rig.shows("Overwrite"));
    assert_eq!(rig.file("gun2.ron"), parent);
}

#[test]
fn a_part_that_the_folder_has_is_used_and_one_that_differs_is_asked_about() {
    let outdoors = library_text("parts/outdoors.ron").replace('\n', "\r\n");
    let gun = library_text("weapon/gun.ron").replace("../parts/", "parts/").replacen(
        "nodes: {",
        "nodes: {\"mine\": Noise(),",
        1,
    );
    let mut rig = Rig::with(&[
        ("cue.ron", TONE.as_bytes()),
        ("parts/outdoors.ron", outdoors.as_bytes()),
        ("gun.ron", gun.as_bytes()),
    ]);
    rig.open_from_library("pistol");
    rig.save_as("a.ron");
    assert_eq!(rig.list(), ["gun.ron", "parts"]);
    rig.click("The folder's");
    assert!(rig.file("a.ron").contains("parent: \"gun.ron\""));

    rig.open_from_library("pistol");
    rig.save_as("b.ron");
    rig.click("The library's");
    assert_eq!(rig.list(), ["a.ron", "b.ron", "gun.ron", "gun2.ron", "parts"]);
    assert!(rig.file("gun2.ron").contains("\"parts/outdoors.ron\"") && rig.file("gun.ron") == gun);
    rig.assert_loads();
}

#[test]
fn a_parent_that_was_copied_for_a_changed_part_is_not_copied_again() {
    let outdoors = library_text("parts/outdoors.ron").replacen("nodes: {", "nodes: {\"mine\": Noise(),", 1);
    let mut rig = Rig::with(&[("cue.ron", TONE.as_bytes()), ("outdoors.ron", outdoors.as_bytes())]);
    for name in ["Gun.ron", "b.ron"] {
        rig.open_from_library("pistol");
        rig.save_as(name);
        rig.click("The folder's");
        assert!(rig.file(name).contains("parent: \"gun2.ron\""));
    }
    assert_eq!(rig.list(), ["Gun.ron", "b.ron", "gun2.ron", "outdoors.ron"]);
}

#[test]
fn edits_keep_the_decoded_clip_and_follow_its_file() {
    let mut rig = Rig::with(&[("cue.ron", player_of("a.wav").as_bytes()), ("a.wav", &recording(192))]);
    let clip = Disk.read_clip(&rig.path("a.wav").to_string_lossy(), usize::MAX).unwrap();
    let weak = Arc::downgrade(&clip);
    drop(clip);
    rig.set("out gain", "1");
    rig.click("Play");
    assert!((rig.hear().1 - 0.5).abs() < 0.01 && weak.strong_count() > 0);
    rig.key(Key::Escape);
    fs::write(rig.path("a.wav"), recording(160)).unwrap();
    let plan = |rig: &Rig| rig.audio.cues()[0].plan().unwrap();
    let before = plan(&rig);
    rig.wait_for(|rig| !Arc::ptr_eq(&plan(rig), &before));
    rig.settle();
    rig.click("Play");
    assert!((rig.hear().1 - 0.25).abs() < 0.01);
}

#[test]
fn an_edit_of_the_bus_or_the_rolloff_reaches_the_sound() {
    let mut rig = Rig::new(TONE);
    let plan = |rig: &Rig| rig.audio.cues()[0].plan().unwrap();
    rig.set("bus", "sfx");
    assert_eq!(plan(&rig).bus(), "sfx");
    rig.set("far", "77");
    assert_eq!(plan(&rig).rolloff().far, 77.0);
}
