//! The tempo clock, crossfades and events.

use std::f64::consts::FRAC_PI_2;

use patchcue::{Bank, Change, Ending, Event, Grid, Settings, Tempo};

use crate::audio_files::*;
use crate::rig::*;

const MIXER: &str = r#"Mixer(version: 1, buses: {"music": (folders: ["song"])})"#;
const TICKS: &str = r#"Patch(version: 1, output: "$level", params: {"level": (default: 0.1, min: 0, max: 1)},
    nodes: {"clock": Clock(rate: 4), "step": Notify(trigger: "clock")})"#;

/// With eight silent seconds as `song`.
fn game(rate: u32) -> Game {
    let markers = marker_chunks(&[(4410, "verse"), (60_000, "chorus")]);
    let files = [
        ("song.wav", float_wav(44_100, vec![0.0; 8 * 44_100], &markers)),
        ("dc.ron", steady("").into_bytes()),
        ("stinger.ron", ramp(0.01, "").into_bytes()),
        ("ticks.ron", TICKS.into()),
        ("mixer.ron", MIXER.into()),
    ];
    Game::of_bank(Settings { rate, ..Settings::default() }, Bank::embedded("", files))
}

/// Asks for a stinger, and gives the time at which it starts.
fn stinger(game: &mut Game, grid: Grid) -> f64 {
    game.audio.sound("stinger").on(grid).play().unwrap();
    let asked = game.left.len();
    let frame = asked + game.stream(3.0).iter().position(|&sample| sample != 0.0).unwrap();
    frame as f64 / f64::from(game.audio.settings().rate)
}

#[test]
fn a_stinger_lands_on_its_beats_frame_also_after_pauses_and_seeks() -> Outcome {
    for rate in [48_000, 44_100] {
        let beat = 60.0 / 97.0;
        // Each time is rounded to a frame.
        let frame = 1.0 / f64::from(rate);
        let mut game = game(rate);
        let song = game.audio.sound("song").looping().at(0.1).tempo(Tempo::new(97, 4)).play()?;
        game.stream(1.0);
        assert_near(stinger(&mut game, Grid::Beat), 0.1 + 2.0 * beat, frame / 2.0);

        song.schedule(4.1, Change::Pause)?;
        song.schedule(4.47, Change::Resume)?;
        game.stream(1.0);
        assert_near(stinger(&mut game, Grid::Bar), 0.47 + 8.0 * beat, frame / 2.0);

        song.schedule(8.1, Change::Seek(1.0))?;
        game.stream(0.2);
        let music = game.audio.bus("music")?;
        game.audio.schedule(8.3, patchcue::MixChange::BusPaused("music", true))?;
        game.audio.schedule(8.51, patchcue::MixChange::BusPaused(music.name(), false))?;
        game.stream(0.4);
        assert_near(stinger(&mut game, Grid::Beat), 7.1 + 0.21 + 3.0 * beat, frame / 2.0);
        assert_near(game.audio.beat().unwrap(), (11.6 - 7.31) / beat, 0.03);
    }
    Ok(())
}

#[test]
fn what_waits_for_a_beat_waits_through_a_pause_of_the_music() -> Outcome {
    let mut game = game(48_000);
    let song = game.audio.sound("song").tempo(Tempo::new(120, 4)).play()?;
    song.schedule(1.0, Change::Pause)?;
    song.schedule(1.7, Change::Resume)?;
    game.stream(0.5);
    assert_eq!(stinger(&mut game, Grid::Bar), 2.7);
    Ok(())
}

#[test]
fn a_crossfade_keeps_the_power_from_its_bar_and_ends_the_old_play() -> Outcome {
    let mut game = game(48_000);
    game.audio.set_tempo(Tempo::new(240, 4))?;
    let old = game.audio.sound("dc").pan(-1.0).play()?;
    game.run(0.3);
    let new = game.audio.sound("dc").pan(1.0).on(Grid::Bar).crossfade_from(&old, 0.5).play()?;
    game.run(1.5);
    let full = f64::from(game.left[0]);
    for frame in (0..86_400).step_by(7) {
        let angle = FRAC_PI_2 * rise(frame, 48_000, 24_000);
        assert_near(game.left[frame], full * angle.cos(), 5e-4);
        assert_near(game.right[frame], full * angle.sin(), 5e-4);
    }
    assert!(old.has_ended() && !new.has_ended());
    Ok(())
}

#[test]
fn the_game_is_told_of_beats_markers_triggers_and_ends_with_their_times() -> Outcome {
    let mut game = game(48_000);
    let song = game.audio.sound("song").at(0.2).tempo(Tempo::new(120, 3)).play()?;
    let ticks = game.audio.sound("ticks").position([0.0, 0.0, 900.0]).play()?;
    ticks.schedule(0.6, Change::Jump([0.0; 3]))?;
    ticks.schedule(1.1, Change::Stop)?;
    game.stream(2.0);

    let mut told = Vec::new();
    for event in game.audio.events() {
        told.push(match event {
            Event::Beat { bar, beat, time } => (format!("{bar}.{beat}"), time),
            Event::Marker { voice, name, time } if voice == song.id() => (name.to_string(), time),
            Event::Trigger { voice, name, time, .. } if voice == ticks.id() => (name.to_string(), time),
            Event::Ended { voice, ending: Ending::Stopped, time, .. } if voice == ticks.id() => {
                assert_near(time, 1.11, 0.011);
                ("end".into(), 1.11)
            }
            other => panic!("{other:?}"),
        });
    }
    told.sort_by(|a, b| a.1.total_cmp(&b.1));
    let names = Vec::from_iter(told.iter().map(|(name, _)| name.as_str())).join(" ");
    assert_eq!(names, "step 0.0 step verse step 0.1 step step end 0.2 chorus 1.0");
    let times = [0.0, 0.2, 0.25, 0.3, 0.5, 0.7, 0.75, 1.0, 1.11, 1.2, 0.2 + 60_000.0 / 44_100.0, 1.7];
    for ((_, time), expected) in told.iter().zip(times) {
        assert_near(*time, expected, 1.01 / RATE);
    }
    assert!(game.audio.events().is_empty());
    Ok(())
}

#[test]
fn chapters_are_markers() -> Outcome {
    let tags = "-metadata CHAPTER001=00:00:00.500 -metadata CHAPTER001NAME=Hello";
    for name in ["a.ogg", "a.opus"] {
        let bank = Bank::embedded("", [(name, encode("sine=r=48000:d=1", tags, name))]);
        let recording = Game::of_bank(Settings::default(), bank).audio.cue("a")?.recording().unwrap();
        let markers = &recording.info().markers;
        assert_eq!((name, markers.len()), (name, 1));
        assert_eq!((markers[0].frame, markers[0].name.as_str()), (24_000, "Hello"));
    }
    Ok(())
}

#[test]
fn a_recorded_game_with_music_and_walls_replays_to_the_same_samples() -> Outcome {
    let folder = tempfile::tempdir()?;
    let mixer = r#"Mixer(version: 1, buses: {"a": (gain: 0.5), "b": ()}, snapshots: {"cave": (buses: {"a": (gain: 0.1)})})"#;
    std::fs::write(folder.path().join("mixer.ron"), mixer)?;
    std::fs::write(folder.path().join("tone.ron"), tone(""))?;
    std::fs::write(folder.path().join("song.flac"), encode("sine=f=333:r=44100:d=1.3", "", "a.flac"))?;
    let mut game = Game::of_bank(Settings::default(), Bank::folder(folder.path()));
    game.audio.start_recording();
    let song = game.audio.sound("song").at(0.05).from(0.4).looping().tempo(Tempo::new(200, 2)).play()?;
    game.stream(0.2);
    let sound = game.audio.sound("tone").position([2.0, 1.0, 3.0]).facing([1.0, 0.0, 0.0]).occlusion(0.3);
    let hum = sound.bus("a").send("b", 0.2).at(0.35).play()?;
    game.stream(0.4);
    game.audio.blend("cave", 0.6)?;
    hum.set_occlusion(0.0);
    hum.set_facing([0.0, 0.0, -1.0]);
    song.schedule(0.9, Change::Seek(0.1))?;
    game.stream(0.5);
    hum.set_bus("b")?;
    hum.set_send("a", 0.5)?;
    hum.on(Grid::Bar, Change::FadeOut(0.2))?;
    game.audio.sound("song").on(Grid::Bar).crossfade_from(&song, 0.3).play()?;
    game.stream(1.0);

    let path = folder.path().join("scene.ron");
    game.audio.finish_recording().save(&path)?;
    let scene = patchcue::Scene::open(&path)?;
    let mut replay = patchcue::Replay::new(&scene, &patchcue::Disk, Settings::default())?;
    let mut out = vec![0.0; 2 * game.left.len()];
    replay.read(&mut out, 2);
    assert_follows(&game.left[..96_000], |frame| out[2 * frame].into());
    Ok(())
}

fn beats(game: &Game) -> Vec<(i64, f64)> {
    let beat = |event| match event {
        Event::Beat { bar, beat, time } => Some((4 * bar + i64::from(beat), time)),
        _ => None,
    };
    game.audio.events().into_iter().filter_map(beat).collect()
}

#[test]
fn the_count_runs_on_through_a_loop_whether_or_not_that_has_whole_beats() -> Outcome {
    for bpm in [120.0, 119.0, 120.5] {
        let mut game = game(48_000);
        game.audio.sound("song").looping().from(6.1).tempo(Tempo::new(bpm, 4)).play()?;
        game.audio.sound("stinger").on(Grid::Beats(20.0)).play()?;
        let start = game.stream(5.0).iter().position(|&sample| sample != 0.0).unwrap();
        assert_near(time(start), 1.9 + 240.0 / bpm, 1.0 / RATE);
        assert_eq!(Vec::from_iter(beats(&game).iter().map(|&(beat, _)| beat)), Vec::from_iter(13..23));
    }
    Ok(())
}

#[test]
fn a_seek_to_a_beat_tells_of_that_beat_once() -> Outcome {
    let mut game = game(48_000);
    let song = game.audio.sound("song").tempo(Tempo::new(120, 4)).play()?;
    song.schedule(0.7, Change::Seek(4.0))?;
    game.stream(1.3);
    song.on(Grid::Beat, Change::Seek(2.0))?;
    game.stream(1.0);
    let expected = [(0, 0.0), (1, 0.5), (8, 0.7), (9, 1.2), (10, 1.7), (5, 2.2)];
    let told = beats(&game);
    assert_eq!(Vec::from_iter(told.iter().map(|told| told.0)), expected.map(|expected| expected.0));
    for (told, expected) in told.iter().zip(expected) {
        assert_near(told.1, expected.1, 1.01 / RATE);
    }
    Ok(())
}

#[test]
fn a_change_for_a_play_that_waits_takes_a_line_of_that_plays_tempo() -> Outcome {
    let mut game = game(48_000);
    game.audio.set_tempo(Tempo::new(240, 4))?;
    game.run(0.3);
    let next = game.audio.sound("dc").tempo(Tempo::new(300, 4)).on(Grid::Bar).play()?;
    next.on(Grid::Bar, Change::Stop)?;
    game.run(2.0);
    assert_follows(
        &game.left,
        |frame| if frame < 48_000 { 0.0 } else { 0.5 - 0.5 * glide(frame, 86_400, FADE) },
    );
    Ok(())
}

#[test]
fn a_stinger_whose_bus_is_paused_on_its_bar_takes_the_next() -> Outcome {
    let mut game = game(48_000);
    game.audio.set_tempo(Tempo::new(240, 4))?;
    game.audio.schedule(0.5, patchcue::MixChange::BusPaused("music", true))?;
    game.audio.schedule(1.3, patchcue::MixChange::BusPaused("music", false))?;
    game.run(0.2);
    game.audio.sound("stinger").bus("music").on(Grid::Bar).play()?;
    game.run(2.5);
    assert_eq!(game.left.iter().position(|&sample| sample != 0.0), Some(96_000));
    Ok(())
}

#[test]
fn a_release_on_a_bar_waits_out_a_pause_of_its_voice() -> Outcome {
    let mut game = game(48_000);
    game.audio.set_tempo(Tempo::new(240, 4))?;
    let pad = game.audio.play("dc")?;
    game.run(0.1);
    pad.on(Grid::Bar, Change::Release)?;
    pad.pause();
    game.run(1.5);
    assert!(!pad.has_ended());
    pad.resume();
    game.run(0.1);
    assert!(pad.has_ended());
    Ok(())
}

#[test]
fn a_play_that_is_faded_out_or_replaced_while_it_waits_never_starts() -> Outcome {
    for is_replaced in [true, false] {
        let mut game = game(48_000);
        game.audio.set_tempo(Tempo::new(240, 4))?;
        game.run(0.1);
        let battle = game.audio.sound("dc").on(Grid::Bar).play()?;
        game.run(0.1);
        match is_replaced {
            true => _ = game.audio.sound("song").crossfade_from(&battle, 2.0).play()?,
            false => battle.fade_out(2.0),
        }
        assert_eq!(peak(game.stream(1.5)), 0.0);
        assert!(battle.has_ended());
    }
    Ok(())
}
