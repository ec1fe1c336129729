//! The lanes in which parameters are swept: click to add a point, drag one, and right-click to remove it.

use egui::{
    Align2, Color32, Pos2, Rangef, Rect, Sense, Ui, Vec2, WidgetType, pos2, remap, remap_clamp, vec2,
};
use patchcue_graph::Param;
use patchcue_tools::edit::travel;

use crate::axis::TimeAxis;
use crate::command::Commands;
use crate::tab::{Lane, Tab};
use crate::widgets::icon::Icon;
use crate::{theme, widgets};

pub const LANE_HEIGHT: f32 = 48.0;

pub fn show(ui: &Ui, tab: &Tab, commands: &mut Commands, time: TimeAxis, rect: Rect) {
    for (row, (name, lane)) in tab.audition.trial.lanes.iter().enumerate() {
        let Some((index, _, param)) = tab.game_params().get_full(name) else { continue };
        let row = Rect::from_min_size(
            rect.min + vec2(0.0, LANE_HEIGHT * row as f32),
            vec2(rect.width(), LANE_HEIGHT),
        );
        let (side, plot) = super::split_row(row, time);
        let color = theme::param(index);
        ui.painter().rect_filled(side, 3, theme::PANEL.lerp_to_gamma(color, 0.08));
        let inner = side.shrink2(vec2(8.0, 2.0));
        widgets::text(ui.painter(), inner, Align2::LEFT_CENTER, &format!("{name} sweep"), theme::FONT, color);
        for (align, end) in [(Align2::RIGHT_TOP, param.max), (Align2::RIGHT_BOTTOM, param.min)] {
            widgets::text(ui.painter(), inner, align, &end.to_string(), 10.0, theme::FAINT);
        }
        let close = Rect::from_center_size(side.right_center() - vec2(56.0, 0.0), Vec2::splat(theme::ROW));
        if Icon::Cross.button_at(ui, ui.id(), close, &format!("Stop sweeping {name}"), None).clicked() {
            let name = name.clone();
            commands.change(move |tab| tab.toggle_sweep(&name));
        }
        if let Some(new) = edit(ui, (name, param), lane, time, plot, color) {
            let name = name.clone();
            commands.change_trial("Draw a sweep", move |trial| drop(trial.lanes.insert(name, new)));
        }
    }
}

/// Gives the lane as it was changed.
fn edit(
    ui: &Ui,
    (name, param): (&str, &Param),
    lane: &Lane,
    time: TimeAxis,
    plot: Rect,
    color: Color32,
) -> Option<Lane> {
    let painter = ui.painter_at(plot);
    painter.rect_filled(plot, 3, theme::WELL);
    let values = Rangef::new(param.min, param.max.max(param.min.next_up()));
    let heights = plot.y_range().shrink(6.0).flip();
    let place = |[seconds, value]: [f32; 2]| pos2(time.x(seconds), remap(value, values, heights));
    let point_at = |at: Pos2, times: Rangef| {
        let value = travel::round_at(remap_clamp(at.y, heights, values), values.span(), 3);
        [travel::round_at(time.seconds_at(at.x), 1.0, 4).max(times.min).min(times.max), values.clamp(value)]
    };
    let ends = [time.seconds.min.min(0.0), time.seconds.max.max(lane.end())]
        .map(|seconds| [seconds, lane.at(seconds)]);
    let line = Vec::from_iter([ends[0]].iter().chain(&lane.0).chain(&ends[1..]).copied().map(place));
    painter.line(line, (1.6, color));

    let mut new = lane.clone();
    let surface = ui.interact(plot, ui.id().with(("lane", name)), Sense::CLICK);
    let surface = widgets::name(surface, WidgetType::Other, &format!("lane of {name}"));
    if let Some(at) = surface.interact_pointer_pos().filter(|_| surface.clicked()) {
        let point = point_at(at, Rangef::new(0.0, Lane::MOST_SECONDS));
        new.0.insert(lane.0.partition_point(|[seconds, _]| *seconds < point[0]), point);
    }
    for (index, &point) in lane.0.iter().enumerate() {
        let id = ui.id().with((name, index));
        if !plot.expand(1.0).contains(place(point)) && !ui.ctx().is_being_dragged(id) {
            continue;
        }
        let at = plot.shrink(4.0).clamp(place(point));
        let grip = ui.interact(Rect::from_center_size(at, Vec2::splat(13.0)), id, Sense::CLICK | Sense::DRAG);
        let grip = widgets::name(grip, WidgetType::Other, &format!("{name} point {}", index + 1));
        let grip = grip.on_hover_text(format!("{} at {} s. Right-click to remove it.", point[1], point[0]));
        painter.circle(
            at,
            4.0,
            if grip.hovered() || grip.dragged() { Color32::WHITE } else { theme::WELL },
            (1.5, color),
        );
        if grip.secondary_clicked() && lane.0.len() > 1 {
            new.0.remove(index);
        } else if let Some(to) = grip.interact_pointer_pos().filter(|_| grip.drag_delta() != Vec2::ZERO) {
            let earliest = index.checked_sub(1).map_or(0.0, |before| lane.0[before][0]);
            let latest = lane.0.get(index + 1).map_or(Lane::MOST_SECONDS, |next| next[0]);
            new.0[index] = point_at(to, Rangef::new(earliest, latest));
        }
    }
    (new != *lane).then_some(new)
}
