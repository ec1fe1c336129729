//! A node's list of records, such as an envelope's segments.

use egui::{Rect, Ui, vec2};
use patchcue_graph::Value;
use patchcue_nodes::{Field, ItemKind};
use patchcue_tools::edit::{NodeInput, Slot, SlotStep, locks, nodes};

use crate::command::Commands;
use crate::tab::Tab;
use crate::widgets::icon::Icon;
use crate::widgets::{self, ValueCell};
use crate::{theme, words};

/// A list of records, one to a row.
pub fn show(
    ui: &mut Ui,
    tab: &Tab,
    commands: &mut Commands,
    slot: &Slot,
    field: &Field,
    kinds: &'static [ItemKind],
    inputs: &[NodeInput],
) {
    let patch = &tab.patch;
    let mut list = match slot.get(patch) {
        Some(Value::List(list)) => list.clone(),
        other => other.into_iter().cloned().collect(),
    };
    let before = list.clone();
    // For each record that stays, where it was.
    let mut origins = Vec::from_iter((0..list.len()).map(Some));
    widgets::section(ui, field.name, |ui| {
        if Icon::Plus.button(ui, &format!("Add to {}", field.name), None).on_hover_text(field.doc).clicked() {
            list.extend(kinds.first().map(nodes::new_item));
        }
    });
    let longest_name = kinds.iter().map(|kind| widgets::text_width(ui.painter(), kind.name, theme::FONT));
    let kind_width = longest_name.fold(0.0, f32::max) + 26.0;
    let columns = shared_columns(&before);
    if !columns.is_empty() {
        let (_, row) = ui.allocate_space(vec2(ui.available_width(), 12.0));
        let rect = row.with_min_x(row.left() + kind_width).with_max_x(row.right() - theme::ROW - 2.0);
        for (index, name) in columns.iter().enumerate() {
            let place = column(rect, index, columns.len()).expand2(vec2(4.0, 0.0));
            widgets::text(ui.painter(), place, egui::Align2::CENTER_CENTER, name, 10.0, theme::FAINT);
        }
    }
    for (index, item) in before.iter().enumerate() {
        let (_, mut rect) = ui.allocate_space(vec2(ui.available_width(), theme::ROW));
        let id = ui.id().with(index);
        let name = if let Value::Item { kind, .. } = item { kind.as_str() } else { "?" };
        if Icon::Cross
            .button_at(
                ui,
                id,
                widgets::cut_square(&mut rect),
                &format!("Remove {} {}", field.name, index + 1),
                None,
            )
            .clicked()
        {
            list.remove(index);
            origins.remove(index);
        }
        let (left, rect) = rect.split_left_right_at_x(rect.left() + kind_width);
        let chip =
            widgets::chip(ui, id, left, 1.0, &format!("{} {}", field.name, index + 1), name, theme::TEXT);
        if let Some((kind, _)) = widgets::choice_menu(ui, &chip, name, kinds.iter().map(|kind| kind.name)) {
            list[index] = converted(item, &kinds[kind]);
        }
        chip.context_menu(|ui| {
            if ui.button("Duplicate").clicked() {
                list.insert(index, item.clone());
                origins.insert(index + 1, None);
            }
            if ui.add_enabled(index > 0, egui::Button::new("Move up")).clicked() {
                list.swap(index - 1, index);
                origins.swap(index - 1, index);
            }
        });
        chip.on_hover_text(kinds.iter().find(|kind| kind.name == name).map_or("Unknown.", |kind| kind.doc));
        let parts: Vec<_> = inputs
            .iter()
            .filter(|i| i.slot.field == slot.field && i.slot.steps.first() == Some(&SlotStep::Index(index)))
            .collect();
        for (part, input) in parts.iter().enumerate() {
            let rect = column(rect, part, columns.len().max(parts.len()));
            ValueCell { id: id.with(part), rect, zoom: 1.0, input, term: 0 }.show(ui, tab, commands);
            if locks::is_locked(patch, &input.slot) {
                Icon::Lock.paint(
                    ui.painter(),
                    rect.with_max_x(rect.left() + 14.0).shrink2(vec2(0.0, 3.0)),
                    theme::TRIGGER,
                );
            }
        }
        // What does not fit in a cell follows the record's row.
        for (part, input) in parts.into_iter().enumerate() {
            let title = format!("   {}", words::field("", input.field.name));
            match input.terms(patch)[..] {
                [Value::Scaled(written)] => {
                    let cell = ValueCell { id: id.with(part), rect, zoom: 1.0, input, term: 0 };
                    super::input::scaled_rows(ui, tab, commands, &cell, written, &title);
                }
                [_, _, ..] => {
                    drop(ui.push_id(&input.slot, |ui| super::input::rows(ui, tab, commands, input, &title)))
                }
                _ => {}
            }
        }
    }
    if list != before {
        let slot = slot.clone();
        commands.edit(&format!("Change {}", field.name), move |patch, catalog| {
            slot.set(patch, &catalog.registry, Some(Value::List(list)));
            locks::follow_list(patch, &slot, |old| origins.iter().position(|origin| *origin == Some(old)));
        });
    }
}

/// The names of the records' inputs, if each has the first few of one list of them.
fn shared_columns(records: &[Value]) -> Vec<String> {
    let names = records.iter().filter_map(|record| match record {
        Value::Item { fields, .. } => Some(Vec::from_iter(fields.keys().map(|name| words::field("", name)))),
        _ => None,
    });
    let longest = names.clone().max_by_key(Vec::len).unwrap_or_default();
    if names.into_iter().all(|own| longest.starts_with(&own)) { longest } else { Vec::new() }
}

fn column(row: Rect, index: usize, count: usize) -> Rect {
    let width = row.width() / count as f32;
    Rect::from_min_size(row.min + vec2(index as f32 * width + 3.0, 0.0), vec2(width - 3.0, row.height()))
}

/// A record of another kind, with the values that carry over: by name, or else by place.
fn converted(item: &Value, kind: &ItemKind) -> Value {
    let mut new = nodes::new_item(kind);
    if let (Value::Item { fields: old, .. }, Value::Item { fields, .. }) = (item, &mut new) {
        // The time of one segment is the `tau` of another.
        let is_alike =
            old.len().min(fields.len()) > 1 && (old.len() == fields.len() || old.contains_key("to"));
        for (index, (name, value)) in fields.iter_mut().enumerate() {
            if let Some(kept) =
                old.get(name).or(old.get_index(index).filter(|_| is_alike).map(|(_, value)| value))
            {
                *value = kept.clone();
            }
        }
    }
    new
}
