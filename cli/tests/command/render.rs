use serde_json::{Value, json};

use super::{Desk, patch, peak, sine};

#[test]
fn a_tone_is_the_ideal_sine_from_its_first_frame_in_every_format() {
    let desk = Desk::new();
    for (format, bits, rate, error) in
        [("i16", 16, 48_000, 3e-5), ("i24", 24, 8000, 1e-5), ("f32", 32, 192_000, 1e-5)]
    {
        let wav = desk.render(&format!("tone.ron --format {format} --rate {rate} --hold 0.1"));
        assert_eq!((wav.spec.channels, wav.spec.bits_per_sample, wav.spec.sample_rate), (1, bits, rate));
        let held = rate as usize / 10;
        let worst = peak((0..held).map(|frame| wav.samples[frame] - 0.5 * sine(1000.0, frame, rate)));
        assert!(worst < error * 3.0, "{format}: {worst}");
        assert!(
            (1.08..1.11).contains(&(wav.samples.len() as f64 / held as f64)),
            "it ends after a fade of 10 ms"
        );
    }
}

#[test]
fn flags_set_numbers_choices_pitch_and_later_changes() {
    let wav = Desk::new().render("tone.ron --set hz=300 --set wave=soft --pitch -12 --change wave=loud@0.5");
    assert!(peak((0..4800).map(|frame| wav.samples[frame] - 0.1 * sine(150.0, frame, 48_000))) < 1e-3);
    assert!((peak(wav.samples[48_000..].iter().copied()) - 0.5).abs() < 1e-3);
}

#[test]
fn a_trigger_lands_on_its_frame_and_stereo_stays_stereo() {
    let desk = Desk::new();
    let nodes = r#""hit": Gain(input: "$a@b", gain: 0.5), "out": Pan(input: "hit", pan: -1)"#;
    desk.write("hit.ron", &patch(nodes).replace("nodes:", r#"triggers: ["a@b"], nodes:"#));
    let wav = desk.render("hit.ron --trigger a@b@0.25");
    assert_eq!((wav.spec.channels, wav.samples.len()), (2, 2 * 12_001));
    assert_eq!(wav.samples.iter().position(|&sample| sample != 0.0), Some(2 * 12_000));
    assert!(desk.ok("patchcue render hit.ron -o out.wav").err.contains("waiting for the trigger `a@b`"));
    desk.fails("patchcue render hit.ron --trigger a@b@3 -o out.wav", 2, "raise `--hold`");
}

#[test]
fn wrong_calls_exit_with_2_and_bad_files_with_1() {
    let desk = Desk::new();
    desk.write("bad.ron", &patch(r#""out": Oscilator()"#));
    for (arguments, status, says) in [
        ("tone.ron --set hzz=1", 2, "did you mean `hz`?"),
        ("tone.ron --set wave=sofft", 2, "did you mean `soft`?"),
        ("tone.ron --set hz=NaN", 2, "takes a number"),
        ("tone.ron --set hz", 2, "a name, `=` and a value"),
        ("tone.ron --trigger hit@0", 2, "unknown trigger"),
        ("tone.ron --hold -1", 2, "0 or more"),
        ("tone.ron --rate 100", 2, "8000 to 768000"),
        ("tone.ron --pitch 25", 2, "-24 to 24"),
        ("tone.ron --variants 0", 2, "from 1 to"),
        ("tone.ron --loop 4000", 2, "to 3600"),
        ("tone.ron --hold 3700", 1, "limit of an hour"),
        ("bad.ron", 1, "bad.ron:2"),
        ("missing.ron", 1, "no such file"),
    ] {
        desk.fails(&format!("patchcue render {arguments} -o new/out.wav"), status, says);
    }
    desk.fails("patchcue render tone.ron -o out.ogg", 2, "should end in `.wav`");
    desk.fails("patchcue rendr tone.ron", 2, "did you mean `render`?");
    assert_eq!(desk.list(""), ["bad.ron", "tone.ron"]);
}

#[test]
fn a_scene_has_its_length_its_counts_and_the_same_samples_for_any_buffer() {
    let desk = Desk::new();
    let play = r#"Play(at: 0.25, patch: "tone.ron", id: "a")"#;
    desk.write(
        "scene.ron",
        &format!(r#"Scene(version: 1, length: 1.0, events: [{play}, Stop(at: 0.5, id: "a")])"#),
    );
    let counts: Value =
        serde_json::from_str(&desk.ok("patchcue replay scene.ron -o a.wav --json").out).unwrap();
    let names = ["voices_started", "voices_stolen", "voices_peak", "voices_left"];
    assert_eq!(json!(names.map(|name| &counts[name])), json!([1, 0, 1, 0]));
    let wav = desk.wav("a.wav");
    assert_eq!((wav.spec.channels, wav.samples.len()), (2, 96_000));
    assert!(
        peak((0..9000).map(|frame| wav.samples[24_000 + 2 * frame] - 0.5 * sine(1000.0, frame, 48_000)))
            < 1e-4
    );
    for buffer in [1, 441, 96_000] {
        desk.ok(&format!("patchcue replay scene.ron -o b.wav --buffer {buffer}"));
        assert!(desk.read("a.wav") == desk.read("b.wav"), "{buffer}");
    }
    desk.fails("patchcue replay scene.ron -o tone.ron", 2, "also an input");
    desk.write("long.ron", "Scene(version: 1, length: 3600.0)");
    desk.fails("patchcue replay long.ron -o c.wav --rate 192000 --format f32", 1, "4 GiB");
}
