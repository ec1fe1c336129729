//! A minute of a game: the shipped library through a mixer, with 200 emitters near and far, a pause
//! menu, a reload and a change of level.

use std::f32::consts::TAU;
use std::fs;

use patchcue::nodes::dsp::Random;
use patchcue::{Bank, Error, Handle, Listener, Settings};

use crate::rig::*;

const FPS: usize = 50;
const EMITTERS: usize = 200;
const NEAR: usize = 24;
const MIXER: &str = r#"Mixer(version: 1,
    buses: {
        "world": (gain: 0.5, effect: "bus/muffle.ron", params: {"amount": 0}),
        "sfx": (parent: "world", sends: {"hall": 0.2}),
        "beds": (parent: "world", gain: 0.5, ducked_by: {"sfx": (gain: 0.6, threshold: 0.1)}),
        "tones": (parent: "world", sends: {"hall": 0.1}),
        "hall": (parent: "world", effect: "bus/hall.ron"),
        "ui": (),
    },
    snapshots: {"menu": (buses: {"world": (params: {"amount": 0.8})})},
)"#;
/// Each emitter's cue, its bus, and the frames between its plays if it is not held.
const ROLES: [(&str, &str, Option<usize>); 8] = [
    ("ambience/fire", "beds", None),
    ("vehicle/engine", "beds", None),
    ("tone/live", "tones", None),
    ("footstep/stone", "sfx", Some(27)),
    ("weapon/gun", "sfx", Some(131)),
    ("impact/metal", "sfx", Some(97)),
    ("explosion/blast", "sfx", Some(613)),
    ("whoosh/flyby", "sfx", Some(211)),
];

/// The library and the mixer, with each `edit` made in the files that it fits.
fn sounds(edits: &[(&str, &str)]) -> Result<Bank, Box<dyn std::error::Error>> {
    let mut files = vec![("mixer.ron".to_owned(), MIXER.to_owned())];
    for (_, path) in library().cues()? {
        let text = fs::read_to_string(format!("{}/../patches/{path}", env!("CARGO_MANIFEST_DIR")))?;
        files.push((path, text));
    }
    for (from, to) in edits {
        assert!(files.iter().any(|(_, text)| text.contains(from)), "no file has {from}");
        files.iter_mut().for_each(|(_, text)| *text = text.replace(from, to));
    }
    Ok(Bank::embedded("sounds", files))
}

/// Each emitter circles a place of its own.
fn position(emitter: usize, frame: usize) -> [f32; 3] {
    let random = Random::new(emitter as u64);
    let metres = if emitter < NEAR { 6.0 + 14.0 * random.unit(0) } else { 1500.0 + 3000.0 * random.unit(0) };
    let [home, turn] = [random.unit(1), random.unit(2) + 0.2 * frame as f32 / FPS as f32]
        .map(|turns| (TAU * turns).sin_cos());
    [metres * home.0 + 3.0 * turn.0, 0.0, metres * home.1 + 3.0 * turn.1]
}

fn play_emitter(game: &Game, emitter: usize, frame: usize, voice: &mut Option<Handle>) -> Result<(), Error> {
    let (cue, bus, interval) = ROLES[emitter % ROLES.len()];
    if interval.map_or(voice.is_none(), |interval| (frame + 7 * emitter).is_multiple_of(interval)) {
        let sound = game.audio.sound(cue).bus(bus).position(position(emitter, frame));
        // A tone starts at once, which is a step of its own making.
        *voice = match sound.gain(if interval.is_some() { 1.0 } else { 0.0 }).play() {
            Err(Error::Refused(_)) => None,
            played => Some(played?),
        };
        voice.iter().for_each(|voice| voice.fade(1.0, 0.1));
    }
    if let Some(voice) = voice {
        voice.set_position(position(emitter, frame));
    }
    Ok(())
}

fn play(rate: u32, emitters: usize, muted: &[&str]) -> Result<Game, Box<dyn std::error::Error>> {
    let mut game = Game::with(Settings { rate, seed: Some(7), ..Settings::default() }, &[]);
    game.audio.load(sounds(&[])?)?;
    muted.iter().try_for_each(|bus| game.audio.bus(bus).map(|bus| bus.set_muted(true)))?;
    let mut voices = vec![None; emitters];
    let mut is_paused = false;
    for frame in 0..60 * FPS {
        let audio = &game.audio;
        match (frame / FPS, frame % FPS) {
            (10 | 13 | 50 | 51, 0) => {
                is_paused = !is_paused;
                audio.bus("world")?.set_paused(is_paused);
                audio.set_snapshot(is_paused.then_some("menu"))?;
                audio.sound("ui/confirm").bus("ui").play()?;
            }
            (20, 0) => audio.load(sounds(&[
                ("gain: 0.35", "gain: 0.3"),
                ("drive: 3)", "drive: 2)"),
                ("feedback: -0.5,", "feedback: -0.4,"),
                (r#""hall": 0.2"#, r#""hall": 0.3"#),
            ])?)?,
            (35, 0) => {
                audio.stop_all();
                audio.end_tails()?;
                audio.unload("sounds")?;
                voices.fill(None);
            }
            (36, 0) => audio.load(sounds(&[])?)?,
            _ => {}
        }
        if !is_paused && frame / FPS != 35 {
            let (sine, cosine) = (0.3 * frame as f32 / FPS as f32).sin_cos();
            audio.set_listener(Listener { position: [2.0 * sine, 0.0, 0.0], right: [cosine, 0.0, sine] });
            for (emitter, voice) in voices.iter_mut().enumerate() {
                play_emitter(&game, emitter, frame, voice)?;
            }
        }
        game.run(1.0 / FPS as f64);
    }
    Ok(game)
}

/// The level of each five seconds.
fn levels_at(rate: u32) -> Vec<f64> {
    let second = rate as usize;
    let whole = play(rate, EMITTERS, &[]).unwrap();
    let stats = whole.audio.stats();
    assert!(stats.voices_peak > 100 && stats.faults == 0, "{stats:?}");
    assert_eq!(peak(&whole.left[35 * second + second / 10..36 * second]), 0.0, "between the levels");

    let near = play(rate, NEAR, &[]).unwrap();
    let sides = [(&whole.left, &near.left), (&whole.right, &near.right)];
    let differences =
        sides.into_iter().flat_map(|(whole, near)| whole.iter().zip(near).map(|(a, b)| (a - b).abs()));
    // Voices are summed in another order.
    let difference = differences.fold(0.0, f32::max);
    assert!(difference < 1e-5, "far emitters change the sound by {difference} at {rate} Hz");

    // Noise would hide a step, and the tones go through all that the other sounds do.
    let tones = play(rate, EMITTERS, &["sfx", "beds", "ui"]).unwrap().left;
    let bend = tones.windows(3).fold(0.0, |most, x| (x[2] - 2.0 * x[1] + x[0]).abs().max(most));
    let that_of_a_tone = peak(&tones) * (TAU * 440.0 / rate as f32).powi(2);
    assert!(
        peak(&tones) > 0.02 && bend < 2.0 * that_of_a_tone,
        "{bend} against {that_of_a_tone} at {rate} Hz"
    );

    let level = |(left, right)| decibels(rms(left).hypot(rms(right)));
    whole.left.chunks(5 * second).zip(whole.right.chunks(5 * second)).map(level).collect()
}

#[test]
fn a_minute_of_play_is_the_same_at_every_rate_and_without_what_is_out_of_earshot() {
    let runs = [44_100, 48_000, 96_000].map(|rate| std::thread::spawn(move || levels_at(rate)));
    let [low, usual, high] = runs.map(|run| run.join().unwrap());
    for other in [low, high] {
        assert!(
            other.iter().zip(&usual).all(|(a, b)| (a - b).abs() < 1.0 && *b > -45.0),
            "{other:?} and {usual:?}"
        );
    }
}
