//! The detail of whatever is selected.

mod node;
mod params;
mod patch;
pub mod views;

use egui::{Id, Rect, Ui};

use crate::canvas::Picked;
use crate::tab::Tab;
use crate::{panels, theme, widgets};

pub fn frame_title_id() -> Id {
    Id::new("frame title")
}

pub fn show(ui: &mut Ui, tab: &mut Tab) {
    if tab.preset().is_some() {
        return patch::preset(ui, tab);
    }
    match (tab.only_selected().cloned(), tab.view.picked.clone()) {
        (Some(id), _) => drop(ui.push_id(&id, |ui| node::show(ui, tab, &id))),
        (_, Some(Picked::Frame(frame))) if frame < tab.patch.frames.len() => {
            widgets::section(ui, "Frame", |_| {});
            let rect = plain_row(ui, "title");
            if let Some(text) =
                widgets::line_edit(ui, frame_title_id(), rect, "Frame title", &tab.patch.frames[frame].text)
            {
                tab.edit("Retitle a frame", |patch, _| patch.frames[frame].text = text);
            }
        }
        _ if tab.selection.len() > 1 => {
            widgets::section(ui, &format!("{} nodes", tab.selected_nodes().len()), |_| {});
            ui.vertical_centered_justified(|ui| panels::menu::selection_items(ui, tab));
        }
        _ => patch::show(ui, tab),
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
