//! Peers that are programs of their own.
//!
//! The arguments are the frames to warm up for, the frames to time, and four for each voice: its
//! first frame, its left and right gains, and its variation. The output is native 32-bit floats:
//! the CPU seconds that the timed frames took, and then those frames.

use std::process::Command;

use super::job::{Job, Run, TIMED_FRAMES, WARM_FRAMES};
use crate::{Result, process};

pub fn run(command: &mut Command, job: &Job) -> Result<Run> {
    command.args([WARM_FRAMES, TIMED_FRAMES].map(|frames| frames.to_string()));
    for start in job.starts() {
        let [left, right] = start.gains();
        command.args([start.frame as f32, left, right, start.variation].map(|number| number.to_string()));
    }
    let floats: Vec<_> =
        process::output(command)?.as_chunks().0.iter().copied().map(f32::from_ne_bytes).collect();
    let (&seconds, samples) = floats.split_first().ok_or("a peer printed nothing")?;
    Ok(Run { samples: samples.to_vec(), seconds: seconds.into(), overhead: 0.0 })
}
