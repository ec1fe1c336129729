//! The built-in cues: click to hear, double-click to open.

use std::path::PathBuf;

use egui::{Align2, Key, ScrollArea, Sense, TextEdit, Ui, WidgetType, vec2};

use crate::command::{Commands, EditorCommand};
use crate::files::LibraryCue;
use crate::{search, theme, widgets};

#[derive(Default)]
pub struct LibraryPage {
    query: String,
    heard: Option<PathBuf>,
    pub wants_focus: bool,
}

impl LibraryPage {
    pub fn show(&mut self, ui: &mut Ui, commands: &mut Commands, cues: &[LibraryCue]) {
        let search =
            ui.add(TextEdit::singleline(&mut self.query).hint_text("Search").desired_width(f32::INFINITY));
        let search = widgets::name(search, WidgetType::TextEdit, "Search");
        if std::mem::take(&mut self.wants_focus) {
            search.request_focus();
        }
        let found = search::best_first(&self.query, cues, |cue| (cue.name.clone(), cue.keywords.clone()));
        let place = found.iter().position(|cue| self.heard.as_ref() == Some(&cue.path));
        let pressed = |key| ui.input(|input| input.key_pressed(key));
        let stepped = match place {
            _ if !search.has_focus() => None,
            Some(place) if pressed(Key::ArrowUp) => place.checked_sub(1),
            _ => pressed(Key::ArrowDown).then(|| place.map_or(0, |place| place + 1)),
        };
        let entered = (search.lost_focus() && pressed(Key::Enter)).then(|| place.unwrap_or(0));

        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            for (index, cue) in found.iter().enumerate() {
                if self.query.trim().is_empty() && (index == 0 || found[index - 1].folder != cue.folder) {
                    widgets::section(ui, &cue.folder, |_| {});
                }
                let (response, opens) = self.row(ui, cue);
                if stepped == Some(index) {
                    response.scroll_to_me(None);
                }
                if opens || response.double_clicked() || entered == Some(index) {
                    commands.push(EditorCommand::OpenPath(cue.path.clone()));
                } else if response.clicked() || stepped == Some(index) {
                    self.heard = Some(cue.path.clone());
                    commands.push(EditorCommand::PreviewFile(cue.path.clone()));
                }
            }
            if found.is_empty() {
                widgets::hint(ui, "No cue matches.");
            }
        });
    }

    /// Also gives whether its Open button was pressed.
    fn row(&self, ui: &mut Ui, cue: &LibraryCue) -> (egui::Response, bool) {
        let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), theme::ROW), Sense::CLICK);
        let response = widgets::name(response, WidgetType::Button, &format!("{}/{}", cue.folder, cue.name));
        if !ui.is_rect_visible(rect) {
            return (response, false);
        }
        let is_heard = self.heard.as_ref() == Some(&cue.path);
        let is_lit = is_heard || response.contains_pointer();
        if is_lit {
            ui.painter().rect_filled(
                rect,
                3,
                if is_heard { ui.visuals().selection.bg_fill } else { theme::NODE },
            );
        }
        let mut label = rect.shrink2(vec2(6.0, 0.0));
        let mut opens = false;
        if is_lit {
            let button = rect.with_min_x(rect.right() - 42.0).shrink(2.0);
            opens = widgets::chip(
                ui,
                response.id.with("open"),
                button,
                1.0,
                &format!("Open {}", cue.name),
                "Open",
                theme::TEXT,
            )
            .clicked();
            label.max.x = button.left();
        } else if !self.query.trim().is_empty() {
            label.max.x =
                widgets::text(ui.painter(), label, Align2::RIGHT_CENTER, &cue.folder, 10.0, theme::FAINT)
                    .left()
                    - 4.0;
        }
        let color = if is_lit { theme::TEXT } else { theme::MUTED };
        widgets::text(ui.painter(), label, Align2::LEFT_CENTER, &cue.name, theme::FONT, color);
        (if cue.about.is_empty() { response } else { response.on_hover_text(&cue.about) }, opens)
    }
}
