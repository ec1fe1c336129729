//! The findings of a check, an export or a build of the whole project, as one list.

use egui::{Align2, Panel, RichText, ScrollArea, Sense, Ui, WidgetType, vec2};
use patchcue_tools::check::{Fault, Finding};

use crate::command::{Commands, ProjectCommand};
use crate::files::paths;
use crate::project::OpenProject;
use crate::tab::TabProblem;
use crate::widgets::icon::Icon;
use crate::{theme, widgets};

pub fn findings(ui: &mut Ui, project: Option<&OpenProject>, commands: &mut Commands) {
    let Some((project, findings)) = project.and_then(|project| Some((project, project.findings.as_ref()?)))
    else {
        return;
    };
    let panel = match findings.list.is_empty() {
        true => Panel::bottom("no findings").resizable(false),
        false => Panel::bottom("findings").resizable(true).default_size(124.0).size_range(64.0..=400.0),
    };
    panel.frame(theme::panel().inner_margin(egui::Margin::symmetric(10, 4))).show(ui, |ui| {
        ui.horizontal(|ui| {
            ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
                if Icon::Cross.button(ui, "Close the findings", None).clicked() {
                    commands.project(ProjectCommand::CloseFindings);
                }
                let summary =
                    egui::Label::new(RichText::new(&findings.summary).color(theme::TEXT)).truncate();
                ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| ui.add(summary));
            });
        });
        if !findings.list.is_empty() {
            ui.spacing_mut().item_spacing.y = 0.0;
            let list = ScrollArea::vertical().auto_shrink(false).min_scrolled_height(theme::ROW);
            list.show_rows(ui, theme::ROW, findings.list.len(), |ui, shown| {
                findings.list[shown].iter().for_each(|finding| row(ui, project, finding, commands));
            });
        }
    });
}

fn row(ui: &mut Ui, project: &OpenProject, finding: &Finding, commands: &mut Commands) {
    let diagnostic = &finding.diagnostic;
    let file = paths::absolute(diagnostic.file.as_ref());
    let mut place = project.path_of(&file).unwrap_or_else(|| diagnostic.file.clone());
    place.extend(diagnostic.line.map(|line| format!(":{line}")));
    place.extend(diagnostic.place.node().map(|node| format!("  {node}")));
    let text = TabProblem::wording(diagnostic).replace('`', "");
    let color = if finding.kind == Fault::Invalid { theme::ERROR } else { theme::WARNING };

    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), theme::ROW), Sense::CLICK);
    if response.hovered() {
        ui.painter().rect_filled(rect, 3, theme::NODE);
    }
    let (kind, rest) = rect.shrink2(vec2(4.0, 0.0)).split_left_right_at_x(rect.left() + 76.0);
    let (left, right) = rest.split_left_right_at_x(rest.left() + (0.35 * rest.width()).min(280.0));
    let cells =
        [(kind, &finding.kind.to_string(), color), (left, &place, theme::TEXT), (right, &text, theme::MUTED)];
    for (cell, text, color) in cells {
        widgets::text(
            ui.painter(),
            cell.with_max_x(cell.right() - 6.0),
            Align2::LEFT_CENTER,
            text,
            theme::FONT,
            color,
        );
    }
    let response = widgets::name(response, WidgetType::Link, &format!("{} in {place}", finding.kind));
    if response.on_hover_text(text).clicked() && paths::is_ron(&file) {
        commands.project(ProjectCommand::Open(file, diagnostic.place.node().map(str::to_owned)));
    }
}
