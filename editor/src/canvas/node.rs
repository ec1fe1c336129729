//! One node on the canvas.

use egui::emath::TSTransform;
use egui::{Align2, Color32, Id, Painter, Pos2, Rect, Sense, StrokeKind, Ui, WidgetType, vec2};
use patchcue_graph::Value;
use patchcue_nodes::{Flow, Form, Unit};
use patchcue_tools::edit::{NodeInput, travel, wires};

use super::{DETAIL_ZOOM, View};
use crate::command::Commands;
use crate::diagram::{NodeBox, ROW, pin_color, shown_term};
use crate::tab::Tab;
use crate::widgets::{self, ValueCell};
use crate::{plot, quantity, theme};

pub fn rename_id() -> Id {
    Id::new("rename on canvas")
}

pub fn show_all(ui: &mut Ui, tab: &Tab, commands: &mut Commands, view: &mut View) {
    let diagram = &tab.diagram;
    let to_screen = view.to_screen();
    let visible = (to_screen.inverse() * view.rect()).expand(8.0);
    let mut shown: Vec<_> = diagram.nodes.iter().filter(|(_, node)| node.rect.intersects(visible)).collect();
    shown.sort_by_cached_key(|(id, _)| tab.selection.contains(*id));
    for (id, node) in shown {
        NodeOnScreen { id, node, to_screen, zoom: to_screen.scaling }.show(ui, tab, commands);
    }
    if let Some(old) = view.renaming.clone() {
        let header = diagram.nodes.get(&old).map_or(visible, NodeBox::header);
        let rect = Align2::CENTER_CENTER.align_size_within_rect(
            vec2((header.width() * to_screen.scaling).max(120.0), 22.0),
            to_screen * header,
        );
        if let Some(new) = widgets::line_edit(ui, rename_id(), rect, "New id", &old) {
            commands.rename_node(&old, &new);
        }
        view.renaming.take_if(|_| !widgets::is_typing(ui.ctx(), rename_id()));
    }
}

struct NodeOnScreen<'a> {
    id: &'a str,
    node: &'a NodeBox,
    to_screen: TSTransform,
    zoom: f32,
}

impl NodeOnScreen<'_> {
    fn show(&self, ui: &mut Ui, tab: &Tab, commands: &mut Commands) {
        let Self { id, node, zoom, .. } = *self;
        let rect = self.to_screen * node.rect;
        let header = self.to_screen * node.header();
        let radius = 5.0 * zoom;
        let is_bypassed = tab.patch.nodes.get(id).is_some_and(|node| node.bypass);
        let tint = node
            .kind
            .filter(|_| node.is_heard && !is_bypassed)
            .map_or(theme::FAINT, |kind| theme::category(kind.category));
        let problem = tab.problems.of_node(id).next().map(|problem| problem.color());
        let is_solo = tab.audition.solo.as_deref() == Some(id);
        let edge = match problem {
            _ if tab.selection.contains(id) => {
                (1.5, problem.unwrap_or(theme::TEXT).lerp_to_gamma(theme::TEXT, 0.3))
            }
            Some(color) => (1.5, color),
            None if is_solo => (1.5, theme::TRIGGER),
            None => (1.0, theme::WELL),
        };
        let title = if node.is_output { "Output" } else { id };
        let head = theme::NODE.lerp_to_gamma(tint, 0.2);
        let painter = ui.painter();
        if zoom < DETAIL_ZOOM {
            return self.block(painter, tab, title, tint, edge);
        }
        painter.rect(
            rect,
            radius,
            if node.is_output { head } else { theme::NODE },
            edge,
            StrokeKind::Outside,
        );
        painter.rect_filled(
            header,
            egui::CornerRadius { sw: 0, se: 0, ..radius.into() },
            if node.is_output { Color32::TRANSPARENT } else { head },
        );
        let inner = header.shrink2(vec2(10.0 * zoom, 0.0));
        let written = widgets::text(
            painter,
            inner,
            Align2::LEFT_CENTER,
            title,
            13.0 * zoom,
            if is_bypassed { theme::FAINT } else { Color32::WHITE },
        );
        let (note, color) = match tab.patch.nodes.get(id) {
            _ if is_solo => ("solo", theme::TRIGGER),
            _ if is_bypassed => ("bypassed", theme::MUTED),
            _ if !node.is_heard => ("unheard", theme::MUTED),
            Some(node) if !node.kind.eq_ignore_ascii_case(id) => (node.kind.as_str(), tint),
            _ => ("", tint),
        };
        let rest = inner.with_min_x(written.right() + 6.0 * zoom);
        if rest.width() > 30.0 * zoom {
            widgets::text(painter, rest, Align2::RIGHT_CENTER, note, 10.5 * zoom, color);
        }
        widgets::name(
            ui.interact(header, Id::new(("node", id)), Sense::hover()),
            WidgetType::Other,
            &format!("node {title}"),
        );
        if !node.is_output {
            self.picture(ui, tab, tint);
        }
        for (index, output) in node.outputs.iter().enumerate() {
            if node.output_rows() > 0 {
                let line = self.to_screen * node.line(index).shrink2(vec2(10.0, 0.0));
                widgets::text(
                    ui.painter(),
                    line,
                    Align2::RIGHT_CENTER,
                    output.name,
                    theme::SMALL * zoom,
                    theme::MUTED,
                );
            }
            self.pin(
                ui,
                node.output_pin(index),
                theme::port(output.carries),
                true,
                &format!("from {title} {}", output.name),
            );
        }
        for (row, input) in node.rows.iter().enumerate() {
            self.row(ui, tab, commands, row, input);
        }
    }

    /// All that can be read from afar: its title over its picture.
    fn block(&self, painter: &Painter, tab: &Tab, title: &str, tint: Color32, edge: (f32, Color32)) {
        let mut rect = self.to_screen * self.node.rect;
        if self.node.is_output {
            rect = Align2::LEFT_CENTER.align_size_within_rect(vec2(48.0, 15.0), rect);
        }
        painter.rect(rect, 5.0 * self.zoom, theme::NODE.lerp_to_gamma(tint, 0.2), edge, StrokeKind::Outside);
        let size = (self.zoom * 22.0).clamp(9.0, 10.5);
        let (top, body) = rect.split_top_bottom_at_y(rect.top() + size * 1.4);
        if rect.width() > 30.0 {
            widgets::text(
                painter,
                top.shrink2(vec2(3.0, 0.0)),
                Align2::LEFT_CENTER,
                title,
                size,
                theme::TEXT,
            );
        }
        if let Some(outline) = tab.pictures.nodes.get(self.id).filter(|_| body.height() > 14.0) {
            painter.rect_filled(body.shrink(2.0), 0, theme::CANVAS);
            thumbnail(painter, body.shrink(4.0), outline, size, tint);
        }
    }

    /// Its own output or, if something is wrong with it, what.
    fn picture(&self, ui: &Ui, tab: &Tab, tint: Color32) {
        let rect = self.to_screen * self.node.picture();
        ui.painter().rect_filled(rect, 0, theme::WELL.lerp_to_gamma(theme::NODE, 0.35));
        let inner = rect.shrink2(vec2(6.0, 2.0) * self.zoom);
        if let Some(first) = tab.problems.of_node(self.id).next() {
            widgets::text(
                ui.painter(),
                inner,
                Align2::LEFT_CENTER,
                &first.text,
                10.5 * self.zoom,
                first.color(),
            );
            let response = ui.interact(rect, Id::new(("problem", self.id)), Sense::hover());
            widgets::name(response, WidgetType::Label, &format!("problem in {}", self.id)).on_hover_ui(
                |ui| {
                    for problem in tab.problems.of_node(self.id) {
                        ui.colored_label(problem.color(), &problem.text);
                    }
                },
            );
        } else if let Some(outline) = tab.pictures.nodes.get(self.id) {
            thumbnail(ui.painter(), inner, outline, theme::SMALL * self.zoom, tint);
        }
    }

    fn row(&self, ui: &mut Ui, tab: &Tab, commands: &mut Commands, row: usize, input: &NodeInput) {
        let patch = &tab.patch;
        let area = self.node.row(row);
        let terms = input.terms(patch);
        let is_wired =
            input.references(patch).iter().any(|wire| wires::from_node(&tab.resolved, wire).is_some());
        let takes_only_wires = input.field.flow == Flow::Audio
            || input.is_list_entry()
            || matches!(input.field.form, Form::Clip | Form::Loop | Form::Trigger);
        let term =
            shown_term(patch, &tab.resolved, input).or((terms.is_empty() && !takes_only_wires).then_some(0));
        if let Some(color) = pin_color(input) {
            let owner = if self.node.is_output { "Output" } else { self.id };
            self.pin(ui, self.node.input_pin(row), color, is_wired, &format!("to {owner} {}", input.label));
        }
        if self.node.is_output {
            return;
        }
        let value_left = if input.label.len() > 10 { 88.0 } else { 70.0 };
        let label = area
            .with_min_x(area.left() + 10.0)
            .with_max_x(area.left() + if term.is_some() { value_left - 2.0 } else { area.width() });
        let color = tab.problems.of_field(&input.slot).next().map_or(theme::MUTED, |problem| problem.color());
        widgets::text(
            ui.painter(),
            self.to_screen * label,
            Align2::LEFT_CENTER,
            &input.label,
            theme::SMALL * self.zoom,
            color,
        );
        if let Some(term) = term {
            let rect = self.to_screen
                * Rect::from_min_max(area.min + vec2(value_left, 1.0), area.max - vec2(4.0, 1.0));
            let cell = ValueCell { id: Id::new((tab.id, &input.slot)), rect, zoom: self.zoom, input, term };
            let mut responses = vec![cell.show(ui, tab, commands)];
            if let Some(Value::Scaled(_)) = terms.get(term) {
                let below = Rect::from_min_max(area.min + vec2(10.0, 1.0), area.max - vec2(4.0, 1.0));
                responses.extend(cell.ends(
                    ui,
                    tab,
                    commands,
                    self.to_screen * below.translate(vec2(0.0, ROW)),
                ));
            }
            if responses.iter().any(egui::Response::is_pointer_button_down_on) {
                let slot = input.slot.clone();
                commands.change(|tab| tab.kept_row = Some(slot));
                commands.select([self.id.to_owned()]);
            }
        }
    }

    fn pin(&self, ui: &Ui, at: Pos2, color: Color32, is_filled: bool, label: &str) {
        let centre = self.to_screen * at;
        let response = ui.interact(
            Rect::from_center_size(centre, vec2(16.0, 16.0) * self.zoom),
            Id::new(label),
            Sense::hover(),
        );
        let radius = if response.contains_pointer() { 4.8 } else { 3.4 } * self.zoom;
        ui.painter().circle(
            centre,
            radius,
            if is_filled { color } else { theme::CANVAS },
            (1.2 * self.zoom, color),
        );
        widgets::name(response, WidgetType::Other, label);
    }
}

/// An output that never moves is shown as its value.
fn thumbnail(painter: &Painter, rect: Rect, outline: &plot::Outline, size: f32, tint: Color32) {
    match outline.0.first() {
        Some(&[value, _]) if outline.0.iter().all(|&column| column == [value; 2]) => {
            let text = quantity::format(travel::round(value), Unit::None);
            widgets::text(painter, rect, Align2::CENTER_CENTER, &text, size, tint);
        }
        _ => plot::outline(painter, rect, outline, outline.span(), tint.gamma_multiply(0.85)),
    }
}
