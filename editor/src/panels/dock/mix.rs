//! The whole cue as a waveform and a spectrogram, with its reference if it has one. The wheel zooms in
//! time, and with Shift in frequency. A drag moves the view, and a double click shows all again.

use std::sync::Arc;

use egui::{Align2, Color32, Rangef, Rect, Response, Sense, Ui, WidgetType, vec2};

use super::TabView;
use super::plane::{Plane, badge, readout, spectrogram, waveforms};
use crate::axis::TimeAxis;
use crate::host::SharedHost;
use crate::sound::trace::{OCTAVES, Part};
use crate::tab::{Tab, Trace};
use crate::widgets::scroll::Scroll;
use crate::worker::Worker;
use crate::{theme, widgets};

const LEAST_SECONDS: f32 = 0.01;
const LEAST_OCTAVES: f32 = 1.0;
/// The most columns and rows of a closer look.
const MOST_CELLS: [f32; 2] = [1000.0, 360.0];

pub struct Mix {
    scroll: Scroll,
    /// It draws what is in view again, as finely as it is shown.
    worker: Worker<Vec<Trace>>,
    asked: Option<Look>,
    close: Vec<Trace>,
}

#[derive(PartialEq)]
struct Look {
    /// That of the whole picture, which is new with each sound.
    texture: egui::TextureId,
    seconds: Rangef,
    octaves: Rangef,
    cells: [usize; 2],
}

impl Mix {
    pub fn new(ctx: &egui::Context, host: &SharedHost) -> Self {
        Self { scroll: Scroll::default(), worker: Worker::new(ctx, host), asked: None, close: Vec::new() }
    }

    pub fn is_busy(&self) -> bool {
        self.worker.is_busy()
    }

    pub(super) fn show(
        &mut self,
        ui: &Ui,
        tab: &Tab,
        view: &mut TabView,
        time: TimeAxis,
        rect: Rect,
        is_large: bool,
    ) {
        self.close = self.worker.take().unwrap_or_else(|| std::mem::take(&mut self.close));
        let painter = ui.painter_at(rect);
        painter.rect_filled(rect, 3, theme::WELL);
        let reference = tab.pictures.reference().map(|picture| &picture.trace);
        let Some(scope) =
            tab.pictures.scope.as_ref().filter(|scope| scope.peak.is_some() || reference.is_some())
        else {
            widgets::text(&painter, rect, Align2::CENTER_CENTER, why_nothing(tab), theme::FONT, theme::FAINT);
            return;
        };
        let traces = Vec::from_iter([&scope.trace].into_iter().chain(reference));
        let (wave, below) = rect.split_top_bottom_at_y(rect.top() + (0.36 * rect.height()).min(56.0));
        let octaves = view.pitch.within(OCTAVES);
        let height = below.height() / traces.len() as f32;
        let plane = |index: usize| {
            let rect = Rect::from_min_size(
                below.min + vec2(0.0, height * index as f32),
                vec2(below.width(), height - 1.0),
            );
            Plane { rect, time, octaves }
        };
        if is_large || view.time.is_in() || view.pitch.is_in() {
            self.look_closer(ui.ctx(), &traces, plane(0));
        }
        let response = ui.interact(rect, ui.id().with("mix"), Sense::CLICK | Sense::DRAG);
        let response = widgets::name(response, WidgetType::Other, "spectrogram");
        let pointer = response.hover_pos();
        let pointed_plane =
            (0..traces.len()).find(|&index| pointer.is_some_and(|at| plane(index).rect.contains(at)));
        self.navigate(ui, &response, view, plane(pointed_plane.unwrap_or(0)));

        let best = Vec::from_iter(traces.iter().map(|trace| self.best(trace, plane(0))));
        waveforms(&painter, wave, time, &best, tab.audition.hears_reference);
        for (index, trace) in best.iter().enumerate() {
            spectrogram(&painter, plane(index), trace);
        }
        if reference.is_some() {
            for (index, (name, color)) in
                [("Patch", theme::ACCENT), ("Reference", theme::TRIGGER)].into_iter().enumerate()
            {
                let is_heard = tab.audition.hears_reference == (index == 1);
                badge(
                    &painter,
                    plane(index).rect,
                    Align2::RIGHT_TOP,
                    name,
                    if is_heard { color } else { theme::FAINT },
                );
                if is_heard {
                    painter.rect_stroke(
                        plane(index).rect,
                        0,
                        (1.0, color.gamma_multiply(0.7)),
                        egui::StrokeKind::Inside,
                    );
                }
            }
        }
        if scope.is_held && scope.hold < scope.seconds && time.seconds.contains(scope.hold) {
            painter.vline(time.x(scope.hold), rect.y_range(), (1.0, theme::TRIGGER.gamma_multiply(0.6)));
            badge(
                &painter,
                wave.with_max_x(time.x(scope.hold)),
                Align2::RIGHT_TOP,
                "release",
                theme::TRIGGER,
            );
        }
        if let Some((text, color)) = what_is_shown(tab) {
            badge(&painter, wave, Align2::CENTER_TOP, &text, color);
        }
        if let Some((index, at)) = pointed_plane.zip(pointer) {
            readout(ui, &painter, plane(index), best[index], at);
        }
    }

    fn navigate(&mut self, ui: &Ui, response: &Response, view: &mut TabView, plane: Plane) {
        let Some(at) = response.hover_pos().or(response.interact_pointer_pos()) else { return };
        let (factor, scrolled) = ui.input(|input| self.scroll.read(input));
        let pan = (scrolled + response.drag_delta()) / plane.rect.size();
        let anchor = ((at - plane.rect.min) / plane.rect.size()).clamp(egui::Vec2::ZERO, egui::Vec2::ONE);
        let [in_time, in_pitch] =
            if ui.input(|input| input.modifiers.shift) { [1.0, factor] } else { [factor * factor, 1.0] };
        let before = [view.time, view.pitch];
        view.time.change(Rangef::new(0.0, view.seconds), LEAST_SECONDS, anchor.x, in_time, -pan.x);
        view.pitch.change(OCTAVES, LEAST_OCTAVES, 1.0 - anchor.y, in_pitch, pan.y);
        if response.double_clicked() {
            view.time = Default::default();
            view.pitch = Default::default();
        }
        if before != [view.time, view.pitch] {
            ui.ctx().request_repaint();
        }
    }

    fn look_closer(&mut self, ctx: &egui::Context, traces: &[&Trace], Plane { rect, time, octaves }: Plane) {
        let cells = [0, 1].map(|axis| rect.size()[axis].clamp(8.0, MOST_CELLS[axis]) as usize);
        let look = Look { texture: traces[0].spectrogram.id(), seconds: time.seconds, octaves, cells };
        if self.asked.as_ref() == Some(&look) {
            return;
        }
        self.asked = Some(look);
        let sounds = Vec::from_iter(traces.iter().map(|trace| (trace.sound.clone(), trace.floor)));
        let ctx = ctx.clone();
        let draw = move |(sound, floor)| Part::new(sound, time.seconds, octaves, cells).draw(&ctx, floor);
        self.worker.start(move || sounds.into_iter().map(draw).collect());
    }

    /// The closer look at a sound if that is of what is in view, and else the whole.
    fn best<'t>(&'t self, whole: &'t Trace, plane: Plane) -> &'t Trace {
        let needed = plane.time.seconds.intersection(whole.seconds).shrink(1e-4);
        let is_current = |close: &&Trace| {
            Arc::ptr_eq(&close.sound, &whole.sound)
                && close.octaves == plane.octaves
                && close.seconds.min <= needed.min
                && close.seconds.max >= needed.max
        };
        self.close.iter().find(is_current).unwrap_or(whole)
    }
}

fn why_nothing(tab: &Tab) -> &'static str {
    match tab.pictures.scope {
        _ if tab.patch.output == Default::default() => "Wire a node to Output to hear it.",
        _ if tab.is_held_back() => "It will play once the problem is fixed.",
        Some(_) => "Silence.",
        None => "",
    }
}

/// What the picture is of, if that is not the patch as it stands.
fn what_is_shown(tab: &Tab) -> Option<(String, Color32)> {
    Some(match &tab.audition.solo {
        _ if tab.is_held_back() => ("The last good sound".into(), theme::ERROR),
        _ if tab.audition.candidate.is_some() => ("The closest so far".into(), theme::ACCENT),
        _ if tab.audition.hears_saved => ("The saved version".into(), theme::TRIGGER),
        Some(id) => (format!("Solo: {id}"), theme::TRIGGER),
        None if tab.audition.trial.silences_layers() => ("Some layers only".into(), theme::TRIGGER),
        None => return None,
    })
}
