use std::f64::consts::{PI, TAU};

use patchcue_graph::Action;
use patchcue_tests::*;

use super::{cue, falling, filtered_hiss, glide};

/// The amplitude of each harmonic of a wave, from its Fourier series.
type Series = fn(u32) -> f64;
const SINE: Series = |n| f64::from(n == 1);
const SQUARE: Series = |n| f64::from(n % 2) * 4.0 / (PI * f64::from(n));
const SAW: Series = |n| if n % 2 == 1 { 2.0 } else { -2.0 } / (PI * f64::from(n));
const TRIANGLE: Series = |n| [0.0, 8.0, 0.0, -8.0][n as usize % 4] / (PI * f64::from(n)).powi(2);

fn blip(series: Series, from: f64, to: f64, length: f64, peak: f64) -> Vec<f64> {
    let mut turns = 0.0;
    sampled(length, 48_000, |t| {
        let hertz = glide(from, to, length, t);
        let harmonics = 1..=(20_000.0 / hertz) as u32;
        let wave: f64 = harmonics.map(|n| series(n) * (TAU * f64::from(n) * turns).sin()).sum();
        turns += hertz / 48_000.0;
        wave * glide(peak, 1e-4, length, t)
    })
}

fn bang(hertz: f64, length: f64, peak: f64) -> Vec<f64> {
    falling(&filtered_hiss(false, hertz, 1.122, length), peak)
}

#[track_caller]
fn assert_plays(name: &str, expected: &[f64], limit_db: f64) {
    let take = cue(&format!("arcade/{name}"), "").take(1.0);
    assert_close(&take.left[..expected.len()], expected, limit_db, name);
    assert!((take.ended.unwrap() - expected.len() as f64 / 48_000.0).abs() < 0.012, "{name}");
}

#[test]
fn bangs_and_blips_match_their_recipes() {
    assert_plays("bang_large", &bang(380.0, 0.55, 0.5), -80.0);
    assert_plays("bang_medium", &bang(700.0, 0.38, 0.4), -80.0);
    assert_plays("bang_small", &bang(1300.0, 0.22, 0.3), -80.0);
    assert_plays("thud", &bang(220.0, 0.12, 0.22), -80.0);
    assert_plays("hyperspace", &blip(SINE, 1400.0, 180.0, 0.18, 0.05), -70.0);
    assert_plays("wave_clear", &blip(TRIANGLE, 440.0, 720.0, 0.16, 0.06), -50.0);

    let mut death = bang(300.0, 0.8, 0.55);
    death.iter_mut().zip(blip(SAW, 300.0, 40.0, 0.7, 0.18)).for_each(|(sum, blip)| *sum += blip);
    // The two differ in how they roll off the top of the band.
    assert_plays("ship_death", &death, -28.0);
}

#[test]
fn fire_is_its_blip_a_little_out_of_tune() {
    let mut detunes = Vec::new();
    for seed in 0..3 {
        let samples = cue("arcade/fire", "").seed(seed).render(0.12);
        let expected = |series, ratio: f64| blip(series, 660.0 * ratio, 120.0 * ratio, 0.12, 0.05);
        // The 20th fall through zero comes after 19.5 turns, which tells the pitch.
        let fall = (1..samples.len()).filter(|&n| samples[n - 1] > 0.0 && samples[n] <= 0.0).nth(19).unwrap();
        let frames = fall as f64 + f64::from(samples[fall] / (samples[fall - 1] - samples[fall]));
        let hertz = |frame: f64| glide(660.0, 120.0, 0.12, frame / 48_000.0);
        let ratio = 19.5 / ((660.0 - hertz(frames)) * 0.12 / f64::ln(5.5));
        assert_close(&samples, &expected(SQUARE, ratio), -25.0, "fire");
        detunes.push(1200.0 * ratio.log2());
    }
    assert!(detunes.iter().all(|cents| cents.abs() < 51.0) && (detunes[0] - detunes[1]).abs() > 1.0);
}

#[test]
fn thrust_rises_holds_and_falls_on_release() {
    let take = cue("arcade/thrust", "").at(0.5, Action::Release).take(1.0);
    let mut hiss = filtered_hiss(false, 220.0, 1.122, 0.58).into_iter();
    let expected = sampled(0.58, 48_000, |t| {
        hiss.next().unwrap()
            * if t < 0.5 { glide(1e-4, 0.05, 0.05, t) } else { glide(0.05, 1e-4, 0.08, t - 0.5) }
    });
    assert_close(&take.left[..expected.len()], &expected, -80.0, "thrust");
    assert!((take.ended.unwrap() - 0.58).abs() < 0.012);
}

#[test]
fn the_extra_life_jingle_climbs_its_chord() {
    let samples = cue("arcade/extra_life", "").render(0.32);
    for (note, hertz) in samples.chunks(3840).zip([659.25, 783.99, 1046.5, 1318.51]) {
        assert!((strongest_hertz(note, 48_000) - hertz).abs() < 1.0, "{hertz}");
    }
}
