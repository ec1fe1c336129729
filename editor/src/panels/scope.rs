//! The whole cue as a waveform and a spectrogram, on one axis of time, with its reference if it has one.

use egui::{Align2, Color32, Painter, Rangef, Rect, Sense, Ui, pos2, remap, vec2};
use patchcue_nodes::Unit;
use patchcue_tools::edit::travel;

use crate::sound::HERTZ;
use crate::tab::{HOLD, ScopePicture, Tab, Trace};
use crate::{plot, quantity, theme, widgets};

const LABEL: f32 = 10.0;

pub fn show(ui: &mut Ui, tab: &Tab, playhead: Option<f32>) {
    let (whole, response) = ui.allocate_exact_size(ui.available_size(), Sense::hover());
    let painter = ui.painter_at(whole);
    let (plots, axis) = whole.with_max_x(whole.right() - 22.0).split_top_bottom_at_y(whole.bottom() - 12.0);
    painter.rect_filled(plots, 3, theme::WELL);
    let reference = tab.pictures.reference().map(|picture| &picture.trace);
    let Some(scope) = tab.pictures.scope.as_ref().filter(|scope| scope.peak.is_some() || reference.is_some())
    else {
        let why = match tab.patch.output == Default::default() {
            true => "Wire a node to Output to hear it.",
            false if tab.problems.errors.is_empty() => {
                if tab.pictures.scope.is_some() {
                    "Silence."
                } else {
                    ""
                }
            }
            false => "It will play once the problem is fixed.",
        };
        widgets::text(&painter, plots, Align2::CENTER_CENTER, why, theme::FONT, theme::FAINT);
        return;
    };
    let (wave, below) = plots.split_top_bottom_at_fraction(if reference.is_some() { 0.3 } else { 0.42 });
    waveforms(&painter, wave, &scope.trace, reference, tab.audition.hears_reference);
    let mut spectra = vec![(below, &scope.trace)];
    if let Some(reference) = reference {
        let (upper, lower) = below.split_top_bottom_at_fraction(0.5);
        spectra = vec![(upper.with_max_y(upper.bottom() - 1.0), &scope.trace), (lower, reference)];
    }
    for &(rect, trace) in &spectra {
        spectrogram(&painter, rect, whole.right(), trace);
    }
    if let [(upper, _), (lower, _)] = spectra[..] {
        let heard = if tab.audition.hears_reference { lower } else { upper };
        for (rect, name, color) in [(upper, "Patch", theme::ACCENT), (lower, "Reference", theme::TRIGGER)] {
            badge(&painter, rect, Align2::RIGHT_TOP, name, if rect == heard { color } else { theme::FAINT });
            if rect == heard {
                painter.rect_stroke(rect, 0, (1.0, color.gamma_multiply(0.7)), egui::StrokeKind::Inside);
            }
        }
    }
    let x = |seconds: f32| plots.left() + plots.width() * seconds / scope.axis_seconds;
    time_axis(&painter, axis, scope, x);
    if scope.is_held && HOLD < scope.seconds {
        painter.vline(x(HOLD), plots.y_range(), (1.0, theme::TRIGGER.gamma_multiply(0.6)));
        badge(&painter, wave.with_max_x(x(HOLD)), Align2::RIGHT_TOP, "release", theme::TRIGGER);
    }
    if let Some(seconds) = playhead {
        painter.vline(x(seconds), plots.y_range(), (1.0, Color32::WHITE));
    }
    if let Some(at) = response.hover_pos()
        && let Some((rect, _)) = spectra.iter().find(|(rect, _)| rect.contains(at))
    {
        let hertz = remap(at.y, rect.y_range().flip(), octaves()).exp2();
        let seconds = (at.x - plots.left()) / plots.width() * scope.axis_seconds;
        let [hertz, seconds] = [(hertz, Unit::Hertz), (seconds, Unit::Seconds)]
            .map(|(value, unit)| quantity::format(travel::round(value), unit));
        badge(&painter, wave, Align2::RIGHT_TOP, &format!("{seconds}   {hertz}"), theme::TEXT);
    }
    match &tab.audition.solo {
        _ if !tab.problems.errors.is_empty() => {
            badge(&painter, wave, Align2::CENTER_TOP, "The last good sound", theme::ERROR)
        }
        _ if tab.audition.candidate.is_some() => {
            badge(&painter, wave, Align2::CENTER_TOP, "The closest so far", theme::ACCENT)
        }
        _ if tab.audition.hears_saved => {
            badge(&painter, wave, Align2::CENTER_TOP, "The saved version", theme::TRIGGER)
        }
        Some(id) => badge(&painter, wave, Align2::CENTER_TOP, &format!("Solo: {id}"), theme::TRIGGER),
        None => {}
    }
}

/// The one that is heard is drawn in front.
fn waveforms(painter: &Painter, rect: Rect, own: &Trace, reference: Option<&Trace>, hears_reference: bool) {
    let mut layers = vec![(own, [theme::ACCENT, theme::PARAM])];
    if let Some(reference) = reference {
        layers.insert(usize::from(hears_reference), (reference, [theme::TRIGGER; 2]));
    }
    let spans = layers.iter().flat_map(|(trace, _)| &trace.channels).map(plot::Outline::span);
    let reach = spans.fold(1e-4, |most: f32, span| most.max(span.max).max(-span.min));
    let strength = if reference.is_some() { 0.6 } else { 0.9 };
    painter.hline(rect.x_range(), rect.center().y, (1.0, theme::RAISED));
    for (trace, colors) in layers {
        for (channel, color) in trace.channels.iter().zip(colors) {
            let color = color.gamma_multiply(strength / trace.channels.len() as f32);
            plot::outline(painter, rect.shrink2(vec2(0.0, 3.0)), channel, Rangef::new(-reach, reach), color);
        }
    }
}

fn octaves() -> Rangef {
    Rangef::new(HERTZ.min.log2(), HERTZ.max.log2())
}

/// Its frequencies are written between it and `right`.
fn spectrogram(painter: &Painter, rect: Rect, right: f32, trace: &Trace) {
    painter.image(
        trace.spectrogram.id(),
        rect,
        Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)),
        Color32::WHITE,
    );
    for (hertz, text) in
        [(100_f32, "100"), (1000.0, "1k"), (10_000.0, "10k")].into_iter().filter(|_| rect.height() > 44.0)
    {
        let y = remap(hertz.log2(), octaves(), rect.y_range().flip());
        let place = Rect::from_x_y_ranges(rect.right()..=right, y..=y);
        widgets::text(painter, place, Align2::RIGHT_CENTER, text, LABEL, theme::FAINT);
    }
}

fn badge(painter: &Painter, within: Rect, align: Align2, text: &str, color: Color32) {
    let back = painter.add(egui::Shape::Noop);
    let written = widgets::text(painter, within.shrink2(vec2(8.0, 4.0)), align, text, theme::SMALL, color);
    painter.set(back, egui::Shape::rect_filled(written.expand2(vec2(5.0, 1.0)), 3, theme::PANEL));
}

fn time_axis(painter: &Painter, axis: Rect, scope: &ScopePicture, x: impl Fn(f32) -> f32) {
    let least = scope.axis_seconds * 70.0 / axis.width();
    let decade = 10_f32.powf(least.log10().floor());
    let step = [1.0, 2.0, 5.0]
        .map(|digit| digit * decade)
        .into_iter()
        .find(|&step| step >= least)
        .unwrap_or(10.0 * decade);
    for seconds in
        (0..64).map(|tick| tick as f32 * step).take_while(|&seconds| x(seconds) < axis.right() - 40.0)
    {
        painter.vline(x(seconds), axis.top()..=axis.top() + 5.0, (1.0, theme::LINE));
        let text = quantity::format(travel::round(seconds), Unit::Seconds);
        widgets::text(
            painter,
            axis.with_min_x(x(seconds) + 3.0),
            Align2::LEFT_TOP,
            &text,
            LABEL,
            theme::FAINT,
        );
    }
}
