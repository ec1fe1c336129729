//! Commands as the items of a menu.

use egui::{Button, Ui};

use crate::command::Commands;
use crate::command::EditorCommand::{self, *};
use crate::tab::Tab;

pub fn selection_items(ui: &mut Ui, tab: &Tab, commands: &mut Commands) {
    groups(
        ui,
        tab,
        commands,
        &[
            &[Rename, Bypass, Solo],
            &[Copy, Duplicate, Collapse, SwitchBetween, AddFrame],
            &[Delete, DeleteWithWires],
        ],
    );
}

pub fn groups(ui: &mut Ui, tab: &Tab, commands: &mut Commands, groups: &[&[EditorCommand]]) {
    for (index, group) in groups.iter().enumerate() {
        if index > 0 {
            ui.separator();
        }
        for command in *group {
            item(ui, tab, commands, command.clone(), false);
        }
    }
}

pub fn item(ui: &mut Ui, tab: &Tab, commands: &mut Commands, command: EditorCommand, is_on: bool) {
    let step = match command {
        Undo => tab.history.undo_label(),
        Redo => tab.history.redo_label(),
        _ => None,
    };
    let is_enabled = command.is_enabled(tab);
    button(ui, commands, command, step, [is_enabled, is_on]);
}

/// Undo or redo, of the step with this label.
pub fn step_item(ui: &mut Ui, commands: &mut Commands, command: EditorCommand, step: Option<&str>) {
    button(ui, commands, command, step, [step.is_some(), false]);
}

fn button(
    ui: &mut Ui,
    commands: &mut Commands,
    command: EditorCommand,
    step: Option<&str>,
    [is_enabled, is_on]: [bool; 2],
) {
    let label = step.map_or(command.label().to_owned(), |step| format!("{}: {step}", command.label()));
    let button = Button::new(label)
        .shortcut_text(command.keys(ui.ctx()))
        .selected(is_on)
        .min_size(egui::vec2(230.0, 0.0));
    if ui.add_enabled(is_enabled, button).clicked() {
        commands.push(command);
    }
}
