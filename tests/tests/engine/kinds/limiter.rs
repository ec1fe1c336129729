use patchcue_nodes::BLOCK;
use patchcue_tests::*;

use super::delay::{fed, hiss, on_sine};

#[test]
fn what_is_under_the_ceiling_only_comes_late() {
    let input = hiss(0.1);
    let out = fed("Limiter()", &input).render(0.2);
    assert_close(&out[BLOCK..][..input.len()], &input, -120.0, "the noise");
}

#[test]
fn no_sample_passes_the_ceiling_and_both_sides_share_a_gain() {
    let left = Vec::from_iter(hiss(0.5).iter().map(|x| (4.0 * x).powi(9)));
    let right = vec![0.1; left.len()];
    for rate in [8000, 48_000, 192_000] {
        let take = fed("Limiter(ceiling: -6, drive: 6)", &[])
            .feed(&left, &right)
            .rate(rate)
            .take(24_000.0 / f64::from(rate));
        assert!((-6.1..-5.999).contains(&db(peak(&take.left))), "{} at {rate} Hz", peak(&take.left));
        let expected =
            Vec::from_iter(left.iter().zip(&take.right[BLOCK..]).map(|(left, right)| left * right / 0.1));
        assert_close(&take.left[BLOCK..], &expected, -80.0, "the left");
    }
}

#[test]
fn deep_bass_is_turned_down_and_not_bent() {
    let out = on_sine("Limiter(drive: 20, ceiling: 0)", 30.0, 1.0).render(1.5).split_off(24_000);
    assert!(db(amplitude_at(&out, 48_000, 30.0)).abs() < 0.05);
    assert!(db(band_rms(&out, 48_000, 50.0, 20_000.0)) < -70.0);
}

#[test]
fn it_recovers_by_its_time_constant_after_the_hold() {
    let mut input = vec![0.01; 48_000];
    input[1000] = 2.0;
    let out = fed("Limiter(ceiling: 0, release: 0.2)", &input).render(1.0);
    let reduction = |seconds: f64| 1.0 - f64::from(out[1280 + (seconds * 48e3) as usize]) / 0.01;
    assert!((reduction(0.02) - 0.5).abs() < 1e-3);
    assert!((reduction(0.23) - 0.5 * f64::exp(-1.0)).abs() < 0.01, "{}", reduction(0.23));
}
