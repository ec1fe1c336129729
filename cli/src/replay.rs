use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Args, value_parser};
use patchcue::{Registry, Speakers};
use patchcue_tools::export::replay;
use serde_json::json;

use crate::flags::EncodingFlags;
use crate::{Outcome, terminal};

#[derive(Args)]
pub struct Replay {
    /// A scene: a game's calls, with their times
    scene: PathBuf,
    /// The WAV file
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// The size in which a device would ask for audio. It never changes the samples
    #[arg(long, value_name = "FRAMES", default_value_t = 512, value_parser = value_parser!(u32).range(1..=1 << 24))]
    buffer: u32,
    /// What it is heard on: stereo, headphones, 5.1 or 7.1. Channels are in WAV order
    #[arg(long, default_value = "stereo")]
    speakers: Speakers,
    /// Print the counts of voices
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    encoding: EncodingFlags,
}

impl Replay {
    pub fn run(self) -> Outcome {
        let registry = Registry::default();
        let encoding = self.encoding.encoding();
        let stats = terminal::with_bar(|progress| {
            replay(
                &self.scene,
                &self.output,
                &registry,
                encoding,
                self.speakers,
                self.buffer as usize,
                progress,
            )
        })?;
        if stats.faults > 0 {
            terminal::tell(format_args!(
                "note: voices or effects that were silenced for not being finite: {}",
                stats.faults
            ));
        }
        if self.json {
            terminal::print(json!({
                "voices_started": stats.voices_started,
                "voices_stolen": stats.voices_stolen,
                "voices_refused": stats.voices_refused,
                "voices_peak": stats.voices_peak,
                "voices_left": stats.voices,
                "faults": stats.faults,
            }))?;
        }
        Ok(ExitCode::SUCCESS)
    }
}
