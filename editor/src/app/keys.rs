//! Keys, the clipboard and dropped files, as commands.

use egui::{Event, Key, Popup, Ui};

use super::Editor;
use crate::canvas::{Palette, PaletteTarget};
use crate::command::EditorCommand;

impl Editor {
    pub(super) fn read_keys(&mut self, ui: &Ui) {
        let ctx = ui.ctx();

        if !ui.input(|input| input.key_down(Key::Space) && input.focused) {
            self.monitor.let_go_of_key();
        }
        if self.dialogs.is_open() {
            return;
        }
        let view = self.views.entry(self.tabs[self.active].id).or_default();
        // Escape has taken the focus away by now, and must not also stop the sound.
        let was_typing = std::mem::replace(&mut self.was_typing, ctx.text_edit_focused())
            && ui.input(|input| input.key_pressed(Key::Escape));
        let is_typing = was_typing
            || self.was_typing
            || view.palette.is_some()
            || Popup::is_any_open(ctx)
            || crate::widgets::awaits_focus(ctx);
        let is_dragging = view.is_dragging();
        let mut asked = Vec::new();
        ui.input_mut(|input| {
            asked.extend(
                input.raw.dropped_files.iter().map(|file| EditorCommand::OpenPath(file.path().to_owned())),
            );
            let held = input.modifiers;
            input.events.retain(|event| {
                let command = match event {
                    Event::Key { key, pressed: true, modifiers, repeat, .. } => {
                        match EditorCommand::for_key(*key, *modifiers) {
                            Some(command) if is_typing && !command.works_while_typing() => return true,
                            Some(EditorCommand::Play | EditorCommand::Hold) if is_dragging && !repeat => {
                                EditorCommand::Play
                            }
                            Some(command)
                                if is_dragging
                                    || (*repeat
                                        && !matches!(command, EditorCommand::Undo | EditorCommand::Redo)) =>
                            {
                                return *key == Key::Escape;
                            }
                            Some(command) => command,
                            None => return true,
                        }
                    }
                    _ if is_typing || is_dragging => return true,
                    Event::Copy => EditorCommand::Copy,
                    Event::Cut => EditorCommand::Cut,
                    Event::Paste(text) => EditorCommand::PasteText(text.clone()),
                    Event::Text(text) if text.chars().all(char::is_alphabetic) && !held.command => {
                        let spot = view.spot();
                        view.palette
                            .get_or_insert_with(|| Palette::new(spot, PaletteTarget::Canvas))
                            .query
                            .push_str(text);
                        return false;
                    }
                    _ => return true,
                };
                asked.push(command);
                false
            });
        });
        // Losing the focus hands over what was being typed, so that a save includes it.
        for command in asked {
            ctx.memory_mut(|memory| memory.stop_text_input());
            self.commands.push(command);
        }
    }
}
