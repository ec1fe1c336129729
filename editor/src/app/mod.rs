//! The window: its tabs, and the order in which a frame does things.

mod commands;
mod dialogs;
mod documents;
mod keys;
mod safety;
mod saving;

use egui::{CentralPanel, Frame, Panel, ScrollArea, Ui};
use patchcue::{Audio, Registry};

use dialogs::Dialogs;
use safety::Safety;

use crate::command::Command;
use crate::files::Home;
use crate::panels::{self, Sidebar};
use crate::sound::Sound;
use crate::tab::Tab;
use crate::{Error, Options, canvas, inspector, theme};

/// The editor, for a host that runs egui itself. Most callers want [`run`](crate::run).
pub struct Editor {
    ctx: egui::Context,
    registry: Registry,
    home: Home,
    /// Never empty.
    tabs: Vec<Tab>,
    active: usize,
    sound: Sound,
    sidebar: Sidebar,
    dialogs: Dialogs,
    safety: Safety,
    title: String,
    was_typing: bool,
}

impl Editor {
    /// An editor that plays on the sound device.
    pub fn new(ctx: &egui::Context, options: Options) -> Result<Self, Error> {
        let audio = crate::sound::device(&options.registry).map_err(Error)?;
        Self::with_audio(ctx, options, audio)
    }

    /// An editor that plays through `audio`, which knows the same node kinds.
    pub fn with_audio(ctx: &egui::Context, options: Options, audio: Audio) -> Result<Self, Error> {
        theme::install(ctx);
        let home = Home::open(options.home)
            .map_err(|error| Error(format!("cannot make the editor's folder: {error}")))?;
        let mut editor = Self {
            ctx: ctx.clone(),
            sound: Sound::new(ctx, audio),
            registry: options.registry,
            tabs: Vec::new(),
            active: 0,
            sidebar: Sidebar::new(ctx),
            dialogs: Dialogs::default(),
            safety: Safety::new(ctx),
            home,
            title: String::new(),
            was_typing: false,
        };
        for path in &options.open {
            editor.open_or_start(path).map_err(Error)?;
        }
        editor.recover();
        if editor.tabs.is_empty() {
            editor.open(&editor.home.first_cue()).map_err(Error)?;
        }
        Ok(editor)
    }

    /// The text that saving the front tab would write.
    pub fn text(&self) -> String {
        self.tabs[self.active].history.now().to_text(&self.registry)
    }

    /// Whether sounds, pictures or files are still being worked on in the background.
    pub fn is_busy(&self) -> bool {
        self.sound.is_busy() || self.sidebar.is_busy() || self.safety.is_busy() || self.dialogs.is_busy()
    }

    fn tab(&mut self) -> &mut Tab {
        &mut self.tabs[self.active]
    }

    /// Runs one frame. Call it through [`eframe::App`] if closing the window should ask about unsaved work.
    pub fn show(&mut self, ui: &mut Ui) {
        self.read_keys(ui);
        self.show_panels(ui);
        self.show_dialogs();
        for command in std::mem::take(&mut self.tab().commands) {
            if !matches!(command, Command::Play | Command::Hold) {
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
        self.keep_safe();
        self.sound.update(&mut self.tabs[self.active]);

        let tab = &self.tabs[self.active];
        let title = format!("{}{} - Patchcue", tab.title(), if tab.is_edited() { "*" } else { "" });
        if title != self.title {
            self.title = title.clone();
            self.ctx.send_viewport_cmd(egui::ViewportCommand::Title(title));
        }
    }

    fn show_panels(&mut self, ui: &mut Ui) {
        let bar = theme::panel().inner_margin(egui::Margin::symmetric(8, 4));
        Panel::top("menu").frame(bar).show(ui, |ui| {
            egui::MenuBar::new().ui(ui, |ui| {
                panels::menu::bar(
                    ui,
                    &mut self.tabs[self.active],
                    &self.home.recent,
                    &self.sound,
                    &self.sidebar,
                );
                ui.add_space(12.0);
                panels::tabs::show(ui, &mut self.tabs, self.active);
            });
        });
        let tab = &mut self.tabs[self.active];
        Panel::bottom("status")
            .frame(bar.inner_margin(egui::Margin::symmetric(10, 1)))
            .show(ui, |ui| panels::status::show(ui, tab, &self.sound));
        Panel::right("inspector")
            .frame(Frame::new().fill(theme::PANEL))
            .default_size(288.0)
            .size_range(260.0..=520.0)
            .show(ui, |ui| {
                Panel::bottom("game")
                    .frame(theme::panel())
                    .resizable(true)
                    .default_size(178.0)
                    .size_range(60.0..=420.0)
                    .show(ui, |ui| {
                        ScrollArea::vertical()
                            .auto_shrink(false)
                            .show(ui, |ui| panels::game::show(ui, tab, &mut self.sound));
                    });
                ScrollArea::vertical().id_salt((tab.id, tab.only_selected())).auto_shrink(false).show(
                    ui,
                    |ui| {
                        theme::panel().show(ui, |ui| inspector::show(ui, tab));
                    },
                );
            });
        self.sidebar.show(ui, tab, &self.home.library, &mut self.sound);
        Panel::bottom("scope")
            .frame(theme::panel())
            .resizable(true)
            .default_size(178.0)
            .size_range(90.0..=520.0)
            .show(ui, |ui| {
                panels::transport::show(ui, tab, &mut self.sound);
                panels::scope::show(ui, tab, self.sound.playhead(tab));
            });
        CentralPanel::no_frame().show(ui, |ui| canvas::show(ui, tab));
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
