//! The browser's rows, and how each is drawn.

use std::collections::BTreeSet;
use std::sync::Arc;

use egui::{
    Align2, Color32, Painter, Pos2, Response, Sense, Shape, Stroke, Ui, WidgetInfo, WidgetType, vec2,
};
use patchcue_tools::edit::mixer::MASTER;
use patchcue_tools::project::{Entry, EntryKind, Index, split};

use super::DraggedFiles;
use crate::project::OpenProject;
use crate::{theme, widgets};

const INDENT: f32 = 12.0;

pub struct Row {
    pub path: String,
    /// A folder has none.
    pub entry: Option<Arc<Entry>>,
    /// One that a search has found has none, and shows its folder instead.
    depth: Option<usize>,
}

/// All that is in no closed folder. Within each folder, the folders come before the files.
pub fn tree(index: &Index, closed: &BTreeSet<String>) -> Vec<Row> {
    let folders = index.folders().iter().map(|folder| (folder, None));
    let all = folders.chain(index.entries().iter().map(|entry| (&entry.path, Some(entry))));
    let shown =
        all.filter(|(path, _)| !path.match_indices('/').any(|(end, _)| closed.contains(&path[..end])));
    let row = |(path, entry): (&String, Option<&Arc<Entry>>)| Row {
        path: path.clone(),
        entry: entry.cloned(),
        depth: Some(path.matches('/').count()),
    };
    let mut rows = Vec::from_iter(shown.map(row));
    rows.sort_by_cached_key(|row| {
        let is_file = |place: usize| row.entry.is_some() && Some(place) == row.depth;
        let parts = row.path.split('/').enumerate();
        Vec::from_iter(parts.map(|(place, part)| (is_file(place), part.to_lowercase(), part.to_owned())))
    });
    rows
}

impl Row {
    pub fn found(entry: &Arc<Entry>) -> Self {
        Self { path: entry.path.clone(), entry: Some(entry.clone()), depth: None }
    }

    pub fn show(&self, ui: &mut Ui, project: &OpenProject, is_selected: bool, is_closed: bool) -> Response {
        let (_, rect) = ui.allocate_space(vec2(ui.available_width(), theme::ROW));
        let response =
            ui.interact(rect, egui::Id::new(("project row", &self.path)), Sense::CLICK | Sense::DRAG);
        let label = if self.entry.is_some() { self.path.clone() } else { format!("{}/", self.path) };
        response.widget_info(|| WidgetInfo::selected(WidgetType::Button, true, is_selected, &label));
        let painter = ui.painter();
        if is_selected || response.contains_pointer() {
            painter.rect_filled(
                rect,
                3,
                if is_selected { ui.visuals().selection.bg_fill } else { theme::NODE },
            );
        }
        let icon = rect.left_center() + vec2(10.0 + INDENT * self.depth.unwrap_or(0) as f32, 0.0);
        let mut line = rect.with_min_x(icon.x + 11.0).with_max_x(rect.right() - 8.0);
        let Some(entry) = &self.entry else {
            paint_arrow(painter, icon, is_closed);
            widgets::text(painter, line, Align2::LEFT_CENTER, split(&self.path).1, theme::FONT, theme::TEXT);
            return response;
        };
        let kind = project.kind_of(entry);
        paint_icon(painter, icon, kind);

        let (folder, name) =
            split(if entry.kind == EntryKind::Recording { &entry.path } else { entry.name() });
        let (bus, is_own) = project.bus_of(entry);
        let is_played = matches!(kind, EntryKind::Patch | EntryKind::Preset | EntryKind::Recording);
        let (note, color) = match self.depth {
            None => (folder, theme::FAINT),
            Some(_) if is_played && is_own => (bus, theme::PARAM),
            Some(_) if is_played && bus != MASTER => (bus, theme::FAINT),
            Some(_) => ("", theme::FAINT),
        };
        let ink = match entry.kind {
            EntryKind::Damaged => theme::ERROR,
            _ if is_selected => theme::TEXT,
            _ => theme::MUTED,
        };
        line.min.x = widgets::text(painter, line, Align2::LEFT_CENTER, name, theme::FONT, ink).right() + 8.0;
        if line.width() > 20.0 {
            widgets::text(painter, line, Align2::RIGHT_CENTER, note, 10.0, color);
        }
        response
    }
}

fn paint_arrow(painter: &Painter, centre: Pos2, is_closed: bool) {
    let corners = [vec2(-4.0, -2.0), vec2(4.0, -2.0), vec2(0.0, 3.0)];
    let corners = corners.map(|corner| centre + if is_closed { corner.rot90() } else { corner });
    painter.add(Shape::convex_polygon(corners.into(), theme::FAINT, Stroke::NONE));
}

/// What a kind of file is called, and its colour.
pub fn kind_of(kind: EntryKind) -> (&'static str, Color32) {
    match kind {
        EntryKind::Patch => ("Patch", theme::ACCENT),
        EntryKind::Preset => ("Preset", theme::PARAM),
        EntryKind::Effect => ("Effect", theme::category(patchcue_nodes::Category::Effect)),
        EntryKind::Recording => ("Recording", theme::CLIP),
        EntryKind::Mixer => ("Mixer", theme::MUTED),
        EntryKind::Scene => ("Scene", theme::TRIGGER),
        EntryKind::Damaged => ("Cannot be read", theme::ERROR),
    }
}

pub fn paint_icon(painter: &Painter, centre: Pos2, kind: EntryKind) {
    let color = kind_of(kind).1;
    let stroke = Stroke::new(1.2, color);
    let at = |x: f32, y: f32| centre + vec2(x, y);
    let upright = |x: f32, top: f32, bottom: f32| Shape::line_segment([at(x, top), at(x, bottom)], stroke);
    let wave = (0..=12)
        .map(|step| step as f32 / 12.0)
        .map(|turn| at(10.0 * turn - 5.0, -3.5 * (std::f32::consts::TAU * turn).sin()));
    painter.extend(match kind {
        EntryKind::Patch => vec![Shape::line(wave.collect(), stroke)],
        EntryKind::Preset => {
            vec![
                Shape::circle_stroke(centre, 4.2, stroke),
                Shape::line_segment([centre, at(2.5, -3.0)], stroke),
            ]
        }
        EntryKind::Effect => {
            vec![Shape::closed_line(vec![at(-4.5, 0.0), at(0.0, -4.5), at(4.5, 0.0), at(0.0, 4.5)], stroke)]
        }
        EntryKind::Recording => {
            let bars = [(-4.5, 1.5), (-1.5, 5.0), (1.5, 2.5), (4.5, 3.5)];
            bars.map(|(x, reach)| upright(x, -reach, reach)).into()
        }
        EntryKind::Mixer => [(-4.0, 2.0), (0.0, -2.5), (4.0, 0.5)]
            .into_iter()
            .flat_map(|(x, y)| [upright(x, -5.0, 5.0), Shape::circle_filled(at(x, y), 1.8, color)])
            .collect(),
        EntryKind::Scene => {
            vec![Shape::closed_line(vec![at(-3.0, -4.5), at(4.5, 0.0), at(-3.0, 4.5)], stroke)]
        }
        EntryKind::Damaged => vec![upright(0.0, -5.0, 1.5), Shape::circle_filled(at(0.0, 4.0), 1.1, color)],
    });
}

/// A tag by the pointer that says what it carries.
pub fn paint_dragged(ctx: &egui::Context, dragged: &DraggedFiles) {
    let Some(pointer) = ctx.pointer_latest_pos() else { return };
    let text = match &dragged.0[..] {
        [one] => split(one).1.to_owned(),
        many => format!("{} files", many.len()),
    };
    let painter = ctx.layer_painter(egui::LayerId::new(egui::Order::Tooltip, egui::Id::new("dragged files")));
    let width = widgets::text_width(&painter, &text, theme::FONT) + 16.0;
    let tag = egui::Rect::from_min_size(pointer + vec2(14.0, 8.0), vec2(width, theme::ROW));
    painter.rect_filled(tag, 3, theme::LINE);
    widgets::text(&painter, tag, Align2::CENTER_CENTER, &text, theme::FONT, theme::TEXT);
}
