//! The live link, between a game and a client that behaves.

use std::collections::HashMap;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use patchcue::graph::{Compiler, Files, Plan};
use patchcue::live::{Capture, Client, ClientError, EditFiles, Link, Status};
use patchcue::{
    Bank, Budget, Cause, Ending, Mixer, Notice, OwnedValue, Playback, Pose, Replay, Scene, Settings, Unheard,
};

use crate::rig::*;

/// On loopback, on a port that the system picks.
pub fn open(game: &Game) -> Link {
    Link::open_on(&game.audio, "127.0.0.1:0", None).unwrap()
}

fn connect(game: &Game) -> (Link, Client) {
    let link = open(game);
    let client = Client::connect(link.address(), None).unwrap();
    (link, client)
}

/// At another rate than the game's, as an editor's device may be.
pub fn compile(files: &dyn Files) -> Plan {
    Compiler::new(&Settings::default().registry, files, 44_100).with_input().load("a.ron").unwrap()
}

fn edit(client: &mut Client, text: &str) -> Result<(), ClientError> {
    client.edit_cue("a", &compile(&bank("", &[("a", text)])), &HashMap::new())
}

#[track_caller]
pub fn wait_until(is_so: impl Fn() -> bool) {
    let started = Instant::now();
    while !is_so() {
        assert!(started.elapsed() < Duration::from_secs(60));
        std::thread::sleep(Duration::from_millis(2));
    }
}

/// A look in which the renderer has had its say.
fn look(game: &mut Game, client: &mut Client) -> Status {
    let mut losses = client.status().unwrap().losses;
    game.run(0.05);
    let mut status = client.status().unwrap();
    losses.append(&mut status.losses);
    status.losses = losses;
    status
}

fn replay(capture: Capture, files: &[(&str, &str)]) -> Vec<f32> {
    let scene = capture.into_scene("", |path| Some(path.strip_prefix("test/")?.to_owned()));
    // Through its text, as when it is saved.
    let scene = Scene::parse(&scene.to_string(), "scene.ron").unwrap();
    let mut replay = Replay::new(&scene, &bank("", files), Settings::default()).unwrap();
    let mut out = vec![0.0; 2 * replay.frames() as usize];
    replay.read(&mut out, 2);
    out.into_iter().step_by(2).collect()
}

#[test]
fn an_edit_comes_and_goes_with_no_click_and_leaves_the_games_own_cue() -> Outcome {
    let mut game = Game::new(&[("a", &tone(""))]);
    let (link, mut client) = connect(&game);
    game.audio.sound("a").set("hz", 300).play()?;
    game.run(0.05);
    edit(&mut client, &tone("").replace("0.5", "0.25"))?;
    game.run(0.025);
    assert_near(peak(game.run(0.1)), 0.25, 0.001);
    assert_eq!(client.status()?.edited, ["a"]);
    assert!(game.audio.notices().contains(&Notice::Reloaded("a".into())));

    // A reload of the game's own lies under the edit, and comes out when the editor leaves.
    let loads = client.status()?.loads;
    game.audio.load(bank("test", &[("a", &tone("").replace("0.5", "0.75"))]))?;
    assert_ne!(client.status()?.loads, loads);
    assert_near(peak(game.run(0.1)), 0.25, 0.001);
    drop(client);
    wait_until(|| !link.is_connected());
    game.run(0.025);
    assert_near(peak(game.run(0.1)), 0.75, 0.001);
    assert!(roughness(&game.left, 300.0, RATE) < 0.002);
    Ok(())
}

#[test]
fn an_edit_counts_only_while_it_differs_and_the_game_has_that_cue() -> Outcome {
    let mut game = Game::new(&[("a", &steady(""))]);
    let (link, mut client) = connect(&game);
    edit(&mut client, &steady("").replace("0.5", "0.25"))?;
    edit(&mut client, &steady(""))?;
    assert!(client.status()?.edited.is_empty());
    edit(&mut client, &steady("").replace("0.5", "0.25"))?;
    game.audio.play("a")?;
    assert_eq!(game.after(0.05), 0.25);
    game.audio.unload(bank("test", &[]))?;
    assert_eq!(game.after(0.05), 0.0);
    assert_says(edit(&mut client, &steady("")), &["no patch of that name"]);

    assert_says(Link::open_on(&game.audio, "127.0.0.1:0", None), &["open already"]);
    drop(link);
    assert!(matches!(client.status(), Err(ClientError::Closed(_))));
    drop(open(&game));
    Ok(())
}

#[test]
fn a_mixer_and_its_effect_are_edited_with_no_click() -> Outcome {
    let mixer = |gain: f32| {
        format!(r#"Mixer(version: 1, buses: {{"sfx": (gain: {gain}, folders: ["a"], effect: "fx.ron")}})"#)
    };
    let effect = |gain: f32| {
        format!(
            r#"Patch(version: 1, nodes: {{"in": Input(), "out": Gain(input: "in", gain: {gain})}}, output: "out")"#
        )
    };
    let mut game = Game::new(&[("a", &tone("")), ("mixer", &mixer(1.0)), ("fx", &effect(1.0))]);
    let (link, mut client) = connect(&game);
    game.audio.sound("a").set("hz", 300).play()?;
    for (fader, inner, is_edit) in [(0.5, 1.0, true), (1.0, 1.0, false), (0.5, 0.5, true)] {
        game.run(0.1);
        let files = bank("", &[("mixer", &mixer(fader)), ("fx", &effect(inner))]);
        client.edit_mixer(&Mixer::load(&Settings::default(), &files, "mixer.ron")?, &files)?;
        game.run(0.2);
        assert_near(peak(game.run(0.1)), f64::from(0.5 * fader * inner), 0.002);
        assert_eq!(client.status()?.edited == ["mixer.ron"], is_edit);
    }
    let listed = client.listing()?.mixer.unwrap();
    assert_eq!((&*listed.bank, &*listed.file, listed.uses), ("test", "mixer.ron", vec!["fx.ron".into()]));
    drop(link);
    game.run(0.2);
    assert_near(peak(game.run(0.1)), 0.5, 0.002);
    assert!(roughness(&game.left[2000..], 300.0, RATE) < 0.002);
    Ok(())
}

#[cfg(feature = "decode")]
pub fn sampler(path: &str) -> String {
    format!(
        r#"Patch(version: 1, nodes: {{"file": File(path: "{path}"), "play": Sampler(sources: ["file"])}}, output: "play")"#
    )
}

#[cfg(feature = "decode")]
pub fn steady_wav(level: f32) -> Vec<u8> {
    let format = hound::SampleFormat::Float;
    let spec =
        hound::WavSpec { channels: 1, sample_rate: 48_000, bits_per_sample: 32, sample_format: format };
    let mut bytes = std::io::Cursor::new(Vec::new());
    let mut writer = hound::WavWriter::new(&mut bytes, spec).unwrap();
    (0..48_000).for_each(|_| writer.write_sample(level).unwrap());
    writer.finalize().unwrap();
    bytes.into_inner()
}

#[cfg(feature = "decode")]
#[test]
fn audio_files_travel_with_an_edit_within_the_games_limit_on_memory() -> Outcome {
    let settings = Settings { max_bank_bytes: 2 << 20, ..Settings::default() };
    let mut game = Game::with(settings, &[("a", &steady(""))]);
    let (_link, mut client) = connect(&game);
    let mut send = |path: &str, level| {
        let files = Bank::embedded("", [("a.ron", sampler(path).into_bytes()), (path, steady_wav(level))]);
        client.edit_cue("a", &compile(&files), &files)
    };
    for level in [0.25, 0.125] {
        send("new.wav", level)?;
        let voice = game.audio.play("a")?;
        assert_near(game.after(0.1), level.into(), 0.001);
        voice.stop();
    }
    // A file that is replaced is freed, though only once the renderer has seen its edit.
    let mut try_another = |count: usize| send(&format!("{count}.wav"), count as f32 / 100.0);
    assert_eq!((0..20).try_for_each(&mut try_another), Err(ClientError::Later));
    for count in 20..40 {
        game.run(0.01);
        try_another(count)?;
    }
    Ok(())
}

#[cfg(feature = "decode")]
#[test]
fn only_audio_that_the_game_does_not_have_counts_against_the_limit() -> Outcome {
    let files = |cue: usize, level: f32| {
        let wav = format!("{cue}.wav");
        Bank::embedded(
            &format!("bank {cue}"),
            [(format!("c{cue}.ron"), sampler(&wav).into_bytes()), (wav, steady_wav(level))],
        )
    };
    let mut game = Game::with(Settings { max_bank_bytes: 2 << 20, ..Settings::default() }, &[]);
    for cue in 0..20 {
        game.audio.load(files(cue, cue as f32 / 64.0))?;
    }
    let (_link, mut client) = connect(&game);
    let mut send = |cue: usize, sign: f32| {
        game.run(0.01);
        let files = files(cue, sign * cue as f32 / 64.0);
        let plan = game.audio.compiler(&files).load(&format!("c{cue}.ron")).unwrap();
        client.edit_cue(&format!("c{cue}"), &plan, &files)
    };
    (0..20).try_for_each(|cue| send(cue, 1.0))?;
    let more = (0..20).try_for_each(|cue| send(cue, -1.0));
    assert!(matches!(more, Err(ClientError::Refused(_))), "{more:?}");
    // To undo frees it.
    (0..20).try_for_each(|cue| send(cue, 1.0))?;
    send(19, -1.0)?;
    Ok(())
}

#[test]
fn a_patch_with_captures_sounds_as_if_the_game_had_loaded_it() -> Outcome {
    let files = EditFiles(library());
    let registry = Settings::default().registry;
    let mut linked = Game::new(&[("texture/roar", &steady(""))]);
    let (_link, mut client) = connect(&linked);
    client.edit_cue(
        "texture/roar",
        &Compiler::new(&registry, &files, 44_100).load("texture/roar.ron")?,
        &files,
    )?;
    let mut own = Game::new(&[]);
    own.audio.install("texture/roar", own.audio.compiler(&library()).load("texture/roar.ron")?)?;
    for game in [&mut linked, &mut own] {
        game.audio.sound("texture/roar").seed(1).play()?;
        assert!(peak(game.run(0.5)) > 0.01);
    }
    assert!(linked.left == own.left);
    Ok(())
}

#[test]
fn edits_do_not_pile_up_while_nothing_renders() -> Outcome {
    let mut game = Game::new(&[("a", &steady(""))]);
    let (link, mut client) = connect(&game);
    let send =
        |client: &mut Client, count| edit(client, &steady("").replace("0.5", &format!("0.{count:03}")));
    assert_eq!((1..100).try_for_each(|count| send(&mut client, count)), Err(ClientError::Later));
    drop(client);
    wait_until(|| !link.is_connected());
    let mut client = Client::connect(link.address(), None)?;
    assert_eq!(send(&mut client, 250), Err(ClientError::Later));
    game.run(0.01);
    send(&mut client, 250)?;
    game.audio.play("a")?;
    assert_eq!(game.after(0.05), 0.25);
    Ok(())
}

#[test]
fn a_look_has_each_voice_as_it_stands_and_the_meters() -> Outcome {
    let mut game = Game::new(&[("a", &steady(r#"bus: "sfx""#))]);
    let (_link, mut client) = connect(&game);
    let plain = game.audio.play("a")?;
    let placed = game.audio.sound("a").gain(0.0).position([0.0, 0.0, -1.0]).play()?;
    game.run(0.05);
    game.audio.set_global("level", 0.125)?;
    plain.set("level", 0.25)?;
    placed.set_position([3.0, 0.0, -4.0]);
    game.run(1.0);
    let status = look(&mut game, &mut client);
    let [cue] = &status.cues[..] else { panic!("{status:?}") };
    let [first, second] = &cue.voices[..] else { panic!("{status:?}") };
    assert_eq!((&*cue.name, &cue.params[..]), ("a", &["level".to_owned()][..]));
    assert!(cue.cost.is_some_and(|cost| cost > 0.0));
    assert_eq!((first.id, first.unheard, first.position), (plain.id(), None, None));
    assert_eq!(
        (&first.params[0], &second.params[0]),
        (&OwnedValue::Number(0.25), &OwnedValue::Number(0.125))
    );
    assert_eq!((second.position, second.distance), (Some([3.0, 0.0, -4.0]), Some(5.0)));
    assert_eq!(second.unheard, Some(Unheard::NoGain));
    assert_eq!(status.buses[first.bus].name, "sfx");
    assert_near(first.level, 0.25, 0.001);
    assert_near(status.buses[first.bus].level, 0.25, 0.001);
    Ok(())
}

#[test]
fn each_steal_refusal_and_unheard_play_is_told_once_and_the_game_keeps_its_notices() -> Outcome {
    let mut game = Game::new(&[
        ("steals", &steady("voices: (limit: 1)")),
        ("cools", &steady("voices: (cooldown: 10)")),
        ("brief", &ramp(0.01, "")),
        ("muted", &steady(r#"bus: "off""#)),
        ("faded", &steady("")),
    ]);
    let (_link, mut client) = connect(&game);
    game.audio.bus("off")?.set_muted(true);
    game.audio.play("faded")?.fade(0.0, 0.02);
    for _ in 0..2 {
        game.audio.play("steals")?;
        _ = game.audio.play("cools");
        game.run(0.1);
    }
    game.audio.sound("brief").position([1e6, 0.0, 0.0]).play()?;
    let muted = game.audio.play("muted")?;
    game.run(0.5);
    let losses = look(&mut game, &mut client).losses;
    let mut told = Vec::from_iter(losses.iter().map(|loss| (&*loss.cue, loss.reason)));
    told.sort_by_key(|&(cue, _)| cue);
    let expected = [
        ("brief", Unheard::TooFar),
        ("cools", Unheard::Ended(Ending::Refused(Cause::Cooldown))),
        ("muted", Unheard::MutedBus),
        ("steals", Unheard::Ended(Ending::Stolen(Cause::Limit))),
    ];
    assert_eq!(told, expected);
    assert_eq!(game.audio.notices().len(), 2);
    muted.stop();
    assert_eq!(look(&mut game, &mut client).losses, []);
    Ok(())
}

#[test]
fn a_capture_opens_with_what_is_set_and_held_and_outlasts_the_game() -> Outcome {
    let held = steady(r#"bus: "sfx""#);
    let files = [("held", &*held), ("shot", &ramp(0.1, ""))];
    let mut game = Game::new(&files);
    let (link, mut client) = connect(&game);
    game.audio.bus("sfx")?.set_gain(0.5);
    game.audio.set_global("level", 0.2)?;
    game.audio.set_listener(Pose { position: [100.0, 0.0, 0.0], ..Pose::default() });
    let near = game.audio.sound("held").position([0.0; 3]).play()?;
    let plain = game.audio.play("held")?;
    game.run(0.1);
    near.jump_to([98.0, 0.0, -2.0]);
    near.set_occlusion(0.5);
    plain.set("level", 0.4)?;
    plain.set_gain(0.5);
    plain.set_pan(-0.5);
    game.audio.sound("shot").at(1.2).play()?;
    game.run(0.924);

    let start = (game.audio.now() * RATE).round() as usize;
    let mut capture = client.start_capture()?;
    for step in 0..4 {
        game.run(0.128);
        match step {
            1 => plain.stop(),
            2 => drop(game.audio.play("shot")?),
            _ => {}
        }
        client.continue_capture(&mut capture)?;
    }
    drop(link);
    assert!(client.finish_capture(&mut capture).is_err());

    let replayed = replay(capture, &files);
    assert_near(replayed.len() as f64, 0.512 * RATE, 512.0);
    // After the held voices have come in.
    let opening = 4800;
    assert!(replayed[opening] > 0.1);
    let mut differences = replayed.iter().zip(&game.left[start..]).skip(opening).map(|(a, b)| (a - b).abs());
    assert_eq!(differences.position(|difference| difference > 0.001), None);
    Ok(())
}

#[test]
fn a_capture_gives_way_to_the_games_own_recording() -> Outcome {
    let mut game = Game::new(&[("a", &steady(""))]);
    let (_link, mut client) = connect(&game);
    let mut capture = client.start_capture()?;
    game.audio.start_recording();
    game.audio.play("a")?;
    game.run(0.1);
    assert_says(client.continue_capture(&mut capture), &["a scene of its own"]);
    assert_says(client.start_capture(), &["a scene of its own"]);
    assert_eq!(game.audio.finish_recording().events().len(), 1);

    let mut capture = client.start_capture()?;
    game.run(0.1);
    client.finish_capture(&mut capture)?;
    assert_eq!(replay(capture, &[("a", &steady("").replace("0.5", "0.25"))]).last(), Some(&0.25));
    Ok(())
}

#[test]
fn a_bank_that_a_host_installs_under_a_prefix_is_listed_and_edited_as_that_bank() -> Outcome {
    let files = |gain: f32| {
        let mixer = format!(r#"Mixer(version: 1, buses: {{"sfx": (gain: {gain}, folders: ["a"])}})"#);
        bank("", &[("a", &steady("")), ("mixer", &mixer)])
    };
    let mut game = Game::new(&[]);
    let plans =
        Bank::built("sounds.cues", files(1.0).build(&Settings::default())?).plans(&Settings::default())?;
    game.audio.install_mixer(Some(&plans.mixer.unwrap().for_cues_under("sounds/")))?;
    game.audio.play(game.audio.install("sounds/a", plans.cues["a"].clone())?)?;
    let (_link, mut client) = connect(&game);
    let listing = client.listing()?;
    let listed = listing.cues.iter().chain(&listing.mixer).map(|loaded| (&*loaded.bank, &*loaded.file));
    assert_eq!(Vec::from_iter(listed), [("sounds", "a.ron"), ("sounds", "mixer.ron")]);
    client.edit_mixer(&Mixer::load(&Settings::default(), &files(0.5), "mixer.ron")?, &files(0.5))?;
    assert_eq!(game.after(0.2), 0.25);
    Ok(())
}

#[test]
fn a_capture_keeps_the_bus_that_another_banks_mixer_gives_a_cue() -> Outcome {
    let mixer = r#"Mixer(version: 1, buses: {"sfx": (gain: 0.5, folders: ["a"])})"#;
    let mut game = Game::new(&[("a", &steady(""))]);
    game.audio.load(bank("own", &[("mixer", mixer)]))?;
    let (_link, mut client) = connect(&game);
    game.audio.play("a")?;
    game.run(0.1);
    let mut capture = client.start_capture()?;
    game.audio.play("a")?;
    assert_eq!(game.after(0.1), 0.5);
    client.finish_capture(&mut capture)?;
    let scene = capture.into_scene("own/mixer.ron", |path| Some(path.to_owned()));
    let files = bank("", &[("test/a", &steady("")), ("own/mixer", mixer)]);
    let mut out = [0.0f32; 8000];
    Replay::new(&scene, &files, Settings::default())?.read(&mut out, 2);
    assert_eq!(out[7998], 0.5);
    Ok(())
}

fn send_mixer(client: &mut Client, buses: &str) -> Result<(), ClientError> {
    let files = bank("", &[("mixer", &format!("Mixer(version: 1, buses: {{{buses}}})"))]);
    client.edit_mixer(&Mixer::load(&Settings::default(), &files, "mixer.ron").unwrap(), &files)
}

#[test]
fn an_edit_can_be_taken_back_and_does_not_count_for_another_banks_file() -> Outcome {
    let mixer = r#"Mixer(version: 1, buses: {"sfx": (folders: ["a"])})"#;
    let files = [("a", &*steady("")), ("mixer", mixer)];
    let mut game = Game::new(&files);
    let (_link, mut client) = connect(&game);
    let edit_both = |client: &mut Client| {
        edit(client, &steady("").replace("0.5", "0.25"))?;
        send_mixer(client, r#""sfx": (gain: 0.5, folders: ["a"])"#)
    };
    game.audio.play("a")?;
    edit_both(&mut client)?;
    assert_eq!(game.after(0.3), 0.125);
    client.revert("a")?;
    assert_eq!(game.after(0.3), 0.25);
    client.revert("mixer.ron")?;
    assert_eq!(game.after(0.3), 0.5);

    edit_both(&mut client)?;
    game.audio.unload(bank("test", &[]))?;
    game.run(0.3);
    game.audio.load(bank("level 2", &files))?;
    game.audio.play("a")?;
    assert_eq!(game.after(0.3), 0.5);
    assert!(client.status()?.edited.is_empty());
    Ok(())
}

#[test]
fn edits_cannot_add_buses_or_names_without_end() -> Outcome {
    let mut game = Game::new(&[("a", &steady(""))]);
    let (_link, mut client) = connect(&game);
    let buses = |stem: &str| String::from_iter((0..600).map(|count| format!(r#""{stem}{count}": (),"#)));
    send_mixer(&mut client, &buses("x"))?;
    assert_says(send_mixer(&mut client, &buses("y")), &["1024 buses"]);
    assert_eq!(game.audio.buses().len(), 601);

    let with_new_name = |count: usize| {
        game.run(0.002);
        edit(&mut client, &steady("").replace("level", &format!("p{count:059}")))
    };
    assert_says((0..1200).try_for_each(with_new_name), &["64 KiB of names"]);
    edit(&mut client, &steady("").replace("0.5", "0.25"))?;
    Ok(())
}

#[test]
fn the_clock_that_times_voices_is_first_read_off_the_audio_thread() {
    static IS_SET_UP: AtomicBool = AtomicBool::new(false);
    let clock = || {
        IS_SET_UP.store(true, Relaxed);
        0.0
    };
    Game::with(Settings { clock, budget: Budget::Unlimited, ..Settings::default() }, &[]);
    assert!(IS_SET_UP.load(Relaxed));
}

#[test]
fn a_scene_opens_with_its_snapshot_in_place_on_an_engine_that_is_running() -> Outcome {
    let mixer = r#"Mixer(version: 1, buses: {"sfx": (folders: ["a"], effect: "fx.ron")},
        snapshots: {"cave": (time: 3, buses: {"sfx": (gain: 0.5, params: {"amount": 0.5})})})"#;
    let effect = r#"Patch(version: 1, params: {"amount": (default: 1, min: 0, max: 1)},
        nodes: {"in": Input(), "out": Gain(input: "in", gain: "$amount")}, output: "out")"#;
    let files = bank("", &[("a", &steady("")), ("mixer", mixer), ("fx", effect)]);
    for (event, least, most) in [
        (r#"Snapshot(at: 0, name: "cave")"#, 0.125, 0.125),
        (r#"Blend(at: 0, name: "cave", weight: 1)"#, 0.125, 0.125),
        (r#"Snapshot(at: 0.01, name: "cave")"#, 0.45, 0.499),
    ] {
        let text = format!(r#"Scene(version: 1, length: 1, events: [Play(at: 0, patch: "a.ron"), {event}])"#);
        let mut game = Game::new(&[("other", &steady(""))]);
        game.run(0.1);
        let mut playback = Playback::new(&game.audio, &Scene::parse(&text, "scene.ron")?, &files)?;
        playback.advance();
        let level = game.after(0.1);
        assert!((least..=most).contains(&level), "{event}: {level}");
    }
    Ok(())
}
