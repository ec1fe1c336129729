//! SuperCollider's server, rendering a score. Its start-up and the warm-up are taken out by also
//! timing a score that ends there.

mod cues;
mod fresh;
mod parts;
mod score;
mod sounds;
mod synthdef;

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use wait4::Wait4;

use super::Form;
use super::job::{Job, Run, TIMED_FRAMES, WARM_FRAMES};
use crate::offline::{self, OfflineRuntime, RATE};
use crate::{Result, in_repository, process};
use score::{Argument::*, Score};

/// As long as Patchcue's blocks, and four times its default, which makes it faster.
const BLOCK: usize = 256;
const CLIP: &str = "clip.wav";

pub fn forms(job: &Job) -> Result<Vec<Form>> {
    let folder = in_repository("target/peers/scsynth");
    fs::create_dir_all(&folder)?;
    write_clip(&folder.join(CLIP))?;
    let form = |(name, synthdef): (&str, Vec<u8>)| {
        let folder = folder.clone();
        Form::new(name, move |job| {
            let render = |frames| render(&score(job, &synthdef, frames), &folder);
            let (overhead, seconds) = (render(WARM_FRAMES)?, render(WARM_FRAMES + TIMED_FRAMES)?);
            let mut sound = hound::WavReader::open(folder.join("out.wav"))?;
            let samples = sound.samples().skip(2 * WARM_FRAMES).take(2 * TIMED_FRAMES);
            Ok(Run { samples: samples.collect::<hound::Result<_>>()?, seconds, overhead })
        })
    };
    Ok(sounds::forms(job.name).into_iter().map(form).collect())
}

/// Half a second of pink noise, for grains.
fn write_clip(path: &Path) -> Result<()> {
    let plan =
        offline::compile(r#"Patch(version: 1, nodes: {"hiss": Noise(color: Pink)}, output: "hiss")"#, &[])?;
    let (mut runtime, mut stereo) = (OfflineRuntime::new(patchcue::Level::new())?, vec![0.0; RATE as usize]);
    // With the seed of a capture, so that it is the same clip.
    runtime.audio.sound(runtime.audio.install("hiss", plan)?).seed(0).gain(offline::quiet_gain(1)).play()?;
    runtime.fill(&mut stereo);
    let sample_format = hound::SampleFormat::Float;
    let spec = hound::WavSpec { channels: 1, sample_rate: RATE, bits_per_sample: 32, sample_format };
    let mut file = hound::WavWriter::create(path, spec)?;
    stereo.iter().step_by(2).try_for_each(|sample| file.write_sample(sample / offline::quiet_gain(1)))?;
    Ok(file.finalize()?)
}

fn score(job: &Job, synthdef: &[u8], frames: usize) -> Score {
    let mut score = Score::default();
    score.add(0, "/b_allocRead", &[Int(0), Text(CLIP)]);
    score.add(0, "/d_recv", &[Blob(synthdef)]);
    for start in job.starts() {
        let mut synth = vec![Text(synthdef::NAME), Int(-1), Int(1), Int(0)];
        let controls = (0..).zip([start.pan, start.gain, start.variation]);
        synth.extend(controls.flat_map(|(index, value)| [Int(index), Float(value)]));
        score.add(start.frame, "/s_new", &synth);
    }
    score.add(frames, "/c_set", &[Int(0), Float(0.0)]);
    score
}

/// The CPU seconds that the server takes over a score.
fn render(score: &Score, folder: &Path) -> Result<f64> {
    fs::write(folder.join("score.osc"), score.bytes())?;
    let mut command = Command::new("scsynth");
    command.args(["-D", "0", "-i", "0", "-o", "2", "-m", "65536", "-z", &BLOCK.to_string()]);
    command.args(["-N", "score.osc", "_", "out.wav", &RATE.to_string(), "WAV", "float"]);
    let child = command.current_dir(folder).stdout(Stdio::null()).spawn();
    let used = child.map_err(|error| process::not_started(&command, &error))?.wait4()?;
    if !used.status.success() {
        return Err(format!("`scsynth` failed with {}", used.status).into());
    }
    Ok((used.rusage.utime + used.rusage.stime).as_secs_f64())
}
