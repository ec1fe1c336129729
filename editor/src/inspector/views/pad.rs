//! The surface that a view draws on, and its handles.

use egui::{Align2, Color32, Mesh, Painter, Pos2, Rect, Sense, Ui, Vec2, WidgetType, pos2, vec2};
use patchcue_graph::{Patch, Value};
use patchcue_nodes::Form;
use patchcue_tools::edit::{NodeInput, Slot, travel};

use crate::command::Commands;
use crate::tab::Tab;
use crate::{theme, widgets};

const HEIGHT: f32 = 116.0;

pub struct Pad<'a> {
    pub tab: &'a Tab,
    pub commands: &'a mut Commands,
    pub patch: &'a Patch,
    pub id: &'a str,
    pub rect: Rect,
    pub painter: Painter,
    inputs: Vec<NodeInput>,
}

impl<'a> Pad<'a> {
    pub fn new(ui: &mut Ui, tab: &'a Tab, commands: &'a mut Commands, id: &'a str) -> Self {
        let (_, rect) = ui.allocate_space(vec2(ui.available_width(), HEIGHT));
        ui.painter().rect_filled(rect, 4, theme::WELL);
        Self {
            patch: &tab.patch,
            inputs: tab.catalog.inputs(&tab.patch, id),
            tab,
            commands,
            id,
            rect,
            painter: ui.painter_at(rect),
        }
    }

    pub fn inner(&self) -> Rect {
        self.rect.shrink(9.0)
    }

    pub fn input(&self, field: &str) -> Option<NodeInput> {
        self.input_at(&Slot::new(self.id, field))
    }

    pub fn input_at(&self, slot: &Slot) -> Option<NodeInput> {
        self.inputs.iter().find(|input| input.slot == *slot).cloned()
    }

    /// With a wire, it counts the middle of what that wire was seen to carry.
    pub fn value(&self, input: &NodeInput) -> f32 {
        let wires = input.terms(self.patch).into_iter().filter_map(|term| input.reference(term));
        let seen = wires.filter_map(|wire| self.tab.pictures.nodes.get(wire));
        let means = seen
            .map(|outline| outline.0.as_flattened())
            .map(|all| all.iter().sum::<f32>() / all.len().max(1) as f32);
        match means.reduce(|a, b| a + b) {
            Some(wired) if wired.is_finite() => {
                travel::fit(&input.field, wired + input.unwired(self.patch).unwrap_or(0.0))
            }
            _ => input.nominal(self.patch),
        }
    }

    pub fn number(&self, field: &str) -> f32 {
        self.input(field).map_or(0.0, |input| self.value(&input))
    }

    pub fn choice(&self, field: &str) -> Option<String> {
        let input = self.input(field)?;
        match (input.slot.get(self.patch), input.field.form) {
            (Some(Value::Name(name)), _) => Some(name.clone()),
            (_, Form::Choice([first, ..])) => Some((*first).into()),
            _ => None,
        }
    }

    /// Moves its typical value, unless a wire or a parameter is added to that.
    pub fn set(&mut self, input: &NodeInput, to: f32) {
        if let Some(new) = input.moved_to(self.patch, travel::round(to)) {
            self.commands.set(&format!("Shape {}", self.id), input.slot.clone(), new);
        }
    }

    /// `scale` as it was when the present drag began, so that the axes hold still under a handle.
    pub fn steady<T: Clone + Send + Sync + 'static>(&self, ui: &Ui, scale: T) -> T {
        let is_dragging =
            ui.input(|input| input.pointer.press_origin().is_some_and(|at| self.rect.contains(at)));
        ui.data_mut(|data| {
            let kept = data.get_temp(ui.id()).filter(|_| is_dragging).unwrap_or(scale);
            data.insert_temp(ui.id(), kept.clone());
            kept
        })
    }

    /// A point to drag. Gives where it is dragged to.
    pub fn handle(&self, ui: &Ui, label: &str, at: Pos2, color: Color32) -> Option<Pos2> {
        let at = self.rect.shrink(4.0).clamp(at);
        let response =
            ui.interact(Rect::from_center_size(at, Vec2::splat(16.0)), ui.id().with(label), Sense::DRAG);
        let response =
            widgets::name(response, WidgetType::Other, label).on_hover_cursor(egui::CursorIcon::Grab);
        let is_lit = response.hovered() || response.dragged();
        self.painter.circle(at, 4.0, if is_lit { Color32::WHITE } else { theme::WELL }, (1.5, color));
        response.interact_pointer_pos().filter(|_| response.drag_delta() != Vec2::ZERO)
    }

    /// A line, shaded down to `floor`.
    pub fn curve(&self, points: Vec<Pos2>, floor: f32, color: Color32) {
        let mut shade = Mesh::default();
        for (index, point) in (0_u32..).step_by(2).zip(&points) {
            shade.colored_vertex(*point, color.gamma_multiply(0.16));
            shade.colored_vertex(pos2(point.x, floor), color.gamma_multiply(0.16));
            if index > 0 {
                shade.add_triangle(index - 2, index - 1, index);
                shade.add_triangle(index - 1, index, index + 1);
            }
        }
        self.painter.add(shade);
        self.painter.extend(
            points.windows(2).map(|pair| egui::Shape::line_segment([pair[0], pair[1]], (1.5, color))),
        );
    }

    pub fn level_line(&self, y: f32) {
        self.painter.hline(self.rect.x_range(), y, (1.0, theme::RAISED));
    }

    pub fn mark(&self, x: f32, text: &str) {
        self.painter.vline(x, self.rect.y_range(), (1.0, theme::NODE));
        widgets::text(
            &self.painter,
            self.rect.shrink(2.0).with_min_x(x + 3.0),
            Align2::LEFT_TOP,
            text,
            10.0,
            theme::FAINT,
        );
    }

    pub fn note(&self, align: Align2, text: &str) {
        widgets::text(&self.painter, self.rect.shrink2(vec2(5.0, 2.0)), align, text, 10.0, theme::FAINT);
    }

    /// On an axis from 20 Hz to 20 kHz.
    pub fn x_of(&self, hertz: f32) -> f32 {
        egui::remap_clamp((hertz / 20.0).max(1.0).log10(), 0.0..=3.0, self.rect.x_range())
    }

    pub fn hertz_at(&self, x: f32) -> f32 {
        20.0 * 10_f32.powf(egui::remap_clamp(x, self.rect.x_range(), 0.0..=3.0))
    }

    pub fn hertz_marks(&self) {
        for (hertz, text) in [(100.0, "100"), (1000.0, "1k"), (10_000.0, "10k")] {
            self.mark(self.x_of(hertz), text);
        }
    }
}
