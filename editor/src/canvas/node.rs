//! One node on the canvas.

use egui::emath::TSTransform;
use egui::{Align2, Color32, Id, Painter, Pos2, Rect, Sense, StrokeKind, Ui, WidgetType, vec2};
use patchcue_nodes::Unit;
use patchcue_tools::edit::travel;

use super::{DETAIL_ZOOM, View, far};
use crate::command::Commands;
use crate::diagram::NodeBox;
use crate::tab::Tab;
use crate::{plot, quantity, theme, widgets};

pub fn rename_id() -> Id {
    Id::new("rename on canvas")
}

pub fn show_all(ui: &mut Ui, tab: &Tab, commands: &mut Commands, view: &mut View) {
    let diagram = &tab.diagram;
    let to_screen = view.to_screen();
    let visible = (to_screen.inverse() * view.rect()).expand(8.0);
    let mut shown: Vec<_> = diagram.nodes.iter().filter(|(_, node)| node.rect.intersects(visible)).collect();
    shown.sort_by_cached_key(|(id, _)| tab.selection.contains(*id));
    for (id, node) in &shown {
        let on_screen = NodeOnScreen { id, node, to_screen, zoom: to_screen.scaling };
        if on_screen.zoom < DETAIL_ZOOM {
            on_screen.show_far(ui.painter(), tab, far::spread(node, &shown));
        } else {
            on_screen.show(ui, tab, commands);
        }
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

pub(super) struct NodeOnScreen<'a> {
    pub id: &'a str,
    pub node: &'a NodeBox,
    pub to_screen: TSTransform,
    pub zoom: f32,
}

impl NodeOnScreen<'_> {
    fn show(&self, ui: &mut Ui, tab: &Tab, commands: &mut Commands) {
        let Self { id, node, zoom, .. } = *self;
        let rect = self.to_screen * node.rect;
        let header = self.to_screen * node.header();
        let radius = 5.0 * zoom;
        let is_bypassed = tab.patch.nodes.get(id).is_some_and(|node| node.bypass);
        let (tint, edge) = self.colors(tab);
        let is_solo = tab.audition.solo.as_deref() == Some(id);
        let title = if node.is_output { "Output" } else { id };
        let head = theme::NODE.lerp_to_gamma(tint, 0.2);
        let painter = ui.painter();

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
            if node.is_output { 13.0 * zoom } else { (13.0 * zoom).max(10.5) },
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

    /// Its tint, and its edge.
    pub(super) fn colors(&self, tab: &Tab) -> (Color32, (f32, Color32)) {
        let id = self.id;
        let is_bypassed = tab.patch.nodes.get(id).is_some_and(|node| node.bypass);
        let kind = self.node.kind.filter(|_| self.node.is_heard && !is_bypassed);
        let problem = tab.problems.of_node(id).next().map(|problem| problem.color());
        let lit = tab.pointed.as_ref().filter(|pointed| pointed.nodes.iter().any(|moved| moved == id));
        let edge = match problem {
            _ if let Some(pointed) = lit => (2.0, pointed.color),
            _ if tab.selection.contains(id) => {
                (1.5, problem.unwrap_or(theme::TEXT).lerp_to_gamma(theme::TEXT, 0.3))
            }
            Some(color) => (1.5, color),
            None if tab.audition.solo.as_deref() == Some(id) => (1.5, theme::TRIGGER),
            None => (1.0, theme::WELL),
        };
        (kind.map_or(theme::FAINT, |kind| theme::category(kind.category)), edge)
    }

    /// Its share of a voice's time, if that is asked for. The dearer it is, the hotter its colour.
    pub(super) fn cost(&self, tab: &Tab) -> Option<(String, Color32)> {
        let share = tab.pictures.costs.get(self.id).copied().unwrap_or(0.0);
        let color = theme::MUTED.lerp_to_gamma(theme::ERROR, (share * 5.0).min(1.0));
        let is_known = tab.audition.shows_costs && !tab.pictures.costs.is_empty() && !self.node.is_output;
        is_known.then(|| (format!("{:.0}% CPU", share * 100.0), color))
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
        if let Some((text, color)) = self.cost(tab) {
            let badge = rect.with_min_x(rect.right() - 56.0 * self.zoom);
            ui.painter().rect_filled(badge, 0, theme::WELL);
            widgets::text(ui.painter(), badge, Align2::CENTER_CENTER, &text, theme::SMALL * self.zoom, color);
            let response = ui.interact(badge, Id::new(("cost", self.id)), Sense::hover());
            widgets::name(response, WidgetType::Label, &format!("{} takes {text}", self.id))
                .on_hover_text("Its share of the time that one voice takes");
        }
    }

    pub(super) fn pin(&self, ui: &Ui, at: Pos2, color: Color32, is_filled: bool, label: &str) {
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
pub(super) fn thumbnail(painter: &Painter, rect: Rect, outline: &plot::Outline, size: f32, tint: Color32) {
    match outline.0.first() {
        Some(&[value, _]) if outline.0.iter().all(|&column| column == [value; 2]) => {
            let text = quantity::format(travel::round(value), Unit::None);
            widgets::text(painter, rect, Align2::CENTER_CENTER, &text, size, tint);
        }
        _ => plot::outline(painter, rect, outline, outline.span(), tint.gamma_multiply(0.85)),
    }
}
