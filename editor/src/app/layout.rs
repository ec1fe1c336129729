//! Where each panel goes in the window.

use egui::{CentralPanel, Frame, Margin, Panel, ScrollArea, Ui};

use super::Editor;
use crate::{canvas, inspector, panels, theme, widgets};

impl Editor {
    pub(super) fn show_panels(&mut self, ui: &mut Ui) {
        let trail =
            Vec::from_iter(self.trail().into_iter().map(|(index, _)| (index, self.tabs[index].title())));
        let is_mixer = self.is_mixer_in_front();
        let Self { tabs, active, views, commands, monitor, sidebar, dock, home, project, .. } = self;
        let project = project.as_ref();
        let height = ui.available_height();
        Panel::top("menu").frame(theme::panel().inner_margin(Margin::symmetric(8, 4))).show(ui, |ui| {
            egui::MenuBar::new().ui(ui, |ui| {
                panels::menu::bar(ui, &tabs[*active], commands, &home.recent, monitor, sidebar, project);
                self.link_panel.button(ui, &self.link, commands);
                ui.add_space(12.0);
                panels::tabs::show(ui, tabs, *active, commands, project.map(|project| &project.mixer));
            });
        });
        let tab = &mut tabs[*active];
        tab.shows_locks = sidebar.shows_mutations();
        tab.is_placed = dock.page(tab) == panels::DockPage::Space;
        let hint = if is_mixer { panels::status::MIXER_HINT } else { panels::status::HINT };
        Panel::bottom("status")
            .frame(theme::panel().inner_margin(Margin::symmetric(10, 1)))
            .show(ui, |ui| panels::status::show(ui, tab, commands, monitor, hint));
        commands.apply_changes(tab);
        self.link_panel.show(ui, &mut self.link, commands, monitor);
        if is_mixer {
            return self.show_mixer_panels(ui);
        }

        let right = Panel::right("inspector").frame(Frame::new().fill(theme::PANEL));
        right.default_size(288.0).size_range(260.0..=520.0).show(ui, |ui| {
            // It starts as tall as its rows, so each number of those keeps a height of its own.
            let rows = panels::game::row_count(tab);
            let game = resizable_bottom(egui::Id::new(("game", rows)))
                .default_size((48.0 + 24.0 * rows as f32).min(0.4 * height));
            game.size_range(60.0..=420.0).show(ui, |ui| {
                ScrollArea::vertical()
                    .auto_shrink(false)
                    .show(ui, |ui| panels::game::show(ui, tab, commands, monitor));
            });
            ScrollArea::vertical().id_salt((tab.id, tab.only_selected())).auto_shrink(false).show(ui, |ui| {
                theme::panel().show(ui, |ui| inspector::show(ui, tab, commands));
            });
        });
        commands.apply_changes(tab);

        sidebar.show(ui, tab, commands, &home.library, project);
        commands.apply_changes(tab);
        panels::project::findings(ui, project, commands);

        let page = dock.page(tab);
        let lanes = tab.audition.trial.lanes.len();
        let panel = resizable_bottom(page.panel_id(lanes, (height / 200.0) as u32));
        let wanted = (page.share_of_height() * height + panels::LANE_HEIGHT * lanes as f32).min(0.6 * height);
        panel.default_size(wanted).size_range(110.0..=(0.8 * height).max(110.0)).show(ui, |ui| {
            panels::transport::show(ui, tab, commands, monitor, page);
            panels::reference::show(ui, tab, commands);
            dock.show(ui, tab, commands, monitor);
        });
        commands.apply_changes(tab);
        panels::breadcrumb::show(ui, tab, commands, &trail, &home.library);
        commands.apply_changes(tab);
        CentralPanel::no_frame().show(ui, |ui| {
            let view = views.entry(tab.id).or_default();
            let response = canvas::respond(ui, tab, commands, view);
            commands.apply_changes(tab);
            canvas::show(ui, &response, tab, commands, view);
        });
        commands.apply_changes(tab);
        tab.point_at(widgets::source::take_pointed(ui.ctx()));
    }
}

fn resizable_bottom(id: egui::Id) -> Panel {
    Panel::bottom(id).frame(theme::panel()).resizable(true)
}
