//! Opening and closing tabs.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use patchcue_graph::{AUDIO_EXTENSIONS, Document, Patch};
use patchcue_tools::edit::{Outcome, clipboard, unique};
use patchcue_tools::import::{Imported, import};

use super::Editor;
use super::dialogs::Question;
use crate::files::paths::{self, has_extension};
use crate::files::{self, Namesakes, Relocation};
use crate::notice;
use crate::tab::Tab;

impl Editor {
    pub(super) fn add_tab(&mut self, path: &Path, document: Document, on_disk: Option<Vec<u8>>) {
        self.tabs.push(Tab::new(&self.ctx, &self.host, &self.registry, path.to_owned(), document, on_disk));
        self.active = self.tabs.len() - 1;
    }

    /// A patch with no file yet. Unless it is empty, it counts as unsaved work.
    pub(super) fn start_untitled(&mut self, name: &str, patch: Patch) {
        let name = unique(name, |name| self.tabs.iter().any(|tab| tab.title() == name));
        self.add_tab(&self.home.unsaved(&name), Document::Patch(Box::new(patch)), None);
        self.tab().saved = Arc::new(Document::Patch(Box::default()));
    }

    pub(super) fn open_or_start(&mut self, path: &Path) -> Outcome {
        let path = paths::absolute(&self.host.find(path));
        if self.host.kind_behind(&path).is_none() && has_extension(&path, &["ron"]) {
            self.add_tab(&path, Document::Patch(Box::default()), Some(Vec::new()));
            notice::tell(&self.ctx, format!("{} does not exist yet. Saving will make it.", path.display()));
            return Ok(());
        }
        if has_extension(&path, &AUDIO_EXTENSIONS) && !self.dialogs.recordings.is_open() {
            self.start_untitled("untitled", Patch::default());
        }
        self.open(&path)
    }

    /// Opens a patch, a preset or a project, asks what an audio file is for, or imports another tool's sound.
    pub(super) fn open(&mut self, path: &Path) -> Outcome {
        let path = paths::absolute(&self.host.find(path));
        if let Some(index) = self.tabs.iter().position(|tab| tab.path == path) {
            self.active = index;
        } else if self.project_at(&path).is_some() {
            self.open_project(&path)?;
        } else if has_extension(&path, &AUDIO_EXTENSIONS) {
            self.dialogs.recordings.files.insert(path);
        } else if has_extension(&path, &["ron"]) {
            let (document, bytes) = files::read(&self.host, &path)?;
            let is_the_users = !self.home.holds(&path);
            self.add_tab(&path, document, (!self.home.is_library(&path)).then_some(bytes));
            if is_the_users {
                self.home.note_recent(&path);
            }
        } else {
            self.import(
                &files::read_bytes(&self.host, &path)?,
                &path.file_stem().unwrap_or_default().to_string_lossy(),
            )?;
        }
        Ok(())
    }

    /// The file that the front tab should name for `file`: a copy, if a game could not reach that one.
    /// A patch that has no folder yet gets its copies when it is saved, and so do the library's parts.
    pub(super) fn take_in(&self, file: &Path) -> Outcome<PathBuf> {
        let tab = &self.tabs[self.active];
        if tab.preset().is_some() || self.home.holds(file) || tab.named.iter().any(|named| named == file) {
            return Ok(file.to_owned());
        }
        let mut relocation =
            Relocation::new(&self.host, &self.home, &self.registry, &tab.path, &tab.path, Namesakes::Ignore);
        let place = relocation.plan_picked(file);
        if relocation.carry_out()? > 0 {
            notice::tell(&self.ctx, format!("Copied it to {}, where a game can read it.", place.display()));
        }
        Ok(place)
    }

    pub(super) fn paste(&mut self, text: &str) -> Outcome {
        // Files that were copied in a file manager arrive as their paths.
        let files = Vec::from_iter(text.trim().lines().map(Path::new));
        if !files.is_empty() && files.iter().all(|path| path.is_absolute() && self.host.is_file(path)) {
            return files.into_iter().try_for_each(|path| self.open(path));
        }
        match clipboard::parse(text) {
            Ok(Document::Patch(mut part)) => {
                let mut outcome = Ok(());
                paths::change_in_patch(&mut part, &self.registry, |written| {
                    let taken = self.take_in(&paths::beside(&self.tabs[self.active].path, written));
                    paths::text(&taken.map_err(|reason| outcome = Err(reason)).unwrap_or_default())
                });
                outcome?;
                let at = self.view().spot();
                self.tab().paste(*part, at);
            }
            Ok(Document::Preset(_)) => notice::refuse(&self.ctx, "A preset has no nodes to paste."),
            Err(report) if text.contains("Patch(") || text.trim_start().starts_with('"') => {
                return Err(report.to_string());
            }
            Err(_) => return self.import(text.as_bytes(), "pasted"),
        }
        Ok(())
    }

    fn import(&mut self, bytes: &[u8], name: &str) -> Outcome {
        let Imported { patch, losses, .. } =
            import(bytes).map_err(|error| format!("Not imported: {error}"))?;
        self.start_untitled(name, patch);
        if !losses.is_empty() {
            self.dialogs.ask(Question::Remark("Imported, with these differences", losses.join(" ")));
        }
        Ok(())
    }

    pub(super) fn close(&mut self, index: usize) {
        if self.tabs[index].is_edited() {
            self.active = index;
            return self.dialogs.ask(Question::Close(self.tabs[index].id));
        }
        self.discard(index);
    }

    pub(super) fn discard(&mut self, index: usize) {
        let tab = self.tabs.remove(index);
        self.views.remove(&tab.id);
        self.monitor.forget(&tab.path);
        self.active = self.active.saturating_sub(usize::from(index <= self.active));
        if self.tabs.is_empty() {
            self.start_untitled("untitled", Patch::default());
        }
    }

    pub(super) fn quit(&mut self) {
        let edited = self.tabs.iter().position(Tab::is_edited);
        self.dialogs.is_quitting |= edited.is_some();
        match edited {
            Some(index) => self.close(index),
            None => self.leave(),
        }
    }

    /// After a save that closing asked for.
    pub(super) fn go_on_closing(&mut self) {
        if self.dialogs.closing.take() == Some(self.tab().id) {
            self.discard(self.active);
        }
        if self.dialogs.is_quitting {
            self.quit();
        }
    }
}
