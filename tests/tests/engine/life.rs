//! When a voice ends, and what a release does to it.

use patchcue_graph::Action;
use patchcue_nodes::BLOCK;
use patchcue_tests::*;

const TONE: &str = r#""tone": Oscillator(frequency: 100)"#;
const SHOT: &str = r#""shot": Envelope(input: "tone", start: 1, segments: [Line(to: 0, time: 0.5)])"#;

fn rig(nodes: &[&str]) -> Rig {
    Rig::nodes(&nodes.join(", "))
}

#[track_caller]
fn assert_ends(take: &Take, seconds: f64) {
    let ended = take.ended.expect("the voice ends");
    assert!((seconds..seconds + 0.01).contains(&ended), "it ended at {ended}, not {seconds}");
}

#[test]
fn a_one_shot_ends_by_itself_however_it_is_wired() {
    let fall = r#""fall": Envelope(start: 1, segments: [Exp(to: 0.0001, time: 0.5)])"#;
    for out in [
        r#""out": Gain(input: "tone", gain: "fall")"#,
        r#""out": Gain(input: "fall", gain: "tone")"#,
        r#""out": Noise(gain: "fall")"#,
        r#""scaled": Map(input: "fall", to_max: 0.3), "out": Oscillator(gain: "scaled")"#,
        r#""level": Pan(input: "fall"), "out": Envelope(input: "level", start: 1)"#,
        r#""rise": Envelope(segments: [Line(to: 1, time: 0.5)]), "level": Map(input: "rise", to_min: 1, to_max: 0), "out": Noise(gain: "level")"#,
    ] {
        assert_ends(&rig(&[TONE, fall, out]).take(1.0), 0.5);
    }
}

#[test]
fn a_one_shot_ends_though_a_parameter_or_a_wire_scales_its_envelope() {
    for most in ["$force", "tone"] {
        let rig = Rig::new(&format!(
            r#"Patch(version: 1, params: {{"force": (default: 0.5, min: 0, max: 1)}}, nodes: {{
                {TONE}, {SHOT},
                "fall": Envelope(start: 1, segments: [Line(to: 0, time: 0.2)]),
                "hit": Noise(gain: (by: "fall", min: 0, max: "{most}")),
            }}, output: ["hit", "shot"])"#
        ));
        assert_ends(&rig.take(1.0), 0.5);
    }
}

#[test]
fn a_release_leaves_a_one_shot_alone() {
    let fall = r#""fall": Envelope(start: 1, segments: [Line(to: 0, time: 0.5)])"#;
    for out in [
        r#""out": Biquad(input: "shot", frequency: [900, "tone"])"#,
        r#""level": Map(input: "fall"), "out": Noise(gain: "level")"#,
        r#""level": Map(input: "rise", to_min: 1, to_max: 0), "out": Noise(gain: "level")"#,
        r#""twice": Math(op: Multiply, a: "rise", b: 2), "out": Noise(gain: "level"),
           "level": Curve(input: "twice", points: [Point(x: 0, y: 0), Point(x: 1, y: 1), Point(x: 2, y: 0)])"#,
    ] {
        let rig = rig(&[TONE, SHOT, fall, r#""rise": Envelope(segments: [Line(to: 1, time: 0.5)])"#, out]);
        assert!(rig.clone().at(0.1, Action::Release).take(1.0) == rig.take(1.0), "{out}");
    }
}

#[test]
fn a_quiet_gap_does_not_end_it() {
    let late =
        r#""out": Envelope(input: "tone", segments: [Hold(time: 2), Step(to: 1), Line(to: 0, time: 0.1)])"#;
    assert_ends(&rig(&[TONE, late]).take(3.0), 2.1);
}

#[test]
fn a_parameter_at_zero_keeps_it_alive_until_release() {
    let rig = Rig::new(
        r#"Patch(version: 1, params: {"on": (default: 0, min: 0, max: 1)}, nodes: {"out": Noise(gain: "$on")}, output: "out")"#,
    );
    assert_eq!(rig.take(1.0).ended, None);
    assert_ends(&rig.at(0.5, Action::Release).take(1.0), 0.51);
}

#[test]
fn a_release_fades_what_is_endless_from_its_frame() {
    for rate in [8000, 48_000, 192_000] {
        let take = rig(&[r#""out": Gain(input: 1)"#]).rate(rate).at(0.1005, Action::Release).take(0.2);
        let frame = |seconds: f64| (seconds * f64::from(rate)).round() as usize;
        assert!(take.left[frame(0.1005) - 1] == 1.0 && take.left[frame(0.1005)] < 1.0);
        assert!(largest_step(&take.left) < 160.0 / f64::from(rate));
        assert_eq!(peak(&take.left[frame(0.1106)..]), 0.0);
        assert!(take.ended.is_some());
    }
}

#[test]
fn a_release_on_the_first_frame_ends_it() {
    for out in [
        r#""out": Gain(input: "tone")"#,
        r#""out": Envelope(input: "tone", start: 1, release: [Line(to: 0, time: 0.01)])"#,
    ] {
        assert!(rig(&[TONE, out]).at(0.0, Action::Release).take(0.1).ended.unwrap() < 0.02);
    }
}

#[test]
fn the_fade_waits_for_the_last_release() {
    let held = r#""held": Envelope(input: "tone", start: 1, release: [Line(to: 0, time: 0.3)])"#;
    let take = rig(&[TONE, held, r#""out": Gain(input: ["held", 0.5])"#]).at(0.1, Action::Release).take(1.0);
    assert!((take.left[19_199] - 0.5).abs() < 1e-3);
    assert!((0.41..0.42).contains(&take.ended.unwrap()));
}

#[test]
fn a_tail_rings_out_after_its_endless_source_has_faded() {
    let ring = r#""out": Biquad(input: "tone", mode: Bandpass, frequency: 100, q: 50)"#;
    let take = rig(&[TONE, ring]).at(2.0, Action::Release).take(5.0);
    // The ring falls by 1/e in q / (π f) seconds.
    let expected = f64::exp(-(0.3 - 0.005) * std::f64::consts::PI * 100.0 / 50.0);
    assert!((peak(&take.left[110_400..110_880]) / expected - 1.0).abs() < 0.05);
    assert!(take.ended.is_some());
}

#[test]
fn a_source_shared_with_a_one_shot_fades_only_on_its_endless_path() {
    let mix = r#""out": Gain(input: ["tone", "shot"])"#;
    let take = rig(&[TONE, SHOT, mix]).at(0.1, Action::Release).take(1.0);
    let alone = rig(&[TONE, SHOT, r#""out": Gain(input: "shot")"#]).render(1.0);
    assert_eq!(take.left[5400..], alone[5400..]);
    assert!(largest_step(&take.left) < 0.03);
    assert_ends(&take, 0.5);
}

#[test]
fn a_virtual_voice_keeps_time_and_ends() {
    let sweep = r#""sweep": Envelope(start: 100, segments: [Line(to: 900, time: 1)]), "tone": Oscillator(frequency: "sweep")"#;
    let rig = rig(&[sweep, r#""out": Envelope(input: "tone", start: 1, segments: [Line(to: 0, time: 1)])"#]);
    let (mut voice, mut scratch) = rig.voice();
    let skips = 24_000 / (16 * BLOCK);
    for _ in 0..skips {
        without_allocating(|| voice.skip(&mut scratch, 1.0, 16, &[]));
    }
    let woken = rig.resume(&mut voice, &mut scratch, 0.1).left;
    let heard = &rig.render(1.0)[skips * 16 * BLOCK..][..4800];
    assert!((rms(&woken) / rms(heard) - 1.0).abs() < 0.01);
    assert!((strongest_hertz(&woken, 48_000) - strongest_hertz(heard, 48_000)).abs() < 0.1);
    for _ in 0..skips + 2 {
        voice.skip(&mut scratch, 1.0, 16, &[]);
    }
    assert!(voice.is_finished());
}

#[test]
fn a_trigger_that_can_never_come_does_not_keep_it_alive() {
    let nodes = r#""beat": Clock(), "toss": Chance(trigger: "beat", probability: 1),
        "steps": Sequence(trigger: "toss.else", values: [1, 2], mode: Once), "out": Modal(trigger: "steps.trigger")"#;
    assert!(rig(&[nodes]).take(0.1).ended.is_some());
}
