//! The whole cue, rendered offline and measured.

use std::collections::HashMap;
use std::sync::Arc;

use patchcue_graph::Plan;
use patchcue_tools::analysis::{Cost, Levels, NodeCost};
use patchcue_tools::edit::Outcome;
use patchcue_tools::{Play, Progress, Recording, Timed};

use super::trace::{self, Part};
use super::{RATE, Snapshot, thumbnails};
use crate::tab::{Pictures, Reference, ReferencePicture, ReferencePlay, ScopePicture};

pub const MAX_SECONDS: f64 = 12.0;

/// One play of a document, as it is auditioned.
pub struct Take {
    plan: Arc<Plan>,
    play: Play,
    pub whole: Recording,
    /// A release changes it.
    pub is_held: bool,
}

impl Take {
    pub fn of(snapshot: &Snapshot) -> Option<Self> {
        let plan = Arc::new(snapshot.compile(RATE, &[]).ok()?);
        let play = snapshot.play(&plan);
        let whole = record(&plan, &play, MAX_SECONDS)?;
        let differs = |early: Recording| {
            !whole.samples.starts_with(&early.samples)
                || (!early.is_cut_short && early.frames() < whole.frames())
        };
        let is_held = whole.seconds() > 1.0
            && record(&plan, &Play { hold: 0.01, ..play.clone() }, 1.0).is_some_and(differs);
        Some(Self { plan, play, whole, is_held })
    }
}

pub fn record(plan: &Arc<Plan>, play: &Play, max_seconds: f64) -> Option<Recording> {
    Recording::render(plan, play, max_seconds, &Progress::default()).ok()
}

/// The first seconds of a play, if the document compiles.
pub fn sketch(snapshot: &Snapshot) -> Option<Recording> {
    let plan = Arc::new(snapshot.compile(RATE, &[]).ok()?);
    record(&plan, &snapshot.play(&plan), 3.0)
}

/// The scope shows `substitute` if there is one. Nodes are always those of `edited`.
pub fn draw(
    ctx: &egui::Context,
    edited: &Snapshot,
    substitute: Option<&Snapshot>,
    reference: Option<&Reference>,
    taps: &[thumbnails::Tap],
) -> Option<Pictures> {
    let audition = &edited.audition;
    let take = Take::of(substitute.unwrap_or(edited))?;
    let costs = if audition.shows_costs { costs(&take, edited.prefix()) } else { HashMap::new() };
    // The axis stays as it is while layers are muted.
    let unmuted = audition.trial.silences_layers().then(|| Take::of(edited)).flatten();
    let least_frames = unmuted.map_or(0, |take| take.whole.frames());
    let (scope, reference) = draw_scope(ctx, take, least_frames, edited, reference)?;
    let seconds = if scope.peak.is_none() && least_frames == 0 { 1.0 } else { scope.axis_seconds };
    let shown = match scope.peak {
        None => seconds,
        Some(_) if scope.is_held => scope.seconds.min(audition.hold() * 1.5),
        Some(_) => scope.seconds,
    };
    let thumbnails =
        thumbnails::draw(edited, taps, [seconds, shown], scope.fires_triggers).unwrap_or_default();
    Some(Pictures {
        scope: Some(scope),
        reference,
        nodes: thumbnails.outlines,
        traces: thumbnails.traces,
        trace_seconds: thumbnails.trace_seconds,
        spectra: thumbnails.spectra,
        clip_seconds: thumbnails.seconds,
        costs,
    })
}

/// The share of each node whose path starts with `prefix`. A subpatch has those of its nodes.
fn costs(take: &Take, prefix: &str) -> HashMap<String, f32> {
    let all = NodeCost::measure(&take.plan, &take.play);
    let total: f64 = all.iter().map(|cost| cost.load).sum();
    let mut shares = HashMap::new();
    for cost in all {
        if let Some(id) = cost.path.strip_prefix(prefix).and_then(|path| path.split("..").next()) {
            *shares.entry(id.to_owned()).or_default() += (cost.load / total) as f32;
        }
    }
    shares
}

fn draw_scope(
    ctx: &egui::Context,
    Take { plan, play, mut whole, is_held }: Take,
    least_frames: usize,
    snapshot: &Snapshot,
    reference: Option<&Reference>,
) -> Option<(ScopePicture, Option<Outcome<ReferencePicture>>)> {
    let levels = Levels::of(&whole).ok()?;
    let mut reference = reference.map(|reference| ReferencePlay::beside(&whole, reference, snapshot));
    let mut frames = whole.frames().max(least_frames);
    if let Some(Ok((_, recording))) = &mut reference {
        // A held sound is only shown until a little after its release, and a longer reference would squeeze that.
        let is_cut = is_held && levels.peak.is_finite();
        frames = if is_cut { frames } else { frames.max(recording.frames()) };
        recording.samples.resize(frames * recording.channels, 0.0);
    }
    whole.samples.resize(frames * whole.channels, 0.0);
    let is_cut_short = whole.is_cut_short;
    let own = Part::whole(whole);
    let reference = reference.map(|opened| opened.map(|(play, sound)| (play, Part::whole(sound))));
    let floor = trace::floor(reference.iter().flatten().map(|(_, part)| part).chain([&own]));
    let trace = own.draw(ctx, floor);
    let rows = trace.levels.decibels.chunks(trace.levels.columns);
    let scope = ScopePicture {
        spectrum: rows.map(|row| row.iter().copied().fold(f32::MIN, f32::max)).collect(),
        axis_seconds: trace.seconds.max,
        trace,
        seconds: levels.seconds as f32,
        peak: Some(levels.peak).filter(|level| level.is_finite()),
        loudness: Some(levels.loudness).filter(|level| level.is_finite()),
        load: Cost::measure(&plan, &play).load,
        is_held,
        hold: play.hold as f32,
        is_cut_short,
        fires_triggers: play.events.iter().any(|(_, event)| matches!(event, Timed::Trigger(_))),
    };
    let picture = |(play, part): (_, Part)| ReferencePicture { play, trace: part.draw(ctx, floor) };
    Some((scope, reference.map(|opened| opened.map(picture))))
}
