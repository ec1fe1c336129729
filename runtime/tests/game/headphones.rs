//! The head, against measurements of a real one.

use std::f64::consts::TAU;

use patchcue::{Pose, Settings, Speakers};

use crate::rig::*;

const ANYWHERE: &str = "rolloff: (near: 2, air: 0, doppler: 0)";
const FACING_FRONT: Pose =
    Pose { position: [0.0; 3], right: [1.0, 0.0, 0.0], forward: [0.0, 0.0, -1.0], up: [0.0, 1.0, 0.0] };

/// Of Gardner and Martin's KEMAR: degrees from the front, the far ear's delay in ms below 1.5 kHz, and
/// its loss in dB in the octaves from 125 Hz to 8 kHz.
const KEMAR: [(f64, f64, [f64; 7]); 7] = [
    (20.0, 0.18, [0.8, 1.5, 2.7, 4.1, 5.5, 6.3, 9.8]),
    (40.0, 0.38, [1.4, 2.6, 4.5, 8.4, 8.3, 11.6, 16.7]),
    (70.0, 0.66, [2.0, 3.5, 5.3, 6.7, 16.1, 14.0, 24.9]),
    (90.0, 0.70, [2.0, 3.6, 5.5, 5.9, 8.0, 9.2, 19.1]),
    (110.0, 0.66, [1.7, 3.4, 5.8, 8.0, 17.2, 10.9, 24.5]),
    (140.0, 0.34, [1.3, 2.5, 5.7, 9.3, 7.2, 7.7, 8.6]),
    (160.0, 0.16, [0.7, 1.4, 3.6, 4.2, 4.1, 3.7, 0.1]),
];

fn place(degrees: f64, elevation: f64) -> [f32; 3] {
    let [round, up] = [degrees, elevation].map(f64::to_radians);
    [round.sin() * up.cos(), up.sin(), -round.cos() * up.cos()].map(|part| 2.0 * part as f32)
}

fn game(rate: u32, patch: &str) -> Game {
    let game =
        Game::with(Settings { rate, speakers: Speakers::Headphones, ..Settings::default() }, &[("a", patch)]);
    game.audio.set_listener(FACING_FRONT);
    game
}

/// Each ear's response, as the differences of its response to a step.
fn responses(rate: u32, position: [f32; 3]) -> [Vec<f64>; 2] {
    let mut game = game(rate, &steady(ANYWHERE));
    game.audio.sound("a").set("level", 0.1).at(0.001).position(position).play().unwrap();
    game.run(0.02);
    [game.left, game.right]
        .map(|ear| ear.windows(2).map(|pair| 10.0 * f64::from(pair[1] - pair[0])).collect())
}

/// As a magnitude and a phase.
fn at_frequency(response: &[f64], hz: f64, rate: u32) -> (f64, f64) {
    let turn = |frame: usize| TAU * hz * frame as f64 / f64::from(rate);
    let sum =
        |wave: fn(f64) -> f64| response.iter().enumerate().map(|(at, x)| x * wave(turn(at))).sum::<f64>();
    let (real, imaginary) = (sum(f64::cos), -sum(f64::sin));
    (real.hypot(imaginary), imaginary.atan2(real))
}

fn octave_level(response: &[f64], centre: f64, rate: u32) -> f64 {
    let hz = |step: u32| centre * (1.0 + (f64::from(step) + 0.5) / 24.0) / 2f64.sqrt();
    10.0 * ((0..24).map(|step| at_frequency(response, hz(step), rate).0.powi(2)).sum::<f64>() / 24.0).log10()
}

/// The lag in ms at which two responses agree best below 1.5 kHz.
fn delay(near: &[f64], far: &[f64], rate: u32) -> f64 {
    let bins = (1..=30).map(|bin| f64::from(bin) * 50.0);
    let bins = Vec::from_iter(bins.map(|hz| (hz, at_frequency(near, hz, rate), at_frequency(far, hz, rate))));
    let agreement = |ms: f64| -> f64 {
        bins.iter()
            .map(|(hz, near, far)| near.0 * far.0 * (far.1 - near.1 + TAU * hz * ms / 1000.0).cos())
            .sum()
    };
    (-100..100)
        .map(|step| f64::from(step) / 100.0)
        .max_by(|&a, &b| agreement(a).total_cmp(&agreement(b)))
        .unwrap()
}

#[test]
fn time_and_level_differences_follow_a_measured_heads_on_both_sides_at_any_rate() {
    for (rate, side) in [(48_000, 1.0), (44_100, -1.0), (96_000, 1.0)] {
        for (degrees, ms, losses) in KEMAR {
            let [left, right] = responses(rate, place(side * degrees, 0.0));
            let (near, far) = if side > 0.0 { (right, left) } else { (left, right) };
            assert_near(delay(&near, &far, rate), ms, 0.1);
            for (octave, loss) in (0..).zip(losses) {
                let centre = 125.0 * 2f64.powi(octave);
                assert_near(octave_level(&near, centre, rate) - octave_level(&far, centre, rate), loss, 4.0);
            }
        }
    }
}

#[test]
fn the_front_is_uncoloured_and_behind_and_above_differ_from_it() {
    let levels = |position| {
        let [left, right] = responses(48_000, position);
        [500.0, 1000.0, 2000.0, 4000.0, 8000.0].map(|hz| {
            assert_near(octave_level(&left, hz, 48_000), octave_level(&right, hz, 48_000), 0.01);
            octave_level(&left, hz, 48_000)
        })
    };
    let [front, behind, above] = [place(0.0, 0.0), place(180.0, 0.0), place(0.0, 90.0)].map(levels);
    let apart = |a: [f64; 5], b: [f64; 5]| (0..5).map(|at| (a[at] - b[at]).abs()).fold(0.0, f64::max);
    assert!(apart(front, [0.0; 5]) < 0.5, "{front:?}");
    let least = apart(front, behind).min(apart(front, above)).min(apart(behind, above));
    assert!(least > 2.5, "{behind:?} and {above:?}");
}

#[test]
fn a_source_that_circles_or_jumps_makes_no_step_on_any_speakers() -> Outcome {
    for speakers in [Speakers::Headphones, Speakers::Stereo, Speakers::Surround51] {
        let mut game = game(48_000, &tone(ANYWHERE));
        game.audio.set_speakers(speakers);
        let voice = game.audio.sound("a").set("hz", 300).gain(0.5).position(place(0.0, 0.0)).play()?;
        for frame in 1..=180 {
            game.run(1.0 / 60.0);
            // Round, over the top, and then from side to side.
            let degrees = f64::from(frame) * 6.0;
            voice.set_position(match frame {
                ..60 => place(degrees, 0.0),
                60..120 => place(20.0, degrees),
                _ => place(f64::from(frame / 10 % 2) * 180.0 + 90.0, 0.0),
            });
        }
        // A step of one hundredth of the near ear's tone would be 0.0035.
        for ear in [&game.left, &game.right] {
            let found = [&ear[2000..47_000], &ear[50_000..95_000], &ear[95_000..]]
                .map(|part| roughness(part, 300.0, RATE));
            assert!(found[0] < 0.0015 && found[1] < 0.0015 && found[2] < 0.004, "{speakers:?}: {found:?}");
        }
    }
    Ok(())
}

#[test]
fn a_change_of_speakers_while_sounds_play_makes_no_step() -> Outcome {
    let mut game = game(48_000, &tone(ANYWHERE));
    game.audio.sound("a").set("hz", 300).gain(0.5).position(place(120.0, 10.0)).play()?;
    for speakers in [Speakers::Stereo, Speakers::Surround71, Speakers::Headphones, Speakers::Surround51] {
        game.run(0.1);
        game.audio.set_speakers(speakers);
        game.run(0.1);
        assert!(peak(&game.right[game.right.len() - 500..]) > 0.1);
    }
    assert!(
        roughness(&game.left[2000..], 300.0, RATE).max(roughness(&game.right[2000..], 300.0, RATE)) < 0.0025
    );
    Ok(())
}
