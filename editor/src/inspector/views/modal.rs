//! A struck object's partials: each as tall as it is loud, and as bright as it rings long.

use egui::{Align2, Ui, pos2, remap_clamp};
use patchcue_nodes::kinds::modal::{Material, Object};
use patchcue_nodes::{Choice, Unit};
use patchcue_tools::edit::travel;

use super::Pad;
use crate::{quantity, theme};

pub fn show(ui: &Ui, pad: &mut Pad) -> Option<()> {
    let name = pad.choice("material")?;
    let material = Material::ALL[Material::NAMES.iter().position(|known| *known == name)?];
    let [frequency, size, damping, hardness] =
        ["frequency", "size", "damping", "hardness"].map(|name| pad.number(name));
    let partials = Object { material, frequency, size, damping, hardness }.partials();
    let floor = pad.rect.bottom();
    let ceiling = pad.inner().top();
    let top = |amplitude: f32| remap_clamp(20.0 * amplitude.log10(), -72.0..=-8.0, floor..=ceiling);
    pad.hertz_marks();
    for partial in partials.iter().filter(|partial| partial.hertz < 20_000.0) {
        let color = theme::ACCENT.gamma_multiply(0.3 + 0.7 * partial.seconds / partials[0].seconds);
        pad.painter.vline(pad.x_of(partial.hertz), top(partial.amplitude)..=floor, (2.0, color));
    }
    pad.note(
        Align2::LEFT_BOTTOM,
        &format!("rings {}", quantity::format(travel::round(partials[0].seconds), Unit::Seconds)),
    );
    let to = pad.handle(
        ui,
        "lowest mode",
        pos2(pad.x_of(partials[0].hertz), top(partials[0].amplitude)),
        theme::ACCENT,
    )?;
    pad.set(&pad.input("frequency")?, pad.hertz_at(to.x) * size);
    Some(())
}
