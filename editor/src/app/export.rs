//! Rendering the patch to WAV files.

use std::path::Path;
use std::sync::Arc;

use egui::{Id, Modal, ProgressBar, RichText, Ui};
use patchcue_nodes::{Field, Form};
use patchcue_tools::edit::Outcome;
use patchcue_tools::export::{self, Format, Job, MIN_LOOP_SECONDS, Options, Written};
use patchcue_tools::{Error, Progress};

use crate::sound::Snapshot;
use crate::tab::{HOLD, Tab};
use crate::widgets::{self, Number};
use crate::worker::Worker;
use crate::{notice, theme};

const RATES: [(&str, u32); 4] =
    [("22.05 kHz", 22_050), ("44.1 kHz", 44_100), ("48 kHz", 48_000), ("96 kHz", 96_000)];
const FORMATS: [(&str, Format); 3] =
    [("16-bit", Format::I16), ("24-bit", Format::I24), ("32-bit float", Format::F32)];

type Exported = Result<Vec<Written>, Error>;

pub struct ExportDialog {
    pub is_open: bool,
    pub options: Options,
    pub hold: f32,
    running: Option<(Worker<Exported>, Progress)>,
}

impl Default for ExportDialog {
    fn default() -> Self {
        Self { is_open: false, options: Options::default(), hold: HOLD, running: None }
    }
}

impl ExportDialog {
    pub fn is_busy(&self) -> bool {
        self.running.is_some()
    }

    /// Cancels it, and waits until its unfinished files are gone.
    pub fn abandon(&mut self) {
        if let Some((worker, progress)) = &mut self.running {
            progress.cancel();
            worker.wait();
        }
    }

    pub fn start(&mut self, ctx: &egui::Context, tab: &Tab, path: &Path) -> Outcome {
        // The chooser has asked only about the name that was typed.
        let mut takes =
            self.options.variants.into_iter().flat_map(|count| export::variant_paths(path, count));
        if let Some(taken) = takes.find(|take| tab.host.kind(take).is_some()) {
            return Err(format!("{} exists. Pick another name, or move the earlier takes.", taken.display()));
        }
        let snapshot = Snapshot::substitute(tab).unwrap_or_else(|| Snapshot::edited(tab));
        let mut worker = Worker::new(ctx, &tab.host);
        let progress = Progress::default();
        let options = self.options.clone();
        let hold = self.hold;
        let output = path.to_owned();
        let watched = progress.clone();
        worker.start(move || {
            let plan = Arc::new(snapshot.compile(options.encoding.rate, &[])?);
            let play = patchcue_tools::Play { hold: hold.into(), ..snapshot.play(&plan) };
            snapshot.host.export(Job { plan, play, output }, &options, &watched)
        });
        self.running = Some((worker, progress));
        Ok(())
    }

    /// Gives whether it is time to ask for the file.
    pub fn show(&mut self, ctx: &egui::Context) -> Outcome<bool> {
        if !self.is_open {
            return Ok(false);
        }
        let modal = Modal::new(Id::new("export")).frame(theme::dialog()).show(ctx, |ui| {
            ui.set_width(320.0);
            ui.label(RichText::new("Export audio").heading().color(theme::TEXT));
            widgets::hint(ui, "It exports what you hear: this seed, and the Game panel's values.");
            ui.add_space(4.0);
            ui.add_enabled_ui(self.running.is_none(), |ui| self.settings(ui));
            ui.add_space(12.0);
            ui.horizontal(|ui| {
                let is_confirmed = match &self.running {
                    Some((_, progress)) => ui
                        .add(ProgressBar::new(progress.fraction()).desired_width(230.0).corner_radius(3))
                        .clicked(),
                    None => widgets::dialog_button(ui, "Export…", true),
                };
                (is_confirmed, widgets::dialog_button(ui, "Cancel", false))
            })
            .inner
        });
        let is_confirmed = modal.inner.0;
        let is_cancelled = modal.inner.1 || modal.should_close();
        let Some((worker, progress)) = &mut self.running else {
            self.is_open = !is_cancelled;
            return Ok(is_confirmed);
        };
        if is_cancelled {
            progress.cancel();
        }
        ctx.request_repaint_after_secs(0.05);
        let result = worker.take();
        if !worker.is_busy() {
            self.running = None;
            self.is_open = false;
        }
        match result {
            Some(Ok(files)) => notice::tell(ctx, summary(&files)),
            Some(Err(Error::Cancelled)) => notice::tell(ctx, "Cancelled. No file was written."),
            Some(Err(error)) => return Err(error.to_string()),
            None => {}
        }
        Ok(false)
    }

    pub fn settings(&mut self, ui: &mut Ui) {
        let options = &mut self.options;
        choose(ui, "rate", &RATES, &mut options.encoding.rate);
        choose(ui, "format", &FORMATS, &mut options.encoding.format);
        let hold = Field::seconds("release after", HOLD).log_slider(0.05, 60.0);
        let rect = widgets::row(ui, hold.name, theme::MUTED).1;
        self.hold = Number::new(ui.id().with("hold"), hold.name, &hold)
            .edit(ui, rect, self.hold)
            .unwrap_or(self.hold);
        let takes = Field::signal("takes", 8.0)
            .form(Form::Count)
            .range(1.0, export::MAX_VARIANTS as f32)
            .log_slider(1.0, 100.0);
        options.variants = optional(
            ui,
            takes.doc("Numbered files, each with the next seed."),
            options.variants.map(|n| n as f32),
        )
        .map(|n| n as u32);
        let seamless =
            Field::seconds("loop", 20.0).range(MIN_LOOP_SECONDS as f32 * 2.0, 3600.0).log_slider(0.5, 120.0);
        options.loop_seconds = optional(
            ui,
            seamless.doc("A seamless loop of this length."),
            options.loop_seconds.map(|s| s as f32),
        )
        .map(f64::from);
        let loudness = Field::signal("loudness", -18.0).range(-60.0, 0.0);
        options.loudness =
            optional(ui, loudness.doc("In LUFS, as far as a true peak of -1 dB allows."), options.loudness);
        ui.checkbox(&mut options.encoding.dither, "dither");
    }
}

fn choose<T: Copy + PartialEq>(ui: &mut Ui, label: &str, named: &[(&str, T)], value: &mut T) {
    let rect = widgets::row(ui, label, theme::MUTED).1;
    let chosen = named.iter().find(|(_, known)| known == value).map_or("", |(name, _)| name);
    let chip = widgets::chip(ui, ui.id().with(label), rect, 1.0, label, chosen, theme::TEXT);
    if let Some((index, _)) = widgets::choice_menu(ui, &chip, chosen, named.iter().map(|(name, _)| *name)) {
        *value = named[index].1;
    }
}

/// A number that can be switched off.
fn optional(ui: &mut Ui, field: Field, value: Option<f32>) -> Option<f32> {
    let mut is_on = value.is_some();
    let row = ui.checkbox(&mut is_on, field.name).on_hover_text(field.doc).rect;
    let rect = row.with_min_x(row.left() + widgets::LABEL_WIDTH).with_max_x(ui.max_rect().right());
    let value = value.unwrap_or(field.default);
    is_on.then(|| {
        Number::new(ui.id().with(field.name), &format!("{} value", field.name), &field)
            .edit(ui, rect, value)
            .unwrap_or(value)
    })
}

fn summary(files: &[Written]) -> String {
    let notes: indexmap::IndexSet<_> =
        files.iter().flat_map(|file| &file.notes).map(|note| format!("; {note}")).collect();
    let more = if files.len() > 1 { format!(" and {} more", files.len() - 1) } else { String::new() };
    let first = files.first().map_or(String::new(), |file| file.path.display().to_string());
    format!("Wrote {first}{more}{}", String::from_iter(notes))
}
