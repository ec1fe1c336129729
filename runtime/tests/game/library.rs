//! The library as a game loads it, with its mixer.

use patchcue::Settings;

use crate::rig::*;

/// The cues that a game plays.
fn cues() -> Vec<String> {
    let names = library().cues().unwrap().into_iter().map(|(name, _)| name);
    names.filter(|name| !name.starts_with("parts/") && !name.starts_with("bus/")).collect()
}

fn loaded(rate: u32) -> Game {
    Game::of_bank(Settings { rate, ..Settings::default() }, library())
}

#[test]
fn five_volumes_reach_every_cue() -> Outcome {
    let mut game = loaded(48_000);
    for bus in ["sfx", "ambience", "voice", "ui", "music"] {
        game.audio.bus(bus)?.set_gain(0.0);
    }
    game.run(0.1);
    for cue in cues() {
        game.audio.play(&cue)?;
    }
    assert_eq!(peak(game.run(0.5)), 0.0);
    game.audio.bus("ambience")?.set_gain(1.0);
    assert!(peak(game.run(0.5)) > 0.01);
    Ok(())
}

#[test]
fn the_world_rings_in_the_room_that_a_snapshot_names() -> Outcome {
    let mut tails = Vec::new();
    for snapshot in [Some("outdoors"), None, Some("hall"), Some("cave")] {
        let mut game = loaded(48_000);
        game.audio.set_snapshot(snapshot)?;
        game.run(2.5);
        let shot = game.audio.sound("weapon/gun").seed(1).play()?;
        game.run(0.1);
        shot.stop();
        game.run(0.15);
        tails.push(rms(game.run(2.0)));
    }
    assert!(tails[0] == 0.0 && tails[1] > 0.0 && tails[2].min(tails[3]) > 4.0 * tails[1], "{tails:?}");
    Ok(())
}

/// The level of a cue's start, from both sides. It leaves the game silent.
fn level(game: &mut Game, name: &str, position: Option<[f32; 3]>) -> Result<f64, patchcue::Error> {
    let mut sound = game.audio.sound(name).seed(1);
    // Left alone, it would follow the position.
    if game.audio.cue(name)?.plan().unwrap().params().contains_key("distance") {
        sound = sound.set("distance", 0.1);
    }
    if let Some(position) = position {
        sound = sound.position(position);
    }
    sound.play()?;
    game.left.clear();
    game.right.clear();
    game.run(0.5);
    let level = rms(&game.left).hypot(rms(&game.right));
    game.audio.stop_all();
    game.audio.end_tails()?;
    game.run(0.2);
    assert_eq!(game.after(0.01), 0.0, "{name}");
    Ok(level)
}

/// Within its `near`, a place changes where a cue is heard from, and hardly how loud it is.
#[test]
fn a_cue_with_a_position_keeps_its_level() -> Outcome {
    for rate in [44_100, 96_000] {
        let mut game = loaded(rate);
        for cue in cues() {
            let plain = level(&mut game, &cue, None)?;
            let placed = level(&mut game, &cue, Some([0.0, 0.0, -0.25]))?;
            assert!(plain > 1e-3 && decibels(placed / plain).abs() < 2.0, "{cue}, {rate}: {plain}, {placed}");
        }
    }
    Ok(())
}
