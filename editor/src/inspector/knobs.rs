//! A node's knobs, in rows, and below them what modulates each.

use egui::{Align2, Rect, Ui, UiBuilder, Vec2, vec2};
use patchcue_graph::Value;
use patchcue_tools::edit::NodeInput;

use super::input;
use crate::command::Commands;
use crate::tab::{Tab, modulation};
use crate::widgets::{self, Look, ValueCell};
use crate::{theme, words};

const SIZE: Vec2 = vec2(66.0, 72.0);
const TITLE: f32 = 15.0;
/// The side of the buttons in a knob's corners.
const BUTTON: f32 = 15.0;

/// Whether it is one number with a span of its own.
pub fn suits(tab: &Tab, input: &NodeInput) -> bool {
    let is_one_number = matches!(
        input.terms(&tab.patch)[..],
        [] | [Value::Number(_) | Value::Range { .. } | Value::Scaled(_)]
    );
    modulation::is_movable(input)
        && is_one_number
        && input.choices().is_empty()
        && (input.is_required || !input.is_list_entry())
        // A gain changes its look with its value, and must not change its place with it.
        && input.field.unit != patchcue_nodes::Unit::Gain
        && matches!(Look::of(&tab.face(input)), Look::Dial | Look::Bar)
}

fn cell<'i>(ui: &Ui, input: &'i NodeInput, rect: Rect) -> ValueCell<'i> {
    ValueCell { id: ui.id().with(&input.slot), rect, zoom: 1.0, input, term: 0 }
}

pub fn show(ui: &mut Ui, tab: &Tab, commands: &mut Commands, inputs: &[&NodeInput]) {
    let columns = (ui.available_width() / SIZE.x).max(1.0) as usize;
    let width = ui.available_width() / columns as f32;

    for row in inputs.chunks(columns) {
        let (_, line) = ui.allocate_space(vec2(ui.available_width(), SIZE.y));
        for (column, &input) in row.iter().enumerate() {
            let whole =
                Rect::from_min_size(line.min + vec2(width * column as f32, 0.0), vec2(width - 1.0, SIZE.y));
            let (top, below) = whole.split_top_bottom_at_y(whole.top() + TITLE);
            let color =
                tab.problems.of_field(&input.slot).next().map_or(theme::MUTED, |problem| problem.color());
            widgets::text(
                ui.painter(),
                top,
                Align2::CENTER_CENTER,
                &words::title(&tab.patch, input),
                theme::SMALL,
                color,
            );
            cell(ui, input, below).show(ui, tab, commands);

            let mut corners = ui.new_child(UiBuilder::new().id_salt(&input.slot).max_rect(below));
            let is_near = ui.rect_contains_pointer(whole) || tab.shows_locks;
            corners.set_opacity(if is_near { 1.0 } else { 0.0 });
            let squares = [Align2::RIGHT_TOP, Align2::LEFT_TOP]
                .map(|corner| corner.align_size_within_rect(Vec2::splat(BUTTON), below));
            input::shortcuts(&corners, tab, commands, input, 0, squares);
        }
    }
    for &input in inputs {
        if let [Value::Scaled(written)] = input.terms(&tab.patch)[..] {
            let cell = cell(ui, input, Rect::NOTHING);
            input::scaled_rows(ui, tab, commands, &cell, written, &words::title(&tab.patch, input));
        }
    }
}
