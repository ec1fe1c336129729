use std::f64::consts::TAU;

use patchcue_graph::Action;
use patchcue_nodes::{BLOCK, SILENCE};
use patchcue_tests::*;

use super::delay::hiss;

const BURST: &str = r#""hiss": Noise(gain: 0.3),
    "in": Envelope(input: "hiss", start: 1, segments: [Hold(time: 0.02), Line(to: 0, time: 0.001)])"#;

/// A burst that goes round through `inner`, a node whose input is left out. The output is what comes back.
fn looped(settings: &str, inner: &str) -> Rig {
    Rig::nodes(&format!(
        r#"{BURST}, "out": Feedback({settings}), "send": FeedbackSend(input: "inner", to: "out.loop"),
        "inner": {}"#,
        inner.replacen('(', r#"(input: ["in", "out"], "#, 1)
    ))
}

fn last_sound(samples: &[f32], level: f32) -> f64 {
    samples.iter().rposition(|x| x.abs() > level).unwrap() as f64 / 48e3
}

#[test]
fn a_loop_follows_its_difference_equation() {
    let input = Vec::from_iter(hiss(0.05).iter().map(|x| 0.5 * x));
    for (frames, rate) in [(288, 48_000), (1000, 48_000), (600, 8000), (2000, 96_000)] {
        let pole = (-TAU * 10.0 / f64::from(rate)).exp();
        let mut sent = vec![0.0; 12_000];
        let mut centred = sent.clone();
        let mut back = sent.clone();
        for n in 0..sent.len() {
            back[n] = n.checked_sub(frames).map_or(0.0, |then| 0.8 * centred[then]);
            sent[n] = -0.9 * (f64::from(input.get(n).copied().unwrap_or(0.0)) + back[n]);
            let before = |signal: &[f64]| n.checked_sub(1).map_or(0.0, |then| signal[then]);
            centred[n] = 0.5 * (1.0 + pole) * (sent[n] - before(&sent)) + pole * before(&centred);
        }
        let rig = Rig::nodes(&format!(
            r#""in": Input(), "out": Feedback(time: {}, gain: 0.8, ceiling: 9, channels: Stereo),
            "flip": Gain(input: ["in", "out"], gain: -0.9), "send": FeedbackSend(input: "flip", to: "out.loop")"#,
            frames as f64 / f64::from(rate)
        ));
        let take = rig.feed(&input, &[0.0]).rate(rate).take(12_000.0 / f64::from(rate));
        assert_close(&take.left, &back, -60.0, &format!("{frames} frames"));
        assert_eq!(peak(&take.right), 0.0);
    }
}

#[test]
fn a_loop_ends_by_itself_whatever_is_in_it() {
    for inner in [
        "Gain()",
        "Biquad(q: 1)",
        "Map(from_min: -1, to_min: -1)",
        "Curve(points: [Point(x: -1, y: -1), Point(x: 1, y: 1)])",
        "Waveshaper(drive: 0)",
        "FrequencyShifter()",
        "Reflections()",
        "Envelope(start: 1)",
        // The loop is silent for long while each echo is in here.
        "Delay(time: 0.3, feedback: 0, mix: 1)",
    ] {
        let take = looped("time: 0.02, gain: 0.4", inner).take(5.0);
        let ended = take.ended.expect(inner);
        let [loud, faint] = [8.0, 0.2].map(|times| last_sound(&take.left, times * SILENCE));
        assert!(loud < faint - 0.02, "{inner} is cut at {loud} s");
        assert!(ended - faint < 0.4, "{inner} lingers from {faint} to {ended} s");
    }
}

#[test]
fn loops_that_feed_each_other_wait_for_a_late_note_and_then_end() {
    let take = Rig::nodes(
        r#""tone": Oscillator(), "left": Feedback(time: 0.1), "right": Feedback(time: 0.1),
        "note": Envelope(input: "tone", segments: [Hold(time: 1), Line(to: 0.5, time: 0.01), Line(to: 0, time: 0.01)]),
        "ping": FeedbackSend(input: ["note", "right"], to: "left.loop"),
        "pong": FeedbackSend(input: "left", to: "right.loop"), "out": Join(left: "left", right: "right")"#,
    )
    .take(4.0);
    for lap in 1..8 {
        let side = if lap % 2 == 1 { &take.left } else { &take.right };
        let level = peak(&side[48_000 + 4800 * lap..][..1000]);
        assert!(db(level / 0.5f64.powi(lap as i32 + 1)).abs() < 0.7, "{level} after {lap} laps");
    }
    assert!((2.1..2.6).contains(&take.ended.unwrap()), "{:?}", take.ended);
}

#[test]
fn too_much_gain_howls_under_the_ceiling_until_the_tail_is_over() {
    let rig = looped("time: 0.01, gain: 4, ceiling: 0.5, tail: 0.5", "Gain(gain: 1000)");
    let take = rig.at(1.0, Action::Release).take(2.0);
    assert!(peak(&take.left) <= 0.5 && rms(&take.left[43_200..48_000]) > 0.4);
    assert!((take.ended.unwrap() - 1.5).abs() < 0.02);
    assert!(peak(&take.left[71_500..]) < 0.03, "it fades out");
}

#[test]
fn a_release_fades_what_feeds_a_loop_and_lets_it_ring() {
    let rig = Rig::nodes(
        r#""hiss": Noise(gain: 0.2), "out": Feedback(time: 0.1, tail: 600),
        "send": FeedbackSend(input: ["hiss", "out"], to: "out.loop")"#,
    );
    let take = rig.at(1.0, Action::Release).take(3.0);
    let lap = |lap: usize| rms(&take.left[48_960 + 4800 * lap..][..3600]);
    assert!((db(lap(3) / lap(1)) + 12.04).abs() < 0.2 && take.ended.is_some());
}

#[test]
fn a_capture_hears_the_whole_loop() {
    let nodes = format!(
        r#"{BURST}, "echo": Feedback(time: 0.05), "send": FeedbackSend(input: ["in", "echo"], to: "echo.loop")"#
    );
    let live = Rig::nodes(&format!(r#"{nodes}, "out": Gain(input: "echo")"#)).render(0.3);
    let captured =
        Rig::nodes(&format!(r#"{nodes}, "clip": Capture(input: "echo"), "out": Sampler(sources: ["clip"])"#));
    assert!(rms(&live[9600..]) > 1e-3);
    assert_close(&captured.render(0.3), &live, -60.0, "the capture");
    assert_eq!(captured.voice().0.plan().step_count(), 1);
}

#[test]
fn a_virtual_voice_comes_back_with_its_loop_at_the_right_level() {
    for (settings, blocks) in
        [("time: 0.1, gain: 0.8", 160), ("time: 0.1, gain: 0.95", 1600), ("time: 0.007, gain: 0.997", 1600)]
    {
        let rig = looped(settings, "Gain()");
        let (mut voice, mut scratch) = rig.voice();
        for _ in 0..blocks / 16 {
            without_allocating(|| voice.skip(&mut scratch, 1.0, 16, &[]));
        }
        let back = rms(&rig.resume(&mut voice, &mut scratch, 0.2).left);
        let heard = rms(&rig.render((blocks * BLOCK) as f64 / 48e3 + 0.2)[blocks * BLOCK..]);
        assert!(heard > 1e-4 && db(back / heard).abs() < 3.0, "{settings}: {:.1} dB", db(back / heard));
    }
}

#[test]
fn a_pair_that_does_not_match_is_explained() {
    for (nodes, expected) in [
        (r#""out": Feedback()"#, r#"add a `FeedbackSend` whose `to` is "out.loop""#),
        (r#""out": FeedbackSend(input: "in")"#, "`to` is missing"),
        (r#""out": FeedbackSend(to: "in")"#, "`in` is a signal, but `to` takes the `loop` of a `Feedback`"),
        (
            r#""out": Feedback(), "a": FeedbackSend(to: "out.loop"), "b": FeedbackSend(to: "out.loop")"#,
            "`a` already sends to `out`",
        ),
        (
            r#""out": Feedback(), "wide": Pan(input: "in"), "a": FeedbackSend(input: "wide", to: "out.loop")"#,
            "`channels: Stereo`",
        ),
        (r#""out": Gain(input: "out")"#, "`FeedbackSend`"),
    ] {
        let report = Rig::nodes(&format!("{BURST}, {nodes}")).try_plan().unwrap_err().to_string();
        assert!(report.contains(expected), "{report}");
    }
}

#[test]
fn bypassing_either_end_opens_the_loop() {
    for [feedback, send] in [["bypass: true", ""], ["", "bypass: true"]] {
        let take = Rig::nodes(&format!(
            r#"{BURST}, "echo": Feedback({feedback}), "out": FeedbackSend(input: ["in", "echo"], to: "echo.loop", {send})"#
        ))
        .take(1.0);
        assert!(peak(&take.left) > 0.1 && take.ended.unwrap() < 0.04);
    }
}
