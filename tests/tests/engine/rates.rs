//! The same sound at every sample rate, and pitch as tape speed.

use patchcue_tests::*;

const SWEEP: &str = r#"
    "pitch": Envelope(start: 500, segments: [Exp(to: 120, time: 0.4)]),
    "tone": Oscillator(shape: Saw, frequency: "pitch"),
    "dull": Biquad(input: "tone", frequency: 600, q: 2),
    "out": Envelope(input: "dull", segments: [Line(to: 1, time: 0.05), Decay(to: 0, tau: 0.06)])"#;

const CLOUD: &str = r#"
    "tone": Oscillator(frequency: 500), "clip": Capture(input: "tone"),
    "cloud": Grains(source: "clip", density: 20, size: 0.05, pitch_scatter: 5),
    "out": Envelope(input: "cloud", start: 1, segments: [Hold(time: 0.5), Step(to: 0)])"#;

#[test]
fn pitch_timing_and_loudness_hold_from_8_to_768_khz() {
    for nodes in [SWEEP, CLOUD] {
        let expected = Rig::nodes(nodes).take(1.0);
        for rate in [8000, 11_025, 22_050, 44_100, 96_000, 192_000, 352_800, 768_000] {
            let take = Rig::nodes(nodes).rate(rate).take(1.0);
            assert!((take.ended.unwrap() - expected.ended.unwrap()).abs() < 0.035);
            for piece in 0..8 {
                let cut = |samples: &[f32], rate: u32| {
                    samples[(piece * rate / 20) as usize..((piece + 1) * rate / 20) as usize].to_vec()
                };
                let found = cut(&take.left, rate);
                let wanted = cut(&expected.left, 48_000);
                assert!(db(rms(&found) / rms(&wanted)).abs() < 0.2, "loudness at {rate} Hz");
                assert!(
                    (strongest_hertz(&found, rate) / strongest_hertz(&wanted, 48_000) - 1.0).abs() < 0.002,
                    "pitch at {rate} Hz"
                );
            }
        }
    }
}

#[test]
fn pitch_acts_as_tape_speed() {
    for (ratio, rate) in [(2.0, 24_000), (0.25, 192_000)] {
        let tape = Rig::nodes(SWEEP).rate(rate).render(0.5);
        assert_close(
            &Rig::nodes(SWEEP).pitch_ratio(ratio).render(0.5 / f64::from(ratio)),
            &tape,
            -100.0,
            "tape",
        );
    }
}

/// How far the level at other rates is from that at 48 kHz, at worst: in all, and in the audible band.
fn worst_level_change(nodes: &str) -> f64 {
    let levels = |rate| {
        let out = Rig::nodes(nodes).rate(rate).render(2.0).split_off(rate as usize / 2);
        [rms(&out), band_rms(&out, rate, 0.0, 20_000.0)]
    };
    let expected = levels(48_000);
    let changes =
        [44_100, 64_000, 88_200, 96_000].into_iter().flat_map(|rate| levels(rate).into_iter().zip(expected));
    changes.map(|(found, expected)| db(found / expected)).max_by(|a, b| a.abs().total_cmp(&b.abs())).unwrap()
}

#[test]
fn what_noise_drives_is_as_loud_at_every_rate() {
    let mut faults = Vec::new();
    for source in [
        r#""n": Noise(gain: 0.3)"#,
        r#""p": Noise(color: Pink), "n": Biquad(input: "p", mode: Highpass, frequency: 3000)"#,
    ] {
        for node in [
            r#"Gain(input: "n")"#,
            r#"Crusher(input: "n")"#,
            r#"Crusher(input: "n", rate: 7000)"#,
            r#"Crusher(input: "n", rate: 11025)"#,
            r#"Crusher(input: "n", rate: 16000)"#,
            r#"Crusher(input: "n", rate: 2000, bits: 3)"#,
            r#"SampleHold(input: "n", trigger: "c")"#,
            r#"Waveshaper(input: "n", drive: 30)"#,
            r#"Waveshaper(input: "n", curve: Hard, drive: 24)"#,
            r#"Waveshaper(input: "n", curve: Fold, drive: 18)"#,
            r#"Follower(input: "n")"#,
            r#"Compressor(input: "n", threshold: -40, ratio: 10)"#,
            r#"Math(op: Abs, a: "n")"#,
            r#"Math(op: Multiply, a: "n", b: "n")"#,
            r#"Math(op: Greater, a: "n", b: 0.1)"#,
            r#"Oscillator(gain: "n")"#,
            r#"Slew(input: "n", rise: 0.001, fall: 0.003)"#,
        ] {
            let change = worst_level_change(&format!(r#"{source}, "c": Clock(rate: 3000), "out": {node}"#));
            if change.abs() > 1.0 {
                faults.push(format!("{source} into {node}: {change:.2} dB"));
            }
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn a_trigger_that_is_heard_is_as_loud_at_every_rate() {
    let inner =
        r#"Patch(version: 1, triggers: ["hit"], nodes: {"out": Biquad(input: "$hit")}, output: "out")"#;
    for nodes in [
        r#""out": Biquad(input: "t", frequency: 2000, q: 4)"#,
        r#""g": Gain(input: ["t", "c"], gain: 0.5), "out": Biquad(input: "g")"#,
        r#""m": Math(op: Multiply, a: "t", b: -1), "out": Modal(input: "m", strike: 0)"#,
        r#""n": Oscillator(gain: "t"), "out": Biquad(input: "n")"#,
        r#""out": Subpatch(path: "inner.ron", params: {"hit": "t"})"#,
        // These read its height, which must stay.
        r#""out": Follower(input: "t")"#,
        r#""m": Map(input: "t", to_min: 3, to_max: 90), "out": SampleHold(input: "m", trigger: "t")"#,
    ] {
        let rig = Rig::nodes(&format!(r#""t": Impulses(rate: 30), "c": Clock(), {nodes}"#))
            .file("inner.ron", inner);
        let expected = rms(&rig.render(1.0));
        for rate in [22_050, 44_100, 64_000, 96_000, 192_000] {
            let change = db(rms(&rig.clone().rate(rate).render(1.0)) / expected);
            assert!(change.abs() < 0.4, "{nodes} at {rate} Hz: {change} dB");
        }
    }
}
