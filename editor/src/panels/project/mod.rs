//! The project's files: click to hear, double-click to open, and drag onto a folder to move.

mod details;
mod findings;
mod row;

use std::collections::BTreeSet;
use std::sync::Arc;

use egui::{Key, Modifiers, Panel, Rect, Response, ScrollArea, Sense, TextEdit, Ui, WidgetType, vec2};
use indexmap::IndexSet;
use patchcue_tools::project::{Entry, EntryKind, Index, Move, Operation, join, rest_below, split};

pub use findings::findings;
use row::Row;
pub use row::paint_icon;

use crate::command::{Commands, EditorCommand, ProjectCommand};
use crate::project::OpenProject;
use crate::{search, theme, widgets};

/// A project with more files than this starts with its folders closed.
const FEW_FILES: usize = 40;

/// The files and folders that are being dragged.
pub struct DraggedFiles(pub Vec<String>);

#[derive(Default)]
pub struct ProjectPage {
    pub wants_focus: bool,
    /// It was the last to be clicked, so keys such as F2 are meant for it.
    pub has_keys: bool,
    /// Nothing, until the project's size is known.
    pub closed: Option<BTreeSet<String>>,
    query: String,
    /// The last is the one that a click with Shift reaches from.
    selected: IndexSet<String>,
    rows: Arc<Vec<Row>>,
    /// What the rows were made from.
    listed: Option<(Arc<Index>, String)>,
    reveals_selection: bool,
}

impl ProjectPage {
    /// What is selected, less all that is within a selected folder.
    pub fn selection(&self) -> Vec<String> {
        let is_within =
            |path: &str| path.match_indices('/').any(|(end, _)| self.selected.contains(&path[..end]));
        self.selected.iter().filter(|path| !is_within(path)).cloned().collect()
    }

    pub fn select_all(&mut self) {
        self.selected = self.rows.iter().map(|row| row.path.clone()).collect();
    }

    /// Keeps up with files and folders that have moved.
    pub fn follow(&mut self, moved: impl Fn(&str) -> Option<String>) {
        let follow = |path: &String| moved(path).unwrap_or_else(|| path.clone());
        self.reveals_selection = self.selected.iter().any(|path| moved(path).is_some());
        self.selected = self.selected.iter().map(follow).collect();
        self.closed = self.closed.as_ref().map(|closed| closed.iter().map(follow).collect());
    }

    pub fn show(&mut self, ui: &mut Ui, project: Option<&OpenProject>, commands: &mut Commands) {
        let Some(project) = project else { return invite(ui, commands) };
        let is_covered =
            egui::Popup::is_any_open(ui.ctx()) || ui.memory(|memory| memory.top_modal_layer().is_some());
        if !is_covered && (ui.input(|input| input.pointer.any_pressed()) || ui.ctx().text_edit_focused()) {
            self.has_keys = ui.rect_contains_pointer(ui.max_rect()) && !ui.ctx().text_edit_focused();
        }
        let hint = format!("Search {}", project.title());
        let search =
            ui.add(TextEdit::singleline(&mut self.query).hint_text(hint).desired_width(f32::INFINITY));
        let search = widgets::name(search, WidgetType::TextEdit, "Search the project");
        if std::mem::take(&mut self.wants_focus) {
            search.request_focus();
        }
        self.list(project);
        self.read_keys(ui, &search, project, commands);

        let frame = egui::Frame::new().inner_margin(egui::Margin { top: 4, ..Default::default() });
        Panel::bottom("project actions").frame(frame).resizable(false).show(ui, |ui| actions(ui, commands));
        // It is always there, so that selecting a file does not move the rows under a double click.
        let height = (0.3 * ui.available_height()).min(220.0);
        Panel::bottom("project details").frame(frame).exact_size(height).resizable(false).show(ui, |ui| {
            let details = |ui: &mut Ui| details::show(ui, project, &self.selected, commands);
            ScrollArea::vertical().auto_shrink(false).show(ui, details);
        });
        self.show_rows(ui, project, commands);
    }

    /// Makes the rows again, if they are out of date.
    fn list(&mut self, project: &OpenProject) {
        let index = &project.index;
        if project.is_opening {
            return;
        }
        let all_closed =
            || index.folders().iter().filter(|_| index.entries().len() > FEW_FILES).cloned().collect();
        let closed = self.closed.get_or_insert_with(all_closed);
        for path in self.selected.iter().filter(|_| self.reveals_selection) {
            for (end, _) in path.match_indices('/') {
                if closed.remove(&path[..end]) {
                    self.listed = None;
                }
            }
        }
        let query = self.query.trim();
        if self.listed.as_ref().is_some_and(|(known, asked)| Arc::ptr_eq(known, index) && asked == query) {
            return;
        }
        self.listed = Some((index.clone(), query.into()));
        self.selected.retain(|path| index.get(path).is_some() || index.folders().contains(path));
        let texts = |entry: &&Arc<Entry>| {
            let (folder, name) = split(entry.name());
            let name = if query.contains('/') { entry.name() } else { name };
            (name.to_owned(), format!("{folder} {} {}", entry.about, project.bus_of(entry).0))
        };
        self.rows = Arc::new(match query {
            "" => row::tree(index, closed),
            _ => search::best_first(query, index.entries(), texts).into_iter().map(Row::found).collect(),
        });
    }

    fn place(&self) -> Option<usize> {
        let last = self.selected.last()?;
        self.rows.iter().position(|row| row.path == *last)
    }

    fn read_keys(&mut self, ui: &Ui, search: &Response, project: &OpenProject, commands: &mut Commands) {
        let is_free = ui.memory(|memory| memory.focused().is_none() && memory.top_modal_layer().is_none());
        let is_in_list = self.has_keys && is_free && !egui::Popup::is_any_open(ui.ctx());
        if !(is_in_list || search.has_focus() || search.lost_focus()) {
            return;
        }
        let pressed = |key| ui.input_mut(|input| input.consume_key(Modifiers::NONE, key));
        let rows = self.rows.clone();
        let place = self.place();
        let stepped = match place {
            Some(place) if pressed(Key::ArrowUp) => place.checked_sub(1),
            _ => pressed(Key::ArrowDown).then(|| place.map_or(0, |place| place + 1)),
        };
        if let Some(row) = stepped.and_then(|place| rows.get(place)) {
            self.selected = [row.path.clone()].into();
            self.reveals_selection = true;
            hear(row, project, commands);
        }
        let Some(row) = rows.get(place.unwrap_or(0)) else { return };
        let turns = if self.is_closed(&row.path) { Key::ArrowRight } else { Key::ArrowLeft };
        if pressed(Key::Enter) || is_in_list && row.entry.is_none() && pressed(turns) {
            self.open(row, project, commands);
        }
    }

    fn is_closed(&self, folder: &str) -> bool {
        self.closed.as_ref().is_some_and(|closed| closed.contains(folder))
    }

    /// Opens a file, or opens or closes a folder.
    fn open(&mut self, row: &Row, project: &OpenProject, commands: &mut Commands) {
        if row.entry.is_some() {
            self.has_keys = false;
            return commands.project(ProjectCommand::Open(project.index.locate(&row.path), None));
        }
        let closed = self.closed.get_or_insert_default();
        if !closed.remove(&row.path) {
            closed.insert(row.path.clone());
        }
        self.listed = None;
    }

    fn show_rows(&mut self, ui: &mut Ui, project: &OpenProject, commands: &mut Commands) {
        let rows = self.rows.clone();
        if rows.is_empty() {
            let why = match () {
                () if project.is_opening => "Reading the folder…",
                () if self.query.trim().is_empty() => {
                    "It is empty. Save a cue in this folder, and it shows here."
                }
                () => "Nothing matches.",
            };
            return widgets::hint(ui, why);
        }
        // The room below the rows stands for the project's own folder.
        let whole = ui.interact(ui.available_rect_before_wrap(), ui.id().with("root"), Sense::hover());
        let whole = widgets::name(whole, WidgetType::Other, "Project files");
        let revealed = std::mem::take(&mut self.reveals_selection).then(|| self.place()).flatten();
        ui.spacing_mut().item_spacing.y = 0.0;
        ScrollArea::vertical().auto_shrink(false).show_rows(ui, theme::ROW, rows.len(), |ui, shown| {
            if let Some(place) = revealed {
                let top = ui.cursor().min + vec2(0.0, theme::ROW * (place as f32 - shown.start as f32));
                ui.scroll_to_rect(Rect::from_min_size(top, vec2(1.0, theme::ROW)), None);
            }
            for place in shown {
                let row = &rows[place];
                let response =
                    row.show(ui, project, self.selected.contains(&row.path), self.is_closed(&row.path));
                self.respond(ui, &response, place, project, commands);
            }
        });
        if let Some(dragged) = whole.dnd_release_payload::<DraggedFiles>() {
            move_into(&dragged, "", commands);
        }
        if let Some(dragged) = egui::DragAndDrop::payload::<DraggedFiles>(ui.ctx()) {
            row::paint_dragged(ui.ctx(), &dragged);
        }
    }

    fn respond(
        &mut self,
        ui: &Ui,
        response: &Response,
        place: usize,
        project: &OpenProject,
        commands: &mut Commands,
    ) {
        let rows = self.rows.clone();
        let row = &rows[place];
        self.has_keys |= response.clicked();
        let held = ui.input(|input| input.modifiers);
        if response.clicked() && held.shift {
            let anchor = self.place().unwrap_or(place);
            let between = rows[anchor.min(place)..=anchor.max(place)].iter().map(|row| row.path.clone());
            self.selected = between.filter(|path| *path != rows[anchor].path).collect();
            self.selected.insert(rows[anchor].path.clone());
        } else if response.clicked() && held.command {
            if !self.selected.shift_remove(&row.path) {
                self.selected.insert(row.path.clone());
            }
        } else if response.clicked() {
            self.selected = [row.path.clone()].into();
            match row.entry.is_none() || response.double_clicked() {
                true => self.open(row, project, commands),
                false => hear(row, project, commands),
            }
            ui.ctx().request_repaint();
        } else if (response.drag_started() || response.secondary_clicked())
            && !self.selected.contains(&row.path)
        {
            self.selected = [row.path.clone()].into();
        }
        if response.drag_started() {
            response.dnd_set_drag_payload(DraggedFiles(self.selection()));
        }
        let folder = if row.entry.is_some() { split(&row.path).0 } else { &row.path };
        if response
            .dnd_hover_payload::<DraggedFiles>()
            .is_some_and(|dragged| !moves(&dragged, folder).is_empty())
        {
            ui.painter().rect_stroke(response.rect, 3, (1.0, theme::ACCENT), egui::StrokeKind::Inside);
        }
        if let Some(dragged) = response.dnd_release_payload::<DraggedFiles>() {
            move_into(&dragged, folder, commands);
        }
        response.context_menu(|ui| {
            if row.entry.is_some() && ui.button("Open").clicked() {
                self.open(row, project, commands);
            }
            let label = if self.selected.len() > 1 { "Move…" } else { "Rename or move…" };
            if ui.add(egui::Button::new(label).shortcut_text(EditorCommand::Rename.keys(ui.ctx()))).clicked()
            {
                commands.project(ProjectCommand::AskToMove(self.selection()));
            }
            if let Some(entry) = &row.entry
                && ui.button("Copy its name").on_hover_text("As a game plays it").clicked()
            {
                ui.ctx().copy_text(entry.name().into());
            }
        });
    }
}

fn hear(row: &Row, project: &OpenProject, commands: &mut Commands) {
    use EntryKind::*;
    if row
        .entry
        .as_ref()
        .is_some_and(|entry| matches!(project.kind_of(entry), Patch | Preset | Recording | Damaged))
    {
        commands.project(ProjectCommand::Preview(row.path.clone()));
    }
}

/// A folder that is dropped on itself, or a file on its own folder, stays.
fn moves(dragged: &DraggedFiles, folder: &str) -> Vec<Move> {
    let moving =
        dragged.0.iter().filter(|path| split(path).0 != folder && rest_below(folder, path).is_none());
    moving.map(|from| Move { from: from.clone(), to: join(folder, split(from).1) }).collect()
}

fn move_into(dragged: &DraggedFiles, folder: &str, commands: &mut Commands) {
    let moves = moves(dragged, folder);
    if !moves.is_empty() {
        commands.project(ProjectCommand::Change(Operation::Move(moves)));
    }
}

fn invite(ui: &mut Ui, commands: &mut Commands) {
    ui.add_space(8.0);
    widgets::hint(ui, "Open the folder that your game loads, to browse its cues, mix them and build it.");
    ui.add_space(4.0);
    let open = EditorCommand::OpenProject;
    if ui.button(open.label()).on_hover_text(open.tip(ui.ctx())).clicked() {
        commands.push(open);
    }
}

fn actions(ui: &mut Ui, commands: &mut Commands) {
    use EditorCommand::*;
    ui.columns_const(|columns: &mut [Ui; 3]| {
        let actions = [("Check", CheckProject), ("Export", ExportProject), ("Build", BuildProject)];
        for (ui, (label, command)) in columns.iter_mut().zip(actions) {
            let button = ui.vertical_centered_justified(|ui| ui.button(label)).inner;
            if button.on_hover_text(command.tip(ui.ctx())).clicked() {
                commands.push(command);
            }
        }
    });
}
