//! Grains over their clip: where they are cut, how long they are and, upwards, their pitch.

use std::f32::consts::PI;

use egui::{Align2, Rangef, Ui, pos2, remap_clamp};
use patchcue_nodes::Unit;
use patchcue_nodes::dsp::Random;
use patchcue_tools::edit::travel;

use super::Pad;
use crate::{plot, quantity, theme};

pub fn show(ui: &Ui, pad: &mut Pad) -> Option<()> {
    let area = pad.inner();
    let source = pad.input("source")?;
    let Some((outline, seconds)) =
        source.references(pad.patch).first().and_then(|wire| pad.tab.pictures.clip(wire))
    else {
        pad.note(Align2::CENTER_CENTER, "Wire a clip to source");
        return None;
    };
    plot::outline(&pad.painter, area, outline, outline.span(), theme::WELL.lerp_to_gamma(theme::CLIP, 0.3));
    pad.note(Align2::RIGHT_BOTTOM, &quantity::format(travel::round(seconds), Unit::Seconds));
    let position_input = pad.input("position")?;
    let scatter_input = pad.input("scatter")?;
    let position = pad.value(&position_input);
    let scatter = pad.value(&scatter_input);
    let [size, density, pitch, pitch_scatter] =
        ["size", "density", "pitch", "pitch_scatter"].map(|name| pad.number(name));
    // A quarter of a second's worth, drawn by the rule that the kernel follows.
    for grain in 0..(density / 4.0).ceil().min(48.0) as u64 {
        let random = Random::new(grain);
        let semitones = pitch + pitch_scatter * random.bipolar(1);
        let width = area.width() * (size * (semitones / 12.0).exp2() / seconds).min(1.0);
        let left =
            area.left() + (area.width() - width) * ((1.0 - scatter) * position + scatter * random.unit(0));
        let base =
            area.center().y + 12.0 - remap_clamp(semitones, -24.0..=24.0, -0.35..=0.35) * area.height();
        let bell = (0..=12)
            .map(|step| step as f32 / 12.0)
            .map(|t| pos2(left + width * t, base - 24.0 * (PI * t).sin().powi(2)));
        pad.painter.line(bell.collect(), (1.0, theme::ACCENT.gamma_multiply(0.6)));
    }
    let heights = Rangef::new(area.bottom(), area.top());
    let at = pos2(egui::lerp(area.x_range(), position), egui::lerp(heights, scatter));
    let to = pad.handle(ui, "position and scatter", at, theme::ACCENT)?;
    pad.set(&position_input, remap_clamp(to.x, area.x_range(), 0.0..=1.0));
    pad.set(&scatter_input, remap_clamp(to.y, heights, 0.0..=1.0));
    Some(())
}
