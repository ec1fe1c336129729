//! Hearing a cue from a place, against what the manual says of distance, cones, walls and motion.

use egui::{Key, vec2};

use crate::rig::{Rig, TONE, amplitude};

fn placed(text: &str) -> Rig {
    let mut rig = Rig::new(text);
    rig.click("Space");
    rig.click("Hold");
    rig
}

/// The level of a tone in each ear, once any change has passed.
fn ears(rig: &mut Rig, hertz: f64) -> [f32; 2] {
    rig.listen_along(2);
    rig.listen_to_both().map(|ear| amplitude(&ear, hertz))
}

#[track_caller]
fn assert_near(heard: f32, expected: f32) {
    assert!((heard / expected - 1.0).abs() < 0.04, "{heard} is not {expected}");
}

#[test]
fn the_sound_is_dragged_round_the_listener_and_falls_with_distance() {
    let mut rig = placed(TONE);
    let [left, right] = ears(&mut rig, 1000.0);
    assert_near(left, 0.5 / 5.0);
    assert_near(right, left);
    assert!(rig.shows("-14.0 dB at 5 m"));

    let start = rig.at("the sound");
    let listener = rig.at("view from above");
    rig.drag(start, listener + vec2(start.distance(listener), 0.0));
    let [left, right] = ears(&mut rig, 1000.0);
    assert!(right > 3.5 * left, "{left} {right}");
    rig.ctrl(Key::Z);
    assert_eq!(rig.at("the sound"), start);

    rig.set("space distance", "50");
    assert_near(ears(&mut rig, 1000.0)[0], 0.5 / 50.0);
    assert!(rig.rect("view from above").contains(rig.at("the sound")));
    rig.click("level by distance");
    assert_near(ears(&mut rig, 1000.0)[0], 0.5 / rig.value("space distance"));
    assert_eq!(rig.text(), TONE);

    rig.click("Layers");
    assert_near(ears(&mut rig, 1000.0)[0], 0.5);
}

#[test]
fn the_curve_and_the_cone_are_edited_by_their_handles() {
    let mut rig = placed(TONE);
    rig.step(|rig| rig.drag_by("near handle", vec2(30.0, 0.0)));
    let near = rig.patch().rolloff.near;
    assert_near(ears(&mut rig, 1000.0)[0], 0.5 * near / 5.0);
    rig.step(|rig| rig.drag_by("far handle", vec2(-30.0, 0.0)));
    assert!(near > 1.0 && rig.patch().rolloff.far < 100.0);
    rig.step(|rig| rig.click("falloff Gentle"));
    let all_round = 0.5 * (near / 5.0).sqrt();

    rig.click("Cone");
    let source = rig.at("the sound");
    rig.drag(rig.at("heading handle"), source - vec2(0.0, 40.0));
    assert_near(ears(&mut rig, 1000.0)[0], 0.3 * all_round);
    rig.step(|rig| rig.drag(rig.at("inner angle handle"), source - vec2(40.0, 0.0)));
    rig.step(|rig| rig.drag(rig.at("outer angle handle"), source + vec2(0.0, 40.0)));
    let cone = rig.patch().rolloff.cone;
    assert_eq!((cone.inner, cone.outer), (180.0, 360.0));
}

#[test]
fn a_wall_takes_twelve_decibels_and_headphones_delay_the_far_ear() {
    let mut rig = placed(&TONE.replace("1000", "40"));
    rig.set("space occlusion", "100%");
    assert_near(ears(&mut rig, 40.0)[0], 0.1 / 4.0);
    rig.ctrl(Key::Z);

    rig.drag(rig.at("the sound"), rig.at("view from above") + vec2(50.0, 0.0));
    let lag = |rig: &mut Rig| {
        rig.listen_along(2);
        let rise =
            |ear: &[f32]| ear.windows(2).position(|pair| pair[0] <= 0.0 && pair[1] > 0.0).unwrap() as i32;
        let [left, right] = rig.listen_to_both();
        (rise(&left) - rise(&right)).rem_euclid(1200)
    };
    assert_eq!(lag(&mut rig), 0);
    rig.click("Headphones");
    // Sound takes about 0.7 ms to go round a head.
    assert!((24..48).contains(&lag(&mut rig)));
}

#[test]
fn a_fly_by_passes_from_left_to_right_with_its_doppler_shift() {
    let mut rig = placed(TONE);
    rig.click("Fly by");
    rig.set("space speed", "20");
    rig.key(Key::Escape);
    rig.click("Play");
    let pass = |rig: &mut Rig, quarters| {
        rig.listen_along(quarters);
        let [left, right] = rig.listen_to_both().map(|ear| ear.iter().fold(0.0, |peak: f32, x| peak.max(*x)));
        (rig.hear().0, left > right)
    };
    // 343 / (343 - 20) and 343 / (343 + 20), to the nearest 20 Hz.
    assert_eq!(pass(&mut rig, 2), (1060, true));
    assert_eq!(pass(&mut rig, 12), (940, false));
}

#[test]
fn a_distance_parameter_follows_the_place() {
    let text = TONE
        .replace("    nodes", "    params: {\"distance\": (default: 0, min: 0, max: 100)},\n    nodes")
        .replace("1000", "(by: \"$distance\", min: 1000, max: 5000, curve: Linear)");
    let mut rig = placed(&text);
    assert_eq!(rig.hear().0, 1200);
    rig.set("space distance", "25");
    assert_eq!(rig.hear().0, 2000);
}

#[test]
fn the_page_stays_clear_of_the_inspector_in_the_smallest_window() {
    let mut rig = placed(TONE);
    rig.harness.set_size(vec2(860.0, 520.0));
    rig.settle();
    for label in ["view from above", "Space"] {
        assert!(rig.rect(label).right() <= rig.rect("Canvas").right(), "{label}");
    }
}
