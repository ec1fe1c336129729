//! The controls of a scaled input: its source, and its two ends.

use egui::{Rect, Response, Ui};
use patchcue_graph::{Param, Scaled, Value};
use patchcue_nodes::kinds::map::Curve;
use patchcue_tools::edit::{NodeInput, params, scaled, travel};

use super::ValueCell;
use crate::command::Commands;
use crate::tab::Tab;
use crate::theme;

impl ValueCell<'_> {
    /// A chip that names the source. Its menu changes the source or the curve.
    pub(super) fn source(&self, ui: &Ui, tab: &Tab, commands: &mut Commands, written: &Scaled) -> Response {
        let color = match tab.resolved.wire(&written.by) {
            None => theme::ERROR,
            Some(_) if written.by.starts_with('$') => theme::PARAM,
            Some(_) => theme::CONTROL.lerp_to_gamma(theme::TEXT, 0.4),
        };
        let response = self.chip(ui, &format!("by {}", written.by), color);
        egui::Popup::menu(&response).id(self.id.with("source")).show(|ui| {
            if let Some(new) = source_menu(ui, tab, self.input, written) {
                self.set(commands, Some(new));
            }
        });
        response
    }

    /// Shows its `min` and `max` side by side in `rect`.
    pub fn ends(&self, ui: &mut Ui, tab: &Tab, commands: &mut Commands, rect: Rect) -> [Response; 2] {
        let inputs = self.input.ends(&tab.patch, self.term);
        let rects = halves(rect, self.zoom);
        [0, 1].map(|end| {
            let id = self.id.with(("end", end));
            ValueCell { id, rect: rects[end], zoom: self.zoom, input: &inputs[end], term: 0 }
                .show(ui, tab, commands)
        })
    }
}

/// The left and right of `rect`, with a gap between.
pub fn halves(rect: Rect, zoom: f32) -> [Rect; 2] {
    [rect.with_max_x(rect.center().x - zoom), rect.with_min_x(rect.center().x + zoom)]
}

fn source_menu(ui: &mut Ui, tab: &Tab, input: &NodeInput, written: &Scaled) -> Option<Value> {
    let mut new = None;
    for by in tab.patch.params.keys().map(|name| format!("${name}")) {
        if ui.selectable_label(by == written.by, &by).clicked() && by != written.by {
            new = Some(Scaled { by, over: None, ..written.clone() }.into());
        }
    }
    ui.separator();
    let unit = input.field.unit;
    for (curve, label) in [(Curve::Linear, "In a line"), (Curve::Exponential, "By a constant ratio")] {
        if ui.selectable_label(curve == written.curve_in(unit), label).clicked() {
            let plain = Scaled { curve: None, ..written.clone() };
            new = Some(Scaled { curve: (curve != plain.curve_in(unit)).then_some(curve), ..plain }.into());
        }
    }
    if ui.button("Swap the ends").clicked() {
        let mut swapped = written.clone();
        swapped.ends.reverse();
        new = Some(swapped.into());
    }
    if ui.button("Stop scaling").clicked() {
        new = Some(scaled::unscaled(&tab.patch, &input.field, written));
    }
    new
}

/// The entries of an input's menu that make it a scaled input.
pub fn scale_items(ui: &mut Ui, tab: &Tab, commands: &mut Commands, input: &NodeInput) {
    let terms = input.terms(&tab.patch);
    let wires = terms.iter().filter_map(|term| input.reference(term)).filter(|wire| !wire.starts_with('$'));
    let sources = wires.map(str::to_owned).chain(tab.patch.params.keys().map(|name| format!("${name}")));
    for by in sources {
        if ui.button(format!("Scale by {by}")).clicked() {
            let over = seen_range(tab, &by);
            let input = input.clone();
            commands.edit("Scale", move |patch, catalog| scaled::scale_by(patch, catalog, &input, &by, over));
        }
    }
    if ui.button("Scale by a new parameter").clicked() {
        let input = input.clone();
        commands.edit("Scale", move |patch, catalog| {
            let name = params::free_name(patch, "amount");
            patch.params.insert(name.clone(), Param { default: 0.5, ..Param::default() });
            scaled::scale_by(patch, catalog, &input, &format!("${name}"), None);
        });
    }
}

/// What a wire was seen to carry, if that is not within 0 to 1.
fn seen_range(tab: &Tab, wire: &str) -> Option<[f32; 2]> {
    let span = tab.pictures.nodes.get(wire)?.span();
    let range = [span.min, span.max].map(|end| travel::round_at(end, span.span(), 2) + 0.0);
    (range[0] < 0.0 || range[1] > 1.0).then_some(range)
}
