use std::fs;
use std::sync::{Arc, Mutex};

use patchcue::{Bank, Ending, State};

use crate::rig::*;

fn names(game: &Game) -> Vec<String> {
    game.audio.cues().iter().map(|cue| cue.name().to_owned()).collect()
}

#[test]
fn a_folder_gives_its_patches_and_a_bad_one_does_not_hold_up_the_rest() -> Outcome {
    let folder = tempfile::tempdir()?;
    let game = Game::new(&[]);
    let root = folder.path();
    ["ü i", ".git"].into_iter().try_for_each(|name| fs::create_dir(root.join(name)))?;
    fs::write(root.join("ü i/click.ron"), format!("\u{feff}{}\r\n", steady("")))?;
    for ignored in ["._click.ron", ".git/x.ron", "notes.txt", "click.ron~"] {
        fs::write(root.join(ignored), "junk")?;
    }
    fs::write(root.join("session.ron"), "// Recorded.\nScene(version: 1, length: 1)")?;
    fs::write(root.join("bad.ron"), "Patch(version: 1,\nnodes: {\"a\": Nose()}, output: \"a\")")?;
    assert_says(game.audio.load(root), &[&format!("{}/bad.ron:2", root.display()), "`Noise`"]);
    assert_eq!((names(&game), game.audio.faults().diagnostics.len()), (vec!["ü i/click".to_owned()], 1));
    assert_says(game.audio.load(root.join("nowhere")), &["nowhere", "no such folder"]);
    assert_says(game.audio.unload(root.join("nowhere")), &["unknown bank"]);
    game.audio.unload(root.join("."))?;
    assert!(names(&game).is_empty());
    Ok(())
}

fn preset_of(parent: &str) -> String {
    format!("Preset(version: 1, parent: {parent:?})")
}

#[cfg(unix)]
#[test]
fn a_patch_cannot_read_outside_its_bank() -> Outcome {
    let folder = tempfile::tempdir()?;
    let game = Game::new(&[]);
    let root = folder.path().join("mod");
    let secret = folder.path().join("secret.ron");
    fs::create_dir_all(root.join("sub"))?;
    fs::write(&secret, steady(""))?;
    fs::write(root.join("own.ron"), steady(""))?;
    std::os::unix::fs::symlink(&secret, root.join("linked.ron"))?;
    std::os::unix::fs::symlink(folder.path(), root.join("door"))?;
    std::os::unix::fs::symlink("own.ron", root.join("alias.ron"))?;
    let parents = [
        "../secret.ron",
        "sub/../../secret.ron",
        "..\\secret.ron",
        &secret.to_string_lossy(),
        "door/secret.ron",
    ];
    for (n, parent) in parents.iter().enumerate() {
        fs::write(root.join(format!("{n}.ron")), preset_of(parent))?;
    }
    fs::write(root.join("sub/fine.ron"), preset_of("../own.ron"))?;
    assert!(game.audio.load(&root).is_err());
    let faults = game.audio.faults().diagnostics;
    assert!(
        faults.len() == 7 && faults.iter().all(|fault| fault.message.contains("outside the bank")),
        "{faults:?}"
    );
    assert_eq!(names(&game), ["alias", "own", "sub/fine"]);
    Ok(())
}

#[test]
fn the_games_reader_is_asked_only_for_plain_paths() -> Outcome {
    let game = Game::new(&[]);
    let asked = Arc::new(Mutex::new(Vec::new()));
    let log = asked.clone();
    let pack = Bank::reader("pack", ["ui\\soft.ron", "escape.ron"], move |path| {
        log.lock().unwrap().push(path.to_owned());
        Ok(match path {
            "ui/soft.ron" => preset_of("..\\parts/./base.ron"),
            "escape.ron" => preset_of("../save.ron"),
            _ => steady(""),
        }
        .into_bytes())
    });
    assert_says(game.audio.load(&pack), &["pack/escape.ron:1", "outside the bank"]);
    assert_eq!(names(&game), ["ui/soft"]);
    let asked: std::collections::BTreeSet<String> = asked.lock().unwrap().drain(..).collect();
    assert_eq!(Vec::from_iter(asked), ["escape.ron", "parts/base.ron", "ui/soft.ron"]);
    Ok(())
}

#[test]
fn a_mod_hides_a_cue_until_it_is_unloaded_and_unloading_fades_voices_out() -> Outcome {
    let mut game = Game::new(&[("dc", &steady(""))]);
    let cue = game.audio.cue("dc")?;
    let quieter = bank("mod", &[("dc", &steady("").replace("0.5", "0.25"))]);
    let voice = game.audio.play(&cue)?;
    game.run(0.05);
    game.audio.load(&quieter)?;
    assert_eq!(game.after(0.05), 0.25);
    game.audio.unload(&quieter)?;
    assert_eq!(game.after(0.05), 0.5);
    game.audio.unload(bank("test", &[]))?;
    assert_eq!((game.after(0.05), voice.state()), (0.0, State::Ended(Ending::Unloaded)));
    assert!(largest_step(&game.left) < 0.51 / FADE as f32);
    assert_says(game.audio.play(&cue), &["unknown cue `dc`"]);
    game.audio.load(&quieter)?;
    game.audio.play(&cue)?;
    assert_eq!(game.after(0.05), 0.25);
    Ok(())
}

#[test]
fn a_cue_of_another_audio_goes_by_its_name() -> Outcome {
    let other = Game::new(&[("a", &steady("")), ("b", &steady(""))]);
    let mut game = Game::new(&[("b", &steady(""))]);
    game.audio.play(other.audio.cue("b")?)?;
    assert_says(game.audio.play(other.audio.cue("a")?), &["unknown cue"]);
    assert_eq!(game.after(0.01), 0.5);
    Ok(())
}

#[test]
fn a_play_that_meets_an_unload_during_a_reload_still_ends() -> Outcome {
    let mut game = Game::new(&[("loop", &steady(""))]);
    game.audio.play("loop")?;
    game.run(0.05);
    let edited = bank("test", &[("loop", &steady("bus: \"\""))]);
    game.audio.load(&edited)?;
    game.run(0.004);
    let late = game.audio.play("loop")?;
    game.audio.unload(&edited)?;
    assert!(game.after(0.1) == 0.0 && late.has_ended());
    Ok(())
}

#[test]
fn a_bank_has_a_limit_of_memory_and_loads_what_fits() {
    let echo =
        r#"Patch(version: 1, nodes: {"a": Delay(input: 1, time: 1)}, output: "a", voices: (limit: 2))"#;
    let game = Game::with(patchcue::Settings { max_bank_bytes: 1 << 20, ..Default::default() }, &[]);
    assert_says(game.audio.load(bank("mod", &[("a", echo), ("b", echo)])), &["b.ron", "limit of 1 MiB"]);
    assert!(game.audio.play("a").is_ok() && game.audio.play("b").is_err());
}

#[test]
fn an_embedded_bank_is_unloaded_by_name_and_a_cue_is_suggested_with_its_folder() -> Outcome {
    let game = Game::new(&[]);
    game.audio.load(bank("extra", &[("ui/tap", &tone(""))]))?;
    assert!(game.audio.play("tap").is_err_and(|error| error.to_string().ends_with("did you mean `ui/tap`?")));
    game.audio.unload("extra")?;
    assert!(game.audio.play("ui/tap").is_err());
    Ok(())
}

#[test]
#[cfg(unix)]
fn a_link_to_a_folder_of_patches_outside_the_bank_is_named() -> Outcome {
    let (sounds, elsewhere) = (tempfile::tempdir()?, tempfile::tempdir()?);
    for folder in [&sounds, &elsewhere] {
        std::fs::write(folder.path().join("dc.ron"), steady(""))?;
    }
    std::os::unix::fs::symlink(elsewhere.path(), sounds.path().join("shared"))?;
    let game = Game::new(&[("other", &steady(""))]);
    assert_says(game.audio.load(sounds.path()), &["shared", "outside the bank"]);
    assert!(game.audio.play("dc").is_ok());
    Ok(())
}
