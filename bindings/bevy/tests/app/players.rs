use bevy_ecs::prelude::*;
use patchcue::{Cause, Ending, State};
use patchcue_bevy::{PatchPlayer, VoiceEnded};

use crate::game::Game;

#[test]
fn despawning_or_removing_a_player_stops_its_sound() {
    let mut game = Game::with_rig_sounds();
    let motor = game.load("motor.ron");
    let [despawned, removed] = [(); 2].map(|()| game.play(PatchPlayer::new(motor.clone())));
    assert!(game.level() > 0.1);
    game.entity(despawned).despawn();
    game.entity(removed).remove::<PatchPlayer>();
    game.app.update();
    assert_eq!(game.level(), 0.0);
    assert!(game.exists(removed) && game.voice(removed).is_none());
}

#[test]
fn another_player_takes_the_place_of_the_first_even_at_the_limit() {
    let mut game = Game::with_rig_sounds();
    let player = PatchPlayer::new(game.load("motor.ron"));
    let [first, .., refused] = [(); 5].map(|()| game.play(player.clone()));
    assert!(!game.exists(refused));
    assert_eq!(game.endings(), [Ok(Ending::Refused(Cause::Limit))]);

    let old = game.voice(first).unwrap();
    game.level();
    game.entity(first).insert(player);
    game.app.update();
    game.level();
    assert_eq!(old.state(), State::Ended(Ending::Stopped));
    assert_eq!(game.voice(first).unwrap().state(), State::Playing);
}

#[test]
fn a_kept_entity_outlasts_its_sound() {
    let mut game = Game::with_rig_sounds();
    let car = game.play(PatchPlayer::new(game.load("motor.ron")).keep_entity());
    game.voice(car).unwrap().release();
    game.hear(24_000);
    assert!(!game.entity(car).contains::<PatchPlayer>() && game.voice(car).is_none());
}

#[test]
fn an_observer_can_go_on_with_another_sound() {
    let mut game = Game::with_rig_sounds();
    let player = PatchPlayer::new(game.load("motor.ron"));
    let car = game.play(player.clone());
    game.entity(car).observe(move |ended: On<VoiceEnded>, mut commands: Commands| {
        commands.entity(ended.entity).insert(player.clone());
    });
    game.voice(car).unwrap().release();
    game.hear(24_000);
    assert!(game.level() > 0.1);
    assert_eq!(game.audio().stats().voices_started, 2);
}

#[test]
fn a_wrong_name_is_an_error() {
    let mut game = Game::with_rig_sounds();
    game.play(PatchPlayer::new(game.load("motor.ron")).with_param("herz", 1));
    assert!(game.endings()[0].as_ref().unwrap_err().to_string().contains("did you mean `hertz`?"));
}
