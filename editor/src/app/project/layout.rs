//! Where the project's panels go in the window.

use egui::{CentralPanel, Frame, Panel, ScrollArea, Ui};

use crate::app::Editor;
use crate::panels::{self, mixer};
use crate::theme;

impl Editor {
    /// The mixer takes the place of the canvas, the inspector and the dock. The front tab can still be played.
    pub(in crate::app) fn show_mixer_panels(&mut self, ui: &mut Ui) {
        // Typing opens the palette, which would wait unseen and keep the keys.
        self.view().palette = None;
        let Self { tabs, active, commands, monitor, sidebar, home, project: Some(project), .. } = self else {
            return;
        };
        let tab = &mut tabs[*active];
        let right = Panel::right("inspector").frame(Frame::new().fill(theme::PANEL));
        right.default_size(288.0).size_range(260.0..=520.0).show(ui, |ui| {
            let rows =
                project.mixer.file().snapshots.0.len() + usize::from(project.mixer.snapshot().is_some());
            let height = (72.0 + 24.0 * rows as f32).min(0.4 * ui.available_height());
            Panel::bottom("snapshots").frame(theme::panel()).exact_size(height).resizable(false).show(
                ui,
                |ui| {
                    ScrollArea::vertical()
                        .auto_shrink(false)
                        .show(ui, |ui| mixer::snapshots(ui, &project.mixer, commands));
                },
            );
            ScrollArea::vertical().id_salt(project.mixer.selected()).auto_shrink(false).show(ui, |ui| {
                theme::panel().show(ui, |ui| mixer::inspector(ui, project, &home.library, commands));
            });
        });
        commands.apply_mixer_changes(&mut project.mixer);
        sidebar.show(ui, tab, commands, &home.library, Some(project));
        panels::project::findings(ui, Some(project), commands);
        Panel::bottom("mixer transport").frame(theme::panel()).show(ui, |ui| {
            mixer::transport(ui, tab, commands, monitor);
        });
        CentralPanel::no_frame().show(ui, |ui| mixer::strips(ui, project, &home.library, commands, monitor));
        commands.apply_changes(tab);
        commands.apply_mixer_changes(&mut project.mixer);
    }
}
