//! Built banks, and the modules of patches and mixers.
#![no_main]

use std::sync::LazyLock;

use patchcue::graph::{Module, Planner, Report, packed};
use patchcue::{Audio, Bank, Error, Mixer, MixerModule, Plans, Renderer, Settings};
use patchcue_fuzz::{RATE, files};

fn settings() -> Settings {
    Settings { rate: RATE, max_virtual: 64, queue: 64, ..Settings::default() }
}

static HONEST: LazyLock<Plans> = LazyLock::new(|| patchcue_fuzz::honest_bank().plans(&settings()).unwrap());

fn as_patch(bytes: &[u8]) -> Result<(), Report> {
    let module = Module::from_bytes(bytes, "main.cue")?;
    patchcue_fuzz::play(Planner::new(&settings().registry, RATE).plan(module, &files(b""))?);
    Ok(())
}

fn as_mixer(bytes: &[u8]) -> Result<(), Error> {
    let effects = HONEST.mixer.as_ref().expect("the bank has a mixer").effects();
    let mixer = Mixer::new(&settings(), MixerModule::from_bytes(bytes, "mixer.cue")?, effects)?;
    let (audio, renderer) = Audio::new(settings())?;
    audio.install_mixer(Some(&mixer))?;
    audio.install("routes", HONEST.cues["routes"].clone())?;
    listen(&audio, renderer)
}

fn as_bank(bytes: &[u8]) -> Result<(), Error> {
    let (audio, renderer) = Audio::new(settings())?;
    audio.load(Bank::built("main.cues", bytes.to_vec()))?;
    listen(&audio, renderer)
}

fn listen(audio: &Audio, mut renderer: Renderer) -> Result<(), Error> {
    audio.sound("routes").bus("sfx").play()?;
    let mut samples = [0.0f32; 4000];
    for snapshot in [Some("under"), None] {
        // A mutant may have no such snapshot, and is heard all the same.
        _ = audio.set_snapshot(snapshot);
        renderer.fill(&mut samples, 2);
        assert!(samples.iter().all(|sample| sample.abs() <= 1.0));
    }
    Ok(())
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    // A liar can work out a checksum, so each input gets a true one.
    let bytes = [input, &packed::checksum(input)].concat();
    drop(as_patch(&bytes).map_err(|report| report.to_string()));
    drop(as_mixer(&bytes).map_err(|error| error.to_string()));
    if packed::unpack::<(&[u8], &[u8])>("bank", &bytes).is_ok() {
        drop(as_bank(&bytes).map_err(|error| error.to_string()));
    }
});
