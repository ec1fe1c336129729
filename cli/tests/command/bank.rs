//! A folder is checked as a game loads it.

use super::{Desk, TONE, patch};

fn player_of(path: &str) -> String {
    patch(&format!(r#""clip": File(path: "{path}"), "out": Sampler(sources: ["clip"])"#))
}

#[test]
fn a_path_out_of_the_bank_fails_the_check() {
    let desk = Desk::new();
    desk.ok("patchcue render tone.ron --hold 0.1 -o game/take.wav");
    desk.write("game/sounds/hit.ron", &player_of("../take.wav"));
    desk.fails("patchcue check game/sounds", 1, "outside the bank");
    desk.ok("patchcue check game");
    desk.ok("patchcue check game/sounds --bank game");
    desk.fails("patchcue check game/sounds/hit.ron --bank game/sounds", 1, "outside the bank");
    desk.fails("patchcue check tone.ron --bank game", 2, "not in the bank");
    assert!(desk.ok("patchcue render game/sounds -o wavs").err.contains("outside the bank"));

    desk.write("game/sounds/hit.ron", &player_of("../sounds/../../game/take.wav"));
    desk.fails("patchcue check game", 1, "outside the bank");
}

#[test]
fn the_mixer_and_each_bus_are_checked_from_anywhere_in_the_bank() {
    let desk = Desk::new();
    desk.write("sounds/mixer.ron", r#"Mixer(version: 1, buses: {"sfx": ()})"#);
    desk.write("sounds/parts/tone.ron", TONE);
    desk.write("sounds/ui/soft.ron", r#"Preset(version: 1, parent: "../parts/tone.ron")"#);
    desk.ok("patchcue check sounds/ui");
    desk.write("sounds/ui/tap.ron", &TONE.replace("version: 1,", "version: 1, bus: \"sxf\","));
    for path in ["sounds", "sounds/ui", "sounds/ui/tap.ron"] {
        desk.fails(&format!("patchcue check {path}"), 1, "sounds/ui/tap.ron:1");
    }
    desk.write("sounds/mixer.ron", r#"Mixer(version: 1, buses: {"sfx": (gian: 1)})"#);
    desk.fails("patchcue check sounds", 1, "sounds/mixer.ron:1");
}

#[test]
fn a_path_in_the_other_case_plays_is_reported_and_keeps_its_file_safe() {
    let desk = Desk::new();
    desk.ok("patchcue render tone.ron --hold 0.1 -o Clips/Take.wav");
    desk.write("hit.ron", &player_of("clips/take.wav"));
    assert!(super::peak(desk.render("hit.ron").samples) > 0.4);
    let ran = desk.run("patchcue check hit.ron");
    assert!(ran.status == 1 && ran.out.contains("the file is called `Clips/Take.wav`"), "{}", ran.out);
    desk.fails("patchcue render hit.ron -o Clips/Take.wav", 2, "also an input");
}

#[test]
fn a_folders_effects_are_not_rendered() {
    let desk = Desk::new();
    desk.write("sounds/dull.ron", &patch(r#""in": Input(), "out": Biquad(input: "in")"#));
    desk.write("sounds/duller.ron", r#"Preset(version: 1, parent: "dull.ron")"#);
    desk.fails("patchcue render sounds -o wavs", 1, "only effects");
    desk.write("sounds/hiss.ron", &patch(r#""in": Noise(), "out": Subpatch(path: "dull.ron", input: "in")"#));
    desk.write(
        "sounds/hum.ron",
        &patch(r#""in": Input(), "hum": Oscillator(), "out": Gain(input: ["in", "hum"])"#),
    );
    assert!(desk.ok("patchcue render sounds -o wavs").err.contains(r#"left out: "dull", "duller""#));
    assert_eq!(desk.list("wavs"), ["hiss.wav", "hum.wav"]);
}
