//! `patchcue build`.

use patchcue::{Audio, Settings};

use super::*;

#[test]
fn a_game_plays_what_is_built_and_a_fault_harms_no_earlier_file() {
    let desk = Desk::new();
    desk.write("sounds/ui/tone.ron", TONE);
    desk.ok("patchcue build sounds -o out/game.cues");
    let first = desk.read("out/game.cues");
    desk.ok("patchcue build sounds -o out/game.cues");
    assert!(desk.read("out/game.cues") == first, "the same folder gives the same bytes");

    desk.write("sounds/bad.ron", &patch(r#""out": Oscilator()"#));
    desk.fails("patchcue build sounds -o out/game.cues", 1, "sounds/bad.ron:2");
    desk.fails("patchcue build sounds -o sounds/ui/tone.ron", 2, ".cues");

    fs::remove_dir_all(desk.path("sounds")).unwrap();
    let (audio, mut renderer) = Audio::new(Settings::default()).unwrap();
    audio.load(desk.path("out/game.cues")).unwrap();
    audio.play("ui/tone").unwrap();
    let mut samples = [0.0f32; 9600];
    renderer.fill(&mut samples, 2);
    assert!((samples.iter().copied().fold(0.0, f32::max) - 0.5).abs() < 0.01);
}

#[test]
fn a_reference_is_neither_needed_nor_read_nor_packed() {
    let desk = Desk::new();
    desk.write("sounds/tone.ron", TONE);
    desk.ok("patchcue build sounds -o plain.cues");
    desk.write("sounds/tone.ron", &TONE.replacen("version: 1,", r#"version: 1, reference: "take.wav","#, 1));
    assert!(desk.read("sounds/tone.ron") != TONE.as_bytes());
    desk.ok("patchcue build sounds -o missing.cues");
    desk.ok("patchcue render sounds/tone.ron -o sounds/take.wav");
    desk.ok("patchcue build sounds -o present.cues");
    for built in ["missing.cues", "present.cues"] {
        assert!(desk.read(built) == desk.read("plain.cues"), "{built}");
    }
    desk.write("sounds/take.wav", "damaged");
    let (audio, _renderer) = Audio::new(Settings::default()).unwrap();
    audio.load(desk.path("sounds")).unwrap();
    audio.play("tone").unwrap();
}
