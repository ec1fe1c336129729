use patchcue_tests::*;

fn render(fields: &str, rate: u32) -> Vec<f32> {
    Rig::nodes(&format!(r#""out": Vocal({fields})"#)).rate(rate).render(1.0)
}

#[test]
fn harmonics_fall_by_their_ratio_and_none_folds_back() {
    for rate in [8000, 48_000] {
        let samples = render("frequency: 310, harmonics: 12, jitter: 0, roughness: 0, breath: 0", rate);
        let ratio = (-1.0_f64 / 12.0).exp();
        for harmonic in 1..=10 {
            let expected = 0.2 * (2.0 * (1.0 - ratio * ratio)).sqrt() * ratio.powi(harmonic - 1);
            let error = db(amplitude_at(&samples, rate, 310.0 * f64::from(harmonic)) / expected);
            assert!(error.abs() < 0.05, "harmonic {harmonic} at {rate} Hz is {error} dB off");
        }
        let bins = spectrum(&samples);
        let between = bins.iter().enumerate().filter(|(hertz, _)| (10..300).contains(&(hertz % 310)));
        assert!(db(between.map(|(_, level)| *level).fold(0.0, f64::max)) < -90.0);
    }
}

#[test]
fn it_is_as_loud_however_rough_or_breathy() {
    for fields in ["harmonics: 0.1", "harmonics: 30", "roughness: 1", "breath: 0.7", "breath: 1", "jitter: 1"]
    {
        let level = db(rms(&render(fields, 48_000)) / 0.2);
        assert!(level.abs() < 0.6, "{fields}: {level} dB");
    }
}

#[test]
fn roughness_adds_the_octave_below() {
    let below = |roughness: f32| {
        let samples =
            render(&format!("frequency: 400, jitter: 0, breath: 0, roughness: {roughness}"), 48_000);
        db(amplitude_at(&samples, 48_000, 600.0) / amplitude_at(&samples, 48_000, 400.0))
    };
    assert!(below(0.0) < -80.0 && below(1.0) > -10.0, "{} and {}", below(0.0), below(1.0));
}

#[test]
fn jitter_spreads_the_lengths_of_cycles() {
    let samples = render("frequency: 400, harmonics: 0.1, jitter: 0.7, roughness: 0, breath: 0", 48_000);
    let rises: Vec<_> =
        (1..samples.len()).filter(|&at| samples[at - 1] > 0.0 && samples[at] <= 0.0).collect();
    let errors: Vec<_> = rises.windows(2).map(|pair| (pair[1] - pair[0]) as f32 / 120.0 - 1.0).collect();
    assert!((rms(&errors) / (0.12 * 0.49) - 1.0).abs() < 0.2, "{}", rms(&errors));
}
