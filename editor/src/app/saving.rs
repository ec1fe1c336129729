//! Saving patches, presets and scenes.

use std::path::Path;
use std::sync::Arc;

use patchcue_graph::{Document, Preset};
use patchcue_tools::edit::{Outcome, params};
use patchcue_tools::files::with_line_endings_of;

use super::Editor;
use super::dialogs::{Purpose, Question};
use crate::files::{self, Namesakes, Relocation, paths};
use crate::notice;

impl Editor {
    pub(super) fn save(&mut self) -> Outcome {
        let tab = &self.tabs[self.active];
        match &tab.on_disk {
            None => self.ask_for_file(Purpose::SaveAs),
            Some(known) if files::read_bytes(&self.host, &tab.path).is_ok_and(|now| now != *known) => {
                self.dialogs.ask(Question::Overwrite(tab.id))
            }
            Some(_) => return self.save_as(&tab.path.clone(), None),
        }
        Ok(())
    }

    /// With no `choice`, it asks for one if that is needed.
    pub(super) fn save_as(&mut self, path: &Path, choice: Option<Namesakes>) -> Outcome {
        let path = paths::absolute(path);
        let tab = &self.tabs[self.active];
        self.check_target(&path, Some(tab.id))?;

        let from = tab.path.clone();
        let mut document = Document::clone(tab.history.now());
        let mut relocation = Relocation::new(
            &self.host,
            &self.home,
            &self.registry,
            &from,
            &path,
            choice.unwrap_or(Namesakes::Ignore),
        );
        relocation.plan(&document);
        if choice.is_none() && !relocation.namesakes.is_empty() {
            let names = Vec::from_iter(relocation.namesakes.iter().map(|file| paths::relative(&path, file)));
            let text = format!(
                "The folder has {}, with another sound than the library's. The patch can use that, or get a copy \
                 of the library's and sound as it does now.",
                names.join(" and ")
            );
            self.dialogs.ask(Question::Parts { tab: tab.id, path: path.clone(), text });
            return Ok(());
        }
        relocation.apply(&mut document, &from);
        let text = with_line_endings_of(
            tab.on_disk.as_deref().unwrap_or_default(),
            &document.to_text(&self.registry),
        );
        // What could not be opened again must not replace what can.
        files::parse(text.as_bytes(), &path)?;
        let copied = relocation.carry_out()?;
        files::write(&self.host, &path, text.as_bytes())?;

        let has_new_paths = from != path || document != **tab.history.now();

        // An open subpatch follows its copy, or saving it would no longer reach this patch.
        for (index, tab) in self.tabs.iter_mut().enumerate() {
            let copy = relocation.copy_of(&tab.path).filter(|_| self.home.holds(&tab.path));
            let own = Some(&path).filter(|_| has_new_paths);
            let Some(to) = (if index == self.active { own } else { copy }) else { continue };
            let from = std::mem::replace(&mut tab.path, to.clone());
            tab.history.rewrite(|document| relocation.apply(document, &from));
            relocation.apply(Arc::make_mut(&mut tab.saved), &from);
            tab.on_disk = files::read_bytes(&self.host, to).ok();
            tab.reread_others();
            if from != *to {
                self.monitor.forget(&from);
                self.monitor.scene.follow(&from, to);
            }
        }
        let tab = &mut self.tabs[self.active];

        tab.saved = tab.history.now().clone();
        tab.on_disk = Some(text.into_bytes());
        tab.is_only_copy = false;
        tab.audition.hears_saved = false;
        tab.history.end_gesture();
        if !self.home.holds(&path) {
            self.home.note_recent(&path);
        }
        let copies = if copied > 0 { ", and beside it a copy of what it uses" } else { "" };
        match self.tabs[self.active].context.parts.first() {
            Some(part) => {
                let name = part.path.file_stem().unwrap_or_default().to_string_lossy();
                notice::refuse(
                    &self.ctx,
                    format!(
                        "Saved, but a game will not hear your edits to “{name}” until you save that too."
                    ),
                );
            }
            None => notice::tell(&self.ctx, format!("Saved {}{copies}", path.display())),
        }
        self.go_on_closing();
        Ok(())
    }

    fn check_target(&self, path: &Path, own: Option<u64>) -> Outcome {
        if self.home.is_library(path) {
            return Err("The library is restored on each start. Save in a folder of your own.".into());
        }
        let tab = &self.tabs[self.active];
        // A patch's own file is safe to write. Any other may be one of those below, by another spelling or a link.
        let is_same = |other: &Path| other == path || tab.path != path && self.host.is_same_file(other, path);
        let made_from = files::made_from(&self.host, &tab.path, Some(tab.history.now()), &self.registry);
        if made_from.iter().skip(1).any(|used| is_same(used)) {
            return Err(format!(
                "This sound is made from {}, so nothing can take that file's place.",
                path.display()
            ));
        }
        match self.tabs.iter().any(|tab| is_same(&tab.path) && Some(tab.id) != own) {
            true => {
                Err(format!("{} is open in a tab. Close that first, or pick another name.", path.display()))
            }
            false => Ok(()),
        }
    }

    pub(super) fn save_scene(&self, path: &Path) -> Outcome {
        self.check_target(&paths::absolute(path), None)?;
        self.monitor.scene.save(path, &self.home)
    }

    /// Saves the parameters as the Game panel has them.
    pub(super) fn save_preset(&mut self, path: &Path) -> Outcome {
        let path = paths::absolute(path);
        let tab = &self.tabs[self.active];
        self.check_target(&path, None)?;
        let moved = tab.patch.params.iter().filter_map(|(name, param)| {
            let value = *tab.audition.params.get(name)?;
            Some((name.clone(), params::written(param, value)))
        });
        let document = Document::Preset(Preset {
            parent: paths::relative(&path, &tab.path),
            params: moved.collect(),
            ..Preset::default()
        });
        if self.home.holds(&tab.path) || tab.is_edited() {
            return Err("A preset follows its parent's file. Save the patch first.".into());
        }
        files::write(&self.host, &path, document.to_text(&self.registry).as_bytes())?;
        self.tab().reread_others();
        notice::tell(&self.ctx, format!("Saved {}", path.display()));
        Ok(())
    }
}
