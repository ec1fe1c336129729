//! The library as a game loads it, with its mixer.

use patchcue::Bank;

use crate::rig::*;

/// The cues that a game plays.
fn cues() -> Vec<String> {
    let names = library().cues().unwrap().into_iter().map(|(name, _)| name);
    names.filter(|name| !name.starts_with("parts/") && !name.starts_with("bus/")).collect()
}

fn loaded(bank: Bank) -> Game {
    let mut game = Game::new(&[]);
    game.audio.load(bank).unwrap();
    game
}

#[test]
fn five_volumes_reach_every_cue() -> Outcome {
    let mut game = loaded(library());
    for bus in ["sfx", "ambience", "voice", "ui", "music"] {
        game.audio.bus(bus)?.set_gain(0.0);
    }
    game.run(0.1);
    for cue in cues() {
        game.audio.play(&cue)?;
    }
    assert_eq!(peak(&game.run(0.5)), 0.0);
    game.audio.bus("ambience")?.set_gain(1.0);
    assert!(peak(&game.run(0.5)) > 0.01);
    Ok(())
}

#[test]
fn the_world_rings_in_the_room_that_a_snapshot_names() -> Outcome {
    let mut tails = Vec::new();
    for snapshot in [Some("outdoors"), None, Some("hall"), Some("cave")] {
        let mut game = loaded(library());
        game.audio.set_snapshot(snapshot)?;
        game.run(2.5);
        let shot = game.audio.sound("weapon/gun").seed(1).play()?;
        game.run(0.1);
        shot.stop();
        game.run(0.15);
        tails.push(rms(&game.run(2.0)));
    }
    assert!(tails[0] == 0.0 && tails[1] > 0.0 && tails[2].min(tails[3]) > 4.0 * tails[1], "{tails:?}");
    Ok(())
}

/// Within its `near`, a place changes where a cue is heard from, and hardly how loud it is.
#[test]
fn a_cue_with_a_position_keeps_its_level() -> Outcome {
    let mut game = loaded(library());
    for cue in cues() {
        let mut levels = Vec::new();
        for position in [None, Some([0.0, 0.0, -0.25])] {
            let sound = game.audio.sound(&cue).seed(1);
            if let Some(position) = position { sound.position(position) } else { sound }.play()?;
            let start = game.left.len();
            game.run(0.6);
            levels.push(rms(&game.left[start..]).hypot(rms(&game.right[start..])).max(1e-9));
            game.audio.stop_all();
            game.audio.end_tails();
            game.run(0.6);
        }
        assert!(decibels(levels[1] / levels[0]).abs() < 2.0, "{cue}: {levels:?}");
    }
    Ok(())
}
