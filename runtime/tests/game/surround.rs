//! 5.1 and 7.1.

use patchcue::{Pose, Settings, Speakers};

use crate::guard;
use crate::rig::*;

/// One frame of a steady 0.5 from a direction, on a device with so many channels.
fn frame(speakers: Speakers, channels: usize, degrees: Option<f32>, mixer: &str) -> Vec<f32> {
    let half =
        r#"Patch(version: 1, nodes: {"in": Input(), "out": Gain(input: "in", gain: 0.5)}, output: "out")"#;
    let mixer = format!("Mixer(version: 1, buses: {{{mixer}}})");
    let files = [("dc", &*steady("rolloff: (near: 2, air: 0)")), ("half", half), ("mixer", &mixer)];
    let mut game = Game::with(Settings { speakers, ..Settings::default() }, &files);
    let (right, forward, up) = ([1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]);
    game.audio.set_listener(Pose { position: [0.0; 3], right, forward, up });
    let sound = game.audio.sound("dc");
    match degrees.map(f32::to_radians) {
        Some(angle) => sound.position([2.0 * angle.sin(), 2.0 * angle.cos(), 0.0]).play().unwrap(),
        None => sound.play().unwrap(),
    };
    let mut out = vec![0.0f32; 4800 * channels];
    guard::without_allocating(|| game.renderer.fill(&mut out, channels));
    out.split_off(4799 * channels)
}

#[test]
fn a_sound_at_a_speaker_is_in_that_one_alone() {
    let five = [(0, -30.0), (1, 30.0), (2, 0.0), (4, -110.0), (5, 110.0)];
    let seven = [(0, -30.0), (1, 30.0), (2, 0.0), (4, -150.0), (5, 150.0), (6, -90.0), (7, 90.0)];
    for (speakers, channels, places) in
        [(Speakers::Surround51, 6, &five[..]), (Speakers::Surround71, 8, &seven)]
    {
        for &(speaker, degrees) in places {
            for (channel, level) in frame(speakers, channels, Some(degrees), "").into_iter().enumerate() {
                assert_near(level, if channel == speaker { 0.5f64.sqrt() } else { 0.0 }, 2e-3);
            }
        }
    }
}

#[test]
fn the_power_is_that_of_stereo_all_round_and_through_a_bus_effect() {
    for degrees in (0u16..360).step_by(17).map(f32::from) {
        let power =
            |mixer| frame(Speakers::Surround71, 8, Some(degrees), mixer).iter().map(|x| x * x).sum::<f32>();
        assert_near(power(""), 0.5, 1e-3);
        assert_near(power(r#""master": (effect: "half.ron")"#), 0.125, 1e-3);
    }
}

#[test]
fn a_sound_with_no_place_stays_in_front_and_a_smaller_device_loses_nothing() {
    assert_eq!(frame(Speakers::Surround51, 6, None, ""), [0.5, 0.5, 0.0, 0.0, 0.0, 0.0]);
    let behind_left = frame(Speakers::Surround71, 2, Some(-150.0), "");
    assert!(behind_left[0] > 0.45 && behind_left[1] < 0.01, "{behind_left:?}");
    let beside_right = frame(Speakers::Surround71, 6, Some(90.0), "");
    assert!(beside_right[5] > 0.45, "{beside_right:?}");
}
