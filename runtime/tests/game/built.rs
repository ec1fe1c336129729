//! Built banks: they sound as their folders, and a damaged or lying one does no harm.

use std::io::Cursor;

use patchcue::graph::packed;
use patchcue::nodes::dsp::Random;
use patchcue::{Audio, Bank, Mixer, MixerModule, Settings};

use crate::rig::*;

const MIXER: &str = r#"Mixer(version: 1,
    buses: {
        "world": (effect: "muffle.ron", params: {"cutoff": 6000}),
        "sfx": (parent: "world", gain: 0.8, sends: {"far": 0.2}),
        "far": (effect: "muffle.ron"),
        "bed": (ducked_by: {"sfx": (gain: 0.4)}),
    },
    snapshots: {
        "under": (time: 0.05, buses: {"world": (params: {"cutoff": 600}), "sfx": (gain: 0.5, sends: {"far": 0.6})}),
    })"#;
const MUFFLE: &str = r#"Patch(version: 1, params: {"cutoff": (default: 900, min: 20, max: 9000)}, output: "out",
    nodes: {"in": Input(), "out": Biquad(input: "in", frequency: "$cutoff")})"#;
const KNOCK: &str = r#"Patch(version: 1, bus: "sfx", output: "out",
    nodes: {"wood": File(path: "../clips/wood.wav"), "out": Sampler(sources: ["wood"])})"#;

fn sounds() -> Bank {
    let spec = hound::WavSpec {
        channels: 1,
        sample_rate: 22_050,
        bits_per_sample: 16,
        sample_format: hound::SampleFormat::Int,
    };
    let mut wav = Vec::new();
    let mut writer = hound::WavWriter::new(Cursor::new(&mut wav), spec).unwrap();
    for frame in 0..4000 {
        writer.write_sample(((frame as f32 * 0.3).sin() * 9000.0) as i16).unwrap();
    }
    writer.finalize().unwrap();
    let files = [
        ("mixer.ron", MIXER.into()),
        ("muffle.ron", MUFFLE.into()),
        ("hits/knock.ron", KNOCK.into()),
        ("hum.ron", tone(r#"bus: "bed""#).into_bytes()),
        ("low.ron", r#"Preset(version: 1, parent: "hum.ron", params: {"hz": 90})"#.into()),
        ("clips/wood.wav", wav),
    ];
    Bank::embedded("sounds", files)
}

fn built() -> Vec<u8> {
    sounds().build(&Settings::default()).unwrap()
}

/// What is heard of a short scene, if `load` works.
fn heard(
    rate: u32,
    load: impl FnOnce(&Audio) -> Result<(), patchcue::Error>,
) -> Result<Vec<f32>, patchcue::Error> {
    let mut game = Game::with(Settings { rate, ..Settings::default() }, &[]);
    load(&game.audio)?;
    for cue in ["hits/knock", "low"] {
        game.audio.sound(cue).seed(1).play()?;
    }
    game.run(0.05);
    game.audio.set_snapshot("under")?;
    game.run(0.1);
    Ok([game.left, game.right].concat())
}

#[test]
fn a_built_bank_sounds_as_its_text_at_any_rate() -> Outcome {
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("game.cues");
    std::fs::write(&path, built())?;
    for rate in [22_050, 48_000, 96_000] {
        let from_text = heard(rate, |audio| audio.load(sounds()))?;
        assert!(peak(&from_text) > 0.1);
        assert!(heard(rate, |audio| audio.load(&path))? == from_text);
        assert!(heard(rate, |audio| audio.load(Bank::built("game", built())))? == from_text);
    }
    assert_eq!(Bank::folder(&path).cues(), sounds().cues());
    Ok(())
}

#[test]
fn a_bank_can_be_installed_piece_by_piece() -> Outcome {
    let pieces = |audio: &Audio| {
        let plans = Bank::built("game", built()).plans(audio.settings())?;
        let mixer = plans.mixer.unwrap();
        let module = MixerModule::from_bytes(&mixer.module().to_bytes(), "mixer")?;
        assert_says(Mixer::new(audio.settings(), module.clone(), &Default::default()), &["muffle.ron"]);
        audio.install_mixer(Some(&Mixer::new(audio.settings(), module, mixer.effects())?))?;
        plans.cues.into_iter().try_for_each(|(name, plan)| audio.install(&name, plan).map(drop))
    };
    assert!(heard(48_000, pieces)? == heard(48_000, |audio| audio.load(sounds()))?);
    Ok(())
}

#[test]
fn a_bank_with_a_fault_is_not_built() {
    let faulty =
        bank("sounds", &[("good", &tone("")), ("bad", "Patch(version: 1, nodes: {}, output: \"gone\")")]);
    assert_says(faulty.build(&Settings::default()), &["sounds/bad.ron:1", "gone"]);
}

#[test]
fn a_file_that_cannot_be_read_says_why_and_leaves_the_last_good_one() -> Outcome {
    let game = Game::new(&[]);
    let good = built();
    game.audio.load(Bank::built("game", good.clone()))?;
    let load = |bytes: &[u8]| game.audio.load(Bank::built("game", bytes.to_vec()));
    let changed = |at: usize| {
        let mut bytes = good.clone();
        bytes[at] ^= 1;
        bytes
    };
    assert_says(load(&changed("Patchcue ".len())), &["game", "another release", "build it again"]);
    assert_says(load(&changed(good.len() / 2)), &["damaged", "build it again"]);
    assert_says(load(&good[..good.len() - 1]), &["cut short"]);
    assert_says(load(b""), &["not a built bank"]);
    assert_says(game.audio.load("gone.cues"), &["gone.cues", "no such file"]);
    game.audio.play("hits/knock")?;
    Ok(())
}

#[test]
fn a_built_bank_has_the_limit_of_a_folder() {
    let game = Game::with(Settings { max_bank_bytes: 10_000, ..Settings::default() }, &[]);
    assert_says(game.audio.load(Bank::built("game", built())), &["past its limit"]);
}

/// A mutant has a true checksum, so only the checks stand between it and the audio thread.
#[test]
fn mutant_mixers_are_refused_or_play_safely() {
    let settings = Settings { rate: 8000, ..Settings::default() };
    let plans = sounds().plans(&settings).unwrap();
    let honest = plans.mixer.unwrap();
    let good = honest.module().to_bytes();
    let plays = |&mutant: &u64| {
        let bits = Random::new(mutant).bits();
        let mut bytes = good[..good.len() - 8].to_vec();
        let at = (bits >> 16) as usize % bytes.len();
        bytes[at] = [bits as u8, bits as u8 % 6][mutant as usize % 2];
        bytes.extend(packed::checksum(&bytes));
        let Ok(mixer) = MixerModule::from_bytes(&bytes, "mixer") else { return false };
        let samples = heard(settings.rate, |audio| {
            audio.install_mixer(Some(&Mixer::new(&settings, mixer, honest.effects())?))?;
            plans.cues.iter().try_for_each(|(name, plan)| audio.install(name, plan.clone()).map(drop))
        });
        samples
            .inspect(|samples| assert!(samples.iter().all(|sample| sample.abs() <= 1.0), "{mutant}"))
            .is_ok()
    };
    let played = (0..1500).filter(plays).count();
    assert!((150..1350).contains(&played), "{played} of 1500 played");
}
