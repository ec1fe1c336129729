//! A folder as a project: browsing it, changing many files at once, and finding it again as it was left.

use std::collections::BTreeMap;
use std::path::Path;

use egui::{Key, Modifiers};
use patchcue::{Bank, Settings};

use crate::rig::{Rig, TONE, wav};

const PART: &str = r#"Patch(
    version: 1,
    params: {
        "pitch": (default: 500, min: 100, max: 4000),
    },
    nodes: {
        "tone": Oscillator(frequency: "$pitch", gain: 0.25),
    },
    output: "tone",
)
"#;
const HUM: &str = r#"// A hum.
Patch(
    version: 1,
    about: "A fridge.",
    nodes: {
        "part": Subpatch(path: "../parts/part.ron", params: {"pitch": 300}),
        "soft": Biquad(input: "part", frequency: 8000),
    },
    output: "soft",
)
"#;
const HALF: &str = r#"Patch(
    version: 1,
    params: {
        "amount": (default: 0.5, min: 0, max: 1),
    },
    nodes: {
        "in": Input(),
        "out": Gain(input: "in", gain: "$amount"),
    },
    output: "out",
)
"#;
pub const MIXER: &str = r#"// The whole game.
Mixer(
    version: 1,
    buses: {
        // All that happens.
        "sfx": (gain: 0.5, folders: ["sfx"]),
        "music": (folders: ["music"]), // Under all else.
        "hall": (effect: "parts/half.ron"),
    },
    snapshots: {
        "paused": (time: 0.01, buses: {"sfx": (gain: 0.1)}),
    },
)
"#;

/// A project in `game`, with `sfx/tone.ron` in front.
pub fn game() -> Rig {
    let tune = wav(3.0, |seconds| 0.4 * (seconds * std::f32::consts::TAU * 2000.0).sin());
    let files: [(&str, &[u8]); 7] = [
        ("game/mixer.ron", MIXER.as_bytes()),
        ("game/parts/part.ron", PART.as_bytes()),
        ("game/parts/half.ron", HALF.as_bytes()),
        ("game/sfx/hum.ron", HUM.as_bytes()),
        ("game/sfx/tone.ron", TONE.as_bytes()),
        ("game/sfx/high.ron", br#"Preset(version: 1, parent: "../parts/part.ron", params: {"pitch": 3000})"#),
        ("game/music/tune.wav", &tune),
    ];
    Rig::opening(&files, &["game", "game/sfx/tone.ron"])
}

/// Every file of the project, hidden ones too, and every folder.
fn files(rig: &Rig) -> BTreeMap<String, Vec<u8>> {
    fn walk(folder: &Path, found: &mut BTreeMap<String, Vec<u8>>) {
        for path in folder.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
            found.insert(path.display().to_string(), std::fs::read(&path).unwrap_or_default());
            if path.is_dir() {
                walk(&path, found);
            }
        }
    }
    let mut found = BTreeMap::new();
    walk(&rig.path("game"), &mut found);
    found
}

/// Makes a gesture, which must change the files as one step that undoes and redoes exactly, and leave them whole.
#[track_caller]
pub fn step_on_disk(rig: &mut Rig, gesture: impl FnOnce(&mut Rig)) {
    let state = |rig: &Rig| (files(rig), rig.text());
    let before = state(rig);
    gesture(rig);
    let after = state(rig);
    assert!(before.0 != after.0, "no file changed");
    assert_eq!(Bank::folder(rig.path("game")).faults(&Settings::default()).diagnostics, []);
    rig.ctrl(Key::Z);
    assert!(state(rig) == before, "undone to\n{}", rig.text());
    rig.ctrl(Key::Y);
    assert!(state(rig) == after, "redone to\n{}", rig.text());
}

fn open(rig: &mut Rig, path: &str) {
    rig.double_click(rig.at(path));
    rig.key(Key::Escape);
}

/// Picks a folder in the editor's own file dialog.
fn choose_folder(rig: &mut Rig, name: &str) {
    rig.click(&format!("🗀 {name}"));
    rig.click("🗀  Open");
}

#[test]
fn cues_and_recordings_are_found_and_heard_through_their_buses() {
    let mut rig = game();
    rig.click("sfx/high.ron");
    let (pitch, peak) = rig.hear();
    assert!(pitch == 3000 && (peak - 0.125).abs() < 0.005, "{pitch} {peak}");
    rig.click("music/tune.wav");
    rig.wait_for_sound();
    assert_eq!(rig.hear().0, 2000);

    rig.click("sfx/");
    assert!(!rig.shows("sfx/hum.ron"));
    rig.ctrl(Key::F);
    rig.send(egui::Event::Text("fridge".into()));
    assert!(rig.shows("sfx/hum.ron") && !rig.shows("sfx/tone.ron"));
    rig.key(Key::ArrowDown);
    assert_eq!(rig.hear().0, 300);
    rig.key(Key::Enter);
    assert_eq!(rig.text(), HUM);

    std::fs::write(rig.path("game/sfx/fridge_door.ron"), TONE).unwrap();
    rig.wait_for(|rig| rig.shows("sfx/fridge_door.ron"));
}

#[test]
fn a_part_shows_what_uses_it() {
    let mut rig = game();
    rig.click("parts/part.ron");
    assert!(rig.shows("Used by sfx/high.ron"));
    rig.click("Used by sfx/hum.ron");
    assert_eq!(rig.text(), HUM);
    rig.click("parts/half.ron");
    assert!(rig.shows("Used by mixer.ron"));
}

#[test]
fn a_rename_is_followed_by_files_and_by_tabs_that_keep_their_unsaved_edits() {
    let mut rig = game();
    open(&mut rig, "parts/part.ron");
    rig.set("tone gain", "0.125");
    open(&mut rig, "sfx/hum.ron");
    rig.set("soft frequency", "6k");
    step_on_disk(&mut rig, |rig| {
        rig.click("parts/part.ron");
        rig.key(Key::F2);
        rig.enter("deep/voice");
    });
    assert_eq!(rig.file("game/sfx/hum.ron"), HUM.replace("part.ron", "deep/voice.ron"));
    assert_eq!(rig.text(), HUM.replace("part.ron", "deep/voice.ron").replace("8000", "6000"));
    rig.ctrl(Key::S);
    assert_eq!(rig.file("game/sfx/hum.ron"), rig.text());
    rig.click("tab voice");
    rig.ctrl(Key::S);
    assert_eq!(rig.file("game/parts/deep/voice.ron"), PART.replace("0.25", "0.125"));
    assert!(!rig.path("game/parts/part.ron").exists());

    // The rename is the latest step of both tabs, and their own edits come before it.
    rig.ctrl(Key::Z);
    assert_eq!(rig.file("game/sfx/hum.ron"), HUM.replace("8000", "6000"));
    rig.ctrl(Key::Z);
    assert_eq!(rig.text(), PART);
}

#[test]
fn files_and_folders_are_moved_by_dragging_and_a_name_that_is_taken_is_refused() {
    let mut rig = game();
    step_on_disk(&mut rig, |rig| rig.drag_onto("parts/", "sfx/"));
    assert!(rig.file("game/mixer.ron").contains("sfx/parts/half.ron"));
    step_on_disk(&mut rig, |rig| {
        let below = rig.rect("Project files").center_bottom() - egui::vec2(0.0, 10.0);
        rig.drag(rig.at("sfx/hum.ron"), below);
    });
    assert!(rig.file("game/hum.ron").contains("\"sfx/parts/part.ron\""));

    let before = files(&rig);
    rig.pick_from_menu("sfx/high.ron", "Rename or move… F2");
    rig.enter("Tone");
    assert!(rig.shows("exists already") && files(&rig) == before);
}

#[cfg(unix)]
#[test]
fn no_move_breaks_a_link_or_leaves_the_project_through_one() {
    let mut rig = game();
    std::fs::create_dir(rig.path("elsewhere")).unwrap();
    std::os::unix::fs::symlink("../elsewhere", rig.path("game/shared")).unwrap();
    std::os::unix::fs::symlink("tune.wav", rig.path("game/music/theme.wav")).unwrap();
    rig.wait_for(|rig| rig.shows("music/theme.wav"));
    let before = files(&rig);
    for (path, typed, reason) in [
        ("sfx/tone.ron", "shared/tone", "not a folder of the project"),
        ("music/theme.wav", "sfx/theme", "is a link"),
        ("music/tune.wav", "music/song", "is a link"),
    ] {
        rig.pick_from_menu(path, "Rename or move… F2");
        rig.ctrl(Key::A);
        rig.enter(typed);
        assert!(rig.shows(reason) && files(&rig) == before, "{path}");
        rig.click("OK");
    }
}

#[test]
fn an_undo_that_is_refused_can_be_tried_again() {
    let mut rig = game();
    let before = files(&rig);
    rig.pick_from_menu("parts/part.ron", "Rename or move… F2");
    rig.enter("voice");
    std::fs::write(rig.path("game/parts/part.ron"), TONE).unwrap();
    rig.ctrl(Key::Z);
    assert!(rig.shows("exists already"));
    rig.click("OK");
    std::fs::remove_file(rig.path("game/parts/part.ron")).unwrap();
    rig.ctrl(Key::Z);
    assert!(files(&rig) == before);
}

#[test]
fn a_scene_follows_a_renamed_snapshot() {
    let mut rig = game();
    let scene = r#"Scene(version: 1, length: 1, events: [Snapshot(at: 0, name: "paused")])"#;
    std::fs::write(rig.path("game/menu.ron"), scene).unwrap();
    rig.wait_for(|rig| rig.shows("menu.ron"));
    rig.key(Key::F6);
    step_on_disk(&mut rig, |rig| {
        rig.pick_from_menu("snapshot paused", "Rename");
        rig.enter("asleep");
    });
    assert!(rig.file("game/menu.ron").contains("\"asleep\""));
    assert_eq!(rig.text(), MIXER.replace("paused", "asleep"));
}

#[test]
fn a_parameter_is_renamed_in_all_that_set_it() {
    let mut rig = game();
    open(&mut rig, "parts/part.ron");
    step_on_disk(&mut rig, |rig| {
        rig.click("name of pitch");
        rig.ctrl(Key::A);
        rig.enter("hertz");
    });
    assert_eq!(rig.text(), PART.replace("pitch", "hertz"));
    assert_eq!(rig.file("game/sfx/hum.ron"), HUM.replace("pitch", "hertz"));
    assert!(rig.file("game/sfx/high.ron").contains("\"hertz\": 3000"));
}

#[test]
fn a_preset_that_has_followed_a_parameter_is_not_said_to_be_broken() {
    let mut rig = game();
    std::fs::write(
        rig.path("game/parts/low.ron"),
        r#"Preset(version: 1, parent: "part.ron", params: {"pitch": 100})"#,
    )
    .unwrap();
    open(&mut rig, "parts/part.ron");
    rig.set("tone gain", "0.125");
    rig.drag(rig.empty_spot(), rig.empty_spot());
    rig.click("name of pitch");
    rig.ctrl(Key::A);
    rig.enter("hertz");
    assert!(rig.file("game/parts/low.ron").contains("hertz") && !rig.shows("will not load"));
}

#[test]
fn many_cues_get_a_bus_and_a_limit_at_once() {
    let mut rig = game();
    rig.set("tone frequency", "2k");
    rig.click("sfx/high.ron");
    rig.drag_with(Modifiers::SHIFT, rig.at("sfx/hum.ron"), rig.at("sfx/hum.ron"));
    rig.drag_with(Modifiers::COMMAND, rig.at("sfx/tone.ron"), rig.at("sfx/tone.ron"));
    step_on_disk(&mut rig, |rig| {
        rig.click("bus of the selection");
        rig.click("music");
    });
    step_on_disk(&mut rig, |rig| rig.set("limit of the selection", "3"));
    step_on_disk(&mut rig, |rig| rig.drag_by("limit of the selection", egui::vec2(40.0, 0.0)));
    for name in ["game/sfx/hum.ron", "game/sfx/tone.ron"] {
        assert!(rig.file(name).contains("voices: (limit: 6),\n    bus: \"music\""), "{}", rig.file(name));
    }
    assert_eq!(rig.text(), rig.file("game/sfx/tone.ron").replace("1000", "2000"));
}

#[test]
fn the_project_is_checked_built_and_exported_with_its_findings_in_one_list() {
    let mut rig = game();
    std::fs::write(rig.path("game/sfx/bad.ron"), TONE.replace("input: \"tone\"", "input: \"gone\"")).unwrap();
    std::fs::write(rig.path("game/sfx/loud.ron"), TONE.replace("0.5", "3")).unwrap();
    rig.click("Check");
    assert!(rig.shows("Checked 7 cues") && rig.shows("Clipping in sfx/loud.ron"));
    rig.click("Invalid in sfx/bad.ron:6  soft");
    rig.assert_has("gone");

    rig.click("Build");
    rig.key(Key::Enter);
    assert!(rig.shows("Built nothing") && !rig.path("game.cues").exists());

    std::fs::create_dir(rig.path("out")).unwrap();
    rig.click("Export");
    rig.key(Key::Enter);
    choose_folder(&mut rig, "out");
    assert!(rig.shows("Exported 5 cues") && rig.shows("Invalid in sfx/bad.ron"));
    assert!(rig.path("out/sfx/hum.wav").exists() && !rig.path("out/parts/half.wav").exists());

    std::fs::remove_file(rig.path("game/sfx/bad.ron")).unwrap();
    rig.click("Build");
    rig.key(Key::Enter);
    let built = Bank::folder(rig.path("game")).build(&Settings::default()).unwrap();
    assert!(std::fs::read(rig.path("game.cues")).unwrap() == built);
}

#[test]
fn tabs_layout_and_the_mixers_edits_come_back() {
    let mut rig = game();
    open(&mut rig, "sfx/hum.ron");
    rig.ctrl(Key::Num4);
    rig.click("parts/");
    let edge = egui::pos2(rig.rect("Canvas").left() - 2.0, 300.0);
    rig.drag(edge, edge + egui::vec2(80.0, 0.0));
    let canvas = rig.rect("Canvas");
    assert!(canvas.left() > edge.x + 60.0);
    rig.key(Key::F6);
    rig.set("sfx level", "0.25");

    let mut rig = rig.crash_and_open(&[]);
    assert_eq!(rig.text(), MIXER.replace("0.5", "0.25"));
    rig.key(Key::F6);
    assert_eq!((rig.text().as_str(), rig.rect("Canvas")), (HUM, canvas));
    assert!(rig.shows("tab tone") && rig.shows("view from above") && !rig.shows("parts/half.ron"));

    rig.ctrl(Key::Q);
    rig.click("Discard");
    let mut rig = rig.crash_and_open(&["game/mixer.ron"]);
    assert_eq!(rig.text(), MIXER);
    rig.click("Project");
    rig.click("Close the project ");
    assert!(!rig.crash_and_open(&[]).shows("tab Mixer"));
}

#[test]
fn a_rename_that_a_crash_cut_short_is_finished_and_an_unsaved_tab_follows_it() {
    use patchcue::graph::Files;
    use patchcue_tools::project::{Change, Index, Move, Operation, Storage};

    /// The disk, in a process that dies as it rewrites a patch.
    struct Dying;
    impl Files for Dying {
        fn read(&self, path: &str, max_bytes: usize) -> Result<Vec<u8>, String> {
            patchcue::Disk.read(path, max_bytes)
        }
        fn read_clip(&self, path: &str, max: usize) -> Result<std::sync::Arc<patchcue::nodes::Clip>, String> {
            patchcue::Disk.read_clip(path, max)
        }
    }
    impl Storage for Dying {
        fn entries(&self, folder: &Path) -> Vec<(std::path::PathBuf, bool)> {
            folder.read_dir().unwrap().flatten().map(|entry| (entry.path(), entry.path().is_dir())).collect()
        }
        fn write(&self, path: &Path, bytes: &[u8]) -> std::io::Result<()> {
            if path.extension().is_some() {
                std::mem::forget(patchcue::Draft::begin(path)?.1);
                panic!("the crash");
            }
            patchcue::save(path, bytes)
        }
        fn rename(&self, from: &Path, to: &Path) -> std::io::Result<()> {
            std::fs::rename(from, to)
        }
        fn remove(&self, path: &Path) -> std::io::Result<()> {
            std::fs::remove_file(path)
        }
    }

    let mut rig = game();
    open(&mut rig, "sfx/hum.ron");
    rig.set("soft frequency", "6k");
    let root = rig.path("game");
    let registry = patchcue::Registry::default();
    let index = Index::empty(&root).rescan(&Dying, &registry).unwrap();
    let operation = Operation::Move(vec![Move { from: "sfx/hum.ron".into(), to: "hum.ron".into() }]);
    let change = Change::plan(&Dying, &index, &registry, operation).unwrap();
    assert!(std::thread::spawn(move || change.carry_out(&Dying, &root)).join().is_err());
    assert_eq!(rig.file("game/hum.ron"), HUM);

    let mut rig = rig.crash_and_open(&["game"]);
    assert!(rig.shows("is now finished"));
    rig.click("OK");
    assert_eq!(rig.file("game/hum.ron"), HUM.replace("../", ""));
    rig.ctrl(Key::S);
    assert_eq!(rig.file("game/hum.ron"), HUM.replace("../", "").replace("8000", "6000"));
    assert!(
        files(&rig).keys().all(|path| !path.contains(".patchcue")) && !rig.path("game/sfx/hum.ron").exists()
    );
}
