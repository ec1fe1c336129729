//! What comes back when a project is opened again: its tabs, the layout, and after a crash the mixer's edits.
//!
//! It is kept in the editor's own folder, since it is one person's and does not belong with the game.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use egui::containers::panel::PanelState;
use egui::{Id, Pos2, Rect, vec2};
use patchcue_graph::Files;
use patchcue_nodes::dsp::Random;
use patchcue_tools::edit::Outcome;
use patchcue_tools::edit::mixer::MixerDocument;
use patchcue_tools::project::{Follower, Recovered};
use serde::{Deserialize, Serialize};

use crate::app::Editor;
use crate::app::dialogs::Question;
use crate::files::{self, EditorHome, paths};
use crate::host::SharedHost;
use crate::notice;
use crate::panels::DockPage;
use crate::worker::Worker;

/// The least time between two writes, in seconds.
const INTERVAL: f64 = 0.3;
/// Names the project that was open when the editor last ran.
const LAST_PROJECT: &str = "project.json";
/// A project's browser needs more room than the library.
const FIRST_SIDEBAR_WIDTH: f32 = 236.0;

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Session {
    tabs: Vec<TabSession>,
    shows_mixer: bool,
    hides_sidebar: bool,
    closed_folders: Option<BTreeSet<String>>,
    /// The width and the height of each panel that has been shown, by the number of its id.
    panels: Vec<(u64, [f32; 2])>,
    unsaved_mixer: Option<UnsavedMixer>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct TabSession {
    path: PathBuf,
    is_in_front: bool,
    page: DockPage,
    camera: Option<[f32; 3]>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct UnsavedMixer {
    text: String,
    /// The text that the edits started from.
    saved: String,
}

pub struct SessionKeeper {
    file: PathBuf,
    written: Session,
    written_at: f64,
    /// The editor is closing, and its tabs with it.
    is_final: bool,
    writer: Worker<Outcome>,
}

impl SessionKeeper {
    pub fn open(ctx: &egui::Context, host: &SharedHost, home: &EditorHome, root: &Path) -> Self {
        let name = Random::new(0).fork_named(&paths::text(root)).bits();
        let file = home.root.join(format!("projects/{name:016x}.json"));
        let bytes = host.read(&paths::text(&file), usize::MAX).unwrap_or_default();
        let written = serde_json::from_slice(&bytes).unwrap_or_default();
        Self { file, written, written_at: f64::MIN, is_final: false, writer: Worker::new(ctx, host) }
    }

    pub fn last(&self) -> &Session {
        &self.written
    }

    pub fn is_busy(&self) -> bool {
        self.writer.is_busy()
    }

    fn write(&mut self, host: &SharedHost, session: Session) {
        self.written = session.clone();
        let host = host.clone();
        let file = self.file.clone();
        self.writer.start(move || {
            files::write(&host, &file, &serde_json::to_vec(&session).map_err(|error| error.to_string())?)
        });
    }
}

impl Editor {
    pub(in crate::app) fn last_project(&self) -> Option<PathBuf> {
        let bytes = files::read_bytes(&self.host, &self.home.root.join(LAST_PROJECT)).ok()?;
        self.project_at(&serde_json::from_slice::<Option<PathBuf>>(&bytes).ok()??)
    }

    pub(super) fn note_last_project(&self, root: Option<&Path>) {
        if let Ok(bytes) = serde_json::to_vec(&root) {
            // It is a convenience: losing it is not worth a message.
            let _ = self.host.write(&self.home.root.join(LAST_PROJECT), &bytes);
        }
    }

    /// `recovered` is a change that a crash cut short, and so is newer than the session and than any tab.
    pub(super) fn restore_session(&mut self, session: &Session, recovered: Option<Recovered>) {
        let Some(project) = &mut self.project else { return };
        if let Some(UnsavedMixer { text, saved }) = &session.unsaved_mixer
            && let Ok(edited) = MixerDocument::parse(text.as_bytes(), "")
        {
            // If the file has changed since, its bytes are not known, and saving will ask.
            if project.mixer.saved.text() != saved {
                project.mixer.on_disk = Some(Vec::new());
            }
            project.mixer.history.record("Recover", edited);
            notice::tell(&self.ctx, "The editor did not close properly. Your edits to the mixer are back.");
        }
        project.mixer.is_in_front = session.shows_mixer;
        self.sidebar.is_shown = !session.hides_sidebar;
        self.sidebar.project.closed.clone_from(&session.closed_folders);

        let mut tabs = session.tabs.clone();
        if let Some(Recovered { change, passed_over }) = recovered {
            let follower = Follower::new(&project.index, change.operation(), &self.registry);
            tabs.iter_mut().for_each(|tab| tab.path = follower.place_of(&tab.path));
            let mut text = format!("“{}” was cut short, and is now finished.", change.operation().label());
            if !passed_over.is_empty() {
                text +=
                    &format!(" These had changed since, and were left alone: {}.", passed_over.join(", "));
            }
            self.follow_change(String::new(), Arc::new(change), None);
            self.dialogs.ask(Question::Remark("The project is whole again", text));
        }
        self.restore_tabs(&tabs);
        for id in self.panel_ids() {
            let kept =
                session.panels.iter().find(|(known, _)| *known == id.value()).map(|(_, size)| size.into());
            let first = (id == Id::new("sidebar")).then_some(vec2(FIRST_SIDEBAR_WIDTH, 0.0));
            if let Some(size) = kept.or(first) {
                let outer_rect = Rect::from_min_size(Pos2::ZERO, size);
                self.ctx.data_mut(|data| data.insert_persisted(id, PanelState { outer_rect }));
            }
        }
    }

    fn restore_tabs(&mut self, tabs: &[TabSession]) {
        let mut front = None;
        for kept in tabs {
            // A file that has gone since is no news.
            if self.open(&kept.path).is_ok()
                && self.tabs.get(self.active).is_some_and(|tab| tab.path == kept.path)
            {
                self.dock.turn_to(&self.tabs[self.active], kept.page);
                self.view().set_camera(kept.camera);
                front = front.filter(|_| !kept.is_in_front).or(Some(self.active));
            }
        }
        self.active = front.unwrap_or(self.active);
    }

    fn panel_ids(&self) -> impl Iterator<Item = Id> + use<> {
        let docks =
            DockPage::ALL.into_iter().flat_map(|page| (2..12).map(move |size| page.panel_id(0, size)));
        ["sidebar", "inspector", "findings"].map(Id::new).into_iter().chain(docks)
    }

    fn session(&self, written: &Session, is_closing: bool) -> Option<Session> {
        let mixer = &self.project.as_ref()?.mixer;
        let has_file =
            |(_, tab): &(usize, &crate::tab::Tab)| tab.on_disk.is_some() || self.home.is_library(&tab.path);
        let tabs = self.tabs.iter().enumerate().filter(has_file).map(|(index, tab)| TabSession {
            path: tab.path.clone(),
            is_in_front: index == self.active,
            page: self.dock.page(tab),
            camera: self.views.get(&tab.id).and_then(|view| view.camera()),
        });
        let size = |id: Id| Some((id.value(), PanelState::load(&self.ctx, id)?.size().into()));
        let unsaved = || UnsavedMixer { text: mixer.text().into(), saved: mixer.saved.text().into() };
        Some(Session {
            // Quitting closes the tabs that have edits one by one, and those must come back too.
            tabs: if is_closing { written.tabs.clone() } else { tabs.collect() },
            shows_mixer: mixer.is_in_front,
            hides_sidebar: !self.sidebar.is_shown,
            closed_folders: self.sidebar.project.closed.clone(),
            panels: self.panel_ids().filter_map(size).collect(),
            unsaved_mixer: mixer.is_edited().then(unsaved),
        })
    }

    pub(super) fn keep_session(&mut self) {
        let Some(watch) = self.project_watch.as_ref().filter(|watch| !watch.session.is_final) else { return };
        let session = self.session(&watch.session.written, self.dialogs.is_quitting);
        let Some(keeper) = self.project_watch.as_mut().map(|watch| &mut watch.session) else { return };
        if let Some(Err(cause)) = keeper.writer.take().filter(|_| keeper.written.unsaved_mixer.is_some()) {
            notice::refuse(&self.ctx, format!("The mixer's edits will not survive a crash: {cause}"));
        }
        let Some(session) = session.filter(|session| *session != keeper.written) else { return };
        let now = self.ctx.input(|input| input.time);
        if now < keeper.written_at + INTERVAL {
            return self.ctx.request_repaint_after_secs(INTERVAL as f32);
        }
        keeper.written_at = now;
        keeper.write(&self.host, session);
    }

    /// Writes the session as it is now, and waits for that.
    pub(in crate::app) fn flush_session(&mut self) {
        if let Some(watch) = &mut self.project_watch {
            watch.session.written_at = f64::MIN;
        }
        self.keep_session();
        if let Some(watch) = &mut self.project_watch {
            watch.session.writer.wait();
        }
    }

    /// Writes it for the last time.
    pub(in crate::app) fn finish_session(&mut self) {
        self.flush_session();
        if let Some(watch) = &mut self.project_watch {
            watch.session.is_final = true;
        }
    }
}
