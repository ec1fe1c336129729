//! The whole cue, rendered offline and measured.

use std::sync::Arc;

use egui::{Color32, ColorImage, Rangef};
use patchcue_graph::Plan;
use patchcue_tools::analysis::{Cost, Levels, Spectrogram, waveform};
use patchcue_tools::edit::Outcome;
use patchcue_tools::{Play, Progress, Recording};

use super::{RATE, Snapshot, thumbnails};
use crate::plot::Outline;
use crate::tab::{HOLD, Pictures, Reference, ReferencePicture, ReferencePlay, ScopePicture, Trace};
use crate::theme;

/// The span of the spectrogram.
pub const HERTZ: Rangef = Rangef { min: 30.0, max: 20_000.0 };
/// How far below its loudest cell the spectrogram reaches, in decibels.
const DEPTH: f32 = 72.0;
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

/// A small outline of a play. It is empty if the document does not compile.
pub fn sketch(snapshot: &Snapshot) -> Outline {
    let played = snapshot
        .compile(RATE, &[])
        .ok()
        .map(Arc::new)
        .and_then(|plan| record(&plan, &snapshot.play(&plan), 3.0));
    played.map_or_else(Outline::default, |recording| Outline(waveform(&recording, 0, 100)))
}

/// The scope shows `substitute` if there is one. Nodes are always those of `edited`.
pub fn draw(
    ctx: &egui::Context,
    edited: &Snapshot,
    substitute: Option<&Snapshot>,
    reference: Option<&Reference>,
    ids: &[String],
) -> Option<Pictures> {
    let (scope, reference) = draw_scope(ctx, substitute.unwrap_or(edited), reference)?;
    let seconds = match scope.peak {
        None => 1.0,
        Some(_) if scope.is_held => scope.seconds.min(HOLD * 1.5),
        Some(_) => scope.seconds,
    };
    let thumbnails = thumbnails::draw(edited, ids, seconds, scope.fires_triggers).unwrap_or_default();
    Some(Pictures {
        scope: Some(scope),
        reference,
        nodes: thumbnails.outlines,
        clip_seconds: thumbnails.seconds,
    })
}

fn draw_scope(
    ctx: &egui::Context,
    snapshot: &Snapshot,
    reference: Option<&Reference>,
) -> Option<(ScopePicture, Option<Outcome<ReferencePicture>>)> {
    let Take { plan, play, mut whole, is_held } = Take::of(snapshot)?;
    let levels = Levels::of(&whole).ok()?;
    let mut reference = reference.map(|reference| ReferencePlay::beside(&whole, reference, snapshot));
    if let Some(Ok((_, recording))) = &mut reference {
        // A held sound is only shown until a little after its release, and a longer reference would squeeze that.
        let is_cut = is_held && levels.peak.is_finite();
        let frames = if is_cut { whole.frames() } else { whole.frames().max(recording.frames()) };
        for sound in [&mut whole, recording] {
            sound.samples.resize(frames * sound.channels, 0.0);
        }
    }
    let own = spectrogram(&whole);
    let reference = reference.map(|opened| opened.map(|(play, sound)| (play, spectrogram(&sound), sound)));
    let others = reference.iter().flatten().flat_map(|(_, spectrogram, _)| &spectrogram.decibels);
    let floor = own.decibels.iter().chain(others).copied().fold(-120.0, f32::max) - DEPTH;
    let scope = ScopePicture {
        trace: trace(ctx, &whole, &own, floor),
        axis_seconds: whole.seconds() as f32,
        seconds: levels.seconds as f32,
        peak: Some(levels.peak).filter(|level| level.is_finite()),
        loudness: Some(levels.loudness).filter(|level| level.is_finite()),
        load: Cost::measure(&plan, &play).load,
        is_held,
        is_cut_short: whole.is_cut_short,
        fires_triggers: !play.events.is_empty(),
    };
    let picture = |(play, spectrogram, sound)| ReferencePicture {
        play,
        trace: trace(ctx, &sound, &spectrogram, floor),
    };
    Some((scope, reference.map(|opened| opened.map(picture))))
}

fn spectrogram(sound: &Recording) -> Spectrogram {
    Spectrogram::of(sound, 600, 160, HERTZ.into())
}

/// `floor` is the level that is drawn as silence.
fn trace(ctx: &egui::Context, sound: &Recording, spectrogram: &Spectrogram, floor: f32) -> Trace {
    let shades = spectrogram.decibels.iter().map(|level| shade((level - floor) / DEPTH));
    let image = ColorImage::new([spectrogram.columns, spectrogram.rows], shades.collect());
    Trace {
        channels: (0..sound.channels).map(|channel| Outline(waveform(sound, channel, 1200))).collect(),
        spectrogram: ctx.load_texture("spectrogram", image, egui::TextureOptions::LINEAR),
    }
}

/// From 0 for silence to 1 for the loudest.
fn shade(level: f32) -> Color32 {
    const STOPS: [Color32; 5] = [
        theme::WELL,
        Color32::from_rgb(24, 40, 68),
        Color32::from_rgb(30, 96, 118),
        theme::ACCENT,
        Color32::from_rgb(250, 246, 214),
    ];
    let place = level.clamp(0.0, 0.9999) * (STOPS.len() - 1) as f32;
    STOPS[place as usize].lerp_to_gamma(STOPS[place as usize + 1], place.fract())
}
