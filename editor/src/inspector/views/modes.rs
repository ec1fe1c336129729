//! A bank of modes: each reaches up as far as it is loud, and down as far as it rings long.

use egui::{Align2, Rangef, Ui, pos2, remap_clamp};
use patchcue_nodes::Unit;
use patchcue_nodes::kinds::modes::MAX_MODES;
use patchcue_tools::edit::{nodes, travel};

use super::Pad;
use crate::{plot, quantity, theme};

/// How far below the top the levels reach, in decibels.
const DEPTH: f32 = 66.0;
/// The span of the decays, as powers of ten of a second.
const DECAYS: Rangef = Rangef { min: -2.3, max: 1.0 };

pub fn show(ui: &Ui, pad: &mut Pad) -> Option<()> {
    let size = pad.number("size");
    let stretch = pad.number("stretch");
    let records = pad.records("modes");
    let inputs = |record: &super::Record| {
        Some([record.input("frequency")?, record.input("decay")?, record.input("level")?].map(Clone::clone))
    };
    let modes: Vec<_> = records.iter().filter_map(|record| Some((record, inputs(record)?))).collect();
    let values: Vec<_> =
        modes.iter().map(|(_, inputs)| inputs.each_ref().map(|input| pad.value(input))).collect();

    // Modes crowd together, so the axis spans only those that there are.
    let [lowest, highest] = plot::extremes(&Vec::from_iter(values.iter().map(|[hertz, ..]| hertz / size)));
    let hertz = if modes.is_empty() { pad.hertz } else { Rangef::new(lowest / 2.0, highest * 2.0) };
    let top = values.iter().map(|[.., level]| level + 6.0).fold(-24.0, f32::max);
    let (hertz, top) = pad.steady(ui, (hertz, top));
    pad.hertz = hertz;
    pad.expect_handles(2 * modes.len());
    let stem = pad.line_width();
    let levels = Rangef::new(top - DEPTH, top);
    let axis = pad.rect.top() + pad.rect.height() * 0.6;
    let above = Rangef::new(axis - 6.0, pad.inner().top() + 6.0);
    let below = Rangef::new(axis + 6.0, pad.inner().bottom());
    pad.hertz_marks();
    pad.level_line(axis);
    pad.note(Align2::LEFT_BOTTOM, "decay");

    if let Some(at) = pad.double_click(ui).filter(|_| records.len() < MAX_MODES) {
        let level = if at.y < axis { remap_clamp(at.y, above, levels) } else { top - 12.0 };
        let numbers = [("frequency", pad.hertz_at(at.x) * size), ("decay", 0.5), ("level", level)];
        pad.add_record(
            "modes",
            nodes::item("Mode", numbers.map(|(name, number)| (name, travel::round(number)))),
        );
    }
    for (index, ((record, inputs), &[frequency, decay, level])) in modes.iter().zip(&values).enumerate() {
        let x = pad.x_of(frequency / size);
        let peak = pos2(x, remap_clamp(level, levels, above));
        let foot = pos2(x, remap_clamp((decay * stretch).log10(), DECAYS, below));
        let color = if record.kind == "Late" { theme::CLIP } else { theme::ACCENT };
        pad.painter.vline(x, peak.y..=axis, (stem, color));
        pad.painter.vline(x, axis..=foot.y, (stem, theme::TRIGGER.gamma_multiply(0.5)));

        let name = format!("mode {}", index + 1);
        let readings = [(frequency, Unit::Hertz), (decay, Unit::Seconds), (level, Unit::Decibels)];
        let readings = readings.map(|(value, unit)| quantity::format(value, unit)).join("   ");
        let handle = pad.record_handle(ui, record, &name, &readings, peak, color);
        // One way at a time, so that a change of level cannot detune it.
        match handle.map(|drag| (drag.is_sideways, drag.to)) {
            Some((true, to)) => pad.set(&inputs[0], pad.hertz_at(to.x) * size),
            Some((false, to)) => pad.set(&inputs[2], remap_clamp(to.y, above, levels)),
            None => {}
        }
        if let Some(drag) =
            pad.record_handle(ui, record, &format!("{name} ring"), &readings, foot, theme::TRIGGER)
        {
            pad.set(&inputs[1], 10_f32.powf(remap_clamp(drag.to.y, below, DECAYS)) / stretch);
        }
    }
    Some(())
}
