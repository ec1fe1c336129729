//! The level at each distance, as the runtime works it out. Its handles are the patch's `near` and `far`.

use egui::{
    Align2, FontId, Mesh, Painter, Pos2, Rangef, Rect, Sense, Ui, WidgetType, pos2, remap, remap_clamp, vec2,
};
use patchcue_graph::{Falloff, Rolloff};
use patchcue_tools::analysis::decibels;
use patchcue_tools::edit::travel::{self, round_at};

use super::{RANGE, SOURCE, Scene, dragged_to, handle, metres, place, set_rolloff};
use crate::command::Commands;
use crate::tab::Placement;
use crate::{axis, theme, widgets};

const FLOOR_DECIBELS: f32 = -60.0;
const LEAST_METRES: f32 = 0.01;
const MOST_METRES: f32 = 1e6;
/// `far` stays at least this many times as far as `near`.
const LEAST_RATIO: f32 = 1.05;

struct Plot {
    rect: Rect,
    /// The logarithms of its distances.
    decades: Rangef,
}

impl Plot {
    fn x(&self, metres: f32) -> f32 {
        remap_clamp(metres.max(1e-6).log10(), self.decades, self.rect.x_range())
    }

    fn y(&self, decibels: f32) -> f32 {
        remap_clamp(decibels.max(FLOOR_DECIBELS), FLOOR_DECIBELS..=0.0, self.rect.y_range().flip())
    }

    fn metres_at(&self, x: f32) -> f32 {
        10_f32.powf(remap(x, self.rect.x_range(), self.decades)).clamp(LEAST_METRES, MOST_METRES)
    }
}

pub(super) fn show(ui: &mut Ui, whole: Rect, scene: Scene, commands: &mut Commands) {
    let ui = &mut ui.new_child(egui::UiBuilder::new().id_salt("curve").max_rect(whole));
    let rolloff = scene.rolloff;
    let (top, well) = whole.split_top_bottom_at_y(whole.top() + theme::ROW + 4.0);
    let names = Falloff::NAMED.map(|(name, _)| name);
    let picked =
        widgets::segmented(ui, top.with_max_y(top.bottom() - 4.0), "falloff", rolloff.curve.name(), &names);
    if let Some((_, curve)) = Falloff::NAMED.into_iter().find(|(name, _)| picked == Some(Some(name))) {
        set_rolloff(commands, Rolloff { curve, ..rolloff });
    }

    // The axis holds still while anything is dragged along it.
    let kept = ui.data(|data| data.get_temp(ui.id())).filter(|_| ui.input(|input| input.pointer.any_down()));
    let logarithm = |metres: f32| metres.clamp(LEAST_METRES, MOST_METRES).log10();
    let decades = kept.unwrap_or(Rangef::new(
        logarithm(rolloff.near) - 0.5,
        logarithm(rolloff.far.max(rolloff.near)) + 0.35,
    ));
    ui.data_mut(|data| data.insert_temp(ui.id(), decades));
    let rect = Rect::from_min_max(well.min + vec2(26.0, 26.0), well.max - vec2(8.0, axis::HEIGHT + 6.0));
    let plot = Plot { rect, decades };

    let response = ui.interact(well, ui.id().with("plot"), Sense::CLICK | Sense::DRAG);
    let response = widgets::name(response, WidgetType::Other, "level by distance");
    if let Some(to) = dragged_to(&response).or(response.interact_pointer_pos().filter(|_| response.clicked()))
    {
        place(commands, "Move the sound", scene.placement.at_distance(travel::round(plot.metres_at(to.x))));
    }
    let painter = &ui.painter_at(well);
    painter.rect_filled(well, 3, theme::WELL);
    paint_axes(painter, &plot);
    paint_curve(painter, &plot, &rolloff);

    let level = decibels(scene.now.gain(&rolloff));
    let at = pos2(plot.x(scene.now.distance()), plot.y(level));
    painter.vline(at.x, rect.y_range(), (1.0, SOURCE.gamma_multiply(0.4)));
    painter.circle_filled(at, 4.5, SOURCE);
    let level = if level.is_finite() { format!("{:.1} dB", level + 0.0) } else { "silent".into() };
    let text = format!("{level} at {}", metres(scene.now.distance()));
    let written =
        widgets::text(painter, well.shrink2(vec2(8.0, 4.0)), Align2::RIGHT_TOP, &text, theme::FONT, SOURCE);
    widgets::name(ui.interact(written, ui.id().with("readout"), Sense::hover()), WidgetType::Label, &text);

    if scene.is_editable {
        let end = |at: Pos2, label, tip| {
            let metres = plot.metres_at(handle(ui, at, label, tip, 4.5, RANGE)?.x);
            Some(round_at(metres, metres, 2))
        };
        if let Some(near) =
            end(pos2(plot.x(rolloff.near), rect.top()), "near handle", "Within this it has its full level")
        {
            set_rolloff(
                commands,
                Rolloff { near: near.min(travel::round(rolloff.far / LEAST_RATIO)), ..rolloff },
            );
        }
        if let Some(far) =
            end(pos2(plot.x(rolloff.far), rect.bottom()), "far handle", "Beyond this it is silent")
        {
            set_rolloff(
                commands,
                Rolloff { far: far.max(travel::round(rolloff.near * LEAST_RATIO)), ..rolloff },
            );
        }
    }
}

fn paint_axes(painter: &Painter, plot: &Plot) {
    let font = FontId::proportional(axis::LABEL);
    let rect = plot.rect;
    for level in (0..=5).map(|step| -12.0 * step as f32) {
        painter.hline(rect.x_range(), plot.y(level), (1.0, theme::NODE));
        painter.text(
            pos2(rect.left() - 4.0, plot.y(level)),
            Align2::RIGHT_CENTER,
            level + 0.0,
            font.clone(),
            theme::FAINT,
        );
    }
    for decade in plot.decades.min.floor() as i32..=plot.decades.max as i32 {
        for digit in [1.0, 2.0, 5.0] {
            let distance = digit * 10_f32.powi(decade);
            if !plot.decades.contains(distance.log10()) {
                continue;
            }
            painter.vline(plot.x(distance), rect.y_range(), (1.0, theme::NODE));
            if digit == 1.0 || rect.width() / plot.decades.span() > 120.0 {
                let at = pos2(plot.x(distance), rect.bottom() + 5.0);
                painter.text(at, Align2::CENTER_TOP, metres(distance), font.clone(), theme::FAINT);
            }
        }
    }
}

fn paint_curve(painter: &Painter, plot: &Plot, rolloff: &Rolloff) {
    let rect = plot.rect;
    let point = |step: u32| {
        let x = rect.left() + step as f32;
        pos2(x, plot.y(decibels(Placement::default().at_distance(plot.metres_at(x)).gain(rolloff))))
    };
    let points = Vec::from_iter((0..=rect.width() as u32).map(point));
    let mut fill = Mesh::default();
    for (step, point) in (0..).zip(&points) {
        fill.colored_vertex(*point, RANGE.gamma_multiply(0.12));
        fill.colored_vertex(pos2(point.x, rect.bottom()), RANGE.gamma_multiply(0.12));
        if step > 0 {
            fill.add_triangle(2 * step - 2, 2 * step - 1, 2 * step);
            fill.add_triangle(2 * step - 1, 2 * step, 2 * step + 1);
        }
    }
    painter.add(fill);
    painter.line(points, (1.5, RANGE));
}
