//! The controls of a scaled input: where it is now, its source and depth, and its two ends.

use egui::{Align2, CursorIcon, Rect, Response, Sense, Ui, WidgetType};
use patchcue_graph::{Param, Scaled, Value};
use patchcue_nodes::kinds::map::Curve;
use patchcue_nodes::{Field, Scale};
use patchcue_tools::edit::{NodeInput, params, scaled, travel};

use super::{Modulation, Number, NumberEdit, ValueCell, number, source};
use crate::command::{Commands, EditorCommand};
use crate::tab::{Plug, Tab};
use crate::theme;

/// `scaled` with both ends moved as far as from one value to another.
fn moved(scaled: &Scaled, face: &Field, from: f32, to: f32) -> Value {
    let by_ratio = face.scale == Scale::Logarithmic && from > 0.0;
    Value::from(scaled.clone()).with_numbers(&|number| {
        // A ratio of zero would lose the depth.
        let moved =
            if by_ratio { number * to.max(face.slider.0.min(from)) / from } else { number + to - from };
        travel::fit(face, travel::round_at(moved, moved.abs().max(if by_ratio { 0.0 } else { to.abs() }), 4))
    })
}

impl ValueCell<'_> {
    /// Shows its range and where it is now. Dragging or typing moves both ends.
    pub(super) fn modulated(
        &self,
        ui: &mut Ui,
        tab: &Tab,
        commands: &mut Commands,
        face: &Field,
        written: &Scaled,
    ) -> Response {
        let unit = self.input.field.unit;
        let whole = Value::from(written.clone());
        let now = tab.value_now(&whole, unit).unwrap_or(face.default);
        let ends = written.ends.each_ref().map(|end| tab.value_now(end, unit).unwrap_or(now));
        // Between ends on either side of zero, what should be zero is a tiny number.
        let now = if face.scale == Scale::Linear {
            travel::round_at(now, ends[0].abs().max(ends[1].abs()), 4)
        } else {
            now
        };
        let label = self.label();
        let modulation = Some(Modulation { ends, color: tab.source_color(&written.by) });
        let number = Number { modulation, zoom: self.zoom, ..Number::new(self.id, &label, face) };
        // Where it is now may move during a drag, which therefore goes by where it was.
        let (response, change) = number.show(ui, self.rect, [now; 2]);
        let (before, from) = match response.dragged() {
            true => super::at_drag_start(&response, || (written.clone(), now)),
            false => (written.clone(), now),
        };
        match change {
            Some(NumberEdit::Set([to, _])) => self.set(commands, Some(moved(&before, face, from, to))),
            Some(NumberEdit::Reset) => self.set(commands, None),
            None => {}
        }
        response
    }

    /// Its source and its two ends, side by side in `rect`.
    pub fn depth_row(
        &self,
        ui: &mut Ui,
        tab: &Tab,
        commands: &mut Commands,
        rect: Rect,
        written: &Scaled,
    ) -> [Response; 3] {
        let (left, right) = rect.split_left_right_at_fraction(0.36);
        let source = self.source(ui, tab, commands, left.with_max_x(left.right() - 2.0 * self.zoom), written);
        let [min, max] = self.ends(ui, tab, commands, right);
        [source, min, max]
    }

    /// A chip that names the source. Dragging it sets the depth, and its menu changes the source or the curve.
    pub fn source(
        &self,
        ui: &Ui,
        tab: &Tab,
        commands: &mut Commands,
        rect: Rect,
        written: &Scaled,
    ) -> Response {
        let response = ui.interact(rect, self.id.with("source"), Sense::CLICK | Sense::DRAG);
        let response = super::name(response, WidgetType::Slider, &format!("{} depth", self.label()));
        let color = tab.source_color(&written.by);
        let is_lit = response.hovered() || response.dragged();
        ui.painter().rect_filled(
            rect,
            rect.height() / 2.0,
            theme::NODE.lerp_to_gamma(color, if is_lit { 0.4 } else { 0.22 }),
        );
        let name = written.by.trim_start_matches('$');
        let size = super::look::font_for(rect, self.zoom);
        // A long name shrinks a little before it is cut.
        let fitting = (rect.width() - 2.0) / super::text_width(ui.painter(), name, size);
        let size = size * fitting.clamp(0.8, 1.0);
        super::text(
            ui.painter(),
            rect,
            Align2::CENTER_CENTER,
            name,
            size,
            color.lerp_to_gamma(theme::TEXT, 0.4),
        );
        source::point_on_hover(&response, &written.by);
        if response.dragged_by(egui::PointerButton::Primary) {
            let before = super::at_drag_start(&response, || written.clone());
            let earlier = ui.data(|data| data.get_temp(response.id)).filter(|_| !response.drag_started());
            let amount = earlier.unwrap_or(0.0) + number::dragged_share(&response);
            ui.data_mut(|data| data.insert_temp::<f32>(response.id, amount));
            let field = tab.as_dragged(self.input).ends(&tab.patch, self.term)[0].field;
            self.set(commands, Some(scaled::deepened(&tab.patch, &field, &before, amount).into()));
        }
        egui::Popup::menu(&response).show(|ui| {
            if let Some(new) = source_menu(ui, tab, self.input, written) {
                self.set(commands, Some(new));
            }
        });
        let tip = format!("{} moves it. Drag to set how far, or click for its curve.", written.by);
        response.on_hover_cursor(CursorIcon::ResizeHorizontal).on_hover_text(tip)
    }

    /// Shows its `min` and `max` side by side in `rect`.
    fn ends(&self, ui: &mut Ui, tab: &Tab, commands: &mut Commands, rect: Rect) -> [Response; 2] {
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
            commands.plug(&by, input, Plug::Modulate);
        }
    }
    if ui.button("Scale by a new parameter").clicked() {
        let input = tab.as_dragged(input);
        let name = params::free_name(&tab.patch, "amount");
        commands.push(EditorCommand::RenameParam(name.clone()));
        commands.edit("Modulate", move |patch, catalog| {
            patch.params.insert(name.clone(), Param { default: 0.5, ..Param::default() });
            scaled::scale_by(patch, catalog, &input, &format!("${name}"), None);
        });
    }
}
