//! The limiter, and the forms in which a host can pull.

use std::collections::HashMap;
use std::sync::Arc;

use patchcue::graph::{Compiler, Plan, Scratch, Voice};
use patchcue::{Change, Level, Registry, Settings, Take};

use crate::rig::*;

fn compile(text: &str) -> Arc<Plan> {
    let files = HashMap::from([("a.ron".to_owned(), text.to_owned())]);
    Arc::new(Compiler::new(&Registry::default(), &files, 48_000).load("a.ron").unwrap())
}

#[test]
fn a_mono_patch_comes_out_bit_for_bit_on_both_channels() -> Outcome {
    let text = r#"Patch(version: 1, nodes: {"n": Noise(gain: 0.95)}, output: "n")"#;
    let plan = compile(text);
    let mut voice = Voice::new(plan.clone());
    let mut scratch = Scratch::new(&plan, Level::new());
    voice.start(5);
    let expected: Vec<f32> =
        (0..8).flat_map(|_| voice.render(&mut scratch, 1.0, &[])[0].to_block().frames().to_vec()).collect();
    let mut game = Game::new(&[("noise", text)]);
    game.audio.sound("noise").seed(5).at(time(77)).play()?;
    game.run(time(77 + expected.len()));
    assert!(game.left[77..] == expected && game.right[77..] == expected);
    Ok(())
}

#[test]
fn twelve_heal_chimes_on_one_frame_are_limited_not_clipped() -> Outcome {
    let run = |gain: f32| {
        let mut game = Game::new(&[("heal", HEAL)]);
        (0..12).for_each(|seed| drop(game.audio.sound("heal").seed(seed).gain(gain).play().unwrap()));
        game.run(0.5).to_vec()
    };
    let loud = run(1.0);
    let quiet = run(1.0 / 16.0);
    assert!(peak(&quiet) * 16.0 > 5.0 && (0.9..=1.0).contains(&peak(&loud)));
    // Limited, the output is the mix times a gain that moves slowly. Clipped, that would follow the wave.
    let gains: Vec<(usize, f32)> =
        (0..loud.len()).filter(|&n| quiet[n].abs() > 1e-4).map(|n| (n, loud[n] / quiet[n] / 16.0)).collect();
    let fastest = gains
        .windows(2)
        .map(|pair| (pair[1].1 - pair[0].1).abs() / (pair[1].0 - pair[0].0) as f32)
        .fold(0.0, f32::max);
    assert!(fastest < 0.004, "{fastest}");
    Ok(())
}

#[test]
fn the_limiter_holds_any_overload_and_then_lets_go_exactly() -> Outcome {
    let burst = r#"Patch(version: 1, nodes: {"n": Noise(gain: 1000000), "e": Envelope(input: "n", start: 1000, segments: [Hold(time: 0.01), Step(to: 0)])}, output: "e")"#;
    let mut game = Game::new(&[("burst", burst), ("dc", &steady(""))]);
    game.audio.sound("dc").set("level", 0.95).play()?;
    game.audio.sound("burst").gain(1000.0).at(0.1).play()?;
    assert!(game.run(0.08).iter().all(|&sample| sample == 0.95));
    assert!(peak(game.run(0.03)) <= 1.0 && game.audio.stats().limiter_gain < 1e-6);
    game.run(0.5);
    assert!(game.run(0.1).iter().all(|&sample| sample == 0.95));
    Ok(())
}

#[test]
fn a_loud_bass_note_is_turned_down_without_distortion() -> Outcome {
    let mut game = Game::new(&[("tone", &tone(""))]);
    game.audio.sound("tone").set("hz", 30).gain(8.0).play()?;
    game.run(0.2);
    assert_follows(&game.run(0.2)[..4800], |frame| 0.98 * (std::f64::consts::TAU * 30.0 * time(frame)).sin());
    Ok(())
}

#[test]
fn any_channel_count_and_either_sample_type_can_be_pulled() -> Outcome {
    let mut game = Game::new(&[("dc", &steady(""))]);
    game.audio.sound("dc").set("level", -0.25).pan(-1.0).play()?;
    let left = -0.25 * 2f32.sqrt();
    let mut mono = [9.0f32; 2];
    let mut surround = [9.0f32; 7];
    let mut ints = [9i16; 4];
    game.renderer.fill(&mut mono, 1);
    game.renderer.fill(&mut surround, 3);
    game.renderer.fill(&mut ints, 2);
    assert_eq!(
        (mono, surround, ints),
        ([left / 2.0; 2], [left, 0.0, 0.0, left, 0.0, 0.0, 0.0], [-11585, 0, -11585, 0])
    );
    game.renderer.fill(&mut mono, 0);
    assert_eq!(mono, [0.0; 2]);
    Ok(())
}

#[test]
fn pitch_and_the_length_of_a_stop_are_the_same_at_every_rate() -> Outcome {
    for rate in [8000, 44_100, 96_000, 192_000, 384_000, 768_000] {
        let mut game = Game::with(Settings { rate, ..Settings::default() }, &[("tone", &tone(""))]);
        game.audio.sound("tone").pitch(-12.0).play()?.schedule(0.5, Change::Stop)?;
        assert_near(pitch(game.run(0.5), rate.into()), 500.0, 0.01);
        let last = game.run(0.1).iter().rposition(|&sample| sample != 0.0).unwrap_or(0);
        assert_near(last as f64 / f64::from(rate), 0.01, 0.0003);
    }
    Ok(())
}

#[test]
fn a_take_runs_from_the_first_frame_to_the_last_across_gaps() -> Outcome {
    let two_notes = r#"Patch(version: 1, output: "e", nodes: {"e": Envelope(start: 0.5, segments: [
        Hold(time: 0.01), Step(to: 0), Hold(time: 0.2), Step(to: 0.25), Hold(time: 0.01), Step(to: 0)])})"#;
    let mut take = Take::new(compile(two_notes), 60.0, |sound| sound)?;
    let mut samples = vec![0.0; 7];
    assert_eq!((take.channels(), take.read(&mut samples)), (1, 7));
    samples.extend(take.read_to_end());
    assert_eq!((samples.len(), take.is_cut_short()), (10_560, false));
    assert_follows(&samples, |frame| if frame < 480 { 0.5 } else { 0.25 * f64::from(frame >= 10_080) });

    let mut endless = Take::new(compile(&steady("")), 0.1, |sound| sound.set("level", 0))?;
    assert_eq!((endless.read_to_end().len(), endless.is_cut_short()), (4800, true));
    Ok(())
}
