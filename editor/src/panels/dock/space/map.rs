//! The view from above. The listener is in the middle, and faces up. The wheel zooms.

use std::f32::consts::PI;

use egui::{
    Align2, Color32, FontId, Mesh, Painter, Pos2, Rect, Sense, Shape, Stroke, Ui, Vec2, WidgetType, vec2,
};
use patchcue_graph::{Cone, Rolloff};
use patchcue_tools::edit::travel::round_at;

use super::{CONE, RANGE, SOURCE, Scene, dragged_to, handle, metres, place, set_rolloff};
use crate::command::Commands;
use crate::tab::{Placement, Tab};
use crate::widgets::scroll::Scroll;
use crate::{axis, theme, widgets};

/// The metres from the middle to the nearest edge: at first, and at the least and most.
const FIRST_REACH: f32 = 12.0;
const REACHES: [f32; 2] = [0.5, 2e6];
/// How far the cone and the arrow are drawn, in points.
const CONE_RADIUS: f32 = 46.0;
const ARROW_LENGTH: f32 = 66.0;

struct Map {
    centre: Pos2,
    /// Points to a metre.
    scale: f32,
}

impl Map {
    fn point(&self, at: Vec2) -> Pos2 {
        self.centre + at * self.scale
    }
}

pub(super) fn show(ui: &mut Ui, rect: Rect, tab: &Tab, scene: Scene, commands: &mut Commands) {
    let ui = &mut ui.new_child(egui::UiBuilder::new().id_salt("map").max_rect(rect));
    ui.shrink_clip_rect(rect);
    let response = ui.interact(rect, ui.id().with("ground"), Sense::CLICK | Sense::DRAG);
    let response = widgets::name(response, WidgetType::Other, "view from above");
    let placement = scene.placement;
    let reach = reach(ui, rect, placement, response.dragged());
    let map = Map { centre: rect.center(), scale: rect.size().min_elem() / 2.0 / reach };
    let pressed = response.interact_pointer_pos().filter(|_| response.clicked());
    if let Some(to) = dragged_to(&response).or(pressed) {
        let at = (rect.shrink(6.0).clamp(to) - map.centre) / map.scale;
        place(
            commands,
            "Move the sound",
            Placement { at: vec2(round_at(at.x, reach, 4), round_at(at.y, reach, 4)), ..placement },
        );
    }

    let painter = ui.painter();
    painter.rect_filled(rect, 3, theme::WELL);
    paint_ground(painter, &map, rect, reach, &scene.rolloff);
    let source = map.point(placement.at);
    if placement.flies {
        let ends = [-0.5, 0.5].map(|share| map.point(placement.after(share * tab.pass_seconds()).at));
        // A dash is a shape, so only as much of the path is drawn as can be in view.
        let ends = ends
            .map(|end| source + (end - source).normalized() * source.distance(end).min(rect.size().length()));
        painter.extend(Shape::dashed_line(&ends, (1.0, SOURCE.gamma_multiply(0.7)), 5.0, 4.0));
    }
    let now = map.point(scene.now.at);
    painter.line_segment([map.centre, now], (1.0, theme::LINE));
    paint_wall(painter, map.centre, now, placement.occlusion);
    paint_listener(painter, map.centre);
    if placement.is_directed {
        paint_cone(painter, now, placement.way().angle(), scene.rolloff.cone);
    }
    if now != source {
        painter.circle_stroke(source, 6.0, (1.0, SOURCE));
    }
    painter.circle_filled(
        now,
        11.0,
        SOURCE.gamma_multiply(if tab.live.playhead.is_some() { 0.4 } else { 0.15 }),
    );
    painter.circle_filled(now, 6.0, SOURCE);
    if !rect.contains(now) {
        let way = now - map.centre;
        let edge = map.centre + way * ((rect.size() / 2.0 - Vec2::splat(6.0)) / way.abs()).min_elem();
        painter.circle_filled(edge, 3.0, SOURCE);
    }
    let dot =
        ui.interact(Rect::from_center_size(now, Vec2::splat(12.0)), ui.id().with("source"), Sense::hover());
    widgets::name(dot, WidgetType::Other, "the sound");

    if placement.flies || placement.is_directed {
        heading(ui, source, placement, commands);
    }
    if placement.is_directed && scene.is_editable && now == source {
        cone_handles(ui, source, placement.way(), scene.rolloff, commands);
    }
}

/// Follows the wheel, and keeps the sound in view when something else moves it.
fn reach(ui: &Ui, rect: Rect, placement: Placement, is_dragged: bool) -> f32 {
    let kept = ui.data(|data| data.get_temp::<(f32, Vec2, Scroll)>(ui.id()));
    let (mut reach, seen, mut scroll) = kept.unwrap_or((FIRST_REACH, Vec2::ZERO, Scroll::default()));
    if ui.rect_contains_pointer(rect) {
        let (factor, scrolled) = ui.input(|input| scroll.read(input));
        reach /= factor * (scrolled.y / 300.0).exp();
    }
    let needed = 1.15 * (placement.at.abs() * rect.size().min_elem() / rect.size()).max_elem();
    if seen != placement.at
        && !is_dragged
        && (needed > 1.15 * reach || needed < 0.1 * reach && reach > FIRST_REACH)
    {
        reach = needed.max(FIRST_REACH);
    }
    reach = reach.clamp(REACHES[0], REACHES[1]);
    ui.data_mut(|data| data.insert_temp(ui.id(), (reach, placement.at, scroll)));
    reach
}

fn paint_ground(painter: &Painter, map: &Map, rect: Rect, reach: f32, rolloff: &Rolloff) {
    let corner = rect.size().length() / 2.0;
    let grid = Stroke::new(1.0, theme::NODE);
    painter.hline(rect.x_range(), map.centre.y, grid);
    painter.vline(map.centre.x, rect.y_range(), grid);
    let decade = 10_f32.powf((reach / 2.0).log10().floor());
    let step = [5.0, 2.0, 1.0]
        .map(|digit| digit * decade)
        .into_iter()
        .find(|step| *step <= reach / 2.0)
        .unwrap_or(decade);
    let font = FontId::proportional(axis::LABEL);
    for ring in (1..).map(|ring| step * ring as f32).take_while(|ring| ring * map.scale < corner).take(24) {
        painter.circle_stroke(map.centre, ring * map.scale, grid);
        let at = map.point(vec2(ring, 0.0)) + vec2(-3.0, 2.0);
        if at.x < rect.right() {
            painter.text(at, Align2::RIGHT_TOP, metres(ring), font.clone(), theme::FAINT);
        }
    }
    painter.circle_filled(map.centre, (rolloff.near * map.scale).min(corner), RANGE.gamma_multiply(0.1));
    for (name, distance) in [("near", rolloff.near), ("far", rolloff.far)] {
        let radius = distance * map.scale;
        if radius < corner {
            painter.circle_stroke(map.centre, radius, (1.0, RANGE.gamma_multiply(0.6)));
        }
        if radius > 24.0 {
            painter.text(
                map.centre + Vec2::angled(0.75 * PI) * (radius + 3.0),
                Align2::RIGHT_TOP,
                name,
                font.clone(),
                RANGE,
            );
        }
    }
}

/// A head, with its nose and its ears.
fn paint_listener(painter: &Painter, centre: Pos2) {
    let nose = [vec2(-3.5, -6.0), vec2(0.0, -12.0), vec2(3.5, -6.0)].map(|corner| centre + corner);
    painter.add(Shape::convex_polygon(nose.into(), theme::MUTED, Stroke::NONE));
    painter.rect_filled(Rect::from_center_size(centre, vec2(20.0, 7.0)), 2, theme::FAINT);
    painter.circle_filled(centre, 7.5, theme::MUTED);
}

/// Halfway to the sound, and as thick as it is in the way.
fn paint_wall(painter: &Painter, listener: Pos2, source: Pos2, occlusion: f32) {
    if occlusion > 0.0 {
        let middle = listener.lerp(source, 0.5);
        let across = (source - listener).normalized().rot90() * 22.0;
        let color = theme::category(patchcue_nodes::Category::Effect).gamma_multiply(0.4 + 0.6 * occlusion);
        painter.line_segment([middle - across, middle + across], (1.5 + 5.0 * occlusion, color));
    }
}

fn paint_cone(painter: &Painter, tip: Pos2, angle: f32, cone: Cone) {
    const STEPS: u32 = 36;
    for (degrees, strength) in [(cone.outer, 0.1), (cone.inner, 0.22)] {
        let mut fan = Mesh::default();
        let color: Color32 = CONE.gamma_multiply(strength);
        fan.colored_vertex(tip, color);
        for step in 0..=STEPS {
            let turn = degrees.to_radians() * (step as f32 / STEPS as f32 - 0.5);
            fan.colored_vertex(tip + Vec2::angled(angle + turn) * CONE_RADIUS, color);
        }
        (1..=STEPS).for_each(|step| fan.add_triangle(0, step, step + 1));
        painter.add(fan);
    }
}

fn heading(ui: &Ui, source: Pos2, placement: Placement, commands: &mut Commands) {
    let way = placement.way();
    let end = source + way * ARROW_LENGTH;
    ui.painter().line_segment([source + way * 11.0, end], (1.0, SOURCE));
    if let Some(to) = handle(ui, end, "heading handle", "The way that it faces and flies", 4.5, SOURCE) {
        let heading = (to.x - source.x).atan2(source.y - to.y).to_degrees().round();
        place(commands, "Turn the sound", Placement { heading, ..placement });
    }
}

/// One handle is on each side, so that they stay apart when the two angles meet.
fn cone_handles(ui: &Ui, tip: Pos2, way: Vec2, rolloff: Rolloff, commands: &mut Commands) {
    let cone = rolloff.cone;
    let edge = |label, tip_text, degrees: f32, side: f32| {
        let at = tip + Vec2::angled(way.angle() + side * degrees.to_radians() / 2.0) * CONE_RADIUS;
        let to = handle(ui, at, label, tip_text, 3.5, CONE)?;
        Some((2.0 * (to - tip).normalized().dot(way).clamp(-1.0, 1.0).acos().to_degrees()).round())
    };
    if let Some(inner) = edge("inner angle handle", "Within this it has its full level", cone.inner, -1.0) {
        set_rolloff(commands, Rolloff { cone: Cone { inner: inner.min(cone.outer), ..cone }, ..rolloff });
    }
    if let Some(outer) = edge("outer angle handle", "Outside this it is quietest", cone.outer, 1.0) {
        set_rolloff(commands, Rolloff { cone: Cone { outer: outer.max(cone.inner), ..cone }, ..rolloff });
    }
}
