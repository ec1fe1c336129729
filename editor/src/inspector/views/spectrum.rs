//! Sources that are known by their spectrum. It is measured from the node's own output, and the handles lie over it.

use egui::{Pos2, Rangef, Ui, pos2, remap_clamp};

use super::Pad;
use super::filter::height;
use crate::theme;

/// Levels against the highest.
const DECIBELS: Rangef = Rangef { min: -60.0, max: 8.0 };
/// The pitch of a bubble, times its radius in millimetres.
const BUBBLE_HERTZ: f32 = 3260.0;
/// How fast a body falls below its peak, in decibels for each octave.
const BODY_SLOPE: f32 = 6.0;

fn heights(pad: &Pad) -> Rangef {
    Rangef::new(pad.rect.bottom(), pad.rect.top() + 6.0)
}

fn place(pad: &Pad, hertz: f32, level: f32) -> Pos2 {
    pos2(pad.x_of(hertz), height(level, DECIBELS, heights(pad)))
}

fn measured(pad: &Pad) {
    pad.hertz_marks();
    let Some(levels) = pad.tab.pictures.spectra.get(pad.id) else { return };
    let point = |(row, &level): (usize, &f32)| {
        let x = egui::lerp(pad.rect.x_range(), (row as f32 + 0.5) / levels.len() as f32);
        pos2(x, height(level, DECIBELS, heights(pad)))
    };
    pad.curve(
        levels.iter().enumerate().map(point).collect(),
        pad.rect.bottom(),
        theme::ACCENT.gamma_multiply(0.6),
    );
}

pub fn body(ui: &Ui, pad: &mut Pad) -> Option<()> {
    measured(pad);
    let size = pad.number("size");
    let lowest = pad.number("lowest") / size;
    let highest = (pad.number("highest") / size).max(1.5 * lowest);
    let peak = (pad.number("peak") / size).max(lowest).min(highest);
    let octaves_above = (highest / peak).log2();
    let corners = [
        place(pad, lowest, -BODY_SLOPE * (peak / lowest).log2()),
        place(pad, peak, 0.0),
        place(pad, highest, -pad.number("rolloff") * octaves_above),
    ];
    let foot = |corner: Pos2| pos2(corner.x, pad.rect.bottom());
    let outline = [&[foot(corners[0])], &corners[..], &[foot(corners[2])]].concat();
    pad.painter.line(outline, (1.0, theme::MUTED));

    if let Some(to) = pad.handle(ui, "lowest mode", corners[0], theme::TEXT) {
        pad.set(&pad.input("lowest")?, pad.hertz_at(to.x) * size);
    }
    if let Some(to) = pad.handle(ui, "highest mode and rolloff", corners[2], theme::TEXT) {
        let hertz = pad.hertz_at(to.x);
        pad.set(&pad.input("highest")?, hertz * size);
        if hertz > 1.2 * peak {
            let fall = -remap_clamp(to.y, heights(pad), DECIBELS);
            pad.set(&pad.input("rolloff")?, fall / (hertz / peak).log2());
        }
    }
    let to = pad.handle(ui, "peak", corners[1], theme::ACCENT)?;
    pad.set(&pad.input("peak")?, pad.hertz_at(to.x) * size);
    Some(())
}

pub fn water(ui: &Ui, pad: &mut Pad) -> Option<()> {
    measured(pad);
    let lowest = BUBBLE_HERTZ / pad.number("radius");
    let ends = [lowest, lowest * (pad.number("range") / 12.0).exp2()].map(|hertz| place(pad, hertz, 3.0));
    pad.painter.line_segment(ends, (1.0, theme::MUTED));
    if let Some(to) = pad.handle(ui, "smallest bubbles", ends[1], theme::TEXT) {
        pad.set(&pad.input("range")?, 12.0 * (pad.hertz_at(to.x) / lowest).log2());
    }
    let to = pad.handle(ui, "largest bubbles", ends[0], theme::ACCENT)?;
    pad.set(&pad.input("radius")?, BUBBLE_HERTZ / pad.hertz_at(to.x));
    Some(())
}

pub fn friction(ui: &Ui, pad: &mut Pad) -> Option<()> {
    measured(pad);
    for (field, label, level, color) in
        [("rate", "rate of the slips", -12.0, theme::TRIGGER), ("resonance", "squeal", 3.0, theme::ACCENT)]
    {
        let at = place(pad, pad.number(field), level);
        pad.painter.vline(at.x, at.y..=pad.rect.bottom(), (1.0, color.gamma_multiply(0.5)));
        if let Some(to) = pad.handle(ui, label, at, color) {
            pad.set(&pad.input(field)?, pad.hertz_at(to.x));
        }
    }
    Some(())
}
