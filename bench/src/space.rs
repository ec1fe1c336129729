//! What it costs to place voices on each kind of speakers.

use std::f32::consts::TAU;

use patchcue::{Handle, Speakers};

use crate::offline::{CALLBACK, OfflineRuntime, RATE, compile};
use crate::table::{Table, Target};
use crate::{Options, Result, timing};

const VOICES: usize = 256;
const CALLBACKS: usize = 300;
const NOISE: &str =
    r#"Patch(version: 1, voices: (limit: 256), nodes: {"noise": Noise(gain: 0.1)}, output: "noise")"#;

/// The percent of a core for voices that circle the listener, or with no speakers have no place.
fn share(speakers: Option<Speakers>, options: &Options) -> Result<f64> {
    let mut runtime = OfflineRuntime::new(options.level()?)?;
    runtime.audio.set_speakers(speakers.unwrap_or_default());
    let cue = runtime.audio.install("noise", compile(NOISE, &[])?)?;
    let voices: Vec<Handle> = (0..VOICES).map(|_| Ok(runtime.audio.play(&cue)?)).collect::<Result<_>>()?;
    let mut seconds = 0.0;
    for callback in 0..CALLBACKS {
        for (index, voice) in voices.iter().enumerate().filter(|_| speakers.is_some()) {
            let (sin, cos) = (TAU * index as f32 / VOICES as f32 + 0.01 * callback as f32).sin_cos();
            voice.set_position([8.0 * sin, (index % 5) as f32 - 2.0, 8.0 * cos]);
        }
        seconds += runtime.run(1);
    }
    Ok(100.0 * seconds * f64::from(RATE) / (CALLBACKS * CALLBACK) as f64)
}

pub fn report(options: &Options) -> Result<()> {
    let cases = [None, Some(Speakers::Stereo), Some(Speakers::Headphones), Some(Speakers::Surround71)];
    let shares = timing::best_of(options.rounds, &cases, |&speakers| share(speakers, options))?;
    let mut table = Table::of_figures();
    table.figure(
        "256 voices that circle, in stereo, over voices with no place",
        shares[1] - shares[0],
        "%",
        Target::None,
    );
    table.figure("Headphones, over stereo", shares[2] - shares[1], "%", Target::AtMost(3.0));
    table.figure("7.1, over stereo", shares[3] - shares[1], "%", Target::None);
    table.print("### Placing, as a share of a core");
    Ok(())
}
