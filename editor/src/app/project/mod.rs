//! Opening a project, keeping up with its folder, and the commands that mean something else while one is open.

mod changes;
mod dialogs;
mod jobs;
mod layout;
mod recovery;
mod session;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use patchcue_graph::Document;
use patchcue_tools::edit::{Outcome, mixer, params};
use patchcue_tools::project::{self, EntryKind, Index, MIXER_FILE, Operation, Recovered};

pub use dialogs::ProjectDialogs;
use dialogs::{Afterwards, ProjectPurpose, ProjectQuestion};
use session::SessionKeeper;

use super::Editor;
use crate::command::{EditorCommand, ProjectCommand};
use crate::files::{self, Namesakes, Relocation, paths};
use crate::host::{FolderNews, PathKind};
use crate::notice;
use crate::panels::Page;
use crate::project::{Direction, OpenProject, StepOwner};
use crate::tab::Routing;
use crate::worker::Worker;

/// How long the folder is left to whatever is writing in it, in seconds.
const SETTLE: f64 = 0.15;

/// The work that goes on for as long as a project is open.
pub struct ProjectWatch {
    news: FolderNews,
    scanner: Worker<Outcome<Arc<Index>>>,
    scan_at: Option<f64>,
    session: SessionKeeper,
    /// The id of the tab that was last in front.
    front: Option<u64>,
}

impl ProjectWatch {
    pub fn is_busy(&self) -> bool {
        self.scanner.is_busy() || self.scan_at.is_some() || self.session.is_busy()
    }
}

impl Editor {
    /// The project that opening `path` means: a folder, or the one that a mixer is in.
    pub(super) fn project_at(&self, path: &Path) -> Option<PathBuf> {
        let path = paths::absolute(&self.host.find(path));
        match self.host.kind_behind(&path)? {
            PathKind::Folder => Some(path),
            _ => path.parent().filter(|_| path.ends_with(MIXER_FILE)).map(Path::to_owned),
        }
    }

    /// `path` is the folder, or its mixer, which is then shown.
    pub(super) fn open_project(&mut self, path: &Path) -> Outcome {
        let root = self.project_at(path).ok_or_else(|| format!("{} is not a folder.", path.display()))?;
        if self.home.holds(&root) {
            return Err("The library is restored on each start. Open a folder of your own.".into());
        }
        if self.project.as_ref().is_none_or(|project| project.root != root) {
            if self.asks_about_mixer(Afterwards::Open(path.into())) {
                return Ok(());
            }
            self.close_project();
            if project::is_unfinished(&self.host, &root) {
                self.start_recovery(root, path);
                return Ok(());
            }
            self.start_project(&root, None);
        }
        if self.host.is_file(path) {
            self.show_mixer(true);
        }
        Ok(())
    }

    fn start_project(&mut self, root: &Path, recovered: Option<Recovered>) {
        self.project = Some(OpenProject::new(&self.ctx, &self.host, root));
        let session = SessionKeeper::open(&self.ctx, &self.host, &self.home, root);
        self.sidebar.project = Default::default();
        self.sidebar.show_page(Page::Project);
        self.restore_session(session.last(), recovered);
        self.project_watch = Some(ProjectWatch {
            news: self.host.watch_folder(&self.ctx, root),
            scanner: Worker::new(&self.ctx, &self.host),
            scan_at: Some(f64::MIN),
            session,
            front: self.tabs.get(self.active).map(|tab| tab.id),
        });
        self.home.note_recent(root);
        self.note_last_project(Some(root));
    }

    /// Its tabs close with it, but for those that have edits. Its mixer has none by now.
    fn close_project(&mut self) {
        self.finish_session();
        self.project_watch = None;
        self.dialogs.project = ProjectDialogs::default();
        let Some(project) = self.project.take() else { return };
        self.note_last_project(None);
        for index in (0..self.tabs.len()).rev() {
            if self.tabs[index].path.starts_with(&project.root) && !self.tabs[index].is_edited() {
                self.discard(index);
            }
        }
    }

    /// Asks what is to become of the mixer's edits, if it has any.
    fn asks_about_mixer(&mut self, afterwards: Afterwards) -> bool {
        let is_edited = self.has_unsaved_mixer();
        if is_edited {
            self.dialogs.project.ask(ProjectQuestion::SaveMixer(afterwards));
        }
        is_edited
    }

    pub(super) fn has_unsaved_mixer(&self) -> bool {
        self.project.as_ref().is_some_and(|project| project.mixer.is_edited())
    }

    pub(super) fn is_mixer_in_front(&self) -> bool {
        self.project.as_ref().is_some_and(|project| project.mixer.is_in_front)
    }

    /// Call it once a frame, before the sound follows the front tab.
    pub(super) fn follow_project(&mut self) {
        self.follow_folder();
        let tab = &mut self.tabs[self.active];
        tab.routing = None;
        if let Some((project, watch)) = self.project.as_mut().zip(self.project_watch.as_mut()) {
            // Whatever brings another tab to the front means to show it.
            project.mixer.is_in_front &= watch.front.replace(tab.id).is_none_or(|front| front == tab.id);
            project.drop_outdated_steps(tab);
            if !self.ctx.input(|input| input.pointer.any_down()) && !self.ctx.text_edit_focused() {
                project.mixer.history.end_gesture();
            }
            tab.routing = project.mixer.exists().then(|| Routing {
                buses: mixer::tree(project.mixer.file()).into_keys().map(str::to_owned).collect(),
                by_folder: project.mixer.bus_by_folder(&tab.path).into(),
            });
        }
        self.monitor.mix_through(self.project.as_mut(), &self.tabs);
        self.keep_session();
    }

    fn follow_folder(&mut self) {
        let Some((project, watch)) = self.project.as_mut().zip(self.project_watch.as_mut()) else { return };
        if self.dialogs.project.is_changing() {
            return;
        }
        let now = self.ctx.input(|input| input.time);
        if (watch.news)() {
            watch.scan_at.get_or_insert(now + SETTLE);
        }
        match watch.scanner.take() {
            Some(Ok(index)) => {
                project.index = index;
                project.scans += 1;
                project.is_opening = false;
                self.ctx.request_repaint();
            }
            Some(Err(reason)) => {
                if !self.has_unsaved_mixer() {
                    self.close_project();
                }
                return self.dialogs.fail(reason);
            }
            None => {}
        }
        if watch.scan_at.take_if(|time| *time <= now).is_none() {
            if watch.scan_at.is_some() {
                self.ctx.request_repaint_after_secs(SETTLE as f32);
            }
            return;
        }
        let known = project.index.clone();
        let host = self.host.clone();
        let registry = self.registry.clone();
        watch.scanner.start(move || {
            let index = known.rescan(&host, &registry)?;
            Ok(if index == *known { known } else { Arc::new(index) })
        });
        match (project.mixer.has_changed_on_disk(), project.mixer.is_edited()) {
            (true, false) => project.mixer.reload(),
            (true, true) => self.dialogs.project.ask_to_reload(&self.host, &project.mixer),
            (false, _) => {}
        }
    }

    /// Runs a command that is the project's, and gives back any other.
    pub(super) fn run_in_project(&mut self, command: EditorCommand) -> Outcome<Option<EditorCommand>> {
        use EditorCommand::*;
        let is_mixer = self.is_mixer_in_front();
        let is_browser = self.sidebar.is_on(Page::Project) && self.sidebar.project.has_keys;
        match command {
            OpenProject => self.ask_for_place(ProjectPurpose::Open),
            Project(ProjectCommand::RenameParam { old, new }) => self.rename_param(old, new),
            CloseProject | CheckProject | ExportProject | BuildProject | ShowMixer
                if self.project.is_none() =>
            {
                notice::refuse(&self.ctx, "Open your game's folder of sounds first, from the Project menu.")
            }
            _ if self.project.is_none() => return Ok(Some(command)),
            Project(command) => self.run_project_command(command)?,
            CloseProject if self.asks_about_mixer(Afterwards::Close) => {}
            CloseProject => self.close_project(),
            Quit if self.asks_about_mixer(Afterwards::Quit) => {}
            CheckProject => self.check_project(),
            Check if is_mixer => self.check_project(),
            ExportProject => self.dialogs.project.ask(ProjectQuestion::Export),
            BuildProject => self.ask_for_place(ProjectPurpose::Build),
            ShowMixer => self.show_mixer(!is_mixer),
            Undo => return Ok(self.step(Direction::Undo).then_some(command)),
            Redo => return Ok(self.step(Direction::Redo).then_some(command)),
            Library if self.sidebar.is_on(Page::Project) => self.sidebar.turn_to(Page::Project),
            Rename if is_browser => self.ask_to_move(self.sidebar.project.selection()),
            SelectAll if is_browser => self.sidebar.project.select_all(),
            Delete | DeleteWithWires if is_browser => notice::refuse(
                &self.ctx,
                "The editor deletes no files. Use your file manager, and it will follow.",
            ),
            _ if !is_mixer => return Ok(Some(command)),
            Save | SaveAs => _ = self.save_mixer(None)?,
            Close => self.show_mixer(false),
            Rename => crate::panels::mixer::start_renaming(&self.ctx, self.selected_bus().as_str()),
            Delete => self.run_project_command(ProjectCommand::RemoveBus(self.selected_bus()))?,
            // These would change a graph that is out of sight.
            Cut | Copy | Paste | PasteText(_) | Duplicate | DeleteWithWires | SelectAll | AddNode
            | Bypass | Solo | Collapse | SwitchBetween | FindNode | AddFrame | Tidy => {}
            ShowTab(_) | OpenPath(_) | NextTab | PreviousTab | ShowLayers | ShowSpectrum | ShowShape
            | ShowSpace => {
                self.show_mixer(false);
                return Ok(Some(command));
            }
            _ => return Ok(Some(command)),
        }
        Ok(None)
    }

    fn selected_bus(&self) -> String {
        self.project.as_ref().map_or(mixer::MASTER, |project| project.mixer.selected()).into()
    }

    fn show_mixer(&mut self, is_shown: bool) {
        if let Some(project) = &mut self.project {
            project.mixer.is_in_front = is_shown;
        }
    }

    /// Undoes or redoes a step. Gives whether that is the front tab's to do.
    fn step(&mut self, direction: Direction) -> bool {
        let Some(project) = &mut self.project else { return true };
        match (project.next_step(&self.tabs[self.active], direction).map(|(owner, _)| owner), direction) {
            (Some(StepOwner::Tab), _) => return true,
            (Some(StepOwner::Mixer), Direction::Undo) => project.mixer.history.undo(),
            (Some(StepOwner::Mixer), Direction::Redo) => project.mixer.history.redo(),
            (Some(StepOwner::Project), _) => self.take_back(direction),
            (None, _) => {}
        }
        false
    }

    fn run_project_command(&mut self, command: ProjectCommand) -> Outcome {
        let Some(project) = &mut self.project else { return Ok(()) };
        let users_of_bus = |bus: &String| {
            let users = project.index.entries().iter().filter(|entry| entry.buses.contains(bus));
            let in_tabs =
                self.tabs.iter().filter(|tab| tab.patch.bus == *bus && tab.path.starts_with(&project.root));
            users.map(|entry| entry.name().to_owned()).chain(in_tabs.map(|tab| tab.title())).next()
        };
        match command {
            ProjectCommand::Change(operation) => self.change_project(operation),
            ProjectCommand::AskToMove(paths) => self.ask_to_move(paths),
            ProjectCommand::Preview(path) => {
                let file = project.index.locate(&path);
                let open = self.tabs.iter().find(|tab| tab.path == file);
                match open.map(|tab| Document::clone(tab.history.now())) {
                    _ if paths::is_audio(&file) => self.monitor.preview_recording(&file),
                    Some(document) => self.monitor.preview_file(document, &file),
                    None => self.commands.push(EditorCommand::PreviewFile(file)),
                }
            }
            ProjectCommand::Open(file, node) => return self.open_entry(&file, node),
            ProjectCommand::RenameParam { old, new } => self.rename_param(old, new),
            ProjectCommand::RenameBus { old, new } => {
                let renamed = project.mixer.history.now().with_bus_renamed(&old, &new);
                if renamed.is_ok() && users_of_bus(&old).is_some() {
                    self.change_project(Operation::RenameBus { old, new });
                } else if project.mixer.replace("Rename a bus", renamed) {
                    project.mixer.select(&new);
                }
            }
            ProjectCommand::RenameSnapshot { old, new } => {
                let renamed = project.mixer.history.now().with_snapshot_renamed(&old, &new);
                let is_used = project.index.entries().iter().any(|entry| entry.snapshots.contains(&old));
                if renamed.is_ok() && is_used {
                    self.change_project(Operation::RenameSnapshot { old, new });
                } else if project.mixer.replace("Rename a snapshot", renamed) {
                    project.mixer.follow_snapshot(&old, &new);
                }
            }
            ProjectCommand::RemoveBus(bus) => match users_of_bus(&bus) {
                Some(user) => {
                    notice::refuse(&self.ctx, format!("“{user}” names this bus. Give it another first."))
                }
                None => _ = project.mixer.edit("Remove a bus", |file| mixer::remove_bus(file, &bus)),
            },
            ProjectCommand::UseEffect { bus, mut file } => {
                let own = project.mixer.path.clone();
                if !file.starts_with(&project.root) || self.home.holds(&file) {
                    let mut copy = Relocation::new(
                        &self.host,
                        &self.home,
                        &self.registry,
                        &own,
                        &own,
                        Namesakes::Ignore,
                    );
                    file = copy.plan_picked(&file);
                    copy.carry_out()?;
                }
                project.mixer.edit("Change an effect", |mixer| {
                    mixer::set_effect(mixer, &bus, Some(paths::relative(&own, &file)));
                    Ok(())
                });
            }
            ProjectCommand::CloseFindings => project.findings = None,
        }
        Ok(())
    }

    fn open_entry(&mut self, file: &Path, node: Option<String>) -> Outcome {
        let entry = self.project.as_ref().and_then(|project| project.index.get(&project.path_of(file)?));
        if entry.is_some_and(|entry| entry.kind == EntryKind::Scene) {
            self.monitor.scene.stop();
            self.monitor.scene.open(file)?;
            self.commands.push(EditorCommand::PlayScene);
            return Ok(());
        }
        self.show_mixer(false);
        self.open(file)?;
        if let Some(node) = node.filter(|node| self.tabs[self.active].diagram.nodes.contains_key(node)) {
            self.tab().select([node]);
        }
        Ok(())
    }

    /// It is an edit like any other, unless other files have to follow.
    fn rename_param(&mut self, old: String, new: String) {
        let tab = &self.tabs[self.active];
        let is_saved = matches!(&*tab.saved, Document::Patch(saved)
            if saved.params.contains_key(&old) || saved.triggers.contains(&old));
        let is_allowed = params::rename(&mut (*tab.patch).clone(), &tab.catalog, &old, &new).is_ok();
        let family =
            self.project.as_ref().filter(|_| is_saved && is_allowed && old != new).and_then(|project| {
                let entry = project.index.get(&project.path_of(&tab.path)?)?;
                let mut effects =
                    project.mixer.file().buses.0.keys().filter_map(|bus| project.mixer.effect_of(bus));
                let is_used = project.index.users(&entry.path).next().is_some()
                    || effects.any(|effect| effect == tab.path)
                    || self.tabs.iter().any(|other| other.named.contains(&tab.path));
                is_used.then(|| project.index.with_presets(&entry.path))
            });
        match family {
            Some(family) => self.change_project(Operation::RenameParam { family, old, new }),
            None => {
                _ = self.tab().try_edit("Rename", |patch, catalog| params::rename(patch, catalog, &old, &new))
            }
        }
    }

    /// Gives whether it is saved. If another program has changed its file, it asks first.
    fn save_mixer(&mut self, afterwards: Option<Afterwards>) -> Outcome<bool> {
        let Some(project) = &mut self.project else { return Ok(true) };
        let is_there = files::read_bytes(&self.host, &project.mixer.path).is_ok();
        if is_there && (project.mixer.has_changed_on_disk() || project.mixer.damage.is_some()) {
            self.dialogs.project.ask(ProjectQuestion::OverwriteMixer(afterwards));
            return Ok(false);
        }
        project.mixer.save().map(|()| true)
    }
}
