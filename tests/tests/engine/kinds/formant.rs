use patchcue_tests::*;

/// The frequency at which white noise is passed best, between two others.
fn peak_between(fields: &str, rate: u32, low: u32, high: u32) -> f64 {
    let [dry, wet] = [r#"Gain(input: "hiss")"#.into(), format!(r#"Formant(input: "hiss", {fields})"#)].map(|out| {
        let hiss = r#""noise": Noise(), "hiss": Envelope(input: "noise", start: 1, segments: [Hold(time: 0.001), Step(to: 0)])"#;
        let mut samples = vec![0.0; rate as usize / 2];
        samples.extend(Rig::nodes(&format!(r#"{hiss}, "out": {out}"#)).rate(rate).render(0.5));
        spectrum(&samples)
    });
    let gain = |hertz: &u32| wet[*hertz as usize] / dry[*hertz as usize];
    f64::from((low..high).max_by(|a, b| gain(a).total_cmp(&gain(b))).unwrap())
}

#[test]
fn formants_lie_where_the_vowel_and_the_size_put_them() {
    for rate in [8000, 48_000, 192_000] {
        for (fields, formants) in [
            ("vowel: 0", [300, 870]),
            ("vowel: 2", [730, 1090]),
            ("vowel: 4", [270, 2290]),
            ("vowel: 2.5", [630, 1465]),
            ("vowel: 4, size: 2", [135, 1145]),
        ] {
            for hertz in formants {
                let found = peak_between(fields, rate, hertz * 85 / 100, hertz * 115 / 100);
                assert!((found / f64::from(hertz) - 1.0).abs() < 0.02, "{fields} at {rate} Hz: {found} Hz");
            }
        }
    }
}

#[test]
fn a_saw_is_about_as_loud_in_every_vowel_and_at_every_rate() {
    for vowel in 0..5 {
        let nodes = format!(
            r#""glide": Envelope(start: 100, segments: [Line(to: 150, time: 0.5)]),
            "saw": Oscillator(shape: Saw, frequency: "glide"), "out": Formant(input: "saw", vowel: {vowel})"#
        );
        let levels = [8000, 48_000, 192_000].map(|rate| db(rms(&Rig::nodes(&nodes).rate(rate).render(0.5))));
        assert!(levels.iter().all(|level| (level - levels[1]).abs() < 0.5), "{vowel}: {levels:?}");
        assert!((-11.0..-7.0).contains(&levels[1]), "{vowel}: {levels:?}");
    }
}

#[test]
fn it_rings_out_and_the_voice_ends() {
    let take = Rig::nodes(
        r#""saw": Oscillator(shape: Saw, frequency: 110), "out": Formant(input: "burst", resonance: 1),
        "burst": Envelope(input: "saw", start: 1, segments: [Hold(time: 0.1), Step(to: 0)])"#,
    )
    .take(1.0);
    assert!(peak(&take.left[6000..7000]) > 0.01);
    assert!((0.2..0.3).contains(&take.ended.unwrap()), "{:?}", take.ended);
}
