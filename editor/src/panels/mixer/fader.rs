//! A strip's fader and its meter, on one scale of decibels.

use egui::{Align2, Color32, CursorIcon, Id, Rangef, Rect, Sense, Ui, WidgetInfo, lerp, pos2, vec2};
use patchcue_tools::analysis::decibels;
use patchcue_tools::edit::travel::round_at;

use crate::theme;
use crate::widgets::{self, NumberEdit};

const TOP_DECIBELS: f32 = 12.0;
const BOTTOM_DECIBELS: f32 = -80.0;
const MARKS: [f32; 9] = [12.0, 6.0, 0.0, -6.0, -12.0, -20.0, -30.0, -40.0, -60.0];
/// A drag comes to rest at 0 dB from this near.
const DETENT_DECIBELS: f32 = 0.2;
const FINE: f32 = 0.1;
/// How long a meter's highest mark stays, in seconds.
const HOLD: f64 = 1.2;
/// How fast a meter falls, in decibels a second.
const FALL: f32 = 40.0;

/// From 0 at the bottom to 1 at the top. Like a desk's, it gives most room to the levels near 0 dB.
fn position(decibels: f32) -> f32 {
    egui::remap_clamp(decibels.max(BOTTOM_DECIBELS), BOTTOM_DECIBELS..=TOP_DECIBELS, 0.0..=1.0).powi(2)
}

fn gain_at(position: f32) -> f32 {
    let decibels = lerp(BOTTOM_DECIBELS..=TOP_DECIBELS, position.sqrt());
    let gain = 10_f32.powf((decibels * 10.0).round() / 200.0);
    match position {
        0.0 => 0.0,
        _ if decibels.abs() < DETENT_DECIBELS => 1.0,
        _ => round_at(gain, gain, 3),
    }
}

/// Where the scale lies within the room of a fader and its meter.
fn travel(rect: Rect) -> Rangef {
    rect.y_range().shrink(12.0)
}

fn y(rect: Rect, decibels: f32) -> f32 {
    lerp(travel(rect).flip(), position(decibels))
}

pub fn fader(ui: &Ui, rect: Rect, label: &str, gain: f32, color: Color32) -> Option<NumberEdit> {
    let id = Id::new(label);
    let track = rect.left() + 20.0;
    let grip = Rect::from_x_y_ranges(Rangef::point(track).expand(16.0), rect.y_range());
    let response =
        ui.interact(grip, id, Sense::CLICK | Sense::DRAG).on_hover_cursor(CursorIcon::ResizeVertical);
    response.widget_info(|| WidgetInfo::slider(true, gain.into(), label));
    let held = ui.input(|input| input.modifiers);
    let mut change =
        (response.double_clicked() || response.clicked() && held.command).then_some(NumberEdit::Reset);
    if response.dragged_by(egui::PointerButton::Primary) {
        // Kept apart from the gain, whose rounding would swallow a slow drag.
        let kept = ui.data(|data| data.get_temp(id)).filter(|_| !response.drag_started());
        let moved = -response.drag_delta().y / travel(rect).span() * if held.shift { FINE } else { 1.0 };
        let now = kept.unwrap_or(position(decibels(gain))) + moved;
        ui.data_mut(|data| data.insert_temp(id, now));
        change = (moved != 0.0).then(|| NumberEdit::Set([gain_at(now.clamp(0.0, 1.0)); 2]));
    }

    let painter = ui.painter();
    let mut last_label = f32::MIN;
    for mark in MARKS {
        let y = y(rect, mark);
        let ink = if mark == 0.0 { theme::MUTED } else { theme::FAINT };
        painter.hline(
            Rangef::point(track).expand(9.0),
            y,
            (1.0, if mark == 0.0 { theme::FAINT } else { theme::LINE }),
        );
        if y - last_label >= 11.0 {
            let place = Rect::from_min_max(pos2(track + 12.0, y - 6.0), pos2(rect.right() - 19.0, y + 6.0));
            widgets::text(painter, place, Align2::RIGHT_CENTER, &mark.to_string(), 9.5, ink);
            last_label = y;
        }
    }
    painter.rect_filled(
        Rect::from_x_y_ranges(Rangef::point(track).expand(2.0), travel(rect)),
        2,
        theme::WELL,
    );
    let cap = Rect::from_center_size(pos2(track, y(rect, decibels(gain))), vec2(24.0, 22.0));
    let is_lit = response.hovered() || response.dragged();
    painter.rect_filled(cap.translate(vec2(0.0, 2.0)), 3, Color32::from_black_alpha(70));
    painter.rect_filled(cap, 3, theme::LINE.lerp_to_gamma(color, if is_lit { 0.45 } else { 0.28 }));
    painter.hline(cap.x_range().shrink(3.0), cap.center().y, (2.0, color));
    change
}

/// Marks the level that snapshots have put a bus at, beside its fader.
pub fn mark(ui: &Ui, rect: Rect, label: &str, gain: f32, color: Color32) {
    let tip = pos2(rect.left() + 7.0, y(rect, decibels(gain)));
    let corners = vec![tip + vec2(-8.0, -5.0), tip, tip + vec2(-8.0, 5.0)];
    let response = ui.interact(Rect::from_points(&corners), Id::new(label), Sense::hover());
    response.widget_info(|| WidgetInfo::slider(false, gain.into(), label));
    ui.painter().add(egui::Shape::convex_polygon(corners, color, egui::Stroke::NONE));
}

/// What a meter shows, in decibels.
#[derive(Clone, Copy)]
struct Needle {
    level: f32,
    highest: f32,
    highest_at: f64,
    drawn_at: f64,
}

pub fn meter(ui: &Ui, rect: Rect, label: &str, peak: f32) {
    let id = Id::new(label);
    let now = ui.input(|input| input.time);
    let rest = Needle { level: BOTTOM_DECIBELS, highest: BOTTOM_DECIBELS, highest_at: now, drawn_at: now };
    let mut needle = ui.data(|data| data.get_temp(id)).unwrap_or(rest);
    needle.level =
        decibels(peak).max(needle.level - FALL * (now - needle.drawn_at) as f32).max(BOTTOM_DECIBELS);
    needle.drawn_at = now;
    if needle.level >= needle.highest || now > needle.highest_at + HOLD {
        needle.highest = needle.level;
        needle.highest_at = now;
    }
    ui.data_mut(|data| data.insert_temp(id, needle));

    let well = Rect::from_x_y_ranges(rect.right() - 14.0..=rect.right() - 2.0, travel(rect));
    ui.interact(well, id, Sense::hover()).widget_info(|| WidgetInfo::slider(false, peak.into(), label));
    let painter = ui.painter();
    painter.rect_filled(well.expand(1.0), 2, theme::WELL);
    let zones = [
        (BOTTOM_DECIBELS, -6.0, theme::ACCENT),
        (-6.0, 0.0, theme::WARNING),
        (0.0, TOP_DECIBELS, theme::ERROR),
    ];
    for (from, to, color) in zones {
        if needle.level > from {
            painter.rect_filled(
                Rect::from_x_y_ranges(well.x_range(), y(rect, needle.level.min(to))..=y(rect, from)),
                0,
                color,
            );
        }
        if needle.highest > from && (needle.highest <= to || to == TOP_DECIBELS) {
            painter.hline(well.x_range(), y(rect, needle.highest), (1.5, color));
            ui.ctx().request_repaint_after_secs(0.03);
        }
    }
}
