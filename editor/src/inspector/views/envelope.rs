//! An envelope's level over time, with a point to drag at the end of each segment.

use egui::{Align2, Rangef, Ui, pos2, remap};
use patchcue_graph::Value;
use patchcue_nodes::SILENCE;
use patchcue_tools::edit::{NodeInput, Slot, travel};

use super::Pad;
use crate::theme;

/// How many time constants of a decay are drawn.
const TAUS: f32 = 5.0;
/// The width of the level that is held until release.
const HELD: f32 = 24.0;
/// A file may list more than can be drawn on each frame.
const MOST_SEGMENTS: usize = 256;

struct Segment {
    kind: String,
    to: Option<NodeInput>,
    time: Option<NodeInput>,
    is_release: bool,
}

/// The level at `part` of the way through a segment.
pub fn level(kind: &str, from: f32, to: f32, part: f32) -> f32 {
    let or_least = |end: f32, other: f32| if end == 0.0 { SILENCE.copysign(other) } else { end };
    match kind {
        "Exp" if from * to >= 0.0 => {
            or_least(from, to) * (or_least(to, from) / or_least(from, to)).powf(part)
        }
        "Decay" => to + (from - to) * (-TAUS * part).exp(),
        _ => from + (to - from) * part,
    }
}

fn segments(pad: &Pad) -> Vec<Segment> {
    let list = |field: &str| {
        let slot = Slot::new(pad.id, field);
        let item = |index| {
            let item = slot.index(index);
            let Value::Item { kind, .. } = item.get(pad.patch)? else { return None };
            let part = |name| pad.input_at(&item.key(name));
            Some(Segment {
                kind: kind.clone(),
                to: part("to"),
                time: part("time").or(part("tau")),
                is_release: field == "release",
            })
        };
        (0..MOST_SEGMENTS).map_while(item).collect::<Vec<_>>()
    };
    list("segments").into_iter().chain(list("release")).collect()
}

pub fn show(ui: &Ui, pad: &mut Pad) -> Option<()> {
    let start = pad.input("start")?;
    let segments = segments(pad);
    pad.expect_handles(segments.len());
    let area = pad.inner();
    let stretch = |segment: &Segment| if segment.kind == "Decay" { TAUS } else { 1.0 };
    // A segment is as wide as the root of its length, so that a short attack is still there to grab.
    let root = |pad: &Pad, segment: &Segment| {
        segment.time.as_ref().map_or(0.0, |time| (pad.value(time) * stretch(segment)).sqrt())
    };
    let levels = segments
        .iter()
        .filter_map(|segment| segment.to.as_ref())
        .chain([&start])
        .map(|input| pad.value(input));
    let (low, high) = levels.fold((0_f32, 0_f32), |(low, high), level| (low.min(level), high.max(level)));
    let room =
        area.width() * 0.92 - if segments.iter().any(|segment| segment.is_release) { HELD } else { 0.0 };
    let total: f32 = segments.iter().map(|segment| root(pad, segment)).sum();
    let top = if high > 1.0 { high * 1.2 } else { (high * 2.0).clamp(0.05, 1.0) };
    let (span, scale) =
        pad.steady(ui, (Rangef::new(low * 1.2, if high == 0.0 { 1.0 } else { top }), room / total.max(0.05)));
    let heights = Rangef::new(area.bottom(), area.top());
    let y = |level: f32| remap(level, span, heights);
    pad.level_line(y(0.0));

    let mut x = area.left();
    let mut from = pad.value(&start);
    let mut line = vec![pos2(x, y(from))];
    let mut points = vec![(pos2(x, y(from)), x, None)];
    for (index, segment) in segments.iter().enumerate() {
        if segment.is_release && !(index > 0 && segments[index - 1].is_release) {
            x += HELD;
            pad.mark(x, "release");
        }
        let to = segment.to.as_ref().map_or(from, |to| pad.value(to));
        let width = scale * root(pad, segment);
        line.extend(
            (0..=32)
                .map(|step| step as f32 / 32.0)
                .map(|t| pos2(x + width * t, y(level(&segment.kind, from, to, t)))),
        );
        points.push((pos2(x + width, y(to)), x, Some(segment)));
        x += width;
        from = to;
    }
    line.push(pos2(area.right().max(x), y(from)));
    pad.curve(line, y(0.0), theme::TRIGGER);
    pad.note(Align2::RIGHT_TOP, &travel::round(span.max).to_string());

    for (index, (at, left, segment)) in points.into_iter().enumerate() {
        let Some(to) = pad.handle(ui, &format!("point {index}"), at, theme::TRIGGER) else { continue };
        if let Some(level) = segment.map_or(Some(&start), |segment| segment.to.as_ref()) {
            pad.set(level, egui::remap_clamp(to.y, heights, span));
        }
        if let Some((segment, time)) = segment.and_then(|segment| Some((segment, segment.time.as_ref()?))) {
            pad.set(time, ((to.x - left).max(0.0) / scale).powi(2) / stretch(segment));
        }
    }
    Some(())
}
