//! A slider that is also a text field, for a constant or a per-play range.

use egui::{Align2, Color32, CursorIcon, Id, Rect, Response, Sense, Ui, WidgetInfo};
use patchcue_nodes::{Field, Unit};
use patchcue_tools::edit::travel::{self, SliderTravel};

use crate::quantity;
use crate::theme;

/// The points of drag that cover a whole slider.
const TRAVEL: f32 = 400.0;
const FINE: f32 = 0.05;

pub struct Number<'a> {
    pub id: Id,
    pub label: &'a str,
    pub field: &'a Field,
    pub color: Color32,
    pub allows_range: bool,
    pub zoom: f32,
}

pub enum NumberEdit {
    /// The two ends of a range, which are equal for a constant.
    Set([f32; 2]),
    Reset,
}

/// Kept apart from the value, whose rounding would swallow a slow drag.
#[derive(Clone, Copy)]
struct SliderDrag {
    travel: SliderTravel,
    centre: f32,
    reach: f32,
}

impl<'a> Number<'a> {
    pub fn new(id: Id, label: &'a str, field: &'a Field) -> Self {
        Self { id, label, field, color: theme::ACCENT, allows_range: false, zoom: 1.0 }
    }

    /// For a plain number. Gives the new one.
    pub fn edit(&self, ui: &mut Ui, rect: Rect, value: f32) -> Option<f32> {
        let (response, change) = self.show(ui, rect, [value; 2]);
        if !self.field.doc.is_empty() {
            response.on_hover_text(self.field.doc);
        }
        Some(match change? {
            NumberEdit::Set([value, _]) => value,
            NumberEdit::Reset => self.field.default,
        })
    }

    pub fn show(&self, ui: &mut Ui, rect: Rect, ends: [f32; 2]) -> (Response, Option<NumberEdit>) {
        let text = describe(ends, self.field.unit);
        let typing = self.id.with("typing");
        if super::is_typing(ui.ctx(), typing) {
            let typed = super::line_edit(ui, typing, rect, self.label, &text);
            let ends = typed.and_then(|typed| {
                self.parse(&typed).map_err(|why| crate::notice::refuse(ui.ctx(), why)).ok()
            });
            return (ui.interact(rect, self.id, Sense::hover()), ends.map(NumberEdit::Set));
        }
        let response =
            ui.interact(rect, self.id, Sense::click_and_drag()).on_hover_cursor(CursorIcon::ResizeHorizontal);
        response.widget_info(|| WidgetInfo {
            current_text_value: Some(text.clone()),
            ..WidgetInfo::slider(true, ends[0].into(), self.label)
        });
        let mut change = None;
        if response.clicked() && ui.input(|input| input.modifiers.command) {
            change = Some(NumberEdit::Reset);
        } else if response.clicked() || response.gained_focus() {
            super::start_typing(ui.ctx(), typing, &text);
        }

        let travel =
            SliderTravel::new(self.field, if ends[0].abs() > ends[1].abs() { ends[0] } else { ends[1] });
        let [low, high] = ends.map(|end| travel.position(end));
        let mut drag = SliderDrag { travel, centre: (low + high) / 2.0, reach: (high - low) / 2.0 };
        if response.dragged_by(egui::PointerButton::Primary) {
            drag =
                ui.data(|data| data.get_temp(self.id)).filter(|_| !response.drag_started()).unwrap_or(drag);
            let keys = ui.input(|input| input.modifiers);
            let shift = response.drag_delta().x / TRAVEL * if keys.shift { FINE } else { 1.0 };
            if keys.alt && self.allows_range {
                drag.reach = (drag.reach + shift / 2.0).clamp(0.0, 1.0);
            } else {
                drag.centre = (drag.centre + shift).clamp(0.0, 1.0);
            }
            let end = |side: f32| {
                drag.travel.value_within(drag.centre + side * drag.reach, if keys.shift { 4 } else { 3 })
            };
            change = (shift != 0.0).then(|| NumberEdit::Set([end(-1.0), end(1.0)]));
            ui.data_mut(|data| data.insert_temp(self.id, drag));
        }
        self.paint(ui, &response, drag.travel, ends, &text);
        (response, change)
    }

    fn paint(&self, ui: &Ui, response: &Response, travel: SliderTravel, ends: [f32; 2], text: &str) {
        let rect = response.rect;
        let is_range = ends[0] != ends[1];
        let x = |value| rect.left() + rect.width() * travel.position(value);
        let from = x(if is_range { ends[0] } else { 0.0 });
        let to = x(ends[1]);
        let color = if is_range { theme::RANDOM } else { self.color };
        let strength = if response.hovered() || response.dragged() { 0.34 } else { 0.2 };
        let radius = 3.0 * self.zoom;
        ui.painter().rect_filled(rect, radius, theme::WELL);
        let bar = Rect::from_x_y_ranges(from.min(to)..=from.max(to), rect.y_range());
        ui.painter().rect_filled(bar, radius, theme::WELL.lerp_to_gamma(color, strength));
        let ink = match color {
            theme::FAINT => theme::MUTED,
            theme::RANDOM => theme::RANDOM.lerp_to_gamma(theme::TEXT, 0.4),
            _ => theme::TEXT,
        };
        let size = font_for(rect, self.zoom);
        let fits = |text: &str| super::text_width(ui.painter(), text, size) <= rect.width() - 2.0;
        let short = (!is_range && !fits(text)).then(|| {
            let [rounded, tight, bare] = quantity::abbreviations(ends[0], self.field.unit);
            [rounded, tight].into_iter().find(|text| fits(text)).unwrap_or(bare)
        });
        super::text(ui.painter(), rect, Align2::CENTER_CENTER, short.as_deref().unwrap_or(text), size, ink);
    }

    fn parse(&self, typed: &str) -> Result<[f32; 2], String> {
        let one = |text: &str| {
            let value = quantity::parse(text, self.field.unit)?;
            let min = self.field.min;
            let max = self.field.max;
            let span = || format!("{} spans {}.", self.label, describe([min, max], self.field.unit));
            (min..=max).contains(&value).then(|| travel::fit(self.field, value)).ok_or_else(span)
        };
        match typed.split_once("to").or_else(|| typed.split_once("..")).filter(|_| self.allows_range) {
            None => one(typed).map(|value| [value; 2]),
            Some((low, high)) => {
                // In "20 to 50 ms" the unit is that of both.
                let unit = &high[high.trim_end_matches(|c: char| !c.is_ascii_digit()).len()..];
                let is_bare = low.trim_end().ends_with(|c: char| c.is_ascii_digit());
                let low = one(&format!("{low}{}", if is_bare { unit } else { "" }))?;
                let high = one(high)?;
                Ok([low.min(high), low.max(high)])
            }
        }
    }
}

/// A node's rows are lower than a panel's.
pub fn font_for(rect: Rect, zoom: f32) -> f32 {
    zoom * if rect.height() < (theme::ROW - 1.0) * zoom { theme::SMALL } else { theme::FONT }
}

fn describe(ends: [f32; 2], unit: Unit) -> String {
    let [low, high] = ends.map(|end| quantity::format(end, unit));
    match (low.split_once(' '), high.split_once(' ')) {
        _ if ends[0] == ends[1] => high,
        (Some((number, a)), Some((_, b))) if a == b => format!("{number} to {high}"),
        _ => format!("{low} to {high}"),
    }
}
