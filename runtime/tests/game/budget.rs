//! Overload, on a clock that only moves as voices render, and why a play is not heard.

use std::cell::Cell;

use patchcue::nodes::prelude::*;
use patchcue::{Budget, Change, Ending, Handle, Registry, Settings, Unheard};

use crate::rig::*;

thread_local!(static NOW: Cell<f64> = const { Cell::new(0.0) });

const BLOCK_SECONDS: f64 = BLOCK as f64 / RATE;
/// A core has time for this many voices.
const CAPACITY: usize = 100;

/// A steady 1, which takes time.
struct Dear;

impl Kernel for Dear {
    type State = ();

    fn new(_: &Setup) -> Result<Self, Problem> {
        Ok(Self)
    }

    fn render<S: Simd>(&self, _: S, (): &mut (), io: &mut Io) -> Life {
        NOW.set(NOW.get() + BLOCK_SECONDS / CAPACITY as f64);
        io.output(0).frames_mut().fill(1.0);
        Life::Endless
    }
}

static DEAR: Kind = Kind::new::<Dear>("Dear", Category::Source, &[]);

#[test]
fn ten_times_what_a_core_can_render_overruns_no_block_and_spares_the_loudest() -> Outcome {
    let mut registry = Registry::default();
    registry.add(&DEAR);
    let settings =
        Settings { registry, budget: Budget::Share(0.7), clock: || NOW.get(), ..Settings::default() };
    let patch = r#"Patch(version: 1, voices: (limit: 1000), nodes: {"a": Dear()}, output: "a")"#;
    let mut game = Game::with(settings, &[("dear", patch)]);
    let play =
        |game: &Game, gain: f32, pan: f32| game.audio.sound("dear").gain(gain).pan(pan).play().unwrap();
    let run_blocks = |game: &mut Game| {
        for _ in 0..100 {
            let began = NOW.get();
            game.run(BLOCK_SECONDS);
            assert!(NOW.get() - began < BLOCK_SECONDS, "{} of a block", (NOW.get() - began) / BLOCK_SECONDS);
        }
    };

    let loud: Vec<Handle> = (0..20).map(|_| play(&game, 0.02, -1.0)).collect();
    game.run(0.02);
    let quiet: Vec<Handle> = (0..10 * CAPACITY - 20).map(|_| play(&game, 0.002, 1.0)).collect();
    run_blocks(&mut game);
    assert_follows(&game.left, |_| 0.4 * 2f64.sqrt());
    let count = |reason| quiet.iter().filter(|voice| voice.why_unheard() == reason).count();
    assert!((25..50).contains(&count(None)), "{}", count(None));
    assert_eq!(count(None) + count(Some(Unheard::Budget)), quiet.len());

    // All that are heard give way at once.
    let louder: Vec<Handle> = (0..CAPACITY / 2).map(|_| play(&game, 0.03, 0.0)).collect();
    run_blocks(&mut game);
    louder.iter().for_each(Handle::stop);
    run_blocks(&mut game);

    let (kept, others) = quiet.split_at(40);
    loud.iter().chain(others).for_each(Handle::stop);
    run_blocks(&mut game);
    assert!(kept.iter().all(|voice| voice.why_unheard().is_none()));
    assert_near(*game.right.last().unwrap(), 40.0 * 0.002 * 2f64.sqrt(), 1e-5);
    Ok(())
}

#[test]
fn each_play_says_why_it_is_not_heard() -> Outcome {
    let files = [
        ("dc", &*steady("")),
        ("lone", &steady("voices: (limit: 1)")),
        ("mixer", r#"Mixer(version: 1, buses: {"off": (), "under": (parent: "off")})"#),
    ];
    let mut game = Game::new(&files);
    let dc = || game.audio.sound("dc");
    game.audio.bus("off")?.set_muted(true);
    let plays = [
        (dc().play()?, None),
        (dc().at(9.0).play()?, Some(Unheard::Waiting)),
        (dc().gain(0.0).play()?, Some(Unheard::NoGain)),
        (dc().position([200.0, 0.0, 0.0]).play()?, Some(Unheard::TooFar)),
        (dc().bus("under").play()?, Some(Unheard::MutedBus)),
        (game.audio.play("lone")?, None),
        (game.audio.sound("lone").position([50.0, 0.0, 0.0]).play()?, Some(Unheard::Limit)),
        (dc().play()?, Some(Unheard::Paused)),
        (dc().play()?, Some(Unheard::Ended(Ending::Stopped))),
    ];
    plays[7].0.schedule(0.02, Change::Pause)?;
    plays[8].0.schedule(0.02, Change::Stop)?;
    game.run(0.2);
    for (play, reason) in &plays {
        assert_eq!(play.why_unheard(), *reason);
    }
    Ok(())
}

#[test]
fn a_loud_sound_that_swells_slowly_is_not_taken_for_a_quiet_one() -> Outcome {
    let mut registry = Registry::default();
    registry.add(&DEAR);
    let settings =
        Settings { registry, budget: Budget::Share(0.7), clock: || NOW.get(), ..Settings::default() };
    let crowd = r#"Patch(version: 1, voices: (limit: 1000), nodes: {"a": Dear()}, output: "a")"#;
    let riser = r#"Patch(version: 1, output: "rise",
        nodes: {"a": Dear(), "rise": Envelope(input: "a", segments: [Hold(time: 0.2), Line(to: 1, time: 0.2)])})"#;
    let mut game = Game::with(settings, &[("crowd", crowd), ("riser", riser)]);
    game.audio.sound("riser").gain(0.5).pan(-1.0).play()?;
    for _ in 0..3 * CAPACITY {
        game.audio.sound("crowd").gain(0.002).pan(1.0).play()?;
    }
    assert_near(game.after(0.5), 0.5 * 2f64.sqrt(), 1e-4);
    Ok(())
}
