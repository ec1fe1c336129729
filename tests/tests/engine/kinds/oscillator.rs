use std::f64::consts::{PI, TAU};

use patchcue_graph::Action;
use patchcue_tests::*;

/// The amplitude of the sine at harmonic `k` of an ideal wave.
fn harmonic(shape: &str, k: u32) -> f64 {
    let is_odd = k % 2 == 1;
    let k = f64::from(k);
    match shape {
        "Saw" => 2.0 / (PI * k) * if is_odd { 1.0 } else { -1.0 },
        "Square" if is_odd => 4.0 / (PI * k),
        "Triangle" => 8.0 / (PI * k).powi(2) * (PI * k / 2.0).sin().round(),
        "Sine" if k == 1.0 => 1.0,
        _ => 0.0,
    }
}

fn tone(fields: &str) -> Rig {
    Rig::nodes(&format!(r#""out": Oscillator({fields})"#))
}

#[test]
fn a_sine_matches_its_formula() {
    let hertz = 523.25 * 2f64.powf(7.0 / 1200.0);
    let expected = sampled(1.0, 48_000, |t| 0.5 * (TAU * (hertz * t + 0.125)).sin());
    for rig in tone("frequency: 523.25, detune: 7, phase: 0.125, gain: 0.5").at_every_level() {
        assert_close(&rig.render(1.0), &expected, -120.0, "sine");
    }
}

#[test]
fn waves_match_their_fourier_series() {
    for shape in ["Saw", "Square", "Triangle"] {
        for hertz in [55.0, 440.0, -440.0, 3520.0, 7000.0, 9500.0] {
            // The edge's filter rolls off the top, so compare below 8 kHz or at the fundamental.
            let top = (8000.0 / f64::abs(hertz)).max(1.0) as u32;
            for rig in tone(&format!("shape: {shape}, frequency: {hertz}")).at_every_level() {
                let samples = rig.render(0.2);
                for k in (1..=top).take(12) {
                    let sine = sampled(0.2, 48_000, |t| (TAU * hertz * f64::from(k) * t).sin());
                    let found =
                        2.0 * samples.iter().zip(&sine).map(|(&x, s)| f64::from(x) * s).sum::<f64>() / 9600.0;
                    let ideal = harmonic(shape, k);
                    assert!(
                        (found - ideal).abs() < 0.025 * ideal.abs() + 2e-4,
                        "{shape} {hertz} Hz, {k}: {found} for {ideal}"
                    );
                }
                assert!(
                    samples[0].abs() < 1e-5 && f64::from(samples[1]) * hertz > 0.0,
                    "{shape} starts at zero and rises"
                );
            }
        }
    }
}

#[test]
fn aliases_are_80_db_down_and_harmonics_within_1_db() {
    for shape in ["Sine", "Saw", "Square", "Triangle"] {
        for hertz in [110, 441, 1245, 2093, 2990, 3010, 3322, 3520] {
            for rig in tone(&format!("shape: {shape}, frequency: {hertz}")).at_every_level() {
                let bins = spectrum(&rig.render(1.0));
                let is_alias = |bin: &usize| (5..hertz - 4).contains(&(bin % hertz));
                let alias = (0..16_000).filter(is_alias).map(|bin| bins[bin]).fold(0.0, f64::max);
                assert!(
                    db(alias / bins[hertz]) < -85.0,
                    "{shape} {hertz} Hz aliases at {} dB",
                    db(alias / bins[hertz])
                );
                for k in (1..=10_000 / hertz).filter(|&k| harmonic(shape, k as u32).abs() > 1e-9) {
                    let error = db(bins[k * hertz] / harmonic(shape, k as u32).abs());
                    assert!(error.abs() < 0.5, "{shape} {hertz} Hz, harmonic {k} is off by {error} dB");
                }
            }
        }
    }
}

#[test]
fn a_pulse_has_the_mean_and_harmonics_of_its_width() {
    for (hertz, width) in
        [(100.0, 0.25), (2000.0, 0.1), (2000.0, 0.9), (8000.0, 0.3), (500.0, 0.0), (500.0, 1.0)]
    {
        let samples = tone(&format!("shape: Square, frequency: {hertz}, width: {width}")).render(0.2);
        let mean = samples.iter().map(|&x| f64::from(x)).sum::<f64>() / 9600.0;
        assert!((mean - (2.0 * width - 1.0)).abs() < 1e-3, "{hertz} Hz at {width}: mean {mean}");
        assert!((amplitude_at(&samples, 48_000, hertz) - 4.0 / PI * (PI * width).sin()).abs() < 0.015);
    }
}

#[test]
fn fm_through_zero_matches_the_integral_of_its_frequency() {
    let rig = Rig::nodes(
        r#""mod": Oscillator(frequency: 110, gain: 900), "out": Oscillator(frequency: [330, "mod"])"#,
    );
    let mut phase = 0.0;
    let expected = sampled(1.0, 48_000, |t| {
        let value = f64::sin(TAU * phase);
        phase += (330.0 + 900.0 * (TAU * 110.0 * t).sin()) / 48_000.0;
        value
    });
    for rig in rig.at_every_level() {
        assert_close(&rig.render(1.0), &expected, -85.0, "FM");
    }
}

#[test]
fn it_is_silent_above_the_nyquist_frequency() {
    for shape in ["Sine", "Saw", "Square", "Triangle"] {
        assert_eq!(peak(&tone(&format!("shape: {shape}, frequency: 4001")).rate(8000).render(0.1)), 0.0);
        assert_eq!(peak(&tone(&format!("shape: {shape}, frequency: -20000, detune: 2400")).render(0.1)), 0.0);
    }
}

#[test]
fn pitch_has_not_drifted_after_an_hour() {
    let rig = tone("frequency: 440.5").rate(8000);
    let (mut voice, mut scratch) = rig.voice();
    for _ in 0..3600 * 8000 / patchcue_nodes::BLOCK {
        voice.render(&mut scratch, 1.0, &[]);
    }
    let expected = sampled(0.1, 8000, |t| (TAU * 440.5 * (t + 3600.0)).sin());
    assert_close(&rig.resume(&mut voice, &mut scratch, 0.1).left, &expected, -100.0, "an hour on");
}

#[test]
fn a_trigger_restarts_the_cycle_without_a_step() {
    let rig = Rig::new(
        r#"Patch(version: 1, triggers: ["hit"], nodes: {"out": Oscillator(frequency: 100, trigger: "$hit")}, output: "out")"#,
    );
    let samples = rig.at(0.0125, Action::Trigger { trigger: 0, velocity: 1.0 }).render(0.05);
    assert!(largest_step(&samples) < 0.025);
    let expected = sampled(0.05, 48_000, |t| (TAU * 100.0 * (t - 0.0125)).sin());
    assert_close(&samples[800..], &expected[800..], -100.0, "after the restart");
}

/// Below 300 Hz, frames far from an edge skip the smoothing. All that folds would show between the harmonics.
#[test]
fn low_waves_hold_nothing_but_harmonics() {
    for fields in ["shape: Saw", "shape: Square", "shape: Square, width: 0.02", "shape: Triangle"] {
        for hertz in [70.0, -130.0, 290.0, 310.0] {
            for rig in tone(&format!("{fields}, frequency: {hertz}")).at_every_level() {
                let samples = rig.render(1.0);
                let level = |at: f64| amplitude_at(&samples, 48_000, at);
                // Harmonics above the Nyquist frequency fold to these.
                let folded = (32_000.0 / f64::abs(hertz)) as u32 + 1;
                for k in folded..folded + 4 {
                    let alias = level(48_000.0 - f64::from(k) * hertz.abs());
                    assert!(alias < 1e-4 * level(hertz), "{fields} at {hertz} Hz, harmonic {k}: {alias}");
                }
            }
        }
    }
}

fn synced(shape: &str, hertz: f64, rate: usize) -> Rig {
    Rig::nodes(&format!(
        r#""c": Clock(rate: {rate}), "out": Oscillator(shape: {shape}, frequency: {hertz}, width: 0.3, trigger: "c")"#
    ))
}

#[test]
fn hard_sync_has_the_harmonics_of_the_ideal_wave_and_no_aliases() {
    let ideal = |shape: &str, turns: f64| match shape {
        "Sine" => (TAU * turns).sin(),
        "Saw" => 2.0 * (turns + 0.5).rem_euclid(1.0) - 1.0,
        "Square" => (0.3 - turns.rem_euclid(1.0)).signum(),
        _ => 4.0 * ((turns - 0.25).rem_euclid(1.0) - 0.5).abs() - 1.0,
    };
    for shape in ["Sine", "Saw", "Square", "Triangle"] {
        for (hertz, rate) in [
            (1100.0, 441),
            (-1100.0, 441),
            (310.0, 113),
            (4567.0, 1759),
            (700.0, 1013),
            (997.0, 37),
            (997.0, 71),
        ] {
            for rig in synced(shape, hertz, rate).at_every_level() {
                let bins = spectrum(&rig.render(1.1)[4800..]);
                let strongest = bins[10..].iter().copied().fold(0.0, f64::max);
                let is_alias = |bin: &usize| (5..rate - 4).contains(&(bin % rate));
                let alias =
                    db((0..16_000).filter(is_alias).map(|bin| bins[bin]).fold(0.0, f64::max) / strongest);
                assert!(alias < -70.0, "{shape} {hertz} Hz at {rate} aliases at {alias} dB");
                for k in (1..=6000 / rate).filter(|_| rate > 100) {
                    let parts = (0..4000).map(|n| (f64::from(n) + 0.5) / 4000.0);
                    let sum = |basis: fn(f64) -> f64| -> f64 {
                        parts
                            .clone()
                            .map(|x| ideal(shape, x * hertz / rate as f64) * basis(TAU * k as f64 * x))
                            .sum()
                    };
                    let wanted = sum(f64::cos).hypot(sum(f64::sin)) / 2000.0;
                    assert!(
                        (bins[k * rate] - wanted).abs() < 0.02 * wanted + 0.003,
                        "{shape} {hertz} Hz at {rate}, {k}"
                    );
                }
            }
        }
    }
}

#[test]
fn a_slow_clock_restarts_it_without_a_step() {
    for rate in [7, 30, 49] {
        assert!(largest_step(&synced("Sine", 110.0, rate).render(0.5)) < 0.03, "{rate} a second");
    }
}
