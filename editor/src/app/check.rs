//! Running `patchcue check` on a tab, with its findings shown on the nodes.

use egui::{Align2, Area, Id, ProgressBar};
use patchcue_graph::Place;
use patchcue_tools::check::{Checker, Fault, Finding};
use patchcue_tools::{Error, Progress};

use crate::files::paths;
use crate::tab::{Tab, TabProblem};
use crate::worker::Worker;
use crate::{notice, theme};

#[derive(Default)]
pub struct CheckDialog(Option<RunningCheck>);

struct RunningCheck {
    tab: u64,
    revision: u64,
    worker: Worker<Result<Vec<Finding>, Error>>,
    progress: Progress,
}

impl Drop for RunningCheck {
    fn drop(&mut self) {
        self.progress.cancel();
    }
}

impl CheckDialog {
    pub fn is_busy(&self) -> bool {
        self.0.is_some()
    }

    pub fn start(&mut self, ctx: &egui::Context, tab: &Tab) {
        let mut run = RunningCheck {
            tab: tab.id,
            revision: tab.revision,
            worker: Worker::new(ctx, &tab.host),
            progress: Progress::default(),
        };
        let document = tab.history.now().clone();
        let registry = tab.catalog.registry.clone();
        let path = paths::text(&tab.path);
        let progress = run.progress.clone();
        let host = tab.host.clone();
        run.worker.start(move || {
            Checker::new(&registry).with_files(&host).check_document(&document, &path, &progress)
        });
        self.0 = Some(run);
    }

    /// An edit cancels it, since its findings would be those of another sound.
    pub fn show(&mut self, ctx: &egui::Context, tabs: &mut [Tab]) {
        let Some(mut run) = self.0.take() else { return };
        let Some(tab) = tabs.iter_mut().find(|tab| (tab.id, tab.revision) == (run.tab, run.revision)) else {
            return;
        };
        match run.worker.take() {
            Some(Ok(findings)) if findings.is_empty() => notice::tell(ctx, "The check found no faults."),
            Some(Ok(findings)) => {
                // The compiler's faults are shown already.
                let found = findings.iter().filter(|finding| finding.kind != Fault::Invalid);
                tab.problems.findings =
                    found.map(|finding| problem(finding, &paths::text(&tab.path))).collect();
                ctx.request_repaint();
            }
            Some(Err(error)) => notice::refuse(ctx, error.to_string()),
            None if run.worker.is_busy() && !is_cancelled(ctx, "Checking", &run.progress) => {
                self.0 = Some(run)
            }
            None => {}
        }
    }
}

fn problem(finding: &Finding, own_file: &str) -> TabProblem {
    let diagnostic = &finding.diagnostic;
    let is_own = finding.diagnostic.file == own_file;
    let place =
        if is_own { diagnostic.place.clone() } else { finding.via.clone().map_or(Place::File, Place::Node) };
    let text = format!("{}: {}", finding.kind, TabProblem::wording(diagnostic));
    TabProblem { allowance: is_own.then(|| finding.kind.to_string()), ..TabProblem::at(&place, text, false) }
}

/// Shows a job's progress, with a button that cancels it.
pub(super) fn is_cancelled(ctx: &egui::Context, doing: &str, progress: &Progress) -> bool {
    ctx.request_repaint_after_secs(0.05);
    let bar = |ui: &mut egui::Ui| {
        ui.label(doing);
        ui.add(ProgressBar::new(progress.fraction()).desired_width(160.0).corner_radius(3));
        ui.button("Cancel").clicked()
    };
    let area = Area::new(Id::new(doing)).anchor(Align2::CENTER_TOP, [0.0, 40.0]);
    area.show(ctx, |ui| theme::dialog().inner_margin(8).show(ui, |ui| ui.horizontal(bar).inner).inner).inner
}
