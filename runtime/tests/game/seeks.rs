//! No order of a recording's calls makes a step, and a file that changes under it does no harm.

use patchcue::{Bank, Change, Handle, Notice, Settings};

use crate::audio_files::*;
use crate::rig::*;

fn level(level: f32, seconds: usize) -> Vec<u8> {
    float_wav(48_000, vec![level; seconds * 48_000], &[])
}

fn game() -> Game {
    let radio = r#"Patch(version: 1, output: "echo", rolloff: (far: 50), nodes: {
        "in": Input(), "half": Gain(input: "in", gain: 0.9),
        "echo": Delay(input: "half", time: 0.5, feedback: 0.8, mix: 0.5)})"#;
    let files = [("a.wav", level(0.5, 20)), ("b.wav", level(0.02, 1)), ("radio.ron", radio.into())];
    Game::of_bank(Settings::default(), Bank::embedded("", files))
}

/// With the reading thread as quick as it can be.
fn run_by_blocks(game: &mut Game, blocks: usize) {
    for _ in 0..blocks {
        game.stream(time(256));
    }
}

#[test]
fn a_seek_makes_no_step_beside_a_play_a_pause_or_a_release() -> Outcome {
    let calls: [fn(&Handle) -> Outcome; 3] = [
        |song| Ok(song.seek(9.0).map(|()| song.release())?),
        |song| Ok(song.seek(9.0).map(|()| song.pause())?),
        |song| Ok(song.schedule(time(20 * 256 + 250), Change::Seek(9.0))?),
    ];
    for call in calls {
        let mut game = game();
        let song = game.audio.sound("a").looping().from(1.0).play()?;
        run_by_blocks(&mut game, 10);
        call(&song)?;
        run_by_blocks(&mut game, 20);
        assert!(largest_step(&game.left) < 0.003);
    }
    // The disk is two blocks late for a play that is sought at once.
    let (mut game, disk) = crate::streams::on_disk("a.wav", level(0.5, 20));
    let stall = disk.busy.lock().unwrap();
    game.audio.play("a")?.seek(9.0)?;
    game.run(time(512));
    drop(stall);
    run_by_blocks(&mut game, 10);
    assert_eq!(game.left.last(), Some(&0.5));
    assert!(largest_step(&game.left) < 0.003);
    Ok(())
}

#[test]
fn a_dozen_scheduled_seeks_all_join_with_no_gap() -> Outcome {
    let mut game = game();
    let song = game.audio.play("a")?;
    for section in 1..=12 {
        song.schedule(0.1 * f64::from(section), Change::Seek(19.0 - 1.5 * f64::from(section)))?;
    }
    assert_follows(game.stream(1.4), |_| 0.5);
    Ok(())
}

#[test]
fn a_fed_patch_comes_back_into_earshot_beside_one_whose_input_has_ended() -> Outcome {
    let mut game = game();
    game.audio.sound("radio").input("b").play()?;
    let far = game.audio.sound("radio").input("a").position([0.0, 0.0, -500.0]).play()?;
    for wait in [1.013, 0.21, 0.33] {
        game.stream(wait);
        far.jump_to([0.0; 3]);
        assert!(peak(game.stream(0.2)) > 0.2);
        far.jump_to([0.0, 0.0, -500.0]);
    }
    Ok(())
}

#[test]
fn a_file_or_a_built_bank_that_is_saved_over_gives_silence_and_a_notice() -> Outcome {
    for is_built in [false, true] {
        let folder = tempfile::tempdir()?;
        let built = folder.path().join("sounds.cues");
        let save = |wav: Vec<u8>| match is_built {
            true => {
                Ok(std::fs::write(&built, Bank::embedded("", [("a.wav", wav)]).build(&Settings::default())?)?)
            }
            false => Outcome::Ok(std::fs::write(folder.path().join("a.wav"), wav)?),
        };
        save(level(0.1, 8))?;
        let bank = Bank::folder(if is_built { &built } else { folder.path() });
        let mut game = Game::of_bank(Settings { hot_reload: false, ..Settings::default() }, bank);
        if !is_built {
            game.audio.play("a")?;
            game.stream(0.1);
        }
        save(level(0.9, 9))?;
        if is_built {
            game.audio.play("a")?;
        }
        assert!(peak(game.stream(3.0)) <= 0.1);
        let says_why = |notice: &Notice| notice.to_string().contains("has changed");
        assert!(game.audio.notices().iter().any(says_why));
    }
    Ok(())
}

#[test]
fn a_recording_plays_on_while_its_file_is_gone() -> Outcome {
    let folder = tempfile::tempdir()?;
    std::fs::write(folder.path().join("a.wav"), level(0.5, 1))?;
    let mut game = Game::of_bank(Settings::default(), Bank::folder(folder.path()));
    game.audio.sound("a").looping().play()?;
    game.stream(0.1);
    std::fs::remove_file(folder.path().join("a.wav"))?;
    let is_noticed = (0..2000).any(|_| {
        std::thread::sleep(std::time::Duration::from_millis(5));
        game.audio.notices().iter().any(|notice| notice.to_string().contains("no such file"))
    });
    assert!(is_noticed);
    assert_follows(game.stream(0.5), |_| 0.5);
    Ok(())
}
