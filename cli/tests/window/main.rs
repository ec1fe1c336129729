//! The editor in a real window, with a real sound server. It needs Xvfb, xdotool and PulseAudio.
#![cfg(all(feature = "editor", target_os = "linux"))]

mod desk;

use std::fs;

use desk::{Desk, roughness, wait_until};
use patchcue::{Audio, Settings};

/// Whether some twentieth of a second is a loud sine of this pitch.
fn has_tone(samples: &[f32], hertz: f32) -> bool {
    let is_sine = |part: &[f32]| roughness(part, hertz) < 1e-4;
    samples.chunks_exact(2400).any(|part| part.iter().any(|&sample| sample > 0.5) && is_sine(part))
}

#[test]
fn a_cue_is_built_heard_saved_and_survives_a_kill() {
    let desk = Desk::new();
    fs::create_dir(desk.path("sounds")).unwrap();
    let editor = desk.edit("patchcue edit sounds/beep.ron", "^beep.-.Patchcue");
    desk.act("mousemove 500 300, type osc, key Return");
    desk.act("mousemove 581 300, mousedown 1, mousemove 800 340, mousemove 1113 309, mouseup 1");
    desk.act("mousemove 535 370, click 1, type A5, key Return");

    let _recorder = desk.record();
    desk.act("keydown space");
    wait_until("880 Hz", || has_tone(&desk.heard(), 880.0));
    desk.act("keyup space, key ctrl+s");
    wait_until("the save", || desk.holds("sounds/beep.ron", "Oscillator(frequency: 880)"));

    let (audio, mut renderer) = Audio::new(Settings::default()).unwrap();
    audio.load(desk.path("sounds")).unwrap();
    audio.play("beep").unwrap();
    let mut played = vec![0.0; 48_000];
    renderer.fill(&mut played, 1);
    assert!(has_tone(&played, 880.0) && !has_tone(&played, 830.0));

    desk.act("click 1, type 1.2k, key Return");
    let drafts = || {
        fs::read_dir(desk.path("patchcue/recovery"))
            .unwrap()
            .flatten()
            .map(|entry| entry.path().join("drafts.json"))
    };
    wait_until("the draft", || drafts().any(|file| desk.holds(&file.to_string_lossy(), "1200")));
    drop(editor);
    assert!(desk.holds("sounds/beep.ron", "880"));
    let mut editor = desk.edit("patchcue", "^beep[*]");
    desk.act("key ctrl+s, key ctrl+q");
    wait_until("the recovered edit", || desk.holds("sounds/beep.ron", "Oscillator(frequency: 1200)"));
    wait_until("the window to close", || !desk.has_window("Patchcue"));
    assert!(editor.0.wait().unwrap().success());
}
