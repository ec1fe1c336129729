//! What each command does.

use egui::ViewportCommand;
use patchcue_graph::Document;
use patchcue_tools::edit::{Outcome, nodes};

use super::Editor;
use super::dialogs::Purpose;
use crate::canvas::{Palette, PaletteTarget};
use crate::command::EditorCommand;
use crate::panels::{self, DockPage, Page};
use crate::sound::Snapshot;
use crate::tab::Tab;
use crate::{files, inspector, widgets};

impl Editor {
    /// An error is one for a dialog. Lesser refusals go to the status bar.
    pub(super) fn run(&mut self, command: EditorCommand) -> Outcome {
        let Some(command) = self.run_in_project(command)? else { return Ok(()) };
        let count = self.tabs.len();
        let tab = &mut self.tabs[self.active];
        let view = self.views.entry(tab.id).or_default();
        if !command.is_enabled(tab) {
            return Ok(());
        }
        match command {
            EditorCommand::New => self.start_untitled("untitled", Default::default()),
            EditorCommand::Open => self.ask_for_file(Purpose::Open),
            EditorCommand::Enter(node) => return self.enter(node),
            EditorCommand::GoOut => {
                self.active = self.trail().last().map_or(self.active, |(outer, _)| *outer)
            }
            EditorCommand::ChooseCue => self.ask_for_file(Purpose::PlayOver),
            EditorCommand::AddRecordings => self.ask_for_file(Purpose::Match),
            EditorCommand::OpenPath(path) => return self.open(&path),
            EditorCommand::Browse(slot) => self.ask_for_file(Purpose::Field(slot)),
            EditorCommand::ChooseClip(id) => self.ask_for_file(Purpose::Clip(id)),
            EditorCommand::Save => return self.save(),
            EditorCommand::SaveAs => self.ask_for_file(Purpose::SaveAs),
            EditorCommand::SavePreset => self.ask_for_file(Purpose::SavePreset),
            EditorCommand::Export => self.dialogs.export.is_open = true,
            EditorCommand::Close => self.close(self.active),
            EditorCommand::CloseTab(id) => {
                if let Some(index) = self.tabs.iter().position(|tab| tab.id == id) {
                    self.close(index);
                }
            }
            EditorCommand::Quit => self.quit(),
            EditorCommand::ShowTab(index) => self.active = index.min(count - 1),
            EditorCommand::NextTab => self.active = (self.active + 1) % count,
            EditorCommand::PreviousTab => self.active = (self.active + count - 1) % count,

            EditorCommand::Undo | EditorCommand::Redo => {
                if command == EditorCommand::Undo {
                    tab.history.undo()
                } else {
                    tab.history.redo()
                }
                tab.refresh();
            }
            EditorCommand::Copy | EditorCommand::Cut => {
                self.ctx.copy_text(tab.copy());
                if command == EditorCommand::Cut {
                    tab.delete(false);
                }
            }
            EditorCommand::Paste => self.ctx.send_viewport_cmd(ViewportCommand::RequestPaste),
            EditorCommand::PasteText(text) => return self.paste(&text),
            EditorCommand::Duplicate => tab.duplicate(),
            EditorCommand::Delete | EditorCommand::DeleteWithWires => {
                tab.delete(command == EditorCommand::Delete)
            }
            EditorCommand::SelectAll => tab.select(Vec::from_iter(tab.diagram.nodes.keys().cloned())),
            EditorCommand::AddNode => view.palette = Some(Palette::new(view.spot(), PaletteTarget::Canvas)),
            EditorCommand::Rename => {
                if let Some(id) = tab.only_selected() {
                    view.rename(&self.ctx, id);
                }
            }
            EditorCommand::Bypass => {
                let ids = tab.selected_nodes();
                tab.edit("Bypass", |patch, _| nodes::toggle_bypass(patch, &ids));
            }
            EditorCommand::Solo => tab.toggle_solo(),
            EditorCommand::FindNode => view.palette = Some(Palette::new(view.spot(), PaletteTarget::Find)),
            EditorCommand::SwitchBetween => {
                if let Some(param) = tab.switch_between("Add a switch") {
                    view.fit();
                    self.commands.push(EditorCommand::RenameParam(param));
                }
            }
            EditorCommand::RenameParam(name) => panels::game::start_renaming(&self.ctx, &name),
            EditorCommand::Collapse => tab.collapse(),
            EditorCommand::AddFrame => {
                if tab.add_frame(view.spot()) {
                    widgets::start_typing(&self.ctx, inspector::frame_title_id(), Tab::NEW_FRAME_TITLE);
                }
            }
            EditorCommand::Tidy => {
                tab.tidy();
                view.fit();
            }
            EditorCommand::Fit => view.fit(),
            EditorCommand::Reveal(id) => view.reveal(tab.diagram.bounds([&id]), tab.diagram.whole()),
            EditorCommand::LookAt(id) => view.look_at(tab.diagram.bounds([&id])),

            EditorCommand::Play => self.monitor.play(),
            EditorCommand::PlayBriefly => self.monitor.play_briefly(),
            EditorCommand::Fire(trigger) => self.monitor.fire(tab, &trigger),
            EditorCommand::PreviewFile(path) => match files::read(&self.host, &path) {
                Ok((document, _)) => self.monitor.preview_file(document, &path),
                Err(reason) => tab.refuse(reason),
            },
            EditorCommand::PreviewMutation(patch) => self
                .monitor
                .preview(Snapshot { document: Document::Patch(patch).into(), ..Snapshot::edited(tab) }),
            EditorCommand::Hold => self.monitor.toggle_hold(),
            EditorCommand::Stop => self.monitor.stop(),
            EditorCommand::RapidFire => self.monitor.modes.rapid_fire ^= true,
            EditorCommand::ReplayOnEdit => self.monitor.modes.replay_on_edit ^= true,
            EditorCommand::LockSeed => self.monitor.modes.lock_seed ^= true,
            EditorCommand::HearSaved => tab.audition.hears_saved ^= true,
            EditorCommand::HearReference => self.monitor.swap_reference(tab),
            EditorCommand::FitToReference => tab.start_fit(),
            EditorCommand::CancelMatch => tab.cancel_match(),
            EditorCommand::ChooseReference => self.ask_for_file(Purpose::Reference),
            EditorCommand::RemoveReference => tab.set_reference(None),
            EditorCommand::RecordScene => self.monitor.scene.toggle_recording(),
            EditorCommand::PlayScene => self.monitor.play_scene(&self.tabs),
            EditorCommand::LoopScene => self.monitor.scene.toggle_loop(),
            EditorCommand::OpenScene => self.ask_for_file(Purpose::OpenScene),
            EditorCommand::SaveScene => self.ask_for_file(Purpose::SaveScene),
            EditorCommand::Check => self.dialogs.check.start(&self.ctx, tab),
            EditorCommand::Library => self.sidebar.turn_to(Page::Library),
            EditorCommand::Mutate => self.sidebar.turn_to(Page::Mutations),
            EditorCommand::ShowLayers => self.dock.turn_to(tab, DockPage::Layers),
            EditorCommand::ShowSpectrum => self.dock.turn_to(tab, DockPage::Spectrum),
            EditorCommand::ShowShape => self.dock.turn_to(tab, DockPage::Shape),
            EditorCommand::ShowSpace => self.dock.turn_to(tab, DockPage::Space),
            EditorCommand::HearOn(speakers) => self.monitor.set_speakers(speakers),
            EditorCommand::ShowLanes if matches!(self.dock.page(tab), DockPage::Shape | DockPage::Space) => {
                self.dock.turn_to(tab, DockPage::Spectrum)
            }
            EditorCommand::ShowLanes => {}
            EditorCommand::ShowLink => self.link_panel.is_shown ^= true,
            EditorCommand::ShowCosts => tab.audition.shows_costs ^= true,
            EditorCommand::Sidebar => self.sidebar.is_shown ^= true,

            // `run_in_project` has run these.
            EditorCommand::Project(_)
            | EditorCommand::OpenProject
            | EditorCommand::CloseProject
            | EditorCommand::ShowMixer
            | EditorCommand::CheckProject
            | EditorCommand::ExportProject
            | EditorCommand::BuildProject => {}
        }
        Ok(())
    }
}
