//! The whole cue, rendered offline and measured.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Instant;

use egui::{Color32, ColorImage, Rangef, TextureHandle};
use patchcue::{Change, Take};
use patchcue_graph::Plan;

use super::{HOLD, RATE, Subject, player, thumbnails};
use crate::plot::Outline;
use crate::tab::Rehearsal;
use crate::theme;

/// The span of the spectrogram.
pub const HERTZ: Rangef = Rangef { min: 30.0, max: 20_000.0 };
const MAX_SECONDS: f64 = 12.0;
const COLUMNS: usize = 1400;

#[derive(Default)]
pub struct Pictures {
    pub scope: Option<Scope>,
    /// By node.
    pub nodes: HashMap<String, Outline>,
    clip_seconds: HashMap<String, f32>,
}

pub struct Scope {
    pub channels: Vec<Outline>,
    pub spectrogram: TextureHandle,
    pub seconds: f32,
    /// In decibels. Silence has neither.
    pub peak: Option<f32>,
    pub loudness: Option<f32>,
    /// Seconds of rendering for each second of sound.
    pub load: f32,
    /// It lasts until it is released.
    pub is_held: bool,
    pub is_cut_short: bool,
    /// It is silent unless the game fires a trigger, so a play here fires them all.
    pub fires_triggers: bool,
}

struct Render {
    samples: Vec<f32>,
    channels: usize,
    is_cut_short: bool,
}

fn render(
    plan: &Arc<Plan>,
    rehearsal: &Rehearsal,
    fires_triggers: bool,
    hold: f32,
    max_seconds: f64,
) -> Option<Render> {
    let mut take =
        Take::new(plan.clone(), max_seconds, |sound| player::prepared(sound, plan, rehearsal)).ok()?;
    if fires_triggers {
        player::fire_all(take.handle());
    }
    take.handle().schedule(hold.into(), Change::Release).ok()?;
    Some(Render { samples: take.read_to_end(), channels: take.channels(), is_cut_short: take.is_cut_short() })
}

pub fn needs_triggers(plan: &Arc<Plan>, rehearsal: &Rehearsal) -> bool {
    let is_silent =
        |render: Render| render.samples.iter().all(|sample| sample.abs() <= patchcue_nodes::SILENCE);
    !plan.triggers().is_empty() && render(plan, rehearsal, false, HOLD, 1.0).is_some_and(is_silent)
}

/// A small outline of a play. It is empty if the document does not compile.
pub fn sketch(subject: &Subject) -> Outline {
    let played = subject.compile(RATE, &[]).ok().map(Arc::new).and_then(|plan| {
        render(&plan, &subject.rehearsal, needs_triggers(&plan, &subject.rehearsal), HOLD, 3.0)
    });
    played.map_or_else(Outline::default, |render| Outline::of(&render.samples, 100))
}

impl Pictures {
    /// The scope shows `substitute` if there is one. Nodes are always those of `edited`.
    pub fn draw(
        ctx: &egui::Context,
        edited: &Subject,
        substitute: Option<&Subject>,
        ids: &[String],
    ) -> Option<Self> {
        let scope = Scope::draw(ctx, substitute.unwrap_or(edited))?;
        let seconds = if scope.peak.is_none() {
            1.0
        } else if scope.is_held {
            scope.seconds.min(HOLD * 1.5)
        } else {
            scope.seconds
        };
        let thumbnails = thumbnails::draw(edited, ids, seconds, scope.fires_triggers).unwrap_or_default();
        Some(Self { scope: Some(scope), nodes: thumbnails.outlines, clip_seconds: thumbnails.seconds })
    }

    /// A node's clip, and its length.
    pub fn clip(&self, id: &str) -> Option<(&Outline, f32)> {
        Some((self.nodes.get(id)?, *self.clip_seconds.get(id)?))
    }
}

impl Scope {
    fn draw(ctx: &egui::Context, subject: &Subject) -> Option<Self> {
        let (plan, rehearsal) = (Arc::new(subject.compile(RATE, &[]).ok()?), &subject.rehearsal);
        let fires_triggers = needs_triggers(&plan, rehearsal);
        let started = Instant::now();
        let Render { samples, channels, is_cut_short } =
            render(&plan, rehearsal, fires_triggers, HOLD, MAX_SECONDS)?;
        let seconds = (samples.len() / channels) as f32 / RATE as f32;
        let load = started.elapsed().as_secs_f32() / seconds.max(0.01);
        let differs = |early: Render| {
            !samples.starts_with(&early.samples)
                || (!early.is_cut_short && early.samples.len() < samples.len())
        };
        let is_held = seconds > HOLD / 2.0
            && render(&plan, rehearsal, fires_triggers, 0.01, f64::from(HOLD)).is_some_and(differs);
        let channel = |index| Vec::from_iter(samples.iter().skip(index).step_by(channels).copied());
        let peak = samples.iter().fold(0_f32, |peak, sample| peak.max(sample.abs()));
        Some(Self {
            channels: (0..channels).map(|index| Outline::of(&channel(index), COLUMNS)).collect(),
            spectrogram: ctx.load_texture(
                "spectrogram",
                ColorImage::filled([4, 4], shade(0.2)),
                egui::TextureOptions::LINEAR,
            ),
            peak: (peak > 0.0).then(|| 20.0 * peak.log10()),
            loudness: None,
            seconds,
            load,
            is_held,
            is_cut_short,
            fires_triggers,
        })
    }
}

/// From 0 for silence to 1 for the loudest.
fn shade(level: f32) -> Color32 {
    const STOPS: [Color32; 5] = [
        theme::WELL,
        Color32::from_rgb(24, 44, 74),
        Color32::from_rgb(32, 112, 128),
        theme::ACCENT,
        Color32::from_rgb(250, 246, 214),
    ];
    let place = level.clamp(0.0, 0.9999) * (STOPS.len() - 1) as f32;
    STOPS[place as usize].lerp_to_gamma(STOPS[place as usize + 1], place.fract())
}
