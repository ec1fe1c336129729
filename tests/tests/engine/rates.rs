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
                let (found, wanted) = (cut(&take.left, rate), cut(&expected.left, 48_000));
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
