//! Keeping work safe from crashes, and from other programs that write the same files.

use std::sync::{Arc, Weak};

use egui::ViewportCommand;
use patchcue_graph::Document;
use patchcue_tools::edit::Outcome;

use super::Editor;
use super::dialogs::Question;
use crate::command::EditorCommand;
use crate::files;
use crate::files::recovery::{self, Recovery, UnsavedTab};
use crate::host::{FileWatcher, SharedHost};
use crate::notice;
use crate::tab::Tab;
use crate::worker::Worker;

/// The least time between two writes of the drafts, in seconds.
const DRAFT_INTERVAL: f64 = 0.3;
const RETRY_INTERVAL: f64 = 10.0;

pub struct Safety {
    watch: Box<dyn FileWatcher>,
    recovery: Option<Recovery>,
    writer: Worker<Outcome>,
    /// The documents in the last drafts.
    drafted: Vec<Weak<Document>>,
    drafted_at: f64,
    may_quit: bool,
}

impl Safety {
    pub fn new(ctx: &egui::Context, host: &SharedHost) -> Self {
        Self {
            watch: host.watcher(ctx),
            recovery: None,
            writer: Worker::new(ctx, host),
            drafted: Vec::new(),
            drafted_at: f64::MIN,
            may_quit: false,
        }
    }

    pub fn is_busy(&self) -> bool {
        self.writer.is_busy()
    }
}

impl Editor {
    /// Opens what a crash left unsaved.
    pub(super) fn recover(&mut self) {
        let (recovery, drafts) = match Recovery::start(&self.host, &self.home.root) {
            Ok(started) => started,
            Err(cause) => {
                return notice::refuse(&self.ctx, format!("Unsaved work will not survive a crash: {cause}"));
            }
        };
        if !self.home.is_lasting {
            notice::refuse(
                &self.ctx,
                "Unsaved work will not survive a crash: your data folder cannot be written.",
            );
        }
        self.safety.recovery = Some(recovery);
        for UnsavedTab { path, text, saved, has_file } in drafts {
            let Ok(edited) = files::parse(text.as_bytes(), &path) else { continue };
            let before =
                files::parse(saved.as_bytes(), &path).unwrap_or_else(|_| Document::Patch(Box::default()));
            // If the file has changed since, its bytes are not known, and saving will ask.
            let known = files::read(&self.host, &path)
                .ok()
                .filter(|(now, _)| now.to_text(&self.registry) == saved)
                .map(|(_, bytes)| bytes);
            self.tabs.retain(|tab| tab.path != path || tab.is_edited());
            self.add_tab(&path, before, has_file.then(|| known.unwrap_or_default()));
            self.tab().replace("Recover", edited);
            self.tab().history.end_gesture();
            self.tab().is_only_copy = text == saved;
            notice::tell(&self.ctx, "The editor did not close properly. Your unsaved work is back.");
        }
    }

    pub(super) fn keep_safe(&mut self) {
        if !self.dialogs.project.is_changing() {
            self.follow_the_disk();
        }
        if let Some(Err(cause)) = self.safety.writer.take() {
            // To be tried again.
            self.safety.drafted = Vec::new();
            self.safety.drafted_at = self.ctx.input(|input| input.time) + RETRY_INTERVAL;
            notice::refuse(&self.ctx, format!("Unsaved work will not survive a crash: {cause}"));
        }
        let edited: Vec<_> = self.tabs.iter().filter(|tab| tab.is_edited()).collect();
        let documents = edited.iter().map(|tab| tab.history.now());
        let safety = &mut self.safety;
        let now = self.ctx.input(|input| input.time);
        let Some(file) = safety.recovery.as_ref().map(Recovery::file) else { return };
        if documents.clone().map(Arc::as_ptr).eq(safety.drafted.iter().map(Weak::as_ptr)) {
            return;
        }
        if now < safety.drafted_at + DRAFT_INTERVAL {
            return self.ctx.request_repaint_after_secs(DRAFT_INTERVAL as f32);
        }
        safety.drafted = documents.map(Arc::downgrade).collect();
        safety.drafted_at = now;
        let parts: Vec<_> = edited
            .iter()
            .map(|tab| {
                (tab.path.clone(), tab.history.now().clone(), tab.saved.clone(), tab.on_disk.is_some())
            })
            .collect();
        let registry = self.registry.clone();
        let host = self.host.clone();
        safety.writer.start(move || {
            let drafts = parts.into_iter().map(|(path, now, saved, has_file)| UnsavedTab {
                path,
                text: now.to_text(&registry),
                saved: saved.to_text(&registry),
                has_file,
            });
            recovery::keep(&host, &file, &Vec::from_iter(drafts))
        });
    }

    fn follow_the_disk(&mut self) {
        let changed = self.safety.watch.changed();
        for index in 0..self.tabs.len() {
            let tab = &mut self.tabs[index];
            for file in tab.uses.iter().chain([&tab.path]) {
                self.safety.watch.add(file);
            }
            if tab.uses.iter().any(|file| *file != tab.path && changed.contains(file)) {
                tab.reread_others();
            }
            let Some(known) = tab.on_disk.as_ref().filter(|_| changed.contains(&tab.path)) else { continue };
            match files::read_bytes(&self.host, &tab.path) {
                Ok(now) if now == *known => tab.is_only_copy = false,
                Ok(_) if tab.saved != *tab.history.now() => self.dialogs.ask(Question::Reload(tab.id)),
                Ok(_) => self.reload(index),
                Err(_) => {
                    tab.is_only_copy = true;
                    notice::refuse(
                        &self.ctx,
                        format!("{} is gone from the disk. Save to bring it back.", tab.path.display()),
                    );
                }
            }
        }
    }

    /// It is a step like any other, so that undo brings back what was here.
    pub(super) fn reload(&mut self, index: usize) {
        let tab = &mut self.tabs[index];
        match files::read(&self.host, &tab.path) {
            Ok((document, bytes)) => {
                tab.history.end_gesture();
                tab.history.record("Reload", document);
                tab.is_only_copy = false;
                tab.audition.hears_saved = false;
                tab.refresh();
                tab.saved = tab.history.now().clone();
                tab.on_disk = Some(bytes);
                notice::tell(&self.ctx, format!("{} changed on disk, and was reloaded.", tab.title()));
            }
            Err(cause) => {
                tab.is_only_copy = true;
                notice::refuse(
                    &self.ctx,
                    format!("Not reloaded: {}", cause.lines().next().unwrap_or_default()),
                );
            }
        }
    }

    /// Turns a request to close the window into a question, which it must be in view to ask.
    pub(super) fn guard_closing(&mut self) {
        if self.ctx.input(|input| input.viewport().close_requested()) && !self.safety.may_quit {
            if !self.tabs.iter().any(Tab::is_edited)
                && !self.has_unsaved_mixer()
                && !self.dialogs.project.is_changing()
            {
                return self.leave();
            }
            for command in
                [ViewportCommand::CancelClose, ViewportCommand::Minimized(false), ViewportCommand::Focus]
            {
                self.ctx.send_viewport_cmd(command);
            }
            self.commands.push(EditorCommand::Quit);
        }
    }

    /// For an exit that could not be refused, such as a log-out.
    pub(super) fn write_last_drafts(&mut self) {
        self.safety.drafted_at = f64::MIN;
        self.keep_safe();
        self.safety.writer.wait();
        self.flush_session();
    }

    /// Closes the window. Nothing is unsaved by now.
    pub(super) fn leave(&mut self) {
        self.finish_session();
        self.safety.writer.wait();
        if let Some(recovery) = self.safety.recovery.take() {
            recovery.discard();
        }
        self.safety.may_quit = true;
        self.monitor.stop();
        self.dialogs.export.abandon();
        self.ctx.send_viewport_cmd(ViewportCommand::Close);
    }
}
