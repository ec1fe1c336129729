//! The live link, to a game in this process that has a copy of the editor's files.

use std::cell::RefCell;

use egui::Key;
use patchcue::live::{self, Link};
use patchcue::{Audio, Bank, Renderer, Settings};

use crate::project;
use crate::rig::*;

const OUTER: &str = r#"Patch(version: 1, voices: (limit: 1), bus: "sfx", params: {"size": (default: 0.5, min: 0, max: 1)},
    nodes: {"inner": Subpatch(path: "cue.ron")}, output: "inner")"#;
const FILES: [(&str, &[u8]); 2] = [("cue.ron", TONE.as_bytes()), ("outer.ron", OUTER.as_bytes())];

/// As one on another machine, it has its files from elsewhere and sees no save.
struct Game {
    audio: Audio,
    renderer: RefCell<Renderer>,
    link: Link,
}

impl Game {
    fn new(key: Option<live::Key>) -> Self {
        Self::with(Bank::embedded("base", FILES), key)
    }

    fn with(bank: Bank, key: Option<live::Key>) -> Self {
        let (audio, renderer) = Audio::new(Settings::default()).unwrap();
        audio.load(bank).unwrap();
        let link = Link::open_on(&audio, "127.0.0.1:0", key).unwrap();
        Self { audio, renderer: renderer.into(), link }
    }

    /// That of this pitch in the next twentieth of a second.
    fn level(&self, hertz: f64) -> f32 {
        let mut samples = [0.0; 4800];
        self.renderer.borrow_mut().fill(&mut samples, 2);
        amplitude(&Vec::from_iter(samples.into_iter().step_by(2)), hertz)
    }

    fn plays(&self, hertz: f64) -> bool {
        self.level(hertz) > 0.2
    }
}

fn connect(rig: &mut Rig, game: &Game) {
    rig.click("Link");
    rig.set("Game address", &game.link.address().to_string());
}

#[test]
fn a_subpatchs_edits_reach_the_cue_that_uses_it_until_they_are_undone_or_the_link_ends() {
    let mut rig = Rig::with(&FILES);
    let game = Game::new(None);
    game.audio.play("outer").unwrap();
    connect(&mut rig, &game);
    rig.wait_for(|rig| game.plays(1000.0) && rig.shows("Voice outer: size 0.5 · on sfx"));
    assert!(rig.shows("It plays its own cues"));

    rig.set("tone frequency", "600");
    rig.wait_for(|rig| game.plays(600.0) && rig.shows("It plays your") && rig.shows("Bus sfx: -6 dB"));
    assert_eq!(rig.file("cue.ron"), TONE);
    rig.ctrl(Key::J);
    rig.wait_for(|_| game.plays(1000.0));
    rig.ctrl(Key::J);
    rig.wait_for(|_| game.plays(600.0));
    rig.ctrl(Key::Z);
    rig.wait_for(|rig| game.plays(1000.0) && rig.shows("It plays its own cues"));

    // What is saved and closed stays, also when the game loads its bank again.
    rig.set("tone frequency", "800");
    rig.ctrl(Key::S);
    rig.ctrl(Key::W);
    game.audio.load(Bank::embedded("base", FILES)).unwrap();
    rig.settle();
    rig.wait_for(|_| game.plays(800.0));
    rig.click("Disconnect");
    rig.wait_for(|_| game.plays(1000.0));
}

#[test]
fn the_projects_unsaved_mixer_reaches_a_game_that_has_a_built_bank() {
    let mut rig = project::game();
    let built = Bank::folder(rig.path("game")).build(&Settings::default()).unwrap();
    let game = Game::with(Bank::built("elsewhere.cues", built), None);
    game.audio.play("sfx/tone").unwrap();
    connect(&mut rig, &game);
    rig.wait_for(|rig| game.plays(1000.0) && rig.shows("Voice sfx/tone: on sfx"));
    rig.click("tab Mixer");
    rig.set("sfx level", "0.2");
    rig.wait_for(|rig| (game.level(1000.0) - 0.1).abs() < 0.002 && rig.shows("It plays your mixer.ron."));
    assert_eq!(rig.file("game/mixer.ron"), project::MIXER);
    rig.ctrl(Key::Z);
    rig.wait_for(|rig| (game.level(1000.0) - 0.25).abs() < 0.002 && rig.shows("It plays its own"));
}

#[test]
fn a_lost_play_is_listed_with_its_reason_and_a_click_opens_its_cue() {
    let mut rig = Rig::with(&FILES);
    let game = Game::new(None);
    connect(&mut rig, &game);
    rig.wait_for(|rig| rig.shows("0 voices"));
    for _ in 0..3 {
        game.audio.play("outer").unwrap();
        game.plays(1000.0);
    }
    rig.wait_for(|rig| rig.shows("Lost 2"));
    rig.click("Lost 2");
    rig.click("Lost outer: 0:00 · stolen: the patch is at its limit of voices");
    rig.assert_has("Subpatch");
}

#[test]
fn a_wrong_key_is_named_and_the_right_one_connects() {
    let mut rig = Rig::with(&FILES);
    let key = live::Key::random().unwrap();
    let game = Game::new(Some(key));
    connect(&mut rig, &game);
    rig.wait_for(|rig| rig.shows("the game asks for the key"));
    for (typed, outcome) in [(live::Key::random().unwrap(), "not the game's key"), (key, "0 voices")] {
        rig.click("Game key");
        rig.ctrl(Key::A);
        rig.enter(&typed.to_string());
        rig.wait_for(|rig| rig.shows(outcome));
    }
}

#[test]
fn a_capture_loops_against_edits_after_the_game_has_gone() {
    let mut rig = Rig::with(&FILES);
    let game = Game::new(None);
    connect(&mut rig, &game);
    game.audio.bus("sfx").unwrap().set_gain(0.5);
    game.audio.play("outer").unwrap();
    rig.wait_for(|rig| game.plays(1000.0) && rig.shows("1 voice"));
    rig.click("Capture");
    rig.wait_for(|rig| rig.shows("End the capture"));
    for _ in 0..20 {
        game.plays(1000.0);
    }
    rig.wait_for(|rig| rig.shows("1.0 s"));
    rig.click("Disconnect");
    rig.wait_for(|rig| rig.shows("Captured 1.0 s"));
    drop(game);

    rig.click("Loop");
    let loudest = |rig: &mut Rig, hertz| {
        let quarter = |_| {
            rig.settle();
            amplitude(&rig.listen(), hertz)
        };
        (0..12).map(quarter).fold(0.0, f32::max)
    };
    assert!((loudest(&mut rig, 1000.0) - 0.25).abs() < 0.01);
    rig.set("tone frequency", "600");
    assert!((loudest(&mut rig, 600.0) - 0.25).abs() < 0.01);
    rig.key(Key::Escape);
    rig.listen();
    assert!(loudest(&mut rig, 600.0) < 0.001);
}

#[test]
fn a_bank_is_not_taken_for_another_that_has_the_same_files() {
    let french = TONE.replace("1000", "600");
    let files = [("en/cue.ron", TONE.as_bytes()), ("fr/cue.ron", french.as_bytes())];
    let mut rig = Rig::opening(&files, &["en/cue.ron"]);
    let game = Game::with(Bank::embedded("fr", [("cue.ron", french.clone())]), None);
    game.audio.play("cue").unwrap();
    connect(&mut rig, &game);
    rig.wait_for(|rig| game.plays(600.0) && rig.has("Voice cue: on master"));
    rig.click("Voice cue: on master");
    rig.assert_has("600");
    assert!(game.plays(600.0) && rig.shows("It plays its own cues"));
}

#[test]
fn a_closed_file_is_followed_on_disk_and_its_edit_ends_with_it() {
    let mut rig = project::game();
    let built = Bank::folder(rig.path("game")).build(&Settings::default()).unwrap();
    let game = Game::with(Bank::built("elsewhere.cues", built), None);
    game.audio.play("sfx/tone").unwrap();
    connect(&mut rig, &game);
    rig.set("tone frequency", "800");
    rig.ctrl(Key::S);
    rig.ctrl(Key::W);
    rig.wait_for(|_| game.plays(800.0));
    let file = rig.path("game/sfx/tone.ron");
    let good = TONE.replace("1000", "600");
    for (text, hertz) in [(&*good, 600.0), ("Patch(", 1000.0), (&*good, 600.0)] {
        std::fs::write(&file, text).unwrap();
        rig.wait_for(|_| game.plays(hertz));
    }
    std::fs::remove_file(file).unwrap();
    rig.wait_for(|rig| game.plays(1000.0) && rig.shows("It plays its own"));
}

#[test]
fn a_discarded_mixer_leaves_a_game_that_has_none() {
    let mut rig = Rig::opening(&[("game/cue.ron", TONE.as_bytes())], &["game", "game/cue.ron"]);
    let game = Game::with(Bank::embedded("game", [FILES[0]]), None);
    game.audio.play("cue").unwrap();
    connect(&mut rig, &game);
    rig.key(Key::F6);
    rig.set("master level", "0.2");
    rig.wait_for(|_| (game.level(1000.0) - 0.1).abs() < 0.002);
    rig.click("Project");
    rig.click("Close the project ");
    rig.click("Discard");
    rig.wait_for(|rig| game.plays(1000.0) && rig.shows("It plays its own"));
}

#[test]
fn a_mod_is_not_given_the_folder_of_the_bank_that_it_overrides() {
    let files = [("base/cue.ron", TONE.as_bytes()), ("base/outer.ron", OUTER.as_bytes())];
    let mut rig = Rig::opening(&files, &["base/cue.ron"]);
    let game = Game::new(None);
    game.audio.load(Bank::embedded("a mod", [("cue.ron", TONE.replace("1000", "600"))])).unwrap();
    game.audio.play("cue").unwrap();
    connect(&mut rig, &game);
    rig.set("tone frequency", "800");
    rig.wait_for(|rig| game.plays(600.0) && rig.shows("It plays your outer."));
}
