//! Each limit is refused by name under a cap on memory and processor time, however it is reached.

use super::{Desk, patch};

#[track_caller]
fn refuses(desk: &Desk, call: &str, says: &str) {
    let capped =
        r#"env MALLOC_ARENA_MAX=1 RAYON_NUM_THREADS=2 sh -c 'ulimit -v 1000000; ulimit -t 20; exec "$@"' sh"#;
    let ran = desk.run(&format!("{capped} patchcue {call} -o out.wav"));
    assert!(
        ran.status > 0 && ran.err.contains(says) && ran.err.len() < 20_000,
        "{says}: {}: {:.999}",
        ran.status,
        ran.err
    );
    assert!(!desk.path("out.wav").exists());
}

fn each(count: usize, item: impl Fn(usize) -> String) -> String {
    (0..count).map(|index| item(index) + ",\n").collect()
}

#[test]
fn patches() {
    let desk = Desk::new();
    desk.write("0.ron", &patch(r#""out": Noise()"#));
    for level in 1..=17 {
        let part = format!(r#"Subpatch(path: "{}.ron")"#, level - 1);
        desk.write(
            &format!("{level}.ron"),
            &patch(&format!(r#""a": {part}, "b": {part}, "out": Gain(input: ["a", "b"])"#)),
        );
        let parent = if level == 1 { "0.ron".into() } else { format!("preset{}.ron", level - 1) };
        desk.write(&format!("preset{level}.ron"), &format!(r#"Preset(version: 1, parent: "{parent}")"#));
    }
    refuses(&desk, "render 15.ron", "4096 nodes");
    refuses(&desk, "render preset17.ron", "16 deep");

    let nested = each(61, |n| {
        format!(r#""c{n}": Capture(input: "g{}", length: 1), "g{n}": Grains(source: "c{n}")"#, n + 1)
    });
    let delays = each(20, |n| format!(r#""d{n}": Delay(input: "d{}", time: 10)"#, n + 1));
    let empty_captures = |count| {
        let captures = each(count, |n| format!(r#""c{n}": Capture(input: "d0", length: 0)"#));
        let sources = each(count, |n| format!("\"c{n}\""));
        patch(&format!(r#"{delays} "d20": Noise(), {captures} "out": Sampler(sources: [{sources}])"#))
    };
    let more_delays = each(200, |n| format!(r#""d{n}": Delay(input: "d{}", time: 10)"#, n + 1));
    for (text, says) in [
        (patch(&format!(r#"{nested} "g61": Noise(), "out": Gain(input: "g0")"#)), "60 seconds"),
        (empty_captures(200), "256 MiB"),
        (empty_captures(4000), "256 in number"),
        (patch(&format!(r#"{more_delays} "d200": Noise(), "out": Gain(input: "d0")"#)), "256 MiB"),
        (patch(&format!(r#""out": Gain(input: [{}])"#, "1,".repeat(70_000))), "65536 sum items"),
        (patch(&format!(r#""out": Gain(input: [{}])"#, r#""x","#.repeat(60_000))), "\"out\""),
        (patch(&format!(r#""out": Gain(input: {})"#, "[".repeat(1_000_000))), "32 deep"),
        (patch(&format!(r#""{}": Noise()"#, "x".repeat(1_000_000))), "256 bytes"),
        (patch(&format!(r#""out": Noise({})"#, "/**/".repeat(1_000_000))), "16384 comments"),
        (patch(&" ".repeat(5 << 20)), "4 MiB"),
        (patch(r#""clip": File(path: "/dev/zero"), "out": Grains(source: "clip")"#), "regular file"),
    ] {
        desk.write("big.ron", &text);
        refuses(&desk, "render big.ron", says);
    }
}

#[test]
fn a_small_file_that_decodes_to_hours() {
    let desk = Desk::new();
    desk.ok("sox -n -r 48000 -c 1 -b 16 -D -C 0 hush.flac trim 0 800");
    desk.write("big.ron", &patch(r#""clip": File(path: "hush.flac"), "out": Grains(source: "clip")"#));
    refuses(&desk, "render big.ron", "256 MiB");
}

#[test]
fn scenes_and_mixers() {
    let desk = Desk::new();
    desk.write("long.ron", "Scene(version: 1, length: 3601)");
    refuses(&desk, "replay long.ron", "an hour");
    refuses(&desk, "render tone.ron --hold 3601", "an hour");

    desk.write("scene.ron", "Scene(version: 1, length: 1)");
    desk.write("echo.ron", &patch(r#""in": Input(), "out": Delay(input: "in", time: 10)"#));
    let sends = each(100, |n| format!("\"{n}\": 1"));
    for (buses, says) in [
        (each(1025, |n| format!("\"{n}\": ()")), "1024 buses"),
        (each(1000, |n| format!(r#""{n}": (effect: "echo.ron")"#)), "256 MiB"),
        (
            each(1000, |n| format!("\"{n}\": (sends: {{{}}})", if n < 100 { "" } else { &sends })),
            "4096 sends",
        ),
    ] {
        desk.write("mixer.ron", &format!("Mixer(version: 1, buses: {{{buses}}})"));
        refuses(&desk, "replay scene.ron", says);
    }
}
