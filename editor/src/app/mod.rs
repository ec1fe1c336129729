//! The window: its tabs, and the order in which a frame does things.

mod check;
mod commands;
mod context;
mod dialogs;
mod documents;
mod excerpt;
mod export;
mod keys;
mod layout;
mod link;
mod project;
mod recordings;
mod safety;
mod saving;

use std::collections::HashMap;
use std::sync::Arc;

use egui::Ui;
use patchcue::{Audio, Registry};

use dialogs::Dialogs;
use safety::Safety;

use crate::canvas::View;
use crate::command::{Commands, EditorCommand};
use crate::files::EditorHome;
use crate::host::{Host, SharedHost};
use crate::link::GameLink;
use crate::options::{Error, Options};
use crate::panels::{Dock, LinkPanel, Sidebar};
use crate::project::OpenProject;
use crate::sound::Monitor;
use crate::tab::Tab;
use crate::theme;

/// The editor, for a host that runs egui itself. Most callers want [`run`](crate::run).
pub struct Editor {
    ctx: egui::Context,
    host: SharedHost,
    registry: Registry,
    home: EditorHome,
    project: Option<OpenProject>,
    project_watch: Option<project::ProjectWatch>,
    /// Never empty.
    tabs: Vec<Tab>,
    active: usize,
    /// Each tab's canvas, by the tab's id.
    views: HashMap<u64, View>,
    commands: Commands,
    monitor: Monitor,
    sidebar: Sidebar,
    dock: Dock,
    /// The id of the tab that was last in front, and the index of the one that it was heard through.
    heard: Option<(u64, Option<usize>)>,
    dialogs: Dialogs,
    safety: Safety,
    link: GameLink,
    link_panel: LinkPanel,
    title: String,
    was_typing: bool,
}

impl Editor {
    /// An editor that gets its files and runs its jobs through `host`. It plays through `audio`, which
    /// knows the same node kinds.
    pub fn with_host(
        ctx: &egui::Context,
        options: Options,
        audio: Audio,
        host: Arc<dyn Host>,
    ) -> Result<Self, Error> {
        theme::install(ctx);
        let host = SharedHost(host);
        let home = EditorHome::open(&host, options.home.as_deref())
            .map_err(|error| Error(format!("cannot make the editor's folder: {error}")))?;
        let mut editor = Self {
            ctx: ctx.clone(),
            monitor: Monitor::new(ctx, &host, audio),
            link: GameLink::new(ctx, &host, &options.registry),
            link_panel: LinkPanel::default(),
            registry: options.registry,
            project: None,
            project_watch: None,
            tabs: Vec::new(),
            active: 0,
            sidebar: Sidebar::new(ctx, &host),
            dock: Dock::new(ctx, &host),
            heard: None,
            dialogs: Dialogs::default(),
            safety: Safety::new(ctx, &host),
            views: HashMap::new(),
            commands: Commands::default(),
            host,
            home,
            title: String::new(),
            was_typing: false,
        };
        let (folders, files): (Vec<_>, Vec<_>) =
            options.open.iter().partition(|path| editor.project_at(path).is_some());
        for path in &files {
            editor.open_or_start(path).map_err(Error)?;
        }
        editor.recover();
        // After the recovery, since unsaved tabs must follow a rename that the crash cut short.
        let last = editor.last_project().filter(|_| options.open.is_empty());
        if let Some(folder) = folders.last().copied().or(last.as_ref()) {
            let front = editor.active;
            editor.open_project(folder).map_err(Error)?;
            if !files.is_empty() {
                editor.commands.push(EditorCommand::ShowTab(front));
            }
        }
        if editor.tabs.is_empty() {
            editor.open(&editor.home.first_cue()).map_err(Error)?;
        }
        Ok(editor)
    }

    /// The text that saving the front tab, or the mixer if that is in front, would write.
    pub fn text(&self) -> String {
        match self.project.as_ref().filter(|project| project.mixer.is_in_front) {
            Some(project) => project.mixer.text().into(),
            None => self.tabs[self.active].history.now().to_text(&self.registry),
        }
    }

    /// Whether sounds, pictures or files are still being worked on in the background.
    pub fn is_busy(&self) -> bool {
        self.monitor.is_busy()
            || self.sidebar.is_busy()
            || self.dock.is_busy()
            || self.project_watch.as_ref().is_some_and(|watch| watch.is_busy())
            || self.safety.is_busy()
            || self.dialogs.is_busy()
            || self.tabs.iter().any(|tab| tab.matching.is_some())
    }

    fn tab(&mut self) -> &mut Tab {
        &mut self.tabs[self.active]
    }

    fn view(&mut self) -> &mut View {
        self.views.entry(self.tabs[self.active].id).or_default()
    }

    /// Runs one frame. Call it through [`eframe::App`] if closing the window should ask about unsaved work.
    pub fn show(&mut self, ui: &mut Ui) {
        self.read_keys(ui);
        self.show_panels(ui);
        self.show_dialogs();
        self.show_project_dialogs();
        for command in self.commands.take_waiting() {
            if self.dialogs.project.is_changing() {
                self.commands.push(command);
                continue;
            }
            if !matches!(command, EditorCommand::Play | EditorCommand::Hold) {
                self.tab().history.end_gesture();
            }
            if let Err(reason) = self.run(command) {
                self.dialogs.fail(reason);
            }
            ui.ctx().request_repaint();
        }
        if !ui.input(|input| input.pointer.any_down()) && !ui.ctx().text_edit_focused() {
            self.tab().history.end_gesture();
        }
        self.follow_project();
        self.follow_context();
        self.follow_matches();
        self.follow_link();
        self.keep_safe();
        self.monitor.update(&mut self.tabs[self.active]);

        let tab = &self.tabs[self.active];
        let (name, is_edited) = match self.is_mixer_in_front() {
            true => ("Mixer".into(), self.has_unsaved_mixer()),
            false => (tab.title(), tab.is_edited()),
        };
        let project =
            self.project.as_ref().map_or(String::new(), |project| format!(" - {}", project.title()));
        let title = format!("{name}{}{project} - Patchcue", if is_edited { "*" } else { "" });
        if title != self.title {
            self.title = title.clone();
            self.ctx.send_viewport_cmd(egui::ViewportCommand::Title(title));
        }
    }
}

impl eframe::App for Editor {
    /// Unlike `ui`, this also runs while the window is hidden.
    fn logic(&mut self, _: &egui::Context, _: &mut eframe::Frame) {
        self.guard_closing();
    }

    fn on_exit(&mut self, _: Option<&eframe::glow::Context>) {
        self.write_last_drafts();
    }

    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        self.show(ui);
    }
}
