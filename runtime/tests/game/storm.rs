//! A million calls from four threads, with loads and unloads, against a renderer on a fifth.

use std::sync::Barrier;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;
use std::thread;

use patchcue::nodes::dsp::Random;
use patchcue::{Audio, Bank, Change, Handle, Listener, MixChange, Renderer, Settings};

use crate::guard;
use crate::rig::*;

const THREADS: u64 = 4;
const ROUNDS: u64 = 10;
const CALLS: u64 = 25_000;
const CUES: [&str; 7] = ["oldest", "quietest", "refuse", "torch", "cool", "line", "extra"];

fn banks() -> [Bank; 3] {
    let held = |voices: &str| steady(&format!(r#"triggers: ["hit"], bus: "sfx", voices: ({voices})"#));
    let mixer = r#"Mixer(version: 1, snapshots: {"dim": (buses: {"sfx": (gain: 0.1), "fx": (params: {"hz": 300})})},
        buses: {"sfx": (sends: {"fx": 0.5}, ducked_by: {"ui": ()}), "ui": (), "fx": (effect: "fx.ron")})"#;
    let effect = r#"Patch(version: 1, params: {"hz": (default: 900, min: 20, max: 9000)},
        nodes: {"in": Input(), "f": Biquad(input: "in", frequency: "$hz")}, output: "f")"#;
    let base = [
        ("oldest", &*held("limit: 8")),
        ("quietest", &held("limit: 8, policy: Quietest, priority: 1")),
        ("refuse", &held("limit: 4, policy: Refuse")),
        ("torch", &held("limit: 4, policy: Virtual")),
        ("cool", &held("cooldown: 0.01")),
        ("line", &ramp(0.02, "voices: (priority: -1)")),
    ];
    let edits = [
        ("oldest", &*tone("voices: (limit: 2)")),
        ("torch", &held("limit: 2, policy: Virtual")),
        ("extra", HEAL),
    ];
    [bank("base", &base), bank("edits", &edits), bank("mix", &[("mixer", mixer), ("fx", effect)])]
}

/// Whether a call is refused does not matter here.
fn call(audio: &Audio, banks: &[Bank], voices: &mut [Option<Handle>], random: Random) {
    let pick = |label: u64, count: usize| (random.fork(label).bits() % count as u64) as usize;
    let slot = &mut voices[pick(0, 16)];
    let value = random.bipolar(1);
    let soon = audio.now() + f64::from(random.bipolar(2)) * 0.05;
    let place = [value * 150.0, 0.0, 1.0];
    let bus = audio.bus(["master", "sfx", "ui"][pick(3, 3)]);
    match (pick(4, 4000), &*slot) {
        (0..2, _) => drop(audio.load(&banks[pick(5, 3)])),
        (2, _) => drop(audio.unload(&banks[pick(5, 3)]).and_then(|()| audio.load(&banks[0]))),
        (3, _) => audio.stop_all(),
        (4, _) => drop(audio.schedule(soon, MixChange::StopAll)),
        (5..15, _) => drop((audio.notices(), audio.voices())),
        (15..30, _) => drop(bus.map(|bus| bus.set_paused(value > 0.8))),
        (30..60, _) => drop(bus.map(|bus| bus.set_gain(value + 1.0))),
        (60..90, _) => drop(audio.schedule(soon, MixChange::Snapshot((value > 0.0).then_some("dim")))),
        (90..150, _) => drop(audio.schedule(soon, MixChange::Global("hz", (value * 5000.0).into()))),
        (150..200, _) => drop(audio.set_global("level", value)),
        (200..300, _) => audio.set_listener(Listener { position: place.map(|x| x / 4.0), right: place }),
        (300..600, _) => *slot = audio.sound(CUES[pick(5, 7)]).position(place).at(soon).play().ok(),
        (600..1000, _) | (_, None) => *slot = audio.sound(CUES[pick(5, 7)]).pitch(value * 30.0).play().ok(),
        (kind, Some(voice)) => {
            let changes = [
                Change::Set("level", value.into()),
                Change::Trigger("hit", value),
                Change::Gain(value),
                Change::Move(place),
                Change::Pitch(value),
                Change::Pause,
                Change::Resume,
                Change::Release,
                Change::Stop,
            ];
            match kind % 12 {
                0..4 => drop(voice.schedule(soon, changes[pick(5, 9)])),
                4 | 5 => drop(voice.set("level", value)),
                6 => drop(voice.trigger("hit", 1.0)),
                7 => voice.set_position(place),
                8 => voice.fade(value, 0.01),
                9 if value > 0.0 => voice.pause(),
                9 => voice.resume(),
                10 => voice.release(),
                _ => voice.stop(),
            }
        }
    }
}

fn render(renderer: &mut Renderer, frames: usize) {
    let mut out = [0.0f32; 2000];
    guard::without_allocating(|| renderer.fill(&mut out[..2 * frames], 2));
    assert!(out.iter().all(|sample| sample.abs() <= 1.0));
}

/// Raises a flag even if its thread panics.
struct Finally<'a>(&'a AtomicBool);

impl Drop for Finally<'_> {
    fn drop(&mut self) {
        self.0.store(true, SeqCst);
    }
}

#[test]
fn a_storm_of_calls_leaves_no_voice_and_no_memory_behind() -> Outcome {
    let settings = Settings { max_voices: 24, max_virtual: 40, queue: 512, ..Settings::default() };
    let ((audio, mut renderer), banks) = (Audio::new(settings)?, banks());
    let mut after_each = Vec::with_capacity(ROUNDS as usize);
    let account = guard::account();
    for round in 0..ROUNDS {
        banks.iter().try_for_each(|bank| audio.load(bank))?;
        let start = Barrier::new(THREADS as usize);
        let is_over = AtomicBool::new(false);
        thread::scope(|scope| {
            scope.spawn(|| {
                let _ends_the_waits = Finally(&is_over);
                for size in (1..1000).step_by(97).cycle().take_while(|_| !is_over.load(SeqCst)) {
                    render(&mut renderer, size);
                    thread::yield_now();
                }
            });
            let game = |thread: u64| {
                let audio = &audio;
                let banks = &banks;
                let start = &start;
                let is_over = &is_over;
                scope.spawn(move || {
                    start.wait();
                    guard::share_account(account);
                    let mut voices = [const { None }; 16];
                    let random = Random::new(round).fork(thread);
                    for n in 0..CALLS {
                        let then = audio.now();
                        call(audio, banks, &mut voices, random.fork(n));
                        // Now and then the renderer gets a turn, or on few cores the queue would always be full.
                        while random.fork(n).unit(9) < 0.002 && audio.now() == then && !is_over.load(SeqCst) {
                            thread::yield_now();
                        }
                    }
                })
            };
            let ends: Vec<_> =
                (0..THREADS).map(game).collect::<Vec<_>>().into_iter().map(|game| game.join()).collect();
            is_over.store(true, SeqCst);
            assert!(ends.iter().all(Result::is_ok));
        });

        let settle =
            |renderer: &mut Renderer| (0..10).for_each(|_| drop((render(renderer, 1000), audio.notices())));
        audio.stop_all();
        settle(&mut renderer);
        assert_eq!((audio.stats().voices, audio.voices().len()), (0, 0));
        // No count has slipped: the whole queue and all of a limit can be had again.
        audio.load(&banks[0])?;
        let voices: Vec<_> = (0..4).map(|_| audio.play("refuse")).collect::<Result<_, _>>()?;
        (4..512).try_for_each(|_| voices[0].trigger("hit", 1.0))?;
        assert!(audio.play("oldest").is_err());
        drop(voices);
        banks.iter().for_each(|bank| drop(audio.unload(bank)));
        settle(&mut renderer);
        after_each.push(guard::bytes_held());
    }
    let stats = audio.stats();
    println!("{stats:?} {after_each:?}");
    assert!(stats.voices_started > 20_000 && stats.voices_stolen > 1000 && stats.faults == 0, "{stats:?}");
    assert!(after_each[ROUNDS as usize - 1] - after_each[1] < 16_384, "{after_each:?}");
    Ok(())
}

#[test]
fn finished_stolen_and_refused_plays_do_not_pile_up_if_nobody_looks() {
    let Game { audio, mut renderer, .. } = Game::new(&[
        ("line", &ramp(0.01, "voices: (limit: 2)")),
        ("cool", &ramp(0.01, "voices: (cooldown: 1)")),
    ]);
    let mut play_for = |frames: usize| {
        for _ in 0..frames {
            ["line", "line", "line", "cool"].into_iter().for_each(|cue| drop(audio.play(cue)));
            render(&mut renderer, 800);
        }
        guard::bytes_held()
    };
    let (early, late) = (play_for(600), play_for(36_000));
    assert!(late - early < 4096, "{early} to {late}");
}

#[test]
fn a_small_renderer_and_a_voice_take_little_memory() {
    let bytes = |settings: Settings, limit: u32| {
        let before = guard::bytes_held();
        let _game = Game::with(settings, &[("tone", &tone(&format!("voices: (limit: {limit})")))]);
        guard::bytes_held() - before
    };
    let small = bytes(Settings { max_voices: 4, max_virtual: 0, queue: 64, ..Settings::default() }, 32);
    let each = (bytes(Settings::default(), 1024) - bytes(Settings::default(), 24)) / 2000;
    assert!(small < 290_000 && each < 2048, "{small} and {each}");
}
