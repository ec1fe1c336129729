//! A play that cannot be heard changes nothing that can.

use patchcue::{Cause, Ending, Listener, Settings, State};

use crate::rig::*;

const POLICIES: [&str; 4] = ["Oldest", "Quietest", "Refuse", "Virtual"];
const FAR: [f32; 3] = [0.0, 0.0, 500.0];

fn hiss(voices: &str) -> String {
    format!(r#"Patch(version: 1, nodes: {{"n": Noise(gain: 0.1)}}, output: "n", voices: ({voices}))"#)
}

#[test]
fn under_every_policy_the_near_plays_are_the_same_with_and_without_the_unheard() -> Outcome {
    for (policy, is_scheduled) in POLICIES.into_iter().flat_map(|policy| [(policy, false), (policy, true)]) {
        let run = |unheard: usize| -> Result<_, patchcue::Error> {
            let settings = Settings { seed: Some(1), max_voices: 2, max_virtual: 30, ..Settings::default() };
            let patch = hiss(&format!("limit: 2, cooldown: 0.04, policy: {policy}"));
            let mut game = Game::with(settings, &[("hiss", &patch)]);
            for _ in 0..2 {
                let sound = || match is_scheduled {
                    true => game.audio.sound("hiss").at(game.audio.now() + 0.001),
                    false => game.audio.sound("hiss"),
                };
                for n in 0..unheard {
                    _ = if n % 2 == 0 { sound().position(FAR) } else { sound().gain(0.0) }.play();
                }
                sound().position([0.0, 0.0, 2.0]).play()?;
                game.run(0.1);
            }
            (0..unheard).for_each(|_| _ = game.audio.sound("hiss").position(FAR).play());
            game.run(0.1);
            Ok(game.left)
        };
        let alone = run(0)?;
        assert!(peak(&alone[12_000..]) > 0.05);
        assert!(alone == run(100)?, "{policy}");
    }
    Ok(())
}

#[test]
fn of_a_long_row_of_torches_those_by_the_listener_burn() -> Outcome {
    let mut game = Game::new(&[("torch", &hiss(""))]);
    let place = |n: usize| [0.0, 0.0, n as f32 * 20.0];
    let light = |n| game.audio.sound("torch").position(place(n)).play();
    let torches: Vec<_> = (0..200).map(light).collect::<Result<_, _>>()?;
    for beside in [0, 120, 199, 0] {
        game.audio.set_listener(Listener { position: place(beside), ..Listener::default() });
        game.run(0.2);
        for (n, torch) in torches.iter().enumerate() {
            assert_eq!(torch.state(), if n.abs_diff(beside) < 5 { State::Playing } else { State::Virtual });
        }
    }
    Ok(())
}

#[test]
fn more_than_the_limit_come_into_earshot_and_the_nearest_are_heard() -> Outcome {
    for policy in POLICIES {
        let mut game = Game::new(&[("torch", &hiss(&format!("limit: 2, policy: {policy}")))]);
        let light = |n| game.audio.sound("torch").position([10.0 * n as f32, 0.0, 500.0]).play();
        let torches: Vec<_> = (0..5).map(light).collect::<Result<_, _>>()?;
        game.run(0.1);
        game.audio.set_listener(Listener { position: FAR, ..Listener::default() });
        game.run(0.2);
        let states: Vec<_> = torches.iter().map(|torch| torch.state()).collect();
        assert_eq!(states, [State::Playing, State::Playing, State::Virtual, State::Virtual, State::Virtual]);
    }
    Ok(())
}

#[test]
fn distant_blasts_do_not_cut_a_near_one() -> Outcome {
    for metres in [2000.0, 600.0] {
        let mut game = Game::new(&[]);
        game.audio.load(library())?;
        let near = game.audio.sound("explosion/blast").position([0.0, 0.0, 5.0]).play()?;
        game.run(0.1);
        for _ in 0..20 {
            game.audio.sound("explosion/blast").position([0.0, 0.0, metres]).play()?;
            game.run(0.02);
        }
        assert_eq!(near.state(), State::Playing);
    }
    Ok(())
}

#[test]
fn a_play_that_is_faded_in_from_nothing_takes_its_place_then() -> Outcome {
    let mut game = Game::new(&[("song", &steady("voices: (limit: 1)"))]);
    let old = game.audio.play("song")?;
    let new = game.audio.sound("song").gain(0.0).play()?;
    assert_eq!((game.after(0.1), new.state()), (0.5, State::Virtual));
    new.fade(0.5, 0.2);
    assert_eq!((game.after(0.3), old.state()), (0.25, State::Ended(Ending::Stolen(Cause::Limit))));
    Ok(())
}

#[test]
fn unseeded_plays_never_repeat_a_pick_though_far_ones_come_between() -> Outcome {
    let pick =
        r#"Patch(version: 1, nodes: {"p": Pick(values: [0.1, 0.2, 0.3])}, output: "p", voices: (limit: 1))"#;
    let mut game = Game::new(&[("step", pick)]);
    let mut heard = Vec::new();
    for n in 0..300 {
        for _ in 0..n % 4 {
            game.audio.sound("step").position(FAR).play()?;
        }
        game.audio.play("step")?;
        heard.push(game.after(0.03));
    }
    let plays: String =
        (0..300).map(|n| format!(r#"Play(at: {}, patch: "step.ron"),"#, f64::from(n) * 0.03)).collect();
    let scene = replay(&format!("Scene(version: 1, length: 9, events: [{plays}])"), &[("step", pick)])?;
    for picks in [heard, scene.into_iter().skip(1400).step_by(1440).collect()] {
        assert!(picks.windows(2).all(|pair| (pair[0] - pair[1]).abs() > 0.05), "{picks:?}");
    }
    Ok(())
}

#[test]
fn a_jump_into_a_crowd_never_sounds_more_than_the_limit() -> Outcome {
    let mut game = Game::new(&[("torch", &steady("voices: (limit: 2)"))]);
    (0..300).try_for_each(|_| game.audio.sound("torch").gain(0.1).position(FAR).play().map(drop))?;
    game.run(0.05);
    game.audio.jump_listener(Listener { position: FAR, ..Listener::default() });
    assert_near(peak(game.run(0.2)), 0.1, 1e-3);
    Ok(())
}

#[test]
fn faint_plays_keep_out_no_near_one_by_their_cooldown_or_under_refuse() -> Outcome {
    for (voices, wait) in
        [("cooldown: 1", 0.0), ("limit: 1, policy: Refuse", 0.0), ("limit: 1, policy: Refuse", 0.05)]
    {
        for at in [None, Some(0.06)] {
            let mut game = Game::new(&[("dc", &steady(&format!("voices: ({voices})")))]);
            game.audio.sound("dc").position([0.0, 0.0, 99.0]).play()?;
            game.run(wait);
            let play = |metres: f32| {
                let sound = game.audio.sound("dc").position([0.0, 0.0, metres]);
                if let Some(at) = at { sound.at(at) } else { sound }.play()
            };
            play(1.0)?;
            _ = play(2.0);
            assert_near(game.after(0.2), 0.5, 0.001);
        }
    }
    Ok(())
}
