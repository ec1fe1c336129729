//! `Switch` and `Crossfade`.

use patchcue_graph::Action;
use patchcue_tests::*;

const SOURCES: &str = r#""tone": Oscillator(), "fixed": SampleHold(input: "$x"),
    "short": Envelope(input: "tone", start: 1, segments: [Line(to: 0, time: 0.1)]),
    "long": Envelope(input: "tone", start: 1, segments: [Line(to: 0, time: 0.4)]),
    "ramp": Envelope(segments: [Line(to: 1, time: 0.1)])"#;

fn rig(node: &str) -> Rig {
    Rig::steered(&format!(r#"{SOURCES}, "out": {node}"#))
}

#[test]
fn a_switch_fades_straight_to_its_choice() {
    for rate in [8000, 48_000] {
        let rig = rig(r#"Switch(inputs: [1, 1000, 3], index: "$x")"#).rate(rate).set(0.0, 2.0).set(0.05, 0.0);
        let expected = sampled(0.1, rate, |time| {
            let part = ((time - 0.05 + 1.0 / f64::from(rate)) / 0.02).clamp(0.0, 1.0);
            3.0 - 2.0 * part * part * (3.0 - 2.0 * part)
        });
        assert_close(&rig.render(0.1), &expected, -110.0, "switch");
    }
}

#[test]
fn changes_during_a_fade_neither_click_nor_dip() {
    let play = |inputs: &str| {
        let rig = rig(&format!(r#"Switch(inputs: {inputs}, index: "$x")"#));
        rig.set(0.01, 1.0).set(0.02, 2.0).set(0.0201, 0.0).set(0.025, 77.0).render(0.1)
    };
    assert!(play("[1, 1, 1]").iter().all(|value| (value - 1.0).abs() < 1e-6));
    let changing = play("[1, -1, 0.5]");
    assert!(largest_step(&changing) < 2.0 * 1.51 / 960.0 && changing[4799] == 0.5);
}

#[test]
fn only_inputs_that_can_still_be_chosen_keep_the_voice() {
    rig(r#"Switch(inputs: ["short", "long", "tone"], index: "fixed")"#).assert_ends_at(0.1);
    rig(r#"Switch(inputs: ["short", "long"], index: 1)"#).assert_ends_at(0.4);
    rig(r#"Switch(inputs: ["short", "long"], index: "$x")"#).assert_ends_at(0.4);
    rig(r#"Crossfade(inputs: ["short", "long", "tone"], amount: 0.3)"#).assert_ends_at(0.4);

    let late = rig(r#"Switch(inputs: ["short", "tone"], index: "$x")"#).set(0.3, 1.0);
    assert!(peak(&late.render(0.4)[16_800..]) > 0.99);
    rig(r#"Switch(inputs: ["long", "tone"], index: "$x")"#).at(0.05, Action::Release).assert_ends_at(0.4);
}

#[test]
fn a_crossfade_keeps_power_or_level_constant() {
    for (law, exponent) in [("EqualPower", 2), ("Linear", 1)] {
        let rigs = ["1, 0, 0", "0, 1, 0", "0, 0, 1"]
            .map(|inputs| rig(&format!(r#"Crossfade(inputs: [{inputs}], amount: "ramp", law: {law})"#)));
        let gains = rigs.each_ref().map(|rig| rig.render(0.11));
        for frame in 0..5280 {
            let sum: f32 = gains.iter().map(|gain| gain[frame].powi(exponent)).sum();
            assert!((sum - 1.0).abs() < 1e-5, "{law} sums to {sum}");
        }
        assert!([gains[0][0], gains[1][2400], gains[2][5000]].iter().all(|gain| (gain - 1.0).abs() < 1e-5));
        assert!(peak(&gains[2][..2400]) == 0.0 && largest_step(&gains[1]) < 1.8 / 2400.0);
        rigs[1].assert_same_bits(0.11);
    }
}

#[test]
fn an_index_that_is_fixed_for_the_play_runs_only_its_own_input() {
    let layers = r#""hiss": Noise(), "tone": Oscillator(), "room": Reverb(input: "hiss"),
        "fixed": SampleHold(input: 1), "drawn": Random(min: 0.6, max: 1.4)"#;
    let alone = Rig::nodes(r#""out": Oscillator()"#).render(0.2);
    for index in ["1", "(min: 0.6, max: 1.4)", "\"fixed\"", "\"drawn\""] {
        let rig = Rig::nodes(&format!(
            r#"{layers}, "out": Switch(inputs: ["room", "tone", "hiss"], index: {index})"#
        ));
        let (mut voice, mut scratch) = rig.voice();
        let times = voice.time_steps();
        assert!(rig.resume(&mut voice, &mut scratch, 0.2).left == alone, "{index}");
        let steps = voice.plan().step_paths().zip(times.take());
        let idle: Vec<_> = steps.filter(|(path, _)| ["hiss", "room"].contains(&path.as_str())).collect();
        assert!(idle.len() >= 2 && idle.iter().all(|(_, time)| time.is_zero()), "{index}: {idle:?}");
    }
}

#[test]
fn an_input_that_is_left_out_still_runs_for_another_reader() {
    let switched = Rig::nodes(
        r#""hiss": Noise(), "tone": Oscillator(), "one": Switch(inputs: ["hiss", "tone"], index: 1),
        "out": Gain(input: ["one", "hiss"])"#,
    );
    let summed = Rig::nodes(r#""hiss": Noise(), "tone": Oscillator(), "out": Gain(input: ["tone", "hiss"])"#);
    assert_close(&switched.render(0.1), &summed.render(0.1), -120.0, "the sum");
}

#[test]
fn a_release_in_an_input_that_is_left_out_still_holds_the_voice() {
    let rig = Rig::nodes(
        r#""hiss": Noise(), "held": Envelope(input: "hiss", start: 1, release: [Line(to: 0, time: 0.3)]),
        "out": Switch(inputs: ["hiss", "held"], index: 0)"#,
    );
    let take = rig.at(0.1, Action::Release).take(1.0);
    assert!(rms(&take.left[17_000..19_000]) > 0.5 && peak(&take.left[22_000..]) == 0.0);
}
