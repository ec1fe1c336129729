//! The spectrum and the level of what is being heard, over the spectrum of the whole cue.

use egui::{
    Align2, Color32, FontId, Rangef, Rect, Sense, Ui, WidgetInfo, lerp, pos2, remap, remap_clamp, vec2,
};
use patchcue_nodes::Unit;
use patchcue_tools::Recording;
use patchcue_tools::analysis::{Analyser, decibels};
use patchcue_tools::edit::travel;

use crate::plot::{self, Outline};
use crate::sound::Monitor;
use crate::sound::trace::OCTAVES;
use crate::tab::Tab;
use crate::{axis, quantity, theme, widgets};

const BANDS: usize = 120;
/// The frames that are analysed, and metered.
const WINDOW: usize = 4096;
const SPECTRUM: Rangef = Rangef { min: -90.0, max: 0.0 };
const METER: Rangef = Rangef { min: -60.0, max: 0.0 };
/// Decibels a second.
const FALL: f32 = 60.0;
/// From here on the limiter is at work.
const HOT: f32 = -0.45;
const METER_WIDTH: f32 = 18.0;

pub struct LiveAnalyser {
    analyser: Option<(u32, Analyser)>,
    /// In decibels, the highest band first.
    bands: Vec<f32>,
    channels: [f32; 2],
    /// The highest level since the output was last at rest.
    peak: f32,
}

impl Default for LiveAnalyser {
    fn default() -> Self {
        Self { analyser: None, bands: vec![SPECTRUM.min; BANDS], channels: [METER.min; 2], peak: METER.min }
    }
}

impl LiveAnalyser {
    fn is_at_rest(&self) -> bool {
        self.channels == [METER.min; 2] && self.bands.iter().all(|&band| band == SPECTRUM.min)
    }

    /// Readings rise at once, and fall slowly.
    fn follow(&mut self, output: Option<Recording>, seconds: f32) {
        if output.is_some() && self.is_at_rest() {
            self.peak = METER.min;
        }
        self.bands.iter_mut().for_each(|band| *band = (*band - FALL * seconds).max(SPECTRUM.min));
        self.channels = self.channels.map(|level| (level - FALL * seconds).max(METER.min));
        let Some(output) = output else { return };
        self.analyser.take_if(|(rate, _)| *rate != output.rate);
        let new = || {
            (output.rate, Analyser::new(WINDOW, output.rate, BANDS, OCTAVES.min.exp2()..=OCTAVES.max.exp2()))
        };
        let levels = self.analyser.get_or_insert_with(new).1.levels(&output, [output.frames() - WINDOW / 2]);
        self.bands.iter_mut().zip(levels).for_each(|(band, level)| *band = band.max(level));
        for (channel, level) in self.channels.iter_mut().enumerate() {
            let peak =
                output.channel(channel).skip(output.frames() - WINDOW).map(f32::abs).fold(0.0, f32::max);
            *level = level.max(decibels(peak));
        }
        // All that is kept counts here, so that a slow frame misses no peak.
        let [low, high] = plot::extremes(&output.samples);
        self.peak = self.peak.max(decibels(high.max(-low)));
    }

    pub fn show(&mut self, ui: &Ui, tab: &Tab, monitor: &Monitor, rect: Rect) {
        let output = monitor.recent_output();
        if output.is_some() || !self.is_at_rest() {
            ui.ctx().request_repaint_after_secs(0.03);
        }
        self.follow(output, ui.input(|input| input.stable_dt.max(input.unstable_dt)).min(0.1));
        let (spectrum, meter) = rect.split_left_right_at_x(rect.right() - METER_WIDTH);
        self.spectrum(ui, tab, spectrum.with_max_x(spectrum.right() - 3.0));
        self.meter(ui, meter);
    }

    fn spectrum(&self, ui: &Ui, tab: &Tab, rect: Rect) {
        let painter = ui.painter_at(rect);
        painter.rect_filled(rect, 3, theme::WELL);
        let label = |at, align, text: &str| {
            painter.text(at, align, text, FontId::proportional(axis::LABEL), theme::MUTED)
        };
        for level in [-24.0, -48.0, -72.0].into_iter().filter(|_| rect.height() > 110.0) {
            let y = remap(level, SPECTRUM, rect.y_range().flip());
            painter.hline(rect.x_range(), y, (1.0, theme::PANEL));
            label(pos2(rect.right() - 3.0, y), Align2::RIGHT_BOTTOM, &level.to_string());
        }
        let whole = tab.pictures.scope.as_ref().map(|scope| (&scope.spectrum, theme::RAISED));
        let live = (!self.is_at_rest()).then_some((&self.bands, theme::ACCENT.gamma_multiply(0.5)));
        for (bands, color) in whole.into_iter().chain(live) {
            let outline =
                Outline(bands.iter().rev().map(|&level| [SPECTRUM.min, level.max(SPECTRUM.min)]).collect());
            plot::outline(&painter, rect, &outline, SPECTRUM, color);
        }
        for (hertz, text) in [(100_f32, "100"), (1000.0, "1k"), (10_000.0, "10k")] {
            label(
                pos2(remap(hertz.log2(), OCTAVES, rect.x_range()), rect.bottom()),
                Align2::CENTER_BOTTOM,
                text,
            );
        }
        let inner = rect.shrink2(vec2(5.0, 2.0));
        if self.peak > METER.min {
            let color = if self.peak > HOT { theme::WARNING } else { theme::MUTED };
            widgets::text(
                &painter,
                inner,
                Align2::RIGHT_TOP,
                &format!("{:.1} dB", self.peak),
                axis::LABEL,
                color,
            );
        }
        let loudest = self
            .bands
            .iter()
            .enumerate()
            .max_by(|a, b| a.1.total_cmp(b.1))
            .filter(|(_, level)| **level > SPECTRUM.min);
        let hertz = loudest
            .map(|(band, _)| travel::round(lerp(OCTAVES.flip(), (band as f32 + 0.5) / BANDS as f32).exp2()));
        let title = hertz.map_or("Output".into(), |hertz| quantity::format(hertz, Unit::Hertz));
        widgets::text(&painter, inner, Align2::LEFT_TOP, &title, axis::LABEL, theme::MUTED);
        let response = ui.interact(rect, ui.id().with("analyser"), Sense::hover());
        response.widget_info(|| WidgetInfo::slider(false, hertz.unwrap_or(0.0).into(), "loudest frequency"));
        response.on_hover_text(
            "What you hear now, with its loudest frequency and its peak. The whole cue is in grey.",
        );
    }

    fn meter(&self, ui: &Ui, rect: Rect) {
        let painter = ui.painter();
        painter.rect_filled(rect, 3, theme::WELL);
        let y = |level: f32| remap_clamp(level, METER, rect.y_range().shrink(2.0).flip());
        for (level, half) in self.channels.iter().zip(widgets::halves(rect.shrink(2.0), 1.0)) {
            painter.rect_filled(half, 1, theme::PANEL);
            painter.rect_filled(
                half.with_min_y(y(*level)),
                1,
                if *level > HOT { theme::ERROR } else { theme::ACCENT },
            );
        }
        for level in [-6.0, -12.0, -24.0, -48.0] {
            painter.hline(rect.x_range(), y(level), (1.0, theme::WELL));
        }
        if self.peak > METER.min {
            painter.hline(rect.x_range().shrink(2.0), y(self.peak), (1.5, Color32::WHITE));
        }
        let response = ui.interact(rect, ui.id().with("meter"), Sense::hover());
        response.widget_info(|| {
            WidgetInfo::slider(false, self.channels[0].max(self.channels[1]).into(), "output level")
        });
    }
}
