use patchcue_tests::*;
use realfft::RealFftPlanner;

use super::cue;

/// The highest correlation of a sound with itself, at any lag from 50 ms to half its length.
fn repetition(samples: &[f32]) -> f32 {
    let mut planner = RealFftPlanner::<f32>::new();
    let size = (2 * samples.len()).next_power_of_two();
    let mut padded = samples.to_vec();
    padded.resize(size, 0.0);
    let forward = planner.plan_fft_forward(size);
    let mut bins = forward.make_output_vec();
    forward.process(&mut padded, &mut bins).unwrap();
    bins.iter_mut().for_each(|bin| *bin = bin.norm_sqr().into());
    planner.plan_fft_inverse(size).process(&mut bins, &mut padded).unwrap();
    peak(&padded[2400..samples.len() / 2]) as f32 / padded[0]
}

fn hiss(name: &str, param: &str, value: f32) -> f64 {
    let samples = cue(name, &format!(r#""{param}": {value}"#)).render(3.0);
    db(band_rms(&samples, 48_000, 8000.0, 20_000.0) / rms(&samples))
}

#[test]
fn the_data_wall_does_not_loop_in_20_seconds() {
    let samples = cue("texture/data_wall", "").render(20.0);
    assert!(repetition(&samples) < 0.05, "{}", repetition(&samples));
    assert!(repetition(&samples[48_000..144_000].repeat(3)) > 0.6, "the measure misses a loop");
}

#[test]
fn a_damaged_shield_is_harsher() {
    let levels = [0.0, 0.4, 1.0].map(|damage| hiss("texture/shield", "damage", damage));
    assert!(levels.is_sorted() && levels[2] > levels[0] + 6.0, "{levels:?}");
}

#[test]
fn the_voice_dissolves_into_static() {
    let levels = [0.0, 0.2, 0.6, 1.0].map(|amount| hiss("texture/dissolve", "amount", amount));
    assert!(levels.is_sorted() && levels[0] < -40.0 && levels[3] > -5.0, "{levels:?}");
    let pitch = strongest_hertz(&cue("texture/dissolve", r#""amount": 0"#).render(0.4), 48_000);
    assert!((pitch / 200.0 - (pitch / 200.0).round()).abs() < 0.05, "{pitch}");
}

#[test]
fn the_derelict_is_low_and_swells_slowly() {
    let samples = cue("texture/derelict", "").render(20.0);
    assert!(band_rms(&samples, 48_000, 20.0, 1000.0) > 0.9 * rms(&samples));
    let mut levels: Vec<_> = samples.chunks(48_000).skip(1).map(|second| db(rms(second))).collect();
    levels.sort_by(f64::total_cmp);
    assert!((3.0..15.0).contains(&(levels[18] - levels[0])), "{levels:?}");
}

#[test]
fn no_two_roars_are_alike() {
    let [first, second] = [1, 2].map(|seed| cue("texture/roar", "").seed(seed).take(3.0));
    assert!(error_db(&first.left, &second.left) > 0.0);
    assert!((first.ended.unwrap() - second.ended.unwrap()).abs() > 0.02);
}
