use patchcue_tests::*;

fn noise(color: &str) -> Rig {
    Rig::nodes(&format!(r#""out": Noise(color: {color})"#))
}

fn correlation(a: &[f32], b: &[f32]) -> f64 {
    let products = a.iter().zip(b).map(|(&a, &b)| f64::from(a * b));
    products.sum::<f64>() / (a.len().min(b.len()) as f64 * rms(a) * rms(b))
}

#[test]
fn white_is_uniform_and_uncorrelated() {
    let samples = noise("White").render(10.0);
    assert!(peak(&samples) <= 1.0);
    for tenth in 0..10 {
        let count = samples.iter().filter(|&&x| ((x + 1.0) * 5.0) as usize == tenth).count();
        assert!((count as f64 / 48_000.0 - 1.0).abs() < 0.02, "{count} in tenth {tenth}");
    }
    for lag in (1..40).chain([64, 128, 256, 4096, 65_536]) {
        assert!(correlation(&samples, &samples[lag..]).abs() < 0.006, "lag {lag}");
    }
}

#[test]
fn plays_and_nodes_never_correlate() {
    let first = noise("White").render(1.0);
    let other_node = Rig::nodes(r#""a": Noise(), "out": Gain(input: "a")"#).render(1.0);
    for other in (1..20).map(|seed| noise("White").seed(seed).render(1.0)).chain([other_node]) {
        for lag in 0..20 {
            assert!(
                correlation(&first[lag..], &other).abs() < 0.025
                    && correlation(&first, &other[lag..]).abs() < 0.025
            );
        }
    }
}

/// The root mean square in a band, over several plays.
fn level(rig: &Rig, low: f64, high: f64) -> f64 {
    let powers =
        (0..12).map(|seed| band_rms(&rig.clone().seed(seed).render(2.0), rig.rate, low, high).powi(2));
    db((powers.sum::<f64>() / 12.0).sqrt())
}

#[test]
fn colours_fall_at_their_slopes() {
    for (color, per_octave) in [("White", 3.01), ("Pink", 0.0), ("Brown", -3.01)] {
        let middle = level(&noise(color), 1000.0, 2000.0);
        for octave in -3..=3 {
            let low = 1000.0 * 2f64.powi(octave);
            let error = level(&noise(color), low, 2.0 * low) - middle - per_octave * f64::from(octave);

            assert!(error.abs() < 0.5, "{color} from {low} Hz is off by {error} dB");
        }
        assert!(peak(&noise(color).render(20.0)) < 1.2);
    }
}

#[test]
fn power_per_hertz_is_the_same_at_every_rate() {
    for color in ["White", "Pink", "Brown"] {
        let expected = level(&noise(color), 300.0, 2000.0);
        for rate in [8000, 22_050, 44_100, 88_200, 96_000, 128_000, 192_000] {
            let error = level(&noise(color).rate(rate), 300.0, 2000.0) - expected;
            assert!(error.abs() < 0.4, "{color} at {rate} Hz is off by {error} dB");
        }
    }
    for rate in [96_000, 192_000] {
        assert!(peak(&noise("White").rate(rate).render(1.0)) <= 1.0);
        assert!(
            (level(&noise("White").rate(rate), 12_000.0, 18_000.0) - db(f64::sqrt(0.25 / 3.0))).abs() < 0.4
        );
    }
}

#[test]
fn filtered_noise_is_as_loud_at_any_pitch() {
    let rig = Rig::nodes(r#""hiss": Noise(), "out": Biquad(input: "hiss", mode: Bandpass, q: 2)"#);
    let expected = rms(&rig.render(8.0));
    for ratio in [0.25, 0.4, 0.5, 0.97, 2.0] {
        let error = db(rms(&rig.clone().pitch_ratio(ratio).render(8.0)) / expected);
        assert!(error.abs() < 0.5, "at {ratio} it is off by {error} dB");
    }
}
