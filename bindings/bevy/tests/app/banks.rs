use std::path::Path;

use bevy_asset::{AssetServer, Assets, Handle};
use patchcue::{Audio, Bank, Settings};
use patchcue_bevy::{PatchBank, PatchPlayer};

use crate::game::{Game, peak, repository};

fn build(bank: &Bank, folder: &Path) {
    std::fs::write(folder.join("new"), bank.build(&Settings::default()).unwrap()).unwrap();
    std::fs::rename(folder.join("new"), folder.join("sounds.cues")).unwrap();
}

fn load(game: &mut Game) -> Handle<PatchBank> {
    let server = game.app.world().resource::<AssetServer>().clone();
    let bank = server.load("sounds.cues");
    game.until(|_| server.is_loaded(&bank) || server.load_state(&bank).is_failed());
    game.app.update();
    bank
}

fn tone(gain: f32) -> Bank {
    let text = format!(r#"Patch(version: 1, nodes: {{"tone": Oscillator(gain: {gain})}}, output: "tone")"#);
    Bank::embedded("", [("tone.ron", text)])
}

#[test]
fn a_built_bank_sounds_as_its_folder_does_through_its_mixer() {
    let source = Bank::folder(repository().join("bindings/rig/sounds"));
    let (audio, mut renderer) = Audio::new(Settings::default()).unwrap();
    audio.load(&source).unwrap();
    audio.sound("motor").seed(7).bus("music").play().unwrap();
    let mut expected = vec![0.0f32; 48_000];
    renderer.fill(&mut expected, 2);

    let folder = tempfile::tempdir().unwrap();
    build(&source, folder.path());
    let mut game = Game::new(folder.path());
    let bank = load(&mut game);
    game.play(PatchPlayer::new(game.load("sounds.cues#motor")).with_seed(7).with_bus("music"));
    assert!(peak(&expected) > 0.05 && game.hear(24_000) == expected);

    let loaded = game.app.world().resource::<Assets<PatchBank>>().get(&bank).unwrap();
    assert!(loaded.cues().any(|cue| cue == "parts/grit"));
    assert_eq!(loaded.get("motor"), Some(game.load("sounds.cues#motor")));
    assert!(game.audio().cue("sounds/parts/grit").is_ok());
    drop(bank);
    game.until(|game| game.audio().cue("sounds/parts/grit").is_err());
}

#[test]
fn a_bank_that_is_built_again_is_heard_and_a_wrong_label_leaves_no_player() {
    let folder = tempfile::tempdir().unwrap();
    build(&tone(0.5), folder.path());
    let mut game = Game::new(folder.path());
    let _bank = load(&mut game);
    game.play(PatchPlayer::new(game.load("sounds.cues#tone")));
    assert!((game.level() - 0.5).abs() < 0.01);
    build(&tone(0.2), folder.path());
    game.until(|game| (game.level() - 0.2).abs() < 0.01);

    game.play(PatchPlayer::new(game.load("sounds.cues#tune")));
    assert!(game.endings()[0].as_ref().unwrap_err().to_string().contains("tune"));
}

#[test]
fn a_damaged_bank_fails_to_load() {
    let folder = tempfile::tempdir().unwrap();
    let bytes = tone(0.5).build(&Settings::default()).unwrap();
    std::fs::write(folder.path().join("sounds.cues"), &bytes[..bytes.len() - 9]).unwrap();
    let mut game = Game::new(folder.path());
    let bank = load(&mut game);
    let state = format!("{:?}", game.app.world().resource::<AssetServer>().load_state(&bank));
    assert!(state.contains("build it again"), "{state}");
}
