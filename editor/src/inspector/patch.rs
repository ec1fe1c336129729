//! What belongs to the whole patch, or preset.

use egui::{TextEdit, Ui};
use patchcue_graph::{Cone, Document, Falloff, Policy, Rolloff, VoiceRules};
use patchcue_nodes::{Field, Form, Unit};
use patchcue_tools::edit::params;

use super::{number_row, plain_row, text_row};
use crate::command::{Commands, EditorCommand};
use crate::files::paths;
use crate::tab::Tab;
use crate::widgets::icon::Icon;
use crate::{theme, widgets};

pub fn show(ui: &mut Ui, tab: &Tab, commands: &mut Commands) {
    let patch = &tab.patch;
    widgets::section(ui, "Patch", |_| {});
    if let Some(text) = about(ui, &patch.about) {
        commands.edit("Describe", move |patch, _| patch.about = text);
    }
    super::params::show(ui, tab, commands);

    widgets::section(ui, "Voices", |_| {});
    let voices = voices(ui, patch.voices);
    widgets::section(ui, "In the mix", |_| {});
    if let Some(bus) = bus(ui, tab) {
        commands.edit("Change the bus", move |patch, _| patch.bus = bus.trim().into());
    }
    let rolloff = rolloff(ui, patch.rolloff);
    if (voices, rolloff) != (patch.voices, patch.rolloff) {
        commands.edit("Change how it plays", move |patch, _| {
            patch.voices = voices;
            patch.rolloff = rolloff;
        });
    }
}

/// It is picked from the project's mixer, or with none typed.
fn bus(ui: &mut Ui, tab: &Tab) -> Option<String> {
    let own = &tab.patch.bus;
    let Some(routing) = &tab.routing else { return text_row(ui, "bus", own) };
    let by_folder = format!("{}, by its folder", routing.by_folder);
    let shown = if own.is_empty() { &by_folder } else { own };
    let color = if own.is_empty() || routing.buses.contains(own) { theme::TEXT } else { theme::WARNING };
    let rect = plain_row(ui, "bus");
    let chip = widgets::chip(ui, ui.id().with("bus list"), rect, 1.0, "bus", shown, color);
    let names = [&by_folder].into_iter().chain(&routing.buses).map(String::as_str);
    widgets::choice_menu(ui, &chip, shown, names)
        .map(|(place, name)| if place == 0 { "" } else { name }.into())
}

fn about(ui: &mut Ui, about: &str) -> Option<String> {
    let mut text = about.to_owned();
    let edit = TextEdit::multiline(&mut text)
        .desired_rows(2)
        .desired_width(f32::INFINITY)
        .hint_text("What it sounds like");
    ui.add(edit).changed().then_some(text)
}

fn voices(ui: &mut Ui, now: VoiceRules) -> VoiceRules {
    let default = VoiceRules::default();
    let most = VoiceRules::MAX_LIMIT as f32;
    let limit =
        Field::signal("limit", default.limit as f32).form(Form::Count).range(1.0, most).log_slider(1.0, most);
    let limit = number_row(ui, limit.doc("How many plays sound at once."), now.limit as f32);
    let rect = plain_row(ui, "past it");
    let chip = widgets::chip(ui, ui.id().with("policy"), rect, 1.0, "policy", now.policy.name(), theme::TEXT);
    let policy =
        widgets::choice_menu(ui, &chip, now.policy.name(), Policy::NAMED.iter().map(|named| named.0));
    chip.on_hover_text(
        "A further play fades out the oldest or the quietest, is refused, or makes the quietest virtual.",
    );
    let priority = Field::signal("priority", default.priority as f32).form(Form::Count).slider(-10.0, 10.0);
    let priority = number_row(
        ui,
        priority.doc("At the game's overall cap, a lower priority gives way."),
        now.priority as f32,
    );
    let cooldown =
        Field::seconds("cooldown", default.cooldown).doc("How long after a play further plays are refused.");
    VoiceRules {
        limit: limit.map_or(now.limit, |limit| limit as u32),
        policy: policy.map_or(now.policy, |(index, _)| Policy::NAMED[index].1),
        priority: priority.map_or(now.priority, |priority| priority as i32),
        cooldown: number_row(ui, cooldown, now.cooldown).unwrap_or(now.cooldown),
    }
}

fn rolloff(ui: &mut Ui, now: Rolloff) -> Rolloff {
    let default = Rolloff::default();
    let metres = |name, default| {
        Field::signal(name, default).range(0.01, 1e6).log_slider(0.1, 1000.0).unit(Unit::Metres)
    };
    let amount = |name, default| Field::signal(name, default).range(0.0, 10.0).slider(0.0, 2.0);
    let degrees = |name, default| Field::signal(name, default).range(0.0, 360.0);
    let rect = plain_row(ui, "curve");
    let chip = widgets::chip(ui, ui.id().with("curve"), rect, 1.0, "curve", now.curve.name(), theme::TEXT);
    let curve = widgets::choice_menu(ui, &chip, now.curve.name(), Falloff::NAMED.iter().map(|named| named.0));
    chip.on_hover_text("For each doubling of distance, Inverse falls 6 dB, Gentle 3 and Steep 12.");
    let mut row = |field: Field, doc, now| number_row(ui, field.doc(doc), now).unwrap_or(now);
    Rolloff {
        curve: curve.map_or(now.curve, |(index, _)| Falloff::NAMED[index].1),
        near: row(metres("near", default.near), "Metres within which it has its full level.", now.near),
        far: row(metres("far", default.far), "Metres beyond which it is silent.", now.far),
        air: row(amount("air", default.air), "How much distance dulls it: 1 is real air.", now.air),
        doppler: row(
            amount("doppler", default.doppler),
            "How much motion shifts its pitch: 1 is real.",
            now.doppler,
        ),
        spread: row(Field::fraction("spread", default.spread), "From a point to all round.", now.spread),
        cone: {
            let inner = degrees("cone inner", default.cone.inner);
            let inner = row(
                inner,
                "Degrees within which a play that faces some way has its full level.",
                now.cone.inner,
            );
            let outer = row(
                degrees("cone outer", default.cone.outer),
                "Degrees outside which it is quietest.",
                now.cone.outer,
            );
            let gain = row(
                Field::fraction("cone gain", default.cone.gain),
                "What is left of it there.",
                now.cone.gain,
            );
            Cone { inner, outer: outer.max(inner), gain }
        },
    }
}

pub fn preset(ui: &mut Ui, tab: &Tab, commands: &mut Commands) {
    let Some(mut preset) = tab.preset().cloned() else { return };
    let patch = &tab.patch;
    widgets::section(ui, "Preset", |ui| {
        if ui.button("Open parent").on_hover_text(&preset.parent).clicked() {
            commands.push(EditorCommand::OpenPath(paths::beside(&tab.path, &preset.parent)));
        }
    });
    preset.about = about(ui, &preset.about).unwrap_or(preset.about);
    let unknown = preset.params.keys().filter(|name| !patch.params.contains_key(*name));
    for name in Vec::from_iter(patch.params.keys().chain(unknown).cloned()) {
        let id = ui.id().with(&name);
        let is_set = preset.params.contains_key(&name);
        let (_, mut rect) = widgets::row(ui, &name, if is_set { theme::TEXT } else { theme::FAINT });
        let square = widgets::cut_square(&mut rect);
        if is_set && Icon::Cross.button_at(ui, id, square, "Follow the parent", None).clicked() {
            preset.params.shift_remove(&name);
        }
        if let Some(param) = patch.params.get(&name)
            && let Some(value) = widgets::param_control(
                ui,
                id,
                rect,
                &format!("preset {name}"),
                param,
                param.default,
                theme::PARAM,
            )
        {
            preset.params.insert(name, params::written(param, value));
        }
    }
    widgets::hint(ui, "The nodes are the parent's, and follow its edits.");
    if tab.preset() != Some(&preset) {
        commands.change(|tab| tab.replace("Change the preset", Document::Preset(preset)));
    }
}
