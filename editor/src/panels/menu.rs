//! The menus.

use std::path::PathBuf;

use egui::{Button, Ui};

use super::Sidebar;
use crate::command::Command::{self, *};
use crate::sound::Sound;
use crate::tab::Tab;

pub fn bar(ui: &mut Ui, tab: &mut Tab, recent: &[PathBuf], sound: &Sound, sidebar: &Sidebar) {
    ui.menu_button("File", |ui| {
        groups(ui, tab, &[&[New, Open]]);
        ui.add_enabled_ui(!recent.is_empty(), |ui| {
            ui.menu_button("Recent", |ui| {
                for path in recent {
                    let folder = path
                        .parent()
                        .and_then(|folder| folder.file_name())
                        .unwrap_or_default()
                        .to_string_lossy();
                    let button = Button::new(path.file_name().unwrap_or_default().to_string_lossy())
                        .shortcut_text(folder);
                    if ui.add(button).on_hover_text(path.to_string_lossy()).clicked() {
                        tab.commands.push(OpenPath(path.clone()));
                    }
                }
            })
        });
        groups(ui, tab, &[&[], &[Save, SaveAs, SavePreset, Export], &[Close, Quit]]);
    });
    ui.menu_button("Edit", |ui| {
        groups(
            ui,
            tab,
            &[&[Undo, Redo], &[Cut, Copy, Paste, Duplicate], &[Delete, DeleteWithWires, SelectAll]],
        )
    });
    ui.menu_button("Graph", |ui| {
        groups(ui, tab, &[&[AddNode, AddFrame], &[Rename, Bypass, Solo, Collapse], &[Tidy, Fit]])
    });
    ui.menu_button("Sound", |ui| {
        groups(ui, tab, &[&[Play, Hold, Stop], &[]]);
        for (command, is_on) in switches(tab, sound).map(|(_, command, is_on)| (command, is_on)) {
            item(ui, tab, command, is_on);
        }
        groups(ui, tab, &[&[], &[RecordScene, PlayScene, OpenScene, SaveScene], &[Check]]);
    });
    ui.menu_button("View", |ui| {
        item(ui, tab, Command::Sidebar, sidebar.is_shown);
        groups(ui, tab, &[&[Library, Mutate], &[NextTab, PreviousTab], &[]]);
        egui::gui_zoom::zoom_menu_buttons(ui);
    });
}

/// The ways of listening, each with a short name and whether it is on.
pub fn switches(tab: &Tab, sound: &Sound) -> [(&'static str, Command, bool); 4] {
    [
        ("Rapid", RapidFire, sound.modes.rapid_fire),
        ("Auto", ReplayOnEdit, sound.modes.replay_on_edit),
        ("Seed", LockSeed, sound.modes.lock_seed),
        ("A/B", HearSaved, tab.rehearsal.hears_saved),
    ]
}

pub fn selection_items(ui: &mut Ui, tab: &mut Tab) {
    groups(
        ui,
        tab,
        &[&[Rename, Bypass, Solo], &[Copy, Duplicate, Collapse, AddFrame], &[Delete, DeleteWithWires]],
    );
}

fn groups(ui: &mut Ui, tab: &mut Tab, groups: &[&[Command]]) {
    for (index, group) in groups.iter().enumerate() {
        if index > 0 {
            ui.separator();
        }
        group.iter().for_each(|command| item(ui, tab, command.clone(), false));
    }
}

fn item(ui: &mut Ui, tab: &mut Tab, command: Command, is_on: bool) {
    let step = match command {
        Undo => tab.history.undo_label(),
        Redo => tab.history.redo_label(),
        _ => None,
    };
    let label = step.map_or(command.label().to_owned(), |step| format!("{}: {step}", command.label()));
    let button = Button::new(label)
        .shortcut_text(command.keys(ui.ctx()))
        .selected(is_on)
        .min_size(egui::vec2(230.0, 0.0));
    if ui.add_enabled(command.is_enabled(tab), button).clicked() {
        tab.commands.push(command);
    }
}
