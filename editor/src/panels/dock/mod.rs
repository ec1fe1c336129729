//! The panel below the canvas. Its pages show the cue in time, or one node's picture large.
//!
//! On a page of time, each row has its name and controls at the left, and shares one axis with the others.

mod analyser;
mod lanes;
mod layers;
mod mix;
mod plane;
mod shape;
mod space;

use std::collections::HashMap;

use egui::{Color32, Rangef, Rect, Sense, Ui, UiBuilder};

pub use lanes::LANE_HEIGHT;

use crate::axis::{self, TimeAxis, Zoom};
use crate::command::Commands;
use crate::host::SharedHost;
use crate::sound::Monitor;
use crate::tab::Tab;

/// The width of the names and controls.
const SIDE: f32 = 236.0;
/// The least height of the whole cue's picture.
const LEAST_MIX: f32 = 56.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub enum DockPage {
    Layers,
    Spectrum,
    Shape,
    Space,
}

impl DockPage {
    pub const ALL: [Self; 4] = [Self::Layers, Self::Spectrum, Self::Shape, Self::Space];

    /// Each page keeps a height of its own for each number of lanes, in a small window and in a large one.
    pub fn panel_id(self, lanes: usize, window_size: u32) -> egui::Id {
        egui::Id::new(("dock", self, lanes, window_size))
    }

    /// How much of the window it takes at first.
    pub fn share_of_height(self) -> f32 {
        if matches!(self, Self::Spectrum | Self::Space) { 0.44 } else { 0.32 }
    }
}

/// How one tab's sound is looked at.
#[derive(Default)]
struct TabView {
    page: Option<DockPage>,
    time: Zoom,
    pitch: Zoom,
    /// The length of the axis, which holds still while anything is dragged along it.
    seconds: f32,
}

pub struct Dock {
    views: HashMap<u64, TabView>,
    mix: mix::Mix,
    analyser: analyser::LiveAnalyser,
}

impl Dock {
    pub fn new(ctx: &egui::Context, host: &SharedHost) -> Self {
        Self { views: HashMap::new(), mix: mix::Mix::new(ctx, host), analyser: Default::default() }
    }

    pub fn is_busy(&self) -> bool {
        self.mix.is_busy()
    }

    /// Until another is asked for, a patch with a reference shows the two spectrograms.
    pub fn page(&self, tab: &Tab) -> DockPage {
        let usual = if tab.patch.reference.is_empty() { DockPage::Layers } else { DockPage::Spectrum };
        self.views.get(&tab.id).and_then(|view| view.page).unwrap_or(usual)
    }

    pub fn turn_to(&mut self, tab: &Tab, page: DockPage) {
        self.views.entry(tab.id).or_default().page = Some(page);
    }

    pub fn show(&mut self, ui: &mut Ui, tab: &Tab, commands: &mut Commands, monitor: &Monitor) {
        let page = self.page(tab);
        let (whole, _) = ui.allocate_exact_size(ui.available_size(), Sense::hover());
        let ui = &mut ui.new_child(UiBuilder::new().id(egui::Id::new(("dock", tab.id))).max_rect(whole));
        ui.set_clip_rect(whole);
        if page == DockPage::Shape {
            return shape::show(ui, tab, commands, whole);
        }
        if page == DockPage::Space {
            return space::show(ui, tab, commands, monitor, whole);
        }
        let view = self.views.entry(tab.id).or_default();
        if !ui.input(|input| input.pointer.press_origin().is_some_and(|at| whole.contains(at)))
            || view.seconds == 0.0
        {
            view.seconds = axis_seconds(tab);
        }
        let (rows, strip) = whole.split_top_bottom_at_y(whole.bottom() - axis::HEIGHT);
        let side = SIDE.min(0.4 * whole.width());
        let time = TimeAxis {
            seconds: view.time.within(Rangef::new(0.0, view.seconds)),
            across: Rangef::new(whole.left() + side, whole.right()),
        };

        let lanes_height = LANE_HEIGHT * tab.audition.trial.lanes.len() as f32;
        let room = (rows.height() - lanes_height - LEAST_MIX).max(0.0);
        let layers_height = if page == DockPage::Layers { layers::height(tab, room) } else { 0.0 };
        let (top, below) =
            rows.split_top_bottom_at_y((rows.bottom() - lanes_height - layers_height).max(rows.top() + 20.0));
        let (lanes, layers) = below.split_top_bottom_at_y(below.top() + lanes_height);
        self.analyser.show(ui, tab, monitor, top.with_max_x(time.across.min - 6.0));
        self.mix.show(ui, tab, view, time, top.with_min_x(time.across.min), page == DockPage::Spectrum);
        lanes::show(ui, tab, commands, time, lanes);
        if layers_height > 0.0 {
            layers::show(ui, tab, commands, time, layers);
        }
        time.paint(ui.painter(), strip);
        if let Some(x) = tab.live.playhead.map(|seconds| time.x(seconds)).filter(|x| time.across.contains(*x))
        {
            ui.painter().vline(x, rows.y_range(), (1.0, Color32::WHITE));
        }
    }
}

/// A row's names and controls, and its part of the axis.
fn split_row(row: Rect, time: TimeAxis) -> (Rect, Rect) {
    let row = row.with_min_y(row.top() + 2.0);
    (row.with_max_x(time.across.min - 6.0), row.with_min_x(time.across.min))
}

/// The length of the sound or of its sweeps. With nothing to hear, it is that of the layers' pictures.
fn axis_seconds(tab: &Tab) -> f32 {
    let heard = tab
        .pictures
        .scope
        .as_ref()
        .filter(|scope| scope.peak.is_some() || tab.pictures.reference().is_some());
    let seconds = heard.map_or(tab.pictures.trace_seconds, |scope| scope.axis_seconds);
    let longest = tab.audition.trial.lanes.values().map(|lane| lane.end()).fold(seconds, f32::max);
    if longest > 0.0 { longest } else { 1.0 }
}
