use super::{Desk, patch, rms};

const PING: &str = r#""out": Modes(modes: [Mode(frequency: 700, decay: 0.15, level: -12)])"#;

/// With a recording of [`PING`] on it, as `ping.wav`.
fn desk() -> Desk {
    let desk = Desk::new();
    desk.write("ping.ron", &patch(PING));
    desk.ok("patchcue render ping.ron -o ping.wav --rate 44100");
    desk
}

#[test]
fn it_writes_a_patch_that_plays_as_the_recording_does_and_replaces_nothing_unasked() {
    let desk = desk();
    let ran = desk.ok("patchcue match ping.wav -o new.ron");
    assert!(
        ran.out.starts_with("new.ron: 0.") && ran.out.contains("dB from ping.wav") && ran.err.is_empty(),
        "{}",
        ran.out
    );
    desk.ok("patchcue check new.ron");
    assert!(String::from_utf8(desk.read("new.ron")).unwrap().contains("Matched to the recording ping.wav."));
    let [ping, matched] = ["ping.ron", "new.ron --set variation=0"].map(|call| desk.render(call).samples);
    assert!((rms(&matched[..4800]) / rms(&ping[..4800]) - 1.0).abs() < 0.03);

    desk.fails("patchcue match ping.wav -o tone.ron", 2, "--force");
    desk.fails("patchcue match ping.wav -o ping.wav --force", 2, "also an input");
    desk.fails("patchcue match ping.wav -o out.wav --force", 2, "is no patch");
    desk.ok("patchcue match ping.wav -o tone.ron --force");
    assert_eq!(desk.read("tone.ron"), desk.read("new.ron"));
}

#[test]
fn a_long_recording_needs_a_part_and_a_bad_one_is_named() {
    let desk = desk();
    desk.write(
        "late.ron",
        &patch(&format!(
            r#""twice": Clock(rate: 0.032, count: 2), {}"#,
            PING.replace("])", r#"], trigger: "twice")"#)
        )),
    );
    desk.ok("patchcue render late.ron -o late.wav --rate 8000 --hold 40");
    desk.fails("patchcue match ping.wav late.wav -o new.ron", 1, "late.wav: its sound lasts 31.");
    desk.fails("patchcue match late.wav -o new.ron", 1, "--part");
    desk.fails("patchcue match late.wav --part 1-2 -o new.ron", 1, "the part from 1.00 to 2.00 s is silent");
    desk.fails("patchcue match late.wav --part 2-1 -o new.ron", 2, "a later end");
    desk.fails("patchcue match tone.ron -o new.ron", 1, "cannot read it");
    assert!(!desk.path("new.ron").exists());
    assert!(desk.ok("patchcue match late.wav --part 30-32 -o new.ron").out.contains(", 31.2"));
}

#[test]
fn a_fitted_patch_keeps_its_locks_and_finds_its_subpatches_from_another_folder() {
    let desk = desk();
    desk.write(
        "old/part.ron",
        &patch(r#""out": Modes(modes: [Mode(frequency: 700, decay: 0.15, level: 0)])"#),
    );
    desk.write("old/hit.ron", &patch(r#""part": Subpatch(path: "part.ron"), "dull": Biquad(input: "part", frequency: 5000), "out": Gain(input: "dull", gain: 0.9)"#));
    desk.fails("patchcue match ping.wav --from old/hit.ron --lock dul -o new.ron", 2, "did you mean `dull`");
    desk.fails(
        "patchcue match ping.wav --from old/hit.ron --lock dull.freq -o new.ron",
        2,
        "`dull.frequency`?",
    );
    desk.ok("patchcue match ping.wav --from old/hit.ron --lock dull -o new.ron");
    let text = String::from_utf8(desk.read("new.ron")).unwrap();
    assert!(
        text.contains("frequency: 5000)") && text.contains("gain: 0.2") && text.contains("\"old/part.ron\""),
        "{text}"
    );
    desk.ok("patchcue check new.ron");
}

#[test]
fn a_fitted_patch_uses_its_banks_own_copy_of_a_part_or_says_what_to_copy() {
    let desk = desk();
    desk.write("old/parts/ping.ron", &patch(PING));
    desk.write(
        "old/hits/hit.ron",
        &patch(r#""part": Subpatch(path: "../parts/ping.ron"), "out": Gain(input: "part", gain: 0.9)"#),
    );
    desk.write("bank/ping.ron", &patch(&PING.replace("700", "900")));
    let call = "patchcue match ping.wav --from old/hits/hit.ron -o bank/hit.ron --force";
    let advice = desk.ok(call).err;
    assert!(advice.contains("old/parts/ping.ron to bank/parts/ping.ron"), "{advice}");

    desk.write("bank/parts/ping.ron", &patch(PING));
    assert_eq!(desk.ok(call).err, "");
    assert!(String::from_utf8(desk.read("bank/hit.ron")).unwrap().contains("\"parts/ping.ron\""));
    desk.ok("patchcue build bank -o game.cues");
}
