//! A pitch that moves keeps its phase, and leaves no sidebands at the rate of blocks.

use std::f64::consts::TAU;

use patchcue_nodes::kinds::modal::{Material, Object};
use patchcue_tests::*;

const VIBRATO: &str = r#""wobble": Oscillator(frequency: 6, gain: 60)"#;

#[test]
fn a_string_and_a_struck_object_bend_smoothly() {
    for node in ["Pluck(decay: 30, damping: 0, hardness: 0,", "Modal(material: Membrane, damping: 0,"] {
        let rig = Rig::nodes(&format!(r#"{VIBRATO}, "out": {node} frequency: [1000, "wobble"])"#));
        for rig in rig.at_every_level() {
            let out = rig.render(1.1).split_off(4800);
            let tone = band_rms(&out, 48_000, 900.0, 1100.0);
            let sidebands = db(band_rms(&out, 48_000, 20.0, 860.0) / tone);
            assert!(sidebands < -75.0, "{node} {sidebands} dB");
            // With a modulation index of 10, the eighth sideband is J8(10) = 0.3179 of the tone.
            let eighth = amplitude_at(&out, 48_000, 1048.0) / (tone * 2f64.sqrt());
            assert!((eighth - 0.3179).abs() < 0.01, "{node} {eighth}");
        }
    }
}

/// A resonator follows so slow a bend only from vector to vector.
#[test]
fn a_gentle_bend_keeps_the_phase_of_its_integral() {
    let object =
        Object { material: Material::Membrane, frequency: 1000.0, size: 1.0, damping: 0.0, hardness: 0.0 };
    let rig = Rig::nodes(
        r#""glide": Envelope(start: 1000, segments: [Line(to: 1300, time: 1)]),
        "out": Modal(material: Membrane, damping: 0, hardness: 0, variation: 0, frequency: "glide")"#,
    );
    let expected = sampled(0.3, 48_000, |t| {
        let stretched = t + 0.15 * t * (t - 1.0 / 48_000.0);
        let sines = object.partials().map(|mode| {
            let level = f64::from(mode.amplitude) * 0.001f64.powf(t / f64::from(mode.seconds));
            (if mode.is_inverted { -level } else { level }) * (TAU * f64::from(mode.hertz) * stretched).sin()
        });
        sines.iter().sum()
    });
    for rig in rig.at_every_level() {
        assert_close(&rig.render(0.3), &expected, -55.0, "a gentle bend");
    }
}

/// A pitch that hardly curves in a vector is taken for a line there. These lie on both sides of that.
#[test]
fn an_oscillator_keeps_the_phase_of_its_integral_through_a_fall_of_any_speed() {
    for tau in [0.002, 0.006, 0.012, 0.02, 0.05] {
        let fall = format!(r#""fall": Envelope(start: 1200, segments: [Decay(to: 100, tau: {tau})])"#);
        let falling = Rig::nodes(&format!(r#"{fall}, "out": Gain(input: "fall")"#)).render(0.2);
        for field in ["frequency", "detune"] {
            let hertz = |value: f64| if field == "detune" { 440.0 * (value / 1200.0).exp2() } else { value };
            let mut turns = 0.0;
            let sine = falling.iter().map(|&value| {
                let frame = (TAU * turns).sin();
                turns += hertz(value.into()) / 48_000.0;
                frame
            });
            let expected: Vec<f64> = sine.collect();
            let rig = Rig::nodes(&format!(r#"{fall}, "out": Oscillator({field}: "fall")"#));
            assert_close(&rig.render(0.2), &expected, -80.0, &format!("{field}, {tau} s"));
        }
    }
}
