use patchcue_tests::*;

use super::delay::{fed, hiss, on_sine};

#[test]
fn a_tone_moves_by_its_ratio_and_stays_pure() {
    for (pitch, hertz, rate) in [
        (7.0, 440.0, 48_000),
        (12.0, 93.0, 48_000),
        (-24.0, 1234.0, 44_100),
        (-5.0, 300.0, 8000),
        (3.0, 200.0, 192_000),
    ] {
        let rig = on_sine(&format!("PitchShifter(pitch: {pitch})"), hertz, 0.5);
        let out = rig.rate(rate).render(1.2).split_off(rate as usize / 5);
        let expected = hertz * f64::exp2(pitch / 12.0);
        let cents = 1200.0 * (strongest_hertz(&out, rate) / expected).log2();
        let rest =
            band_rms(&out, rate, 0.0, expected - 6.0).hypot(band_rms(&out, rate, expected + 6.0, 3900.0));
        assert!(cents.abs() < 2.0, "{cents} cents for {pitch}");
        assert!(db(rest / rms(&out)) < -35.0, "{} dB beside {expected} Hz", db(rest / rms(&out)));
        assert!(db(rms(&out) * 8f64.sqrt()).abs() < 0.1);
    }
}

#[test]
fn what_would_pass_half_the_rate_is_left_out() {
    let out = on_sine("PitchShifter(pitch: 12)", 16_000.0, 1.0).render(0.5);
    assert!(db(rms(&out[9600..])) < -70.0);
}

#[test]
fn noise_keeps_its_length_and_its_level() {
    let input = hiss(1.0);
    for pitch in [-12.0, 5.0] {
        let out = fed(&format!("PitchShifter(pitch: {pitch})"), &input).render(1.5);
        let seconds = out.iter().rposition(|x| x.abs() > 0.01).unwrap() as f64 / 48e3;
        assert!((1.0..1.07).contains(&seconds), "{seconds} s");
        let band =
            |samples: &[f32], ratio: f64| band_rms(&samples[4800..48_000], 48_000, 0.0, 12_000.0 * ratio);
        assert!(db(band(&out, f64::exp2(pitch / 12.0)) / band(&input, 1.0)).abs() < 0.7);
    }
}

#[test]
fn a_pitch_that_leaps_about_never_clicks() {
    let out = Rig::nodes(
        r#""in": Oscillator(frequency: 150, gain: 0.5), "beat": Clock(rate: 37), "dice": Random(trigger: "beat", min: -40, max: 30),
        "out": PitchShifter(input: "in", pitch: "dice")"#,
    )
    .render(4.0);
    let steepest = 0.5 * std::f64::consts::TAU * 300.0 / 48e3;
    assert!(largest_step(&out[4800..]) < 1.1 * steepest, "{}", largest_step(&out[4800..]) / steepest);
}
