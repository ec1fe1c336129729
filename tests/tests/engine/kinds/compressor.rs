use patchcue_tests::*;

use super::delay::on_sine;

#[test]
fn levels_follow_the_threshold_ratio_and_knee() {
    for rate in [8000, 48_000, 192_000] {
        for (ratio, over, expected) in [
            (4.0, -6.0, -6.0),
            (4.0, 0.0, -0.5625),
            (4.0, 16.0, 4.0),
            (2.0, 20.0, 10.0),
            (1000.0, 20.0, 0.02),
            (1.0, 9.0, 9.0),
        ] {
            let node = format!("Compressor(threshold: -20, ratio: {ratio}, makeup: 3)");
            let out = on_sine(&node, 997.0, 10f64.powf((over - 20.0) / 20.0)).rate(rate).render(0.3);
            let level = db(amplitude_at(&out[rate as usize / 5..], rate, 997.0)) + 17.0;
            assert!((level - expected).abs() < 0.25, "{level} dB for {over} dB over at {ratio}:1, {rate} Hz");
        }
    }
}

#[test]
fn a_sidechain_ducks_with_the_attack_and_release() {
    let rig = Rig::nodes(
        r#""key": Envelope(segments: [Hold(time: 0.1), Step(to: 1), Hold(time: 0.2), Step(to: 0)]),
        "out": Compressor(input: 1, sidechain: "key", threshold: -20, ratio: 2, attack: 0.01, release: 0.1)"#,
    );
    for rate in [8000, 192_000] {
        let reduction = |t: f64| match t {
            ..0.1 => 0.0,
            ..0.3 => 1.0 - ((0.1 - t) / 0.01).exp(),
            _ => (0.1 * ((0.3 - t) / 0.1).exp() - 0.01 * ((0.3 - t) / 0.01).exp()) / 0.09,
        };
        let expected = sampled(0.8, rate, |t| 10f64.powf(-0.5 * reduction(t)));
        assert_close(&rig.clone().rate(rate).render(0.8), &expected, -55.0, "gain");
    }
}

#[test]
fn the_louder_side_sets_the_gain_of_both() {
    let rig = Rig::nodes(
        r#""in": Join(left: 0.01, right: 1), "out": Compressor(input: "in", threshold: -20, ratio: 2)"#,
    );
    let take = rig.take(0.2);
    assert!(
        (db(take.left[9000].into()) + 50.0).abs() < 0.01 && (db(take.right[9000].into()) + 10.0).abs() < 0.01
    );
}
