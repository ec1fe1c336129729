//! Patches and scenes as WAV files, in memory that does not grow with their length.

mod looping;
mod names;
mod scene;
mod take;
mod wav;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

pub use names::variant_paths;
use patchcue_graph::Plan;
use rayon::prelude::*;
pub use scene::replay;
pub use wav::{Encoding, Format};

use crate::error::gather;
use crate::{Error, MAX_SECONDS, Play, Progress, refuse_input_as_output};

/// The most takes of one patch.
pub const MAX_VARIANTS: u32 = 10_000;
/// The shortest loop, in seconds.
pub const MIN_LOOP_SECONDS: f64 = 0.01;

/// How patches become files.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Options {
    /// The rate, which the plans must have, and the format.
    pub encoding: Encoding,
    /// Writes this many numbered takes, with the seeds that follow the play's. No take repeats the picks
    /// of the one before.
    pub variants: Option<u32>,
    /// Writes a seamless loop of this many seconds. Of a held sound, it starts at the play's `hold`.
    pub loop_seconds: Option<f64>,
    /// Marks a loop as Godot needs it, with one frame more. A file inside a Godot project always is.
    pub for_godot: bool,
    /// Brings each file to this loudness in LUFS, as far as `peak` allows.
    pub loudness: Option<f32>,
    /// Brings each file to this true peak in dBTP. With `loudness` it is a ceiling, -1 if not given.
    pub peak: Option<f32>,
}

/// A patch to export.
#[derive(Clone, Debug)]
pub struct Job {
    /// The patch.
    pub plan: Arc<Plan>,
    /// How it is played.
    pub play: Play,
    /// The file. Variants get their number before its extension.
    pub output: PathBuf,
}

/// A file that was written.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Written {
    /// Where it is.
    pub path: PathBuf,
    /// Its length.
    pub seconds: f64,
    /// What its user would want to know, such as that it is silent.
    pub notes: Vec<String>,
}

/// Renders on all cores, making folders as needed. If one file fails, none is written.
pub fn export(jobs: &[Job], options: &Options, progress: &Progress) -> Result<Vec<Written>, Error> {
    options.check(jobs)?;
    let takes: Vec<Job> = jobs.iter().flat_map(|job| names::variants(job, options.variants)).collect();
    let outputs = || takes.iter().map(|take| take.output.as_path());
    refuse_input_as_output(jobs.iter().flat_map(|job| job.plan.files()), outputs())?;
    outputs().try_for_each(names::refuse_other_formats)?;
    let folders = names::NewFolders::make(outputs().filter_map(Path::parent))?;

    let part = progress.part(takes.len());
    let has_failed = AtomicBool::new(false);
    let write = |take| take::write(take, options, &part).inspect_err(|_| has_failed.store(true, Relaxed));
    let drafts = gather(takes.par_iter().filter(|_| !has_failed.load(Relaxed)).map(write).collect())?;
    progress.advance(0.0)?;
    let commit = |(draft, written): (crate::save::Draft, Written)| {
        draft.commit().map_err(Error::writing(&written.path))?;
        Ok(written)
    };
    let written = drafts.into_iter().map(commit).collect();
    drop(folders);
    written
}

impl Options {
    fn check(&self, jobs: &[Job]) -> Result<(), Error> {
        let within = |name: &str, value: Option<f64>, min: f64, max: f64| match value {
            Some(value) if !(min..=max).contains(&value) => {
                Err(Error::Call(format!("{name} is {value}, and must be from {min} to {max}")))
            }
            _ => Ok(()),
        };
        let rate = f64::from(self.encoding.rate);
        jobs.iter().try_for_each(|job| within("a plan's rate", Some(job.plan.rate().into()), rate, rate))?;
        within("the number of variants", self.variants.map(f64::from), 1.0, MAX_VARIANTS.into())?;
        within("the loop's length in seconds", self.loop_seconds, MIN_LOOP_SECONDS, MAX_SECONDS)?;
        if self.loop_seconds.is_some() {
            jobs.iter()
                .try_for_each(|job| within("the loop's start", Some(job.play.hold), 0.0, MAX_SECONDS))?;
        }
        within("the loudness in LUFS", self.loudness.map(f64::from), -60.0, 0.0)?;
        within("the peak in dBTP", self.peak.map(f64::from), -60.0, 0.0)
    }
}
