use std::collections::HashMap;

use patchcue::{Change, Disk, Listener, Replay, Report, Scene, Settings, Stats};

use crate::rig::*;

fn files() -> HashMap<String, String> {
    let engine = r#"Patch(version: 1, triggers: ["pop"], bus: "sfx", voices: (limit: 3),
        params: {"rpm": (default: 900, min: 600, max: 7000), "gear": (choices: ["low", "high"])},
        nodes: {"n": Noise(gain: "$gear"), "f": Biquad(input: ["n", "$pop"], frequency: "$rpm"), "o": Oscillator(frequency: "$rpm")}, output: ["f", "o"])"#;
    let mixer = r#"Mixer(version: 1, buses: {"sfx": (gain: 0.4), "ui": ()}, snapshots: {"dim": (buses: {"sfx": (gain: 0.1)})})"#;
    let fast = r#"Preset(version: 1, parent: "engine.ron", params: {"rpm": 5000})"#;
    let all = [
        ("engine", engine),
        ("fast", fast),
        ("mixer", mixer),
        ("dc", &steady("voices: (limit: 2)")),
        ("heal", HEAL),
    ];
    all.into_iter().map(|(name, text)| (format!("{name}.ron"), text.to_owned())).collect()
}

fn open(events: &str) -> Result<Replay, Report> {
    let text = format!("Scene(version: 1, length: 1, events: [\n{events}])");
    Replay::new(&Scene::parse(&text, "scene.ron")?, &files(), Settings::default())
}

fn render(mut replay: Replay, sizes: &[usize]) -> (Vec<f32>, Stats) {
    let mut samples = Vec::new();
    for size in sizes.iter().cycle() {
        let mut buffer = vec![0.0; 2 * size];
        match replay.read(&mut buffer, 2) {
            0 => break,
            frames => samples.extend(&buffer[..2 * frames]),
        }
    }
    (samples, replay.stats())
}

const EVERYTHING: &str = r#"
    Play(at: 0.0101, patch: "engine.ron", id: "car", params: {"rpm": 900, "gear": "high"}, gain: 0.5, pan: -0.2, seed: 7),
    Play(at: 0.02, patch: "./engine.ron", id: "far", position: (5, 0, 9), pitch: -3, bus: "ui"),
    Play(at: 0.3, patch: "heal.ron"), Play(at: 0.3, patch: "heal.ron"), Play(at: 0.31, patch: "heal.ron"),
    Set(at: 0.1, id: "car", param: "rpm", value: 4000), Set(at: 0.15, id: "car", param: "rpm", value: 700, time: 0.1),
    Trigger(at: 0.2, id: "car", trigger: "pop"), Preset(at: 0.25, id: "far", patch: "fast.ron", time: 0.2),
    Gain(at: 0.33, id: "car", gain: 2), Pan(at: 0.34, id: "car", pan: 1), Pitch(at: 0.35, id: "car", pitch: 5),
    Move(at: 0.4, id: "far", position: [1, 0, 2]), Listener(at: 0.42, position: (1, 1, 0), right: (0, 0, 1)),
    Pause(at: 0.45, id: "car"), Resume(at: 0.5, id: "car"), Global(at: 0.55, param: "gear", value: "low"),
    BusGain(at: 0.6, bus: "ui", gain: 0.5), MuteBus(at: 0.62, bus: "ui"), UnmuteBus(at: 0.65, bus: "ui"),
    PauseBus(at: 0.7, bus: "sfx"), ResumeBus(at: 0.72, bus: "sfx"), Snapshot(at: 0.75, name: "dim"), Snapshot(at: 0.8),
    Release(at: 0.85, id: "far"), Stop(at: 0.9, id: "car"), StopAll(at: 0.95), Play(at: 0.69, patch: "engine.ron", id: "x")"#;

#[test]
fn the_buffer_size_never_changes_a_sample() -> Outcome {
    let (whole, stats) = render(open(EVERYTHING)?, &[96_000]);
    assert_eq!((whole.len(), stats.voices_started, stats.voices), (96_000, 6, 0));
    for sizes in [&[1][..], &[7], &[255], &[256], &[257], &[4096], &[1056, 480]] {
        assert!(render(open(EVERYTHING)?, sizes) == (whole.clone(), stats), "{sizes:?}");
    }
    Ok(())
}

#[test]
fn every_event_is_heard_and_survives_being_written() -> Outcome {
    let (whole, _) = render(open(EVERYTHING)?, &[4096]);
    let text = Scene::parse(&format!("Scene(version: 1, length: 1, events: [{EVERYTHING}])"), "scene.ron")?
        .to_string();
    let replay = |text: &str| {
        Ok::<_, Report>(
            render(Replay::new(&Scene::parse(text, "scene.ron")?, &files(), Settings::default())?, &[4096]).0,
        )
    };
    assert!(replay(&text)? == whole);
    let changes: Vec<_> =
        text.lines().filter(|line| line.contains("(at: ") && !line.contains("Play(")).collect();
    assert_eq!(changes.len(), 22);
    for line in changes {
        assert!(replay(&text.replace(line, ""))? != whole, "{line}");
    }
    Ok(())
}

#[test]
fn a_scene_is_written_back_with_its_comments_and_every_digit() -> Outcome {
    let text = r#"// The boss fight.
Scene(
    version: 1,
    length: 3599.999979166667, // Nearly an hour.
    events: [
        // It wakes.
        Play(patch: "dc.ron", at: 0.1, seed: 18446744073709551615, position: [1, 2, 3]),
        Play(
            at: 2,
            patch: "engine.ron", // Idling.
            params: {"gear": "high", "rpm": 0.3},
        ),
        StopAll(at: 3), /* All over. */
        // StopAll(at: 4),
    ],
)
"#;
    assert_eq!(Scene::parse(text, "scene.ron")?.to_string(), text);
    let spelled_out =
        text.replace("seed: 18446744073709551615", "seed: Some(0xffff_ffff_ffff_ffff), bus: None");
    assert_eq!(
        Scene::parse(&format!("#![enable(implicit_some)]{spelled_out}"), "scene.ron")?.to_string(),
        text
    );
    Ok(())
}

#[test]
fn a_scene_may_have_more_events_and_comments_than_any_other_list() -> Outcome {
    let events = "// Again.\nStopAll(at: 0),\n".repeat(70_000);
    assert_says(open(&format!("{events}StopAll(at: -1)")), &["scene.ron:140002", "negative"]);
    Ok(())
}

#[test]
fn the_usual_slips_are_named_in_every_kind_of_file() {
    let files = [
        "Patch(version: 1, output: 0,\nnodes: {\n\"a\": Noise(gain: 0.5),\n})",
        "Preset(version: 1, parent: \"dc.ron\",\nparams: {\n\"a\": 0.5,\n})",
        "Mixer(version: 1,\nbuses: {\n\"a\": (gain: 0.5),\n})",
        "Scene(version: 1, length: 1,\nevents: [\nBusGain(at: 0, bus: \"a\", gain: 0.5),\n])",
    ];
    for text in files {
        let (head, last) = text.rsplit_once("\n").unwrap();
        let (head, line) = head.rsplit_once("\n").unwrap();
        for (bad_line, cause) in [
            (format!("<<<<<<< HEAD\n{line}\n=======\n>>>>>>> theirs"), "merge conflict"),
            (line.replace("\"a\"", "“a”"), "curly quote"),
            (line.replace("\"a\"", "\"a”"), "curly quote"),
            (line.replace(" 0.5", "\u{a0}0.5"), "no-break space"),
            (format!("\u{a0}\u{a0}{line}"), "no-break space"),
            (line.replace("0.5", "0.5\u{200b}"), "invisible"),
            (format!("\u{1b}[32m{line}"), "colour code"),
            (line.replace("0.5", "−0.5"), "dash"),
            (format!("# Quieter [for now].\n{line}"), "`//`"),
            (format!("{line} # Quieter."), "`//`"),
        ] {
            let text = format!("{head}\n{bad_line}\n{last}");
            let said = match &text[..5] {
                "Scene" => Scene::parse(&text, "mixer.ron").unwrap_err().to_string(),
                "Mixer" => Game::new(&[]).audio.load(bank("b", &[("mixer", &text)])).unwrap_err().to_string(),
                _ => patchcue::graph::Document::parse(&text, "mixer.ron").unwrap_err().to_string(),
            };
            assert!(said.contains("mixer.ron:3") && said.contains(cause), "{said}");
        }
    }
}

#[test]
fn events_come_in_any_order_plays_first_and_an_id_is_its_latest_play() -> Outcome {
    let events = r#"Stop(at: 0.5, id: "a"), Stop(at: 0.01, id: "a"), Stop(at: 0.6, id: "a"),
        Set(at: 0.2, id: "a", param: "level", value: 0.9), Set(at: 0.2, id: "a", param: "level", value: 0.3),
        Play(at: 0.2, patch: "dc.ron", id: "a", params: {"level": 0.1}), Play(at: 0.10001, patch: "dc.ron", id: "a"),
        Play(at: 1, patch: "dc.ron")"#;
    let (samples, stats) = render(open(events)?, &[512]);
    let second = |frame| {
        f64::from(frame >= 9600)
            * (0.1 + 0.2 * glide(frame, 9600, GLIDE))
            * (1.0 - glide(frame, 24_000, FADE))
    };
    assert_follows(&samples, |at| 0.5 * f64::from(at / 2 >= 4800) + second(at / 2));
    assert_eq!((stats.voices_started, stats.voices_stolen, stats.voices_peak, stats.voices), (2, 0, 2, 1));
    Ok(())
}

#[test]
fn more_events_on_one_frame_than_a_games_queue_holds_all_happen() -> Outcome {
    let (_, stats) = render(open(&r#"Play(at: 0.5, patch: "dc.ron"),"#.repeat(10_000))?, &[4096]);
    assert_eq!((stats.voices_started, stats.voices_stolen, stats.voices), (10_000, 9998, 2));
    Ok(())
}

#[test]
fn each_fault_in_a_scene_has_its_line_and_cause() {
    for (event, parts) in [
        (r#"Stop(at: 0, id: "cra")"#, &["id `cra`", "`car`"][..]),
        (r#"Set(at: 9, id: "car", param: "rmp", value: 1)"#, &["parameter `rmp`", "`rpm`"]),
        (r#"Play(at: 0, patch: "engine.ron", params: {"gear": "hihg"})"#, &["`high`"]),
        (r#"Play(at: 0, patch: "engine.ron", params: {"rpm": 1, "rpm": 2})"#, &["used twice"]),
        (r#"Set(at: 0, id: "car", param: "gear", value: [1])"#, &["in quotes"]),
        (r#"Play(at: -0.1, patch: "dc.ron")"#, &["negative"]),
        (r#"Play(at: NaN, patch: "dc.ron")"#, &["finite"]),
        (r#"Play(at: 0, patch: "gone.ron")"#, &["gone.ron", "no such file"]),
        (r#"Play(at: 0, patch: "dc.ron", gian: 1)"#, &["`gain`"]),
        (r#"Play(at: 0, patch: "dc.ron", position: (1, 2))"#, &["three numbers"]),
        (r#"Paly(at: 0, patch: "dc.ron")"#, &["`Play`"]),
        (r#"Stop(id: "car")"#, &["`at` is missing"]),
        (r#"MuteBus(at: 0, bus: "sxf")"#, &["`sfx`"]),
        (r#"Trigger(at: 0, id: "car", trigger: "pip")"#, &["`pop`"]),
    ] {
        let events = format!("Play(at: 0, patch: \"engine.ron\", id: \"car\"),\r\n// Next.\r\n{event}");
        assert_says(open(&events), &[parts, &["scene.ron:4"]].concat());
    }
    assert_says(Scene::parse("Scene(version: 1,\nlength: 3601)", "s.ron"), &["s.ron:2", "an hour"]);
    assert_says(Scene::parse("Scene(version: 2, length: 1, events: [Warp(at: 1)])", "s.ron"), &["newer"]);
}

#[test]
fn a_recorded_session_replays_to_the_same_sound_and_follows_edits() -> Outcome {
    let (folder, mut game) =
        (tempfile::tempdir()?, Game::with(Settings { hot_reload: false, ..Settings::default() }, &[]));
    let (bank, path) = (folder.path().join("sounds"), folder.path().join("sessions/one.ron"));
    std::fs::create_dir(&bank)?;
    files().iter().try_for_each(|(name, text)| std::fs::write(bank.join(name), text))?;
    game.audio.load(&bank)?;
    game.audio.start_recording();
    game.audio.set_global("gear", "high")?;
    let car = game.audio.sound("engine").position([-9.0, 0.0, 3.0]).play()?;
    let scheduled = game.audio.sound("engine").gain(0.3).at(0.0213).play()?;
    car.schedule(0.777, Change::Trigger("pop", 0.5))?;
    for frame in 0..60 {
        game.run(1.0 / 60.0);
        car.set("rpm", 900 + 50 * frame)?;
        car.set_position([0.3 * frame as f32 - 9.0, 0.0, 3.0]);
        match frame {
            10 | 11 | 40 => drop(game.audio.sound("heal").pan(0.5).bus("ui").play()?),
            15 => scheduled.set("rpm", 3000)?,
            20 => game.audio.set_snapshot("dim")?,
            25 => scheduled.stop(),
            30 => game.audio.set_listener(Listener { position: [0.0, 1.0, 0.0], right: [0.0, 0.0, 1.0] }),
            45 => game.audio.bus("ui")?.set_gain(0.3),
            55 => game.audio.unload(&bank).and_then(|()| game.audio.load(&bank))?,
            _ => {}
        }
    }
    game.audio.finish_recording().save(&path)?;
    assert!(std::fs::read_to_string(&path)?.contains(r#"patch: "../sounds/heal.ron""#));
    let replay =
        || Ok::<_, Report>(render(Replay::new(&Scene::open(&path)?, &Disk, Settings::default())?, &[480]).0);
    let left: Vec<f32> = replay()?.into_iter().step_by(2).take(game.left.len()).collect();
    assert!(peak(&left) > 0.1);
    assert_follows(&left, |frame| game.left[frame].into());
    std::fs::write(
        bank.join("mixer.ron"),
        files()["mixer.ron"].replace(r#""ui": ()"#, r#""ui": (), "master": (gain: 0)"#),
    )?;
    assert_eq!(peak(&replay()?), 0.0);
    Ok(())
}

#[test]
fn a_play_that_was_cancelled_is_not_in_the_recording() -> Outcome {
    let game = Game::new(&[("steady", &steady(""))]);
    game.audio.start_recording();
    game.audio.sound("steady").at(1.0).play()?.stop();
    game.audio.play("steady")?;
    assert_eq!(game.audio.finish_recording().patches().count(), 1);
    Ok(())
}

#[test]
fn commands_sent_as_bytes_do_what_the_calls_do() -> Outcome {
    use patchcue::{Command, Dispatcher, Ending, Named, Point};
    let files = [("dc", &*steady(""))];
    let mut called = Game::new(&files);
    let voice = called.audio.sound("dc").set("level", 0.25).position([2.0, 0.0, 1.0]).play()?;
    voice.fade(2.0, 0.05);
    voice.schedule(0.08, Change::Stop)?;

    let id = || "a".to_owned();
    let play = Command::Play {
        at: None,
        on: None,
        patch: "dc".into(),
        id: Some(id()),
        params: Some(Named([("level".into(), 0.25.into())].into())),
        gain: None,
        pan: None,
        pitch: None,
        position: Some(Point([2.0, 0.0, 1.0])),
        velocity: None,
        bus: None,
        seed: None,
        facing: None,
        occlusion: None,
        sends: None,
        input: None,
        from: None,
        looping: None,
        fade_in: None,
        replaces: None,
        tempo: None,
    };
    let fade = Command::Gain { at: None, on: None, id: id(), gain: 2.0, time: Some(0.05) };
    let mut sent = Game::new(&files);
    let mut dispatcher = Dispatcher::new(sent.audio.clone());
    for command in [play, fade, Command::Stop { at: Some(0.08), on: None, id: id() }] {
        dispatcher.run(&postcard::from_bytes(&postcard::to_allocvec(&command)?)?)?;
    }
    assert!(peak(called.run(0.1)) > 0.01 && sent.run(0.1) == called.left);
    assert_eq!(dispatcher.take_ended().collect::<Vec<_>>(), [(id(), Ending::Stopped)]);

    let slip =
        Command::Set { at: None, on: None, id: id(), param: "levl".into(), value: 1.into(), time: None };
    assert_says(dispatcher.check(&slip, Some("dc")), &["`level`"]);
    Ok(())
}

#[test]
fn stop_all_spares_the_plays_of_its_frame_that_come_after_it() -> Outcome {
    let events = r#"Play(at: 0, patch: "dc.ron"), Play(at: 0.5, patch: "dc.ron"), StopAll(at: 0.5),
        Play(at: 0.5, patch: "dc.ron", gain: 0.25)"#;
    assert_eq!(render(open(events)?, &[480]).0.last(), Some(&0.125));
    Ok(())
}
