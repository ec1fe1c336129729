use std::f64::consts::{PI, TAU};

use patchcue_nodes::Clip;
use patchcue_tests::*;

fn clip(rate: u32, seconds: f64, wave: impl FnMut(f64) -> f64) -> Clip {
    let samples: Vec<_> = sampled(seconds, rate, wave).iter().map(|&x| x as f32).collect();
    Clip::new(rate as f32, &samples, None)
}

fn grains(fields: &str, source: Clip) -> Rig {
    Rig::nodes(&format!(r#""clip": File(path: "a.wav"), "out": Grains(source: "clip", {fields})"#))
        .clip("a.wav", source)
}

fn hann(part: f64) -> f64 {
    if (0.0..1.0).contains(&part) { (PI * part).sin().powi(2) } else { 0.0 }
}

#[test]
fn a_cloud_matches_a_plain_sum_of_grains() {
    let wave = |t: f64| (TAU * (200.0 * t + 300.0 * t * t)).sin();
    for semitones in [0.0, 3.0, -17.0, 9.0, 30.0] {
        let speed = f64::exp2(semitones / 12.0);
        let expected = sampled(0.4, 48_000, |t| {
            let grain = |n: i32| {
                let onset = f64::from(n) / 170.0;
                let start = ((0.9 + 0.7 * (onset * 48_000.0 + 1e-6).floor() / 48_000.0).fract()
                    * (1.0 - 0.03 * speed)
                    * 44_100.0
                    + 0.499)
                    .floor();
                hann((t - onset) / 0.03) * wave(start / 44_100.0 + (t - onset) * speed)
            };
            (0..70).map(grain).sum::<f64>() / f64::sqrt(170.0 * 0.03 * 0.375)
        });
        let fields = format!("density: 170, scatter: 0, position: 0.9, drift: 0.7, pitch: {semitones}");
        for rig in grains(&fields, clip(44_100, 1.0, wave)).at_every_level() {
            assert_close(&rig.render(0.4), &expected, -60.0, &format!("{semitones} semitones"));
        }
    }
}

#[test]
fn hann_grains_at_half_overlap_sum_to_one() {
    for (rate, size) in [(48_000, 0.02), (44_100, 0.0137), (8000, 0.05), (192_000, 0.001)] {
        let samples = grains(&format!("size: {size}, density: {}", 2.0 / size), clip(48_000, 0.5, |_| 1.0))
            .rate(rate)
            .render(0.5);
        assert!(
            samples[rate as usize / 10..].iter().all(|x| (x - 1.0).abs() < 1e-4),
            "{size} s at {rate} Hz"
        );
    }
}

#[test]
fn a_gaussian_grain_has_its_shape() {
    let samples = grains("size: 0.1, density: 1, window: Gaussian", clip(48_000, 0.5, |_| 1.0)).render(0.1);
    assert_close(
        &samples,
        &sampled(0.1, 48_000, |t| f64::exp(-4.5 * (t / 0.05 - 1.0).powi(2))),
        -35.0,
        "window",
    );
}

#[test]
fn a_denser_cloud_is_not_louder_and_stops_at_256_grains() {
    for fields in [
        "density: 200",
        "density: 2000, jitter: 1",
        "density: 20000, size: 0.1",
        "density: 500, window: Gaussian",
    ] {
        let rig = Rig::nodes(&format!(
            r#""hiss": Noise(), "clip": Capture(input: "hiss", length: 4), "out": Grains(source: "clip", scatter: 1, {fields})"#
        ));
        let error = db(rms(&rig.render(1.0)[9600..]) * 3f64.sqrt());
        assert!(error.abs() < 1.0, "{fields}: {error} dB");
    }
    // Onsets are 50 µs apart, so the first 256 grains are all that sound for a second.
    let samples = grains("density: 20000, size: 1", clip(48_000, 2.0, |_| 1.0)).render(0.6);
    let expected =
        (0..256).map(|n| hann(0.5 - f64::from(n) / 20_000.0)).sum::<f64>() / f64::sqrt(256.0 * 0.375);
    assert!((f64::from(samples[24_000]) / expected - 1.0).abs() < 1e-4);
}

#[test]
fn grains_start_only_as_the_integral_of_density_passes_whole_numbers() {
    let rig = Rig::nodes(
        r#""one": Capture(input: 1), "out": Grains(source: "one", size: 0.01, density: "rate"),
        "rate": Envelope(segments: [Hold(time: 0.1), Line(to: 40, time: 0.5), Step(to: 0)])"#,
    );
    let take = rig.take(1.0);
    let expected = sampled(1.0, 48_000, |t| {
        (0..10).map(|n| hann((t - 0.1 - f64::sqrt(f64::from(n) / 40.0)) / 0.01)).sum()
    });
    assert_close(&take.left, &expected, -40.0, "onsets");
    assert!(take.ended.unwrap() < 0.62);
}

#[test]
fn a_short_clip_is_read_round_and_round() {
    let samples = grains(
        "size: 0.2, density: 1, scatter: 0, position: 0, pitch: 7",
        clip(48_000, 0.002, |t| (TAU * 500.0 * t).sin()),
    )
    .render(0.2);
    let expected = sampled(0.2, 48_000, |t| hann(t / 0.2) * (TAU * 500.0 * f64::exp2(7.0 / 12.0) * t).sin());
    assert_close(&samples, &expected, -60.0, "looped");
}

#[test]
fn a_grain_pitched_past_the_nyquist_frequency_does_not_alias() {
    let samples = grains("pitch: 24", clip(48_000, 0.5, |t| (TAU * 10_000.0 * t).sin())).render(0.3);
    assert!(db(peak(&samples)) < -60.0);
}

#[test]
fn morph_picks_whole_grains_in_proportion() {
    for (amount, shares) in
        [(0.0, [1.0, 0.0, 0.0]), (0.15, [0.7, 0.3, 0.0]), (0.75, [0.0, 0.5, 0.5]), (1.0, [0.0, 0.0, 1.0])]
    {
        let rig = Rig::nodes(&format!(
            r#""a": Capture(input: 1), "b": Capture(input: 2), "c": Capture(input: 3),
            "pick": Morph(sources: ["a", "b", "c"], amount: {amount}), "out": Grains(source: "pick", size: 0.001, density: 500)"#
        ));
        let peaks: Vec<_> = rig.render(4.0).chunks(96).map(peak).collect();
        assert!(peaks.iter().all(|peak| (peak - peak.round()).abs() < 1e-3), "a grain is never a blend");
        for (level, share) in (1..).zip(shares) {
            let found = peaks.iter().filter(|peak| peak.round() as u8 == level).count() as f64 / 2000.0;
            assert!(
                (found - share).abs() <= if share % 1.0 == 0.0 { 0.0 } else { 0.04 },
                "{found} of clip {level} at {amount}"
            );
        }
    }
}

#[test]
fn spread_pans_each_grain_at_constant_power() {
    let rig = grains("size: 0.001, density: 500, spread: 1", clip(48_000, 0.5, |_| 1.0));
    let take = rig.take(0.5);
    let peaks: Vec<_> = take
        .left
        .chunks(96)
        .zip(take.right.chunks(96))
        .map(|(left, right)| (peak(left), peak(right)))
        .collect();
    assert!(peaks.iter().all(|(left, right)| (left * left + right * right - 2.0).abs() < 1e-3));
    assert!(peaks.iter().any(|peaks| peaks.0 < 0.1) && peaks.iter().any(|peaks| peaks.1 < 0.1));
    assert!(!grains("spread: 0", clip(48_000, 0.5, |_| 1.0)).try_plan().unwrap().is_stereo());
}

#[test]
fn a_capture_has_seed_zero_and_keeps_its_channels() {
    let wide = r#""hiss": Noise(), "wide": Pan(input: "hiss", pan: 0.5)"#;
    let source = Rig::nodes(&format!(r#"{wide}, "out": Gain(input: "wide")"#)).take(0.1);
    let rig = Rig::nodes(&format!(
        r#"{wide}, "clip": Capture(input: "wide", length: 0.1), "out": Grains(source: "clip", size: 0.1, density: 1)"#
    ));
    let take = rig.seed(5).take(0.1);
    for (grain, source) in [(take.left, source.left), (take.right, source.right)] {
        let expected: Vec<_> =
            (0..).zip(source).map(|(n, x)| f64::from(x) * hann(f64::from(n) / 4800.0)).collect();
        assert_close(&grain, &expected, -80.0, "captured");
    }
}

#[test]
fn the_band_is_flat_to_17_khz_at_any_pitch_and_aliases_are_60_db_down() {
    let whole_grain: Vec<_> = (0..4800).map(|n| hann(f64::from(n) / 4800.0) as f32).collect();
    let full = amplitude_at(&whole_grain, 48_000, 0.0) / 2.0;
    for hertz in [1013.0, 5003.0, 9001.0, 13_000.0, 16_001.0, 19_001.0] {
        for semitones in [-19.0, -5.0, -0.1, 0.1, 4.9, 5.0, 7.0, 11.9, 12.1, 17.0, 23.9, 24.1, 31.0] {
            let source = clip(48_000, 1.0, |t| (TAU * hertz * t).sin());
            let out = grains(&format!("size: 0.1, density: 1, pitch: {semitones}"), source).render(0.1);
            let wanted = hertz * f64::exp2(semitones / 12.0);
            let bins = spectrum(&out).into_iter().enumerate();
            let strays = bins.filter(|(bin, _)| (*bin as f64 * 10.0 - wanted).abs() > 80.0);
            let worst = db(strays.map(|(_, amplitude)| amplitude).fold(0.0, f64::max) / full);
            assert!(worst < -60.0, "{hertz} Hz by {semitones}: {worst} dB");
            let level = db(amplitude_at(&out, 48_000, wanted) / full);
            assert!(wanted > 17_500.0 || level.abs() < 0.2, "{hertz} Hz by {semitones} is at {level} dB");
        }
    }
}

#[test]
fn what_folds_back_from_a_slight_rise_is_too_high_to_hear() {
    for rate in [32_000, 44_100, 48_000, 96_000] {
        for semitones in [0.5, 1.4, 2.6, 2.8, 3.1] {
            let hertz = 0.47 * f64::from(rate);
            let source = clip(rate, 1.0, |t| (TAU * hertz * t).sin());
            let out =
                grains(&format!("size: 0.1, density: 1, pitch: {semitones}"), source).rate(rate).render(0.1);
            // The window's own level is a half.
            let heard = band_rms(&out, rate, 20.0, hertz.min(19_900.0));
            assert!(db(heard / 0.5) < -55.0, "{semitones} semitones at {rate}: {} dB", db(heard));
        }
    }
}
