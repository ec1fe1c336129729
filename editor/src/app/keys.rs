//! Keys, the clipboard and dropped files, as commands.

use egui::{Event, Key, Popup, Ui};

use super::Editor;
use crate::canvas::{Palette, Target};
use crate::command::Command;

impl Editor {
    pub(super) fn read_keys(&mut self, ui: &Ui) {
        let ctx = ui.ctx();

        if !ui.input(|input| input.key_down(Key::Space) && input.focused) {
            self.sound.let_go_of_key();
        }
        if self.dialogs.is_open() {
            return;
        }
        let tab = &mut self.tabs[self.active];
        // Escape has taken the focus away by now, and must not also stop the sound.
        let was_typing = std::mem::replace(&mut self.was_typing, ctx.text_edit_focused())
            && ui.input(|input| input.key_pressed(Key::Escape));
        let is_typing = was_typing
            || self.was_typing
            || tab.view.palette.is_some()
            || Popup::is_any_open(ctx)
            || crate::widgets::awaits_focus(ctx);
        let is_dragging = tab.view.is_dragging();
        let asked = tab.commands.len();
        ui.input_mut(|input| {
            tab.commands
                .extend(input.raw.dropped_files.iter().map(|file| Command::OpenPath(file.path().to_owned())));
            let held = input.modifiers;
            input.events.retain(|event| {
                let command = match event {
                    Event::Key { key, pressed: true, modifiers, repeat, .. } => {
                        match Command::for_key(*key, *modifiers) {
                            Some(command) if is_typing && !command.works_while_typing() => return true,
                            Some(Command::Play | Command::Hold) if is_dragging && !repeat => Command::Play,
                            Some(command)
                                if is_dragging
                                    || (*repeat && !matches!(command, Command::Undo | Command::Redo)) =>
                            {
                                return *key == Key::Escape;
                            }
                            Some(command) => command,
                            None => return true,
                        }
                    }
                    _ if is_typing || is_dragging => return true,
                    Event::Copy => Command::Copy,
                    Event::Cut => Command::Cut,
                    Event::Paste(text) => Command::PasteText(text.clone()),
                    Event::Text(text) if text.chars().all(char::is_alphabetic) && !held.command => {
                        let spot = tab.view.spot();
                        tab.view
                            .palette
                            .get_or_insert_with(|| Palette::new(spot, Target::Canvas))
                            .query
                            .push_str(text);
                        return false;
                    }
                    _ => return true,
                };
                tab.commands.push(command);
                false
            });
        });
        // Losing the focus hands over what was being typed, so that a save includes it.
        if tab.commands.len() > asked {
            ctx.memory_mut(|memory| memory.stop_text_input());
        }
    }
}
