//! The project's questions, and its choosers of folders and files.

use std::path::{Path, PathBuf};
use std::task::Poll;

use egui::text::{CCursor, CCursorRange};
use egui::text_edit::TextEditState;
use egui::{Id, Modal, RichText, TextEdit, Ui, WidgetType};
use patchcue::Bank;
use patchcue_tools::edit::Outcome;
use patchcue_tools::project::{Index, Move, Operation, join, rest_below, split, stem};

use super::changes::RunningChange;
use super::jobs::RunningJob;
use super::recovery::RunningRecovery;
use crate::app::Editor;
use crate::app::dialogs::ask;
use crate::command::EditorCommand;
use crate::files::{self, paths};
use crate::host::{FileAccess, FileChooser, FileQuestion, SharedHost};
use crate::project::OpenMixer;
use crate::{theme, widgets};

#[derive(Default)]
pub struct ProjectDialogs {
    questions: Vec<ProjectQuestion>,
    chooser: Option<(Box<dyn FileChooser>, ProjectPurpose)>,
    pub(super) change: Option<RunningChange>,
    pub(super) recovery: Option<RunningRecovery>,
    pub(super) job: Option<RunningJob>,
    /// The mixer's file as it was when the user was last asked whether to reload it.
    asked_about: Option<Option<Vec<u8>>>,
}

/// What waits for the mixer to be saved or given up.
#[derive(Clone, PartialEq)]
pub(super) enum Afterwards {
    Close,
    Open(PathBuf),
    Quit,
}

#[derive(Clone, PartialEq)]
pub(super) enum ProjectQuestion {
    SaveMixer(Afterwards),
    OverwriteMixer(Option<Afterwards>),
    ReloadMixer,
    Move {
        paths: Vec<String>,
        typed: String,
    },
    Export,
    /// Exporting into this folder would replace so many files.
    ReplaceExports(PathBuf, usize),
}

#[derive(Clone, Copy)]
pub(super) enum ProjectPurpose {
    Open,
    Export,
    Build,
}

impl ProjectDialogs {
    pub fn is_open(&self) -> bool {
        !self.questions.is_empty() || self.chooser.is_some() || self.is_changing()
    }

    /// Files are being moved and rewritten, so nothing else may write or reload one.
    pub fn is_changing(&self) -> bool {
        self.change.is_some() || self.recovery.is_some()
    }

    pub fn is_busy(&self) -> bool {
        self.is_changing() || self.job.is_some()
    }

    pub(super) fn ask(&mut self, question: ProjectQuestion) {
        if !self.questions.contains(&question) {
            self.questions.push(question);
        }
    }

    /// It asks once for each version of the file.
    pub(super) fn ask_to_reload(&mut self, host: &SharedHost, mixer: &OpenMixer) {
        let now = files::read_bytes(host, &mixer.path).ok();
        if self.asked_about.replace(now.clone()) != Some(now) {
            self.ask(ProjectQuestion::ReloadMixer);
        }
    }
}

impl Editor {
    pub(super) fn ask_for_place(&mut self, purpose: ProjectPurpose) {
        let project = self.project.as_ref();
        let near = project.map(|project| &project.root).or(self.home.recent.first());
        let stem = project.map(|project| project.title()).unwrap_or_default();
        let (title, access) = match purpose {
            ProjectPurpose::Open => ("Open a folder of sounds", FileAccess::Folder),
            ProjectPurpose::Export => ("Export every cue into", FileAccess::Folder),
            ProjectPurpose::Build => {
                ("Build the bank", FileAccess::Save { stem, extension: Bank::BUILT_EXTENSION })
            }
        };
        let folder = near.and_then(|path| path.parent()).map(Path::to_owned);
        let chooser = self.host.choose_file(FileQuestion { title, folder, access, takes_several: false });
        self.dialogs.project.chooser = Some((chooser, purpose));
    }

    pub(super) fn ask_to_move(&mut self, paths: Vec<String>) {
        let Some((project, first)) = self.project.as_ref().zip(paths.first()) else { return };
        let typed = match paths.len() {
            1 if project.index.get(first).is_some() => stem(first),
            1 => first,
            _ => split(first).0,
        };
        let typed = typed.to_owned();
        self.dialogs.project.ask(ProjectQuestion::Move { paths, typed });
    }

    pub(in crate::app) fn show_project_dialogs(&mut self) {
        let outcome = self.finish_recovery().and(self.finish_change()).and(self.follow_job());
        let outcome = outcome.and_then(|()| self.show_first_dialog());
        if let Err(reason) = outcome {
            self.dialogs.fail(reason);
        }
    }

    fn show_first_dialog(&mut self) -> Outcome {
        let dialogs = &mut self.dialogs.project;
        if dialogs.is_changing() {
            let label = dialogs
                .change
                .as_ref()
                .map_or("Finishing a change that was cut short", |change| &change.label);
            // Most changes take a moment, and the window must not flash for those.
            let modal = Modal::new(Id::new("changing")).frame(theme::dialog());
            modal
                .backdrop_color(egui::Color32::TRANSPARENT)
                .show(&self.ctx, |ui| ui.label(format!("{label}…")));
        } else if let Some((mut chooser, purpose)) = dialogs.chooser.take() {
            match (chooser.show(&self.ctx), purpose) {
                (Poll::Pending, _) => dialogs.chooser = Some((chooser, purpose)),
                (Poll::Ready(None), _) => {}
                (Poll::Ready(Some(path)), ProjectPurpose::Open) => self.open_project(&path)?,
                (Poll::Ready(Some(path)), ProjectPurpose::Export) => {
                    self.export_project(paths::absolute(&path), false)?
                }
                (Poll::Ready(Some(path)), ProjectPurpose::Build) => {
                    self.build_project(paths::absolute(&path))?
                }
            }
        } else if !dialogs.questions.is_empty() {
            let mut question = dialogs.questions.remove(0);
            let modal = Modal::new(Id::new("project question")).frame(theme::dialog());
            let modal = modal.show(&self.ctx.clone(), |ui| self.put_question(ui, &mut question));
            match modal.inner.or(modal.should_close().then_some("Cancel")) {
                Some(answer) => return self.take_answer(question, answer),
                None => self.dialogs.project.questions.insert(0, question),
            }
        }
        Ok(())
    }

    fn put_question(&mut self, ui: &mut Ui, question: &mut ProjectQuestion) -> Option<&'static str> {
        const CHANGED: &str = "The mixer changed on disk";
        match question {
            ProjectQuestion::SaveMixer(_) => {
                ask(ui, "Save the mixer?", "Its edits are not saved.", &["Save", "Discard", "Cancel"])
            }
            ProjectQuestion::OverwriteMixer(_) => {
                ask(ui, CHANGED, "Saving would replace what another program wrote.", &["Cancel", "Replace"])
            }
            ProjectQuestion::ReloadMixer => {
                let text = "It has edits here too. After reloading, undo brings them back.";
                ask(ui, CHANGED, text, &["Reload", "Keep mine"])
            }
            ProjectQuestion::ReplaceExports(folder, count) => {
                let text = format!("{count} of the files are in {} already.", folder.display());
                ask(ui, "Replace the files?", &text, &["Cancel", "Replace"])
            }
            ProjectQuestion::Export => {
                ui.set_width(320.0);
                ui.label(RichText::new("Export every cue").heading().color(theme::TEXT));
                widgets::hint(
                    ui,
                    "Each becomes a WAV file of its own name, as it is saved and with no mixer.",
                );
                ui.add_space(4.0);
                self.dialogs.export.settings(ui);
                buttons(ui, "Export…", false)
            }
            ProjectQuestion::Move { paths, typed } => {
                ask_for_path(ui, &self.project.as_ref()?.index, paths, typed)
            }
        }
    }

    fn take_answer(&mut self, question: ProjectQuestion, answer: &str) -> Outcome {
        self.ctx.request_repaint();
        let Some(project) = &mut self.project else { return Ok(()) };
        let afterwards = match (question, answer) {
            (_, "Cancel" | "Keep mine") => None,
            (ProjectQuestion::SaveMixer(afterwards), "Save") => {
                self.save_mixer(Some(afterwards.clone()))?.then_some(afterwards)
            }
            (ProjectQuestion::SaveMixer(afterwards), _) => {
                project.mixer.history.record("Discard", (*project.mixer.saved).clone());
                Some(afterwards)
            }
            (ProjectQuestion::OverwriteMixer(afterwards), _) => project.mixer.save().map(|()| afterwards)?,
            (ProjectQuestion::ReloadMixer, _) => {
                project.mixer.reload();
                None
            }
            (ProjectQuestion::Export, _) => {
                self.ask_for_place(ProjectPurpose::Export);
                None
            }
            (ProjectQuestion::ReplaceExports(folder, _), _) => return self.export_project(folder, true),
            (ProjectQuestion::Move { paths, typed }, _) => {
                let moves = moves_to(&project.index, &paths, &typed);
                if !moves.is_empty() {
                    self.change_project(Operation::Move(moves));
                }
                None
            }
        };
        match afterwards {
            None => {}
            Some(Afterwards::Close) => self.commands.push(EditorCommand::CloseProject),
            Some(Afterwards::Open(path)) => self.commands.push(EditorCommand::OpenPath(path)),
            Some(Afterwards::Quit) => self.commands.push(EditorCommand::Quit),
        }
        Ok(())
    }
}

fn buttons(ui: &mut Ui, default: &'static str, is_entered: bool) -> Option<&'static str> {
    ui.add_space(12.0);
    let pressed = |ui: &mut Ui| {
        let is_confirmed = widgets::dialog_button(ui, default, true) || is_entered;
        widgets::dialog_button(ui, "Cancel", false).then_some("Cancel").or(is_confirmed.then_some(default))
    };
    ui.horizontal(pressed).inner
}

fn ask_for_path(ui: &mut Ui, index: &Index, paths: &[String], typed: &mut String) -> Option<&'static str> {
    let (title, hint) = match paths {
        [one] => (format!("Rename or move “{}”", split(one).1), "Its path in the project."),
        many => (format!("Move {} files", many.len()), "The folder to move them into."),
    };
    ui.set_width(400.0);
    ui.label(RichText::new(title).heading().color(theme::TEXT));
    widgets::hint(ui, &format!("{hint} A folder that does not exist is made."));
    ui.add_space(4.0);
    let field = ui.add(TextEdit::singleline(typed).desired_width(f32::INFINITY));
    let is_entered = field.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter));
    if ui.memory(|memory| memory.focused().is_none()) && !is_entered {
        field.request_focus();
        // Only the last part is selected, since that is what most often changes.
        let before = &typed[..typed.len() - split(typed).1.len()];
        let [start, end] = [before, typed].map(|text| CCursor::new(text.chars().count()));
        let mut state = TextEditState::default();
        state.cursor.set_char_range(Some(CCursorRange::two(start, end)));
        state.store(ui.ctx(), field.id);
    }
    widgets::name(field, WidgetType::TextEdit, "New path");
    ui.add_space(4.0);
    widgets::hint(ui, "Patches, presets, scenes and the mixer follow. Your game's code does not.");
    let is_moved = |path: &String| paths.iter().any(|moved| rest_below(path, moved).is_some());
    if let [one] = paths {
        let users =
            index.entries().iter().filter(|entry| !is_moved(&entry.path) && entry.uses.iter().any(is_moved));
        let count = users.count();
        if count > 0 {
            let files = if count == 1 { "One file uses".into() } else { format!("{count} files use") };
            ui.label(format!("{files} {}.", split(one).1));
        }
    }
    buttons(ui, if paths.len() == 1 { "Rename" } else { "Move" }, is_entered)
}

/// One file takes what was typed as its path, and keeps its extension. Several take it as their folder.
fn moves_to(index: &Index, paths: &[String], typed: &str) -> Vec<Move> {
    let typed = typed.trim().replace('\\', "/");
    let is_folder = paths.len() > 1 || typed.ends_with('/');
    let target = |from: &String| {
        let extension = index.get(from).map_or("", |_| &from[stem(from).len()..]);
        match is_folder {
            true => join(typed.trim_end_matches('/'), split(from).1),
            false => format!("{}{extension}", typed.strip_suffix(extension).unwrap_or(&typed)),
        }
    };
    let moves = paths.iter().map(|from| Move { from: from.clone(), to: target(from) });
    moves.filter(|step| step.from != step.to).collect()
}
