//! The panel for finding sounds.

use egui::{Panel, Ui};

use super::library::LibraryPage;
use super::mutations::Mutations;
use super::project::ProjectPage;
use crate::command::{Commands, EditorCommand};
use crate::files::LibraryCue;
use crate::host::SharedHost;
use crate::project::OpenProject;
use crate::tab::Tab;
use crate::theme;

#[derive(Clone, Copy, PartialEq)]
pub enum Page {
    Project,
    Library,
    Mutations,
}

pub struct Sidebar {
    pub is_shown: bool,
    page: Page,
    pub project: ProjectPage,
    library: LibraryPage,
    mutations: Mutations,
}

impl Sidebar {
    pub fn new(ctx: &egui::Context, host: &SharedHost) -> Self {
        Self {
            is_shown: true,
            page: Page::Library,
            project: ProjectPage::default(),
            library: LibraryPage::default(),
            mutations: Mutations::new(ctx, host),
        }
    }

    pub fn is_busy(&self) -> bool {
        self.mutations.is_busy()
    }

    pub fn shows_mutations(&self) -> bool {
        self.is_on(Page::Mutations)
    }

    pub fn is_on(&self, page: Page) -> bool {
        self.is_shown && self.page == page
    }

    pub fn show_page(&mut self, page: Page) {
        self.is_shown = true;
        self.page = page;
    }

    /// Shows a page, and starts on what it is for.
    pub fn turn_to(&mut self, page: Page) {
        self.show_page(page);
        match page {
            Page::Project => self.project.wants_focus = true,
            Page::Library => self.library.wants_focus = true,
            Page::Mutations => self.mutations.shuffle(),
        }
    }

    pub fn show(
        &mut self,
        ui: &mut Ui,
        tab: &Tab,
        commands: &mut Commands,
        cues: &[LibraryCue],
        project: Option<&OpenProject>,
    ) {
        if !self.is_shown {
            return;
        }
        Panel::left("sidebar").frame(theme::panel()).default_size(184.0).size_range(176.0..=420.0).show(
            ui,
            |ui| {
                ui.horizontal(|ui| {
                    ui.spacing_mut().item_spacing.x = 1.0;
                    ui.spacing_mut().button_padding.x = 5.0;
                    ui.selectable_value(&mut self.page, Page::Project, "Files")
                        .on_hover_text("The project's files");
                    for (page, label, command) in [
                        (Page::Library, "Library", EditorCommand::Library),
                        (Page::Mutations, "Mutations", EditorCommand::Mutate),
                    ] {
                        ui.selectable_value(&mut self.page, page, label).on_hover_text(command.tip(ui.ctx()));
                    }
                });
                match self.page {
                    Page::Project => self.project.show(ui, project, commands),
                    Page::Library => self.library.show(ui, commands, cues),
                    Page::Mutations => self.mutations.show(ui, tab, commands),
                }
            },
        );
    }
}
