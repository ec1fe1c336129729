//! A control that is dragged or typed in, for a constant or a per-play range.

use egui::{Color32, CursorIcon, Id, Rect, Response, Sense, Ui, WidgetInfo};
use patchcue_nodes::Field;
use patchcue_tools::edit::travel::{self, SliderTravel};

use super::look::{self, Drawing, Look, Modulation};
use crate::quantity::{self, describe};
use crate::theme;

/// The points of drag that cover a whole slider.
const TRAVEL: f32 = 400.0;
const FINE: f32 = 0.05;

/// How much of a whole travel this frame's drag covers. Right and up both raise a value.
pub fn dragged_share(response: &Response) -> f32 {
    let is_fine = response.ctx.input(|input| input.modifiers.shift);
    (response.drag_delta().x - response.drag_delta().y) / TRAVEL * if is_fine { FINE } else { 1.0 }
}

pub struct Number<'a> {
    pub id: Id,
    pub label: &'a str,
    pub field: &'a Field,
    pub look: Look,
    pub color: Color32,
    /// It is left at its default, and so is drawn fainter.
    pub is_unset: bool,
    pub modulation: Option<Modulation>,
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
        Self {
            id,
            label,
            field,
            look: Look::of(field),
            color: look::color_of(field),
            is_unset: false,
            modulation: None,
            allows_range: false,
            zoom: 1.0,
        }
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
        let text = describe(ends, self.field);
        let typing = self.id.with("typing");
        if super::is_typing(ui.ctx(), typing) {
            let line = rect.with_min_y(rect.top().max(rect.bottom() - theme::ROW * self.zoom));
            let typed = super::line_edit(ui, typing, line, self.label, &text);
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

        let reached = self.modulation.map_or(ends, |modulation| modulation.ends);
        let travel = SliderTravel::new(
            self.field,
            if reached[0].abs() > reached[1].abs() { reached[0] } else { reached[1] },
        );
        let [low, high] = ends.map(|end| travel.position(end));
        let mut drag = SliderDrag { travel, centre: (low + high) / 2.0, reach: (high - low) / 2.0 };
        if response.dragged_by(egui::PointerButton::Primary) {
            drag =
                ui.data(|data| data.get_temp(self.id)).filter(|_| !response.drag_started()).unwrap_or(drag);
            let keys = ui.input(|input| input.modifiers);
            let shift = dragged_share(&response);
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
        let drawing = Drawing {
            painter: ui.painter(),
            face: self.field,
            travel: drag.travel,
            ends,
            modulation: self.modulation,
            color: if self.is_unset { self.color.lerp_to_gamma(theme::NODE, 0.35) } else { self.color },
            ink: if self.is_unset { theme::MUTED } else { theme::TEXT },
            is_lit: response.hovered() || response.dragged(),
            zoom: self.zoom,
        };
        drawing.paint(self.look, rect);
        (response, change)
    }

    fn parse(&self, typed: &str) -> Result<[f32; 2], String> {
        let one = |text: &str| {
            let value = quantity::read(text, self.field)?;
            let min = self.field.min;
            let max = self.field.max;
            let span = || format!("{} spans {}.", self.label, describe([min, max], self.field));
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
