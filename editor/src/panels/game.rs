//! The game's part: parameters, triggers, presets and a recorded scene.

use egui::{Button, RichText, Ui};

use crate::command::Command;
use crate::sound::Sound;
use crate::tab::Tab;
use crate::{files, theme, widgets};

pub fn show(ui: &mut Ui, tab: &mut Tab, sound: &mut Sound) {
    let patch = tab.patch.clone();
    widgets::section(ui, "Game", |ui| {
        scene_buttons(ui, tab, sound);
        if !patch.params.is_empty() {
            ui.menu_button("Presets", |ui| presets(ui, tab));
        }
    });
    if patch.params.is_empty() && patch.triggers.is_empty() {
        widgets::hint(ui, "Parameters and triggers appear here, to try as the game would.");
    }
    for (name, param) in &patch.params {
        let moved = tab.rehearsal.params.get(name).copied();
        let (_, rect) = widgets::row(ui, name, if moved.is_some() { theme::PARAM } else { theme::MUTED });
        match widgets::param_control(
            ui,
            ui.id().with(name),
            rect,
            &format!("game {name}"),
            param,
            moved.unwrap_or(param.default),
        ) {
            Some(value) if value == param.default => drop(tab.rehearsal.params.remove(name)),
            Some(value) => drop(tab.rehearsal.params.insert(name.clone(), value)),
            None => {}
        }
    }
    ui.horizontal_wrapped(|ui| {
        for name in &patch.triggers {
            if ui
                .button(RichText::new(name).color(theme::TRIGGER))
                .on_hover_text("Fire this trigger")
                .clicked()
            {
                sound.fire(tab, name);
            }
        }
    });
}

fn presets(ui: &mut Ui, tab: &mut Tab) {
    if ui.button("Defaults").clicked() {
        tab.rehearsal.params.clear();
    }
    for (name, preset) in &tab.presets {
        if ui.button(name).clicked() {
            let settings = preset.params.iter().filter_map(|(name, value)| {
                Some((name.clone(), files::setting(tab.patch.params.get(name)?, value)?))
            });
            tab.rehearsal.params = settings.collect();
        }
    }
    ui.separator();
    if ui.button(Command::SavePreset.label()).clicked() {
        tab.commands.push(Command::SavePreset);
    }
}

fn scene_buttons(ui: &mut Ui, tab: &mut Tab, sound: &Sound) {
    let replay =
        ui.add_enabled(sound.scene.is_loaded(), Button::new("Replay").selected(sound.scene.is_playing()));
    if replay.on_hover_text("Play the scene again, with the patches as they are now.").clicked() {
        tab.commands.push(Command::PlayScene);
    }
    let is_recording = sound.scene.is_recording();
    let label = if is_recording { RichText::new("Recording").color(theme::ERROR) } else { "Record".into() };
    if ui
        .button(label)
        .on_hover_text("Record your plays and moves as a scene. The Sound menu opens one from a game.")
        .clicked()
    {
        tab.commands.push(Command::RecordScene);
    }
}
