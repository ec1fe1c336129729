//! Scenes and mixers.
#![no_main]

use patchcue::{Replay, Report, Scene, Settings};

/// Plays the input as a mixer.
const AROUND: &str =
    r#"Scene(version: 1, length: 1, mixer: "main.ron", events: [Play(at: 0, patch: "routes.ron")])"#;

fn replay(text: &str) -> Result<(), Report> {
    let scene = Scene::parse(if text.contains("Mixer") { AROUND } else { text }, "scene.ron")?;
    let settings = Settings { rate: patchcue_fuzz::RATE, max_virtual: 64, queue: 64, ..Settings::default() };
    let mut samples = [0.0f32; 32_000];
    Replay::new(&scene, &patchcue_fuzz::files(text.as_bytes()), settings)?.read(&mut samples, 2);
    assert!(samples.iter().all(|sample| sample.abs() <= 1.0));
    Ok(())
}

libfuzzer_sys::fuzz_target!(|text: &str| drop(replay(text).map_err(|report| report.to_string())));
