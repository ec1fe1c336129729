//! Adds a node kind, plays a patch that uses it, and opens that patch in the editor.

mod fold;

use std::error::Error;
use std::path::Path;

use patchcue::{Audio, Registry, Settings};

const SOUNDS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/sounds");

fn registry() -> Registry {
    let mut registry = Registry::default();
    registry.add(&fold::KIND);
    registry
}

fn main() -> Result<(), Box<dyn Error>> {
    let audio = Audio::start_with(Settings { registry: registry(), ..Settings::default() })?;
    audio.load(SOUNDS)?;
    audio.play("growl")?;

    let open = vec![Path::new(SOUNDS).join("growl.ron")];
    patchcue_editor::run(patchcue_editor::Options { registry: registry(), open, ..Default::default() })?;
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::f32::consts::TAU;

    use super::*;

    #[test]
    fn the_kind_plays_through_the_runtime() -> Result<(), Box<dyn Error>> {
        let (audio, mut renderer) = Audio::new(Settings { registry: registry(), ..Settings::default() })?;
        let text = r#"Patch(version: 1, nodes: {"fold": Fold(input: 0.1, folds: 2)}, output: "fold")"#;
        audio.load(patchcue::Bank::embedded("test", [("fold.ron", text.as_bytes())]))?;
        audio.load(SOUNDS)?;
        audio.play("fold")?;
        let mut samples = [0.0f32; 2048];
        renderer.fill(&mut samples, 2);
        assert!((samples[2047] - (TAU * 0.1 * 1.25).sin()).abs() < 1e-5);
        Ok(())
    }
}
