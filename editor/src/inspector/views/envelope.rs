//! An envelope's level over time. Each segment has a point at its end, and one in its middle that bends it.
//!
//! The large picture has a true axis of time, which zooms. In the small one a segment is as wide as
//! the root of its length, so that a short attack is still there to grab.

use egui::{Align2, Color32, Pos2, Rangef, Rect, Ui, pos2, remap, remap_clamp, vec2};
use patchcue_graph::Value;
use patchcue_nodes::Unit;
use patchcue_tools::edit::envelope::{self, Point, Shape};
use patchcue_tools::edit::{NodeInput, Slot, travel};

use super::Pad;
use crate::axis::{self, TimeAxis, Zoom};
use crate::widgets::scroll::Scroll;
use crate::{quantity, theme};

/// The width of the level that is held until release.
const HELD: f32 = 28.0;
/// A file may list more than can be drawn on each frame.
const MOST_SEGMENTS: usize = 256;
/// The share of the width that the segments take, which leaves room to make them longer.
const FILL: f32 = 0.88;

struct Segment<'p> {
    list: Slot,
    index: usize,
    shape: Shape<'p>,
    to: Option<NodeInput>,
    time: Option<NodeInput>,
    /// The seconds that it lasts, and those for each second of its `time`.
    seconds: f32,
    pace: f32,
    across: Rangef,
}

#[derive(Clone, Copy)]
struct Scales {
    levels: Rangef,
    heights: Rangef,
    /// The points for a second, or in the small picture for the root of one.
    width: f32,
    power: f32,
}

impl Scales {
    fn y(&self, level: f32) -> f32 {
        remap(level, self.levels, self.heights)
    }

    /// Near enough to the floor, it is silence.
    fn level_at(&self, y: f32) -> f32 {
        if (y - self.y(0.0)).abs() < 2.0 {
            0.0
        } else {
            travel::round(remap_clamp(y, self.heights, self.levels))
        }
    }

    fn seconds_in(&self, points: f32) -> f32 {
        (points.max(0.0) / self.width).powf(1.0 / self.power)
    }
}

fn segments<'p>(pad: &Pad<'p>, mut from: f32) -> Vec<Segment<'p>> {
    let stretch = pad.number("stretch");
    let mut segments = Vec::new();
    for list in ["segments", "release"].map(|field| Slot::new(pad.id, field)) {
        for index in 0..MOST_SEGMENTS {
            let Some(Value::Item { kind, .. }) = list.index(index).get(pad.patch) else { break };
            let part = |name| pad.input_at(&list.index(index).key(name));
            let number = |input: &Option<NodeInput>| input.as_ref().map(|input| pad.value(input));
            let to = part("to");
            let time = part("time").or(part("tau"));
            let shape = Shape {
                kind,
                from,
                to: number(&to).unwrap_or(from),
                bend: number(&part("bend")).unwrap_or(0.0),
            };
            let pace = shape.length_per_second() * stretch;
            let seconds = number(&time).unwrap_or(0.0) * pace;
            segments.push(Segment {
                list: list.clone(),
                index,
                shape,
                to,
                time,
                seconds,
                pace,
                across: Rangef::NOTHING,
            });
            from = shape.to;
        }
    }
    segments
}

pub fn show(ui: &Ui, pad: &mut Pad) -> Option<()> {
    let start = pad.input("start")?;
    let first = pad.value(&start);
    let mut segments = segments(pad, first);
    pad.expect_handles(segments.len());
    let surface = pad.surface(ui);
    let (scales, left) = scales(ui, pad, &segments, first);
    let mut x = left;
    let mut released = None;
    for segment in &mut segments {
        if segment.list.field == "release" && released.is_none() {
            x += HELD;
            released = Some(x);
        }
        segment.across = Rangef::new(x, x + scales.width * segment.seconds.powf(scales.power));
        x = segment.across.max;
    }
    paint(pad, &start, &segments, scales, left, released);

    let is_asked = if pad.is_large { surface.clicked() } else { surface.double_clicked() };
    if let Some(at) = surface.interact_pointer_pos().filter(|at| is_asked && at.x > left) {
        add_point(pad, &segments, scales, left, at);
    }
    for (number, segment) in (1..).zip(&segments) {
        bend_handle(ui, pad, segment, number, scales);
    }
    let is_in_view = |pad: &Pad, x: f32| !pad.is_large || pad.rect.x_range().contains(x);
    if is_in_view(pad, left)
        && let Some(to) = pad.handle(ui, "point 0", pos2(left, scales.y(first)), theme::TRIGGER)
    {
        pad.set(&start, scales.level_at(to.y));
    }
    for (number, segment) in (1..).zip(&segments) {
        if is_in_view(pad, segment.across.max) || ui.input(|input| input.pointer.any_down()) {
            point_handle(ui, pad, segment, number, scales);
        }
    }
    Some(())
}

/// Also gives where the envelope starts, which is out of view once the picture is zoomed and moved.
fn scales(ui: &Ui, pad: &Pad, segments: &[Segment], first: f32) -> (Scales, f32) {
    let mut area = pad.inner();
    let power = if pad.is_large { 1.0 } else { 0.5 };
    if pad.is_large {
        area.min.x += 44.0;
        area.max.y -= axis::HEIGHT;
    }
    let levels = Vec::from_iter(segments.iter().map(|segment| segment.shape.to).chain([first, 0.0]));
    let [low, high] = crate::plot::extremes(&levels);
    let top = if high > 1.0 {
        high * 1.2
    } else if high == 0.0 {
        1.0
    } else {
        (high * 2.0).clamp(0.05, 1.0)
    };
    let has_release = segments.iter().any(|segment| segment.list.field == "release");
    let room = area.width() * FILL - if has_release { HELD } else { 0.0 };
    let total: f32 = segments.iter().map(|segment| segment.seconds.powf(power)).sum();
    let width = room / if total > 0.0 { total.max(0.002) } else { 1.0 };
    let (levels, width) = pad.steady(ui, (Rangef::new(low * 1.2, top), width));

    let id = ui.id().with("zoom");
    let (mut zoom, mut scroll): (Zoom, Scroll) = ui.data(|data| data.get_temp(id)).unwrap_or_default();
    let whole = Rangef::new(0.0, 1.0);
    if let Some(pointer) =
        ui.ctx().pointer_hover_pos().filter(|_| pad.is_large && ui.rect_contains_pointer(pad.rect))
    {
        let (factor, pan) = ui.input(|input| scroll.read(input));
        zoom.change(
            whole,
            0.001,
            remap_clamp(pointer.x, area.x_range(), 0.0..=1.0),
            factor * factor,
            -pan.x / area.width(),
        );
        ui.data_mut(|data| data.insert_temp(id, (zoom, scroll)));
    }
    let part = zoom.within(whole);
    let scales = Scales { levels, heights: area.y_range().flip(), width: width / part.span(), power };
    (scales, area.left() - area.width() * part.min / part.span())
}

fn paint(
    pad: &Pad,
    start: &NodeInput,
    segments: &[Segment],
    scales: Scales,
    left: f32,
    released: Option<f32>,
) {
    let face = pad.tab.face(start);
    pad.level_line(scales.y(0.0));
    if pad.is_large {
        for level in [0.25, 0.5, 0.75, 1.0]
            .map(|share| travel::round_at(scales.levels.max * share, scales.levels.max, 3))
        {
            pad.painter.hline(pad.rect.x_range(), scales.y(level), (1.0, theme::PANEL));
            let at = pos2(pad.rect.left() + 4.0, scales.y(level));
            pad.painter.text(
                at,
                Align2::LEFT_CENTER,
                quantity::show(level, &face, 3),
                egui::FontId::proportional(axis::LABEL),
                theme::FAINT,
            );
        }
        // The release has an axis of its own.
        let spans = [
            Some((left, released.map_or(pad.rect.right(), |x| x - HELD))),
            released.map(|x| (x, pad.rect.right())),
        ];
        for (origin, end) in spans.into_iter().flatten() {
            let across = Rangef::new(origin.max(pad.rect.left()), end.min(pad.rect.right()));
            let seconds =
                Rangef::new(scales.seconds_in(across.min - origin), scales.seconds_in(across.max - origin));
            let time = TimeAxis { seconds, across };
            for tick in time.ticks() {
                pad.painter.vline(time.x(tick), scales.heights.flip(), (1.0, theme::PANEL));
            }
            time.paint(&pad.painter, pad.rect.with_min_y(pad.rect.bottom() - axis::HEIGHT - 2.0));
        }
    }
    if let Some(x) = released {
        pad.mark(x, "release");
    }
    let mut line = vec![pos2(left, scales.y(pad.value(start)))];
    for Segment { shape, across, .. } in segments {
        let steps = across.span().clamp(1.0, 96.0) as usize;
        // Closer together at the start, where a decay is steep.
        let parts = (0..=steps).map(|step| (step as f32 / steps as f32).powf(1.5));
        line.extend(parts.map(|part| pos2(egui::lerp(*across, part), scales.y(shape.level(part)))));
    }
    let end = line[line.len() - 1];
    line.push(pos2(pad.rect.right().max(end.x), end.y));
    pad.curve(line, scales.y(0.0), theme::TRIGGER);
    if !pad.is_large {
        pad.note(
            Align2::RIGHT_TOP,
            &quantity::format(
                travel::round(segments.iter().map(|segment| segment.seconds).sum()),
                Unit::Seconds,
            ),
        );
    }
}

fn add_point(pad: &mut Pad, segments: &[Segment], scales: Scales, left: f32, at: Pos2) {
    let level = scales.level_at(at.y);
    if let Some(segment) =
        segments.iter().find(|segment| segment.across.min < at.x && at.x < segment.across.max)
    {
        let part = remap(at.x, segment.across, 0.0..=1.0);
        let point = Point { part, seconds: part * segment.seconds / pad.number("stretch"), level };
        let Segment { index, shape: Shape { from, to, bend, .. }, .. } = *segment;
        let list = segment.list.clone();
        let kind = segment.shape.kind.to_owned();
        return pad.commands.edit("Add a point", move |patch, catalog| {
            envelope::split(patch, catalog, &list, index, Shape { kind: &kind, from, to, bend }, point)
        });
    }
    let before = segments.iter().rfind(|segment| segment.across.max <= at.x);
    let list = before.map_or(Slot::new(pad.id, "segments"), |segment| segment.list.clone());
    let seconds =
        scales.seconds_in(at.x - before.map_or(left, |segment| segment.across.max)) / pad.number("stretch");
    pad.commands
        .edit("Add a point", move |patch, catalog| envelope::append(patch, catalog, &list, level, seconds));
}

fn bend_handle(ui: &Ui, pad: &mut Pad, segment: &Segment, number: usize, scales: Scales) {
    let Shape { from, to, bend, .. } = segment.shape;
    let at = pos2(segment.across.center(), scales.y(segment.shape.level(0.5)));
    if segment.across.span() < 24.0 || (scales.y(from) - scales.y(to)).abs() < 8.0 || !pad.rect.contains(at) {
        return;
    }
    // A wire that gives a decay's `tau` would make a far shorter `time`.
    let is_wired = |time: &NodeInput| time.terms(pad.patch).iter().any(|term| time.reference(term).is_some());
    if segment.shape.kind == "Decay" && segment.time.as_ref().is_some_and(is_wired) {
        return;
    }
    let label = format!("bend {number}");
    let response = ui.interact(
        Rect::from_center_size(at, vec2(12.0, 12.0)),
        ui.id().with(&label),
        egui::Sense::CLICK | egui::Sense::DRAG,
    );
    let response = pad
        .name(response, &label)
        .on_hover_cursor(egui::CursorIcon::ResizeVertical)
        .on_hover_text("Drag up or down to bend it");
    let is_lit = response.hovered() || response.dragged();
    pad.painter.circle_filled(
        at,
        if is_lit { 4.0 } else { 2.8 },
        if is_lit { Color32::WHITE } else { theme::TRIGGER },
    );
    if let Some(pointer) = Pad::dragged_to(&response) {
        let level = remap(pointer.y, scales.heights, scales.levels);
        let slot = segment.list.index(segment.index);
        let kind = segment.shape.kind.to_owned();
        pad.commands.edit("Bend a segment", move |patch, catalog| {
            envelope::bend(patch, catalog, &slot, Shape { kind: &kind, from, to, bend }, level)
        });
    }
}

fn point_handle(ui: &Ui, pad: &mut Pad, segment: &Segment, number: usize, scales: Scales) {
    let at = pos2(segment.across.max, scales.y(segment.shape.to));
    let level = segment
        .to
        .as_ref()
        .map_or(String::new(), |to| quantity::show(segment.shape.to, &pad.tab.face(to), 3) + " after ");
    let readings = level + &quantity::format(travel::round(segment.seconds), Unit::Seconds);
    let response = pad
        .grip(ui, &format!("point {number}"), at, theme::TRIGGER)
        .on_hover_text(format!("{readings}. Right-click to remove it."));
    if response.dragged() {
        pad.note(Align2::CENTER_TOP, &readings);
    }
    if response.secondary_clicked() {
        let list = segment.list.clone();
        let index = segment.index;
        pad.commands
            .edit("Remove a point", move |patch, catalog| envelope::remove(patch, catalog, &list, index));
    }
    let Some(to) = Pad::dragged_to(&response) else { return };
    if let Some(level) = &segment.to {
        pad.set(level, scales.level_at(to.y));
    }
    if let Some(time) = &segment.time {
        pad.set(time, scales.seconds_in(to.x - segment.across.min) / segment.pace);
    }
}
