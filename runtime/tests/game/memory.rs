//! Memory follows the voices that sound together.

use patchcue::{Audio, Bank, Settings, State};

use crate::guard;
use crate::rig::*;

const HALL: &str = r#"Patch(version: 1, output: "r", nodes: {"n": Noise(gain: 0.01),
    "e": Envelope(input: "n", start: 1, segments: [Exp(to: 0, time: 0.1)]), "r": Reverb(input: "e", decay: 0.2)})"#;

#[test]
fn many_patches_with_a_reverb_load_in_little_at_every_rate_and_give_back_their_voices() -> Outcome {
    for rate in [48_000, 96_000] {
        let before = guard::bytes_held();
        let megabytes = || (guard::bytes_held() - before) >> 20;
        let (audio, renderer) = Audio::new(Settings { rate, ..Settings::default() })?;
        let mut game = Game { audio, renderer, left: Vec::new(), right: Vec::new() };
        game.audio.load(Bank::embedded("halls", (0..36).map(|n| (format!("{n}.ron"), HALL))))?;
        assert!(megabytes() < 16, "{} MiB", megabytes());
        let voices: Vec<_> = (0..32).map(|_| game.audio.play("0")).collect::<Result<_, _>>()?;
        (1..36).try_for_each(|n| game.audio.play(n.to_string()).map(drop))?;
        game.run(0.05);
        assert!(voices.iter().all(|voice| voice.state() == State::Playing));
        let busy = guard::bytes_held();
        let voice = voices[0].cue().plan().ok_or("no plan")?.voice_bytes();
        for _ in 0..10 {
            guard::without_allocating(|| {
                (0..rate / 500).for_each(|_| game.renderer.fill(&mut [0.0; 500], 1))
            });
            game.audio.tidy();
        }
        assert!(busy - guard::bytes_held() > 30 * voice.cast_signed());
        assert!(megabytes() < 64, "{} MiB", megabytes());
    }
    Ok(())
}

#[test]
fn a_ten_second_delay_works_at_every_rate_in_a_cue_and_on_a_bus() -> Outcome {
    let echo = |source: &str| {
        format!(
            r#"Patch(version: 1, bus: "sfx", output: "d", nodes: {{{source},
            "d": Delay(input: "s", time: 10, feedback: 0, mix: 1)}})"#
        )
    };
    let cue = echo(r#""e": Envelope(start: 0.5, segments: [Line(to: 0, time: 0.1)]), "s": Pan(input: "e")"#);
    let mixer = r#"Mixer(version: 1, buses: {"sfx": (), "far": (effect: "fx.ron")})"#;
    for rate in [8000, 48_000, 192_000] {
        let files =
            [("echo", &*cue), ("fx", &echo(r#""s": Input()"#)), ("mixer", mixer), ("blip", &ramp(0.1, ""))];
        let mut game = Game::with(Settings { rate, ..Settings::default() }, &files);
        game.audio.play("echo")?;
        game.audio.sound("blip").bus("far").gain(0.5).play()?;
        assert_eq!(peak(game.run(9.99)), 0.0);
        assert_near(game.after(0.06), 0.375, 0.01);
    }
    Ok(())
}

#[test]
fn past_the_budget_for_voices_a_play_takes_the_oldest_one() -> Outcome {
    let mut game = Game::with(Settings { max_bank_bytes: 2 << 20, ..Settings::default() }, &[("hall", HALL)]);
    let mut voices = Vec::new();
    for _ in 0..32 {
        voices.push(game.audio.play("hall")?);
        game.run(0.006);
    }
    let sounding = voices.iter().filter(|voice| !voice.has_ended()).count();
    assert!((2..12).contains(&sounding) && !voices[31].has_ended(), "{sounding}");
    Ok(())
}

#[test]
fn a_play_never_frees_an_unloaded_bank_and_it_is_freed_soon_without_one() -> Outcome {
    let mut game = Game::new(&[("dc", &steady(""))]);
    let level = Bank::embedded("level", [("hall.ron", HALL)]);
    game.audio.load(&level)?;
    let plan = std::sync::Arc::downgrade(&game.audio.play("hall")?.cue().plan().ok_or("no plan")?);
    game.run(0.02);
    game.audio.unload(&level)?;
    game.run(0.1);
    let before = guard::bytes_freed();
    game.audio.play("dc")?;
    assert!(guard::bytes_freed() - before < 4096);
    if cfg!(not(any(feature = "device", feature = "watch"))) {
        game.audio.tidy();
    }
    let is_freed = |_| {
        std::thread::sleep(std::time::Duration::from_millis(10));
        plan.strong_count() == 0
    };
    assert!((0..6000).any(is_freed));
    Ok(())
}

#[test]
fn all_cues_give_back_the_voices_of_plays_that_never_started() -> Outcome {
    let mut game = Game::new(&[]);
    game.audio.load(Bank::embedded("halls", (0..12).map(|n| (format!("{n}.ron"), HALL))))?;
    let before = guard::bytes_held();
    for n in (0..12).cycle().take(96) {
        game.audio.sound(n.to_string()).at(1000.0).play()?;
    }
    let busy = guard::bytes_held() - before;
    game.audio.stop_all();
    for _ in 0..9 {
        (0..96).for_each(|_| game.renderer.fill(&mut [0.0; 500], 1));
        game.audio.tidy();
    }
    assert!(guard::bytes_held() - before < busy / 6);
    Ok(())
}
