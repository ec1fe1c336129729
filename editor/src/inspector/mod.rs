//! The detail of whatever is selected.

mod input;
mod node;
mod params;
mod patch;
mod views;

use egui::{Id, Rect, Ui};

use crate::command::Commands;
use crate::tab::{Picked, Tab};
use crate::{theme, widgets};

pub fn frame_title_id() -> Id {
    Id::new("frame title")
}

pub fn show(ui: &mut Ui, tab: &Tab, commands: &mut Commands) {
    if tab.preset().is_some() {
        return patch::preset(ui, tab, commands);
    }
    match (tab.only_selected().cloned(), tab.picked.clone()) {
        (Some(id), _) => drop(ui.push_id(&id, |ui| node::show(ui, tab, commands, &id))),
        (_, Some(Picked::Frame(frame))) if frame < tab.patch.frames.len() => {
            widgets::section(ui, "Frame", |_| {});
            let rect = plain_row(ui, "title");
            if let Some(text) =
                widgets::line_edit(ui, frame_title_id(), rect, "Frame title", &tab.patch.frames[frame].text)
            {
                commands.edit("Retitle a frame", move |patch, _| patch.frames[frame].text = text);
            }
        }
        _ if tab.selection.len() > 1 => {
            widgets::section(ui, &format!("{} nodes", tab.selected_nodes().len()), |_| {});
            ui.vertical_centered_justified(|ui| widgets::menu::selection_items(ui, tab, commands));
        }
        _ => patch::show(ui, tab, commands),
    }
}

fn plain_row(ui: &mut Ui, label: &str) -> Rect {
    widgets::row(ui, label, theme::MUTED).1
}

fn text_row(ui: &mut Ui, label: &str, current: &str) -> Option<String> {
    let rect = plain_row(ui, label);
    widgets::line_edit(ui, ui.id().with(label), rect, label, current)
}

fn number_row(ui: &mut Ui, field: patchcue_nodes::Field, value: f32) -> Option<f32> {
    let rect = plain_row(ui, field.name);
    widgets::Number::new(ui.id().with(field.name), field.name, &field).edit(ui, rect, value)
}
