//! All the detail of the selected bus.

use egui::{Align2, Color32, Rect, Ui};
use patchcue::mixer_file::{BusFile, DistanceSendFile, DuckFile};
use patchcue_nodes::Field;
use patchcue_tools::edit::mixer::{self, Control, MASTER};

use super::{SNAPSHOT, controls};
use crate::command::{Commands, ProjectCommand};
use crate::files::LibraryCue;
use crate::project::{OpenMixer, OpenProject};
use crate::theme;
use crate::widgets::icon::Icon;
use crate::widgets::{self, Look, Number};

const MAX_SECONDS: f32 = 3600.0;

pub fn inspector(ui: &mut Ui, project: &OpenProject, library: &[LibraryCue], commands: &mut Commands) {
    let open = &project.mixer;
    let name = open.selected();
    let plain = BusFile::default();
    let bus = open.file().buses.0.get(name).unwrap_or(&plain);
    ui.push_id(name, |ui| {
        widgets::section(ui, if name == MASTER { "Master" } else { "Bus" }, |ui| {
            if name != MASTER && Icon::Cross.button(ui, "Remove this bus", None).clicked() {
                commands.project(ProjectCommand::RemoveBus(name.into()));
            }
        });
        if name != MASTER {
            let rect = row(ui, "name");
            if let Some(new) = widgets::line_edit(ui, ui.id().with("name"), rect, "bus name", name) {
                commands.project(ProjectCommand::RenameBus { old: name.into(), new: new.trim().into() });
            }
            let rect = row(ui, "output");
            controls::output(ui, rect, open, name, "bus output", commands);
        }
        let rect = row(ui, "level");
        controls::gain(ui, rect, open, (name, &Control::Gain), "bus level", Look::Fader, commands);

        widgets::section(ui, "Effect", |_| {});
        let rect = row(ui, "patch");
        controls::effect(ui, rect, (project, library), name, "bus effect", commands);
        params(ui, open, name, commands);
        if name != MASTER {
            sends(ui, open, name, bus, commands);
            ducks(ui, open, name, bus, commands);
        }
        folders(ui, project, name, bus, commands);
        distance_send(ui, open, name, bus, commands);
    });
}

fn row(ui: &mut Ui, label: &str) -> Rect {
    widgets::row(ui, label, theme::MUTED).1
}

/// A row with a button at its end that removes it. Also gives whether that was pressed.
fn removable_row(ui: &mut Ui, label: &str, color: Color32, tip: &str) -> (Rect, bool) {
    let mut rect = widgets::row(ui, label, color).1;
    let square = widgets::cut_square(&mut rect);
    (rect, Icon::Cross.button_at(ui, ui.id(), square, tip, None).clicked())
}

fn edit_bus(
    commands: &mut Commands,
    label: &'static str,
    name: &str,
    change: impl FnOnce(&mut BusFile) + Send + 'static,
) {
    let name = name.to_owned();
    commands.edit_mixer(label, move |file| {
        change(mixer::bus_mut(file, &name));
        Ok(())
    });
}

fn number_row(ui: &mut Ui, owner: &str, field: Field, value: f32) -> Option<f32> {
    let rect = row(ui, field.name);
    let label = format!("{owner} {}", field.name);
    Number::new(ui.id().with(&label), &label, &field).edit(ui, rect, value)
}

fn params(ui: &mut Ui, open: &OpenMixer, bus: &str, commands: &mut Commands) {
    let Some(params) = open.params_of(bus) else { return };
    for (name, param) in params {
        let control = Control::Param(name.clone());
        let (written, is_replaced) = open.shown(bus, &control);
        let is_set = if open.snapshot().is_some() { is_replaced } else { written.is_some() };
        let value = written
            .and_then(|value| value.resolve(name, params).ok())
            .map_or(param.default, |(_, value)| value);
        let mut rect = widgets::row(ui, name, if is_set { theme::TEXT } else { theme::FAINT }).1;
        let square = widgets::cut_square(&mut rect);
        let id = ui.id().with(("param", name));
        let color = if is_replaced { SNAPSHOT } else { theme::PARAM };
        let changed = widgets::param_control(ui, id, rect, &format!("effect {name}"), param, value, color);
        let is_reset =
            changed.is_some() && ui.input(|input| input.modifiers.command && input.pointer.any_click());
        if is_reset
            || is_set && Icon::Cross.button_at(ui, id, square, &format!("Leave {name} out"), None).clicked()
        {
            controls::set(commands, bus, &control, None);
        } else if let Some(value) = changed {
            controls::set(commands, bus, &control, Some(param.written(value)));
        }
    }
}

fn sends(ui: &mut Ui, open: &OpenMixer, name: &str, bus: &BusFile, commands: &mut Commands) {
    widgets::section(ui, "Sends", |ui| {
        controls::add_send(&Icon::Plus.button(ui, "Add a send", None), open, name, commands)
    });
    for to in bus.sends.0.keys() {
        let (rect, is_removed) = removable_row(ui, to, theme::MUTED, &format!("Remove the send to {to}"));
        controls::gain(
            ui,
            rect,
            open,
            (name, &Control::Send(to.clone())),
            &format!("send to {to}"),
            Look::Fader,
            commands,
        );
        if is_removed {
            let from = name.to_owned();
            let to = to.clone();
            commands.edit_mixer("Remove a send", move |file| {
                mixer::remove_send(file, &from, &to);
                Ok(())
            });
        }
    }
}

fn ducks(ui: &mut Ui, open: &OpenMixer, name: &str, bus: &BusFile, commands: &mut Commands) {
    widgets::section(ui, "Ducked by", |ui| {
        controls::add_duck(&Icon::Plus.button(ui, "Add ducking", None), open, name, commands)
    });
    let default = DuckFile::default();
    let level = |name, default| Field::gain(name, default).range(0.0, 1.0).log_slider(0.001, 1.0);
    let time = |name, default| Field::seconds(name, default).range(0.0, MAX_SECONDS).log_slider(0.001, 5.0);
    for (by, duck) in &bus.ducked_by.0 {
        let is_removed = removable_row(ui, by, theme::RANDOM, &format!("Stop ducking under {by}")).1;
        let mut row = |field: Field, doc, value| number_row(ui, by, field.doc(doc), value);
        let changed = DuckFile {
            gain: row(level("down to", default.gain()), "What this bus is turned down to.", duck.gain())
                .or(duck.gain),
            threshold: row(
                level("threshold", default.threshold()),
                "It ducks while the other peaks above this.",
                duck.threshold(),
            )
            .or(duck.threshold),
            attack: row(time("attack", default.attack()), "The time to go down.", duck.attack())
                .or(duck.attack),
            release: row(time("release", default.release()), "The time to come back.", duck.release())
                .or(duck.release),
        };
        let by = by.clone();
        if is_removed {
            edit_bus(commands, "Remove ducking", name, move |bus| _ = bus.ducked_by.0.shift_remove(&by));
        } else if changed != *duck {
            edit_bus(commands, "Change ducking", name, move |bus| _ = bus.ducked_by.0.insert(by, changed));
        }
    }
}

fn folders(ui: &mut Ui, project: &OpenProject, name: &str, bus: &BusFile, commands: &mut Commands) {
    let mut route = |folder: String, to: Option<String>| {
        commands.edit_mixer("Route to a bus", move |file| {
            mixer::route(file, &folder, to.as_deref());
            Ok(())
        })
    };
    widgets::section(ui, "Plays", |ui| {
        let button = Icon::Plus.button(ui, "Add a folder", None);
        if let Some(folder) =
            controls::pick(&button, || project.index.folders().iter().map(String::as_str).collect())
        {
            route(folder, Some(name.into()));
        }
    });
    let folders = bus.folders.as_deref().unwrap_or_default();
    if folders.is_empty() {
        let hint = match name {
            MASTER => "All that is on no other bus.",
            _ => "Drag folders or cues from the browser onto its strip.",
        };
        return widgets::hint(ui, hint);
    }
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing = egui::Vec2::splat(3.0);
        for folder in folders {
            let width = widgets::text_width(ui.painter(), folder, theme::SMALL) + 28.0;
            let (_, mut rect) = ui.allocate_space(egui::vec2(width.min(ui.max_rect().width()), 18.0));
            ui.painter().rect_filled(rect, 3, theme::NODE);
            let square = widgets::cut_square(&mut rect);
            widgets::text(ui.painter(), rect, Align2::RIGHT_CENTER, folder, theme::SMALL, theme::MUTED);
            if Icon::Cross
                .button_at(ui, ui.id(), square, &format!("Take {folder} off this bus"), None)
                .clicked()
            {
                route(folder.clone(), None);
            }
        }
    });
}

fn distance_send(ui: &mut Ui, open: &OpenMixer, name: &str, bus: &BusFile, commands: &mut Commands) {
    let send_to = |to: String| DistanceSendFile { to, near: None, far: None };
    widgets::section(ui, "Send by distance", |ui| {
        if bus.distance_send.is_some() {
            return;
        }
        let button = Icon::Plus.button(ui, "Send each placed voice to a bus, by its distance", None);
        let others =
            || mixer::tree(open.file()).into_keys().filter(|to| *to != name && *to != MASTER).collect();
        if let Some(to) = controls::pick(&button, others) {
            edit_bus(commands, "Add a send", name, move |bus| bus.distance_send = Some(send_to(to)));
        }
    });
    let Some(send) = &bus.distance_send else { return };
    let default = send_to(String::new());
    let is_removed = removable_row(ui, &send.to, theme::TEXT, "Remove the send by distance").1;
    let mut row =
        |end, default, doc, value| number_row(ui, "send", controls::gain_field(end, default).doc(doc), value);
    let changed = DistanceSendFile {
        to: send.to.clone(),
        near: row("when near", default.near(), "At a patch's near.", send.near()).or(send.near),
        far: row("when far", default.far(), "At a patch's far.", send.far()).or(send.far),
    };
    if is_removed {
        edit_bus(commands, "Remove a send", name, |bus| bus.distance_send = None);
    } else if changed != *send {
        edit_bus(commands, "Change a send", name, |bus| bus.distance_send = Some(changed));
    }
}
