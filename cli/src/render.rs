use std::path::PathBuf;
use std::process::ExitCode;

use clap::Args;
use patchcue::Registry;
use patchcue::nodes::SILENCE;
use patchcue_tools::export::{Job, Options, export};
use patchcue_tools::{Error, Progress, Recording, Source, find_patches, is_effect, load_all, refusals};

use crate::flags::{EncodingFlags, PlayFlags, seconds};
use crate::{Outcome, terminal};

#[derive(Args)]
pub struct Render {
    /// A patch, a preset, or a folder of them
    patch: PathBuf,
    /// The WAV file, or a folder to write into
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// Write this many numbered takes, each with the next seed
    #[arg(long, value_name = "N")]
    variants: Option<u32>,
    /// Write a seamless loop of exactly this length, from the time that --hold gives
    #[arg(long = "loop", value_name = "SECONDS", value_parser = seconds)]
    loop_seconds: Option<f64>,
    /// Mark the loop as Godot needs it; inside a Godot project it always is
    #[arg(long = "godot", requires = "loop_seconds")]
    for_godot: bool,
    /// Bring each file to this loudness, as far as --peak (-1) allows
    #[arg(long, value_name = "LUFS", allow_hyphen_values = true)]
    loudness: Option<f32>,
    /// Bring each file to this true peak; with --loudness, a ceiling
    #[arg(long, value_name = "DBTP", allow_hyphen_values = true)]
    peak: Option<f32>,
    #[command(flatten)]
    play: PlayFlags,
    #[command(flatten)]
    encoding: EncodingFlags,
}

impl Render {
    pub fn run(self) -> Outcome {
        let Self { variants, loop_seconds, for_godot, loudness, peak, .. } = self;
        let options =
            Options { encoding: self.encoding.encoding(), variants, loop_seconds, for_godot, loudness, peak };
        if loop_seconds.is_none() {
            self.play.refuse_late_triggers()?;
        }
        let registry = Registry::default();
        let sources = find_patches(&self.patch)?;
        let plans = load_all(&sources, &registry, options.encoding.rate)?;
        if let [first, ..] = &refusals(&self.patch, None, None, &registry)?.diagnostics[..] {
            terminal::tell(format_args!(
                "note: a game would refuse this, and `patchcue check` lists all that it would:\n{first}"
            ));
        }
        let plays = self.play.plays(&plans)?;
        let ends_as_folder = self.output.to_string_lossy().ends_with(std::path::is_separator);
        let is_folder = self.patch.is_dir() || self.output.is_dir() || ends_as_folder;
        let output = |source: &Source| match is_folder {
            true => self.output.join(format!("{}.wav", source.name)),
            false => self.output.clone(),
        };
        let jobs = plans.into_iter().zip(plays).zip(&sources);
        let mut jobs: Vec<Job> =
            jobs.map(|((plan, play), source)| Job { plan, play, output: output(source) }).collect();
        if self.patch.is_dir() {
            leave_out_effects(&mut jobs, &sources, &registry);
        }
        if jobs.is_empty() {
            let message = "it has only effects, which make no sound of their own";
            return Err(Error::in_file(self.patch.to_string_lossy(), message));
        }
        for file in terminal::with_bar(|progress| export(&jobs, &options, progress))? {
            for note in &file.notes {
                terminal::tell(format_args!("note: {}: {note}", file.path.display()));
            }
        }
        Ok(ExitCode::SUCCESS)
    }
}

/// With nothing to work on, an effect's file would be silent. One that adds a sound of its own stays.
fn leave_out_effects(jobs: &mut Vec<Job>, sources: &[Source], registry: &Registry) {
    const SECONDS_HEARD: f64 = 10.0;
    let is_silent = |job: &Job| {
        Recording::render(&job.plan, &job.play, SECONDS_HEARD, &Progress::default())
            .is_ok_and(|heard| heard.samples.iter().all(|sample| sample.abs() <= SILENCE))
    };
    let mut left_out = Vec::new();
    for (job, source) in std::mem::take(jobs).into_iter().zip(sources) {
        if is_effect(&job.plan, registry) && is_silent(&job) {
            left_out.push(format!("{:?}", source.name));
        } else {
            jobs.push(job);
        }
    }
    if !left_out.is_empty() {
        terminal::tell(format_args!("note: effects are left out: {}", left_out.join(", ")));
    }
}
