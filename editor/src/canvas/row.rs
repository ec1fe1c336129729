//! One input of a node on the canvas: its pin, its name and its value.

use egui::{Align2, Id, Rect, Ui, vec2};
use patchcue_graph::Value;
use patchcue_nodes::{Flow, Form};
use patchcue_tools::edit::{NodeInput, wires};

use super::node::NodeOnScreen;
use crate::command::Commands;
use crate::diagram::{ROW, pin_color, shown_term};
use crate::tab::{Tab, modulation};
use crate::widgets::{self, ValueCell};
use crate::{quantity, theme, words};

/// From a node's left edge to its names, and to its values.
const TITLE_LEFT: f32 = 9.0;
const VALUE_LEFT: egui::Rangef = egui::Rangef { min: 56.0, max: 88.0 };

impl NodeOnScreen<'_> {
    pub(super) fn row(&self, ui: &mut Ui, tab: &Tab, commands: &mut Commands, row: usize, input: &NodeInput) {
        let patch = &tab.patch;
        let area = self.node.row(row);
        let terms = input.terms(patch);
        let is_wired =
            input.references(patch).iter().any(|wire| wires::from_node(&tab.resolved, wire).is_some());
        let takes_only_wires = input.field.flow == Flow::Audio
            || input.is_list_entry()
            || matches!(input.field.form, Form::Clip | Form::Loop | Form::Trigger);
        let lacks_clip = input.field.form == Form::Clip;
        let term = shown_term(patch, &tab.resolved, input)
            .or((terms.is_empty() && (!takes_only_wires || lacks_clip)).then_some(0));
        if let Some(color) = pin_color(input) {
            let owner = if self.node.is_output { "Output" } else { self.id };
            self.pin(ui, self.node.input_pin(row), color, is_wired, &format!("to {owner} {}", input.label));
        }
        if self.node.is_output {
            return;
        }
        let size = theme::SMALL * self.zoom;
        let widest = if term.is_some() { VALUE_LEFT.max - 2.0 } else { area.width() };
        let title = self.to_screen
            * Rect::from_x_y_ranges(area.left() + TITLE_LEFT..=area.left() + widest, area.y_range());
        let color = tab.problems.of_field(&input.slot).next().map_or(theme::MUTED, |problem| problem.color());
        let written =
            widgets::text(ui.painter(), title, Align2::LEFT_CENTER, &words::title(patch, input), size, color);
        let value_left = VALUE_LEFT.clamp(TITLE_LEFT + written.width() / self.zoom + 3.0);
        let from = |left: f32| Rect::from_min_max(area.min + vec2(left, 1.0), area.max - vec2(4.0, 1.0));
        let rect = self.to_screen * from(value_left);
        let Some(term) = term else {
            let now = input
                .slot
                .get(patch)
                .filter(|_| modulation::is_movable(input))
                .and_then(|wired| tab.value_now(wired, input.field.unit));
            if let Some(now) = now {
                let text = quantity::show(now, &tab.diagram.units.face(input, now), 3);
                widgets::text(
                    ui.painter(),
                    rect.shrink2(vec2(3.0, 0.0)),
                    Align2::RIGHT_CENTER,
                    &text,
                    size,
                    theme::CONTROL,
                );
                widgets::source::offer(ui, tab, commands, rect, input);
            }
            return;
        };
        let cell = ValueCell { id: Id::new((tab.id, &input.slot)), rect, zoom: self.zoom, input, term };
        let mut responses = vec![cell.show(ui, tab, commands)];
        if let Some(Value::Scaled(written)) = terms.get(term) {
            let below = self.to_screen * from(TITLE_LEFT - 3.0).translate(vec2(0.0, ROW));
            responses.extend(cell.depth_row(ui, tab, commands, below, written));
        }
        if responses.iter().any(|response| response.is_pointer_button_down_on() || response.clicked()) {
            let slot = input.slot.clone();
            commands.change(|tab| tab.kept_row = Some(slot));
            commands.select([self.id.to_owned()]);
        }
    }
}
