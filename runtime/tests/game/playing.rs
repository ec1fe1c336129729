use patchcue::nodes::prelude::*;
use patchcue::{Cause, Change, Ending, Error, Notice, Settings, State};

use crate::rig::*;

const SURFACE: &str = r#"Patch(version: 1, params: {"surface": (choices: ["wood", "metal", "stone"])},
    nodes: {"out": Gain(input: "$surface", gain: 0.1)}, output: "out")"#;

#[test]
fn a_dropped_handle_plays_on_and_the_voice_then_ends() -> Outcome {
    let mut game = Game::new(&[("pickup/heal", HEAL)]);
    game.audio.play("pickup/heal")?;
    assert!(peak(game.run(0.1)) > 0.5);
    assert_eq!(game.audio.voices()[0].cue().name(), "pickup/heal");
    game.run(0.6);
    assert_eq!((game.audio.voices().len(), game.audio.stats().voices), (0, 0));
    Ok(())
}

#[test]
fn wrong_names_are_errors_that_give_the_near_one() -> Outcome {
    let game = Game::new(&[("dc", &steady(r#"triggers: ["backfire"]"#)), ("step", SURFACE)]);
    assert_says(game.audio.play("stpe"), &["cue `stpe`", "`step`"]);
    assert_says(game.audio.sound("dc").set("levl", 1).gain(0.5).play(), &["parameter `levl`", "`level`"]);
    assert_says(game.audio.sound("dc").set("level", "loud").play(), &["takes a number"]);
    assert_says(game.audio.sound("dc").bus("mastr").play(), &["bus `mastr`", "`master`"]);
    assert_says(game.audio.play("step")?.set("surface", "metl"), &["choice `metl`", "`metal`"]);
    assert_says(game.audio.play("dc")?.trigger("backfir", 1.0), &["trigger", "`backfire`"]);
    assert_says(game.audio.play("dc")?.glide_to("step", 1.0), &["not a preset"]);
    assert_says(patchcue::Audio::new(Settings { rate: 100, ..Settings::default() }), &["`rate` is 100"]);
    Ok(())
}

#[test]
fn values_are_clamped_and_nan_is_ignored() -> Outcome {
    let mut game = Game::new(&[("dc", &steady(""))]);
    let nan = f32::NAN;
    let sound = game.audio.sound("dc").set("level", 9).gain(0.5).gain(nan).pan(nan).pitch(nan);
    let voice = sound.position([nan; 3]).at(f64::NAN).play()?;
    assert_eq!(game.run(0.01)[0], 0.5);
    voice.set("level", 0.5)?;
    voice.set("level", nan)?;
    voice.set_gain(nan);
    voice.set_pitch(f32::INFINITY);
    game.audio.set_global("level", nan)?;
    assert_eq!(game.after(0.1), 0.25);
    voice.set_position([f32::INFINITY; 3]);
    assert_eq!((game.after(0.1), voice.state()), (0.0, State::Virtual));
    Ok(())
}

#[test]
fn pan_keeps_the_power_and_the_middle_is_untouched() -> Outcome {
    for pan in [-1.0f32, -0.3, 0.0, 0.7, 1.0] {
        let mut game = Game::new(&[("dc", &steady(""))]);
        game.audio.sound("dc").pan(pan).play()?;
        game.run(0.01);
        let angle = f64::from(pan + 1.0) * std::f64::consts::FRAC_PI_4;
        let tolerance = if pan == 0.0 { 1e-12 } else { 1e-6 };
        assert_near(game.left[0], angle.cos() * 0.5f64.sqrt(), tolerance);
        assert_near(game.right[0], angle.sin() * 0.5f64.sqrt(), tolerance);
    }
    Ok(())
}

#[test]
fn a_seed_fixes_the_sound_and_without_one_each_play_differs() {
    let noise = r#"Patch(version: 1, nodes: {"n": Noise(gain: 0.5)}, output: "n")"#;
    let run = |seed: Option<u64>| {
        let mut game = Game::new(&[("noise", noise)]);
        let sound = game.audio.sound("noise");
        let seed = if let Some(seed) = seed { sound.seed(seed) } else { sound }.play().unwrap().seed();
        (seed, game.run(0.01).to_vec())
    };
    let first = run(None);
    let second = run(None);
    assert_ne!(first.1, second.1);
    assert_eq!(run(Some(first.0)), first);
}

#[test]
fn a_pause_holds_the_voices_time() -> Outcome {
    let mut game = Game::new(&[("line", &ramp(1.0, ""))]);
    let voice = game.audio.play("line")?;
    game.run(0.2);
    voice.pause();
    assert_eq!((game.after(2.0), voice.state(), voice.level()), (0.0, State::Paused, 0.0));
    voice.resume();
    assert_near(game.after(0.1), 0.35, 0.012);
    assert_near(voice.level(), 0.35, 0.012);
    assert!(largest_step(&game.left) < 0.5 / FADE as f32);
    voice.pause();
    game.run(0.1);
    voice.stop();
    game.run(0.02);
    assert_eq!(voice.state(), State::Ended(Ending::Stopped));
    Ok(())
}

#[test]
fn a_release_during_a_pause_waits_for_the_resume() -> Outcome {
    let mut game = Game::new(&[("dc", &steady(""))]);
    let voice = game.audio.play("dc")?;
    voice.pause();
    game.run(0.1);
    voice.release();
    game.run(0.1);
    assert_eq!(voice.state(), State::Paused);
    voice.resume();
    game.run(0.1);
    assert_eq!(voice.state(), State::Ended(Ending::Finished));
    Ok(())
}

#[test]
fn what_is_set_before_the_first_frame_holds_from_it_but_a_fade_takes_its_time() -> Outcome {
    let mut game = Game::new(&[("dc", &steady("rolloff: (air: 0)"))]);
    game.audio.play("dc")?.set_position([0.0, 0.0, -10.0]);
    game.audio.sound("dc").at(0.1).play()?.set("level", 0.25)?;
    game.audio.sound("dc").gain(0.0).at(0.2).play()?.fade(1.0, 0.1);
    assert_follows(game.run(0.4), |frame| {
        0.05 + 0.25 * f64::from(frame >= 4800) + 0.5 * glide(frame, 9600, 4800)
    });
    Ok(())
}

#[test]
fn a_full_queue_is_an_error_but_sets_coalesce_and_a_stop_is_never_lost() -> Outcome {
    let mut game =
        Game::with(Settings { queue: 4, ..Settings::default() }, &[("dc", &steady(r#"triggers: ["hit"]"#))]);
    let kept = game.audio.play("dc")?;
    let stopped = game.audio.sound("dc").gain(0.5).play()?;
    game.run(0.01);
    (0..4).try_for_each(|_| kept.schedule(1000.0, Change::Gain(0.0)))?;
    assert_eq!(kept.trigger("hit", 1.0), Err(Error::Refused(Cause::Queue)));
    assert_eq!(game.audio.play("dc").err(), Some(Error::Refused(Cause::Queue)));
    let master = game.audio.bus("master")?;
    for count in 0..=100_000 {
        kept.set("level", count as f32 / 400_000.0)?;
        game.audio.set_global("weather", count)?;
        master.set_gain(count as f32 / 200_000.0);
    }
    stopped.stop();
    assert_eq!((game.after(0.1), stopped.state()), (0.125, State::Ended(Ending::Stopped)));
    Ok(())
}

#[test]
fn a_global_reaches_playing_and_later_voices_by_number_or_by_choice() -> Outcome {
    let other = SURFACE.replace(r#"["wood", "metal", "stone"]"#, r#"["stone", "wood", "ice", "metal"]"#);
    let mut game = Game::new(&[("step", SURFACE), ("other", &other), ("dc", &steady(""))]);
    game.audio.play("step")?;
    game.run(0.05);
    game.audio.set_global("surface", "metal")?;
    game.audio.set_global("level", 0.01)?;
    assert_near(game.after(0.05), 0.1, 1e-6);
    game.audio.play("other")?;
    game.audio.play("dc")?;
    game.audio.sound("dc").set("level", 0.002).play()?;
    assert_near(game.after(0.015), 0.412, 1e-6);
    game.audio.set_global("surface", "ice")?;
    assert_near(game.after(0.05), 0.312, 1e-6);
    assert_says((0..300).try_for_each(|n| game.audio.set_global(&n.to_string(), 0)), &["limit of 256"]);
    Ok(())
}

#[test]
fn a_glide_to_a_preset_leaves_alone_what_the_presets_agree_on() -> Outcome {
    let parent = r#"Patch(version: 1, params: {"a": (default: 0.1, min: 0, max: 1), "b": (default: 0, min: 0, max: 1)},
        nodes: {}, output: ["$a", "$b"])"#;
    let preset = r#"Preset(version: 1, parent: "soft.ron", params: {"a": 0.5})"#;
    let mut game = Game::new(&[("soft", parent), ("loud", preset)]);
    let voice = game.audio.sound("soft").set("b", 0.25).play()?;
    voice.schedule(0.1, Change::Preset(&game.audio.cue("loud")?, 0.2))?;
    assert_follows(game.run(0.4), |frame| 0.35 + 0.4 * glide(frame, 4800, 9600));
    voice.glide_to("soft", 0.1)?;
    assert_near(game.after(0.2), 0.35, 1e-6);
    Ok(())
}

/// A game's own kind, which gives 0.25 for four blocks and then NaN.
struct Fuse;

static FUSE: Kind = Kind::new::<Fuse>("Fuse", Category::Routing, &[]);

impl Kernel for Fuse {
    type State = u32;

    fn new(_: &Setup) -> Result<Self, Problem> {
        Ok(Self)
    }

    fn render<S: Simd>(&self, _: S, blocks: &mut u32, io: &mut Io) -> Life {
        let out = io.output(0);
        *out = Block::filled(0.25);
        out.frames_mut()[7] = if *blocks < 4 { 0.25 } else { f32::NAN };
        *blocks += 1;
        Life::Endless
    }
}

#[test]
fn a_voice_that_is_not_finite_is_silenced_alone_and_reported() -> Outcome {
    let mut settings = Settings::default();
    settings.registry.add(&FUSE);
    let fuse = r#"Patch(version: 1, nodes: {"f": Fuse()}, output: "f")"#;
    let mut game = Game::with(settings, &[("fuse", fuse), ("dc", &steady(""))]);
    game.audio.play("dc")?;
    let bad = game.audio.play("fuse")?;
    assert_follows(game.run(0.1), |frame| 0.75 - 0.25 * glide(frame, 4 * BLOCK, BLOCK));
    assert_eq!((bad.state(), game.audio.stats().faults), (State::Ended(Ending::NotFinite), 1));
    assert!(
        matches!(&game.audio.notices()[..], [Notice::Lost { cue, ending: Ending::NotFinite, .. }] if &**cue == "fuse")
    );
    Ok(())
}

#[test]
fn handles_outlive_their_renderer() -> Outcome {
    let Game { audio, renderer, .. } = Game::new(&[("dc", &steady(""))]);
    let voice = audio.play("dc")?;
    drop((audio, renderer));
    voice.set("level", 0.1)?;
    assert_eq!(voice.state(), State::Ended(Ending::Unloaded));
    Ok(())
}

#[test]
fn the_later_of_a_global_and_a_voices_own_value_wins_within_one_block() -> Outcome {
    let mut game = Game::new(&[("steady", &steady(""))]);
    let voice = game.audio.sound("steady").set("level", 0.1).play()?;
    game.audio.set_global("level", 0.2)?;
    assert_eq!(game.after(0.1), 0.2);
    game.audio.set_global("level", 0.3)?;
    voice.set("level", 0.4)?;
    assert_eq!(game.after(0.1), 0.4);
    voice.set("level", 0.5)?;
    game.audio.set_global("level", 0.6)?;
    assert_eq!(game.after(0.1), 0.6);
    Ok(())
}

#[test]
fn a_long_fade_can_be_hurried() -> Outcome {
    let mut game = Game::new(&[("steady", &steady(""))]);
    let voice = game.audio.play("steady")?;
    voice.fade(0.0, 30.0);
    assert!(game.after(0.1) > 0.49);
    voice.set_gain(0.0);
    assert_eq!(game.after(0.05), 0.0);
    Ok(())
}
