use std::f64::consts::{PI, TAU};

use patchcue_graph::Action;
use patchcue_tests::*;

use super::cue;

const WAVE: usize = 0;
const FREQUENCY: usize = 1;
const MUTE: usize = 2;

fn set(param: usize, value: f32, seconds: Option<f32>) -> Action {
    Action::Set { param, value, seconds }
}

#[test]
fn each_wave_has_its_harmonics_at_the_tones_gain() {
    for (wave, expected) in [
        ("sine", [1.0, 0.0, 0.0]),
        ("square", [4.0 / PI, 0.0, 4.0 / (3.0 * PI)]),
        ("saw", [2.0 / PI, 1.0 / PI, 2.0 / (3.0 * PI)]),
        ("triangle", [8.0 / (PI * PI), 0.0, 8.0 / (9.0 * PI * PI)]),
    ] {
        let samples = cue("tone/live", &format!(r#""wave": "{wave}""#)).rate(44_100).render(0.5);
        for (harmonic, amplitude) in (1..).zip(expected) {
            let found = amplitude_at(&samples, 44_100, 440.0 * f64::from(harmonic));
            assert!((found - 0.35 * amplitude).abs() < 1e-3, "harmonic {harmonic} of the {wave}");
        }
    }
}

#[test]
fn a_sweep_of_an_octave_a_second_is_smooth() {
    let frames = (1..=360).map(|frame| f64::from(frame) / 60.0);
    let rig = frames.fold(cue("tone/live", r#""frequency": 55"#).rate(44_100), |rig, t| {
        rig.at(t, set(FREQUENCY, 55.0 * t.exp2() as f32, None))
    });
    let samples = rig.render(6.2);
    for (tenth, part) in samples.chunks(4410).enumerate() {
        let highest = 55.0 * f64::exp2(0.1 * (tenth + 1) as f64);
        assert!(largest_step(part) < 0.35 * TAU * highest / 44_100.0 * 1.02 + 1e-3, "at {tenth} tenths");
    }
    assert!((strongest_hertz(&samples[268_000..], 44_100) - 3520.0).abs() < 1.0);
}

#[test]
fn switching_muting_and_releasing_do_not_click() {
    let rig = cue("tone/live", r#""frequency": 55"#).rate(44_100);
    let rig = rig.at(0.103, set(WAVE, 3.0, None)).at(0.204, set(MUTE, 1.0, None));
    let take = rig.at(0.305, set(MUTE, 0.0, None)).at(0.406, Action::Release).take(0.5);
    assert!(largest_step(&take.left) < 0.004);
    assert!(peak(&take.left[10_200..13_400]) == 0.0 && peak(&take.left[15_000..17_000]) > 0.34);
    assert!(take.ended.is_some());
}
