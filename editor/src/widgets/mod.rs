//! The controls that panels share.

mod choice;
pub mod fader;
pub mod icon;
mod input_menu;
mod look;
pub mod menu;
mod number;
mod scaled;
pub mod scroll;
pub mod source;
mod value;

use egui::text::{LayoutJob, TextWrapping};
use egui::{Align2, Color32, FontId, Id, Key, Painter, Rect, RichText, Sense, TextEdit, Ui, Vec2, vec2};

pub use choice::{chip, choice_menu, param_control, segmented};
pub use input_menu::{input_menu, tooltip};
pub use look::{Look, Modulation};
pub use number::{Number, NumberEdit};
pub use scaled::halves;
pub use value::ValueCell;

use crate::theme;

pub const LABEL_WIDTH: f32 = 84.0;

/// One line of text within `rect`, cut short if it does not fit.
pub fn text(painter: &Painter, rect: Rect, align: Align2, text: &str, size: f32, color: Color32) -> Rect {
    let mut job = LayoutJob::simple_singleline(text.to_owned(), font(size), color);
    job.wrap = TextWrapping::truncate_at_width(rect.width().round());
    let galley = painter.layout_job(job);
    let place = align.align_size_within_rect(galley.size(), rect);
    painter.galley(place.min, galley, color);
    place
}

pub fn text_width(painter: &Painter, text: &str, size: f32) -> f32 {
    painter.layout_no_wrap(text.to_owned(), font(size), theme::TEXT).size().x
}

/// Each size is rasterised apart, so that text is sharp at any zoom; halves keep them few.
fn font(size: f32) -> FontId {
    FontId::proportional((size * 2.0).floor() / 2.0)
}

/// The title of a part of a panel, with `actions` at its right.
pub fn section(ui: &mut Ui, title: &str, actions: impl FnOnce(&mut Ui)) {
    ui.add_space(4.0);
    ui.horizontal(|ui| {
        ui.label(
            RichText::new(title.to_uppercase())
                .size(theme::SMALL)
                .extra_letter_spacing(0.8)
                .color(theme::FAINT),
        );
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), actions);
    });
}

/// Enter presses the default one, unless another widget has the keyboard.
pub fn dialog_button(ui: &mut Ui, label: &str, is_default: bool) -> bool {
    let is_entered = is_default
        && !ui.ctx().egui_wants_keyboard_input()
        && ui.input_mut(|input| input.consume_key(egui::Modifiers::NONE, Key::Enter));
    ui.add(egui::Button::new(label).selected(is_default).min_size(vec2(76.0, 24.0))).clicked() || is_entered
}

pub fn hint(ui: &mut Ui, text: &str) {
    ui.add(
        egui::Label::new(RichText::new(text.replace('`', "")).size(theme::SMALL + 0.5).color(theme::FAINT))
            .wrap(),
    );
}

/// Takes a row of the panel and writes its label. Gives the label's response and the rest of the row.
pub fn row(ui: &mut Ui, label: &str, color: Color32) -> (egui::Response, Rect) {
    let (id, rect) = ui.allocate_space(vec2(ui.available_width(), theme::ROW));
    let (left, right) = rect.split_left_right_at_x(rect.left() + LABEL_WIDTH);
    text(ui.painter(), left.with_max_x(left.right() - 4.0), Align2::LEFT_CENTER, label, theme::FONT, color);
    (ui.interact(left, id.with("label"), Sense::CLICK), right)
}

/// Cuts a square for a button off the right of `rect`.
pub fn cut_square(rect: &mut Rect) -> Rect {
    let square = Align2::RIGHT_CENTER.align_size_within_rect(Vec2::splat(rect.height()), *rect);
    rect.max.x = square.left() - 2.0;
    square
}

/// Gives a widget the name that screen readers speak.
pub fn name(response: egui::Response, role: egui::WidgetType, label: &str) -> egui::Response {
    response.widget_info(|| egui::WidgetInfo::labeled(role, true, label));
    response
}

/// What `now` gave as the present drag of `response` began.
pub fn at_drag_start<T: Clone + Send + Sync + 'static>(
    response: &egui::Response,
    now: impl FnOnce() -> T,
) -> T {
    let id = response.id.with("at the start");
    let kept = response.ctx.data(|data| data.get_temp(id)).filter(|_| !response.drag_started());
    let value = kept.unwrap_or_else(now);
    response.ctx.data_mut(|data| data.insert_temp(id, value.clone()));
    value
}

/// A letter or a word that is switched on and off. `lit` is its colour while it is on.
pub fn toggle(ui: &Ui, rect: Rect, label: &str, shown: &str, lit: Option<Color32>) -> egui::Response {
    let response = ui.interact(rect, ui.id().with(label), Sense::CLICK);
    response.widget_info(|| egui::WidgetInfo::selected(egui::WidgetType::Button, true, lit.is_some(), label));
    ui.painter().rect_filled(
        rect,
        3,
        lit.unwrap_or(if response.hovered() { theme::LINE } else { theme::NODE }),
    );
    let ink = if lit.is_some_and(|lit| lit.intensity() > 0.5) {
        Color32::BLACK
    } else if lit.is_some() {
        theme::TEXT
    } else {
        theme::MUTED
    };
    text(ui.painter(), rect, Align2::CENTER_CENTER, shown, theme::SMALL, ink);
    response
}

/// Gives the keyboard to the [`line_edit`] with this id, with all of `text` selected.
pub fn start_typing(ctx: &egui::Context, id: Id, text: &str) {
    let mut state = egui::text_edit::TextEditState::default();
    let all = egui::text::CCursorRange::two(
        egui::text::CCursor::new(0),
        egui::text::CCursor::new(text.chars().count()),
    );
    state.cursor.set_char_range(Some(all));
    state.store(ctx, id);
    keep_draft(ctx, id, text.to_owned());
    let frame = ctx.cumulative_frame_nr();
    ctx.data_mut(|data| data.insert_temp(Id::NULL, WantsFocus { id, frame }));
    ctx.request_repaint();
}

/// The focus is taken a frame late, or the click that asked for it would take it away again.
#[derive(Clone)]
struct WantsFocus {
    id: Id,
    frame: u64,
}

fn wanting_focus(ctx: &egui::Context) -> Option<Id> {
    let wish = ctx.data(|data| data.get_temp::<WantsFocus>(Id::NULL))?;
    (ctx.cumulative_frame_nr() <= wish.frame + 1).then_some(wish.id)
}

pub fn awaits_focus(ctx: &egui::Context) -> bool {
    wanting_focus(ctx).is_some()
}

pub fn is_typing(ctx: &egui::Context, id: Id) -> bool {
    draft(ctx, id).is_some()
}

/// One whose field has left the screen is forgotten, so that it cannot land later on something else.
fn draft(ctx: &egui::Context, id: Id) -> Option<String> {
    let (text, frame) = ctx.data(|data| data.get_temp::<(String, u64)>(id))?;
    (ctx.cumulative_frame_nr() <= frame + 1).then_some(text)
}

fn keep_draft(ctx: &egui::Context, id: Id, text: String) {
    let frame = ctx.cumulative_frame_nr();
    ctx.data_mut(|data| data.insert_temp(id, (text, frame)));
}

/// A line of text that is handed over when Enter is pressed or the focus moves on, and dropped on Escape.
pub fn line_edit(ui: &mut Ui, id: Id, rect: Rect, label: &str, current: &str) -> Option<String> {
    let was_typing = is_typing(ui.ctx(), id);
    let wants_focus = wanting_focus(ui.ctx()) == Some(id);
    // A dialog that has just closed still keeps the focus from all else for a frame.
    if wants_focus && ui.memory(|memory| memory.top_modal_layer().is_some()) {
        start_typing(ui.ctx(), id, current);
        return None;
    }
    if wants_focus && !ui.input(|input| input.pointer.any_click()) {
        ui.memory_mut(|memory| memory.request_focus(id));
    }
    let mut draft = draft(ui.ctx(), id).unwrap_or_else(|| current.to_owned());
    let edit =
        TextEdit::singleline(&mut draft).id(id).margin(vec2(5.0, 0.0)).vertical_align(egui::Align::Center);
    let response = name(ui.place(rect, edit), egui::WidgetType::TextEdit, label);
    if response.has_focus() || (wants_focus && !response.lost_focus()) {
        keep_draft(ui.ctx(), id, draft);
        return None;
    }
    ui.data_mut(|data| data.remove::<(String, u64)>(id));
    // The Enter that ends it must not also press a dialog's button.
    ui.input_mut(|input| was_typing && input.consume_key(egui::Modifiers::NONE, Key::Enter));
    (was_typing && draft != current && !ui.input(|input| input.key_pressed(Key::Escape))).then_some(draft)
}
