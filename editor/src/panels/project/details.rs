//! What is selected in the browser: its bus and its limit, what uses it, and what it uses.

use egui::{Align2, Sense, Ui, WidgetType, vec2};
use indexmap::IndexSet;
use patchcue_graph::VoiceRules;
use patchcue_nodes::{Field, Form};
use patchcue_tools::edit::mixer;
use patchcue_tools::project::{Entry, EntryKind, Operation, split};

use super::row::{kind_of, paint_icon};
use crate::command::{Commands, ProjectCommand};
use crate::project::OpenProject;
use crate::theme;
use crate::widgets::{self, Number};

/// A part that every cue uses must not make each frame slow.
const MOST_LINKS: usize = 200;
const BY_FOLDER: &str = "by its folder";

pub fn show(ui: &mut Ui, project: &OpenProject, selected: &IndexSet<String>, commands: &mut Commands) {
    let index = &project.index;
    let is_selected = |entry: &&Entry| {
        let ends = entry.path.match_indices('/').map(|(end, _)| end).chain([entry.path.len()]);
        ends.into_iter().any(|end| selected.contains(&entry.path[..end]))
    };
    let entries = Vec::from_iter(index.entries().iter().map(|entry| &**entry).filter(is_selected));
    let alone = selected.first().filter(|_| selected.len() == 1).and_then(|path| index.get(path));
    let Some(entry) = alone else {
        if selected.is_empty() {
            widgets::section(ui, &format!("{} files", index.entries().len()), |_| {});
            return widgets::hint(
                ui,
                "Click a cue to hear it. Select several, or a folder, to set their bus or limit.",
            );
        }
        widgets::section(ui, &format!("{} selected", entries.len()), |_| {});
        return settings(ui, project, &entries, commands);
    };
    widgets::section(ui, kind_of(project.kind_of(entry)).0, |_| {});
    if project.kind_of(entry) != EntryKind::Effect {
        settings(ui, project, &entries, commands);
    }
    links(ui, project, "Used by", &Vec::from_iter(index.users(&entry.path).map(|user| &user.path)), commands);
    links(ui, project, "Uses", &Vec::from_iter(&entry.uses), commands);
    if !entry.about.is_empty() {
        widgets::hint(ui, &entry.about);
    }
}

/// The one value that all have, if they agree.
fn shared<T: PartialEq>(mut values: impl Iterator<Item = T>) -> Option<T> {
    let first = values.next()?;
    values.all(|value| value == first).then_some(first)
}

fn settings(ui: &mut Ui, project: &OpenProject, entries: &[&Entry], commands: &mut Commands) {
    let patches = Vec::from_iter(entries.iter().filter(|entry| entry.limit.is_some()));
    let paths = || patches.iter().map(|patch| patch.path.clone());
    if !patches.is_empty() {
        let own = shared(patches.iter().map(|patch| patch.buses.first()));
        let shown = own.map_or("several", |own| own.map_or(BY_FOLDER, String::as_str));
        let rect = widgets::row(ui, "bus", theme::MUTED).1;
        let chip =
            widgets::chip(ui, ui.id().with("bus"), rect, 1.0, "bus of the selection", shown, theme::TEXT);
        let names = [BY_FOLDER].into_iter().chain(mixer::tree(project.mixer.file()).into_keys());
        if let Some((place, name)) = widgets::choice_menu(ui, &chip, shown, names) {
            let bus = if place == 0 { "" } else { name };
            let buses = paths().map(|path| (path, bus.into())).collect();
            commands.project(ProjectCommand::Change(Operation::SetBus(buses)));
        }
        if let Some(limit) = limit(ui, shared(patches.iter().filter_map(|patch| patch.limit))) {
            commands.project(ProjectCommand::Change(Operation::SetLimit(
                paths().map(|path| (path, limit)).collect(),
            )));
        }
    }
    let count = |kind| entries.iter().filter(|entry| entry.kind == kind).count();
    match (entries, count(EntryKind::Preset) + count(EntryKind::Recording)) {
        (_, 0) => {}
        ([entry], _) => {
            let rect = widgets::row(ui, "bus", theme::MUTED).1;
            widgets::text(
                ui.painter(),
                rect,
                Align2::CENTER_CENTER,
                project.bus_of(entry).0,
                theme::FONT,
                theme::MUTED,
            );
        }
        _ => widgets::hint(
            ui,
            "Presets follow their parents, and recordings their folders. Drag them onto a mixer strip.",
        ),
    }
}

/// Gives a new limit once it has been typed, or its drag has ended: each one rewrites the files.
fn limit(ui: &mut Ui, shared: Option<u32>) -> Option<u32> {
    let most = VoiceRules::MAX_LIMIT as f32;
    let default = VoiceRules::default().limit as f32;
    let field = Field::signal("limit", default).form(Form::Count).range(1.0, most).log_slider(1.0, most);
    let id = ui.id().with("limit");
    let rect = widgets::row(ui, "limit", theme::MUTED).1;
    let pending = ui.data_mut(|data| data.remove_temp::<f32>(id.with("pending")));
    // Where they differ, no limit is shown, so that any that is typed is a change.
    let shown = pending.or(shared.map(|limit| limit as f32));
    let changed = Number::new(id, "limit of the selection", &field).edit(ui, rect, shown.unwrap_or(0.0));
    if shown.is_none() && !widgets::is_typing(ui.ctx(), id.with("typing")) {
        ui.painter().rect_filled(rect, 3, theme::WELL);
        widgets::text(ui.painter(), rect, Align2::CENTER_CENTER, "several", theme::FONT, theme::MUTED);
    }
    let limit = changed.or(pending)?;
    if ui.input(|input| input.pointer.any_down()) {
        ui.data_mut(|data| data.insert_temp(id.with("pending"), limit));
        return None;
    }
    Some(limit as u32)
}

fn links(ui: &mut Ui, project: &OpenProject, title: &str, paths: &[&String], commands: &mut Commands) {
    if paths.is_empty() {
        return;
    }
    widgets::section(ui, &format!("{title} {}", paths.len()), |_| {});
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        for &path in paths.iter().take(MOST_LINKS) {
            let (rect, response) =
                ui.allocate_exact_size(vec2(ui.available_width(), theme::ROW - 2.0), Sense::CLICK);
            let entry = project.index.get(path);
            if response.hovered() {
                ui.painter().rect_filled(rect, 3, theme::NODE);
            }
            paint_icon(
                ui.painter(),
                rect.left_center() + vec2(10.0, 0.0),
                entry.map_or(EntryKind::Damaged, |entry| project.kind_of(entry)),
            );
            let (text, color) = match entry {
                Some(entry) => (entry.name().to_owned(), theme::MUTED),
                None => (format!("{}, not in the project", split(path).1), theme::WARNING),
            };
            widgets::text(
                ui.painter(),
                rect.with_min_x(rect.left() + 21.0),
                Align2::LEFT_CENTER,
                &text,
                theme::FONT,
                color,
            );
            let response =
                widgets::name(response, WidgetType::Link, &format!("{title} {path}")).on_hover_text(path);
            if let Some(entry) = entry.filter(|_| response.clicked()) {
                commands.project(ProjectCommand::Open(project.index.locate(&entry.path), None));
            }
        }
    });
    if paths.len() > MOST_LINKS {
        widgets::hint(ui, &format!("and {} more", paths.len() - MOST_LINKS));
    }
}
