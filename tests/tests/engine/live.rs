//! Parameters, probes and edits on a playing voice.

use std::collections::HashMap;
use std::sync::Arc;

use patchcue_graph::{Action, Compiler, Scratch, Voice};
use patchcue_nodes::{BLOCK, Level, Registry};
use patchcue_tests::*;

fn param(declaration: &str) -> Rig {
    Rig::new(&format!(r#"Patch(version: 1, params: {{"p": {declaration}}}, nodes: {{}}, output: "$p")"#))
}

fn set(value: f32) -> Action {
    Action::Set { param: 0, value, seconds: None }
}

#[test]
fn a_parameter_glides_from_its_frame_is_clamped_and_ignores_nan() {
    let rig = param("(default: 1, min: 0, max: 3)")
        .at(0.0101, set(f32::INFINITY))
        .at(0.02, set(f32::NAN))
        .at(0.025, set(3.0));
    let expected = sampled(0.1, 48_000, |t| 1.0 + 2.0 * ((t - 484.0 / 48_000.0) / 0.02).clamp(0.0, 1.0));
    assert_close(&rig.render(0.1), &expected, -120.0, "glide");
}

#[test]
fn a_choice_jumps_and_a_value_given_with_the_play_applies_at_once() {
    let rig = param(r#"(default: "b", choices: ["a", "b", "c"])"#).at(0.001, set(1.8));
    assert_eq!(rig.render(0.01)[47..49], [1.0, 2.0]);
    let rig = param("(default: 0, min: 0, max: 1, smooth: 5)");
    let (mut voice, mut scratch) = rig.voice();
    voice.set_at_once(0, 0.75);
    assert_eq!(rig.resume(&mut voice, &mut scratch, 0.01).left[0], 0.75);
}

fn edited(before: &Rig, after: &Rig) -> Vec<f32> {
    let (mut old, mut scratch) = before.voice();
    let seconds = 40.0 * BLOCK as f64 / 48_000.0;
    let mut samples = before.resume(&mut old, &mut scratch, seconds).left;
    let (mut new, mut scratch) = after.voice();
    without_allocating(|| new.adopt(&mut old));
    samples.extend(after.resume(&mut new, &mut scratch, 0.5 - seconds).left);
    samples
}

#[test]
fn an_edit_keeps_the_seed_the_parameters_and_the_state_of_renamed_nodes() {
    let text = |params: &str, id: &str, extra: &str| {
        format!(
            r#"Patch(version: 1, params: {{{params} "p": (default: 0, min: 0, max: 900)}}, output: "out", nodes: {{ {extra}
                "{id}": Oscillator(frequency: [(min: 100, max: 900), "$p"], seed: "tone"),
                "out": Envelope(input: "{id}", segments: [Line(to: 1, time: 0.4)]) }})"#
        )
    };
    let before = Rig::new(&text("", "tone", "")).seed(3).at(0.0, set(200.0));
    let after = Rig::new(&text(r#""new": (default: 0, min: 0, max: 1),"#, "renamed", r#""spare": Noise(),"#));
    assert_close(&edited(&before, &after), &before.render(0.5), -100.0, "edited");
}

#[test]
fn a_held_level_follows_an_edit() {
    let held = |level| Rig::nodes(&format!(r#""out": Envelope(segments: [Line(to: {level}, time: 0.01)])"#));
    let samples = edited(&held(1.0), &held(0.25));
    assert_eq!(samples.last(), Some(&0.25));
    assert!(largest_step(&samples) < 0.003);
}

#[test]
fn taps_survive_pruning_and_folding() {
    let nodes = r#""out": Noise(), "idle": Oscillator(frequency: 12000), "fixed": Map(input: 0.5, to_max: 8), "clip": Capture(input: 3)"#;
    let files = HashMap::from([("a.ron".to_string(), patch(nodes))]);
    let taps = ["idle", "fixed", "clip"].map(String::from);
    let plan =
        Arc::new(Compiler::new(&Registry::default(), &files, 48_000).with_taps(&taps).load("a.ron").unwrap());
    let mut scratch = Scratch::new(&plan, Level::new());
    let mut voice = Voice::new(plan.clone());
    voice.start(0);
    voice.render(&mut scratch, 1.0, &[]);
    let tap = |index| voice.tap(&scratch, index).map(|[left, _]| left.to_block().frames()[1].round());
    assert_eq!([tap(0), tap(1), tap(2)], [Some(1.0), Some(4.0), None]);
    assert_eq!(plan.tapped_clip(2).unwrap().channels()[0].samples(), [3.0; 24_000]);
}

#[test]
fn an_edit_does_not_revive_what_a_release_has_faded() {
    let rig = Rig::nodes(
        r#""a": Oscillator(), "b": Noise(), "out": Delay(input: ["a", "b"], time: 0.05, feedback: 0.9)"#,
    );
    let released = rig.clone().at(0.1, Action::Release);
    assert_close(&edited(&released, &rig), &released.render(0.5), -100.0, "edited");
}

#[test]
fn a_channel_that_an_edit_adds_goes_on_from_the_other() {
    let fade = |input: &str| {
        Rig::nodes(&format!(
            r#""wide": Pan(input: 1), "out": Envelope(input: {input}, start: 1, segments: [Line(to: 0, time: 1)])"#
        ))
    };
    let ((mut old, mut scratch), (mut new, mut new_scratch)) = (fade("1").voice(), fade("\"wide\"").voice());
    fade("1").resume(&mut old, &mut scratch, 0.512);
    new.adopt(&mut old);
    let take = fade("1").resume(&mut new, &mut new_scratch, 0.01);
    assert!([take.left[0], take.right[0]].iter().all(|level| (level - 0.488).abs() < 1e-4));
}
