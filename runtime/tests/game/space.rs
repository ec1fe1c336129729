use patchcue::{Change, Listener, Pose, Settings, Sound};

use crate::rig::*;

fn heard_from(listener: Listener, position: [f32; 3]) -> (f32, f32) {
    let mut game = Game::new(&[("dc", &steady("rolloff: (near: 2, far: 102, air: 0)"))]);
    game.audio.set_listener(listener);
    game.audio.sound("dc").position(position).play().unwrap();
    game.run(0.01);
    (game.left[0], game.right[0])
}

#[test]
fn level_halves_with_each_doubling_and_is_nothing_from_far() {
    for (metres, level) in
        [(0.0, 0.5), (2.0, 0.5), (4.0, 0.25), (64.0, 1.0 / 64.0), (92.0, 0.5 / 92.0), (102.0, 0.0)]
    {
        let (left, right) = heard_from(Listener::default(), [0.0, metres, 0.0]);
        assert_near(left, level, 1e-6);
        assert_eq!(left, right);
    }
}

#[test]
fn pan_follows_the_listeners_right_ear_and_leaves_some_in_the_far_one() {
    let (far, near) = heard_from(Listener::default(), [4.0, 0.0, 0.0]);
    assert_near(decibels((far / near).into()), -12.0, 0.5);
    assert_near(far.hypot(near), 0.25 * 2f64.sqrt(), 1e-6);
    let turned = Listener { position: [9.0, 0.0, 1.0], right: [0.0, 0.0, -5.0] };
    assert_eq!(heard_from(turned, [9.0, 0.0, 5.0]), (near, far));
}

/// The left channel's level of a tone, in dB from that of one with no position.
fn tone_level(hz: f32, rolloff: &str, place: impl Fn(Sound) -> Sound) -> f64 {
    let mut game = Game::new(&[("tone", &tone(&format!("rolloff: (near: 2, air: 0, {rolloff})")))]);
    let (right, forward, up) = ([1.0, 0.0, 0.0], [0.0, 0.0, -1.0], [0.0, 1.0, 0.0]);
    game.audio.set_listener(Pose { position: [0.0; 3], right, forward, up });
    place(game.audio.sound("tone").set("hz", hz)).play().unwrap();
    game.run(0.1);
    decibels(rms(game.run(0.1)) * 8f64.sqrt())
}

#[test]
fn stereo_dulls_what_is_behind() {
    assert_near(tone_level(5000.0, "", |sound| sound.position([0.0, 0.0, -2.0])), 0.0, 0.01);
    assert_near(tone_level(5000.0, "", |sound| sound.position([0.0, 0.0, 2.0])), -3.0, 0.2);
    assert_near(tone_level(5000.0, "", |sound| sound.position([0.0, 2.0, 0.0])), -0.6, 0.2);
    assert_near(tone_level(100.0, "", |sound| sound.position([0.0, 0.0, 2.0])), 0.0, 0.01);
}

#[test]
fn a_wall_takes_level_and_treble_and_comes_and_goes_with_no_step() -> Outcome {
    for hz in [50.0, 310.0, 2500.0] {
        let expected = -12.04 - 10.0 * (1.0 + (f64::from(hz) / 312.5).powi(2)).log10();
        assert_near(tone_level(hz, "", |sound| sound.occlusion(1.0)), expected, 0.2);
    }
    let mut game = Game::new(&[("tone", &tone(""))]);
    let voice = game.audio.play("tone")?;
    voice.schedule(0.1, Change::Occlude(1.0))?;
    voice.schedule(0.3, Change::Occlude(0.0))?;
    game.run(0.5);
    assert!(roughness(&game.left, 1000.0, RATE) < 0.004, "{}", roughness(&game.left, 1000.0, RATE));
    assert!(peak(&game.left[12_000..14_000]) < 0.05 && peak(&game.left[22_000..]) > 0.499);
    Ok(())
}

#[test]
fn curves_cones_and_spread_follow_their_laws() {
    for (curve, gain) in [("Inverse", 0.25), ("Gentle", 0.5), ("Steep", 0.0625), ("Linear", 92.0 / 98.0)] {
        let level = tone_level(100.0, &format!("curve: {curve}"), |sound| sound.position([0.0, 0.0, -8.0]));
        assert_near(level, decibels(gain), 0.01);
    }
    for (facing, gain) in [([0.3, 0.0, 1.0], 1.0), ([5.0, 0.0, 0.0], 0.6), ([0.0, 0.0, -1.0], 0.2)] {
        let cone = "cone: (inner: 90, outer: 270, gain: 0.2)";
        let level = tone_level(100.0, cone, |sound| sound.position([0.0, 0.0, -2.0]).facing(facing));
        assert_near(level, decibels(gain), 0.02);
    }
    assert_near(tone_level(100.0, "spread: 1", |sound| sound.position([2.0, 0.0, 0.0])), 0.0, 0.01);
}

#[test]
fn air_takes_3_db_at_its_corner_at_every_rate() -> Outcome {
    for rate in [44_100, 48_000, 192_000] {
        let level = |hz: f32| {
            let mut game = Game::with(
                Settings { rate, ..Settings::default() },
                &[("tone", &tone("rolloff: (far: 1000)"))],
            );
            game.audio.sound("tone").set("hz", hz).position([0.0, 0.0, -101.0]).play().unwrap();
            game.run(0.05);
            20.0 * (peak(game.run(0.1)) * 101.0 / 0.5).log10()
        };
        assert_near(level(100.0), 0.0, 0.02);
        assert_near(level(4300.0), -3.0, 0.1);
    }
    Ok(())
}

#[test]
fn an_uneven_frame_rate_gives_a_steady_doppler_shift_and_no_zipper() -> Outcome {
    for (speed, doppler) in [(30.0f32, 1.0f32), (-30.0, 1.0), (30.0, 0.0)] {
        let mut game = Game::new(&[(
            "tone",
            &tone(&format!("rolloff: (near: 50, far: 900, air: 0, doppler: {doppler})")),
        )]);
        let voice = game.audio.sound("tone").position([0.0, 0.0, 150.0]).play()?;
        for frame in 1..=120 {
            game.run([0.0140, 0.0185, 0.0175][frame % 3]);
            voice.set_position([0.0, 0.0, 150.0 + speed * time(game.left.len()) as f32]);
        }
        let expected = 1000.0 * 343.0 / (343.0 + f64::from(speed * doppler));
        for part in game.left[48_000..].chunks_exact(2400) {
            assert_near(pitch(part, RATE), expected, 2.0);
        }
        assert!(roughness(&game.left[48_000..], expected, RATE) < 1e-4);
    }
    Ok(())
}

#[test]
fn a_teleport_neither_clicks_nor_chirps() -> Outcome {
    let mut game = Game::new(&[("tone", &tone("rolloff: (near: 20, far: 900)"))]);
    let voice = game.audio.sound("tone").position([-5.0, 0.0, 0.0]).play()?;
    for (at, x) in [(0.5, 300.0), (0.52, 40.0), (1.0, 43.0)] {
        voice.schedule(at, Change::Move([x, 0.0, 0.0]))?;
    }
    game.run(1.5);
    assert!(roughness(&game.right, 1000.0, RATE) < 1e-3, "{}", roughness(&game.right, 1000.0, RATE));
    assert_near(pitch(&game.right[48_000..52_800], RATE), 1000.0, 0.1);
    Ok(())
}

#[test]
fn a_distance_parameter_is_fed() -> Outcome {
    let patch = r#"Patch(version: 1, params: {"distance": (default: 0, min: 0, max: 100)},
        nodes: {"out": Gain(input: "$distance", gain: 0.01)}, output: "out", rolloff: (near: 500, far: 900))"#;
    let mut game = Game::new(&[("gun", patch)]);
    game.audio.sound("gun").position([0.0, 0.0, -50.0]).play()?;
    assert_near(game.run(0.05)[0], 0.5, 1e-6);
    game.audio.set_listener(Listener { position: [0.0, 0.0, -30.0], ..Listener::default() });
    assert_near(game.after(0.05), 0.2, 1e-6);
    Ok(())
}

#[test]
fn a_distance_from_0_to_1_runs_from_near_to_far_unless_the_game_gives_it() -> Outcome {
    let patch = r#"Patch(version: 1, params: {"distance": (default: 0.3, min: 0, max: 1)},
        nodes: {}, output: "$distance", rolloff: (near: 2, far: 512, air: 0))"#;
    let mut game = Game::new(&[("gun", patch)]);
    for (metres, share) in [(1.0f32, 0.0), (4.0, 0.125), (256.0, 0.875)] {
        let voice = game.audio.sound("gun").position([0.0, 0.0, -metres]).play()?;
        assert_near(game.after(0.05) * metres.max(2.0) / 2.0, share, 1e-5);
        voice.stop();
    }
    let given = game.audio.sound("gun").set("distance", 0.5).position([0.0, 0.0, -1.0]).play()?;
    given.set_position([0.0, 0.0, -1.5]);
    assert_eq!(game.after(0.1), 0.5);
    given.stop();
    let later = game.audio.sound("gun").position([0.0, 0.0, -1.0]).play()?;
    later.set("distance", 0.25)?;
    game.run(0.05);
    game.audio.set_listener(Listener { position: [0.0, 0.0, -0.5], ..Listener::default() });
    assert_eq!(game.after(0.1), 0.25);
    Ok(())
}

#[test]
fn the_librarys_gun_is_near_at_a_metre_and_far_at_250() -> Outcome {
    let brightness = |distance: Option<f32>, metres: f32| -> Result<f64, patchcue::Error> {
        let mut game = Game::new(&[]);
        game.audio.load(library())?;
        let sound = game.audio.sound("weapon/gun").seed(1).position([0.0, 0.0, metres]);
        sound.set("distance", distance.unwrap_or(f32::NAN)).play()?;
        let steps: Vec<f32> = game.run(0.1).windows(2).map(|pair| pair[1] - pair[0]).collect();
        Ok(decibels(rms(&steps) / rms(&game.left)))
    };
    assert_near(brightness(None, 1.0)?, brightness(Some(0.0), 1.0)?, 0.1);
    assert_near(brightness(None, 250.0)?, brightness(Some(1.0), 250.0)?, 1.0);
    assert!(brightness(None, 1.0)? > brightness(Some(1.0), 1.0)? + 10.0);
    Ok(())
}

#[test]
fn all_of_a_stereo_sound_comes_from_where_it_is() -> Outcome {
    for (left, right) in [
        ("0", r#""a""#),
        (r#""a""#, "0"),
        (r#""a""#, r#""b""#),
        (r#""a""#, r#""a""#),
        (r#""a""#, r#""opposed""#),
    ] {
        let patch = format!(
            r#"Patch(version: 1, output: "out", rolloff: (near: 4, air: 0), nodes: {{"a": Oscillator(gain: 0.2),
            "b": Oscillator(frequency: 700, gain: 0.2), "opposed": Gain(input: "a", gain: -1), "out": Join(left: {left}, right: {right})}})"#
        );
        let levels = |position: Option<[f32; 3]>| -> Result<[f64; 2], patchcue::Error> {
            let mut game = Game::new(&[("pair", &patch)]);
            let sound = game.audio.sound("pair");
            if let Some(position) = position { sound.position(position) } else { sound }.play()?;
            game.run(0.5);
            Ok([rms(&game.left), rms(&game.right)])
        };
        let own = levels(None)?;
        let whole = own[0].hypot(own[1]);
        let [to_the_left, ahead] = [levels(Some([-4.0, 0.0, 0.0]))?, levels(Some([0.0, 0.0, -4.0]))?];
        assert_near(decibels(to_the_left[0].hypot(to_the_left[1]) / whole), 0.0, 0.2);
        assert_near(decibels(ahead[0].hypot(ahead[1]) / whole), 0.0, 0.2);
        assert_near(decibels(to_the_left[1] / to_the_left[0]), -12.4, 0.1);
        assert_eq!(ahead[0], ahead[1]);
        assert_eq!(levels(Some([0.0; 3]))?, own);
    }
    Ok(())
}
