//! One node's fields, as its descriptor lists them.

use egui::{RichText, Ui};
use patchcue_nodes::Form;
use patchcue_tools::edit::{NodeInput, Slot, SlotStep, params, switch};

use super::{input, knobs, records, views};
use crate::command::{Commands, EditorCommand};
use crate::tab::{Tab, modulation};
use crate::widgets::icon::Icon;
use crate::{widgets, words};

pub fn show(ui: &mut Ui, tab: &Tab, commands: &mut Commands, id: &str) {
    let patch = &tab.patch;
    let kind = tab.catalog.kind(patch, id);
    let inputs = tab.catalog.inputs(patch, id);
    let Some(node) = patch.nodes.get(id) else { return };
    widgets::section(ui, &node.kind, |ui| {
        for (label, is_on, command) in [
            ("Solo", tab.audition.solo.as_deref() == Some(id), EditorCommand::Solo),
            ("Bypass", node.bypass, EditorCommand::Bypass),
        ] {
            if ui.selectable_label(is_on, label).on_hover_text(command.tip(ui.ctx())).clicked() {
                commands.push(command);
            }
        }
        if views::has_picture(patch, id) && Icon::Enlarge.button(ui, "Show it large", None).clicked() {
            commands.push(EditorCommand::ShowShape);
        }
        if tab.subpatch_path(id).is_some() && ui.button("Open").clicked() {
            commands.push(EditorCommand::Enter(id.into()));
        }
    });
    if let Some(new) = super::text_row(ui, "id", id) {
        return commands.rename_node(id, &new);
    }
    problems(ui, tab, commands, id, &node.allow);
    views::show(ui, tab, commands, id);
    // What it works on and what it is, then its knobs, and then its other numbers.
    let own = inputs.iter().filter(|input| !matches!(input.slot.steps[..], [SlotStep::Index(_), _]));
    let (knobs, rows): (Vec<_>, Vec<_>) = own.partition(|input| knobs::suits(tab, input));
    let (later, first): (Vec<_>, Vec<_>) = rows.into_iter().partition(|input| modulation::is_movable(input));
    let show_rows = |ui: &mut Ui, commands: &mut Commands, inputs: Vec<&NodeInput>| {
        for input in inputs {
            ui.push_id(&input.slot, |ui| input::rows(ui, tab, commands, input, &words::title(patch, input)));
        }
    };
    show_rows(ui, commands, first);
    let (weights, knobs): (Vec<_>, Vec<_>) =
        knobs.into_iter().partition(|input| input.slot.field == "weights");
    knobs::show(ui, tab, commands, &knobs);
    show_rows(ui, commands, later);
    if !weights.is_empty() {
        widgets::section(ui, "Weights", |_| {});
        knobs::show(ui, tab, commands, &weights);
    }
    if let Some(index) = inputs.iter().find(|input| switch::is_index(patch, &input.slot)) {
        choices(ui, tab, commands, id, index);
    }
    for field in kind.iter().flat_map(|kind| kind.fields) {
        if let Form::Items(kinds) = field.form {
            ui.push_id(field.name, |ui| {
                records::show(ui, tab, commands, &Slot::new(id, field.name), field, kinds, &inputs)
            });
        }
    }
    ui.add_space(6.0);

    for text in kind.map(|kind| kind.doc).into_iter().chain(node.comments.iter()) {
        widgets::hint(ui, text.trim_start_matches(['/', ' ']));
    }
}

/// What is wrong with it, and the findings that it is allowed.
fn problems(ui: &mut Ui, tab: &Tab, commands: &mut Commands, id: &str, allowed: &[String]) {
    let mut allow = allowed.to_vec();
    for problem in tab.problems.of_node(id) {
        ui.add(egui::Label::new(RichText::new(&problem.text).color(problem.color())).wrap());
        allow.extend(
            problem.allowance.clone().filter(|kind| ui.button(format!("Allow {kind} here")).clicked()),
        );
    }
    allow.retain(|kind| !ui.button(format!("Stop allowing {kind}")).clicked());
    if allow != allowed {
        let id = id.to_owned();
        commands.edit("Allow a finding", move |patch, _| patch.nodes[&id].allow = allow);
        commands.push(EditorCommand::Check);
    }
}

/// The names by which the game sets a switch.
fn choices(ui: &mut Ui, tab: &Tab, commands: &mut Commands, id: &str, index: &NodeInput) {
    let names = switch::names(&tab.patch, id);
    let Some(param) = switch::chooser(&tab.patch, id) else {
        let is_free = !names.is_empty() && index.references(&tab.patch).is_empty();
        if is_free && ui.button("Let the game choose by name").clicked() {
            commands.push(EditorCommand::RenameParam(params::free_name(&tab.patch, "choice")));
            commands.expose(index);
        }
        return;
    };
    widgets::section(ui, &format!("Choices of {param}"), |_| {});
    for (place, name) in tab.patch.params[param].choices.iter().enumerate() {
        if let Some(new) = super::text_row(ui, &format!("name {}", place + 1), name) {
            let param = param.to_owned();
            commands.change(move |tab| {
                _ = tab.try_edit("Rename", |patch, _| switch::rename_choice(patch, &param, place, new.trim()))
            });
        }
    }
}
