use std::collections::HashMap;

use patchcue::graph::Document;
use patchcue::{Cause, Ending, State};

use crate::rig::*;

fn install(game: &Game, text: &str) -> Outcome {
    let plan = game.audio.compiler(&HashMap::new()).compile(&Document::parse(text, "a.ron")?, "a.ron")?;
    game.audio.install("a", plan)?;
    Ok(())
}

#[test]
fn edits_in_quick_succession_leave_a_held_tone_unbroken_and_keep_its_parameters() -> Outcome {
    let mut game = Game::new(&[("a", &tone(""))]);
    let voice = game.audio.sound("a").set("hz", 300).at(time(77)).play()?;
    for _ in 0..60 {
        game.run(0.003);
        install(&game, &tone(""))?;
    }
    let sine = |frame: usize| 0.5 * (std::f64::consts::TAU * 300.0 * time(frame.saturating_sub(77))).sin();
    assert_follows(&game.left, sine);
    game.run(0.05);
    install(&game, &tone("").replace("0.5", "0.25"))?;
    game.run(0.025);
    assert_near(peak(game.run(0.1)), 0.25, 0.001);
    assert!(roughness(&game.left[77..], 300.0, RATE) < 0.001);
    assert_eq!((voice.state(), game.audio.stats().voices), (State::Playing, 1));
    Ok(())
}

#[test]
fn a_new_parameter_takes_its_global_and_can_be_set_on_an_old_handle() -> Outcome {
    let mut game = Game::new(&[("a", &steady(""))]);
    let voice = game.audio.sound("a").set("level", 0.25).play()?;
    game.audio.set_global("extra", 0.125)?;
    game.run(0.05);
    install(
        &game,
        r#"Patch(version: 1, nodes: {}, output: ["$level", "$extra"],
        params: {"extra": (default: 0, min: 0, max: 1), "level": (default: 0, min: 0, max: 1)})"#,
    )?;
    assert_eq!(game.after(0.05), 0.375);
    voice.set("extra", 0.5)?;
    voice.set("level", 0.125)?;
    assert_eq!(game.after(0.05), 0.625);
    Ok(())
}

#[test]
fn a_lower_limit_keeps_the_newest_voices() -> Outcome {
    let mut game = Game::new(&[("a", &steady(""))]);
    let voices = [0.1, 0.2, 0.5].map(|gain| game.audio.sound("a").gain(gain).play().unwrap());
    game.run(0.05);
    install(&game, &steady("voices: (limit: 1)"))?;
    assert_eq!((game.after(0.05), voices[0].state()), (0.25, State::Ended(Ending::Stolen(Cause::Limit))));
    Ok(())
}

#[test]
fn virtual_voices_survive_a_reload() -> Outcome {
    let torch = steady("voices: (limit: 1, policy: Virtual)");
    let mut game = Game::new(&[("a", &torch)]);
    let voices: Vec<_> = (0..50).map(|_| game.audio.play("a")).collect::<Result<_, _>>()?;
    game.run(0.1);
    install(&game, &torch)?;
    assert_follows(game.run(0.1), |_| 0.5);
    assert!(!voices.iter().any(|voice| voice.has_ended()));
    Ok(())
}

#[cfg(feature = "watch")]
#[test]
fn saves_are_heard_and_a_broken_one_keeps_the_last_good_sound() -> Outcome {
    use std::fs;

    use patchcue::Notice;

    let folder = tempfile::tempdir()?;
    let mut game = Game::new(&[]);
    let root = folder.path();
    let at_level = |level: &str| steady("").replace("0.5", level);
    fs::write(root.join("base.ron"), at_level("0.5"))?;
    fs::write(root.join("other.ron"), at_level("0.5"))?;
    fs::write(root.join("preset.ron"), r#"Preset(version: 1, parent: "base.ron")"#)?;
    game.audio.load(root)?;
    game.audio.play("preset")?;
    let audio = game.audio.clone();
    let wait_for = |wanted: &dyn Fn(&Notice) -> bool| {
        let is_there = (0..2000).any(|_| {
            std::thread::sleep(std::time::Duration::from_millis(5));
            let notices = audio.notices();
            assert!(!notices.contains(&Notice::Reloaded("other".into())));
            notices.iter().any(wanted)
        });
        assert!(is_there);
    };
    let reloaded = |name: &str| wait_for(&|notice| *notice == Notice::Reloaded(name.into()));
    assert_eq!(game.after(0.05), 0.5);

    fs::write(root.join("base.ron.tmp"), at_level("0.25"))?;
    fs::rename(root.join("base.ron.tmp"), root.join("base.ron"))?;
    reloaded("preset");
    assert_eq!(game.after(0.05), 0.25);

    fs::write(root.join("base.ron"), &at_level("0.75")[..40])?;
    wait_for(&|notice| notice.to_string().contains("base.ron:1"));
    assert_eq!(game.after(0.05), 0.25);
    assert!(!audio.faults().diagnostics.is_empty());

    fs::remove_file(root.join("base.ron"))?;
    wait_for(&|notice| notice.to_string().contains("no such file"));
    fs::write(root.join("base.ron"), at_level("0.75"))?;
    reloaded("preset");
    assert_eq!((game.after(0.05), audio.faults().diagnostics.len()), (0.75, 0));

    fs::write(root.join("mixer.ron"), r#"Mixer(version: 1, buses: {"master": (gain: 0.5)})"#)?;
    reloaded("mixer.ron");
    assert_eq!(game.after(0.05), 0.375);
    fs::create_dir(root.join("new"))?;
    fs::write(root.join("new/cue.ron"), at_level("0.5"))?;
    reloaded("new/cue");
    fs::remove_dir_all(root)?;
    std::thread::sleep(std::time::Duration::from_millis(400));
    fs::create_dir(root)?;
    for name in ["first", "second"] {
        fs::write(root.join(name).with_extension("ron"), at_level("0.5"))?;
        reloaded(name);
    }
    assert!(largest_step(&game.left) < 0.51 / FADE as f32);
    Ok(())
}
