use bevy_asset::{AssetLoadFailedEvent, AssetServer, Assets};
use bevy_ecs::prelude::*;
use patchcue_bevy::{Patch, PatchPlayer};

use crate::game::{Game, save, steady_wav};

const WHOLE: &str = r#"Patch(version: 1, nodes: {"part": Subpatch(path: "part.ron")}, output: "part")"#;

fn part(kind: &str, gain: f32) -> String {
    format!("Patch(version: 1, nodes: {{\n\"tone\": {kind}(gain: {gain})}}, output: \"tone\")")
}

fn next_failure(game: &mut Game) -> String {
    let mut failure = None;
    game.until(|game| {
        let mut failures = game.app.world_mut().resource_mut::<Messages<AssetLoadFailedEvent<Patch>>>();
        failure = failures.drain().next();
        failure.is_some()
    });
    failure.unwrap().error.to_string()
}

#[test]
fn a_bad_patch_fails_to_load_with_its_line_and_leaves_no_player() {
    let folder = tempfile::tempdir().unwrap();
    save(folder.path().join("bad.ron"), &part("Oscilator", 1.0));
    let mut game = Game::new(folder.path());
    let bad = game.load("bad.ron");
    let message = next_failure(&mut game);
    assert!(message.contains("bad.ron:2") && message.contains("`Oscillator`"), "{message}");
    let player = game.play(PatchPlayer::new(bad));
    assert!(!game.exists(player));
    assert!(game.endings()[0].as_ref().unwrap_err().to_string().contains("bad.ron:2"));
}

#[test]
fn a_missing_subpatch_is_named() {
    let folder = tempfile::tempdir().unwrap();
    save(folder.path().join("whole.ron"), WHOLE);
    let mut game = Game::new(folder.path());
    let _whole = game.load("whole.ron");
    let message = next_failure(&mut game);
    assert!(message.contains("whole.ron:1") && message.contains("part.ron"), "{message}");
}

#[test]
fn a_saved_subpatch_is_heard_in_a_playing_voice_and_a_broken_one_is_not() {
    let folder = tempfile::tempdir().unwrap();
    save(folder.path().join("whole.ron"), WHOLE);
    save(folder.path().join("part.ron"), &part("Oscillator", 0.5));
    let mut game = Game::new(folder.path());
    game.play(PatchPlayer::new(game.load("whole.ron")));
    assert!((game.level() - 0.5).abs() < 0.01);

    save(folder.path().join("part.ron"), &part("Oscilator", 0.5));
    assert!(next_failure(&mut game).contains("part.ron:2"));
    assert!((game.level() - 0.5).abs() < 0.01);

    save(folder.path().join("part.ron"), &part("Oscillator", 0.2));
    game.until(|game| (game.level() - 0.2).abs() < 0.01);
    assert_eq!(game.audio().stats().voices_started, 1);
}

#[test]
fn a_folder_loads_with_its_mixer_its_audio_files_and_the_games_own_data() {
    let folder = tempfile::tempdir().unwrap();
    let sounds = folder.path().join("sounds");
    std::fs::create_dir(&sounds).unwrap();
    save(sounds.join("mixer.ron"), r#"Mixer(version: 1, buses: {"master": (gain: 0.5)})"#);
    save(sounds.join("UP.RON"), &part("Oscillator", 0.5));
    save(sounds.join("level.ron"), "Level(enemies: 3)");
    save(sounds.join("tuning.ron"), "(speed: 2.5)");
    save(sounds.join("take.wav"), "");
    let mut game = Game::new(folder.path());
    let server = game.app.world().resource::<AssetServer>().clone();
    let all = server.load_folder("sounds");
    game.until(|_| server.is_loaded_with_dependencies(&all) || server.load_state(&all).is_failed());
    assert!(server.is_loaded(&all), "{:?}", server.load_state(&all));
    game.until(|game| game.audio().cue("sounds/UP").is_ok());
    game.play(PatchPlayer::new(game.load("sounds/UP.RON")));
    game.until(|game| (game.level() - 0.25).abs() < 0.01);

    game.play(PatchPlayer::new(game.load("sounds/level.ron")));
    assert!(game.endings()[0].as_ref().unwrap_err().to_string().contains("level.ron:1"));

    save(sounds.join("mixer.ron"), r#"Mixer(version: 1, buses: {"master": (gain: 0.2)})"#);
    game.until(|game| (game.level() - 0.1).abs() < 0.01);
    drop(all);
    game.until(|game| (game.level() - 0.5).abs() < 0.01);
}

#[test]
fn a_patch_that_is_saved_empty_keeps_its_last_good_sound() {
    let folder = tempfile::tempdir().unwrap();
    save(folder.path().join("tone.ron"), &part("Oscillator", 0.5));
    let mut game = Game::new(folder.path());
    let tone = game.load("tone.ron");
    game.play(PatchPlayer::new(tone.clone()));
    save(folder.path().join("tone.ron"), "");
    game.until(|game| game.app.world().resource::<Assets<Patch>>().get(&tone).unwrap().plan().is_none());
    assert!((game.level() - 0.5).abs() < 0.01);
    game.play(PatchPlayer::new(tone));
    game.level();
    assert_eq!(game.audio().stats().voices_started, 2);
}

#[test]
fn an_asset_is_a_cue_for_as_long_as_it_is_loaded() {
    let mut game = Game::with_rig_sounds();
    let grit = game.load("parts/grit.ron");
    game.until(|game| game.app.world().resource::<Assets<Patch>>().contains(&grit));
    let voice = game.audio().play("parts/grit").unwrap();
    assert!(game.level() > 0.01);
    drop(grit);
    game.until(|game| game.audio().cues().is_empty());
    assert!(game.level() == 0.0 && voice.has_ended());
}

#[test]
fn audio_files_are_fetched_through_subpatches_and_effects_and_not_from_outside() {
    const CLIP: &str = r#"Patch(version: 1, output: "play",
        nodes: {"file": File(path: "steady.wav"), "play": Sampler(sources: ["file"], gain: 0.5)})"#;
    let folder = tempfile::tempdir().unwrap();
    let assets = folder.path().join("assets");
    std::fs::create_dir(&assets).unwrap();
    for folder in [folder.path(), &assets] {
        std::fs::write(folder.join("steady.wav"), steady_wav()).unwrap();
    }
    save(assets.join("part.ron"), CLIP);
    save(assets.join("whole.ron"), WHOLE);
    save(assets.join("outer.ron"), &WHOLE.replace("part.ron", "whole.ron"));
    save(assets.join("escape.ron"), &CLIP.replace("steady", "../steady"));
    save(assets.join("mixer.ron"), r#"Mixer(version: 1, buses: {"cave": (effect: "outer.ron")})"#);
    let mut game = Game::new(&assets);
    game.play(PatchPlayer::new(game.load("outer.ron")));
    assert!((game.level() - 0.25).abs() < 0.01);

    let _mixer = game.load("mixer.ron");
    game.until(|game| game.audio().bus("cave").is_ok());
    let _escape = game.load("escape.ron");
    assert!(next_failure(&mut game).contains("outside"));
}
