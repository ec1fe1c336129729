//! Drawing a sound's waveform and spectrogram, with their axes and the readout.

use egui::{Align2, Color32, FontId, Painter, Pos2, Rangef, Rect, Sense, Ui, WidgetType, pos2, remap, vec2};
use patchcue_nodes::Unit;
use patchcue_tools::edit::travel;

use crate::axis::{self, TimeAxis};
use crate::tab::Trace;
use crate::{plot, quantity, theme, widgets};

/// Where a spectrogram is drawn.
#[derive(Clone, Copy)]
pub struct Plane {
    pub rect: Rect,
    pub time: TimeAxis,
    pub octaves: Rangef,
}

/// The patch's, and then the reference's. The one that is heard is drawn in front.
pub fn waveforms(painter: &Painter, rect: Rect, time: TimeAxis, traces: &[&Trace], hears_reference: bool) {
    let mut layers = Vec::from_iter(traces.iter().zip([[theme::ACCENT, theme::PARAM], [theme::TRIGGER; 2]]));
    if !hears_reference {
        layers.reverse();
    }
    let spans = traces.iter().flat_map(|trace| &trace.channels).map(plot::Outline::span);
    let reach = spans.fold(1e-4, |most: f32, span| most.max(span.max).max(-span.min));
    let strength = if traces.len() > 1 { 0.6 } else { 0.9 };
    painter.hline(rect.x_range(), rect.center().y, (1.0, theme::RAISED));
    for (trace, colors) in layers {
        let place = Rect::from_x_y_ranges(time.xs(trace.seconds), rect.y_range().shrink(2.0));
        for (channel, color) in trace.channels.iter().zip(colors) {
            let color = color.gamma_multiply(strength / trace.channels.len() as f32);
            plot::outline(painter, place, channel, Rangef::new(-reach, reach), color);
        }
    }
}

impl Plane {
    fn y(&self, octave: f32) -> f32 {
        remap(octave, self.octaves, self.rect.y_range().flip())
    }

    /// Where all of a trace would be.
    fn place(&self, trace: &Trace) -> Rect {
        Rect::from_x_y_ranges(
            self.time.xs(trace.seconds),
            self.y(trace.octaves.max)..=self.y(trace.octaves.min),
        )
    }
}

pub fn spectrogram(painter: &Painter, plane: Plane, trace: &Trace) {
    let painter = painter.with_clip_rect(plane.rect);
    painter.image(trace.spectrogram.id(), plane.place(trace), plot::WHOLE_IMAGE, Color32::WHITE);
    let digits: &[f32] = match plane.rect.height() / plane.octaves.span() {
        ..4.5 => &[],
        ..14.0 => &[1.0],
        ..60.0 => &[1.0, 2.0, 5.0],
        _ => &[1.0, 1.5, 2.0, 3.0, 4.0, 5.0, 7.0],
    };
    for hertz in [10.0, 100.0, 1000.0, 10_000.0]
        .into_iter()
        .flat_map(|decade| digits.iter().map(move |digit| digit * decade))
    {
        let y = plane.y(f32::log2(hertz));
        if plane.rect.y_range().shrink(3.0).contains(y) {
            painter.hline(plane.rect.x_range(), y, (1.0, Color32::from_white_alpha(8)));
            let text = if hertz < 1000.0 { hertz.to_string() } else { format!("{}k", hertz / 1000.0) };
            let back = painter.add(egui::Shape::Noop);
            let at = pos2(plane.rect.right() - 3.0, y);
            let written =
                painter.text(at, Align2::RIGHT_CENTER, text, FontId::proportional(axis::LABEL), theme::MUTED);
            painter.set(
                back,
                egui::Shape::rect_filled(written.expand2(vec2(2.0, 0.0)), 2, theme::WELL.gamma_multiply(0.7)),
            );
        }
    }
}

/// The time, the frequency, the note and the level under the pointer.
pub fn readout(ui: &Ui, painter: &Painter, plane: Plane, trace: &Trace, at: Pos2) {
    let hairline = (1.0, Color32::from_white_alpha(50));
    painter.hline(plane.rect.x_range(), at.y, hairline);
    painter.vline(at.x, plane.rect.y_range(), hairline);
    let hertz = remap(at.y, plane.rect.y_range().flip(), plane.octaves).exp2();
    let mut parts = Vec::from(
        [(plane.time.seconds_at(at.x), Unit::Seconds), (hertz, Unit::Hertz)]
            .map(|(value, unit)| quantity::format(travel::round(value), unit)),
    );
    parts.extend(
        quantity::gloss(hertz, Unit::Hertz).and_then(|note| Some(note.split_once(' ')?.0.to_owned())),
    );
    let place = plane.place(trace);
    let levels = &trace.levels;
    let cell = (at - place.min) / place.size() * vec2(levels.columns as f32, levels.rows as f32);
    let level = levels
        .decibels
        .get(cell.y as usize * levels.columns + cell.x as usize)
        .filter(|_| place.contains(at));
    parts.extend(level.filter(|level| **level > -140.0).map(|level| format!("{level:.0} dB")));
    let text = parts.join("   ");
    let side = if at.x < plane.rect.center().x { Align2::RIGHT_TOP } else { Align2::LEFT_TOP };
    let written = badge(painter, painter.clip_rect(), side, &text, theme::TEXT);
    ui.interact(written, ui.id().with("readout"), Sense::hover())
        .widget_info(|| egui::WidgetInfo::labeled(WidgetType::Other, true, format!("at {text}")));
}

pub fn badge(painter: &Painter, within: Rect, align: Align2, text: &str, color: Color32) -> Rect {
    let back = painter.add(egui::Shape::Noop);
    let written = widgets::text(painter, within.shrink2(vec2(8.0, 3.0)), align, text, theme::SMALL, color);
    painter.set(back, egui::Shape::rect_filled(written.expand2(vec2(5.0, 1.0)), 3, theme::PANEL));
    written
}
