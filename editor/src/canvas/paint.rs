//! The grid, frames and wires, and what a drag shows.

use egui::{Align2, Color32, Painter, Pos2, Rect, Shape, Stroke, StrokeKind, Ui, vec2};
use patchcue_nodes::PortType;
use patchcue_tools::edit::{Slot, wires};

use super::gesture::{self, Drag, Landing};
use super::{DETAIL_ZOOM, View};
use crate::tab::{Picked, Tab};
use crate::{diagram, theme, widgets, words};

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

    for (index, &frame) in tab.diagram.frames.iter().enumerate() {
        let area = to_screen * frame;
        let color = diagram::frame_color(&tab.patch, index);
        let edge =
            if tab.picked == Some(Picked::Frame(index)) { theme::TEXT } else { color.gamma_multiply(0.35) };
        painter.rect(area, 6.0 * zoom, color.gamma_multiply(0.07), (1.0, edge), StrokeKind::Inside);
        let corner = area.max - egui::Vec2::splat(4.0 * zoom);
        painter.line_segment([corner - vec2(7.0 * zoom, 0.0), corner - vec2(0.0, 7.0 * zoom)], (1.0, edge));
    }
}

/// A title can be read at any zoom. Where its frame has no room for it, it rises above the edge.
pub fn frame_titles(ui: &Ui, tab: &Tab, view: &View) {
    let painter = ui.painter();
    let to_screen = view.to_screen();
    let size = (14.0 * to_screen.scaling).max(12.0);
    for (index, (frame, &rect)) in tab.patch.frames.iter().zip(&tab.diagram.frames).enumerate() {
        let area = to_screen * rect;
        let middle = area.top() + (17.0 * to_screen.scaling).min(34.0 * to_screen.scaling - 0.7 * size);
        let line = Rect::from_x_y_ranges(
            area.x_range().shrink(4.0 + 8.0 * to_screen.scaling),
            middle - 0.6 * size..=middle + 0.6 * size,
        );
        if line.width() < 24.0 || !line.intersects(view.rect()) {
            continue;
        }
        let color = diagram::frame_color(&tab.patch, index);
        let (name, note) = words::name_and_note(&frame.text);
        let back = painter.add(Shape::Noop);
        let mut written = widgets::text(painter, line, Align2::LEFT_CENTER, name, size, color);
        // The note may run on past its frame, up to whatever is next.
        let others = tab.diagram.frames.iter().chain(tab.diagram.nodes.values().map(|node| &node.rect));
        let in_the_way = others.map(|other| to_screen * *other).filter(|other| {
            other.left() > area.right() && other.y_range().expand(0.5 * size).intersects(line.y_range())
        });
        let end = || {
            in_the_way.map(|other| other.left() - 8.0).fold(view.rect().right(), f32::min).max(line.right())
        };
        let rest = line.with_min_x(written.right() + 0.6 * size).with_max_x(if note.is_empty() {
            0.0
        } else {
            end()
        });
        if rest.width() > 40.0 {
            written |= widgets::text(painter, rest, Align2::LEFT_CENTER, note, 0.9 * size, theme::MUTED);
        }
        if !area.shrink(1.0).contains_rect(written) {
            painter.set(
                back,
                Shape::rect_filled(
                    written.expand2(vec2(4.0, 0.0)),
                    3,
                    theme::CANVAS.lerp_to_gamma(color, 0.1),
                ),
            );
        }
    }
}

/// Triggers are dashed and clips are broad, so that the types differ by more than colour.
fn wire(painter: &Painter, mut points: Vec<Pos2>, view: &View, carries: PortType, color: Color32) {
    let to_screen = view.to_screen();
    let zoom = to_screen.scaling;
    points.iter_mut().for_each(|point| *point = to_screen * *point);
    let stroke = Stroke::new((if carries == PortType::Clip { 3.5 } else { 1.6 } * zoom).max(1.0), color);
    if carries == PortType::Trigger
        && zoom >= DETAIL_ZOOM
        && points[0].distance(points[points.len() - 1]) < 4000.0
    {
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
        let is = |name: &str, slot: &Slot| shown.name == name && diagram.input_of(shown).slot == *slot;
        let color = match (&view.drag, &tab.picked) {
            _ if !diagram.wire_bounds(shown).intersects(visible) => continue,
            (Some(Drag::Wire { wire, pulled_off: Some(input), .. }), _) if is(wire, &input.slot) => continue,
            (_, Some(Picked::Wire(name, slot))) if is(name, slot) => Color32::WHITE,
            _ if entered.is_some_and(|(_, wire)| wire == index) => Color32::WHITE,
            _ if let Some(pointed) = tab.pointed.as_ref().filter(|pointed| pointed.carries(&shown.name)) => {
                pointed.color
            }
            _ if selected[shown.from.0] || selected[shown.to.0] => shown.color,
            _ => theme::CANVAS.lerp_to_gamma(shown.color, 0.7),
        };
        wire(ui.painter(), diagram.path(shown, to_screen.scaling), view, shown.carries, color);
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
        Drag::Wire { wire, pin, .. } => {
            ([*pin, to_screen.inverse() * pointer], wires::carries(&tab.resolved, wire))
        }
        Drag::FromInput { input, pin } => ([to_screen.inverse() * pointer, *pin], input.port()),
        _ => return,
    };
    let carries = carries.unwrap_or(PortType::Signal);
    let (color, note) = match gesture::landing(tab, view, drag, pointer) {
        Some(Landing { verdict: Err(reason), .. }) => (theme::ERROR, Some(reason)),
        Some(Landing { input, is_on_value, .. }) => {
            let title = words::title(&tab.patch, &input);
            (Color32::WHITE, Some(if is_on_value { format!("modulate {title}") } else { title }))
        }
        None => (theme::port(carries), None),
    };
    // It may be on its way to a value in another panel.
    let above = ui.ctx().layer_painter(egui::LayerId::new(egui::Order::Foreground, ui.id().with("wire")));
    wire(&above, diagram::curve(ends, to_screen.scaling), view, carries, color);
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
