//! Declaring what the game can set and fire.

use egui::Ui;
use patchcue_graph::Param;
use patchcue_nodes::Field;
use patchcue_tools::edit::params;

use super::{number_row, plain_row, text_row};
use crate::command::{Commands, EditorCommand};
use crate::tab::Tab;
use crate::widgets::icon::Icon;
use crate::{theme, widgets};

pub fn show(ui: &mut Ui, tab: &Tab, commands: &mut Commands) {
    let patch = &tab.patch;
    widgets::section(ui, "Parameters", |ui| {
        egui::Popup::menu(&Icon::Plus.button(ui, "Add a parameter", None))
            .show(|ui| add_menu(ui, tab, commands));
    });
    if patch.params.is_empty() && patch.triggers.is_empty() {
        widgets::hint(ui, "Add one, and drag it from the Game panel onto any value.");
    }
    for (index, (name, param)) in patch.params.iter().enumerate() {
        ui.push_id(index, |ui| {
            name_row(ui, commands, "parameter", name);
            let new =
                if param.choices.is_empty() { range(ui, name, param) } else { choices(ui, name, param) };
            if new != *param {
                let name = name.clone();
                commands
                    .edit(&format!("Change {name}"), move |patch, _| drop(patch.params.insert(name, new)));
            }
            ui.add_space(4.0);
        });
    }
    for (index, name) in patch.triggers.iter().enumerate() {
        ui.push_id(("trigger", index), |ui| name_row(ui, commands, "trigger", name));
    }
}

fn add_menu(ui: &mut Ui, tab: &Tab, commands: &mut Commands) {
    let choice = Param { smooth: 0.0, choices: vec!["first".into(), "second".into()], ..Param::default() };
    for (label, name, param) in [
        ("Number", "amount", Some(Param { default: 0.5, ..Param::default() })),
        ("Choice", "choice", Some(choice)),
        ("Trigger", "hit", None),
    ] {
        if ui.button(label).clicked() {
            let name = params::free_name(&tab.patch, name);
            if param.is_some() {
                commands.push(EditorCommand::RenameParam(name.clone()));
            }
            commands.edit("Add a parameter", move |patch, _| match param {
                Some(param) => drop(patch.params.insert(name, param)),
                None => patch.triggers.push(name),
            });
        }
    }
}

fn name_row(ui: &mut Ui, commands: &mut Commands, sort: &str, name: &str) {
    let (_, mut rect) = widgets::row(ui, sort, if sort == "trigger" { theme::TRIGGER } else { theme::PARAM });
    if Icon::Cross
        .button_at(ui, ui.id(), widgets::cut_square(&mut rect), &format!("Remove {name}"), None)
        .clicked()
    {
        let name = name.to_owned();
        commands.edit("Remove a parameter", move |patch, catalog| params::remove(patch, catalog, &name));
    }
    if let Some(new) = widgets::line_edit(ui, ui.id().with("name"), rect, &format!("name of {name}"), name) {
        commands.rename_param(name, &new);
    }
}

fn default_row(ui: &mut Ui, name: &str, param: &Param) -> f32 {
    let rect = plain_row(ui, "default");
    widgets::param_control(
        ui,
        ui.id().with("default"),
        rect,
        &format!("default of {name}"),
        param,
        param.default,
        theme::PARAM,
    )
    .unwrap_or(param.default)
}

fn range(ui: &mut Ui, name: &str, param: &Param) -> Param {
    let default = default_row(ui, name, param);
    let halves = plain_row(ui, "range").split_left_right_at_fraction(0.5);
    let mut end = |label: &'static str, rect: egui::Rect, now: f32| {
        widgets::Number::new(ui.id().with(label), &format!("{label} of {name}"), &Field::signal(label, now))
            .edit(ui, rect, now)
    };
    let min = end("min", halves.0.with_max_x(halves.0.right() - 2.0), param.min);
    let max = end("max", halves.1.with_min_x(halves.1.left() + 2.0), param.max);
    let smooth =
        Field::seconds("smooth", Param::default().smooth).doc("How long a change takes while it plays.");
    let new = Param {
        default,
        smooth: number_row(ui, smooth, param.smooth).unwrap_or(param.smooth),
        ..param.clone()
    };
    match (min, max) {
        (Some(min), _) => Param { min, max: new.max.max(min), default: default.max(min), ..new },
        (_, Some(max)) => Param { max, min: new.min.min(max), default: default.min(max), ..new },
        _ => new,
    }
}

fn choices(ui: &mut Ui, name: &str, param: &Param) -> Param {
    let default = default_row(ui, name, param);
    let typed = text_row(ui, "choices", &param.choices.join(", ")).map(|text| {
        let names: indexmap::IndexSet<_> =
            text.split(',').map(str::trim).filter(|name| !name.is_empty()).collect();
        Vec::from_iter(names.into_iter().map(str::to_owned))
    });
    let choices = typed.filter(|names| !names.is_empty()).unwrap_or_else(|| param.choices.clone());
    let max = (choices.len() - 1) as f32;
    Param { default: default.min(max), max, choices, ..param.clone() }
}
