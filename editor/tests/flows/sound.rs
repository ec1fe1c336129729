use egui::Key;

use crate::rig::{Rig, TONE};

#[test]
fn space_holds_and_an_edit_is_heard_without_a_click() {
    let mut rig = Rig::new(TONE);
    rig.harness.key_down(Key::Space);
    rig.settle();
    assert_eq!(rig.hear().0, 1000);
    let mut samples = rig.listen();
    rig.set("tone gain", "0.1");
    samples.extend(rig.listen());
    let twice_cosine = 2.0 * (std::f32::consts::TAU / 48.0).cos();
    assert!(samples.windows(3).all(|x| (x[2] - twice_cosine * x[1] + x[0]).abs() < 0.002));
    assert!((rig.hear().1 - 0.1).abs() < 0.005);
    rig.harness.key_up(Key::Space);
    rig.settle();
    assert_eq!(rig.hear().1, 0.0);
}

#[test]
fn edits_are_heard_while_an_unwired_node_lacks_its_clip() {
    for kind in ["wavetable", "convolution", "grains"] {
        let mut rig = Rig::new(TONE);
        rig.click("Hold");
        rig.enter(kind);
        assert!(rig.shows(&format!("problem in {kind}")) && !rig.shows("last good sound"));
        rig.set("tone frequency", "500");
        assert_eq!(rig.hear().0, 500);
    }
}

#[test]
fn a_problem_shows_on_its_node_while_the_last_good_sound_plays() {
    let mut rig = Rig::new(TONE);
    rig.click("Hold");
    rig.enter("grains");
    rig.drag_onto("from grains out", "to Output input");
    assert!(rig.shows("problem in grains") && rig.shows("last good sound"));
    assert_eq!(rig.hear().0, 1000);
}

#[test]
fn the_saved_version_and_a_solo_stand_in_for_the_edit() {
    let mut rig = Rig::new(TONE);
    rig.click("Hold");
    rig.set("tone frequency", "2000");
    rig.set("soft frequency", "200");
    assert!(rig.hear().1 < 0.01);
    rig.click("A/B");
    assert_eq!(rig.hear().0, 1000);
    rig.click("A/B");
    rig.click("node tone");
    rig.ctrl(Key::L);
    assert!(matches!(rig.hear(), (2000, 0.45..)));
}

#[test]
fn a_value_becomes_a_parameter_whose_moves_are_recorded_and_replayed_against_an_edit() {
    let mut rig = Rig::new(TONE);
    rig.click("node tone");
    rig.click("Let the game set frequency");
    rig.click("Record");
    rig.click("Hold");
    assert_eq!(rig.hear().0, 1000);
    rig.set("game frequency", "2k");
    assert_eq!(rig.hear().0, 2000);
    rig.click("Recording");
    rig.key(Key::Escape);
    rig.set("tone gain", "0.25");
    assert_eq!(rig.hear().1, 0.0);
    rig.click("Replay");
    assert!(matches!(rig.hear(), (1000, 0.24..0.26)));
    rig.settle();
    assert_eq!(rig.hear().0, 2000);
}

#[test]
fn the_library_is_searched_and_heard_without_opening_it() {
    let mut rig = Rig::new(TONE);
    rig.ctrl(Key::F);
    rig.send(egui::Event::Text("healing".into()));
    assert!(!rig.shows("arcade/fire"));
    rig.click("pickup/heal");
    assert!(rig.listen().iter().any(|&sample| sample > 0.1));
    assert_eq!(rig.text(), TONE);
}

#[test]
fn a_control_is_turned_down_for_a_solo() {
    let mut rig = Rig::new(&TONE.replace("0.5", "500"));
    rig.click("node tone");
    rig.ctrl(Key::L);
    rig.click("Hold");
    assert!(matches!(rig.hear(), (1000, 0.2..0.3)));
}

#[test]
fn a_finding_shows_on_its_node_until_it_is_allowed() {
    let mut rig = Rig::new(TONE);
    rig.enter("noise");
    rig.key(Key::F7);
    assert!(rig.shows("problem in noise") && !rig.shows("problem in tone"));
    rig.click("Allow Unused here");
    rig.assert_has("Noise(allow: [Unused])");
    assert!(rig.shows("no faults") && !rig.shows("problem in noise"));
}

#[test]
fn a_locked_seed_repeats_a_play_and_auto_plays_each_edit() {
    let shot = r#"Patch(version: 1, output: "hit", nodes: {"hiss": Noise(gain: 0.5),
        "hit": Envelope(input: "hiss", start: 1, segments: [Line(to: 0, time: 0.1)])})"#;
    let mut rig = Rig::new(shot);
    let play = |rig: &mut Rig| {
        rig.click("Play");
        rig.listen().into_iter().skip_while(|&sample| sample == 0.0).take(4000).collect::<Vec<_>>()
    };
    let first = play(&mut rig);
    let second = play(&mut rig);
    rig.ctrl(Key::U);
    assert!(first != second && play(&mut rig) == second);
    rig.ctrl(Key::P);
    rig.set("hiss gain", "0.1");
    assert!((0.08..=0.1).contains(&rig.listen().into_iter().fold(0.0, f32::max)));
}

/// Nothing is pulled from the renderer meanwhile, as when the device is waking.
#[test]
fn a_play_that_is_over_before_the_device_runs_is_heard_whole() {
    let mut rig = Rig::new(TONE);
    let seconds_heard = |rig: &mut Rig| {
        let samples = Vec::from_iter((0..4).flat_map(|_| rig.listen()));
        samples.chunks(48).filter(|cycle| cycle.iter().any(|&sample| sample > 0.4)).count() as f32 / 1000.0
    };
    rig.key(Key::Space);
    assert!((0.09..0.15).contains(&seconds_heard(&mut rig)));
    rig.harness.key_down(Key::Space);
    rig.harness.run_steps(10);
    rig.harness.key_up(Key::Space);
    rig.settle();
    assert!((0.45..0.55).contains(&seconds_heard(&mut rig)));
}

#[test]
fn a_play_after_a_rest_waits_for_the_device_to_warm_up() {
    let mut rig = Rig::new(TONE);
    rig.harness.run_steps(220);
    rig.harness.key_down(Key::Space);
    rig.settle();
    let first = rig.listen().iter().position(|&sample| sample > 0.1).unwrap();
    assert!((9600..10_200).contains(&first), "{first}");
}
