//! Questions, errors and the file chooser.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::task::Poll;

use egui::{Id, Modal, RichText, Ui};
use patchcue_graph::{AUDIO_EXTENSIONS, Value};
use patchcue_tools::edit::{Outcome, Slot};

use super::Editor;
use super::check::CheckDialog;
use super::export::ExportDialog;
use super::recordings::RecordingsDialog;
use crate::files::{Namesakes, paths};
use crate::host::{FileAccess, FileChooser, FileQuestion};
use crate::tab::PlayOver;
use crate::{theme, widgets};

#[derive(Default)]
pub struct Dialogs {
    questions: VecDeque<Question>,
    /// With the id of the tab that it was opened for.
    chooser: Option<(Box<dyn FileChooser>, Purpose, u64)>,
    pub export: ExportDialog,
    pub check: CheckDialog,
    pub project: super::project::ProjectDialogs,
    pub recordings: RecordingsDialog,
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
    Match,
    Reference,
    PlayOver,
    SaveAs,
    SavePreset,
    Export,
    OpenScene,
    SaveScene,
    Field(Slot),
    /// For the node with this id.
    Clip(String),
}

impl Dialogs {
    pub fn is_open(&self) -> bool {
        !self.questions.is_empty()
            || self.chooser.is_some()
            || self.export.is_open
            || self.project.is_open()
            || self.recordings.is_open()
    }

    pub fn is_busy(&self) -> bool {
        self.export.is_busy() || self.check.is_busy() || self.recordings.is_busy() || self.project.is_busy()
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
        self.closing = None;
        self.is_quitting = false;
    }
}

impl Editor {
    pub(super) fn ask_for_file(&mut self, purpose: Purpose) {
        let tab = &self.tabs[self.active];
        let in_project = self.project.as_ref().map(|project| &project.mixer.path);
        let near =
            Some(&tab.path).filter(|path| !self.home.holds(path)).or(in_project).or(self.home.recent.first());
        let reference = tab.reference().map(|reference| reference.file);
        let reference = reference
            .filter(|file| matches!(purpose, Purpose::Match | Purpose::Reference) && self.host.is_file(file));
        let folder = reference.as_ref().or(near).and_then(|path| path.parent()).map(Path::to_owned);
        let save = |suffix: &str, extension| FileAccess::Save { stem: tab.title() + suffix, extension };
        let sounds = || FileAccess::Open {
            sort: "Sounds",
            extensions: [&["ron", "json", "sfs", "sfxr", "bfxr", "bfxrsound", "txt"][..], &AUDIO_EXTENSIONS]
                .concat(),
        };
        let recordings = || FileAccess::Open { sort: "Recordings", extensions: AUDIO_EXTENSIONS.into() };
        let (title, access) = match purpose {
            Purpose::Match => ("Add or match recordings", recordings()),
            Purpose::PlayOver => ("Play the effect over", sounds()),
            Purpose::Reference => ("Choose a reference", recordings()),
            Purpose::Open => ("Open or import", sounds()),
            Purpose::Field(_) => ("Choose a file", sounds()),
            Purpose::Clip(_) => ("Choose a recording", recordings()),
            Purpose::OpenScene => {
                ("Open a scene", FileAccess::Open { sort: "Scenes", extensions: vec!["ron"] })
            }
            Purpose::SaveAs => ("Save as", save("", "ron")),
            Purpose::SavePreset => ("Save as preset", save("_preset", "ron")),
            Purpose::SaveScene => ("Save the scene", save("_scene", "ron")),
            Purpose::Export => ("Export audio", save("", "wav")),
        };
        let chooser = self.host.choose_file(FileQuestion {
            title,
            folder,
            access,
            takes_several: matches!(purpose, Purpose::Match),
        });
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
        if lacks_extension && self.host.kind(path).is_some() {
            return Err(format!("{} exists. To replace it, pick it by its whole name.", path.display()));
        }
        match purpose {
            Purpose::Open => self.open(path)?,
            Purpose::Match | Purpose::Reference => {
                self.dialogs.recordings.files.insert(paths::absolute(path));
                self.dialogs.recordings.is_for_reference = matches!(purpose, Purpose::Reference);
            }
            Purpose::PlayOver => {
                let is_send = tab.play_over.as_ref().is_some_and(|over| over.is_send);
                tab.set_play_over(Some(PlayOver { cue: paths::absolute(path), is_send }));
            }
            Purpose::SaveAs => self.save_as(path, None)?,
            Purpose::SavePreset => self.save_preset(path)?,
            Purpose::Export => self.dialogs.export.start(&self.ctx, tab, path)?,
            Purpose::OpenScene => self.monitor.scene.open(path)?,
            Purpose::SaveScene => self.save_scene(path)?,
            Purpose::Clip(id) => {
                let file = self.take_in(&paths::absolute(path))?;
                self.tab().give_recordings(&id, &[file]);
                self.view().fit();
            }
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
            match chooser.show(&self.ctx) {
                Poll::Pending => self.dialogs.chooser = Some((chooser, purpose, id)),
                Poll::Ready(Some(path)) => {
                    outcome = self.use_file(purpose, &path);
                    self.dialogs
                        .recordings
                        .files
                        .extend(chooser.others().iter().map(|other| paths::absolute(other)));
                }
                Poll::Ready(None) => self.dialogs.stop_closing(),
            }
        } else if let Some(question) = self.dialogs.questions.front().cloned() {
            outcome = self.put(question);
        } else if self.dialogs.recordings.is_open() {
            outcome = self.ask_about_recordings();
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

pub(super) fn ask(ui: &mut Ui, title: &str, text: &str, answers: &[&'static str]) -> Option<&'static str> {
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
