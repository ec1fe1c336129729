use std::f64::consts::PI;

use patchcue_graph::Action;
use patchcue_tests::*;
use realfft::num_complex::Complex64;

use super::delay::on_sine;

#[test]
fn a_faint_signal_gets_the_analogue_response() {
    for (mode, cutoff, resonance, rate) in [
        ("Lowpass", 1000.0, 0.0, 48_000),
        ("Lowpass", 300.0, 0.9, 8000),
        ("Lowpass", 6000.0, 0.7, 44_100),
        ("Bandpass", 1000.0, 0.5, 96_000),
        ("Highpass", 2000.0, 0.8, 48_000),
    ] {
        for hertz in [0.25 * cutoff, cutoff, 2.0 * cutoff] {
            let warped = |hertz: f64| (PI * hertz / f64::from(2 * rate)).tan();
            let s = Complex64::new(0.0, warped(hertz) / warped(cutoff));
            let above = match mode {
                "Lowpass" => Complex64::from(1.0 + 2.0 * resonance),
                "Bandpass" => 4.0 * s * s,
                _ => s.powi(4),
            };
            let expected = (above / ((1.0 + s).powi(4) + 4.0 * resonance)).norm();
            let node = format!("Ladder(mode: {mode}, frequency: {cutoff}, resonance: {resonance})");
            let out = on_sine(&node, hertz, 0.002).rate(rate).render(0.5).split_off(rate as usize / 4);
            let error = db(amplitude_at(&out, rate, hertz) / 0.002 / expected);
            assert!(error.abs() < 0.25, "{node} at {hertz} Hz: {error} dB");
        }
    }
}

#[test]
fn it_whistles_in_tune_until_it_is_released() {
    for (hertz, rate, pitch) in [(110.0, 48_000, 1.0), (3000.0, 22_050, 1.0), (5000.0, 48_000, 2.0)] {
        let rig = Rig::nodes(&format!(
            r#""tick": Clock(count: 1), "out": Ladder(input: "tick", frequency: {hertz}, resonance: 1.1)"#
        ));
        let take = rig.rate(rate).pitch_ratio(pitch).at(1.5, Action::Release).take(2.0);
        let tone = &take.left[rate as usize..][..rate as usize / 2];
        let cents = 1200.0 * (strongest_hertz(tone, rate) / (hertz * f64::from(pitch))).log2();
        assert!(cents.abs() < 5.0 && (0.3..1.0).contains(&peak(tone)), "{cents} cents, {}", peak(tone));
        assert!(take.ended.unwrap() < 1.55);
    }
}

#[test]
fn drive_adds_harmonics_and_few_aliases() {
    let out = on_sine("Ladder(frequency: 15000, drive: 18)", 2100.0, 0.5).render(1.1).split_off(4800);
    let bins = spectrum(&out);
    let is_alias = |hertz: &usize| (10..2090).contains(&(hertz % 2100));
    let worst = (0..16_000).filter(is_alias).map(|hertz| bins[hertz]).fold(0.0, f64::max);
    assert!(
        db(bins[6300] / bins[2100]) > -20.0 && db(worst / bins[2100]) < -60.0,
        "{}",
        db(worst / bins[2100])
    );
}
