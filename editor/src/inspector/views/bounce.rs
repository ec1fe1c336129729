//! The contacts of a bounce in time, each as tall as it is hard, with a handle on the second.

use egui::{Align2, Rangef, Rect, Ui, lerp, pos2, remap, remap_clamp};
use patchcue_nodes::Unit;
use patchcue_tools::edit::travel;

use super::Pad;
use crate::{quantity, theme};

/// It stops at this share of its first speed.
const AT_REST: f32 = 0.01;
/// How far a flight may differ from its mean, with `scatter` at 1.
const MOST_SCATTER: f32 = 0.8;

pub fn show(ui: &Ui, pad: &mut Pad) -> Option<()> {
    let inputs = [pad.input("time")?, pad.input("elasticity")?];
    let [time, elasticity] = inputs.each_ref().map(|input| pad.value(input));
    let scatter = MOST_SCATTER * pad.number("scatter");
    let whole = time / (1.0 - elasticity);
    let seconds = pad.steady(ui, (1.1 * whole).clamp(2.5 * time, 12.0 * time).max(0.01));
    let area = pad.inner();
    let heights = Rangef::new(pad.rect.bottom(), area.top());
    let x = |at: f32| lerp(area.x_range(), at / seconds);

    let mut at = 0.0;
    let mut flight = 0.0;
    let mut speed = 1.0;
    while speed >= AT_REST && at < seconds {
        let stem = lerp(heights, speed)..=heights.min;
        let reach = Rangef::new(x(at - scatter * flight), x(at + scatter * flight));
        pad.painter.rect_filled(
            Rect::from_x_y_ranges(reach, stem.clone()),
            0,
            theme::TRIGGER.gamma_multiply(0.08),
        );
        pad.painter.vline(x(at), stem, (pad.line_width(), theme::TRIGGER));
        flight = time * speed;
        at += flight;
        speed *= elasticity;
    }
    let rests = quantity::format(travel::round_at(whole, whole, 2), Unit::Seconds);
    pad.note(Align2::RIGHT_TOP, &format!("rests after about {rests}"));

    let to = pad.handle(ui, "second contact", pos2(x(time), lerp(heights, elasticity)), theme::TEXT)?;
    pad.set(&inputs[0], remap_clamp(to.x, area.x_range(), 0.0..=seconds));
    pad.set(&inputs[1], remap(to.y, heights, 0.0..=1.0));
    Some(())
}
