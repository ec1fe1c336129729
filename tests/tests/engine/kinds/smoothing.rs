//! `Slew` and `Follower`.

use patchcue_tests::*;

const SOURCES: &str = r#""hiss": Noise(), "lfo": Oscillator(frequency: 9), "tone": Oscillator(frequency: 900, gain: 0.5),
    "burst": Envelope(input: "tone", start: 1, segments: [Hold(time: 0.1), Step(to: 0)]),
    "wide": Pan(input: "burst", pan: 1)"#;

fn rig(node: &str) -> Rig {
    Rig::steered(&format!(r#"{SOURCES}, "out": {node}"#))
}

fn pole(seconds: f64) -> f64 {
    (-1.0 / (seconds * 48_000.0)).exp()
}

#[test]
fn slew_is_a_one_pole_with_a_time_for_each_direction() {
    for (source, rise, fall) in
        [("lfo", 0.01, 0.1), ("hiss", 0.0, 0.02), ("hiss", 0.003, 0.003), ("burst", 0.05, 0.0)]
    {
        let input = rig(&format!(r#"Gain(input: "{source}")"#)).render(0.5);
        let mut level = f64::from(input[0]);
        let follow = |&x: &f32| {
            let x = f64::from(x);
            level = x + (level - x) * pole(if x > level { rise } else { fall });
            level
        };
        let expected: Vec<_> = input.iter().map(follow).collect();
        let slew = rig(&format!(r#"Slew(input: "{source}", rise: {rise}, fall: {fall})"#));
        assert_close(&slew.render(0.5), &expected, -75.0, source);
        rig(&format!(r#"Slew(input: "hiss", rise: {rise}, fall: {fall})"#)).assert_same_bits(0.05);
    }
}

#[test]
fn a_slow_slew_of_a_large_value_keeps_time_and_arrives() {
    for rate in [8000, 192_000] {
        let slew = rig(r#"Slew(input: [8000, "$x"], rise: 0.5)"#).rate(rate).set(0.1, 10.0).render(5.0);
        let at = |seconds: f64| f64::from(slew[(seconds * f64::from(rate)) as usize]);
        assert_eq!((at(0.0), at(4.9)), (8000.0, 8010.0));
        assert!((at(1.1) - (8010.0 - 10.0 * f64::exp(-2.0))).abs() < 0.005);
    }
}

#[test]
fn follower_smooths_decaying_peaks() {
    let mut peak = 0.0;
    let mut level = 0.0;
    let follow = |&x: &f32| {
        peak = f64::max(peak * pole(0.05), f64::from(x.abs()));
        level = peak + (level - peak) * pole(0.005);
        level
    };
    let expected: Vec<_> = rig(r#"Gain(input: "burst")"#).render(0.4).iter().map(follow).collect();
    let follower = rig(r#"Follower(input: "burst", release: 0.05)"#);
    assert_close(&follower.render(0.4), &expected, -90.0, "follower");
    assert!((expected[4700] - 0.5).abs() < 0.005, "a tone reads as its amplitude");
    rig(r#"Follower(input: "hiss")"#).assert_same_bits(0.1);

    let wide = rig(r#"Follower(input: "wide")"#).take(0.1);
    assert!(wide.left == wide.right && (wide.left[4700] - 0.5 * 2f32.sqrt()).abs() < 0.005);
}

#[test]
fn both_end_once_they_have_died_away() {
    rig(r#"Follower(input: "burst", attack: 0, release: 0.05)"#).assert_ends_at(0.1 + 0.05 * 5000f64.ln());
    rig(r#"Slew(input: "burst", rise: 0, fall: 0.05)"#).assert_ends_at(0.1 + 0.05 * 5000f64.ln());
}
