//! A bar for each harmonic. A drag across them draws their levels.

use egui::{Align2, Rangef, Rect, Sense, Ui, remap_clamp};
use patchcue_graph::Value;
use patchcue_tools::analysis::{decibels, from_decibels};
use patchcue_tools::edit::{Slot, travel};

use super::Pad;
use crate::{theme, widgets};

const DECIBELS: Rangef = Rangef { min: -48.0, max: 0.0 };
const MOST_BARS: usize = 64;
/// The height of the harmonics' numbers. A drag down there silences one.
const FOOT: f32 = 14.0;

pub fn show(ui: &Ui, pad: &mut Pad) -> Option<()> {
    let list = Slot::new(pad.id, "levels");
    let written = (0..MOST_BARS).take_while(|&index| list.index(index).get(pad.patch).is_some()).count();
    let bars = pad.steady(ui, if pad.is_large { MOST_BARS } else { written.next_power_of_two().max(16) });
    let area = pad.inner().with_max_y(pad.rect.bottom() - FOOT);
    let heights = Rangef::new(area.bottom(), area.top());
    let width = area.width() / bars as f32;
    for index in 0..bars {
        let across = Rangef::new(0.0, width).shrink(0.1 * width);
        let left = area.left() + width * index as f32;
        let column = Rect::from_x_y_ranges(left + across.min..=left + across.max, area.y_range());
        pad.painter.rect_filled(column, 1, theme::PANEL);
        if let Some(input) = pad.input_at(&list.index(index)).filter(|_| index < written) {
            let top = remap_clamp(decibels(pad.value(&input).abs()), DECIBELS, heights);
            pad.painter.rect_filled(column.with_min_y(top), 1, theme::ACCENT);
        }
        if index == 0 || width > 14.0 || (index + 1) % 8 == 0 {
            let foot = Rect::from_x_y_ranges(column.x_range().expand(6.0), area.bottom()..=pad.rect.bottom());
            let number = (index + 1).to_string();
            widgets::text(&pad.painter, foot, Align2::CENTER_CENTER, &number, 9.0, theme::FAINT);
        }
    }

    let response =
        pad.name(ui.interact(pad.rect, ui.id().with("bars"), Sense::CLICK | Sense::DRAG), "harmonics");
    let is_drawing = response.clicked() || response.dragged_by(egui::PointerButton::Primary);
    let to = response.interact_pointer_pos().filter(|_| is_drawing)?;
    let from = match response.drag_started() {
        true => ui.input(|input| input.pointer.press_origin())?,
        false => to - response.drag_delta(),
    };
    // A quick stroke passes several bars in one frame.
    let [first, last] = [from, to].map(|at| (((at.x - area.left()) / width) as usize).min(bars - 1));
    for index in first.min(last)..=first.max(last) {
        let along =
            if first == last { 1.0 } else { index.abs_diff(first) as f32 / last.abs_diff(first) as f32 };
        let y = from.lerp(to, along).y;
        let level = if y < heights.min { from_decibels(remap_clamp(y, heights, DECIBELS)) } else { 0.0 };
        set_level(pad, &list, index, travel::round(level));
    }
    Some(())
}

/// The harmonics before it that are not written yet become silent ones.
fn set_level(pad: &mut Pad, list: &Slot, index: usize, level: f32) {
    if let Some(input) = pad.input_at(&list.index(index)).filter(|input| input.slot.get(pad.patch).is_some())
    {
        // A range or a scaled input would never come back from zero.
        let is_plain = matches!(input.terms(pad.patch)[..], [Value::Number(_)]);
        return pad.set(&input, if is_plain { level } else { level.max(0.001) });
    }
    let list = list.clone();
    pad.commands.edit(&format!("Shape {}", pad.id), move |patch, catalog| {
        for earlier in (0..index).map(|earlier| list.index(earlier)) {
            if earlier.get(patch).is_none() {
                earlier.set(patch, &catalog.registry, Some(Value::Number(0.0)));
            }
        }
        list.index(index).set(patch, &catalog.registry, Some(Value::Number(level)));
    });
}
