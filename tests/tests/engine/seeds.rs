//! Where random values come from.

use patchcue_nodes::dsp::Random;
use patchcue_tests::*;

const SOUND: &str = r#""hiss": Noise(), "out": Biquad(input: "hiss", frequency: (min: 200, max: 4000))"#;

#[test]
fn other_nodes_their_order_and_a_rename_with_a_seed_change_nothing() {
    let expected = Rig::nodes(SOUND).seed(7).render(0.1);
    for nodes in [
        r#""out": Biquad(frequency: (min: 200, max: 4000), input: "hiss"), "hiss": Noise()"#,
        r#""a": Noise(gain: (min: 0, max: 0)), "hiss": Noise(), "out": Biquad(input: ["a", "hiss"], frequency: (min: 200, max: 4000))"#,
        r#""air": Noise(seed: "hiss"), "out": Biquad(input: "air", frequency: (min: 200, max: 4000))"#,
    ] {
        assert!(Rig::nodes(nodes).seed(7).render(0.1) == expected, "{nodes}");
    }
    assert!(error_db(&Rig::nodes(SOUND).seed(8).render(0.1), &expected) > -3.0);
}

#[test]
fn a_range_is_uniform_and_drawn_apart_for_each_input() {
    let rig = Rig::nodes(r#""out": Gain(input: [(min: 0, max: 1), (min: 0, max: 1)])"#);
    let (mut voice, mut scratch) = rig.voice();
    let sums: Vec<_> = (0..4000)
        .map(|seed| {
            voice.start(seed);
            rig.resume(&mut voice, &mut scratch, 0.001).left[0] - 1.0
        })
        .collect();
    assert!(peak(&sums) <= 1.0 && (sums.iter().sum::<f32>() / 4000.0).abs() < 0.02);
    assert!((rms(&sums) - f64::sqrt(2.0 / 12.0)).abs() < 0.01, "two uniform values, not one doubled");
}

/// Saved patches depend on the hash, so it is held to SplitMix64's published first output.
#[test]
fn the_hash_is_splitmix64() {
    assert_eq!(Random::new(0).bits(), 0xE220_A839_7B1D_CDAF);
}
