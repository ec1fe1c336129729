//! The panel for finding sounds.

use egui::{Panel, Ui};

use super::library::Library;
use super::mutations::Mutations;
use crate::command::Command;
use crate::files::LibraryCue;
use crate::sound::Sound;
use crate::tab::Tab;
use crate::theme;

#[derive(Clone, Copy, PartialEq)]
pub enum Page {
    Library,
    Mutations,
}

pub struct Sidebar {
    pub is_shown: bool,
    page: Page,
    library: Library,
    mutations: Mutations,
}

impl Sidebar {
    pub fn new(ctx: &egui::Context) -> Self {
        Self {
            is_shown: true,
            page: Page::Library,
            library: Library::default(),
            mutations: Mutations::new(ctx),
        }
    }

    pub fn is_busy(&self) -> bool {
        self.mutations.is_busy()
    }

    pub fn turn_to(&mut self, page: Page) {
        (self.is_shown, self.page) = (true, page);
        match page {
            Page::Library => self.library.wants_focus = true,
            Page::Mutations => self.mutations.shuffle(),
        }
    }

    pub fn show(&mut self, ui: &mut Ui, tab: &mut Tab, cues: &[LibraryCue], sound: &mut Sound) {
        tab.shows_locks = self.is_shown && self.page == Page::Mutations;
        if !self.is_shown {
            return;
        }
        Panel::left("sidebar").frame(theme::panel()).default_size(184.0).size_range(170.0..=420.0).show(
            ui,
            |ui| {
                ui.horizontal(|ui| {
                    for (page, label, command) in [
                        (Page::Library, "Library", Command::Library),
                        (Page::Mutations, "Mutations", Command::Mutate),
                    ] {
                        ui.selectable_value(&mut self.page, page, label).on_hover_text(command.tip(ui.ctx()));
                    }
                });
                match self.page {
                    Page::Library => self.library.show(ui, tab, cues, sound),
                    Page::Mutations => self.mutations.show(ui, tab, sound),
                }
            },
        );
    }
}
