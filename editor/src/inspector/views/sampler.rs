//! A sampler's clip, with handles for where it starts and ends, and for its loop.

use egui::{Align2, Color32, Rangef, Rect, Shape, Stroke, Ui, lerp, pos2, remap_clamp, vec2};
use patchcue_graph::Value;
use patchcue_nodes::Unit;
use patchcue_tools::edit::{Slot, travel};

use super::Pad;
use crate::axis::{self, TimeAxis};
use crate::{plot, quantity, theme, widgets};

/// The height of the row of clips.
const TABS: f32 = 18.0;
/// The least share of a clip between two handles.
const LEAST_PART: f32 = 0.002;

pub fn show(ui: &Ui, pad: &mut Pad) -> Option<()> {
    let clips =
        Vec::from_iter(Slot::new(pad.id, "sources").get(pad.patch).into_iter().flat_map(Value::sources));
    let mut area = pad.inner();
    let shown = if clips.len() > 1 { tabs(ui, pad, &clips) } else { 0 };
    if clips.len() > 1 {
        area.min.y += TABS;
    }
    let Some((outline, seconds)) = clips.get(shown).and_then(|wire| pad.tab.pictures.clip(wire)) else {
        pad.note(Align2::CENTER_CENTER, "Wire a clip to a source, or drop recordings on the window");
        return None;
    };
    area.max.y -= axis::HEIGHT - 4.0;
    let time = TimeAxis { seconds: Rangef::new(0.0, seconds), across: area.x_range() };
    time.paint(&pad.painter, pad.rect.with_min_y(pad.rect.bottom() - axis::HEIGHT));

    let loops = pad.choice("mode")? == "Loop";
    let is_reversed = pad.choice("direction")? == "Reverse";
    let [start, end, loop_start, loop_end] =
        ["start", "end", "loop_start", "loop_end"].map(|name| pad.number(name));
    let stretch = |from: f32, to: f32| {
        Rect::from_x_y_ranges(lerp(area.x_range(), from)..=lerp(area.x_range(), to), area.y_range())
    };
    let played = match (loops, is_reversed) {
        (false, _) => stretch(start, end),
        (true, false) => stretch(start.min(loop_start), loop_end),
        (true, true) => stretch(loop_start, end.max(loop_end)),
    };
    let reach = outline.peak();
    for (part, color) in [(area, theme::LINE), (played, theme::CLIP)] {
        plot::outline(&pad.painter.with_clip_rect(part), area, outline, Rangef::new(-reach, reach), color);
    }
    let way = if is_reversed { -1.0 } else { 1.0 };
    let foot = if is_reversed { played.right_top() } else { played.left_top() } + vec2(9.0 * way, 0.0);
    let arrow = vec![foot + vec2(0.0, -4.0), foot + vec2(7.0 * way, 0.0), foot + vec2(0.0, 4.0)];
    pad.painter.add(Shape::convex_polygon(arrow, theme::TEXT, Stroke::NONE));

    let mut handles = Vec::new();
    if !(loops && is_reversed) {
        handles.push((
            "start",
            area.top(),
            Rangef::new(0.0, if loops { 1.0 } else { end - LEAST_PART }),
            theme::TEXT,
        ));
    }
    if !loops || is_reversed {
        handles.push((
            "end",
            area.top(),
            Rangef::new(if loops { 0.0 } else { start + LEAST_PART }, 1.0),
            theme::TEXT,
        ));
    }
    if loops {
        pad.painter.rect_filled(stretch(loop_start, loop_end), 0, theme::TRIGGER.gamma_multiply(0.08));
        handles.push(("loop_start", area.bottom(), Rangef::new(0.0, loop_end - LEAST_PART), theme::TRIGGER));
        handles.push(("loop_end", area.bottom(), Rangef::new(loop_start + LEAST_PART, 1.0), theme::TRIGGER));
    }
    for (field, y, allowed, color) in handles {
        pad.painter.vline(lerp(area.x_range(), pad.number(field)), area.y_range(), (1.0, color));
        marker(ui, pad, field, time, y, allowed, color);
    }
    Some(())
}

fn marker(ui: &Ui, pad: &mut Pad, field: &str, time: TimeAxis, y: f32, allowed: Rangef, color: Color32) {
    let Some(input) = pad.input(field) else { return };
    let x = lerp(time.across, pad.value(&input));

    let label = format!("{} handle", field.replace('_', " "));
    let reading = format!(
        "{} at {}",
        field.replace('_', " "),
        quantity::format(travel::round(time.seconds_at(x)), Unit::Seconds)
    );
    let response = pad.grip(ui, &label, pos2(x, y), color).on_hover_text(&reading);
    if response.dragged() {
        pad.note(Align2::CENTER_CENTER, &reading);
    }
    if let Some(to) = Pad::dragged_to(&response) {
        pad.set(&input, remap_clamp(to.x, time.across, 0.0..=1.0).max(allowed.min).min(allowed.max));
    }
}

/// A button for each clip, with its share of the plays. Gives the one that is shown.
fn tabs(ui: &Ui, pad: &Pad, clips: &[&str]) -> usize {
    let id = ui.id().with("shown clip");
    let mut shown = ui.data(|data| data.get_temp(id)).unwrap_or(0).min(clips.len() - 1);
    let weight = |index| {
        pad.input_at(&Slot::new(pad.id, "weights").index(index)).map_or(1.0, |input| pad.value(&input))
    };
    let weights = Vec::from_iter((0..clips.len()).map(weight));
    let total = weights.iter().sum::<f32>();
    let width = ((pad.rect.width() - 22.0) / clips.len() as f32).min(140.0);
    for (index, (clip, weight)) in clips.iter().zip(&weights).enumerate() {
        let rect = Rect::from_min_size(
            pad.rect.min + vec2(3.0 + width * index as f32, 3.0),
            vec2(width - 2.0, TABS - 2.0),
        );
        let share =
            format!("{:.0}%", if total > 0.0 { 100.0 * weight / total } else { 100.0 / clips.len() as f32 });
        let whole = format!("{clip}  {share}");
        let text = if widgets::text_width(&pad.painter, &whole, theme::SMALL) < width - 6.0 {
            &whole
        } else {
            &share
        };
        let lit = (index == shown).then(|| theme::PANEL.lerp_to_gamma(theme::CLIP, 0.35));
        if widgets::toggle(ui, rect, &format!("clip {}: {whole}", index + 1), text, lit)
            .on_hover_text(&whole)
            .clicked()
        {
            shown = index;
        }
    }
    ui.data_mut(|data| data.insert_temp(id, shown));
    shown
}
