//! The game's part: parameters, triggers, presets and a recorded scene.

use egui::{Button, RichText, Ui};

use crate::command::{Commands, EditorCommand};
use crate::sound::Monitor;
use crate::tab::Tab;
use crate::{theme, widgets};

pub fn show(ui: &mut Ui, tab: &Tab, commands: &mut Commands, monitor: &Monitor) {
    let patch = &tab.patch;
    widgets::section(ui, "Game", |ui| {
        scene_buttons(ui, commands, monitor);
        if !patch.params.is_empty() {
            ui.menu_button("Presets", |ui| presets(ui, tab, commands));
        }
    });
    if patch.params.is_empty() && patch.triggers.is_empty() {
        widgets::hint(ui, "Parameters and triggers appear here, to try as the game would.");
    }
    for (name, param) in &patch.params {
        let moved = tab.audition.params.get(name).copied();
        let (_, rect) = widgets::row(ui, name, if moved.is_some() { theme::PARAM } else { theme::MUTED });
        let now = moved.unwrap_or(param.default);
        if let Some(value) =
            widgets::param_control(ui, ui.id().with(name), rect, &format!("game {name}"), param, now)
        {
            let name = name.clone();
            if value == param.default {
                commands.change(move |tab| _ = tab.audition.params.remove(&name));
            } else {
                commands.change(move |tab| _ = tab.audition.params.insert(name, value));
            }
        }
    }
    ui.horizontal_wrapped(|ui| {
        for name in &patch.triggers {
            if ui
                .button(RichText::new(name).color(theme::TRIGGER))
                .on_hover_text("Fire this trigger")
                .clicked()
            {
                commands.push(EditorCommand::Fire(name.clone()));
            }
        }
    });
}

fn presets(ui: &mut Ui, tab: &Tab, commands: &mut Commands) {
    if ui.button("Defaults").clicked() {
        commands.change(|tab| tab.audition.params.clear());
    }
    for file in &tab.presets {
        if ui.button(&file.name).clicked() {
            let file = file.clone();
            commands.change(move |tab| tab.try_preset(&file));
        }
    }
    ui.separator();
    if ui.button(EditorCommand::SavePreset.label()).clicked() {
        commands.push(EditorCommand::SavePreset);
    }
}

fn scene_buttons(ui: &mut Ui, commands: &mut Commands, monitor: &Monitor) {
    let replay =
        ui.add_enabled(monitor.scene.is_loaded(), Button::new("Replay").selected(monitor.scene.is_playing()));
    if replay.on_hover_text("Play the scene again, with the patches as they are now.").clicked() {
        commands.push(EditorCommand::PlayScene);
    }
    let is_recording = monitor.scene.is_recording();
    let label = if is_recording { RichText::new("Recording").color(theme::ERROR) } else { "Record".into() };
    if ui
        .button(label)
        .on_hover_text("Record your plays and moves as a scene. The Sound menu opens one from a game.")
        .clicked()
    {
        commands.push(EditorCommand::RecordScene);
    }
}
