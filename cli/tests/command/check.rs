use serde_json::{Value, json};

use super::{Desk, patch, peak};

#[test]
fn a_finding_fails_the_command_and_its_own_command_renders_the_fault() {
    let desk = Desk::new();
    assert_eq!(desk.ok("patchcue check tone.ron").out, "0 findings in 1 patch\n");
    let nodes = "\"tone\": Oscillator(frequency: 100),\n\"out\": Gain(input: \"tone\", gain: \"$-it's $x\")";
    let params = r#"params: {"-it's $x": (default: 0.5, min: 0, max: 0.5, smooth: 0)}, nodes:"#;
    desk.write("my bank/a 'b'.ron", &patch(nodes).replace("nodes:", params));
    desk.write("my bank/broken.ron", "Patch(");

    let ran = desk.run("patchcue check . --json");
    let printed: Value = serde_json::from_str(&ran.out).unwrap();
    let [click, broken] = &printed["findings"].as_array().unwrap()[..] else { panic!("{printed}") };
    let fields = |finding: &Value| json!(["file", "line", "node", "kind"].map(|name| &finding[name]));
    assert_eq!((ran.status, fields(click)), (1, json!(["./my bank/a 'b'.ron", 3, "out", "Click"])));
    assert_eq!(fields(broken), json!(["./my bank/broken.ron", 1, null, "Invalid"]));

    desk.ok(click["reproduce"].as_str().unwrap());
    let samples = [desk.wav("finding.wav").samples, vec![0.0]].concat();
    assert!(peak(samples.windows(2).map(|pair| pair[1] - pair[0])) > 0.2);
}

#[test]
fn budgets_come_from_flags() {
    let desk = Desk::new();
    let ran = desk.run("patchcue check tone.ron --max-loudness -20 --max-length 0.001 --max-cost 0.0000001");
    assert!(
        ran.status == 1 && ["Loudness:", "Length:", "Cost:"].iter().all(|kind| ran.out.contains(kind)),
        "{}",
        ran.out
    );
    desk.fails("patchcue check missing.ron", 1, "no such file");
    desk.fails("patchcue check", 2, "PATH");
}

#[test]
fn a_mixer_a_scene_or_a_built_bank_in_place_of_a_patch_is_named() {
    let desk = Desk::new();
    for (file, text, says) in [
        ("mix.ron", "Mixer(version: 1)", "this is a mixer"),
        ("level.ron", "Scene(version: 1, length: 1)", "this is a scene"),
        ("game.cues", "", "this is a built bank"),
    ] {
        desk.write(file, text);
        desk.fails(&format!("patchcue check {file}"), 1, says);
    }
}
