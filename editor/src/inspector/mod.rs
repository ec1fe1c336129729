//! The detail of whatever is selected.

mod input;
mod knobs;
mod node;
mod params;
mod patch;
mod records;
mod views;

use egui::{Id, Rect, Ui};
use patchcue_graph::FrameColor;
use patchcue_nodes::Choice;
use patchcue_tools::edit::{NodeInput, OUTPUT};

pub use views::{has_picture, show_large};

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
            frame_colors(ui, tab, commands, frame);
            widgets::hint(
                ui,
                "A layer that has a frame to itself takes its colour and its name. What follows a colon is a note.",
            );
        }
        _ if tab.selection.len() == 1 && tab.selection.contains(OUTPUT) => {
            widgets::section(ui, "Output", |_| {});
            input::rows(ui, tab, commands, &NodeInput::output(), "input");
        }
        _ if tab.selection.len() > 1 => {
            widgets::section(ui, &format!("{} nodes", tab.selected_nodes().len()), |_| {});
            ui.vertical_centered_justified(|ui| widgets::menu::selection_items(ui, tab, commands));
        }
        _ => patch::show(ui, tab, commands),
    }
}

fn frame_colors(ui: &mut Ui, tab: &Tab, commands: &mut Commands, frame: usize) {
    let rect = plain_row(ui, "colour");
    let width = rect.width() / FrameColor::ALL.len() as f32;
    for (index, (&color, name)) in FrameColor::ALL.iter().zip(FrameColor::NAMES).enumerate() {
        let left = rect.left() + width * index as f32;
        let swatch = Rect::from_x_y_ranges(left..=left + width - 3.0, rect.y_range());
        let mark =
            if crate::diagram::frame_color(&tab.patch, frame) == theme::frame(color) { "•" } else { "" };
        if widgets::toggle(ui, swatch, name, mark, Some(theme::frame(color))).on_hover_text(*name).clicked() {
            commands.edit("Colour a frame", move |patch, _| patch.frames[frame].color = Some(color));
        }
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
