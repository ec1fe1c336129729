use patchcue_tests::*;

fn rig(probability: f32, output: &str) -> Rig {
    Rig::nodes(&format!(
        r#""clock": Clock(rate: 4000, count: 4000, velocity: 0.5),
           "coin": Chance(trigger: "clock", probability: {probability}), "out": Gain(input: {output})"#
    ))
}

#[test]
fn triggers_pass_in_proportion() {
    for (probability, expected, margin) in [(0.0, 0, 0), (0.2, 800, 80), (1.0, 4000, 0)] {
        let passed = firings(&rig(probability, r#""coin""#).render(1.0)).len();
        assert!(passed.abs_diff(expected) <= margin, "{passed} at {probability}");
    }
}

#[test]
fn each_trigger_leaves_by_one_output() {
    let both = rig(0.3, r#"["coin", "coin.else"]"#);
    assert!(both.render(1.0) == rig(0.3, r#""clock""#).render(1.0));
    both.assert_ends_at(1.0);
}
