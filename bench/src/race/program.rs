//! Peers that are programs of their own.
//!
//! The arguments are the frames to warm up for, the frames to time, and four for each voice: its
//! first frame, its left and right gains, and its variation. The output is native 32-bit floats:
//! the CPU seconds that the timed frames took, and then those frames.

use std::process::Command;

use super::job::{Job, Run, TIMED_FRAMES, WARM_FRAMES};
use crate::Result;

pub fn run(command: &mut Command, job: &Job) -> Result<Run> {
    command.args([WARM_FRAMES, TIMED_FRAMES].map(|frames| frames.to_string()));
    for play in job.plays() {
        let [left, right] = play.gains();
        command.args([play.frame as f32, left, right, play.variation].map(|number| number.to_string()));
    }
    let floats: Vec<_> = output(command)?.as_chunks().0.iter().copied().map(f32::from_ne_bytes).collect();
    let (&seconds, samples) = floats.split_first().ok_or("a peer printed nothing")?;
    Ok(Run { samples: samples.to_vec(), seconds: seconds.into(), overhead: 0.0 })
}

/// What a command prints, if it succeeds.
pub fn output(command: &mut Command) -> Result<Vec<u8>> {
    let output = command.output().map_err(|error| not_started(command, &error))?;
    if !output.status.success() {
        let (name, errors) = (command.get_program().display(), String::from_utf8_lossy(&output.stderr));
        return Err(format!("`{name}` failed with {}\n{errors}", output.status).into());
    }
    Ok(output.stdout)
}

pub fn not_started(command: &Command, error: &std::io::Error) -> String {
    format!("cannot run `{}`: {error}. `scripts/bench` installs the peers", command.get_program().display())
}
