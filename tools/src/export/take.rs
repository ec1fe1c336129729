//! One file of one patch. Where a level is to be met, it is rendered twice: to measure, then to write.

use super::looping::Loop;
use super::names::is_in_godot_project;
use super::wav::{Looping, Writer};
use super::{Job, Options, Written};
use crate::analysis::{Levels, Meter, from_decibels};
use crate::play::Sink;
use crate::recording::channels_of;
use crate::save::Draft;
use crate::script::Script;
use crate::{Error, Progress};

/// The true peak that loudness gives way to, in dBTP.
const CEILING: f32 = -1.0;

pub fn write(job: &Job, options: &Options, progress: &Progress) -> Result<(Draft, Written), Error> {
    let Job { plan, play, output } = job;
    let channels = channels_of(plan);
    let rate = f64::from(plan.rate());
    let seconds = match options.loop_seconds {
        Some(seconds) => seconds,
        None => Script::new(plan, play).least_length(progress)?,
    };
    let mut writer = Writer::begin(output, options.encoding, channels, seconds)?;
    let looped = options.loop_seconds.map(|seconds| Loop::find(job, seconds, progress)).transpose()?;
    let mut notes = Vec::from_iter(looped.as_ref().and_then(Loop::note));

    let has_target = options.loudness.or(options.peak).is_some();
    let is_measured = has_target || looped.is_some();
    let progress = progress.part(1 + usize::from(is_measured));
    let render = |sink: Sink| {
        progress.over(seconds, plan, sink, |sink| match &looped {
            Some(looped) => looped.stream(&progress, sink),
            None => play.stream_whole(plan, &progress, sink),
        })
    };

    let mut gain = 1.0;
    if is_measured {
        let mut meter = Meter::new(channels, plan.rate(), has_target)?;
        render(&mut |part| meter.add(part))?;
        gain = from_decibels(level_change(&meter.finish()?, options, &mut notes));
    }
    let mut is_silent = true;
    render(&mut |part| {
        is_silent = is_silent && part.iter().all(|&sample| sample == 0.0);
        writer.write(part, gain)
    })?;
    if is_silent {
        let hint =
            plan.triggers().first().map(|name| format!("; it may be waiting for the trigger `{name}`"));
        notes.push(format!("it is silent{}", hint.unwrap_or_default()));
    }
    let written = Written { path: output.clone(), seconds: writer.frames() as f64 / rate, notes };
    let looping = looped.map(|_| match options.for_godot || is_in_godot_project(output) {
        true => Looping::ForGodot,
        false => Looping::Standard,
    });
    Ok((writer.finish(looping)?, written))
}

/// The gain in decibels that meets the options.
fn level_change(levels: &Levels, options: &Options, notes: &mut Vec<String>) -> f32 {
    let ceiling = options.peak.unwrap_or(CEILING);
    let room = ceiling - levels.true_peak;
    match (options.loudness, options.peak) {
        _ if !levels.peak.is_finite() => 0.0,
        (Some(_), _) if !levels.loudness.is_finite() => {
            notes.push("it is too quiet to have a loudness, so its level is unchanged".into());
            0.0
        }
        (Some(target), _) if target - levels.loudness > room + 0.05 => {
            let reached = levels.loudness + room;
            notes.push(format!(
                "it reaches only {reached:.1} LUFS, since its peak must stay at {ceiling} dBTP"
            ));
            room
        }
        (Some(target), _) => room.min(target - levels.loudness),
        (None, Some(_)) => room,
        // The overlap in a loop comes after the limiter.
        (None, None) if levels.peak > 0.0 => {
            notes.push(format!("it is {:.1} dB quieter, so that the loop does not clip", levels.peak));
            -levels.peak
        }
        (None, None) => 0.0,
    }
}
