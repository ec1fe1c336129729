//! Takes that the `test` script compares with the command line's.

use std::path::Path;

use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use bevy_transform::prelude::*;
use patchcue::{Ending, Speakers};
use patchcue_bevy::{Directional, DopplerVelocity, Emitter, Jumped, Listener, Occlusion, PatchPlayer};

use crate::game::{Game, peak, repository};

fn leave(name: &str, samples: &[f32]) {
    assert!(peak(samples) > 0.05);
    if let Some(folder) = std::env::var_os("PATCHCUE_TAKES") {
        let bytes: Vec<u8> = samples.iter().flat_map(|sample| sample.to_ne_bytes()).collect();
        std::fs::write(Path::new(&folder).join(name).with_extension("raw"), bytes).unwrap();
    }
}

#[test]
fn a_patch_plays_to_its_end_and_is_despawned() {
    let mut game = Game::new(&repository().join("patches/pickup"));
    let chime = game.play(PatchPlayer::new(game.load("heal.ron")).with_seed(7));
    leave("heal", &game.hear(48_000));
    assert_eq!(game.endings(), [Ok(Ending::Finished)]);
    assert!(!game.exists(chime));
}

/// Does what `tests/moves.ron` does. A call is heard 256 frames after those that have been pulled.
#[test]
fn an_emitter_follows_its_parent_and_the_listener_turns() {
    const STEP_FRAMES: usize = 7680;
    let mut game = Game::with_rig_sounds();
    let ears = game.app.world_mut().spawn(Listener).id();
    let car = game.app.world_mut().spawn(Transform::from_xyz(2.0, 0.0, 0.0)).id();
    let player =
        PatchPlayer::new(game.load("motor.ron")).with_param("hertz", 330).with_param("größe", "small");
    let player = player.with_gain(0.9).with_pan(-0.3).with_pitch(2.0).with_bus("master").with_seed(7);
    let motor = game.play((player, Emitter, Transform::from_xyz(0.0, 0.5, 1.0), ChildOf(car)));
    let voice = game.voice(motor).unwrap();
    let mut turned = Transform::from_xyz(0.5, 0.0, 1.0);
    turned.rotate_y(std::f32::consts::FRAC_PI_2);

    let mut samples = game.hear(STEP_FRAMES - 256);
    for (entity, transform) in [(car, Transform::from_xyz(-3.0, 0.0, 2.0)), (ears, turned)] {
        game.entity(entity).insert(transform);
        game.app.update();
        samples.extend(game.hear(STEP_FRAMES));
    }
    voice.release();
    samples.extend(game.hear(STEP_FRAMES));
    leave("moves", &samples);
    assert!(game.exists(car) && !game.exists(motor));
}

/// Does what `tests/doppler.ron` does.
#[test]
fn a_jump_shifts_no_pitch_and_a_velocity_does() {
    const STEP_FRAMES: usize = 768;
    let mut game = Game::with_rig_sounds();
    let ears = game.app.world_mut().spawn(Listener).id();
    let car = game.app.world_mut().spawn(Transform::from_xyz(5.0, 0.0, 0.0)).id();
    let motor = game.play((PatchPlayer::new(game.load("motor.ron")).with_seed(7), Emitter, ChildOf(car)));

    let mut samples = game.hear(STEP_FRAMES - 256);
    for step in 1..=6 {
        let metres = step as f32 / 4.0;
        game.entity(car).insert((Transform::from_xyz(5.0 + metres, 0.0, 0.0), Jumped));
        game.entity(ears).insert((Transform::from_xyz(-metres, 0.0, 0.0), Jumped));
        game.app.update();
        assert!(!game.entity(car).contains::<Jumped>());
        samples.extend(game.hear(STEP_FRAMES));
    }
    game.entity(motor).insert(DopplerVelocity(Vec3::new(-30.0, 0.0, 0.0)));
    game.entity(ears).insert(DopplerVelocity(Vec3::new(10.0, 0.0, 0.0)));
    game.app.update();
    samples.extend(game.hear(13 * STEP_FRAMES));
    game.voice(motor).unwrap().release();
    samples.extend(game.hear(10 * STEP_FRAMES));
    leave("doppler", &samples);
}

/// Does what `tests/walls.ron` does. The listener looks up, so the sound is behind it and overhead.
#[test]
fn a_sound_is_behind_a_wall_and_faces_away_on_headphones() {
    const STEP_FRAMES: usize = 7680;
    let mut game = Game::with_rig_sounds();
    game.audio().set_speakers(Speakers::Headphones);
    game.app.world_mut().spawn((Listener, Transform::default().looking_to(Vec3::Y, Vec3::Z)));
    let player = PatchPlayer::new(game.load("motor.ron")).with_param("größe", "large").with_seed(7);
    let place = Transform::from_xyz(0.0, -1.0, 1.0);
    let motor = game.play((player, Directional, Occlusion(0.2), place));

    let mut samples = game.hear(STEP_FRAMES - 256);
    game.entity(motor).insert((place.looking_to(Vec3::Z, Vec3::Y), Occlusion(0.4)));
    game.app.update();
    samples.extend(game.hear(STEP_FRAMES));
    game.entity(motor).remove::<(Directional, Occlusion)>();
    game.app.update();
    samples.extend(game.hear(STEP_FRAMES));
    game.voice(motor).unwrap().release();
    samples.extend(game.hear(STEP_FRAMES));
    leave("walls", &samples);
}
