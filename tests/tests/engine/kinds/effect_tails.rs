//! What every effect owes a voice: it rings out, then ends, and nothing in it runs away or clicks.

use patchcue_graph::Action;
use patchcue_nodes::{BLOCK, Category, Flow, Form, Registry, SILENCE};
use patchcue_tests::*;

use super::delay::{fed, hiss};

const EFFECTS: &[&str] = &[
    "Delay()",
    "Delay(time: 0.9, feedback: 0)",
    "Delay(time: 0.004, feedback: 0.95)",
    "Reverb()",
    "Reverb(decay: 0.2, size: 1, predelay: 0.25, mix: 1)",
    "Reverb(decay: 0.6, size: 0)",
    "Reflections()",
    "Reflections(size: 15, damping: 1, width: 1, mix: 1)",
    "Chorus()",
    "Flanger(feedback: 0.9)",
    "Phaser(feedback: 0.9)",
    "Waveshaper()",
    "Waveshaper(curve: Tube)",
    "Crusher(rate: 30)",
    "FrequencyShifter()",
    "PitchShifter()",
    "PitchShifter(pitch: -12)",
    "Ladder(frequency: 200, resonance: 0.9)",
    "Limiter(drive: 20)",
    "Compressor()",
    "DcBlocker()",
];

fn last_sound(take: &Take, level: f32) -> f64 {
    let last = |side: &[f32]| side.iter().rposition(|x| x.abs() > level).unwrap_or(0);
    last(&take.left).max(last(&take.right)) as f64 / 48e3
}

#[test]
fn a_voice_ends_within_50_ms_of_its_tail_and_no_sooner() {
    let mut kept_awake = hiss(0.1);
    kept_awake.resize(4 * 48_000, 1e-12);
    for effect in EFFECTS {
        let take = fed(effect, &hiss(0.1)).take(4.0);
        let ended = take.ended.expect(effect);
        let whole = fed(effect, &kept_awake).take(4.0);
        assert!(ended - last_sound(&take, SILENCE) < 0.05, "{effect} lingers until {ended}");
        assert!(last_sound(&whole, 1.5 * SILENCE) <= ended, "{effect} is cut at {ended}");
    }
}

#[test]
fn a_virtual_voice_ends_about_when_a_heard_one_does() {
    for effect in ["Delay", "Reverb"] {
        let rig = Rig::nodes(&format!(
            r#""hiss": Noise(), "out": {effect}(input: "burst"),
            "burst": Envelope(input: "hiss", start: 1, segments: [Line(to: 0, time: 0.1)])"#
        ));
        let (mut voice, mut scratch) = rig.voice();
        rig.resume(&mut voice, &mut scratch, 0.16);
        let mut seconds = 0.16;
        while !voice.is_finished() && seconds < 20.0 {
            voice.skip(&mut scratch, 1.0, 16, &[]);
            seconds += 16.0 * BLOCK as f64 / 48e3;
        }
        let heard = rig.take(4.0).ended.unwrap();
        assert!((0.5..2.0).contains(&(seconds / heard)), "{effect}: {seconds} s against {heard} s");
    }
}

#[test]
fn a_tail_never_turns_subnormal() {
    let mut input = hiss(0.05);
    input.resize(8 * 48_000, 0.0);
    for effect in EFFECTS {
        assert!(!fed(effect, &input).render(8.0).iter().any(|x| x.is_subnormal()), "{effect}");
    }
}

#[test]
fn feedback_dies_away_under_wild_modulation() {
    for effect in [
        r#"Delay(input: "in", time: [0.002, "wild"], feedback: 0.999, cutoff: 24000)"#,
        r#"Flanger(input: "in", rate: 100, depth: 1, feedback: -0.99, cutoff: 24000)"#,
        r#"Phaser(input: "in", notches: 6, rate: 100, depth: 1, feedback: 0.95)"#,
        r#"Reverb(input: "in", size: "noise", decay: 100, cutoff: 24000)"#,
    ] {
        let nodes = format!(
            r#""in": Noise(gain: 0.1), "noise": Noise(), "wild": Noise(gain: 0.002), "out": {effect}"#
        );
        let out = Rig::nodes(&nodes).at(0.5, Action::Release).render(4.0);
        assert!(peak(&out) < 4.0 && rms(&out[168_000..]) <= rms(&out[24_000..48_000]), "{effect}");
    }
}

/// A click or a zipper is broadband, and the input is a low sine.
#[test]
fn no_control_clicks_as_it_glides() {
    let registry = Registry::default();
    // Making edges is what a crusher is for.
    for kind in registry.iter().filter(|kind| kind.category == Category::Effect && kind.name != "Crusher") {
        for field in
            kind.fields.iter().filter(|field| field.form == Form::Signal && field.flow == Flow::Control)
        {
            let (low, high) = (
                field.slider.0,
                if field.name == "drive" { 18.0 } else { field.slider.1.min(field.default + 1e4) },
            );
            let high = if field.name == "time" { high.min(0.05) } else { high };
            let clip = kind.fields.iter().find(|field| field.form == Form::Clip);
            let clip = clip.map_or(String::new(), |field| format!(r#"{}: "clip""#, field.name));
            let rig = Rig::nodes(&format!(
                r#""in": Oscillator(frequency: 110, gain: 0.5), "out": {}(input: "soft", {}: "glide", {clip}),
                "clip": Capture(input: "in", length: 0.005),
                "soft": Envelope(input: "in", segments: [Line(to: 1, time: 0.1)]),
                "glide": Envelope(start: {low}, segments: [Hold(time: 0.4), Line(to: {high}, time: 0.05), Hold(time: 0.1), Line(to: {low}, time: 0.05)])"#,
                kind.name, field.name
            ));
            let out = rig.render(0.8);
            let hash = db(band_rms(&out[9600..], 48_000, 5000.0, 20_000.0) / rms(&out[9600..]));
            assert!(hash < -70.0, "{}.{}: {hash:.1} dB", kind.name, field.name);
        }
    }
}
