//! The timeline of layers, and the faders of a sum.

use egui::{Key, vec2};

use crate::rig::{Rig, amplitude};

/// Three layers, of which two are summed before the third.
const DOOR: &str = r#"Patch(
    version: 1,
    nodes: {
        "low": Oscillator(frequency: 400),
        "thud": Envelope(input: "low", segments: [Line(to: 0.2, time: 0.005), Hold(time: 0.8), Line(to: 0, time: 0.1)]),
        "high": Oscillator(frequency: 1200),
        "latch": Envelope(input: "high", segments: [Line(to: 0.2, time: 0.005), Hold(time: 0.4), Line(to: 0, time: 0.1)]),
        "wood": Gain(input: ["thud", "latch"]),
        "hum": Oscillator(frequency: 2000, gain: 0.1),
    },
    output: ["wood", "hum"],
)
"#;

/// The amplitudes of the three layers in each of the first four quarters of a second.
fn heard(rig: &mut Rig) -> Vec<[f32; 3]> {
    rig.key(Key::Escape);
    rig.listen();
    rig.click("Play");
    let round = |amplitude: f32| (amplitude * 100.0).round() / 100.0;
    let quarter = |_| {
        let samples = rig.listen();
        [400.0, 1200.0, 2000.0].map(|hertz| round(amplitude(&samples[2400..9600], hertz)))
    };
    (0..4).map(quarter).collect()
}

/// The points that a second takes on the timeline.
fn second(rig: &Rig) -> f32 {
    rig.rect("sound of thud").width() / 0.905
}

#[test]
fn layers_are_muted_and_soloed_without_an_edit_and_that_is_undone() {
    let mut rig = Rig::new(DOOR);
    assert!(rig.shows("layer thud") && rig.shows("layer hum") && !rig.shows("layer wood"));
    rig.click("Mute thud");
    assert_eq!(heard(&mut rig)[0], [0.0, 0.2, 0.1]);
    rig.click("Solo latch");
    assert_eq!(heard(&mut rig)[0], [0.0, 0.2, 0.0]);
    assert_eq!(rig.text(), DOOR);
    rig.ctrl(Key::Z);
    assert_eq!(heard(&mut rig)[0], [0.0, 0.2, 0.1]);
    rig.ctrl(Key::Z);
    assert_eq!(heard(&mut rig)[0], [0.2, 0.2, 0.1]);
}

#[test]
fn a_fader_moves_a_layer_s_own_gain_or_puts_one_into_its_wire() {
    let mut rig = Rig::new(DOOR);
    rig.step(|rig| rig.set("layer hum level", "-14"));
    assert_eq!(rig.text(), DOOR.replace("gain: 0.1", "gain: 0.1995"));
    // The travel is 72 dB.
    rig.step(|rig| rig.drag_by("layer thud level", vec2(-400.0 / 12.0, 0.0)));
    rig.assert_has(r#"Gain(input: ["thud_level", "latch"])"#);
    rig.click("node wood");
    rig.step(|rig| rig.set("sum latch level", "6"));
    assert_eq!(heard(&mut rig)[0], [0.1, 0.4, 0.2]);
    assert_eq!(rig.patch().nodes.len(), 8);
    assert!(rig.rect("Canvas").contains_rect(rig.rect("node Output")), "the view follows");
}

#[test]
fn a_dragged_layer_starts_later_and_can_come_back() {
    let mut rig = Rig::new(DOOR);
    rig.step(|rig| rig.drag_by("sound of latch", vec2(0.5 * second(rig), 0.0)));
    assert_eq!(rig.patch().nodes["latch_wait"].kind, "TriggerDelay");
    assert!((rig.value("sound of latch") - 0.5).abs() < 0.02);
    assert!(matches!(heard(&mut rig)[..], [[0.2, 0.0, 0.1], [0.2, 0.0, 0.1], [0.2, 0.2, 0.1], _]));
    rig.step(|rig| rig.drag_by("sound of latch", vec2(-0.7 * second(rig), 0.0)));
    assert_eq!((heard(&mut rig)[0], rig.patch().nodes.len()), ([0.2, 0.2, 0.1], 7));

    // Nothing triggers the hum, so it is delayed as sound.
    rig.step(|rig| rig.drag_by("sound of hum", vec2(0.25 * second(rig), 0.0)));
    assert!(matches!(heard(&mut rig)[..], [[0.2, 0.2, 0.0], [_, _, 0.1], ..]));
}

#[test]
fn a_framed_layer_is_called_after_its_frame() {
    let mut rig = Rig::new(DOOR);
    rig.click("node latch");
    rig.ctrl(Key::K);
    rig.enter("Click: the bolt goes home");
    let named =
        rig.drawn_texts().into_iter().filter(|(text, ..)| text == "Click" || text == "the bolt goes home");
    assert_eq!(named.count(), 4, "on the frame, and on the timeline");
    rig.step(|rig| rig.click("Violet"));
    rig.assert_has("color: Violet");
    rig.ctrl(Key::T);
    rig.assert_has("color: Violet");
}

#[test]
fn the_layers_that_a_switch_passes_over_say_so() {
    let mut rig = Rig::new(
        r#"Patch(version: 1, params: {"surface": (default: "wood", choices: ["wood", "stone"])}, output: "step",
        nodes: {"plank": Modal(), "slab": Body(), "step": Switch(inputs: ["plank", "slab"], index: "$surface")})"#,
    );
    let marked = |rig: &Rig| {
        let marks = rig.drawn_texts().into_iter().filter(|(text, ..)| text == "not chosen");
        Vec::from_iter(marks.map(|(_, rect, _)| (rect.center().y - rig.at("layer slab").y).abs() < 8.0))
    };
    assert_eq!(marked(&rig), [true]);
    rig.click("game surface");
    rig.click("stone");
    assert_eq!(marked(&rig), [false]);
}
