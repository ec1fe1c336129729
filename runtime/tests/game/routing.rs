//! Layered snapshots, folders on buses, and a voice's own bus and sends.

use crate::rig::*;

fn game(mixer: &str) -> Game {
    let dc = steady("rolloff: (near: 1, far: 256, air: 0, doppler: 0)");
    let mixer = format!("Mixer(version: 1, {mixer})");
    let named = steady(r#"bus: "a""#);
    let files = [
        ("sfx/dc", &dc),
        ("sfx/far/dc", &dc),
        ("sfx2/dc", &dc),
        ("sfx/far/named", &named),
        ("mixer", &mixer),
    ];
    Game::new(&files.map(|(name, text)| (name, text.as_str())))
}

#[test]
fn a_zone_goes_on_blending_under_a_menu_and_is_there_after_it() -> Outcome {
    let mut game = game(
        r#"buses: {"a": (), "b": (parent: "a")}, snapshots: {
            "cave": (time: 0.05, buses: {"a": (gain: 0.5), "b": (gain: 0.6)}),
            "menu": (time: 0.05, buses: {"a": (gain: 0.1)})}"#,
    );
    game.audio.sound("sfx/dc").bus("b").play()?;
    game.audio.blend("cave", 0.5)?;
    assert_near(game.after(0.1), 0.5 * 0.75 * 0.8, 1e-6);
    game.audio.blend("menu", 1.0)?;
    assert_near(game.after(0.1), 0.5 * 0.1 * 0.8, 1e-6);
    game.audio.blend("cave", 1.0)?;
    assert_near(game.after(0.1), 0.5 * 0.1 * 0.6, 1e-6);
    game.audio.blend("menu", 0.0)?;
    assert_near(game.after(0.1), 0.5 * 0.5 * 0.6, 1e-6);
    game.audio.set_snapshot("menu")?;
    assert_near(game.after(0.1), 0.5 * 0.1 * 0.6, 1e-6);
    game.audio.set_snapshot(None)?;
    assert_near(game.after(0.1), 0.5 * 0.5 * 0.6, 1e-6);
    assert!(largest_step(&game.left) < 1e-3);
    assert_says(game.audio.blend("cove", 1.0), &["cove", "cave"]);
    Ok(())
}

#[test]
fn the_innermost_folder_gives_the_bus_unless_the_patch_or_the_play_does() -> Outcome {
    let buses = r#"buses: {"a": (gain: 0.5, folders: ["sfx"]), "b": (gain: 0.25, folders: ["sfx/far/"])}"#;
    for (cue, bus, gain) in [
        ("sfx/dc", None, 0.5),
        ("sfx/far/dc", None, 0.25),
        ("sfx2/dc", None, 1.0),
        ("sfx/far/named", None, 0.5),
        ("sfx/dc", Some("master"), 1.0),
    ] {
        let mut game = game(buses);
        bus.into_iter().fold(game.audio.sound(cue), |sound, bus| sound.bus(bus)).play()?;
        assert_near(game.after(0.2), 0.5 * gain, 1e-6);
    }
    Ok(())
}

#[test]
fn a_voice_changes_its_bus_and_sends_with_no_step_and_its_sends_follow_the_volume() -> Outcome {
    let mut game = game(r#"buses: {"a": (gain: 0.5), "b": (gain: 0.25), "room": (gain: 0.1)}"#);
    let voice = game.audio.sound("sfx/dc").bus("a").play()?;
    assert_near(game.after(0.2), 0.25, 1e-6);
    voice.set_bus("b")?;
    assert_near(game.after(0.2), 0.125, 1e-6);
    voice.set_send("room", 2.0)?;
    assert_near(game.after(0.2), 0.125 * 1.2, 1e-6);
    game.audio.bus("b")?.set_gain(0.5);
    assert_near(game.after(0.2), 0.0625 * 1.2, 1e-6);
    voice.set_send("room", 0.0)?;
    assert_near(game.after(0.2), 0.0625, 1e-6);
    game.audio.bus("b")?.set_paused(true);
    assert_eq!(game.after(0.2), 0.0);
    voice.set_bus("a")?;
    assert_near(game.after(0.2), 0.25, 1e-6);
    assert!(largest_step(&game.left) < 1.1e-3);
    assert_says(voice.set_send("rom", 1.0), &["rom", "room"]);
    Ok(())
}

#[test]
fn a_distance_send_rises_by_as_much_for_each_doubling() -> Outcome {
    for (metres, send) in [(1.0, 0.1), (4.0, 0.2), (16.0, 0.4)] {
        let mut game = game(
            r#"buses: {"world": (distance_send: (to: "room", near: 0.1, far: 1.6)), "a": (parent: "world"), "room": ()}"#,
        );
        game.audio.sound("sfx/dc").bus("a").position([0.0, 0.0, metres]).play()?;
        assert_near(game.after(0.2), 0.5 / f64::from(metres) * (1.0 + send), 1e-5);
    }
    Ok(())
}

#[test]
fn a_send_follows_a_mute_that_came_while_its_voice_was_paused() -> Outcome {
    let mut game = game(r#"buses: {"a": (), "room": ()}"#);
    let voice = game.audio.sound("sfx/dc").bus("a").send("room", 1.0).play()?;
    game.run(0.1);
    voice.pause();
    game.run(0.1);
    game.audio.bus("a")?.set_muted(true);
    game.run(0.1);
    voice.resume();
    assert_eq!(peak(game.run(0.1)), 0.0);
    Ok(())
}

#[test]
fn what_the_game_sets_in_an_effect_lies_under_a_snapshot() -> Outcome {
    let effect = r#"Patch(version: 1, params: {"open": (default: 1, min: 0, max: 1)}, output: "out",
        nodes: {"in": Input(), "out": Gain(input: "in", gain: "$open")})"#;
    let mixer = r#"Mixer(version: 1, buses: {"master": (effect: "door.ron")},
        snapshots: {"menu": (time: 0.05, buses: {"master": (params: {"open": 0.2})})})"#;
    let mut game = Game::new(&[("dc", &steady("")), ("door", effect), ("mixer", mixer)]);
    game.audio.play("dc")?;
    game.audio.blend("menu", 0.5)?;
    assert_near(game.after(0.2), 0.5 * 0.6, 1e-6);
    game.audio.set_global("open", 0.6)?;
    assert_near(game.after(0.2), 0.5 * 0.4, 1e-6);
    game.audio.blend("menu", 0.0)?;
    assert_near(game.after(0.2), 0.5 * 0.6, 1e-6);
    Ok(())
}
