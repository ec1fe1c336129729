use std::hash::{BuildHasher, RandomState};
use std::path::PathBuf;
use std::process::ExitCode;
use std::thread::sleep;
use std::time::Duration;

use clap::Args;
use patchcue::{Audio, Ending, Output, Registry, Settings, State};
use patchcue_tools::{DEFAULT_RATE, Error, load};

use crate::flags::PlayFlags;
use crate::{Outcome, terminal};

/// Nothing steers the voice live, so the device may hold enough to ride out a busy machine.
const BUFFER: Duration = Duration::from_millis(60);
/// Long enough to schedule every event before the first frame, in seconds.
const LEAD: f64 = 0.1;
const POLL: Duration = Duration::from_millis(10);
/// How long the last frames may take to leave the device.
const DRAIN: Duration = Duration::from_millis(200);

#[derive(Args)]
pub struct PlayCommand {
    /// A patch or a preset
    patch: PathBuf,
    #[command(flatten)]
    flags: PlayFlags,
}

impl PlayCommand {
    pub fn run(self) -> Outcome {
        // A bad file or flag is named even where there is no device.
        let registry = Registry::default();
        let mut plan = load(&self.patch, &registry, DEFAULT_RATE)?;
        let mut play = self.flags.play(&plan)?;
        play.seed = self.flags.seed.unwrap_or_else(|| RandomState::new().hash_one(0) % 1_000_000);

        let audio = Audio::start_with(Settings { buffer: BUFFER, ..Settings::default() })?;
        let silence = || Some(audio.output()).filter(|output| matches!(output, Output::Silent(_)));
        if let Some(reason) = silence() {
            return Ok(terminal::fail(reason));
        }
        if audio.settings().rate != plan.rate() {
            plan = load(&self.patch, &registry, audio.settings().rate)?;
        }
        let cue = audio.install("play", plan)?;
        terminal::tell(format_args!("playing with seed {} on {}", play.seed, audio.output()));

        terminal::interruptible(|progress| {
            let start = audio.now() + LEAD;
            let voice = play.prepare(audio.sound(cue)).at(start).play()?;
            play.schedule(&voice, start)?;
            while !voice.has_ended() {
                if progress.is_cancelled() {
                    voice.stop();
                }
                sleep(POLL);
            }
            sleep(DRAIN);
            if voice.state() == State::Ended(Ending::NotFinite) {
                return Err(Error::in_file(
                    self.patch.to_string_lossy(),
                    format!("it was {}", Ending::NotFinite),
                ));
            }
            Ok(silence().map_or(ExitCode::SUCCESS, terminal::fail))
        })
    }
}
