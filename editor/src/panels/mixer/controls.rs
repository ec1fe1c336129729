//! The controls that a strip and the inspector share.

use egui::{Popup, Rect, Response, ScrollArea, Ui};
use patchcue::OwnedValue;
use patchcue_nodes::Field;
use patchcue_tools::edit::mixer::{self, Control};
use patchcue_tools::project::{EntryKind, split, stem};

use super::SNAPSHOT;
use crate::command::{Commands, ProjectCommand};
use crate::files::LibraryCue;
use crate::project::{OpenMixer, OpenProject};
use crate::theme;
use crate::widgets::{self, Look, Number, NumberEdit};

/// The most gain that a mixer takes: 48 dB.
const MAX_GAIN: f32 = 251.0;
/// A new send is heard, and does not swamp the mix.
const FIRST_SEND: f32 = 0.25;

pub fn gain_field(name: &'static str, default: f32) -> Field {
    Field::gain(name, default).range(0.0, MAX_GAIN).log_slider(0.001, 4.0)
}

/// A bus's level or send as it is shown, and whether the snapshot sets that.
pub fn gain_of(open: &OpenMixer, bus: &str, control: &Control) -> (f32, bool) {
    match open.shown(bus, control) {
        (Some(OwnedValue::Number(gain)), is_replaced) => (gain, is_replaced),
        _ => (1.0, false),
    }
}

pub fn set(commands: &mut Commands, bus: &str, control: &Control, value: Option<OwnedValue>) {
    let bus = bus.to_owned();
    let control = control.clone();
    commands.change_mixer(move |open| open.set(&bus, &control, value));
}

/// A level or a send, to drag or type.
pub fn gain(
    ui: &mut Ui,
    rect: Rect,
    open: &OpenMixer,
    (bus, control): (&str, &Control),
    label: &str,
    look: Look,
    commands: &mut Commands,
) {
    let (gain, is_replaced) = gain_of(open, bus, control);
    let field = gain_field("level", 1.0);
    let color = if is_replaced { SNAPSHOT } else { theme::ACCENT };
    let is_unset = open.snapshot().is_some() && !is_replaced;
    let number = Number { look, color, is_unset, ..Number::new(ui.id().with(label), label, &field) };
    match number.show(ui, rect, [gain; 2]).1 {
        Some(NumberEdit::Set([gain, _])) => set(commands, bus, control, Some(gain.into())),
        Some(NumberEdit::Reset) => {
            set(commands, bus, control, open.snapshot().is_none().then_some(1.0.into()))
        }
        None => {}
    }
}

/// Lists `names` under a button, and gives the one that is picked.
pub fn pick<'n>(button: &Response, names: impl FnOnce() -> Vec<&'n str>) -> Option<String> {
    let list = |ui: &mut Ui| {
        let names = names();
        if names.is_empty() {
            widgets::hint(ui, "There is none to choose.");
        }
        names.into_iter().filter(|name| ui.button(*name).clicked()).last().map(str::to_owned)
    };
    Popup::menu(button).show(|ui| ScrollArea::vertical().max_height(360.0).show(ui, list).inner)?.inner
}

/// The buses that `bus` could feed.
fn targets<'m>(open: &'m OpenMixer, bus: &str) -> Vec<&'m str> {
    mixer::tree(open.file()).into_keys().filter(|to| mixer::can_feed(open.file(), bus, to)).collect()
}

pub fn add_send(button: &Response, open: &OpenMixer, bus: &str, commands: &mut Commands) {
    let is_new = |to: &&str| Control::Send((*to).into()).get(open.file(), None, bus).is_none();
    if let Some(to) = pick(button, || targets(open, bus).into_iter().filter(is_new).collect()) {
        // One that is added for a snapshot is silent outside it.
        let gain = if open.snapshot().is_some() { 0.0 } else { FIRST_SEND };
        let bus = bus.to_owned();
        commands.edit_mixer("Add a send", move |file| mixer::add_send(file, &bus, &to, gain));
    }
}

pub fn add_duck(button: &Response, open: &OpenMixer, bus: &str, commands: &mut Commands) {
    let ducks = open.file().buses.0.get(bus).map(|bus| &bus.ducked_by.0);
    // A bus that this one feeds would duck it for its own sound.
    let is_new = |by: &&str| {
        ducks.is_none_or(|ducks| !ducks.contains_key(*by)) && mixer::can_feed(open.file(), by, bus)
    };
    if let Some(by) = pick(button, || mixer::tree(open.file()).into_keys().filter(is_new).collect()) {
        let bus = bus.to_owned();
        commands.change_mixer(move |open| {
            open.select(&bus);
            open.edit("Add ducking", |file| {
                mixer::bus_mut(file, &bus).ducked_by.0.insert(by, Default::default());
                Ok(())
            });
        });
    }
}

pub fn output(ui: &Ui, rect: Rect, open: &OpenMixer, bus: &str, label: &str, commands: &mut Commands) {
    let Some(parent) = mixer::parent_of(open.file(), bus) else { return };
    let chip = widgets::chip(ui, ui.id().with(label), rect, 1.0, label, parent, theme::TEXT);
    let names = if Popup::is_any_open(ui.ctx()) || chip.clicked() { targets(open, bus) } else { Vec::new() };
    if let Some((_, parent)) = widgets::choice_menu(ui, &chip, parent, names.into_iter()) {
        let bus = bus.to_owned();
        let parent = parent.to_owned();
        commands.edit_mixer("Change an output", move |file| mixer::set_parent(file, &bus, &parent));
    }
    chip.on_hover_text("The bus that it feeds");
}

/// Its effect's name. A click lists the project's effects and the library's.
pub fn effect(
    ui: &Ui,
    rect: Rect,
    (project, library): (&OpenProject, &[LibraryCue]),
    bus: &str,
    label: &str,
    commands: &mut Commands,
) {
    let written = project.mixer.file().buses.0.get(bus).and_then(|bus| bus.effect.as_deref());
    let slot = match written {
        Some(path) => {
            let color = theme::category(patchcue_nodes::Category::Effect);
            widgets::chip(ui, ui.id().with(label), rect, 1.0, label, split(stem(path)).1, color)
        }
        None => empty_slot(ui, rect, label, "+ effect"),
    };
    let list = |ui: &mut Ui| {
        let index = &project.index;
        let own = index.entries().iter().filter(|entry| project.kind_of(entry) == EntryKind::Effect);
        let own = own.map(|entry| (entry.name().to_owned(), index.locate(&entry.path)));
        let built_in = library.iter().filter(|cue| cue.folder == "bus");
        let built_in = built_in.map(|cue| (format!("{}, from the library", cue.name), cue.path.clone()));
        for (name, file) in own.chain(built_in) {
            if ui.button(name).clicked() {
                commands.project(ProjectCommand::UseEffect { bus: bus.into(), file });
            }
        }
        let Some(file) = project.mixer.effect_of(bus) else { return };
        ui.separator();
        if ui.button("Open its patch").clicked() {
            commands.project(ProjectCommand::Open(file, None));
        }
        if ui.button("No effect").clicked() {
            let bus = bus.to_owned();
            commands.edit_mixer("Remove an effect", move |file| {
                mixer::set_effect(file, &bus, None);
                Ok(())
            });
        }
    };
    Popup::menu(&slot).show(|ui| ScrollArea::vertical().max_height(360.0).show(ui, list));
}

/// A place where something can be added.
pub fn empty_slot(ui: &Ui, rect: Rect, label: &str, text: &str) -> Response {
    let response = ui.interact(rect, ui.id().with(label), egui::Sense::CLICK);
    let (fill, ink) = match response.hovered() {
        true => (theme::LINE, theme::TEXT),
        false => (theme::WELL.gamma_multiply(0.45), theme::FAINT),
    };
    ui.painter().rect_filled(rect, 3, fill);
    widgets::text(ui.painter(), rect, egui::Align2::CENTER_CENTER, text, theme::SMALL, ink);
    widgets::name(response, egui::WidgetType::Button, label)
}
