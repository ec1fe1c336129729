//! The manual's commands, patches and Rust are run, and its links lead somewhere.

use std::error::Error;
use std::fs;
use std::path::PathBuf;
use std::process::Command;

use patchcue::{Audio, Change, Disk, Event, Grid, Listener, Pose, Replay, Scene, Settings, Speakers, Tempo};

use super::{Desk, Ran, files_in, in_repository};

fn pages() -> Vec<PathBuf> {
    [files_in(&in_repository("docs"), "md"), vec![in_repository("README.md")]].concat()
}

fn blocks(language: &str) -> Vec<String> {
    let texts = pages().into_iter().map(|page| fs::read_to_string(page).unwrap());
    let fenced = |text: String| -> Vec<String> {
        text.split("```")
            .skip(1)
            .step_by(2)
            .filter_map(|block| Some(block.strip_prefix(language)?.to_owned()))
            .collect()
    };
    let blocks: Vec<_> = texts.flat_map(fenced).collect();
    assert!(!blocks.is_empty());
    blocks
}

/// With the files that the manual speaks of.
fn furnished() -> Desk {
    let desk = Desk::new();
    desk.write(
        "sounds/parts/motor.ron",
        r#"Patch(version: 1, nodes: {}, output: 0,
        params: {"rpm": (default: 0, min: 0, max: 9000), "surface": (choices: ["metal"])})"#,
    );
    desk.write("pickup.txt", "zzfx(...[,,925,.04,,.3]); // Pickup");
    assert!(
        Command::new("cp")
            .arg("-R")
            .args([in_repository("patches"), desk.path("")])
            .status()
            .unwrap()
            .success()
    );
    desk.ok(
        "cp -R patches/bus patches/pickup patches/vehicle patches/parts patches/vehicle/engine.ron sounds",
    );
    desk.ok("cp tone.ron sounds/organ.ron");
    desk.ok("mkdir src sounds/music sounds/dialogue");
    for recording in ["music/explore", "music/battle", "dialogue/hello"] {
        desk.ok(&format!("sox -n -r 8000 sounds/{recording}.wav synth 0.5 sine 300"));
    }
    desk.write("alsa.conf", "");
    desk
}

/// With no way to the machine's own speakers or screen.
fn run_apart(desk: &Desk, command: &mut Command) -> Ran {
    let nowhere = format!("unix:{}", desk.path("nowhere").display());
    command.env("PULSE_SERVER", nowhere).env("ALSA_CONFIG_PATH", desk.path("alsa.conf"));
    Ran::of(command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").current_dir(desk.path("")))
}

#[test]
fn commands_run() {
    let desk = furnished();
    for line in
        blocks("sh").iter().flat_map(|block| block.lines()).filter(|line| line.starts_with("patchcue "))
    {
        let ran = run_apart(&desk, &mut desk.command(line));
        let lacks_only_hardware =
            ["no audio device", "cannot open a window"].iter().any(|cause| ran.err.contains(cause));
        assert!(ran.status == 0 || lacks_only_hardware, "{line}: {}{}", ran.out, ran.err);
    }
}

#[test]
fn patches_mixers_and_scenes_play() {
    let desk = furnished();
    desk.write("sounds/empty.scene", r#"Scene(version: 1, length: 0.1, mixer: "example.ron")"#);
    for block in blocks("ron") {
        let call = match () {
            () if block.contains("Scene(") => "replay sounds/example.ron",
            () if block.contains("Mixer(") => "replay sounds/empty.scene",
            () => "render sounds/example.ron",
        };
        let around = r#"params: {"rpm": (default: 0, min: 0, max: 1)}, output: "tone", nodes: {"hiss": Noise(), "tone": Oscillator(),"#;
        let text = match block.trim_start() {
            whole if whole.contains("version:") => block,
            nodes if nodes.starts_with('"') => format!("Patch(version: 1, {around} {nodes}}})"),
            fields => format!("Patch(version: 1, nodes: {{}}, output: 0, {fields})"),
        };
        desk.write("sounds/example.ron", &text);
        desk.ok(&format!("patchcue {call} -o out.wav"));
    }
}

#[test]
fn links_lead_to_files() {
    for page in [pages(), files_in(&in_repository("docs/hosts"), "md")].concat() {
        let text = fs::read_to_string(&page).unwrap();
        for target in text.split("](").skip(1).filter_map(|rest| rest.split([')', '#']).next()) {
            assert!(
                target.is_empty() || target.starts_with("https:") || page.with_file_name(target).exists(),
                "{page:?}: {target}"
            );
        }
    }
}

#[test]
fn rust_runs() {
    let bare = |code: &str| code.replace([' ', '\n', ','], "");
    let sources = [
        "cli/tests/command/manual.rs",
        "examples/custom_kind/src/fold.rs",
        "examples/custom_kind/src/main.rs",
    ];
    let tested = bare(&sources.map(|path| fs::read_to_string(in_repository(path)).unwrap()).concat());
    for block in blocks("rust") {
        assert!(tested.contains(&bare(&block)), "no test has this:{block}");
    }
    let mut this_test = Command::new(std::env::current_exe().unwrap());
    let ran = run_apart(&furnished(), this_test.args(["--ignored", "--exact", "manual::snippets"]));
    assert!(ran.out.contains("1 passed"), "{}", ran.out);
}

#[cfg(feature = "editor")]
#[expect(dead_code, unused_variables, reason = "only compiled, since a test must not take a fixed port")]
fn link_snippets(audio: Audio) -> Result<(), Box<dyn Error>> {
    let link = patchcue::live::Link::open(&audio)?;
    let link = patchcue::live::Link::open_on(&audio, "0.0.0.0:7283", None)?;
    println!("{link}"); // live link on 0.0.0.0:7283, key 4T7KQ-M2XD9-HW0BC-R6ZE1
    Ok(())
}

#[test]
#[ignore = "`rust_runs` runs it, in a folder of its own"]
fn snippets() -> Result<(), Box<dyn Error>> {
    fs::write("sounds/mixer.ron", r#"Mixer(version: 1, snapshots: {"cave": (), "paused": ()})"#)?;
    let audio = patchcue::Audio::start();
    audio.load("sounds")?;
    audio.play("pickup/heal")?;
    let engine = audio.sound("vehicle/engine").set("rpm", 900).gain(0.5).play()?;
    engine.set("rpm", 4000)?;

    let game = || -> Result<(), patchcue::Error> {
        let bar = audio.now() + 0.1;
        let note = audio.sound("organ").at(bar).play()?;
        note.schedule(bar + 0.5, Change::Release)?;

        audio.set_listener(Listener { position: [0.0, 1.7, 0.0], right: [1.0, 0.0, 0.0] });
        audio.set_speakers(Speakers::Headphones);
        let position = [0.0, 1.7, 0.0];
        audio.set_listener(Pose {
            position,
            right: [1.0, 0.0, 0.0],
            forward: [0.0, 0.0, -1.0],
            up: [0.0, 1.0, 0.0],
        });
        let car = audio.sound("vehicle/engine").position([30.0, 0.0, 5.0]).play()?;
        car.set_position([29.5, 0.0, 5.0]);

        let is_behind_wall = true;
        car.set_occlusion(if is_behind_wall { 0.8 } else { 0.0 });
        car.set_facing([1.0, 0.0, 0.0]);

        let metres_inside: f32 = 3.0;
        audio.blend("cave", (metres_inside / 5.0).clamp(0.0, 1.0))?;
        audio.blend("paused", 1.0)?;
        audio.blend("paused", 0.0)?;

        let line = audio.sound("dialogue/hello").position([2.0, 0.0, -3.0]).play()?;
        let song = audio.sound("music/explore").from(12.5).looping().play()?;
        song.seek(30.0)?;
        println!("{:?} of {:?} seconds", line.playhead(), line.length());
        let explore = audio.sound("music/explore").looping().tempo(Tempo::new(96, 4)).play()?;
        audio.sound("pickup/heal").on(Grid::Beat).play()?;
        let battle = audio.sound("music/battle").looping().tempo(Tempo::new(140, 4));
        let battle = battle.on(Grid::Bar).crossfade_from(&explore, 2.0).play()?;
        battle.on(Grid::Beats(16.0), Change::FadeOut(4.0))?;
        for event in audio.events() {
            match event {
                Event::Ended { voice, .. } if voice == line.id() => println!("start the next line"),
                Event::Marker { name, .. } => println!("show the subtitle {name}"),
                Event::Beat { beat: 0, .. } => println!("flash the lights"),
                _ => {}
            }
        }
        Ok(())
    };
    audio.start_recording();
    game()?;
    audio.finish_recording().save("sessions/boss.ron")?;
    let scene = Scene::open("sessions/boss.ron")?;
    assert_eq!(scene.patches().count(), 7);
    Replay::new(&scene, &Disk, Settings::default())?;

    let (audio, mut renderer) = Audio::new(Settings { rate: 44_100, ..Settings::default() })?;
    let mut samples = [0i16; 4096]; // or f32, of any length
    renderer.fill(&mut samples, 2);
    assert!(audio.now() > 0.046);
    Ok(())
}
