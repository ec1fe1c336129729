use patchcue::{Audio, Change, MixChange, Settings, State};

use crate::rig::*;

const SCALE: &str = r#"Patch(version: 1, params: {"amount": (default: 0.5, min: 0, max: 1)},
    nodes: {"in": Input(), "out": Gain(input: "in", gain: "$amount")}, output: "out")"#;
const RING: &str = r#"Patch(version: 1, nodes: {"in": Input(), "out": Biquad(input: "in", mode: Bandpass, frequency: 200, q: 100)}, output: "out")"#;

fn mixer(fields: &str) -> String {
    format!("Mixer(version: 1,\n{fields})")
}

fn game(fields: &str) -> Game {
    let on = |bus: &str| steady(&format!("bus: {bus:?}"));
    Game::new(&[
        ("mixer", &mixer(fields)),
        ("a", &on("a")),
        ("b", &on("b")),
        ("fx/scale", SCALE),
        ("fx/ring", RING),
    ])
}

#[test]
fn gains_multiply_down_the_tree_and_each_bus_is_metered() -> Outcome {
    let mut game = game(r#"buses: {"a": (parent: "b", gain: 0.5), "b": (gain: 0.25), "master": (gain: 2)}"#);
    let [a, b] = ["a", "b"].map(|name| game.audio.bus(name).unwrap());
    b.set_gain(0.5);
    let voice = game.audio.play("a")?;
    game.audio.sound("a").bus("master").gain(0.5).play()?;
    assert!(game.run(0.1).iter().all(|&sample| sample == 0.5625));
    assert_eq!((a.level(), b.level()), (0.25, 0.03125));
    b.set_muted(true);
    assert_eq!((game.after(0.6), a.level(), b.level(), voice.state()), (0.5, 0.25, 0.0, State::Playing));
    b.set_muted(false);
    assert_eq!(game.after(0.1), 0.5625);
    Ok(())
}

#[test]
fn without_a_mixer_a_named_bus_feeds_the_master() -> Outcome {
    let mut game = Game::new(&[("click", &steady(r#"bus: "ui""#))]);
    game.audio.play("click")?;
    game.audio.bus("ui")?.set_gain(0.5);
    game.run(0.1);
    game.audio.load(bank("more", &[("song", &steady(r#"bus: "music""#))]))?;
    assert_follows(game.run(0.1), |_| 0.25);
    game.audio.play("song")?;
    assert_eq!(game.after(0.1), 0.75);
    Ok(())
}

#[test]
fn a_paused_bus_holds_the_voices_below_it_and_those_that_start() -> Outcome {
    let mut game = game(r#"buses: {"world": (), "a": (parent: "world"), "b": ()}"#);
    let early = game.audio.play("a")?;
    let menu = game.audio.sound("b").gain(0.25).play()?;
    game.run(0.05);
    game.audio.bus("world")?.set_paused(true);
    let late = game.audio.sound("a").gain(0.5).play()?;
    assert_eq!(game.after(0.05), 0.125);
    assert_eq!([early.state(), late.state(), menu.state()], [State::Paused, State::Paused, State::Playing]);
    game.audio.bus("world")?.set_paused(false);
    assert_eq!(game.after(0.05), 0.875);
    Ok(())
}

#[test]
fn sends_share_one_effect_which_snapshots_and_globals_steer() -> Outcome {
    let mut game = game(
        r#"buses: {"fx": (effect: "fx/scale.ron", params: {"amount": 0.25}), "a": (gain: 0.5, sends: {"fx": 1}), "b": (gain: 0.25, sends: {"fx": 0})},
        snapshots: {"wet": (time: 0.1, buses: {"fx": (params: {"amount": 0.75})}), "wide": (time: 0.05, buses: {"b": (sends: {"fx": 1})})}"#,
    );
    game.audio.play("a")?;
    game.audio.play("b")?;
    game.audio.schedule(time(1001), MixChange::Snapshot(Some("wet")))?;
    assert_follows(game.run(0.2), |frame| 0.375 + 0.25 * (0.25 + 0.5 * glide(frame, 1001, 4800)));
    game.audio.set_snapshot("wide")?;
    assert_near(game.after(0.1), 0.375 * 1.25, 1e-6);
    game.audio.set_snapshot(None)?;
    game.audio.set_global("amount", 1)?;
    assert_near(game.after(0.1), 0.625, 1e-6);
    assert!(largest_step(&game.left) < 0.0003);
    assert_says(game.audio.set_snapshot("wt"), &["snapshot `wt`", "`wet`"]);
    Ok(())
}

#[test]
fn an_effects_tail_outlasts_its_input_and_a_reload_and_dies_to_true_silence() -> Outcome {
    let fields = r#"buses: {"a": (effect: "fx/ring.ron"), "b": ()}"#;
    let run = |reloads: bool| {
        let mut game = game(fields);
        game.audio.play("a").unwrap().schedule(0.0125, Change::Stop).unwrap();
        game.run(0.1);
        if reloads {
            game.audio
                .load(bank(
                    "edit",
                    &[("mixer", &mixer(&fields.replace("()", "(gain: 0.5)"))), ("fx/ring", RING)],
                ))
                .unwrap();
        }
        game.run(3.0).to_vec()
    };
    let plain = run(false);
    let reloaded = run(true);
    assert!(peak(&plain[4800..]) > 0.001);
    assert_follows(&reloaded[..9600], |frame| plain[frame].into());
    assert!(plain.iter().all(|sample| !sample.is_subnormal()) && peak(&plain[96_000..]) == 0.0);
    Ok(())
}

#[test]
fn a_bus_ducks_while_another_sounds_even_if_it_was_idle() -> Outcome {
    let mut game =
        game(r#"buses: {"a": (ducked_by: {"b": (gain: 0.25, attack: 0.02, release: 0.2)}), "b": ()}"#);
    game.audio.sound("b").pan(1.0).gain(0.1).play()?.schedule(0.2, Change::Stop)?;
    game.run(0.1);
    game.audio.play("a")?;
    assert_eq!((game.after(0.05), game.after(0.15)), (0.125, 0.125));
    assert_near(game.after(0.115), 0.3125, 0.02);
    assert_eq!(game.after(0.2), 0.5);
    game.audio.sound("b").pan(1.0).gain(0.001).play()?;
    assert_eq!(game.after(0.1), 0.5);
    game.audio.sound("b").pan(1.0).gain(0.1).play()?;
    assert_eq!(game.after(0.1), 0.125);
    assert!(largest_step(&game.left[6000..]) < 0.0004);
    Ok(())
}

#[test]
fn any_edit_to_the_mixer_crosses_over_and_keeps_the_games_controls() -> Outcome {
    let snapshot = r#"snapshots: {"dim": (buses: {"master": (gain: 0.5)})}"#;
    let mut game = game(&format!(r#"buses: {{"a": (), "b": ()}}, {snapshot}"#));
    game.audio.bus("a")?.set_gain(0.5);
    game.audio.set_snapshot("dim")?;
    game.audio.play("a")?;
    assert_eq!(game.after(0.1), 0.125);
    for gain in [1, 2, 3, 4, 5, 6] {
        let fields = format!(
            r#"buses: {{"a": (parent: "new"), "new": (gain: {gain}, effect: "scale.ron")}}, {snapshot}"#
        );
        game.audio.load(bank("edit", &[("mixer", &mixer(&fields)), ("scale", SCALE)]))?;
        game.run(0.004);
    }
    assert_eq!(game.after(0.1), 0.375);
    game.audio.unload(bank("edit", &[]))?;
    assert_eq!(game.after(0.1), 0.125);
    assert!(largest_step(&game.left) < 0.0007);
    Ok(())
}

#[test]
fn each_fault_in_a_mixer_has_its_line_and_cause() {
    for (fields, parts) in [
        ("buses: {\n\"a\": (parent: \"mastr\")}", &["mixer.ron:3", "bus \"a\"", "`master`"][..]),
        ("buses: {\n\"a\": (gian: 1)}", &["mixer.ron:3", "`gain`"]),
        ("buses: {\"a\": (),\n\"a\": ()}", &["mixer.ron:3", "used twice"]),
        (r#"buses: {"a": (parent: "b"), "b": (sends: {"a": 1})}"#, &["mixer.ron:2", "cycle"]),
        (r#"buses: {"a": (), "master": (parent: "a")}"#, &["cycle"]),
        (r#"buses: {"a": (gain: -6)}"#, &["`gain` is -6"]),
        (r#"buses: {"a": (gain: NaN)}"#, &["`gain` is NaN"]),
        (r#"buses: {"a": (effect: "none.ron")}"#, &["mixer.ron:2", "none.ron", "no such file"]),
        (r#"buses: {"a": (effect: "../x.ron")}"#, &["outside the bank"]),
        (r#"buses: {"a": (effect: "scale.ron", params: {"amont": 1})}"#, &["`amount`"]),
        (r#"buses: {"a": (effect: "scale.ron", params: {"amount": 2})}"#, &["from 0 to 1"]),
        (r#"buses: {"a": (ducked_by: {"a": ()})}"#, &["by itself"]),
        (
            "buses: {\"a\": ()},\nsnapshots: {\"s\": (buses: {\"a\": (sends: {\"master\": 1})})}",
            &["mixer.ron:3", "no send"],
        ),
        (r#"buses: {"sfx": ()}"#, &["slip.ron:1", "no bus `sxf`", "`sfx`"]),
    ] {
        let (audio, _) = Audio::new(Settings::default()).unwrap();
        assert_says(
            audio.load(bank(
                "b",
                &[("mixer", &mixer(fields)), ("scale", SCALE), ("slip", &steady(r#"bus: "sxf""#))],
            )),
            parts,
        );
        assert!(audio.play("slip").is_ok());
    }
    let (audio, _) = Audio::new(Settings::default()).unwrap();
    assert_says(
        audio.load(bank("b", &[("mixer", "// New.\nMixer(version: 2, novelty: 1)")])),
        &["mixer.ron:2", "newer"],
    );
}

#[test]
fn a_buss_parameter_reaches_its_effect_alone_and_outlasts_a_snapshot_and_a_reload() -> Outcome {
    let fields = r#"buses: {"a": (effect: "fx/scale.ron"), "b": (effect: "fx/scale.ron")},
        snapshots: {"off": (time: 0.01, buses: {"a": (params: {"amount": 0})})}"#;
    let mut game = game(fields);
    let voice = steady("").replace("level", "amount");
    game.audio.load(bank("more", &[("voice", &voice)]))?;
    game.audio.play("a")?;
    game.audio.sound("b").gain(0.5).play()?;
    game.audio.sound("voice").gain(0.25).play()?;
    game.audio.bus("a")?.set("amount", 1)?;
    assert_eq!(game.after(0.1), 0.75);
    game.audio.set_snapshot("off")?;
    assert_eq!(game.after(0.1), 0.25);
    game.audio.load(bank("new bus", &[("song", &steady(r#"bus: "music""#))]))?;
    assert_eq!(game.after(0.1), 0.25);
    game.audio.set_snapshot(None)?;
    assert_eq!(game.after(0.1), 0.75);
    game.audio.set_global("amount", 0)?;
    game.audio.load(bank("edit", &[("mixer", &mixer(fields)), ("fx/scale", SCALE)]))?;
    assert_eq!(game.after(0.1), 0.5);
    assert_says(game.audio.bus("a")?.set("amont", 1), &["`amount`"]);
    assert_says(game.audio.bus("master")?.set("amount", 1), &["no effect"]);
    Ok(())
}

#[test]
fn ducking_listens_before_the_players_volume() -> Outcome {
    for (bus, by) in [("b", "b"), ("b", "talk"), ("talk", "talk")] {
        let mut game = game(&format!(
            r#"buses: {{"a": (ducked_by: {{"{by}": (gain: 0.25)}}), "talk": (), "b": (parent: "talk")}}"#
        ));
        game.audio.bus(bus)?.set_gain(0.0);
        game.audio.play("a")?;
        let line = game.audio.play("b")?;
        assert_eq!(game.after(0.2), 0.125);
        line.stop();
        assert_eq!(game.after(0.8), 0.5);
    }
    Ok(())
}

#[test]
fn tails_can_be_ended_on_one_branch_or_all_with_no_step() -> Outcome {
    let mut game = game(
        r#"buses: {"a": (effect: "fx/ring.ron", parent: "world"), "world": (), "b": (effect: "fx/ring.ron")}"#,
    );
    game.audio.play("a")?;
    game.audio.play("b")?;
    game.run(0.05);
    game.audio.stop_all();
    game.audio.bus("world")?.end_tails()?;
    game.run(0.04);
    assert!(peak(game.run(0.1)) > 1e-3 && game.audio.bus("a")?.level() < game.audio.bus("b")?.level() / 4.0);
    game.audio.end_tails()?;
    game.run(0.04);
    assert_eq!(peak(game.run(0.5)), 0.0);
    assert!(largest_step(&game.left[100..]) < 0.001);
    game.audio.play("a")?;
    assert!(peak(game.run(0.1)) > 1e-3);
    Ok(())
}

#[test]
fn what_passes_through_an_effect_keeps_its_level_while_the_tail_is_ended() -> Outcome {
    let effect = r#"Patch(version: 1, output: ["in", "echo"], nodes: {
        "in": Input(), "echo": Delay(input: "in", time: 0.2, feedback: 0, mix: 1)})"#;
    let mixer = mixer(r#"buses: {"master": (effect: "echo.ron")}"#);
    let mut game = Game::new(&[("mixer", &mixer), ("echo", effect), ("held", &steady(""))]);
    game.audio.sound("held").gain(0.5).play()?;
    game.run(0.1);
    game.audio.end_tails()?;
    // The echo of the start would have come halfway through this.
    assert_follows(game.run(0.2), |_| 0.25);
    // That of what came after the cut fades in.
    let later = game.run(0.1);
    assert_near(later[later.len() - 1], 0.5, 1e-4);
    assert!(largest_step(later) < 0.001);
    Ok(())
}

#[test]
fn a_bus_stays_awake_while_sound_is_in_a_feedback_loop() -> Outcome {
    let effect = r#"Patch(version: 1, output: "echo", nodes: {
        "in": Input(), "echo": Feedback(time: 0.01, channels: Stereo),
        "far": Delay(input: ["in", "echo"], time: 0.5, feedback: 0, mix: 1),
        "send": FeedbackSend(input: "far", to: "echo.loop")})"#;
    let blip = r#"Patch(version: 1, output: "e", nodes: {"tone": Oscillator(),
        "e": Envelope(input: "tone", start: 0.4, segments: [Hold(time: 0.02), Line(to: 0, time: 0.01)])})"#;
    let mixer = mixer(r#"buses: {"master": (effect: "loop.ron")}"#);
    let mut game = Game::new(&[("mixer", &mixer), ("loop", effect), ("blip", blip)]);
    game.audio.play("blip")?;
    assert_eq!(peak(game.run(0.45)), 0.0);
    for level in [0.2, 0.1, 0.05] {
        assert_near(peak(game.run(0.5)), level, 0.1 * level);
    }
    Ok(())
}

#[test]
fn a_slip_in_a_global_says_what_was_meant() -> Outcome {
    let patch = r#"Patch(version: 1, params: {"surface": (choices: ["wood", "stone"])}, nodes: {}, output: "$surface")"#;
    let game = Game::new(&[("step", patch), ("dc", &steady(""))]);
    assert_says(game.audio.set_global("surfase", "wood"), &["`surfase`", "`surface`"]);
    assert_says(game.audio.set_global("surface", "ston"), &["`ston`", "`stone`"]);
    assert_says(game.audio.set_global("level", "loud"), &["takes a number"]);
    game.audio.set_global("weather", 1)?;
    game.audio.set_global("weather", 0)?;
    assert!(
        matches!(&game.audio.notices()[..], [patchcue::Notice::Unused(cause)] if cause.contains("`weather`"))
    );

    let events = r#"events: [Play(at: 0, patch: "step.ron", id: "1", seed: 1),
        Global(at: 0, param: "surfase", value: "wood")])"#;
    let files = [("step", patch)];
    assert_says(
        replay(&format!("Scene(version: 1, length: 0.1, {events}"), &files),
        &["scene.ron:2", "`surface`"],
    );
    replay(&format!(r#"Scene(version: 1, length: 0.1, mixer: "", {events}"#), &files)?;
    Ok(())
}

#[test]
fn a_tail_rings_on_for_as_long_as_the_games_gains_make_it_heard() -> Outcome {
    let quiet = r#"Patch(version: 1, bus: "a", output: "e",
        nodes: {"e": Envelope(start: 0.002, segments: [Decay(to: 0, tau: 0.05)])})"#;
    for (play, bus, player) in [(200.0, 1.0, 1.0), (1.0, 200.0, 1.0), (2.0, 10.0, 10.0)] {
        let mixer = mixer(&format!(r#"buses: {{"a": (parent: "b"), "b": (gain: {bus})}}"#));
        let mut game = Game::new(&[("mixer", &mixer), ("quiet", quiet)]);
        game.audio.bus("master")?.set_gain(player);
        game.audio.sound("quiet").gain(play).play()?;
        let samples = game.run(1.0);
        assert_near(samples[14_400], 0.4 * (-6.0f64).exp(), 1e-5);
        assert!(largest_step(&samples[14_400..]) < 2e-4 && samples[47_999] == 0.0);
    }
    Ok(())
}
