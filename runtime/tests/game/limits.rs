use patchcue::{Cause, Change, Ending, Error, Handle, Listener, Notice, Settings, State};

use crate::rig::*;

const STOLEN: State = State::Ended(Ending::Stolen(Cause::Limit));

fn states(voices: &[Handle]) -> Vec<State> {
    voices.iter().map(Handle::state).collect()
}

/// Plays a cue at each gain, with time between.
fn play_each(game: &mut Game, cue: &str, gains: &[f32]) -> Vec<Handle> {
    let play = |&gain| {
        let voice = game.audio.sound(cue).gain(gain).play().unwrap();
        game.run(0.05);
        voice
    };
    gains.iter().map(play).collect()
}

#[test]
fn past_the_limit_the_oldest_or_the_quietest_is_stolen_and_the_game_is_told() {
    for (policy, victim) in [("Oldest", 0), ("Quietest", 1)] {
        let mut game = Game::new(&[("dc", &steady(&format!("voices: (limit: 3, policy: {policy})")))]);
        let voices = play_each(&mut game, "dc", &[0.4, 0.1, 0.2, 0.8]);
        let mut expected = [State::Playing; 4];
        expected[victim] = STOLEN;
        assert_eq!(states(&voices), expected);
        let stats = game.audio.stats();
        assert_eq!(
            (stats.voices_started, stats.voices_stolen, stats.voices_peak, stats.voices),
            (4, 1, 3, 3)
        );
        assert!(matches!(
            game.audio.notices()[..],
            [Notice::Lost { ending: Ending::Stolen(Cause::Limit), .. }]
        ));
    }
}

#[test]
fn refuse_tells_the_caller_at_once_and_a_stop_makes_room_at_once() -> Outcome {
    let mut game = Game::new(&[("dc", &steady("voices: (limit: 1, policy: Refuse)"))]);
    let first = game.audio.play("dc")?;
    assert_eq!(game.audio.play("dc").err(), Some(Error::Refused(Cause::Limit)));
    game.run(0.05);
    first.stop();
    let second = game.audio.play("dc")?;
    second.schedule(time(9600), Change::Stop)?;
    let later = [9599, 9601].map(|frame| game.audio.sound("dc").at(time(frame)).play().unwrap());
    game.run(0.05);
    assert_eq!(second.state(), State::Playing);
    game.run(0.2);
    assert_eq!(states(&later), [State::Ended(Ending::Refused(Cause::Limit)), State::Playing]);
    assert_eq!((game.audio.stats().voices_refused, game.audio.notices().len()), (2, 2));
    Ok(())
}

#[test]
fn a_cooldown_refuses_plays_until_it_has_passed() -> Outcome {
    let mut game = Game::new(&[("dc", &steady("voices: (cooldown: 0.1)"))]);
    game.audio.play("dc")?;
    assert_eq!(game.audio.play("dc").err(), Some(Error::Refused(Cause::Cooldown)));
    let later = [4799, 4800].map(|frame| game.audio.sound("dc").at(time(frame)).play().unwrap());
    game.run(0.25);
    assert_eq!(states(&later), [State::Ended(Ending::Refused(Cause::Cooldown)), State::Playing]);
    game.audio.play("dc")?;
    Ok(())
}

#[test]
fn at_the_cap_the_quietest_of_the_lowest_priority_goes() {
    let [low, mid, high] = [-1, 0, 1].map(|priority| steady(&format!("voices: (priority: {priority})")));
    let files = [("low", &*low), ("mid", &mid), ("high", &high)];
    let mut game = Game::with(Settings { max_voices: 3, ..Settings::default() }, &files);
    let mut voices = play_each(&mut game, "high", &[0.01]);
    voices.extend(play_each(&mut game, "mid", &[0.3, 0.2, 0.4]));
    voices.extend(play_each(&mut game, "low", &[0.9]));
    let [stolen, refused] = [Ending::Stolen(Cause::Cap), Ending::Refused(Cause::Cap)].map(State::Ended);
    assert_eq!(states(&voices), [State::Playing, State::Playing, stolen, State::Playing, refused]);
}

#[test]
fn thousands_of_plays_on_one_frame_keep_the_newest_and_do_not_step() -> Outcome {
    let swell =
        r#"Patch(version: 1, nodes: {"e": Envelope(segments: [Line(to: 0.01, time: 0.02)])}, output: "e")"#;
    let mut game = Game::new(&[("swell", swell)]);
    for _ in 0..4 {
        let voices: Vec<_> = (0..4000).map(|_| game.audio.play("swell")).collect::<Result<_, _>>()?;
        game.run(0.05);
        assert!(voices[..3968].iter().all(|voice| voice.state() == STOLEN));
        assert!(voices[3968..].iter().all(|voice| voice.state() == State::Playing));
    }
    assert!(largest_step(&game.left) < 0.002, "{}", largest_step(&game.left));
    assert_eq!(game.audio.notices().len(), 256);
    Ok(())
}

#[test]
fn a_fading_voice_that_is_cut_does_not_step() -> Outcome {
    let swell = r#"Patch(version: 1, nodes: {"e": Envelope(segments: [Line(to: 0.1, time: 0.002)])}, output: "e", voices: (limit: 1))"#;
    let mut game = Game::new(&[("swell", swell)]);
    (0..100).try_for_each(|n| game.audio.sound("swell").at(time(n * 130)).play().map(drop))?;
    assert!(largest_step(game.run(0.3)) < 0.0025, "{}", largest_step(&game.left));
    Ok(())
}

#[test]
fn the_nearest_of_many_torches_are_heard_and_none_goes_out_for_good() -> Outcome {
    let mut game =
        Game::new(&[("torch", &steady("voices: (limit: 4, policy: Virtual), rolloff: (far: 5000)"))]);
    let place = |n: usize| [0.0, 0.0, n as f32 * 10.0];
    let light = |n| game.audio.sound("torch").gain(0.1).position(place(n)).play();
    let torches: Vec<_> = (0..200).map(light).collect::<Result<_, _>>()?;
    for beside in [0, 150, 3, 199, 0] {
        game.audio.set_listener(Listener { position: place(beside), ..Listener::default() });
        game.run(0.2);
        let heard: Vec<usize> = (0..200).filter(|&n| torches[n].state() == State::Playing).collect();
        assert!(
            heard.len() == 4 && heard.contains(&beside) && heard.iter().all(|n| n.abs_diff(beside) <= 4),
            "{heard:?}"
        );
        assert_eq!((game.audio.stats().voices, game.audio.stats().voices_virtual), (200, 196));
    }
    assert!(largest_step(&game.left[FADE..]) < 0.0003, "{}", largest_step(&game.left[FADE..]));
    Ok(())
}

#[test]
fn a_voice_goes_virtual_at_the_cap_and_comes_back_when_there_is_room() -> Outcome {
    let files =
        [("torch", &*steady("voices: (policy: Virtual)")), ("shot", &ramp(0.2, "voices: (priority: 1)"))];
    let mut game = Game::with(Settings { max_voices: 1, max_virtual: 1, ..Settings::default() }, &files);
    let torch = game.audio.play("torch")?;
    game.run(0.05);
    game.audio.play("shot")?;
    let excess = game.audio.play("torch")?;
    game.run(0.1);
    assert_eq!((torch.state(), excess.state()), (State::Virtual, State::Ended(Ending::Refused(Cause::Cap))));
    assert_eq!((game.after(0.3), torch.state()), (0.5, State::Playing));
    Ok(())
}

#[test]
fn out_of_earshot_a_voice_keeps_time_takes_calls_and_ends() -> Outcome {
    let mut game = Game::new(&[("line", &ramp(2.0, "")), ("dc", &steady(""))]);
    let [line, short, held] =
        ["line", "line", "dc"].map(|cue| game.audio.sound(cue).position([500.0, 0.0, 0.0]).play().unwrap());
    assert_eq!((peak(game.run(0.9)), line.state()), (0.0, State::Virtual));
    held.release();
    line.set_position([0.0; 3]);
    assert_near(game.after(0.6), 0.125, 0.001);
    game.run(0.7);
    assert_eq!(states(&[line, short, held]), [State::Ended(Ending::Finished); 3]);
    Ok(())
}
