//! Parameters and wires as things to point at, and to drop on a value.

use egui::{
    Align2, Color32, Context, DragAndDrop, FontId, Id, LayerId, Order, Rect, Response, Sense, StrokeKind, Ui,
    WidgetType, vec2,
};
use patchcue_tools::edit::NodeInput;

use crate::command::Commands;
use crate::tab::{Plug, Tab, modulation};
use crate::theme;

/// What is being dragged: a `$name`, or a wire that has left the canvas.
pub struct Source(pub String);

fn pointed_id() -> Id {
    Id::new("pointed source")
}

pub fn point_at(ctx: &Context, wire: &str) {
    ctx.data_mut(|data| data.insert_temp(pointed_id(), wire.to_owned()));
}

pub fn point_on_hover(response: &Response, wire: &str) {
    if response.hovered() || response.dragged() {
        point_at(&response.ctx, wire);
    }
}

/// What was pointed at during this frame.
pub fn take_pointed(ctx: &Context) -> Option<String> {
    ctx.data_mut(|data| data.remove_temp(pointed_id()))
}

/// A parameter's name in its colour, which can be dragged onto a value.
pub fn handle(ui: &Ui, rect: Rect, name: &str, color: Color32) -> Response {
    let wire = format!("${name}");
    let response = ui.interact(rect, ui.id().with(&wire), Sense::CLICK | Sense::DRAG);
    let response = super::name(response, WidgetType::Button, &format!("parameter {name}"))
        .on_hover_cursor(egui::CursorIcon::Grab);
    response.dnd_set_drag_payload(Source(wire.clone()));
    point_on_hover(&response, &wire);
    ui.painter().rect_filled(
        rect,
        10,
        theme::PANEL.lerp_to_gamma(color, if response.hovered() { 0.3 } else { 0.14 }),
    );
    let dot = rect.left_center() + vec2(10.0, 0.0);
    ui.painter().circle_filled(dot, 3.5, color);
    super::text(
        ui.painter(),
        rect.with_min_x(dot.x + 8.0),
        Align2::LEFT_CENTER,
        name,
        theme::FONT,
        color.lerp_to_gamma(theme::TEXT, 0.4),
    );
    if let Some(pointer) = response.interact_pointer_pos().filter(|_| response.dragged()) {
        let above = ui.ctx().layer_painter(LayerId::new(Order::Tooltip, response.id));
        above.line_segment([dot, pointer], (1.5, color));
        above.circle_filled(pointer, 4.5, color);
        above.text(
            pointer + vec2(12.0, 12.0),
            Align2::LEFT_TOP,
            name,
            FontId::proportional(theme::FONT),
            color,
        );
    }
    response.on_hover_text("Drag it onto any value to modulate that. Double-click to rename it.")
}

/// Lights a value that the pointed source moves, and lets a dragged one be dropped on it.
pub fn offer(ui: &Ui, tab: &Tab, commands: &mut Commands, rect: Rect, input: &NodeInput) {
    let Some(pointed) = &tab.pointed else { return };
    let outline = |width: f32, color| ui.painter().rect_stroke(rect, 3, (width, color), StrokeKind::Outside);
    if pointed.moves(&tab.patch, input) {
        outline(1.5, pointed.color);
    }
    let Some(dragged) = DragAndDrop::payload::<Source>(ui.ctx()).filter(|_| modulation::is_movable(input))
    else {
        return;
    };
    if !ui.rect_contains_pointer(rect) {
        outline(1.0, pointed.color.gamma_multiply(0.3));
    } else if ui.input(|input| input.pointer.any_released()) {
        DragAndDrop::clear_payload(ui.ctx());
        commands.plug(&dragged.0, input, Plug::Modulate);
    } else {
        outline(2.0, Color32::WHITE);
    }
}
