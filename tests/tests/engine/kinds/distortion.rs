//! Waveshaper, crusher and DC blocker.

use std::f64::consts::{PI, TAU};

use patchcue_tests::*;

use super::delay::on_sine;

const CURVES: [&str; 4] = ["Soft", "Hard", "Tube", "Fold"];

fn bend(curve: &str, x: f64) -> f64 {
    let soft = |x: f64| x / x.hypot(1.0);
    match curve {
        "Soft" => soft(x),
        "Hard" => x.clamp(-1.0, 1.0),
        "Tube" => soft(x + 5.0 / 12.0) - soft(5.0 / 12.0),
        _ => x.sin(),
    }
}

#[test]
fn a_shapers_harmonics_are_those_of_its_curve() {
    for curve in CURVES {
        let ideal = sampled(0.1, 192_000, |t| bend(curve, 4.0 * (TAU * 200.0 * t).sin()));
        let ideal: Vec<_> = ideal.iter().map(|&x| x as f32).collect();
        for rate in [8000, 48_000, 192_000] {
            let out = on_sine(&format!("Waveshaper(curve: {curve}, drive: 12.0412)"), 200.0, 1.0)
                .rate(rate)
                .render(0.3);
            let settled = &out[rate as usize / 5..];
            for hertz in (1..8).map(|n| f64::from(n) * 200.0) {
                let error = amplitude_at(settled, rate, hertz) - amplitude_at(&ideal, 192_000, hertz);
                assert!(error.abs() < 0.003, "{curve} at {rate}: {error} at {hertz} Hz");
            }
            assert!(amplitude_at(settled, rate, 0.0) < 0.001, "{curve} leaves an offset");
        }
    }
}

#[test]
fn a_quiet_signal_passes_every_curve_cleanly() {
    for curve in ["Soft", "Hard", "Fold"] {
        let out = on_sine(&format!("Waveshaper(curve: {curve}, drive: 0)"), 1000.0, 0.001).render(0.1);
        let expected = sampled(0.1, 48_000, |t| 0.001 * (TAU * 1000.0 * (t - 15.125 / 48e3)).sin());
        assert_close(&out[100..], &expected[100..], -60.0, curve);
    }
}

/// The strongest alias under 16 kHz, against full scale, of a sine at 1.
fn worst_alias(samples: &[f32], hertz: usize) -> f64 {
    let bins = spectrum(samples);
    db((20..16_000).filter(|bin| (bin + 8) % hertz > 16).map(|bin| bins[bin]).fold(0.0, f64::max))
}

#[test]
fn a_shapers_aliases_are_far_under_a_plain_curves() {
    for curve in CURVES {
        for (hertz, drive, limit) in
            [(1245, 12.0, -80.0), (1245, 24.0, -70.0), (4187, 12.0, -68.0), (4187, 24.0, -55.0)]
        {
            let out = on_sine(&format!("Waveshaper(curve: {curve}, drive: {drive})"), hertz as f64, 1.0)
                .render(1.2);
            let gain = 10f64.powf(drive / 20.0);
            let plain = sampled(1.0, 48_000, |t| bend(curve, gain * (TAU * hertz as f64 * t).sin()));
            let plain = worst_alias(&plain.iter().map(|&x| x as f32).collect::<Vec<_>>(), hertz);
            let ours = worst_alias(&out[9600..], hertz);
            println!("{curve} {hertz} Hz +{drive} dB: {ours:.1} dB, plain {plain:.1} dB");
            assert!(ours < limit && ours < f64::max(plain - 30.0, -85.0));
        }
    }
}

/// A drive that moves frame by frame holds a shaper at its highest rate.
#[test]
fn a_shaper_sounds_the_same_at_whatever_rate_it_runs() {
    for curve in CURVES {
        for source in
            ["Oscillator(frequency: 180)", "Oscillator(frequency: 5000)", "Noise()", "Noise(color: Pink)"]
        {
            let [chosen, highest] = ["12", "\"drive\""].map(|drive| {
                Rig::nodes(&format!(
                    r#""source": {source}, "drive": Moving(input: 12), "beat": Clock(rate: 3.3),
                    "swell": Envelope(input: "source", trigger: "beat", segments: [
                        Exp(to: 0.5, time: 0.1), Exp(to: 0.001, time: 0.1), Hold(time: 0.05), Step(to: 0.5), Decay(to: 0, tau: 0.004),
                    ]),
                    "out": Waveshaper(input: "swell", curve: {curve}, drive: {drive}, mix: 0.8)"#
                ))
                .render(1.0)
            });
            // Block by block, so that a seam or a faint stretch cannot hide.
            for (block, (chosen, highest)) in chosen.chunks(256).zip(highest.chunks(256)).enumerate() {
                if peak(highest) > 0.002 {
                    assert_close(chosen, highest, -50.0, &format!("{curve} on {source}, block {block}"));
                }
            }
        }
    }
}

#[test]
fn a_crusher_rounds_to_its_bits() {
    let out = on_sine("Crusher(bits: 3, rate: 48000)", 97.0, 1.0).render(0.1);
    let expected = sampled(0.1, 48_000, |t| ((TAU * 97.0 * t).sin() * 4.0).round() / 4.0);
    assert_close(&out[1..], &expected[..4799], -100.0, "steps");
}

#[test]
fn a_crushers_images_are_those_of_a_hold_at_every_rate() {
    for rate in [22_050, 44_100, 48_000, 192_000] {
        let out = on_sine("Crusher(bits: 24, rate: 1900)", 300.0, 1.0).rate(rate).render(0.5);
        for hertz in [300.0, 1600.0, 2200.0] {
            let x = PI * hertz / 1900.0;
            assert!(
                db(amplitude_at(&out, rate, hertz) / (x.sin() / x).abs()).abs() < 0.2,
                "{hertz} at {rate}"
            );
        }
        assert!(db(band_rms(&out, rate, 400.0, 1500.0)) < -50.0, "the device's rate is heard at {rate}");
    }
}

#[test]
fn a_dc_blocker_is_a_one_pole_highpass() {
    for rate in [8000, 48_000, 192_000] {
        for hertz in [10.0, 100.0] {
            let nodes =
                format!(r#""in": Oscillator(frequency: {hertz}), "out": DcBlocker(input: ["in", 3])"#);
            let out = Rig::nodes(&nodes).rate(rate).render(1.3);
            let settled = &out[rate as usize * 3 / 10..];
            assert!((amplitude_at(settled, rate, hertz) - hertz / hertz.hypot(10.0)).abs() < 0.002);
            assert!(amplitude_at(settled, rate, 0.0) < 1e-4);
        }
    }
}
