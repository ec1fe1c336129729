//! The mixer: a strip for each bus, the detail of the one that is selected, and the snapshots.
//!
//! While a snapshot is being edited, levels, sends and effects' parameters change that and not their bus.

mod controls;
mod fader;
mod inspector;
mod snapshots;
mod strip;

use egui::{Align2, Color32, Id, Rect, ScrollArea, Sense, Ui, UiBuilder, WidgetType, vec2};
use patchcue_tools::edit::mixer::{self, MASTER};

pub use inspector::inspector;
pub use snapshots::snapshots;
use strip::Strip;

use crate::command::{Commands, EditorCommand, ProjectCommand};
use crate::files::LibraryCue;
use crate::project::OpenProject;
use crate::sound::Monitor;
use crate::tab::Tab;
use crate::widgets::icon::Icon;
use crate::{theme, widgets};

/// The colour of what a snapshot sets.
const SNAPSHOT: Color32 = theme::TRIGGER;
const GAP: f32 = 3.0;
/// The room below the strips.
const SCROLL_BAR: f32 = 8.0;
/// A strip shows this many sends. The inspector has them all.
const MOST_SENDS: usize = 3;

fn rename_id(bus: &str) -> Id {
    Id::new(("rename bus", bus))
}

pub fn start_renaming(ctx: &egui::Context, bus: &str) {
    if bus != MASTER {
        widgets::start_typing(ctx, rename_id(bus), bus);
    }
}

/// What plays through the mixer while it hides the dock.
pub fn transport(ui: &mut Ui, tab: &Tab, commands: &mut Commands, monitor: &Monitor) {
    ui.horizontal(|ui| {
        super::transport::buttons(ui, tab, commands, monitor);
        if ui.available_width() < 60.0 {
            return;
        }
        ui.add_space(8.0);
        let by_folder = tab.routing.as_ref().map_or(MASTER, |routing| &routing.by_folder);
        let bus = if tab.patch.bus.is_empty() { by_folder } else { &tab.patch.bus };
        ui.add(egui::Label::new(format!("{} plays on {bus}", tab.title())).truncate());
    });
}

pub fn strips(
    ui: &mut Ui,
    project: &OpenProject,
    library: &[LibraryCue],
    commands: &mut Commands,
    monitor: &Monitor,
) {
    let open = &project.mixer;
    let mut whole = ui.available_rect_before_wrap();
    ui.painter().rect_filled(whole, 0, theme::CANVAS);
    if let Some(damage) = &open.damage {
        egui::Frame::new().inner_margin(20).show(ui, |ui| {
            ui.label(egui::RichText::new("The mixer cannot be read").heading().color(theme::TEXT));
            ui.label(egui::RichText::new(damage).monospace().color(theme::ERROR));
            widgets::hint(ui, "Mend the file in a text editor, and it will show here.");
        });
        return;
    }
    if let Some((text, color)) = banner(project) {
        let (top, rest) = whole.split_top_bottom_at_y(whole.top() + 24.0);
        ui.painter().rect_filled(top, 0, theme::PANEL.lerp_to_gamma(color, 0.14));
        widgets::text(
            ui.painter(),
            top.shrink2(vec2(10.0, 0.0)),
            Align2::LEFT_CENTER,
            &text,
            theme::FONT,
            color,
        );
        widgets::name(ui.interact(top, ui.id().with("banner"), Sense::hover()), WidgetType::Label, &text);
        whole = rest;
    }
    let whole = whole.shrink(6.0).with_max_y(whole.bottom() - SCROLL_BAR);
    let tree = mixer::tree(open.file());
    let sends = open.file().buses.0.values().map(|bus| bus.sends.0.len()).max().unwrap_or(0);
    // In a low window, the faders need the room more.
    let room = ((whole.height() - 380.0) / strip::SEND_HEIGHT).max(0.0) as usize;
    let send_rows = sends.min(MOST_SENDS).min(room);
    let silenced = open.silenced();
    let strip = |name, color| Strip {
        project,
        library,
        monitor,
        name,
        color,
        send_rows,
        is_silenced: silenced.contains(&name),
    };

    let (rest, master) = whole.split_left_right_at_x(whole.right() - strip::WIDTH);
    strip(MASTER, theme::MUTED).show(&mut ui.new_child(UiBuilder::new().max_rect(master)), master, commands);
    let ui = &mut ui.new_child(
        UiBuilder::new().max_rect(Rect::from_min_max(rest.min, rest.max + vec2(-3.0 * GAP, SCROLL_BAR))),
    );
    ui.style_mut().always_scroll_the_only_direction = true;
    ui.spacing_mut().scroll = egui::style::ScrollStyle::thin();
    ScrollArea::horizontal().auto_shrink(false).show(ui, |ui| {
        let step = strip::WIDTH + GAP;
        let (_, all) = ui.allocate_space(vec2(step * (tree.len() - 1) as f32 + 30.0, whole.height()));
        let slot = |place: usize| {
            Rect::from_min_size(all.min + vec2(step * place as f32, 0.0), vec2(strip::WIDTH, all.height()))
        };
        // A bus and all below it share a colour.
        let mut family = 0;
        for (place, (&name, &depth)) in tree.iter().skip(1).enumerate() {
            family += usize::from(depth == 1);
            if widgets::awaits_focus(ui.ctx()) && widgets::is_typing(ui.ctx(), rename_id(name)) {
                ui.scroll_to_rect(slot(place), None);
            }
            if ui.is_rect_visible(slot(place)) || widgets::is_typing(ui.ctx(), rename_id(name)) {
                let color = theme::frame(theme::in_turn(family));
                strip(name, color.lerp_to_gamma(theme::NODE, if depth > 1 { 0.45 } else { 0.0 })).show(
                    ui,
                    slot(place),
                    commands,
                );
            }
        }
        let next = slot(tree.len() - 1);
        let plus = match tree.len() {
            1 => controls::empty_slot(ui, next, "Add a bus", "+ bus"),
            _ => Icon::Plus.button_at(
                ui,
                ui.id(),
                Rect::from_min_size(next.min, vec2(26.0, 26.0)),
                "Add a bus",
                None,
            ),
        };
        if plus.clicked() {
            add_bus(ui.ctx(), project, MASTER, commands);
        }
    });
    if monitor.is_anything_sounding() {
        ui.ctx().request_repaint_after_secs(0.03);
    }
}

fn banner(project: &OpenProject) -> Option<(String, Color32)> {
    let mixer = &project.mixer;
    Some(match (&mixer.fault, mixer.snapshot()) {
        (Some(fault), _) => {
            (format!("A game would refuse this mixer. {}", fault.replace('`', "")), theme::ERROR)
        }
        (_, Some(name)) => (
            format!("Editing the snapshot “{name}”. What it sets is amber; Ctrl+click takes that out."),
            SNAPSHOT,
        ),
        _ if !mixer.exists() => ("This project has no mixer yet. Add a bus, and save.".into(), theme::MUTED),
        _ => return None,
    })
}

fn add_bus(ctx: &egui::Context, project: &OpenProject, parent: &str, commands: &mut Commands) {
    let name = mixer::free_bus_name(project.mixer.file(), "bus");
    start_renaming(ctx, &name);
    let parent = parent.to_owned();
    commands.change_mixer(move |open| {
        open.edit("Add a bus", |file| mixer::set_parent(file, &name, &parent));
        open.select(&name);
    });
}

fn bus_menu(ui: &mut Ui, project: &OpenProject, bus: &str, commands: &mut Commands) {
    if ui.button("Add a bus below it").clicked() {
        add_bus(ui.ctx(), project, bus, commands);
    }
    if bus == MASTER {
        return;
    }
    let item = |label, command: EditorCommand| egui::Button::new(label).shortcut_text(command.keys(ui.ctx()));
    let [rename, remove] = [item("Rename", EditorCommand::Rename), item("Remove", EditorCommand::Delete)];
    if ui.add(rename).clicked() {
        start_renaming(ui.ctx(), bus);
    }
    if ui.add(remove).clicked() {
        commands.project(ProjectCommand::RemoveBus(bus.into()));
    }
}
