//! A pitch that moves leaves no sidebands at the rate of blocks.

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
