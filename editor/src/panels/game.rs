//! The game's part: parameters, triggers, presets and a recorded scene.

use egui::{Button, Id, Rect, RichText, Ui, vec2};
use patchcue_graph::Param;
use patchcue_tools::edit::{params, travel};

use crate::command::{Commands, EditorCommand};
use crate::sound::Monitor;
use crate::tab::Tab;
use crate::widgets::icon::Icon;
use crate::widgets::source;
use crate::{theme, widgets};

const NAME_WIDTH: f32 = 92.0;

/// About how many rows it has.
pub fn row_count(tab: &Tab) -> usize {
    let own = if tab.context.outer.is_some() { tab.patch.params.len() + 1 } else { 0 };
    (tab.game_params().len() + usize::from(!tab.game_triggers().is_empty()) + own).max(2)
}

fn rename_id(name: &str) -> Id {
    Id::new(("rename parameter", name))
}

pub fn start_renaming(ctx: &egui::Context, name: &str) {
    widgets::start_typing(ctx, rename_id(name), name);
}

pub fn show(ui: &mut Ui, tab: &Tab, commands: &mut Commands, monitor: &Monitor) {
    let is_within = tab.context.outer.is_some();
    widgets::section(ui, "Game", |ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        if Icon::Plus.button(ui, "New parameter", None).clicked() {
            let name = params::free_name(&tab.patch, "amount");
            commands.push(EditorCommand::RenameParam(name.clone()));
            let param = Param { default: 0.5, ..Param::default() };
            commands.edit("Add a parameter", move |patch, _| drop(patch.params.insert(name, param)));
        }
        scene_buttons(ui, commands, monitor);
        if !tab.patch.params.is_empty() && !is_within {
            ui.menu_button("Presets", |ui| presets(ui, tab, commands));
        }
    });
    if tab.game_params().is_empty() && tab.game_triggers().is_empty() && !is_within {
        widgets::hint(ui, "Press + for a parameter, and drag it onto any value.");
    }
    for (index, (name, param)) in tab.game_params().iter().enumerate() {
        let rect = match is_within {
            true => widgets::row(ui, name, theme::MUTED).1,
            false => name_row(ui, tab, commands, name),
        };
        slider(
            ui,
            tab,
            commands,
            rect,
            (name, param),
            if is_within { theme::CONTROL } else { theme::param(index) },
        );
    }
    if !tab.game_triggers().is_empty() {
        ui.horizontal_wrapped(|ui| {
            for name in tab.game_triggers() {
                if ui
                    .button(RichText::new(name).color(theme::TRIGGER))
                    .on_hover_text("Fire this trigger")
                    .clicked()
                {
                    commands.push(EditorCommand::Fire(name.clone()));
                }
            }
        });
    }
    if is_within && !tab.patch.params.is_empty() {
        widgets::section(ui, &format!("Given to {}", tab.title()), |_| {});
        for name in tab.patch.params.keys() {
            let rect = name_row(ui, tab, commands, name);
            let now = tab
                .source_now(&format!("${name}"))
                .map_or(String::new(), |now| travel::round(now).to_string());
            widgets::text(ui.painter(), rect, egui::Align2::CENTER_CENTER, &now, theme::FONT, theme::MUTED);
        }
    }
}

/// A row that starts with one of the patch's own parameters, to drag or rename. Gives the rest of it.
fn name_row(ui: &mut Ui, tab: &Tab, commands: &mut Commands, name: &str) -> Rect {
    let (_, row) = ui.allocate_space(vec2(ui.available_width(), theme::ROW));
    let left = row.with_max_x(row.left() + NAME_WIDTH);
    if widgets::is_typing(ui.ctx(), rename_id(name)) {
        if let Some(new) = widgets::line_edit(ui, rename_id(name), left, "Name of the parameter", name) {
            commands.rename_param(name, &new);
        }
    } else if source::handle(ui, left, name, tab.source_color(&format!("${name}"))).double_clicked() {
        start_renaming(ui.ctx(), name);
    }
    row.with_min_x(left.right() + 5.0)
}

fn slider(
    ui: &mut Ui,
    tab: &Tab,
    commands: &mut Commands,
    mut rect: Rect,
    (name, param): (&String, &Param),
    color: egui::Color32,
) {
    let id = ui.id().with(name);
    let square = widgets::cut_square(&mut rect);
    let lit = tab.audition.trial.lanes.contains_key(name).then_some(color);
    if param.choices.is_empty()
        && Icon::Sweep.button_at(ui, id, square, &format!("Sweep {name}"), lit).clicked()
    {
        let name = name.clone();
        commands.change(move |tab| tab.toggle_sweep(&name));
        commands.push(EditorCommand::ShowLanes);
    }
    let set = tab.game_value(name);
    let is_driven = lit.is_some() || tab.live.replayed.contains_key(name);
    let now = set.map_or(param.default, |value| if is_driven { travel::round(value) } else { value });
    if tab.context.outer.is_none()
        && ui.rect_contains_pointer(rect)
        && !ui.input(|input| input.pointer.any_down())
    {
        source::point_at(ui.ctx(), &format!("${name}"));
    }
    if let Some(value) = widgets::param_control(ui, id, rect, &format!("game {name}"), param, now, color) {
        let name = name.clone();
        let is_default = value == param.default;
        commands.change(move |tab| {
            // A hand on the slider takes over from its lane.
            tab.change_trial("Stop a sweep", |trial| drop(trial.lanes.shift_remove(&name)));
            if is_default {
                tab.audition.params.remove(&name)
            } else {
                tab.audition.params.insert(name, value)
            };
        });
    }
}

fn presets(ui: &mut Ui, tab: &Tab, commands: &mut Commands) {
    if ui.button("Defaults").clicked() {
        commands.change(|tab| tab.audition.params.clear());
    }
    for file in &tab.presets {
        if ui.button(&file.name).clicked() {
            let file = file.clone();
            commands.change(move |tab| tab.try_preset(&file));
        }
    }
    ui.separator();
    if ui.button(EditorCommand::SavePreset.label()).clicked() {
        commands.push(EditorCommand::SavePreset);
    }
}

fn scene_buttons(ui: &mut Ui, commands: &mut Commands, monitor: &Monitor) {
    let replay =
        ui.add_enabled(monitor.scene.is_loaded(), Button::new("Replay").selected(monitor.scene.is_playing()));
    if replay.on_hover_text("Play the scene again, with the patches as they are now.").clicked() {
        commands.push(EditorCommand::PlayScene);
    }
    let is_recording = monitor.scene.is_recording();
    let label = if is_recording { RichText::new("Recording").color(theme::ERROR) } else { "Record".into() };
    if ui
        .button(label)
        .on_hover_text("Record your plays and moves as a scene. The Sound menu opens one from a game.")
        .clicked()
    {
        commands.push(EditorCommand::RecordScene);
    }
}
