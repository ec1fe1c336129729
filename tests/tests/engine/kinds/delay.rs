use std::f64::consts::TAU;

use patchcue_tests::*;

/// A node whose input is `samples`.
pub fn fed(node: &str, samples: &[f32]) -> Rig {
    Rig::nodes(&format!(r#""in": Input(), "out": {}"#, node.replacen('(', r#"(input: "in", "#, 1)))
        .feed(samples, samples)
}

/// A node whose input is a steady sine.
pub fn on_sine(node: &str, hertz: f64, gain: f64) -> Rig {
    let node = node.replacen('(', r#"(input: "in", "#, 1);
    Rig::nodes(&format!(r#""in": Oscillator(frequency: {hertz}, gain: {gain}), "out": {node}"#))
}

pub fn hiss(seconds: f64) -> Vec<f32> {
    Rig::nodes(r#""out": Noise(gain: 0.5)"#).render(seconds)
}

#[test]
fn echoes_follow_the_difference_equation_at_every_length() {
    let input = hiss(0.05);
    for frames in [2, 3, 7, 16, 17, 18, 100, 256, 1500] {
        let mut wet = vec![0.0; 9600];
        let dry = |n: usize| f64::from(input.get(n).copied().unwrap_or(0.0));
        for n in frames..wet.len() {
            wet[n] = dry(n - frames) - 0.8 * wet[n - frames];
        }
        let expected: Vec<_> = wet.iter().enumerate().map(|(n, wet)| 0.75 * dry(n) + 0.25 * wet).collect();
        let node = format!("Delay(time: {}, feedback: -0.8, cutoff: 24000, mix: 0.25)", frames as f64 / 48e3);
        for rig in fed(&node, &input).at_every_level() {
            assert_close(&rig.render(0.2), &expected, -65.0, &node);
        }
    }
}

#[test]
fn a_dull_comb_is_in_tune_at_every_rate_and_pitch() {
    for (rate, pitch) in [(8000, 1.0), (44_100, 1.0), (192_000, 1.0), (48_000, 0.25), (48_000, 1.7)] {
        let rig = fed("Delay(time: 0.0031, feedback: -0.999, cutoff: 1500, mix: 1)", &[1.0]);
        let ring = rig.rate(rate).pitch_ratio(pitch as f32).render(1.0 / pitch);
        let cents = 1200.0 * (strongest_hertz(&ring, rate) * 0.0062 / pitch).log2();
        assert!(cents.abs() < 2.0, "{cents} cents at {rate} Hz and pitch {pitch}");
    }
}

#[test]
fn each_echo_after_the_first_passes_the_lowpass() {
    for rate in [22_050, 48_000, 192_000] {
        let out =
            fed("Delay(time: 0.1, feedback: 0.5, cutoff: 1000, mix: 1)", &[1.0]).rate(rate).render(0.35);
        let echo = |n: usize| {
            amplitude_at(&out[(2 * n - 1) * rate as usize / 20..][..rate as usize / 10], rate, 1000.0)
        };
        for n in [1, 2] {
            assert!((db(echo(n + 1) / echo(n)) + 9.03).abs() < 0.1, "echo {n} at {rate} Hz");
        }
    }
}

#[test]
fn a_moving_time_is_followed_frame_by_frame() {
    for swing_hertz in [3.0, 90.0] {
        let rig = Rig::nodes(&format!(
            r#""in": Oscillator(frequency: 500), "swing": Oscillator(frequency: {swing_hertz}, gain: 0.004),
            "out": Delay(input: "in", time: [0.01, "swing"], feedback: 0, mix: 1)"#
        ));
        let expected = sampled(0.4, 48_000, |t| {
            (TAU * 500.0 * (t - 0.01 - 0.004 * (TAU * swing_hertz * t).sin())).sin()
        });
        assert_close(&rig.render(0.4)[1000..], &expected[1000..], -70.0, "vibrato");
    }
}

#[test]
fn a_change_of_pitch_plays_the_echo_as_a_tape_would() {
    for pitch in [0.5, 1.02, 2.0] {
        let rig = on_sine("Delay(time: 0.2, feedback: 0, mix: 1)", 400.0, 1.0);
        let (mut voice, mut scratch) = rig.voice();
        let before = rig.resume(&mut voice, &mut scratch, 0.512).left;
        let after = rig.pitch_ratio(pitch as f32).resume(&mut voice, &mut scratch, 0.6).left;
        for part in after.chunks(2400) {
            assert!((strongest_hertz(part, 48_000) / (400.0 * pitch) - 1.0).abs() < 0.02, "at pitch {pitch}");
        }
        let steepest = TAU * 400.0 * f64::max(pitch, 1.0) / 48e3;
        assert!(largest_step(&[&before[20_000..], &after].concat()) < 2.0 * steepest);
    }
}

#[test]
fn a_time_of_unknown_bounds_reaches_two_seconds_with_the_default_voices() {
    let text = r#"Patch(version: 1, output: "out", nodes: {
        "in": Input(), "time": Biquad(input: 2), "out": Delay(input: "in", time: "time", feedback: 0, mix: 1)})"#;
    let out = Rig::new(text).feed(&hiss(0.1), &[]).render(2.2);
    assert!(rms(&out[4800..95_900]) == 0.0 && rms(&out[96_000..100_800]) > 0.25);
}

#[test]
fn old_echoes_do_not_return_after_a_sleep() {
    let rig = Rig::nodes(
        r#""tone": Oscillator(),
        "in": Envelope(input: "tone", start: 1, segments: [Hold(time: 0.05), Step(to: 0), Hold(time: 0.3), Step(to: 0.01)]),
        "time": Envelope(start: 0.01, segments: [Hold(time: 0.3), Step(to: 0.06)]),
        "out": Delay(input: "in", time: "time", feedback: 0, mix: 1)"#,
    );
    assert!((peak(&rig.render(0.6)[9600..]) - 0.01).abs() < 0.002);
}

#[test]
fn a_time_whose_range_cannot_be_told_reaches_as_far_as_any() {
    let rig = Rig::nodes(
        r#""tick": Clock(count: 1), "unknown": Moving(input: 9.5),
        "frame": Moving(input: "tick"), "out": Delay(input: "frame", time: "unknown", feedback: 0, mix: 1)"#,
    );
    for (ratio, frame) in [(1.0, 76_000), (0.25, 304_000)] {
        let out = rig.clone().rate(8000).pitch_ratio(ratio).render(40.0);
        assert_eq!(out.iter().position(|&x| x > 0.5), Some(frame));
    }
}
