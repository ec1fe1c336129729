//! The Doppler shift is that of the motion, however a game hands over its positions.

use std::f64::consts::TAU;

use patchcue::{Change, Listener};

use crate::rig::*;

const SOUND: f64 = 343.0;

fn game() -> Game {
    Game::new(&[("tone", &tone("rolloff: (near: 5000, far: 9000, air: 0)"))])
}

fn listener(position: [f32; 3]) -> Listener {
    Listener { position, ..Listener::default() }
}

/// Calls `frame` with the time, `fps` times a second.
fn play_frames(game: &mut Game, fps: f64, seconds: f64, mut frame: impl FnMut(&Game, f64)) {
    let start = game.left.len();
    for count in 1..=(seconds * fps) as usize {
        let now = count as f64 / fps;
        game.run(now - time(game.left.len() - start));
        frame(game, now);
    }
}

/// The furthest that any 25 ms is from `hz`.
fn cents_off(samples: &[f32], hz: f64) -> f64 {
    let cents = |part| 1200.0 * (pitch(part, RATE) / hz).log2().abs();
    samples.chunks_exact(1200).map(cents).fold(0.0, f64::max)
}

#[test]
fn it_is_the_same_from_20_to_240_frames_a_second_and_with_a_fixed_physics_step() -> Outcome {
    for (fps, physics) in
        [(20.0, 20.0), (30.0, 30.0), (240.0, 240.0), (60.0, 64.0), (144.0, 50.0), (30.0, 50.0)]
    {
        for speed in [250.0, -80.0, 5.0] {
            let mut game = game();
            let voice = game.audio.sound("tone").position([0.0, 0.0, 400.0]).play()?;
            play_frames(&mut game, fps, 2.0, |_, now| {
                let stepped = (now * physics + 1e-6).floor() / physics;
                voice.set_position([0.0, 0.0, (400.0 + speed * stepped) as f32]);
            });
            let off = cents_off(&game.left[36_000..], 1000.0 * SOUND / (SOUND + speed));
            assert!(off < 6.0, "{off} cents at {fps} frames and {physics} steps a second, and {speed} m/s");
        }
    }
    Ok(())
}

#[test]
fn through_the_sound_barrier_it_stays_at_its_most() -> Outcome {
    let mut game = game();
    let voice = game.audio.sound("tone").position([0.0, 0.0, 1500.0]).play()?;
    play_frames(&mut game, 60.0, 1.5, |_, t| {
        voice.set_position([0.0, 0.0, (1500.0 - t * (320.0 + 20.0 * t)) as f32])
    });
    assert!(cents_off(&game.left[24_000..], 2000.0) < 1.0);
    Ok(())
}

#[test]
fn a_camera_cut_bends_nothing() -> Outcome {
    for (fps, speed) in [(20.0, 0.0), (60.0, 0.0), (60.0, 1.5), (240.0, 10.0)] {
        let mut game = game();
        game.audio.sound("tone").position([0.0, 0.0, 100.0]).play()?;
        play_frames(&mut game, fps, 2.0, |game, now| {
            let cut = if now > 1.2 { 3.0 } else { 0.0 };
            game.audio.set_listener(listener([0.0, 0.0, (speed * now + cut) as f32]));
        });
        assert!(cents_off(&game.left[48_000..], 1000.0 * (SOUND + speed) / SOUND) < 1.0, "{fps}, {speed}");
    }
    Ok(())
}

#[test]
fn what_the_listener_carries_or_circles_is_not_shifted() -> Outcome {
    for ahead in [0.0, 0.3, 5.0] {
        let mut game = game();
        let mut voice = None;
        play_frames(&mut game, 60.0, 1.5, |game, now| {
            let z = 60.0 * now as f32;
            game.audio.set_listener(listener([0.0, 0.0, z]));
            if now > 0.49 {
                let play = || game.audio.sound("tone").position([0.0, 0.0, z + ahead]).play().unwrap();
                voice.get_or_insert_with(play).set_position([0.0, 0.0, z + ahead]);
            }
        });
        assert!(cents_off(&game.left[25_000..], 1000.0) < 2.0, "{ahead}");
    }
    let mut game = game();
    game.audio.sound("tone").position([0.0; 3]).play()?;
    play_frames(&mut game, 60.0, 1.0, |game, now| {
        let (sine, cosine) = (10.0 * now as f32).sin_cos();
        game.audio.set_listener(listener([0.0, 4.0 * sine, 4.0 * cosine]));
    });
    assert!(cents_off(&game.left, 1000.0) < 0.5);
    Ok(())
}

#[test]
fn it_ends_when_the_motion_does() -> Outcome {
    let mut game = game();
    let voice = game.audio.sound("tone").position([0.0, 0.0, 10.0]).play()?;
    play_frames(&mut game, 60.0, 0.5, |_, now| voice.set_position([0.0, 0.0, 10.0 + 50.0 * now as f32]));
    game.run(0.6);
    assert!(cents_off(game.run(0.2), 1000.0) < 0.1);
    Ok(())
}

#[test]
fn the_game_can_give_velocities_and_jumps() -> Outcome {
    let mut game = game();
    let voice = game.audio.sound("tone").position([0.0, 0.0, 50.0]).velocity([9.0, 0.0, 40.0]).play()?;
    assert!(cents_off(game.run(0.2), 1000.0 * SOUND / (SOUND + 40.0)) < 0.1);
    voice.set_velocity([0.0; 3]);
    game.audio.set_listener_velocity([0.0, 0.0, 20.0]);
    game.run(0.5);
    assert!(cents_off(game.run(0.2), 1000.0 * (SOUND + 20.0) / SOUND) < 0.1);

    let mut game = self::game();
    let voice = game.audio.sound("tone").position([0.0, 0.0, 50.0]).play()?;
    play_frames(&mut game, 60.0, 0.5, |game, now| {
        voice.jump_to([0.0, 0.0, 50.0 + 30.0 * now as f32]);
        game.audio.jump_listener(listener([0.0, 0.0, -30.0 * now as f32]));
    });
    assert!(cents_off(&game.left, 1000.0) < 0.1);
    Ok(())
}

/// The level, against a tone, of the sidebands that a ripple in its phase at the rate of blocks makes.
fn block_sidebands(samples: &[f32]) -> f64 {
    let rises = samples.windows(2).enumerate().filter(|(_, pair)| pair[0] < 0.0 && pair[1] >= 0.0);
    let crossing = |(at, _): (usize, &[f32])| {
        // Where the sine through these frames is zero: a straight line is not exact enough.
        let [before, low, high] = [at - 1, at, at + 1].map(|frame| f64::from(samples[frame]));
        let after = f64::from(samples[at + 2]);
        let step =
            ((low * (before + high) + high * (low + after)) / (2.0 * (low * low + high * high))).acos();
        at as f64 + (-low * step.sin()).atan2(high - low * step.cos()) / step
    };
    let times: Vec<f64> = rises.filter(|(at, _)| (1..samples.len() - 2).contains(at)).map(crossing).collect();
    // In radians. Each difference takes out more of the glide, and scales the ripple by a known factor.
    let bends = times.windows(4).map(|t| {
        let period = (t[3] - t[0]) / 3.0;
        let gain = (2.0 * (0.5 * TAU * period / 256.0).sin()).powi(3);
        (0.5 * (t[1] + t[2]), TAU * (t[3] - 3.0 * t[2] + 3.0 * t[1] - t[0]) / period / gain)
    });
    let bends: Vec<_> = bends.collect();
    let depth = |part: &[(f64, f64)]| {
        let sum = |wave: fn(f64) -> f64| -> f64 {
            let window = |n: usize| 1.0 - (TAU * n as f64 / part.len() as f64).cos();
            part.iter().enumerate().map(|(n, (at, bend))| window(n) * bend * wave(TAU * at / 256.0)).sum()
        };
        2.0 * sum(f64::sin).hypot(sum(f64::cos)) / part.len() as f64
    };
    decibels(0.5 * bends.windows(128).step_by(32).map(depth).fold(0.0, f64::max))
}

#[test]
fn pitch_glides_with_no_steps_from_block_to_block() -> Outcome {
    let mut game = game();
    let voice = game.audio.sound("tone").set("hz", 2000).position([-80.0, 0.0, 5.0]).play()?;
    for frame in 1..120 {
        let now = f64::from(frame) / 60.0;
        voice.schedule(now, Change::Move([(80.0 * now - 80.0) as f32, 0.0, 5.0]))?;
    }
    let fly_by = block_sidebands(&game.run(2.0)[24_000..]);

    let mut game = self::game();
    let voice = game.audio.sound("tone").set("hz", 2000).play()?;
    for block in 0..200 {
        voice.schedule(time(256 * block), Change::Pitch(0.06 * block as f32))?;
    }
    let sweep = block_sidebands(&game.run(1.0)[9600..]);
    assert!(fly_by < -65.0 && sweep < -65.0, "{fly_by} and {sweep} dB");
    Ok(())
}

#[test]
fn a_sound_that_starts_ahead_of_a_moving_listener_has_its_shift_from_the_first() -> Outcome {
    let mut game = game();
    play_frames(&mut game, 60.0, 1.0, |game, now| {
        game.audio.set_listener(listener([0.0, 0.0, 30.0 * now as f32]));
        if now == 0.5 {
            game.audio.sound("tone").position([0.0, 0.0, 100.0]).play().unwrap();
        }
    });
    assert!(cents_off(&game.left[24_600..], 1000.0 * (SOUND + 30.0) / SOUND) < 3.0);
    Ok(())
}
