//! Asking what dropped audio files are for, and following the matches that they start.

use std::path::PathBuf;

use egui::{Align, Id, Layout, Modal, RichText, Ui, vec2};
use indexmap::{IndexMap, IndexSet};
use patchcue_graph::Patch;
use patchcue_nodes::kinds::{grains, sampler};
use patchcue_tools::edit::{Outcome, Slot, recordings};

use super::Editor;
use super::dialogs::Question;
use super::excerpt::Excerpt;
use crate::command::EditorCommand;
use crate::files::paths;
use crate::tab::{Reference, ReferencePlay, Tab};
use crate::worker::Worker;
use crate::{theme, widgets};

/// It is open while it has files.
#[derive(Default)]
pub struct RecordingsDialog {
    pub files: IndexSet<PathBuf>,
    /// The user has said so already, and may only want to choose a part.
    pub is_for_reference: bool,
    /// A file that is alone is read, to be shown.
    reader: Option<Worker<Outcome<Excerpt>>>,
    excerpt: Option<Outcome<Excerpt>>,
    to_play: Option<ReferencePlay>,
}

#[derive(Clone, Copy, PartialEq)]
enum Use {
    /// As a clip of the selected node.
    Give,
    OneShot,
    Held,
    Reference,
    Sampler,
    /// A sampler for each family of names, and a switch between those.
    Switch,
    Grains,
    Cancel,
}

/// The selected node, if it has room for the recordings.
struct Taker {
    id: String,
    has_clips: bool,
}

impl Taker {
    fn of(tab: &Tab, files: usize) -> Option<Self> {
        let id = tab.only_selected().filter(|_| tab.preset().is_none())?;
        let input = recordings::free_input(&tab.patch, &tab.catalog, id)?;
        let has_clips = Slot::new(id, &input.slot.field).get(&tab.patch).is_some();
        (files == 1 || input.is_list_entry()).then(|| Self { id: id.clone(), has_clips })
    }
}

impl RecordingsDialog {
    pub fn is_open(&self) -> bool {
        !self.files.is_empty()
    }

    pub fn is_busy(&self) -> bool {
        self.reader.as_ref().is_some_and(Worker::is_busy)
    }

    /// The places of the files that are numbered alike, if they make several sounds with several takes.
    fn families(&self) -> Option<IndexMap<String, Vec<usize>>> {
        let mut families = IndexMap::<_, Vec<_>>::new();
        for (index, file) in self.files.iter().enumerate() {
            families.entry(recordings::family(&paths::text(file))).or_default().push(index);
        }
        Some(families).filter(|families| (2..self.files.len()).contains(&families.len()))
    }

    fn takes(self) -> Vec<Reference> {
        let part = self.excerpt.and_then(|excerpt| excerpt.ok()?.part());
        self.files.into_iter().map(|file| Reference { file, part: part.clone() }).collect()
    }

    fn ask(&mut self, ui: &mut Ui, has_own_nodes: bool, taker: Option<&Taker>) -> Option<Use> {
        let is_alone = self.files.len() == 1;
        let name = self.files[0].file_name().unwrap_or_default().to_string_lossy();
        let title = match is_alone {
            true if self.is_for_reference => format!("Compare with “{name}”"),
            true => format!("What is “{name}” for?"),
            false => format!("What are these {} recordings for?", self.files.len()),
        };
        ui.set_width(540.0);
        ui.label(RichText::new(title).heading().color(theme::TEXT));
        ui.add_space(8.0);
        let mut answer = None;
        match &mut self.excerpt {
            Some(Ok(excerpt)) => self.to_play = excerpt.show(ui),
            Some(Err(cause)) => drop(ui.colored_label(theme::WARNING, format!("It cannot be read: {cause}"))),
            None if is_alone => widgets::hint(ui, "Reading it…"),
            None => {}
        }
        if !is_alone || matches!(self.excerpt, Some(Ok(_))) {
            ui.add_space(10.0);
            answer = self.choices(ui, has_own_nodes, taker);
        }
        ui.add_space(6.0);
        let is_cancelled = ui.horizontal(|ui| widgets::dialog_button(ui, "Cancel", false)).inner;
        answer.or(is_cancelled.then_some(Use::Cancel))
    }

    fn choices(&self, ui: &mut Ui, has_own_nodes: bool, taker: Option<&Taker>) -> Option<Use> {
        let is_alone = self.files.len() == 1;
        let is_offered = |choice: Use| match choice {
            Use::Reference => has_own_nodes && is_alone,
            _ if self.is_for_reference => false,
            Use::Sampler | Use::Switch | Use::Grains => has_own_nodes,
            _ => true,
        };
        let one_shot = match is_alone {
            true => "A new patch like it, with no audio file: a hit, a step or a cry.",
            false => "One new patch, whose plays span these takes of one sound.",
        };
        let (sampler, picks) = match is_alone {
            true => {
                ("Play it with a sampler", "Adds the audio itself to this patch, to trim, loop or reverse.")
            }
            false => {
                ("One sampler of them all", "Each play picks one of them, and never the same twice running.")
            }
        };
        let mut choices = [
            (Use::OneShot, "Match as a one-shot", one_shot),
            (Use::Held, "Match as a held sound", "A new texture that never repeats: rain, fire or a hum."),
            (Use::Reference, "Keep as the reference", "To see and hear beside this patch, and to fit it to."),
            (Use::Sampler, sampler, picks),
            (Use::Grains, "Play it as grains", "Adds the audio itself to this patch, as an endless cloud."),
        ];
        // Several files are most often takes of one sound.
        choices.rotate_right(if is_alone { 0 } else { 2 });
        let give = taker.map(|taker| format!("Add to “{}”", taker.id));
        let give =
            give.as_deref().map(|label| (Use::Give, label, "Wires the whole audio to the selected node."));
        let mut choices = Vec::from(choices);
        let names = self.families().map(|families| Vec::from_iter(families.into_keys()).join(", "));
        let by_name = names.map(|names| format!("A sampler for each, which the game chooses: {names}."));
        choices.splice(1..1, by_name.as_deref().map(|hint| (Use::Switch, "Switch by their names", hint)));
        // A sampler always has room for more, but new takes are most often another sound.
        let place = usize::from(taker.is_some_and(|taker| taker.has_clips));
        choices.splice(place..place, give);
        let mut answer = None;
        for (index, (choice, label, hint)) in choices.into_iter().filter(|row| is_offered(row.0)).enumerate()
        {
            ui.horizontal(|ui| {
                let button = |ui: &mut Ui| widgets::dialog_button(ui, label, index == 0);
                let wide = Layout::top_down_justified(Align::Center);
                if ui.allocate_ui_with_layout(vec2(168.0, 24.0), wide, button).inner {
                    answer = Some(choice);
                }
                widgets::hint(ui, hint);
            });
            ui.add_space(2.0);
        }
        answer
    }
}

impl Editor {
    pub(super) fn ask_about_recordings(&mut self) -> Outcome {
        let has_own_nodes = self.tab().preset().is_none();
        let taker = Taker::of(&self.tabs[self.active], self.dialogs.recordings.files.len());
        let dialog = &mut self.dialogs.recordings;
        if dialog.files.len() == 1 {
            let reader = dialog.reader.get_or_insert_with(|| {
                let mut reader = Worker::new(&self.ctx, &self.host);
                let host = self.host.clone();
                let file = dialog.files[0].clone();
                reader.start(move || Excerpt::read(&host, &file));
                reader
            });
            dialog.excerpt = reader.take().or(dialog.excerpt.take());
        }
        let modal = Modal::new(Id::new("recordings")).frame(theme::dialog());
        let modal = modal.show(&self.ctx, |ui| dialog.ask(ui, has_own_nodes, taker.as_ref()));
        if let Some(play) = dialog.to_play.take() {
            self.monitor.preview_file(play.document(), &play.file);
        }
        let Some(answer) = modal.inner.or(modal.should_close().then_some(Use::Cancel)) else { return Ok(()) };
        let trim = dialog.excerpt.iter().flatten().find_map(Excerpt::trim);
        let families = dialog.families().unwrap_or_default();
        let takes = std::mem::take(dialog).takes();
        self.monitor.stop();
        self.ctx.request_repaint();
        match answer {
            Use::OneShot | Use::Held => self.start_match(takes, answer == Use::Held),
            Use::Reference => self.tab().set_reference(takes.first()),
            Use::Give | Use::Sampler | Use::Switch | Use::Grains => {
                let files = takes.iter().map(|take| self.take_in(&take.file)).collect::<Outcome<Vec<_>>>()?;
                if let Some(taker) = taker.filter(|_| answer == Use::Give) {
                    self.tab().give_recordings(&taker.id, &files);
                } else if answer == Use::Switch {
                    let pick =
                        |places: &Vec<usize>| places.iter().map(|&place| files[place].clone()).collect();
                    let param = self.tab().add_switched_recordings(families.values().map(pick));
                    if let Some(param) = param {
                        self.commands.push(EditorCommand::RenameParam(param));
                    }
                } else if answer == Use::Sampler {
                    self.tab().add_recordings(&sampler::KIND, &files, trim);
                } else {
                    files.chunks(1).for_each(|file| self.tab().add_recordings(&grains::KIND, file, None));
                }
                self.view().fit();
            }
            Use::Cancel => {}
        }
        Ok(())
    }

    /// The match gets a tab of its own, named after the recording, unless the front one is an empty file.
    fn start_match(&mut self, takes: Vec<Reference>, is_held: bool) {
        let front = self.active;
        let tab = self.tab();
        let is_empty = *tab.patch == Patch::default() && tab.preset().is_none();
        let is_unused = tab.history.undo_label().or(tab.history.redo_label()).is_none();
        if !is_empty || tab.on_disk.is_none() {
            let name = takes[0].file.file_stem().unwrap_or_default().to_string_lossy();
            self.start_untitled(&name, Patch::default());
            if is_empty && is_unused {
                self.discard(front);
            }
        }
        self.tab().start_match(takes, is_held);
    }

    pub(super) fn follow_matches(&mut self) {
        for tab in &mut self.tabs {
            let was_empty = tab.patch.nodes.is_empty();
            match tab.follow_match() {
                Ok(None) => {}
                Ok(Some(warning)) => {
                    self.dialogs.ask(Question::Remark("It will not sound the same", warning))
                }
                Err(reason) => self.dialogs.fail(reason),
            }
            if was_empty && !tab.patch.nodes.is_empty() {
                self.views.entry(tab.id).or_default().fit();
            }
        }
    }
}
