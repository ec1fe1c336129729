//! `Gain`, `Map` and `Pan`.

use std::f64::consts::{FRAC_PI_4, SQRT_2, TAU};

use patchcue_tests::*;

/// From -1 to 2 in 0.1 seconds.
const RAMP: &str = r#""ramp": Envelope(start: -1, segments: [Line(to: 2, time: 0.1)])"#;

fn check_map(fields: &str, expected: impl Fn(f64) -> f64) {
    let input = Rig::nodes(&format!(r#"{RAMP}, "out": Gain(input: "ramp")"#)).render(0.1);
    let expected: Vec<_> = input.iter().map(|&x| expected(f64::from(x))).collect();
    let rig = Rig::nodes(&format!(r#"{RAMP}, "out": Map(input: "ramp", {fields})"#));
    assert_close(&rig.render(0.1), &expected, -110.0, fields);
    assert!(
        rig.at_every_level().all(|other| other.render(0.1) == rig.render(0.1)),
        "the same bits at every level"
    );
}

#[test]
fn map_follows_its_formulas() {
    let part = |x: f64| x.clamp(0.0, 1.0);
    check_map("to_min: 420, to_max: 260", |x| 420.0 - 160.0 * part(x));
    check_map("from_min: 1, from_max: 0", |x| 1.0 - part(x));
    check_map("from_min: 0.5, from_max: 0.5", |x| f64::from(x >= 0.5));
    check_map("to_min: 55, to_max: 3520, curve: Exponential", |x| 55.0 * 64f64.powf(part(x)));
    check_map("to_max: -2, curve: Exponential", |x| if x > 0.0 { -1e-4 * 2e4f64.powf(part(x)) } else { 0.0 });
    check_map("to_min: -1, to_max: 3, curve: Exponential", |x| 4.0 * part(x) - 1.0);
}

#[test]
fn gain_multiplies() {
    let rig = Rig::nodes(&format!(
        r#"{RAMP}, "tone": Oscillator(), "out": Gain(input: ["tone", 0.5], gain: "ramp")"#
    ));
    let expected = sampled(0.1, 48_000, |t| ((TAU * 440.0 * t).sin() + 0.5) * (30.0 * t - 1.0));
    for rig in rig.at_every_level() {
        assert_close(&rig.render(0.1), &expected, -110.0, "product");
    }
}

#[test]
fn pan_keeps_power_and_clamps_a_wire() {
    let angle = |t: f64| ((30.0 * t - 1.0).min(1.0) + 1.0) * FRAC_PI_4;
    for rig in Rig::nodes(&format!(r#"{RAMP}, "out": Pan(input: 1, pan: "ramp")"#)).at_every_level() {
        let take = rig.take(0.1);
        assert_close(&take.left, &sampled(0.1, 48_000, |t| SQRT_2 * angle(t).cos()), -110.0, "left");
        assert_close(&take.right, &sampled(0.1, 48_000, |t| SQRT_2 * angle(t).sin()), -110.0, "right");
    }
}

#[test]
fn a_node_fed_stereo_runs_on_both_channels_with_the_same_draws() {
    let rig = |pan: &str| {
        Rig::nodes(&format!(
            r#""level": {pan}, "hiss": Noise(gain: "level"), "out": Biquad(input: "hiss", q: (min: 1, max: 9))"#
        ))
    };
    let mono = rig("Gain(input: 1)").render(0.1);
    let take = rig("Pan(input: 1, pan: 0.5)").take(0.1);
    for (channel, gain) in [(take.left, (1.5 * FRAC_PI_4).cos()), (take.right, (1.5 * FRAC_PI_4).sin())] {
        assert_close(
            &channel,
            &mono.iter().map(|&x| f64::from(x) * gain * SQRT_2).collect::<Vec<_>>(),
            -100.0,
            "channel",
        );
    }
}
