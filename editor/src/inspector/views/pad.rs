//! The surface that a view draws on, and its handles.

use egui::{
    Align2, Color32, Mesh, Painter, Pos2, Rangef, Rect, Response, Sense, Ui, Vec2, WidgetType, pos2, vec2,
};
use patchcue_graph::{Patch, Value};
use patchcue_nodes::Form;
use patchcue_tools::edit::{NodeInput, Slot, travel};

use crate::command::Commands;
use crate::tab::Tab;
use crate::{theme, widgets};

/// More handles than this would hide the picture.
const CROWD: usize = 24;

/// One way to read an input's number.
pub type Reading<'r> = &'r dyn Fn(&NodeInput) -> f32;

pub struct Pad<'a> {
    pub tab: &'a Tab,
    pub commands: &'a mut Commands,
    pub patch: &'a Patch,
    pub id: &'a str,
    pub rect: Rect,
    /// It fills the panel below the canvas.
    pub is_large: bool,
    pub painter: Painter,
    /// The span of its width, for a view of frequencies.
    pub hertz: Rangef,
    handle_radius: f32,
    inputs: Vec<NodeInput>,
}

impl<'a> Pad<'a> {
    pub fn new(
        ui: &Ui,
        tab: &'a Tab,
        commands: &'a mut Commands,
        id: &'a str,
        rect: Rect,
        is_large: bool,
    ) -> Self {
        ui.painter().rect_filled(rect, 4, theme::WELL);
        Self {
            patch: &tab.patch,
            inputs: tab.catalog.inputs(&tab.patch, id),
            tab,
            commands,
            id,
            rect,
            is_large,
            painter: ui.painter_at(rect),
            hertz: Rangef::new(20.0, 20_000.0),
            handle_radius: if is_large { 5.0 } else { 4.0 },
        }
    }

    /// Makes the handles small if there will be many.
    pub fn expect_handles(&mut self, count: usize) {
        if count > CROWD {
            self.handle_radius *= 0.55;
        }
    }

    /// What screen readers call a part of it. Both sizes of one picture may show at once.
    pub fn name(&self, response: Response, label: &str) -> Response {
        widgets::name(
            response,
            WidgetType::Other,
            &format!("{}{label}", if self.is_large { "large " } else { "" }),
        )
    }

    /// The width of a line that goes with its handles.
    pub fn line_width(&self) -> f32 {
        0.375 * self.handle_radius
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

    /// Its value at this moment, with the Game panel's sliders and the playhead where they are.
    pub fn value_now(&self, input: &NodeInput) -> f32 {
        let is_moved = self.tab.live.playhead.is_some()
            || input.references(self.patch).iter().all(|wire| wire.starts_with('$'));
        let written = input.slot.get(self.patch).filter(|_| is_moved);
        let now = written.and_then(|value| self.tab.value_now(value, input.field.unit));
        now.map_or_else(|| self.value(input), |now| travel::fit(&input.field, now))
    }

    /// Draws what `trace` makes of the values as they are written and, where it differs, as they are now.
    /// The handles stay on the first, so that they hold still to be dragged.
    pub fn live_curve(&self, trace: impl Fn(Reading) -> Vec<Pos2>, floor: f32, color: Color32) {
        let written = trace(&|input| self.value(input));
        let now = trace(&|input| self.value_now(input));
        let differs = written.iter().zip(&now).any(|(a, b)| a.distance(*b) > 0.5);
        self.curve(written, floor, color);
        if differs {
            self.painter.line(now, (1.0, Color32::WHITE));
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
        if let Some(new) = self.tab.as_dragged(input).moved_to(self.patch, travel::round(to)) {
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

    /// A point to drag, whose tooltip is `label`. Gives where it is dragged to.
    pub fn handle(&self, ui: &Ui, label: &str, at: Pos2, color: Color32) -> Option<Pos2> {
        Self::dragged_to(&self.grip(ui, label, at, color).on_hover_text(label))
    }

    pub(super) fn grip(&self, ui: &Ui, label: &str, at: Pos2, color: Color32) -> Response {
        let at = self.rect.shrink(4.0).clamp(at);
        let area = Rect::from_center_size(at, Vec2::splat(3.0 * self.handle_radius));
        let response = ui.interact(area, ui.id().with(label), Sense::CLICK | Sense::DRAG);
        let response = self.name(response, label).on_hover_cursor(egui::CursorIcon::Grab);
        let is_lit = response.hovered() || response.dragged();
        let (radius, fill) = if is_lit {
            (self.handle_radius.max(4.0), Color32::WHITE)
        } else {
            (self.handle_radius, theme::WELL)
        };
        self.painter.circle(at, radius, fill, (self.line_width(), color));
        response
    }

    pub(super) fn dragged_to(grip: &Response) -> Option<Pos2> {
        let has_moved = grip.dragged_by(egui::PointerButton::Primary) && grip.drag_delta() != Vec2::ZERO;
        grip.interact_pointer_pos().filter(|_| has_moved)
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
        // A level stretch is one segment: short ones are rounded to pixels, which leaves gaps.
        let is_corner = |&index: &usize| {
            index == 0
                || points
                    .get(index + 1)
                    .is_none_or(|next| [points[index - 1].y, next.y] != [points[index].y; 2])
        };
        let points = Vec::from_iter((0..points.len()).filter(is_corner).map(|index| points[index]));
        self.painter.extend(
            points
                .windows(2)
                .map(|pair| egui::Shape::line_segment([pair[0], pair[1]], (self.line_width(), color))),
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

    pub fn x_of(&self, hertz: f32) -> f32 {
        egui::remap_clamp(
            hertz.max(1e-3).ln(),
            self.hertz.min.ln()..=self.hertz.max.ln(),
            self.rect.x_range(),
        )
    }

    pub fn hertz_at(&self, x: f32) -> f32 {
        egui::remap_clamp(x, self.rect.x_range(), self.hertz.min.ln()..=self.hertz.max.ln()).exp()
    }

    pub fn hertz_marks(&self) {
        let decades = [(100.0, "100"), (1000.0, "1k"), (10_000.0, "10k")];
        let between = [(30.0, "30"), (300.0, "300"), (3000.0, "3k")];
        let is_close = self.hertz.max / self.hertz.min < 300.0;
        for (hertz, text) in decades.into_iter().chain(between.into_iter().filter(|_| is_close)) {
            if self.hertz.contains(hertz) {
                self.mark(self.x_of(hertz), text);
            }
        }
    }
}
