//! A pause holds all of a sound's time: its schedule, its fades and its glides.

use patchcue::{Cause, Change, Ending, MixChange, Replay, Settings, State};

use crate::rig::*;

const MIXER: &str = r#"Mixer(version: 1, buses: {"world": (), "sfx": (parent: "world"), "ui": ()})"#;

fn files() -> [(&'static str, String); 3] {
    [("mixer", MIXER.into()), ("blip", ramp(0.02, r#"bus: "sfx""#)), ("held", steady(r#"bus: "sfx""#))]
}

fn game() -> Game {
    Game::new(&files().each_ref().map(|(name, text)| (*name, text.as_str())))
}

fn onsets(samples: &[f32]) -> Vec<usize> {
    (1..samples.len()).filter(|&frame| samples[frame] - samples[frame - 1] > 0.2).collect()
}

fn pause(game: &Game, from: usize, to: usize) -> Outcome {
    game.audio.schedule(time(from), MixChange::BusPaused("world", true))?;
    Ok(game.audio.schedule(time(to), MixChange::BusPaused("world", false))?)
}

#[test]
fn scheduled_plays_come_later_by_the_length_of_each_pause() -> Outcome {
    let mut game = game();
    for frame in [1000, 6000, 11_000, 31_000] {
        game.audio.sound("blip").at(time(frame)).play()?;
    }
    game.audio.sound("blip").bus("ui").at(time(8000)).play()?;
    pause(&game, 4000, 14_007)?;
    pause(&game, 25_000, 26_000)?;
    assert_eq!(onsets(game.run(1.0)), [1000, 8000, 16_007, 21_007, 42_007]);
    Ok(())
}

#[test]
fn plays_made_in_a_pause_keep_their_spacing_from_the_resume_on() -> Outcome {
    let mut game = game();
    pause(&game, 1000, 30_000)?;
    let mut made = Vec::new();
    for wait in [0.1, 0.05, 0.2] {
        game.run(wait);
        made.push((game.audio.now() * RATE).round() as usize);
        game.audio.play("blip")?;
    }
    game.run(1.0);
    assert_eq!(onsets(&game.left), made.iter().map(|frame| frame - made[0] + 30_000).collect::<Vec<_>>());

    let scene = r#"Scene(version: 1, length: 1, events: [PauseBus(at: 0.1, bus: "world"), ResumeBus(at: 0.5, bus: "world"),
        Play(at: 0.2, patch: "blip.ron"), Play(at: 0.3, patch: "blip.ron"), Play(at: 0.9, patch: "blip.ron")])"#;
    let played = replay(scene, &files().each_ref().map(|(name, text)| (*name, text.as_str())))?;
    assert_eq!(onsets(&played), [24_000, 28_800, 43_200]);
    Ok(())
}

#[test]
fn scheduled_changes_wait_too_and_a_recording_has_them_where_they_came() -> Outcome {
    let mut game = game();
    game.audio.start_recording();
    let early = game.audio.play("held")?;
    early.schedule(time(6000), Change::Gain(0.5))?;
    early.schedule(time(9000), Change::Stop)?;
    let late = game.audio.sound("held").at(time(12_000)).play()?;
    late.schedule(time(13_000), Change::Gain(0.25))?;
    late.schedule(time(15_000), Change::Release)?;
    pause(&game, 3000, 23_000)?;
    game.run(1.0);
    for (frame, level) in [
        (22_999, 0.0),
        (25_999, 0.5),
        (28_999, 0.25),
        (31_999, 0.0),
        (32_999, 0.5),
        (34_999, 0.125),
        (36_000, 0.0),
    ] {
        assert_near(game.left[frame], level, 1e-6);
    }

    let files = files().map(|(name, text)| (format!("test/{name}"), text));
    let files = bank("", &files.each_ref().map(|(name, text)| (name.as_str(), text.as_str())));
    let mut again = vec![0.0; game.left.len()];
    Replay::new(&game.audio.finish_recording(), &files, Settings::default())?.read(&mut again, 1);
    assert_follows(&again, |frame| game.left[frame].into());
    Ok(())
}

#[test]
fn what_is_stopped_in_a_pause_never_sounds() -> Outcome {
    for is_scheduled in [false, true] {
        let mut game = game();
        pause(&game, 2000, 24_000)?;
        game.audio.play("held")?;
        game.run(0.1);
        game.audio.play("held")?;
        game.audio.sound("held").at(0.15).play()?;
        game.run(0.1);
        game.audio.schedule(is_scheduled.then_some(0.3), MixChange::StopAll)?;
        assert_eq!((peak(game.run(1.0)), game.audio.voices().len()), (0.0, 0));
    }
    Ok(())
}

#[test]
fn a_world_that_plays_on_in_a_pause_leaves_the_queue_to_the_menu() -> Outcome {
    let mut game = game();
    game.audio.bus("world")?.set_paused(true);
    let mut last = None;
    for _ in 0..10 {
        (0..1000).try_for_each(|_| game.audio.play("blip").map(|voice| last = Some(voice)))?;
        game.run(0.02);
    }
    assert_eq!(last.map(|voice| voice.state()), Some(State::Ended(Ending::Refused(Cause::Cap))));
    game.audio.sound("held").bus("ui").play()?;
    assert_eq!(game.after(0.05), 0.5);
    Ok(())
}

#[test]
fn a_fade_or_a_glide_waits_whether_it_began_before_the_pause_or_in_it() -> Outcome {
    let changes = [Change::Fade(0.0, 1.0), Change::Glide("level", 0.0.into(), 1.0)];
    for (change, is_bus) in changes.into_iter().flat_map(|change| [(change, false), (change, true)]) {
        let mut game = game();
        let voice = game.audio.play("held")?;
        let bus = game.audio.bus("world")?;
        let set_paused = |is_paused| match (is_bus, is_paused) {
            (true, _) => bus.set_paused(is_paused),
            (false, true) => voice.pause(),
            (false, false) => voice.resume(),
        };
        game.run(0.05);
        set_paused(true);
        game.run(0.05);
        voice.schedule(None, change)?;
        for expected in [0.375, 0.25] {
            game.run(2.0);
            set_paused(false);
            assert_near(game.after(0.25), expected, 0.015);
            set_paused(true);
        }
    }
    Ok(())
}

#[test]
fn a_fade_or_a_glide_starts_from_what_was_set_just_before() -> Outcome {
    let pairs = [
        [Change::Gain(0.0), Change::Fade(1.0, 2.0)],
        [Change::Set("level", 0.0.into()), Change::Glide("level", 0.5.into(), 2.0)],
    ];
    for (pair, at) in pairs.into_iter().flat_map(|pair| [(pair, None), (pair, Some(0.11))]) {
        let mut game = game();
        let voice = game.audio.play("held")?;
        game.run(0.1);
        pair.into_iter().try_for_each(|change| voice.schedule(at, change))?;
        assert_near(game.after(0.04), 0.0, 0.01);
        assert_near(game.after(0.98), 0.25, 0.005);
        assert_eq!(game.after(1.0), 0.5);
        assert!(largest_step(&game.left) < 0.0006);
    }
    Ok(())
}

#[test]
fn a_play_that_is_scheduled_in_a_pause_waits_out_the_rest_and_takes_later_calls_on_time() -> Outcome {
    let mut game = game();
    pause(&game, 1000, 24_000)?;
    game.run(0.1);
    let rest = 24_000 - (game.audio.now() * RATE).round() as usize;
    let voice = game.audio.sound("held").at(1.0).play()?;
    game.run(1.5);
    voice.schedule(2.0, Change::Stop)?;
    game.run(0.5);
    assert_eq!(onsets(&game.left), [48_000 + rest]);
    assert_eq!((game.left[95_999], game.left[96_000 + FADE]), (0.5, 0.0));
    Ok(())
}

#[test]
fn a_silent_layer_stays_in_step_with_a_heard_one_through_pauses() -> Outcome {
    let mut game = Game::new(&[("stem", &ramp(4.0, ""))]);
    game.audio.sound("stem").pan(-1.0).play()?;
    let silent = game.audio.sound("stem").pan(1.0).gain(0.0).play()?;
    for is_paused in [true, false].repeat(5) {
        game.run(0.07);
        game.audio.bus("master")?.set_paused(is_paused);
    }
    silent.set_gain(1.0);
    assert_near(game.after(0.1), game.right[game.right.len() - 1].into(), 1e-5);
    Ok(())
}

#[test]
fn a_patch_stays_in_step_with_its_bus_through_pauses() -> Outcome {
    let mut game = Game::new(&[("stem", &ramp(2.0, ""))]);
    game.audio.sound("stem").at(time(77)).play()?;
    // The third pause comes before the patch has waited out the second.
    let pauses = [(3000, 7001), (12_345, 20_000), (20_100, 25_555), (30_000, 31_000)];
    for (from, to) in pauses {
        game.audio.schedule(time(from), MixChange::BusPaused("master", true))?;
        game.audio.schedule(time(to), MixChange::BusPaused("master", false))?;
    }
    game.run(1.0);
    let lost = 77 + pauses.iter().map(|(from, to)| to - from).sum::<usize>();
    // Within a frame of the ramp.
    assert_near(game.left[40_000], 0.5 - 0.5 * rise(40_000, lost, 96_000), 6e-6);
    assert!(largest_step(&game.left[100..]) < 0.0011);
    Ok(())
}

#[test]
fn a_trigger_that_comes_with_the_resume_is_heard() -> Outcome {
    let drum = r#"Patch(version: 1, triggers: ["hit"], output: "skin", nodes: {
        "skin": Envelope(trigger: "$hit", start: 0.5, segments: [Line(to: 0, time: 0.2)])})"#;
    let mut game = Game::new(&[("drum", drum)]);
    let voice = game.audio.play("drum")?;
    game.run(0.5);
    game.audio.bus("master")?.set_paused(true);
    game.run(0.1);
    game.audio.bus("master")?.set_paused(false);
    voice.trigger("hit", 1.0)?;
    assert!(peak(game.run(0.1)) > 0.4);
    Ok(())
}

#[test]
fn a_change_is_made_on_whichever_frame_after_a_resume_it_is_due() -> Outcome {
    for delay in (0..900).step_by(37) {
        let mut game = game();
        game.audio.play("held")?;
        pause(&game, 1000, 5003)?;
        game.audio.schedule(time(5003 + delay), MixChange::Global("level", 0.25.into()))?;
        assert_eq!((delay, game.after(0.3)), (delay, 0.25));
    }
    Ok(())
}
