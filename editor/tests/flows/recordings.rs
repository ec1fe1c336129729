//! Playing dropped recordings with samplers.

use std::f32::consts::TAU;

use egui::{Event, Key, vec2};
use egui_kittest::kittest::Queryable;

use crate::rig::{Rig, amplitude, wav};

const EMPTY: &[u8] = b"Patch(version: 1, nodes: {}, output: [])";
const TAKES: [(&str, f32); 4] =
    [("wood_1.wav", 400.0), ("wood_2.wav", 600.0), ("stone_1.wav", 800.0), ("stone_2.wav", 1000.0)];

fn with_takes() -> Rig {
    let takes = TAKES.map(|(name, hertz)| (name, wav(0.2, |seconds| 0.5 * (TAU * hertz * seconds).sin())));
    let files = takes.iter().map(|(name, bytes)| (*name, &bytes[..])).chain([("cue.ron", EMPTY)]);
    Rig::with(&Vec::from_iter(files))
}

/// The pitches of some plays.
fn plays(rig: &mut Rig, count: usize) -> Vec<f32> {
    let play = |_| {
        rig.click("Play");
        let samples = rig.listen();
        TAKES
            .into_iter()
            .map(|(_, hertz)| hertz)
            .find(|&hertz| amplitude(&samples, hertz.into()) > 0.2)
            .unwrap_or(0.0)
    };
    (0..count).map(play).collect()
}

#[test]
fn takes_become_samplers_and_a_switch_chooses_between_those() {
    let mut rig = with_takes();
    rig.drop_files(TAKES[..2].iter().map(|(name, _)| rig.path(name)).collect::<Vec<_>>());
    assert!(["One sampler of them all", "as grains", "Match as"].iter().all(|choice| rig.shows(choice)));
    rig.step(|rig| rig.key(Key::Enter));
    rig.assert_has(r#""wood": Sampler(sources: ["wood_1", "wood_2"])"#);
    assert!(matches!(plays(&mut rig, 3)[..], [400.0, 600.0, 400.0] | [600.0, 400.0, 600.0]));

    let copied = Vec::from_iter(TAKES[2..].iter().map(|(name, _)| rig.path(name).display().to_string()));
    rig.send(Event::Paste(copied.join("\n")));
    rig.key(Key::Enter);
    rig.ctrl(Key::A);
    rig.step(|rig| {
        rig.ctrl(Key::I);
        rig.key(Key::Escape);
    });
    rig.assert_has(r#""choice": (default: "wood", choices: ["wood", "stone"])"#);
    rig.click("game choice");
    rig.click("stone");
    assert!(plays(&mut rig, 2).iter().all(|&hertz| hertz >= 800.0));
}

#[test]
fn a_weight_belongs_to_its_clip() {
    let mut rig = with_takes();
    rig.drop_files(TAKES[..3].iter().map(|(name, _)| rig.path(name)).collect::<Vec<_>>());
    rig.key(Key::Enter);
    rig.step(|rig| rig.set("sampler weight 2", "0"));
    rig.assert_has("weights: [1, 0]");
    assert!(rig.shows("wood_2  0%") && rig.shows("stone_1  50%"));
    rig.step(|rig| rig.click("Disconnect wood_1"));
    assert_eq!(plays(&mut rig, 3), [800.0; 3]);
}

#[test]
fn a_clip_is_trimmed_reversed_and_looped_on_its_waveform() {
    // Four quarters of a second, each at its own pitch.
    let steps = wav(1.0, |seconds| 0.5 * (TAU * TAKES[(seconds * 4.0) as usize].1 * seconds).sin());
    let mut rig = Rig::with(&[("cue.ron", EMPTY), ("steps.wav", &steps)]);
    rig.drop_file(rig.path("steps.wav"));
    rig.step(|rig| rig.click("Play it with a sampler"));
    rig.click("node sampler");
    let heard = |rig: &mut Rig| {
        rig.key(Key::Escape);
        rig.listen();
        rig.click("Play");
        let loudest = |samples: Vec<f32>| {
            TAKES.iter().position(|(_, hertz)| amplitude(&samples, (*hertz).into()) > 0.3)
        };
        Vec::from_iter((0..4).map(|_| loudest(rig.listen())))
    };
    let quarter = vec2((rig.at("end handle").x - rig.at("start handle").x) / 4.0, 0.0);
    rig.step(|rig| rig.drag_by("start handle", quarter));
    rig.step(|rig| rig.drag_by("end handle", -quarter));
    assert_eq!(heard(&mut rig), [Some(1), Some(2), None, None]);
    rig.step(|rig| rig.click("sampler direction Reverse"));
    assert_eq!(heard(&mut rig), [Some(2), Some(1), None, None]);
    rig.click("sampler direction Forward");
    rig.step(|rig| rig.click("sampler mode Loop"));
    rig.step(|rig| rig.drag_by("loop start handle", 2.0 * quarter));
    rig.step(|rig| rig.drag_by("loop end handle", -quarter));
    rig.set("sampler crossfade", "0");
    assert_eq!(heard(&mut rig), [Some(1), Some(2), Some(2), Some(2)]);
}

#[test]
fn a_recording_goes_to_the_selected_node_and_a_wavetable_counts_its_waves() {
    let table =
        wav(4.0 * 2048.0 / 48_000.0 + 1e-6, |seconds| 0.5 * (TAU * seconds * 48_000.0 / 2048.0).sin());
    let cue = br#"Patch(version: 1, output: "room", nodes: {"tone": Wavetable(frequency: 400), "room": Convolution(input: "tone")})"#;
    let click = wav(0.01, |seconds| if seconds == 0.0 { 0.5 } else { 0.0 });
    let mut rig = Rig::with(&[("cue.ron", cue), ("table.wav", &table), ("click.wav", &click)]);
    for (node, file) in [("node tone", "table.wav"), ("node room", "click.wav")] {
        rig.click(node);
        rig.drop_file(rig.path(file));
        rig.step(|rig| rig.key(Key::Enter));
    }
    rig.assert_has(r#"source: "table", waves: 4"#);
    rig.click("Hold");
    assert_eq!(rig.hear().0, 400);
}

#[test]
fn more_takes_join_the_selected_sampler() {
    let mut rig = with_takes();
    rig.drop_files(TAKES[..2].iter().map(|(name, _)| rig.path(name)).collect::<Vec<_>>());
    rig.key(Key::Enter);
    rig.drop_files(TAKES[2..].iter().map(|(name, _)| rig.path(name)).collect::<Vec<_>>());
    rig.step(|rig| rig.click("Add to “wood”"));
    rig.assert_has(r#"sources: ["wood_1", "wood_2", "stone_1", "stone_2"]"#);
}

#[test]
fn takes_of_two_sounds_become_a_switch_in_one_step() {
    let mut rig = with_takes();
    rig.drop_files(TAKES.map(|(name, _)| rig.path(name)));
    rig.step(|rig| {
        rig.click("Switch by their names");
        rig.key(Key::Escape);
    });
    rig.ctrl(Key::Z);
    rig.drop_files(TAKES.map(|(name, _)| rig.path(name)));
    rig.click("Switch by their names");
    rig.enter("surface");
    rig.assert_has(r#""surface": (default: "wood", choices: ["wood", "stone"])"#);
    assert!(matches!(plays(&mut rig, 2)[..], [400.0, 600.0] | [600.0, 400.0]));
    rig.click("game surface");
    rig.click("stone");
    assert!(matches!(plays(&mut rig, 2)[..], [800.0, 1000.0] | [1000.0, 800.0]));
}

#[test]
fn a_node_that_lacks_a_clip_offers_to_choose_one() {
    let cue = br#"Patch(version: 1, nodes: {"cloud": Grains()}, output: "cloud")"#;
    let tone = wav(0.5, |seconds| 0.5 * (TAU * 400.0 * seconds).sin());
    let mut rig = Rig::with(&[("cue.ron", cue), ("hum.wav", &tone)]);
    rig.step(|rig| {
        rig.click("cloud source");
        rig.wait_for(|rig| rig.shows("hum.wav"));
        let file = rig.harness.get_by_label_contains("hum.wav").rect().center();
        rig.double_click(file);
    });
    rig.assert_has(r#"Grains(source: "hum")"#);
}
