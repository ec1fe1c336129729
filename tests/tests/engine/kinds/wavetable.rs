//! `Wavetable` and `Harmonics`.

use std::f64::consts::TAU;

use patchcue_nodes::Clip;
use patchcue_tests::*;

/// A saw and then a square, each of `frames`, with the harmonics under a quarter of that.
fn saw_and_square(frames: usize) -> Clip {
    let wave = |stride: usize| {
        (0..frames).map(move |n| {
            let sine = |k: usize| (TAU * (k * n) as f64 / frames as f64).sin() / k as f64;
            0.5 * (1..frames / 4).step_by(stride).map(sine).sum::<f64>() as f32
        })
    };
    Clip::new(44_100.0, &Vec::from_iter(wave(1).chain(wave(2))), None)
}

fn table(frames: usize, settings: &str) -> Rig {
    Rig::nodes(&format!(
        r#""clip": File(path: "a.wav"), "out": Wavetable(source: "clip", waves: 2, {settings})"#
    ))
    .clip("a.wav", saw_and_square(frames))
}

#[test]
fn it_blends_the_harmonics_of_its_waves_and_adds_no_other_tone() {
    for (frames, hertz, rate) in
        [(2048, 53, 48_000), (600, 443, 44_100), (2048, 3001, 48_000), (256, 301, 8000)]
    {
        let bins =
            spectrum(&table(frames, &format!("frequency: {hertz}, position: 0.25")).rate(rate).render(1.0));
        for k in (1..).take_while(|k| k * hertz < rate as usize / 3) {
            let expected = 0.5 / k as f64 * if k % 2 == 0 { 0.75 } else { 1.0 };
            assert!(
                db(bins[k * hertz] / expected).abs() < 0.3,
                "harmonic {k} of {hertz} Hz: {}",
                bins[k * hertz]
            );
        }
        let is_between = |bin: &usize| (6..hertz - 5).contains(&(bin % hertz));
        let worst = (0..bins.len()).filter(is_between).map(|bin| bins[bin]).fold(0.0, f64::max);
        assert!(db(worst / bins[hertz]) < -75.0, "{} dB beside {hertz} Hz", db(worst / bins[hertz]));
    }
}

#[test]
fn a_sweep_leaves_nothing_under_its_pitch() {
    let sweep = r#"frequency: "rise"), "rise": Envelope(start: 1000, segments: [Exp(to: 9000, time: 0.5)]"#;
    let out = table(2048, sweep).render(0.5);
    assert!(db(band_rms(&out, 48_000, 0.0, 800.0) / rms(&out)) < -75.0);
}

#[test]
fn a_capture_plays_as_the_tone_that_it_took() {
    for rate in [22_050, 48_000, 96_000] {
        let rig = Rig::nodes(
            r#""tone": Harmonics(levels: [0.5, 0, -0.25], frequency: 200), "clip": Capture(input: "tone", length: 0.04),
            "out": Wavetable(source: "clip", waves: 8, frequency: 300, position: 0.6)"#,
        );
        let expected =
            sampled(0.1, rate, |t| 0.5 * (TAU * 450.0 * t).sin() - 0.25 * (TAU * 1350.0 * t).sin());
        assert_close(&rig.rate(rate).pitch_ratio(1.5).render(0.1), &expected, -60.0, "the tone");
    }
}

#[test]
fn a_clip_that_is_no_cycle_is_explained() {
    let rig = Rig::nodes(
        r#""tone": Oscillator(), "clip": Capture(input: "tone"), "out": Wavetable(source: "clip")"#,
    );
    assert!(rig.try_plan().unwrap_err().to_string().contains("set `waves`"));
}

#[test]
fn listed_harmonics_are_their_sum_of_sines_up_to_half_the_rate() {
    let levels = Vec::from_iter((1..=64).map(|k| 0.3 / f64::from(k)));
    let out = Rig::nodes(&format!(r#""out": Harmonics(levels: {levels:?}, frequency: 3000)"#)).render(0.05);
    let sines = |t: f64| (1..=7).map(|k| levels[k - 1] * (TAU * 3000.0 * k as f64 * t).sin()).sum();
    assert_close(&out, &sampled(0.05, 48_000, sines), -70.0, "seven harmonics");
}
