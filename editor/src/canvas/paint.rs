//! The grid, frames and wires, and what a drag shows.

use egui::{Align2, Color32, Painter, Pos2, Rect, Shape, Stroke, StrokeKind, Ui, vec2};
use patchcue_nodes::PortType;
use patchcue_tools::edit::{Slot, wires};

use super::gesture::{self, Drag};
use super::hit::FRAME_GRIP;
use super::{DETAIL_ZOOM, View};
use crate::tab::{Picked, Tab};
use crate::{diagram, theme, widgets};

pub fn background(ui: &Ui, tab: &Tab, view: &View) {
    let painter = ui.painter();
    let rect = view.rect();
    let to_screen = view.to_screen();
    let zoom = to_screen.scaling;
    painter.rect_filled(rect, 0, theme::CANVAS);
    let pitch = 48.0 * zoom / zoom.log2().floor().exp2();
    let lines = |origin: f32, span: egui::Rangef| {
        let first = span.min + (origin - span.min).rem_euclid(pitch);
        (0..=(span.span() / pitch) as usize).map(move |line| first + line as f32 * pitch)
    };
    let stroke = Stroke::new(1.0, theme::CANVAS.lerp_to_gamma(theme::PANEL, 0.55));
    painter.extend(
        lines(to_screen.translation.x, rect.x_range()).map(|x| Shape::vline(x, rect.y_range(), stroke)),
    );
    painter.extend(
        lines(to_screen.translation.y, rect.y_range()).map(|y| Shape::hline(rect.x_range(), y, stroke)),
    );

    for (index, frame) in tab.patch.frames.iter().enumerate() {
        let area = to_screen * diagram::frame_rect(frame);
        let edge = if tab.picked == Some(Picked::Frame(index)) { theme::TEXT } else { theme::RAISED };
        painter.rect(area, 6.0 * zoom, theme::CONTROL.gamma_multiply(0.06), (1.0, edge), StrokeKind::Inside);
        let title = area.with_max_y(area.top() + FRAME_GRIP * zoom * 1.4).shrink2(vec2(12.0 * zoom, 0.0));
        widgets::text(
            painter,
            title,
            Align2::LEFT_CENTER,
            &frame.text,
            (13.0 * zoom).max((30.0 * zoom).min(10.0)),
            theme::MUTED,
        );
        let corner = area.max - egui::Vec2::splat(4.0 * zoom);
        painter.line_segment(
            [corner - vec2(7.0 * zoom, 0.0), corner - vec2(0.0, 7.0 * zoom)],
            (1.0, theme::LINE),
        );
    }
}

pub fn wire_bounds([from, to]: [Pos2; 2]) -> Rect {
    Rect::from_two_pos(from, to).expand2(vec2(20.0 + (from.x - to.x).max(0.0) / 4.0, 2.0))
}

/// Triggers are dashed and clips are broad, so that the types differ by more than colour.
fn wire(painter: &Painter, ends: [Pos2; 2], zoom: f32, carries: PortType, color: Color32) {
    let points = diagram::curve(ends, zoom);
    let stroke = Stroke::new((if carries == PortType::Clip { 3.5 } else { 1.6 } * zoom).max(1.0), color);
    if carries == PortType::Trigger && zoom >= DETAIL_ZOOM && ends[0].distance(ends[1]) < 4000.0 {
        painter.extend(Shape::dashed_line(&points, stroke, 6.0 * zoom, 4.0 * zoom));
    } else {
        painter.line(points, stroke);
    }
}

pub fn wires(ui: &Ui, tab: &Tab, view: &View) {
    let diagram = &tab.diagram;
    let to_screen = view.to_screen();
    let visible = to_screen.inverse() * view.rect();
    let entered = view
        .drag
        .as_ref()
        .zip(view.pointer)
        .and_then(|(drag, at)| gesture::wire_to_enter(tab, view, drag, at));
    let selected: Vec<bool> = diagram.nodes.keys().map(|id| tab.selection.contains(id)).collect();
    for (index, shown) in diagram.wires.iter().enumerate() {
        let ends = diagram.ends(shown);
        let is = |name: &str, slot: &Slot| shown.name == name && diagram.input_of(shown).slot == *slot;
        let color = match (&view.drag, &tab.picked) {
            _ if !wire_bounds(ends).intersects(visible) => continue,
            (Some(Drag::Wire { wire, pulled_off: Some(input), .. }), _) if is(wire, &input.slot) => continue,
            (_, Some(Picked::Wire(name, slot))) if is(name, slot) => Color32::WHITE,
            _ if entered.is_some_and(|(_, wire)| wire == index) => Color32::WHITE,
            _ if selected[shown.from.0] || selected[shown.to.0] => shown.color,
            _ => theme::CANVAS.lerp_to_gamma(shown.color, 0.7),
        };
        wire(ui.painter(), ends.map(|end| to_screen * end), to_screen.scaling, shown.carries, color);
    }
}

pub fn gesture(ui: &Ui, tab: &Tab, view: &View) {
    let Some(drag) = &view.drag else { return };
    let Some(pointer) = ui.input(|input| input.pointer.latest_pos()) else { return };
    let painter = ui.painter();
    let to_screen = view.to_screen();
    let (ends, carries) = match drag {
        Drag::Select { from, .. } => {
            let area = Rect::from_two_pos(to_screen * *from, pointer);
            painter.rect(
                area,
                2,
                theme::ACCENT.gamma_multiply(0.07),
                (1.0, theme::ACCENT),
                StrokeKind::Inside,
            );
            return;
        }
        Drag::Wire { wire, pin, .. } => ([to_screen * *pin, pointer], wires::carries(&tab.resolved, wire)),
        Drag::FromInput { input, pin } => ([pointer, to_screen * *pin], input.port()),
        _ => return,
    };
    let carries = carries.unwrap_or(PortType::Signal);
    let (color, note) = match gesture::landing(tab, view, drag, pointer) {
        Some((_, _, Err(reason))) => (theme::ERROR, Some(reason)),
        Some((_, input, Ok(()))) => (Color32::WHITE, Some(input.label)),
        None => (theme::port(carries), None),
    };
    wire(painter, ends, to_screen.scaling, carries, color);
    if let Some(note) = note {
        let galley = painter.layout(note, egui::FontId::proportional(theme::FONT), color, 280.0);
        let size = galley.size();
        let corner = (pointer + vec2(14.0, 16.0)).min(view.rect().max - size - vec2(8.0, 8.0));
        painter.rect(
            Rect::from_min_size(corner, size).expand(5.0),
            4,
            theme::WELL,
            (1.0, theme::LINE),
            StrokeKind::Inside,
        );
        painter.galley(corner, galley, color);
    }
}
