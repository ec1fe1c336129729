//! The menus.

use std::path::PathBuf;

use egui::{Button, Ui};

use super::Sidebar;
use crate::command::Commands;
use crate::command::EditorCommand::{self, *};
use crate::project::{Direction, OpenProject};
use crate::sound::Monitor;
use crate::tab::Tab;
use crate::widgets::menu::{groups, item, step_item};

pub fn bar(
    ui: &mut Ui,
    tab: &Tab,
    commands: &mut Commands,
    recent: &[PathBuf],
    monitor: &Monitor,
    sidebar: &Sidebar,
    project: Option<&OpenProject>,
) {
    ui.menu_button("File", |ui| {
        groups(ui, tab, commands, &[&[New, Open, AddRecordings]]);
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
                        commands.push(OpenPath(path.clone()));
                    }
                }
            })
        });
        groups(ui, tab, commands, &[&[], &[Save, SaveAs, SavePreset, Export], &[Close, Quit]]);
    });
    ui.menu_button("Edit", |ui| {
        for (command, direction) in [(Undo, Direction::Undo), (Redo, Direction::Redo)] {
            match project {
                Some(project) => step_item(
                    ui,
                    commands,
                    command,
                    project.next_step(tab, direction).map(|(_, label)| label),
                ),
                None => item(ui, tab, commands, command, false),
            }
        }
        groups(
            ui,
            tab,
            commands,
            &[&[], &[Cut, Copy, Paste, Duplicate], &[Delete, DeleteWithWires, SelectAll]],
        )
    });
    ui.menu_button("Graph", |ui| {
        groups(
            ui,
            tab,
            commands,
            &[
                &[AddNode, AddFrame, FindNode],
                &[Rename, Bypass, Solo, SwitchBetween],
                &[Collapse, GoOut],
                &[Tidy, Fit],
            ],
        )
    });
    ui.menu_button("Sound", |ui| {
        groups(ui, tab, commands, &[&[Play, Hold, Stop], &[]]);
        for (_, command, is_on) in switches(tab, monitor) {
            item(ui, tab, commands, command, is_on);
        }
        groups(ui, tab, commands, &[&[], &[ChooseReference]]);
        item(ui, tab, commands, HearReference, tab.audition.hears_reference);
        groups(
            ui,
            tab,
            commands,
            &[
                &[FitToReference, RemoveReference],
                &[RecordScene, PlayScene, LoopScene, OpenScene, SaveScene],
                &[Check],
            ],
        );
    });
    ui.menu_button("Project", |ui| {
        groups(ui, tab, commands, &[&[EditorCommand::OpenProject]]);
        ui.add_enabled_ui(project.is_some(), |ui| {
            groups(ui, tab, commands, &[&[CloseProject], &[]]);
            item(ui, tab, commands, ShowMixer, project.is_some_and(|project| project.mixer.is_in_front));
            groups(ui, tab, commands, &[&[], &[CheckProject, ExportProject, BuildProject]]);
        });
    });
    ui.menu_button("View", |ui| {
        item(ui, tab, commands, EditorCommand::Sidebar, sidebar.is_shown);
        item(ui, tab, commands, ShowCosts, tab.audition.shows_costs);
        groups(
            ui,
            tab,
            commands,
            &[
                &[Library, Mutate],
                &[ShowLayers, ShowSpectrum, ShowShape, ShowSpace],
                &[NextTab, PreviousTab],
                &[],
            ],
        );
        egui::gui_zoom::zoom_menu_buttons(ui);
    });
}

/// The ways of listening, each with a short name and whether it is on.
pub fn switches(tab: &Tab, monitor: &Monitor) -> [(&'static str, EditorCommand, bool); 4] {
    [
        ("Rapid", RapidFire, monitor.modes.rapid_fire),
        ("Auto", ReplayOnEdit, monitor.modes.replay_on_edit),
        ("Seed", LockSeed, monitor.modes.lock_seed),
        ("A/B", HearSaved, tab.audition.hears_saved),
    ]
}
