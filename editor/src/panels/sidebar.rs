//! The panel for finding sounds.

use egui::{Panel, Ui};

use super::library::LibraryPage;
use super::mutations::Mutations;
use crate::command::{Commands, EditorCommand};
use crate::files::LibraryCue;
use crate::host::SharedHost;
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
    library: LibraryPage,
    mutations: Mutations,
}

impl Sidebar {
    pub fn new(ctx: &egui::Context, host: &SharedHost) -> Self {
        Self {
            is_shown: true,
            page: Page::Library,
            library: LibraryPage::default(),
            mutations: Mutations::new(ctx, host),
        }
    }

    pub fn is_busy(&self) -> bool {
        self.mutations.is_busy()
    }

    pub fn shows_mutations(&self) -> bool {
        self.is_shown && self.page == Page::Mutations
    }

    pub fn turn_to(&mut self, page: Page) {
        self.is_shown = true;
        self.page = page;
        match page {
            Page::Library => self.library.wants_focus = true,
            Page::Mutations => self.mutations.shuffle(),
        }
    }

    pub fn show(&mut self, ui: &mut Ui, tab: &Tab, commands: &mut Commands, cues: &[LibraryCue]) {
        if !self.is_shown {
            return;
        }
        Panel::left("sidebar").frame(theme::panel()).default_size(184.0).size_range(170.0..=420.0).show(
            ui,
            |ui| {
                ui.horizontal(|ui| {
                    for (page, label, command) in [
                        (Page::Library, "Library", EditorCommand::Library),
                        (Page::Mutations, "Mutations", EditorCommand::Mutate),
                    ] {
                        ui.selectable_value(&mut self.page, page, label).on_hover_text(command.tip(ui.ctx()));
                    }
                });
                match self.page {
                    Page::Library => self.library.show(ui, commands, cues),
                    Page::Mutations => self.mutations.show(ui, tab, commands),
                }
            },
        );
    }
}
