//! The node graph. It draws straight from the document, in screen coordinates: text is sharp at any
//! zoom, and what is out of view or too small to read costs nothing.
//!
//! A frame has two steps: [`respond`] reads the pointer, and [`show`] draws. The editor makes the changes
//! of the first before the second, so that a node that is dragged stays under the pointer.

mod click;
mod far;
mod gesture;
mod hit;
mod node;
mod paint;
mod palette;
mod row;

use egui::emath::TSTransform;
use egui::{Pos2, Rect, Response, Sense, Ui, Vec2};

use gesture::Drag;
pub use palette::{Palette, PaletteTarget};

use crate::command::Commands;
use crate::tab::Tab;
use crate::{theme, widgets};

const ZOOM: std::ops::RangeInclusive<f32> = 0.03..=2.5;
/// Below this zoom, nodes are drawn as a title and a picture.
const DETAIL_ZOOM: f32 = 0.66;

/// The canvas's own state, which is no part of the document.
#[derive(Default)]
pub struct View {
    /// From the graph to the canvas's corner. `None` fits everything in on the next frame.
    camera: Option<TSTransform>,
    /// The camera is still where fitting put it, so it follows the canvas's size.
    is_fitted: bool,
    /// The summed heights of the nodes when no button was last down.
    bulk: f32,
    rect: Option<Rect>,
    pointer: Option<Pos2>,
    drag: Option<Drag>,
    scroll: widgets::scroll::Scroll,
    pub palette: Option<Palette>,
    /// The node whose id is being typed.
    renaming: Option<String>,
}

impl View {
    pub fn fit(&mut self) {
        self.camera = None;
    }

    /// Its pan and its zoom, unless it fits the graph.
    pub fn camera(&self) -> Option<[f32; 3]> {
        let camera = self.camera.filter(|_| !self.is_fitted)?;
        Some([camera.translation.x, camera.translation.y, camera.scaling])
    }

    pub fn set_camera(&mut self, camera: Option<[f32; 3]>) {
        let within = |zoom: f32| zoom.clamp(*ZOOM.start(), *ZOOM.end());
        self.camera = camera.map(|[x, y, zoom]| TSTransform::new(egui::vec2(x, y), within(zoom)));
        self.is_fitted = false;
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

    fn zoom_for(&self, area: Rect) -> f32 {
        ((self.rect().size() - egui::vec2(56.0, 36.0)) / area.size()).min_elem().clamp(*ZOOM.start(), 1.15)
    }

    /// Whether it is fitted, and can stay so without hiding the values that are being worked on.
    fn can_follow(&self, whole: Rect) -> bool {
        self.is_fitted && (self.zoom_for(whole) >= DETAIL_ZOOM || self.to_screen().scaling < DETAIL_ZOOM)
    }

    pub fn look_at(&mut self, area: Rect) {
        let size = self.rect().size();
        let zoom = self.zoom_for(area);
        self.camera = Some(TSTransform::new((size / 2.0 - area.center().to_vec2() * zoom).round(), zoom));
        self.is_fitted = false;
    }

    /// Pans as little as brings `area` into view, unless the view can follow the `whole` graph.
    pub fn reveal(&mut self, area: Rect, whole: Rect) {
        if self.can_follow(whole) {
            return;
        }
        let area = self.to_screen() * area;
        let view = self.rect().shrink(8.0);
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

pub fn respond(ui: &mut Ui, tab: &Tab, commands: &mut Commands, view: &mut View) -> Response {
    let rect = ui.available_rect_before_wrap();
    let response =
        widgets::name(ui.allocate_rect(rect, Sense::CLICK | Sense::DRAG), egui::WidgetType::Other, "Canvas");
    ui.set_clip_rect(rect);
    let is_resized = view.rect.replace(rect) != Some(rect);
    // An edit may add a node or a row, which pushes others out of view.
    let bulk = || tab.diagram.nodes.values().map(|node| node.rect.height()).sum();
    let has_outgrown = !ui.input(|input| input.pointer.any_down())
        && std::mem::replace(&mut view.bulk, bulk()) < view.bulk
        && !rect.contains_rect(view.to_screen() * tab.diagram.whole())
        && view.can_follow(tab.diagram.whole());
    if view.camera.is_none() || view.is_fitted && is_resized || has_outgrown {
        let all = tab.diagram.whole();
        // An empty patch leaves room to the left of its output.
        view.look_at(if tab.patch.nodes.is_empty() {
            all.with_min_x(all.left() - rect.width() + 188.0)
        } else {
            all
        });
        view.is_fitted = true;
    }
    view.pointer = ui.input(|input| input.pointer.hover_pos()).filter(|_| ui.rect_contains_pointer(rect));
    if let Some(pointer) = view.pointer {
        view.navigate(ui, pointer);
    }
    gesture::respond(ui, &response, tab, commands, view);
    response
}

/// `response` is what [`respond`] gave.
pub fn show(ui: &mut Ui, response: &Response, tab: &Tab, commands: &mut Commands, view: &mut View) {
    paint::background(ui, tab, view);
    paint::wires(ui, tab, view);
    node::show_all(ui, tab, commands, view);
    paint::frame_titles(ui, tab, view);
    click::drop_parameter(ui, response, tab, view);
    paint::gesture(ui, tab, view);
    palette::show(ui, tab, commands, view);
    if view.palette.is_none() {
        response.context_menu(|ui| widgets::menu::selection_items(ui, tab, commands));
    }
    if tab.patch.nodes.is_empty() && view.palette.is_none() {
        let hint = match tab.matching {
            Some(_) => "The nodes will be here when the match is done. Space plays the closest so far.",
            None => "Type a few letters to add a node, or drop recordings here to play or match them",
        };
        widgets::text(
            ui.painter(),
            view.rect().translate(Vec2::Y * 60.0),
            egui::Align2::CENTER_CENTER,
            hint,
            14.0,
            theme::FAINT,
        );
    }
}
