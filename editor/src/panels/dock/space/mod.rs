//! The cue in the world: a view from above, its level by distance, and how it moves and is heard.

mod curve;
mod map;

use egui::{Color32, CursorIcon, Pos2, Rect, Response, Sense, Ui, UiBuilder, Vec2, WidgetType};
use patchcue::Speakers;
use patchcue_graph::Rolloff;
use patchcue_nodes::{Field, Unit};
use patchcue_tools::edit::travel;

use crate::command::{Commands, EditorCommand};
use crate::sound::Monitor;
use crate::tab::{Placement, Tab};
use crate::theme;
use crate::widgets::{self, Number};

const CONTROLS_WIDTH: f32 = 204.0;
const LEAST_CURVE_WIDTH: f32 = 128.0;
const GAP: f32 = 8.0;
/// The colours of the sound, of the distances between which it falls, and of its cone.
const SOURCE: Color32 = theme::ACCENT;
const RANGE: Color32 = theme::PARAM;
const CONE: Color32 = theme::TRIGGER;

/// What the page's pictures show.
#[derive(Clone, Copy)]
struct Scene {
    /// As it is set.
    placement: Placement,
    /// As it is at this moment of a fly-by.
    now: Placement,
    rolloff: Rolloff,
    /// The rolloff is the tab's own, and not that of a parent or of a patch around it.
    is_editable: bool,
}

pub fn show(ui: &mut Ui, tab: &Tab, commands: &mut Commands, monitor: &Monitor, whole: Rect) {
    let Some(placement) = tab.placement() else { return };
    let scene = Scene {
        placement,
        now: monitor.heard_at(tab).unwrap_or(placement),
        rolloff: tab.rolloff(),
        is_editable: tab.preset().is_none() && tab.context.outer.is_none(),
    };
    let (controls, pictures) = whole.split_left_right_at_x(whole.left() + CONTROLS_WIDTH + GAP);
    let map_width = (0.58 * pictures.width()).min(1.6 * pictures.height());
    let (above, beside) = pictures.split_left_right_at_x(pictures.left() + map_width);
    let has_curve = beside.width() >= LEAST_CURVE_WIDTH;
    map::show(ui, if has_curve { above } else { pictures }, tab, scene, commands);
    if has_curve {
        curve::show(ui, beside.with_min_x(beside.left() + GAP), scene, commands);
    }

    let ui = &mut ui.new_child(UiBuilder::new().max_rect(controls.with_max_x(controls.right() - GAP)));
    egui::ScrollArea::vertical().show(ui, |ui| {
        let speakers = [("Speakers", Speakers::Stereo), ("Headphones", Speakers::Headphones)];
        if let Some(speakers) = either(ui, speakers, monitor.speakers()) {
            commands.push(EditorCommand::HearOn(speakers));
        }
        let changed = settings(ui, placement);
        if changed != placement {
            place(commands, "Place the sound", changed);
        }
    });
}

fn settings(ui: &mut Ui, mut placement: Placement) -> Placement {
    let default = Placement::default();
    placement.flies =
        either(ui, [("Still", false), ("Fly by", true)], placement.flies).unwrap_or(placement.flies);
    let cones = [("All round", false), ("Cone", true)];
    placement.is_directed = either(ui, cones, placement.is_directed).unwrap_or(placement.is_directed);
    let mut row = |field: Field, doc, value: f32| {
        let rect = widgets::row(ui, field.name, theme::MUTED).1;
        let label = format!("space {}", field.name);
        Number::new(ui.id().with(field.name), &label, &field.doc(doc)).edit(ui, rect, travel::round(value))
    };
    let distance = Field::signal("distance", default.distance()).range(0.0, 1e6).log_slider(0.1, 1000.0);
    if let Some(metres) = row(distance.unit(Unit::Metres), "From the listener.", placement.distance()) {
        placement = placement.at_distance(metres);
    }
    let height = Field::signal("height", 0.0).range(-1e6, 1e6).slider(-20.0, 20.0).unit(Unit::Metres);
    placement.height = row(height, "Above the listener.", placement.height).unwrap_or(placement.height);
    let doc = "From a clear path to a thick wall.";
    placement.occlusion =
        row(Field::fraction("occlusion", 0.0), doc, placement.occlusion).unwrap_or(placement.occlusion);
    if placement.flies || placement.is_directed {
        let heading = Field::signal("heading", default.heading).range(-180.0, 180.0);
        let doc = "The way that it faces and flies, in degrees to the right of ahead.";
        placement.heading = row(heading, doc, placement.heading).unwrap_or(placement.heading);
    }
    if placement.flies {
        let speed = Field::signal("speed", default.speed).range(0.1, 1000.0).log_slider(1.0, 300.0);
        placement.speed = row(speed, "In metres a second.", placement.speed).unwrap_or(placement.speed);
    }
    placement
}

/// A row of two choices. Gives the one that is clicked.
fn either<T: Copy + PartialEq>(ui: &mut Ui, choices: [(&str, T); 2], chosen: T) -> Option<T> {
    let (_, row) = ui.allocate_space(egui::vec2(ui.available_width(), theme::ROW));
    let halves: [Rect; 2] = row.split_left_right_at_fraction(0.5).into();
    let is_clicked = |(rect, (name, value)): &(Rect, (&str, T))| {
        let lit = (*value == chosen).then(|| ui.visuals().selection.bg_fill);
        widgets::toggle(ui, rect.shrink2(egui::vec2(0.5, 0.0)), name, name, lit).clicked()
    };
    halves.into_iter().zip(choices).filter(is_clicked).last().map(|(_, (_, value))| value)
}

fn place(commands: &mut Commands, label: &'static str, placement: Placement) {
    commands.change(move |tab| tab.place(label, placement));
}

fn set_rolloff(commands: &mut Commands, rolloff: Rolloff) {
    commands.edit("Change how it plays", move |patch, _| patch.rolloff = rolloff);
}

/// A dot to drag. Gives where it has been dragged to on this frame.
fn handle(ui: &Ui, at: Pos2, label: &str, tip: &str, radius: f32, color: Color32) -> Option<Pos2> {
    let rect = Rect::from_center_size(at, Vec2::splat(2.0 * radius + 8.0));
    let response = ui.interact(rect, ui.id().with(label), Sense::DRAG).on_hover_cursor(CursorIcon::Grab);
    let response = widgets::name(response, WidgetType::Other, label).on_hover_text(tip);
    let is_lit = response.hovered() || response.dragged();
    ui.painter().circle(at, radius, if is_lit { color } else { theme::WELL }, (1.5, color));
    dragged_to(&response)
}

/// Where the pointer is, if it has moved while it drags.
fn dragged_to(response: &Response) -> Option<Pos2> {
    response.interact_pointer_pos().filter(|_| response.drag_delta() != Vec2::ZERO)
}

fn metres(metres: f32) -> String {
    crate::quantity::format(travel::round(metres), Unit::Metres)
}
