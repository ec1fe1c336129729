//! The mixer's snapshots: each with the weight that it is heard at, and a switch to edit it.

use egui::{Align2, Id, Rect, Sense, Ui, WidgetType, vec2};
use patchcue::mixer_file::SnapshotFile;
use patchcue_nodes::Field;
use patchcue_tools::edit::unique;

use super::SNAPSHOT;
use crate::command::{Commands, ProjectCommand};
use crate::project::OpenMixer;
use crate::theme;
use crate::widgets::icon::Icon;
use crate::widgets::{self, Number};

fn rename_id(name: &str) -> Id {
    Id::new(("rename snapshot", name))
}

pub fn snapshots(ui: &mut Ui, open: &OpenMixer, commands: &mut Commands) {
    let snapshots = &open.file().snapshots.0;
    widgets::section(ui, "Snapshots", |ui| {
        if Icon::Plus.button(ui, "Add a snapshot", None).clicked() {
            let name = unique("snapshot", |name| snapshots.contains_key(name));
            widgets::start_typing(ui.ctx(), rename_id(&name), &name);
            commands.change_mixer(move |open| {
                open.edit("Add a snapshot", |file| {
                    file.snapshots.0.insert(name.clone(), SnapshotFile::default());
                    Ok(())
                });
                open.work_on(Some(name));
            });
        }
    });
    if snapshots.is_empty() {
        widgets::hint(ui, "A snapshot is a state of the mix that the game can blend in, such as underwater.");
    }
    for (name, snapshot) in snapshots {
        let is_edited = open.snapshot() == Some(name);
        let (_, row) = ui.allocate_space(vec2(ui.available_width(), theme::ROW));
        let (left, rest) = row.split_left_right_at_x(row.left() + widgets::LABEL_WIDTH);
        let (middle, right) = rest.split_left_right_at_x(rest.right() - 40.0);
        title(ui, left.with_max_x(left.right() - 4.0), name, is_edited, commands);
        weight(ui, middle.with_max_x(middle.right() - 4.0), open, name, commands);
        let edit = widgets::toggle(ui, right, &format!("Edit {name}"), "Edit", is_edited.then_some(SNAPSHOT));
        if edit.on_hover_text("Hear it alone, and let the faders, sends and effects change it").clicked() {
            let name = (!is_edited).then(|| name.clone());
            commands.change_mixer(move |open| open.work_on(name));
        }
        if is_edited {
            time(ui, name, snapshot, commands);
        }
    }
}

fn title(ui: &mut Ui, rect: Rect, name: &str, is_edited: bool, commands: &mut Commands) {
    let old = name.to_owned();
    if widgets::is_typing(ui.ctx(), rename_id(name)) {
        if let Some(typed) = widgets::line_edit(ui, rename_id(name), rect, "Name of the snapshot", name) {
            commands.project(ProjectCommand::RenameSnapshot { old, new: typed.trim().into() });
        }
        return;
    }
    widgets::text(
        ui.painter(),
        rect,
        Align2::LEFT_CENTER,
        name,
        theme::FONT,
        if is_edited { SNAPSHOT } else { theme::MUTED },
    );
    let response = ui.interact(rect, ui.id().with(("title", name)), Sense::CLICK);
    let response = widgets::name(response, WidgetType::Button, &format!("snapshot {name}"));
    let mut renames = response.double_clicked();
    response.context_menu(|ui| {
        renames |= ui.button("Rename").clicked();
        if ui.button("Remove").clicked() {
            commands.edit_mixer("Remove a snapshot", move |file| {
                file.snapshots.0.shift_remove(&old);
                Ok(())
            });
        }
    });
    if renames {
        widgets::start_typing(ui.ctx(), rename_id(name), name);
    }
}

fn weight(ui: &mut Ui, rect: Rect, open: &OpenMixer, name: &str, commands: &mut Commands) {
    let field = Field::fraction("weight", 0.0)
        .doc("How much of it is heard, as a game would blend it. It is not saved.");
    let label = format!("{name} weight");
    let number = Number { color: SNAPSHOT, ..Number::new(ui.id().with(&label), &label, &field) };
    if let Some(weight) = number.edit(ui, rect, open.weight(name)) {
        let name = name.to_owned();
        commands.change_mixer(move |open| {
            open.work_on(None);
            open.change_trial("Blend a snapshot", |trial| {
                trial.weights.insert(name, weight);
                trial.weights.retain(|_, weight| *weight > 0.0);
            });
        });
    }
}

fn time(ui: &mut Ui, name: &str, snapshot: &SnapshotFile, commands: &mut Commands) {
    let field =
        Field::seconds("time", SnapshotFile::default().time()).range(0.0, 3600.0).log_slider(0.01, 10.0);
    let field = field.doc("How long the mix takes to glide to it, and back.");
    let rect = widgets::row(ui, "   glides in", theme::FAINT).1;
    let label = format!("{name} time");
    let rect = rect.with_max_x(rect.right() - 44.0);
    if let Some(time) = Number::new(ui.id().with(&label), &label, &field).edit(ui, rect, snapshot.time()) {
        let name = name.to_owned();
        commands.edit_mixer("Change a snapshot's time", move |file| {
            file.snapshots.0.entry(name).or_default().time = Some(time);
            Ok(())
        });
    }
}
