//! Small buttons with drawn symbols, which stay sharp at any scale.

use egui::{Color32, Painter, Rect, Response, Sense, Shape, Stroke, StrokeKind, Ui, Vec2, WidgetType, vec2};

use crate::theme;

#[derive(Clone, Copy)]
pub enum Icon {
    Play,
    Stop,
    Dice,
    Param,
    Lock,
    Plus,
    Cross,
    Sweep,
    Enlarge,
}

impl Icon {
    /// Adds it to the layout. `lit` is its colour while it is switched on.
    pub fn button(self, ui: &mut Ui, label: &str, lit: Option<Color32>) -> Response {
        let (id, rect) = ui.allocate_space(Vec2::splat(theme::ROW));
        self.button_at(ui, id, rect, label, lit)
    }

    pub fn button_at(self, ui: &Ui, id: egui::Id, rect: Rect, label: &str, lit: Option<Color32>) -> Response {
        let response =
            super::name(ui.interact(rect, id.with(label), Sense::CLICK), WidgetType::Button, label);
        if response.hovered() {
            ui.painter().rect_filled(rect, 3, theme::LINE);
        }
        self.paint(
            ui.painter(),
            rect,
            lit.unwrap_or(if response.hovered() { theme::TEXT } else { theme::FAINT }),
        );
        response.on_hover_text(label)
    }

    pub fn paint(self, painter: &Painter, rect: Rect, color: Color32) {
        let unit = rect.height() / theme::ROW;
        let at = |x: f32, y: f32| rect.center() + vec2(x, y) * unit;
        let stroke = Stroke::new(1.2 * unit, color);
        let square = Rect::from_min_max(at(-5.0, -5.0), at(5.0, 5.0));
        let shapes = match self {
            Self::Play => vec![Shape::convex_polygon(
                vec![at(-4.0, -5.5), at(6.0, 0.0), at(-4.0, 5.5)],
                color,
                Stroke::NONE,
            )],
            Self::Stop => vec![Shape::rect_filled(square.shrink(0.5), 1, color)],
            Self::Dice => [-2.5, 0.0, 2.5]
                .map(|pip| Shape::circle_filled(at(pip, pip), unit, color))
                .into_iter()
                .chain([Shape::rect_stroke(square, 2, (unit, color), StrokeKind::Outside)])
                .collect(),
            Self::Param => {
                super::text(painter, rect, egui::Align2::CENTER_CENTER, "$", 14.0 * unit, color);
                return;
            }
            Self::Lock => vec![
                Shape::circle_stroke(at(0.0, -2.0), 2.5 * unit, stroke),
                Shape::rect_filled(Rect::from_min_max(at(-4.5, -1.0), at(4.5, 5.5)), 1, color),
            ],
            Self::Plus => vec![
                Shape::line_segment([at(-4.5, 0.0), at(4.5, 0.0)], stroke),
                Shape::line_segment([at(0.0, -4.5), at(0.0, 4.5)], stroke),
            ],
            Self::Sweep => vec![
                Shape::line_segment([at(-4.0, 3.5), at(4.0, -3.5)], stroke),
                Shape::circle_filled(at(-4.5, 4.0), 1.9 * unit, color),
                Shape::circle_filled(at(4.5, -4.0), 1.9 * unit, color),
            ],
            Self::Enlarge => vec![
                Shape::line(vec![at(0.5, -4.5), at(4.5, -4.5), at(4.5, -0.5)], stroke),
                Shape::line(vec![at(-4.5, 0.5), at(-4.5, 4.5), at(-0.5, 4.5)], stroke),
            ],
            Self::Cross => vec![
                Shape::line_segment([at(-3.5, -3.5), at(3.5, 3.5)], stroke),
                Shape::line_segment([at(-3.5, 3.5), at(3.5, -3.5)], stroke),
            ],
        };
        painter.extend(shapes);
    }
}
