//! Matching a recording, and comparing a patch with one.

use std::f32::consts::TAU;
use std::fs;

use egui::{Key, vec2};
use egui_kittest::kittest::Queryable;
use patchcue::graph::Value;

use crate::rig::{Rig, TONE, wav};

const PING: &str = r#"Patch(
    version: 1,
    nodes: {
        "tone": Oscillator(frequency: 1000, gain: 0.1),
        "ring": Envelope(input: "tone", start: 1, segments: [Exp(to: 0, time: 0.3)]),
    },
    output: "ring",
    reference: "take.wav",
)
"#;

/// Starts at 0, and falls by 60 dB in 0.7 seconds.
fn ping(hertz: f32, seconds: f32) -> f32 {
    if seconds < 0.0 { 0.0 } else { 0.5 * (TAU * hertz * seconds).sin() * (-10.0 * seconds).exp() }
}

/// The pitch of what starts next, to 20 Hz.
fn first_pitch(rig: &mut Rig) -> usize {
    let samples = [rig.listen(), rig.listen()].concat();
    let start = samples.iter().position(|sample| sample.abs() > 0.01).expect("silence");
    let cycles = samples[start..][..4800].windows(2).filter(|pair| pair[0] <= 0.0 && pair[1] > 0.0).count();
    cycles.div_ceil(2) * 20
}

#[test]
fn a_dropped_recording_becomes_a_patch_that_is_saved_without_it() {
    let mut rig = Rig::new(TONE);
    let outside = tempfile::tempdir().unwrap();
    let take = outside.path().join("glass.wav");
    fs::write(&take, wav(0.7, |seconds| ping(1400.0, seconds))).unwrap();
    rig.drop_file(take.clone());
    rig.key(Key::Enter);
    assert!(rig.shows("Matched to within") && rig.shows("game brightness"));
    assert!(!rig.text().contains("File("));
    rig.click("Play");
    assert!(matches!(first_pitch(&mut rig), 1300..=1500));

    rig.save_as("glass.ron");
    assert_eq!(rig.list(), ["glass.ron"]);
    assert_eq!(rig.path(&rig.patch().reference).canonicalize().unwrap(), take.canonicalize().unwrap());
    assert_eq!(rig.file("cue.ron"), TONE);
    rig.ctrl(Key::Z);
    assert!(rig.patch().nodes.is_empty());
}

#[test]
fn takes_that_are_dropped_together_make_one_patch() {
    let [low, high] = [900.0, 1000.0].map(|hertz| wav(0.7, |seconds| ping(hertz, seconds)));
    let mut rig = Rig::with(&[("cue.ron", TONE.as_bytes()), ("a.wav", &low), ("b.wav", &high)]);
    rig.drop_files([rig.path("a.wav"), rig.path("b.wav")]);
    assert!(rig.shows("these 2 recordings") && !rig.shows("Keep as the reference"));
    rig.click("Match as a one-shot");
    assert!(rig.shows("tab a") && !rig.shows("tab b") && rig.shows("to be as loud"));
    rig.click("Play");
    assert!(matches!(first_pitch(&mut rig), 800..=1120));
}

#[test]
fn a_held_match_goes_on_past_its_recording() {
    let hiss =
        |seconds: f32| (patchcue::nodes::dsp::Random::new(seconds.to_bits().into()).unit(0) - 0.5) * 0.2;
    let mut rig = Rig::with(&[("cue.ron", TONE.as_bytes()), ("hiss.wav", &wav(0.7, hiss))]);
    rig.drop_file(rig.path("hiss.wav"));
    rig.click("Match as a held sound");
    rig.click("Hold");
    assert!((0..6).all(|_| rig.hear().1 > 0.03));
}

#[test]
fn one_key_swaps_to_the_reference_which_starts_at_once_and_is_as_loud() {
    let late = wav(4.0, |seconds| if seconds < 1.0 { 0.0 } else { 0.02 * (TAU * 800.0 * seconds).sin() });
    let mut rig = Rig::with(&[("cue.ron", TONE.as_bytes()), ("take.wav", &late)]);
    rig.drop_file(rig.path("take.wav"));
    rig.click("Keep as the reference");
    rig.assert_has(r#"reference: "take.wav""#);
    rig.key(Key::F4);
    assert!(matches!(rig.hear(), (800, 0.47..0.56)));
    rig.key(Key::Space);
    assert!((0..5).all(|_| rig.hear().0 == 800), "a release does not cut it");
    rig.key(Key::F4);
    assert!(matches!(rig.hear(), (1000, 0.49..0.51)));
    rig.click("Remove the reference");
    assert_eq!(rig.text(), TONE);
}

#[test]
fn a_part_is_chosen_on_the_waveform_and_alone_is_heard() {
    let three =
        wav(3.0, |seconds| ping(400.0, seconds) + ping(600.0, seconds - 1.0) + ping(900.0, seconds - 2.0));
    let mut rig = Rig::with(&[("cue.ron", PING.as_bytes()), ("three.wav", &three)]);
    rig.drop_file(rig.path("three.wav"));
    let second = rig.harness.get_by_label("waveform").rect().width() / 3.0;
    let middle = rig.at("waveform");
    rig.drag(middle - vec2(0.6 * second, 0.0), middle + vec2(0.3 * second, 0.0));
    assert_eq!(first_pitch(&mut rig), 600);
    rig.click("Keep as the reference");
    rig.assert_has(r#"reference: "three.wav#t=0.9,1.8""#);
    assert_eq!(rig.hear().1, 0.0);
    rig.key(Key::F4);
    assert_eq!(first_pitch(&mut rig), 600);
    assert!((0..3).all(|_| rig.hear().1 < 0.005));
}

fn beside_a_lower_ping() -> Rig {
    Rig::with(&[("cue.ron", PING.as_bytes()), ("take.wav", &wav(0.7, |seconds| ping(700.0, seconds)))])
}

#[test]
fn a_fit_is_one_step_and_leaves_a_locked_value() {
    let mut rig = beside_a_lower_ping();
    rig.step(|rig| rig.pick_from_menu("tone gain", "Lock against mutations and fits"));
    let locked = rig.text();
    rig.click("Fit");
    let fields = &rig.patch().nodes["tone"].fields;
    assert!(matches!(fields["frequency"], Value::Number(680.0..720.0)), "{}", rig.text());
    assert_eq!(fields["gain"], Value::Number(0.1));
    rig.ctrl(Key::Z);
    assert_eq!(rig.text(), locked);
}

#[test]
fn a_fit_keeps_the_patch_s_loudness_whatever_is_heard_meanwhile() {
    let mut rig = beside_a_lower_ping();
    rig.set("tone gain", "0.02");
    rig.click("A/B");
    rig.click("Fit");
    rig.click("Play");
    let peak = [rig.listen(), rig.listen()].concat().into_iter().fold(0.0, f32::max);
    assert!(rig.shows("Fitted") && (0.008..0.03).contains(&peak), "{peak}");
}

#[test]
fn a_fit_that_is_cancelled_or_overtaken_by_an_edit_changes_nothing() {
    let mut rig = beside_a_lower_ping();
    let press = |rig: &mut Rig, label: &str| {
        rig.harness.get_by_label(label).click_accesskit();
        rig.harness.run_steps(2);
    };
    press(&mut rig, "Fit");
    assert!(rig.shows("Fitting"));
    press(&mut rig, "Cancel");
    rig.settle();
    assert_eq!(rig.text(), PING);
    rig.click("Play");
    assert_eq!(first_pitch(&mut rig), 1000);

    rig.set("tone frequency", "900");
    press(&mut rig, "Fit");
    rig.ctrl(Key::Z);
    assert!(rig.shows("the match has stopped"));
    assert_eq!(rig.text(), PING);
}

#[test]
fn a_missing_reference_is_no_fault_and_is_shown_once_it_is_there() {
    let mut rig = Rig::new(PING);
    assert!(rig.shows("cannot be compared"));
    rig.key(Key::F7);
    assert!(!rig.shows("problem in") && rig.shows("no faults"));
    rig.click("Play");
    assert_eq!(first_pitch(&mut rig), 1000);
    fs::write(rig.path("take.wav"), wav(0.7, |seconds| ping(700.0, seconds))).unwrap();
    rig.wait_for(|rig| rig.shows("to be as loud"));
}

#[test]
fn a_silent_or_damaged_recording_is_refused_with_the_cause() {
    let files: [(_, &[u8]); 3] =
        [("cue.ron", TONE.as_bytes()), ("hush.wav", &wav(0.5, |_| 0.0)), ("bad.wav", b"RIFF")];
    let mut rig = Rig::with(&files);
    rig.drop_file(rig.path("bad.wav"));
    assert!(rig.shows("cannot be read") && !rig.shows("Match as"));
    rig.key(Key::Escape);
    rig.drop_file(rig.path("hush.wav"));
    rig.click("Match as a one-shot");
    assert!(rig.shows("hush.wav cannot be matched: it is silent"));
}
