//! What each command does.

use egui::ViewportCommand;

use super::Editor;
use super::dialogs::Purpose;
use crate::canvas::{Palette, Target};
use crate::command::Command;
use crate::edit::{Outcome, nodes};
use crate::panels::Page;

impl Editor {
    /// An error is one for a dialog. Lesser refusals go to the status bar.
    pub(super) fn run(&mut self, command: Command) -> Outcome {
        let (count, tab) = (self.tabs.len(), &mut self.tabs[self.active]);
        if !command.is_enabled(tab) {
            return Ok(());
        }
        match command {
            Command::New => self.start_untitled("untitled", Default::default()),
            Command::Open => self.ask_for_file(Purpose::Open),
            Command::OpenPath(path) => return self.open(&path),
            Command::Browse(slot) => self.ask_for_file(Purpose::Field(slot)),
            Command::Save => return self.save(),
            Command::SaveAs => self.ask_for_file(Purpose::SaveAs),
            Command::SavePreset => self.ask_for_file(Purpose::SavePreset),
            Command::Export => self.dialogs.export.is_open = true,
            Command::Close => self.close(self.active),
            Command::CloseTab(id) => {
                self.tabs.iter().position(|tab| tab.id == id).into_iter().for_each(|index| self.close(index))
            }
            Command::Quit => self.quit(),
            Command::ShowTab(index) => self.active = index.min(count - 1),
            Command::NextTab => self.active = (self.active + 1) % count,
            Command::PreviousTab => self.active = (self.active + count - 1) % count,

            Command::Undo | Command::Redo => {
                if command == Command::Undo {
                    tab.history.undo()
                } else {
                    tab.history.redo()
                }
                tab.refresh();
            }
            Command::Copy | Command::Cut => {
                self.ctx.copy_text(tab.copy());
                if command == Command::Cut {
                    tab.delete(false);
                }
            }
            Command::Paste => self.ctx.send_viewport_cmd(ViewportCommand::RequestPaste),
            Command::PasteText(text) => return self.paste(&text),
            Command::Duplicate => tab.duplicate(),
            Command::Delete | Command::DeleteWithWires => tab.delete(command == Command::Delete),
            Command::SelectAll => {
                (tab.selection, tab.view.picked) = (tab.graph.nodes.keys().cloned().collect(), None)
            }
            Command::AddNode => tab.view.palette = Some(Palette::new(tab.view.spot(), Target::Canvas)),
            Command::Rename => {
                tab.only_selected().cloned().into_iter().for_each(|id| tab.view.rename(&self.ctx, &id))
            }
            Command::Bypass => {
                let ids = tab.selected_nodes();
                tab.edit("Bypass", |patch, _| nodes::toggle_bypass(patch, &ids));
            }
            Command::Solo => tab.toggle_solo(),
            Command::Collapse => tab.collapse(),
            Command::AddFrame => tab.add_frame(),
            Command::Tidy => tab.tidy(),
            Command::Fit => tab.view.fit(),

            Command::Play => self.sound.play(),
            Command::Hold => self.sound.toggle_hold(),
            Command::Stop => self.sound.stop(),
            Command::RapidFire => self.sound.modes.rapid_fire ^= true,
            Command::ReplayOnEdit => self.sound.modes.replay_on_edit ^= true,
            Command::LockSeed => self.sound.modes.lock_seed ^= true,
            Command::HearSaved => tab.rehearsal.hears_saved ^= true,
            Command::RecordScene => self.sound.scene.toggle_recording(),
            Command::PlayScene => self.sound.scene.play(&self.tabs),
            Command::OpenScene => self.ask_for_file(Purpose::OpenScene),
            Command::SaveScene => self.ask_for_file(Purpose::SaveScene),
            Command::Check => self.dialogs.check.start(&self.ctx, tab),
            Command::Library => self.sidebar.turn_to(Page::Library),
            Command::Mutate => self.sidebar.turn_to(Page::Mutations),
            Command::Sidebar => self.sidebar.is_shown ^= true,
        }
        Ok(())
    }
}
