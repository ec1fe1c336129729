//! Loading a tab as a game would, to show what that would refuse although it plays here.

use std::path::PathBuf;
use std::sync::{Arc, Weak};

use patchcue::Project;

use super::Snapshot;
use crate::host::SharedHost;
use crate::tab::{Tab, TabProblem};
use crate::worker::Worker;

pub struct Review {
    worker: Worker<(u64, Vec<TabProblem>)>,
    asked: Option<Asked>,
}

/// What the answer depends on.
struct Asked {
    path: PathBuf,
    bus: String,
    /// It is renewed whenever a file that the sound is made from may have changed.
    project: Weak<Project<SharedHost>>,
}

impl Review {
    pub fn new(ctx: &egui::Context, host: &SharedHost) -> Self {
        Self { worker: Worker::new(ctx, host), asked: None }
    }

    pub fn is_busy(&self) -> bool {
        self.worker.is_busy()
    }

    /// Call it when the tab's own errors are known.
    pub fn update(&mut self, tab: &mut Tab) {
        if let Some((_, refusals)) = self.worker.take().filter(|(id, _)| *id == tab.id) {
            tab.problems.refusals = refusals;
            tab.repaint();
        }
        if !tab.problems.errors.is_empty() || tab.on_disk.is_none() {
            self.asked = None;
            return tab.problems.refusals.clear();
        }
        let project = Arc::downgrade(&tab.project);
        let is_known = |asked: &Asked| {
            asked.path == tab.path && asked.bus == tab.patch.bus && asked.project.ptr_eq(&project)
        };
        if self.asked.as_ref().is_some_and(is_known) {
            return;
        }
        self.asked = Some(Asked { path: tab.path.clone(), bus: tab.patch.bus.clone(), project });
        let id = tab.id;
        let snapshot = Snapshot::edited(tab);
        self.worker.start(move || (id, refusals(&snapshot)));
    }
}

fn refusals(snapshot: &Snapshot) -> Vec<TabProblem> {
    let text = snapshot.document.to_text(&snapshot.registry);
    let report = snapshot.host.refusals(&snapshot.path, text, &snapshot.registry);
    let warning = |problem: TabProblem| TabProblem {
        text: format!("A game would refuse this: {}", problem.text),
        is_error: false,
        ..problem
    };
    snapshot.problems(&report).into_iter().map(warning).collect()
}
