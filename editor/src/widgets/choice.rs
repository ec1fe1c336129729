//! Controls that pick one of some names.

use egui::{Align2, Color32, Id, Popup, Rect, Response, Sense, Ui, WidgetType};
use patchcue_graph::Param;
use patchcue_tools::edit::params;

use super::Number;
use crate::theme;

pub fn chip(ui: &Ui, id: Id, rect: Rect, zoom: f32, label: &str, text: &str, color: Color32) -> Response {
    let response = super::name(ui.interact(rect, id, Sense::CLICK), WidgetType::ComboBox, label);
    let fill = match (color == theme::TEXT, response.hovered()) {
        (true, true) => theme::LINE,
        (true, false) => theme::RAISED,
        (false, _) => theme::WELL.lerp_to_gamma(color, 0.12),
    };
    ui.painter().rect_filled(rect, 3.0 * zoom, fill);
    super::text(ui.painter(), rect, Align2::CENTER_CENTER, text, super::look::font_for(rect, zoom), color);
    response
}

pub fn choice_menu<'n>(
    ui: &Ui,
    button: &Response,
    chosen: &str,
    names: impl Iterator<Item = &'n str>,
) -> Option<(usize, &'n str)> {
    let rect = button.rect;
    let mut picked = None;
    let tip = rect.right_center() - egui::vec2(rect.height() * 0.4, 0.0);
    let arrow =
        [(-0.16, -0.08), (0.16, -0.08), (0.0, 0.12)].map(|(x, y)| tip + egui::vec2(x, y) * rect.height());
    ui.painter().add(egui::Shape::convex_polygon(arrow.into(), theme::FAINT, egui::Stroke::NONE));
    Popup::menu(button).id(button.id.with("choices")).width(rect.width()).show(|ui| {
        egui::ScrollArea::vertical().max_height(360.0).show(ui, |ui| {
            for (index, name) in names.enumerate() {
                if ui.selectable_label(name == chosen, name).clicked() {
                    picked = Some((index, name));
                }
            }
        });
    });
    picked
}

/// A slider or a list of choices for a parameter. Gives the new value.
pub fn param_control(
    ui: &mut Ui,
    id: Id,
    rect: Rect,
    label: &str,
    param: &Param,
    value: f32,
    color: Color32,
) -> Option<f32> {
    let Some(chosen) = param.choices.get(value as usize).or(param.choices.first()) else {
        let field = params::describe(param);
        return Number { color, ..Number::new(id, label, &field) }.edit(ui, rect, value);
    };
    let response = chip(ui, id, rect, 1.0, label, chosen, theme::TEXT);
    choice_menu(ui, &response, chosen, param.choices.iter().map(String::as_str))
        .map(|(index, _)| index as f32)
}

/// All the names side by side, if there is room for that. Gives the one that was clicked, if any.
pub fn segmented<'n>(
    ui: &Ui,
    rect: Rect,
    label: &str,
    chosen: &str,
    names: &[&'n str],
) -> Option<Option<&'n str>> {
    let widths = Vec::from_iter(names.iter().map(|name| super::text_width(ui.painter(), name, theme::SMALL)));
    let padding = (rect.width() - widths.iter().sum::<f32>()) / names.len() as f32;
    if padding < 9.0 {
        return None;
    }
    let mut left = rect.left();
    let mut picked = None;
    for (&name, width) in names.iter().zip(widths) {
        let part = Rect::from_x_y_ranges(left..=left + width + padding - 1.0, rect.y_range());
        left = part.right() + 1.0;
        let lit = (name == chosen).then(|| ui.visuals().selection.bg_fill);
        if super::toggle(ui, part, &format!("{label} {name}"), name, lit).clicked() {
            picked = Some(name);
        }
    }
    Some(picked)
}
