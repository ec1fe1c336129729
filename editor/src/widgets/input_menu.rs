//! An input's tooltip, and its menu.

use egui::{RichText, Ui};
use patchcue_graph::Value;
use patchcue_nodes::Form;
use patchcue_tools::edit::{NodeInput, locks, mutate, scaled, travel};

use crate::command::Commands;
use crate::tab::{Plug, Tab, modulation};
use crate::{quantity, theme};

pub fn tooltip(ui: &mut Ui, tab: &Tab, input: &NodeInput) {
    let field = &input.field;
    ui.label(RichText::new(&input.label).color(theme::TEXT));
    if !field.doc.is_empty() {
        ui.label(field.doc.replace('`', ""));
    }
    if field.read_once {
        ui.label("It is read once, as its segment, grain or note begins.");
    }
    for problem in tab.problems.of_field(&input.slot) {
        ui.colored_label(problem.color(), &problem.text);
    }
    if matches!(field.form, Form::Signal | Form::Number | Form::Count) && input.choices().is_empty() {
        let face = tab.face(input);
        let default = quantity::show(field.default, &face, 5);
        let span = match field.max < patchcue_nodes::MAX_VALUE {
            true => format!("; from {}", quantity::describe([field.min, field.max], &face)),
            false => String::new(),
        };
        let gloss = quantity::gloss(input.nominal(&tab.patch), face.unit)
            .map_or(String::new(), |text| format!("{text}. "));
        super::hint(ui, &format!("{gloss}Default {default}{span}."));
        super::hint(
            ui,
            "Drag, or click to type. Shift: fine. Alt: a range for each play. Ctrl+click: reset. Drop a parameter or a wire on it to modulate it.",
        );
    }
}

/// What else an input can become.
pub fn input_menu(ui: &mut Ui, tab: &Tab, commands: &mut Commands, input: &NodeInput) {
    let patch = &tab.patch;
    let form = input.field.form;
    let terms: Vec<Value> = input.terms(patch).into_iter().cloned().collect();
    let mut new = None;
    if ui.button(if input.is_unknown { "Remove" } else { "Reset" }).clicked() {
        new = Some(Vec::new());
    }
    for wire in input.references(patch) {
        if ui.button(format!("Disconnect {wire}")).clicked() {
            commands.disconnect(wire, input);
        }
    }
    if form == Form::Signal && !terms.is_empty() && ui.button("Add a constant").clicked() {
        new =
            Some([Value::Number(travel::fit(&input.field, 0.0))].into_iter().chain(terms.clone()).collect());
    }
    if matches!(form, Form::Signal | Form::Trigger) {
        let is_trigger = form == Form::Trigger;
        if ui.button(if is_trigger { "New game trigger" } else { "New game parameter" }).clicked() {
            commands.expose(input);
        }
        // A parameter from 0 to 1 is no cutoff: it can only scale one.
        let face = tab.face(input);
        let fitting = patch
            .params
            .iter()
            .filter(|(_, param)| !is_trigger && scaled::speaks_units_of(&face, [param.min, param.max]));
        for name in fitting.map(|(name, _)| name).chain(patch.triggers.iter().filter(|_| is_trigger)) {
            if ui.button(format!("Use ${name}")).clicked() {
                commands.plug(&format!("${name}"), input, Plug::Replace);
            }
        }
    }
    if modulation::is_movable(input) && input.choices().is_empty() {
        ui.separator();
        super::scaled::scale_items(ui, tab, commands, input);
        ui.separator();
    }
    if mutate::is_mutable(input)
        && !input.is_end()
        && ui.checkbox(&mut locks::is_locked(patch, &input.slot), "Lock against mutations and fits").clicked()
    {
        commands.toggle_lock(input);
    }
    if let Some(terms) = new {
        commands.set_terms(&format!("Change {}", input.label), input, terms);
    }
}
