//! The light player, held against the renderer.

use std::collections::HashMap;
use std::sync::Arc;

use patchcue::graph::{Compiler, Plan};
use patchcue::{Audio, Cause, Error, Player, PlayerHandle, Registry, Renderer, Settings};

use crate::guard::without_allocating;
use crate::rig::{HEAL, Outcome, ramp, steady};

/// Loud enough for the limiter, in stereo, with a choice, a trigger, a release and a tail.
const MOTOR: &str = r#"Patch(
    version: 1,
    params: {"hz": (default: 220, min: 55, max: 880), "wave": (default: "tone", choices: ["tone", "hiss"])},
    triggers: ["knock"],
    nodes: {
        "tone": Oscillator(frequency: "$hz", detune: (min: -50, max: 50), gain: 2),
        "hiss": Noise(),
        "wave": Switch(inputs: ["tone", "hiss"], index: "$wave"),
        "knock": Envelope(input: "hiss", start: 0.5, segments: [Exp(to: 0, time: 0.1)], trigger: "$knock"),
        "held": Envelope(input: ["wave", "knock"], segments: [Line(to: 1, time: 0.01)], release: [Line(to: 0, time: 0.1)]),
        "room": Reverb(input: "held"),
    },
    output: "room",
)"#;

fn plan_at(text: &str, rate: u32) -> Arc<Plan> {
    let files = HashMap::from([("a.ron".to_owned(), text.to_owned())]);
    Arc::new(Compiler::new(&Registry::default(), &files, rate).load("a.ron").unwrap())
}

fn plan(text: &str) -> Arc<Plan> {
    plan_at(text, 48_000)
}

fn player(text: &str) -> (Player, PlayerHandle) {
    Player::new(plan(text), Arc::default())
}

fn pull(player: &mut Player, frames: usize) -> Vec<f32> {
    let mut samples = vec![1.0; 2 * frames];
    without_allocating(|| player.fill(&mut samples, 2));
    samples
}

fn restart(player: &mut Player, frames: usize) -> Vec<f32> {
    without_allocating(|| player.start());
    pull(player, frames)
}

#[track_caller]
fn assert_same(player: &mut Player, renderer: &mut Renderer, frames: usize) {
    let mut expected = vec![0.0f32; 2 * frames];
    renderer.fill(&mut expected, 2);
    assert!(expected.iter().any(|sample| sample.abs() > 1e-3));
    assert!(pull(player, frames) == expected);
}

#[test]
fn every_call_and_a_reload_give_the_renderers_samples_on_every_reuse() -> Outcome {
    let (mut player, mut handle) = player(MOTOR);
    for seed in 0..3 {
        let (audio, mut renderer) = Audio::new(Settings::default())?;
        let voice = audio.sound(audio.install("a", plan(MOTOR))?).seed(seed).set("hz", 330).play()?;
        handle.reload(plan(MOTOR))?;
        without_allocating(|| player.reset());
        handle.set_seed(Some(seed));
        handle.set("hz", 330)?;
        // Before the start, too.
        voice.glide("hz", 440, 0.05)?;
        handle.glide("hz", 440, 0.05)?;
        without_allocating(|| player.start());
        assert_same(&mut player, &mut renderer, 3001);

        voice.trigger("knock", 0.8)?;
        handle.trigger("knock", 0.8)?;
        voice.set_pitch(7.0);
        player.set_pitch(7.0);
        assert_same(&mut player, &mut renderer, 3001);

        voice.set("hz", 220)?;
        handle.unset("hz", 0.0)?;
        for gain in ["gain: 0.3", "gain: 1"] {
            let edited = plan(&MOTOR.replace("gain: 2", gain));
            audio.install("a", edited.clone())?;
            handle.reload(edited)?;
            assert_same(&mut player, &mut renderer, 300);
        }
        assert_same(&mut player, &mut renderer, 3001);

        voice.set("wave", "hiss")?;
        handle.set("wave", "hiss")?;
        voice.release();
        handle.release();
        assert_same(&mut player, &mut renderer, 9001);
    }
    Ok(())
}

#[test]
fn it_plays_until_its_last_frame_is_out() {
    let (mut player, _) = player(&ramp(0.1, ""));
    assert!(!player.is_playing() && pull(&mut player, 10) == [0.0; 20]);
    player.start();
    let mut left = Vec::new();
    while player.is_playing() {
        left.push(pull(&mut player, 1)[0]);
        assert!(left.len() < 4800 + 1024);
    }
    assert!(left.len() >= 4800 && left[4790] > 0.0 && left[4801..].iter().all(|&sample| sample == 0.0));
}

#[test]
fn a_second_start_keeps_the_values_and_the_given_seed_and_nothing_else() -> Outcome {
    let (mut player, mut handle) = player(MOTOR);
    handle.set_seed(Some(7));
    handle.set("hz", 500)?;
    let first = restart(&mut player, 4000);
    handle.release();
    player.set_pitch(3.0);
    pull(&mut player, 700);
    handle.trigger("knock", 1.0)?;
    assert!(restart(&mut player, 4000) == first);

    player.reset();
    handle.set_seed(Some(7));
    assert!(restart(&mut player, 4000) != first);
    Ok(())
}

#[test]
fn the_seed_that_is_told_before_a_start_gives_that_sound_again() {
    let (mut player, handle) = player(HEAL);
    let seed = handle.seed();
    let first = restart(&mut player, 4000);
    assert!(restart(&mut player, 4000) != first && handle.seed() != seed);
    handle.set_seed(Some(seed));
    assert!(restart(&mut player, 4000) == first);
}

#[test]
fn players_that_share_a_history_never_repeat_a_pick() {
    let plan = plan(r#"Patch(version: 1, nodes: {"pick": Pick(values: [0.1, 0.2, 0.3])}, output: "pick")"#);
    let picks = Arc::default();
    let mut players = [(); 3].map(|()| Player::new(plan.clone(), Arc::clone(&picks)).0);
    let heard: Vec<f32> = (0..60).map(|play| restart(&mut players[play % 3], 1)[0]).collect();
    assert!(heard.windows(2).all(|pair| pair[0] != pair[1]), "{heard:?}");
}

#[test]
fn of_many_reloads_between_blocks_the_last_is_heard() -> Outcome {
    let (mut player, mut handle) = player(&steady(""));
    player.start();
    for round in 1..20 {
        for level in [0.9, round as f32 / 32.0] {
            handle.reload(plan(&steady("").replace("0.5", &level.to_string())))?;
            pull(&mut player, 50 * round);
        }
        assert_eq!(pull(&mut player, 2048)[4095], round as f32 / 32.0);
    }
    Ok(())
}

#[test]
fn wrong_calls_are_errors() {
    let (_player, mut handle) = player(MOTOR);
    assert!(handle.set("hx", 1).unwrap_err().to_string().contains("`hz`"));
    assert!(handle.trigger("knok", 1.0).unwrap_err().to_string().contains("`knock`"));
    assert!(handle.reload(plan_at(MOTOR, 44_100)).unwrap_err().to_string().contains("44100 Hz"));
    let refusal = (0..100).find_map(|_| handle.trigger("knock", 1.0).err());
    assert_eq!(refusal, Some(Error::Refused(Cause::Queue)));
}
