//! The spectrogram, the analyser, sweeps, replays and costs.

use egui::{Key, Modifiers, lerp, pos2};
use egui_kittest::kittest::{NodeT, Queryable};

use crate::rig::{Rig, TONE, amplitude};

fn with_pitch() -> Rig {
    let text = TONE.replace("1000", r#""$pitch""#);
    Rig::new(&text.replace("nodes:", r#"params: {"pitch": (default: 600, min: 400, max: 2000)}, nodes:"#))
}

/// The numbers of the readout at this place: the time, the frequency, and the level.
fn readout(rig: &mut Rig, at: egui::Pos2) -> [f32; 3] {
    rig.point_at(at);
    let label = rig.harness.get_by_label_contains("Hz   ").accesskit_node().label().unwrap();
    let number = |part: &str| {
        let (digits, unit) = part.split_once(' ')?;
        Some(
            digits.parse::<f32>().ok()?
                * match unit {
                    "ms" => 0.001,
                    "kHz" => 1000.0,
                    _ => 1.0,
                },
        )
    };
    let numbers = Vec::from_iter(label.trim_start_matches("at ").split("   ").filter_map(number));
    [numbers[0], numbers[1], numbers.get(2).copied().unwrap_or(-140.0)]
}

/// Where a frequency is in the whole spectrogram, this share of the way across.
fn place(rig: &Rig, across: f32, hertz: f32) -> egui::Pos2 {
    let rect = rig.rect("spectrogram");
    let up = (hertz / 30.0).ln() / (20_000.0_f32 / 30.0).ln();
    pos2(lerp(rect.x_range(), across), lerp(rect.bottom() - 1.0..=rect.top() + 56.0, up))
}

#[test]
fn the_spectrogram_reads_out_zooms_about_the_pointer_and_resets() {
    let mut rig = Rig::new(TONE);
    rig.ctrl(Key::Num2);
    let tone = place(&rig, 0.5, 1000.0);
    let aside = place(&rig, 0.75, 2000.0);
    assert!(matches!(readout(&mut rig, aside), [1.45..1.55, 1980.0..2020.0, ..-60.0]));
    assert!(matches!(readout(&mut rig, tone), [0.98..1.03, 990.0..1010.0, -7.0..-5.0]));
    rig.turn_wheel(Modifiers::NONE, 5.0);
    rig.turn_wheel(Modifiers::SHIFT, 5.0);
    assert!(matches!(readout(&mut rig, tone), [0.98..1.03, 990.0..1010.0, -7.0..-5.0]));
    // Four times as close in time, and twice in frequency.
    assert!(matches!(readout(&mut rig, aside), [1.1..1.16, 1390.0..1440.0, _]));
    rig.drag(tone, aside);
    assert!(matches!(readout(&mut rig, aside), [0.98..1.03, 980.0..1020.0, _]));
    rig.double_click(aside);
    assert!(matches!(readout(&mut rig, aside), [1.45..1.55, 1980.0..2020.0, _]));
    assert_eq!(rig.text(), TONE);
}

#[test]
fn the_analyser_and_the_meter_follow_the_output() {
    let mut rig = Rig::new(TONE);
    assert_eq!(rig.value("output level"), -60.0);
    rig.click("Hold");
    rig.listen_along(2);
    assert!(
        (rig.value("output level") + 6.02).abs() < 0.1
            && (rig.value("loudest frequency") - 1000.0).abs() < 40.0
    );
    rig.set("tone frequency", "250");
    rig.listen_along(2);
    assert!((rig.value("loudest frequency") - 250.0).abs() < 12.0);
    rig.key(Key::Escape);
    rig.listen_along(2);
    rig.harness.run_steps(30);
    assert_eq!(rig.value("output level"), -60.0);
}

#[test]
fn a_sweep_is_drawn_seen_heard_and_undone() {
    let mut rig = with_pitch();
    let before = rig.text();
    rig.ctrl(Key::Num2);
    rig.click("Sweep pitch");
    let level = |rig: &mut Rig, across, hertz| readout(rig, place(rig, across, hertz))[2];
    assert!(level(&mut rig, 0.5, 1200.0) > -10.0 && level(&mut rig, 0.5, 600.0) < -40.0);
    rig.click("Play");
    let samples = rig.listen_along(8);
    assert!((rig.value("game pitch") - 1200.0).abs() < 20.0, "{}", rig.value("game pitch"));
    assert!(amplitude(&samples[47_500..48_500], 790.0) > 0.4);
    rig.key(Key::Escape);
    rig.listen_along(1);

    // A point at the top, half way along.
    let [first, last] = ["pitch point 1", "pitch point 2"].map(|label| rig.at(label));
    let top = pos2(rig.at("lane of pitch").x, last.y);
    rig.drag(top, top);
    assert!(level(&mut rig, 0.75, 2000.0) > -10.0);
    rig.drag(top, pos2(top.x, first.y));
    assert!(level(&mut rig, 0.25, 400.0) > -10.0);
    rig.right_click("pitch point 2");
    assert!(!rig.shows("pitch point 3"));
    rig.ctrl(Key::Z);
    assert_eq!(rig.at("pitch point 2").y, first.y);
    rig.ctrl(Key::Z);
    assert_eq!(rig.at("pitch point 2").y, last.y);
    rig.ctrl(Key::Z);
    rig.ctrl(Key::Z);
    assert!(!rig.shows("lane of pitch") && rig.text() == before);
}

#[test]
fn sliders_move_in_a_replay() {
    let mut rig = with_pitch();
    rig.click("Record");
    rig.click("Hold");
    rig.listen_along(2);
    rig.set("game pitch", "1500");
    rig.listen_along(2);
    rig.click("Recording");
    rig.key(Key::Escape);
    rig.set("game pitch", "900");
    rig.click("Replay");
    rig.listen_along(1);
    assert_eq!(rig.value("game pitch"), 600.0);
    rig.listen_along(2);
    assert_eq!(rig.value("game pitch"), 1500.0);
    rig.listen_along(3);
    assert_eq!(rig.value("game pitch"), 900.0);
}

#[test]
fn each_node_s_cost_is_shown_on_request() {
    let mut rig = Rig::new(TONE);
    assert!(!rig.shows("takes"));
    rig.key(Key::F8);
    let share = |id: &str| {
        let text =
            rig.harness.get_by_label_contains(&format!("{id} takes")).accesskit_node().value().unwrap();
        text.trim_matches(|c: char| !c.is_ascii_digit()).parse::<u32>().unwrap()
    };
    assert!(matches!(share("tone") + share("soft"), 99..=101));
    rig.key(Key::F8);
    assert!(!rig.shows("takes"));
}
