//! `Curve`, `Math`, `Note` and `Decibels`.

use patchcue_tests::*;

const SOURCES: &str = r#""ramp": Envelope(start: -1, segments: [Line(to: 2, time: 0.1)]),
    "fall": Envelope(start: 1, segments: [Line(to: 0, time: 0.1)]), "lfo": Oscillator(frequency: 7),
    "wide": Gain(input: "ramp", gain: 24)"#;

fn rig(node: &str) -> Rig {
    Rig::steered(&format!(r#"{SOURCES}, "out": {node}"#))
}

/// Holds a node against a function of `ramp`.
#[track_caller]
fn check(node: &str, function: impl Fn(f64) -> f64) {
    let input = rig(r#"Gain(input: "ramp")"#).render(0.11);
    let expected: Vec<_> = input.iter().map(|&x| function(f64::from(x))).collect();
    assert_close(&rig(node).render(0.11), &expected, -110.0, node);
    rig(node).assert_same_bits(0.11);
}

#[test]
fn curve_joins_its_points_in_order_of_x() {
    let points = "points: [Point(x: 1, y: 8), Point(x: 0, y: 2), Point(x: 1.5, y: 1)]";
    let parts = |x: f64| (x.clamp(0.0, 1.0), (2.0 * x - 2.0).clamp(0.0, 1.0));
    check(&format!(r#"Curve(input: "ramp", {points})"#), |x| 2.0 + 6.0 * parts(x).0 - 7.0 * parts(x).1);
    check(&format!(r#"Curve(input: "ramp", {points}, curve: Exponential)"#), |x| {
        2.0 * 4f64.powf(parts(x).0) / 8f64.powf(parts(x).1)
    });
    check(&format!("Curve(input: 1, {points})"), |_| 8.0);
    check(r#"Curve(input: "ramp", points: [Point(x: 0.5, y: 1), Point(x: 0.5, y: 3)])"#, |x| {
        if x < 0.5 { 1.0 } else { 3.0 }
    });
    check(r#"Curve(input: 0.25, points: [Point(x: 0, y: 0), Point(x: 1, y: "ramp")])"#, |x| x / 4.0);
    check(r#"Curve(input: "ramp")"#, |x| x);
}

#[test]
fn math_follows_its_formulas() {
    let math = |op: &str, b: f32| format!(r#"Math(op: {op}, a: "ramp", b: {b})"#);
    check(&math("Add", 0.5), |x| x + 0.5);
    check(&math("Subtract", 0.5), |x| x - 0.5);
    check(&math("Multiply", 3.0), |x| x * 3.0);
    check(&math("Divide", 3.0), |x| x / 3.0);
    check(&math("Min", 0.5), |x| x.min(0.5));
    check(&math("Max", 0.5), |x| x.max(0.5));
    check(&math("Power", 2.5), |x| x.abs().powf(2.5).copysign(x));
    check(&math("Modulo", 0.5), |x| x.rem_euclid(0.5));
    check(&math("Round", 0.25), |x| (x * 4.0 + 0.5).floor() / 4.0);
    check(&math("Abs", 0.0), f64::abs);
    check(&math("Greater", 0.5), |x| f64::from(x > 0.5));
    check(&math("Divide", 0.0), |_| 0.0);
    check(&math("Round", 0.0), |x| x);
    check("Math(op: Power, a: 10, b: 30)", |_| 1e6);
}

#[test]
fn notes_and_decibels_follow_their_definitions() {
    check(r#"Note(note: [60, "wide"])"#, |x| 440.0 * ((24.0 * x - 9.0) / 12.0).exp2());
    check("Note(note: 57, tuning: 432)", |_| 216.0);
    check(r#"Decibels(level: "wide")"#, |x| 10f64.powf(24.0 * x / 20.0));
    check(r#"Decibels(input: "ramp", level: -20)"#, |x| x / 10.0);
}

#[test]
fn a_one_shot_still_ends_through_them() {
    rig(r#"Curve(input: "fall", points: [Point(x: 0, y: 0), Point(x: 1, y: "lfo")])"#).assert_ends_at(0.1);
    rig(r#"Math(op: Multiply, a: "lfo", b: "fall")"#).assert_ends_at(0.1);
    rig(r#"Math(op: Power, a: "fall", b: [2, "lfo"])"#).assert_ends_at(0.1);
    rig(r#"Decibels(input: "fall", level: "lfo")"#).assert_ends_at(0.1);
    assert_eq!(rig(r#"Math(op: Min, a: "fall", b: "lfo")"#).take(0.5).ended, None);
}
