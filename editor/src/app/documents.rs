//! Opening, saving and closing tabs.

use std::path::Path;
use std::sync::Arc;

use patchcue_graph::{Document, Patch, Preset, Value};
use patchcue_tools::import::{Imported, import};

use super::Editor;
use super::dialogs::{Purpose, Question};
use crate::edit::{Outcome, clipboard, unique};
use crate::files::{self, Relocation, paths};
use crate::notice;
use crate::tab::Tab;

pub const AUDIO_EXTENSIONS: [&str; 5] = ["wav", "flac", "ogg", "oga", "mp3"];

impl Editor {
    pub(super) fn add_tab(&mut self, path: &Path, document: Document, on_disk: Option<Vec<u8>>) {
        self.tabs.push(Tab::new(&self.ctx, &self.registry, path.to_owned(), document, on_disk));
        self.active = self.tabs.len() - 1;
    }

    /// A patch with no file yet. Unless it is empty, it counts as unsaved work.
    pub(super) fn start_untitled(&mut self, name: &str, patch: Patch) {
        let name = unique(name, |name| self.tabs.iter().any(|tab| tab.title() == name));
        self.add_tab(&self.home.unsaved(&name), Document::Patch(Box::new(patch)), None);
        self.tab().saved = Arc::new(Document::Patch(Box::default()));
    }

    pub(super) fn open_or_start(&mut self, path: &Path) -> Outcome {
        let path = paths::absolute(path);
        if !path.exists() && has_extension(&path, &["ron"]) {
            self.add_tab(&path, Document::Patch(Box::default()), Some(Vec::new()));
            notice::tell(&self.ctx, format!("{} does not exist yet. Saving will make it.", path.display()));
            return Ok(());
        }
        if has_extension(&path, &AUDIO_EXTENSIONS) {
            self.start_untitled("untitled", Patch::default());
        }
        self.open(&path)
    }

    /// Opens a patch or preset, granulates an audio file, or imports another tool's sound.
    pub(super) fn open(&mut self, path: &Path) -> Outcome {
        let path = paths::absolute(path);
        if let Some(index) = self.tabs.iter().position(|tab| tab.path == path) {
            self.active = index;
        } else if has_extension(&path, &AUDIO_EXTENSIONS) {
            self.tab().granulate(&path);
        } else if has_extension(&path, &["ron"]) {
            let (document, bytes) = files::read(&path)?;
            let is_the_users = !self.home.holds(&path);
            self.add_tab(&path, document, (!self.home.is_library(&path)).then_some(bytes));
            if is_the_users {
                self.home.note_recent(&path);
            }
        } else {
            self.import(&files::read_bytes(&path)?, &path.file_stem().unwrap_or_default().to_string_lossy())?;
        }
        Ok(())
    }

    pub(super) fn paste(&mut self, text: &str) -> Outcome {
        match clipboard::parse(text) {
            Ok(Document::Patch(part)) => {
                let at = self.tab().view.spot();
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

    pub(super) fn save(&mut self) -> Outcome {
        let tab = &self.tabs[self.active];
        match &tab.on_disk {
            None => self.ask_for_file(Purpose::SaveAs),
            Some(known) if files::read_bytes(&tab.path).is_ok_and(|now| now != *known) => {
                self.dialogs.ask(Question::Overwrite(tab.id))
            }
            Some(_) => return self.save_as(&tab.path.clone()),
        }
        Ok(())
    }

    pub(super) fn save_as(&mut self, path: &Path) -> Outcome {
        let (path, tab) = (paths::absolute(path), &self.tabs[self.active]);
        self.check_target(&path, Some(tab.id))?;

        let (from, mut document) = (tab.path.clone(), Document::clone(tab.history.now()));
        let relocation = Relocation::prepare(&self.home, &self.registry, &document, &from, &path)?;
        relocation.apply(&mut document, &from);
        let mut text = document.to_text(&self.registry);
        if tab.on_disk.as_ref().is_some_and(|bytes| bytes.contains(&b'\r')) {
            text = text.replace('\n', "\r\n");
        }
        // What could not be opened again must not replace what can.
        files::parse(text.as_bytes(), &path)?;
        files::write(&path, text.as_bytes())?;

        // An open subpatch follows its copy, or saving it would no longer reach this patch.
        for (index, tab) in self.tabs.iter_mut().enumerate() {
            let copy = if index == self.active { Some(&path) } else { relocation.copies.get(&tab.path) };
            let Some(to) = copy.filter(|to| **to != tab.path) else { continue };
            let from = std::mem::replace(&mut tab.path, to.clone());
            tab.history.rewrite(|document| relocation.apply(document, &from));
            relocation.apply(Arc::make_mut(&mut tab.saved), &from);
            tab.on_disk = files::read_bytes(to).ok();
            tab.reread_others();
            self.sound.forget(&from);
            self.sound.scene.follow(&from, to);
        }
        let tab = &mut self.tabs[self.active];

        (tab.saved, tab.on_disk) = (tab.history.now().clone(), Some(text.into_bytes()));
        (tab.is_only_copy, tab.rehearsal.hears_saved) = (false, false);
        tab.history.end_gesture();
        if !self.home.holds(&path) {
            self.home.note_recent(&path);
        }
        notice::tell(&self.ctx, format!("Saved {}", path.display()));
        self.go_on_closing();
        Ok(())
    }

    fn check_target(&self, path: &Path, own: Option<u64>) -> Outcome {
        if self.home.is_library(path) {
            return Err("The library is restored on each start. Save in a folder of your own.".into());
        }
        let tab = &self.tabs[self.active];
        if tab.path != path && tab.uses.iter().any(|used| used == path) {
            return Err(format!(
                "This sound is made from {}, so nothing can take that file's place.",
                path.display()
            ));
        }
        match self.tabs.iter().any(|tab| tab.path == path && Some(tab.id) != own) {
            true => {
                Err(format!("{} is open in a tab. Close that first, or pick another name.", path.display()))
            }
            false => Ok(()),
        }
    }

    pub(super) fn save_scene(&self, path: &Path) -> Outcome {
        self.check_target(&paths::absolute(path), None)?;
        self.sound.scene.save(path, &self.home)
    }

    /// Saves the parameters as the Game panel has them.
    pub(super) fn save_preset(&mut self, path: &Path) -> Outcome {
        let (path, tab) = (paths::absolute(path), &self.tabs[self.active]);
        self.check_target(&path, None)?;
        let moved = tab.patch.params.iter().filter_map(|(name, param)| {
            let value = *tab.rehearsal.params.get(name)?;
            Some((
                name.clone(),
                param.choices.get(value as usize).cloned().map_or(Value::Number(value), Value::Text),
            ))
        });
        let document = Document::Preset(Preset {
            parent: paths::relative(&path, &tab.path),
            params: moved.collect(),
            ..Preset::default()
        });
        if self.home.holds(&tab.path) || tab.is_edited() {
            return Err("A preset follows its parent's file. Save the patch first.".into());
        }
        files::write(&path, document.to_text(&self.registry).as_bytes())?;
        self.tab().reread_others();
        notice::tell(&self.ctx, format!("Saved {}", path.display()));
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
        self.sound.forget(&self.tabs.remove(index).path);
        self.active = self.active.saturating_sub(usize::from(index <= self.active));
        if self.tabs.is_empty() {
            self.start_untitled("untitled", Patch::default());
        }
    }

    pub(super) fn quit(&mut self) {
        let edited = self.tabs.iter().position(Tab::is_edited);
        self.dialogs.is_quitting = edited.is_some();
        match edited {
            Some(index) => self.close(index),
            None => self.leave(),
        }
    }

    /// After a save that closing asked for.
    fn go_on_closing(&mut self) {
        if self.dialogs.closing.take() == Some(self.tab().id) {
            self.discard(self.active);
        }
        if self.dialogs.is_quitting {
            self.quit();
        }
    }
}

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension()
        .is_some_and(|extension| extensions.iter().any(|known| extension.eq_ignore_ascii_case(known)))
}
