//! Where each panel goes in the window.

use egui::{CentralPanel, Frame, Margin, Panel, ScrollArea, Ui};

use super::Editor;
use crate::{canvas, inspector, panels, theme};

impl Editor {
    pub(super) fn show_panels(&mut self, ui: &mut Ui) {
        let Self { tabs, active, views, commands, monitor, sidebar, home, .. } = self;
        Panel::top("menu").frame(theme::panel().inner_margin(Margin::symmetric(8, 4))).show(ui, |ui| {
            egui::MenuBar::new().ui(ui, |ui| {
                panels::menu::bar(ui, &tabs[*active], commands, &home.recent, monitor, sidebar);
                ui.add_space(12.0);
                panels::tabs::show(ui, tabs, *active, commands);
            });
        });
        let tab = &mut tabs[*active];
        tab.shows_locks = sidebar.shows_mutations();
        Panel::bottom("status")
            .frame(theme::panel().inner_margin(Margin::symmetric(10, 1)))
            .show(ui, |ui| panels::status::show(ui, tab, commands, monitor));
        commands.apply_changes(tab);

        let right = Panel::right("inspector").frame(Frame::new().fill(theme::PANEL));
        right.default_size(288.0).size_range(260.0..=520.0).show(ui, |ui| {
            resizable_bottom("game").size_range(60.0..=420.0).show(ui, |ui| {
                ScrollArea::vertical()
                    .auto_shrink(false)
                    .show(ui, |ui| panels::game::show(ui, tab, commands, monitor));
            });
            ScrollArea::vertical().id_salt((tab.id, tab.only_selected())).auto_shrink(false).show(ui, |ui| {
                theme::panel().show(ui, |ui| inspector::show(ui, tab, commands));
            });
        });
        commands.apply_changes(tab);

        sidebar.show(ui, tab, commands, &home.library);
        commands.apply_changes(tab);

        // Two sounds need more room than one, so each layout keeps a height of its own.
        let scope = match tab.patch.reference.is_empty() {
            true => resizable_bottom("scope").size_range(90.0..=520.0),
            false => resizable_bottom("scope with reference").default_size(300.0).size_range(140.0..=640.0),
        };
        scope.show(ui, |ui| {
            panels::transport::show(ui, tab, commands, monitor);
            panels::reference::show(ui, tab, commands);
            panels::scope::show(ui, tab, monitor.playhead(tab));
        });
        CentralPanel::no_frame().show(ui, |ui| {
            let view = views.entry(tab.id).or_default();
            let response = canvas::respond(ui, tab, commands, view);
            commands.apply_changes(tab);
            canvas::show(ui, &response, tab, commands, view);
        });
        commands.apply_changes(tab);
    }
}

fn resizable_bottom(id: &'static str) -> Panel {
    Panel::bottom(id).frame(theme::panel()).resizable(true).default_size(178.0)
}
