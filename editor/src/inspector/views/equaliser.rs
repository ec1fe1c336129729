//! An equaliser's curve, with a handle for each band.

use egui::{Align2, Rangef, Ui, pos2, remap_clamp};
use patchcue_nodes::kinds::equaliser::{Band, MAX_BANDS};
use patchcue_nodes::{Category, Unit};
use patchcue_tools::edit::{nodes, travel};

use super::filter::{self, curve_of};
use super::{Pad, Reading, Record};
use crate::{quantity, theme};

/// The points of drag that double a band's `q`.
const POINTS_PER_DOUBLING: f32 = 24.0;

fn band(read: Reading, record: &Record, size: f32) -> Option<Band> {
    Some(Band {
        mode: filter::mode_named(&record.kind)?,
        frequency: read(record.input("frequency")?) / size,
        q: read(record.input("q")?),
        boost: record.input("boost").map_or(0.0, read),
    })
}

pub fn show(ui: &Ui, pad: &mut Pad) -> Option<()> {
    let size = pad.number("size");
    let records = pad.records("bands");
    let (records, bands): (Vec<_>, Vec<_>) = records
        .iter()
        .filter_map(|record| Some((record, band(&|input| pad.value(input), record, size)?)))
        .unzip();
    let whole = curve_of(pad, &bands);
    let peaks = whole.iter().map(|[_, decibels]| *decibels);
    let reach = peaks.chain(bands.iter().map(|band| band.boost.abs())).fold(18.0, f32::max);
    let reach = pad.steady(ui, (reach / 6.0).ceil() * 6.0 + 6.0);
    let decibels = Rangef::new(-reach, reach);
    let heights = Rangef::new(pad.rect.bottom(), pad.rect.top());
    let y = |level: f32| filter::height(level, decibels, heights);
    let color = theme::category(Category::Filter);
    pad.hertz_marks();
    pad.level_line(y(0.0));
    pad.note(Align2::LEFT_BOTTOM, &format!("±{reach} dB"));
    for band in bands.iter().filter(|_| bands.len() > 1) {
        let own = curve_of(pad, &[*band]).into_iter().map(|[x, level]| pos2(x, y(level)));
        pad.painter.line(own.collect(), (1.0, color.gamma_multiply(0.2)));
    }
    let trace = |read: Reading| {
        let size = pad.input("size").map_or(size, |input| read(&input));
        let bands = Vec::from_iter(records.iter().filter_map(|record| band(read, record, size)));
        curve_of(pad, &bands).into_iter().map(|[x, level]| pos2(x, y(level))).collect()
    };
    pad.live_curve(trace, heights.min, color);

    if let Some(at) = pad.double_click(ui).filter(|_| bands.len() < MAX_BANDS) {
        let boost = remap_clamp(at.y, heights, decibels).clamp(-48.0, 48.0);
        let numbers = [("frequency", pad.hertz_at(at.x) * size), ("q", 1.4), ("boost", boost)];
        pad.add_record(
            "bands",
            nodes::item("Peak", numbers.map(|(name, number)| (name, travel::round(number)))),
        );
    }
    for (index, (record, band)) in records.into_iter().zip(bands).enumerate() {
        let boost = record.input("boost");
        let at = pos2(
            pad.x_of(band.frequency),
            y(if boost.is_some() { band.boost } else { 20.0 * band.q.log10() }),
        );
        let hertz = quantity::format(band.frequency * size, Unit::Hertz);
        let readings = format!("{}   {hertz}   q {}. Alt+drag for q", record.kind, band.q);
        let Some(drag) = pad.record_handle(ui, record, &format!("band {}", index + 1), &readings, at, color)
        else {
            continue;
        };
        let level = remap_clamp(drag.to.y, heights, decibels);
        if ui.input(|input| input.modifiers.alt) {
            let rise = -ui.input(|input| input.pointer.delta().y);
            pad.set(record.input("q")?, band.q * (rise / POINTS_PER_DOUBLING).exp2());
            continue;
        }
        pad.set(record.input("frequency")?, pad.hertz_at(drag.to.x) * size);
        match boost {
            Some(boost) => pad.set(boost, level),
            None => pad.set(record.input("q")?, 10_f32.powf(level / 20.0)),
        }
    }
    Some(())
}
