//! Every scheduled call lands on its frame, and moves the output in a line, never a step.

use patchcue::nodes::BLOCK;
use patchcue::{Change, Ending, Listener, MixChange, State};

use crate::rig::*;

/// The first frame of a voice and that of a call, at every kind of place in their blocks.
fn frames() -> impl Iterator<Item = (usize, usize)> {
    let offsets = [0, 1, 17, BLOCK - 1];
    let calls = move |start: usize| {
        [1, 2 * BLOCK, 3 * BLOCK - start % BLOCK - 1, 1000].map(|later| (start, start + later))
    };
    offsets.into_iter().chain(offsets.map(|offset| 5 * BLOCK + offset)).flat_map(calls)
}

/// Checks that `call` takes a voice of 0.5 to `target`, from its frame and over `length`.
#[track_caller]
fn lands(
    target: f64,
    length: usize,
    call: impl Fn(&Game, &patchcue::Handle, f64) -> Result<(), patchcue::Error>,
) {
    let mixer = r#"Mixer(version: 1, buses: {"sfx": ()}, snapshots: {"dim": (time: 0.03, buses: {"sfx": (gain: 0.2)})})"#;
    for (start, at) in frames() {
        let mut game = Game::new(&[("dc", &steady(r#"bus: "sfx", rolloff: (air: 0)"#)), ("mixer", mixer)]);
        let voice = game.audio.sound("dc").position([0.0, 0.0, -1.0]).at(time(start)).play().unwrap();
        call(&game, &voice, time(at)).unwrap();
        let expected =
            |frame| if frame < start { 0.0 } else { 0.5 + (target - 0.5) * glide(frame, at, length) };
        assert_follows(game.run(0.12), expected);
    }
}

#[test]
fn changes_to_a_voice_land_on_their_frame() {
    lands(0.0, FADE, |_, voice, at| voice.schedule(at, Change::Stop));
    lands(0.0, FADE, |_, voice, at| voice.schedule(at, Change::Pause));
    lands(-0.5, GLIDE, |_, voice, at| voice.schedule(at, Change::Set("level", (-0.5).into())));
    lands(0.1, 2400, |_, voice, at| voice.schedule(at, Change::Glide("level", 0.1.into(), 0.05)));
    lands(0.125, GLIDE, |_, voice, at| voice.schedule(at, Change::Gain(0.25)));
    lands(0.0, 2400, |_, voice, at| voice.schedule(at, Change::Fade(0.0, 0.05)));
    lands(0.5 * 2f64.sqrt(), GLIDE, |_, voice, at| voice.schedule(at, Change::Pan(-1.0)));
    lands(0.125, 1920, |_, voice, at| voice.schedule(at, Change::Move([0.0, 0.0, -4.0])));
}

#[test]
fn changes_to_the_mix_land_on_their_frame() {
    let mix = |target, length, change| lands(target, length, |game, _, at| game.audio.schedule(at, change));
    mix(0.0, FADE, MixChange::StopAll);
    mix(0.25, GLIDE, MixChange::Global("level", 0.25.into()));
    mix(0.05, GLIDE, MixChange::BusGain("sfx", 0.1));
    mix(0.0, GLIDE, MixChange::BusMuted("master", true));
    mix(0.0, FADE, MixChange::BusPaused("master", true));
    mix(0.1, 1440, MixChange::Snapshot(Some("dim")));
    mix(0.25, 1920, MixChange::Listener(Listener { position: [0.0, 0.0, 1.0], ..Listener::default() }));
}

#[test]
fn a_release_a_trigger_and_a_resume_land_on_their_frame() -> Outcome {
    let held = r#"Patch(version: 1, nodes: {"e": Envelope(start: 0.5, release: [Line(to: 0, time: 0.02)])}, output: "e")"#;
    let struck = r#"Patch(version: 1, triggers: ["hit"], nodes: {}, output: "$hit")"#;
    for (start, at) in frames() {
        let mut game = Game::new(&[("held", held), ("struck", struck), ("dc", &steady(""))]);
        game.audio.sound("held").at(time(start)).play()?.schedule(time(at), Change::Release)?;
        game.audio
            .sound("struck")
            .at(time(start))
            .play()?
            .schedule(time(at), Change::Trigger("hit", 0.25))?;
        let paused = game.audio.sound("dc").gain(0.5).play()?;
        paused.pause();
        paused.schedule(time(at + 1), Change::Resume)?;
        assert_follows(game.run(0.1), |frame| {
            let held = if frame < start { 0.0 } else { 0.5 - 0.5 * rise(frame, at, 960) };
            // One that has not begun needs no fade, if it begins with a block.
            let resumed =
                if (at + 1) % BLOCK == 0 { f64::from(frame > at) } else { glide(frame, at + 1, FADE) };
            held + 0.25 * f64::from(frame == at) + 0.25 * resumed
        });
    }
    Ok(())
}

#[test]
fn a_steal_fades_from_the_frame_of_the_new_play() -> Outcome {
    for (start, at) in frames() {
        let mut game = Game::new(&[("dc", &steady("voices: (limit: 1)"))]);
        game.audio.sound("dc").at(time(start)).play()?;
        game.audio.sound("dc").set("level", 0.125).at(time(at)).play()?;
        let old = |frame| if frame < start { 0.0 } else { 0.5 - 0.5 * glide(frame, at, FADE) };
        assert_follows(game.run(0.1), |frame| old(frame) + 0.125 * f64::from(frame >= at));
    }
    Ok(())
}

#[test]
fn several_changes_in_one_block_each_land() -> Outcome {
    let mut game = Game::new(&[("dc", &steady(""))]);
    let voice = game.audio.play("dc")?;
    let turns = [(1030, 0.0), (1050, 1.5), (1051, 0.2), (1100, 1.0)];
    for (at, gain) in turns.into_iter().rev() {
        voice.schedule(time(at), Change::Gain(gain as f32))?;
        game.audio.schedule(time(at), MixChange::BusGain("master", gain as f32))?;
    }
    let mut gain = 1.0;
    let mut step = 0.0;
    let mut left = 0;
    let mut gains = Vec::new();
    for frame in 0..4800 {
        if let Some((_, to)) = turns.iter().find(|turn| turn.0 == frame) {
            step = (to - gain) / GLIDE as f64;
            left = GLIDE;
        }
        if left > 0 {
            gain += step;
            left -= 1;
        }
        gains.push(gain);
    }
    assert_follows(game.run(0.1), |frame| 0.5 * gains[frame] * gains[frame]);
    Ok(())
}

#[test]
fn a_change_of_pitch_never_comes_early_and_takes_its_glide() -> Outcome {
    let run = |semitones| {
        let mut game = Game::new(&[("tone", &tone(""))]);
        game.audio.play("tone")?.schedule(time(1100), Change::Pitch(semitones))?;
        Ok::<_, patchcue::Error>(game.run(0.2).to_vec())
    };
    let plain = run(0.0)?;
    let shifted = run(12.0)?;
    assert_eq!(plain[..1100], shifted[..1100]);
    assert_near(pitch(&shifted[1100 + GLIDE + BLOCK..], RATE), 2000.0, 0.1);
    Ok(())
}

#[test]
fn a_start_and_a_release_or_stop_in_one_block_leave_no_voice() -> Outcome {
    let mut game = Game::new(&[("tone", &tone(""))]);
    let voices = [0.0, 0.001, 0.0, 0.001].map(|at| game.audio.sound("tone").at(at).play().unwrap());
    voices[0].release();
    voices[1].schedule(0.001, Change::Release)?;
    voices[2].schedule(0.0, Change::Stop)?;
    voices[3].schedule(0.0011, Change::Stop)?;
    assert!(peak(game.run(0.05)) > 0.1);
    assert!(voices.iter().all(|voice| voice.has_ended()));
    assert_eq!(game.audio.stats().voices, 0);
    Ok(())
}

#[test]
fn a_play_that_is_stopped_before_its_time_never_sounds_and_frees_its_place() -> Outcome {
    let mut game = Game::with(patchcue::Settings { queue: 8, ..Default::default() }, &[("dc", &steady(""))]);
    for _ in 0..5 {
        let voices: Vec<_> =
            (0..8).map(|_| game.audio.sound("dc").at(3000.0).play()).collect::<Result<_, _>>()?;
        assert_eq!(voices[0].state(), State::Waiting);
        game.audio.stop_all();
        assert_eq!(peak(game.run(0.2)), 0.0);
        assert!(voices.iter().all(|voice| voice.state() == State::Ended(Ending::Stopped)));
    }
    Ok(())
}

#[test]
fn a_late_call_comes_at_once_and_whole() -> Outcome {
    let mut game = Game::new(&[("line", &ramp(0.1, ""))]);
    game.run(0.5);
    let now = (game.audio.now() * RATE).round() as usize;
    game.audio.sound("line").at(0.1).play()?;
    game.run(0.2);
    assert_follows(&game.left, |frame| if frame < now { 0.0 } else { 0.5 - 0.5 * rise(frame, now, 4800) });
    Ok(())
}

#[test]
fn a_bus_pause_shorter_than_a_block_lands_on_its_frames() -> Outcome {
    let mut game = Game::new(&[("steady", &steady(r#"bus: "sfx""#))]);
    game.audio.play("steady")?;
    game.audio.schedule(time(2760), patchcue::MixChange::BusPaused("sfx", true))?;
    game.audio.schedule(time(3000), patchcue::MixChange::BusPaused("sfx", false))?;
    let left = game.run(0.1);
    assert!(left[2759] == 0.5 && left[2760] < 0.5 && left[3000] > left[2999]);
    assert_near(left[2999], 0.25, 1e-4);
    Ok(())
}
