//! The node graph. It draws straight from the document, in screen coordinates: text is sharp at any
//! zoom, and what is out of view or too small to read costs nothing.

mod gesture;
pub mod graph;
mod hit;
mod node;
mod paint;
mod palette;
mod scroll;
pub mod tidy;

use egui::emath::TSTransform;
use egui::{Pos2, Rect, Response, Sense, Ui, Vec2};

use gesture::Drag;
pub use palette::{Palette, Target};

use crate::edit::Slot;
use crate::tab::Tab;
use crate::{theme, widgets};

const ZOOM: std::ops::RangeInclusive<f32> = 0.03..=2.5;
/// Below this zoom, nodes are drawn as a title and a picture.
const DETAIL_ZOOM: f32 = 0.58;

/// The canvas's own state, which is no part of the document.
#[derive(Default)]
pub struct View {
    /// From the graph to the canvas's corner. `None` fits everything in on the next frame.
    camera: Option<TSTransform>,
    /// The camera is still where fitting put it, so it follows the canvas's size.
    is_fitted: bool,
    rect: Option<Rect>,
    pointer: Option<Pos2>,
    drag: Option<Drag>,
    scroll: scroll::Scroll,
    pub palette: Option<Palette>,
    /// The node whose id is being typed.
    renaming: Option<String>,
    /// A selection that is not of nodes.
    pub picked: Option<Picked>,
    /// The last value that was changed on a node itself.
    pub kept_row: Option<Slot>,
}

#[derive(Clone, PartialEq)]
pub enum Picked {
    Wire(String, Slot),
    Frame(usize),
}

impl View {
    pub fn fit(&mut self) {
        self.camera = None;
    }

    pub fn is_dragging(&self) -> bool {
        self.drag.is_some()
    }

    fn rect(&self) -> Rect {
        self.rect.unwrap_or(Rect::ZERO)
    }

    fn to_screen(&self) -> TSTransform {
        TSTransform::from_translation(self.rect().min.to_vec2()) * self.camera.unwrap_or_default()
    }

    /// Where a new node goes: at the pointer, or failing that in the middle.
    pub fn spot(&self) -> Pos2 {
        (self.to_screen().inverse() * self.pointer.unwrap_or(self.rect().center())).round()
    }

    pub fn look_at(&mut self, area: Rect) {
        let size = self.rect().size();
        let zoom = ((size - egui::vec2(76.0, 28.0)) / area.size()).min_elem().clamp(*ZOOM.start(), 1.15);
        self.camera = Some(TSTransform::new((size / 2.0 - area.center().to_vec2() * zoom).round(), zoom));
        self.is_fitted = false;
    }

    /// Pans as little as brings `area` into view.
    fn reveal(&mut self, area: Rect) {
        let (area, view) = (self.to_screen() * area, self.rect().shrink(8.0));
        self.pan((view.min - area.min).max(Vec2::ZERO) + (view.max - area.max).min(Vec2::ZERO));
    }

    pub fn rename(&mut self, ctx: &egui::Context, id: &str) {
        self.renaming = Some(id.to_owned());
        widgets::start_typing(ctx, node::rename_id(), id);
    }

    fn pan(&mut self, by: Vec2) {
        if let Some(camera) = self.camera.as_mut().filter(|_| by != Vec2::ZERO) {
            camera.translation += by;
            self.is_fitted = false;
        }
    }

    /// A wheel or a pinch zooms about the pointer, and a touchpad's scroll pans.
    fn navigate(&mut self, ui: &Ui, pointer: Pos2) {
        let (factor, pan) = ui.input(|input| self.scroll.read(input));
        let anchor = pointer - self.rect().min;
        if let Some(camera) = self.camera.as_mut().filter(|_| factor != 1.0) {
            let zoom = (camera.scaling * factor).clamp(*ZOOM.start(), *ZOOM.end());
            *camera = TSTransform::new(anchor - (anchor - camera.translation) * zoom / camera.scaling, zoom);
            self.is_fitted = false;
        }
        self.pan(pan);
    }
}

pub fn show(ui: &mut Ui, tab: &mut Tab) {
    let rect = ui.available_rect_before_wrap();
    let response =
        widgets::name(ui.allocate_rect(rect, Sense::CLICK | Sense::DRAG), egui::WidgetType::Other, "Canvas");
    ui.set_clip_rect(rect);
    let is_resized = tab.view.rect.replace(rect) != Some(rect);
    if tab.view.camera.is_none() || (is_resized && tab.view.is_fitted) {
        let frames = tab.patch.frames.iter().map(graph::frame_rect);
        let all = frames.fold(tab.graph.bounds(tab.graph.nodes.keys()), Rect::union);
        // An empty patch leaves room to the left of its output.
        tab.view.look_at(if tab.patch.nodes.is_empty() {
            all.with_min_x(all.left() - rect.width() + 188.0)
        } else {
            all
        });
        tab.view.is_fitted = true;
    }
    tab.view.pointer = ui.input(|input| input.pointer.hover_pos()).filter(|_| ui.rect_contains_pointer(rect));
    if let Some(pointer) = tab.view.pointer {
        tab.view.navigate(ui, pointer);
    }

    gesture::respond(ui, &response, tab);
    paint::background(ui, tab);
    paint::wires(ui, tab);
    node::show_all(ui, tab);
    paint::gesture(ui, tab);
    palette::show(ui, tab);
    context_menu(&response, tab);
    if tab.patch.nodes.is_empty() && tab.view.palette.is_none() {
        let hint = "Type a few letters to add a node, or drop an audio file here";
        widgets::text(
            ui.painter(),
            rect.translate(Vec2::Y * 60.0),
            egui::Align2::CENTER_CENTER,
            hint,
            14.0,
            theme::FAINT,
        );
    }
}

fn context_menu(response: &Response, tab: &mut Tab) {
    if tab.view.palette.is_none() {
        response.context_menu(|ui| crate::panels::menu::selection_items(ui, tab));
    }
}
