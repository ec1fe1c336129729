//! A random DAG sounds the same through the optimised plan as with every optimisation off.

use patchcue_graph::Action;
use patchcue_tests::*;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use rayon::prelude::*;

use crate::any_graph::any_graph;

/// `@` is any input, and `%` a time.
const NODES: &[&str] = &[
    "Oscillator(frequency: [300, @], gain: @)",
    "Oscillator(shape: Saw, phase: @, trigger: \"$hit\")",
    "Noise(gain: @)",
    "Biquad(input: @, frequency: [800, @], q: 5)",
    "Gain(input: @, gain: @)",
    "Gain(input: [@, @, @])",
    "Map(input: @, to_min: @, to_max: @)",
    "Pan(input: @, pan: @)",
    "Envelope(input: @, start: @, segments: [Line(to: 1, time: %), Exp(to: 0, time: %)])",
    "Envelope(input: @, segments: [Hold(time: %), Line(to: @, time: %)], release: [Line(to: 0, time: %)])",
    "Envelope(input: @, trigger: \"$hit\", start: 1, segments: [Line(to: 0, time: %)])",
    "Grains(source: \"clip\", size: 0.01, density: [200, @], spread: @, gain: @)",
    "Delay(input: @, time: 0.003, feedback: 0.3, mix: @)",
    "Modal(input: @, material: Stone, trigger: \"$hit\", gain: @)",
    "Switch(inputs: [@, @, @], index: @)",
    "Crossfade(inputs: [@, @], amount: @)",
    "Curve(input: @, points: [Point(x: 0, y: @), Point(x: 1, y: @)])",
    "Math(op: Max, a: @, b: @)",
    "Sequence(trigger: \"$hit\", values: [@, @])",
    "Join(left: @, right: @)",
];

fn text(nodes: &[(&str, [Index; 5])]) -> String {
    let nodes = nodes.iter().enumerate().map(|(count, (template, picks))| {
        let mut picks = picks.iter();
        let fill = |letter: char| match letter {
            '%' => picks.next().unwrap().get(&["0", "0.004", "0.03", "(min: 0, max: 0.05)"]).to_string(),
            '@' => match picks.next().unwrap().index(count.min(6) * 2 + 4) {
                fixed @ 0..4 => ["0", "0.7", "(min: 0.1, max: 0.9)", "\"$p\""][fixed].to_string(),
                back => format!("\"{}\"", count - 1 - (back - 4) / 2),
            },
            other => other.to_string(),
        };
        format!("\"{count}\": {},\n", template.chars().map(fill).collect::<String>())
    });
    let nodes: Vec<_> = nodes.collect();
    format!(
        r#"Patch(version: 1, params: {{"p": (default: 0.5, min: 0, max: 1)}}, triggers: ["hit"], output: ["{}", "{}"], nodes: {{
            "hiss": Noise(), "clip": Capture(input: "hiss", length: 0.02), {} }})"#,
        nodes.len() - 1,
        nodes.len() / 2,
        nodes.concat()
    )
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 600, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn optimising_changes_nothing(nodes in prop::collection::vec((select(NODES), any::<[Index; 5]>()), 1..24), seed: u64) {
        let rig = Rig::new(&text(&nodes)).seed(seed);
        let rig = rig.at(0.01, Action::Trigger { trigger: 0, velocity: 0.8 }).at(0.02, Action::Set { param: 0, value: 0.0, seconds: None });
        assert_optimising_changes_nothing(&rig.at(0.08, Action::Release), &text(&nodes), true);
    }
}

#[test]
fn optimising_changes_nothing_with_any_kind_or_subpatch() {
    (0..600).into_par_iter().map(any_graph).for_each(|graph| {
        // Rooms and strings ring for longer than the take.
        assert_optimising_changes_nothing(&graph.rig, &graph.text, false);
    });
}

fn assert_optimising_changes_nothing(rig: &Rig, text: &str, must_end: bool) {
    let mut plain = rig.clone();
    plain.optimises = false;
    let plain = plain.take(0.4);
    let fast = rig.take(0.4);
    assert!(fast.ended.is_some() || !must_end, "a released voice ends: {text}");
    assert_eq!(fast.ended, plain.ended, "{text}");
    // A fade can land before or after a folded gain, which rounds differently.
    let error = error_db(&[fast.left, fast.right].concat(), &[plain.left, plain.right].concat());
    assert!(error < -120.0, "{error} dB: {text}");
}
