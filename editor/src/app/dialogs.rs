//! Questions, errors and the file chooser.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};

use egui::{Id, Modal, RichText, Ui};
use egui_file_dialog::{DialogState, FileDialog};
use patchcue_graph::AUDIO_EXTENSIONS;
use patchcue_graph::Value;

use super::Editor;
use crate::edit::{Outcome, Slot};
use crate::files::{Namesakes, paths};
use crate::panels::{Check, Export};
use crate::{theme, widgets};

#[derive(Default)]
pub struct Dialogs {
    questions: VecDeque<Question>,
    /// With the id of the tab that it was opened for.
    chooser: Option<(FileDialog, Purpose, u64)>,
    pub export: Export,
    pub check: Check,
    /// The tab to close once it is saved.
    pub closing: Option<u64>,
    pub is_quitting: bool,
}

/// Most are about the tab with this id.
#[derive(Clone, PartialEq)]
pub enum Question {
    Close(u64),
    Reload(u64),
    Overwrite(u64),
    /// Saving at `path` would copy parts from the library, and the folder has other files by their names.
    Parts {
        tab: u64,
        path: PathBuf,
        text: String,
    },
    /// A title and a text.
    Remark(&'static str, String),
}

pub enum Purpose {
    Open,
    SaveAs,
    SavePreset,
    Export,
    OpenScene,
    SaveScene,
    Field(Slot),
}

impl Dialogs {
    pub fn is_open(&self) -> bool {
        !self.questions.is_empty() || self.chooser.is_some() || self.export.is_open
    }

    pub fn is_busy(&self) -> bool {
        self.export.is_busy() || self.check.is_busy()
    }

    pub fn ask(&mut self, question: Question) {
        if !self.questions.contains(&question) {
            self.questions.push_back(question);
        }
    }

    pub fn fail(&mut self, reason: String) {
        self.stop_closing();
        self.ask(Question::Remark("That did not work", reason));
    }

    fn stop_closing(&mut self) {
        (self.closing, self.is_quitting) = (None, false);
    }
}

impl Editor {
    pub(super) fn ask_for_file(&mut self, purpose: Purpose) {
        let tab = &self.tabs[self.active];
        let near = Some(&tab.path).filter(|path| !self.home.holds(path)).or(self.home.recent.first());
        let folder = near.and_then(|path| path.parent()).filter(|folder| folder.is_dir());
        let mut chooser = FileDialog::new()
            .anchor(egui::Align2::CENTER_CENTER, [0.0; 2])
            .default_size([720.0, 420.0])
            .canonicalize_paths(false);
        if let Some(folder) = folder {
            chooser = chooser.initial_directory(folder.to_owned());
        }
        let saving = |chooser: FileDialog, title, suffix: &str, extension: &str| {
            let name = format!("{}{suffix}.{extension}", tab.title());
            let mut chooser = chooser
                .title(title)
                .add_save_extension(extension, extension)
                .default_save_extension(extension)
                .default_file_name(&name);
            chooser.save_file();
            chooser
        };
        let picking = |chooser: FileDialog, title, sort, extensions| {
            let mut chooser =
                chooser.title(title).add_file_filter_extensions(sort, extensions).default_file_filter(sort);
            chooser.pick_file();
            chooser
        };
        let sounds =
            || [&["ron", "json", "sfs", "sfxr", "bfxr", "bfxrsound", "txt"][..], &AUDIO_EXTENSIONS].concat();
        let chooser = match purpose {
            Purpose::Open => picking(chooser, "Open or import", "Sounds", sounds()),
            Purpose::Field(_) => picking(chooser, "Choose a file", "Sounds", sounds()),
            Purpose::OpenScene => picking(chooser, "Open a scene", "Scenes", vec!["ron"]),
            Purpose::SaveAs => saving(chooser, "Save as", "", "ron"),
            Purpose::SavePreset => saving(chooser, "Save as preset", "_preset", "ron"),
            Purpose::SaveScene => saving(chooser, "Save the scene", "_scene", "ron"),
            Purpose::Export => saving(chooser, "Export audio", "", "wav"),
        };
        self.dialogs.chooser = Some((chooser, purpose, tab.id));
    }

    fn use_file(&mut self, purpose: Purpose, path: &Path) -> Outcome {
        let tab = &mut self.tabs[self.active];
        let is_saving =
            matches!(purpose, Purpose::SaveAs | Purpose::SavePreset | Purpose::SaveScene | Purpose::Export);
        let extension = if matches!(purpose, Purpose::Export) { "wav" } else { "ron" };
        let lacks_extension =
            is_saving && !path.extension().is_some_and(|typed| typed.eq_ignore_ascii_case(extension));
        let path = &if lacks_extension { path.with_added_extension(extension) } else { path.to_owned() };
        if lacks_extension && path.exists() {
            return Err(format!("{} exists. To replace it, pick it by its whole name.", path.display()));
        }
        match purpose {
            Purpose::Open => self.open(path)?,
            Purpose::SaveAs => self.save_as(path, None)?,
            Purpose::SavePreset => self.save_preset(path)?,
            Purpose::Export => self.dialogs.export.start(&self.ctx, tab, path)?,
            Purpose::OpenScene => self.sound.scene.open(path)?,
            Purpose::SaveScene => self.save_scene(path)?,
            Purpose::Field(slot) => {
                let file = self.take_in(&paths::absolute(path))?;
                let tab = self.tab();
                let value = Value::Text(paths::relative(&tab.path, &file));
                tab.edit("Choose a file", |patch, catalog| slot.set(patch, &catalog.registry, Some(value)));
            }
        }
        Ok(())
    }

    pub(super) fn show_dialogs(&mut self) {
        self.dialogs.check.show(&self.ctx, &mut self.tabs);
        let mut outcome = Ok(());
        if let Some((mut chooser, purpose, id)) = self.dialogs.chooser.take() {
            self.active = self.tabs.iter().position(|tab| tab.id == id).unwrap_or(self.active);
            match chooser.update(&self.ctx).state().clone() {
                DialogState::Open => self.dialogs.chooser = Some((chooser, purpose, id)),
                DialogState::Picked(path) => outcome = self.use_file(purpose, &path),
                _ => self.dialogs.stop_closing(),
            }
        } else if let Some(question) = self.dialogs.questions.front().cloned() {
            outcome = self.put(question);
        } else {
            match self.dialogs.export.show(&self.ctx) {
                Ok(true) => self.ask_for_file(Purpose::Export),
                other => outcome = other.map(drop),
            }
        }
        if let Err(reason) = outcome {
            self.dialogs.fail(reason);
        }
    }

    fn put(&mut self, question: Question) -> Outcome {
        if let Question::Close(id)
        | Question::Reload(id)
        | Question::Overwrite(id)
        | Question::Parts { tab: id, .. } = question
        {
            let Some(index) = self.tabs.iter().position(|tab| tab.id == id) else {
                self.dialogs.questions.pop_front();
                return Ok(());
            };
            self.active = index;
        }
        let name = self.tab().title();
        // Enter gives the first answer and Escape the last. Neither loses anything.
        let (title, text, answers): (_, &str, &[_]) = match &question {
            Question::Close(_) => {
                (format!("Save “{name}”?"), "Its edits are not saved.", &["Save", "Discard", "Cancel"])
            }
            Question::Reload(_) => (
                format!("“{name}” changed on disk"),
                "It has edits here too. After reloading, undo brings them back.",
                &["Reload", "Keep mine"],
            ),
            Question::Overwrite(_) => (
                format!("“{name}” changed on disk"),
                "Saving would replace what another program wrote.",
                &["Save as…", "Replace", "Cancel"],
            ),
            Question::Parts { text, .. } => {
                ("Which parts should it use?".into(), text, &["The folder's", "The library's", "Cancel"])
            }
            Question::Remark(title, text) => ((*title).into(), text, &["OK"]),
        };
        let modal = Modal::new(Id::new("question"))
            .frame(theme::dialog())
            .show(&self.ctx, |ui| ask(ui, &title, text, answers));
        let Some(answer) = modal.inner.or(modal.should_close().then(|| answers[answers.len() - 1])) else {
            return Ok(());
        };
        self.dialogs.questions.pop_front();
        self.ctx.request_repaint();
        match answer {
            "Save" => {
                self.dialogs.closing = Some(self.tab().id);
                return self.save();
            }
            "Discard" => {
                self.discard(self.active);
                if self.dialogs.is_quitting {
                    self.quit();
                }
            }
            "Reload" => self.reload(self.active),
            "Save as…" => self.ask_for_file(Purpose::SaveAs),
            "Replace" => return self.save_as(&self.tabs[self.active].path.clone(), None),
            "The folder's" | "The library's" => {
                let Question::Parts { path, .. } = &question else { return Ok(()) };
                let choice = if answer == answers[0] { Namesakes::Use } else { Namesakes::Ignore };
                return self.save_as(path, Some(choice));
            }
            _ => self.dialogs.stop_closing(),
        }
        Ok(())
    }
}

fn ask(ui: &mut Ui, title: &str, text: &str, answers: &[&'static str]) -> Option<&'static str> {
    let quotes_source = text.contains('\n');
    ui.set_width(if quotes_source { 620.0 } else { 360.0 });
    ui.label(RichText::new(title).heading().color(theme::TEXT));
    ui.add_space(4.0);
    ui.label(if quotes_source { RichText::new(text).monospace() } else { text.into() });
    ui.add_space(12.0);
    let pressed = |ui: &mut Ui| {
        answers.iter().copied().filter(|&label| widgets::dialog_button(ui, label, label == answers[0])).min()
    };
    ui.horizontal(pressed).inner
}
