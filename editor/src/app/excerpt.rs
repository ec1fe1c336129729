//! Choosing a part of a recording, on its waveform.

use std::ops::Range;
use std::path::{Path, PathBuf};

use egui::{Align, Layout, Rangef, Rect, Sense, Ui, WidgetType, remap, remap_clamp, vec2};
use patchcue_graph::Files;
use patchcue_graph::limits::MAX_MEMORY_BYTES;
use patchcue_tools::edit::{Outcome, travel};
use patchcue_tools::matching::MAX_RECORDING_SECONDS;

use crate::files::paths;
use crate::host::SharedHost;
use crate::plot::{self, Outline};
use crate::tab::ReferencePlay;
use crate::{theme, widgets};

const HEIGHT: f32 = 72.0;
/// A shorter drag is taken for a click, which chooses all of it again.
const LEAST_POINTS: f32 = 3.0;

pub struct Excerpt {
    file: PathBuf,
    outline: Outline,
    seconds: f64,
    chosen: Option<Range<f64>>,
}

impl Excerpt {
    /// This decodes the file, so call it in a job.
    pub fn read(host: &SharedHost, file: &Path) -> Outcome<Self> {
        let clip = host.read_clip(&paths::text(file), MAX_MEMORY_BYTES)?;
        let outlines = clip.channels().iter().map(|channel| Outline::of(channel.samples(), 440));
        Ok(Self {
            file: file.into(),
            outline: outlines.max_by(|a, b| a.span().span().total_cmp(&b.span().span())).unwrap_or_default(),
            seconds: clip.frames() as f64 / f64::from(clip.rate()),
            chosen: None,
        })
    }

    /// In seconds, unless it is the whole file.
    pub fn part(&self) -> Option<Range<f64>> {
        let is_too_long = self.seconds > MAX_RECORDING_SECONDS;
        self.chosen.clone().or(is_too_long.then_some(0.0..MAX_RECORDING_SECONDS))
    }

    /// The part that was chosen, as shares of the whole.
    pub fn trim(&self) -> Option<Range<f32>> {
        let share = |seconds: f64| travel::round_at((seconds / self.seconds) as f32, 1.0, 6);
        self.chosen.as_ref().map(|part| share(part.start)..share(part.end))
    }

    /// Gives what to play, when the user asks to hear it.
    pub fn show(&mut self, ui: &mut Ui) -> Option<ReferencePlay> {
        let (rect, response) =
            ui.allocate_exact_size(vec2(ui.available_width(), HEIGHT), Sense::click_and_drag());
        let response =
            widgets::name(response, WidgetType::Other, "waveform").on_hover_cursor(egui::CursorIcon::Text);
        let origin = ui.input(|input| input.pointer.press_origin());
        if let Some((from, to)) = origin.zip(response.interact_pointer_pos()) {
            let seconds_at = |x: f32| f64::from(remap_clamp(x, rect.x_range(), 0.0..=1.0)) * self.seconds;
            let anchor = seconds_at(from.x);
            let end = seconds_at(to.x).clamp(anchor - MAX_RECORDING_SECONDS, anchor + MAX_RECORDING_SECONDS);
            let [anchor, end] = [anchor, end].map(|seconds| (seconds * 1000.0).round() / 1000.0);
            let is_drag = (to.x - from.x).abs() >= LEAST_POINTS && anchor != end;
            self.chosen = is_drag.then_some(anchor.min(end)..anchor.max(end));
        }
        let part = self.part().unwrap_or(0.0..self.seconds);
        self.paint(ui, rect, &part);

        let hint = match self.part() {
            None => format!("All {:.2} s of it. Drag across it to choose a part.", self.seconds),
            Some(_) => format!(
                "From {:.2} to {:.2} s. Drag to choose another part, of up to {MAX_RECORDING_SECONDS} s.",
                part.start, part.end
            ),
        };
        let row = |ui: &mut Ui| {
            let is_asked = ui.button("Listen").clicked();
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| widgets::hint(ui, &hint));
            is_asked
        };
        let is_asked = ui.horizontal(row).inner || response.drag_stopped();
        is_asked.then(|| ReferencePlay {
            file: self.file.clone(),
            file_seconds: self.seconds,
            part,
            gain: 1.0,
        })
    }

    fn paint(&self, ui: &Ui, rect: Rect, part: &Range<f64>) {
        let x = |seconds: f64| remap((seconds / self.seconds) as f32, 0.0..=1.0, rect.x_range());
        let chosen = Rect::from_x_y_ranges(x(part.start)..=x(part.end), rect.y_range());
        let reach = self.outline.peak();
        ui.painter().rect_filled(rect, 3, theme::WELL);
        if self.part().is_some() {
            ui.painter().rect_filled(chosen, 0, theme::TRIGGER.gamma_multiply(0.12));
        }
        for (area, color) in [(rect, theme::FAINT), (chosen, theme::TRIGGER)] {
            let within = rect.shrink2(vec2(0.0, 3.0));
            plot::outline(&ui.painter_at(area), within, &self.outline, Rangef::new(-reach, reach), color);
        }
    }
}
